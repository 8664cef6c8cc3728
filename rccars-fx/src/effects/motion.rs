//! What the effects need to know of a car.

use arrayvec::ArrayVec;
use nalgebra::Isometry3;
use rccars_physics::car::MAX_WHEELS;
use rccars_physics::{Car, KMH, Role, Surface, Track, Vec3};

use crate::car::{CarLook, STEERING_SHARES};

/// How far above or below the body its water is looked for, in metres.
const WATER_RANGE: f32 = 0.5;

/// Where a wheel stands.
#[derive(Debug, Clone, Copy)]
pub struct Contact {
    /// The point on the ground.
    pub point: Vec3,
    /// The ground's normal.
    pub normal: Vec3,
    /// What the ground is made of.
    pub surface: Option<Surface>,
    /// A number that identifies the face of the track.
    pub face: usize,
}

/// One wheel at the end of a tick.
#[derive(Debug, Clone, Copy)]
pub struct WheelMotion {
    /// Its middle.
    pub hub: Vec3,
    /// In metres.
    pub radius: f32,
    /// The way it rolls.
    pub heading: Vec3,
    /// `None` in the air.
    pub contact: Option<Contact>,
    /// The still level of the water that it is in, if it is wet.
    pub water_level: Option<f32>,
    /// In rad/s, forwards.
    pub spin: f32,
    /// From 0 to 1.
    pub slip: f32,
}

impl WheelMotion {
    /// Where it stands, unless that is in water.
    pub(crate) fn dry_contact(&self) -> Option<Contact> {
        self.contact.filter(|_| self.water_level.is_none())
    }
}

/// The box around a car's painted shell.
#[derive(Debug, Clone, Copy)]
pub struct Hull {
    /// Its middle.
    pub centre: Vec3,
    /// In metres.
    pub height: f32,
    /// The still level of any water nearby.
    pub water_level: Option<f32>,
}

/// A car at the end of a tick, in the world.
#[derive(Debug, Clone)]
pub struct CarMotion {
    /// From its model to the world.
    pub pose: Isometry3<f32>,
    /// In m/s.
    pub velocity: Vec3,
    /// Front left, front right, then the others in pairs.
    pub wheels: ArrayVec<WheelMotion, MAX_WHEELS>,
    /// Its body.
    pub hull: Hull,
    /// The mouth of the exhaust and the way it points.
    pub exhaust: Option<[Vec3; 2]>,
    /// The width of its tyres against that of the model's.
    pub tyre_width: f32,
    /// Whether the throttle is open.
    pub is_accelerating: bool,
    /// Whether the brake is on.
    pub is_braking: bool,
    /// Whether it spends turbo.
    pub is_boosting: bool,
    /// Whether the jump key is down.
    pub is_jumping: bool,
}

impl CarMotion {
    pub(crate) fn of(car: &Car, look: &CarLook, track: &Track) -> Self {
        let pose = car.pose();
        let body = car.body();
        let wheels = car
            .wheels()
            .iter()
            .zip(STEERING_SHARES)
            .map(|(wheel, steering)| {
                let hub = wheel.centre(body);
                WheelMotion {
                    hub,
                    radius: wheel.radius,
                    heading: body.to_world(rccars_sim::heading(car.wheel_angle() * steering)),
                    contact: wheel.contact.map(|touch| Contact {
                        point: touch.point,
                        normal: touch.normal,
                        surface: touch.surface,
                        face: touch.triangle.index(),
                    }),
                    water_level: (wheel.water_depth > 0.0)
                        .then_some(hub.y - wheel.radius + wheel.water_depth),
                    spin: if car.role() == Role::Replaying {
                        0.0
                    } else {
                        wheel.spin_rate
                    },
                    slip: wheel.slip,
                }
            });
        let shell = &car.params().shape.shell;
        let place = |point: Vec3| pose.transform_point(&point.into()).coords;
        let centre = place(shell.centre());
        let is_wet = car.wheels().iter().any(|wheel| wheel.water_depth > 0.0) || !car.is_grounded();
        let water = is_wet
            .then(|| track.water_at(centre, WATER_RANGE))
            .flatten();
        Self {
            pose,
            velocity: car.velocity(),
            wheels: wheels.collect(),
            hull: Hull {
                centre,
                height: shell.size().y,
                water_level: water.map(|water| water.level),
            },
            exhaust: look
                .exhaust
                .map(|[mouth, direction]| [place(mouth), pose * direction]),
            tyre_width: look.outfit.tyre_width(),
            is_accelerating: car.input().forward > 0.0,
            is_braking: car.input().back > 0.0,
            is_boosting: car.is_boosting(),
            is_jumping: car.input().jump,
        }
    }

    pub(crate) fn kmh(&self) -> f32 {
        self.velocity.norm() * KMH
    }

    pub(crate) fn forward(&self) -> Vec3 {
        self.pose * Vec3::z()
    }

    pub(crate) fn left(&self) -> Vec3 {
        self.pose * Vec3::x()
    }

    pub(crate) fn is_reversing(&self) -> bool {
        self.velocity.dot(&self.forward()) < 0.0
    }

    /// Whether a pedal is held, so that a slipping wheel is spinning rather than sliding.
    pub(crate) fn is_driven(&self) -> bool {
        self.is_accelerating || self.is_braking
    }
}

/// Whether the wheel with this number is a front one.
pub(crate) fn is_front(wheel: usize) -> bool {
    wheel < 2
}
