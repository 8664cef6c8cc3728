//! Operations on a modder's faces: lifting those that would z-fight, cutting up long ones, and
//! finding volumes and outlines.

use std::collections::{BTreeMap, HashMap};

use rccars_physics::{TrackBuilder, UP};

use super::roles::Scenery;
use crate::import::Object;
use crate::math::Vec3;
use crate::mesh::weld_key;
use crate::{Corner, Mesh, Triangle};

/// Faces within this many metres of each other's plane would flicker.
const COPLANAR: f32 = 0.002;
/// The smaller of two such parts is lifted by this many metres.
const LIFT: f32 = 0.005;
const MOST_LIFTS: u8 = 4;
/// A part is lifted if this share of it lies in such a plane.
const LEAST_OVERLAP: f32 = 0.1;
/// The most faces of a part that are tested, and the most neighbouring faces that are looked at in
/// all.
const SAMPLES: usize = 64;
const MOST_NEIGHBOURS: usize = 20_000_000;

/// Lifts each part that lies in the plane of a larger one, as a road or paint does.
pub(super) fn lift_coplanar(scenery: &mut [Scenery]) {
    let mut builder = TrackBuilder::new();
    let mut owners = Vec::new();
    for (index, part) in scenery.iter().enumerate() {
        for triangle in &part.primitive.mesh.triangles {
            builder = builder.triangle(triangle.positions(), None);
            owners.push(index);
        }
    }
    let all = builder.build();
    let area = |part: &Scenery| {
        part.primitive
            .mesh
            .triangles
            .iter()
            .map(|face| face.area_normal().norm())
            .sum::<f32>()
    };
    let areas: Vec<_> = scenery.iter().map(area).collect();
    let mut order: Vec<_> = (0..scenery.len()).collect();
    order.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));

    // Parts get their level from the largest down, so only larger ones have one yet.
    let mut levels = vec![None; scenery.len()];
    let mut neighbours = 0;
    for index in order {
        let mesh = &mut scenery[index].primitive.mesh;
        let is_solid_body = enclosed_volume(mesh).is_some();
        let mut level = 0;
        let mut away = UP;
        let mut area_tried = 0.0;
        let mut area_covered = 0.0;
        for face in mesh
            .triangles
            .iter()
            .step_by(mesh.triangles.len().div_ceil(SAMPLES))
        {
            if neighbours > MOST_NEIGHBOURS {
                break;
            }
            let normal = face.area_normal().normalize();
            let mut is_covered = false;
            all.visit_within(face.centre(), COPLANAR, |other| {
                neighbours += 1;
                let alignment = all.triangles()[other.index()].normal().dot(&normal);
                // A box that stands on the ground or against another hides the faces that touch.
                let shows = alignment > 0.999 || (alignment < -0.999 && !is_solid_body);
                if let Some(under) = levels[owners[other.index()]].filter(|_| shows) {
                    is_covered = true;
                    level = MOST_LIFTS.min(under + 1).max(level);
                    away = if normal.y < -0.5 { -normal } else { normal };
                }
            });
            area_tried += face.area_normal().norm();
            area_covered += f32::from(is_covered) * face.area_normal().norm();
        }
        // Lifting a tile that only meets its neighbours would open a crack.
        if area_covered < LEAST_OVERLAP * area_tried {
            level = 0;
        }
        levels[index] = Some(level);
        *mesh = std::mem::take(mesh).moved(away * LIFT * f32::from(level));
    }
}

/// The volume inside `mesh`, unless it has a rim or faces both ways. It is negative if it is inside out.
pub(super) fn enclosed_volume(mesh: &Mesh) -> Option<f32> {
    let mut balance = HashMap::new();
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.positions().map(weld_key);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *balance.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    let origin = mesh.triangles.first()?.centre();
    let cone =
        |triangle: &Triangle| triangle.area_normal().dot(&(triangle.centre() - origin)) / 6.0;
    balance
        .values()
        .all(|&edges| edges == 0)
        .then(|| mesh.triangles.iter().map(cone).sum())
}

/// Halves every edge that is longer than `longest` says at its middle, until none is. Both faces at
/// an edge cut it alike, so no crack opens. `None` if that would add over `spare` faces.
pub(super) fn subdivided<'a>(
    mesh: Mesh<'a>,
    longest: &dyn Fn(Vec3) -> f32,
    spare: &mut usize,
) -> Option<Mesh<'a>> {
    let mut waiting = mesh.triangles;
    let mut triangles = Vec::with_capacity(waiting.len());
    while let Some(triangle) = waiting.pop() {
        let positions = triangle.positions();
        let length = |edge: &usize| (positions[*edge] - positions[(edge + 1) % 3]).norm();
        let too_long = (0..3).filter(|edge| {
            length(edge) > longest((positions[*edge] + positions[(edge + 1) % 3]) / 2.0)
        });
        let Some(edge) = too_long.max_by(|a, b| length(a).total_cmp(&length(b))) else {
            triangles.push(triangle);
            continue;
        };
        *spare = spare.checked_sub(1)?;
        let [from, to, apex] = [0, 1, 2].map(|step| triangle.corners[(edge + step) % 3]);
        let middle = Corner {
            position: (from.position + to.position) / 2.0,
            normal: (from.normal + to.normal) / 2.0,
            uv: [0, 1].map(|axis| from.uv[axis].midpoint(to.uv[axis])),
            tint: from.tint.mix(to.tint, 0.5),
        };
        waiting.extend(
            [[from, middle, apex], [middle, to, apex]].map(|corners| Triangle {
                corners,
                ..triangle
            }),
        );
    }
    Some(Mesh { triangles })
}

/// The edges around the faces of `object` that point up. If it has none, those that point down count.
pub(super) fn outline(object: &Object) -> Vec<[Vec3; 2]> {
    let from_above = outline_towards(object, 1.0);
    if from_above.is_empty() {
        outline_towards(object, -1.0)
    } else {
        from_above
    }
}

/// The edges that only one face has, among the faces whose normal's y has that `sign`.
fn outline_towards(object: &Object, sign: f32) -> Vec<[Vec3; 2]> {
    let mut rim = BTreeMap::new();
    let faces_that_way =
        |[a, b, c]: &[Vec3; 3]| (b - a).cross(&(c - a)).normalize().y * sign > 0.01;
    for [a, b, c] in object.triangles().filter(faces_that_way) {
        for edge in [[a, b], [b, c], [c, a]] {
            let mut key = edge.map(weld_key);
            key.sort_unstable();
            if rim.insert(key, edge).is_some() {
                rim.remove(&key);
            }
        }
    }
    rim.into_values().collect()
}
