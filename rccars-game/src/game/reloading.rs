//! Keeping the content, the careers and the race in step with the mods, without a restart.

use anyhow::Result;
use rccars_formats::catalog::TrackId;
use rccars_fx::phrase;
use rccars_sim::{Phase, RaceSetup};

use super::Game;
use super::dropping::InstalledMod;
use super::mode::Mode;
use crate::content::Content;
use crate::menu::Screen;
use crate::mods::{self, Inspections, WatcherEvent};
use crate::notices::Notices;
use crate::session::{Freshness, LoadPlan, Rebuilt};
use crate::store::Saves;
use crate::task::Task;

/// The reloads that are in progress on other threads.
#[derive(Default)]
pub(super) struct Reloading {
    /// The content that is being loaded, and the revision of the mods that it is for.
    content: Option<(u64, Task<Content>)>,
    /// Whether the mods have changed since the careers were opened.
    are_saves_stale: bool,
    /// The search for the careers that belong to the present mods.
    saves: Option<Task<(Saves, Notices)>>,
    /// The rebuild of the race on the screen.
    race: Option<Task<Result<Rebuilt>>>,
    pub(super) installed: Option<InstalledMod>,
    /// A race whose track did not compile, to be tried again after the next save.
    pub(super) retry: Option<RaceSetup>,
    /// The error of the last rebuild. The race on the screen is then the one from before it.
    pub(super) fault: Option<String>,
}

impl Reloading {
    /// Drops all that concerns the race on the screen.
    pub(super) fn forget_race(&mut self) {
        self.race = None;
        self.retry = None;
        self.fault = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.content.is_some() || self.saves.is_some() || self.race.is_some()
    }
}

impl Game {
    pub(super) fn update_mods(&mut self) {
        while let Some(report) = self.watcher.next_report() {
            match report {
                WatcherEvent::Listing(entries) => self
                    .state
                    .mods
                    .set_entries(entries, &mut self.state.notices),
                WatcherEvent::Installed { dropped, path } => {
                    self.enable_installed_mod(InstalledMod { dropped, path })
                }
                WatcherEvent::Notices(notices) => self.state.notices.append(notices),
            }
            self.state.save();
            self.refresh_menus();
        }
        // The content must not change during a load or in a room.
        if self.is_loading() || self.is_in_room() || !self.update_content() {
            return;
        }
        if let Some(installed) = self.reloading.installed.take() {
            self.show_installed_mod(&installed);
        }
        match self.mode {
            Mode::Menu => {
                self.update_saves();
                self.inspect_tracks();
            }
            Mode::Racing(..) => self.update_race(),
            Mode::Lobby(_) | Mode::Loading { .. } | Mode::Watching(_) => {}
        }
    }

    /// Reloads the content if the mods have changed. Returns whether it is up to date.
    fn update_content(&mut self) -> bool {
        let revision = mods::revision(self.state.mods.enabled());
        let work = &mut self.reloading.content;
        work.take_if(|(begun_for, _)| *begun_for != revision);
        if revision == self.state.content.revision {
            return true;
        }
        let (_, task) = work.get_or_insert_with(|| {
            let content = self.state.content.clone();
            let mods = self.state.mods.enabled().cloned().collect();
            (revision, Task::start(move || content.with_layers(mods)))
        });
        let Some(content) = task.poll().take() else {
            return false;
        };
        *work = None;
        // The player may have chosen another language meanwhile.
        let is_usable = content.language == self.state.content.language;
        if is_usable {
            self.adopt_content(content);
        }
        is_usable && !self.is_loading()
    }

    fn adopt_content(&mut self, mut content: Content) {
        let state = &mut self.state;
        self.sound.reload(&content.install, &state.content.install);
        // Prizes and prices change only together with the careers that they belong to.
        content.rules.championship = state.content.rules.championship.clone();
        content.rules.garage = state.content.rules.garage.clone();
        state.content = content;
        state.inspections = Inspections::default();
        if !self.has_menus {
            state.saves = state.saves.clone().with_unsurveyed_mods(&state.content);
        }
        self.reloading.are_saves_stale = self.has_menus;
        self.reloading.saves = None;
        self.reloading.race = None;
        if let Some(session) = self.mode.session_mut() {
            session.freshness = Freshness::Stale;
        }
        self.view.refresh();
        self.refresh_menus();

        let shows_fault = matches!(self.main_menu.screen(), Screen::Fault { .. });
        if let Some(setup) = self.reloading.retry.take()
            && self.reloading.installed.is_none()
            && (shows_fault || !self.has_menus)
        {
            self.main_menu.close_fault(&self.state);
            self.load_draft(LoadPlan::Race(setup));
            // The race starts paused, because the player is still in the editor.
            self.interrupt();
        }
    }

    /// Switches to the careers that belong to the present mods. A race that is loading does this
    /// for itself.
    fn update_saves(&mut self) {
        if !self.reloading.are_saves_stale {
            return;
        }
        let task = self.reloading.saves.get_or_insert_with(|| {
            let data = self.state.folders.data().to_owned();
            let content = self.state.content.clone();
            Task::start(move || {
                let mut notices = Notices::default();
                (Saves::find(&data, &content, &mut notices), notices)
            })
        });
        if let Some((saves, notices)) = task.poll().take() {
            self.reloading.saves = None;
            self.reloading.are_saves_stale = false;
            self.state.notices.append(notices);
            self.state.switch_saves(saves);
            self.refresh_menus();
        }
    }

    /// Compiles the added tracks that the current menu screen shows, to learn their errors and
    /// notes.
    fn inspect_tracks(&mut self) {
        let state = &mut self.state;
        let screen = self.main_menu.screen();
        let is_listed = |entry: &&mods::ModEntry| match screen {
            Screen::Mod(path) => entry.path == *path,
            other => *other == Screen::Mods,
        };
        let chosen = state.track().id.clone();
        let listed = state.mods.all().iter().filter(is_listed);
        let is_reviewed = state
            .inspections
            .review(&state.content.install, listed.clone());
        let tracks = listed.flat_map(|entry| &entry.tracks).chain([&chosen]);
        let tracks = tracks.filter(|track| state.content.track(track).is_some());
        if state.inspections.advance(&state.content.install, tracks) || is_reviewed {
            self.refresh_menus();
        }
    }

    /// Rebuilds the race on the screen if its mods have changed, and swaps the new one in when it
    /// is ready.
    fn update_race(&mut self) {
        let Mode::Racing(session, results) = &mut self.mode else {
            return;
        };
        let race = session.race();
        if session.freshness == Freshness::Current
            || race.setup().mode == rccars_sim::Mode::Championship
            || race.phase() >= Phase::Finished
        {
            self.reloading.race = None;
            return;
        }
        let state = &mut self.state;
        let task = self
            .reloading
            .race
            .get_or_insert_with(|| session.start_rebuild(state, self.sound.bank()));
        let Some(result) = task.poll().take() else {
            return;
        };
        self.reloading.race = None;
        let mut rebuilt = match result {
            Ok(rebuilt) => rebuilt,
            Err(error) => {
                log::warn!("{error:#}");
                session.freshness = Freshness::Current;
                self.reloading.fault = Some(rebuild_fault(
                    &error,
                    &state.content,
                    session.race().assets().id(),
                ));
                return;
            }
        };
        self.reloading.fault = None;
        state.notices.append(std::mem::take(&mut rebuilt.notices));
        if !rebuilt.has_same_rules && !session.is_spliced {
            results.save_replay(session, self.cli.record.as_deref(), state);
            if self.has_menus {
                state.notices.inform(phrase!("A mod has changed this race, so it sets no more records. \"Race again\" starts one that does."));
            }
        }
        let track = session.race().assets().id().clone();
        session.adopt(rebuilt);
        if session.freshness == Freshness::Current
            && let Some(track) = state.content.track(&track)
        {
            self.sound.play_music_of(track);
        }
        if self.has_menus {
            session.show_face(state);
        }
        let kind = if session.freshness == Freshness::Draft {
            "a draft of "
        } else {
            ""
        };
        log::info!("swapped in {kind}{track}");
    }
}

/// What to show when the race on `track` could not be rebuilt. If the track is gone because its mod
/// no longer opens, that mod's error says more than the rebuild's `error`.
fn rebuild_fault(error: &anyhow::Error, content: &Content, track: &TrackId) -> String {
    if content.track(track).is_none()
        && let Some(cause) = content
            .layers
            .iter()
            .find_map(|entry| entry.opened.as_ref().err())
    {
        return cause.to_string();
    }
    format!("{error:#}")
}
