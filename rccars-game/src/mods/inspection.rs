//! The slow checks of mods: reviewing their files and compiling their tracks.

use std::collections::HashMap;
use std::sync::Arc;

use rccars_build::{Mod, Review, car_notes};
use rccars_formats::catalog::TrackId;
use rccars_formats::{Error, Install, Warnings};
use rccars_fx::ui::Catalogue;
use rccars_sim::{Assets, Race, RaceSetup, Scenes};

use super::ModEntry;
use crate::task::Task;

/// What was learnt from an added track that loads.
#[derive(Debug)]
pub(crate) struct Inspection {
    /// The fingerprint of its course.
    pub(crate) fingerprint: u64,
    /// Warnings about things that its maker may not have intended.
    pub(crate) notes: Vec<String>,
}

/// The reviews and inspections for one install. At most one of each kind runs at a time, on another
/// thread.
#[derive(Debug, Default)]
pub(crate) struct Inspections {
    /// The reviews, by the stamps of their mods.
    reviews: HashMap<u64, Review>,
    reviewing: Option<(u64, Task<Review>)>,
    known: HashMap<TrackId, Result<Inspection, Error>>,
    running: Option<(TrackId, Task<Result<Inspection, Error>>)>,
}

impl Inspections {
    /// `None` until it is known.
    pub(crate) fn of(&self, track: &TrackId) -> Option<&Result<Inspection, Error>> {
        self.known.get(track)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.running.is_some() || self.reviewing.is_some()
    }

    /// `None` until it is known.
    pub(crate) fn review_of(&self, entry: &ModEntry) -> Option<&Review> {
        self.reviews.get(&entry.stamp)
    }

    /// Collects a review that has finished and returns true, or else starts one for the first
    /// `wanted` mod that has none.
    pub(crate) fn review<'a>(
        &mut self,
        install: &Install,
        mut wanted: impl Iterator<Item = &'a ModEntry>,
    ) -> bool {
        if let Some((stamp, task)) = &mut self.reviewing {
            let Some(review) = task.poll().take() else {
                return false;
            };
            self.reviews.insert(*stamp, review);
            self.reviewing = None;
            return true;
        }
        self.reviewing = wanted
            .find(|entry| self.review_of(entry).is_none())
            .map(|entry| {
                let install = install.clone();
                let opened = entry.opened.clone();
                let work = move || {
                    opened
                        .map(|opened| review(&opened, &install))
                        .unwrap_or_default()
                };
                (entry.stamp, Task::start(work))
            });
        false
    }

    /// Collects an inspection that has finished and returns true, or else starts one for the first
    /// `wanted` added track that has none.
    pub(crate) fn advance<'a>(
        &mut self,
        install: &Install,
        wanted: impl IntoIterator<Item = &'a TrackId>,
    ) -> bool {
        if let Some((track, task)) = &mut self.running {
            let Some(result) = task.poll().take() else {
                return false;
            };
            self.known.insert(track.clone(), result);
            self.running = None;
            return true;
        }
        let is_unknown = |track: &&TrackId| track.slot().is_none() && self.of(track).is_none();
        self.running = wanted.into_iter().find(is_unknown).map(|track| {
            let install = install.clone();
            let id = track.clone();
            (track.clone(), Task::start(move || inspect(&install, &id)))
        });
        false
    }
}

/// Reviews a mod, and also checks its pictures and translations. If the mod is enabled, its cars
/// are compiled too.
fn review(opened: &Mod, install: &Install) -> Review {
    let mut review = opened.review(install);
    let mut damaged = opened.damaged_pictures();
    damaged.retain(|picture| {
        review
            .errors
            .iter()
            .all(|known| known.file() != picture.file())
    });
    review.errors.append(&mut damaged);
    let files = opened.files();
    let translations = files
        .list("languages")
        .filter(|path| path.extension() == "po");
    review
        .errors
        .extend(translations.filter_map(|path| Catalogue::check(files, path).err()));
    for car in opened.contents().cars {
        match install.read_optional(&car.scene_path()) {
            Ok(_) => review
                .notes
                .extend(car_notes(install, car).into_iter().map(Error::invalid)),
            Err(error) => review.errors.push(error),
        }
    }
    review
}

fn inspect(install: &Install, track: &TrackId) -> Result<Inspection, Error> {
    let scenes = Scenes::load(install, track.name())?;
    let assets = Arc::new(Assets::from_scenes(install, &scenes, &mut Warnings::new())?);
    let fingerprint = assets.lineage().fingerprint();
    let mut setup = RaceSetup::new(track);
    setup.objects = false;
    let mut warnings = Warnings::new();
    let race = Race::on_track(install, &scenes, assets, &setup, &mut warnings)?;
    let mut notes = rccars_build::track_notes(install, track);
    notes.extend(
        crate::session::why_no_opponents(&race, &warnings).map(|reason| reason.to_string()),
    );
    Ok(Inspection { fingerprint, notes })
}
