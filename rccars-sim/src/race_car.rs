//! A car in a race, whoever drives it.

use std::hash::{Hash, Hasher};

use nalgebra::Isometry3;
use rccars_formats::catalog::CarModel;
use rccars_formats::text::Language;
use rccars_physics::car::StepEvents;
use rccars_physics::{Car, Input, Placement, Role, Track, Upgrades};

use crate::clock::TICK;
use crate::course::Course;

/// Who is behind a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CarKind {
    /// A person, or whatever else supplies the race's input.
    Player,
    /// The computer.
    Opponent,
    /// An earlier lap. Nothing touches it or reacts to it, and it has no place.
    Ghost,
}

/// The name and face that go with a car.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Driver {
    /// What to show when there is no [`name_text_id`](Self::name_text_id), or no such text.
    pub name: String,
    /// The name's id among the game's texts.
    pub name_text_id: Option<u32>,
    /// An opponent's portrait: a file name such as `Doc.tga`.
    pub face: Option<String>,
}

impl Driver {
    /// The name to show in a language.
    pub fn name_in<'a>(&'a self, language: &'a Language) -> &'a str {
        self.name_text_id
            .and_then(|id| language.text(id))
            .unwrap_or(&self.name)
    }
}

/// A car in a race.
#[derive(Clone, Debug)]
pub struct RaceCar {
    pub(crate) kind: CarKind,
    pub(crate) driver: Driver,
    pub(crate) paint: u8,
    /// The parts to draw, where they are not those that it drives with.
    pub(crate) looks: Option<Upgrades>,
    pub(crate) car: Car,
    pub(crate) course: Course,
    pub(crate) start: Placement,
    pub(crate) place: Option<usize>,
    pub(crate) is_visible: bool,
    pub(crate) was_moved: bool,
    pub(crate) step_events: StepEvents,
    /// A bit for each car that it touched in the last tick.
    pub(crate) touching_cars: u16,
    /// Whether it touched a car or a prop in the last tick.
    pub(crate) is_jostled: bool,
    odometer: f32,
    previous_pose: Isometry3<f32>,
}

impl RaceCar {
    pub(crate) fn new(
        kind: CarKind,
        driver: Driver,
        paint: u8,
        car: Car,
        start: Placement,
    ) -> Self {
        Self {
            kind,
            driver,
            paint,
            looks: None,
            car,
            course: Course::new(None),
            start,
            place: None,
            is_visible: true,
            was_moved: true,
            step_events: StepEvents::default(),
            touching_cars: 0,
            is_jostled: false,
            odometer: 0.0,
            previous_pose: Isometry3::identity(),
        }
    }

    pub(crate) fn looking_like(self, upgrades: Upgrades) -> Self {
        Self {
            looks: Some(upgrades),
            ..self
        }
    }

    /// Makes it a new car with the same parts, at the start of `course` but not yet placed.
    pub(crate) fn renew(&mut self, role: Role, course: Course) {
        let car = Car::new(self.car.params().clone(), role).with_upgrades(self.car.upgrades());
        let driver = std::mem::take(&mut self.driver);
        *self = Self {
            course,
            looks: self.looks,
            ..Self::new(self.kind, driver, self.paint, car, self.start)
        };
    }

    pub(crate) fn begin_tick(&mut self) {
        self.previous_pose = self.car.pose();
        self.was_moved = false;
        self.step_events = StepEvents::default();
    }

    /// One tick of physics.
    pub(crate) fn drive(&mut self, track: &Track, input: &Input) {
        self.step_events = self.car.step(track, input, TICK);
        self.was_moved |= self.step_events.righted;
        self.odometer += self.car.speed() * TICK;
    }

    /// Lifts the car to a place, from where it counts as on a `piece` of the route.
    pub(crate) fn lift_to(&mut self, track: &Track, at: Placement, piece: usize) {
        self.car.place(track, at);
        self.course.teleport(piece);
        self.was_moved = true;
    }

    /// Who is behind it.
    pub fn kind(&self) -> CarKind {
        self.kind
    }

    /// Its name and face.
    pub fn driver(&self) -> &Driver {
        &self.driver
    }

    /// Which car it is.
    pub fn model(&self) -> CarModel {
        self.car.params().model
    }

    /// The parts to draw it with. A player's and a ghost's may change during a race.
    pub fn upgrades(&self) -> Upgrades {
        self.looks.unwrap_or(self.car.upgrades())
    }

    /// 0 to 3. A ghost's may change during a race.
    pub fn paint(&self) -> u8 {
        self.paint
    }

    /// Its pose, motion, wheels and turbo.
    pub fn car(&self) -> &Car {
        &self.car
    }

    /// From model space to the world, between the previous tick (`blend` 0) and the latest (1).
    pub fn pose(&self, blend: f32) -> Isometry3<f32> {
        let pose = self.car.pose();
        if self.was_moved || blend >= 1.0 {
            return pose;
        }
        self.previous_pose
            .try_lerp_slerp(&pose, blend, 1e-6)
            .unwrap_or(pose)
    }

    /// Its laps, times and progress.
    pub fn course(&self) -> &Course {
        &self.course
    }

    /// Its slot on the grid.
    pub fn start(&self) -> Placement {
        self.start
    }

    /// Its place in the race, from 1. A ghost has none.
    pub fn place(&self) -> Option<usize> {
        self.place
    }

    /// False for a ghost that has no lap yet.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// Whether it was lifted to its pose in the last tick. Nothing should be drawn on the way.
    pub fn was_moved(&self) -> bool {
        self.was_moved
    }

    /// Its hop and its hardest collision with the track in the last tick.
    pub fn step_events(&self) -> &StepEvents {
        &self.step_events
    }

    /// The metres that it has driven under physics since the start.
    pub fn odometer(&self) -> f32 {
        self.odometer
    }
}

impl Hash for RaceCar {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.car.hash_state(state);
        (&self.course, self.place, self.touching_cars).hash(state);
    }
}
