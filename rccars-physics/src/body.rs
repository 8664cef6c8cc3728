//! The rigid body under cars and props.

use nalgebra::{Matrix3, Quaternion, UnitQuaternion};
use serde::{Serialize, Serializer};
use wide::f32x4;

use crate::geometry::Vec3;
use crate::simd::{load, store};

/// The game's gravity, in m/s².
pub const GRAVITY: f32 = 10.0;

/// What is integrated: all that differs between two moments of one body.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct BodyState {
    /// The centre of mass.
    pub position: Vec3,
    /// From the body's axes to the world's.
    pub rotation: UnitQuaternion<f32>,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// About the centre of mass, in world axes, in kg·m²/s.
    pub angular_momentum: Vec3,
}

impl BodyState {
    /// A body that lies still.
    pub fn at_rest(position: Vec3, rotation: UnitQuaternion<f32>) -> Self {
        Self {
            position,
            rotation,
            ..Self::default()
        }
    }
}

/// The most that a body may move and turn. They keep a step's travel bounded.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct MotionLimits {
    /// In m/s.
    pub(crate) speed: f32,
    /// In kg·m²/s.
    pub(crate) angular_momentum: f32,
}

impl Default for MotionLimits {
    fn default() -> Self {
        Self {
            speed: 20.0,
            angular_momentum: 1.0,
        }
    }
}

/// A [`BodyState`] with its mass, and with what follows from both kept up to date.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct RigidBody {
    state: BodyState,
    inverse_mass: f32,
    /// The diagonal, in the body's axes.
    inverse_inertia: Vec3,
    /// Left, up and forward.
    #[serde(serialize_with = "as_vectors")]
    axes: [f32x4; 3],
    angular_velocity: Vec3,
}

fn as_vectors<S: Serializer>(axes: &[f32x4; 3], serializer: S) -> Result<S::Ok, S::Error> {
    axes.map(store).serialize(serializer)
}

impl RigidBody {
    /// A body of `mass` kg. `inertia` is the diagonal in its own axes, in kg·m². All must be positive.
    pub fn new(mass: f32, inertia: Vec3, state: BodyState) -> Self {
        Self::derive(state, 1.0 / mass, inertia.map(|moment| 1.0 / moment))
    }

    /// A body that follows a script: it pushes others, and no impulse moves it.
    pub fn immovable(state: BodyState) -> Self {
        Self::derive(state, 0.0, Vec3::zeros())
    }

    #[inline]
    fn derive(state: BodyState, inverse_mass: f32, inverse_inertia: Vec3) -> Self {
        let matrix: Matrix3<f32> = state.rotation.to_rotation_matrix().into_inner();
        let [left, up, forward] = matrix.data.0;
        let axes = [load(left.into()), load(up.into()), load(forward.into())];
        let mut body = Self {
            state,
            inverse_mass,
            inverse_inertia,
            axes,
            angular_velocity: Vec3::zeros(),
        };
        body.angular_velocity = body.over_inertia(state.angular_momentum);
        body
    }

    /// Its position, rotation and momenta.
    #[inline]
    pub fn state(&self) -> &BodyState {
        &self.state
    }

    /// Replaces the position, rotation and momenta.
    #[inline]
    pub(crate) fn set_state(&mut self, state: BodyState) {
        *self = Self::derive(state, self.inverse_mass, self.inverse_inertia);
    }

    /// The centre of mass.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.state.position
    }

    /// From the body's axes to the world's.
    #[inline]
    pub fn rotation(&self) -> UnitQuaternion<f32> {
        self.state.rotation
    }

    /// Of the centre of mass, in m/s.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.state.velocity
    }

    /// Of the centre of mass, in m/s.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.state.velocity.norm()
    }

    /// In world axes, in kg·m²/s.
    #[inline]
    pub fn angular_momentum(&self) -> Vec3 {
        self.state.angular_momentum
    }

    /// In world axes, in rad/s.
    #[inline]
    pub fn angular_velocity(&self) -> Vec3 {
        self.angular_velocity
    }

    /// The body's +X in the world.
    #[inline]
    pub fn left(&self) -> Vec3 {
        store(self.axes[0])
    }

    /// The body's +Y in the world.
    #[inline]
    pub fn up(&self) -> Vec3 {
        store(self.axes[1])
    }

    /// The body's +Z in the world.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        store(self.axes[2])
    }

    /// Turns a vector from the body's axes to the world's.
    #[inline]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        store(self.turned(local))
    }

    #[inline(always)]
    fn turned(&self, local: Vec3) -> f32x4 {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    /// Turns a vector from the world's axes to the body's.
    #[inline]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        Vec3::new(
            self.left().dot(&world),
            self.up().dot(&world),
            self.forward().dot(&world),
        )
    }

    /// Where a point given in the body's axes, from its centre of mass, is in the world.
    #[inline]
    pub(crate) fn point(&self, local: Vec3) -> Vec3 {
        store(load(self.state.position) + self.turned(local))
    }

    /// The point that lies `depth` metres under [`point`](Self::point), along the body's own axis.
    #[inline]
    pub(crate) fn point_under(&self, local: Vec3, depth: f32) -> Vec3 {
        store(load(self.state.position) + self.turned(local) - self.axes[1] * depth)
    }

    /// The velocity of the part of the body that is at `point`.
    #[inline]
    pub(crate) fn point_velocity(&self, point: Vec3) -> Vec3 {
        self.state.velocity + self.angular_velocity.cross(&(point - self.state.position))
    }

    /// Divides a world vector by the inertia: momentum gives angular velocity, torque acceleration.
    #[inline]
    pub(crate) fn over_inertia(&self, world: Vec3) -> Vec3 {
        self.to_world(self.to_local(world).component_mul(&self.inverse_inertia))
    }

    /// The speed that `point` gains along the unit `direction` from a unit impulse there, in 1/kg.
    #[inline]
    pub(crate) fn response(&self, point: Vec3, direction: Vec3) -> f32 {
        let lever = (point - self.state.position).cross(&direction);
        self.inverse_mass + lever.dot(&self.over_inertia(lever))
    }

    /// Applies `impulse`, in N·s, at a point of the world.
    #[inline]
    pub(crate) fn apply_impulse(&mut self, impulse: Vec3, point: Vec3) {
        if self.inverse_mass == 0.0 {
            return;
        }
        let moment = (point - self.state.position).cross(&impulse);
        self.state.velocity += impulse * self.inverse_mass;
        self.set_angular_momentum(self.state.angular_momentum + moment);
    }

    /// Moves the centre of mass to `position`.
    pub(crate) fn set_position(&mut self, position: Vec3) {
        self.state.position = position;
    }

    /// Replaces the velocity.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        self.state.velocity = velocity;
    }

    /// Replaces the angular momentum.
    #[inline]
    pub(crate) fn set_angular_momentum(&mut self, momentum: Vec3) {
        self.state.angular_momentum = momentum;
        self.angular_velocity = self.over_inertia(momentum);
    }

    /// Takes away all motion.
    pub(crate) fn stop(&mut self) {
        self.state.velocity = Vec3::zeros();
        self.state.angular_momentum = Vec3::zeros();
        self.angular_velocity = Vec3::zeros();
    }

    /// Slows the body to within `limits`.
    #[inline]
    pub(crate) fn limit(&mut self, limits: &MotionLimits) {
        let too_long = |vector: Vec3, limit: f32| vector.norm_squared() > limit * limit;
        if too_long(self.state.velocity, limits.speed) {
            self.state.velocity = self.state.velocity.cap_magnitude(limits.speed);
        }
        if too_long(self.state.angular_momentum, limits.angular_momentum) {
            self.set_angular_momentum(
                self.state
                    .angular_momentum
                    .cap_magnitude(limits.angular_momentum),
            );
        }
    }

    /// The body after one explicit Euler step of `time` seconds under `force` (N) and `torque` (N·m).
    #[inline]
    #[must_use]
    pub(crate) fn advanced(&self, force: Vec3, torque: Vec3, time: f32) -> Self {
        self.advanced_like(self, force, torque, time)
    }

    /// As [`advanced`](Self::advanced), but moving and turning at the rates of `rates`. Passing the
    /// body as it is half way through the step gives the midpoint rule.
    #[inline]
    #[must_use]
    pub(crate) fn advanced_like(&self, rates: &Self, force: Vec3, torque: Vec3, time: f32) -> Self {
        let turn = Quaternion::from_imag(rates.angular_velocity * (0.5 * time))
            * rates.state.rotation.into_inner();
        let state = BodyState {
            position: self.state.position + rates.state.velocity * time,
            rotation: UnitQuaternion::new_normalize(self.state.rotation.into_inner() + turn),
            velocity: self.state.velocity + force * (self.inverse_mass * time),
            angular_momentum: self.state.angular_momentum + torque * time,
        };
        Self::derive(state, self.inverse_mass, self.inverse_inertia)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    fn quarter_turned() -> RigidBody {
        let rotation = UnitQuaternion::from_axis_angle(&Vec3::y_axis(), FRAC_PI_2);
        RigidBody::new(
            2.0,
            Vec3::new(1.0, 2.0, 4.0),
            BodyState::at_rest(Vec3::new(5.0, 0.0, 0.0), rotation),
        )
    }

    #[test]
    fn inertia_turns_with_the_body() {
        let mut body = quarter_turned();
        assert!((body.forward() - Vec3::x()).norm() < 1e-6);
        body.set_angular_momentum(Vec3::x());
        assert!((body.angular_velocity() - Vec3::x() * 0.25).norm() < 1e-6);
    }

    #[test]
    fn response_predicts_what_an_impulse_does() {
        let mut body = quarter_turned();
        let point = Vec3::new(5.0, 0.0, 2.0);
        assert!((body.response(point, Vec3::y()) - 1.5).abs() < 1e-6);
        body.apply_impulse(Vec3::y(), point);
        assert!((body.point_velocity(point).y - 1.5).abs() < 1e-6);
    }

    #[test]
    fn an_euler_step_moves_by_the_old_velocity() {
        let mut body = quarter_turned();
        body.set_velocity(Vec3::z());
        let next = body.advanced(Vec3::z() * 4.0, Vec3::zeros(), 0.5);
        assert_eq!(next.position(), Vec3::new(5.0, 0.0, 0.5));
        assert_eq!(next.velocity(), Vec3::z() * 2.0);
    }

    #[test]
    fn limits_keep_the_direction() {
        let mut body = quarter_turned();
        body.set_velocity(Vec3::new(30.0, 40.0, 0.0));
        body.set_angular_momentum(Vec3::y() * 3.0);
        body.limit(&MotionLimits::default());
        assert!((body.velocity() - Vec3::new(12.0, 16.0, 0.0)).norm() < 1e-5);
        assert!((body.angular_velocity() - Vec3::y() * 0.5).norm() < 1e-6);
    }
}
