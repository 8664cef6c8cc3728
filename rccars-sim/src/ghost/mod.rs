//! A lap to race against.

mod file;
mod load;

use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarModel, CarName, TrackId};
use rccars_formats::recording::{Drive, Frame};
use rccars_physics::Upgrades;

pub use load::GhostError;

use crate::lineage::TrackStamp;
use crate::{Assets, PAINTS, RaceCar, RaceSetup};

/// One lap from line to line. Clones share the frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    drive: Arc<Drive>,
    paint: u8,
    venue: Venue,
    added: Option<CarName>,
    name: Arc<str>,
}

/// The track that a lap was driven on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Venue {
    /// It is `None` for the original's ghosts, which do not say which track data they are for.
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

    /// Whether it was driven on this track. The original's ghosts are judged by the track's name
    /// alone.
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

    /// The car's paint, 0 to 3.
    pub(crate) fn paint(&self) -> u8 {
        self.paint
    }

    /// The time of the lap, s.
    pub fn lap_time(&self) -> f32 {
        self.drive.end_time()
    }

    /// The recording.
    pub fn drive(&self) -> &Drive {
        &self.drive
    }
}
