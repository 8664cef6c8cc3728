//! A lap to race against, and its files.

use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarModel, CarName, TrackSlot};
use rccars_formats::recording::Drive;
use rccars_formats::script::Script;
use rccars_formats::{Error, Install, Warnings};
use rccars_physics::Upgrades;
use serde::{Deserialize, Serialize};

use crate::lineage::TrackStamp;
use crate::recorded::check_frames;
use crate::stored::{Envelope, FileError, car_name};
use crate::{Assets, PAINTS};

const ENVELOPE: Envelope = Envelope {
    kind: "ghost",
    signature: *b"RCGHOST\0",
    version: 2,
};

/// One lap from line to line. Clones share the frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    drive: Arc<Drive>,
    paint: u8,
    /// The original's files do not say which track they are for.
    track: Option<TrackStamp>,
    added: Option<CarName>,
}

/// In version 1 the stamp is a `u64`, and there is no added car.
#[derive(Serialize, Deserialize)]
struct StoredGhost<Stamp = TrackStamp, Added = Option<String>> {
    track: Option<Stamp>,
    paint: u8,
    /// In the original's format.
    drive: Vec<u8>,
    added_car: Added,
}

impl Ghost {
    /// The extension of its files.
    pub const EXTENSION: &str = "rcghost";

    pub(crate) fn new(drive: Drive, paint: u8, track: Option<TrackStamp>) -> Self {
        Self {
            drive: Arc::new(drive),
            paint: paint % PAINTS,
            track,
            added: None,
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
            Some(Self::new(drive, 0, None))
        };
        CarModel::ALL.into_iter().filter_map(import).collect()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// If it is no ghost, a damaged one, or one from a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let stored: StoredGhost =
            ENVELOPE.open(bytes, |first: StoredGhost<u64, ()>| StoredGhost {
                track: first.track.map(TrackStamp::from),
                paint: first.paint,
                drive: first.drive,
                added_car: None,
            })?;
        let drive = parse_lap(&stored.drive).map_err(FileError::damaged)?;
        let added = stored.added_car.as_deref().map(car_name).transpose()?;
        Ok(Self::new(drive, stored.paint, stored.track).in_added_car(added))
    }

    /// The ghost as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let drive = self
            .drive
            .to_bytes()
            .expect("a ghost's loop starts at its first frame");
        ENVELOPE.seal(&StoredGhost {
            track: self.track,
            paint: self.paint,
            drive,
            added_car: self.added.map(|name| name.to_string()),
        })
    }

    /// Whether it was driven on this track, as far as it can tell.
    pub fn fits(&self, assets: &Assets) -> bool {
        self.track
            .is_none_or(|track| assets.lineage().accepts(track))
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

fn parse_lap(bytes: &[u8]) -> Result<Drive, Error> {
    let mut drive = Drive::parse(bytes)?;
    check_frames(&drive)?;
    if drive.end_time() <= 0.0 {
        return Err(Error::invalid("its lap takes no time"));
    }
    drive.cycle_start = 0;
    Ok(drive)
}
