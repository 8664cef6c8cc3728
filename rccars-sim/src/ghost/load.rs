//! Getting a ghost that fits an install: from a ghost's or a replay's file, or from the original's records.

use std::sync::Arc;

use rccars_formats::catalog::{CarModel, TrackId, TrackSlot};
use rccars_formats::script::Script;
use rccars_formats::{Error, Install, Warnings};

use super::file::{parse_lap, track_id};
use super::{Ghost, Venue};
use crate::replay::{Playback, Replay};
use crate::{Assets, FileError, Scenes};

/// Why a file gives no ghost to race.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum GhostError {
    /// It is neither a ghost nor a replay.
    #[error("it is neither an rccars ghost nor a replay")]
    WrongKind,
    /// It is damaged, or from a newer version.
    #[error(transparent)]
    File(#[from] FileError),
    /// The install has no track of that name.
    #[error("it was driven on the track {0}, which is not installed; add the mod that has it")]
    NotInstalled(TrackId),
    /// The install's track of that name has other ground or another route.
    #[error(
        "it was driven on another course of the track {0}; use the game and the mods that it was made with"
    )]
    OtherCourse(TrackId),
    /// It is an old ghost that does not name its track, and it fits none of the install's.
    #[error(
        "it fits none of the installed tracks; use the game and the mods that it was made with"
    )]
    UnknownTrack,
    /// It is a replay in which no player completes a lap without a developer's help.
    #[error("no player completes a lap in it")]
    NoLap,
    /// Its track or its race cannot be loaded.
    #[error(transparent)]
    Load(#[from] Error),
}

crate::error::debug_as_display!(GhostError);

impl Ghost {
    /// The ghosts that the original game has left in the install for `track`, one for each model
    /// at most. One that cannot be read is left out, with a warning.
    pub fn import(install: &Install, track: TrackSlot, warnings: &mut Warnings) -> Vec<Self> {
        let number = track.number();
        let layouts = Script::load_or_empty(install, "ailayouts", warnings);
        let folder = layouts.text(&format!("AIRace{number}"), "GhostPath");
        let folder = folder.map_or_else(|| format!("track{number}"), str::to_owned);
        let import = |model: CarModel| {
            let path = format!(
                "GhostRecords/{folder}/Track{number}_Car{}.scg",
                model.number()
            );
            let drive = install
                .contains(&path)
                .then(|| install.parse(&path, parse_lap))?;
            let mut drive = warnings.or_warn(drive, "racing without that ghost")?;
            drive.car = model;
            let venue = Venue {
                track: Some(track.into()),
                ..Venue::default()
            };
            Some(Self::new(drive, 0, venue))
        };
        CarModel::ALL.into_iter().filter_map(import).collect()
    }

    /// The lap in a ghost's file, or the best lap of a player in a replay's. The ghost fits the install's
    /// [`track`](Self::track), which is then always known. This loads that track, so do not call it from the
    /// frame loop.
    ///
    /// # Errors
    /// If the file is neither, is damaged, has no lap, or is for a track or a course that the install lacks.
    pub fn from_file(
        install: &Install,
        bytes: &[u8],
        warnings: &mut Warnings,
    ) -> Result<Self, GhostError> {
        Self::from_file_accepting(install, bytes, |_| Vec::new(), warnings)
    }

    /// Like [`from_file`](Self::from_file), where each track [also accepts](Assets::also_accepting) the
    /// fingerprints that `also_accepted` gives for it. Race the ghost on assets that accept the same.
    ///
    /// # Errors
    /// As for `from_file`.
    pub fn from_file_accepting(
        install: &Install,
        bytes: &[u8],
        also_accepted: impl Fn(&TrackId) -> Vec<u64>,
        warnings: &mut Warnings,
    ) -> Result<Self, GhostError> {
        let tracks = Tracks {
            install,
            also_accepted: &also_accepted,
        };
        match Self::from_bytes(bytes) {
            Err(FileError::WrongKind { .. }) => {}
            ghost => return tracks.place(ghost?, warnings),
        }
        match Replay::from_bytes(bytes) {
            Err(FileError::WrongKind { .. }) => Err(GhostError::WrongKind),
            replay => tracks.best_lap(replay?, warnings),
        }
    }
}

/// The tracks that a file may be for.
struct Tracks<'a> {
    install: &'a Install,
    also_accepted: &'a dyn Fn(&TrackId) -> Vec<u64>,
}

impl Tracks<'_> {
    fn load(
        &self,
        track: &TrackId,
        warnings: &mut Warnings,
    ) -> Result<(Scenes, Assets), GhostError> {
        if !self.install.tracks().contains(track) {
            return Err(GhostError::NotInstalled(track.clone()));
        }
        let scenes = Scenes::load(self.install, track.name())?;
        let assets = Assets::from_scenes(self.install, &scenes, warnings)?;
        Ok((scenes, assets.also_accepting(&(self.also_accepted)(track))))
    }

    /// Checks that `ghost` fits its track. A ghost that names no track is given the one that it fits.
    fn place(&self, mut ghost: Ghost, warnings: &mut Warnings) -> Result<Ghost, GhostError> {
        if let Some(track) = ghost.track() {
            let (_, assets) = self.load(track, warnings)?;
            if !ghost.fits(&assets) {
                return Err(GhostError::OtherCourse(track.clone()));
            }
            return Ok(ghost);
        }
        // Without a stamp it would fit any track.
        if ghost.venue.stamp.is_none() {
            return Err(GhostError::UnknownTrack);
        }
        let fits = |track: &TrackId| {
            self.load(track, &mut Warnings::new())
                .is_ok_and(|(_, assets)| ghost.fits(&assets))
        };
        let track = self.install.tracks().into_iter().find(fits);
        ghost.venue.track = Some(track.ok_or(GhostError::UnknownTrack)?);
        Ok(ghost)
    }

    fn best_lap(&self, replay: Replay, warnings: &mut Warnings) -> Result<Ghost, GhostError> {
        let track = track_id(&replay.setup().track)?;
        let (scenes, assets) = self.load(&track, warnings)?;
        if !replay.fits(&assets) {
            return Err(GhostError::OtherCourse(track));
        }
        let playback =
            Playback::on_track(self.install, &scenes, Arc::new(assets), replay, warnings)?;
        playback.best_lap().ok_or(GhostError::NoLap)
    }
}
