//! `Profiles/<name>.dat`.

use super::{bracket, mix_all, wrapped};
use crate::bytes::{Reader, count_word, push_f32s};
use crate::{Error, Result};

const RECORD_SIZE: u16 = 32;

/// Where a person is at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Step {
    /// Seconds since the walk began.
    pub time: f32,
    /// The feet, on the ground.
    pub position: [f32; 3],
    /// The level direction that the person faces.
    pub facing: [f32; 3],
    /// A whole number whose only known use is [`leaves_footprints`](Self::leaves_footprints).
    pub state: f32,
}

impl Step {
    /// Whether the person marks the ground here.
    pub fn leaves_footprints(&self) -> bool {
        [1.0, 2.0, 3.0, 5.0].contains(&self.state)
    }
}

/// A person's walk, which repeats for ever.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Walk {
    /// Every stored record. The game plays only those that [`played`](Self::played) gives.
    pub steps: Vec<Step>,
}

impl Walk {
    /// A walk that stores these records.
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps }
    }

    /// Reads a walk.
    ///
    /// # Errors
    /// If the records are not of 32 bytes, do not fit the file, or are not finite.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file = Reader::at(bytes, 0);
        let count = file.u32()?;
        file.take(8)?; // The duration, and the count again.
        let offset = file.position();
        let size = file.u16()?;
        if size != RECORD_SIZE {
            return Err(Error::at(
                offset,
                format!("expected records of {RECORD_SIZE} bytes, found {size}"),
            ));
        }
        file.take(2)?;
        let mut records = file.records(count, RECORD_SIZE.into())?;
        let step = |_| {
            let [time, x, y, z, facing @ .., state] = records.finite::<8>()?;
            Ok(Step {
                time,
                position: [x, y, z],
                facing,
                state,
            })
        };
        (0..count).map(step).collect::<Result<_>>().map(Self::new)
    }

    /// The file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let count = count_word(self.steps.len())?;
        let mut out = count.to_vec();
        push_f32s(&mut out, &[self.steps.last().map_or(0.0, |step| step.time)]);
        out.extend(count);
        out.extend(RECORD_SIZE.to_le_bytes());
        out.extend([0; 2]);
        for step in &self.steps {
            push_f32s(
                &mut out,
                &[
                    &[step.time][..],
                    &step.position,
                    &step.facing,
                    &[step.state],
                ]
                .concat(),
            );
        }
        Ok(out)
    }

    /// The records that the game keeps: the first of each complete pair, or the only one.
    #[inline]
    pub fn played(&self) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        self.steps
            .iter()
            .step_by(2)
            .take((self.steps.len() / 2).max(1))
    }

    /// The seconds after which the walk repeats.
    #[inline]
    pub fn period(&self) -> f32 {
        self.played().next_back().map_or(0.0, |step| step.time)
    }

    /// The person at `time`, which may lie in any repetition. `None` without records.
    pub fn sample(&self, time: f32) -> Option<Step> {
        let time = wrapped(time, self.period());
        let (pairs, _) = self.steps.as_chunks::<2>();
        let Some(([before, _], [after, _], share)) = bracket(pairs, time, |pair| pair[0].time)
        else {
            return self.steps.first().copied();
        };
        Some(Step {
            time,
            position: mix_all(before.position, after.position, share),
            facing: mix_all(before.facing, after.facing, share),
            state: before.state,
        })
    }
}
