use rccars_formats::{Install, Warnings};
use rccars_sim::driver::Skill;
use rccars_sim::{Difficulty, Mode, PlayerSetup, Race, RaceSetup};

use super::record::YARDSTICK;
use super::*;
use crate::Generation;

/// Brakes early, never boosts, and keeps a tenth under a stock Overkill's top speed.
const NEWCOMER: Skill = Skill::new(0.5, false).no_faster_than(7.3);

/// The shortest lap of the field when it is level with the player, s.
fn lap_to_beat(install: &Install, track: TrackSlot, level: Difficulty, mode: Mode) -> f32 {
    let mut setup = RaceSetup::new(track);
    (setup.opponents, setup.mode, setup.objects) = (Some(level), mode, false);
    let mut warnings = Warnings::new();
    let race = Race::load(install, &setup, &mut warnings).unwrap();
    assert_eq!(warnings.iter().collect::<Vec<_>>(), [""; 0]);
    assert_eq!(race.line_up().entrants.len(), 3 + level as usize);
    let laps = race.line_up().entrants.iter().flat_map(|entrant| {
        let drives = entrant.variants().iter().map(|variant| variant.drive());
        drives.map(|drive| (drive.end_time() - drive.cycle_time()) / entrant.rate(Some(0.0)))
    });
    laps.fold(f32::MAX, f32::min)
}

#[test]
fn a_newcomer_can_win_on_easy_and_hard_takes_the_turbo() {
    let install = crate::install_with(&Generation::cached_beside_program());
    for (stage, track) in install.tracks().into_iter().enumerate() {
        let studio = Studio::open(&install, track).unwrap();
        let lap = |level, skill| {
            studio
                .flying_lap(
                    PlayerSetup::default().with_upgrades(Upgrades::all(level)),
                    skill,
                )
                .unwrap()
        };
        let [easy, hard] = [Difficulty::Easy, Difficulty::Hard]
            .map(|level| lap_to_beat(&install, track, level, Mode::Quick));
        let championship = lap_to_beat(&install, track, Difficulty::Hard, Mode::Championship);
        // Each track of the championship pays for about one more level.
        let level = stage as u8;
        let laps = [
            lap(0, NEWCOMER),
            lap(level, YARDSTICK),
            lap(level, Skill::EXPERT),
        ];
        let [newcomer, unboosted, boosted] = laps;
        let facts = format!("{track}: {laps:?} against {easy}, {hard} and {championship}");
        assert!(newcomer < easy, "{facts}");
        assert!(boosted < hard && hard < unboosted, "{facts}");
        assert!(unboosted < championship, "{facts}");
    }
}
