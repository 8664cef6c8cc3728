//! Watching, racing and keeping replays and ghosts.

use std::path::Path;

use anyhow::{Result, anyhow};
use rccars_formats::read_at_most;
use rccars_fx::phrase;

use rccars_sim::replay::Replay;

use super::Game;
use crate::menu::{Recording, ReplayUse, Screen};
use crate::session::{LoadPlan, Session};
use crate::store::replays;
use crate::words;

impl Game {
    /// Races a dropped ghost. A dropped replay gets a screen that offers to watch, race or keep it.
    pub(super) fn open_recording(&mut self, path: &Path) {
        if self.has_result_at_stake() {
            return self.state.notices.warn(phrase!(
                "Finish or leave this race, and then drop the file again."
            ));
        }
        if replays::is_ghost(path) {
            self.race_file(path);
        } else if let Err(error) = replays::read(path) {
            self.state.notices.warn(words::of_unread_replay(&error));
        } else if self.has_menus {
            self.close_race();
            self.show_screens([Screen::Replays, Screen::ReplayFile(path.to_owned())]);
        } else {
            self.use_replay(&Recording::File(path.to_owned()), ReplayUse::Watch);
        }
    }

    pub(super) fn use_replay(&mut self, recording: &Recording, purpose: ReplayUse) {
        let replay = match self.replay_of(recording) {
            Ok(replay) => replay,
            Err(error) => return self.state.notices.warn(words::of_unread_replay(&error)),
        };
        match purpose {
            ReplayUse::Watch => self.load(LoadPlan::Replay(Box::new(replay))),
            ReplayUse::Race => self.challenge(replay.to_bytes()),
            ReplayUse::Keep => {
                match replays::keep(&self.state.folders.replays(), &replay) {
                    Ok(()) => self.state.notices.inform(phrase!(
                        "The replay is kept under Replays in the main menu."
                    )),
                    Err(error) => self.state.notices.warn(words::of_error(&error)),
                }
                self.refresh_menus();
            }
        }
    }

    /// Starts a race against the ghost or the replay at `path`.
    pub(super) fn race_file(&mut self, path: &Path) {
        match read_at_most(path, Replay::MAX_BYTES) {
            Ok(file) => self.challenge(file),
            Err(error) => self.state.notices.warn(error.to_string()),
        }
    }

    fn replay_of(&self, recording: &Recording) -> Result<Replay> {
        match recording {
            Recording::File(path) => replays::read(path),
            Recording::Last => {
                let last = self.state.saves.last_replay();
                replays::read(&replays::latest(&last).unwrap_or(last))
            }
            Recording::Showing => {
                let replay = self.mode.session().and_then(Session::replay);
                replay.ok_or_else(|| {
                    anyhow!(phrase!("A mod has changed this race, so it has no replay."))
                })
            }
        }
    }

    /// Starts a race against the ghost or the replay in `file`.
    fn challenge(&mut self, file: Vec<u8>) {
        let player = self
            .state
            .player_setup(rccars_sim::Mode::Quick)
            .unwrap_or_default();
        self.load(LoadPlan::Challenge { file, player });
    }
}
