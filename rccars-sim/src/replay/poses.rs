//! The cars' poses through a replay, sampled and rounded.

use nalgebra::UnitQuaternion;
use rccars_physics::{BodyState, Car, Vec3};

use crate::Race;
use crate::clock::TICK;
use crate::math::catmull_rom;
use crate::race::RecordedPose;
use crate::recorded::rotation;

pub(super) const TICKS_PER_SAMPLE: u32 = 6;
const STEPS_PER_METRE: f32 = 256.0;
const STEPS_PER_QUATERNION: f32 = 1024.0;
/// A car that moves further than this from one sample to the next was teleported, m.
const LONGEST_STRIDE: f32 = 2.5;

/// The position, the rotation from w on, and the wheel angle in degrees.
pub(super) type Sample = [i32; 8];

/// Every car's sample before the first tick, then after each sixth.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Poses {
    cars: usize,
    samples: Vec<Sample>,
}

impl Poses {
    pub(super) fn new(cars: usize) -> Self {
        Self {
            cars,
            samples: Vec::new(),
        }
    }

    pub(super) fn reserve(&mut self, ticks: u32) {
        self.samples
            .reserve(self.cars * (ticks / TICKS_PER_SAMPLE) as usize);
    }

    pub(super) fn sample(&mut self, race: &Race) {
        self.samples.extend(
            race.cars()[..self.cars]
                .iter()
                .map(|racer| sample(racer.car())),
        );
    }

    /// Whether the race's cars are where they were recorded, as far as its present tick tells.
    pub(super) fn agree_with(&self, race: &Race) -> bool {
        let index = (race.ticks() / TICKS_PER_SAMPLE) as usize;
        let is_right = |car: usize| self.get(index, car) == sample(race.cars()[car].car());
        !race.ticks().is_multiple_of(TICKS_PER_SAMPLE) || (0..self.cars).all(is_right)
    }

    /// Where a car was after this many ticks.
    pub(super) fn pose(&self, ticks: u32, car: usize) -> RecordedPose {
        let index = (ticks / TICKS_PER_SAMPLE) as usize;
        let share = (ticks % TICKS_PER_SAMPLE) as f32 / TICKS_PER_SAMPLE as f32;
        let [before, from, mut to, after] = [index.saturating_sub(1), index, index + 1, index + 2]
            .map(|index| self.get(index, car));
        let is_jump = |a: &Sample, b: &Sample| (position(a) - position(b)).norm() > LONGEST_STRIDE;
        if is_jump(&from, &to) {
            to = from;
        }
        let neighbour = |outer: &Sample, inner: &Sample| {
            position(if is_jump(outer, inner) { inner } else { outer })
        };
        let points = [
            neighbour(&before, &from),
            position(&from),
            position(&to),
            neighbour(&after, &to),
        ];
        RecordedPose {
            body: BodyState {
                position: catmull_rom(points, share),
                rotation: turn(&from)
                    .try_slerp(&turn(&to), share, 1e-6)
                    .unwrap_or(turn(&from)),
                velocity: (points[2] - points[1]) / (TICKS_PER_SAMPLE as f32 * TICK),
                angular_momentum: Vec3::zeros(),
            },
            wheel_angle: (from[7] as f32 * (1.0 - share) + to[7] as f32 * share).to_radians(),
            was_moved: share == 0.0 && is_jump(&before, &from),
        }
    }

    /// A car's sample at `index`, or its last one if `index` is past the end.
    fn get(&self, index: usize, car: usize) -> Sample {
        self.samples[index.min(self.samples.len() / self.cars - 1) * self.cars + car]
    }

    /// Each sample's difference from what the two before it predict. Those are small numbers,
    /// which take one byte each.
    pub(super) fn to_residuals(&self) -> Vec<Sample> {
        let residual = |(index, sample): (usize, &Sample)| {
            let predicted = predict(&self.samples[..index], self.cars);
            std::array::from_fn(|part| sample[part].wrapping_sub(predicted[part]))
        };
        self.samples.iter().enumerate().map(residual).collect()
    }

    /// Undoes [`to_residuals`](Self::to_residuals). It is `None` if the number of samples is wrong
    /// for `cars` and `ticks`.
    pub(super) fn from_residuals(
        mut samples: Vec<Sample>,
        cars: usize,
        ticks: u32,
    ) -> Option<Self> {
        if samples.len() != cars * (ticks / TICKS_PER_SAMPLE + 1) as usize {
            return None;
        }
        for index in 0..samples.len() {
            let predicted = predict(&samples[..index], cars);
            samples[index] =
                std::array::from_fn(|part| samples[index][part].wrapping_add(predicted[part]));
        }
        Some(Self { cars, samples })
    }
}

/// The sample that follows `earlier` if its car keeps its speed.
fn predict(earlier: &[Sample], cars: usize) -> Sample {
    let back = |steps: usize| {
        earlier
            .len()
            .checked_sub(steps * cars)
            .map(|index| earlier[index])
    };
    let last = back(1).unwrap_or_default();
    let second_last = back(2).unwrap_or(last);
    std::array::from_fn(|part| last[part].wrapping_mul(2).wrapping_sub(second_last[part]))
}

fn sample(car: &Car) -> Sample {
    let place = car.body().position() * STEPS_PER_METRE;
    let turn = car.body().rotation().into_inner() * STEPS_PER_QUATERNION;
    [
        place.x,
        place.y,
        place.z,
        turn.w,
        turn.i,
        turn.j,
        turn.k,
        car.wheel_angle().to_degrees(),
    ]
    .map(|part| part.round() as i32)
}

fn position(sample: &Sample) -> Vec3 {
    Vec3::from_fn(|axis, _| sample[axis] as f32) / STEPS_PER_METRE
}

fn turn(sample: &Sample) -> UnitQuaternion<f32> {
    rotation(std::array::from_fn(|part| sample[3 + part] as f32))
}
