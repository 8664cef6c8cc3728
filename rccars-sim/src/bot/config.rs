//! The settings of an environment.

use std::f32::consts::{PI, TAU};
use std::fmt::Display;
use std::ops::RangeInclusive;

use rccars_formats::{Error, Result};

use crate::clock::{TICKS_PER_SECOND, seconds_in};
use crate::replay::MAX_TICKS;

/// How long a step is, what the bot observes, and when an episode is cut short. Change the fields of
/// [`Config::default`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// The ticks of 1/60 s for which a step holds the pedals, 1 to 60. The default is 4.
    pub ticks_per_step: u32,
    /// How far ahead each point of [`route_ahead`](super::Observation::route_ahead) is along the route,
    /// 0 to 1,000 m. The default is 2, 5, 10 and 20.
    pub look_ahead: Vec<f32>,
    /// The number of rays, 0 to 360. The default is 9.
    pub rays: usize,
    /// The angle from the leftmost ray to the rightmost, 0 to 2π radians. The default is π.
    pub ray_spread: f32,
    /// How far the rays see, 0.1 to 100 m. The default is 8.
    pub ray_range: f32,
    /// The car is [stuck](super::Status::Stuck) after this many seconds without progress, 0.1 to
    /// 14,400. The default is 5.
    pub stuck_after: f32,
    /// An episode is [out of time](super::Status::OutOfTime) this many seconds after "GO", 0.1 to
    /// 14,400, which is the four hours that a replay can hold. The default is 1,800.
    pub time_limit: f32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            ticks_per_step: 4,
            look_ahead: vec![2.0, 5.0, 10.0, 20.0],
            rays: 9,
            ray_spread: PI,
            ray_range: 8.0,
            stuck_after: 5.0,
            time_limit: 1800.0,
        }
    }
}

impl Config {
    pub(super) fn check(&self) -> Result<()> {
        let longest = seconds_in(MAX_TICKS);
        check("ticks_per_step", self.ticks_per_step, 1..=TICKS_PER_SECOND)?;
        for &distance in &self.look_ahead {
            check("look_ahead", distance, 0.0..=1000.0)?;
        }
        check("rays", self.rays, 0..=360)?;
        check("ray_spread", self.ray_spread, 0.0..=TAU)?;
        check("ray_range", self.ray_range, 0.1..=100.0)?;
        check("stuck_after", self.stuck_after, 0.1..=longest)?;
        check("time_limit", self.time_limit, 0.1..=longest)
    }

    /// Each ray's angle to the left of the car's nose, from the leftmost ray on, radians.
    pub(super) fn ray_angles(&self) -> impl Iterator<Item = f32> {
        let gaps = self.rays.saturating_sub(1) as f32;
        let between = self.ray_spread / gaps.max(1.0);
        (0..self.rays).map(move |index| (gaps / 2.0 - index as f32) * between)
    }
}

fn check<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::invalid(format_args!(
        "the bot's `{field}` must be from {least} to {most}, not {value}"
    )))
}
