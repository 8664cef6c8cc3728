//! An episode as a replay to watch and a ghost to race.

use std::path::Path;

use rccars_formats::{Error, Result, install_containing, write_atomically};

use super::Env;
use crate::Ghost;
use crate::replay::{Fidelity, Playback, Recorder, Replay};

impl Env {
    /// The episode so far as a replay. This simulates it again.
    pub fn replay(&self) -> Replay {
        let mut race = self.opening();
        let mut recorder = Recorder::new(&race);
        for input in self.inputs() {
            recorder.step(&mut race, &input);
        }
        recorder.replay(&race)
    }

    /// The episode's quickest lap as a ghost with the player's name. There is none before the first lap
    /// is complete, or after a start at [any checkpoint](super::Start::AnyCheckpoint).
    pub fn ghost(&self) -> Option<Ghost> {
        Playback::new(self.replay(), self.opening(), Fidelity::Simulated).best_lap()
    }

    /// Writes the [`replay`](Self::replay) to a file, whose name should end in `.rcreplay`.
    ///
    /// # Errors
    /// If the file cannot be written, or is in a game's folder.
    pub fn save_replay(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), &self.replay().to_bytes())
    }

    /// Writes the [`ghost`](Self::ghost) to a file, whose name should end in `.rcghost`.
    ///
    /// # Errors
    /// If there is no ghost, or the file cannot be written or is in a game's folder.
    pub fn save_ghost(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let ghost = self.ghost().ok_or_else(|| {
            Error::invalid(
                "the episode gives no ghost; it must start from the grid and complete a lap",
            )
            .in_file(path.display())
        })?;
        save(path, &ghost.to_bytes())
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(game) = install_containing(path) {
        let error = Error::invalid(format_args!(
            "it is inside the game folder {}, which is never written to; choose another folder",
            game.display()
        ));
        return Err(error.in_file(path.display()));
    }
    write_atomically(path, bytes)
}
