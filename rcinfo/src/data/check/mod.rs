//! `check`: reads everything in an install, and reports what an owner pastes into a bug report.

mod course;
mod decode;
mod menus;
mod race;
mod retail;
mod scene;
mod start;

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use rayon::prelude::*;
use rccars_formats::csi::Transparency;
use rccars_formats::document::Format;
use rccars_formats::text::Language;
use rccars_formats::{Edition, ErrorKind, Install, Printable, Warnings};
use serde::Serialize;

use self::decode::{Decoded, Finding};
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
/// lists every fallback that loading took. The report holds no personal paths, so it can go into a bug report as it is.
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
    pub(super) fn run(&self, install: &Install) -> Check {
        let textures = super::textures(install);
        let tracks = install.tracks();
        let progress = files::progress_bar("Checking", install.files().count() + tracks.len());
        let decode = |&path| {
            let decoded = decode::file(install, &textures, path);
            progress.inc(1);
            decoded
        };
        let (scenes, others): (Vec<_>, Vec<_>) = install
            .files()
            .partition(|path| Format::of(path) == Some(Format::Scene));
        let (scenes, others): (Vec<_>, Vec<_>) = rayon::join(
            || map_few_at_once(&scenes, decode),
            || others.par_iter().map(decode).collect(),
        );
        progress.set_message("Racing");
        let trials = map_few_at_once(&tracks, |track| {
            let trial = Trial::run(install, track);
            progress.inc(1);
            trial
        });
        drop(progress);

        let mut check = Check::of(install);
        check.add_listing(install);
        scenes
            .into_iter()
            .chain(others)
            .for_each(|decoded| check.add(install, decoded));
        check.add_trials(trials, menus::fallbacks(install));
        check.notes.extend(retail::compare(install, &check.scenes));
        check
    }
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

    fn add_trials(&mut self, trials: Vec<Trial>, mut fallbacks: Warnings) {
        for trial in trials {
            self.races.insert(trial.track.to_string(), trial.facts);
            fallbacks.append(trial.fallbacks);
            for failure in trial.failures {
                // A damaged scene stops every race that needs it, and is named once.
                if !self.failures.contains(&failure) {
                    self.failures.push(failure);
                }
            }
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
            Finding::Scene(facts) => _ = self.scenes.insert(decoded.path.to_string(), facts),
            Finding::Texture(..) | Finding::Nothing => {}
        }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            version,
            platform,
            edition,
            files,
            ..
        } = self;
        writeln!(f, "rcinfo {version} on {platform}")?;
        writeln!(
            f,
            "Install: {edition}, {files} files; languages: {}",
            listed(&self.languages)
        )?;

        writeln!(f, "\n{:<28}{:>8}{:>8}", "Format", "read", "failed")?;
        for (format, tally) in &self.formats {
            writeln!(f, "{format:<28}{:>8}{:>8}", tally.read, tally.failed)?;
        }
        writeln!(
            f,
            "Without a reader: {}",
            listed(
                self.unread
                    .iter()
                    .map(|(extension, count)| format!("{count} .{extension}"))
            )
        )?;

        let TextureCounts {
            opaque,
            cut_out,
            translucent,
            by_format,
        } = &self.textures;
        let total = opaque + cut_out + translucent;
        writeln!(
            f,
            "\n{total} textures in the archive: {opaque} opaque, {cut_out} cut-out, {translucent} translucent"
        )?;
        writeln!(
            f,
            "Pixel formats: {}",
            listed(
                by_format
                    .iter()
                    .map(|(format, count)| format!("{count} {format}"))
            )
        )?;

        writeln!(
            f,
            "\n{:<28}{}",
            format!("{} scenes", self.scenes.len()),
            SceneFacts::HEADINGS
        )?;
        self.scenes
            .iter()
            .try_for_each(|(path, facts)| writeln!(f, "{:<28}{facts}", Printable(path)))?;

        writeln!(f, "\n{:<28}{}", "Race", RaceFacts::HEADINGS)?;
        self.races
            .iter()
            .try_for_each(|(track, facts)| writeln!(f, "{track:<28}{facts}"))?;

        for (heading, lines) in [
            ("Notes", &self.notes),
            ("Fallbacks", &self.fallbacks),
            ("Failures", &self.failures),
        ] {
            writeln!(f, "\n{heading}: {}", lines.len())?;
            lines
                .iter()
                .try_for_each(|line| writeln!(f, "  {}", Printable(line)))?;
        }
        Ok(())
    }
}

fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items
        .into_iter()
        .map(|item| Printable(item).to_string())
        .collect();
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.join(", ")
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
