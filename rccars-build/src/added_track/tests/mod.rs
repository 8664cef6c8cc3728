mod bad_input;
mod course;
mod looks;
mod names;

use rccars_formats::scene::Scene;
use rccars_formats::{MemorySource, Warnings};
use rccars_physics::{Surface, UP};
use rccars_sim::Assets;
use serde_json::json;

use super::*;
use crate::Mesh;
use crate::generate::Generation;
use crate::import::fixture::Gltf;
use crate::math::{Vec3, direction, vec3};
use crate::shapes::{block, quad};

const FILE: &str = "tracks/Yard.gltf";

/// A level square of this side round the origin.
fn plane(side: f32) -> Mesh<'static> {
    quad(
        [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
            .map(|[x, z]| vec3(x, 0.0, z) * side / 2.0),
    )
}

fn lawn() -> Gltf {
    let mut file = Gltf::new();
    file.mesh("Plane", &plane(40.0), "Grass");
    file
}

/// The lawn with four checkpoints, 10 m from its middle.
fn yard() -> Gltf {
    let mut file = lawn();
    for number in 1..=4_u8 {
        file.empty(
            &format!("cp_{number}"),
            (direction(90.0 * f32::from(number), 0.0) * 10.0).into(),
        );
    }
    file
}

/// An install with the mod of `file` and `others` over it.
fn modded(file: &[u8], others: &[(&str, &[u8])], generation: &Generation) -> Install {
    let mut files = MemorySource::new().with(FILE, file).unwrap();
    for (path, content) in others {
        files.insert(path, *content).unwrap();
    }
    let mut registry = Registry::default();
    AddedTrack::new(&Install::from_source(files), &AssetPath::new(FILE).unwrap())
        .unwrap()
        .register(&mut registry);
    let ball = crate::ModelBuilder::new("Ball").build(crate::Part::new(
        "Ball",
        block(0.2, 0.2, 0.2).textured("ball"),
    ));
    let game = MemorySource::new()
        .with("RCCarsDB/Car.sb", Scene::default().to_bytes())
        .unwrap()
        .with(props::INSTALLED, Scene::new([ball]).to_bytes())
        .unwrap();
    registry.lay_over(Install::from_source(game), generation)
}

fn draft(file: &Gltf) -> Install {
    modded(&file.to_bytes(), &[], &Generation::default().draft())
}

fn load(install: &Install) -> Result<Assets> {
    Assets::load(install, "yard", &mut Warnings::new())
}

fn assets(file: &Gltf) -> Assets {
    load(&draft(file)).unwrap()
}

fn error(file: &Gltf) -> String {
    load(&draft(file)).unwrap_err().to_string()
}

fn notes(install: &Install) -> String {
    track_notes(install, &TrackId::new("yard").unwrap()).join("\n")
}

/// The highest solid face over a point of the plan.
fn top(assets: &Assets, x: f32, z: f32) -> rccars_physics::RayHit {
    assets.track().cast(vec3(x, 50.0, z), -UP, 100.0).unwrap()
}

#[test]
fn the_settings_name_scale_and_describe_a_track_however_they_were_saved() {
    let text = "title = \"Podwórko\"\r\nlaps = 5\r\nscale = 2\r\nmusic = 'hum'\r\nfogg = 1\r\n";
    let utf16: Vec<_> = format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for settings in [text.as_bytes(), &utf16] {
        let install = modded(
            &yard().to_bytes(),
            &[("tracks/yard.toml", settings)],
            &Generation::default().draft(),
        );
        let assets = load(&install).unwrap();
        assert_eq!(assets.info().title, "Podwórko");
        assert_eq!(
            (assets.info().laps, assets.info().music.as_deref()),
            (Some(5), Some("hum"))
        );
        assert!((assets.route().unwrap().checkpoint(0).position.x - 20.0).abs() < 0.01);
        assert!(notes(&install).ends_with("the key `fogg` is not known. Did you mean `fog`?"));
    }
}

#[test]
fn a_track_with_a_name_of_the_game_is_added_beside_it() {
    let id = |path| {
        AddedTrack::new(
            &Install::from_source(MemorySource::new()),
            &AssetPath::new(path).unwrap(),
        )
        .unwrap()
        .id
    };
    let names = ["tracks/Beach_1.glb", "tracks/car.glb", "tracks/My v1.2.glb"]
        .map(|path| id(path).to_string());
    assert_eq!(names, ["beach_1_mod", "car_mod", "my v1_2"]);
}

#[test]
fn the_cache_goes_by_content_and_a_draft_has_the_finished_course() {
    let folder = tempfile::tempdir().unwrap();
    let generation = Generation::cached_in(folder.path());
    let entries = || walk(folder.path());
    let fingerprint = |file: &Gltf, generation: &Generation| {
        load(&modded(&file.to_bytes(), &[], generation))
            .unwrap()
            .lineage()
            .fingerprint()
    };
    let first = fingerprint(&yard(), &generation.draft());
    let stored = entries();
    assert_eq!(stored.len(), 3);
    assert_eq!(fingerprint(&yard(), &generation.draft()), first);
    assert_eq!(entries(), stored);

    assert_eq!(fingerprint(&yard(), &generation), first);
    let mut edited = yard();
    edited.mesh("Crate", &block(1.0, 1.0, 1.0), "Wood");
    assert_ne!(fingerprint(&edited, &generation.draft()), first);
    assert_eq!(entries().len(), 9);
}

/// The entries of a cache, each with the time at which it was written.
fn walk(cache: &std::path::Path) -> BTreeSet<(std::path::PathBuf, std::time::SystemTime)> {
    let entries = cache
        .read_dir()
        .unwrap()
        .flat_map(|version| version.unwrap().path().read_dir().unwrap());
    entries
        .map(Result::unwrap)
        .map(|entry| (entry.path(), entry.metadata().unwrap().modified().unwrap()))
        .collect()
}
