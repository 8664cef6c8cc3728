//! Joining a room, leaving it and rejoining.

use std::time::Duration;

use super::bans::Removal;
use super::connection::{Account, Connection};
use super::{Host, Output, PeerId};
use crate::protocol::{Hello, ToGuest, ToHost, Version};
use crate::{DataState, Entry, Member, MemberId, Notice, Refusal, Secret};

/// A new connection has this long to send its hello.
const HELLO_WAIT: Duration = Duration::from_secs(10);
/// The most connections that have not sent their hello yet.
const MAX_PENDING_PEERS: usize = 64;
/// How long a place in a race or a series is kept. It outlasts the minute in which a car can be
/// taken up again.
const REJOIN_WINDOW: Duration = Duration::from_secs(90);
/// A connection that has been silent for this long is replaced by a new one of the same player. A
/// livelier one is taken to be a second window on the same machine, and both stay.
const SILENCE: Duration = Duration::from_millis(1500);

impl Host {
    pub(crate) fn connect(&mut self, now: Duration, peer: PeerId, is_owner: bool) {
        self.connections
            .insert(peer, Connection::new(now, is_owner));
        let pending_peers = self.pending_peers(|_| true);
        if self.is_closed {
            self.refuse(now, peer, Refusal::Closed);
        } else if pending_peers.len() > MAX_PENDING_PEERS {
            // An honest guest sends its hello at once, so the oldest connection is the one to
            // close.
            self.refuse(now, pending_peers[0], Refusal::Full);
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

    pub(super) fn handle_hello(&mut self, now: Duration, peer: PeerId, bytes: &[u8]) {
        let outcome = read_hello(bytes).and_then(|hello| self.admit(now, peer, hello));
        if let Err(refusal) = outcome {
            self.refuse(now, peer, refusal);
        }
    }

    /// Checks the secret, the bans and the edition of the game.
    fn check_hello(&self, now: Duration, hello: &Hello) -> Result<(), Refusal> {
        if hello.credentials.room != self.secret {
            return Err(Refusal::WrongInvite);
        }
        if let Some(refusal) = self.bans.refusal(now, hello.credentials.player) {
            return Err(refusal);
        }
        match (self.is_built_in_game, hello.is_built_in_game) {
            (true, false) => Err(Refusal::NeedsBuiltInGame),
            (false, true) => Err(Refusal::NeedsRetailGame),
            (true, true) | (false, false) => Ok(()),
        }
    }

    /// Lets a guest in, as a new member or as the one that it was before.
    fn admit(&mut self, now: Duration, peer: PeerId, hello: Hello) -> Result<(), Refusal> {
        self.check_hello(now, &hello)?;
        let player = hello.credentials.player;
        let earlier = self.find_returning_member(now, player);
        let id = match earlier {
            Some(id) => id,
            None => self.add_member(player, hello.entry)?,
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
        self.send_inventory(peer);
        self.announce(if earlier.is_some() {
            Notice::Returned(name)
        } else {
            Notice::Joined(name)
        });
        Ok(())
    }

    /// Finds the member that `player` was before losing the connection. If the host has not noticed
    /// that loss yet, this closes the old connection.
    fn find_returning_member(&mut self, now: Duration, player: Secret) -> Option<MemberId> {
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

    fn add_member(&mut self, player: Secret, entry: Entry) -> Result<MemberId, Refusal> {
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

    /// Removes a member other than the owner from the room.
    pub(super) fn remove(&mut self, now: Duration, id: MemberId, removal: Removal) {
        let Some(member) = self.lobby.member(id).filter(|member| !member.is_owner) else {
            return;
        };
        let notice = Notice::Removed(member.entry.name.clone());
        self.bans.add(now, self.accounts[&id].player, removal);
        for (peer, _) in self
            .connections
            .extract_if(.., |_, connection| connection.member == Some(id))
        {
            self.out.send(peer, &ToGuest::Refused(removal.refusal()));
            self.out.push(Output::Close(peer));
        }
        self.forget(id);
        self.announce(notice);
    }

    /// Deletes a member's row and account, and retires their car.
    fn forget(&mut self, id: MemberId) {
        self.give_up(id);
        self.accounts.remove(&id);
        self.lobby.members.retain(|member| member.id != id);
    }

    /// Closes the connections that never sent a hello, and forgets the members who have not come
    /// back.
    pub(super) fn drop_stale(&mut self, now: Duration) {
        for peer in self.pending_peers(|connection| now >= connection.opened_at + HELLO_WAIT) {
            self.refuse(now, peer, Refusal::Misbehaved);
        }
        let is_series_on = self.lobby.races_run < self.lobby.settings.series;
        let is_gone = |member: &&Member| {
            let has_stake = self.has_car(member.id) || (is_series_on && member.points > 0);
            self.accounts[&member.id]
                .left_at
                .is_some_and(|left_at| !has_stake || now >= left_at + REJOIN_WINDOW)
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

    /// The connections that have not been let in and pass `test`, oldest first.
    fn pending_peers(&self, test: impl Fn(&Connection) -> bool) -> Vec<PeerId> {
        let pending_peers = self
            .connections
            .iter()
            .filter(|(_, connection)| connection.member.is_none() && test(connection));
        pending_peers.map(|(&peer, _)| peer).collect()
    }
}

/// Decodes a guest's first message. The version is read first, as the rest may have any layout.
fn read_hello(bytes: &[u8]) -> Result<Hello, Refusal> {
    if Version::of_hello(bytes).is_some_and(|version| version != Version::ours()) {
        return Err(Version::refusal());
    }
    let Ok(ToHost::Hello(hello)) = postcard::from_bytes(bytes) else {
        return Err(Refusal::Misbehaved);
    };
    Ok(hello)
}
