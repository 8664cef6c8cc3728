//! What a host keeps for each connection and each member.

use std::collections::VecDeque;
use std::time::Duration;

use super::feed::Feed;
use crate::protocol::Chunk;
use crate::rate::RateLimit;
use crate::{MemberId, Secret};

#[derive(Debug)]
pub(super) struct Connection {
    /// `None` until it has been let in.
    pub(super) member: Option<MemberId>,
    /// Whether it comes from the program that runs the host.
    pub(super) is_owner: bool,
    pub(super) opened_at: Duration,
    pub(super) last_heard: Duration,
    pub(super) datagrams: RateLimit,
    pub(super) messages: RateLimit,
    /// The chunks that it has asked for, and when it was last sent one.
    pub(super) fetches: VecDeque<Chunk>,
    pub(super) last_chunk_at: Duration,
    pub(super) attendance: Attendance,
}

/// Where a connection stands with the running race.
#[derive(Debug, PartialEq)]
pub(super) enum Attendance {
    /// It has not been told of one.
    Outside,
    /// It has the race's card, and loads.
    Invited,
    Following(Feed),
    /// It has left the race.
    Done,
}

impl Connection {
    pub(super) fn new(now: Duration, is_owner: bool) -> Self {
        Self {
            member: None,
            is_owner,
            opened_at: now,
            last_heard: now,
            // A guest sends a datagram for each tick, and at most 40 messages a second while it downloads.
            datagrams: RateLimit::new(Duration::from_millis(5), 200),
            messages: RateLimit::new(Duration::from_millis(10), 500),
            fetches: VecDeque::new(),
            last_chunk_at: Duration::ZERO,
            attendance: Attendance::Outside,
        }
    }
}

/// What the host knows of a member and does not tell the others. It outlasts a connection.
#[derive(Debug)]
pub(super) struct Account {
    pub(super) player: Secret,
    pub(super) left_at: Option<Duration>,
    /// A spectator who does is one only for want of a place.
    pub(super) wants_to_play: bool,
    pub(super) chat: RateLimit,
    pub(super) votes_against: Option<MemberId>,
}

impl Account {
    pub(super) fn new(player: Secret) -> Self {
        Self {
            player,
            left_at: None,
            wants_to_play: false,
            chat: RateLimit::new(Duration::from_secs(1), 5),
            votes_against: None,
        }
    }
}
