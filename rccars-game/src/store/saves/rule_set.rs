//! The `rules.toml` of one folder of saves, by which the game recognises the folder's rules.

use std::path::{Path, PathBuf};

use rccars_formats::catalog::TrackId;
use rccars_formats::read_at_most;
use serde::{Deserialize, Serialize};

use super::{ADDED_TRACKS, Saves, last_replay_in};
use crate::files::{children, file_name};
use crate::notices::Notices;
use crate::store::document::Stored;
use crate::store::survey::{Survey, SurveyedTrack};
use crate::store::{Document, Saver, ghosts, hexadecimal, save};

/// The index of the rule set that lists one of `hashes`. An earlier hash wins.
pub(super) fn position(rule_sets: &[RuleSet], hashes: &[u64]) -> Option<usize> {
    let mut hashes = hashes.iter().map(|&hash| hexadecimal(hash));
    hashes.find_map(|hash| {
        rule_sets
            .iter()
            .position(|rule_set| rule_set.rules.hashes.contains(&hash))
    })
}

/// The content of `rules.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::store) struct Rules {
    /// Where an install with these rules last was.
    pub(super) game_folder: String,
    /// Stamps, hashes of contents and digests. Any one of them is enough to recognise the rules.
    pub(super) hashes: Vec<String>,
    /// The fingerprints of the scenes, and the digests of the tracks.
    scenes: Vec<String>,
    tracks: Vec<String>,
    /// For a second install, the folder of the rules that its players came from.
    pub(super) origin: String,
    shared_tracks: Vec<String>,
}

impl Stored for Rules {
    const VERSION: i64 = 1;
}

/// A folder's `rules.toml`, opened.
pub(super) struct RuleSet {
    pub(super) folder: PathBuf,
    pub(super) rules: Rules,
    file: Document<Rules>,
}

impl RuleSet {
    pub(super) fn open(folder: PathBuf, notices: &mut Notices) -> Self {
        let file = Document::<Rules>::open(folder.join("rules.toml"), notices);
        Self {
            folder,
            rules: file.value().cloned().unwrap_or_default(),
            file,
        }
    }

    /// Opens the rule sets of the folders in `parent` whose names start with `prefix`.
    pub(super) fn all_in(parent: &Path, prefix: &str, notices: &mut Notices) -> Vec<Self> {
        let mut folders: Vec<_> = children(parent)
            .filter(|path| file_name(path).starts_with(prefix) && path.is_dir())
            .collect();
        folders.sort();
        folders
            .into_iter()
            .map(|folder| Self::open(folder, notices))
            .collect()
    }

    pub(super) fn name(&self) -> String {
        file_name(&self.folder)
    }

    pub(super) fn saves(&self) -> Saves {
        let tracks = self.rules.shared_tracks.iter();
        let scenes = self.rules.scenes.iter();
        Saves {
            folder: self.folder.clone(),
            origin: None,
            shared_tracks: tracks.filter_map(|name| TrackId::new(name)).collect(),
            scenes: scenes
                .filter_map(|scene| u64::from_str_radix(scene, 16).ok())
                .collect(),
            is_modded: false,
            last_replay: last_replay_in(&self.folder),
        }
    }

    /// Records `hashes` and the tracks of `survey` as belonging to these rules.
    pub(super) fn learn(&mut self, hashes: &[u64], survey: &Survey) {
        add(&mut self.rules.hashes, hashes);
        for track in &survey.tracks {
            add(&mut self.rules.scenes, &track.scenes);
            add(&mut self.rules.tracks, &[track.digest]);
        }
    }

    /// Works out on which tracks these rules share records with `origin`. Added tracks are slow to
    /// load, so they are not surveyed. They are shared if every retail track races the same under
    /// the `common` rules, which are those that apply to all tracks.
    pub(super) fn share_tracks(&mut self, survey: &Survey, common: &Survey, origin: &mut Self) {
        self.rules.shared_tracks.clear();
        let is_known =
            |track: &SurveyedTrack| origin.rules.tracks.contains(&hexadecimal(track.digest));
        if !common.tracks.is_empty() && common.tracks.iter().all(is_known) {
            self.rules.shared_tracks.push(ADDED_TRACKS.into());
        }
        for track in &survey.tracks {
            if origin.rules.tracks.contains(&hexadecimal(track.digest)) {
                self.rules.shared_tracks.push(track.slot.name().into());
                add(&mut origin.rules.scenes, &track.scenes);
            }
        }
    }

    /// Copies from `first` the ghosts that were driven on this rule set's scenes. Version 0.1 kept
    /// all ghosts in that one folder.
    pub(super) fn copy_ghosts_from(&self, first: &Self) {
        let mut own_scenes = self.rules.scenes.clone();
        own_scenes.retain(|scene| !first.rules.scenes.contains(scene));
        for path in children(&first.folder.join("ghosts")) {
            let name = file_name(&path);
            let copy = self.folder.join("ghosts").join(&name);
            if own_scenes.iter().any(|scene| name.contains(scene)) && !copy.exists() {
                let ghost = read_at_most(&path, ghosts::MAX_BYTES);
                if let Err(error) = ghost.and_then(|ghost| save(&copy, &ghost)) {
                    log::warn!("a ghost was not carried over: {error}");
                }
            }
        }
    }

    /// Saves `rules.toml` and waits for the write, because the next search must find it.
    pub(super) fn save(&mut self) {
        self.file.save(&self.rules, &Saver::start());
    }
}

fn add(list: &mut Vec<String>, hashes: &[u64]) {
    for hash in hashes.iter().map(|&hash| hexadecimal(hash)) {
        if !list.contains(&hash) {
            list.push(hash);
        }
    }
}
