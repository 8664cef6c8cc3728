//! Handles files that are dropped on the window or chosen in a picker: a copy of the game, a mod, a
//! ghost or a replay.

use std::path::{Path, PathBuf};

use rccars_formats::catalog::TrackId;
use rccars_fx::phrase;
use rccars_sim::Phase;

use super::mode::Mode;
use crate::files::has_extension;

use super::{Game, direct_race};
use crate::cli::Cli;
use crate::locate::install_near;
use crate::menu::Screen;
use crate::mods::{is_mod_file, is_mod_folder};
use crate::session::LoadPlan;
use crate::store::replays;
use crate::words;

/// The files of modelling programs that people may drop in place of an export.
const MODELS: [&str; 5] = ["blend", "fbx", "obj", "dae", "stl"];

/// A mod that has just been installed.
pub(super) struct InstalledMod {
    pub(super) dropped: PathBuf,
    /// Its path in the mods folder.
    pub(super) path: PathBuf,
}

impl Game {
    pub(super) fn handle_drop(&mut self, path: &Path) {
        if replays::is_replay(path) || replays::is_ghost(path) {
            if self.is_in_room() {
                return self.state.notices.warn(phrase!(
                    "Leave the room before you open a ghost or a replay."
                ));
            }
            return self.open_recording(path);
        }
        if self.is_in_room() {
            return self.state.notices.warn(phrase!(
                "Leave the room before you add a mod or change the game."
            ));
        }

        // A subfolder of the game may look like a mod. It counts as the game unless it has a
        // `mod.toml`.
        let is_mod =
            is_mod_folder(path) && (path.join("mod.toml").is_file() || install_near(path).is_err());
        if is_mod || is_mod_file(path) {
            self.watcher.install(path);
        } else if has_extension(path, &MODELS) {
            self.state.notices.warn(phrase!(
                "Export it as glTF 2.0, and drop the .glb file here."
            ));
        } else {
            self.change_game(path);
        }
    }

    /// Enables a newly installed mod and gives it the highest priority. It is shown once the
    /// content has been reloaded.
    pub(super) fn enable_installed_mod(&mut self, installed: InstalledMod) {
        let mods = &mut self.state.mods;
        if let Some(name) = mods
            .get(&installed.path)
            .and_then(|entry| entry.name.clone())
        {
            mods.turn(&name, true);
            mods.shift(&name, isize::MAX);
        }
        self.reloading.installed = Some(installed);
    }

    /// Starts a race on the mod's track if it has just one. Otherwise opens the mod's screen.
    pub(super) fn show_installed_mod(&mut self, installed: &InstalledMod) {
        let Some(entry) = self.state.mods.get(&installed.path).cloned() else {
            return;
        };
        let stem = installed
            .dropped
            .file_stem()
            .filter(|_| installed.dropped.is_file());
        let named = stem.and_then(|stem| TrackId::new(&stem.to_string_lossy()));
        let track = match &entry.tracks[..] {
            [only] => Some(only),
            several => several.iter().find(|&track| Some(track) == named.as_ref()),
        };
        if self.has_menus
            && !self.is_in_championship()
            && let Some(track) = track.or(entry.tracks.first())
        {
            self.state.profile_mut().choice.track = track.clone();
            self.state.save();
        }

        let is_being_raced = matches!(&self.mode, Mode::Racing(session, _)
            if Some(session.race().assets().id()) == track && session.race().phase() < Phase::Finished);
        match track {
            Some(_) if self.has_result_at_stake() && !is_being_raced => {
                self.state.notices.inform(phrase!(
                    "{name} is installed. After this race, it is under Quick race.",
                    name = entry.title
                ));
            }
            Some(track) if !is_being_raced => self.race_at_once(track),
            Some(_) | None => {
                self.state
                    .notices
                    .inform(phrase!("{name} is installed.", name = entry.title));
                if self.has_menus && matches!(self.mode, Mode::Menu) {
                    self.state.choices.text_page = 0;
                    self.show_screens([Screen::Mods, Screen::Mod(entry.path)]);
                }
            }
        }
    }

    fn race_at_once(&mut self, track: &TrackId) {
        let setup = if self.has_menus {
            self.close_race();
            self.show_screens([Screen::QuickRace]);
            self.state
                .race(rccars_sim::Mode::Quick)
                .map_err(words::of_refusal)
        } else {
            let cli = Cli {
                track: Some(track.clone()),
                ..self.cli.clone()
            };
            direct_race(&cli, &self.state).map_err(|error| words::of_error(&error))
        };
        match setup {
            Ok(setup) => self.load_draft(LoadPlan::Race(setup)),
            Err(reason) => self.state.notices.warn(reason),
        }
    }

    fn is_in_championship(&self) -> bool {
        matches!(&self.mode, Mode::Racing(session, _) if session.race().setup().mode == rccars_sim::Mode::Championship)
    }

    /// Whether replacing the race on the screen would lose a result that can count.
    pub(super) fn has_result_at_stake(&self) -> bool {
        let is_under_way = matches!(&self.mode, Mode::Racing(session, _)
            if session.race().phase() == Phase::Racing && !session.is_spliced);
        self.has_menus && (is_under_way || self.is_in_championship())
    }
}
