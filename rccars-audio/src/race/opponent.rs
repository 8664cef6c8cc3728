//! An opponent, or a player at another machine: one engine loop, and wading.

use rccars_sim::{Phase, Race};

use super::body::{ROLLING_SPEED, WADING_LEVEL};
use super::car_state::speed_of;
use crate::channel::{Channel, ChannelLoader};

#[derive(Clone, Debug)]
pub(super) struct Opponent {
    pub(super) car: usize,
    motor: Channel,
    surfaces: Channel,
}

impl Opponent {
    pub(super) fn load(loader: &mut ChannelLoader<'_>, car: usize) -> Self {
        Self {
            car,
            motor: loader.channel_of("carAI_motor", 1),
            surfaces: loader.channel("carAI_Surfaces"),
        }
    }

    pub(super) fn channels(&mut self) -> [&mut Channel; 2] {
        [&mut self.motor, &mut self.surfaces]
    }

    pub(super) fn update(&mut self, race: &Race) {
        let Some(racer) = race.cars().get(self.car) else {
            return;
        };
        let car = racer.car();
        let speed = speed_of(car);
        for channel in self.channels() {
            channel.source = Some(car.origin());
        }
        if race.phase() != Phase::Racing || racer.is_retired() || speed < ROLLING_SPEED {
            for channel in self.channels() {
                channel.stop();
            }
            return;
        }
        self.motor.request(0);
        match race
            .assets()
            .track()
            .water_over(car.origin())
            .and_then(|_| self.surfaces.find("carAI_surf_water"))
        {
            Some(wading) => {
                self.surfaces.set_level(wading, WADING_LEVEL.at(speed));
                self.surfaces.request(wading);
            }
            None => self.surfaces.stop(),
        }
    }
}
