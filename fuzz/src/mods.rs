//! Mods: their zips, their text files and pictures, and their glTF files.

use std::fs;
use std::path::Path;

use rccars_build::generate::Generation;
use rccars_build::{Addition, Mod, Parcel, with_mods};
use rccars_formats::catalog::{CarName, TrackId};
use rccars_formats::{AssetPath, Install, MemorySource};
use rccars_fx::ui::Catalogue;

use crate::{GAME, models};

/// A glTF file. One with wheels is compiled as a car, and any other as a track. Bytes that do not
/// start as a `.glb` are read as JSON.
pub fn gltf(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzzed.glb");
    fs::write(&path, bytes).unwrap();
    let game = Install::from_source(MemorySource::new());
    let Ok(install) = with_mods(game, &[path], &Generation::default().draft()) else {
        return false;
    };
    install.read("RCCarsDB/fuzzed.sb").is_ok() || install.read("AddedCars/fuzzed.sb").is_ok()
}

/// A zip, or else the content of one of a mod's files. A zip's checksums would reject nearly every
/// change to the files in it, so those are fuzzed outside of one.
pub fn mods(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    if bytes.starts_with(b"PK") {
        zip(folder.path(), bytes)
    } else {
        loose_files(folder.path(), bytes)
    }
}

/// Opens `bytes` as what a host sends of a track and of a car, and as a mod that a player installs.
fn zip(folder: &Path, bytes: &[u8]) -> bool {
    let track = Addition::Track(TrackId::new("yard").unwrap());
    let car = Addition::Car(CarName::new("van").unwrap());
    for addition in [track, car] {
        if let Ok(parcel) = Parcel::open(&addition, bytes.into(), &GAME, &Generation::default()) {
            parcel.lay_over(GAME.clone());
        }
    }

    let path = folder.join("fuzzed.zip");
    fs::write(&path, bytes).unwrap();
    let Ok(opened) = Mod::open(&path) else {
        return false;
    };
    opened.contents();
    opened.review(&GAME);
    for path in opened.files().files() {
        assert!(path.below(folder).starts_with(folder));
        let _ = opened.files().read(path.as_str());
    }
    opened
        .lay_over(GAME.clone(), &Generation::default())
        .is_ok()
}

/// Uses `bytes` as a mod's manifest, its track's and its car's settings, a translation and a picture.
fn loose_files(folder: &Path, bytes: &[u8]) -> bool {
    const SETTINGS: [&str; 3] = ["mod.toml", "tracks/yard.toml", "cars/van.toml"];
    const TRANSLATION: &str = "languages/German.po";
    let write = |name: &str, content: &[u8]| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    };
    write("tracks/yard.glb", &models::TRACK);
    write("cars/van.glb", &models::CAR);
    for name in SETTINGS {
        write(name, bytes);
    }
    write(TRANSLATION, bytes);
    write("textures/sand.png", bytes);

    let opened = Mod::open(folder).unwrap();
    let problems = opened.problems(&GAME);
    let has_problem = |name: &&str| {
        let mut files = problems.iter().filter_map(|problem| problem.file());
        files.any(|file| file.ends_with(name))
    };
    let is_settings = !SETTINGS.iter().all(has_problem);
    let is_translation =
        Catalogue::check(opened.files(), &AssetPath::new(TRANSLATION).unwrap()).is_ok();
    let is_picture = opened.damaged_pictures().is_empty();
    is_settings || is_translation || is_picture
}
