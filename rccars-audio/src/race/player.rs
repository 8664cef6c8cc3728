//! All that a seat's own car sounds like. None of it is positioned.

use rccars_formats::scene::Scene;
use rccars_sim::{Race, ticks_in};

use super::antenna::Antenna;
use super::body::{Body, Motion};
use super::car_state::CarState;
use super::engine::Engine;
use super::ground::GroundMap;
use crate::channel::{Channel, ChannelLoader};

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
    pub(super) fn load(
        loader: &mut ChannelLoader<'_>,
        race: &Race,
        car_scene: &Scene,
        car: usize,
    ) -> Self {
        let model = race.cars()[car].model();
        let has_antenna = race.cars()[car].added().is_none();
        Self {
            car,
            engine: Engine::load(loader, model),
            body: Body::load(loader),
            antenna: has_antenna
                .then(|| Antenna::load(loader, car_scene, model))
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
            effects,
            suspension,
            ..
        } = &mut self.body;
        let antenna = self.antenna.as_mut().map(|antenna| &mut antenna.channel);
        [main, deceleration, wheelspin, surfaces, effects, suspension]
            .into_iter()
            .chain(antenna)
    }

    pub(super) fn update(&mut self, race: &Race, ground: &GroundMap) {
        let Some(racer) = race.cars().get(self.car) else {
            return;
        };
        if racer.is_retired() {
            for channel in self.channels() {
                channel.stop();
            }
            return;
        }
        let state = CarState::of(race, self.car, ground);
        self.apply(&state);
        if let Some(antenna) = &mut self.antenna {
            antenna.update(racer.car(), &state, race.assets().track());
        }
    }

    pub(super) fn apply(&mut self, state: &CarState) {
        self.clear_ticks = if state.is_clear {
            self.clear_ticks.saturating_add(1)
        } else {
            0
        };
        let motion = Motion {
            is_airborne: self.clear_ticks > ticks_in(SHORTEST_FLIGHT),
            is_pulling: self.engine.is_pulling(),
            progress: self.engine.progress(),
        };
        self.engine.update(state, motion.is_airborne);
        self.body.update(state, motion);
    }
}
