//! Replays and ghosts, which players pass around.

use rccars_formats::Warnings;
use rccars_sim::replay::{Playback, Replay};
use rccars_sim::{Ghost, Race, RaceSetup, TickInput};
use xxhash_rust::xxh3::xxh3_64;

use crate::GAME;

/// How many ticks are run of a file that fits the track.
const TICKS: u32 = 40;

/// A replay or a ghost without its last eight bytes. Those are a checksum, which is added here,
/// because it would otherwise reject every changed file.
pub fn replay(content: &[u8]) -> bool {
    let bytes = [content, &xxh3_64(content).to_le_bytes()].concat();
    if let Ok(replay) = Replay::from_bytes(&bytes) {
        Replay::from_bytes(&replay.to_bytes())
            .expect("what was read can be written and read again");
        if let Ok(mut playback) = Playback::load(&GAME, replay, &mut Warnings::new()) {
            playback.seek(TICKS);
        }
        return true;
    }
    let Ok(ghost) = Ghost::from_bytes(&bytes) else {
        return false;
    };
    Ghost::from_bytes(&ghost.to_bytes()).expect("what was read can be written and read again");
    let mut setup = RaceSetup::new("beach_1");
    setup.opponents = None;
    setup.countdown = false;
    setup.challengers.push(ghost);
    if let Ok(mut race) = Race::load(&GAME, &setup, &mut Warnings::new()) {
        for _ in 0..TICKS {
            race.step(&TickInput::default());
        }
    }
    true
}
