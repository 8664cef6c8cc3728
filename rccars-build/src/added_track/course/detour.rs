//! Moving a line sideways until a car can drive it: on the ground, on the road and round obstacles.
//!
//! Each point of the line may move to one of a row of places across it, and dynamic programming
//! finds the cheapest way through all the rows.

use rayon::prelude::*;
use rccars_physics::UP;

use crate::added_track::ground::Ground;
use crate::math::{Vec3, unit};

/// A row has this many places to each side, this many metres apart.
const REACH: usize = 16;
const SPACING: f32 = 0.5;
const PLACES: usize = 2 * REACH + 1;
/// The way moves by at most this many places from one row to the next.
const SWERVE: usize = 2;
/// Ground is sought this many metres above and below the line.
const GROUND_REACH: f32 = 25.0;
/// The steepest climb, as rise over run.
const STEEPEST: f32 = 0.7;

/// The costs for each metre of the way. Being `d` metres beside the line costs `d * d *
/// COST_ASIDE`.
const COST_ASIDE: f32 = 0.02;
const COST_OF_BEND: f32 = 0.3;
const COST_OFF_ROAD: f32 = 2.0;
const COST_NEAR_WALL: f32 = 2.0;
const COST_OF_DROP: f32 = 15.0;
const COST_OF_HAZARD: f32 = 30.0;
const COST_WITHOUT_GROUND: f32 = 60.0;
const COST_IF_BLOCKED: f32 = 300.0;

/// A place on the way.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) point: Vec3,
    pub(super) has_ground: bool,
    cost: f32,
}

/// A step for each of the closed `line`'s points. `pins` fix some of them, by their index, and the
/// way keeps to the materials of the `road` if any are given.
pub(super) fn find(
    line: &[Vec3],
    pins: &[(usize, Vec3)],
    road: &[usize],
    ground: &Ground,
) -> Vec<Step> {
    let count = line.len();
    let forward = |index: usize| line[(index + 1) % count] - line[(index + count - 1) % count];
    let mut rows: Vec<_> = (0..count)
        .into_par_iter()
        .map(|index| row(line[index], forward(index), road, ground))
        .collect();
    for &(index, point) in pins {
        let aside = (point - line[index]).dot(&unit(UP.cross(&forward(index))));
        let place = ((aside / SPACING + REACH as f32).round() as usize).min(PLACES - 1);
        for step in &mut rows[index] {
            step.cost += 10.0 * COST_IF_BLOCKED;
        }
        rows[index][place] = Step {
            point,
            has_ground: true,
            cost: 0.0,
        };
    }

    let mut steps = cheapest_loop(&rows, line, pins.first().map(|&(index, _)| index), ground);
    smooth(&mut steps, pins, ground);
    steps
}

/// One step from each of `rows`, such that the loop through them costs least. The search starts and
/// ends at the best place of the `pinned` row, or else of the row whose best place is cheapest.
fn cheapest_loop(
    rows: &[[Step; PLACES]],
    line: &[Vec3],
    pinned: Option<usize>,
    ground: &Ground,
) -> Vec<Step> {
    let count = rows.len();
    let cheapest = |row: &[Step]| {
        (0..PLACES)
            .min_by(|&a, &b| row[a].cost.total_cmp(&row[b].cost))
            .unwrap_or(REACH)
    };
    let best_cost = |index: &usize| rows[*index][cheapest(&rows[*index])].cost;
    let first = pinned
        .or_else(|| (0..count).min_by(|a, b| best_cost(a).total_cmp(&best_cost(b))))
        .unwrap_or(0);
    let opening = cheapest(&rows[first]);

    let mut totals = [f32::INFINITY; PLACES];
    totals[opening] = 0.0;
    let mut came_from = Vec::new();
    for index in first..first + count {
        let [from, to] = [index, index + 1].map(|index| &rows[index % count]);
        let ahead = unit(line[(index + 1) % count] - line[index % count]);
        let best: [_; PLACES] = std::array::from_fn(|place| {
            let sources = (place.saturating_sub(SWERVE)..PLACES.min(place + SWERVE + 1))
                .filter(|&source| totals[source].is_finite());
            let total = |source: usize| {
                let swerve = SPACING * place.abs_diff(source) as f32;
                (
                    totals[source]
                        + COST_OF_BEND * swerve * swerve
                        + passage(from[source], to[place], ahead, ground)
                        + to[place].cost,
                    source,
                )
            };
            sources
                .map(total)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or((f32::INFINITY, place))
        });
        totals = best.map(|(total, _)| total);
        came_from.push(best.map(|(_, source)| source));
    }

    let mut steps = vec![rows[first][opening]; count];
    let mut place = opening;
    for (offset, sources) in came_from.iter().enumerate().rev() {
        place = sources[place];
        steps[(first + offset) % count] = rows[(first + offset) % count][place];
    }
    steps
}

fn row(middle: Vec3, forward: Vec3, road: &[usize], ground: &Ground) -> [Step; PLACES] {
    let left = UP
        .cross(&forward)
        .try_normalize(1e-6)
        .unwrap_or_else(Vec3::x);
    let aside = |place: usize| SPACING * (place as f32 - REACH as f32);
    let floors: [_; PLACES] =
        std::array::from_fn(|place| ground.floor_near(middle + left * aside(place), GROUND_REACH));
    std::array::from_fn(|place| {
        let mut cost = COST_ASIDE * aside(place) * aside(place);
        let Some(floor) = floors[place] else {
            return Step {
                point: middle + left * aside(place),
                has_ground: false,
                cost: cost + COST_WITHOUT_GROUND,
            };
        };
        // Counting the neighbours too keeps the way from the edge of a road or a bridge.
        for beside in &floors[place.saturating_sub(2)..PLACES.min(place + 3)] {
            let level = beside.filter(|beside| (beside.point.y - floor.point.y).abs() < 0.5);
            if level.is_none_or(|beside| !road.is_empty() && !road.contains(&beside.material)) {
                cost += COST_OFF_ROAD / 5.0;
            }
        }
        let track = &ground.track;
        if track.overlaps(floor.point + UP * 0.42, 0.3)
            || track.reset_volume_at(floor.point + UP * 0.05).is_some()
        {
            cost += COST_OF_HAZARD;
        } else if track.overlaps(floor.point + UP * 0.9, 0.75) {
            cost += COST_NEAR_WALL;
        }
        Step {
            point: floor.point,
            has_ground: true,
            cost: cost + 0.1 * (floor.point.y - middle.y).abs(),
        }
    })
}

/// The cost of driving from one place to the next, where the line runs `ahead`.
fn passage(from: Step, to: Step, ahead: Vec3, ground: &Ground) -> f32 {
    let way = to.point - from.point;
    let slope = way.y / way.xz().norm();
    // Inside a bend, the rows cross each other.
    let goes_back = way.xz().dot(&ahead.xz()) < 0.1;
    let on_ground = from.has_ground && to.has_ground;
    if goes_back || (on_ground && slope > STEEPEST) {
        COST_IF_BLOCKED
    } else if on_ground && slope < -STEEPEST {
        COST_OF_DROP
    } else if ground
        .track
        .crosses(from.point + UP * 0.15, to.point + UP * 0.15)
    {
        COST_IF_BLOCKED
    } else {
        0.0
    }
}

/// Rounds off the corners that the places leave.
fn smooth(steps: &mut [Step], pins: &[(usize, Vec3)], ground: &Ground) {
    let count = steps.len();
    for _ in 0..3 {
        for index in (0..count).filter(|index| pins.iter().all(|(pinned, _)| pinned != index)) {
            let [before, here, after] =
                [count - 1, 0, 1].map(|step| steps[(index + step) % count].point);
            let mean = (before + here * 2.0 + after) / 4.0;
            let floor = ground.floor_near(Vec3::new(mean.x, here.y, mean.z), 0.3);
            steps[index].point = floor.map_or(here, |floor| floor.point);
        }
    }
    // A path cannot be laid through two points at one place.
    for index in 0..count {
        if (steps[index].point - steps[(index + count - 1) % count].point)
            .xz()
            .norm()
            < 0.01
        {
            steps[index].point.x += 0.02;
        }
    }
}
