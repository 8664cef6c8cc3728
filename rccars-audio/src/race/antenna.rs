//! An antenna that scratches along a ceiling.

use rccars_formats::antenna::AntennaTable;
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{Scene, SoundChannel};
use rccars_physics::car::antenna_mount;
use rccars_physics::{Car, CarParams, Track, Vec3};

use super::car_state::CarState;
use crate::channel::{Channel, ChannelLoader};
use crate::level::LevelRamp;

const LEVEL: LevelRamp = LevelRamp {
    quietest: -15.0,
    from: 1.0,
    to: 35.0,
};
/// How far past its table's greatest height an antenna feels a ceiling, in metres.
const EXTRA_REACH: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Antenna {
    pub(super) channel: Channel,
    /// Where the antenna is mounted, in the space of the car's model.
    mount: Vec3,
    reach: f32,
}

impl Antenna {
    /// `None` if the car has no antenna, or no table to say how far that reaches.
    pub(super) fn load(
        loader: &mut ChannelLoader<'_>,
        cars: &Scene,
        model: CarModel,
    ) -> Option<Self> {
        let table = loader
            .bank
            .install()
            .parse(&AntennaTable::path(model), AntennaTable::parse)
            .ok()?;
        let whip = cars.model(&format!("{}Antenna", model.model_name()))?;
        if whip.node.all::<SoundChannel>().next().is_none() {
            loader.warnings.warn(format_args!(
                "{}: {} has no sound channel; it is silent",
                CarParams::SCENE,
                whip.name()
            ));
        }
        Some(Self {
            mount: antenna_mount(&cars.model(model.model_name())?)?,
            reach: table.entries.last()?.height + EXTRA_REACH,
            channel: Channel::of_model(whip.node, loader.bank, loader.warnings),
        })
    }

    pub(super) fn update(&mut self, car: &Car, state: &CarState, track: &Track) {
        let mount = car.origin() + car.body().rotation() * self.mount;
        if state.is_racing
            && state.speed > LEVEL.from
            && track.cast(mount, car.body().up(), self.reach).is_some()
        {
            self.channel.set_level(0, LEVEL.at(state.speed));
            self.channel.request(0);
        } else {
            self.channel.stop();
        }
    }
}

#[cfg(test)]
mod tests {
    use rccars_physics::{Bounds, CarParams, Role, TrackBuilder};

    use super::*;
    use crate::channel::tests::LOOP;

    #[test]
    fn a_ceiling_within_reach_scratches_more_loudly_with_speed() {
        let car = Car::new(CarParams::stock(CarModel::Overkill), Role::Player);
        for (ceiling, speed, expected) in [
            (0.5, 18.0, ("scratch", -7.5)),
            (0.5, 0.9, ("", 0.0)),
            (0.7, 18.0, ("", 0.0)),
        ] {
            let roof = Bounds::new(Vec3::new(-1.0, ceiling, -2.0), Vec3::new(2.0, 1.0, 3.0));
            let mut antenna = Antenna {
                channel: Channel::of(&[("scratch", LOOP, 0.1)]),
                mount: Vec3::y() * 0.1,
                reach: 0.5,
            };
            let state = CarState {
                is_racing: true,
                speed,
                ..CarState::default()
            };
            antenna.update(&car, &state, &TrackBuilder::new().block(roof, None).build());
            assert_eq!(antenna.channel.heard(), expected);
        }
    }
}
