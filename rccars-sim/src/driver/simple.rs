//! The plainest driver that gets anywhere.

use rccars_physics::{Car, Vec3};

use crate::Pedals;
use crate::clock::TICKS_PER_SECOND;
use crate::math::turn_between;

/// A point this far to the side gets full lock, and one this far half throttle, radians.
const FULL_LOCK_ANGLE: f32 = 0.35;
const HALF_THROTTLE_ANGLE: f32 = 1.0;
/// A car that stays under this speed, m/s, for `STUCK_TICKS` reverses for `REVERSE_TICKS`.
const STUCK_SPEED: f32 = 0.5;
const STUCK_TICKS: u32 = 3 * TICKS_PER_SECOND / 2;
const REVERSE_TICKS: u32 = 6 * TICKS_PER_SECOND / 5;
/// The jump key rights a car whose roof points lower than this: cos 80°.
const OVERTURNED: f32 = 0.17;

/// Drives straight at a point and backs out when stuck. It knows nothing of walls.
#[derive(Clone, Debug, Default)]

pub struct TestDriver {
    slow_ticks: u32,
    reverse_ticks: u32,
    reversals: u32,
}

impl TestDriver {
    /// The pedals for one tick on the way to `point`.
    pub fn drive(&mut self, car: &Car, point: Vec3) -> Pedals {
        let angle = turn_between(car.body().forward(), point - car.origin());
        let throttle = if angle.abs() > HALF_THROTTLE_ANGLE {
            0.5
        } else {
            1.0
        };
        self.unstick(
            car,
            Pedals::drive(throttle, (angle / FULL_LOCK_ANGLE).clamp(-1.0, 1.0)),
        )
    }

    /// How often it has reversed out of an obstacle.
    pub fn reversals(&self) -> u32 {
        self.reversals
    }

    /// `wanted`, unless the car must first back out or be righted.
    pub(super) fn unstick(&mut self, car: &Car, wanted: Pedals) -> Pedals {
        let is_slow = car.speed() < STUCK_SPEED && self.reverse_ticks == 0;
        self.slow_ticks = if is_slow && !car.input().lock {
            self.slow_ticks + 1
        } else {
            0
        };
        if self.slow_ticks >= STUCK_TICKS {
            self.reverse_ticks = REVERSE_TICKS;
            self.reversals += 1;
        }
        let jump = car.body().up().y < OVERTURNED && !car.input().jump;
        if self.reverse_ticks == 0 {
            return Pedals { jump, ..wanted };
        }
        self.reverse_ticks -= 1;
        Pedals {
            brake: 1.0,
            jump,
            ..Pedals::drive(0.0, -wanted.steer)
        }
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::catalog::CarModel;
    use rccars_physics::{CarParams, Role};

    use super::*;

    fn car() -> Car {
        Car::new(CarParams::stock(CarModel::Overkill), Role::Player)
    }

    #[test]
    fn it_steers_in_proportion_and_eases_off_for_a_sharp_turn() {
        let towards = |angle| TestDriver::default().drive(&car(), crate::heading(angle) * 50.0);
        assert!((towards(0.175).steer - 0.5).abs() < 1e-4);
        assert_eq!(towards(-1.1), Pedals::drive(0.5, -1.0));
    }

    #[test]
    fn a_stuck_car_backs_out_with_opposite_lock() {
        let mut driver = TestDriver::default();
        let car = car();
        let pedals: Vec<_> = (0..200).map(|_| driver.drive(&car, Vec3::x())).collect();
        let backing: Vec<_> = (0..200).filter(|&tick| pedals[tick].brake == 1.0).collect();
        assert_eq!(backing, (89..161).collect::<Vec<_>>());
        assert_eq!((pedals[100].steer, driver.reversals()), (-1.0, 1));
    }
}
