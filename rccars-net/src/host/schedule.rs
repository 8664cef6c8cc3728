//! A room that runs itself: when its races start, and on which tracks.

use std::time::Duration;

use super::racing::Activity;
use super::{Host, Schedule};
use crate::lobby::MAX_BALLOT;
use crate::{Lobby, Member, Settings, Stage};

/// The time from everyone being ready to the start, in which others may still come.
const START_DELAY: Duration = Duration::from_secs(3);
/// How long the lobby shows a track that cannot be loaded, before it moves on.
const FAILURE_PAUSE: Duration = Duration::from_secs(5);

/// Where a room stands in its [`Schedule`].
#[derive(Debug)]
pub(super) struct Scheduler {
    schedule: Schedule,
    /// The index into the rotation of the race that is on or next.
    position: usize,
    races_run: u32,
    /// Since when enough players have been ready.
    enough_since: Option<Duration>,
    /// Since when all players have been ready.
    all_since: Option<Duration>,
    /// Since when an idle player has kept another from the grid.
    blocked_since: Option<Duration>,
    /// When to move on from a scheduled race that has failed.
    skip_at: Option<Duration>,
}

impl Scheduler {
    /// Also puts the schedule's first race and its rules into `lobby`.
    pub(super) fn new(schedule: Schedule, lobby: &mut Lobby) -> Self {
        lobby.min_players = schedule.min_players.clamp(1, lobby.settings.max_players);
        lobby.has_kick_votes = schedule.has_kick_votes;
        if schedule.has_track_votes && schedule.rotation.len() > 1 {
            lobby.ballot = schedule
                .rotation
                .iter()
                .take(MAX_BALLOT)
                .map(|race| race.track.clone())
                .collect();
        }
        let scheduler = Self {
            schedule,
            position: 0,
            races_run: 0,
            enough_since: None,
            all_since: None,
            blocked_since: None,
            skip_at: None,
        };
        lobby.settings = scheduler.settings(&lobby.settings);
        scheduler
    }

    pub(super) fn skip_race(&mut self, now: Duration) {
        self.skip_at = Some(now + FAILURE_PAUSE);
    }

    /// `settings` for the present race of the rotation.
    fn settings(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        if let Some(race) = self.schedule.rotation.get(self.position) {
            settings.track = race.track.clone();
            settings.laps = race.laps;
        }
        settings.clamped()
    }

    /// When the race starts, if the lobby stays as it is.
    fn start_time(&mut self, now: Duration, lobby: &Lobby) -> Option<Duration> {
        let players = || {
            lobby
                .members
                .iter()
                .filter(|member| member.is_present && !member.entry.is_spectator)
        };
        let ready = players().filter(|member| member.would_start()).count();
        self.enough_since = true_since(self.enough_since, ready >= lobby.min_players.into(), now);
        self.all_since = true_since(self.all_since, ready == players().count(), now);
        let enough_since = self.enough_since?;
        let deadline = enough_since + self.schedule.ready_wait.max(START_DELAY);
        let Some(all_since) = self.all_since else {
            return Some(deadline);
        };
        Some(deadline.min(all_since.max(enough_since) + START_DELAY))
    }
}

/// Since when a condition has been true, given that time at the last update and its value `now`.
fn true_since(earlier: Option<Duration>, is_true: bool, now: Duration) -> Option<Duration> {
    is_true.then(|| earlier.unwrap_or(now))
}

impl Host {
    /// Between races: skips a broken track, follows a majority's vote, frees the places of idle
    /// players, and starts the race when it is time.
    pub(super) fn run_schedule(&mut self, now: Duration) {
        let present = self.admitted().len();
        let members = &self.lobby.members;
        let is_blocked = members.iter().any(Member::is_idle)
            && members.iter().any(|member| self.waits_for_place(member));
        let (Some(scheduler), Activity::Waiting) = (&mut self.scheduler, &self.activity) else {
            return;
        };
        if scheduler
            .skip_at
            .take_if(|skip_at| now >= *skip_at)
            .is_some()
        {
            let next = scheduler.position + 1;
            self.go_to_race(next);
            return self.request_inventory();
        }
        if let Some((favourite, votes)) = favourite(&self.lobby)
            && 2 * votes > present
            && favourite != scheduler.position
        {
            return self.go_to_race(favourite);
        }
        scheduler.blocked_since = true_since(scheduler.blocked_since, is_blocked, now);
        let patience = scheduler.schedule.ready_wait;
        if scheduler
            .blocked_since
            .take_if(|since| now >= *since + patience)
            .is_some()
        {
            return self.demote_idle_players();
        }
        match scheduler.start_time(now, &self.lobby) {
            None => self.lobby.stage = Stage::Waiting,
            Some(start) if now < start => {
                self.lobby.stage = Stage::StartsIn((start - now).as_secs_f32().ceil() as u16)
            }
            Some(_) => {
                scheduler.enough_since = None;
                scheduler.all_since = None;
                scheduler.blocked_since = None;
                self.start_race();
            }
        }
    }

    /// After a race: goes to the track with the most votes, or else on through the rotation.
    pub(super) fn go_to_next_race(&mut self) {
        let Some(scheduler) = &mut self.scheduler else {
            return;
        };
        scheduler.races_run += 1;
        if scheduler
            .schedule
            .races
            .is_some_and(|races| scheduler.races_run >= races)
        {
            return self.close();
        }
        let next =
            favourite(&self.lobby).map_or(scheduler.position + 1, |(favourite, _)| favourite);
        self.go_to_race(next);
    }

    fn go_to_race(&mut self, position: usize) {
        let Some(scheduler) = &mut self.scheduler else {
            return;
        };
        scheduler.position = position % scheduler.schedule.rotation.len().max(1);
        scheduler.skip_at = None;
        for member in &mut self.lobby.members {
            member.vote = None;
        }
        let settings = scheduler.settings(&self.lobby.settings);
        self.configure(settings);
    }
}

/// The index on the ballot of the track with the most votes, and their number. The earlier track
/// wins a tie.
fn favourite(lobby: &Lobby) -> Option<(usize, usize)> {
    let votes = |index: usize| {
        lobby
            .members
            .iter()
            .filter(|member| member.vote == Some(index as u8))
            .count()
    };
    let counts = (0..lobby.ballot.len())
        .rev()
        .map(|index| (index, votes(index)));
    counts
        .max_by_key(|&(_, votes)| votes)
        .filter(|&(_, votes)| votes > 0)
}
