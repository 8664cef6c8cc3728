//! The race that host and guest compare, and the files that it comes from.

use std::collections::{BTreeSet, VecDeque};
use std::sync::mpsc::channel;

use rccars_build::Parcel;
use rccars_formats::catalog::TrackId;
use rccars_formats::{AssetPath, Install, Result, Warnings};
use rccars_sim::{Difficulty, Race, RaceSetup};
use xxhash_rust::xxh3::xxh3_64;

use crate::Text;
use crate::inventory::FileHash;

/// The most races that are loaded to tell which of the mods' files matter.
const MAX_TRIALS: usize = 15;

/// A race of one stock car, which is loaded only for its digest and the list of files that it
/// reads.
pub(super) struct ReferenceRace {
    pub(super) track: TrackId,
    pub(super) digest: u64,
    opponents: Option<Difficulty>,
    install: Install,
    reads: BTreeSet<AssetPath>,
}

impl ReferenceRace {
    pub(super) fn new(
        install: Install,
        track: &TrackId,
        opponents: Option<Difficulty>,
    ) -> Result<Self> {
        let mut setup = RaceSetup::new(track);
        setup.opponents = opponents;
        let (log, reads) = channel();
        let race = Race::load(
            &install.clone().logging_reads(log),
            &setup,
            &mut Warnings::new(),
        )?;
        // Loading also reads the start-up scripts and a track's title, which no race depends on.
        let may_matter =
            |path: &AssetPath| path.extension() != "gm" && !path.key().ends_with("_track.ini");
        Ok(Self {
            track: track.clone(),
            digest: race.digest(),
            opponents,
            install,
            reads: reads.try_iter().filter(may_matter).collect(),
        })
    }

    /// The files that it has read, those of mods first. `track` is what the host has sent.
    ///
    /// A mod's file that does not change the race, such as a repainted scene, is listed as the
    /// game's own file. That way a harmless mod is never blamed for a difference.
    pub(super) fn file_hashes(&self, track: Option<&Parcel>) -> Vec<FileHash> {
        let is_modded = |install: &Install, path: &AssetPath| {
            install.is_modded(path.as_str()) && !track.is_some_and(|track| track.contains(path))
        };
        let modded = self
            .reads
            .iter()
            .filter(|path| is_modded(&self.install, path));
        let plainer = self.without_harmless(&Vec::from_iter(modded));
        let Self { install, reads, .. } = plainer.as_ref().unwrap_or(self);
        let file = |path: &AssetPath| FileHash {
            path: Text::new(path.as_str()),
            hash: install
                .read(path.as_str())
                .map_or(0, |content| xxh3_64(&content)),
            is_modded: is_modded(install, path),
        };
        let mut file_hashes: Vec<_> = reads.iter().map(file).collect();
        // The list may be cut short, so the opponents' many recordings, which are seldom edited, go
        // last.
        file_hashes.sort_by_key(|file| (!file.is_modded, file.path.ends_with(".dat")));
        file_hashes
    }

    /// Searches by bisection for `modded` files that do not change the digest. Returns the same
    /// race loaded without them, if there are any.
    fn without_harmless(&self, modded: &[&AssetPath]) -> Option<Self> {
        let mut plainer: Option<Self> = None;
        let mut groups = VecDeque::from([modded]);
        for _ in 0..MAX_TRIALS {
            let Some(group) = groups.pop_front().filter(|group| !group.is_empty()) else {
                break;
            };
            let mut install = plainer.as_ref().unwrap_or(self).install.clone();
            for path in group {
                while let Some(beneath) = install.beneath(path.as_str()) {
                    install = beneath;
                }
            }
            let trial = Self::new(install, &self.track, self.opponents).ok();
            if let Some(trial) = trial.filter(|trial| trial.digest == self.digest) {
                plainer = Some(trial);
            } else if group.len() > 1 {
                groups.extend(group.chunks(group.len().div_ceil(2)));
            }
        }
        plainer
    }
}
