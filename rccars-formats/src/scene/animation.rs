//! Animation as it is stored. [`Skeleton`](super::Skeleton) plays it.

use super::{FourCc, Transform};

/// The data of an `ASEQ` node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Sequence {
    /// 30 in all known files.
    pub frames_per_second: u32,
    /// The length in frames.
    pub frames: u32,
    /// The number in chunk 0x5052, whose meaning is unknown; usually 1.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub unknown: Option<f32>,
}

impl Sequence {
    /// A sequence of that length.
    pub const fn new(frames: u32, frames_per_second: u32) -> Self {
        Self {
            frames_per_second,
            frames,
            unknown: Some(1.0),
        }
    }

    /// The length in seconds; 0 if the frame rate is.
    pub fn duration(&self) -> f32 {
        match self.frames_per_second {
            0 => 0.0,
            rate => self.frames as f32 / rate as f32,
        }
    }
}

/// The data of an `ANIM` node, whose children are [`Spline`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// The mesh's transform in this sequence, wherever no spline replaces a value.
    pub rest: Transform,
}

/// The data of a `SPLN` node.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Spline {
    /// The number that is animated.
    pub channel: Channel,
    /// The keys, by ascending time.
    pub keys: Vec<Key>,
}

impl Spline {
    /// A spline through `(seconds, value)` pairs.
    pub fn new(channel: Channel, keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self {
            channel,
            keys: keys
                .into_iter()
                .map(|(time, value)| Key::new(time, value))
                .collect(),
        }
    }

    /// The value at `time`: straight lines between the keys, and the end values beyond them.
    /// `None` if there are no keys.
    pub fn sample(&self, time: f32) -> Option<f32> {
        self.sample_before(self.key_after(time), time)
    }

    /// Like [`Self::sample`], for keys in order of time. `next` is a guess at the number of the first key
    /// after `time`, and is corrected if it is wrong.
    pub(super) fn sample_guessing(&self, next: &mut usize, time: f32) -> Option<f32> {
        let around = self.keys.get(next.wrapping_sub(1)..=*next);
        if !matches!(around, Some([before, after]) if (before.time..after.time).contains(&time)) {
            // A spline with keys only at its ends says nothing of where the others' keys are.
            if self.keys.len() <= 2 {
                return self.sample(time);
            }
            *next = self.key_after(time);
        }
        self.sample_before(*next, time)
    }

    fn key_after(&self, time: f32) -> usize {
        self.keys.partition_point(|key| key.time <= time)
    }

    /// The value at `time`, given the number of the first key after it.
    fn sample_before(&self, next: usize, time: f32) -> Option<f32> {
        let before = self.keys.get(next.saturating_sub(1))?;
        Some(match self.keys.get(next) {
            Some(after) if before.time <= time && time < after.time => {
                let share = (time - before.time) / (after.time - before.time);
                before.value + (after.value - before.value) * share
            }
            _ => before.value,
        })
    }
}

/// One point of a [`Spline`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Key {
    /// The stored mode, 1 for linear and 0 for Hermite. Sampling ignores it.
    pub mode: u32,
    /// Seconds from the start of the sequence.
    pub time: f32,
    /// Metres, degrees or a scale factor.
    pub value: f32,
    /// The incoming and outgoing tangents of a long key. Their scale is unknown, and sampling
    /// ignores them: the original's animations have a key on every frame.
    pub tangents: Option<[f32; 2]>,
}

impl Key {
    /// A linear key.
    pub const fn new(time: f32, value: f32) -> Self {
        Self {
            mode: 1,
            time,
            value,
            tangents: None,
        }
    }

    /// A key with tangents.
    pub const fn hermite(time: f32, value: f32, tangents: [f32; 2]) -> Self {
        Self {
            mode: 0,
            time,
            value,
            tangents: Some(tangents),
        }
    }
}

/// Which number of a [`Transform`] a [`Spline`] replaces. Unknown channels have no effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Channel(pub FourCc);

impl Channel {
    /// The channels of the position's x, y and z.
    pub const POSITION: [Self; 3] = Self::axes(*b"TRN");
    /// The channels of the angles about X, Y and Z.
    pub const ROTATION: [Self; 3] = Self::axes(*b"ROT");
    /// The channels of the scale along X, Y and Z.
    pub const SCALE: [Self; 3] = Self::axes(*b"SCL");

    const fn axes([a, b, c]: [u8; 3]) -> [Self; 3] {
        [
            Self(FourCc([a, b, c, b'X'])),
            Self(FourCc([a, b, c, b'Y'])),
            Self(FourCc([a, b, c, b'Z'])),
        ]
    }

    /// The number of `transform` that this channel replaces.
    pub fn target(self, transform: &mut Transform) -> Option<&mut f32> {
        let [a, b, c, axis] = self.0.0;
        let values = match &[a, b, c] {
            b"TRN" => &mut transform.position,
            b"ROT" => &mut transform.rotation,
            b"SCL" => &mut transform.scale,
            _ => return None,
        };
        values.get_mut(usize::from(axis.checked_sub(b'X')?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_guess_at_the_next_key_gives_the_true_value() {
        let keys = [
            (0.0, 0.0),
            (1.0, 10.0),
            (1.0, 20.0),
            (3.0, 40.0),
            (4.0, 0.0),
        ];
        let spline = Spline::new(Channel::ROTATION[0], keys);
        for (time, value, next) in [
            (-1.0, 0.0, 0),
            (0.5, 5.0, 1),
            (1.0, 20.0, 3),
            (3.5, 20.0, 4),
            (9.0, 0.0, 5),
        ] {
            for mut guess in 0..8 {
                assert_eq!(spline.sample_guessing(&mut guess, time), Some(value));
                assert_eq!(guess, next);
            }
        }
    }
}
