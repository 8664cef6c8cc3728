//! The soft shadow of an added car.

use rccars_formats::catalog::CarInfo;

use crate::math::Vec3;
use crate::raster::RasterTriangle;
use crate::{Color, Mesh, Picture};

/// In texels.
const SIDE: usize = 128;
const BLUR: i32 = 3;
const DARKNESS: f32 = 0.7;

/// The outline from above of `meshes`, each moved by its offset. A brighter texel darkens more.
pub(super) fn picture<'a>(meshes: impl Iterator<Item = (Vec3, &'a Mesh<'a>)>) -> Picture {
    let mut is_covered = vec![false; SIDE * SIDE];
    for (offset, mesh) in meshes {
        let texel = |point: Vec3| {
            [point.x + offset.x, -point.z - offset.z]
                .map(|metres| (0.5 + metres / CarInfo::SHADOW_SIDE) * SIDE as f32)
        };
        for raster in mesh
            .triangles
            .iter()
            .filter_map(|face| RasterTriangle::new(face.positions().map(texel)))
        {
            raster.spans([SIDE; 2], |row, from, to| {
                is_covered[row * SIDE..][from..to].fill(true)
            });
        }
    }
    // The rim stays clear, as the engine stretches it over whatever lies beyond.
    let inside = 2 * BLUR..SIDE as i32 - 2 * BLUR;
    let covers = |x: i32, y: i32| {
        inside.contains(&x) && inside.contains(&y) && is_covered[y as usize * SIDE + x as usize]
    };
    Picture::from_fn(SIDE, SIDE, |u, v| {
        let [x, y] = [u, v].map(|share| (share * SIDE as f32) as i32);
        let around =
            (-BLUR..=BLUR).flat_map(|down| (-BLUR..=BLUR).map(move |right| (x + right, y + down)));
        let share =
            around.filter(|&(x, y)| covers(x, y)).count() as f32 / (2 * BLUR + 1).pow(2) as f32;
        // The shadow reaches a little beyond the car, or a low body would hide all of it.
        Color::grey(DARKNESS * share * (2.0 - share))
    })
}
