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
#[inline]
fn bracket<K>(keys: &[K], time: f32, time_of: impl Fn(&K) -> f32) -> Option<(&K, &K, f32)> {
    let next = first_after(keys, time, &time_of);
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

/// The index of the first key that is later than `time`.
///
/// Keys are spaced about evenly, so the search starts at a guess and widens from there. Halving a
/// long recording from its ends would miss the cache at almost every step.
#[inline]
fn first_after<K>(keys: &[K], time: f32, time_of: impl Fn(&K) -> f32) -> usize {
    let [first, .., last] = keys else {
        return keys.partition_point(|key| time_of(key) <= time);
    };
    let share = (time - time_of(first)) / (time_of(last) - time_of(first));
    let guess = ((share * (keys.len() - 1) as f32) as usize).min(keys.len() - 1);
    let is_reached = |key: &K| time_of(key) <= time;
    let mut low = guess;
    let mut high = guess + 1;
    let mut stride = 1;
    while low > 0 && !is_reached(&keys[low]) {
        high = low;
        low = low.saturating_sub(stride);
        stride *= 4;
    }
    while keys.get(high).is_some_and(is_reached) {
        low = high;
        high = (high + stride).min(keys.len());
        stride *= 4;
    }
    low + keys[low..high].partition_point(is_reached)
}

/// `time` within a loop of `period` seconds.
#[inline]
fn wrapped(time: f32, period: f32) -> f32 {
    if (0.0..period).contains(&time) {
        time
    } else if period > 0.0 {
        time.rem_euclid(period)
    } else {
        0.0
    }
}

#[inline]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline]
fn mix_all<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|i| mix(from[i], to[i], share))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::first_after;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_search_from_a_guess_finds_what_counting_does(
            gaps in prop::collection::vec(prop_oneof![Just(0_u16), 1..3_u16, 0..500_u16], 0..200),
            share in -0.1..1.1_f32,
        ) {
            let mut end = 0.0;
            let times = Vec::from_iter(gaps.iter().map(|&gap| {
                end += f32::from(gap);
                end
            }));
            for time in times.iter().copied().chain([share * end, f32::NAN, f32::INFINITY]) {
                let reached = times.iter().filter(|&&key| key <= time).count();
                prop_assert_eq!(first_after(&times, time, |&key| key), reached);
            }
        }
    }
}
