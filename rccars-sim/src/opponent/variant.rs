//! One recorded way round the track.

use rccars_formats::recording::{Drive, Frame};
use rccars_formats::{Error, Result, Warnings};
use rccars_physics::Vec3;

use crate::recorded::{check_frames, position};

/// An opponent's lap ends this near to the finish line's marker, m.
pub(crate) const LINE_RADIUS: f32 = 2.88;
/// A loop must last this long to count as a lap, s.
const SHORTEST_LOOP: f32 = 1.0;

/// A recording of the run-up from the grid and one lap, which loops.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Variant {
    #[serde(skip)]
    path: String,
    drive: Drive,
    line_time: Option<f32>,
}

impl Variant {
    /// Checks `drive`, and finds where it passes the finish `line`.
    pub(crate) fn new(
        path: String,
        mut drive: Drive,
        line: Vec3,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        check_frames(&drive).map_err(|error| error.in_file(&path))?;
        let lasts = |drive: &Drive| drive.end_time() - drive.cycle_time() >= SHORTEST_LOOP;
        if !lasts(&drive) {
            drive.cycle_start = closing_frame(&drive.frames);
            if !lasts(&drive) {
                return Err(Error::invalid("it is too short to be a lap").in_file(path));
            }
            warnings.warn(format_args!(
                "{path}: its loop begins at its end; looping from the frame nearest to that place"
            ));
        }
        let halfway = (drive.cycle_time() + drive.end_time()) / 2.0;
        let mut second_half = drive.frames.iter().skip_while(|frame| frame.time < halfway);
        let at_line = second_half.find(|frame| (position(frame) - line).norm() <= LINE_RADIUS);
        let line_time = at_line.map(|frame| frame.time);
        // A parsed drive keeps a copy of its whole file for writing it again, and a race never does.
        let mut lean = Drive::new(drive.car, drive.frames);
        lean.upgrades = drive.upgrades;
        lean.cycle_start = drive.cycle_start;
        Ok(Self {
            path,
            drive: lean,
            line_time,
        })
    }

    /// The file in the install.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The recording.
    pub fn drive(&self) -> &Drive {
        &self.drive
    }

    /// The moment at which it reaches the finish line, s. If it never does, its end counts.
    pub fn line_time(&self) -> Option<f32> {
        self.line_time
    }

    /// How far its last frame is from the first of its loop, m.
    pub fn closing_gap(&self) -> f32 {
        (self.position(self.last()) - self.position(self.drive.cycle_start)).norm()
    }

    /// The frames from the start of the loop on.
    pub(crate) fn lap(&self) -> &[Frame] {
        &self.drive.frames[self.drive.cycle_start..]
    }

    pub(super) fn lap_end(&self) -> f32 {
        self.line_time.unwrap_or(self.drive.end_time())
    }

    pub(super) fn last(&self) -> usize {
        self.drive.frames.len() - 1
    }

    pub(super) fn position(&self, frame: usize) -> Vec3 {
        position(&self.drive.frames[frame])
    }

    pub(super) fn sample(&self, time: f32) -> Frame {
        self.drive.sample(time).expect("a variant has frames")
    }

    /// The last frame at or before `time`.
    pub(super) fn frame_at(&self, time: f32) -> usize {
        self.drive
            .frames
            .partition_point(|frame| frame.time <= time)
            .saturating_sub(1)
    }
}

/// The frame of the first half that is nearest to the last frame.
fn closing_frame(frames: &[Frame]) -> usize {
    let gap =
        |&index: &usize| (position(&frames[index]) - position(&frames[frames.len() - 1])).norm();
    (0..frames.len() / 2)
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{circle_drive, circle_point};

    fn checked(drive: Drive, warnings: &mut Warnings) -> Result<Variant> {
        Variant::new("a.dat".into(), drive, circle_point(0.0), warnings)
    }

    #[test]
    fn the_line_is_reached_near_the_end_and_not_in_the_run_up() {
        let variant = checked(circle_drive(5.0, 5.0), &mut Warnings::new()).unwrap();
        let early_by = variant.drive().end_time() - variant.line_time().unwrap();
        let last_frame_short_by = variant.closing_gap();
        let metres = early_by * 5.0 + last_frame_short_by;
        assert!(
            (2.88 - 0.25..=2.88).contains(&metres),
            "{metres}: frames are 0.25 m apart"
        );
        assert!(variant.closing_gap() < 0.25);
    }

    #[test]
    fn a_loop_start_clamped_to_the_end_is_found_again() {
        let mut drive = circle_drive(5.0, 5.0);
        let mut warnings = Warnings::new();
        let true_start = std::mem::replace(&mut drive.cycle_start, drive.frames.len() - 1);
        let found = checked(drive, &mut warnings).unwrap().drive().cycle_start;
        assert!(found.abs_diff(true_start) <= 1);
        assert_eq!(warnings.len(), 1);
    }

    #[test]
    fn empty_short_and_absurd_recordings_are_refused_by_name() {
        let damages: [fn(&mut Drive); 3] = [
            |drive| drive.frames.clear(),
            |drive| drive.frames.truncate(3),
            |drive| drive.frames[9].position[1] = 1e30,
        ];
        for damage in damages {
            let mut drive = circle_drive(5.0, 5.0);
            drive.cycle_start = 0;
            damage(&mut drive);
            assert_eq!(
                checked(drive, &mut Warnings::new()).unwrap_err().file(),
                Some("a.dat")
            );
        }
    }
}
