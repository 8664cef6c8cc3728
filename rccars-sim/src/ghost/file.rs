//! A ghost's bytes. The order of the fields here is the format.

use rccars_formats::Error;
use rccars_formats::catalog::TrackId;
use rccars_formats::recording::Drive;
use serde::{Deserialize, Serialize};

use super::{Ghost, Venue};
use crate::lineage::TrackStamp;
use crate::recorded::check_frames;
use crate::stored::{Envelope, FileError, car_name, name};

const ENVELOPE: Envelope = Envelope {
    kind: "ghost",
    signature: *b"RCGHOST\0",
    version: 3,
};

/// The content of a file. The defaults of the parameters give version 3. Version 2 has `()` for the
/// details. Version 1 also has a `u64` for the stamp and `()` for the added car.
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
}

pub(super) fn track_id(stored: &str) -> Result<TrackId, FileError> {
    TrackId::new(stored)
        .ok_or_else(|| FileError::damaged("no track can have the name that it holds"))
}

/// Reads a lap in the original's format, and checks that it can be played.
pub(super) fn parse_lap(bytes: &[u8]) -> Result<Drive, Error> {
    let mut drive = Drive::parse(bytes)?;
    check_frames(&drive)?;
    if drive.end_time() <= 0.0 {
        return Err(Error::invalid("its lap takes no time"));
    }
    drive.cycle_start = 0;
    Ok(drive)
}
