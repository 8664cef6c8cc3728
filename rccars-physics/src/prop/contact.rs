//! The impulses that the track gives a prop.

use super::PropParams;
use crate::body::{GRAVITY, RigidBody};
use crate::geometry::{tangential, unit};
use crate::impulse::Contact;

const MAX_PASSES: usize = 5;
/// A contact that opens faster than this, in m/s, needs no impulse.
const OPENING_SPEED: f32 = 0.02;
/// A contact that closes slower than this, in m/s, is resting. None opens slower after its impulse.
const RESTING_SPEED: f32 = 0.05;

/// Pushes `body` off `contacts`, which it reached in `time` seconds. Says whether any was closing.
pub(super) fn respond(
    body: &mut RigidBody,
    contacts: &[Contact],
    params: &PropParams,
    time: f32,
) -> bool {
    let mut passes = 0;
    while passes < MAX_PASSES {
        let mut pushed = false;
        for contact in contacts {
            pushed |= push(body, contact, params, time);
        }
        if !pushed {
            break;
        }
        passes += 1;
    }
    passes > 0
}

fn push(
    body: &mut RigidBody,
    &Contact { point, normal }: &Contact,
    params: &PropParams,
    time: f32,
) -> bool {
    let closing = -body.point_velocity(point).dot(&normal);
    if closing < -OPENING_SPEED {
        return false;
    }
    let leaving = (params.bounce.sqrt() * closing).max(RESTING_SPEED);
    let strength = (closing + leaving) / body.response(point, normal);
    body.apply_impulse(normal * strength, point);

    let sliding = tangential(body.point_velocity(point), normal);
    if let Some(direction) = unit(sliding) {
        let response = body.response(point, direction);
        let grip = if closing > RESTING_SPEED {
            strength
        } else {
            GRAVITY * time / response
        };
        let braking = (params.friction * grip).min(sliding.norm() / response);
        body.apply_impulse(-direction * braking, point);
    }
    true
}
