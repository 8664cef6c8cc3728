//! What an object sees and may change during one tick.

use arrayvec::ArrayVec;
use oorandom::Rand32;
use rccars_formats::scene::Volume;
use rccars_physics::{Car, Role, Track, Vec3};

use super::event::{WorldEvent, WorldEvents};

use crate::math::{flat_distance, heading};
use crate::setup::MAX_CARS;

/// A car runs over a small animal within this difference in height, m.
const SQUASH_HEIGHT: f32 = 0.3;

/// A gun's order to fire a burst at a car.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) struct FireOrder {
    pub(super) gun: Vec3,
    pub(super) car: usize,
}

/// A racing car, lent to the world for one tick. Its role tells whether it is a player's.
#[derive(Debug)]
pub(crate) struct Participant<'a> {
    car: &'a mut Car,
    is_solid: bool,
}

impl<'a> Participant<'a> {
    /// A car that objects collide with and react to.
    pub(crate) fn new(car: &'a mut Car) -> Self {
        Self {
            car,
            is_solid: true,
        }
    }

    /// A car that activates the objects near it, but that nothing touches, attacks or flees.
    pub(crate) fn intangible(car: &'a mut Car) -> Self {
        Self {
            car,
            is_solid: false,
        }
    }

    fn is_player(&self) -> bool {
        self.car.role() == Role::Player
    }
}

pub(super) struct Context<'a, 'car> {
    pub(super) track: &'a Track,
    /// The ticks since the world began, including this one.
    pub(super) ticks: u32,
    /// The origins of the players' cars, or of all cars if there are no players. Objects are active
    /// only near these.
    pub(super) watchers: ArrayVec<Vec3, MAX_CARS>,
    /// The forward direction of each watcher.
    pub(super) watcher_headings: ArrayVec<Vec3, MAX_CARS>,
    /// The last order to fire that was given in this tick.
    pub(super) order: Option<FireOrder>,
    participants: &'a mut [Participant<'car>],
    random: &'a mut Rand32,
    events: &'a mut WorldEvents,
}

impl<'a, 'car> Context<'a, 'car> {
    pub(super) fn new(
        track: &'a Track,
        participants: &'a mut [Participant<'car>],
        ticks: u32,
        random: &'a mut Rand32,
        events: &'a mut WorldEvents,
    ) -> Self {
        let has_player = participants.iter().any(Participant::is_player);
        let watchers = participants
            .iter()
            .filter(|participant| participant.is_player() || !has_player);
        let watcher_headings = watchers
            .clone()
            .map(|participant| participant.car.body().forward())
            .collect();
        let watchers = watchers
            .map(|participant| participant.car.origin())
            .collect();
        Self {
            track,
            ticks,
            watchers,
            watcher_headings,
            order: None,
            participants,
            random,
            events,
        }
    }

    pub(super) fn emit(&mut self, event: WorldEvent) {
        self.events.emit(event);
    }

    pub(super) fn is_watched(&self, is_in_range: impl Fn(Vec3) -> bool) -> bool {
        self.watchers.iter().any(|&watcher| is_in_range(watcher))
    }

    pub(super) fn is_watched_from(&self, volume: &Volume) -> bool {
        self.is_watched(|watcher| volume.contains(watcher.into()))
    }

    /// The cars that are not intangible, with their indices.
    pub(super) fn cars(&self) -> impl Iterator<Item = (usize, &Car)> {
        let solid = self
            .participants
            .iter()
            .enumerate()
            .filter(|(_, participant)| participant.is_solid);
        solid.map(|(index, participant)| (index, &*participant.car))
    }

    pub(super) fn car(&self, index: usize) -> Option<&Car> {
        self.participants
            .get(index)
            .filter(|participant| participant.is_solid)
            .map(|participant| &*participant.car)
    }

    pub(super) fn car_mut(&mut self, index: usize) -> Option<&mut Car> {
        self.participants
            .get_mut(index)
            .filter(|participant| participant.is_solid)
            .map(|participant| &mut *participant.car)
    }

    /// The car with this index if it is being carried, even if it has become intangible, so that it
    /// can be released.
    pub(super) fn held_car(&mut self, index: usize) -> Option<&mut Car> {
        self.participants
            .get_mut(index)
            .map(|participant| &mut *participant.car)
            .filter(|car| car.is_carried())
    }

    /// The car nearest to `point` among those that pass `accept`.
    pub(super) fn nearest_car(
        &self,
        point: Vec3,
        accept: impl Fn(&Car) -> bool,
    ) -> Option<(usize, &Car)> {
        let distance = |car: &Car| (car.origin() - point).norm_squared();
        self.cars()
            .filter(|(_, car)| accept(car))
            .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
    }

    /// Like [`nearest_car`](Self::nearest_car), among the players only.
    pub(super) fn nearest_player(
        &self,
        point: Vec3,
        accept: impl Fn(&Car) -> bool,
    ) -> Option<(usize, &Car)> {
        self.nearest_car(point, |car| car.role() == Role::Player && accept(car))
    }

    /// Whether a car is within `reach` metres of a small animal at `position`, and so runs it over.
    /// That knocks an opponent off its recording.
    pub(super) fn squash(&mut self, position: Vec3, reach: f32) -> bool {
        let is_on_it = |car: &Car| {
            flat_distance(car.origin(), position) <= reach
                && (car.origin().y - position.y).abs() <= SQUASH_HEIGHT
        };
        let Some((car, _)) = self.nearest_car(position, is_on_it) else {
            return false;
        };
        self.participants[car].car.knock_off();
        self.emit(WorldEvent::Squashed { car });
        true
    }

    /// Uniform in 0..1.
    pub(super) fn random_share(&mut self) -> f32 {
        self.random.rand_float()
    }

    /// Uniform in -1..1.
    pub(super) fn random_signed(&mut self) -> f32 {
        2.0 * self.random_share() - 1.0
    }

    /// Uniform below `count`, which must not be 0.
    pub(super) fn random_index(&mut self, count: usize) -> usize {
        self.random.rand_range(0..count as u32) as usize
    }

    pub(super) fn random_yaw(&mut self) -> f32 {
        std::f32::consts::PI * self.random_signed()
    }

    /// Uniform over the unit sphere.
    pub(super) fn random_direction(&mut self) -> Vec3 {
        let height = self.random_signed();
        heading(self.random_yaw()) * (1.0 - height * height).sqrt() + Vec3::y() * height
    }
}
