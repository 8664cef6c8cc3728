//! Everything that can change a race from outside.

mod command;
mod latch;
mod pedals;

pub use command::{Command, FlightKeys};
pub use latch::InputLatch;
pub use pedals::Pedals;

use arrayvec::ArrayVec;

use crate::MAX_PLAYERS;

/// The most commands in one tick.
pub(crate) const MAX_COMMANDS: usize = 8;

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

    /// Every player's [packed](Pedals::pack) controls, and no command.
    pub fn from_packed(pedals: [[u8; 4]; MAX_PLAYERS]) -> Self {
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

    /// Adds a command, unless the tick already has eight. Tells whether it did.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wild_values_become_valid_controls() {
        let mut wild = Pedals::drive(7.0, f32::NAN);
        wild.brake = f32::NEG_INFINITY;
        assert_eq!(TickInput::new(wild).pedals(0), Pedals::drive(1.0, 0.0));
        assert_eq!(Pedals::unpack([200, 127, 128, 0]).steer, -1.0);
    }
}
