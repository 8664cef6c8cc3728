//! What every track must be, judged on its files as the engine loads them.

use std::sync::{Arc, LazyLock};

use rccars_formats::catalog::{CarModel, MapProjection};
use rccars_formats::csi::Transparency;
use rccars_formats::{Install, Textures, Warnings};
use rccars_physics::{CarParams, Track, UP, Upgrades};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Assets, Event, PlayerSetup, Race, RaceSetup, Scenes, TickInput, ticks_in};

use super::DESIGNS;
use crate::Generation;
use crate::track::{Design, Path};

pub(super) static INSTALL: LazyLock<Install> =
    LazyLock::new(|| crate::install_with(&Generation::cached_beside_program()));

pub(super) fn tracks() -> impl Iterator<Item = (&'static Design, &'static Arc<Assets>)> {
    static LOADED: LazyLock<[Arc<Assets>; 4]> = LazyLock::new(|| {
        DESIGNS.map(|design| {
            let mut warnings = Warnings::new();
            let assets = Assets::load(&INSTALL, design.scene, &mut warnings).unwrap();
            assert!(warnings.is_empty(), "{warnings:?}");
            Arc::new(assets)
        })
    });
    DESIGNS.into_iter().zip(&*LOADED)
}

/// Whatever would stop a car that keeps `margin` metres inside the edges of `path`.
fn obstacles(track: &Track, path: &Path, margin: f32) -> Vec<String> {
    const STEEPEST_COSINE: f32 = 0.88;
    const DEEPEST_FORD: f32 = 0.12;
    let mut found = Vec::new();
    for station in path.stations(0.3) {
        let lanes = (4.0 * (station.half_width - margin)) as i32;
        for place in (-lanes..=lanes).map(|lane| station.aside(0.25 * lane as f32)) {
            let trouble = match track.cast(place + UP, -UP, 1.4) {
                None => "no ground",
                Some(hit) if hit.normal.y.abs() < STEEPEST_COSINE => "a steep face",
                Some(hit) if track.overlaps(hit.point + UP * 0.25, 0.2) => "an obstacle",
                Some(hit) if track.water_over(hit.point + UP * DEEPEST_FORD).is_some() => {
                    "deep water"
                }
                Some(hit) if track.reset_volume_at(hit.point).is_some() => "a reset zone",
                Some(_) => continue,
            };
            found.push(format!("{trouble} at {:.0}, {:.0}", place.x, place.z));
        }
    }
    found.dedup();
    found
}

#[test]
fn nothing_stands_on_a_route_or_a_shortcut() {
    let mut found = Vec::new();
    for (design, assets) in tracks() {
        for (path, margin) in [(design.path(), 0.5), (Path::open(design.shortcut), 0.4)] {
            found.extend(
                obstacles(assets.track(), &path, margin)
                    .iter()
                    .map(|trouble| format!("{}: {trouble}", design.scene)),
            );
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_shortcut_saves_distance_and_misses_no_checkpoint() {
    for (design, _) in tracks() {
        let lap = design.path();
        let shortcut = Path::open(design.shortcut);
        let [leaves, joins] =
            [0.0, shortcut.length()].map(|along| lap.along(shortcut.at(along).plan()));
        let saved = joins - leaves - shortcut.length();
        assert!(
            (10.0..50.0).contains(&saved),
            "{} saves {saved} m",
            design.scene
        );
        assert!(
            design
                .checkpoints(&lap)
                .iter()
                .all(|checkpoint| !(leaves..joins).contains(&checkpoint.along)),
            "{}",
            design.scene
        );
    }
}

#[test]
fn every_car_laps_every_track_through_its_cast_without_being_put_back() {
    for (design, assets) in tracks() {
        let scenes = assets.read_scenes(&INSTALL).unwrap();
        for model in CarModel::ALL {
            let mut setup = RaceSetup::solo(design.scene, PlayerSetup::new(model));
            setup.objects = true;
            let mut warnings = Warnings::new();
            let mut race =
                Race::on_track(&INSTALL, &scenes, assets.clone(), &setup, &mut warnings).unwrap();
            assert!(warnings.is_empty(), "{warnings:?}");
            let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
            let outcome = (0..ticks_in(120.0)).find_map(|_| {
                let pedals = driver.drive(&race, 0);
                race.step(&TickInput::new(pedals));
                let ends = |event: &&Event| {
                    matches!(event, Event::Returned { .. } | Event::LapCompleted { .. })
                };
                race.events().iter().find(ends).cloned()
            });
            assert!(
                matches!(outcome, Some(Event::LapCompleted { .. })),
                "{} {model}: {outcome:?} at {:.0} s",
                design.scene,
                race.clock()
            );
        }
    }
}

/// The claims of the cars' descriptions among the texts.
#[test]
fn the_cars_are_as_they_are_described() {
    let [bruiser, hornet, mule] = CarModel::ALL;
    let (_, assets) = tracks().next().unwrap();
    let ranked = |measure: &dyn Fn(&CarParams) -> f32| {
        let mut models = CarModel::ALL;
        let value = |model| measure(&assets.car_params(model).unwrap());
        models.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        models
    };
    let stock = Upgrades::default();
    assert_eq!(ranked(&|car| car.wheels[0].radius)[2], bruiser);
    assert_eq!(
        ranked(&|car| car.tyres.front_grip * car.tuning(stock).grip)[2],
        hornet
    );
    assert_eq!(
        ranked(&|car| car.tuning(stock).turbo_capacity),
        [hornet, bruiser, mule]
    );

    for (design, assets) in tracks() {
        // The metres of the first second, and the seconds of the lap.
        let drive = |model| {
            let mut setup = RaceSetup::solo(design.scene, PlayerSetup::new(model));
            setup.objects = false;
            let scenes = &Scenes::default();
            let mut race = Race::on_track(
                &INSTALL,
                scenes,
                assets.clone(),
                &setup,
                &mut Warnings::new(),
            )
            .unwrap();
            let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
            let start = race.cars()[0].course().progress();
            let mut launch = 0.0;
            for tick in 0..ticks_in(120.0) {
                race.step(&TickInput::new(driver.drive(&race, 0)));
                if tick == ticks_in(1.0) {
                    launch = race.cars()[0].course().progress() - start;
                }
                if race
                    .events()
                    .iter()
                    .any(|event| matches!(event, Event::LapCompleted { .. }))
                {
                    break;
                }
            }
            (launch, race.clock())
        };
        let [bruiser, hornet, mule] = CarModel::ALL.map(drive);
        let facts = format!("{}: {bruiser:.1?} {hornet:.1?} {mule:.1?}", design.scene);
        println!("{facts}");
        assert!(mule.0 < bruiser.0.min(hornet.0), "{facts}");
        assert!(hornet.1 < mule.1, "{facts}");
        assert!(mule.1 < bruiser.1, "{facts}");
    }
}

#[test]
fn the_armoured_car_both_swims_and_drives_on_land() {
    let (design, assets) = tracks().last().unwrap();
    let setup = RaceSetup::solo(design.scene, PlayerSetup::default());
    let mut race = Race::load(&INSTALL, &setup, &mut Warnings::new()).unwrap();
    let mut seconds_ashore = 0;
    let mut seconds_afloat = 0;
    for _ in 0..30 {
        for _ in 0..ticks_in(1.0) {
            race.step(&TickInput::default());
        }
        let wheels = race.world().traffic().vehicles()[0].figure().position();
        let ground = assets.track().ground_under(wheels).map(|hit| hit.point.y);
        seconds_ashore += u32::from(ground.is_some_and(|y| y > 0.0 && (wheels.y - y).abs() < 0.05));
        seconds_afloat += u32::from(wheels.y < -0.5);
    }
    assert!(seconds_ashore >= 6, "{seconds_ashore} s");
    assert!(seconds_afloat >= 4, "{seconds_afloat} s");
}

#[test]
fn tracks_keep_to_their_size_and_fit_their_maps() {
    for (design, assets) in tracks() {
        let route = assets.route().unwrap();
        let triangles: usize = assets
            .read_scenes(&INSTALL)
            .unwrap()
            .track
            .meshes()
            .iter()
            .map(|mesh| mesh.mesh.faces.len())
            .sum();
        assert!(
            (400.0..550.0).contains(&route.length()),
            "{}: {} m",
            design.scene,
            route.length()
        );
        assert!(
            (80_000..120_000).contains(&triangles),
            "{}: {triangles} triangles",
            design.scene
        );
        assert_eq!(route.checkpoint_count(), design.checkpoints.len() + 1);
        for point in route.points() {
            let texel =
                MapProjection::from(design.slot()).texel(point.position.x, point.position.z);
            assert!(
                texel.iter().all(|at| (16.0..496.0).contains(at)),
                "{} {}",
                design.scene,
                point.name
            );
        }
    }
}

#[test]
fn every_texture_exists_and_leaves_need_no_blending() {
    let textures = Textures::new(&INSTALL, "English");
    for (_, assets) in tracks() {
        let scene = assets.read_scenes(&INSTALL).unwrap().track;
        for texture in scene.textures() {
            let picture = textures.load_declared(&scene, texture).unwrap();
            if picture.decode().transparency() == Transparency::Translucent {
                let name = texture.name();
                assert!(
                    name.starts_with("icon_") || ["coast", "trk_shallows"].contains(&name),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_map_marks_each_checkpoint_where_the_cockpit_will() {
    let (design, assets) = tracks().next().unwrap();
    let map = Textures::new(&INSTALL, "English")
        .load(&rccars_formats::catalog::TrackMap::from(design.slot()).texture)
        .unwrap()
        .decode();
    for point in assets
        .route()
        .unwrap()
        .points()
        .iter()
        .filter(|point| point.is_checkpoint)
    {
        let [u, v] = MapProjection::from(design.slot()).texel(point.position.x, point.position.z);
        assert_eq!(
            map.pixel(u as u32, v as u32),
            [0xFF, 0x8A, 0x1C, 0xFF],
            "{}",
            point.name
        );
    }
}

#[test]
fn generating_a_track_again_gives_the_same_bytes() {
    let path = DESIGNS[0].slot().scene_path();
    assert!(crate::install().read(&path).unwrap() == INSTALL.read(&path).unwrap());
}

/// Loading a car reads every file in `Settings`, so a first race would wait for other tracks.
#[test]
fn reading_all_settings_generates_no_scene() {
    let cache = tempfile::tempdir().unwrap();
    let install = crate::install_with(&crate::Generation::cached_in(cache.path()));
    for path in install.list("Settings") {
        install.read(path.as_str()).unwrap();
    }
    let version = cache.path().read_dir().unwrap().next().unwrap().unwrap();
    let entries = version.path().read_dir().unwrap();
    let names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    assert!(
        names.contains(&"settings+rdc_beach_2.ini".to_owned()),
        "{names:?}"
    );
    assert!(!names.iter().any(|name| name.ends_with(".sb")), "{names:?}");
}
