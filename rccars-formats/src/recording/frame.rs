//! One moment of a recorded drive.

use super::{mix, mix_all};
use crate::Result;
use crate::bytes::{Reader, push_f32s};

/// Two frames that imply a higher horizontal speed, in m/s, lie either side of a reset.
const TELEPORT_SPEED: f32 = 30.0;

/// The state of a car at one time. The car's axes are X left, Y up and Z forward.
///
/// Wheels are in the order front, rear, middle, each left then right; unused slots mean nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Frame {
    /// Seconds since the recording began.
    pub time: f32,
    /// The centre of mass, which lies a little above the model's origin.
    pub position: [f32; 3],
    /// Car to world, as a unit quaternion in the order w, x, y, z.
    pub rotation: [f32; 4],
    /// In m/s, along the world's axes.
    pub velocity: [f32; 3],
    /// About the world's axes, for a car of 1 kg.
    pub angular_momentum: [f32; 3],
    /// The length of each wheel's spring, in metres.
    pub springs: [f32; 6],
    /// How much each spring grew in the last step, in metres.
    pub spring_changes: [f32; 6],
    /// The angle of the front wheels in degrees; positive is left.
    pub steering: f32,
    /// A fiftieth of each wheel's radius. Nothing reads it.
    pub wheel_margins: [f32; 6],
    /// The keys held; see [`Frame::THROTTLE`].
    pub keys: u32,
}

/// A car at rest at the origin, facing +Z.
impl Default for Frame {
    fn default() -> Self {
        Self {
            time: 0.0,
            position: [0.0; 3],
            rotation: [1.0, 0.0, 0.0, 0.0],
            velocity: [0.0; 3],
            angular_momentum: [0.0; 3],
            springs: [0.0; 6],
            spring_changes: [0.0; 6],
            steering: 0.0,
            wheel_margins: [0.0; 6],
            keys: 0,
        }
    }
}

impl Frame {
    /// The bit of [`keys`](Self::keys) for the throttle.
    pub const THROTTLE: u32 = 0x01;

    /// The stored size in bytes.
    pub(super) const SIZE: usize = 136;

    /// Where the nose points, in the world.
    pub fn forward(&self) -> [f32; 3] {
        let [w, x, y, z] = self.rotation;
        [
            2.0 * (x * z + w * y),
            2.0 * (y * z - w * x),
            1.0 - 2.0 * (x * x + y * y),
        ]
    }

    /// Where the roof points, in the world.
    pub fn up(&self) -> [f32; 3] {
        let [w, x, y, z] = self.rotation;
        [
            2.0 * (x * y - w * z),
            1.0 - 2.0 * (x * x + z * z),
            2.0 * (y * z + w * x),
        ]
    }

    /// The state `share` of the way to `next`, or this one if the car was moved in between.
    #[inline]
    pub(super) fn towards(&self, next: &Self, share: f32) -> Self {
        let [dx, dz] = [0, 2].map(|axis| next.position[axis] - self.position[axis]);
        let reach = TELEPORT_SPEED * (next.time - self.time);
        if share <= 0.0 || dx * dx + dz * dz > reach * reach {
            return *self;
        }
        Self {
            time: mix(self.time, next.time, share),
            position: mix_all(self.position, next.position, share),
            rotation: slerp(self.rotation, next.rotation, share),
            velocity: mix_all(self.velocity, next.velocity, share),
            angular_momentum: mix_all(self.angular_momentum, next.angular_momentum, share),
            springs: mix_all(self.springs, next.springs, share),
            steering: mix(self.steering, next.steering, share),
            ..*self
        }
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            time: reader.finite::<1>()?[0],
            position: reader.finite()?,
            rotation: reader.finite()?,
            velocity: reader.finite()?,
            angular_momentum: reader.finite()?,
            springs: read_springs(reader)?,
            // Nothing plays these two back, so junk in them must not cost the whole drive.
            spring_changes: reader.f32s()?.map(finite_or_zero),
            steering: reader.finite::<1>()?[0],
            wheel_margins: reader.f32s()?.map(finite_or_zero),
            keys: reader.u32()?,
        })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let fields: [&[f32]; 9] = [
            &[self.time],
            &self.position,
            &self.rotation,
            &self.velocity,
            &self.angular_momentum,
            &self.springs,
            &self.spring_changes,
            &[self.steering],
            &self.wheel_margins,
        ];
        push_f32s(out, &fields.concat());
        out.extend(self.keys.to_le_bytes());
    }
}

/// Only one car has middle wheels. For the others those two slots mean nothing and may hold junk.
fn read_springs(reader: &mut Reader) -> Result<[f32; 6]> {
    let [a, b, c, d] = reader.finite()?;
    let [e, f] = reader.f32s()?.map(finite_or_zero);
    Ok([a, b, c, d, e, f])
}

fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

/// Turns at an even rate along the shorter arc. `libm` gives the same bits on every machine.
#[inline]
fn slerp(from: [f32; 4], mut to: [f32; 4], share: f32) -> [f32; 4] {
    const NEARLY_PARALLEL: f32 = 0.9995;
    let dot = |a: [f32; 4], b: [f32; 4]| (0..4).map(|i| a[i] * b[i]).sum::<f32>();
    if dot(from, to) < 0.0 {
        to = to.map(|part| -part);
    }
    let weights = match dot(from, to) {
        cosine if cosine < NEARLY_PARALLEL => {
            [1.0 - share, share].map(|weight| libm::sinf(weight * libm::acosf(cosine)))
        }
        _ => [1.0 - share, share],
    };
    let sum = std::array::from_fn(|i| weights[0] * from[i] + weights[1] * to[i]);
    match dot(sum, sum).sqrt() {
        length if length.is_normal() => sum.map(|part| part / length),
        _ => from,
    }
}
