//! Chooses the water that reflects the scene. A view has one mirror, and so one level of reflecting
//! water.

use rccars_physics::Vec3;

use crate::draw::{Geometry, Pass, View};

/// A sea counts as this many times nearer than it is. So does, by the second factor, the water that
/// was chosen in the last frame.
const SEA_PREFERENCE: f32 = 3.0;
const HOLDER_PREFERENCE: f32 = 2.0;
/// Heights within this many metres are the same water.
const SAME_LEVEL: f32 = 0.05;
/// The cosine of the steepest water that mirrors anything: 8°.
const STEEPEST: f32 = 0.99;

/// The height of the nearest level water that `view` shows below the eye, in metres. The level
/// chosen `before` is kept until another is clearly nearer, so that reflections do not flicker.
pub(super) fn mirror_level(view: &View, before: Option<f32>) -> Option<f32> {
    let eye = view.camera.eye.coords;
    let frustum = view.frustum();
    let seas = view.draws().iter().filter_map(|draw| match &draw.geometry {
        Geometry::Sea { mesh, sea, .. } => Some(mesh.blocks_in(&frustum, sea.wave_height())),
        _ => None,
    });
    let seas = seas
        .flatten()
        .flat_map(|(corners, _)| corners)
        .map(|corner| (Vec3::from(corner.position), SEA_PREFERENCE));
    let sheets = view.draws().iter().filter_map(|draw| match &draw.geometry {
        Geometry::Batch { indices, .. } if draw.pass == Pass::Water => Some(
            view.indices()[indices.start as usize..indices.end as usize]
                .as_chunks::<3>()
                .0,
        ),
        _ => None,
    });
    let sheets = sheets.flatten().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|index| Vec3::from(view.vertices()[index as usize].position));
        let normal = (b - a).cross(&(c - a));
        (normal.y.abs() > STEEPEST * normal.norm()).then_some((a, 1.0))
    });
    let rate = |(point, preference): (Vec3, f32)| {
        let held = before.filter(|level| (level - point.y).abs() < SAME_LEVEL);
        let preference = preference * held.map_or(1.0, |_| HOLDER_PREFERENCE);
        (
            held.unwrap_or(point.y),
            (point - eye).norm_squared() / (preference * preference),
        )
    };
    let rated = seas
        .chain(sheets)
        .map(rate)
        .filter(|&(level, _)| level < eye.y);
    rated
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(level, _)| level)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::{Material, Texture, Vertex, WHITE};
    use crate::fixture::drawn;

    #[test]
    fn the_nearest_level_water_has_the_mirror_and_does_not_soon_give_it_up() {
        let material = Material::new(Texture::solid(WHITE)).shared();
        // The eye is at z = -5. Each is a height, a place and a fall.
        let view = drawn(|view, _| {
            for [y, z, fall] in [
                [0.8, -4.0, 0.5],
                [0.2, 5.0, 0.0],
                [0.4, 10.0, 0.0],
                [0.6, 30.0, 0.0],
                [1.5, -4.0, 0.0],
            ] {
                let corners = [[0.0, y, z], [0.0, y - fall, z + 1.0], [1.0, y, z]];
                view.batch(Pass::Water, &material)
                    .triangle(corners.map(|at| Vertex::new(at, [0.0; 2])));
            }
        });
        assert_eq!(
            [None, Some(0.4), Some(0.6)].map(|before| mirror_level(&view, before)),
            [0.2, 0.4, 0.2].map(Some)
        );
    }
}
