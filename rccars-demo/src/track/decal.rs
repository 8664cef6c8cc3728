//! Faces that lie exactly on the ground, cut from its own triangles.

use super::ground::Ground;
use super::{Face, Lighting, Station};
use crate::kit::math::{direction, mix};
use crate::kit::{Material, Mesh, Vec3};

/// Metres between the ground and what is painted on it.
const LIFT: f32 = 0.01;

/// The part of a convex polygon where `inside` is positive, taking it to be linear along edges.
pub(super) fn clipped(polygon: &[Vec3], inside: &dyn Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (i, &a) in polygon.iter().enumerate() {
        let b = polygon[(i + 1) % polygon.len()];
        let at_a = inside(a);
        let at_b = inside(b);
        if at_a > 0.0 {
            kept.push(a);
        }
        if (at_a > 0.0) != (at_b > 0.0) {
            kept.push(a.lerp(&b, at_a / (at_a - at_b)));
        }
    }
    kept
}

/// Adds a convex polygon to `mesh`.
pub(super) fn add_polygon(mesh: &mut Mesh, polygon: &[Vec3], uv: &dyn Fn(Vec3) -> [f32; 2]) {
    for i in 2..polygon.len() {
        let corners = [polygon[0], polygon[i - 1], polygon[i]];
        mesh.triangle(corners, corners.map(uv));
    }
}

impl Ground {
    /// The gentle ground within `reach` of `centre` where all of `bounds` are positive.
    fn cut(
        &self,
        centre: Vec3,
        reach: f32,
        bounds: &[&dyn Fn(Vec3) -> f32],
        uv: &dyn Fn(Vec3) -> [f32; 2],
    ) -> Mesh {
        let near = self.faces_in(
            [centre.x - reach, centre.z - reach],
            [centre.x + reach, centre.z + reach],
        );
        let mut mesh = Mesh::new();
        for Face { triangle, .. } in near.filter(|face| face.lighting == Lighting::Ground) {
            let corners = triangle.positions();
            if bounds
                .iter()
                .all(|inside| corners.iter().any(|&corner| inside(corner) > 0.0))
            {
                let part = bounds
                    .iter()
                    .fold(corners.to_vec(), |part, inside| clipped(&part, inside));
                add_polygon(&mut mesh, &part, uv);
            }
        }
        mesh.at(0.0, LIFT, 0.0)
    }

    /// A picture `size` metres wide and long, with its top towards `yaw`.
    pub(crate) fn decal(
        &self,
        texture: &'static str,
        centre: [f32; 2],
        yaw: f32,
        size: [f32; 2],
    ) -> Mesh {
        let centre = self.at(centre);
        let right = direction(yaw - 90.0, 0.0);
        let up = direction(yaw, 0.0);
        let uv = |p: Vec3| {
            [
                0.5 + (p - centre).dot(&right) / size[0],
                0.5 - (p - centre).dot(&up) / size[1],
            ]
        };
        let bounds: [&dyn Fn(Vec3) -> f32; 4] =
            [&|p| uv(p)[0], &|p| 1.0 - uv(p)[0], &|p| uv(p)[1], &|p| {
                1.0 - uv(p)[1]
            }];
        self.cut(centre, size[0] + size[1], &bounds, &uv)
            .textured(texture)
    }

    /// A band `width` metres wide along `stations`, lying `left(along)` metres to their left.
    /// u runs across it, and v along it by the material's span.
    pub(crate) fn stripe(
        &self,
        material: Material,
        stations: &[Station],
        width: f32,
        left: &dyn Fn(f32) -> f32,
    ) -> Mesh {
        let mut travelled = 0.0;
        let piece = |pair: &[Station]| {
            let from = &pair[0];
            let to = &pair[1];
            let start = from.aside(left(from.along));
            let end = to.aside(left(to.along));
            let chord = (end - start).xz();
            let begun = travelled;
            travelled += chord.norm();
            let across = |p: Vec3| 0.5 + chord.normalize().perp(&(p - start).xz()) / width;
            let past = |p: Vec3| from.ahead_of([p.x, p.z]);
            let short = |p: Vec3| -to.ahead_of([p.x, p.z]);
            let along =
                |p: Vec3| mix(begun, travelled, past(p) / (past(p) + short(p))) / material.span;
            let bounds: [&dyn Fn(Vec3) -> f32; 4] = [&past, &short, &across, &|p| 1.0 - across(p)];
            self.cut(start, chord.norm() + width, &bounds, &|p| {
                [across(p), along(p)]
            })
        };
        stations
            .windows(2)
            .map(piece)
            .collect::<Mesh>()
            .wrapped(material)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::vec3;

    #[test]
    fn clipping_a_corner_off_a_triangle_leaves_a_quad() {
        let triangle = [
            vec3(0.0, 0.0, 0.0),
            vec3(0.0, 0.0, 4.0),
            vec3(4.0, 2.0, 0.0),
        ];
        let expected = [
            triangle[0],
            triangle[1],
            vec3(1.0, 0.5, 3.0),
            vec3(1.0, 0.5, 0.0),
        ];
        assert_eq!(clipped(&triangle, &|p| 1.0 - p.x), expected);
        assert!(clipped(&triangle, &|p| p.x - 5.0).is_empty());
    }
}
