//! The course of an added track: its lap, checkpoints and start, from the modder's markers and
//! route.

mod centre_line;
mod detour;
mod distances;
mod guide;

use rccars_formats::Result;
use rccars_physics::{Bounds, UP};
use rccars_sim::route::Route;

pub(super) use self::distances::RouteDistances;
pub(crate) use self::guide::LAP_LENGTHS;
use self::guide::{Guide, nearest};
use super::ground::Ground;
use super::roles::{Marker, Roles};
use crate::diagnostics::Diagnostics;

use crate::math::{Vec3, unit};
use crate::track::{Path, PathNode, Station};

/// A marker is set on ground within this many metres above or below it.
const MARKER_REACH: f32 = 3.0;

/// Checkpoints that are nearer to each other than this many metres are one too many.
const CLOSEST_CHECKPOINTS: f32 = 0.5;

/// Metres from the start to the line, unless the track has a `start`.
const RUN_UP: f32 = 2.0;
/// The materials under the lap within this many metres of a point count as the road there.
const PATCH: usize = 8;

/// A car can jump a gap of this many metres.
const WIDEST_GAP: usize = 4;
const MODIFIERS: &str = "If the road uses modifiers, tick Apply Modifiers in the export.";

pub(super) struct Course {
    /// The lap, on the ground and starting at the finish line.
    pub(super) path: Path,
    pub(super) checkpoints: Vec<Station>,
    pub(super) start: Station,
    /// The width of the road at the finish line, in metres.
    pub(super) finish_width: f32,
    /// The box around the path.
    pub(super) bounds: Bounds,
}

impl Course {
    /// # Errors
    /// Fails with all errors in `diagnostics`, including those of earlier steps.
    pub(super) fn lay(
        roles: &Roles,
        ground: &Ground,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let mut set_down = |marker: &Marker| {
            let floor = ground.floor_near(marker.position, MARKER_REACH);
            if floor.is_none() {
                diagnostics.error(format_args!(
                    "No ground under `{}` at {}. {MODIFIERS}",
                    marker.name,
                    diagnostics.place(marker.position)
                ));
            }
            Marker {
                name: marker.name.clone(),
                position: floor.map_or(marker.position, |floor| floor.point),
            }
        };
        let markers: Vec<_> = roles.checkpoints.iter().map(&mut set_down).collect();
        let start = roles.start.as_ref().map(|start| set_down(start).position);
        check_markers(&markers, diagnostics);
        let guide = guide::find(roles, &markers, start, diagnostics);
        diagnostics.check()?;
        let mut guide = guide.ok_or_else(|| diagnostics.failure())?;

        let road: Vec<_> = markers
            .iter()
            .filter_map(|marker| Some(ground.floor_near(marker.position, 0.1)?.material))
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
        check_gaps(&guide, &steps, &markers, diagnostics);
        diagnostics.check()?;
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
        let materials: Vec<_> = (0..count)
            .map(|step| {
                ground
                    .floor_near(point(step), 0.5)
                    .map(|floor| floor.material)
            })
            .collect();
        let half_width = |step: usize| {
            // A road may be a patchwork, so all that the way runs over nearby counts as road.
            let nearby =
                (0..=2 * PATCH).map(|ahead| materials[(step + ahead + count - PATCH) % count]);
            let forward = point(step + 1) - point(step + count - 1);
            half_width(point(step), forward, &nearby.collect::<Vec<_>>(), ground)
        };
        // A marker's `width` is written from the path's half width, and the driver reads it as the
        // road's whole width. So the path is made twice as wide as the road.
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
    let material = |point| ground.floor_near(point, 0.5).map(|floor| floor.material);

    let is_road = |aside: f32| {
        road.contains(&material(point + left * aside))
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

fn check_markers(markers: &[Marker], diagnostics: &mut Diagnostics) {
    if let Some(extra) = markers.get(Route::MAX_CHECKPOINTS) {
        diagnostics.error(format_args!(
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
            diagnostics.error(format_args!(
                "`{}` and `{}` are both at {}. Move or delete one.",
                marker.name,
                next.name,
                diagnostics.place(marker.position)
            ));
        }
    }
}

fn check_gaps(
    guide: &Guide,
    steps: &[detour::Step],
    markers: &[Marker],
    diagnostics: &mut Diagnostics,
) {
    let mut index = 0;
    for run in steps.chunk_by(|a, b| a.has_ground == b.has_ground) {
        if !run[0].has_ground && run.len() > WIDEST_GAP {
            let place = diagnostics.place(run[run.len() / 2].point);
            match &guide.route {
                Some(route) => diagnostics.error(format_args!("No ground under `{route}` at {place}. {MODIFIERS}")),
                None => diagnostics.error(format_args!(
                    "No ground on the way from `{}` at {place}. Add a checkpoint or a `route` where the road bends. {MODIFIERS}",
                    markers[guide.checkpoints.partition_point(|&checkpoint| checkpoint <= index) - 1].name
                )),
            }
        }
        index += run.len();
    }
}
