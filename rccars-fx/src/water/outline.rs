//! Fading streams, waterfalls and pools towards their outline.
//!
//! The width of the original's fade and its opacity at the outline are unknown.

use std::collections::BTreeMap;

use rccars_physics::Vec3;

use crate::math::mix;

/// The fade is this wide, in metres, or as wide as the triangles along the outline if that is less.
const WIDTH: f32 = 0.25;
/// The share of its opacity that the water keeps at the outline.
const FAINTEST: f32 = 0.15;
/// Corners that round to the same multiple of this are joined, in metres.
const WELD: f32 = 0.001;
/// A triangle is cut along at most this many of the outline's edges.
const MOST_EDGES: usize = 6;

type Key = [i32; 3];

/// A corner of a part of a triangle.
#[derive(Debug, Clone, Copy)]
pub(super) struct Corner {
    /// Its barycentric coordinates in the whole triangle.
    pub(super) weights: Vec3,
    /// Multiplies the water's opacity.
    pub(super) opacity: f32,
}

/// The edges that only one triangle has, by each of their ends.
#[derive(Debug)]
pub(super) struct Outline(BTreeMap<Key, Vec<[Vec3; 2]>>);

impl Outline {
    pub(super) fn of(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let mut edges = BTreeMap::new();
        for [a, b, c] in triangles {
            for edge in [[a, b], [b, c], [c, a]] {
                let mut ends = edge.map(key);
                ends.sort_unstable();
                edges.entry(ends).or_insert((edge, 0)).1 += 1;
            }
        }
        let mut by_end = BTreeMap::<Key, Vec<_>>::new();
        for (ends, (edge, uses)) in edges {
            if uses == 1 && ends[0] != ends[1] {
                for end in ends {
                    by_end.entry(end).or_default().push(edge);
                }
            }
        }
        Self(by_end)
    }

    /// Cuts a triangle where the fade ends, and returns three corners for each part. Fading only
    /// its own corners would not do, as all of a sheet's corners may lie on its outline.
    pub(super) fn fade(&self, triangle: [Vec3; 3]) -> Vec<Corner> {
        let [a, b, c] = triangle;
        let place = |weights: Vec3| a * weights.x + b * weights.y + c * weights.z;
        let mut edges = Vec::new();
        for edge in triangle
            .iter()
            .filter_map(|&corner| self.0.get(&key(corner)))
            .flatten()
        {
            if edges.len() < MOST_EDGES && !edges.contains(edge) {
                edges.push(*edge);
            }
        }

        // Each edge takes its strip off what is left of the triangle.
        let mut rest = vec![Vec3::x(), Vec3::y(), Vec3::z()];
        let mut parts = Vec::new();
        for &[from, to] in &edges {
            let along = (to - from).normalize();
            let towards = (a + b + c) / 3.0 - from;
            if let Some(inwards) = (towards - along * towards.dot(&along)).try_normalize(1e-6) {
                let depth = |weights| (place(weights) - from).dot(&inwards) - WIDTH;
                parts.push(clip(&rest, |weights| -depth(weights)));
                rest = clip(&rest, depth);
            }
        }
        parts.push(rest);

        let corner = |weights: Vec3| {
            let point = place(weights);
            // A corner of the mesh looks the same in all its triangles.
            let is_inside = weights.max() == 1.0 && !self.0.contains_key(&key(point));
            let distances = edges
                .iter()
                .filter(|_| !is_inside)
                .map(|&edge| distance_to(edge, point));
            Corner {
                weights,
                opacity: mix(FAINTEST, 1.0, distances.fold(WIDTH, f32::min) / WIDTH),
            }
        };
        let fans = parts.iter().flat_map(|part| {
            (2..part.len()).flat_map(move |last| [part[0], part[last - 1], part[last]])
        });
        fans.map(corner).collect()
    }
}

fn key(point: Vec3) -> Key {
    point.map(|part| (part / WELD).round() as i32).into()
}

fn distance_to([from, to]: [Vec3; 2], point: Vec3) -> f32 {
    let share = (point - from).dot(&(to - from)) / (to - from).norm_squared();
    (from.lerp(&to, share.clamp(0.0, 1.0)) - point).norm()
}

/// The part of a convex polygon where a linear `height` is not negative.
fn clip(polygon: &[Vec3], height: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [first, second] = [from, to].map(&height);
        if first >= 0.0 {
            kept.push(from);
        }
        if first * second < 0.0 {
            kept.push(from.lerp(&to, first / (first - second)));
        }
    }
    kept
}
