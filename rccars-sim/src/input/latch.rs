//! From input as it arrives to the input of a tick.

use super::{Command, MAX_COMMANDS, Pedals, TickInput};
use crate::MAX_PLAYERS;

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
        for _ in 0..MAX_COMMANDS + 2 {
            latch.push(Command::Restart);
        }
        assert_eq!(latch.take().commands().len(), MAX_COMMANDS);
        assert_eq!(latch.take().commands().len(), 2);
    }
}
