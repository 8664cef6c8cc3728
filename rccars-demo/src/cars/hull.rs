//! Rounded shells from cross-sections, unwrapped for painting.

use crate::kit::{Mesh, Vec3, vec3};

/// Edges sharper than this, in degrees, stay visible.
const CREASE: f32 = 48.0;
/// The margin that is kept clear around each shell's part of the page, so that neighbours do not
/// bleed in.
const GUTTER: f32 = 0.012;

/// A cross-section: `z`, the heights of its bottom and top, and its half width at each.
pub(super) type Section = [f32; 5];

/// A closed shell through `sections`, from the tail forwards, with corners of radius `rounding`.
/// It is unwrapped onto the rectangle `[left, top, right, bottom]` of a page.
pub(super) fn hull(
    sections: &[Section],
    rounding: f32,
    [left, top, right, bottom]: [f32; 4],
) -> Mesh {
    let mut rings: Vec<_> = sections
        .iter()
        .map(|&section| ring(section, rounding))
        .collect();
    // Each end closes onto an upright line, which leaves its faces square enough to letter.
    let closed = |ring: &[Vec3]| {
        ring.iter()
            .map(|point| vec3(0.0, point.y, point.z))
            .collect::<Vec<_>>()
    };
    let tail = closed(&rings[0]);
    let nose = closed(&rings[rings.len() - 1]);
    rings.insert(0, tail);
    rings.push(nose);

    let points = rings[0].len();
    let along = shares(rings.len(), |i| {
        (0..points)
            .map(|j| (rings[i + 1][j] - rings[i][j]).norm())
            .fold(0.0, f32::max)
    });
    let around = shares(points, |j| {
        rings
            .iter()
            .map(|ring| (ring[j + 1] - ring[j]).norm())
            .fold(0.0, f32::max)
    });
    let mut mesh = Mesh::new();
    for i in 1..rings.len() {
        for j in 1..points {
            let corners = [(i - 1, j - 1), (i - 1, j), (i, j), (i, j - 1)];
            mesh.quad(
                corners.map(|(i, j)| rings[i][j]),
                corners.map(|(i, j)| [along[i], around[j]]),
            );
        }
    }
    mesh.smoothed(CREASE).uv_region(
        [left + GUTTER, top + GUTTER],
        [right - GUTTER, bottom - GUTTER],
    )
}

/// From the keel up the left side, over the top and back to the keel.
fn ring([z, low, high, width, top_width]: Section, rounding: f32) -> Vec<Vec3> {
    let radius = rounding.min((high - low) * 0.4).min(top_width * 0.6);
    let left = [
        (width - radius * 0.4, low),
        (width, low + (high - low - radius) * 0.4),
        (top_width, high - radius),
        (top_width - radius * 0.33, high - radius * 0.33),
        (top_width - radius, high - radius * 0.06),
    ];
    let right = left.iter().rev().map(|&(x, y)| (-x, y));
    let outline = [(0.0, low)]
        .into_iter()
        .chain(left)
        .chain([(0.0, high)])
        .chain(right)
        .chain([(0.0, low)]);
    outline.map(|(x, y)| vec3(x, y, z)).collect()
}

/// The share of the whole way at each of `count` stations, given the gap after each.
fn shares(count: usize, gap: impl Fn(usize) -> f32) -> Vec<f32> {
    let mut reached = vec![0.0];
    for station in 0..count - 1 {
        reached.push(reached[station] + gap(station));
    }
    reached
        .iter()
        .map(|distance| distance / reached[count - 1])
        .collect()
}
