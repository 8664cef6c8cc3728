//! Loading and running an online race, which never pauses.

use anyhow::Result;
use rccars_formats::{Install, Warnings};
use rccars_fx::tr;
use rccars_net::{RaceCard, Request};
use rccars_sim::replay::RaceSource;
use rccars_sim::{Phase, Race, RaceSetup};

use super::Game;
use super::mode::Mode;
use super::racing::rumble;
use super::results::ResultSaver;
use crate::menu::Banner;
use crate::session::{LoadPlan, Loaded, Session};
use crate::task::Task;

impl Game {
    pub(super) fn load_online(&mut self, card: &RaceCard) {
        let Some(room) = &self.state.online.room else {
            return;
        };
        let plan = LoadPlan::Online {
            setup: card.setup(),
            install: room.client.install().clone(),
            car: room.client.me().and_then(|me| card.car_of(me.id)),
            portraits: card
                .starters
                .iter()
                .map(|(_, entry)| room.portrait(&entry.portrait).to_owned())
                .collect(),
        };
        self.show_lobby([]);
        self.start_loading(plan, false);
    }

    /// Starts the online race that has loaded. If the load has failed, the player stays in the
    /// lobby.
    pub(super) fn begin_online(&mut self, result: Result<Loaded>) {
        let Some(room) = &mut self.state.online.room else {
            return;
        };
        let loaded = match result {
            Ok(loaded) => loaded,
            Err(error) => {
                room.client.ask(Request::GiveUp);
                return self.state.notices.warn(crate::words::of_error(&error));
            }
        };
        let session = loaded.session;
        if !room.client.begin(session.confirmed_race()) {
            return;
        }
        log::info!("in the race");
        let own_data = room.client.car().map(|car| {
            let setup = session.race().setup();
            let setup = RaceSetup::solo(&setup.track, setup.players[car].clone());
            let own = self.state.content.install.clone();
            let hosts = room
                .has_added_content()
                .then(|| room.client.install().clone());
            Task::start(move || hosts.is_none_or(|hosts| races_alike(&own, &hosts, &setup)))
        });
        self.state.notices.append(loaded.notices);
        self.state.switch_saves(loaded.saves);
        self.sound.play_music_of(session.race().assets().info());
        self.mode = Mode::Racing(session, Box::new(ResultSaver::online(own_data)));
        self.read_controls();
    }

    pub(super) fn run_online_race(&mut self) {
        while let (Mode::Racing(session, _), Some(room)) =
            (&mut self.mode, &mut self.state.online.room)
            && session.tick_online(&mut room.client)
        {
            if session.online_car().is_some() {
                rumble(session, &self.held, &self.state, &mut self.requests.rumble);
            }
            self.play_sound();
        }
        let Some(room) = &mut self.state.online.room else {
            return;
        };
        room.client.flush();
        // The car is taken from the session: the client forgets it when the race ends, which may
        // happen in the same update as the finish.
        if let Mode::Racing(session, results) = &mut self.mode
            && let Some(car) = session.entered_car()
        {
            results.save_confirmed(session, car, self.cli.record.as_deref(), &mut self.state);
        }
    }

    pub(super) fn give_up(&mut self) {
        if let Some(room) = &mut self.state.online.room {
            room.client.ask(Request::GiveUp);
        }
        self.show_lobby([]);
    }

    /// The status to show over the race, such as a stalled connection or whose car is being
    /// watched.
    pub(super) fn banner(&self) -> Option<Banner> {
        let session = self.mode.session()?;
        self.connection_banner(session)
            .or_else(|| self.role_banner(session))
    }

    /// Why an online race is not running normally, if it is not.
    fn connection_banner(&self, session: &Session) -> Option<Banner> {
        let RaceSource::Online(rollback) = &session.source else {
            return None;
        };
        let client = &self.room()?.client;
        if let Some(share) = client.catching_up(rollback) {
            Some(Banner::new(
                tr!(self.state, "Catching up"),
                tr!(
                    self.state,
                    "{percent}% of the race so far",
                    percent = (100.0 * share).round()
                ),
            ))
        } else if rollback.confirmed().ticks() == 0 {
            Some(Banner::new(
                tr!(self.state, "Waiting for players"),
                tr!(self.state, "The race starts when all have loaded it"),
            ))
        } else if client.is_stalled() || session.is_stalled() {
            Some(Banner::new(
                tr!(self.state, "Connection trouble"),
                tr!(self.state, "Nothing is coming from the host"),
            ))
        } else {
            None
        }
    }

    /// Whose car a spectator follows, or that the player's own has finished.
    fn role_banner(&self, session: &Session) -> Option<Banner> {
        let race = session.race();
        let car = &race.cars()[*session.seats.first()?];
        if !session.is_online() || race.phase() >= Phase::Finished {
            None
        } else if session.is_spectating() {
            let has_choice = race.setup().players.len() > 1;
            let note = if has_choice {
                tr!(self.state, "Left and right change the car")
            } else {
                ""
            };
            Some(Banner::new(
                tr!(self.state, "Watching {name}", name = &car.driver().name),
                note,
            ))
        } else if car.course().is_finished() {
            Some(Banner::new(
                tr!(self.state, "You have finished"),
                tr!(self.state, "Waiting for the others"),
            ))
        } else {
            None
        }
    }
}

/// Whether the player's own track and car race exactly as the host's do. A mod of the same name may
/// differ.
fn races_alike(own: &Install, hosts: &Install, setup: &RaceSetup) -> bool {
    let digest =
        |install| Race::load(install, setup, &mut Warnings::new()).map(|race| race.digest());
    digest(own).is_ok_and(|own| digest(hosts).is_ok_and(|hosts| hosts == own))
}
