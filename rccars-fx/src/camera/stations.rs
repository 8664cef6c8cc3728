//! Places the trackside cameras, from the route and the track's faces alone.
//!
//! The lap is divided into consecutive stretches. For each one, about a hundred places beside the
//! road are scored, and the place that sees the most road wins.

use rccars_physics::{Track, UP, Vec3};
use rccars_sim::Race;
use rccars_sim::route::Route;

use super::boom::clear_share;
use super::tv::Station;
use crate::math::{flat, unit_or};

/// The road is sampled this often, in metres, or less often on a lap that would need more samples.
const STEP: f32 = 1.5;
const MOST_SAMPLES: f32 = 2000.0;
/// The shortest and the longest stretch, in metres. The fastest car takes 1.5 s for the shortest.
const STRETCH: [f32; 2] = [21.0, 36.0];
/// The first stretch starts this far before the finish line, so that it has the grid, in metres.
const LEAD_IN: f32 = 12.0;
/// The furthest that a camera films the road, in metres.
pub(super) const RANGE: f32 = 30.0;
/// A camera must see the road at this height, and should see this far to each side, in metres.
const CAR_HEIGHT: f32 = 0.2;
const HALF_ROAD: f32 = 1.5;
/// A camera may fail to see this many samples of its stretch, as the route can cut through a
/// corner.
const MOST_MISSED: u8 = 2;
/// The places tried, in metres: along the stretch, to the side of the road, and above it.
const ALONG: [f32; 5] = [7.0, 12.0, 17.0, 22.0, 27.0];
const ASIDE: [f32; 8] = [-6.0, -4.0, -2.5, -1.2, 1.2, 2.5, 4.0, 6.0];
const HEIGHTS: [f32; 3] = [0.8, 1.4, 2.4];
/// A camera keeps this far from any face and above any water, in metres.
const CAMERA_CLEARANCE: f32 = 0.4;
/// A camera that is nearer the road than this, in metres, has to turn too fast as the car passes.
const LEAST_ROAD_DISTANCE: f32 = 3.5;

/// The cameras of one track.
#[derive(Debug, Default)]
pub(super) struct Stations {
    /// The length of the lap as seen from above, in metres.
    lap: f32,
    /// Where each stretch starts, in metres from the first, and its camera.
    stretches: Vec<(f32, Station)>,
}

/// A place on the road.
struct Sample {
    middle: Vec3,
    /// The unit vector across the road.
    across: Vec3,
    edges: [Vec3; 2],
}

impl Stations {
    /// Places the cameras. A track without a route gets none. They never look through the solid
    /// track, and they avoid looking through `occluders`, which may have see-through holes.
    pub(super) fn place(race: &Race, occluders: &Track) -> Self {
        let Some(route) = race.route().filter(|route| route.flat_length() > STEP) else {
            return Self::default();
        };
        let track = race.assets().track();
        let lap = route.flat_length();
        let count = (lap / STEP).min(MOST_SAMPLES) as usize;
        let step = lap / count as f32;
        let road: Vec<_> = (0..count)
            .map(|index| {
                sample(
                    track,
                    route,
                    (index as f32 * step - LEAD_IN).rem_euclid(lap),
                )
            })
            .collect();
        let [shortest, longest] = STRETCH.map(|metres| (metres / step).ceil() as usize);

        let mut stretches: Vec<(f32, Station)> = Vec::new();
        let mut start = 0;
        while start < count {
            let left = count - start;
            // Adjusts a stretch's length so that what remains of the lap is either nothing or long
            // enough for a shot of its own.
            let fitted = |length: usize| match left - length {
                rest if rest == 0 || rest >= shortest => length,
                _ if left >= 2 * shortest => left - shortest,
                _ => left,
            };
            let ahead = &road[start..][..fitted(longest.min(left))];
            let height = HEIGHTS[stretches.len() % HEIGHTS.len()];
            let found = best_camera(track, occluders, ahead, step, height, shortest.min(left));
            let is_following = matches!(stretches.last(), Some((_, None)));
            if found.is_some() || !is_following {
                stretches.push((start as f32 * step, found.map(|(eye, _)| eye)));
            }
            start += match found {
                Some((_, length)) => fitted(length),
                None if is_following && left > shortest => 1,
                None => fitted(shortest.min(left)),
            };
        }
        Self { lap, stretches }
    }

    /// The camera for a car that has made this `progress`, in metres.
    pub(super) fn at(&self, progress: f32) -> Station {
        let metres = (progress + LEAD_IN).rem_euclid(self.lap);
        let reached = self
            .stretches
            .partition_point(|&(start, _)| start <= metres);
        self.stretches[..reached].last()?.1
    }
}

/// The road this many metres after the finish line.
fn sample(track: &Track, route: &Route, mut metres: f32) -> Sample {
    /// The ground lies within this distance of the route's straight pieces, in metres.
    const SAG: f32 = 4.0;

    let mut point = route.point(0).position;
    let mut along = Vec3::z();
    for index in 0..route.points().len() {
        let from = route.point(index).position;
        let span = route.point(index + 1).position - from;
        let length = flat(span).norm();
        if metres < length {
            point = from + span * (metres / length);
            along = unit_or(flat(span), along);
            break;
        }
        metres -= length;
    }
    // Looking from high above comes second, as it would find the roof of a tunnel.
    let ground = track
        .ground_under(point)
        .filter(|ground| ground.distance < SAG)
        .or_else(|| track.cast(point + UP * SAG, -UP, 2.0 * SAG));
    let middle = ground.map_or(point, |ground| ground.point) + UP * CAR_HEIGHT;
    let across = along.cross(&UP);
    Sample {
        middle,
        across,
        edges: [HALF_ROAD, -HALF_ROAD].map(|side| {
            let way = across * side;
            middle + way * clear_share(track, middle, way)
        }),
    }
}

/// The best camera position for the beginning of `road`, and the number of samples that it covers,
/// which is at least `shortest`. For variety, a position at the `favoured` height wins a close
/// call.
fn best_camera(
    track: &Track,
    occluders: &Track,
    road: &[Sample],
    step: f32,
    favoured: f32,
    shortest: usize,
) -> Option<(Vec3, usize)> {
    let mut best: Option<(f32, Vec3, usize)> = None;
    for along in ALONG {
        let beside = &road[((along / step) as usize).min(road.len() - 1)];
        for (aside, height) in ASIDE.into_iter().flat_map(|x| HEIGHTS.map(|y| (x, y))) {
            let eye = beside.middle + beside.across * aside + UP * height;
            if !has_room(track, eye) {
                continue;
            }
            let (length, missed) = coverage(track, eye, road);
            if length < shortest {
                continue;
            }
            let covered = &road[..length];
            let edges = covered.iter().flat_map(|sample| sample.edges);
            let hidden_edges = edges.filter(|&edge| track.crosses(eye, edge)).count();
            let nearest = covered
                .iter()
                .map(|sample| flat(sample.middle - eye).norm())
                .fold(LEAST_ROAD_DISTANCE, f32::min);
            // The score is in metres of road covered, less penalties. The last one favours a camera
            // that sees the car approach for most of the shot.
            let metres = length as f32 * step;
            let score = metres
                - 6.0 * f32::from(missed)
                - 1.5 * hidden_edges as f32
                - 4.0 * (LEAST_ROAD_DISTANCE - nearest)
                - 2.0 * (height - favoured).abs()
                - 0.4 * aside.abs()
                - 0.3 * (along - 0.65 * metres).abs();
            // Testing the occluders takes the most rays and can only lower the score, so a place
            // that has already lost is spared it.
            let wins = |score: f32| best.is_none_or(|(most, ..)| score > most);
            if !wins(score) {
                continue;
            }
            let score = score - occlusion_cost(occluders, eye, covered);
            if wins(score) {
                best = Some((score, eye, length));
            }
        }
    }
    best.map(|(_, eye, length)| (eye, length))
}

/// How much `occluders` spoils the pictures of `road` from `eye`, in metres of road.
fn occlusion_cost(occluders: &Track, eye: Vec3, road: &[Sample]) -> f32 {
    /// Heights over a sample, in metres, with the cost of not seeing each: the car's roof, and the
    /// top of the picture.
    const SIGHTS: [(f32, f32); 2] = [(0.1, 3.0), (0.9, 1.0)];
    let sights = road
        .iter()
        .flat_map(|sample| SIGHTS.map(|(height, cost)| (sample.middle + UP * height, cost)));
    let hidden: f32 = sights
        .filter(|&(point, _)| occluders.crosses(eye, point))
        .map(|(_, cost)| cost)
        .sum();
    hidden
        + if occluders.overlaps(eye, CAMERA_CLEARANCE) {
            10.0
        } else {
            0.0
        }
}

/// Whether a camera can stand at `eye`. A place inside a hill fails here, as it has no ground
/// below. One inside a rock or a house fails later, as it cannot see the road.
fn has_room(track: &Track, eye: Vec3) -> bool {
    !track.overlaps(eye, CAMERA_CLEARANCE)
        && track.water_over(eye - UP * CAMERA_CLEARANCE).is_none()
        && track.cast(eye, -UP, RANGE).is_some()
}

/// For how many samples `eye` can follow `road`, and how many of those it misses.
fn coverage(track: &Track, eye: Vec3, road: &[Sample]) -> (usize, u8) {
    let mut covered = (0, 0);
    let mut missed = 0;
    for (index, sample) in road.iter().enumerate() {
        if (sample.middle - eye).norm() <= RANGE && !track.crosses(eye, sample.middle) {
            covered = (index + 1, missed);
        } else if index == 0 || missed == MOST_MISSED {
            break;
        } else {
            missed += 1;
        }
    }
    covered
}
