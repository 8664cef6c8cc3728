//! The objects of a track as they are now, and their tick.

use std::sync::Arc;

use oorandom::Rand32;
use rccars_physics::{Sphere, Track, Vec3};
use serde::{Serialize, Serializer};

use super::characters::{self, Character};
use super::collisions::Collisions;
use super::context::{Context, Participant};
use super::event::{WorldEvent, WorldEvents};
use super::figure::Figure;
use super::gunfire::{BurstSettings, Gunfire};
use super::props::PlacedProp;
use super::traffic::{Traffic, Vehicle};
use crate::clone::clone_in_place;
use crate::rules::Rules;

/// A random number that a world draws before its first tick. The draws follow the order of the scene's
/// instances, which stored replays rely on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Draw {
    /// The seed of the wind for the prop with this index. A prop that failed to load uses up a number too.
    Wind(Option<usize>),
    /// The path that the first road car takes.
    FirstPath,
}

/// The objects of one track. The default world is empty.
#[derive(Debug, Serialize)]
pub struct World {
    pub(super) props: Vec<PlacedProp>,
    #[serde(serialize_with = "characters::all_but_vultures")]
    pub(super) characters: Vec<Character>,
    pub(super) traffic: Traffic,
    pub(super) gunfire: Gunfire,
    pub(super) collisions: Collisions,
    #[serde(skip)]
    pub(super) omitted: Arc<[Omitted]>,
    #[serde(serialize_with = "random_state")]
    pub(super) random: Rand32,
    pub(super) ticks: u32,
    #[serde(skip)]
    pub(super) draws: Arc<[Draw]>,
    #[serde(skip)]
    pub(super) events: WorldEvents,
}

clone_in_place!(World {
    props,
    characters,
    traffic,
    gunfire,
    collisions,
    omitted,
    random,
    ticks,
    draws,
    events
});

impl World {
    /// Seeds all that is random in a world that has not been stepped.
    pub(crate) fn seed(&mut self, seed: u64) {
        self.random = Rand32::new(seed);
        for &draw in self.draws.iter() {
            match draw {
                Draw::Wind(prop) => {
                    let seed = self.random.rand_u32();
                    if let Some(prop) = prop {
                        self.props[prop].seed_wind(seed);
                    }
                }
                Draw::FirstPath => self.traffic.choose_first_path(&mut self.random),
            }
        }
    }

    /// Advances by one tick, after the cars have moved. It allocates nothing.
    ///
    /// Events name a car by its place in `cars`, which must be the same on every call. Traffic
    /// waits until the race `has_started`.
    pub(crate) fn step(
        &mut self,
        track: &Track,
        rules: &Rules,
        cars: &mut [Participant],
        has_started: bool,
    ) {
        self.ticks = self.ticks.saturating_add(1);
        self.events.clear();

        let context =
            &mut Context::new(track, cars, self.ticks, &mut self.random, &mut self.events);

        for prop in &mut self.props {
            prop.step(rules, context);
        }
        characters::step(&mut self.characters, context);
        if has_started {
            self.traffic.step(context);
        }
        self.gunfire.step(context);
        self.collisions.step(
            &mut self.props,
            &mut self.characters,
            &self.traffic,
            context,
        );
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[WorldEvent] {
        &self.events
    }

    /// Every object: the props, the characters, then the road cars. The list never changes.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        let props = self.props.iter().map(PlacedProp::figure);
        props
            .chain(self.characters())
            .chain(self.traffic.vehicles().iter().map(Vehicle::figure))
    }

    /// Whether what was made to draw the figures of `other` can draw these too. Equal
    /// [digests](crate::Race::digest) do not promise that, since they leave out what no car touches.
    pub fn has_same_models(&self, other: &Self) -> bool {
        fn model_of(figure: &Figure) -> (&str, usize) {
            let object = figure.object();
            (object.model_name(), object.skeleton().bones().len())
        }
        self.figures()
            .map(model_of)
            .eq(other.figures().map(model_of))
    }

    /// The loose things, in the scene's order.
    pub fn props(&self) -> &[PlacedProp] {
        &self.props
    }

    /// The people and animals, in the scene's order.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = &Figure> {
        self.characters.iter().map(Character::figure)
    }

    /// The collision spheres of all that a car can run into now: props, people, dogs and the wheels of
    /// road cars. Only objects whose origin is within `range` metres of `centre` are included.
    pub fn obstacles_near(&self, centre: Vec3, range: f32) -> Vec<Sphere> {
        let is_near = |figure: &Figure| (figure.position() - centre).norm() <= range;
        let mut spheres = Vec::new();
        for placed in &self.props {
            if is_near(placed.figure()) {
                spheres.extend_from_slice(&placed.prop().spheres());
            }
        }
        for character in &self.characters {
            if character.is_solid() && is_near(character.figure()) {
                spheres.extend(character.spheres());
            }
        }
        for vehicle in self.traffic.on_the_road() {
            if is_near(vehicle.figure()) {
                spheres.extend(vehicle.spheres());
            }
        }
        spheres
    }

    /// Whether a guard shoots at a car that stands at `point`.
    pub(crate) fn is_guarded(&self, point: Vec3) -> bool {
        self.characters
            .iter()
            .any(|character| character.guards(point))
    }

    /// The road cars.
    pub fn traffic(&self) -> &Traffic {
        &self.traffic
    }

    /// How guards and the armoured car shoot.
    pub fn burst_settings(&self) -> &BurstSettings {
        self.gunfire.settings()
    }

    /// The instances that were left out.
    pub fn omitted(&self) -> &[Omitted] {
        &self.omitted
    }
}

impl Default for World {
    fn default() -> Self {
        Self {
            props: Vec::new(),
            characters: Vec::new(),
            traffic: Traffic::default(),
            gunfire: Gunfire::default(),
            collisions: Collisions::default(),
            omitted: Arc::new([]),
            random: Rand32::new(0),
            ticks: 0,
            draws: Arc::new([]),
            events: WorldEvents::default(),
        }
    }
}

fn random_state<S: Serializer>(random: &Rand32, serializer: S) -> Result<S::Ok, S::Error> {
    random.state().serialize(serializer)
}

/// An instance that did not become an object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Omitted {
    /// Its name.
    pub name: String,
    /// The model that it asks for.
    pub model: String,
    /// The kind of reason.
    pub cause: Omission,
    /// The reason in words.
    pub reason: String,
}

/// Why an instance was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// Its model was not found.
    MissingModel,
    /// It lacks a path, a marker or the like, or is one too many.
    Unusable,
    /// It is a road car on a track without traffic, which is no fault.
    NoTraffic,
}
