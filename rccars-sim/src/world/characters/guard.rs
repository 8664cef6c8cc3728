//! Guards, who shoot at every car near their post.

use std::f32::consts::TAU;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::{UP, Vec3};

use super::assault::{Assault, Blow, is_underfoot};
use super::playback::Act;
use super::puppet::Puppet;
use super::volume;
use crate::clock::TICK;
use crate::world::gunfire::{Detector, Order, Rhythm};
use crate::world::load::Casting;
use crate::world::stage::Stage;

/// In rad/s.
const TURN_RATE: f32 = TAU;
/// Above the feet, m.
const GUN_HEIGHT: f32 = 1.5;

#[derive(Debug, serde::Serialize)]
struct Traits {
    visibility: Volume,
    guarded: Volume,
    standing: Act,
    kicking: Act,
    shooting: Act,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Guard {
    traits: Arc<Traits>,
    detector: Detector,
    assault: Assault,
}

impl Guard {
    pub(super) const VOICE: &str = "man_voice";

    pub(super) fn load(casting: &mut Casting) -> Result<Self> {
        let traits = Traits {
            visibility: volume(casting, "visibilityVolume")?,
            guarded: volume(casting, "guardVolume")?,
            standing: Act::looping(casting, "stand"),
            kicking: Act::once(casting, "kick"),
            shooting: Act::once(casting, "shoot"),
        };
        Ok(Self {
            traits: Arc::new(traits),
            detector: Detector::new(Rhythm::GUARD),
            assault: Assault::default(),
        })
    }

    pub(super) fn is_solid(&self) -> bool {
        self.assault.is_solid()
    }

    pub(super) fn step(&mut self, puppet: &mut Puppet, stage: &mut Stage) {
        let traits = &*self.traits;
        if puppet.set_active(stage.is_watched_from(&traits.visibility)) {
            self.detector.drop_lock();
            self.assault = Assault::default();
            puppet.playback.start(traits.standing);
        }
        if !puppet.is_active() {
            return;
        }
        let is_guarded = |car: Vec3| traits.guarded.contains(car.into());
        let victim = self
            .detector
            .step(stage, puppet.position, is_guarded, is_guarded);
        self.assault.step(puppet, 1.0, stage);
        if self.assault.is_running() {
            return;
        }

        let is_shooting = puppet.playback.is_playing(traits.shooting) && !puppet.playback.is_over();
        match victim {
            _ if is_shooting => puppet.playback.play(traits.shooting, TICK),
            Some(_) => puppet.playback.start(traits.shooting),
            None => puppet.playback.play(traits.standing, TICK),
        }
        if let Some(target) = self.detector.target(stage) {
            puppet.turn_to(target - puppet.position, TURN_RATE, 0.0);
        }
        if let Some((car, _)) =
            stage.nearest_player(puppet.position, |car| is_underfoot(puppet, car))
        {
            self.assault.begin(puppet, Blow::Kick, traits.kicking, car);
        }
        if let Some(car) = victim.filter(|_| !self.assault.is_running()) {
            stage.order = Some(Order {
                gun: puppet.position + UP * GUN_HEIGHT,
                car,
            });
        }
    }
}

impl Hash for Guard {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.detector, &self.assault).hash(state);
    }
}
