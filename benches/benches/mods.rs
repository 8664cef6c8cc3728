//! Compiling a modder's track: from a save to a race, to its full light, and from the cache.

use std::path::{Path, PathBuf};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use rccars_build::generate::Generation;
use rccars_build::math::{Vec3, cos, direction, sin, vec3};
use rccars_build::{Mesh, shapes};
use rccars_formats::{Install, Textures, Warnings};
use rccars_sim::{Difficulty, Race, RaceSetup};
use serde_json::json;

fn height(x: f32, z: f32) -> f32 {
    1.2 * sin(7.0 * x) * cos(5.0 * z)
}

/// Writes smooth hills of 160 m a side with a lap of 380 m, and 100 boulders that have half of
/// about that many `triangles`.
fn write_track(folder: &Path, triangles: usize) -> PathBuf {
    let side = (triangles / 4).isqrt();
    let hills = shapes::surface(side, side, |s, t| {
        let [x, z] = [s - 0.5, 0.5 - t].map(|share| 160.0 * share);
        vec3(x, height(x, z), z)
    });
    let on_ground = |yaw: f32, radius: f32| {
        let point = direction(yaw, 0.0) * radius;
        vec3(point.x, height(point.x, point.z), point.z)
    };
    let boulder = shapes::sphere(1.5, (triangles / 200).isqrt() + 1);
    let boulders = (0..100_u8)
        .map(|number| on_ground(3.6 * f32::from(number), 53.0 + 14.0 * f32::from(number % 2)));

    let mut buffer = Vec::new();
    let mut views = Vec::new();
    let mut accessors = Vec::new();
    let mut add = |vectors: Vec<Vec3>| {
        accessors.push(json!({ "bufferView": views.len(), "componentType": 5126, "type": "VEC3", "count": vectors.len() }));
        views.push(
            json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": 12 * vectors.len() }),
        );
        buffer.extend(vectors.iter().flatten().flat_map(|part| part.to_le_bytes()));
        views.len() - 1
    };
    let meshes = [hills.smoothed(60.0), boulder].map(|Mesh { triangles }| {
        let corners = || triangles.iter().flat_map(|triangle| triangle.corners);
        let positions = add(corners().map(|corner| corner.position).collect());
        let normals = add(corners().map(|corner| corner.normal).collect());
        json!({ "primitives": [{ "attributes": { "POSITION": positions, "NORMAL": normals } }] })
    });
    let mut nodes = vec![json!({ "name": "Hills", "mesh": 0 })];
    nodes.extend(
        boulders.map(|at| json!({ "name": "Boulder", "mesh": 1, "translation": at.as_slice() })),
    );
    nodes.extend((0..12_u8).map(|number| json!({ "name": format!("cp_{number}"), "translation": on_ground(30.0 * f32::from(number), 60.0).as_slice() })));
    let root = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }], "nodes": nodes, "meshes": meshes,
        "accessors": accessors, "bufferViews": views, "buffers": [{ "uri": "hills.bin", "byteLength": buffer.len() }],
    });
    let path = folder.join("hills.gltf");
    std::fs::write(folder.join("hills.bin"), buffer).expect("the folder is writable");
    std::fs::write(&path, root.to_string()).expect("the folder is writable");
    path
}

/// Opens the mod and loads a race against a full field, with the track's map.
fn open(game: &Install, track: &Path, generation: &Generation) -> Race {
    let install =
        rccars_build::with_mods(game.clone(), &[track.into()], generation).expect("the mod opens");
    let mut setup = RaceSetup::new("hills");
    setup.opponents = Some(Difficulty::Hard);
    let race = Race::load(&install, &setup, &mut Warnings::new()).expect("the track compiles");
    assert_eq!(race.cars().len(), 6);
    let map = race.assets().info().map.as_ref().expect("it has a map");
    Textures::new(&install, "")
        .load(&map.texture)
        .expect("the map is drawn");
    race
}

fn compile(criterion: &mut Criterion) {
    let game = rccars_demo::proving_ground();
    for triangles in [50_000, 500_000] {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let track = write_track(folder.path(), triangles);
        let mut group = criterion.benchmark_group(format!("mods/{triangles}"));
        group.sample_size(10);
        for (name, is_draft) in [("drivable", true), ("complete", false)] {
            let from_scratch = |cache: &mut tempfile::TempDir| {
                let generation = Generation::cached_in(cache.path());
                open(
                    &game,
                    &track,
                    &if is_draft {
                        generation.draft()
                    } else {
                        generation
                    },
                )
            };
            let empty_cache = || tempfile::tempdir().expect("there is a temporary folder");
            group.bench_function(name, |bencher| {
                bencher.iter_batched_ref(empty_cache, from_scratch, BatchSize::PerIteration)
            });
        }
        let cached = Generation::cached_in(folder.path());
        group.bench_function("cached", |bencher| {
            open(&game, &track, &cached);
            bencher.iter(|| open(&game, &track, &cached));
        });
    }
}

criterion_group!(benches, compile);
criterion_main!(benches);
