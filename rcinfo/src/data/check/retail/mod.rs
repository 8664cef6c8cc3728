//! Comparing an install with what other projects have counted in the Steam edition.

mod cars;
mod recordings;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rccars_formats::catalog::TrackSlot;
use rccars_formats::command::Commands;
use rccars_formats::scene::Vec3;
use rccars_formats::text::Table;
use rccars_formats::{Edition, Install, Warnings};

use super::scene::SceneFacts;
use crate::data::pack::archive;
use crate::report::Xyz;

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
/// A scene, its meshes with faces, and its triangles.
const GEOMETRY: [(&str, u64, u64); 3] = [
    ("beach_1", 487, 52_358),
    ("Car", 405, 29_084),
    ("people", 11, 6_708),
];
/// A track, where its `Player` stands, its yaw in degrees, and how many other instances it has.
const TRACKS: [(&str, Vec3, f32, u64); 10] = [
    ("beach_1", [-9.033, 0.308, -55.579], 13.38, 21),
    ("beach_2", [67.641, 3.560, -6.557], -87.16, 26),
    ("beach_3", [-36.699, 9.036, -51.981], -103.08, 30),
    ("beach_4", [43.662, 5.876, -15.961], 29.43, 17),
    ("country_1", [21.996, -1.489, -40.574], -173.55, 15),
    ("country_2", [1.731, 5.150, 12.947], -40.82, 13),
    ("country_3", [33.882, 2.816, -32.514], -112.29, 19),
    ("country_4", [-14.590, 2.204, 64.121], -170.94, 13),
    ("urban_1", [-70.971, 4.380, -24.320], -5.67, 19),
    ("urban_2", [-2.706, -0.058, -1.086], 89.1, 15),
];
/// Metres by which a `Player` may be off.
const PLAYER_TOLERANCE: f32 = 0.001;
/// Degrees by which its yaw may be off.
const YAW_TOLERANCE: f32 = 0.01;

/// The notes on an install that looks like a retail one; none on any other.
pub(super) fn compare(install: &Install, scenes: &BTreeMap<String, SceneFacts>) -> Vec<String> {
    let is_large = archive(install).count() > ARCHIVE_FILES / 2;
    let has_all_tracks = install.tracks().len() == TrackSlot::ALL.len();
    if install.edition() == Edition::Generated || !(is_large || has_all_tracks) {
        return Vec::new();
    }
    let mut figures = Figures::default();
    figures.of_files(install);
    figures.of_scenes(scenes);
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
            let (found, retail) = (found.to_string(), retail.to_string());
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
        if let Ok(english) = install.parse("Language/Game/english.tbl", Table::parse) {
            self.count("English texts", english.texts.len(), 892);
        }
        let with_start = |track: &&TrackSlot| {
            install.contains(&format!("{}/start.dat", track.recordings_folder()))
        };
        self.count(
            "tracks with a start.dat",
            TrackSlot::ALL.iter().filter(with_start).count(),
            10,
        );
    }

    fn of_scenes(&mut self, scenes: &BTreeMap<String, SceneFacts>) {
        let scene = |name: &str| {
            let wanted = format!("RCCarsDB/{name}.sb");
            scenes
                .iter()
                .find(|(path, _)| path.eq_ignore_ascii_case(&wanted))
                .map(|(_, facts)| facts)
        };
        for (name, meshes, triangles) in GEOMETRY {
            self.count(
                &format!("meshes in {name}"),
                scene(name).map_or(0, |facts| facts.meshes),
                meshes,
            );
            self.count(
                &format!("triangles in {name}"),
                scene(name).map_or(0, |facts| facts.triangles),
                triangles,
            );
        }
        for (name, start, yaw, instances) in TRACKS {
            self.count(
                &format!("instances in {name}"),
                scene(name).map_or(0, |facts| facts.instances),
                instances,
            );
            let player = scene(name).and_then(|facts| facts.player);
            let is_equal = player.is_some_and(|at| {
                at.iter()
                    .zip(start)
                    .all(|(a, b)| (a - b).abs() <= PLAYER_TOLERANCE)
            });
            let found = player.map_or("none".to_owned(), |at| Xyz(at).to_string());
            self.compare(&format!("Player in {name}"), is_equal, found, Xyz(start));
            if let Some(found) = scene(name).and_then(|facts| facts.player_yaw) {
                self.near(
                    &format!("Player's yaw in {name}"),
                    found,
                    yaw,
                    YAW_TOLERANCE,
                );
            }
        }
        let checkpoints = TRACKS
            .iter()
            .filter_map(|(name, ..)| scene(name))
            .map(|facts| facts.main_checkpoints);
        self.count("main checkpoints", checkpoints.sum(), 50);
    }
}
