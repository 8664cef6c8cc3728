//! Saving what a live race earns: records, medals, prizes, ghosts and its replay.

use std::path::Path;

use rccars_fx::cockpit::{Award, medal_name};
use rccars_fx::{phrase, tr};
use rccars_sim::career::{Date, Finish, Prize, RecordKind};
use rccars_sim::{Event, Medal, Mode, Race};

use crate::menu::{Money, Screen};
use crate::session::Session;
use crate::state::State;
use crate::store::replays::{self, Earlier};
use crate::store::{Best, GhostStore, course_id, records_name};
use crate::task::Task;

/// Saves the results of one live race as they come, and remembers what has been saved.
pub(super) struct ResultSaver {
    /// The track's saved ghosts, in a race that can improve them.
    ghosts: Option<GhostStore>,
    /// Whether a replay that ends past the finish line has been saved.
    pub(super) has_saved_finish: bool,
    /// Whether this race was loaded by "Race again" after one whose finish was saved.
    pub(super) follows_finish: bool,
    /// What has been earned since the last start, for the table of results.
    earnings: Earnings,
    /// What a championship race has paid.
    prize: Option<(Finish, Prize)>,
    /// For a driver in an online race: the check of whether the host's track and car race as the
    /// player's own do. Records count only if they do.
    own_data: Option<Task<bool>>,
    /// How many laps of an online race have been saved.
    saved_laps: usize,
}

#[derive(Default)]
struct Earnings {
    medal: Option<Medal>,
    has_lap_record: bool,
    has_race_record: bool,
}

impl ResultSaver {
    pub(super) fn new(ghosts: Option<GhostStore>) -> Self {
        Self {
            ghosts,
            has_saved_finish: false,
            follows_finish: false,
            earnings: Earnings::default(),
            prize: None,
            own_data: None,
            saved_laps: 0,
        }
    }

    pub(super) fn online(own_data: Option<Task<bool>>) -> Self {
        Self {
            own_data,
            ..Self::new(None)
        }
    }

    #[cfg(all(test, feature = "online"))]
    pub(super) fn is_comparing_data(&self) -> bool {
        self.own_data.iter().any(Task::is_running)
    }

    /// Saves the laps and the finish that `car` has completed in the confirmed ticks of an online
    /// race since the last call.
    pub(super) fn save_confirmed(
        &mut self,
        session: &mut Session,
        car: usize,
        record: Option<&Path>,
        state: &mut State,
    ) {
        let course = session.confirmed_race().cars()[car].course();
        if course.is_finished() && !self.has_saved_finish {
            self.save_replay(session, record, state);
        }
        let race = session.confirmed_race();
        let new_laps = course.lap_times().iter().skip(self.saved_laps);
        let Some(best) = new_laps.copied().min_by(f32::total_cmp) else {
            return;
        };
        let Some(has_own_data) = self.own_data.as_mut().and_then(|task| *task.poll()) else {
            return;
        };
        self.saved_laps = course.lap_times().len();
        let seed = Some(race.setup().seed);
        if has_own_data
            && state.content.rules.counts(state.profile(), race, car)
            && state.online.counted_race != seed
        {
            if course.is_finished() {
                state.online.counted_race = seed;
            }
            self.save_lap(session, car, best, state);
        }
    }

    /// Saves the ghosts that the last tick has improved, and the replay if it brought a finish.
    pub(super) fn save_laps(&mut self, session: &Session, record: Option<&Path>, state: &State) {
        if let Some(store) = &mut self.ghosts
            && !session.is_spliced
        {
            for ghost in session.race().ghosts() {
                store.keep(ghost, &state.saver);
            }
        }
        let is_own_finish = |event: &Event| matches!(event, Event::Finished { car, .. } if session.seats.contains(car));
        if session.race().events().iter().any(is_own_finish) {
            self.save_replay(session, record, state);
        }
    }

    /// Saves what `car` has earned for the current player in the last tick: a lap record at once,
    /// and the rest at the finish line.
    pub(super) fn save_career(&mut self, session: &mut Session, car: usize, state: &mut State) {
        let race = session.race();
        if race.events().contains(&Event::Restarted) {
            self.earnings = Earnings::default();
        }
        let lap_time = race.events().iter().find_map(|event| match *event {
            Event::LapCompleted {
                car: lapping, time, ..
            } if lapping == car => Some(time),
            _ => None,
        });
        if let Some(time) = lap_time {
            self.save_lap(session, car, time, state);
        }
    }

    /// Saves a lap of `time` seconds, and the finish if `car` has come to it.
    fn save_lap(&mut self, session: &mut Session, car: usize, time: f32, state: &mut State) {
        self.save_best(session, car, time, state);
        let race = session.confirmed_race();
        let track = course_id(race.assets(), race.setup().is_mirrored);
        let added_car = race.cars()[car]
            .added()
            .map(|added| records_name(added.info()));
        let mut lap = race.record(car, time, today());
        if let Some(lap) = &mut lap {
            lap.added_car = added_car;
        }
        let finish = Finish::of(race, car, today());
        let mode = race.setup().mode;

        let profile = &mut state.players.current_mut().profile;
        if lap.is_some_and(|lap| profile.offer_record(&track, RecordKind::Lap, lap)) {
            session.cockpit.announce_record(0, RecordKind::Lap, time);
            self.earnings.has_lap_record = true;
        }
        if let Some(mut finish) = finish {
            finish.track = track.clone();
            finish.time.added_car = added_car;
            let kind = RecordKind::Race(finish.laps);
            if profile.offer_record(&track, kind, finish.time) {
                session.cockpit.announce_record(0, kind, finish.time.value);
                self.earnings.has_race_record = true;
            }
            profile.count_race(&finish);
            if mode == Mode::Championship {
                let prize = state.content.rules.championship.award(profile, &finish);
                self.prize = Some((finish, prize));
            }
        }
        session.cockpit.set_awards(self.awards(state));
        state.save();
    }

    /// Saves the splits and the medal of a lap of `time` seconds, where they beat the player's
    /// best.
    fn save_best(&mut self, session: &Session, car: usize, time: f32, state: &mut State) {
        let race = session.confirmed_race();
        if race.record(car, time, today()).is_none() {
            return;
        }
        let key = session.request_medals(&mut state.medals);
        let medal = key.and_then(|key| state.medals.wait_for(&key)?.earned(time));
        self.earnings.medal = self.earnings.medal.max(medal);
        if let Some(new) = medal
            && medal > best_of(state, race, car).medal
        {
            state.notices.inform(phrase!(
                "New medal: {medal}",
                medal = medal_name(&state.content.kit, new)
            ));
        }
        let course = course_id(race.assets(), race.setup().is_mirrored);
        let records_car = state.content.records_car(race.cars()[car].id());
        let best = Best {
            medal,
            splits: race.best_splits(car),
        };
        state
            .players
            .current_mut()
            .bests
            .offer(&course, records_car, best);
    }

    /// What the table of results lists as earned.
    pub(super) fn awards(&self, state: &State) -> Vec<Award> {
        let mut awards = Vec::new();
        let mut add = |medal, words: &str| {
            awards.push(Award {
                medal,
                words: words.into(),
            })
        };
        if let Some(medal) = self.earnings.medal {
            add(Some(medal), medal_name(&state.content.kit, medal));
        }
        if self.earnings.has_lap_record {
            add(None, tr!(state, "Lap record"));
        }
        if self.earnings.has_race_record {
            add(None, tr!(state, "Race record"));
        }
        if let Some((_, prize)) = &self.prize
            && prize.total() > 0
        {
            add(
                None,
                &tr!(state, "Prize {sum}", sum = Money(prize.total())).to_string(),
            );
        }
        awards
    }

    /// Saves the race so far as the last one, and in the file that `--record` names.
    pub(super) fn save_replay(&mut self, session: &Session, record: Option<&Path>, state: &State) {
        if session.is_spliced {
            return;
        }
        let Some(replay) = session.source.recording() else {
            return;
        };
        // After "Race again", an unfinished race must not replace the replay of the finished one.
        let is_after_finish = self.has_saved_finish || self.follows_finish;
        if replay.ending().ticks == 0 || (is_after_finish && !replay.is_finished()) {
            return;
        }
        // A later save of the same race contains the earlier one, and so may replace it.
        let earlier = if self.has_saved_finish {
            Earlier::Replace
        } else {
            Earlier::Keep
        };
        self.has_saved_finish = replay.is_finished();
        if let Some(path) = record {
            replays::save(replay.clone(), path.to_owned(), earlier, &state.saver);
        }
        replays::save(
            replay,
            state.saves.last_replay(),
            Earlier::Replace,
            &state.saver,
        );
    }

    /// The screen that follows a championship race that was finished.
    pub(super) fn prize_screen(self) -> Option<Screen> {
        let (finish, prize) = self.prize?;
        Some(Screen::Prize {
            track: finish.track.slot()?,
            place: finish.place,
            prize,
        })
    }
}

/// The current player's medal and splits on the course of `race`, in that `car` of it.
pub(super) fn best_of(state: &State, race: &Race, car: usize) -> Best {
    let course = course_id(race.assets(), race.setup().is_mirrored);
    state
        .players
        .current()
        .bests
        .of(&course, state.content.records_car(race.cars()[car].id()))
}

fn today() -> Date {
    let now = jiff::Zoned::now();
    Date {
        year: now.year().unsigned_abs(),
        month: now.month().unsigned_abs(),
        day: now.day().unsigned_abs(),
    }
}
