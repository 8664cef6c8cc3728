//! The times at which one lap passed its checkpoints.

use std::sync::Arc;

use crate::Ghost;
use crate::clock::{seconds_in, ticks_in};
use crate::course::PASS_RADIUS;
use crate::recorded::position;
use crate::route::Route;

/// A recording is sampled, so it may miss by this much a checkpoint that its car just passed, m.
const GRAZE: f32 = 0.1;

/// The seconds from the start of a lap to each checkpoint in turn. The last is the finish line.
#[derive(Clone, Debug, PartialEq)]
pub struct Splits(Arc<[f32]>);

impl Splits {
    /// The splits with these [`times`](Self::times), unless no lap can have them.
    pub fn new(times: &[f32]) -> Option<Self> {
        let is_sound = (2..=Route::MAX_CHECKPOINTS).contains(&times.len())
            && times.iter().all(|time| time.is_finite() && *time > 0.0)
            && times.is_sorted();
        is_sound.then(|| Self(times.into()))
    }

    /// One for each checkpoint, in the order of the lap.
    pub fn times(&self) -> &[f32] {
        &self.0
    }

    /// The time of the whole lap, s.
    pub fn lap_time(&self) -> f32 {
        self.0[self.0.len() - 1]
    }
}

impl Ghost {
    /// The lap's times at the checkpoints of `route`, to a tick. They are found in the recording, so
    /// every ghost that [fits](Self::fits) the track has them.
    pub fn splits(&self, route: &Route) -> Option<Splits> {
        let last = ticks_in(self.lap_time());
        let mut times = Vec::new();
        let mut tick = 1;
        for checkpoint in 1..route.checkpoint_count() {
            let marker = route.checkpoint(checkpoint).position;
            let distance = |tick: u32| {
                let frame = self.drive().sample(seconds_in(tick));
                frame.map_or(f32::MAX, |frame| (position(&frame) - marker).norm())
            };
            let passes = |&tick: &u32| {
                let here = distance(tick);
                here <= PASS_RADIUS || (here <= PASS_RADIUS + GRAZE && distance(tick + 1) > here)
            };
            tick = (tick..last).find(passes)?;
            times.push(seconds_in(tick));
            tick += 1;
        }
        times.push(self.lap_time());
        Splits::new(&times)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rising_finite_times_are_splits() {
        assert_eq!(Splits::new(&[1.0, 2.5]).unwrap().lap_time(), 2.5);
        for times in [
            &[][..],
            &[1.0],
            &[2.0, 1.0],
            &[0.0, 1.0],
            &[1.0, f32::INFINITY],
            &[1.0; 257],
        ] {
            assert_eq!(Splits::new(times), None);
        }
    }
}
