//! The race that host and guest compare, and the files that it comes from.

use std::collections::{BTreeSet, VecDeque};
use std::sync::mpsc::channel;

use rccars_build::Parcel;
use rccars_formats::catalog::TrackId;
use rccars_formats::{AssetPath, Install, Result, Warnings};
use rccars_sim::{Difficulty, Race, RaceSetup};
use xxhash_rust::xxh3::xxh3_64;

use crate::Text;
use crate::survey::FileStamp;

/// The most races that are loaded to tell which of the mods' files matter.
const MOST_TRIALS: usize = 15;

/// A race of one stock car, loaded.
pub(super) struct Probe {
    pub(super) track: TrackId,
    pub(super) digest: u64,
    opponents: Option<Difficulty>,
    install: Install,
    reads: BTreeSet<AssetPath>,
}

impl Probe {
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
    /// Where a mod's file leaves the race as it is, such as a repainted scene, the game's file
    /// stands in its place. So that mod is never blamed.
    pub(super) fn stamps(&self, track: Option<&Parcel>) -> Vec<FileStamp> {
        let is_modded = |install: &Install, path: &AssetPath| {
            install.is_modded(path.as_str()) && !track.is_some_and(|track| track.contains(path))
        };
        let modded = self
            .reads
            .iter()
            .filter(|path| is_modded(&self.install, path));
        let plainer = self.without_harmless(&Vec::from_iter(modded));
        let Self { install, reads, .. } = plainer.as_ref().unwrap_or(self);
        let stamp = |path: &AssetPath| FileStamp {
            path: Text::new(path.as_str()),
            hash: install
                .read(path.as_str())
                .map_or(0, |content| xxh3_64(&content)),
            is_modded: is_modded(install, path),
        };
        let mut stamps: Vec<_> = reads.iter().map(stamp).collect();
        // Recordings are many, and seldom edited.
        stamps.sort_by_key(|stamp| (!stamp.is_modded, stamp.path.ends_with(".dat")));
        stamps
    }

    /// The same race without as many of the `modded` files as halving finds that it can do without.
    fn without_harmless(&self, modded: &[&AssetPath]) -> Option<Self> {
        let mut plainer: Option<Self> = None;
        let mut groups = VecDeque::from([modded]);
        for _ in 0..MOST_TRIALS {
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
