//! An antenna that scratches along a ceiling.

use rccars_formats::antenna::AntennaTable;
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::Scene;
use rccars_physics::car::antenna_mount;
use rccars_physics::{Car, Track, Vec3};

use super::driving::Driving;
use crate::channel::{Channel, Rack};
use crate::level::Rise;

const LEVEL: Rise = Rise {
    quietest: -15.0,
    from: 1.0,
    to: 35.0,
};
/// How far past its table's greatest height an antenna feels a ceiling, in metres.
const EXTRA_REACH: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Antenna {
    pub(super) channel: Channel,
    /// In the car's model.
    mount: Vec3,
    reach: f32,
}

impl Antenna {
    /// `None` if the car has no antenna, or no table to say how far that reaches.
    pub(super) fn load(rack: &mut Rack<'_>, cars: &Scene, model: CarModel) -> Option<Self> {
        let table = rack
            .bank
            .install()
            .parse(&AntennaTable::path(model), AntennaTable::parse)
            .ok()?;
        let whip = cars.model(&format!("{}Antenna", model.model_name()))?;
        Some(Self {
            mount: antenna_mount(&cars.model(model.model_name())?)?,
            reach: table.entries.last()?.height + EXTRA_REACH,
            channel: Channel::of_model(whip.node, rack.bank, rack.warnings),
        })
    }

    pub(super) fn follow(&mut self, car: &Car, driving: &Driving, track: &Track) {
        let mount = car.origin() + car.body().rotation() * self.mount;
        if driving.is_racing
            && driving.speed > LEVEL.from
            && track.cast(mount, car.body().up(), self.reach).is_some()
        {
            self.channel.set_level(0, LEVEL.at(driving.speed));
            self.channel.request(0);
        } else {
            self.channel.stop();
        }
    }
}
