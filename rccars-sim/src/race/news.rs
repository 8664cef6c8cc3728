//! Staged news. The original's message log claims that an opponent has run into a person, a dog or
//! a road car when it has only come near one.

use oorandom::Rand32;

use super::state::Fixed;
use crate::clock::TICKS_PER_SECOND;
use crate::setup::MAX_OPPONENTS;
use crate::world::{Figure, Kind, World, WorldEvent};
use crate::{CarKind, RaceCar};

/// An opponent must be nearer than this to the object, m.
const RANGE: f32 = 3.5;
/// A kind of object that opponents are said to run into.
struct Hazard {
    kind: Kind,
    /// The ticks from one test of the opponents to the next.
    interval: u32,
    /// The ticks after a message in which the same opponent gets no other of this kind.
    pause: u32,
}

const HAZARDS: [Hazard; 3] = [
    Hazard {
        kind: Kind::Person,
        interval: 7 * TICKS_PER_SECOND / 10,
        pause: 20 * TICKS_PER_SECOND,
    },
    Hazard {
        kind: Kind::Dog,
        interval: 11 * TICKS_PER_SECOND / 10,
        pause: 20 * TICKS_PER_SECOND,
    },
    Hazard {
        kind: Kind::RoadCar,
        interval: 7 * TICKS_PER_SECOND / 10,
        pause: 10 * TICKS_PER_SECOND,
    },
];

/// Decides which messages to post. They change nothing in the race, so they use their own random
/// numbers and the checksum leaves them out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StagedNews {
    /// For each hazard and opponent, the tick of the race clock at its last message.
    told_at: [[u32; MAX_OPPONENTS]; HAZARDS.len()],
}

impl StagedNews {
    pub(super) fn stage(&mut self, fixed: &Fixed, cars: &[RaceCar], world: &mut World, clock: u32) {
        for (stream, hazard) in HAZARDS.into_iter().enumerate() {
            let Hazard {
                kind,
                interval,
                pause,
            } = hazard;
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
