//! The part of a car that moves: one rigid body and the spheres on it.

use arrayvec::ArrayVec;

use super::wheel::WHEEL_TOLERANCE;
use super::{BODY_SPHERES, CarParams, MAX_WHEELS, Wheel};
use crate::body::{BodyState, RigidBody};
use crate::geometry::{Sphere, Vec3};
use crate::simd::Region;
use crate::track::{Search, Surface, Touch, Track};

/// A sphere this near to a face, in metres, touches it.
pub(super) const TOUCH_MARGIN: f32 = 0.006;
pub(super) const MAX_SPHERES: usize = MAX_WHEELS + BODY_SPHERES;
/// The front and rear wheels, which alone steer, drive and grip.
pub(super) const CORNER_WHEELS: usize = 4;
const MASS: f32 = 1.0;

/// The wheels' spheres, then the body's.
pub(super) type Spheres = ArrayVec<Sphere, MAX_SPHERES>;

#[derive(Debug, Clone, serde::Serialize)]
pub(super) struct Chassis {
    pub(super) body: RigidBody,
    pub(super) wheels: ArrayVec<Wheel, MAX_WHEELS>,
    /// From the centre of mass, in the car's axes.
    hull: [Sphere; BODY_SPHERES],
    /// Off after a hit and in a tight place, where they would only press the car into the track.
    pub(super) springs_on: bool,
    /// The seconds since the wheels were last drawn in. They extend faster as it grows.
    pub(super) extension_time: f32,
    /// The seconds since the track was last touched.
    pub(super) since_contact: f32,
    pub(super) in_reverse: bool,
    pub(super) is_braking: bool,
    pub(super) is_drifting: bool,
    /// The steps in a row that got nowhere.
    pub(super) stuck_steps: u8,
}

impl Chassis {
    pub(super) fn new(params: &CarParams, state: BodyState) -> Self {
        Self {
            body: RigidBody::new(MASS, params.inertia, state),
            wheels: params
                .wheels
                .iter()
                .take(MAX_WHEELS)
                .map(|mount| Wheel::new(params, mount))
                .collect(),
            hull: params
                .body_spheres
                .map(|sphere| Sphere::new(sphere.centre - params.centre_of_mass(), sphere.radius)),
            springs_on: true,
            extension_time: 0.0,
            since_contact: f32::INFINITY,
            in_reverse: false,
            is_braking: false,
            is_drifting: false,
            stuck_steps: 0,
        }
    }

    /// The spheres in the world, were the car at `body`.
    #[inline]
    pub(super) fn spheres(&self, body: &RigidBody) -> Spheres {
        let mut spheres = Spheres::new();
        for wheel in &self.wheels {
            spheres.push(wheel.sphere(body));
        }
        for sphere in &self.hull {
            spheres.push(Sphere::new(body.point(sphere.centre), sphere.radius));
        }
        spheres
    }

    /// The length of each wheel's spring, and its last change.
    #[inline]
    pub(super) fn spring_states(&self) -> [[f32; 2]; MAX_WHEELS] {
        let mut states = [[0.0; 2]; MAX_WHEELS];
        for (state, wheel) in states.iter_mut().zip(&self.wheels) {
            *state = [wheel.length, wheel.length_change];
        }
        states
    }

    /// Whether the track reaches into the sphere with this number.
    pub(super) fn is_inside(&self, search: Search<'_>, index: usize, sphere: &Sphere) -> bool {
        let tolerance = if index < self.wheels.len() {
            WHEEL_TOLERANCE
        } else {
            0.0
        };
        search.overlaps(sphere.centre, sphere.radius - tolerance)
    }

    /// Jumps to `body` if no sphere would pass through the track or end inside it.
    pub(super) fn try_move(&mut self, search: Search<'_>, body: RigidBody) -> bool {
        let before = self.spheres(&self.body);
        let after = self.spheres(&body);
        let is_clear = (before.iter().zip(&after).enumerate()).all(|(index, (from, to))| {
            !self.is_inside(search, index, to) && !search.crosses(from.centre, to.centre)
        });
        if is_clear {
            self.body = body;
        }
        is_clear
    }

    #[inline]
    pub(super) fn is_grounded(&self) -> bool {
        self.wheels.iter().any(|wheel| wheel.contact.is_some())
    }

    /// Gives each wheel that touches the track its nearest point.
    pub(super) fn find_contacts(&mut self, search: Search<'_>) {
        for wheel in &mut self.wheels {
            let nearest = search.nearest(wheel.centre(&self.body), wheel.radius + TOUCH_MARGIN);
            wheel.contact = nearest.map(|touch| Touch {
                surface: material(search, &touch),
                ..touch
            });
        }
        if self.is_grounded() {
            self.since_contact = 0.0;
        }
    }

    /// Measures how deep each wheel is in water. `region` must hold the wheels.
    pub(super) fn find_water(&mut self, track: &Track, region: &Region) {
        let may_be_wet = track.may_be_wet(region);
        for wheel in &mut self.wheels {
            wheel.water_depth = 0.0;
            if may_be_wet {
                let bottom = wheel.centre(&self.body) - Vec3::y() * wheel.radius;
                wheel.water_depth = track
                    .water_over(bottom)
                    .map_or(0.0, |water| water.level - bottom.y);
            }
        }
    }

    /// Forgets what the wheels stood on.
    #[inline]
    pub(super) fn lift_off(&mut self) {
        for wheel in &mut self.wheels {
            wheel.contact = None;
            wheel.length_change = 0.0;
            wheel.water_depth = 0.0;
        }
        self.since_contact = f32::INFINITY;
        self.stuck_steps = 0;
    }
}

/// The material of a touched face, or of the ground under it if it is a decal.
pub(super) fn material(search: Search<'_>, touch: &Touch) -> Option<Surface> {
    touch.surface.or_else(|| search.surface_under(touch.point))
}
