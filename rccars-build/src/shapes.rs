//! Basic solids. They come untextured, with texture coordinates that span the unit square.

use super::Mesh;
use super::math::{Vec3, cos, sin, unit, vec3};

/// Round shapes are shaded smoothly across edges flatter than this, in degrees.
const ROUND_CREASE: f32 = 62.0;
/// Bottom left, bottom right, top right, top left.
const WHOLE_TEXTURE: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

/// A quad showing the whole texture: bottom left, bottom right, top right, top left from the front.
pub fn quad(corners: [Vec3; 4]) -> Mesh<'static> {
    let mut mesh = Mesh::new();
    mesh.quad(corners, WHOLE_TEXTURE);
    mesh
}

/// An upright rectangle that stands on the origin and faces +Z.
pub fn panel(width: f32, height: f32) -> Mesh<'static> {
    let x = width / 2.0;
    quad([
        vec3(-x, 0.0, 0.0),
        vec3(x, 0.0, 0.0),
        vec3(x, height, 0.0),
        vec3(-x, height, 0.0),
    ])
}

/// A box around the origin.
pub fn cuboid(x: f32, y: f32, z: f32) -> Mesh<'static> {
    let half = vec3(x, y, z) / 2.0;
    let faces = [
        (Vec3::z(), Vec3::y()),
        (-Vec3::z(), Vec3::y()),
        (Vec3::x(), Vec3::y()),
        (-Vec3::x(), Vec3::y()),
        (Vec3::y(), -Vec3::z()),
        (-Vec3::y(), Vec3::z()),
    ];
    let face = |(out, up): (Vec3, Vec3)| {
        let right = up.cross(&out);
        let corners = [
            out - right - up,
            out + right - up,
            out + right + up,
            out - right + up,
        ];
        quad(corners.map(|corner| corner.component_mul(&half)))
    };
    faces.into_iter().map(face).collect()
}

/// A box that stands on the origin.
pub fn block(x: f32, y: f32, z: f32) -> Mesh<'static> {
    cuboid(x, y, z).at(0.0, y / 2.0, 0.0)
}

/// A box of the given cross-section between two points.
pub fn beam(from: Vec3, to: Vec3, width: f32, height: f32) -> Mesh<'static> {
    cuboid(width, height, (to - from).norm())
        .aimed(to - from)
        .moved((from + to) / 2.0)
}

/// A flat-shaded sheet over rows of equally many points. Its front is towards a viewer who sees
/// each row run left to right and the rows go upward; v is 1 on the first row.
pub fn sheet(rows: &[Vec<Vec3>]) -> Mesh<'static> {
    let mut mesh = Mesh::new();
    for (row, pair) in rows.windows(2).enumerate() {
        let lower = &pair[0];
        let upper = &pair[1];
        let uv = |i: usize, j: usize| {
            [
                i as f32 / (lower.len() - 1) as f32,
                1.0 - j as f32 / (rows.len() - 1) as f32,
            ]
        };
        for i in 1..lower.len() {
            mesh.quad(
                [lower[i - 1], lower[i], upper[i], upper[i - 1]],
                [
                    uv(i - 1, row),
                    uv(i, row),
                    uv(i, row + 1),
                    uv(i - 1, row + 1),
                ],
            );
        }
    }
    mesh
}

/// A [`sheet`] of `columns` by `rows` quads through `point(s, t)`, with s and t in 0..=1.
pub fn surface(columns: usize, rows: usize, point: impl Fn(f32, f32) -> Vec3) -> Mesh<'static> {
    let row = |j: usize| {
        (0..=columns)
            .map(|i| point(i as f32 / columns as f32, j as f32 / rows as f32))
            .collect()
    };
    sheet(&(0..=rows).map(row).collect::<Vec<_>>())
}

/// A [`sheet`] whose rows are closed rings. Rings that run counter-clockwise, as seen looking back
/// from the last, face outward.
pub fn loft(rings: &[Vec<Vec3>]) -> Mesh<'static> {
    let closed = |ring: &Vec<Vec3>| ring.iter().chain(ring.first()).copied().collect();
    sheet(&rings.iter().map(closed).collect::<Vec<_>>())
}

/// A convex polygon, counter-clockwise from the front.
pub fn fan(corners: &[Vec3]) -> Mesh<'static> {
    let uv = |i: usize| {
        let angle = 360.0 * i as f32 / corners.len() as f32;
        [0.5 + 0.5 * cos(angle), 0.5 - 0.5 * sin(angle)]
    };
    let mut mesh = Mesh::new();
    for i in 2..corners.len() {
        mesh.triangle(
            [corners[0], corners[i - 1], corners[i]],
            [uv(0), uv(i - 1), uv(i)],
        );
    }
    mesh
}

/// A convex (x, y) outline, counter-clockwise, given a `depth` along Z around the origin.
pub fn prism(outline: &[[f32; 2]], depth: f32) -> Mesh<'static> {
    let ring = |z: f32| {
        outline
            .iter()
            .map(|&[x, y]| vec3(x, y, z))
            .collect::<Vec<_>>()
    };
    let rings = [ring(-depth / 2.0), ring(depth / 2.0)];
    loft(&rings)
        .and(fan(&rings[0]).flipped())
        .and(fan(&rings[1]))
}

/// `(radius, y)` points, from the bottom up, spun round Y. Use radius 0 to close an end.
pub fn lathe(profile: &[(f32, f32)], sides: usize) -> Mesh<'static> {
    let spokes: Vec<Vec3> = (0..sides)
        .map(|side| 360.0 * side as f32 / sides as f32)
        .map(|angle| vec3(sin(angle), 0.0, cos(angle)))
        .collect();
    let ring = |&(radius, y): &(f32, f32)| {
        spokes
            .iter()
            .map(|spoke| spoke * radius + Vec3::y() * y)
            .collect()
    };
    loft(&profile.iter().map(ring).collect::<Vec<_>>()).smoothed(ROUND_CREASE)
}

/// A closed cylinder that stands on the origin.
pub fn cylinder(radius: f32, height: f32, sides: usize) -> Mesh<'static> {
    let wall = lathe(&[(radius, 0.0), (radius, height)], sides);
    let ring: Vec<Vec3> = wall
        .triangles
        .iter()
        .step_by(2)
        .map(|t| t.corners[0].position)
        .collect();
    wall.and(fan(&ring).flipped())
        .and(fan(&ring).at(0.0, height, 0.0))
}

/// A sphere around the origin.
pub fn sphere(radius: f32, sides: usize) -> Mesh<'static> {
    let bands = (sides / 2).max(2);
    let point = |band: usize| {
        let angle = 180.0 * band as f32 / bands as f32;
        (
            if band.is_multiple_of(bands) {
                0.0
            } else {
                radius * sin(angle)
            },
            -radius * cos(angle),
        )
    };
    lathe(&(0..=bands).map(point).collect::<Vec<_>>(), sides)
}

/// A ring lying around the origin.
pub fn torus(radius: f32, thickness: f32, sides: usize, tube_sides: usize) -> Mesh<'static> {
    let point = |step: usize| {
        let angle = 360.0 * (step % tube_sides) as f32 / tube_sides as f32;
        (radius + thickness * cos(angle), thickness * sin(angle))
    };
    lathe(&(0..=tube_sides).map(point).collect::<Vec<_>>(), sides).smoothed(100.0)
}

/// An open-ended pipe through `(point, radius)` stations. Use radius 0 to close an end.
pub fn tube(stations: &[(Vec3, f32)], sides: usize) -> Mesh<'static> {
    let mut across = vec3(0.83, 0.07, 0.55);
    let mut rings = Vec::new();
    for (i, &(centre, radius)) in stations.iter().enumerate() {
        let before = stations[i.saturating_sub(1)].0;
        let along = unit(stations[(i + 1).min(stations.len() - 1)].0 - before);
        // Carrying the previous ring's direction along keeps the pipe from twisting.
        across = unit(across - along * across.dot(&along));
        let other = along.cross(&across);
        let spoke = |side: usize| {
            let angle = 360.0 * side as f32 / sides as f32;
            centre + (across * cos(angle) + other * sin(angle)) * radius
        };
        rings.push((0..sides).map(spoke).collect());
    }
    loft(&rings).smoothed(125.0)
}

/// A straight open-ended pipe.
pub fn rod(from: Vec3, to: Vec3, radius: f32, sides: usize) -> Mesh<'static> {
    tube(&[(from, radius), (to, radius)], sides)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Positive only if the faces point outward.
    fn volume(mesh: &Mesh) -> f32 {
        mesh.triangles
            .iter()
            .map(|t| t.centre().dot(&t.area_normal()) / 6.0)
            .sum()
    }

    #[test]
    fn solids_face_outward_and_have_their_volumes() {
        use std::f32::consts::PI;
        let station = |y: f32, radius: f32| (vec3(0.0, y, 0.0), radius);
        let capped = [
            station(0.0, 0.0),
            station(0.001, 1.0),
            station(2.0, 1.0),
            station(2.001, 0.0),
        ];
        for (mesh, expected) in [
            (cuboid(1.0, 2.0, 3.0), 6.0),
            (block(1.0, 2.0, 3.0).stretched(-1.0, 1.0, 1.0), 6.0),
            (
                beam(vec3(1.0, 1.0, 1.0), vec3(1.0, 4.0, 5.0), 1.0, 2.0),
                10.0,
            ),
            (prism(&[[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]], 3.0), 3.0),
            (cylinder(1.0, 2.0, 64), 2.0 * PI),
            (sphere(1.0, 64), 4.0 / 3.0 * PI),
            (torus(2.0, 0.5, 64, 64), PI * PI),
            (tube(&capped, 64), 2.0 * PI),
        ] {
            let found = volume(&mesh);
            assert!(
                (found / expected - 1.0).abs() < 0.01,
                "{found} for {expected}"
            );
        }
    }

    #[test]
    fn a_beam_reaches_both_of_its_points() {
        let (min, max) = beam(vec3(1.0, 0.0, 0.0), vec3(4.0, 4.0, -2.0), 0.001, 0.001).bounds();
        assert!((min - vec3(1.0, 0.0, -2.0)).norm() < 0.01);
        assert!((max - vec3(4.0, 4.0, 0.0)).norm() < 0.01);
    }
}
