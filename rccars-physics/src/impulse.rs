//! How bodies push each other and the track. Only velocities change: nothing is moved out of overlap.

use crate::body::RigidBody;
use crate::geometry::{Sphere, UP, Vec3, unit};

const MAX_PASSES: usize = 10;
/// A contact that opens faster than this, in m/s, needs no impulse.
const OPENING_SPEED: f32 = 0.02;
/// The speed, in m/s, at which [`separate`] leaves a contact opening.
const SEPARATION_SPEED: f32 = 0.05;
/// Two bodies that meet are pushed until they part at this many m/s.
const PARTING_SPEED: f32 = 1.0;
/// The least that one pass of [`exchange`] adds to the parting speed, in m/s.
const MIN_PUSH: f32 = 0.2;

/// A place where a body presses on something that does not move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Contact {
    /// The point of the body.
    pub(crate) point: Vec3,
    /// The unit direction in which the body is pushed.
    pub(crate) normal: Vec3,
}

/// The first two spheres that overlap, as indices into `a` and `b`.
pub fn first_overlap(a: &[Sphere], b: &[Sphere]) -> Option<(usize, usize)> {
    a.iter()
        .enumerate()
        .find_map(|(i, ours)| Some((i, b.iter().position(|theirs| ours.overlaps(theirs))?)))
}

/// Where two sets of spheres touch: midway between the centres of the first two that overlap.
pub(crate) fn touch_point(a: &[Sphere], b: &[Sphere]) -> Option<Vec3> {
    first_overlap(a, b).map(|(i, j)| (a[i].centre + b[j].centre) * 0.5)
}

/// Pushes `body` until none of `contacts` is closing. There is no bounce.
pub(crate) fn separate(body: &mut RigidBody, contacts: &[Contact]) {
    for _ in 0..MAX_PASSES {
        let mut pushed = false;
        for &Contact { point, normal } in contacts {
            let opening = body.point_velocity(point).dot(&normal);
            if opening <= OPENING_SPEED {
                let strength = (SEPARATION_SPEED - opening) / body.response(point, normal);
                body.apply_impulse(normal * strength, point);
                pushed = true;
            }
        }
        if !pushed {
            break;
        }
    }
}

/// Bounces two bodies off each other along the line between their centres of mass. A hard hit is
/// elastic; slow bodies are pushed until they part at about 1 m/s.
///
/// `shift_a` and `shift_b` displace the centres for finding that line, which tilts the bounce.
pub fn exchange(a: &mut RigidBody, shift_a: Vec3, b: &mut RigidBody, shift_b: Vec3) {
    let centre_a = a.position() + shift_a;
    let centre_b = b.position() + shift_b;
    let normal = unit(centre_a - centre_b).unwrap_or(UP);
    let point = (centre_a + centre_b) * 0.5;
    let response = a.response(point, normal) + b.response(point, normal);
    if response <= 0.0 {
        return;
    }
    for pass in 0..MAX_PASSES {
        let parting = (a.velocity() - b.velocity()).dot(&normal);
        if pass > 0 && parting >= PARTING_SPEED {
            break;
        }
        let impulse = normal * ((-2.0 * parting).max(MIN_PUSH) / response);
        a.apply_impulse(impulse, point);
        b.apply_impulse(-impulse, point);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::BodyState;

    fn state(z: f32, speed: f32) -> BodyState {
        BodyState {
            position: Vec3::z() * z,
            velocity: Vec3::z() * speed,
            ..BodyState::default()
        }
    }

    fn body(mass: f32, z: f32, speed: f32) -> RigidBody {
        RigidBody::new(mass, Vec3::repeat(0.03), state(z, speed))
    }

    fn speeds_after(mut a: RigidBody, mut b: RigidBody) -> (f32, f32) {
        exchange(&mut a, Vec3::zeros(), &mut b, Vec3::zeros());
        (a.velocity().z, b.velocity().z)
    }

    #[test]
    fn a_hard_hit_is_elastic() {
        assert_eq!(
            speeds_after(body(1.0, 0.0, 3.0), body(1.0, 0.4, -1.0)),
            (-1.0, 3.0)
        );
        let (car, can) = speeds_after(body(1.0, 0.0, 5.0), body(0.1, 0.3, 0.0));
        assert!((car - 4.09).abs() < 0.005);
        assert!((can - 9.09).abs() < 0.005);
    }

    #[test]
    fn slow_bodies_part_at_a_metre_a_second() {
        let (a, b) = speeds_after(body(1.0, 0.0, 0.3), body(1.0, 0.4, 0.0));
        assert!((b - a - 1.1).abs() < 0.001);
    }

    #[test]
    fn an_immovable_body_only_pushes() {
        let (car, can) = speeds_after(RigidBody::immovable(state(0.0, 5.0)), body(0.1, 0.3, 0.0));
        assert!(car == 5.0);
        assert!((can - 10.0).abs() < 1e-4);
        let both = speeds_after(
            RigidBody::immovable(state(0.0, 5.0)),
            RigidBody::immovable(state(0.3, 0.0)),
        );
        assert_eq!(both, (5.0, 0.0));
    }

    #[test]
    fn separating_stops_a_body_without_a_bounce() {
        let mut moving = body(1.0, 0.0, 6.0);
        separate(
            &mut moving,
            &[Contact {
                point: Vec3::z() * 0.2,
                normal: -Vec3::z(),
            }],
        );
        assert!((moving.velocity().z + SEPARATION_SPEED).abs() < 1e-5);
    }

    #[test]
    fn the_first_overlapping_pair_gives_the_touch_point() {
        let at = |x: f32| Sphere::new(Vec3::x() * x, 0.3);
        assert_eq!(
            touch_point(&[at(-5.0), at(0.0), at(0.4)], &[at(9.0), at(0.5)]),
            Some(Vec3::x() * 0.25)
        );
        assert_eq!(touch_point(&[at(0.0)], &[at(0.7)]), None);
    }
}
