//! The members' entries, and the queue for a place on the grid.

use super::Host;
use crate::{Entry, Member, MemberId, Name};

impl Host {
    /// Takes a member's choices, as far as the room allows them.
    pub(super) fn enter(&mut self, id: MemberId, entry: Entry) {
        let mut entry = self.lobby.allowed(entry);
        if let Some(account) = self.accounts.get_mut(&id) {
            account.wants_to_play = !entry.is_spectator;
        }
        let others = || self.lobby.members.iter().filter(|member| member.id != id);
        let players = others().filter(|member| !member.entry.is_spectator).count();
        entry.is_spectator |= players >= self.lobby.settings.max_players.into();

        entry.name = unique_name(entry.name, |name| {
            others().any(|other| other.entry.name == *name)
        });
        self.member_mut(id).entry = entry;
    }

    /// Whether a member watches only because the grid is full.
    pub(super) fn waits_for_place(&self, member: &Member) -> bool {
        member.entry.is_spectator && member.is_present && self.accounts[&member.id].wants_to_play
    }

    /// The members who wait for a place on the grid, longest first.
    fn grid_queue(&self) -> Vec<MemberId> {
        let members = self.lobby.members.iter();
        let waiting = members.filter(|member| self.waits_for_place(member));
        waiting.map(|member| member.id).collect()
    }

    /// Sends one idle player to the back of the queue for each member who waits in it.
    pub(super) fn demote_idle_players(&mut self) {
        let waiting = self.grid_queue().len();
        let idle = self.lobby.members.iter().filter(|member| member.is_idle());
        let demoted: Vec<_> = idle.take(waiting).map(|member| member.id).collect();
        for &id in &demoted {
            self.member_mut(id).entry.is_spectator = true;
        }
        self.lobby
            .members
            .sort_by_key(|member| demoted.contains(&member.id));
    }

    /// Gives each free place on the grid to whoever has waited longest for one.
    pub(super) fn fill_places(&mut self) {
        let members = self.lobby.members.iter();
        let taken = members.filter(|member| !member.entry.is_spectator).count();
        let free = usize::from(self.lobby.settings.max_players).saturating_sub(taken);
        for id in self.grid_queue().into_iter().take(free) {
            self.member_mut(id).entry.is_spectator = false;
        }
    }
}

/// `wanted`, with a number after it if that is taken.
fn unique_name(wanted: Name, is_taken: impl Fn(&Name) -> bool) -> Name {
    let mut name = if wanted.is_empty() {
        Name::new("Player")
    } else {
        wanted
    };
    // This leaves room for a space and two digits.
    let stem: String = name.chars().take(Name::LONGEST - 3).collect();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = Name::new(&format!("{stem} {number}"));
    }
    name
}
