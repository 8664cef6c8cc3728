//! Tracks, as the physics and the race see them.

use anyhow::{Context as _, Result};
use rccars_formats::scene::{Mesh, Scene, Surface};
use rccars_formats::{Install, Warnings};
use rccars_physics::{Track, UP, Vec3};
use rccars_sim::{Assets, Scenes};
use serde_json::{Value, json};

use crate::{members, number};

/// Further than any track is high, in metres.
const REACH: f32 = 1000.0;

pub(crate) fn track(install: &Install, name: &str, expected: &Value) -> Result<Value> {
    let scenes = Scenes::load(install, name)?;
    let assets = Assets::from_scenes(install, &scenes, &mut Warnings::new())?;
    let scene = &scenes.track;
    let track = assets.track();
    let player = scene.player().context("no Player")?.node.transform;
    let collision = scene.collision_mesh()?.context("no collision grid")?;
    let grid = collision.grid;
    let route = assets.route().context("no route")?;
    let probes = members(&expected["probes"])
        .into_iter()
        .map(|(_, probe)| self::probe(track, probe));
    let mut found = json!({
        "player": { "position": player.position, "yaw": player.rotation[1] },
        "route": route.points().iter().map(|point| point.name.as_str()).collect::<Value>(),
        "sea_level": sea_level(scene, track),
        "grid": { "dims": grid.cells, "min": grid.bounds.min, "max": grid.bounds.max, "entries": grid.mesh_ids.len() },
        "collision_triangles": collision.triangles().count(),
        "probes": probes.collect::<Result<Value>>()?,
    });
    for landmark in ["sign", "fence", "barrier", "ramp"] {
        for (key, point) in members(&expected[landmark])
            .into_iter()
            .filter(|(_, point)| point.is_array())
        {
            let point = Vec3::new(number(&point[0])?, number(&point[1])?, number(&point[2])?);
            found[landmark][key] = json!(nearest_surface(scene, point).map(<[f32; 3]>::from));
        }
    }
    let [foot, lip] = ["foot", "lip"].map(|end| &found["ramp"][end]);
    let yaw = (number(&lip[0])? - number(&foot[0])?).atan2(number(&lip[2])? - number(&foot[2])?);
    found["ramp"]["yaw"] = json!(yaw.to_degrees());
    Ok(found)
}

fn probe(track: &Track, expected: &Value) -> Result<Value> {
    let x = number(&expected["x"])?;
    let y = number(&expected["from_y"])?;
    let z = number(&expected["z"])?;
    let hit = track
        .cast(Vec3::new(x, y, z), -UP, REACH)
        .context("a probe meets no ground")?;
    let water = track
        .water_at(hit.point, REACH)
        .filter(|water| water.level > hit.point.y);
    Ok(json!({
        "x": x,
        "z": z,
        "from_y": y,
        "ground": hit.point.y,
        "surface": hit.surface.map(Surface::name),
        "water": water.map(|water| water.level),
    }))
}

/// The still level of the water at the first face of the sea.
fn sea_level(scene: &Scene, track: &Track) -> Option<f32> {
    let meshes = scene.meshes();
    let triangles = meshes
        .iter()
        .filter(|mesh| mesh.node.has_flag(Mesh::SEA))
        .flat_map(|mesh| mesh.triangles());
    let mut centres =
        triangles.map(|triangle| triangle.positions.map(Vec3::from).iter().sum::<Vec3>() / 3.0);
    centres
        .find_map(|centre| track.water_at(centre, REACH))
        .map(|water| water.level)
}

/// The nearest point of any face, colliding or not.
fn nearest_surface(scene: &Scene, point: Vec3) -> Option<Vec3> {
    let meshes = scene.meshes();
    let triangles = meshes.iter().flat_map(|mesh| mesh.triangles());
    let all = triangles.fold(rccars_physics::TrackBuilder::new(), |all, triangle| {
        all.triangle(triangle.positions.map(Vec3::from), None)
    });
    all.build().nearest(point, REACH).map(|touch| touch.point)
}
