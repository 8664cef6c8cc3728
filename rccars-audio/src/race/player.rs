//! All that a seat's own car sounds like. None of it is positioned.

use rccars_formats::scene::Scene;
use rccars_sim::{Race, ticks_in};

use super::antenna::Antenna;
use super::body::{Body, Effort};
use super::driving::Driving;
use super::engine::Engine;
use super::ground::GroundMap;
use crate::channel::{Channel, Rack};

/// A car is airborne once its wheels have been clear for longer than this, in seconds.
const SHORTEST_FLIGHT: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct Player {
    car: usize,
    pub(super) engine: Engine,
    pub(super) body: Body,
    antenna: Option<Antenna>,
    clear_ticks: u32,
}

impl Player {
    pub(super) fn load(rack: &mut Rack<'_>, race: &Race, car_scene: &Scene, car: usize) -> Self {
        let model = race.cars()[car].model();
        let has_antenna = race.cars()[car].added().is_none();
        Self {
            car,
            engine: Engine::load(rack, model),
            body: Body::load(rack),
            antenna: has_antenna
                .then(|| Antenna::load(rack, car_scene, model))
                .flatten(),
            clear_ticks: 0,
        }
    }

    pub(super) fn channels(&mut self) -> impl Iterator<Item = &mut Channel> {
        let Engine {
            main,
            deceleration,
            wheelspin,
            ..
        } = &mut self.engine;
        let Body {
            surfaces,
            knocks,
            suspension,
            ..
        } = &mut self.body;
        let antenna = self.antenna.as_mut().map(|antenna| &mut antenna.channel);
        [main, deceleration, wheelspin, surfaces, knocks, suspension]
            .into_iter()
            .chain(antenna)
    }

    pub(super) fn follow(&mut self, race: &Race, ground: &GroundMap) {
        let Some(racer) = race.cars().get(self.car) else {
            return;
        };
        if racer.is_retired() {
            return self.channels().for_each(Channel::stop);
        }
        let driving = Driving::of(race, self.car, ground);
        self.hear(&driving);
        if let Some(antenna) = &mut self.antenna {
            antenna.follow(racer.car(), &driving, race.assets().track());
        }
    }

    pub(super) fn hear(&mut self, driving: &Driving) {
        self.clear_ticks = if driving.is_clear {
            self.clear_ticks.saturating_add(1)
        } else {
            0
        };
        let effort = Effort {
            is_airborne: self.clear_ticks > ticks_in(SHORTEST_FLIGHT),
            is_pulling: self.engine.is_pulling(),
            progress: self.engine.progress(),
        };
        self.engine.follow(driving, effort.is_airborne);
        self.body.follow(driving, effort);
    }
}
