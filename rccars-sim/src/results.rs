//! The table at the end of a race.

use std::fmt::{self, Display, Write};

use arrayvec::ArrayString;

use crate::Race;

/// An unfinished car's average speed starts at this value, m/s, and blends into the measured one
/// over this time, s.
const ASSUMED_SPEED: f32 = 7.0;
const ASSUMPTION_LASTS: f32 = 60.0;

/// One car's row of the results.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// An index into [`Race::cars`].
    pub car: usize,
    /// From 1.
    pub place: usize,
    /// Whether the car has finished.
    pub finished: bool,
    /// Its finishing time, or else the race clock, s.
    pub time: f32,

    /// Its shortest lap, s.
    pub best_lap: Option<f32>,
    /// Its average speed along the route, m/s.
    pub average_speed: f32,
}

impl Race {
    /// The results as they stand, first place first. Ghosts are not in them.
    pub fn standings(&self) -> impl ExactSizeIterator<Item = Standing> {
        let lap_length = self.route().map_or(0.0, |route| route.flat_length());
        self.order().iter().enumerate().map(move |(index, &car)| {
            let course = self.cars()[car].course();
            let time = course.finish_time().unwrap_or(self.clock());
            let average_speed = if course.is_finished() && self.setup().lap_limit().is_some() {
                lap_length * course.laps_done() as f32 / time
            } else {
                speed_so_far(course.progress(), time)
            };
            Standing {
                car,
                place: index + 1,
                finished: course.is_finished(),
                time,

                best_lap: course.best_lap(),
                average_speed,
            }
        })
    }
}

fn speed_so_far(progress: f32, time: f32) -> f32 {
    let measured = if time > 0.0 {
        progress.max(0.0) / time
    } else {
        0.0
    };
    let trust = (time / ASSUMPTION_LASTS).min(1.0);
    measured * trust + ASSUMED_SPEED * (1.0 - trust)
}

/// A time in seconds that prints as the game writes it.
///
/// ```
/// assert_eq!(rccars_sim::RaceTime(83.456).to_string(), "1:23.46");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RaceTime(pub f32);

impl Display for RaceTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (f64::from(self.0.abs()) * 100.0).round() as u64;
        let sign = if self.0 < 0.0 && hundredths > 0 {
            "-"
        } else if f.sign_plus() {
            "+"
        } else {
            ""
        };
        let minutes = hundredths / 6000;
        let seconds = hundredths / 100 % 60;
        // The cockpit shows times in every frame, and allocates nothing. Any `u64` fits in this.
        let mut text = ArrayString::<32>::new();
        write!(text, "{sign}{minutes}:{seconds:02}.{:02}", hundredths % 100)?;
        f.pad(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_early_average_leans_on_the_assumed_speed() {
        assert!((speed_so_far(150.0, 30.0) * 3.6 - 21.6).abs() < 1e-4);
        assert_eq!(
            [speed_so_far(-5.0, 0.0), speed_so_far(600.0, 120.0)],
            [7.0, 5.0]
        );
    }

    #[test]
    fn showing_even_the_longest_time_allocates_nothing() {
        let mut text = String::with_capacity(64);
        let counted = allocation_counter::measure(|| {
            write!(text, "{:>9}|{}", RaceTime(61.5), RaceTime(f32::MIN)).unwrap()
        });
        assert_eq!(counted.count_total, 0);
        assert_eq!(text, "  1:01.50|-3074457345618258:36.15");
    }

    #[test]
    fn times_round_to_hundredths_and_carry_into_minutes() {
        assert_eq!(
            [0.0, 59.999].map(|time| RaceTime(time).to_string()),
            ["0:00.00", "1:00.00"]
        );
        assert_eq!(
            format!("{:+} {:+}", RaceTime(1.5), RaceTime(-61.0)),
            "+0:01.50 -1:01.00"
        );
    }
}
