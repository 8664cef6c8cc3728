//! The inputs of a race, as a host sends them.

use rccars_sim::{Command, MAX_PLAYERS, Phase, Race, TickInput};

/// The bytes in a frame: four for each player, one for the retired players and one for the end of
/// the race.
const BYTES: usize = 4 * MAX_PLAYERS + 2;

/// The input of one tick. It holds no command, so that nobody can send one that the rules of an
/// online race do not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    /// Each player's [packed](rccars_sim::Pedals::pack) controls.
    pub(crate) pedals: [[u8; 4]; MAX_PLAYERS],
    /// A bit for each player who is out of the race.
    pub(crate) retired: u8,
    /// Whether the host has ended the race.
    pub(crate) ends_race: bool,
}

impl Frame {
    /// What to step `race` with.
    pub(crate) fn input(&self, race: &Race) -> TickInput {
        let mut input = TickInput::from_packed(self.pedals);
        if self.ends_race && race.phase() < Phase::Finished {
            input.push(Command::EndRace);
        }
        // A tick holds only so many commands. One that does not fit is derived again in the next
        // tick.
        for (player, car) in race.cars()[..race.setup().players.len()].iter().enumerate() {
            let is_retired = self.retired & (1 << player) != 0;
            if is_retired != car.is_retired() {
                input.push(Command::SetRetired { player, is_retired });
            }
        }
        input
    }

    fn to_bytes(self) -> [u8; BYTES] {
        let mut bytes = [0; BYTES];
        bytes[..BYTES - 2].copy_from_slice(self.pedals.as_flattened());
        bytes[BYTES - 2..].copy_from_slice(&[self.retired, self.ends_race.into()]);
        bytes
    }

    fn from_bytes(bytes: &[u8; BYTES]) -> Self {
        Self {
            pedals: std::array::from_fn(|player| bytes.as_chunks().0[player]),
            retired: bytes[BYTES - 2],
            ends_race: bytes[BYTES - 1] != 0,
        }
    }
}

/// Writes each frame as a mask of the bytes that differ from the frame before, and then those bytes.
pub(crate) fn pack(frames: &[Frame]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut before = [0; BYTES];
    for frame in frames {
        let bytes = frame.to_bytes();
        let changed = (0..BYTES).filter(|&index| bytes[index] != before[index]);
        let mask: u64 = changed.clone().map(|index| 1 << index).sum();
        packed = postcard::to_extend(&mask, packed).expect("a number always serialises");
        packed.extend(changed.map(|index| bytes[index]));
        before = bytes;
    }
    packed
}

/// Reads what [`pack`] wrote. Each frame takes at least a byte, which bounds their number.
pub(crate) fn unpack(mut packed: &[u8]) -> Option<Vec<Frame>> {
    let mut frames = Vec::new();
    let mut bytes = [0; BYTES];
    while !packed.is_empty() {
        let mask: u64;
        (mask, packed) = postcard::take_from_bytes(packed).ok()?;
        for index in (0..BYTES).filter(|index| mask & (1 << index) != 0) {
            bytes[index] = *packed.split_off_first()?;
        }
        frames.push(Frame::from_bytes(&bytes));
    }
    Some(frames)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changes_are_written() {
        let mut first = Frame::default();
        first.pedals[0] = [120, 0, 7, 0];
        let mut last = first;
        last.pedals[1][0] = 60;
        last.retired = 2;
        let bytes = [0b101, 120, 7, 0, 0x90, 0x80, 0x80, 0x80, 0x10, 60, 2];
        assert_eq!(pack(&[first, first, last]), bytes);
        assert_eq!(unpack(&bytes), Some(vec![first, first, last]));
        assert_eq!(unpack(&bytes[..10]), None);
    }
}
