//! Wheels, and the tyre textures of the four upgrade levels.
//!
//! A texture's left half is the wheel seen from the side; its right half is the tread.

use super::Detail;
use crate::Registry;
use crate::kit::math::{cos, fract, length, sin, smoothstep, yaw_of};
use crate::kit::shapes::{fan, lathe, loft};
use crate::kit::{Color, Mesh, Part, Picture, Vec3, vec3};

/// The rim's share of the radius.
const RIM: f32 = 0.56;
/// The share of the radius at which the lugs start.
const CARCASS: f32 = 0.93;
/// How often the tread repeats round a tyre.
const TREAD_REPEATS: f32 = 3.0;
/// By upgrade level: the rim's colour and spokes, and the colour of the marks on the sidewall.
const LEVELS: [(u32, f32, u32); 4] = [
    (0xC8CCD2, 8.0, 0x55565A),
    (0xF4F4F0, 6.0, 0xE8E8E8),
    (0xF0BE3C, 10.0, 0xF0D040),
    (0xE82828, 5.0, 0xFF5038),
];

/// A tyre's size in metres, and its tread and texture.
#[derive(Clone, Copy)]
pub(super) struct Tyre {
    pub(super) radius: f32,
    pub(super) width: f32,
    /// The number of lugs around each shoulder of the tyre.
    pub(super) lugs: usize,
    pub(super) texture: &'static str,
}

impl Tyre {
    /// The wheel node `name`, on the left if `side` is 1 and on the right if it is -1.
    pub(super) fn part(self, name: String, side: f32, detail: Detail) -> Part {
        let (rubber, rim) = self.meshes(detail);
        let mounted = |mesh: Mesh| mesh.stretched(side, 1.0, 1.0);
        Part::new(name, mounted(rubber)).with(Part::new("rim_GRE2", mounted(rim)))
    }

    /// The rubber and the rim, round the X axis with the outer side towards +X.
    pub(super) fn meshes(self, detail: Detail) -> (Mesh, Mesh) {
        let sides = detail.sides(16).max(8);
        let spun = |profile: &[(f32, f32)]| lathe(profile, sides);
        let side_view = |mesh: Mesh| mesh.uv_mapped(|at| [0.25 + 0.245 * at.x, 0.5 + 0.49 * at.z]);
        let is_full = detail == Detail::Full;
        let (tread, walls, dish) = if is_full {
            (
                spun(&[(0.89, -0.85), (CARCASS, 0.0), (0.89, 0.85)]),
                spun(&[(0.0, -0.6), (0.7, -1.0), (0.89, -0.85)]).and(spun(&[
                    (0.89, 0.85),
                    (0.74, 1.0),
                    (RIM, 0.86),
                ])),
                spun(&[(RIM, 0.86), (RIM - 0.09, 0.5), (0.0, 0.8)]),
            )
        } else {
            (
                spun(&[(1.0, -0.9), (1.0, 0.9)]),
                spun(&[(0.0, -0.9), (1.0, -0.9)]),
                spun(&[(1.0, 0.9), (0.0, 0.9)]),
            )
        };
        let mut tread = tread;
        for corner in tread
            .triangles
            .iter_mut()
            .flat_map(|triangle| &mut triangle.corners)
        {
            corner.uv = [0.53 + 0.44 * corner.uv[1], corner.uv[0] * TREAD_REPEATS];
        }
        let rubber = tread.and(side_view(walls)).and(detail.fine(self.lugs()));
        let sized = |mesh: Mesh| {
            mesh.stretched(self.radius, self.width / 2.0, self.radius)
                .rolled(-90.0)
                .textured(self.texture)
        };
        (sized(rubber), sized(side_view(dish)))
    }

    /// Two staggered rows of slanted blocks, on a wheel of radius 1 and width 2 round Y.
    fn lugs(self) -> Mesh {
        let pitch = 360.0 / self.lugs as f32;
        let point =
            |angle: f32, radius: f32, y: f32| vec3(sin(angle) * radius, y, cos(angle) * radius);
        let outline = |half: f32, [inner, outer]: [(f32, f32); 2]| -> Vec<Vec3> {
            let slant = 0.45 * pitch;
            vec![
                point(-half, inner.0, inner.1),
                point(half, inner.0, inner.1),
                point(slant + half, outer.0, outer.1),
                point(slant - half, outer.0, outer.1),
            ]
        };
        let foot = outline(0.3 * pitch, [(0.9, -0.08), (0.8, 0.97)]);
        let top = outline(0.2 * pitch, [(1.0, 0.0), (0.975, 0.95)]);
        let worn = fan(&top).uv_mapped(|_| [0.02, 0.04]);
        let lug = loft(&[foot, top]).uv_mapped(|_| [0.02, 0.96]).and(worn);
        let pair = lug
            .clone()
            .stretched(1.0, -1.0, 1.0)
            .turned(pitch / 2.0)
            .and(lug);
        (0..self.lugs)
            .map(|index| pair.clone().turned(pitch * index as f32))
            .collect()
    }
}

pub(super) fn register(registry: &mut Registry) {
    for (family, blocks) in [("tire2", 8.0), ("tire3", 4.0)] {
        for (level, style) in LEVELS.into_iter().enumerate() {
            registry.texture(format!("{family}_{}", level + 1), move || {
                Picture::from_fn(512, 256, |u, v| {
                    if u < 0.5 {
                        side((u - 0.25) / 0.245, (v - 0.5) / 0.49, style)
                    } else {
                        tread(u * 2.0 - 1.0, v * blocks)
                    }
                })
            });
        }
    }
}

/// The wheel at (x, y), in radii from the hub. The top corners are the colour of worn rubber.
fn side(x: f32, y: f32, (rim, spokes, marks): (u32, f32, u32)) -> Color {
    let radius = length(x, y);
    let turn = yaw_of(x, y) / 360.0;
    let band = |from: f32, to: f32| {
        smoothstep(from - 0.008, from + 0.008, radius) * smoothstep(to + 0.008, to - 0.008, radius)
    };
    let repeated = |count: f32| (fract(turn * count) - 0.5).abs();
    if radius > 1.08 {
        return Color::grey(if y < 0.0 { 0.23 } else { 0.1 });
    }
    let lettering = band(0.66, 0.73)
        * smoothstep(0.17, 0.16, repeated(2.0))
        * smoothstep(0.4, 0.3, repeated(36.0));
    let rubber = Color::grey(0.11 + 0.05 * band(0.62, 0.78) - 0.04 * band(0.79, 0.81))
        .mix(Color::hex(marks), lettering);
    let metal = Color::hex(rim) * (0.75 + 0.3 * band(0.5, RIM) + 0.2 * band(0.0, 0.19));
    let hole = band(0.23, 0.44) * smoothstep(0.3, 0.24, repeated(spokes));
    let bolts = band(0.51, 0.545) * smoothstep(0.14, 0.08, repeated(16.0))
        + band(0.11, 0.15) * smoothstep(0.2, 0.1, repeated(5.0));
    let wheel = metal.mix(
        Color::grey(0.03),
        hole.max(0.8 * bolts).max(0.7 * band(-1.0, 0.05)),
    );
    rubber.mix(wheel, band(-1.0, RIM))
}

/// Chevrons, `across` from 0 to 1 and one for each unit `along`.
fn tread(across: f32, along: f32) -> Color {
    let from_middle = (across - 0.5).abs();
    let stagger = if across < 0.5 { 0.5 } else { 0.0 };
    let block = smoothstep(
        0.28,
        0.2,
        (fract(along + from_middle + stagger) - 0.5).abs(),
    );
    Color::grey(0.07 + 0.07 * block * smoothstep(0.02, 0.05, from_middle))
}
