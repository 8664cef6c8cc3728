//! `Profiles/*.gpf`.

use super::{bracket, mix, mix_all, wrapped};
use crate::bytes::{Reader, count_word, decode_name, push_f32s};
use crate::{Error, Result};

const SIGNATURE: [u8; 2] = [1, 1];
const OWNER_LEN: usize = 16;
const PADDING_LEN: usize = 6;
const ROAD_OWNER: &str = "ROADCAR";
const FLIGHT_OWNER: &str = "ZEROCAM";

/// A road car at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct RoadKey {
    /// Seconds since it set off.
    pub time: f32,
    /// A point 0.75 m above the model's origin.
    pub position: [f32; 3],
    /// The level direction of travel.
    pub direction: [f32; 3],
    /// The angle of the front wheels, in units of 150 degrees.
    pub steering: f32,
    /// The car's pitch is `-atan(tilt / 4.2)`.
    pub tilt: f32,
}

/// A road car's trip, which does not loop.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct RoadPath {
    /// In the file's order, in which times may fall.
    pub keys: Vec<RoadKey>,
}

impl RoadPath {
    /// A path of these keys.
    pub fn new(keys: Vec<RoadKey>) -> Self {
        Self { keys }
    }

    /// Reads every stored key of a `ROADCAR` file; play [`forward_only`](Self::forward_only).
    ///
    /// # Errors
    /// If it has another owner, its counts or indices do not fit, or a value is not finite.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let key = |time, [x, y, z, direction @ .., steering, tilt]: [f32; 8]| RoadKey {
            time,
            position: [x, y, z],
            direction,
            steering,
            tilt,
        };
        read(bytes, ROAD_OWNER, key).map(Self::new)
    }

    /// The file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write(ROAD_OWNER, &self.keys, |key| {
            let [x, y, z] = key.position;
            let [dx, dy, dz] = key.direction;
            (key.time, [x, y, z, dx, dy, dz, key.steering, key.tilt])
        })
    }

    /// The path as the game plays it: without keys that are no later than one before them.
    #[must_use]
    pub fn forward_only(mut self) -> Self {
        self.keys.dedup_by(|key, kept| key.time <= kept.time);
        self
    }

    /// The time of the last key.
    #[inline]
    pub fn end_time(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    /// The car at `time` on a path whose times rise, held at both ends. `None` without keys.
    pub fn sample(&self, time: f32) -> Option<RoadKey> {
        let (before, after, share) = bracket(&self.keys, time, |key| key.time)?;
        Some(RoadKey {
            time,
            position: mix_all(before.position, after.position, share),
            direction: mix_all(before.direction, after.direction, share),
            steering: mix(before.steering, after.steering, share),
            tilt: mix(before.tilt, after.tilt, share),
        })
    }
}

/// A vulture at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct FlightKey {
    /// Seconds since the loop began.
    pub time: f32,
    /// The model's origin.
    pub position: [f32; 3],
    /// Where the beak points.
    pub forward: [f32; 3],
    /// Where the back points.
    pub up: [f32; 3],
}

/// A vulture's flight, which loops.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct FlightPath {
    /// In the file's order, in which times may fall.
    pub keys: Vec<FlightKey>,
}

impl FlightPath {
    /// A path of these keys.
    pub fn new(keys: Vec<FlightKey>) -> Self {
        Self { keys }
    }

    /// Reads every stored key of a `ZEROCAM` file; play [`forward_only`](Self::forward_only).
    ///
    /// # Errors
    /// If it has another owner, its counts or indices do not fit, or a value is not finite.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let key = |time, [x, y, z, fx, fy, fz, up @ ..]: [f32; 9]| FlightKey {
            time,
            position: [x, y, z],
            forward: [fx, fy, fz],
            up,
        };
        read(bytes, FLIGHT_OWNER, key).map(Self::new)
    }

    /// Whether a `.gpf` file is a flight, as opposed to a [`RoadPath`].
    pub fn is_flight(bytes: &[u8]) -> bool {
        bytes
            .get(SIGNATURE.len()..)
            .is_some_and(|rest| rest.starts_with(FLIGHT_OWNER.as_bytes()))
    }

    /// The file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write(FLIGHT_OWNER, &self.keys, |key| {
            let values = [key.position, key.forward, key.up];
            (
                key.time,
                std::array::from_fn::<_, 9, _>(|i| values[i / 3][i % 3]),
            )
        })
    }

    /// The path as the game plays it: without keys that are no later than one before them.
    #[must_use]
    pub fn forward_only(mut self) -> Self {
        self.keys.dedup_by(|key, kept| key.time <= kept.time);
        self
    }

    /// The seconds after which the flight repeats.
    #[inline]
    pub fn period(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    /// The bird at `time`, in any repetition of a path whose times rise. `None` without keys.
    pub fn sample(&self, time: f32) -> Option<FlightKey> {
        let time = wrapped(time, self.period());
        let (before, after, share) = bracket(&self.keys, time, |key| key.time)?;
        Some(FlightKey {
            time,
            position: mix_all(before.position, after.position, share),
            forward: mix_all(before.forward, after.forward, share),
            up: mix_all(before.up, after.up, share),
        })
    }
}

fn read<const N: usize, K>(
    bytes: &[u8],
    owner: &str,
    key: impl Fn(f32, [f32; N]) -> K,
) -> Result<Vec<K>> {
    let mut file = Reader::at(bytes, 0);
    file.signature(&SIGNATURE)?;
    let offset = file.position();
    let found = decode_name(file.take(OWNER_LEN)?);
    if found != owner {
        return Err(Error::at(
            offset,
            format!("expected the owner {owner}, found {found:?}"),
        ));
    }
    file.take(PADDING_LEN)?;
    let count = file.u32()?;
    let offset = file.position();
    let width = file.u32()?;
    if width as usize != N {
        return Err(Error::at(
            offset,
            format!("expected {N} values to a key, found {width}"),
        ));
    }
    file.take(8)?; // The number of values and the duration, which both follow from the rest.
    let values = file.records(count, 4 * N)?;
    let mut index = file.records(count, 8)?;

    let next_key = |_| {
        let [time] = index.finite()?;
        let offset = index.position();
        let first = index.u32()?;
        let last_first = (count as usize - 1) * N;
        if first as usize > last_first {
            return Err(Error::at(
                offset,
                format!("expected a value index up to {last_first}, found {first}"),
            ));
        }
        let mut values = values.clone();
        values.records(first, 4)?;
        Ok(key(time, values.finite()?))
    };
    (0..count).map(next_key).collect()
}

fn write<const N: usize, K>(
    owner: &str,
    keys: &[K],
    split: impl Fn(&K) -> (f32, [f32; N]),
) -> Result<Vec<u8>> {
    let mut out = [&SIGNATURE, owner.as_bytes()].concat();
    out.resize(SIGNATURE.len() + OWNER_LEN + PADDING_LEN, 0);
    for count in [keys.len(), N, keys.len() * N] {
        out.extend(count_word(count)?);
    }
    push_f32s(&mut out, &[keys.last().map_or(0.0, |key| split(key).0)]);
    for key in keys {
        push_f32s(&mut out, &split(key).1);
    }
    for (index, key) in keys.iter().enumerate() {
        push_f32s(&mut out, &[split(key).0]);
        out.extend(count_word(index * N)?);
    }
    Ok(out)
}
