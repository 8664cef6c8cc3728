//! The starter car: a rally coupé in plain colours, at the size of a real one. Its nose is at +Z.

use crate::kit::shapes::{beam, cuboid, cylinder, fan, lathe, loft, rod};
use crate::kit::{Color, Mesh, Part, Vec3, vec3};

/// A material's name and colour.
type Finish = (&'static str, u32);

const PAINT: Finish = ("paint", 0x1E88E5);
const STRIPE: Finish = ("stripe", 0xF5F5F0);
const GLASS: Finish = ("glass", 0x1C2834);
const TRIM: Finish = ("trim", 0x34363C);
const RUBBER: Finish = ("rubber", 0x222224);
const RIM: Finish = ("rim", 0xFFC21C);
const HEADLIGHT: Finish = ("headlight", 0xFFF4C8);
const TAIL_LIGHT: Finish = ("tail light", 0xE02820);

/// In metres.
const WHEEL_RADIUS: f32 = 0.52;
const HALF_TRACK: f32 = 1.08;
const HALF_WHEELBASE: f32 = 1.3;
const HALF_STRIPE: f32 = 0.2;

pub(super) fn parts() -> Vec<Part> {
    let wheel = |(name, side, end): (&str, f32, f32)| {
        let hub = vec3(side * HALF_TRACK, WHEEL_RADIUS, end * HALF_WHEELBASE);
        Part::new(name, wheel().rolled(-90.0 * side)).at(hub)
    };
    let wheels = [
        ("wheel front left", 1.0, 1.0),
        ("wheel front right", -1.0, 1.0),
        ("wheel rear left", 1.0, -1.0),
        ("wheel rear right", -1.0, -1.0),
    ];
    let mut parts = vec![
        Part::new("body", body()),
        Part::new("cabin", cabin()),
        Part::new("spoiler", spoiler()),
        Part::new("chassis", chassis()),
        Part::new("lights", lights()),
    ];
    parts.extend(wheels.map(wheel));
    parts
}

fn finished(mesh: Mesh, (name, color): Finish) -> Mesh {
    mesh.textured(name).tinted(Color::hex(color))
}

/// `mesh` with each face finished as `finish` says of its centre and its unit normal.
fn finished_by(mesh: Mesh, finish: impl Fn(Vec3, Vec3) -> Finish) -> Mesh {
    let faces = mesh.triangles.into_iter().map(|triangle| {
        let finish = finish(triangle.centre(), triangle.area_normal().normalize());
        let triangles = vec![triangle];
        finished(Mesh { triangles }, finish)
    });
    faces.collect()
}

/// The paint, with a stripe along the top.
fn livery(centre: Vec3, normal: Vec3) -> Finish {
    if centre.x.abs() < HALF_STRIPE && normal.y > 0.3 {
        STRIPE
    } else {
        PAINT
    }
}

/// A closed hull through `sections` from back to front. Each is its z, its bottom and its top, and
/// its half widths at those two heights.
fn hull(sections: &[[f32; 5]]) -> Mesh {
    let ring = |&[z, bottom, top, below, above]: &[f32; 5]| {
        let shoulder = top - 0.2 * (top - bottom);
        let left = [
            [0.85 * below, bottom],
            [below, bottom + 0.3 * (top - bottom)],
            [above, shoulder],
            [0.82 * above, top],
            [HALF_STRIPE, top + 0.02],
        ];
        let right = left.into_iter().rev().map(|[x, y]| [-x, y]);
        let outline = left.into_iter().chain(right);
        outline.map(|[x, y]| vec3(x, y, z)).collect::<Vec<_>>()
    };
    let rings: Vec<_> = sections.iter().map(ring).collect();
    loft(&rings)
        .and(fan(&rings[0]).flipped())
        .and(fan(&rings[rings.len() - 1]))
        .smoothed(30.0)
}

fn body() -> Mesh {
    let hull = hull(&[
        [-1.95, 0.72, 1.2, 0.72, 0.72],
        [-1.7, 0.6, 1.3, 0.8, 0.84],
        [-0.7, 0.52, 1.28, 0.8, 0.86],
        [-0.55, 0.5, 1.27, 1.0, 0.9],
        [0.55, 0.5, 1.24, 1.0, 0.9],
        [0.7, 0.52, 1.23, 0.8, 0.86],
        [1.6, 0.58, 1.12, 0.78, 0.82],
        [2.0, 0.66, 0.98, 0.7, 0.7],
    ]);
    let mudguard = |z: f32| {
        let arch = [[-0.66, 0.95], [-0.36, 1.24], [0.36, 1.24], [0.66, 0.95]]
            .map(|[ahead, y]| vec3(HALF_TRACK - 0.08, y, z + ahead));
        let panels = arch
            .windows(2)
            .map(|ends| beam(ends[0], ends[1], 0.56, 0.07));
        finished(panels.collect::<Mesh>().symmetric(), PAINT)
    };
    finished_by(hull, livery)
        .and(mudguard(HALF_WHEELBASE))
        .and(mudguard(-HALF_WHEELBASE))
}

fn cabin() -> Mesh {
    let hull = hull(&[
        [-1.55, 1.18, 1.29, 0.72, 0.7],
        [-0.85, 1.1, 1.76, 0.8, 0.66],
        [0.1, 1.1, 1.78, 0.8, 0.66],
        [0.9, 1.1, 1.2, 0.74, 0.72],
    ]);
    finished_by(hull, |centre, normal| {
        let is_roof = normal.y > 0.97;
        let is_pillar = normal.x.abs() > 0.2 && normal.y > 0.5;
        if is_roof || is_pillar {
            livery(centre, normal)
        } else {
            GLASS
        }
    })
}

fn spoiler() -> Mesh {
    let post = beam(vec3(0.5, 1.22, -1.65), vec3(0.5, 1.6, -1.88), 0.05, 0.2);
    let fin = cuboid(0.04, 0.24, 0.52).at(0.92, 1.7, -1.92);
    let wing = cuboid(1.8, 0.05, 0.44).pitched(10.0).at(0.0, 1.68, -1.92);
    finished(post.symmetric(), TRIM)
        .and(finished(fin.symmetric(), PAINT))
        .and(finished(wing, STRIPE))
}

fn chassis() -> Mesh {
    let axle = |z: f32| {
        let hub = vec3(HALF_TRACK, WHEEL_RADIUS, z);
        rod(vec3(-hub.x, hub.y, z), hub, 0.07, 6)
    };
    let parts = [
        cuboid(1.2, 0.2, 3.4).at(0.0, 0.5, 0.0),
        cuboid(1.6, 0.16, 0.24).at(0.0, 0.62, 2.02),
        cuboid(1.6, 0.16, 0.24).at(0.0, 0.68, -1.98),
        cuboid(0.56, 0.14, 0.04).at(0.0, 0.84, 2.0),
        axle(HALF_WHEELBASE),
        axle(-HALF_WHEELBASE),
    ];
    finished(parts.into_iter().collect(), TRIM)
}

fn lights() -> Mesh {
    let front = cylinder(0.11, 0.06, 10).pitched(90.0).at(0.48, 0.84, 1.98);
    let rear = cuboid(0.36, 0.13, 0.05).at(0.46, 1.0, -1.96);
    finished(front.symmetric(), HEADLIGHT).and(finished(rear.symmetric(), TAIL_LIGHT))
}

/// A wheel around the origin, with its outer side at +Y.
fn wheel() -> Mesh {
    let tread = WHEEL_RADIUS;
    let tyre = [
        (0.0, -0.16),
        (0.3, -0.22),
        (tread - 0.07, -0.22),
        (tread, -0.14),
        (tread, 0.14),
        (tread - 0.07, 0.22),
        (0.31, 0.22),
    ];
    let dish = [(0.27, 0.2), (0.26, 0.1), (0.0, 0.1)];
    let spoke = |index: usize| {
        beam(vec3(0.0, 0.2, 0.0), vec3(0.0, 0.17, 0.28), 0.09, 0.05).turned(72.0 * index as f32)
    };
    let rim = lathe(&[(0.31, 0.22), (0.27, 0.2)], 20)
        .and(cylinder(0.09, 0.14, 10).at(0.0, 0.1, 0.0))
        .and((0..5).map(spoke).collect());
    finished(lathe(&tyre, 20), RUBBER)
        .and(finished(lathe(&dish, 20), TRIM))
        .and(finished(rim, RIM))
}
