//! Who comes in, who goes, and who comes back.

use std::time::Duration;

use super::connection::{Account, Connection};
use super::{Host, Output, PeerId};
use crate::protocol::{Hello, ToGuest, ToHost, Version};
use crate::{DataState, Entry, Member, MemberId, Name, Notice, Refusal, Secret};

/// A connection has this long to say who it is, and so many may be waiting to.
const HELLO_WAIT: Duration = Duration::from_secs(10);
const MOST_STRANGERS: usize = 64;
/// How long a place in a race or a series is kept. It outlasts the minute in which a car can be
/// taken up again.
const PLACE_KEPT: Duration = Duration::from_secs(90);
/// A connection that has been silent for this long gives way to a new one of the same player.
/// One that has not is another window on the same machine.
const SILENCE: Duration = Duration::from_millis(1500);
/// The oldest ban beyond this many is forgotten.
const MOST_BANS: usize = 1024;

impl Host {
    pub(crate) fn connect(&mut self, now: Duration, peer: PeerId, is_owner: bool) {
        self.connections
            .insert(peer, Connection::new(now, is_owner));
        let strangers = self.strangers(|_| true);
        if self.is_closed {
            self.refuse(now, peer, Refusal::Closed);
        } else if strangers.len() > MOST_STRANGERS {
            // A true guest says hello at once, so it is the oldest that goes.
            self.refuse(now, strangers[0], Refusal::Full);
        }
    }

    pub(crate) fn disconnect(&mut self, now: Duration, peer: PeerId) {
        let Some(id) = self
            .connections
            .remove(&peer)
            .and_then(|connection| connection.member)
        else {
            return;
        };
        self.pause_driver(id);
        let member = self.member_mut(id);
        member.is_present = false;
        member.is_ready = false;
        member.vote = None;
        let notice = Notice::Left(member.entry.name.clone());
        if let Some(account) = self.accounts.get_mut(&id) {
            account.left_at = Some(now);
            account.votes_against = None;
        }
        self.announce(notice);
    }

    pub(super) fn refuse(&mut self, now: Duration, peer: PeerId, refusal: Refusal) {
        self.out.send(peer, &ToGuest::Refused(refusal));
        self.out.push(Output::Close(peer));
        self.disconnect(now, peer);
    }

    pub(super) fn answer_hello(&mut self, now: Duration, peer: PeerId, bytes: &[u8]) {
        let hello = match postcard::from_bytes(bytes) {
            _ if Version::of_hello(bytes).is_some_and(|version| version != Version::ours()) => {
                Err(Version::refusal())
            }
            Ok(ToHost::Hello(hello)) => Ok(hello),
            Ok(_) | Err(_) => Err(Refusal::Misbehaved),
        };
        if let Err(refusal) = hello.and_then(|hello| self.admit(now, peer, hello)) {
            self.refuse(now, peer, refusal);
        }
    }

    fn admit(&mut self, now: Duration, peer: PeerId, hello: Hello) -> Result<(), Refusal> {
        let player = hello.credentials.player;
        if hello.credentials.room != self.secret {
            return Err(Refusal::WrongInvite);
        } else if let Some(&(_, until)) = self
            .banned
            .iter()
            .find(|&&(banned, until)| banned == player && now < until)
        {
            return Err(refusal_until(until));
        } else if self.is_built_in_game && !hello.is_built_in_game {
            return Err(Refusal::NeedsBuiltInGame);
        } else if hello.is_built_in_game && !self.is_built_in_game {
            return Err(Refusal::NeedsRetailGame);
        }
        let earlier = self.earlier_self(now, player);
        let id = match earlier {
            Some(id) => id,
            None => self.enrol(player, hello.entry)?,
        };
        let connection = self
            .connections
            .get_mut(&peer)
            .expect("the hello came over it");
        connection.member = Some(id);
        let is_owner = connection.is_owner;
        let member = self.member_mut(id);
        member.is_owner = is_owner;
        member.is_present = true;
        member.data = DataState::Checking;
        let name = member.entry.name.clone();
        self.out.send(peer, &ToGuest::Welcome(id));
        self.out
            .send(peer, &ToGuest::Lobby(Box::new(self.lobby.clone())));
        self.send_survey(peer);
        self.announce(if earlier.is_some() {
            Notice::Returned(name)
        } else {
            Notice::Joined(name)
        });
        Ok(())
    }

    /// The member that `player` was before losing the connection, whether or not that has been noticed.
    fn earlier_self(&mut self, now: Duration, player: Secret) -> Option<MemberId> {
        let is_same = |id: MemberId| self.accounts[&id].player == player;
        let silent = self.connections.iter().find(|(_, connection)| {
            connection.member.is_some_and(is_same)
                && !connection.is_owner
                && now >= connection.last_heard + SILENCE
        });
        if let Some((&peer, _)) = silent {
            self.refuse(now, peer, Refusal::Replaced);
        }
        let (&id, account) = self
            .accounts
            .iter_mut()
            .find(|(_, account)| account.player == player && account.left_at.is_some())?;
        account.left_at = None;
        self.expect_driver(id);
        Some(id)
    }

    fn enrol(&mut self, player: Secret, entry: Entry) -> Result<MemberId, Refusal> {
        let id = MemberId(self.last_member.0.wrapping_add(1));
        let member = Member {
            id,
            entry: Entry::default(),
            is_owner: false,
            is_present: true,
            is_ready: false,
            data: DataState::Checking,
            ping: 0,
            points: 0,
            vote: None,
        };
        self.lobby
            .members
            .try_push(member)
            .map_err(|_| Refusal::Full)?;
        self.last_member = id;
        self.accounts.insert(id, Account::new(player));
        self.enter(id, entry);
        Ok(id)
    }

    /// Takes a member's choices, as far as the room allows them.
    pub(super) fn enter(&mut self, id: MemberId, entry: Entry) {
        let mut entry = self.lobby.allowed(entry);
        if let Some(account) = self.accounts.get_mut(&id) {
            account.wants_to_play = !entry.is_spectator;
        }
        let others = || self.lobby.members.iter().filter(|member| member.id != id);
        let players = others().filter(|member| !member.entry.is_spectator).count();
        entry.is_spectator |= players >= self.lobby.settings.max_players.into();

        let wanted = if entry.name.is_empty() {
            Name::new("Player")
        } else {
            entry.name
        };
        let stem: String = wanted.chars().take(Name::LONGEST - 3).collect();
        let mut names = [wanted]
            .into_iter()
            .chain((2..).map(|number| Name::new(&format!("{stem} {number}"))));
        entry.name = names
            .find(|name| others().all(|other| other.entry.name != *name))
            .unwrap_or_default();
        self.member_mut(id).entry = entry;
    }

    /// Throws a member out, and keeps them out `until` then. [`Duration::MAX`] is a ban.
    pub(super) fn remove(&mut self, id: MemberId, until: Duration) {
        let Some(member) = self.lobby.member(id).filter(|member| !member.is_owner) else {
            return;
        };
        let notice = Notice::Removed(member.entry.name.clone());
        self.banned.truncate(MOST_BANS - 1);
        self.banned.push_front((self.accounts[&id].player, until));
        for (peer, _) in self
            .connections
            .extract_if(.., |_, connection| connection.member == Some(id))
        {
            self.out.send(peer, &ToGuest::Refused(refusal_until(until)));
            self.out.push(Output::Close(peer));
        }
        self.forget(id);
        self.announce(notice);
    }

    fn forget(&mut self, id: MemberId) {
        self.give_up(id);
        self.accounts.remove(&id);
        self.lobby.members.retain(|member| member.id != id);
    }

    /// Ends the connections that never said hello, and frees the places that were kept in vain.
    pub(super) fn drop_stale(&mut self, now: Duration) {
        for peer in self.strangers(|connection| now >= connection.opened_at + HELLO_WAIT) {
            self.refuse(now, peer, Refusal::Misbehaved);
        }
        let is_series_on = self.lobby.races_run < self.lobby.settings.series;
        let is_gone = |member: &&Member| {
            let has_stake = self.has_car(member.id) || (is_series_on && member.points > 0);
            self.accounts[&member.id]
                .left_at
                .is_some_and(|left_at| !has_stake || now >= left_at + PLACE_KEPT)
        };
        let gone: Vec<_> = self
            .lobby
            .members
            .iter()
            .filter(is_gone)
            .map(|member| member.id)
            .collect();
        for id in gone {
            self.forget(id);
        }
    }

    /// Whether a member watches only for want of a place on the grid.
    pub(super) fn waits_for_place(&self, member: &Member) -> bool {
        member.entry.is_spectator && member.is_present && self.accounts[&member.id].wants_to_play
    }

    /// Sends players who are not ready to the back of the queue, as far as others wait in it.
    pub(super) fn unseat_idlers(&mut self) {
        let members = &self.lobby.members;
        let waiting = members
            .iter()
            .filter(|member| self.waits_for_place(member))
            .count();
        let idlers = members
            .iter()
            .filter(|member| member.is_idle())
            .take(waiting);
        let idlers: Vec<_> = idlers.map(|member| member.id).collect();
        for &id in &idlers {
            self.member_mut(id).entry.is_spectator = true;
        }
        self.lobby
            .members
            .sort_by_key(|member| idlers.contains(&member.id));
    }

    /// Gives each free place on the grid to whoever has waited longest for one.
    pub(super) fn fill_places(&mut self) {
        let members = &self.lobby.members;
        let taken = members
            .iter()
            .filter(|member| !member.entry.is_spectator)
            .count();
        let free = usize::from(self.lobby.settings.max_players).saturating_sub(taken);
        let waiting = members.iter().filter(|member| self.waits_for_place(member));
        for id in Vec::from_iter(waiting.take(free).map(|member| member.id)) {
            self.member_mut(id).entry.is_spectator = false;
        }
    }

    /// The connections that have not been let in and pass `test`, oldest first.
    fn strangers(&self, test: impl Fn(&Connection) -> bool) -> Vec<PeerId> {
        let strangers = self
            .connections
            .iter()
            .filter(|(_, connection)| connection.member.is_none() && test(connection));
        strangers.map(|(&peer, _)| peer).collect()
    }
}

/// What to tell one who is kept out `until` then.
fn refusal_until(until: Duration) -> Refusal {
    if until == Duration::MAX {
        Refusal::Banned
    } else {
        Refusal::Kicked
    }
}
