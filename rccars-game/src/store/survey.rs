//! Three ways to recognise a game's rules, from the quickest to the most exact.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use rccars_build::Mod;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::{AssetPath, Install, MemorySource, Warnings};
use rccars_sim::career::CareerRules;
use rccars_sim::replay::RULES_VERSION;
use rccars_sim::{Assets, Difficulty, Mode, Race, RaceSetup, Scenes};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::content::Content;

/// The files of `install` that can bear on a race.
pub(super) fn rule_files(install: &Install) -> impl Iterator<Item = &AssetPath> {
    Mod::RULE_FOLDERS
        .iter()
        .flat_map(|folder| install.list(folder))
}

/// The folders of the mods that have rule files. A change to any other mod needs no new survey.
pub(super) fn places_of_rules(content: &Content) -> Vec<PathBuf> {
    let has_rules = |layer: &&Mod| {
        let files = layer.lay_rules_over(Install::from_source(MemorySource::new()));
        rule_files(&files).next().is_some()
    };
    content
        .mods()
        .filter(has_rules)
        .map(|layer| layer.root().to_owned())
        .collect()
}

/// A hash of the names, sizes and dates of `files`, which lie in `folders`, and of the engine's
/// version. It reads no file, and changes whenever the other two hashes may have.
pub(super) fn stamp(files: &Install, folders: &[PathBuf]) -> u64 {
    let mut hasher = Xxh3::with_seed(RULES_VERSION.into());
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    for path in rule_files(files) {
        hasher.update(path.key().as_bytes());
    }
    let bears_on_races = |entry: &walkdir::DirEntry| {
        let mut names = Mod::RULE_FOLDERS.iter().chain(&["RCCars.pack"]);
        entry.depth() != 1 || names.any(|name| entry.file_name().eq_ignore_ascii_case(name))
    };
    for folder in folders {
        let walk = WalkDir::new(folder).follow_links(true).max_depth(9);
        let entries = walk.sort_by_file_name().into_iter();
        for entry in entries.filter_entry(bears_on_races).flatten() {
            let Some(file) = entry.metadata().ok().filter(|file| file.is_file()) else {
                continue;
            };
            let date = file.modified().ok();
            let age = date.and_then(|date| date.duration_since(UNIX_EPOCH).ok());
            hasher.update(entry.path().as_os_str().as_encoded_bytes());
            hasher.update(&file.len().to_le_bytes());
            hasher.update(&age.unwrap_or_default().as_nanos().to_le_bytes());
        }
    }
    hasher.digest()
}

/// A hash of the bytes of the rule files. Unlike a digest, it outlasts an update of the engine.
/// `None` while one of them cannot be read, as when a scanner has locked it.
pub(super) fn contents(files: &Install) -> Option<u64> {
    let mut hasher = Xxh3::new();
    for path in rule_files(files) {
        hasher.update(path.key().as_bytes());
        let mut file = files.reader(path.as_str()).ok()?;
        hasher.update(&file.remaining().to_le_bytes());
        io::copy(&mut file, &mut hasher).ok()?;
    }
    Some(hasher.digest())
}

/// What the simulation reads of a whole game. Unlike its [`contents`], that outlasts a repaint.
pub(super) struct Survey {
    /// The digest of every race and of the career's fees, prizes and prices.
    pub(super) digest: u64,
    /// The retail tracks that load.
    pub(super) tracks: Vec<SurveyedTrack>,
}

pub(super) struct SurveyedTrack {
    pub(super) slot: TrackSlot,
    pub(super) digest: u64,
    /// The fingerprints that its ghosts and replays may carry.
    pub(super) scenes: Vec<u64>,
}

impl Survey {
    /// Loads every retail track, which for the built-in game may mean generating it. Added tracks
    /// are left out, so that installing one does not start another career.
    pub(super) fn of(install: &Install) -> Self {
        let slots = install.slots().into_iter();
        let tracks: Vec<_> = slots
            .filter_map(|slot| survey_track(install, slot))
            .collect();
        let mut hasher = Xxh3::with_seed(CareerRules::load(install, &mut Warnings::new()).digest());
        for track in &tracks {
            hasher.update(&track.digest.to_le_bytes());
        }
        Self {
            digest: hasher.digest(),
            tracks,
        }
    }
}

/// `install` without its mods' files for single retail tracks, or `None` if there are no such
/// files. What is left of the mods applies to every track, added ones too.
pub(super) fn without_mods_of_slots(install: &Install) -> Option<Install> {
    let is_of_a_slot = |path: &&AssetPath| {
        let is_its = |slot: &TrackSlot| {
            path.key().contains(slot.name()) || path.is_in(&slot.recordings_folder())
        };
        path.key() == "scripts/ailayouts.ini" || TrackSlot::ALL.iter().any(is_its)
    };
    let mut rest = None;
    for path in rule_files(install).filter(is_of_a_slot) {
        while let Some(beneath) = rest.as_ref().unwrap_or(install).beneath(path.as_str()) {
            rest = Some(beneath);
        }
    }
    rest
}

fn survey_track(install: &Install, slot: TrackSlot) -> Option<SurveyedTrack> {
    let warnings = &mut Warnings::new();
    let scenes = Scenes::load(install, slot.name()).ok()?;
    let assets = Arc::new(Assets::from_scenes(install, &scenes, warnings).ok()?);
    let mut hasher = Xxh3::with_seed(slot.index() as u64);
    // Between them, these races read all that any race on the track does.
    let quick_races = Difficulty::ALL.iter().map(|&level| (Mode::Quick, level));
    for (mode, level) in quick_races.chain([(Mode::Championship, Difficulty::Hard)]) {
        let mut setup = RaceSetup::new(slot);
        setup.players.clear();
        setup.mode = mode;
        setup.opponents = Some(level);
        setup.objects = mode == Mode::Championship;
        let race = Race::on_track(install, &scenes, assets.clone(), &setup, warnings).ok()?;
        hasher.update(&race.digest().to_le_bytes());
    }
    Some(SurveyedTrack {
        slot,
        digest: hasher.digest(),
        scenes: assets.lineage().accepted().collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simulation_reads_only_the_rule_folders() {
        let whole = rccars_demo::test_install();
        let mut bare = whole.clone();
        for path in whole.files() {
            if !rule_files(&whole).any(|rule_file| rule_file == path) {
                bare = bare.without(path.as_str());
            }
        }
        let survey = Survey::of(&whole);
        assert_eq!(survey.tracks.len(), whole.tracks().len());
        assert_eq!(Survey::of(&bare).digest, survey.digest);
    }

    #[test]
    fn the_hash_of_the_contents_never_changes() {
        let files = rccars_formats::MemorySource::new()
            .with("SETTINGS/a.ini", "1")
            .and_then(|files| files.with("Textures.1/a.csi", "2"));
        assert_eq!(
            contents(&Install::from_source(files.unwrap())).unwrap(),
            xxhash_rust::xxh3::xxh3_64(b"settings/a.ini\x01\0\0\0\0\0\0\x001")
        );
    }
}
