//! The first, rough line round a lap: along its route, or else through its checkpoints.

use rccars_physics::{Bounds, UP};
use rccars_sim::route::Route;

use super::{RUN_UP, centre_line};
use crate::added_track::roles::{Marker, Roles};
use crate::diagnostics::Diagnostics;
use crate::import::Name;
use crate::math::{Vec3, unit};
use crate::track::{Path, PathNode};

/// The shortest and the longest lap, in metres.
pub(crate) const LAP_LENGTHS: std::ops::RangeInclusive<f32> = 25.0..=10_000.0;
/// A route alone gets a checkpoint about every so many metres.
const CHECKPOINT_SPACING: f32 = 30.0;
/// A checkpoint further than this many metres from the route is not on it.
const FURTHEST_FROM_ROUTE: f32 = 8.0;
/// A start that is further than this many metres from the next checkpoint, or than a fifth of the
/// lap, gets a finish line of its own. The engine could not tell where such a grid is on the lap.
const LONGEST_RUN_UP: usize = 15;

/// Points about a metre apart round the lap.
pub(super) struct Guide {
    pub(super) points: Vec<Vec3>,
    /// The place of each checkpoint among them, in driving order.
    pub(super) checkpoints: Vec<usize>,
    /// The route that they follow, unless they follow the checkpoints.
    pub(super) route: Option<Name>,
}

impl Guide {
    /// Adds a checkpoint just ahead of `start`, unless one is near enough or there is no room.
    pub(super) fn add_line_at(&mut self, start: Vec3) {
        let count = self.points.len();
        let from = nearest(&self.points, start);
        let line = (from + RUN_UP as usize + 1) % count;
        let is_near = |&checkpoint: &usize| {
            (checkpoint + 2 + count - from) % count <= 2 + LONGEST_RUN_UP.min(count / 5)
        };
        if !self.checkpoints.iter().any(is_near) && self.checkpoints.len() < Route::MAX_CHECKPOINTS
        {
            self.checkpoints.push(line);
            self.checkpoints
                .sort_by_key(|checkpoint| (checkpoint + count - line) % count);
        }
    }
}

/// The guide for a track with those `roles`, whose `markers` and `start` are on the ground. If
/// there is none, the reason has been added to `diagnostics`.
pub(super) fn find(
    roles: &Roles,
    markers: &[Marker],
    start: Option<Vec3>,
    diagnostics: &mut Diagnostics,
) -> Option<Guide> {
    let route = roles
        .routes
        .iter()
        .find(|route| !route.lines.is_empty() || !route.primitives.is_empty());
    if let (None, Some(bare)) = (route, roles.routes.first()) {
        let message = format!(
            "`{}` has no geometry, as Blender exports no bare curve. Give it some Extrude under Geometry, or tick Loose Edges in the export.",
            bare.name
        );
        if markers.len() < 2 {
            diagnostics.error(message);
            return None;
        }
        diagnostics.note(message);
    }
    let (corners, what) = match route {
        Some(route) => (
            centre_line::of(route, diagnostics),
            format!("`{}`", route.name),
        ),
        None => (
            markers.iter().map(|marker| marker.position).collect(),
            "the checkpoints".into(),
        ),
    };
    if route.is_none() && markers.len() < 2 {
        diagnostics.error("It has no way round. Add empties named cp_1, cp_2 and so on, or a curve named `route` with some Extrude.");
        return None;
    }
    let size = Bounds::of(corners.iter().copied()).size();
    if size.y > 2.0 * size.x.min(size.z) + 5.0 {
        diagnostics.error(format_args!("The way along {what} stands on its edge. Export again with +Y Up ticked, under Transform."));
        return None;
    }
    let length: f32 = corners
        .iter()
        .zip(corners.iter().cycle().skip(1))
        .map(|(a, b)| (a - b).xz().norm())
        .sum();
    if !LAP_LENGTHS.contains(&length) {
        diagnostics.error(format_args!(
            "A lap along {what} has {length:.1} m, and must have {} to {}. A car is 0.4 m long: scale the track, or set `scale` in its .toml.",
            LAP_LENGTHS.start(), LAP_LENGTHS.end()
        ));
        return None;
    }
    diagnostics.check().ok()?;
    match route {
        Some(route) => along_route(
            evenly_spaced(&corners, length),
            &route.name,
            markers,
            start,
            diagnostics,
        ),
        None => Some(through_checkpoints(&corners)),
    }
}

/// Points about a metre apart on the closed line through `corners`, which has that `length`.
fn evenly_spaced(corners: &[Vec3], length: f32) -> Vec<Vec3> {
    let spacing = length / length.round();
    let mut points = Vec::new();
    let mut along = 0.0;
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let span = (to - from).xz().norm();
        while along < span {
            points.push(from.lerp(to, along / span));
            along += spacing;
        }
        along -= span;
    }
    points.truncate(length.round() as usize);
    points
}

fn through_checkpoints(corners: &[Vec3]) -> Guide {
    let mut corners = corners.to_vec();
    let mut stride = 1;
    // A spline cannot go there and back along one line, so such a lap gets extra points that keep
    // its two directions apart.
    let count = corners.len();
    let doubles_back = |at: usize| {
        let [before, here, after] = [count - 1, 0, 1].map(|step| corners[(at + step) % count].xz());
        (before - here).normalize().dot(&(after - here).normalize()) > 0.99
    };
    if (0..count).any(doubles_back) {
        let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
        corners = pairs
            .flat_map(|(&from, &to)| [from, (from + to) / 2.0 - unit(UP.cross(&(to - from))) * 2.0])
            .collect();
        stride = 2;
    }
    let nodes: Vec<_> = corners
        .iter()
        .map(|corner| PathNode::new(corner.x, corner.z, corner.y, 0.0))
        .collect();
    let path = Path::closed(&nodes);
    let mut guide = Guide {
        points: Vec::new(),
        checkpoints: Vec::new(),
        route: None,
    };
    for node in (0..nodes.len()).step_by(stride) {
        guide.checkpoints.push(guide.points.len());
        let stations = path.every(
            1.0,
            path.at_node(node).along,
            path.at_node(node + stride).along,
        );
        guide.points.extend(
            stations[..stations.len() - 1]
                .iter()
                .map(|station| station.position),
        );
    }
    guide
}

fn along_route(
    mut points: Vec<Vec3>,
    route: &Name,
    markers: &[Marker],
    start: Option<Vec3>,
    diagnostics: &mut Diagnostics,
) -> Option<Guide> {
    let count = points.len();
    let places = |points: &[Vec3]| {
        markers
            .iter()
            .map(|marker| nearest(points, marker.position))
            .collect::<Vec<_>>()
    };
    // Checkpoints that are numbered along the route's direction wrap round once. Those numbered
    // against it wrap at almost every step.
    let laps = |places: &[usize]| {
        places
            .iter()
            .zip(places.iter().cycle().skip(1))
            .filter(|(from, to)| to <= from)
            .count()
    };
    if 2 * laps(&places(&points)) > markers.len() && markers.len() > 2 {
        points.reverse();
    }
    let mut checkpoints = places(&points);
    for (marker, &place) in markers.iter().zip(&checkpoints) {
        let distance = (marker.position - points[place]).xz().norm();
        if distance > FURTHEST_FROM_ROUTE {
            diagnostics.error(format_args!(
                "`{}` at {} is {distance:.0} m from `{route}`. Move it onto the route.",
                marker.name,
                diagnostics.place(marker.position)
            ));
        }
    }
    let along = |place: usize| (place + count - checkpoints[0]) % count;
    for (pair, places) in markers.windows(2).zip(checkpoints.windows(2)) {
        if along(places[1]) <= along(places[0]) {
            diagnostics.error(format_args!(
                "`{route}` does not come to `{}` at {} after `{}`. Number the checkpoints in the order of driving, a metre or more apart.",
                pair[1].name, diagnostics.place(pair[1].position), pair[0].name
            ));
        }
    }
    if markers.len() < 2 {
        let line = checkpoints
            .first()
            .copied()
            .or(start.map(|start| nearest(&points, start) + RUN_UP as usize + 1));
        let number =
            ((count as f32 / CHECKPOINT_SPACING) as usize).clamp(4, Route::MAX_CHECKPOINTS);
        checkpoints = (0..number)
            .map(|step| (line.unwrap_or(0) + step * count / number) % count)
            .collect();
    }
    Some(Guide {
        points,
        checkpoints,
        route: Some(route.clone()),
    })
}

/// The index of the point that is nearest `to`.
pub(super) fn nearest(points: &[Vec3], to: Vec3) -> usize {
    let distance = |index: &usize| (points[*index] - to).norm_squared();
    (0..points.len())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(0)
}
