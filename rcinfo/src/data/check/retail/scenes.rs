//! What the scenes hold.

use std::collections::BTreeMap;

use rccars_formats::Install;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{Bounds, Role, Scene, Sound, SoundChannel, Vec3};

use super::{Figures, SceneFacts};
use crate::report::Xyz;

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

/// A scene, and how many it has of a kind of node or data.
const CENSUS: [(&str, &[(&str, u64)]); 7] = [
    (
        "beach_1",
        &[
            ("MESH", 627),
            ("GLTX", 78),
            ("MARK", 37),
            ("INST", 22),
            ("FOLD", 14),
            ("EVOL", 8),
            ("positions", 35_815),
            ("UVs", 143_750),
            ("textured faces", 51_384),
            ("lightmapped faces", 28_171),
            ("grid cells", 156 * 12 * 320),
            ("grid entries", 128_289),
            ("grid mask bytes", 2_607_647),
        ],
    ),
    ("country_1", &[("GLTX", 64)]),
    ("Car", &[("positions", 18_631), ("UVs", 37_274)]),
    (
        "people",
        &[
            ("positions", 3_512),
            ("UVs", 14_144),
            ("ASEQ", 19),
            ("ANIM", 1_359),
        ],
    ),
    ("AIChars", &[("ASEQ", 13), ("ANIM", 815)]),
    ("stone", &[("GLTX", 16)]),
    ("Interface", &[("GLTX", 131)]),
];
/// Metres by which a stored box may miss what it describes.
const BOX_TOLERANCE: f32 = 0.01;
/// A grid also lists faces within 0.05 m of a cell.
const CELL_TOLERANCE: f32 = 0.06;

pub(super) fn compare(
    install: &Install,
    facts: &BTreeMap<String, SceneFacts>,
    figures: &mut Figures,
) {
    compare_facts(facts, figures);
    // A scene that cannot be read has already been reported as a failure.
    let read = |name: &str| install.parse(&format!("RCCarsDB/{name}.sb"), Scene::parse);
    for (name, counts) in CENSUS {
        let Ok(scene) = read(name) else { continue };
        for &(what, retail) in counts {
            figures.count(&format!("{what} in {name}"), count(&scene, what), retail);
        }
    }
    for name in TrackSlot::ALL.map(TrackSlot::name) {
        if let Ok(scene) = read(name) {
            compare_track(name, &scene, figures);
        }
    }
}

fn count(scene: &Scene, what: &str) -> usize {
    let meshes = scene.meshes().into_iter().map(|placed| placed.mesh);
    let faces = meshes.clone().flat_map(|mesh| &mesh.faces);
    let grid = scene.collision().into_iter();
    match what {
        "positions" => meshes.map(|mesh| mesh.positions.len()).sum(),
        "UVs" => meshes.map(|mesh| mesh.uvs.len()).sum(),
        "textured faces" => faces.filter_map(|face| face.layer(Role::BASE)).count(),
        "lightmapped faces" => faces.filter_map(|face| face.layer(Role::LIGHTMAP)).count(),
        "grid cells" => grid.map(|grid| grid.cell_counts.len()).sum(),
        "grid entries" => grid.map(|grid| grid.mesh_ids.len()).sum(),
        "grid mask bytes" => grid.map(|grid| grid.masks.len()).sum(),
        code => scene
            .root
            .walk()
            .filter(|node| node.kind.code().0 == code.as_bytes())
            .count(),
    }
}

fn compare_track(name: &str, scene: &Scene, figures: &mut Figures) {
    let noise = scene
        .named::<SoundChannel>("ground_noise_snd")
        .and_then(|bed| bed.node.all::<Sound>().next());
    let retail = match name {
        "country_1" => "noise2",
        "country_2" => "noise3",
        "country_4" | "urban_2" => "noise4",
        _ => "noise1",
    };
    figures.word(
        &format!("background noise of {name}"),
        noise.map(|sound| sound.name()),
        retail,
    );

    let is_near = |a: Vec3, b: Vec3| (0..3).all(|axis| (a[axis] - b[axis]).abs() <= BOX_TOLERANCE);
    let meshes = scene.meshes();
    let boxes = meshes.iter().filter_map(|placed| {
        placed
            .mesh
            .bounds
            .zip(Bounds::around(placed.mesh.positions.iter().copied()))
    });
    let wrong = boxes.filter(|(stored, found)| {
        !is_near(stored.min, found.min) || !is_near(stored.max, found.max)
    });
    figures.count(&format!("wrong mesh boxes in {name}"), wrong.count(), 0);
    figures.count(
        &format!("faces outside their collision cell in {name}"),
        misfiled_faces(scene),
        0,
    );
}

/// The number of faces that the grid lists in a cell that they do not touch. Many would mean that
/// the cells' order or the masks' bits are misread.
fn misfiled_faces(scene: &Scene) -> usize {
    let Ok(Some(collision)) = scene.collision_mesh() else {
        return 0;
    };
    let grid = collision.grid;
    let size = collision.grid.cell_size();
    let strides = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|step| grid.cell_index(step));
    let mut misfiled = 0;
    for entry in grid.entries() {
        let Some(mesh) = collision.mesh(&entry) else {
            continue;
        };
        let overlaps = |face: &Bounds, axis: usize| {
            let place = entry.cell / strides[axis].max(1) % grid.cells[axis].max(1) as usize;
            let low = grid.bounds.min[axis] + place as f32 * size[axis];
            face.max[axis] >= low - CELL_TOLERANCE
                && face.min[axis] <= low + size[axis] + CELL_TOLERANCE
        };
        let boxes = entry.faces().filter_map(|face| {
            Bounds::around(
                mesh.face_triangles(face)
                    .flat_map(|triangle| triangle.positions),
            )
        });
        misfiled += boxes
            .filter(|face| !(0..3).all(|axis| overlaps(face, axis)))
            .count();
    }
    misfiled
}

fn compare_facts(scenes: &BTreeMap<String, SceneFacts>, figures: &mut Figures) {
    let scene = |name: &str| {
        let wanted = format!("RCCarsDB/{name}.sb");
        scenes
            .iter()
            .find(|(path, _)| path.eq_ignore_ascii_case(&wanted))
            .map(|(_, facts)| facts)
    };
    for (name, meshes, triangles) in GEOMETRY {
        figures.count(
            &format!("meshes in {name}"),
            scene(name).map_or(0, |facts| facts.meshes),
            meshes,
        );
        figures.count(
            &format!("triangles in {name}"),
            scene(name).map_or(0, |facts| facts.triangles),
            triangles,
        );
    }
    for (name, start, yaw, instances) in TRACKS {
        figures.count(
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
        figures.compare(&format!("Player in {name}"), is_equal, found, Xyz(start));
        if let Some(found) = scene(name).and_then(|facts| facts.player_yaw) {
            figures.near(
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
    figures.count("main checkpoints", checkpoints.sum(), 50);
}

#[cfg(test)]
mod tests {
    use rccars_formats::scene::{CollisionGrid, Mesh, Node};

    use super::super::differences;
    use super::*;

    #[test]
    fn a_sound_track_has_true_boxes_and_cells_and_a_damaged_one_is_reported() {
        fn damage(node: &mut Node) {
            if let Some(grid) = node.get_mut::<CollisionGrid>() {
                grid.bounds.min[0] -= 5.0;
            }
            if let Some(bounds) = node.get_mut::<Mesh>().and_then(|mesh| mesh.bounds.as_mut()) {
                bounds.max[1] += 1.0;
            }
            for child in &mut node.children {
                damage(child);
            }
        }
        let install = rccars_demo::test_install();
        let mut scene = install
            .parse(&install.tracks()[0].scene_path(), Scene::parse)
            .unwrap();
        let reported = |scene: &Scene| {
            let found = differences(|figures| compare_track("t", scene, figures));
            ["mesh boxes", "collision cell"].map(|what| found.contains(what))
        };
        assert_eq!(reported(&scene), [false; 2]);
        damage(&mut scene.root);
        assert_eq!(reported(&scene), [true; 2]);
    }

    #[test]
    fn nodes_are_counted_by_their_code() {
        let scene = Scene::new([
            Node::folder("a").with_child(Node::folder("b")),
            Node::model("c"),
        ]);
        assert_eq!(
            ["FOLD", "MODL", "UVs"].map(|what| count(&scene, what)),
            [2, 1, 0]
        );
    }
}
