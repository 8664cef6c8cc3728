//! A lap to race against, and its files.

use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarModel, CarName, TrackId, TrackSlot};
use rccars_formats::recording::{Drive, Frame};
use rccars_formats::script::Script;
use rccars_formats::{Error, Install, Warnings};
use rccars_physics::Upgrades;
use serde::{Deserialize, Serialize};

use crate::lineage::TrackStamp;
use crate::recorded::check_frames;
use crate::replay::{Playback, Replay};
use crate::stored::{Envelope, FileError, car_name, name};
use crate::{Assets, PAINTS, RaceCar, RaceSetup, Scenes};

const ENVELOPE: Envelope = Envelope {
    kind: "ghost",
    signature: *b"RCGHOST\0",
    version: 3,
};

/// One lap from line to line. Clones share the frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    drive: Arc<Drive>,
    paint: u8,
    venue: Venue,
    added: Option<CarName>,
    name: Arc<str>,
}

/// Where a lap was driven.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Venue {
    /// The original's files do not say which data they are for.
    pub(crate) stamp: Option<TrackStamp>,
    /// Files before version 3 do not name their track.
    pub(crate) track: Option<TrackId>,
    pub(crate) is_mirrored: bool,
}

impl Venue {
    pub(crate) fn of(assets: &Assets, setup: &RaceSetup) -> Self {
        Self {
            stamp: Some(assets.lineage().stamp()),
            track: Some(assets.id().clone()),
            is_mirrored: setup.is_mirrored,
        }
    }
}

/// Why a file gives no ghost to race.
#[derive(Clone, Debug, thiserror::Error)]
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

/// Version 2 has no details. In version 1 the stamp is a `u64` too, and there is no added car.
#[derive(Serialize, Deserialize)]
struct StoredGhost<Stamp = TrackStamp, Added = Option<String>, More = Details> {
    stamp: Option<Stamp>,
    paint: u8,
    /// In the original's format.
    drive: Vec<u8>,
    added_car: Added,
    details: More,
}

#[derive(Default, Serialize, Deserialize)]
struct Details {
    track: Option<String>,
    is_mirrored: bool,
    #[serde(deserialize_with = "name")]
    name: String,
}

impl Ghost {
    /// The extension of its files.
    pub const EXTENSION: &str = "rcghost";

    pub(crate) fn new(drive: Drive, paint: u8, venue: Venue) -> Self {
        Self {
            drive: Arc::new(drive),
            paint: paint % PAINTS,
            venue,
            added: None,
            name: "".into(),
        }
    }

    /// The lap that `car` has driven through these `frames`.
    pub(crate) fn driven_by(car: &RaceCar, frames: Vec<Frame>, paint: u8, venue: Venue) -> Self {
        let mut drive = Drive::new(car.model(), frames);
        let parts = car.upgrades();
        drive.upgrades = [parts.booster, parts.resonator, parts.tyres];
        Self::new(drive, paint, venue)
            .in_added_car(car.id().added())
            .named(&car.driver().name)
    }

    /// The same lap, played faster or slower so that it takes `seconds`.
    pub(crate) fn stretched_to(mut self, seconds: f32) -> Self {
        let lap_time = self.lap_time();
        for frame in &mut Arc::make_mut(&mut self.drive).frames {
            frame.time = frame.time / lap_time * seconds;
            frame.velocity = frame.velocity.map(|part| part * lap_time / seconds);
        }
        self
    }

    /// The same lap under another [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    /// The same lap as one of this added car, or with `None` as one of its chassis.
    pub(crate) fn in_added_car(self, added: Option<CarName>) -> Self {
        Self { added, ..self }
    }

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

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// If it is no ghost, a damaged one, or one from a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let stored: StoredGhost = ENVELOPE.open(
            bytes,
            |first: StoredGhost<u64, (), ()>| StoredGhost {
                stamp: first.stamp.map(TrackStamp::from),
                paint: first.paint,
                drive: first.drive,
                added_car: None::<String>,
                details: (),
            },
            |second| StoredGhost {
                stamp: second.stamp,
                paint: second.paint,
                drive: second.drive,
                added_car: second.added_car,
                details: Details::default(),
            },
        )?;
        let drive = parse_lap(&stored.drive).map_err(FileError::damaged)?;
        let added = stored.added_car.as_deref().map(car_name).transpose()?;
        let Details {
            track,
            is_mirrored,
            name,
        } = stored.details;
        let venue = Venue {
            stamp: stored.stamp,
            track: track.as_deref().map(track_id).transpose()?,
            is_mirrored,
        };
        Ok(Self::new(drive, stored.paint, venue)
            .in_added_car(added)
            .named(&name))
    }

    /// The lap in a ghost's file, or the best lap of a player in a replay's. It fits the install's
    /// [`track`](Self::track), which is then always known. This loads that track, so keep it off the frame loop.
    ///
    /// # Errors
    /// If the file is neither, is damaged, has no lap, or is for a track or a course that the install lacks.
    pub fn from_file(
        install: &Install,
        bytes: &[u8],
        warnings: &mut Warnings,
    ) -> Result<Self, GhostError> {
        let replay = match Self::from_bytes(bytes) {
            Err(FileError::WrongKind { .. }) => match Replay::from_bytes(bytes) {
                Err(FileError::WrongKind { .. }) => return Err(GhostError::WrongKind),
                replay => replay?,
            },
            ghost => return ghost?.placed_in(install, warnings),
        };
        let track = track_id(&replay.setup().track)?;
        let (scenes, assets) = load_track(install, &track, warnings)?;
        if !replay.fits(&assets) {
            return Err(GhostError::OtherCourse(track));
        }
        let playback = Playback::on_track(install, &scenes, Arc::new(assets), replay, warnings)?;
        playback.best_lap().ok_or(GhostError::NoLap)
    }

    /// The ghost with the name of the track that it fits.
    fn placed_in(mut self, install: &Install, warnings: &mut Warnings) -> Result<Self, GhostError> {
        if let Some(track) = &self.venue.track {
            let (_, assets) = load_track(install, track, warnings)?;
            if !self.fits(&assets) {
                return Err(GhostError::OtherCourse(track.clone()));
            }
            return Ok(self);
        }
        let is_its = |track: &TrackId| {
            self.venue.stamp.is_some()
                && load_track(install, track, &mut Warnings::new())
                    .is_ok_and(|(_, assets)| self.fits(&assets))
        };
        let track = install.tracks().into_iter().find(is_its);
        self.venue.track = Some(track.ok_or(GhostError::UnknownTrack)?);
        Ok(self)
    }

    /// The ghost as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let drive = self
            .drive
            .to_bytes()
            .expect("a ghost's loop starts at its first frame");
        ENVELOPE.seal(&StoredGhost {
            stamp: self.venue.stamp,
            paint: self.paint,
            drive,
            added_car: self.added.map(|name| name.to_string()),
            details: Details {
                track: self.track().map(TrackId::to_string),
                is_mirrored: self.is_mirrored(),
                name: self.name().into(),
            },
        })
    }

    /// Whether it was driven on this track, as far as it can tell.
    pub fn fits(&self, assets: &Assets) -> bool {
        match self.venue.stamp {
            Some(stamp) => assets.lineage().accepts(stamp),
            None => self.track().is_none_or(|track| track == assets.id()),
        }
    }

    /// The track that it was driven on, unless its file is too old to say.
    pub fn track(&self) -> Option<&TrackId> {
        self.venue.track.as_ref()
    }

    /// Whether it was driven in a [mirrored](RaceSetup::is_mirrored) race.
    pub fn is_mirrored(&self) -> bool {
        self.venue.is_mirrored
    }

    /// Who drove it. It is empty if that is not known.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The car that drove it, retail or added.
    pub fn car(&self) -> CarId {
        self.added.map_or(self.model().into(), CarId::Added)
    }

    /// The retail car that drove it, or the chassis of the added one.
    pub fn model(&self) -> CarModel {
        self.drive.car
    }

    /// That car's parts.
    pub(crate) fn upgrades(&self) -> Upgrades {
        let [booster, resonator, tyres] = self.drive.upgrades;
        Upgrades {
            booster,
            resonator,
            tyres,
        }
    }

    /// 0 to 3.
    pub(crate) fn paint(&self) -> u8 {
        self.paint
    }

    /// In seconds.
    pub fn lap_time(&self) -> f32 {
        self.drive.end_time()
    }

    /// The recording.
    pub fn drive(&self) -> &Drive {
        &self.drive
    }
}

fn track_id(stored: &str) -> Result<TrackId, FileError> {
    TrackId::new(stored)
        .ok_or_else(|| FileError::damaged("no track can have the name that it holds"))
}

fn load_track(
    install: &Install,
    track: &TrackId,
    warnings: &mut Warnings,
) -> Result<(Scenes, Assets), GhostError> {
    if !install.tracks().contains(track) {
        return Err(GhostError::NotInstalled(track.clone()));
    }
    let scenes = Scenes::load(install, track.name())?;
    let assets = Assets::from_scenes(install, &scenes, warnings)?;
    Ok((scenes, assets))
}

fn parse_lap(bytes: &[u8]) -> Result<Drive, Error> {
    let mut drive = Drive::parse(bytes)?;
    check_frames(&drive)?;
    if drive.end_time() <= 0.0 {
        return Err(Error::invalid("its lap takes no time"));
    }
    drive.cycle_start = 0;
    Ok(drive)
}
