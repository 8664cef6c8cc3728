//! A car against other bodies. All but a prop knock a replaying car into full physics.

use arrayvec::ArrayVec;

use super::{BODY_SPHERES, Car, Impact, MAX_WHEELS, Role};
use crate::body::RigidBody;
use crate::geometry::{Sphere, UP, Vec3, horizontal, is_in_range, unit};
use crate::impulse::{Contact, exchange, separate, touch_point};
use crate::track::Surface;

/// Cars whose origins are this far apart, in metres, never collide.
const COLLISION_RANGE: f32 = 2.5;
/// A collision is fresh if neither car had a fresh one in this many seconds.
const FRESH_PAUSE: f32 = 2.0;
/// In a player's fresh collision one centre counts as this much higher, in metres, and is thrown up.
const THROW_HEIGHT: f32 = 0.1;
/// That is the car whose speed times this is still below the other's.
const SLOWER_MARGIN: f32 = 1.1;
/// What a bullet adds, in m/s.
const BULLET_AWAY: f32 = 6.5;
const BULLET_UP: f32 = 3.25;

/// Two cars that touched.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// Where they touched.
    pub(crate) point: Vec3,
    /// How fast their centres were closing, in m/s; negative if they were parting.
    pub closing_speed: f32,
    /// Whether neither had a fresh collision in the last two seconds.
    pub is_fresh: bool,
}

impl Car {
    /// Where the car touches another body's `spheres`, if it does.
    pub fn touch_point(&self, spheres: &[Sphere]) -> Option<Vec3> {
        let around = Sphere::new(self.body().position(), self.reach);
        spheres
            .iter()
            .any(|sphere| sphere.overlaps(&around))
            .then(|| touch_point(&self.spheres(), spheres))?
    }

    /// Bounces two cars apart if they touch. Two that are replaying pass through each other.
    #[inline]
    pub fn meet(&mut self, other: &mut Self) -> Option<Collision> {
        if self.role == Role::Replaying && other.role == Role::Replaying {
            return None;
        }
        self.meet_enlarged(other, 1.0)
    }

    /// Bounces two cars apart, replaying or not, if they touch with spheres of `scale` times the radius.
    pub fn meet_enlarged(&mut self, other: &mut Self, scale: f32) -> Option<Collision> {
        let apart = self.body().position() - other.body().position();
        if self.is_carried
            || other.is_carried
            || apart.norm() >= COLLISION_RANGE.min((self.reach + other.reach) * scale)
        {
            return None;
        }
        let spheres = |car: &Self| -> ArrayVec<Sphere, { MAX_WHEELS + BODY_SPHERES }> {
            let enlarged = |sphere: &Sphere| Sphere::new(sphere.centre, sphere.radius * scale);
            car.spheres().iter().map(enlarged).collect()
        };
        let point = touch_point(&spheres(self), &spheres(other))?;
        self.knock_off();
        other.knock_off();
        let closing_speed = (other.velocity() - self.velocity()).dot(&unit(apart).unwrap_or(UP));
        let is_fresh =
            self.since_fresh_collision > FRESH_PAUSE && other.since_fresh_collision > FRESH_PAUSE;
        let mut shifts = [Vec3::zeros(); 2];
        if is_fresh {
            self.since_fresh_collision = 0.0;
            other.since_fresh_collision = 0.0;
            if self.role == Role::Player || other.role == Role::Player {
                let [ours, theirs] =
                    [self.velocity(), other.velocity()].map(|velocity| horizontal(velocity).norm());
                let we_fly = ours * SLOWER_MARGIN < theirs
                    || (theirs * SLOWER_MARGIN >= ours && self.role != Role::Player);
                shifts[usize::from(!we_fly)] = UP * THROW_HEIGHT;
            }
        }
        exchange(
            &mut self.chassis.body,
            shifts[0],
            &mut other.chassis.body,
            shifts[1],
        );
        Some(Collision {
            point,
            closing_speed,
            is_fresh,
        })
    }

    /// Bounces off a prop that the car touches, whose centre counts as displaced by `shift`. A
    /// replaying or carried car only pushes.
    pub fn hit_prop(&mut self, prop: &mut RigidBody, shift: Vec3) -> Impact {
        let ours = self.body().position();
        let theirs = prop.position();
        let normal = unit(ours - theirs).unwrap_or(UP);
        let impact = Impact::new(
            (ours + theirs) * 0.5,
            self.velocity() - prop.velocity(),
            normal,
            Some(Surface::Wood),
        );
        // The centre itself moves for the exchange, so that the shift adds no spin.
        prop.set_position(theirs + shift);
        let mut pusher = RigidBody::immovable(*self.body().state());
        let only_pushes = self.role == Role::Replaying || self.is_carried;
        let body = if only_pushes {
            &mut pusher
        } else {
            &mut self.chassis.body
        };
        exchange(body, Vec3::zeros(), prop, Vec3::zeros());
        prop.set_position(theirs);
        impact
    }

    /// Stops the car against something that does not yield, such as a leg, touched at `point`.
    pub fn bump(&mut self, point: Vec3) {
        if self.is_carried || !is_in_range(point) {
            return;
        }
        self.knock_off();
        let centre = self.body().position();
        let contact = Contact {
            point: (point + centre) * 0.5,
            normal: unit(centre - point).unwrap_or(UP),
        };
        separate(&mut self.chassis.body, &[contact]);
    }

    /// Adds `away` m/s level and away from `source`, and `up` m/s upwards.
    pub fn push(&mut self, source: Vec3, away: f32, up: f32) {
        if self.is_carried {
            return;
        }
        self.knock_off();
        let direction = unit(horizontal(self.origin() - source)).unwrap_or_default();
        self.set_velocity(self.velocity() + direction * away + UP * up);
    }

    /// A bullet from `source`. It pushes the car, which is returned two seconds after the first.
    pub fn shoot(&mut self, source: Vec3) {
        self.push(source, BULLET_AWAY, BULLET_UP);
        self.returns.since_shot.get_or_insert(0.0);
    }

    /// Hands a replaying car to the physics, with its velocity and no spin.
    pub fn knock_off(&mut self) {
        if self.role == Role::Replaying {
            self.set_role(Role::Computer);
        }
    }
}
