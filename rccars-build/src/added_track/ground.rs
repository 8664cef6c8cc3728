//! A track's solid faces, for the compiler's ray casts before there is a scene.

use rccars_formats::scene::Volume;
use rccars_physics::{Track, TrackBuilder, UP};

use super::roles::Scenery;
use crate::math::Vec3;

/// The least y of a floor's unit normal. Steeper faces are walls.
const STEEPEST_FLOOR: f32 = 0.5;
/// A floor has this much room above it, in metres.
const HEADROOM: f32 = 0.3;
/// No more faces than this are followed up or down from one point.
const MOST_LAYERS: usize = 16;
/// After a hit, a ray starts again this many metres past the face.
const SKIN: f32 = 0.002;

pub(super) struct Ground {
    pub(super) track: Track,
    /// The material of each triangle.
    materials: Vec<usize>,
}

/// A place where a car can stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub(super) point: Vec3,
    pub(super) material: usize,
}

impl Ground {
    pub(super) fn new(scenery: &[Scenery], resets: &[Volume]) -> Self {
        let mut builder = TrackBuilder::new();
        let mut materials = Vec::new();
        for Scenery { primitive, .. } in scenery.iter().filter(|part| part.is_solid) {
            for triangle in &primitive.mesh.triangles {
                builder = builder.triangle(triangle.positions(), None);
                materials.push(primitive.material);
            }
        }
        for volume in resets {
            builder = builder.reset_volume("", volume.clone(), 0.0);
        }
        Self {
            track: builder.build(),
            materials,
        }
    }

    /// The nearest floor within `reach` metres above or below `point`.
    pub(super) fn floor_near(&self, point: Vec3, reach: f32) -> Option<Floor> {
        let first_floor = |direction: Vec3| {
            // Both rays overlap at the point, so that a face right there is not missed.
            let mut from = point - direction * SKIN;
            for _ in 0..MOST_LAYERS {
                let hit = self
                    .track
                    .cast(from, direction, reach - (from - point).norm())?;
                let is_covered = self
                    .track
                    .cast(hit.point + UP * SKIN, UP, HEADROOM)
                    .is_some();
                if hit.normal.y.abs() >= STEEPEST_FLOOR && !is_covered {
                    // A face that points down is more likely the bottom of a slab than a floor.
                    let points_down = self.track.triangles()[hit.triangle.index()].normal().y < 0.0;
                    let distance =
                        (hit.point.y - point.y).abs() + if points_down { 1.0 } else { 0.0 };
                    return Some((
                        distance,
                        Floor {
                            point: hit.point,
                            material: self.materials[hit.triangle.index()],
                        },
                    ));
                }
                from = hit.point + direction * SKIN;
            }
            None
        };
        let floors = [-UP, UP].into_iter().filter_map(first_floor);
        floors
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, floor)| floor)
    }
}
