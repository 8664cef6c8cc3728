//! Everything that can change a race from outside.

use arrayvec::ArrayVec;
use rccars_physics::{Input, Placement, Steering, Upgrades};

use crate::MAX_PLAYERS;

/// The most commands in one tick.
pub(crate) const MAX_COMMANDS: usize = 8;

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
    /// Goes back to the last checkpoint.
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
        (input.forward, input.back) = (self.throttle, self.brake);
        (input.boost, input.jump) = (self.boost, self.jump);
        (input.lock, input.reset) = (self.lock, self.reset);
        input
    }

    /// These controls, with whatever they leave at rest taken from `earlier`.
    fn or(self, earlier: Self) -> Self {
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

    /// The four bytes that a replay stores. Values out of range are clamped, and NaN is 0.
    pub(crate) fn pack(&self) -> [u8; 4] {
        let steps = |value: f32, least: f32| (value.clamp(least, 1.0) * AXIS_STEPS).round() as i8;
        let keys = [self.boost, self.jump, self.lock, self.reset];
        [
            steps(self.throttle, 0.0) as u8,
            steps(self.brake, 0.0) as u8,
            steps(self.steer, -1.0) as u8,
            keys.iter()
                .rev()
                .fold(0, |bits, &key| bits << 1 | u8::from(key)),
        ]
    }

    pub(crate) fn unpack([throttle, brake, steer, keys]: [u8; 4]) -> Self {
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

/// The race takes each analogue control in this many steps, so that a replay can store it exactly.
const AXIS_STEPS: f32 = 120.0;

/// One tick of the developer's flight. Each axis is -1, 0 or 1, along or about the car's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlightKeys {
    /// Forwards.
    pub forward: i8,
    /// Sideways, to the left.
    pub left: i8,
    /// Upwards.
    pub up: i8,
    /// Turning to the left.
    pub turn: i8,
    /// Raising the nose.
    pub pitch: i8,
    /// Levels the car and keeps its heading.
    pub level: bool,
    /// Doubles every rate.
    pub fast: bool,
}

/// A change to the race other than driving. A command for a car that does not exist, or with a
/// number that is not finite, does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Starts the race again from the countdown.
    Restart,
    /// Fits other parts. The car stops where it is and the race goes on.
    SetUpgrades {
        /// Whose car.
        player: usize,
        /// The new levels.
        upgrades: Upgrades,
    },
    /// Begins or ends the developer's flight.
    ToggleFlight {
        /// Whose car.
        player: usize,
    },
    /// Moves a flying car for this tick.
    Fly {
        /// Whose car.
        player: usize,
        /// The keys held.
        keys: FlightKeys,
    },
    /// Puts the car on its target checkpoint, which it thereby passes. Ignored before the start.
    SkipToCheckpoint {
        /// Whose car.
        player: usize,
    },
    /// Stands the car on its wheels where it is.
    StandUp {
        /// Whose car.
        player: usize,
    },
    /// Makes a checkpoint the target, as if the one before it had just been passed.
    SetTarget {
        /// Whose target.
        player: usize,
        /// The checkpoint, from 0 for the finish line.
        checkpoint: usize,
    },
    /// Puts a player or an opponent, level, on the first ground from 1 m above a place down.
    Place {
        /// An index into [`Race::cars`](crate::Race::cars).
        car: usize,
        /// Where, and facing which way.
        at: Placement,
        /// The speed along that heading, m/s.
        speed: f32,
    },
}

/// The input of one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickInput {
    pedals: [[u8; 4]; MAX_PLAYERS],
    commands: ArrayVec<Command, MAX_COMMANDS>,
}

impl TickInput {
    /// The first player's controls and nothing else.
    pub fn new(pedals: Pedals) -> Self {
        let mut input = Self::default();
        input.set_pedals(0, pedals);
        input
    }

    pub(crate) fn from_packed(pedals: [[u8; 4]; MAX_PLAYERS]) -> Self {
        Self {
            pedals,
            ..Self::default()
        }
    }

    pub(crate) fn packed(&self) -> [[u8; 4]; MAX_PLAYERS] {
        self.pedals
    }

    /// Sets a player's controls, rounding each analogue one to a 120th.
    pub fn set_pedals(&mut self, player: usize, pedals: Pedals) {
        if let Some(packed) = self.pedals.get_mut(player) {
            *packed = pedals.pack();
        }
    }

    /// A player's controls.
    pub(crate) fn pedals(&self, player: usize) -> Pedals {
        self.pedals
            .get(player)
            .copied()
            .map_or(Pedals::NONE, Pedals::unpack)
    }

    /// Adds a command, unless the tick already has [`MAX_COMMANDS`]. Tells whether it did.
    pub fn push(&mut self, command: Command) -> bool {
        self.commands.try_push(command).is_ok()
    }

    /// The same with one more command; see [`push`](Self::push).
    #[must_use]
    pub fn with(mut self, command: Command) -> Self {
        self.push(command);
        self
    }

    /// The commands, in the order in which they apply.
    pub(crate) fn commands(&self) -> &[Command] {
        &self.commands
    }
}

/// Gathers input as it arrives and hands it out tick by tick, so that a tap shorter than a tick
/// still counts.
#[derive(Clone, Debug, Default)]
pub struct InputLatch {
    held: [Pedals; MAX_PLAYERS],
    tapped: [Pedals; MAX_PLAYERS],
    commands: std::collections::VecDeque<Command>,
}

impl InputLatch {
    /// Notes what a player holds now. Call it on every change.
    pub fn set_pedals(&mut self, player: usize, pedals: Pedals) {
        if player < MAX_PLAYERS {
            self.held[player] = pedals;
            self.tapped[player] = pedals.or(self.tapped[player]);
        }
    }

    /// Queues a command for the next tick that has room.
    pub fn push(&mut self, command: Command) {
        self.commands.push_back(command);
    }

    /// The next tick's input: what is held, and what was pressed since the last tick.
    pub fn take(&mut self) -> TickInput {
        let mut input = TickInput::default();
        let tapped = std::mem::take(&mut self.tapped);
        for (player, (held, tapped)) in self.held.into_iter().zip(tapped).enumerate() {
            input.set_pedals(player, held.or(tapped));
        }
        let count = self.commands.len().min(MAX_COMMANDS);
        input.commands.extend(self.commands.drain(..count));
        input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_two_ticks_lasts_one_tick() {
        let mut latch = InputLatch::default();
        let mut tap = Pedals::drive(0.0, -1.0);
        tap.jump = true;
        latch.set_pedals(0, tap);
        latch.set_pedals(0, Pedals::NONE);
        assert_eq!(latch.take().pedals(0), tap);
        assert_eq!(latch.take().pedals(0), Pedals::NONE);
    }

    #[test]
    fn a_held_key_lasts_until_it_is_released() {
        let mut latch = InputLatch::default();
        latch.set_pedals(1, Pedals::drive(1.0, 0.5));
        for _ in 0..3 {
            assert_eq!(latch.take().pedals(1), Pedals::drive(1.0, 0.5));
        }
        latch.set_pedals(1, Pedals::NONE);
        assert_eq!(latch.take(), TickInput::default());
    }

    #[test]
    fn commands_beyond_a_tick_wait_for_the_next() {
        let mut latch = InputLatch::default();
        (0..MAX_COMMANDS + 2).for_each(|_| latch.push(Command::Restart));
        assert_eq!(latch.take().commands().len(), MAX_COMMANDS);
        assert_eq!(latch.take().commands().len(), 2);
    }

    #[test]
    fn wild_values_become_valid_controls() {
        let mut wild = Pedals::drive(7.0, f32::NAN);
        wild.brake = f32::NEG_INFINITY;
        assert_eq!(TickInput::new(wild).pedals(0), Pedals::drive(1.0, 0.0));
        assert_eq!(Pedals::unpack([200, 127, 128, 0]).steer, -1.0);
    }
}
