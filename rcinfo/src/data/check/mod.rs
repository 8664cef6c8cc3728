//! `check`: reads everything in an install, and reports what an owner pastes into a bug report.

mod course;
mod decode;
mod menus;
mod mods;
mod race;
mod retail;
mod scene;
mod start;
mod text;

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use rccars_build::{Mod, car_notes, track_notes};
use rccars_formats::catalog::TrackId;
use rccars_formats::csi::Transparency;
use rccars_formats::document::Format;
use rccars_formats::text::Language;
use rccars_formats::{AssetPath, Edition, ErrorKind, Install, Warnings};
use serde::Serialize;

use self::decode::{Decoded, Finding};
use self::mods::ModFacts;
use self::race::{RaceFacts, Trial};
use self::scene::SceneFacts;
use super::files;
use crate::report::{Report, Status};
use crate::scenes::NO_TRACKS;

/// How many scenes, with their textures, are in memory at once however many cores there are.
const SCENES_AT_ONCE: usize = 2;

/// Decode every file of the install, and try a race on each track with each car
///
/// Names each file that cannot be read and all that would spoil a race, and then exits with 3. Also
/// lists what each file of a mod does, and every fallback that loading took. The report holds no personal paths, so it can go into a bug report as it is.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo ~/Games/RCCars check\n  rcinfo demo check --mod my-mod --json"
)]
pub(crate) struct Args {}

#[derive(Debug, Default, Serialize)]
pub(super) struct Check {
    version: &'static str,
    platform: String,
    edition: &'static str,
    files: usize,
    languages: Vec<String>,
    formats: BTreeMap<&'static str, Tally>,
    /// How many files of each extension have no reader.
    unread: BTreeMap<String, usize>,
    /// The textures of the archive.
    textures: TextureCounts,
    scenes: BTreeMap<String, SceneFacts>,
    races: BTreeMap<String, RaceFacts>,
    /// How far each added car got from its start on full throttle, in metres; `None` if it cannot be loaded.
    added_cars: BTreeMap<String, Option<f32>>,
    mods: Vec<ModFacts>,
    /// What the game's loader had to do without.
    fallbacks: Vec<String>,
    /// Differences and oddities that are no failures.
    notes: Vec<String>,
    failures: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
struct Tally {
    read: usize,
    failed: usize,
}

#[derive(Debug, Default, Serialize)]
struct TextureCounts {
    opaque: usize,
    cut_out: usize,
    translucent: usize,
    by_format: BTreeMap<String, usize>,
}

impl Args {
    pub(super) fn run(&self, install: &Install, mods: &[Mod]) -> Check {
        let mut check = Check::of(install);
        check.add_listing(install);
        let (decoded, trials) = decode_and_race(install, install.files(), &install.tracks());
        for decoded in decoded {
            check.add(install, decoded);
        }
        check.add_trials(install, trials, menus::fallbacks(install));
        check.notes.extend(retail::compare(install, &check.scenes));
        check.add_mods(install, mods);
        check
    }
}

fn decode_and_race<'a>(
    install: &Install,
    paths: impl Iterator<Item = &'a AssetPath>,
    tracks: &[TrackId],
) -> (Vec<Decoded<'a>>, Vec<Trial>) {
    let textures = super::textures(install);
    let (scenes, others): (Vec<_>, Vec<_>) =
        paths.partition(|path| Format::of(path) == Some(Format::Scene));
    let progress = files::progress_bar("Checking", scenes.len() + others.len() + tracks.len());
    let decode = |&path| {
        let decoded = decode::file(install, &textures, path);
        progress.inc(1);
        decoded
    };
    let (mut decoded, others): (Vec<_>, Vec<_>) = rayon::join(
        || map_few_at_once(&scenes, decode),
        || others.par_iter().map(decode).collect(),
    );
    decoded.extend(others);
    progress.set_message("Racing");
    let trials = map_few_at_once(tracks, |track| {
        // One track is enough to tell whether a car works.
        let cars = if *track == tracks[0] {
            install.added_cars()
        } else {
            Vec::new()
        };
        let trial = Trial::run(install, track, &cars);
        progress.inc(1);
        trial
    });
    (decoded, trials)
}

/// Maps in parallel, for work that holds a whole scene in memory.
fn map_few_at_once<'a, T: Sync, U: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> U + Sync,
) -> Vec<U> {
    let lanes = items.par_chunks(items.len().div_ceil(SCENES_AT_ONCE).max(1));
    lanes.flat_map_iter(|lane| lane.iter().map(&work)).collect()
}

impl Check {
    /// Checks only the files and tracks that mods bring to `install`, and a race on the game's first track.
    pub(super) fn of_mod(install: &Install, source: &Mod) -> Self {
        let mut check = Self::of(install);
        let mut tracks = install.tracks();
        let first = tracks.first().cloned();
        tracks.retain(|track| {
            install.is_modded(&track.scene_path()) || Some(track) == first.as_ref()
        });
        let paths = install
            .files()
            .filter(|path| install.is_modded(path.as_str()));
        let (decoded, trials) = decode_and_race(install, paths, &tracks);
        for decoded in decoded {
            check.add(install, decoded);
        }
        check.add_trials(install, trials, Warnings::new());
        check.add_mods(install, std::slice::from_ref(source));
        check
    }

    /// Adds the mods' reviews. Call it last, because it also removes the lines that several steps
    /// have reported.
    fn add_mods(&mut self, install: &Install, all: &[Mod]) {
        for one in all {
            let review = one.review(install);
            self.mods.push(ModFacts::new(one, &review));
            self.failures
                .retain(|failure| !mods::is_repeated(failure, &review));
            self.failures
                .extend(review.errors.iter().map(ToString::to_string));
            for note in review.notes.iter().map(ToString::to_string) {
                // The compilers repeat the notes on their settings.
                self.notes.retain(|other| !other.ends_with(&note));
                self.notes.push(note);
            }
        }
        // A file that does not compile fails all that is made from it, and a damaged scene stops every
        // race that needs it.
        for lines in [&mut self.failures, &mut self.notes] {
            let mut seen = HashSet::new();
            lines.retain(|line| seen.insert(line.clone()));
        }
    }

    fn of(install: &Install) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            platform: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            edition: match install.edition() {
                Edition::Packed => "packed",
                Edition::Loose => "loose",
                _ => "built-in",
            },
            files: install.files().count(),
            languages: Language::installed(install),
            ..Self::default()
        }
    }

    /// Adds what is wrong with the set of files, as opposed to their content.
    fn add_listing(&mut self, install: &Install) {
        for error in install.listing_errors() {
            if error.kind() == ErrorKind::Io {
                self.failures.push(error.to_string());
            } else {
                self.notes.push(error.to_string());
            }
        }
        self.notes.extend(super::pack::repeated_entries(install));
        if install.tracks().is_empty() {
            self.failures.push(NO_TRACKS.to_owned());
        }
    }

    fn add_trials(&mut self, install: &Install, trials: Vec<Trial>, mut fallbacks: Warnings) {
        for trial in trials {
            self.races.insert(trial.track.to_string(), trial.facts);
            self.notes.extend(track_notes(install, &trial.track));
            for (car, distance) in trial.added_cars {
                self.added_cars.insert(car.to_string(), distance);
                self.notes.extend(car_notes(install, car));
            }
            fallbacks.append(trial.fallbacks);
            self.failures.extend(trial.failures);
        }
        self.fallbacks = fallbacks.iter().map(str::to_owned).collect();
    }

    fn add(&mut self, install: &Install, decoded: Decoded<'_>) {
        let Some(format) = decoded.format else {
            *self
                .unread
                .entry(decoded.path.extension().to_ascii_lowercase())
                .or_default() += 1;
            return;
        };
        let tally = self.formats.entry(format).or_default();
        if decoded.failures.is_empty() {
            tally.read += 1;
        } else {
            tally.failed += 1;
        }
        self.failures.extend(decoded.failures);
        self.notes.extend(decoded.notes);
        match decoded.finding {
            Finding::Texture(format, transparency)
                if super::pack::is_in_archive(install, decoded.path) =>
            {
                *self
                    .textures
                    .by_format
                    .entry(format.to_string())
                    .or_default() += 1;
                match transparency {
                    Transparency::Opaque => self.textures.opaque += 1,
                    Transparency::CutOut => self.textures.cut_out += 1,
                    Transparency::Translucent => self.textures.translucent += 1,
                }
            }
            Finding::Scene(facts) => {
                self.scenes.insert(decoded.path.to_string(), facts);
            }
            Finding::Texture(..) | Finding::Nothing => {}
        }
    }
}

impl Report for Check {
    fn status(&self) -> Status {
        if self.failures.is_empty() {
            Status::Success
        } else {
            Status::CheckFailed
        }
    }
}
