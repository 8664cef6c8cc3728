//! Recorded movement: cars ([`Drive`]), people ([`Walk`]), road traffic ([`RoadPath`]) and
//! vultures ([`FlightPath`]).
//!
//! Positions are in the track's space: metres, right-handed, Y up. Times are in seconds. Readers
//! refuse infinite and NaN values, so whatever they return is safe to interpolate.
//!
//! ```
//! use rccars_formats::catalog::CarModel;
//! use rccars_formats::recording::{Drive, Frame};
//!
//! let frame = |time, z| Frame { time, position: [0.0, 0.0, z], ..Frame::default() };
//! let file = Drive::new(CarModel::Buggy, vec![frame(0.0, 0.0), frame(1.0, 8.0)]).to_bytes()?;
//!
//! let halfway = Drive::parse(&file)?.sample(0.5).expect("there are frames");
//! assert_eq!(halfway.position, [0.0, 0.0, 4.0]);
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod drive;
mod frame;
mod path;
mod walk;

pub use drive::Drive;
pub use frame::Frame;
pub use path::{FlightKey, FlightPath, RoadKey, RoadPath};
pub use walk::{Step, Walk};

/// The keys before and after `time`, and the share of the way from one to the other. Outside the
/// keys, both are the nearest end.
fn bracket<K>(keys: &[K], time: f32, time_of: impl Fn(&K) -> f32) -> Option<(&K, &K, f32)> {
    let next = keys.partition_point(|key| time_of(key) <= time);
    let before = keys.get(next.saturating_sub(1))?;
    let after = keys.get(next).unwrap_or(before);
    let span = time_of(after) - time_of(before);
    let share = if span > 0.0 {
        (time - time_of(before)) / span
    } else {
        0.0
    };
    Some((before, after, share))
}

/// `time` within a loop of `period` seconds.
fn wrapped(time: f32, period: f32) -> f32 {
    if period > 0.0 {
        time.rem_euclid(period)
    } else {
        0.0
    }
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn mix_all<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|i| mix(from[i], to[i], share))
}
