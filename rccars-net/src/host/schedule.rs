//! A room that runs itself: when its races start, and on which tracks.

use std::time::Duration;

use super::racing::Activity;
use super::{Host, Schedule};
use crate::lobby::MAX_BALLOT;
use crate::{Lobby, Member, Settings, Stage};

/// The time from everyone being ready to the start, in which others may still come.
const LAST_CALL: Duration = Duration::from_secs(3);
/// How long a track that cannot be loaded stays on show.
const FAILURE_PAUSE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(super) struct Timetable {
    schedule: Schedule,
    /// The index into the rotation of the race that is on or next.
    fixture: usize,
    races_run: u32,
    /// Since when enough players have been ready, and since when all have.
    enough_since: Option<Duration>,
    all_since: Option<Duration>,
    /// Since when an idle player has kept another from the grid.
    blocked_since: Option<Duration>,
    /// When to move on from a fixture that has failed.
    skip_at: Option<Duration>,
}

impl Timetable {
    /// Also puts the schedule's first race and its rules into `lobby`.
    pub(super) fn new(schedule: Schedule, lobby: &mut Lobby) -> Self {
        lobby.min_players = schedule.min_players.clamp(1, lobby.settings.max_players);
        lobby.has_kick_votes = schedule.has_kick_votes;
        if schedule.has_track_votes && schedule.rotation.len() > 1 {
            lobby.ballot = schedule
                .rotation
                .iter()
                .take(MAX_BALLOT)
                .map(|fixture| fixture.track.clone())
                .collect();
        }
        let timetable = Self {
            schedule,
            fixture: 0,
            races_run: 0,
            enough_since: None,
            all_since: None,
            blocked_since: None,
            skip_at: None,
        };
        lobby.settings = timetable.settings(&lobby.settings);
        timetable
    }

    pub(super) fn skip_fixture(&mut self, now: Duration) {
        self.skip_at = Some(now + FAILURE_PAUSE);
    }

    /// `settings` for the present fixture.
    fn settings(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        if let Some(fixture) = self.schedule.rotation.get(self.fixture) {
            settings.track = fixture.track.clone();
            settings.laps = fixture.laps;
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
        let since = |earlier: Option<Duration>, holds: bool| holds.then(|| earlier.unwrap_or(now));
        self.enough_since = since(self.enough_since, ready >= lobby.min_players.into());
        self.all_since = since(self.all_since, ready == players().count());
        let at_the_latest = self.enough_since? + self.schedule.ready_wait.max(LAST_CALL);
        let with_all = self
            .all_since
            .max(self.enough_since)
            .filter(|_| self.all_since.is_some());
        Some(with_all.map_or(at_the_latest, |since| at_the_latest.min(since + LAST_CALL)))
    }
}

impl Host {
    pub(super) fn keep_timetable(&mut self, now: Duration) {
        let present = self.admitted().len();
        let members = &self.lobby.members;
        let is_blocked = members.iter().any(Member::is_idle)
            && members.iter().any(|member| self.waits_for_place(member));
        let (Some(timetable), Activity::Waiting) = (&mut self.timetable, &self.activity) else {
            return;
        };
        if timetable
            .skip_at
            .take_if(|skip_at| now >= *skip_at)
            .is_some()
        {
            let next = timetable.fixture + 1;
            self.change_fixture(next);
            return self.survey_anew();
        }
        if let Some((favourite, votes)) = favourite(&self.lobby)
            && 2 * votes > present
            && favourite != timetable.fixture
        {
            return self.change_fixture(favourite);
        }
        timetable.blocked_since = is_blocked.then(|| timetable.blocked_since.unwrap_or(now));
        let patience = timetable.schedule.ready_wait;
        if timetable
            .blocked_since
            .take_if(|since| now >= *since + patience)
            .is_some()
        {
            return self.unseat_idlers();
        }
        match timetable.start_time(now, &self.lobby) {
            None => self.lobby.stage = Stage::Waiting,
            Some(start) if now < start => {
                self.lobby.stage = Stage::StartsIn((start - now).as_secs_f32().ceil() as u16)
            }
            Some(_) => {
                timetable.enough_since = None;
                timetable.all_since = None;
                timetable.blocked_since = None;
                self.start_race();
            }
        }
    }

    /// After a race: goes to the track with the most votes, or else on through the rotation.
    pub(super) fn go_to_next_fixture(&mut self) {
        let Some(timetable) = &mut self.timetable else {
            return;
        };
        timetable.races_run += 1;
        if timetable
            .schedule
            .races
            .is_some_and(|races| timetable.races_run >= races)
        {
            return self.close();
        }
        let next = favourite(&self.lobby).map_or(timetable.fixture + 1, |(favourite, _)| favourite);
        self.change_fixture(next);
    }

    fn change_fixture(&mut self, fixture: usize) {
        let Some(timetable) = &mut self.timetable else {
            return;
        };
        timetable.fixture = fixture % timetable.schedule.rotation.len().max(1);
        timetable.skip_at = None;
        for member in &mut self.lobby.members {
            member.vote = None;
        }
        let settings = timetable.settings(&self.lobby.settings);
        self.configure(settings);
    }
}

/// The track of the ballot with the most votes, the first of equals, and their number.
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
