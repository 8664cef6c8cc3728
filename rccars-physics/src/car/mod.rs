//! The game's own car model.
//!
//! A car is one rigid body of 1 kg, shaped as a set of spheres. Each frame, [`Car::step`] every
//! car, let them [`meet`](Car::meet), and then let each [`recover`](Car::recover).

mod chassis;
mod collision;
mod forces;
mod input;
mod motion;
mod params;
mod placing;
mod recovery;
mod righting;
mod sleep;
mod steering;
mod step;
mod suspension;
mod turbo;
mod tyres;
mod wheel;

use std::ops::Deref;
use std::sync::Arc;

use chassis::Chassis;
pub use collision::Collision;
pub use input::{Input, Steering};
pub use motion::Impact;
use nalgebra::Isometry3;
pub(crate) use params::BODY_SPHERES;
pub use params::{
    CarParams, CarStats, Engine, MAX_WHEELS, Shape, Springs, Tuning, Tyres, UpgradeFactors,
    Upgrades, WheelMount, antenna_mount, antenna_node, find_part,
};
pub use placing::{Placement, Snapshot};
pub use recovery::{Recovery, ReturnCause};
pub use step::StepEvents;
pub use wheel::Wheel;

use crate::body::{BodyState, RigidBody};
use crate::geometry::{Sphere, Vec3};
use crate::simd::Region;
use crate::track::{Nearby, Track};

/// The room, in metres, that a step's searches need beyond the car's spheres.
const SEARCH_MARGIN: f32 = 0.1;

/// Room for 192 triangles. Where a car has more around it, the tree is no slower than a list.
const NEARBY_NODES: usize = 12;

/// Who moves a car.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Role {
    /// A person. Bullets and reset volumes take the controls away.
    Player,
    /// An autopilot. The car is stood up from a smaller tilt and leaves reset volumes at once.
    Computer,
    /// A recording, through [`Car::follow`]. Any knock makes it a `Computer`.
    Replaying,
}

/// One car. Clones share the parameters and nothing else.
///
/// It serialises as all that changes, which makes a checksum.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Car {
    #[serde(skip)]
    params: Arc<CarParams>,
    reach: f32,
    upgrades: Upgrades,
    tuning: Tuning,
    role: Role,
    chassis: Chassis,
    input: Input,
    steering: steering::SteeringRack,
    turbo: turbo::Turbo,
    jump_key: step::JumpKey,
    sleep: sleep::Sleep,
    returns: recovery::Returns,
    is_carried: bool,
    /// The time since the reset key last worked, s. A return to the track does not clear it.
    since_reset_key: f32,
    /// The time since the last fresh collision with a car, s. A return does not clear it either.
    since_fresh_collision: f32,
    #[serde(skip)]
    nearby: Nearby<NEARBY_NODES>,
}

impl Car {
    /// A car at the origin, without upgrades and with a full tank. [Place](Self::place) it next.
    pub fn new(params: impl Into<Arc<CarParams>>, role: Role) -> Self {
        let params = params.into();
        let tuning = params.tuning(Upgrades::default());
        Self {
            reach: params.reach(),
            upgrades: Upgrades::default(),
            tuning,
            role,
            chassis: Chassis::new(
                &params,
                BodyState {
                    position: params.centre_of_mass(),
                    ..BodyState::default()
                },
            ),
            input: Input::NONE,
            steering: Default::default(),
            turbo: turbo::Turbo::full(&tuning),
            jump_key: Default::default(),
            sleep: Default::default(),
            returns: Default::default(),
            is_carried: false,
            since_reset_key: f32::INFINITY,
            since_fresh_collision: f32::INFINITY,
            nearby: Nearby::default(),
            params,
        }
    }

    /// The car with `upgrades` fitted and its tank filled.
    #[must_use]
    pub fn with_upgrades(mut self, upgrades: Upgrades) -> Self {
        self.set_upgrades(upgrades);
        self.turbo = turbo::Turbo::full(&self.tuning);
        self
    }

    /// Fits `upgrades`. The tank keeps as much as it now holds.
    pub fn set_upgrades(&mut self, upgrades: Upgrades) {
        self.upgrades = upgrades.clamped();
        self.tuning = self.params.tuning(upgrades);
        self.add_turbo(0.0);
    }

    /// Changes who moves the car. One that stops replaying keeps its velocity and loses its spin.
    pub fn set_role(&mut self, role: Role) {
        if self.role == Role::Replaying && role != Role::Replaying {
            self.chassis.body.set_angular_momentum(Vec3::zeros());
            for wheel in &mut self.chassis.wheels {
                wheel.length_change = 0.0;
            }
            self.chassis.in_reverse = false;
            self.chassis.springs_on = true;
            self.chassis.extension_time = f32::INFINITY;
        }
        self.role = role;
    }

    /// Adds turbo units, up to the tank's capacity.
    pub fn add_turbo(&mut self, units: f32) {
        self.turbo.add(&self.tuning, units);
    }

    /// What never changes about the car.
    pub fn params(&self) -> &Arc<CarParams> {
        &self.params
    }

    /// The upgrades that are fitted.
    pub fn upgrades(&self) -> Upgrades {
        self.upgrades
    }

    /// Their effect, with the size of the turbo tank.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Who moves the car.
    #[inline]
    pub fn role(&self) -> Role {
        self.role
    }

    /// The rigid body. Its position is the centre of mass.
    #[inline]
    pub fn body(&self) -> &RigidBody {
        &self.chassis.body
    }

    /// The model's origin in the world: the car's position for all rules of the race.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.body().position() - self.body().up() * self.params.centre_height
    }

    /// From model space to the world.
    #[inline]
    pub fn pose(&self) -> Isometry3<f32> {
        Isometry3::from_parts(self.origin().into(), self.body().rotation())
    }

    /// Of the centre of mass, in m/s.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.body().velocity()
    }

    /// In m/s, in any direction.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.body().speed()
    }

    /// In m/s along the nose; negative in reverse.
    #[inline]
    pub fn forward_speed(&self) -> f32 {
        self.velocity().dot(&self.body().forward())
    }

    /// The wheels, numbered as [`MAX_WHEELS`] says.
    #[inline]
    pub fn wheels(&self) -> &[Wheel] {
        &self.chassis.wheels
    }

    /// The car's shape in the world: the wheels' spheres, then the body's.
    pub fn spheres(&self) -> impl Deref<Target = [Sphere]> + use<> {
        self.chassis.spheres(self.body())
    }

    /// Of the front wheels, in radians to the left.
    pub fn wheel_angle(&self) -> f32 {
        self.steering.angle
    }

    /// The controls that the last step obeyed.
    #[inline]
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The units in the turbo tank.
    pub fn turbo(&self) -> f32 {
        self.turbo.tank
    }

    /// Whether the turbo is burning.
    pub fn is_boosting(&self) -> bool {
        self.turbo.is_boosting
    }

    /// Whether any wheel stands on the track.
    pub fn is_grounded(&self) -> bool {
        self.chassis.is_grounded()
    }

    /// Whether the back pedal and the steering have loosened the rear wheels.
    pub fn is_drifting(&self) -> bool {
        self.chassis.is_drifting
    }

    /// Whether the car was left alone and has stopped dead.
    pub fn is_asleep(&self) -> bool {
        self.sleep.is_asleep()
    }

    /// Whether someone [holds](Self::carry) the car.
    #[inline]
    pub fn is_carried(&self) -> bool {
        self.is_carried
    }

    /// Prepares the searches of one step, and returns the box that they mostly stay in.
    #[inline]
    fn look_around(&mut self, track: &Track) -> Region {
        let region = Region::around(self.body().position(), self.reach + SEARCH_MARGIN);
        track.remember(&region, self.velocity(), &mut self.nearby);
        region
    }
}
