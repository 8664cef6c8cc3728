//! Grip: the forces at two wheels that stop them sliding. They do not depend on the wheels' load.

use arrayvec::ArrayVec;

use super::chassis::{CORNER_WHEELS, Chassis};
use super::forces::{Driver, Load};
use crate::body::RigidBody;
use crate::geometry::{Vec3, limited, tangential, unit};
use crate::track::Touch;

/// Any wheel angle from this up is a left turn.
const LEFT_TURN: f32 = 0.01_f32.to_radians();
/// The most that a grip of 1 does against a slide, or to keep one from starting, in m/s².
const HOLD: f32 = 10.0;
/// The latter for a front wheel outside a drift. It makes the car understeer.
const FRONT_HOLD: f32 = 5.0;
/// A slide slower than this, in m/s, is none.
const MIN_SLIDE: f32 = 0.0005;
const MIN_DETERMINANT: f32 = 1e-6;

/// A direction in which a point of the car is to be accelerated.
#[derive(Debug, Clone, Copy)]
struct Constraint {
    lever: Vec3,
    direction: Vec3,
    acceleration: f32,
}

/// Adds the tyres' forces to `load`, which holds all others. `grips` is front, then rear.
pub(super) fn grip(
    chassis: &Chassis,
    driver: &Driver,
    grips: [f32; 2],
    time: f32,
    load: &mut Load,
) {
    let body = &chassis.body;
    let spin = body.angular_velocity();
    let spin_up = body.over_inertia(load.torque - spin.cross(&body.angular_momentum()));
    let mut constraints = ArrayVec::<Constraint, 2>::new();
    for (index, contact) in gripping_wheels(chassis, driver.wheel_angle) {
        let is_front = index < 2;
        let lever = contact.point - body.position();
        let velocity = body.point_velocity(contact.point);
        let heading = if is_front {
            driver.front_heading(body)
        } else {
            body.forward()
        };
        // A locked wheel resists all motion along the ground. There is no other brake.
        let skid = chassis
            .is_braking
            .then(|| unit(tangential(velocity, contact.normal)))
            .flatten();
        let Some(direction) = skid.or_else(|| unit(heading.cross(&contact.normal))) else {
            continue;
        };

        let grip = grips[usize::from(!is_front)];
        let hold = if is_front && !chassis.is_drifting {
            FRONT_HOLD
        } else {
            HOLD
        };
        let point_acceleration =
            load.force + spin_up.cross(&lever) + spin.cross(&spin.cross(&lever));
        let slide_growth =
            direction.dot(&point_acceleration) + velocity.dot(&spin.cross(&direction));
        let mut acceleration = limited(-slide_growth, hold * grip);
        let slide = velocity.dot(&direction);
        if slide.abs() > MIN_SLIDE && time > 0.0 {
            acceleration -= limited(slide / time, HOLD * grip);
        }
        constraints.push(Constraint {
            lever,
            direction,
            acceleration,
        });
    }
    for (constraint, force) in constraints.iter().zip(solve(body, &constraints)) {
        load.add(constraint.direction * force, constraint.lever);
    }
}

/// A rear wheel and the front one diagonally opposite: two on one side could not brake.
fn gripping_wheels(chassis: &Chassis, wheel_angle: f32) -> ArrayVec<(usize, &Touch), 2> {
    let standing = |index: usize| Some((index, chassis.wheels.get(index)?.contact.as_ref()?));
    if (0..CORNER_WHEELS).filter_map(standing).count() <= 2 {
        return (0..CORNER_WHEELS).filter_map(standing).collect();
    }
    let diagonal = if wheel_angle >= LEFT_TURN {
        [3, 0]
    } else {
        [2, 1]
    };
    let axle_partner = |index: usize| index ^ 1;
    diagonal
        .into_iter()
        .filter_map(|index| standing(index).or_else(|| standing(axle_partner(index))))
        .collect()
}

/// The acceleration along `a` that a unit force along `b` gives.
fn coupling(body: &RigidBody, a: &Constraint, b: &Constraint) -> f32 {
    let turn = body.over_inertia(b.lever.cross(&b.direction));
    a.direction.dot(&(b.direction + turn.cross(&a.lever)))
}

/// The forces that give each constraint its acceleration.
fn solve(body: &RigidBody, constraints: &[Constraint]) -> [f32; 2] {
    match constraints {
        [only] => [only.acceleration / coupling(body, only, only), 0.0],
        [a, b] => {
            let aa = coupling(body, a, a);
            let ab = coupling(body, a, b);
            let bb = coupling(body, b, b);
            let determinant = aa * bb - ab * ab;
            if determinant.abs() < MIN_DETERMINANT {
                return [0.0; 2];
            }
            [
                bb * a.acceleration - ab * b.acceleration,
                aa * b.acceleration - ab * a.acceleration,
            ]
            .map(|force| force / determinant)
        }
        _ => [0.0; 2],
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::catalog::CarModel;

    use super::*;
    use crate::{BodyState, CarParams};

    #[test]
    fn diagonal_wheels_share_a_sideways_load() {
        let body = RigidBody::new(
            1.0,
            CarParams::stock(CarModel::Overkill).inertia,
            BodyState::default(),
        );
        let [a, b] = [
            Vec3::new(0.153, -0.042, -0.154),
            Vec3::new(-0.153, -0.042, 0.154),
        ]
        .map(|lever| Constraint {
            lever,
            direction: -Vec3::x(),
            acceleration: 6.3,
        });
        assert!((coupling(&body, &a, &a) - 1.7646).abs() < 0.002);
        assert!((coupling(&body, &a, &b) - 0.3575).abs() < 0.002);
        assert!(
            solve(&body, &[a, b])
                .iter()
                .all(|force| (force - 2.969).abs() < 0.002)
        );
        assert_eq!(solve(&body, &[a, a]), [0.0; 2]);
    }
}
