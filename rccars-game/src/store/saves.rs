//! Careers, records and ghosts belong to the rules that they were set under, so each set of rules
//! has a folder. Its `rules.toml` lists the hashes that those rules have been seen to have.

pub(super) mod rule_set;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rccars_formats::Install;
use rccars_formats::catalog::TrackId;
use rccars_fx::phrase;
use rccars_sim::replay::Replay;

use self::rule_set::{RuleSet, position};
use super::hexadecimal;
use super::survey::{self, Survey};
use crate::content::Content;
use crate::notices::Notices;

const DEMO: &str = "demo";
/// The first install's folder. Those of installs with other rules add a hash to the name.
const RETAIL: &str = "retail";
const MODS: &str = "mods";
/// Among the shared tracks, this stands for every added one.
const ADDED_TRACKS: &str = "*";

/// The folder of one set of rules.
#[derive(Clone, Debug)]
pub(crate) struct Saves {
    pub(crate) folder: PathBuf,
    /// The rules that these derive from, such as the unmodded game's. Their players are imported
    /// here, but without their records.
    pub(super) origin: Option<Box<Saves>>,
    /// The tracks that race the same under both, and so have the same records and ghosts.
    pub(super) shared_tracks: Vec<TrackId>,
    /// The fingerprints of all scenes that these rules have been seen with. They differ only in
    /// looks.
    pub(crate) scenes: Vec<u64>,
    pub(crate) is_modded: bool,
    last_replay: PathBuf,
}

impl Saves {
    /// Finds the saves that belong to `content` as its files are now.
    pub(crate) fn find(data: &Path, content: &Content, notices: &mut Notices) -> Self {
        // The menus and a loading race may both be looking, and must not write over each other.
        static SEARCH: Mutex<()> = Mutex::new(());
        let _alone = SEARCH.lock().unwrap_or_else(PoisonError::into_inner);
        Self::plain(data, content, Path::new(""), notices).with_mods(content, notices)
    }

    /// Finds the saves of the game without its mods. Saves from before there was a `rules.toml`
    /// belong to the install in `last_played`.
    pub(crate) fn plain(
        data: &Path,
        content: &Content,
        last_played: &Path,
        notices: &mut Notices,
    ) -> Self {
        if content.is_demo() {
            return RuleSet::open(data.join(DEMO), notices).saves();
        }
        let first = RuleSet::open(data.join(RETAIL), notices);
        if first.rules.hashes.is_empty()
            && first.folder.exists()
            && let Ok(last) = Install::open(last_played)
        {
            of_install(data, &last, notices);
        }
        of_install(data, &content.unmodded, notices)
    }

    /// Given the saves of the unmodded game, finds those for the mods of `content`. They are the
    /// same unless the mods change a race, a prize or a price.
    pub(crate) fn with_mods(self, content: &Content, notices: &mut Notices) -> Self {
        let mods = content.rule_mods();
        if survey::rule_files(&mods).next().is_none() {
            return self;
        }
        let mut rule_sets = vec![RuleSet::open(self.folder.clone(), notices)];
        rule_sets.extend(RuleSet::all_in(&self.folder.join(MODS), "", notices));
        let stamp = survey::stamp(&mods, &survey::places_of_rules(content));
        let index = position(&rule_sets, &[stamp])
            .unwrap_or_else(|| survey_mods(&mut rule_sets, content, &mods, stamp, notices));
        let plain = Self {
            origin: self.origin,
            ..rule_sets[0].saves()
        };
        if index == 0 {
            return plain;
        }
        Self {
            origin: Some(Box::new(plain)),
            is_modded: true,
            ..rule_sets[index].saves()
        }
    }

    /// Skips the slow survey, for races that set no records. If the mods of `content` might change
    /// the rules, the last replay is only saved apart from the unmodded game's.
    pub(crate) fn with_unsurveyed_mods(mut self, content: &Content) -> Self {
        if survey::rule_files(&content.rule_mods()).next().is_some() {
            self.last_replay = last_replay_in(&self.folder.join(MODS));
        }
        self
    }

    /// The saves that hold the ghosts of `track`. They are the origin's if the track is shared.
    pub(crate) fn of_track(&self, track: &TrackId) -> &Self {
        match &self.origin {
            Some(origin) if is_shared(track, &self.shared_tracks) => origin.of_track(track),
            Some(_) | None => self,
        }
    }

    pub(crate) fn last_replay(&self) -> PathBuf {
        self.last_replay.clone()
    }

    #[cfg(test)]
    pub(crate) fn at(folder: &Path) -> Self {
        RuleSet::open(folder.to_owned(), &mut Notices::default()).saves()
    }
}

/// Whether a list of [shared tracks](Saves::shared_tracks) covers `track`.
pub(super) fn is_shared(track: &TrackId, shared: &[TrackId]) -> bool {
    let track = &super::bests::unmirrored_id(track);
    shared
        .iter()
        .any(|other| other == track || (other.name() == ADDED_TRACKS && track.slot().is_none()))
}

/// Loads every track with and without the `mods` of `content`, and returns the index of the rule set
/// that they belong to. `rule_sets` begins with that of the unmodded game, and may get a new one.
fn survey_mods(
    rule_sets: &mut Vec<RuleSet>,
    content: &Content,
    mods: &Install,
    stamp: u64,
    notices: &mut Notices,
) -> usize {
    log::info!("finding out whether the mods change the race");
    let plain = Survey::of(&content.unmodded);
    let modded = Survey::of(&content.install);
    rule_sets[0].learn(&[plain.digest], &plain);

    // If the survey could not read a file, its result must not be remembered under the quick hashes.
    let is_whole = plain.tracks.len() == content.unmodded.slots().len();
    let hashes = match survey::contents(mods) {
        Some(contents) if is_whole => vec![stamp, contents, modded.digest],
        Some(_) | None => vec![modded.digest],
    };
    let index = position(rule_sets, &hashes).unwrap_or_else(|| {
        let folder = rule_sets[0]
            .folder
            .join(MODS)
            .join(hexadecimal(modded.digest));
        rule_sets.push(RuleSet::open(folder, notices));
        rule_sets.len() - 1
    });
    rule_sets[index].learn(&hashes, &modded);
    if let ([first, ..], [rule_set, ..]) = rule_sets.split_at_mut(index) {
        let common = survey::without_mods_of_slots(&content.install).map(|rest| Survey::of(&rest));
        rule_set.share_tracks(&modded, common.as_ref().unwrap_or(&modded), first);
        rule_set.copy_ghosts_from(first);
    }
    rule_sets[0].save();
    rule_sets[index].save();
    index
}

/// Finds the saves of an unmodded retail `install`, and makes a new folder if it races differently
/// from all known ones.
fn of_install(data: &Path, install: &Install, notices: &mut Notices) -> Saves {
    let place = install
        .folder()
        .and_then(|folder| folder.canonicalize().ok());
    let mut rule_sets = vec![RuleSet::open(data.join(RETAIL), notices)];
    rule_sets.extend(RuleSet::all_in(data, &format!("{RETAIL}-"), notices));
    let stamp = survey::stamp(install, place.as_slice());
    let place = place.unwrap_or_default().display().to_string();
    // The best guess for an unknown install: the rules last seen in the same folder, and among
    // equals those played last.
    let nearest = |rule_sets: &[RuleSet]| {
        let nearness = |&index: &usize| {
            let RuleSet { folder, rules, .. } = &rule_sets[index];
            let played = folder
                .join("players")
                .metadata()
                .and_then(|players| players.modified());
            (rules.game_folder == place, played.ok())
        };
        (0..rule_sets.len()).rev().max_by_key(nearness).unwrap_or(0)
    };
    let index = position(&rule_sets, &[stamp]).unwrap_or_else(|| {
        // A file cannot be read now, so the rules cannot be identified. A race that needs the file
        // will not load either.
        let Some(contents) = survey::contents(install) else {
            return nearest(&rule_sets);
        };
        let survey = Survey::of(install);
        let hashes = [stamp, contents, survey.digest];
        let unclaimed = rule_sets[0].rules.hashes.is_empty().then_some(0);
        let index = position(&rule_sets, &hashes).or(unclaimed).unwrap_or_else(|| {
            notices.inform(
                phrase!("This copy of the game races differently from the one before, so it has its own records and ghosts."),
            );
            let folder = data.join(format!("{RETAIL}-{}", hexadecimal(survey.digest)));
            let mut rule_set = RuleSet::open(folder, notices);
            let origin = nearest(&rule_sets);
            rule_set.rules.origin = rule_sets[origin].name();
            rule_set.share_tracks(&survey, &survey, &mut rule_sets[origin]);
            rule_sets[origin].save();
            rule_sets.push(rule_set);
            rule_sets.len() - 1
        });
        rule_sets[index].learn(&hashes, &survey);
        rule_sets[index].rules.game_folder.clone_from(&place);
        if let ([first, ..], [rule_set, ..]) = rule_sets.split_at_mut(index) {
            rule_set.copy_ghosts_from(first);
        }
        rule_sets[index].save();
        index
    });
    take_with_origins(&mut rule_sets, index)
}

/// The saves of `rule_sets[index]` with their chain of origins. Each entry is removed as it is used, so
/// the chain cannot loop.
fn take_with_origins(rule_sets: &mut Vec<RuleSet>, index: usize) -> Saves {
    let rule_set = rule_sets.remove(index);
    let origin = rule_sets
        .iter()
        .position(|other| other.name() == rule_set.rules.origin);
    Saves {
        origin: origin.map(|origin| Box::new(take_with_origins(rule_sets, origin))),
        ..rule_set.saves()
    }
}

fn last_replay_in(folder: &Path) -> PathBuf {
    folder.join("last").with_extension(Replay::EXTENSION)
}
