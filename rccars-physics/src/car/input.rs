//! What a driver does.

/// A pedal pressed less than this is up.
const PEDAL_DEAD_ZONE: f32 = 1e-3;

/// How the front wheels are turned. Positive is left.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub enum Steering {
    /// A share of full lock, from -1 to 1, as in the original: the wheels turn in at a rate that
    /// falls with speed, and come back only when the input is zero or reversed.
    Original(f32),
    /// The same, but the wheels also come back as the input eases. For keys there is no
    /// difference; a stick needs this.
    Proportional(f32),
    /// The wheel angle itself, in radians, up to the car's lock. For autopilots.
    Angle(f32),
}

impl Steering {
    /// No input.
    pub const NONE: Self = Self::Original(0.0);

    /// The share of full lock that a player asks for; 0 for an autopilot.
    pub(super) fn share(self) -> f32 {
        match self {
            Self::Original(share) | Self::Proportional(share) => share,
            Self::Angle(_) => 0.0,
        }
    }
}

impl Default for Steering {
    fn default() -> Self {
        Self::NONE
    }
}

/// The controls during one step. Numbers out of range are clamped, and NaN counts as 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Input {
    /// The throttle, from 0 to 1. It brakes a car that is reversing.
    pub forward: f32,
    /// Brake and reverse, from 0 to 1.
    pub back: f32,
    /// The steering.
    pub steer: Steering,
    /// Uses the turbo.
    pub boost: bool,
    /// Hops, or stands an overturned car up.
    pub jump: bool,
    /// Locks the wheels.
    pub lock: bool,
    /// Asks for a return to the track.
    pub reset: bool,
}

impl Input {
    /// Nothing pressed.
    pub const NONE: Self = Self {
        forward: 0.0,
        back: 0.0,
        steer: Steering::NONE,
        boost: false,
        jump: false,
        lock: false,
        reset: false,
    };
    /// Full throttle.
    pub const FORWARD: Self = Self {
        forward: 1.0,
        ..Self::NONE
    };
    /// Full brake, then reverse.
    pub const BACK: Self = Self {
        back: 1.0,
        ..Self::NONE
    };
    /// The wheel lock alone: what a car gets before the start and after the finish.
    pub const LOCKED: Self = Self {
        lock: true,
        ..Self::NONE
    };

    /// The same with other steering.
    #[must_use]
    pub const fn steered(self, steer: Steering) -> Self {
        Self { steer, ..self }
    }

    pub(super) fn sanitised(self) -> Self {
        let pedal = |value: f32| {
            if value >= PEDAL_DEAD_ZONE {
                value.min(1.0)
            } else {
                0.0
            }
        };
        let within = |value: f32, limit: f32| {
            if value.is_nan() {
                0.0
            } else {
                value.clamp(-limit, limit)
            }
        };
        let steer = match self.steer {
            Steering::Original(share) => Steering::Original(within(share, 1.0)),
            Steering::Proportional(share) => Steering::Proportional(within(share, 1.0)),
            Steering::Angle(angle) => Steering::Angle(within(angle, std::f32::consts::PI)),
        };
        Self {
            forward: pedal(self.forward),
            back: pedal(self.back),
            steer,
            ..self
        }
    }

    /// Whether anything is pressed that keeps a car awake.
    pub(super) fn is_active(&self) -> bool {
        let (Steering::Original(steer) | Steering::Proportional(steer) | Steering::Angle(steer)) =
            self.steer;
        self.forward > 0.0 || self.back > 0.0 || steer != 0.0 || self.jump || self.boost
    }
}
