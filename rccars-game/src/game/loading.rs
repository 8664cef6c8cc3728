//! Starting the load of a race or a replay, and putting it on the screen when it is ready.

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;
use rccars_formats::catalog::TrackId;
use rccars_fx::phrase;
use rccars_sim::{Phase, RaceSetup};

use super::Game;
use super::mode::Mode;
use super::results::ResultSaver;
use crate::menu::{GridEntry, Menu, Screen};
use crate::session::{LoadOptions, LoadPlan, Loaded, Loading, Session};
use crate::state::State;
use crate::words;

impl Game {
    pub(super) fn load(&mut self, plan: LoadPlan) {
        self.load_afresh(plan, false);
    }

    /// Like [`load`](Self::load), for a track that was just edited. Its shadows are compiled during
    /// the race.
    pub(super) fn load_draft(&mut self, plan: LoadPlan) {
        self.load_afresh(plan, true);
    }

    fn load_afresh(&mut self, mut plan: LoadPlan, is_draft: bool) {
        if let LoadPlan::Race(setup) = &mut plan {
            setup.seed = RandomState::new().hash_one(());
        }
        // The race may need a ghost that is still on its way to the disk.
        self.state.saver.flush();
        self.start_loading(plan, is_draft);
    }

    pub(super) fn start_loading(&mut self, plan: LoadPlan, is_draft: bool) {
        let may_count =
            self.has_menus && !matches!(&plan, LoadPlan::Race(setup) if setup.is_attract);
        let options = LoadOptions {
            may_count,
            is_draft,
            sounds: self.sound.bank(),
        };
        let loading = Loading::start(plan, &self.state, options);
        self.mode = Mode::Loading {
            loading: Box::new(loading),
            previous: Box::new(std::mem::take(&mut self.mode)),
        };
    }

    /// Starts the race that has loaded. If the load has failed, the screen stays as it was.
    pub(super) fn finish_loading(&mut self, result: Result<Loaded>) {
        let Some(loading) = self.mode.end_loading() else {
            return;
        };
        if self.is_in_room() {
            return self.begin_online(result);
        }
        match result {
            Ok(loaded) => {
                self.begin(loaded);
                if loading.was_interrupted {
                    self.interrupt();
                }
                self.read_controls();
            }
            Err(error) if !self.has_menus && self.mode.session().is_none() => {
                self.requests.exit = Some(Err(error));
            }
            Err(error) if self.mode.session().is_some_and(Session::is_demo) => {
                self.state.notices.warn(words::of_error(&error));
                self.leave_race();
            }
            Err(error) => match loading.setup.filter(has_added_parts) {
                Some(setup) => self.show_fault(setup, format!("{error:#}")),
                None => self.state.notices.warn(words::of_error(&error)),
            },
        }
    }

    /// Shows why a race with an added track or car failed to load. The message may be too long for
    /// a notice.
    fn show_fault(&mut self, setup: RaceSetup, message: String) {
        log::warn!("{message}");
        let track = TrackId::new(&setup.track).and_then(|track| self.state.content.track(&track));
        let title = track
            .map_or(&*setup.track, |track| self.state.content.track_name(track))
            .to_owned();
        self.reloading.retry = Some(setup);
        if let Some(session) = self.mode.session() {
            self.reloading.fault = Some(message);
            // A race that is over can be left only through a menu.
            if session.race().phase() == Phase::Results {
                self.open_pause_menu();
            }
            return;
        }
        self.state.choices.text_page = 0;
        self.main_menu
            .open(Screen::Fault { title, message }, &self.state);
    }

    /// Replaces whatever is on the screen by a local race or a replay that has loaded.
    fn begin(&mut self, loaded: Loaded) {
        let Loaded {
            mut session,
            ghosts,
            saves,
            notices,
        } = loaded;
        let follows_finish = self.has_menus
            && matches!(&self.mode, Mode::Racing(_, results) if results.has_saved_finish || results.follows_finish);
        // If the player watches the replay first, the prize screen waits in the main menu.
        if let Some(screen) = self.close_race() {
            self.main_menu.open(screen, &self.state);
        }
        let state = &mut self.state;
        state.notices.append(notices);
        state.switch_saves(saves);
        self.sound.play_music_of(session.race().assets().info());
        if session.source.playback().is_some() || session.is_demo() {
            self.mode = Mode::Watching(session);
            return;
        }
        if self.has_menus {
            let race = session.race();
            let championship = &state.content.rules.championship;
            if !race.setup().challengers.is_empty()
                && championship
                    .check_open(state.profile(), race.assets().id())
                    .is_err()
            {
                state.notices.inform(phrase!(
                    "You have not opened this track yet, so it earns you no records or medals."
                ));
            }
            session.show_face(state);
            if session.race().setup().mode == rccars_sim::Mode::Championship {
                session.menu = Some(Menu::new(Screen::LineUp(starters(&session, state)), state));
            }
        }
        let mut results = Box::new(ResultSaver::new(ghosts));
        results.follows_finish = follows_finish && session.race().setup().lap_limit().is_some();
        self.mode = Mode::Racing(session, results);
    }
}

fn has_added_parts(setup: &RaceSetup) -> bool {
    TrackId::new(&setup.track).is_some_and(|track| track.slot().is_none())
        || setup.players.iter().any(|player| player.added.is_some())
}

/// The grid of a championship race, for its line-up screen.
fn starters(session: &Session, state: &State) -> Vec<GridEntry> {
    let own_portrait = &state.players.current().portrait;
    let mut starters = Vec::new();
    for (index, car) in session.race().cars().iter().enumerate() {
        let driver = car.driver();
        starters.push(GridEntry {
            name: state.content.kit.driver_name(driver).into(),
            portrait: driver.face.as_ref().unwrap_or(own_portrait).clone(),
            car: car.model(),
            is_seated: session.seats.contains(&index),
        });
    }
    starters
}
