//! What the race tells a player about the way to the next checkpoint.

use rccars_physics::Vec3;

use super::Course;
use crate::clock::TICKS_PER_SECOND;
use crate::math::{flat, flat_distance};
use crate::route::{Corridor, Route};

/// How long a car must face backwards before it is told, in ticks.
const WRONG_WAY_AFTER: u32 = 6 * TICKS_PER_SECOND;
const WRONG_WAY_MOST: u32 = 12 * TICKS_PER_SECOND;
/// While the car faces forwards, the wrong-way timer runs down this many times as fast as it ran
/// up.
const WRONG_WAY_FORGIVENESS: u32 = 3;
/// Nobody is going the wrong way this near to the last checkpoint, m.
const WRONG_WAY_GRACE: f32 = 8.0;
/// A near miss is coming this close to the target, m, and then leaving [`NEARBY`].
const NEAR_MISS: f32 = 4.0;
const NEARBY: f32 = 5.0;
/// Crossing a guide point's line counts within this distance of it, m.
const GUIDE_LINE_REACH: f32 = 15.0;
/// Coming this near to the road's edge at a guide point counts too, m.
const GUIDE_MARGIN: f32 = 4.0;

/// The warnings that began in one update of a [`Guidance`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Alerts {
    /// The car now counts as going the wrong way.
    pub(crate) wrong_way: bool,
    /// The car narrowly missed its target.
    pub(crate) near_miss: bool,
}

/// One player's direction arrow, wrong-way warning and guide point.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Guidance {
    corridor: Corridor,
    /// The target that `closest`, `miss_reported` and `guide` refer to.
    target: Option<usize>,
    closest: f32,
    miss_reported: bool,
    guide: usize,
    /// Whether the car was short of the guide point's line at the last update.
    short_of_guide: bool,
    backwards_ticks: u32,
    wrong_way: bool,
}

impl Guidance {
    /// Follows the car for one tick, after [`Course::advance`]. The wrong-way timer runs only
    /// when the race has `started`.
    pub(crate) fn update(
        &mut self,
        route: &Route,
        course: &Course,
        position: Vec3,
        nose: Vec3,
        started: bool,
    ) -> Alerts {
        let target = course.target();
        if self.target != Some(target) {
            self.begin_leg(route, target);
        }
        self.corridor.update(route, target, position);
        self.advance_guide(route, target, position);

        let racing = started && !course.is_finished();
        self.backwards_ticks = if !racing {
            0
        } else if flat(nose).dot(&self.corridor.way_on) < 0.0 {
            (self.backwards_ticks + 1).min(WRONG_WAY_MOST)
        } else {
            self.backwards_ticks.saturating_sub(WRONG_WAY_FORGIVENESS)
        };
        let last = route.checkpoint(route.checkpoint_before(target)).position;
        let was_wrong = self.wrong_way;
        self.wrong_way = self.backwards_ticks > WRONG_WAY_AFTER
            && flat_distance(position, last) >= WRONG_WAY_GRACE;

        let distance = (route.checkpoint(target).position - position).norm();
        self.closest = self.closest.min(distance);
        let near_miss =
            racing && !self.miss_reported && self.closest < NEAR_MISS && distance > NEARBY;
        self.miss_reported |= near_miss;
        Alerts {
            wrong_way: self.wrong_way && !was_wrong,
            near_miss,
        }
    }

    fn begin_leg(&mut self, route: &Route, target: usize) {
        self.target = Some(target);
        self.closest = f32::INFINITY;
        self.miss_reported = false;
        self.guide = route.leg(target).start + 1;
        self.short_of_guide = false;
    }

    /// Notes that the car was put back on the route.
    pub(crate) fn note_return(&mut self, route: &Route, course: &Course) {
        self.begin_leg(route, course.target());
        self.guide = (course.piece() + 1).clamp(self.guide, route.leg(course.target()).end);
        self.miss_reported = true;
    }

    fn advance_guide(&mut self, route: &Route, target: usize, position: Vec3) {
        if self.guide >= route.leg(target).end {
            return;
        }
        let is_short_of = |guide| {
            (position - route.point(guide).position).dot(&route.heading_through(guide)) < 0.0
        };
        let point = route.point(self.guide);
        let distance = flat_distance(position, point.position);
        let crossed =
            self.short_of_guide && !is_short_of(self.guide) && distance <= GUIDE_LINE_REACH;
        if crossed || distance <= point.guide_width / 2.0 + GUIDE_MARGIN {
            self.guide += 1;
        }
        self.short_of_guide = is_short_of(self.guide);
    }

    /// The unit direction in which to drive.
    pub fn way_on(&self) -> Vec3 {
        self.corridor.way_on
    }

    /// The share of the leg still to drive: 1 just after a checkpoint, 0 at the next.
    pub fn share_left(&self) -> f32 {
        self.corridor.share_left
    }

    /// Whether the car counts as going the wrong way.
    pub fn is_wrong_way(&self) -> bool {
        self.wrong_way
    }

    /// Whether the car has been within 5 m of its target without passing it.
    pub fn has_been_near_target(&self) -> bool {
        self.target.is_some() && self.closest < NEARBY
    }

    /// The next route point not yet left behind, for [`Route::point`]. It stops at the target.
    pub fn guide_point(&self) -> usize {
        self.guide
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::route::{RoutePoint, square};

    /// Parks at `z` on the first leg for some ticks and returns whether it ends as the wrong way.
    fn park(guidance: &mut Guidance, z: f32, nose: Vec3, ticks: u32) -> bool {
        let route = square();
        let course = Course::new(Some(1));
        for _ in 0..ticks {
            guidance.update(&route, &course, Vec3::new(0.0, 0.0, z), nose, true);
        }
        guidance.is_wrong_way()
    }

    #[test]
    fn facing_backwards_is_the_wrong_way_after_six_seconds() {
        let mut guidance = Guidance::default();
        assert!(!park(&mut guidance, 20.0, -Vec3::z(), 360));
        assert!(park(&mut guidance, 20.0, -Vec3::z(), 1));
        assert!(!park(&mut Guidance::default(), 5.0, -Vec3::z(), 900));
    }

    #[test]
    fn turning_round_clears_the_wrong_way_in_two_seconds_at_most() {
        let mut guidance = Guidance::default();
        park(&mut guidance, 20.0, -Vec3::z(), 900);
        assert!(park(&mut guidance, 20.0, Vec3::z(), 119));
        assert!(!park(&mut guidance, 20.0, Vec3::z(), 1));
    }

    fn near_misses(x: f32, mut guidance: Guidance) -> Vec<f32> {
        let route = square();
        let course = Course::new(Some(1));
        let path = (0..240).map(|step| step as f32 * 0.25);
        path.filter(|&z| {
            guidance
                .update(&route, &course, Vec3::new(x, 0.0, z), Vec3::z(), true)
                .near_miss
        })
        .collect()
    }

    #[test]
    fn a_near_miss_is_told_once_on_leaving() {
        assert_eq!(near_misses(3.0, Guidance::default()), [44.25]);
        assert_eq!(near_misses(4.5, Guidance::default()), []);
    }

    #[test]
    fn a_return_suppresses_the_near_miss() {
        let mut guidance = Guidance::default();
        guidance.note_return(&square(), &Course::new(Some(1)));
        assert_eq!(near_misses(3.0, guidance), []);
    }

    #[test]
    fn the_guide_point_advances_at_its_line_and_stops_at_the_target() {
        let point = |z, main| RoutePoint::new("", Vec3::new(0.0, 0.0, z), main);
        let route = Route::new(vec![
            point(0.0, true),
            point(30.0, false),
            point(60.0, true),
        ])
        .unwrap();
        let guide_after = |x: f32, metres: u32| {
            let mut guidance = Guidance::default();
            for z in 0..=metres {
                guidance.update(
                    &route,
                    &Course::new(None),
                    Vec3::new(x, 0.0, z as f32),
                    Vec3::z(),
                    true,
                );
            }
            guidance.guide_point()
        };
        assert_eq!([guide_after(0.0, 22), guide_after(0.0, 23)], [1, 2]);
        assert_eq!([guide_after(10.0, 29), guide_after(10.0, 30)], [1, 2]);
        assert_eq!([guide_after(16.0, 90), guide_after(0.0, 90)], [1, 2]);
    }
}
