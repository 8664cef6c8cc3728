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
pub(crate) struct Contact {
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) surface: Option<Surface>,
    /// Tells faces of the track apart.
    pub(crate) face: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct WheelMotion {
    pub(crate) hub: Vec3,
    pub(crate) radius: f32,
    /// The way it rolls.
    pub(crate) heading: Vec3,
    pub(crate) contact: Option<Contact>,
    /// The still level of the water that it is in, if it is wet.
    pub(crate) water_level: Option<f32>,
    /// In rad/s, forwards.
    pub(crate) spin: f32,
    /// From 0 to 1.
    pub(crate) slip: f32,
}

impl WheelMotion {
    /// Where it stands, unless that is in water.
    pub(crate) fn dry_contact(&self) -> Option<Contact> {
        self.contact.filter(|_| self.water_level.is_none())
    }
}

/// The box around a car's painted shell.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hull {
    pub(crate) centre: Vec3,
    /// In metres.
    pub(crate) height: f32,
    /// The still level of any water nearby.
    pub(crate) water_level: Option<f32>,
}

/// A car at the end of a tick, in the world.
#[derive(Debug, Clone)]
pub(crate) struct CarMotion {
    pub(crate) pose: Isometry3<f32>,
    pub(crate) velocity: Vec3,
    /// Front left, front right, then the others in pairs.
    pub(crate) wheels: ArrayVec<WheelMotion, MAX_WHEELS>,
    pub(crate) hull: Hull,
    /// The mouth of the exhaust and the way it points.
    pub(crate) exhaust: Option<[Vec3; 2]>,
    /// Against the model's.
    pub(crate) tyre_width: f32,
    pub(crate) is_accelerating: bool,
    pub(crate) is_braking: bool,
    pub(crate) is_boosting: bool,
}

impl CarMotion {
    pub(crate) fn of(car: &Car, look: &CarLook, track: &Track) -> Self {
        let (pose, body) = (car.pose(), car.body());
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
        }
    }

    /// A four-wheeler on level ground, at `distance` metres along +Z and with its throttle open.
    pub(crate) fn cruising(
        distance: f32,
        kmh: f32,
        surface: Option<Surface>,
        water_level: Option<f32>,
    ) -> Self {
        const RADIUS: f32 = 0.05;
        let origin = Vec3::z() * distance;
        let wheel = |[x, z]: [f32; 2]| WheelMotion {
            hub: origin + Vec3::new(x, RADIUS, z),
            radius: RADIUS,
            heading: Vec3::z(),
            contact: Some(Contact {
                point: origin + Vec3::new(x, 0.0, z),
                normal: Vec3::y(),
                surface,
                face: 0,
            }),
            water_level,
            spin: kmh / KMH / RADIUS,
            slip: 0.0,
        };
        Self {
            pose: origin.into(),
            velocity: Vec3::z() * kmh / KMH,
            wheels: [[0.15, 0.15], [-0.15, 0.15], [0.15, -0.15], [-0.15, -0.15]]
                .into_iter()
                .map(wheel)
                .collect(),
            hull: Hull {
                centre: origin + Vec3::y() * 0.15,
                height: 0.12,
                water_level,
            },
            exhaust: Some([origin + Vec3::new(0.0, 0.15, -0.25), -Vec3::z()]),
            tyre_width: 0.95,
            is_accelerating: true,
            is_braking: false,
            is_boosting: false,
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
