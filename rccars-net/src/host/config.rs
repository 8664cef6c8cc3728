//! What a room is opened with, and what it tells the program that runs it.

use std::time::Duration;

use rccars_formats::catalog::TrackId;
use rccars_sim::replay::Replay;

use crate::{Notice, RaceCard, Results, Secret, Settings};

/// A room to be opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostConfig {
    /// What a guest must know to get in.
    pub secret: Secret,
    /// The first settings.
    pub settings: Settings,
    /// Seeds the races' seeds.
    pub seed: u64,
    /// With one, the room runs itself. Without, its owner starts each race.
    pub schedule: Option<Schedule>,
}

impl HostConfig {
    /// A room that its owner runs.
    pub fn new(secret: Secret, settings: Settings) -> Self {
        Self {
            secret,
            settings,
            seed: 0,
            schedule: None,
        }
    }
}

/// How a dedicated server goes from race to race.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Schedule {
    /// The races, in turn. Without any, the settings' track is raced again and again.
    pub rotation: Vec<ScheduledRace>,
    /// No race starts with fewer players ready.
    pub min_players: u8,
    /// How long those then wait for the rest to get ready.
    pub ready_wait: Duration,
    /// Whether members choose among the rotation's first 64 tracks.
    pub has_track_votes: bool,
    /// Whether more than half of the members can remove another.
    pub has_kick_votes: bool,
    /// The room closes after this many races.
    pub races: Option<u32>,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            rotation: Vec::new(),
            min_players: 1,
            ready_wait: Duration::from_secs(30),
            has_track_votes: true,
            has_kick_votes: true,
            races: None,
        }
    }
}

/// One race of a rotation.
#[derive(Clone, Debug, PartialEq)]
pub struct ScheduledRace {
    /// The track.
    pub track: TrackId,
    /// The number of laps.
    pub laps: u32,
}

/// What has happened in a room.
#[derive(Debug)]
#[non_exhaustive]
pub enum HostEvent {
    /// The chat has a new line.
    Notice(Notice),
    /// A track or a race could not be loaded, for this reason.
    LoadFailed(String),
    /// A race has been sent out.
    RaceStarted(Box<RaceCard>),
    /// A race is over. It comes with its replay.
    RaceOver(Box<Results>, Box<Replay>),
    /// A guest's race has parted from the host's, of which this is the replay so far.
    OutOfStep(Box<Replay>),
    /// The room has closed, after its last race or because it was told to.
    Closed,
}
