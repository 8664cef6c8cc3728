//! What a host keeps for each connection and each member.

use std::collections::VecDeque;
use std::time::Duration;

use super::frame_sender::FrameSender;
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
    /// The chunks that the guest has asked for.
    pub(super) fetches: VecDeque<Chunk>,
    /// When it was last sent one.
    pub(super) last_chunk_at: Duration,
    pub(super) race_status: RaceStatus,
}

/// Where a connection stands with the running race.
#[derive(Debug, PartialEq)]
pub(super) enum RaceStatus {
    /// It has not been sent the race's card.
    NotInvited,
    /// It has been sent the card, and is loading.
    Loading,
    /// It has loaded the race, and is sent its frames.
    Following(FrameSender),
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
            race_status: RaceStatus::NotInvited,
        }
    }
}

/// What the host knows of a member and does not tell the others. It outlasts a connection.
#[derive(Debug)]
pub(super) struct Account {
    pub(super) player: Secret,
    pub(super) left_at: Option<Duration>,
    /// Whether the member has asked to drive. Such a member is a spectator only while the grid is
    /// full.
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
