//! The players who are kept out of a room.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{Refusal, Secret};

/// Beyond this many, the oldest ban is forgotten.
const MAX_BANS: usize = 1024;

/// How a member is removed from a room.
#[derive(Clone, Copy, Debug)]
pub(super) enum Removal {
    /// The player may join again from this time on.
    Kick { until: Duration },
    /// The player stays out for as long as the room is open.
    Ban,
}

impl Removal {
    /// What the player is told.
    pub(super) fn refusal(self) -> Refusal {
        match self {
            Self::Kick { .. } => Refusal::Kicked,
            Self::Ban => Refusal::Banned,
        }
    }

    fn is_in_force(self, now: Duration) -> bool {
        match self {
            Self::Kick { until } => now < until,
            Self::Ban => true,
        }
    }
}

/// The removed players, newest first.
#[derive(Debug, Default)]
pub(super) struct Bans(VecDeque<(Secret, Removal)>);

impl Bans {
    pub(super) fn add(&mut self, now: Duration, player: Secret, removal: Removal) {
        self.0.push_front((player, removal));
        // Kicks that have run out must not push a ban off the list.
        self.0.retain(|(_, removal)| removal.is_in_force(now));
        self.0.truncate(MAX_BANS);
    }

    /// Why `player` may not join at `now`, if that is so.
    pub(super) fn refusal(&self, now: Duration, player: Secret) -> Option<Refusal> {
        let (_, removal) = self
            .0
            .iter()
            .find(|(removed, removal)| *removed == player && removal.is_in_force(now))?;
        Some(removal.refusal())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ban_outlasts_any_number_of_kicks() {
        let now = Duration::from_secs(5);
        let mut bans = Bans::default();
        bans.add(now, Secret([1; 16]), Removal::Ban);
        for _ in 0..MAX_BANS {
            bans.add(now, Secret([2; 16]), Removal::Kick { until: now });
        }
        assert_eq!(bans.refusal(now, Secret([1; 16])), Some(Refusal::Banned));
        assert_eq!(bans.refusal(now, Secret([2; 16])), None);
    }
}
