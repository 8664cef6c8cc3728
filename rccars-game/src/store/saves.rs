//! Careers, records and ghosts belong to the rules that they were set under, so each set of rules
//! has a folder. Its `rules.toml` lists the hashes that those rules have been seen to have.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rccars_formats::catalog::TrackId;
use rccars_formats::{Install, read_at_most};
use rccars_fx::phrase;
use rccars_sim::replay::Replay;
use serde::{Deserialize, Serialize};

use super::document::Stored;
use super::survey::{self, Survey, SurveyedTrack};
use super::{Document, Saver, hexadecimal};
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
            return Book::open(data.join(DEMO), notices).saves();
        }
        let first = Book::open(data.join(RETAIL), notices);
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
        let mut books = vec![Book::open(self.folder.clone(), notices)];
        books.extend(Book::all_in(&self.folder.join(MODS), "", notices));
        let stamp = survey::stamp(&mods, &survey::places_of_rules(content));
        let index = position(&books, &[stamp]).unwrap_or_else(|| {
            log::info!("finding out whether the mods change the race");
            let plain = Survey::of(&content.unmodded);
            let modded = Survey::of(&content.install);
            books[0].learn(&[plain.digest], &plain);
            // If the survey could not read a file, its result must not be remembered under the
            // quick hashes.
            let is_whole = plain.tracks.len() == content.unmodded.slots().len();
            let hashes = match survey::contents(&mods).filter(|_| is_whole) {
                Some(contents) => vec![stamp, contents, modded.digest],
                None => vec![modded.digest],
            };
            let index = position(&books, &hashes).unwrap_or_else(|| {
                let folder = self.folder.join(MODS).join(hexadecimal(modded.digest));
                books.push(Book::open(folder, notices));
                books.len() - 1
            });
            books[index].learn(&hashes, &modded);
            if let ([first, ..], [book, ..]) = books.split_at_mut(index) {
                let common =
                    survey::without_mods_of_slots(&content.install).map(|rest| Survey::of(&rest));
                book.share_tracks(&modded, common.as_ref().unwrap_or(&modded), first);
                book.take_ghosts_from(first);
            }
            books[0].save();
            books[index].save();
            index
        });
        let plain = Self {
            origin: self.origin,
            ..books[0].saves()
        };
        if index == 0 {
            return plain;
        }
        Self {
            origin: Some(Box::new(plain)),
            is_modded: true,
            ..books[index].saves()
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
        let origin = self
            .origin
            .as_deref()
            .filter(|_| is_shared(track, &self.shared_tracks));
        origin.map_or(self, |origin| origin.of_track(track))
    }

    pub(crate) fn last_replay(&self) -> PathBuf {
        self.last_replay.clone()
    }

    #[cfg(test)]
    pub(crate) fn at(folder: &Path) -> Self {
        Book::open(folder.to_owned(), &mut Notices::default()).saves()
    }
}

/// Whether a list of [shared tracks](Saves::shared_tracks) covers `track`.
pub(super) fn is_shared(track: &TrackId, shared: &[TrackId]) -> bool {
    let track = &super::bests::unmirrored_id(track);
    shared
        .iter()
        .any(|other| other == track || (other.name() == ADDED_TRACKS && track.slot().is_none()))
}

/// Finds the saves of an unmodded retail `install`, and makes a new folder if it races differently
/// from all known ones.
fn of_install(data: &Path, install: &Install, notices: &mut Notices) -> Saves {
    let place = install
        .folder()
        .and_then(|folder| folder.canonicalize().ok());
    let mut books = vec![Book::open(data.join(RETAIL), notices)];
    books.extend(Book::all_in(data, &format!("{RETAIL}-"), notices));
    let stamp = survey::stamp(install, place.as_slice());
    let place = place.unwrap_or_default().display().to_string();
    // The best guess for an unknown install: the rules last seen in the same folder, and among
    // equals those played last.
    let nearest = |books: &[Book]| {
        let nearness = |&index: &usize| {
            let Book { folder, rules, .. } = &books[index];
            let played = folder
                .join("players")
                .metadata()
                .and_then(|players| players.modified());
            (rules.game_folder == place, played.ok())
        };
        (0..books.len()).rev().max_by_key(nearness).unwrap_or(0)
    };
    let index = position(&books, &[stamp]).unwrap_or_else(|| {
        // A file cannot be read now, so the rules cannot be identified. A race that needs the file
        // will not load either.
        let Some(contents) = survey::contents(install) else {
            return nearest(&books);
        };
        let survey = Survey::of(install);
        let hashes = [stamp, contents, survey.digest];
        let unclaimed = books[0].rules.hashes.is_empty().then_some(0);
        let index = position(&books, &hashes).or(unclaimed).unwrap_or_else(|| {
            notices.inform(
                phrase!("This copy of the game races differently from the one before, so it has its own records and ghosts."),
            );
            let folder = data.join(format!("{RETAIL}-{}", hexadecimal(survey.digest)));
            let mut book = Book::open(folder, notices);
            let origin = nearest(&books);
            book.rules.origin = books[origin].name();
            book.share_tracks(&survey, &survey, &mut books[origin]);
            books[origin].save();
            books.push(book);
            books.len() - 1
        });
        books[index].learn(&hashes, &survey);
        books[index].rules.game_folder.clone_from(&place);
        if let ([first, ..], [book, ..]) = books.split_at_mut(index) {
            book.take_ghosts_from(first);
        }
        books[index].save();
        index
    });
    take_with_origins(&mut books, index)
}

/// The saves of `books[index]` with their chain of origins. Each entry is removed as it is used, so
/// the chain cannot loop.
fn take_with_origins(books: &mut Vec<Book>, index: usize) -> Saves {
    let book = books.remove(index);
    let origin = books
        .iter()
        .position(|other| other.name() == book.rules.origin);
    Saves {
        origin: origin.map(|origin| Box::new(take_with_origins(books, origin))),
        ..book.saves()
    }
}

fn last_replay_in(folder: &Path) -> PathBuf {
    folder.join("last").with_extension(Replay::EXTENSION)
}

/// The index of the rule set that lists one of `hashes`. An earlier hash wins.
fn position(books: &[Book], hashes: &[u64]) -> Option<usize> {
    let mut hashes = hashes.iter().map(|&hash| hexadecimal(hash));
    hashes.find_map(|hash| {
        books
            .iter()
            .position(|book| book.rules.hashes.contains(&hash))
    })
}

/// The content of `rules.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rules {
    /// Where an install with these rules last was.
    game_folder: String,
    /// Stamps, hashes of contents and digests. Any one of them is enough to recognise the rules.
    hashes: Vec<String>,
    /// The fingerprints of the scenes, and the digests of the tracks.
    scenes: Vec<String>,
    tracks: Vec<String>,
    /// For a second install, the folder of the rules that its players came from.
    origin: String,
    shared_tracks: Vec<String>,
}

impl Stored for Rules {
    const VERSION: i64 = 1;
}

/// A folder's `rules.toml`, opened.
struct Book {
    folder: PathBuf,
    rules: Rules,
    file: Document<Rules>,
}

impl Book {
    fn open(folder: PathBuf, notices: &mut Notices) -> Self {
        let file = Document::<Rules>::open(folder.join("rules.toml"), notices);
        Self {
            folder,
            rules: file.value().cloned().unwrap_or_default(),
            file,
        }
    }

    /// Opens the rule sets of the folders in `parent` whose names start with `prefix`.
    fn all_in(parent: &Path, prefix: &str, notices: &mut Notices) -> Vec<Self> {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
        let mut folders: Vec<_> = named
            .map(|entry| entry.path())
            .filter(|path| path.is_dir())
            .collect();
        folders.sort();
        folders
            .into_iter()
            .map(|folder| Self::open(folder, notices))
            .collect()
    }

    fn name(&self) -> String {
        let name = self.folder.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    fn saves(&self) -> Saves {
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
    fn learn(&mut self, hashes: &[u64], survey: &Survey) {
        add(&mut self.rules.hashes, hashes);
        for track in &survey.tracks {
            add(&mut self.rules.scenes, &track.scenes);
            add(&mut self.rules.tracks, &[track.digest]);
        }
    }

    /// Works out on which tracks these rules share records with `origin`. Added tracks are slow to
    /// load, so they are not surveyed. They are shared if every retail track races the same under
    /// the `common` rules, which are those that apply to all tracks.
    fn share_tracks(&mut self, survey: &Survey, common: &Survey, origin: &mut Self) {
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
    fn take_ghosts_from(&self, first: &Self) {
        let own = self.rules.scenes.iter();
        let own: Vec<_> = own
            .filter(|scene| !first.rules.scenes.contains(scene))
            .collect();
        for entry in fs::read_dir(first.folder.join("ghosts"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let name = entry.file_name();
            let copy = self.folder.join("ghosts").join(&name);
            if own
                .iter()
                .any(|scene| name.to_string_lossy().contains(*scene))
                && !copy.exists()
            {
                let ghost = read_at_most(&entry.path(), super::ghosts::MAX_BYTES);
                if let Err(error) = ghost.and_then(|ghost| super::save(&copy, &ghost)) {
                    log::warn!("a ghost was not carried over: {error}");
                }
            }
        }
    }

    /// Saves `rules.toml` and waits for the write, because the next search must find it.
    fn save(&mut self) {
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

#[cfg(test)]
mod tests;
