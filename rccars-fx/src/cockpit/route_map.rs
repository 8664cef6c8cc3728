//! A map for a track that brings none.

use nalgebra::Vector2;
use rccars_formats::catalog::MapProjection;
use rccars_formats::csi::{Image, PixelFormat};
use rccars_sim::route::Route;

use crate::draw::Texture;
use crate::math::mix;
use crate::ui::Picture;

const SIDE: u32 = MapProjection::SIDE as u32;
const GROUND: [f32; 3] = [38.0, 62.0, 58.0];
const ROAD: [f32; 3] = [214.0, 204.0, 178.0];
/// Half the width of the drawn road, in texels.
const HALF_WIDTH: f32 = 5.0;

/// The route as a line on plain ground.
pub(super) fn route_map(route: &Route) -> (Picture, MapProjection) {
    let ground_points = route
        .points()
        .iter()
        .map(|point| point.position.xz().into());
    let projection = MapProjection::fitting(ground_points);
    let texel = |index: usize| {
        let position = route.point(index).position;
        Vector2::from(projection.texel(position.x, position.z))
    };

    let line: Vec<_> = (0..=route.points().len()).map(texel).collect();
    let levels = move || Ok(paint(&line).into_mip_chain());
    let texture = Texture::on_demand(
        "the route's map",
        [SIDE; 2],
        PixelFormat::RGB565,
        true,
        levels,
    );
    (Picture::whole(texture), projection)
}

/// `line` is in texels.
fn paint(line: &[Vector2<f32>]) -> Image {
    // A disc is stamped at every texel along the route, and each texel keeps the greatest coverage
    // that it gets.
    let mut coverage = vec![0.0_f32; (SIDE * SIDE) as usize];
    let around = |middle: f32| {
        (middle - HALF_WIDTH - 1.0) as u32..((middle + HALF_WIDTH + 2.0) as u32).min(SIDE)
    };
    for [from, to] in line.array_windows() {
        let steps = (to - from).norm() as u32 + 1;
        for pen in (0..steps).map(|step| from.lerp(to, step as f32 / steps as f32)) {
            for (x, y) in around(pen.y).flat_map(|y| around(pen.x).map(move |x| (x, y))) {
                let distance = (Vector2::new(x as f32 + 0.5, y as f32 + 0.5) - pen).norm();
                let most = &mut coverage[(y * SIDE + x) as usize];
                *most = most.max((HALF_WIDTH + 0.5 - distance).min(1.0));
            }
        }
    }

    Image::from_fn(SIDE, SIDE, |x, y| {
        let share = coverage[(y * SIDE + x) as usize];
        let [red, green, blue] = [0, 1, 2].map(|part| mix(GROUND[part], ROAD[part], share) as u8);
        [red, green, blue, u8::MAX]
    })
}
