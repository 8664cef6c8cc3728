//! A player's controls, and the four bytes that the race takes them as.

use rccars_physics::{Input, Steering};

/// The race takes each analogue control in this many steps, so that a replay can store it exactly.
const AXIS_STEPS: f32 = 120.0;

/// A player's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pedals {
    /// 0 to 1.
    pub throttle: f32,
    /// 0 to 1: brakes, then reverses.
    pub brake: f32,
    /// -1 to 1, positive to the left.
    pub steer: f32,
    /// Spends turbo.
    pub boost: bool,
    /// Hops, or rights an overturned car.
    pub jump: bool,
    /// Locks the wheels.
    pub lock: bool,
    /// Puts the car back on the route.
    pub reset: bool,
}

impl Pedals {
    /// Nothing pressed.
    pub const NONE: Self = Self::drive(0.0, 0.0);

    /// Only the wheel lock, which keeps a car where it is.
    pub const PARKED: Self = Self {
        lock: true,
        ..Self::NONE
    };

    /// Throttle and steering alone.
    pub const fn drive(throttle: f32, steer: f32) -> Self {
        Self {
            throttle,
            brake: 0.0,
            steer,
            boost: false,
            jump: false,
            lock: false,
            reset: false,
        }
    }

    /// The same as input to the car model.
    pub(crate) fn input(&self) -> Input {
        let mut input = Input::NONE.steered(Steering::Proportional(self.steer));
        input.forward = self.throttle;
        input.back = self.brake;
        input.boost = self.boost;
        input.jump = self.jump;
        input.lock = self.lock;
        input.reset = self.reset;
        input
    }

    /// These controls, with whatever they leave at rest taken from `earlier`.
    #[must_use]
    pub fn or(self, earlier: Self) -> Self {
        let axis = |now: f32, before: f32| if now == 0.0 { before } else { now };
        Self {
            throttle: axis(self.throttle, earlier.throttle),
            brake: axis(self.brake, earlier.brake),
            steer: axis(self.steer, earlier.steer),
            boost: self.boost || earlier.boost,
            jump: self.jump || earlier.jump,
            lock: self.lock || earlier.lock,
            reset: self.reset || earlier.reset,
        }
    }

    /// The four bytes that a race takes, a replay stores and the network carries. Values out of
    /// range are clamped, and NaN is 0.
    pub fn pack(&self) -> [u8; 4] {
        let steps = |value: f32, least: f32| (value.clamp(least, 1.0) * AXIS_STEPS).round() as i8;
        let keys = u8::from(self.boost)
            | u8::from(self.jump) << 1
            | u8::from(self.lock) << 2
            | u8::from(self.reset) << 3;
        [
            steps(self.throttle, 0.0) as u8,
            steps(self.brake, 0.0) as u8,
            steps(self.steer, -1.0) as u8,
            keys,
        ]
    }

    /// The controls that any four bytes stand for.
    pub fn unpack([throttle, brake, steer, keys]: [u8; 4]) -> Self {
        let axis = |steps: u8, least: f32| (f32::from(steps as i8) / AXIS_STEPS).clamp(least, 1.0);
        Self {
            throttle: axis(throttle, 0.0),
            brake: axis(brake, 0.0),
            steer: axis(steer, -1.0),
            boost: keys & 1 != 0,
            jump: keys & 2 != 0,
            lock: keys & 4 != 0,
            reset: keys & 8 != 0,
        }
    }
}
