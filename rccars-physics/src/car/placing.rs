//! Putting a car somewhere: on the ground, into a recorded state, or into a hand.

use nalgebra::{Isometry3, UnitQuaternion};

use super::chassis::Chassis;
use super::motion::Motion;
use super::step::frame_time;
use super::{Car, MAX_WHEELS};
use crate::body::BodyState;
use crate::geometry::{UP, Vec3, horizontal, is_in_range, limited, tangential, unit};
use crate::track::{Touch, Track};

/// A placed car's lowest sphere starts this far above the ground, in metres.
const PLACING_GAP: f32 = 0.02;
const SETTLING_STEPS: usize = 100;
/// In seconds.
const SETTLING_STEP: f32 = 0.02;
/// A replayed wheel this near to the ground, in metres, stands on it.
const REPLAY_MARGIN: f32 = 0.03;

/// A place and a heading on the track.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Placement {
    /// A point near the ground.
    pub position: Vec3,
    /// In radians: 0 faces +Z and π/2 faces +X.
    pub yaw: f32,
}

impl Placement {
    /// At `position`, turned by `yaw` radians.
    pub const fn new(position: Vec3, yaw: f32) -> Self {
        Self { position, yaw }
    }

    /// At `position`, along the level part of `direction`; along +Z if it has none.
    pub fn facing(position: Vec3, direction: Vec3) -> Self {
        Self {
            position,
            yaw: unit(horizontal(direction)).map_or(0.0, |level| libm::atan2f(level.x, level.z)),
        }
    }

    /// The level rotation with this heading.
    pub fn rotation(&self) -> UnitQuaternion<f32> {
        UnitQuaternion::from_axis_angle(
            &Vec3::y_axis(),
            if self.yaw.is_finite() { self.yaw } else { 0.0 },
        )
    }
}

/// What a recording keeps of a car at one moment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The body. Its position is the centre of mass.
    pub body: BodyState,
    /// Each wheel's spring length, in metres; 0 for wheels that the car lacks.
    pub spring_lengths: [f32; MAX_WHEELS],
    /// What the last step added to each.
    pub spring_changes: [f32; MAX_WHEELS],
    /// Of the front wheels, in radians to the left.
    pub wheel_angle: f32,
}

impl Car {
    /// Puts the car level and at rest just above [the ground](Track::ground_under) at
    /// `placement`, or with no ground at its height. Every hold ends; the turbo tank is kept.
    pub fn place(&mut self, track: &Track, placement: Placement) {
        let mut position = if is_in_range(placement.position) {
            placement.position
        } else {
            Vec3::zeros()
        };
        self.chassis = Chassis::new(&self.params, BodyState::default());
        let spheres = self.spheres();
        let lowest = spheres
            .iter()
            .map(|sphere| sphere.centre.y - sphere.radius)
            .fold(f32::INFINITY, f32::min);
        position.y = match track.ground_under(position) {
            Some(ground) => ground.point.y + PLACING_GAP - lowest,
            None => position.y + self.params.centre_height,
        };
        self.chassis
            .body
            .set_state(BodyState::at_rest(position, placement.rotation()));
        self.clear_slope(track);
        self.steering = Default::default();
        self.sleep = Default::default();
        self.returns = Default::default();
        self.turbo.is_boosting = false;
        self.is_carried = false;
    }

    /// Raises a level car until its uphill wheels are out of the ground too.
    fn clear_slope(&mut self, track: &Track) {
        let body = &mut self.chassis.body;
        let mut raise = 0.0_f32;
        for wheel in &self.chassis.wheels {
            // Ground that rises by more than the wheel is away from the middle is a wall.
            let reach = horizontal(wheel.top).norm();
            let centre = wheel.centre(body);
            let above = centre + UP * reach;
            if !track.crosses(body.position() + UP * reach, above)
                && let Some(ground) = track.cast(above, -UP, reach + wheel.radius)
            {
                raise =
                    raise.max(ground.point.y + wheel.radius / ground.normal.y.max(0.5) - centre.y);
            }
        }
        body.set_position(body.position() + UP * raise);
    }

    /// Lets a placed car sink onto its springs for two seconds, without sliding or turning.
    pub fn settle(&mut self, track: &Track) {
        for _ in 0..SETTLING_STEPS {
            self.look_around(track);
            let search = track.search(&self.nearby);
            Motion {
                chassis: &mut self.chassis,
                params: &self.params,
                search,
                driver: None,
                impact: &mut None,
            }
            .run(SETTLING_STEP);
        }
        self.chassis.body.limit(&self.params.limits);
        self.chassis.stuck_steps = 0;
        let region = self.look_around(track);
        self.chassis.find_water(track, &region);
    }

    /// The car as a recording keeps it.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot {
            body: *self.body().state(),
            wheel_angle: self.wheel_angle(),
            ..Snapshot::default()
        };
        for (index, wheel) in self.wheels().iter().enumerate() {
            snapshot.spring_lengths[index] = wheel.length;
            snapshot.spring_changes[index] = wheel.length_change;
        }
        snapshot
    }

    /// Puts the car into a recorded state, whatever is there. Spring lengths are held to the car's
    /// range, and a body that is not finite is ignored.
    #[inline]
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) {
        self.set_body_state(snapshot.body);
        let springs = &self.params.springs;
        for (index, wheel) in self.chassis.wheels.iter_mut().enumerate() {
            wheel.length = snapshot.spring_lengths[index]
                .max(springs.min_length)
                .min(springs.max_length);
            wheel.length_change =
                limited(finite_or_zero(snapshot.spring_changes[index]), wheel.radius);
        }
        self.steering.angle = limited(
            finite_or_zero(snapshot.wheel_angle),
            std::f32::consts::FRAC_PI_2,
        );
    }

    /// One frame of a replaying car: takes the state of `snapshot`, rolls the wheels for
    /// `dt` seconds and finds what they stand in. Use it in place of [`Self::step`].
    pub fn follow(&mut self, track: &Track, snapshot: &Snapshot, dt: f32) {
        let dt = frame_time(dt).unwrap_or(0.0);
        self.restore(snapshot);
        self.since_fresh_collision += dt;
        self.input = Default::default();
        self.chassis.is_braking = false;
        self.chassis.is_drifting = false;
        let region = self.look_around(track);
        let speed = self.forward_speed();
        let search = track.search(&self.nearby);
        for wheel in &mut self.chassis.wheels {
            let ground = search.cast_upright(
                wheel.centre(&self.chassis.body),
                -UP,
                wheel.radius + REPLAY_MARGIN,
                |_| true,
            );
            wheel.contact = ground.map(|hit| Touch {
                point: hit.point,
                normal: hit.normal,
                distance: hit.distance,
                surface: hit.surface.or_else(|| search.surface_under(hit.point)),
                triangle: hit.triangle,
            });
            wheel.roll(speed, dt);
        }
        self.chassis.find_water(track, &region);
    }

    /// Replaces the body's position, rotation and momenta, unless one of them is not finite.
    #[inline]
    pub fn set_body_state(&mut self, mut state: BodyState) {
        let length = state.rotation.coords.norm();
        if [state.position, state.velocity, state.angular_momentum]
            .into_iter()
            .all(is_in_range)
            && length.is_normal()
        {
            if (length - 1.0).abs() > 1e-5 {
                state.rotation.renormalize();
            }
            self.chassis.body.set_state(state);
            self.chassis.lift_off();
            self.sleep = Default::default();
        }
    }

    /// Moves the car's model to a `pose` nearby, for drawing it there. All else stays as it is, and
    /// the points where its wheels stand slide along the ground with them.
    pub fn displace(&mut self, pose: &Isometry3<f32>) {
        let before = self.chassis.body;
        self.chassis.body.set_state(BodyState {
            position: pose.translation.vector + pose.rotation * self.params.centre_of_mass(),
            rotation: pose.rotation,
            ..*before.state()
        });
        for wheel in &mut self.chassis.wheels {
            let shift = wheel.centre(&self.chassis.body) - wheel.centre(&before);
            if let Some(contact) = &mut wheel.contact {
                contact.point += tangential(shift, contact.normal);
            }
        }
    }

    /// Replaces the velocity, unless it is not finite.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        if is_in_range(velocity) {
            self.chassis.body.set_velocity(velocity);
        }
    }

    /// Holds the car's model at `pose`, with no physics, until it is [released](Self::release).
    pub fn carry(&mut self, pose: &Isometry3<f32>) {
        self.knock_off();
        let centre = pose.translation.vector + pose.rotation * self.params.centre_of_mass();
        self.set_body_state(BodyState::at_rest(centre, pose.rotation));
        self.is_carried = true;
    }

    /// Lets a carried car go at `velocity`, without spin.
    pub fn release(&mut self, velocity: Vec3) {
        self.is_carried = false;
        self.set_velocity(velocity);
    }
}

fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
