//! The best lap ever driven in each car on one track.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rccars_formats::catalog::{CarId, CarInfo, CarModel, CarName};
use rccars_formats::{Error, ErrorKind, Install, Warnings, read_at_most};
use rccars_fx::phrase;
use rccars_sim::{Assets, FileError, Ghost};

use super::{Saver, Saves, hexadecimal, records_name};
use crate::notices::Notices;

pub(super) const MAX_BYTES: u64 = 32 << 20;

#[derive(Debug)]
struct Slot {
    path: PathBuf,
    best: Option<Ghost>,
    /// False for a file that is from a newer version or cannot be read.
    may_replace: bool,
}

/// A slot for each retail car, and for the added car that is being driven.
#[derive(Debug)]
pub(crate) struct GhostStore(BTreeMap<CarId, Slot>);

impl GhostStore {
    /// Reads the saved ghosts of the track's course. Ghosts that were saved under an earlier
    /// fingerprint of the course, and those of the original game, are used where they are quicker.
    pub(crate) fn open(
        saves: &Saves,
        install: &Install,
        assets: &Assets,
        added_car: Option<CarName>,
        is_mirrored: bool,
        notices: &mut Notices,
    ) -> Self {
        let path = |car: CarId, fingerprint: u64| {
            let car = match car {
                CarId::Retail(model) => model.model_name().to_owned(),
                CarId::Added(name) => {
                    records_name(&CarInfo::load(install, name, &mut Warnings::new())).to_string()
                }
            };
            let name = [assets.id().name(), &car, &hexadecimal(fingerprint)].join("-");
            let side = if is_mirrored { "-mirror" } else { "" };
            let path = saves.folder.join("ghosts").join(name + side);
            path.with_added_extension(Ghost::EXTENSION)
        };
        let lineage = assets.lineage();
        let open = |car| {
            let mut slot = Slot::open(path(car, lineage.fingerprint()), notices);
            for earlier in lineage.accepted().skip(1) {
                if let Some(ghost) = Slot::open(path(car, earlier), notices).best {
                    slot.offer(&ghost);
                }
            }
            (car, slot)
        };
        let cars = CarModel::ALL
            .map(CarId::from)
            .into_iter()
            .chain(added_car.map(CarId::from));
        let mut slots: BTreeMap<_, _> = cars.map(open).collect();
        let mut warnings = Warnings::new();
        // The original's ghosts were driven under its own rules.
        if let Some(track) = assets.id().slot()
            && !saves.is_modded
            && !is_mirrored
        {
            for ghost in Ghost::import(install, track, &mut warnings) {
                if let Some(slot) = slots.get_mut(&ghost.car()) {
                    slot.offer(&ghost);
                }
            }
        }
        crate::content::log_all(&warnings);
        Self(slots)
    }

    pub(crate) fn all(&self) -> Vec<Ghost> {
        self.0
            .values()
            .filter_map(|slot| slot.best.clone())
            .collect()
    }

    /// Saves `ghost` if it is the quickest of its car.
    pub(crate) fn keep(&mut self, ghost: &Ghost, saver: &Saver) {
        let Some(slot) = self.0.get_mut(&ghost.car()) else {
            return;
        };
        if !(slot.offer(ghost) && slot.may_replace) {
            return;
        }
        let path = slot.path.clone();
        let ghost = ghost.clone();
        saver.queue(path.clone(), move |notices| {
            // Another copy of the game may have saved a quicker one meanwhile.
            let mut stored = Slot::open(path.clone(), notices);
            if stored.offer(&ghost) && stored.may_replace {
                super::save(&path, &ghost.to_bytes())?;
            }
            Ok(())
        });
    }
}

impl Slot {
    fn open(path: PathBuf, notices: &mut Notices) -> Self {
        let best = Self::read(&path, notices).inspect_err(|error| {
            notices.warn(phrase!(
                "{error}. It is left as it is, and not used.",
                error = error
            ));
        });
        Self {
            path,
            may_replace: best.is_ok(),
            best: best.unwrap_or_default(),
        }
    }

    /// Reads a ghost, if there is one. A damaged file is renamed, so that a new ghost can be saved.
    fn read(path: &Path, notices: &mut Notices) -> Result<Option<Ghost>, Error> {
        let bytes = match read_at_most(path, MAX_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        match Ghost::from_bytes(&bytes) {
            Ok(ghost) => Ok(Some(ghost)),
            Err(error @ FileError::Newer { .. }) => {
                Err(Error::invalid(error).in_file(path.display()))
            }
            Err(error) => {
                let named = |number| path.with_added_extension(format!("damaged-{number}"));
                let copy = super::keep_copy(&bytes, named)?;
                std::fs::remove_file(path).map_err(|cause| Error::io(path, &cause))?;
                notices.warn(phrase!(
                    "{file}: {error}. It is kept as {copy}",
                    file = path.display(),
                    error = error,
                    copy = copy.display()
                ));
                Ok(None)
            }
        }
    }

    /// Takes `ghost` if it is quicker than the best, and returns whether it is.
    fn offer(&mut self, ghost: &Ghost) -> bool {
        let is_quicker = self
            .best
            .as_ref()
            .is_none_or(|best| ghost.lap_time() < best.lap_time());
        if is_quicker {
            self.best = Some(ghost.clone());
        }
        is_quicker
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;
    use rccars_formats::catalog::TrackSlot;
    use rccars_formats::recording::{Drive, Frame};
    use rccars_formats::scene::Scene;
    use rccars_sim::Lineage;

    use super::*;

    /// A ghost of the first car that stands still for this many seconds.
    fn lap(install: &Install, seconds: f32) -> Ghost {
        let frames = [0.0, seconds].map(|time| Frame {
            time,
            ..Frame::default()
        });
        let file = Drive::new(CarModel::Overkill, frames.into())
            .to_bytes()
            .unwrap();
        let files = MemorySource::new()
            .with("GhostRecords/track1/Track1_Car1.scg", file)
            .unwrap();
        let install = install.clone().with_source(files);
        Ghost::import(&install, TrackSlot::FIRST, &mut Warnings::new()).remove(0)
    }

    #[test]
    fn a_quicker_lap_from_another_copy_of_the_game_stays() {
        let folder = tempfile::tempdir().unwrap();
        let saves = Saves::at(folder.path());
        let install = rccars_demo::proving_ground();
        let assets = Assets::load(&install, TrackSlot::FIRST.name(), &mut Warnings::new()).unwrap();
        let open = || {
            GhostStore::open(
                &saves,
                &install,
                &assets,
                None,
                false,
                &mut Notices::default(),
            )
        };
        let mut first = open();
        let mut second = open();
        first.keep(&lap(&install, 40.0), &Saver::start());
        second.keep(&lap(&install, 50.0), &Saver::start());
        assert_eq!(open().all()[0].lap_time(), 40.0);
    }

    #[test]
    fn a_lap_that_is_filed_under_the_scenes_hash_carries_over_to_a_scene_that_replaces_it() {
        let folder = tempfile::tempdir().unwrap();
        let track = TrackSlot::FIRST;
        let open = |install| {
            let assets = Assets::load(install, track.name(), &mut Warnings::new()).unwrap();
            GhostStore::open(
                &Saves::at(folder.path()),
                install,
                &assets,
                None,
                false,
                &mut Notices::default(),
            )
        };
        let best = |install| open(install).all().first().map(Ghost::lap_time);
        let old = rccars_demo::proving_ground();
        let file_hash = xxhash_rust::xxh3::xxh3_64(&old.read(&track.scene_path()).unwrap());
        let [new, other] = [file_hash, 0].map(|replaced| {
            let mut scene = old.parse(&track.scene_path(), Scene::parse).unwrap();
            scene.root.children.push(Lineage::replacing(&[replaced]));
            let files = MemorySource::new().with(&track.scene_path(), scene.to_bytes());
            old.clone().with_source(files.unwrap())
        });
        // Version 1 of the game named a ghost's file like this.
        let path = folder
            .path()
            .join(format!("ghosts/beach_1-Car1-{file_hash:016x}.rcghost"));
        let file = lap(&old, 40.0).to_bytes();
        crate::store::save(&path, &file).unwrap();
        assert_eq!(
            [&old, &new, &other].map(best),
            [Some(40.0), Some(40.0), None]
        );

        // All three have one course, so they share a new lap.
        open(&new).keep(&lap(&new, 30.0), &Saver::start());
        assert_eq!([&old, &new, &other].map(best), [Some(30.0); 3]);
        assert_eq!(std::fs::read(path).unwrap(), file);
    }
}
