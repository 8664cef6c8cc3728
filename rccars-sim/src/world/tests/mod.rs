//! Small installs with one or two objects, and a car that the test moves by hand.

mod animals;
mod gunfire;
mod loading;
mod people;
mod props;
mod traffic;

use std::sync::Arc;

use rccars_formats::catalog::CarModel;
use rccars_formats::recording::RoadKey;
use rccars_formats::scene::{Instance, Node, Scene, Transform};
use rccars_formats::slider::Sliders;
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::{Car, CarParams, Placement, Role, Track, TrackBuilder, Vec3};

use super::*;
use crate::clock::{seconds_in, ticks_in};
use crate::fixture::objects::*;
use crate::rules::Rules;

fn floor() -> TrackBuilder {
    TrackBuilder::new().plane(300.0, None)
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[track_caller]
fn assert_at(point: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(
        (point - Vec3::from(expected)).amax() <= tolerance,
        "{point:?} is not {expected:?}"
    );
}

/// A world whose cars have no physics: they stay where they are put, whatever their velocity.
#[derive(Clone)]
struct Yard {
    track: Arc<Track>,
    world: World,
    /// A player, far off at first, and any others.
    cars: Vec<Car>,
    warnings: Vec<String>,
    rules: Rules,
}

impl Yard {
    fn new(nodes: impl IntoIterator<Item = Node>) -> Self {
        Self::of(files(), floor(), nodes)
    }

    fn of(files: MemorySource, track: TrackBuilder, nodes: impl IntoIterator<Item = Node>) -> Self {
        let track = Arc::new(track.build());
        let mut warnings = Warnings::new();
        let world = World::load(
            &Install::from_source(files),
            "beach_1",
            &Scene::new(nodes),
            &track,
            1,
            &mut warnings,
        );
        let warnings = warnings
            .iter()
            .filter(|warning| !warning.contains("Settings/"))
            .map(String::from)
            .collect();
        let mut yard = Self {
            track,
            world,
            cars: Vec::new(),
            warnings,
            rules: Rules::RETAIL,
        };
        yard.add_car(CarModel::Overkill, Role::Player, [200.0, 0.0, 0.0]);
        yard
    }

    fn add_car(&mut self, model: CarModel, role: Role, at: [f32; 3]) {
        self.cars.push(Car::new(CarParams::stock(model), role));
        self.put_car(self.cars.len() - 1, at, [0.0; 3]);
    }

    /// Puts the player's origin `at` a point, facing +Z.
    fn put(&mut self, at: impl Into<Vec3>, velocity: [f32; 3]) -> &mut Self {
        self.put_car(0, at, velocity)
    }

    fn put_car(&mut self, car: usize, at: impl Into<Vec3>, velocity: [f32; 3]) -> &mut Self {
        let car = &mut self.cars[car];
        car.place(&self.track, Placement::default());
        let mut state = *car.body().state();
        state.position += at.into() - car.origin();
        state.velocity = velocity.into();
        car.set_body_state(state);
        self
    }

    fn step(&mut self) -> &[WorldEvent] {
        let mut participants: arrayvec::ArrayVec<_, 4> =
            self.cars.iter_mut().map(Participant::new).collect();
        self.world
            .step(&self.track, &self.rules, &mut participants, true);
        self.world.events()
    }

    /// The events of so many seconds, each with its time from the first tick.
    fn run(&mut self, seconds: f32) -> Vec<(f32, WorldEvent)> {
        let tick = |tick| {
            self.step()
                .iter()
                .map(|&event| (seconds_in(tick), event))
                .collect::<Vec<_>>()
        };
        (0..ticks_in(seconds)).flat_map(tick).collect()
    }

    fn times_of(&mut self, seconds: f32, is_wanted: impl Fn(&WorldEvent) -> bool) -> Vec<f32> {
        self.run(seconds)
            .into_iter()
            .filter(|(_, event)| is_wanted(event))
            .map(|(time, _)| time)
            .collect()
    }

    /// The first object.
    fn figure(&self) -> &Figure {
        self.world.figures().next().unwrap()
    }

    fn sequence(&self) -> &str {
        self.figure().sequence().unwrap().0
    }

    /// The velocity of the first object during the next tick.
    fn velocity(&mut self) -> Vec3 {
        let before = self.figure().position();
        self.step();
        (self.figure().position() - before) / crate::TICK
    }
}
