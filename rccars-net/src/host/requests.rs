//! Handling the requests of members.

use std::time::Duration;

use super::bans::Removal;
use super::racing::Activity;
use super::{Host, PeerId};
use crate::protocol::ToGuest;
use crate::{Line, MemberId, Notice, Request, Settings};

/// How long a member who was voted out cannot rejoin.
const VOTE_KICK_DURATION: Duration = Duration::from_secs(600);

impl Host {
    pub(super) fn handle_request(
        &mut self,
        now: Duration,
        peer: PeerId,
        id: MemberId,
        request: Request,
    ) {
        let is_owner = self.member_mut(id).is_owner;
        match request {
            Request::Enter(entry) => self.enter(id, entry),
            Request::Ready(is_ready) => self.member_mut(id).is_ready = is_ready,
            Request::Say(line) => self.relay_chat(now, peer, id, line),
            Request::VoteTrack(vote) => {
                self.member_mut(id).vote =
                    vote.filter(|&index| usize::from(index) < self.lobby.ballot.len());
            }
            Request::VoteKick(target) => self.vote_against(now, id, target),
            Request::GiveUp => self.stop_following(peer, id),
            _ if !is_owner => {}
            Request::Configure(settings) => self.configure(settings),
            Request::Start => self.start_race(),
            Request::EndRace => self.end_race(),
            Request::Kick(target) => self.remove(now, target, Removal::Kick { until: now }),
            Request::Ban(target) => self.remove(now, target, Removal::Ban),
        }
    }

    fn may_chat(&mut self, now: Duration, id: MemberId) -> bool {
        self.accounts
            .get_mut(&id)
            .is_some_and(|account| account.chat.allows(now))
    }

    fn relay_chat(&mut self, now: Duration, peer: PeerId, id: MemberId, line: Line) {
        if !self.may_chat(now, id) {
            self.out.send(peer, &ToGuest::Notice(Notice::TooMuchChat));
        } else if !line.is_empty() {
            let name = self.member_mut(id).entry.name.clone();
            self.announce(Notice::Said(name, line));
        }
    }

    /// Counts a vote to kick `target`. It takes more than half of those present and at least two
    /// votes, so one of two players can never remove the other.
    fn vote_against(&mut self, now: Duration, voter: MemberId, target: MemberId) {
        // A vote shows in the chat, and so counts as a line of it.
        if !self.lobby.has_kick_votes || voter == target || !self.may_chat(now, voter) {
            return;
        }
        let (Some(member), Some(account)) =
            (self.lobby.member(target), self.accounts.get_mut(&voter))
        else {
            return;
        };
        account.votes_against = Some(target);
        let votes = self
            .accounts
            .values()
            .filter(|account| account.votes_against == Some(target))
            .count();
        let needed = (self.admitted().len() / 2 + 1).max(2);
        if votes >= needed {
            let until = now + VOTE_KICK_DURATION;
            self.remove(now, target, Removal::Kick { until });
        } else {
            self.announce(Notice::VotedAgainst(
                member.entry.name.clone(),
                votes as u8,
                needed as u8,
            ));
        }
    }

    /// Changes the settings, unless a race is under way.
    pub(super) fn configure(&mut self, settings: Settings) {
        if !matches!(self.activity, Activity::Waiting) {
            return;
        }
        let before = std::mem::replace(&mut self.lobby.settings, settings.clamped());
        let after = &self.lobby.settings;
        let needs_inventory = before.track != after.track
            || before.opponents != after.opponents
            || before.limits.added.is_some() != after.limits.added.is_some();
        // Being ready holds only for the race that a member has agreed to.
        if needs_inventory || before.laps != after.laps || before.limits != after.limits {
            for member in &mut self.lobby.members {
                member.is_ready = false;
            }
        }
        if before.series != after.series {
            self.start_series();
        }
        if needs_inventory {
            self.request_inventory();
        }
        self.apply_limits();
    }
}
