//! What a machine has to race on, and how that compares with a host's.
//!
//! Host and guests all race an added track or car from its [`Parcel`], laid over their own mods. So
//! the order of those mods, and whatever else they hold, cannot make it differ.

mod cache;
mod difference;
mod probe;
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

use self::probe::Probe;
use crate::guest::Check;
use crate::survey::{
    FileStamp, MAX_FILES, MAX_OFFER_BYTES, MAX_OFFERED_BYTES, Stock, Survey, Verdict,
};
use crate::{Offer, OfferKind, Settings, Text};

/// The packed tracks that are kept in memory may take this many bytes, apart from the latest.
const KEPT_TRACK_BYTES: usize = 32 << 20;

/// A game with its mods, and a folder for what hosts send. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Library {
    install: Install,
    /// The same without mods.
    game: Install,
    mods: Arc<[Mod]>,
    generation: Generation,
    cache: PathBuf,
    memo: Arc<Mutex<Memo>>,
}

/// Slow work that has been done.
#[derive(Debug, Default)]
struct Memo {
    /// `None` for what cannot be packed.
    own: BTreeMap<Addition, Option<Arc<Packed>>>,
    /// What this machine has of the latest survey's offers.
    received: Vec<Arc<Packed>>,
    /// By track and digest.
    stamps: BTreeMap<(TrackId, u64), Vec<FileStamp>>,
}

/// An added track or car as a zip, and opened.
#[derive(Debug)]
struct Packed {
    addition: Addition,
    offer: Offer,
    zip: Arc<[u8]>,
    parcel: Parcel,
    /// What came of compiling it, once that has been tried.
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
        Race::load(&self.with(&offered), setup, &mut Warnings::new())
    }

    /// What a host tells its guests of the race that `settings` describe.
    pub(crate) fn survey(&self, settings: &Settings) -> Result<Stock> {
        let mut offered = Vec::from_iter(self.offered(&Addition::Track(settings.track.clone())));
        let probe = Probe::new(self.with(&offered), &settings.track, settings.opponents)?;
        let mut files = self.stamps(&probe, offered.first());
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
        Ok(Stock {
            survey: Survey {
                track: settings.track.clone(),
                opponents: settings.opponents,
                digest: probe.digest,
                files,
                offers,
            },
            parcels: offered
                .iter()
                .map(|packed| Arc::clone(&packed.zip))
                .collect(),
        })
    }

    /// Carries out a guest's check. Also returns the install that it has compared.
    pub(crate) fn check(&self, check: &Check) -> (Verdict, Install) {
        self.compare(check).unwrap_or_else(|sentence| {
            // It may quote names that the host has chosen.
            let sentence = Text::<600>::new(&sentence).to_string();
            (Verdict::Differs(sentence), self.install.clone())
        })
    }

    /// The error is a sentence for the player.
    fn compare(
        &self,
        Check {
            survey, fetched, ..
        }: &Check,
    ) -> Result<(Verdict, Install), String> {
        let mut held = Vec::new();
        let mut lacking = Vec::new();
        for offer in &survey.offers {
            let addition = addition_of(offer, survey).ok_or_else(|| {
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
                Some(packed) => held.push(packed),
                None => lacking.push(offer.clone()),
            }
        }
        self.memo().received.clone_from(&held);

        let install = self.with(&held);
        // Nobody is asked to fetch cars for a race that they could not join anyway.
        if lacking.iter().all(|offer| offer.kind != OfferKind::Track) {
            let probe = Probe::new(install.clone(), &survey.track, survey.opponents)
                .map_err(|error| difference::unloadable(&survey.track, &install, &error))?;
            if probe.digest != survey.digest {
                let track = held
                    .iter()
                    .rfind(|packed| packed.offer.kind == OfferKind::Track);
                return Err(difference::sentence(
                    &self.stamps(&probe, track),
                    &survey.files,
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

    /// What the host offers, compiled, unless it has not `arrived` and this machine lacks it.
    fn receive(
        &self,
        addition: &Addition,
        offer: &Offer,
        arrived: Option<&[u8]>,
    ) -> Result<Option<Arc<Packed>>> {
        let is_it =
            |packed: &Arc<Packed>| packed.addition == *addition && packed.offer.hash == offer.hash;
        let remembered = self
            .memo()
            .received
            .iter()
            .find(|packed| is_it(packed))
            .cloned();
        let packed = if let Some(packed) = remembered.or_else(|| self.own(addition).filter(is_it)) {
            packed
        } else if let Some(zip) = arrived
            .map(Arc::from)
            .or_else(|| cache::load(&self.cache, offer))
        {
            if hash(&zip) != offer.hash {
                return Err(Error::invalid("what arrived is not what was offered"));
            }
            self.open(addition, zip)?
        } else {
            return Ok(None);
        };
        packed.compile(&self.game).clone()?;
        if let Some(zip) = arrived
            && let Err(error) = cache::store(&self.cache, offer, zip)
        {
            log::warn!("the host's {addition} is not kept for the next time: {error}");
        }
        Ok(Some(packed))
    }

    /// One of this machine's added tracks and cars, if guests can be sent it.
    fn offered(&self, addition: &Addition) -> Option<Arc<Packed>> {
        let packed = self.own(addition)?;
        let is_first_try = packed.compiled.get().is_none();
        if let Err(error) = packed.compile(&self.game) {
            if is_first_try {
                log::warn!("the {addition} is not offered to guests: {error}");
            }
            return None;
        }
        Some(packed)
    }

    /// The same, not yet compiled.
    fn own(&self, addition: &Addition) -> Option<Arc<Packed>> {
        let source = self.mods.iter().rfind(|source| source.adds(addition))?;
        let own = &mut self.memo().own;
        if let Some(known) = own.get(addition) {
            return known.clone();
        }
        if matches!(addition, Addition::Track(_)) {
            let mut kept = 0;
            own.retain(|other, packed| {
                let track = packed
                    .as_ref()
                    .filter(|_| matches!(other, Addition::Track(_)));
                track.is_none_or(|track| {
                    kept += track.zip.len();
                    kept <= KEPT_TRACK_BYTES
                })
            });
        }
        let packed = source
            .pack(addition, &self.game)
            .and_then(|zip| self.open(addition, zip.into()));
        let packed = packed
            .inspect_err(|error| log::warn!("the {addition} cannot be sent to anyone: {error}"));
        own.entry(addition.clone()).or_insert(packed.ok()).clone()
    }

    fn open(&self, addition: &Addition, zip: Arc<[u8]>) -> Result<Arc<Packed>> {
        let size = u32::try_from(zip.len())
            .ok()
            .filter(|&size| size <= MAX_OFFER_BYTES);
        let size = size.ok_or_else(|| {
            Error::invalid(format_args!(
                "it is over the limit of {} MiB",
                MAX_OFFER_BYTES >> 20
            ))
        })?;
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

    fn with(&self, additions: &[Arc<Packed>]) -> Install {
        let parcels = additions.iter().map(|packed| &packed.parcel);
        parcels.fold(self.install.clone(), |install, parcel| {
            parcel.lay_over(install)
        })
    }

    fn stamps(&self, probe: &Probe, track: Option<&Arc<Packed>>) -> Vec<FileStamp> {
        let key = (probe.track.clone(), probe.digest);
        let known = self.memo().stamps.get(&key).cloned();
        known.unwrap_or_else(|| {
            let stamps = probe.stamps(track.map(|packed| &packed.parcel));
            self.memo().stamps.insert(key, stamps.clone());
            stamps
        })
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Packed {
    /// Compiles its scene, so that no race has to wait for that or fail by it.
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

/// An offered track can only be that of the survey.
fn addition_of(offer: &Offer, survey: &Survey) -> Option<Addition> {
    match offer.kind {
        OfferKind::Track => Some(Addition::Track(survey.track.clone())),
        OfferKind::Car => CarName::new(&offer.name).map(Addition::Car),
    }
}

fn hash(zip: &[u8]) -> [u8; 32] {
    Sha256::digest(zip).into()
}
