//! Saving what a live race earns: records, prizes, ghosts and its replay.

use std::path::Path;

use rccars_sim::career::{Date, Finish, Prize, RecordKind};
use rccars_sim::{Event, Mode};

use crate::menu::Screen;
use crate::session::Session;
use crate::state::State;
use crate::store::replays::{self, Earlier};
use crate::store::{GhostStore, records_id, records_name};
use crate::task::Task;

pub(super) struct Results {
    /// Only a race against saved ghosts has them.
    ghosts: Option<GhostStore>,
    /// Whether a replay that ends past the finish line has been saved.
    has_saved_finish: bool,
    /// What a championship race has paid.
    prize: Option<(Finish, Prize)>,
    /// For a driver in an online race: whether the track and the car are the player's own, and the
    /// number of laps that have been saved.
    own_data: Option<Task<bool>>,
    saved_laps: usize,
}

impl Results {
    pub(super) fn new(ghosts: Option<GhostStore>) -> Self {
        Self {
            ghosts,
            has_saved_finish: false,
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

    /// Saves what the confirmed ticks of an online race have brought `car` since the last call.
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
        if let Some(store) = self.ghosts.as_mut().filter(|_| !session.is_spliced) {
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
        let race = session.confirmed_race();
        let track = records_id(race.assets().id(), race.assets().lineage().fingerprint());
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
        }
        if let Some(mut finish) = finish {
            finish.track = track.clone();
            finish.time.added_car = added_car;
            let kind = RecordKind::Race(finish.laps);
            if profile.offer_record(&track, kind, finish.time) {
                session.cockpit.announce_record(0, kind, finish.time.value);
            }
            profile.count_race(&finish);
            if mode == Mode::Championship {
                let prize = state.content.rules.championship.award(profile, &finish);
                self.prize = Some((finish, prize));
            }
        }
        state.save();
    }

    /// Saves the race so far as the last one, and in the file that `--record` names.
    pub(super) fn save_replay(&mut self, session: &Session, record: Option<&Path>, state: &State) {
        let Some(replay) = session.source.recording().filter(|_| !session.is_spliced) else {
            return;
        };
        // After "Race again", the replay is better off ending at the finish that it has.
        if replay.ending().ticks == 0 || (self.has_saved_finish && !replay.is_finished()) {
            return;
        }
        // Each save of a race holds all that the one before it did.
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

fn today() -> Date {
    let now = jiff::Zoned::now();
    Date {
        year: now.year().unsigned_abs(),
        month: now.month().unsigned_abs(),
        day: now.day().unsigned_abs(),
    }
}
