//! The volumes that return cars, from the meshes that a modder has drawn for them.

use rccars_formats::scene::Volume;
use rccars_physics::Track;

use super::faces;
use crate::diagnostics::Diagnostics;
use crate::import::Object;
use crate::math::Vec2;

/// A volume reaches this far beyond its mesh, in metres, so that no car falls through a plane
/// between two ticks, and one that drives over it is inside.
pub(crate) const THICKNESS: f32 = 0.25;
/// The most edges in a volume's outline. Every car is tested against every edge in every tick.
const MOST_EDGES: usize = 1000;

pub(super) fn volumes(resets: &[Object], diagnostics: &mut Diagnostics) -> Vec<Volume> {
    if let Some(extra) = resets.get(Track::MAX_RESET_VOLUMES) {
        diagnostics.error(format_args!(
            "`{}` is one too many: a track has at most {} reset meshes. Join those of one height.",
            extra.name,
            Track::MAX_RESET_VOLUMES
        ));
        return Vec::new();
    }
    resets
        .iter()
        .map(|reset| volume(reset, diagnostics))
        .collect()
}

/// The mesh's outline on the plan, over its whole height.
fn volume(reset: &Object, diagnostics: &mut Diagnostics) -> Volume {
    let bounds = reset.bounds();
    let edges = faces::outline(reset);
    if edges.len() > MOST_EDGES {
        diagnostics.error(format_args!(
            "The outline of `{}` at {} has over {MOST_EDGES} edges. Give it a simpler shape.",
            reset.name,
            diagnostics.place(bounds.centre())
        ));
    }
    // The engine tests a volume by the even-odd rule. Under that rule, a fan of triangles from any
    // one point to each edge of an outline covers exactly that outline, with its holes.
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

/// A thin box round an upright plane.
fn wall(reset: &Object) -> Vec<[f32; 2]> {
    let furthest = |from: Vec2| {
        let corners = reset.triangles().flatten().map(|corner| corner.xz());
        corners
            .max_by(|a, b| (a - from).norm().total_cmp(&(b - from).norm()))
            .unwrap_or(from)
    };
    let start = furthest(reset.bounds().centre().xz());
    let end = furthest(start);
    let along = (end - start).try_normalize(1e-6).unwrap_or_default();
    let across = Vec2::new(along.y, -along.x) * THICKNESS;
    [start + across, end + across, end - across, start - across]
        .map(Into::into)
        .into()
}
