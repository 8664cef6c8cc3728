//! The plainest way round a route.

use rccars_sim::course::PASS_RADIUS;
use rccars_sim::driver::TestDriver;
use rccars_sim::route::Route;
use rccars_sim::{Event, Pedals, Race};

/// The test driver, aimed at each point of the route in turn.
#[derive(Default)]
pub(super) struct PointFollower {
    pub(super) driver: TestDriver,
    point: usize,
}

impl PointFollower {
    pub(super) fn drive(&mut self, race: &Race, route: &Route) -> Pedals {
        let car = race.cars()[0].car();
        let course = race.cars()[0].course();
        if race.events().iter().any(|event| {
            matches!(
                event,
                Event::Returned { .. } | Event::CheckpointPassed { .. }
            )
        }) {
            self.point = course
                .last_passed()
                .map_or(0, |last| route.index_of(last) + 1);
        }
        // A point may hang high over the road. The target is left only by passing it.
        let is_reached = (route.point(self.point).position - car.origin())
            .xz()
            .norm()
            <= PASS_RADIUS;
        if is_reached && self.point % route.points().len() != route.index_of(course.target()) {
            self.point += 1;
        }
        self.driver.drive(car, route.point(self.point).position)
    }
}
