//! The volumes that return cars, from the meshes that a modder has drawn for them.

use std::collections::BTreeMap;

use rccars_formats::scene::Volume;
use rccars_physics::Track;

use crate::findings::Findings;
use crate::import::Object;
use crate::math::Vec3;
use crate::mesh::weld_key;

/// A volume reaches this far beyond its mesh, in metres, so that no car falls through a plane
/// between two ticks, and one that drives over it is inside.
pub(crate) const THICKNESS: f32 = 0.25;
/// Every car is tested against every edge in every tick.
const MOST_EDGES: usize = 1000;

pub(super) fn volumes(resets: &[Object], findings: &mut Findings) -> Vec<Volume> {
    if let Some(extra) = resets.get(Track::MAX_RESET_VOLUMES) {
        findings.error(format_args!(
            "`{}` is one too many: a track has at most {} reset meshes. Join those of one height.",
            extra.name,
            Track::MAX_RESET_VOLUMES
        ));
        return Vec::new();
    }
    resets.iter().map(|reset| volume(reset, findings)).collect()
}

/// The mesh's outline on the plan, over its whole height.
fn volume(reset: &Object, findings: &mut Findings) -> Volume {
    let bounds = reset.bounds();
    let mut edges = outline(reset, 1.0);
    if edges.is_empty() {
        edges = outline(reset, -1.0);
    }
    if edges.len() > MOST_EDGES {
        findings.error(format_args!(
            "The outline of `{}` at {} has over {MOST_EDGES} edges. Give it a simpler shape.",
            reset.name,
            findings.place(bounds.centre())
        ));
    }
    // A volume goes by the even-odd rule, under which a fan of triangles from any one point to
    // each edge of an outline is that outline, holes and all.
    let hub = [bounds.min.x, bounds.min.z];
    let mut corners: Vec<_> = edges
        .iter()
        .flat_map(|[from, to]| [hub, [from.x, from.z], [to.x, to.z]])
        .collect();
    if corners.is_empty() {
        corners = wall(reset);
    }
    Volume::prism(bounds.min.y - THICKNESS, bounds.max.y + THICKNESS, &corners)
}

/// The rim of the faces that point up, or with a negative `side` down.
pub(super) fn outline(reset: &Object, side: f32) -> Vec<[Vec3; 2]> {
    let mut rim = BTreeMap::new();
    let faces_that_way =
        |[a, b, c]: &[Vec3; 3]| (b - a).cross(&(c - a)).normalize().y * side > 0.01;
    for [a, b, c] in reset.triangles().filter(faces_that_way) {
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

/// A thin box round an upright plane.
fn wall(reset: &Object) -> Vec<[f32; 2]> {
    let furthest = |from: nalgebra::Vector2<f32>| {
        let corners = reset.triangles().flatten().map(|corner| corner.xz());
        corners
            .max_by(|a, b| (a - from).norm().total_cmp(&(b - from).norm()))
            .unwrap_or(from)
    };
    let start = furthest(reset.bounds().centre().xz());
    let end = furthest(start);
    let along = (end - start).try_normalize(1e-6).unwrap_or_default();
    let across = nalgebra::Vector2::new(along.y, -along.x) * THICKNESS;
    [start + across, end + across, end - across, start - across]
        .map(Into::into)
        .into()
}
