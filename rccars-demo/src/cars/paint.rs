//! Paints and dirt. Both are functions of the place on the car, baked into its unwrapped panels.

use std::ops::Range;

use rccars_formats::catalog::CarModel;

use super::design;
use crate::Registry;
use crate::kit::math::{length, smoothstep};
use crate::kit::{Color, Mesh, Picture, Triangle, Vec3, draw_text, noise};

/// The sides of the paint pages and of the dirt over them, in pixels.
const PAINT_SIZE: usize = 512;
const DIRT_SIZE: usize = 256;
/// How far colours are carried beyond a triangle, in pixels.
const BLEED: f32 = 6.0;
/// The width of a painted edge, in metres.
const SOFTNESS: f32 = 0.0007;

/// The three colours of one paint, and the racing number that goes with it.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    pub(super) base: Color,
    pub(super) accent: Color,
    pub(super) detail: Color,
    number: &'static str,
}

impl Palette {
    pub(super) const fn new(base: u32, accent: u32, detail: u32, number: &'static str) -> Self {
        Self {
            base: Color::hex(base),
            accent: Color::hex(accent),
            detail: Color::hex(detail),
            number,
        }
    }
}

/// How a car is painted.
pub(super) struct Livery {
    pub(super) palettes: [Palette; 4],
    /// The word on its stickers.
    pub(super) name: &'static str,
    /// Paints one spot of the page with the given number, over the base colour.
    pub(super) paint: fn(&mut PanelPoint<'_>, &Palette, usize),
    /// The heights between which dirt thins out, in metres.
    pub(super) dirt_line: [f32; 2],
}

/// A point of a panel, being painted.
pub(super) struct PanelPoint<'a> {
    pub(super) at: Vec3,
    pub(super) normal: Vec3,
    color: Color,
    number: &'a Picture,
    name: &'a Picture,
}

/// 1 where `distance` is positive and 0 where it is negative, with a soft edge.
pub(super) fn inside(distance: f32) -> f32 {
    smoothstep(-SOFTNESS, SOFTNESS, distance)
}

/// 1 where `value` lies between two others.
pub(super) fn between(value: f32, low: f32, high: f32) -> f32 {
    inside((value - low).min(high - value))
}

impl PanelPoint<'_> {
    /// Paints over the point with `color`, by a `cover` from 0 to 1.
    #[inline]
    pub(super) fn coat(&mut self, color: Color, cover: f32) {
        self.color = self.color.mix(color, cover);
    }

    /// Darkens the gap between two panels, `distance` metres away.
    pub(super) fn seam(&mut self, distance: f32, cover: f32) {
        self.coat(
            Color::grey(0.03),
            0.6 * inside(0.0007 - distance.abs()) * cover,
        );
    }

    /// 1 on the car's flanks.
    pub(super) fn flank(&self) -> f32 {
        smoothstep(0.55, 0.7, self.normal.x.abs())
    }

    /// 1 on what faces up.
    pub(super) fn top(&self) -> f32 {
        smoothstep(0.55, 0.7, self.normal.y)
    }

    /// The way right and up from a (z, y) place on the flank, as seen from beside the car.
    pub(super) fn on_flank(&self, z: f32, y: f32) -> Option<[f32; 2]> {
        (self.flank() > 0.5).then(|| [(z - self.at.z) * self.at.x.signum(), self.at.y - y])
    }

    /// The same from the place `z` on top, as seen from behind.
    pub(super) fn on_top(&self, z: f32) -> Option<[f32; 2]> {
        (self.top() > 0.5).then(|| [-self.at.x, self.at.z - z])
    }

    /// The same from the height `y` on the tail.
    pub(super) fn on_tail(&self, y: f32) -> Option<[f32; 2]> {
        (self.normal.z < -0.7).then(|| [-self.at.x, self.at.y - y])
    }

    /// The racing number in a white disc.
    pub(super) fn roundel(&mut self, place: Option<[f32; 2]>, radius: f32) {
        let Some([x, y]) = place else { return };
        self.coat(Color::grey(0.05), inside(radius * 1.1 - length(x, y)));
        self.coat(Color::grey(0.96), inside(radius - length(x, y)));
        self.coat(
            Color::grey(0.05),
            ink(self.number, x / (1.7 * radius), y / (1.7 * radius)),
        );
    }

    /// The car's name, `width` metres long.
    pub(super) fn lettering(&mut self, place: Option<[f32; 2]>, width: f32, color: Color) {
        let Some([x, y]) = place else { return };
        self.coat(
            color,
            ink(self.name, (x - 0.2 * y) / width, 4.0 * y / width),
        );
    }
}

/// A stencil's cover at (x, y) from its middle, in shares of its size.
fn ink(stencil: &Picture, x: f32, y: f32) -> f32 {
    if x.abs().max(y.abs()) < 0.5 {
        stencil.sample(0.5 + x, 0.5 - y).r
    } else {
        0.0
    }
}

fn stencil(text: &str, width: usize) -> Picture {
    let mut picture = Picture::filled(width, 48, Color::BLACK);
    draw_text(
        &mut picture,
        text,
        [width as f32 / 2.0, 24.0],
        [width as f32 - 4.0, 40.0],
        Color::WHITE,
    );
    picture
}

/// The pages of a car's first paint, which its models name.
pub(super) fn shipped_textures(car: CarModel) -> &'static [&'static str] {
    match car {
        CarModel::Overkill => &["car_askin11"],
        CarModel::Buggy => &["car_askin21", "car_bskin21"],
        CarModel::Hummer => &["car_askin31", "car_bskin31"],
    }
}

pub(super) fn register(registry: &mut Registry, car: CarModel) {
    let design = design(car);
    let number = car.number();
    let pages = shipped_textures(car).len();
    for (page, letter) in ["a", "b"].into_iter().enumerate().take(pages) {
        for (index, palette) in design.livery.palettes.iter().enumerate() {
            registry.texture(
                format!("car_{letter}skin{number}{}", index + 1),
                move || paint(&(design.panels)()[page], &design.livery, palette, page),
            );
        }
        for layer in 1..=2 {
            let suffix = if pages > 1 { letter } else { "" };
            registry.texture(format!("dirt_car{number}_{layer}{suffix}"), move || {
                bake(
                    &(design.panels)()[page],
                    DIRT_SIZE,
                    Color::CLEAR,
                    |at, _| dirt(at, design.livery.dirt_line, layer == 2),
                )
            });
        }
    }
}

fn paint(panels: &Mesh, livery: &Livery, palette: &Palette, page: usize) -> Picture {
    let number = stencil(palette.number, 48);
    let name = stencil(livery.name, 192);
    bake(panels, PAINT_SIZE, palette.base, |at, normal| {
        let mut spot = PanelPoint {
            at,
            normal,
            color: palette.base,
            number: &number,
            name: &name,
        };
        (livery.paint)(&mut spot, palette, page);
        // The engine's light is nearly flat, so the paint brings its own shade and sheen.
        let sheen = smoothstep(0.3, 0.0, (normal.y - 0.62).abs());
        spot.color * (0.3 + 0.66 * smoothstep(-0.9, 0.25, normal.y)) + Color::grey(0.07 * sheen)
    })
}

fn dirt(at: Vec3, [low, high]: [f32; 2], is_caked: bool) -> Color {
    let along = at.z + 0.4 * at.x.abs();
    let around = at.y + 0.8 * at.x;
    let patches = noise::fractal(along * 22.0, around * 45.0, 3, 11);
    let specks = smoothstep(0.35, 0.55, noise::smooth(along * 110.0, around * 170.0, 12));
    let lowness = smoothstep(high, low, at.y) + 0.3 * smoothstep(-0.12, -0.25, at.z);
    let (film, amount) = if is_caked { (0.3, 0.35) } else { (0.1, -0.1) };
    let cover = smoothstep(0.3, 0.95, lowness + amount + 0.45 * patches + 0.4 * specks);
    let mud = Color::hex(0xB59B72).mix(
        Color::hex(0x6B5234),
        if is_caked { cover } else { 0.3 * cover },
    );
    (mud * (1.0 + 0.15 * patches)).with_alpha(film + (0.92 - film) * cover)
}

/// A page on which each texel of `panels` has the colour that `shade` gives its place and normal.
fn bake(
    panels: &Mesh,
    size: usize,
    background: Color,
    shade: impl Fn(Vec3, Vec3) -> Color + Sync,
) -> Picture {
    let triangles: Vec<_> = panels
        .triangles
        .iter()
        .map(|triangle| Unwrapped::new(triangle, size))
        .collect();
    // For each texel: how far outside its nearest triangle it is, and that triangle's index.
    let mut nearest = vec![(BLEED, u32::MAX); size * size];
    for (index, triangle) in (0..)
        .zip(&triangles)
        .filter(|(_, triangle)| triangle.area.abs() >= 1e-3)
    {
        for y in triangle.span(1, size) {
            for x in triangle.span(0, size) {
                let texel = &mut nearest[y * size + x];
                if let Some(outside) = triangle.outside_by_less_than(texel.0, [x, y]) {
                    *texel = (outside, index);
                }
            }
        }
    }
    Picture::from_fn(size, size, |u, v| {
        let texel @ [x, y] = [u, v].map(|share| (share * size as f32) as usize);
        let index = nearest[y * size + x].1 as usize;
        let Some(triangle) = triangles.get(index) else {
            return background;
        };
        let weights = [0, 1, 2].map(|corner| triangle.weight(corner, texel));
        let blend = |[a, b, c]: [Vec3; 3]| a * weights[0] + b * weights[1] + c * weights[2];
        let face = &panels.triangles[index];
        shade(
            blend(face.positions()),
            blend(face.corners.map(|corner| corner.normal)),
        )
    })
}

/// A triangle as it lies on a page. All measures are in texels.
struct Unwrapped {
    corners: [[f32; 2]; 3],
    /// Twice its area, with the sign of its winding.
    area: f32,
    /// Each corner's distance from the opposite side.
    heights: [f32; 3],
}

impl Unwrapped {
    fn new(triangle: &Triangle, size: usize) -> Self {
        let corners = triangle
            .corners
            .map(|corner| corner.uv.map(|share| share * size as f32));
        let area = cross(corners[0], corners[1], corners[2]);
        let heights = [0, 1, 2].map(|corner| {
            let [a, b] = [1, 2].map(|step| corners[(corner + step) % 3]);
            area.abs() / length(b[0] - a[0], b[1] - a[1])
        });
        Self {
            corners,
            area,
            heights,
        }
    }

    /// The columns or rows that its colours may reach.
    fn span(&self, axis: usize, size: usize) -> Range<usize> {
        let [a, b, c] = self.corners.map(|corner| corner[axis]);
        (a.min(b).min(c) - BLEED) as usize..((a.max(b).max(c) + BLEED) as usize).min(size)
    }

    /// The barycentric weight of a `corner` at the middle of a texel.
    #[inline(always)]
    fn weight(&self, corner: usize, [x, y]: [usize; 2]) -> f32 {
        let middle = [x as i32 as f32 + 0.5, y as i32 as f32 + 0.5];
        cross(
            self.corners[(corner + 1) % 3],
            self.corners[(corner + 2) % 3],
            middle,
        ) / self.area
    }

    /// How far outside its sides a texel is, unless that is `limit` or more. Inside it is negative.
    #[inline(always)]
    fn outside_by_less_than(&self, limit: f32, texel: [usize; 2]) -> Option<f32> {
        let mut outside = f32::MIN;
        for corner in 0..3 {
            outside = outside.max(-self.weight(corner, texel) * self.heights[corner]);
            if outside >= limit {
                return None;
            }
        }
        Some(outside)
    }
}

fn cross(a: [f32; 2], b: [f32; 2], c: [f32; 2]) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}
