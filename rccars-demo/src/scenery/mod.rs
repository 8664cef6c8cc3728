//! The things that stand on tracks, at their true sizes.

pub(crate) mod army;
pub(crate) mod beach;
pub(crate) mod buildings;
pub(crate) mod camp;
pub(crate) mod clutter;
mod gates;
pub(crate) mod horizon;
pub(crate) mod landmarks;
pub(crate) mod mine;
pub(crate) mod plants;
pub(crate) mod rocks;
mod wayside;
pub(crate) mod works;

use crate::kit::shapes::{beam, block, rod};
use crate::kit::{Color, Material, Mesh, Vec3};
use crate::textures::{PAINTED_METAL, TIMBER};

pub(crate) const WHITE: u32 = 0xFFFFFF;
pub(crate) const RED: u32 = 0xE8402C;
pub(crate) const ORANGE: u32 = 0xFF9028;
pub(crate) const YELLOW: u32 = 0xFFD440;
pub(crate) const GREEN: u32 = 0x58B058;
pub(crate) const TEAL: u32 = 0x40C4C0;
pub(crate) const BLUE: u32 = 0x3884DC;
pub(crate) const PINK: u32 = 0xFF98B0;
pub(crate) const OLIVE: u32 = 0x84925C;
pub(crate) const RUST: u32 = 0xA86444;
pub(crate) const IRON: u32 = 0x6C6C74;
pub(crate) const SOOT: u32 = 0x2C2C30;
pub(crate) const HOLIDAY: [u32; 6] = [RED, BLUE, YELLOW, TEAL, PINK, GREEN];

/// `mesh` in a material at its true scale, tinted `0xRRGGBB`.
pub(crate) fn coat(mesh: Mesh, material: Material, color: u32) -> Mesh {
    mesh.made_of(material).tinted(Color::hex(color))
}

fn metal(mesh: Mesh, color: u32) -> Mesh {
    coat(mesh, PAINTED_METAL, color)
}

/// `mesh` without the faces that lie flat at its foot, which nobody sees.
pub(crate) fn standing(mut mesh: Mesh) -> Mesh {
    mesh.triangles.retain(|triangle| {
        triangle
            .corners
            .iter()
            .any(|corner| corner.position.y > 0.001)
    });
    mesh
}

/// A box that stands on the origin and has no bottom.
fn plinth(x: f32, y: f32, z: f32) -> Mesh {
    standing(block(x, y, z))
}

/// A square-sawn timber.
fn timber(from: Vec3, to: Vec3, thickness: f32) -> Mesh {
    beam(from, to, thickness, thickness).made_of(TIMBER)
}

/// A round pole with open ends.
fn pole(from: Vec3, to: Vec3, radius: f32) -> Mesh {
    let sides = if radius > 0.08 { 6 } else { 4 };
    rod(from, to, radius, sides)
        .uv_region([0.0, 0.0], [0.5, (to - from).norm()])
        .wrapped(TIMBER)
}

/// A thin painted bar.
fn bar(from: Vec3, to: Vec3, radius: f32, color: u32) -> Mesh {
    metal(
        rod(from, to, radius, if radius > 0.03 { 4 } else { 3 }),
        color,
    )
}

/// `count` copies of `make(index)` turned evenly about Y.
pub(crate) fn around(count: usize, make: &dyn Fn(usize) -> Mesh) -> Mesh {
    (0..count)
        .map(|index| make(index).turned(360.0 * index as f32 / count as f32))
        .collect()
}

/// `mesh` with each face tinted by `color(centre)`.
pub(crate) fn painted(mut mesh: Mesh, color: &dyn Fn(Vec3) -> u32) -> Mesh {
    for triangle in &mut mesh.triangles {
        let tint = Color::hex(color(triangle.centre()));
        for corner in &mut triangle.corners {
            corner.tint = tint;
        }
    }
    mesh
}
