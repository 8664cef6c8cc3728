//! The way round an added track, from its markers and its route.

mod centre_line;
mod detour;
mod remoteness;

use rccars_formats::Result;
use rccars_physics::{Bounds, UP};
use rccars_sim::route::Route;

pub(super) use self::remoteness::Remoteness;
use super::ground::Ground;
use super::roles::{Marker, Roles};
use crate::findings::Findings;
use crate::import::Name;
use crate::math::{Vec3, unit};
use crate::track::{Path, PathNode, Station};

/// A marker is set on ground within this many metres above or below it.
const MARKER_REACH: f32 = 3.0;
/// The shortest and the longest lap, in metres.
pub(crate) const LAP_LENGTHS: std::ops::RangeInclusive<f32> = 25.0..=10_000.0;
/// A route alone gets a checkpoint about every so many metres.
const CHECKPOINT_SPACING: f32 = 30.0;
/// Checkpoints that are nearer to each other than this many metres are one too many.
const CLOSEST_CHECKPOINTS: f32 = 0.5;
/// A checkpoint further than this many metres from the route is not on it.
const FURTHEST_FROM_ROUTE: f32 = 8.0;
/// Metres from the start to the line, unless the track has a `start`.
const RUN_UP: f32 = 2.0;
/// The materials under the way within this many metres along it are those of the road.
const PATCH: usize = 8;
/// A start that is further than this many metres from the next checkpoint, or than a fifth of the
/// lap, gets a finish line of its own. The engine could not tell where such a grid is on the lap.
const LONGEST_RUN_UP: usize = 15;
/// A car can jump a gap of this many metres.
const WIDEST_GAP: usize = 4;
const MODIFIERS: &str = "If the road uses modifiers, tick Apply Modifiers in the export.";

pub(super) struct Course {
    /// On the ground, from the finish line.
    pub(super) path: Path,
    pub(super) checkpoints: Vec<Station>,
    pub(super) start: Station,
    /// The width of the road at the finish line, in metres.
    pub(super) finish_width: f32,
    /// The box around the path.
    pub(super) bounds: Bounds,
}

/// Points about a metre apart round the lap.
struct Guide {
    points: Vec<Vec3>,
    /// The place of each checkpoint among them, in driving order.
    checkpoints: Vec<usize>,
    /// The route that they follow, unless they follow the checkpoints.
    route: Option<Name>,
}

impl Guide {
    /// Adds a checkpoint just ahead of `start`, unless one is near enough or there is no room.
    fn add_line_at(&mut self, start: Vec3) {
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

impl Course {
    /// # Errors
    /// With all that `findings` holds, the errors of other steps included.
    pub(super) fn lay(roles: &Roles, ground: &Ground, findings: &mut Findings) -> Result<Self> {
        let mut set_down = |marker: &Marker| {
            let floor = ground.floor_near(marker.position, MARKER_REACH);
            if floor.is_none() {
                findings.error(format_args!(
                    "No ground under `{}` at {}. {MODIFIERS}",
                    marker.name,
                    findings.place(marker.position)
                ));
            }
            Marker {
                name: marker.name.clone(),
                position: floor.map_or(marker.position, |floor| floor.point),
            }
        };
        let markers: Vec<_> = roles.checkpoints.iter().map(&mut set_down).collect();
        let start = roles.start.as_ref().map(|start| set_down(start).position);
        check_markers(&markers, findings);
        let guide = guide(roles, &markers, start, findings);
        findings.check()?;
        let mut guide = guide.ok_or_else(|| findings.failure())?;

        let road: Vec<_> = markers
            .iter()
            .filter_map(|marker| Some(ground.floor_near(marker.position, 0.1)?.paint))
            .collect();
        let pins: Vec<_> = guide
            .checkpoints
            .iter()
            .copied()
            .zip(markers.iter().map(|marker| marker.position))
            .collect();
        let steps = detour::find(
            &guide.points,
            &pins,
            if guide.route.is_some() { &[] } else { &road },
            ground,
        );
        check_gaps(&guide, &steps, &markers, findings);
        findings.check()?;
        guide.points = steps.iter().map(|step| step.point).collect();
        if let Some(start) = start {
            guide.add_line_at(start);
        }
        Ok(Self::along(&guide, start, ground))
    }

    fn along(guide: &Guide, start: Option<Vec3>, ground: &Ground) -> Self {
        let count = guide.points.len();
        // The finish line is the first checkpoint that a car from the start comes to.
        let from = start.map(|start| nearest(&guide.points, start));
        let ahead = |&place: &usize| {
            from.map_or(0, |from| {
                (guide.checkpoints[place] + 2 + count - from) % count
            })
        };
        let first = (0..guide.checkpoints.len()).min_by_key(ahead).unwrap_or(0);
        let line = guide.checkpoints[first];

        let point = |step: usize| guide.points[(line + step) % count];
        let paints: Vec<_> = (0..count)
            .map(|step| ground.floor_near(point(step), 0.5).map(|floor| floor.paint))
            .collect();
        let half_width = |step: usize| {
            // A road may be a patchwork, so all that the way runs over nearby counts as road.
            let nearby =
                (0..=2 * PATCH).map(|ahead| paints[(step + ahead + count - PATCH) % count]);
            let forward = point(step + 1) - point(step + count - 1);
            half_width(point(step), forward, &nearby.collect::<Vec<_>>(), ground)
        };
        // The driver takes a marker's width for the whole road's, and the path holds half of that.
        let node = |step: usize| {
            PathNode::new(
                point(step).x,
                point(step).z,
                point(step).y,
                4.0 * half_width(step),
            )
            .raised()
        };
        let path = Path::closed(&(0..count).map(node).collect::<Vec<_>>());
        let station = |index: usize| path.at_node((index + count - line) % count);
        let mut checkpoints: Vec<_> = guide
            .checkpoints
            .iter()
            .map(|&index| station(index))
            .collect();
        checkpoints.rotate_left(first);

        let mut grid = path.at(-RUN_UP);
        if let Some((start, from)) = start.zip(from)
            && (RUN_UP..path.length() - 2.0 * RUN_UP)
                .contains(&(path.length() - station(from).along))
        {
            grid = Station {
                position: start,
                ..station(from)
            };
        }
        Self {
            finish_width: 2.0 * half_width(0),
            bounds: Bounds::of(guide.points.iter().copied()),
            path,
            checkpoints,
            start: grid,
        }
    }
}

/// Metres from `point` to where the materials of the `road` or the open ground end, on the nearer side.
fn half_width(point: Vec3, forward: Vec3, road: &[Option<usize>], ground: &Ground) -> f32 {
    const STEP: f32 = 0.25;
    let left = unit(UP.cross(&forward));
    let paint = |point| ground.floor_near(point, 0.5).map(|floor| floor.paint);

    let is_road = |aside: f32| {
        road.contains(&paint(point + left * aside))
            && !ground
                .track
                .crosses(point + UP * 0.3, point + UP * 0.3 + left * aside)
    };
    let reaches = (3..=12).map(|step| STEP * step as f32);
    reaches
        .take_while(|&reach| is_road(reach) && is_road(-reach))
        .last()
        .unwrap_or(3.0 * STEP)
}

fn check_markers(markers: &[Marker], findings: &mut Findings) {
    if let Some(extra) = markers.get(Route::MAX_CHECKPOINTS) {
        findings.error(format_args!(
            "`{}` is one too many: a track has at most {} checkpoints. Delete some.",
            extra.name,
            Route::MAX_CHECKPOINTS
        ));
    }
    for (marker, next) in markers
        .iter()
        .zip(markers.iter().cycle().skip(1))
        .filter(|_| markers.len() > 1)
    {
        if (marker.position - next.position).xz().norm() < CLOSEST_CHECKPOINTS {
            findings.error(format_args!(
                "`{}` and `{}` are both at {}. Move or delete one.",
                marker.name,
                next.name,
                findings.place(marker.position)
            ));
        }
    }
}

/// `None` after an error.
fn guide(
    roles: &Roles,
    markers: &[Marker],
    start: Option<Vec3>,
    findings: &mut Findings,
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
            findings.error(message);
            return None;
        }
        findings.note(message);
    }
    let (corners, what) = match route {
        Some(route) => (
            centre_line::of(route, findings),
            format!("`{}`", route.name),
        ),
        None => (
            markers.iter().map(|marker| marker.position).collect(),
            "the checkpoints".into(),
        ),
    };
    if route.is_none() && markers.len() < 2 {
        findings.error("It has no way round. Add empties named cp_1, cp_2 and so on, or a curve named `route` with some Extrude.");
        return None;
    }
    let size = Bounds::of(corners.iter().copied()).size();
    if size.y > 2.0 * size.x.min(size.z) + 5.0 {
        findings.error(format_args!("The way along {what} stands on its edge. Export again with +Y Up ticked, under Transform."));
        return None;
    }
    let length: f32 = corners
        .iter()
        .zip(corners.iter().cycle().skip(1))
        .map(|(a, b)| (a - b).xz().norm())
        .sum();
    if !LAP_LENGTHS.contains(&length) {
        findings.error(format_args!(
            "A lap along {what} has {length:.1} m, and must have {} to {}. A car is 0.4 m long: scale the track, or set `scale` in its .toml.",
            LAP_LENGTHS.start(), LAP_LENGTHS.end()
        ));
        return None;
    }
    findings.check().ok()?;
    match route {
        Some(route) => along_route(
            evenly_spaced(&corners, length),
            &route.name,
            markers,
            start,
            findings,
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
    // There and back, or any other hairpin, has no curve through it unless the two ways are apart.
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
    findings: &mut Findings,
) -> Option<Guide> {
    let count = points.len();
    let places = |points: &[Vec3]| {
        markers
            .iter()
            .map(|marker| nearest(points, marker.position))
            .collect::<Vec<_>>()
    };
    // Checkpoints in the route's own direction take it once round.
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
            findings.error(format_args!(
                "`{}` at {} is {distance:.0} m from `{route}`. Move it onto the route.",
                marker.name,
                findings.place(marker.position)
            ));
        }
    }
    let along = |place: usize| (place + count - checkpoints[0]) % count;
    for (pair, places) in markers.windows(2).zip(checkpoints.windows(2)) {
        if along(places[1]) <= along(places[0]) {
            findings.error(format_args!(
                "`{route}` does not come to `{}` at {} after `{}`. Number the checkpoints in the order of driving, a metre or more apart.",
                pair[1].name, findings.place(pair[1].position), pair[0].name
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

fn check_gaps(guide: &Guide, steps: &[detour::Step], markers: &[Marker], findings: &mut Findings) {
    let mut index = 0;
    for run in steps.chunk_by(|a, b| a.has_ground == b.has_ground) {
        if !run[0].has_ground && run.len() > WIDEST_GAP {
            let place = findings.place(run[run.len() / 2].point);
            match &guide.route {
                Some(route) => findings.error(format_args!("No ground under `{route}` at {place}. {MODIFIERS}")),
                None => findings.error(format_args!(
                    "No ground on the way from `{}` at {place}. Add a checkpoint or a `route` where the road bends. {MODIFIERS}",
                    markers[guide.checkpoints.partition_point(|&checkpoint| checkpoint <= index) - 1].name
                )),
            }
        }
        index += run.len();
    }
}

fn nearest(points: &[Vec3], to: Vec3) -> usize {
    let distance = |index: &usize| (points[*index] - to).norm_squared();
    (0..points.len())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(0)
}
