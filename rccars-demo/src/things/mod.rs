//! Everyday things, which make the cars look like toys.
//!
//! Each is a mesh at its true size that rests on the origin. One that stands faces +Z. One with a
//! long handle stands on its working end, to be [`dropped`] or leant on something.

pub(crate) mod clothes;
pub(crate) mod garden;
pub(crate) mod luggage;
pub(crate) mod picnic;
pub(crate) mod relics;
pub(crate) mod sheets;
pub(crate) mod tools;
pub(crate) mod toys;

use crate::kit::math::{cos, sin};
use crate::kit::shapes::{fan, lathe, loft, rod, tube};
use crate::kit::{Color, Mesh, Random, Vec3, vec3};
use crate::scenery::{BLUE, ORANGE, PINK, RED, TEAL, YELLOW, painted};
use crate::textures::PLAIN;

/// Makes a thing, in one of its colours.
pub(crate) type Thing = fn(&mut Random) -> Mesh;

const STEEL: u32 = 0xC8D0DC;
const WOOD: u32 = 0xD8A860;
const LEATHER: u32 = 0x985830;
const BRASS: u32 = 0xFFC848;

fn bright(random: &mut Random) -> u32 {
    random.pick(&[RED, BLUE, YELLOW, TEAL, PINK, ORANGE, 0x78D838])
}

/// `mesh` in one smooth colour.
fn plain(mesh: Mesh, color: u32) -> Mesh {
    mesh.wrapped(PLAIN).tinted(Color::hex(color))
}

/// A round thing from `(radius, y, colour)` points, each with the colour of the band above it.
fn turned(outline: &[(f32, f32, u32)], sides: usize) -> Mesh {
    let profile: Vec<_> = outline.iter().map(|&(radius, y, _)| (radius, y)).collect();
    let mut mesh = lathe(&profile, sides).wrapped(PLAIN);
    let mut faces = mesh.triangles.iter_mut();
    for band in outline.windows(2) {
        // A band that closes an end has one triangle to a side, and any other has two.
        let count = sides * band.iter().filter(|point| point.0 > 0.0).count();
        for corner in faces
            .by_ref()
            .take(count)
            .flat_map(|face| &mut face.corners)
        {
            corner.tint = Color::hex(band[0].2);
        }
    }
    mesh
}

/// A flat piece `thickness` metres thick over a convex `[x, z]` outline, which runs from +Z to +X.
fn slab(outline: &[[f32; 2]], thickness: f32) -> Mesh {
    let ring = |y: f32| {
        outline
            .iter()
            .map(|&[x, z]| vec3(x, y, z))
            .collect::<Vec<_>>()
    };
    loft(&[ring(0.0), ring(thickness)]).and(fan(&ring(thickness)))
}

/// The outline for [`slab`] whose half on the +X side is `half`, from +Z to -Z.
fn mirrored(half: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let other = half.iter().rev().map(|&[x, z]| [-x, z]);
    half.iter().copied().chain(other).collect()
}

/// A box with rounded upright edges and a bevelled top, between the heights `from` and `to`.
fn case([width, depth]: [f32; 2], [from, to]: [f32; 2], color: u32) -> Mesh {
    let bevel = 0.14 * width.min(depth);
    let ring = |inset: f32, y: f32| {
        let [x, z] = [width / 2.0 - inset, depth / 2.0 - inset];
        let half = [
            [x - bevel, z],
            [x, z - bevel],
            [x, bevel - z],
            [x - bevel, -z],
        ];
        mirrored(&half)
            .into_iter()
            .map(|[x, z]| vec3(x, y, z))
            .collect::<Vec<_>>()
    };
    let top = ring(0.5 * bevel, to);
    let shoulder = (to - 0.5 * bevel).max(from);
    plain(
        loft(&[ring(0.0, from), ring(0.0, shoulder), top.clone()]).and(fan(&top)),
        color,
    )
}

fn stick(from: Vec3, to: Vec3, radius: f32, color: u32) -> Mesh {
    plain(rod(from, to, radius, 4), color)
}

/// A bent rod through `points`.
fn wire(points: &[Vec3], radius: f32, color: u32) -> Mesh {
    let stations: Vec<_> = points.iter().map(|&point| (point, radius)).collect();
    plain(tube(&stations, 3), color)
}

/// A handle that arches from x = `-half` to `half` over the origin.
fn bail(half: f32, rise: f32, radius: f32, color: u32) -> Mesh {
    let points =
        [0.0, 40.0, 90.0, 140.0, 180.0].map(|turn| vec3(half * cos(turn), rise * sin(turn), 0.0));
    wire(&points, radius, color)
}

/// An upright round thing of that `radius`, laid along X and a little sunk.
fn on_its_side(mesh: Mesh, radius: f32) -> Mesh {
    let long = mesh.bounds().1.y;
    mesh.rolled(90.0).at(long / 2.0, 0.8 * radius, 0.0)
}

/// A flat upright thing, laid on its back.
pub(crate) fn dropped(mesh: Mesh) -> Mesh {
    let (least, most) = mesh.bounds();
    mesh.pitched(-90.0).at(0.0, -0.6 * least.z, most.y / 2.0)
}

/// Two of a thing, as they were kicked off.
fn pair(random: &mut Random, one: Mesh) -> Mesh {
    let other = one
        .clone()
        .stretched(-1.0, 1.0, 1.0)
        .turned(random.spread(30.0));
    one.at(-0.08, 0.0, 0.0)
        .and(other.at(0.09, 0.0, random.spread(0.08)))
}

/// `mesh` in bands of two colours that change every `width` metres along X.
fn striped(mesh: Mesh, width: f32, colors: [u32; 2]) -> Mesh {
    painted(mesh.wrapped(PLAIN), &|p| {
        colors[(p.x / width + 100.0) as usize % 2]
    })
}
