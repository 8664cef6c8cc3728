//! How far an opponent is through its recordings.

use rccars_formats::recording::Frame;
use rccars_physics::Vec3;

use super::Variant;
use crate::recorded::position;

/// A moment in one of a driver's variants, which play in turn, a lap each.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) struct Playhead {
    pub(super) variant: usize,
    /// In the recording's own time, s.
    pub(super) clock: f32,
    /// Whether the lap has been counted in this playing of the variant.
    pub(super) past_line: bool,
}

/// What happened while a playhead advanced.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Advance {
    pub(super) crossed_line: bool,
    /// If a new variant began, the vector from the start of its loop to the end of the old variant.
    pub(super) seam: Option<Vec3>,
}

impl Playhead {
    pub(super) fn on_grid(variants: &[Variant]) -> Self {
        Self {
            variant: 0,
            clock: variants[0].drive().frames[0].time,
            past_line: false,
        }
    }

    /// Moves to `time` in the present variant. A time past its end continues in the next variant's
    /// loop.
    pub(super) fn run_to(&mut self, variants: &[Variant], time: f32) -> Advance {
        let old = &variants[self.variant];
        let crossed_line = !self.past_line && time >= old.lap_end();
        self.past_line |= crossed_line;
        self.clock = time;

        let overshoot = time - old.drive().end_time();
        let mut seam = None;
        if overshoot >= 0.0 {
            self.variant = (self.variant + 1) % variants.len();
            let first = &variants[self.variant].lap()[0];
            self.clock = first.time + overshoot;
            self.past_line = false;
            seam = Some(old.position(old.last()) - position(first));
        }
        Advance { crossed_line, seam }
    }

    pub(super) fn sample(&self, variants: &[Variant]) -> Frame {
        variants[self.variant].sample(self.clock)
    }

    /// Goes back to the frame nearest to `point`, but never back over the line.
    pub(super) fn rewind_to(&mut self, variants: &[Variant], point: Vec3) {
        let variant = &variants[self.variant];
        let reached = variant.frame_at(self.clock);
        let first = if self.past_line {
            variant.frame_at(variant.lap_end())
        } else {
            0
        };
        let gap = |&frame: &usize| (variant.position(frame) - point).norm_squared();
        let nearest = (first..=reached).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        self.clock = variant.drive().frames[nearest.unwrap_or(reached)].time;
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::Warnings;
    use rccars_formats::catalog::CarModel;
    use rccars_formats::recording::Drive;

    use super::*;
    use crate::fixture::{circle_point, circle_variant};

    #[test]
    fn past_the_end_the_clock_goes_on_from_the_loop_start() {
        let frames = [0.0, 3.163, 68.186].map(|time| Frame {
            time,
            ..Frame::default()
        });
        let mut drive = Drive::new(CarModel::Buggy, frames.to_vec());
        drive.cycle_start = 1;
        let variants =
            [Variant::new(String::new(), drive, Vec3::x() * 9.0, &mut Warnings::new()).unwrap()];
        let mut playhead = Playhead::on_grid(&variants);
        assert!(playhead.run_to(&variants, 68.286).crossed_line);
        assert!((playhead.clock - 3.263).abs() < 1e-4);
    }

    #[test]
    fn variants_take_turns_and_each_counts_one_lap() {
        let variants = [5.0, 6.0, 9.0].map(|speed| circle_variant(5.0, speed));
        let mut playhead = Playhead::on_grid(&variants);
        let mut laps = Vec::new();
        while laps.len() < 5 {
            let variant = playhead.variant;
            if playhead
                .run_to(&variants, playhead.clock + 0.02)
                .crossed_line
            {
                laps.push(variant + 1);
            }
        }
        assert_eq!(laps, [1, 2, 3, 1, 2]);
    }

    #[test]
    fn a_rewind_never_lets_a_lap_count_twice() {
        let variants = [circle_variant(5.0, 5.0)];
        let mut playhead = Playhead::on_grid(&variants);
        playhead.run_to(&variants, 10.0);
        playhead.rewind_to(&variants, circle_point(10.0));
        assert!((playhead.clock - 3.0).abs() < 0.06);

        assert!(
            playhead
                .run_to(&variants, variants[0].lap_end() + 0.2)
                .crossed_line
        );
        playhead.rewind_to(&variants, circle_point(10.0));
        assert!(playhead.clock >= variants[0].lap_end());
        assert!(
            !playhead
                .run_to(&variants, playhead.clock + 0.02)
                .crossed_line
        );
    }
}
