//! Vultures, which fly a recorded loop.

use nalgebra::UnitQuaternion;
use rccars_formats::Result;
use rccars_formats::recording::FlightPath;
use rccars_physics::{UP, Vec3};

use super::actor::Actor;
use crate::clock::TICK;
use crate::digest::Shared;
use crate::world::spawn::{Spawn, check_path, hundredths};

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Vulture {
    path: Shared<FlightPath>,
    /// Seconds of the path in one second.
    rate: f32,
    scale: f32,
    /// Above the path, m.
    rise: f32,
    time: f32,
}

impl Vulture {
    /// The track's vultures, by their `number` from 0, share two paths and start half a loop apart.
    pub(super) fn load(spawn: &mut Spawn, number: usize) -> Result<Self> {
        let file = &format!("Profiles/vlt_{}_{}.gpf", spawn.track_name, 1 + number % 2);
        let path = spawn.install.parse(file, FlightPath::parse)?.forward_only();
        check_path(file, path.keys.iter().map(|key| key.position))?;
        let sliders = &mut spawn.sliders("vulture");
        Ok(Self {
            rate: hundredths(sliders, "FlyVel", 102),
            scale: hundredths(sliders, "Scale", 32),
            rise: (sliders.raw_within("ShiftY", 56, [-10_000, 10_000]) - 100) as f32 / 10.0,
            time: if number < 2 { 0.0 } else { path.period() / 2.0 },
            path: Shared::new(path),
        })
    }

    /// It replaces the instance's.
    pub(super) fn scale(&self) -> f32 {
        self.scale
    }

    pub(super) fn begin(&self, actor: &mut Actor) {
        actor.set_active(true);
        self.place(actor);
    }

    pub(super) fn step(&mut self, actor: &mut Actor) {
        if self.path.period() > 0.0 {
            self.time = (self.time + self.rate * TICK) % self.path.period();
        }
        self.place(actor);
    }

    fn place(&self, actor: &mut Actor) {
        let Some(key) = self.path.sample(self.time) else {
            return;
        };
        actor.position = Vec3::from(key.position) + UP * self.rise;
        let forward = Vec3::from(key.forward);
        let up = Vec3::from(key.up);
        if up.cross(&forward).norm_squared().is_normal() {
            actor.attitude = Some(UnitQuaternion::face_towards(&forward, &up));
        }
    }
}
