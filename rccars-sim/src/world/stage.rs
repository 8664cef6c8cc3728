//! What an object sees and may change during one tick.

use arrayvec::ArrayVec;
use oorandom::Rand32;
use rccars_formats::scene::Volume;
use rccars_physics::{Car, Role, Track, Vec3};

use super::event::{Events, WorldEvent};
use super::gunfire::Order;
use crate::MAX_CARS;

/// A racing car, lent to the world for one tick. Its role tells whether it is a player's.
#[derive(Debug)]
#[doc(hidden)]
pub struct Visitor<'a> {
    car: &'a mut Car,
    is_solid: bool,
}

impl<'a> Visitor<'a> {
    /// A car that takes part in everything.
    pub fn new(car: &'a mut Car) -> Self {
        Self {
            car,
            is_solid: true,
        }
    }

    /// A car that brings its surroundings to life, but that nothing touches, attacks or flees.
    pub fn onlooker(car: &'a mut Car) -> Self {
        Self {
            car,
            is_solid: false,
        }
    }

    fn is_player(&self) -> bool {
        self.car.role() == Role::Player
    }
}

pub(super) struct Stage<'a, 'car> {
    pub(super) track: &'a Track,
    /// Since the world began, this one included.
    pub(super) ticks: u32,
    /// The origins of the players, or of all cars if there are none. Life goes on around these.
    pub(super) watchers: ArrayVec<Vec3, MAX_CARS>,
    /// The last order to fire that was given in this tick.
    pub(super) order: Option<Order>,
    visitors: &'a mut [Visitor<'car>],
    random: &'a mut Rand32,
    events: &'a mut Events,
}

impl<'a, 'car> Stage<'a, 'car> {
    pub(super) fn new(
        track: &'a Track,
        visitors: &'a mut [Visitor<'car>],
        ticks: u32,
        random: &'a mut Rand32,
        events: &'a mut Events,
    ) -> Self {
        let has_player = visitors.iter().any(Visitor::is_player);
        let watchers = visitors
            .iter()
            .filter(|visitor| visitor.is_player() || !has_player);
        let watchers = watchers.map(|visitor| visitor.car.origin()).collect();
        Self {
            track,
            ticks,
            watchers,
            order: None,
            visitors,
            random,
            events,
        }
    }

    pub(super) fn tell(&mut self, event: WorldEvent) {
        self.events.tell(event);
    }

    pub(super) fn is_watched(&self, is_in_range: impl Fn(Vec3) -> bool) -> bool {
        self.watchers.iter().any(|&watcher| is_in_range(watcher))
    }

    pub(super) fn is_watched_from(&self, volume: &Volume) -> bool {
        self.is_watched(|watcher| volume.contains(watcher.into()))
    }

    /// The cars that take part, with their numbers.
    pub(super) fn cars(&self) -> impl Iterator<Item = (usize, &Car)> {
        let solid = self
            .visitors
            .iter()
            .enumerate()
            .filter(|(_, visitor)| visitor.is_solid);
        solid.map(|(index, visitor)| (index, &*visitor.car))
    }

    pub(super) fn car(&self, index: usize) -> Option<&Car> {
        self.visitors
            .get(index)
            .filter(|visitor| visitor.is_solid)
            .map(|visitor| &*visitor.car)
    }

    pub(super) fn car_mut(&mut self, index: usize) -> Option<&mut Car> {
        self.visitors
            .get_mut(index)
            .filter(|visitor| visitor.is_solid)
            .map(|visitor| &mut *visitor.car)
    }

    /// A car that is being held must be let go even if it no longer takes part.
    pub(super) fn held_car(&mut self, index: usize) -> Option<&mut Car> {
        self.visitors
            .get_mut(index)
            .map(|visitor| &mut *visitor.car)
            .filter(|car| car.is_carried())
    }

    /// The `accept`ed car nearest to `point`.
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

    /// The `accept`ed player nearest to `point`.
    pub(super) fn nearest_player(
        &self,
        point: Vec3,
        accept: impl Fn(&Car) -> bool,
    ) -> Option<(usize, &Car)> {
        self.nearest_car(point, |car| car.role() == Role::Player && accept(car))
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
        crate::heading(self.random_yaw()) * (1.0 - height * height).sqrt() + Vec3::y() * height
    }
}
