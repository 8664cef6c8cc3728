//! One road car.

use arrayvec::ArrayVec;
use nalgebra::{Isometry3, UnitQuaternion};
use rccars_formats::Result;
use rccars_formats::recording::RoadKey;
use rccars_physics::{Sphere, UP, Vec3};

use super::road::Road;
use super::turret::Turret;
use crate::clock::{TICK, seconds_in};
use crate::digest::Shared;
use crate::math::{flat_direction, heading, wrapped};
use crate::world::context::Context;
use crate::world::figure::{Figure, Joints};
use crate::world::rig::{MAX_WHEELS, Rig, RigPose};
use crate::world::spawn::Spawn;

/// A path runs this far above the model's origin, m.
const PATH_HEIGHT: f32 = 0.75;
/// A path's tilt is the rise of the road over this length, m.
const TILT_BASE: f32 = 4.2;
/// The wheel angle of one unit of a path's steering, and its limit.
const STEERING_UNIT: f32 = 150f32.to_radians();
const STEERING_LOCK: f32 = 30f32.to_radians();
/// Wheels spin in a tick that moves the vehicle this far along some axis, m.
const ROLLING_STEP: f32 = 0.01;
/// Tunnels are sensed this far above the path, m.
const TUNNEL_SENSOR: f32 = 0.2;
/// A headlight's glow lies this far ahead of it and has this radius, m.
const GLOW_REACH: f32 = 2.0;

/// A round patch of light or shade that a vehicle lays on the track.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The middle of the ball within which faces are covered.
    pub centre: Vec3,
    /// That ball's radius, m.
    pub radius: f32,
    /// The direction of travel, along which the picture's u runs.
    pub forward: Vec3,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Trip {
    path: usize,
    ticks: u32,
}

/// A road car, parked or on its way.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Vehicle {
    pub(in crate::world) figure: Figure,
    #[serde(skip)]
    road: Shared<Road>,
    rig_pose: RigPose,
    up: Vec3,
    trip: Option<Trip>,
    path_point: Vec3,
    #[serde(skip)]
    has_lights_on: bool,
    turret: Option<Turret>,
}

impl Vehicle {
    /// Further than this from the camera a vehicle is not drawn, m.
    pub const DRAW_RANGE: f32 = 60.0;

    pub(super) fn load(mut spawn: Spawn, road: Shared<Road>) -> Result<Self> {
        let rig = Shared::new(Rig::load(&mut spawn)?);
        let up = Vec3::from(spawn.node.transform.matrix().axes()[1]).try_normalize(1e-6);
        let parked = spawn.object.authored_at;
        Ok(Self {
            figure: Figure::new(spawn.object, parked.into(), false),
            road,
            turret: rig.turret.as_ref().map(|_| Turret::new()),
            rig_pose: RigPose::new(rig),
            up: up.filter(|up| up.y.abs() > 0.1).unwrap_or(UP),
            trip: None,
            path_point: parked,
            has_lights_on: false,
        })
    }

    pub(super) fn depart(&mut self, path: usize) {
        self.trip = Some(Trip { path, ticks: 0 });
        self.figure.is_visible = true;
        if let Some(key) = self.road.paths[path].sample(0.0) {
            self.follow(&key);
        }
        self.figure.cut();
        self.figure.joints = Joints::Vehicle(self.rig_pose.clone());
    }

    pub(super) fn step(&mut self, context: &mut Context) {
        let Some(trip) = &mut self.trip else { return };
        self.figure.begin_tick();
        trip.ticks = trip.ticks.saturating_add(1);
        let settings = self.road.settings;
        let path = &self.road.paths[trip.path];
        let time = settings.rate * seconds_in(trip.ticks);
        let Some(key) = path.sample(time).filter(|_| time <= path.end_time()) else {
            self.park();
            return;
        };

        let is_rolling = (Vec3::from(key.position) - self.path_point).amax() >= ROLLING_STEP;
        self.rig_pose.spin_step = if is_rolling {
            settings.wheel_speed * TICK
        } else {
            0.0
        };
        self.rig_pose.spin = wrapped(self.rig_pose.spin + self.rig_pose.spin_step);
        self.follow(&key);
        if let Some(gun) = self.gun()
            && let Some(mount) = &self.rig_pose.rig.turret
            && let Some(turret) = &mut self.turret
        {
            let rest_yaw = self.figure.yaw() + mount.barrel_yaw;
            self.rig_pose.turret = turret.step(
                context,
                gun,
                rest_yaw,
                self.rig_pose.turret,
                settings.turret_speed,
            );
        }
        self.figure.joints = Joints::Vehicle(self.rig_pose.clone());
    }

    fn park(&mut self) {
        self.trip = None;
        self.figure.is_visible = false;
        self.has_lights_on = false;
        if let Some(turret) = &mut self.turret {
            turret.park();
        }
    }

    fn follow(&mut self, key: &RoadKey) {
        self.path_point = key.position.into();
        let forward =
            flat_direction(key.direction.into()).unwrap_or_else(|| heading(self.figure.yaw()));
        let climb = libm::atanf(key.tilt / TILT_BASE);
        let rotation = UnitQuaternion::face_towards(&forward, &self.up)
            * UnitQuaternion::from_axis_angle(&Vec3::x_axis(), -climb);
        let origin = self.path_point - UP * (PATH_HEIGHT * libm::cosf(climb));
        self.figure
            .move_to(Isometry3::from_parts(origin.into(), rotation));
        self.rig_pose.steer = (key.steering * STEERING_UNIT).clamp(-STEERING_LOCK, STEERING_LOCK);
        let sensor = self.path_point + UP * TUNNEL_SENSOR;
        self.has_lights_on = self
            .road
            .tunnels
            .iter()
            .any(|tunnel| tunnel.contains(sensor.into()));
    }

    /// Its wheels, which are all that collides.
    pub(in crate::world) fn spheres(&self) -> ArrayVec<Sphere, MAX_WHEELS> {
        let wheels = self.rig_pose.rig.wheels.iter();
        wheels
            .map(|wheel| Sphere::new(self.point(wheel.sphere.centre, 1.0), wheel.sphere.radius))
            .collect()
    }

    fn point(&self, local: Vec3, blend: f32) -> Vec3 {
        self.figure
            .pose(blend)
            .transform_point(&local.into())
            .coords
    }

    /// How it looks. It is visible while it is on the road.
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    /// Where it is on its path, which runs 0.75 m above the road.
    pub fn path_point(&self) -> Vec3 {
        self.path_point
    }

    /// Whether it is on the second of the road's two paths.
    pub fn is_on_way_back(&self) -> bool {
        self.trip.is_some_and(|trip| trip.path == 1)
    }

    /// The angle of the steered wheels, rad to the left.
    #[cfg(test)]
    pub(crate) fn wheel_angle(&self) -> f32 {
        self.rig_pose.steer
    }

    /// Whether it is in a tunnel.
    pub fn has_lights_on(&self) -> bool {
        self.has_lights_on
    }

    /// The numbers of the model's meshes that are headlights.
    pub fn lamps(&self) -> &[usize] {
        &self.rig_pose.rig.lamps
    }

    /// What to add to the texture coordinates of the [`lamps`](Self::lamps) to show them on or off.
    pub fn lamp_shift(&self) -> [f32; 2] {
        self.rig_pose.rig.lamp_shifts[usize::from(self.has_lights_on)]
    }

    /// Where its turret is, if it has one.
    pub fn gun(&self) -> Option<Vec3> {
        Some(self.point(self.rig_pose.rig.turret.as_ref()?.origin, 1.0))
    }

    /// The light of its headlights on the road, which is there even when they are off.
    pub fn glows(&self, blend: f32) -> impl Iterator<Item = Spot> {
        let forward = self.figure.pose(blend).rotation * Vec3::z();
        let glow = move |&lamp| Spot {
            centre: self.point(lamp, blend) + forward * GLOW_REACH,
            radius: GLOW_REACH,
            forward,
        };
        self.rig_pose.rig.glowing.iter().map(glow)
    }

    /// The shadows of its wheels, on a track with slow traffic.
    pub fn shadows(&self, blend: f32) -> impl Iterator<Item = Spot> {
        let settings = &self.road.settings;
        let rotation = self.figure.pose(blend).rotation;
        self.rig_pose
            .rig
            .wheels
            .iter()
            .filter(|_| settings.is_slow)
            .map(move |wheel| Spot {
                centre: self.point(wheel.hub - UP * settings.shadow_drop, blend),
                radius: settings.shadow_radius,
                forward: rotation * heading(self.rig_pose.steer_of(wheel)),
            })
    }
}
