//! Loose things that cars knock about: balls, cans, cones, bottles and the like.
//!
//! A [`Prop`] is a rigid body made of a few spheres. It bounces and rolls on the track by itself;
//! collisions with other bodies are [`impulse::exchange`](crate::impulse::exchange)s on its
//! [`body_mut`](Prop::body_mut).

mod contact;
mod motion;
mod params;
mod shape;
mod sleep;
#[cfg(test)]
mod tests;
mod wind;

use std::ops::Deref;
use std::sync::Arc;

use nalgebra::Isometry3;

pub use params::PropParams;
pub(crate) use shape::MAX_SPHERES;
pub use shape::Shape;
use shape::Spheres;
pub use wind::Wind;

use crate::body::{BodyState, RigidBody};
use crate::geometry::{Sphere, UP, Vec3};
use crate::impulse::first_overlap;
use crate::track::{Nearby, Track};
use motion::{CONTACT_GAP, TOUCH_GAP};
use sleep::Sleep;

/// How far below a placed prop the ground is sought, in metres.
const DROP_DEPTH: f32 = 20.0;
/// The cosine of 80°: a prop is not set down on anything steeper.
const STEEPEST_GROUND: f32 = 0.173_648_18;
/// The cosine of 10°: a prop that is set down tilted less than this starts asleep.
const UPRIGHT: f32 = 0.984_807_8;

/// Room for 64 triangles. More would weigh on every saved state of a track with many props.
const NEARBY_NODES: usize = 4;

/// One loose object on a track.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Prop {
    params: Arc<PropParams>,
    body: RigidBody,
    /// The narrowest gap between a sphere and the track, in metres: see [`Self::gap_of`].
    gap: f32,
    sleep: Sleep,
    #[serde(skip)]
    nearby: Nearby<NEARBY_NODES>,
}

impl Prop {
    /// A prop at rest and awake, with its origin at `pose`, which must be finite.
    pub fn new(params: Arc<PropParams>, pose: &Isometry3<f32>, track: &Track) -> Self {
        let centre = pose.translation.vector + pose.rotation * params.centre_of_mass;
        let body = RigidBody::new(
            params.mass,
            params.inertia,
            BodyState::at_rest(centre, pose.rotation),
        );
        let mut prop = Self {
            params,
            body,
            gap: f32::INFINITY,
            sleep: Sleep::default(),
            nearby: Nearby::default(),
        };
        prop.gap = prop.gap_of(&body, track);
        prop
    }

    /// Moves it vertically onto the ground, where it sleeps if it is upright. Without gentle ground
    /// under every sphere it stays where it is.
    pub fn set_down(&mut self, track: &Track) {
        let rise_of = |sphere: Sphere| {
            let ground = track.cast(sphere.centre + UP * TOUCH_GAP, -UP, DROP_DEPTH)?;
            let level = ground.normal.y.abs();
            let height = ground.point.y + (sphere.radius + CONTACT_GAP) / level;
            (level >= STEEPEST_GROUND).then_some(height - sphere.centre.y)
        };
        let rises = self.spheres_of(&self.body).map(rise_of);
        let Some(rise) = rises.reduce(|a, b| Some(a?.max(b?))).flatten() else {
            return;
        };
        self.body.set_position(self.body.position() + UP * rise);
        self.gap = self.gap_of(&self.body, track);
        if self.body.up().y >= UPRIGHT && !self.params.wind_blown {
            self.sleep = Sleep::ASLEEP;
        }
    }

    /// Advances it by `dt` seconds under gravity and a `wind`, an acceleration in m/s².
    pub fn step(&mut self, track: &Track, wind: Vec3, dt: f32) {
        if !self.params.wind_blown {
            // One that was set down on a crest may sleep with a gap below it.
            let touching = self.is_touching() || self.is_asleep();
            self.sleep.watch(&self.body, self.params.mass, touching, dt);
        }
        if self.is_asleep() {
            self.body.stop();
        } else {
            self.travel(track, wind, dt);
        }
    }

    /// Its constants.
    pub fn params(&self) -> &PropParams {
        &self.params
    }

    /// Its body, whose position is the centre of mass.
    #[inline]
    pub fn body(&self) -> &RigidBody {
        &self.body
    }

    /// Its body, for giving it impulses. A strong enough one wakes it at the next step.
    pub fn body_mut(&mut self) -> &mut RigidBody {
        &mut self.body
    }

    /// Where its model's root is.
    #[inline]
    pub(crate) fn origin(&self) -> Vec3 {
        self.body.point(-self.params.centre_of_mass)
    }

    /// The pose of its model's root.
    #[inline]
    pub fn pose(&self) -> Isometry3<f32> {
        Isometry3::from_parts(self.origin().into(), self.body.rotation())
    }

    /// Its spheres in the world.
    pub fn spheres(&self) -> impl Deref<Target = [Sphere]> + use<> {
        self.spheres_of(&self.body).collect::<Spheres>()
    }

    /// Whether any of its spheres overlaps one of `other`'s.
    pub fn touches(&self, other: &Self) -> bool {
        let around = |prop: &Self| Sphere::new(prop.body.position(), prop.params.reach);
        around(self).overlaps(&around(other))
            && first_overlap(&self.spheres(), &other.spheres()).is_some()
    }

    /// Whether it has come to rest.
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.sleep.is_asleep()
    }

    fn is_touching(&self) -> bool {
        self.gap <= TOUCH_GAP
    }

    fn spheres_of<'a>(&'a self, body: &'a RigidBody) -> impl Iterator<Item = Sphere> + 'a {
        let PropParams {
            spheres,
            centre_of_mass,
            ..
        } = &*self.params;
        spheres.iter().map(move |sphere| {
            Sphere::new(body.point(sphere.centre - centre_of_mass), sphere.radius)
        })
    }
}
