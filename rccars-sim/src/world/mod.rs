//! All that lives on a track besides the racing cars: props, people, animals, traffic and gunfire.
//!
//! A [`World`] is made from the instances in a track's scene. Each becomes a [`Figure`], which is
//! all that drawing and sound need to know of it.

mod characters;
mod event;
mod figure;
mod gunfire;
mod library;
mod load;
mod meetings;
mod object;
mod props;
mod stage;
#[cfg(test)]
mod tests;
mod traffic;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use oorandom::Rand32;
use rccars_physics::Track;

pub use event::{Footprint, WorldEvent};
pub use figure::{Figure, SoundRequest};
pub use gunfire::{BurstSettings, hit_chance};
pub(crate) use load::{MAX_CHARACTERS, MAX_PROPS};
pub use load::{Omission, Omitted};
pub use object::{Kind, Object};
pub use props::PlacedProp;
pub use stage::Visitor;
pub use traffic::{Spot, Traffic, TrafficSettings, Vehicle};

use crate::MAX_CARS;
use characters::Character;
use event::Events;
use gunfire::Gunfire;
use meetings::Meetings;
use stage::Stage;

/// The objects of one track. A clone is a saved state; the default one is empty.
#[derive(Clone, Debug, serde::Serialize)]
pub struct World {
    props: Vec<PlacedProp>,
    #[serde(serialize_with = "characters::all_but_vultures")]
    characters: Vec<Character>,
    traffic: Traffic,
    gunfire: Gunfire,
    meetings: Meetings,
    #[serde(skip)]
    omitted: Arc<[Omitted]>,
    #[serde(skip)]
    random: Rand32,
    ticks: u32,
    #[serde(skip)]
    events: Events,
}

impl World {
    /// Advances by one tick, after the cars have moved. It allocates nothing.
    ///
    /// Events name a car by its place in `cars`, which must be the same on every call; those past
    /// the ninth are ignored. Traffic waits until the race `has_started`.
    #[doc(hidden)]
    pub fn step(&mut self, track: &Track, cars: &mut [Visitor], has_started: bool) {
        self.ticks = self.ticks.saturating_add(1);
        self.events.clear();
        let count = cars.len().min(MAX_CARS);
        let stage = &mut Stage::new(
            track,
            &mut cars[..count],
            self.ticks,
            &mut self.random,
            &mut self.events,
        );

        for prop in &mut self.props {
            prop.step(stage);
        }
        characters::step(&mut self.characters, stage);
        if has_started {
            self.traffic.step(stage);
        }
        self.gunfire.step(stage);
        self.meetings
            .step(&mut self.props, &mut self.characters, &self.traffic, stage);
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[WorldEvent] {
        self.events.as_slice()
    }

    /// Every object: the props, the characters, then the road cars. The list never changes.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        let props = self.props.iter().map(PlacedProp::figure);
        props
            .chain(self.characters())
            .chain(self.traffic.vehicles().iter().map(Vehicle::figure))
    }

    /// The loose things, in the scene's order.
    pub fn props(&self) -> &[PlacedProp] {
        &self.props
    }

    /// The people and animals, in the scene's order.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = &Figure> {
        self.characters.iter().map(Character::figure)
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
            meetings: Meetings::default(),
            omitted: Arc::new([]),
            random: Rand32::new(0),
            ticks: 0,
            events: Events::default(),
        }
    }
}

impl Hash for World {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.props, &self.characters, &self.traffic).hash(state);
        (
            &self.gunfire,
            &self.meetings,
            self.random.state(),
            self.ticks,
        )
            .hash(state);
    }
}
