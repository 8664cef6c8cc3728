//! Comparing an install with what other projects have counted in the Steam edition.

mod cars;
mod races;
mod recordings;
mod scenes;
mod settings;
mod texts;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rccars_formats::catalog::{TrackMap, TrackSlot};
use rccars_formats::command::Commands;
use rccars_formats::{Edition, Install, Warnings};

use super::scene::SceneFacts;
use crate::data::pack::archive;

const ARCHIVE_FILES: usize = 1875;
const ARCHIVE_BYTES: u64 = 493_061_058;
const FILES_BY_EXTENSION: [(&str, u64); 10] = [
    ("csi", 1316),
    ("dat", 163),
    ("ini", 144),
    ("wav", 118),
    ("crs", 64),
    ("bspl", 30),
    ("spl", 18),
    ("gpf", 10),
    ("tga", 9),
    ("data", 3),
];

/// The notes on an install that looks like a retail one; none on any other.
pub(super) fn compare(install: &Install, scenes: &BTreeMap<String, SceneFacts>) -> Vec<String> {
    let is_large = archive(install).count() > ARCHIVE_FILES / 2;
    let has_all_tracks = install.slots().len() == TrackSlot::ALL.len();
    if install.edition() == Edition::Generated || !(is_large || has_all_tracks) {
        return Vec::new();
    }
    let mut figures = Figures::default();
    figures.of_files(install);
    scenes::compare(install, scenes, &mut figures);
    settings::compare(install, &mut figures);
    texts::compare(install, &mut figures);
    races::compare(install, &mut figures);
    cars::compare(install, &mut figures);
    recordings::compare(install, &mut figures);
    let Figures {
        compared,
        differences,
    } = figures;
    let summary = format!(
        "{} of {compared} figures equal those of the Steam edition",
        compared - differences.len()
    );
    std::iter::once(summary).chain(differences).collect()
}

#[derive(Default)]
struct Figures {
    compared: usize,
    differences: Vec<String>,
}

impl Figures {
    fn count(&mut self, what: &str, found: usize, retail: u64) {
        self.compare(what, found as u64 == retail, found, retail);
    }

    fn word(&mut self, what: &str, found: Option<&str>, retail: &str) {
        let is_equal = found.is_some_and(|found| found.eq_ignore_ascii_case(retail));
        self.compare(
            what,
            is_equal,
            found.map_or("none".into(), |found| {
                format!("{found:.40}").escape_debug().to_string()
            }),
            retail,
        );
    }

    fn within(&mut self, what: &str, found: f32, retail: RangeInclusive<f32>) {
        let range = format!("{:.3} to {:.3}", retail.start(), retail.end());
        self.compare(what, retail.contains(&found), format!("{found:.3}"), range);
    }

    fn near(&mut self, what: &str, found: f32, retail: f32, tolerance: f32) {
        self.within(what, found, retail - tolerance..=retail + tolerance);
    }

    fn compare(&mut self, what: &str, is_equal: bool, found: impl ToString, retail: impl ToString) {
        self.compared += 1;
        if !is_equal {
            let found = found.to_string();
            let retail = retail.to_string();
            self.differences.push(format!(
                "{what}: {found}, where the Steam edition has {retail}"
            ));
        }
    }

    fn of_files(&mut self, install: &Install) {
        self.count(
            "files in the archive",
            archive(install).count(),
            ARCHIVE_FILES as u64,
        );
        let bytes: u64 = archive(install)
            .filter_map(|path| install.size(path.as_str()).ok())
            .sum();
        self.compare(
            "bytes in the archive",
            bytes == ARCHIVE_BYTES,
            bytes,
            ARCHIVE_BYTES,
        );
        for (extension, retail) in FILES_BY_EXTENSION {
            let found =
                archive(install).filter(|path| path.extension().eq_ignore_ascii_case(extension));
            self.count(
                &format!(".{extension} files in the archive"),
                found.count(),
                retail,
            );
        }
        self.count("files in RCCarsDB", install.list("RCCarsDB").count(), 18);

        let music = Commands::load_startup(install, &mut Warnings::new()).music();
        let present = music
            .iter()
            .filter(|track| install.contains(&format!("Tracks/{}", track.file)));
        self.count("pieces of music", present.count(), 18);
        let with_start = |track: &&TrackSlot| {
            install.contains(&format!("{}/start.dat", track.recordings_folder()))
        };
        self.count(
            "tracks with a start.dat",
            TrackSlot::ALL.iter().filter(with_start).count(),
            10,
        );
        let textures = crate::data::textures(install);
        let maps = TrackSlot::ALL
            .iter()
            .filter_map(|&slot| textures.path(&TrackMap::from(slot).texture));
        self.count("tracks with a map", maps.count(), 10);
    }
}

#[cfg(test)]
fn differences(compare: impl FnOnce(&mut Figures)) -> String {
    let mut figures = Figures::default();
    compare(&mut figures);
    figures.differences.join("\n")
}
