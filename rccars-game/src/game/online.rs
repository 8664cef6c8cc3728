//! Entering a room, following what happens in it, and leaving it.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use rccars_fx::phrase;
use rccars_fx::ui::Phrase;
use rccars_net::{Event, HostEvent, Notice, Results};
use rccars_sim::replay::Replay;

use super::Game;
use super::mode::Mode;
use crate::diagnostics;
use crate::menu::{Menu, RoomScreen, Screen};
use crate::online::network::{self, Browser};
use crate::online::{Room, RoomTarget, Standings};
use crate::store::Opponents;
use crate::store::replays::{self, Earlier};
use crate::words;

impl Game {
    /// Hosts or joins as the command line says, if it does.
    pub(super) fn enter_named_room(&mut self) -> Result<()> {
        let target = match (self.cli.host, &self.cli.join) {
            (Some(reach), _) => RoomTarget::Host(reach),
            (None, Some(code)) => {
                network::check_invite(code).context("--join")?;
                RoomTarget::Invite(code.clone())
            }
            (None, None) => return Ok(()),
        };
        self.apply_room_flags()?;
        self.adopt_room(Room::enter(target, &self.state)?);
        Ok(())
    }

    /// Copies the command line's track, car, laps and opponents into the online options.
    fn apply_room_flags(&mut self) -> Result<()> {
        let cli = &self.cli;
        let state = &mut self.state;
        if cli.track.is_some() {
            let race = super::direct_race(cli, state)?;
            let suggested = cli
                .track
                .as_ref()
                .and_then(|track| state.content.track(track)?.laps);
            state.options.online.track = race.track;
            if suggested.is_some() {
                state.options.online.laps.0 = race.laps;
            }
        }
        let online = &mut state.options.online;
        if let Some(car) = cli.car {
            // A guest's car may be one that only the host has.
            let is_known = car
                .added()
                .is_none_or(|name| state.content.rules.added_car(name).is_some());
            ensure!(
                is_known || cli.host.is_none(),
                "this install has no car {car}"
            );
            online.car = car.to_string();
        }
        online.laps.0 = cli.laps.unwrap_or(online.laps.0);
        if let Some(opponents) = cli.opponents {
            online.opponents = Opponents::of(opponents.0);
        }
        Ok(())
    }

    pub(super) fn enter_room(&mut self, target: RoomTarget) {
        match Room::enter(target.clone(), &self.state) {
            Ok(room) => self.adopt_room(room),
            Err(error) => self.show_disconnected(&words::of_error(&error), target),
        }
    }

    /// Makes `room` the current one, and opens its lobby.
    pub(super) fn adopt_room(&mut self, room: Room) {
        self.state.online.room = Some(room);
        self.show_screens([Screen::Online]);
        self.show_lobby([]);
    }

    pub(super) fn leave_room(&mut self) {
        self.close_race();
        // The menus must forget the pictures of the host's tracks and cars.
        if let Some(room) = self.state.online.room.take()
            && room.content().is_some()
        {
            self.view.reset();
        }
        self.refresh_menus();
    }

    /// Ends any race, and opens `screens` in turn from the lobby.
    pub(super) fn show_lobby(&mut self, screens: impl IntoIterator<Item = Screen>) {
        self.close_race();
        self.stop_typing();
        let mut menu = Menu::new(Screen::Room(RoomScreen::Lobby), &self.state);
        for screen in screens {
            menu.open(screen, &self.state);
        }
        self.mode = Mode::Lobby(Box::new(menu));
    }

    pub(super) fn find_games(&mut self) {
        match Browser::start(&self.state) {
            Ok(browser) => {
                self.state.online.browser = Some(browser);
                self.main_menu.open(Screen::Lan, &self.state);
            }
            Err(error) => self.state.notices.warn(words::of_error(&error)),
        }
    }

    /// Handles the closing of the window. A host with guests is first asked to confirm; closing
    /// again quits.
    pub(crate) fn ask_to_close(&mut self) {
        let question = Screen::Room(RoomScreen::Close { quits: true });
        let has_guests = self.room().is_some_and(Room::has_guests);
        if has_guests && !self.is_loading() {
            self.stop_typing();
            self.open_pause_menu();
            if let Some(menu) = self.mode.menu_mut()
                && *menu.screen() != question
            {
                return menu.open(question, &self.state);
            }
        }
        self.requests.exit.get_or_insert(Ok(()));
    }

    pub(super) fn room(&self) -> Option<&Room> {
        self.state.online.room.as_ref()
    }

    fn room_mut(&mut self) -> Option<&mut Room> {
        self.state.online.room.as_mut()
    }

    pub(crate) fn is_in_room(&self) -> bool {
        self.state.online.room.is_some()
    }

    /// Handles all that has arrived from the network. It must run on every update, whatever is
    /// showing.
    pub(super) fn update_network(&mut self) {
        if *self.main_menu.screen() == Screen::Lan {
            self.main_menu.refresh(&self.state);
        } else {
            self.state.online.browser = None;
        }
        if !self.is_in_room() {
            return;
        }
        let entry = self.state.wanted_entry();
        let settings = self.state.wanted_settings();
        if let Some(room) = &mut self.state.online.room {
            room.send_choices(entry, settings);
            let was_in = room.client.me().is_some();
            room.client.update();
            if !was_in && room.client.me().is_some() {
                log::info!("in the lobby");
            }
            room.log_readiness();
            if room.update_content(&self.state.content) {
                self.view.refresh();
            }
        }
        self.poll_room_opening();
        while let Some(event) = self.room().and_then(Room::next_host_event) {
            self.handle_host_event(event);
        }
        while let Some(event) = self.room_mut().and_then(|room| room.client.next_event()) {
            self.handle_client_event(event);
        }
        if let Some(menu) = self.mode.menu_mut()
            && matches!(menu.screen(), Screen::Room(_))
        {
            menu.refresh(&self.state);
        }
    }

    /// Reports whether a hosted room has opened, once that is known.
    fn poll_room_opening(&mut self) {
        match self.room_mut().and_then(Room::take_opening) {
            None => {}
            Some(Ok(invite)) => {
                // The invite is a secret, so it stays out of the log.
                if self.cli.host.is_some() {
                    let _ = writeln!(io::stdout(), "invite: {invite}");
                }
                log::info!("the room is open");
            }
            Some(Err(error)) => self.disconnect(&words::of_error(&error)),
        }
    }

    fn handle_host_event(&mut self, event: HostEvent) {
        match event {
            HostEvent::Notice(Notice::Said(..)) => {}
            HostEvent::Notice(notice) => log::info!("{notice}"),
            HostEvent::LoadFailed(reason) => self.state.notices.warn(reason),
            HostEvent::OutOfStep(replay) => {
                let place = self.save_mismatch(*replay, "host");
                self.state.notices.warn(phrase!(
                    "A guest's race no longer matches yours. Please send us its replay, {file}",
                    file = place
                ));
            }
            // The other events are about races, which the host's own client reports as any guest's
            // does.
            _ => {}
        }
    }

    fn handle_client_event(&mut self, event: Event) {
        let Some(room) = &mut self.state.online.room else {
            return;
        };
        let catalogue = self.state.content.catalogue();
        match event {
            Event::Notice(notice) => room.chat.add_notice(&notice, catalogue),
            Event::Load(card) => self.load_online(&card),
            Event::RaceOver(results) => self.show_results(&results),
            Event::OutOfStep { host_checksum } => self.show_mismatch(host_checksum),
            Event::SitsOut(reason) => {
                log::warn!("{reason}");
                room.chat
                    .add_news(words::of_other_data(&reason).translated(catalogue));
            }
            Event::Left(failure) => self.disconnect(&words::of_failure(&failure)),
            unknown => log::debug!("{unknown:?} is not shown"),
        }
    }

    fn show_results(&mut self, results: &Results) {
        let Some(room) = &self.state.online.room else {
            return;
        };
        let race = self.mode.session().map(|session| session.confirmed_race());
        let standings = Standings::new(results, race, room, self.state.shown_content());
        standings.log();
        log::info!("checksum: {:016x}", results.checksum);
        if let Some(room) = &mut self.state.online.room {
            room.standings = Some(standings.clone());
        }
        // A player who is typing, or is on another screen of the lobby, is not interrupted.
        let is_busy = matches!(&self.mode, Mode::Lobby(menu) if self.is_typing() || *menu.screen() != Screen::Room(RoomScreen::Lobby));
        if !is_busy {
            self.show_lobby([Screen::Standings(standings)]);
        }
    }

    /// Saves the replay of a race that is out of step with the host's, and tells the player.
    fn show_mismatch(&mut self, host_checksum: u64) {
        let session = self.mode.session();
        let Some(replay) = session.and_then(|session| session.source.recording()) else {
            return;
        };
        let ending = replay.ending().clone();
        let message = phrase!(
            "Your race no longer matches the host's: after tick {tick} its checksum is {own}, and the host's {hosts}. That is a fault in rccars.\n\nPlease send us its replay, {file}",
            tick = ending.ticks,
            own = format!("{:016x}", ending.state_hash),
            hosts = format!("{host_checksum:016x}"),
            file = self.save_mismatch(replay, "guest")
        );
        log::warn!("{}", message.to_string().replace("\n\n", " "));
        let message = message.translated(self.state.catalogue());
        self.show_lobby([Screen::Room(RoomScreen::OutOfStep(message))]);
    }

    /// Saves a replay under a name that no later race takes. Returns its path.
    fn save_mismatch(&self, replay: Replay, role: &str) -> String {
        let name = format!("{}-{role}.{}", diagnostics::timestamp(), Replay::EXTENSION);
        let path = self.state.folders.mismatches().join(name);
        let place = path.display().to_string();
        replays::save(replay, path, Earlier::Keep, &self.state.saver);
        place
    }

    /// Leaves the room, and shows `message` as the reason.
    pub(super) fn disconnect(&mut self, message: &Phrase) {
        let Some(target) = self.room().map(|room| room.target.clone()) else {
            return;
        };
        // A server may close right after its last race. The results of that race then stay on the
        // screen.
        let results = self.mode.menu_mut().map(|menu| menu.screen().clone());
        self.leave_room();
        self.show_disconnected(message, target);
        if let Some(results @ Screen::Standings(_)) = results {
            self.main_menu.open(results, &self.state);
        }
    }

    fn show_disconnected(&mut self, message: &Phrase, target: RoomTarget) {
        log::warn!("{message}");
        let message = message.translated(self.state.catalogue());
        self.state.choices.text_page = 0;
        self.show_screens([Screen::Online, Screen::Disconnected { message, target }]);
    }
}
