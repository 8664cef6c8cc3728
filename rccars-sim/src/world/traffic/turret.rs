//! The gun of the armoured car.

use rccars_physics::Vec3;

use crate::clock::TICK;
use crate::math::{flat_distance, heading, toward, turn_between, wrapped};
use crate::world::context::{Context, FireOrder};
use crate::world::gunfire::{FirePattern, Targeting};

/// It locks on cars within this distance and difference in height, m, and this angle of its barrel.
const ACQUIRING_RANGE: f32 = 20.0;
const ACQUIRING_HEIGHT: f32 = 5.0;
const ACQUIRING_ANGLE: f32 = 15f32.to_radians();
/// It keeps a lock within this distance, m.
const HOLDING_RANGE: f32 = 25.0;
/// It searches this far to either side.
const SWEEP_ANGLE: f32 = 50f32.to_radians();

/// How the turret moves while it has no target.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
enum Sweep {
    /// It has never had a target, and stays at rest.
    Still,
    SweepingLeft,
    SweepingRight,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Turret {
    targeting: Targeting,
    sweep: Sweep,
}

impl Turret {
    pub(super) fn new() -> Self {
        Self {
            targeting: Targeting::new(FirePattern::TURRET),
            sweep: Sweep::Still,
        }
    }

    pub(super) fn park(&mut self) {
        self.targeting.drop_lock();
    }

    /// Aims and fires from `gun`, and returns its new angle from the barrel's heading at rest.
    pub(super) fn step(
        &mut self,
        context: &mut Context,
        gun: Vec3,
        rest_yaw: f32,
        angle: f32,
        speed: f32,
    ) -> f32 {
        let barrel = heading(rest_yaw + angle);
        let acquires = |car: Vec3| {
            flat_distance(car, gun) <= ACQUIRING_RANGE
                && (car.y - gun.y).abs() <= ACQUIRING_HEIGHT
                && turn_between(barrel, car - gun).abs() <= ACQUIRING_ANGLE
        };
        if let Some(car) = self.targeting.step(context, gun, acquires, |car| {
            flat_distance(car, gun) <= HOLDING_RANGE
        }) {
            context.order = Some(FireOrder { gun, car });
        }
        if let Some(target) = self.targeting.target(context) {
            if self.sweep == Sweep::Still {
                self.sweep = Sweep::SweepingLeft;
            }
            return wrapped(
                angle + toward(0.0, turn_between(barrel, target - gun), 2.0 * speed * TICK),
            );
        }
        let (end, reverse) = match self.sweep {
            Sweep::Still => return angle,
            Sweep::SweepingLeft => (SWEEP_ANGLE, Sweep::SweepingRight),
            Sweep::SweepingRight => (-SWEEP_ANGLE, Sweep::SweepingLeft),
        };
        let angle = toward(angle, end, speed * TICK);
        if angle == end {
            self.sweep = reverse;
        }
        angle
    }
}
