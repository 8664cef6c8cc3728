//! The part of a racing car that is the same whatever controls it.

use nalgebra::Isometry3;
use rccars_physics::car::StepEvents;
use rccars_physics::{BodyState, Car, Input, Placement, Role, Track};

use crate::clock::TICK;
use crate::course::Course;
use crate::setup::MAX_CARS;

/// A set of cars, with a bit for each.
type CarSet = u16;
const _: () = assert!(MAX_CARS <= CarSet::BITS as usize);

/// A car and its progress.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Racer {
    pub(crate) car: Car,
    pub(crate) course: Course,
    pub(crate) start: Placement,
    pub(crate) place: Option<usize>,
    pub(crate) was_moved: bool,
    #[serde(skip)]
    pub(crate) step_events: StepEvents,
    /// The cars before it in the list that it touched in the last tick.
    pub(crate) touching_cars: CarSet,
    /// Whether it touched a car or a prop in the last tick.
    pub(crate) is_jostled: bool,
    pub(crate) odometer: f32,
    #[serde(skip)]
    pub(crate) previous_pose: Isometry3<f32>,
}

impl Racer {
    /// The car is not yet placed on its `start`.
    pub(crate) fn new(car: Car, start: Placement) -> Self {
        Self {
            car,
            course: Course::new(None),
            start,
            place: None,
            was_moved: true,
            step_events: StepEvents::default(),
            touching_cars: 0,
            is_jostled: false,
            odometer: 0.0,
            previous_pose: Isometry3::identity(),
        }
    }

    /// Makes it a new car with the same parts, at the start of `course` but not yet placed.
    pub(crate) fn renew(&mut self, role: Role, course: Course) {
        let car = Car::new(self.car.params().clone(), role).with_upgrades(self.car.upgrades());
        *self = Self {
            course,
            ..Self::new(car, self.start)
        };
    }

    pub(crate) fn begin_tick(&mut self) {
        self.previous_pose = self.car.pose();
        self.was_moved = false;
        self.step_events = StepEvents::default();
    }

    /// Runs one tick of physics.
    pub(crate) fn drive(&mut self, track: &Track, input: &Input) {
        self.step_events = self.car.step(track, input, TICK);
        self.was_moved |= self.step_events.righted;
        self.odometer += self.car.speed() * TICK;
    }

    /// Keeps the car where it is for a tick, whatever has hit it.
    pub(crate) fn stand(&mut self, track: &Track) {
        let mut snapshot = self.car.snapshot();
        snapshot.body = BodyState::at_rest(snapshot.body.position, snapshot.body.rotation);
        self.car.follow(track, &snapshot, TICK);
    }

    /// Lifts the car to a place, from where it counts as on a `piece` of the route.
    pub(crate) fn lift_to(&mut self, track: &Track, at: Placement, piece: usize) {
        self.car.place(track, at);
        self.course.teleport(piece);
        self.was_moved = true;
    }
}
