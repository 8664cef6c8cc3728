//! The committed sample of each version of the mod format, which must always load whole.

use rccars_formats::catalog::{CarInfo, CarModel, CarName};
use rccars_physics::{Surface, UP};
use rccars_sim::Assets;

use super::*;

/// The sample of format 1, and the game with it.
fn format_1() -> (Mod, Install, TempDir) {
    let (folder, game) = game();
    let cars = MemorySource::new().with("RCCarsDB/Car.sb", Scene::default().to_bytes());
    let sample = Mod::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/mod-1")).unwrap();
    let install = sample
        .lay_over(
            game.with_source(cars.unwrap()),
            &Generation::default().draft(),
        )
        .unwrap();
    (sample, install, folder)
}

#[test]
fn every_file_of_a_mod_of_format_1_is_used() {
    let (sample, install, _game) = format_1();
    let review = sample.review(&install);
    assert_eq!(review.files.len(), 15);
    assert!(
        review
            .files
            .iter()
            .all(|(_, usage)| *usage != Usage::Unused),
        "{review:?}"
    );
    assert!(sample.problems(&install).is_empty(), "{review:?}");

    let Manifest {
        name,
        author,
        version,
        licence,
        description,
    } = sample.manifest().clone();
    assert_eq!(
        [name, author, version, licence].map(Option::unwrap),
        ["Sample", "Ann", "1.2", "MIT"]
    );
    assert!(description.unwrap().starts_with("Every kind"));
    let sand = Textures::new(&install, "").load("sand").unwrap();
    assert_eq!(sand.decode().pixel(0, 0), RED);
    let tires = Sliders::load(&install, "tires1").unwrap().unwrap();
    assert_eq!(
        ["front", "rear"].map(|key| tires.get(key).unwrap().raw),
        [9, 5]
    );
    let french = Language::load(&install, Some("french"), &mut Warnings::new());
    assert_eq!(french.text(1), Some("Départ"));
}

#[test]
fn a_track_of_format_1_keeps_its_settings_and_its_course() {
    let (_, install, _game) = format_1();
    let assets = Assets::load(&install, "yard", &mut Warnings::new()).unwrap();
    let info = assets.info();
    assert_eq!(info.title, "The yard");
    assert_eq!(info.laps, Some(5));
    assert_eq!(info.music.as_deref(), Some("hum"));
    assert_eq!(assets.route().unwrap().checkpoint_count(), 4);
    assert_eq!(assets.track().reset_volumes().len(), 1);
    let crate_top = assets.track().cast(UP * 9.0, -UP, 10.0).unwrap();
    assert!((crate_top.point.y - 1.5).abs() < 0.01);
    assert_eq!(crate_top.surface, Some(Surface::Wood));
    assert_eq!(crate::track_notes(&install, assets.id()), [""; 0]);
    // Players' replays and ghosts of an added track fit only while it compiles to the same course.
    assert_eq!(assets.lineage().fingerprint(), 0x8248_6859_9a9a_36aa);
}

#[test]
fn a_car_of_format_1_keeps_its_settings() {
    let (_, install, _game) = format_1();
    let name = CarName::new("box").unwrap();
    let info = CarInfo::load(&install, name, &mut Warnings::new());
    assert_eq!(info.title, "The box");
    assert_eq!(info.chassis, CarModel::Buggy);
    assert_eq!(info.paints, 4);
    assert_eq!(info.performance.top_speed_kmh, Some(40.0));
    assert_eq!(info.performance.seconds_to_20_kmh, Some(2.5));
    assert_eq!(info.performance.grip_g, Some(0.9));
    let scene = install.parse(&name.scene_path(), Scene::parse).unwrap();
    assert!(
        scene
            .textures()
            .any(|texture| texture.name() == CarInfo::paint_texture(3))
    );
}
