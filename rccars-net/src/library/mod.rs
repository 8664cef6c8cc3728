//! This machine's game and mods, and their comparison with a host's.
//!
//! The host and its guests all load an added track or car from its [`Parcel`], which is laid over
//! their own mods. So neither the order of those mods nor their other files can make it differ.

mod difference;
mod downloads;
mod reference;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use arrayvec::ArrayVec;
use rccars_build::generate::Generation;
use rccars_build::{Addition, Mod, Parcel};
use rccars_formats::catalog::{CarName, TrackId};
use rccars_formats::scene::Scene;
use rccars_formats::{Edition, Error, Install, Result, Warnings};
use rccars_physics::car::Shape;
use rccars_sim::{Race, RaceSetup};
use sha2::{Digest, Sha256};

use self::reference::ReferenceRace;
use crate::guest::Check;
use crate::inventory::{
    FileHash, HostContent, Inventory, MAX_FILES, MAX_OFFER_BYTES, MAX_OFFERED_BYTES, Verdict,
};
use crate::{Offer, OfferKind, Settings, Text};

/// The packed tracks that are kept in memory may take this many bytes, apart from the latest.
const KEPT_TRACK_BYTES: usize = 32 << 20;

/// A game with its mods, and a folder for what hosts send. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Library {
    install: Install,
    /// The same install without its mods.
    game: Install,
    mods: Arc<[Mod]>,
    generation: Generation,
    cache: PathBuf,
    memo: Arc<Mutex<Memo>>,
}

/// The results of slow work, which all clones of a library share.
#[derive(Debug, Default)]
struct Memo {
    /// This machine's added tracks and cars. `None` stands for one that cannot be packed.
    own: BTreeMap<Addition, Option<Arc<Packed>>>,
    /// What this machine has of the latest inventory's offers.
    received: Vec<Arc<Packed>>,
    /// The files that a race reads, by its track and digest.
    file_hashes: BTreeMap<(TrackId, u64), Vec<FileHash>>,
}

/// An added track or car as a zip, and opened.
#[derive(Debug)]
struct Packed {
    addition: Addition,
    offer: Offer,
    zip: Arc<[u8]>,
    parcel: Parcel,
    /// The outcome of compiling it, once that has been tried.
    compiled: OnceLock<Result<()>>,
}

impl Library {
    /// `install` has the `mods` laid over it already, lowest first. Added tracks and cars that come
    /// from a host are kept in the folder `cache`, up to 1 GiB of them, and compiled with `generation`.
    pub fn new(install: Install, mods: Vec<Mod>, generation: Generation, cache: PathBuf) -> Self {
        Self {
            game: install.without_mods(),
            install,
            mods: mods.into(),
            generation,
            cache,
            memo: Arc::default(),
        }
    }

    pub(crate) fn install(&self) -> &Install {
        &self.install
    }

    pub(crate) fn is_built_in_game(&self) -> bool {
        self.install.edition() == Edition::Generated
    }

    /// Loads a host's race, with its added track and cars as its guests have them.
    pub(crate) fn load(&self, setup: &RaceSetup) -> Result<Race> {
        let track = TrackId::new(&setup.track).map(Addition::Track);
        let cars = setup
            .players
            .iter()
            .filter_map(|player| player.added)
            .map(Addition::Car);
        let offered: Vec<_> = cars
            .chain(track)
            .filter_map(|addition| self.offered(&addition))
            .collect();
        Race::load(&self.install_with(&offered), setup, &mut Warnings::new())
    }

    /// Describes the host's data for the race that `settings` set up, and packs what it offers.
    pub(crate) fn inventory(&self, settings: &Settings) -> Result<HostContent> {
        let mut offered = Vec::from_iter(self.offered(&Addition::Track(settings.track.clone())));
        let reference = ReferenceRace::new(
            self.install_with(&offered),
            &settings.track,
            settings.opponents,
        )?;
        let mut files = self.file_hashes(&reference, offered.first());
        files.truncate(MAX_FILES);

        let mut offers: ArrayVec<_, _> =
            offered.iter().map(|packed| packed.offer.clone()).collect();
        let cars = settings
            .limits
            .added
            .map(|_| self.install.added_cars())
            .unwrap_or_default();
        for name in cars {
            if offers.is_full() {
                break;
            }
            let total: u64 = offers.iter().map(|offer| u64::from(offer.size)).sum();
            let fits = |car: &Arc<Packed>| total + u64::from(car.offer.size) <= MAX_OFFERED_BYTES;
            if let Some(car) = self.offered(&Addition::Car(name)).filter(fits) {
                offers.push(car.offer.clone());
                offered.push(car);
            }
        }
        Ok(HostContent {
            inventory: Inventory {
                track: settings.track.clone(),
                opponents: settings.opponents,
                digest: reference.digest,
                files,
                offers,
            },
            parcels: offered
                .iter()
                .map(|packed| Arc::clone(&packed.zip))
                .collect(),
        })
    }

    /// Carries out a guest's check. Also returns the install that it has compared, which has the
    /// host's added tracks and cars.
    pub(crate) fn check(&self, check: &Check) -> (Verdict, Install) {
        self.compare(check).unwrap_or_else(|sentence| {
            // The sentence may quote names that the host has chosen, so it is cleaned like any text
            // from the network.
            let sentence = Text::<600>::new(&sentence).to_string();
            (Verdict::Differs(sentence), self.install.clone())
        })
    }

    /// Compares this machine's data with the host's. The error is a sentence for the player.
    fn compare(&self, check: &Check) -> Result<(Verdict, Install), String> {
        let Check {
            inventory, fetched, ..
        } = check;
        let mut available = Vec::new();
        let mut lacking = Vec::new();
        for offer in &inventory.offers {
            let addition = addition_of(offer, inventory).ok_or_else(|| {
                format!(
                    "The host offers a car called `{}`, which no car can be.",
                    offer.name
                )
            })?;
            let arrived = fetched
                .iter()
                .find(|(asked, _)| asked == offer)
                .map(|(_, zip)| zip.as_slice());
            let packed = self.receive(&addition, offer, arrived).map_err(|error| {
                format!("The host's {addition} cannot be used ({error}). Join again, or ask the host to turn its mod off.")
            })?;
            match packed {
                Some(packed) => available.push(packed),
                None => lacking.push(offer.clone()),
            }
        }
        self.memo().received.clone_from(&available);

        let install = self.install_with(&available);
        // Nobody is asked to fetch cars for a race that they could not join anyway.
        if lacking.iter().all(|offer| offer.kind != OfferKind::Track) {
            let reference =
                ReferenceRace::new(install.clone(), &inventory.track, inventory.opponents)
                    .map_err(|error| difference::unloadable(&inventory.track, &install, &error))?;
            if reference.digest != inventory.digest {
                let track = available
                    .iter()
                    .rfind(|packed| packed.offer.kind == OfferKind::Track);
                return Err(difference::sentence(
                    &self.file_hashes(&reference, track),
                    &inventory.files,
                    &install,
                    &self.mods,
                ));
            }
        }
        let verdict = if lacking.is_empty() {
            Verdict::Same
        } else {
            Verdict::Lacks(lacking)
        };
        Ok((verdict, install))
    }

    /// Finds and compiles what the host offers. It looks in memory, among this machine's mods, in
    /// what has just `arrived` and in the downloads folder, and returns `None` if none has it.
    fn receive(
        &self,
        addition: &Addition,
        offer: &Offer,
        arrived: Option<&[u8]>,
    ) -> Result<Option<Arc<Packed>>> {
        let is_offered =
            |packed: &Arc<Packed>| packed.addition == *addition && packed.offer.hash == offer.hash;
        let remembered = self
            .memo()
            .received
            .iter()
            .find(|packed| is_offered(packed))
            .cloned();
        let packed = match remembered.or_else(|| self.own_addition(addition).filter(is_offered)) {
            Some(packed) => packed,
            None => {
                let Some(zip) = arrived
                    .map(Arc::from)
                    .or_else(|| downloads::load(&self.cache, offer))
                else {
                    return Ok(None);
                };
                if hash(&zip) != offer.hash {
                    return Err(Error::invalid("what arrived is not what was offered"));
                }
                self.open(addition, zip)?
            }
        };
        packed.compile(&self.game).clone()?;
        if let Some(zip) = arrived
            && let Err(error) = downloads::store(&self.cache, offer, zip)
        {
            log::warn!("the host's {addition} is not kept for the next time: {error}");
        }
        Ok(Some(packed))
    }

    /// One of this machine's added tracks and cars, if guests can be sent it.
    fn offered(&self, addition: &Addition) -> Option<Arc<Packed>> {
        let packed = self.own_addition(addition)?;
        let is_first_try = packed.compiled.get().is_none();
        if let Err(error) = packed.compile(&self.game) {
            if is_first_try {
                log::warn!("the {addition} is not offered to guests: {error}");
            }
            return None;
        }
        Some(packed)
    }

    /// One of this machine's added tracks and cars, packed but not necessarily compiled.
    fn own_addition(&self, addition: &Addition) -> Option<Arc<Packed>> {
        let source = self.mods.iter().rfind(|source| source.adds(addition))?;
        let mut memo = self.memo();
        if let Some(known) = memo.own.get(addition) {
            return known.clone();
        }
        if matches!(addition, Addition::Track(_)) {
            memo.evict_tracks();
        }
        let packed = source
            .pack(addition, &self.game)
            .and_then(|zip| self.open(addition, zip.into()));
        if let Err(error) = &packed {
            log::warn!("the {addition} cannot be sent to anyone: {error}");
        }
        let packed = packed.ok();
        memo.own.insert(addition.clone(), packed.clone());
        packed
    }

    /// Opens the `zip` of an added track or car, and describes it as an offer.
    fn open(&self, addition: &Addition, zip: Arc<[u8]>) -> Result<Arc<Packed>> {
        if zip.len() > MAX_OFFER_BYTES as usize {
            return Err(Error::invalid(format_args!(
                "it is over the limit of {} MiB",
                MAX_OFFER_BYTES >> 20
            )));
        }
        let size = zip.len() as u32;
        let (kind, name) = match addition {
            Addition::Track(id) => (OfferKind::Track, Text::new(id.name())),
            Addition::Car(name) => (OfferKind::Car, Text::new(name.as_str())),
        };
        if kind == OfferKind::Car
            && CarName::new(&name).map(Addition::Car).as_ref() != Some(addition)
        {
            return Err(Error::invalid("its name has letters that cannot be seen"));
        }
        Ok(Arc::new(Packed {
            addition: addition.clone(),
            offer: Offer {
                kind,
                name,
                size,
                hash: hash(&zip),
            },
            parcel: Parcel::open(addition, Arc::clone(&zip), &self.game, &self.generation)?,
            zip,
            compiled: OnceLock::new(),
        }))
    }

    /// This machine's install with `additions` laid over it.
    fn install_with(&self, additions: &[Arc<Packed>]) -> Install {
        let mut install = self.install.clone();
        for packed in additions {
            install = packed.parcel.lay_over(install);
        }
        install
    }

    fn file_hashes(&self, reference: &ReferenceRace, track: Option<&Arc<Packed>>) -> Vec<FileHash> {
        let key = (reference.track.clone(), reference.digest);
        let known = self.memo().file_hashes.get(&key).cloned();
        known.unwrap_or_else(|| {
            let file_hashes = reference.file_hashes(track.map(|packed| &packed.parcel));
            self.memo().file_hashes.insert(key, file_hashes.clone());
            file_hashes
        })
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Memo {
    /// Forgets this machine's packed tracks beyond [`KEPT_TRACK_BYTES`].
    fn evict_tracks(&mut self) {
        let mut total = 0;
        self.own.retain(|addition, packed| {
            let (Addition::Track(_), Some(track)) = (addition, packed) else {
                return true;
            };
            total += track.zip.len();
            total <= KEPT_TRACK_BYTES
        });
    }
}

impl Packed {
    /// Compiles its scene now, so that loading a race neither waits for that nor fails because of
    /// it.
    fn compile(&self, game: &Install) -> &Result<()> {
        self.compiled.get_or_init(|| {
            let install = self.parcel.lay_over(game.clone());
            let scene = install.parse(&self.addition.scene_path(), Scene::parse)?;
            match self.addition {
                Addition::Track(_) => Ok(()),
                Addition::Car(_) => Shape::of_added_car(&scene).map(drop),
            }
        })
    }
}

/// An offered track can only be that of the inventory.
fn addition_of(offer: &Offer, inventory: &Inventory) -> Option<Addition> {
    match offer.kind {
        OfferKind::Track => Some(Addition::Track(inventory.track.clone())),
        OfferKind::Car => CarName::new(&offer.name).map(Addition::Car),
    }
}

fn hash(zip: &[u8]) -> [u8; 32] {
    Sha256::digest(zip).into()
}
