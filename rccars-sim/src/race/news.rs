//! Staged news: mishaps that are told of opponents who only came near something.

use oorandom::Rand32;

use super::state::Fixed;
use crate::clock::TICKS_PER_SECOND;
use crate::setup::MAX_OPPONENTS;
use crate::world::{Figure, Kind, World, WorldEvent};
use crate::{CarKind, RaceCar};

/// An opponent must be nearer than this, m.
const RANGE: f32 = 3.5;
/// Each kind of thing, with the ticks between its tests and those of an opponent's pause after a story.
const KINDS: [(Kind, u32, u32); 3] = [
    (
        Kind::Person,
        7 * TICKS_PER_SECOND / 10,
        20 * TICKS_PER_SECOND,
    ),
    (Kind::Dog, 11 * TICKS_PER_SECOND / 10, 20 * TICKS_PER_SECOND),
    (
        Kind::RoadCar,
        7 * TICKS_PER_SECOND / 10,
        10 * TICKS_PER_SECOND,
    ),
];

/// It changes nothing in the race, so it has its own chance and is in no checksum.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StagedNews {
    /// For each kind and opponent, the tick of the race clock at its last story.
    told_at: [[u32; MAX_OPPONENTS]; KINDS.len()],
}

impl StagedNews {
    pub(super) fn stage(&mut self, fixed: &Fixed, cars: &[RaceCar], world: &mut World, clock: u32) {
        for (stream, (kind, interval, pause)) in KINDS.into_iter().enumerate() {
            if !clock.is_multiple_of(interval) {
                continue;
            }
            let seed = fixed.setup.seed.wrapping_add(u64::from(clock) << 32);
            let mut random = Rand32::new_inc(seed, stream as u64);
            let opponents = cars
                .iter()
                .enumerate()
                .filter(|(_, car)| car.kind() == CarKind::Opponent);
            let states = self.told_at[stream]
                .iter_mut()
                .zip(fixed.rules.news_chances);
            for ((index, car), (told_at, chance)) in opponents.zip(states) {
                let is_near = |figure: &&Figure| {
                    figure.is_visible()
                        && figure.object().kind() == kind
                        && (figure.position() - car.car().origin()).norm() < RANGE
                };
                if clock >= *told_at + pause
                    && !car.course().is_finished()
                    && world
                        .figures()
                        .filter(is_near)
                        .any(|_| (random.rand_range(0..100) as i32) < chance)
                {
                    *told_at = clock;
                    world.emit(WorldEvent::Staged { car: index, kind });
                }
            }
        }
    }
}
