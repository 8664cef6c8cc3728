//! What must hold for any bytes at all. The fuzzers run this too.

use rccars_formats::document::{Document, Format};
use rccars_formats::scene::{Role, Scene, Skeleton, finest_levels};

const TIMES: [f32; 5] = [-1.0, 0.0, 0.3, 7.0, 1e30];

/// Reads `bytes`, and if that succeeds, uses the result and writes it again.
pub(crate) fn exercise(format: Format, bytes: &[u8]) {
    let Ok(document) = format.parse(bytes) else {
        return;
    };
    use_all_of(&document);
    let written = document.to_bytes();
    if format.is_lossless() {
        assert!(
            written.unwrap() == bytes,
            "an unchanged {} was written differently",
            format.name()
        );
    } else if let Ok(written) = written {
        assert_eq!(format.parse(&written).unwrap(), document);
    }
}

fn use_all_of(document: &Document) {
    match document {
        Document::Texture(texture) => {
            assert_eq!(texture.decode_mip_chain().last().unwrap().pixels().len(), 1)
        }
        Document::Scene(scene) => use_scene(scene),
        Document::Polyline(curve) => assert!(TIMES.iter().all(|&x| curve.sample(x).is_finite())),
        Document::Spline(curve) => assert!(TIMES.iter().all(|&x| curve.sample(x).is_finite())),
        Document::Drive(drive) => assert!(
            TIMES
                .iter()
                .all(|&t| drive.sample(t).is_some() != drive.frames.is_empty())
        ),
        Document::Walk(walk) => assert!(
            TIMES
                .iter()
                .all(|&t| walk.sample(t).is_some() != walk.steps.is_empty())
        ),
        Document::RoadPath(path) => assert!(
            TIMES
                .iter()
                .all(|&t| path.sample(t).is_some() != path.keys.is_empty())
        ),
        Document::FlightPath(path) => assert!(
            TIMES
                .iter()
                .all(|&t| path.sample(t).is_some() != path.keys.is_empty())
        ),
        _ => {}
    }
}

fn use_scene(scene: &Scene) {
    let collision = scene
        .collision_mesh()
        .expect("a parsed grid matches its meshes");
    for (_, triangle) in collision.iter().flat_map(|collision| collision.triangles()) {
        assert!(
            triangle
                .positions
                .as_flattened()
                .iter()
                .all(|value| value.is_finite())
        );
    }
    for model in scene.models() {
        assert_eq!(finest_levels(&model.meshes).len(), model.meshes.len());
        let skeleton = Skeleton::new(&model);
        let mut pose = Vec::new();
        skeleton.pose(Some(0), 0.25, &mut pose);
        for (bone, mesh) in model.meshes.iter().enumerate() {
            for triangle in mesh.triangles() {
                assert!(
                    triangle
                        .normals()
                        .as_flattened()
                        .iter()
                        .all(|value| value.is_finite())
                );
                assert!(
                    triangle
                        .uvs(Role::BASE)
                        .iter()
                        .flatten()
                        .flatten()
                        .all(|value| value.is_finite())
                );
            }
            if let Some(skin) = skeleton.skin(bone, mesh.mesh) {
                assert_eq!(
                    skin.deform(&mesh.mesh.positions, &pose).len(),
                    mesh.mesh.positions.len()
                );
            }
        }
    }
}
