//! The props on a track.

use std::sync::Arc;

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rccars_formats::scene::Transform;
use rccars_formats::{Error, Result};
use rccars_physics::Vec3;
use rccars_physics::prop::{Prop, PropParams, Wind};

use super::context::Context;
use super::figure::Figure;
use super::spawn::Spawn;
use crate::clock::{TICK, seconds_in};
use crate::math::{flat_distance, is_sane};
use crate::rules::Rules;

/// The most props on one track.
pub const MAX_PROPS: usize = 512;
/// A prop moves only this near to a player, m ...
const RANGE: f32 = 50.0;
/// ... and no further below.
const DEPTH: f32 = 20.0;
/// The car must also face it. One that is this little behind still counts, m, so that the chase camera
/// shows no prop freeze and the car can back into one.
const BEHIND: f32 = 2.5;
/// The two seconds that props get to come to rest before a race.
const SETTLING_STEPS: usize = 100;
const SETTLING_STEP: f32 = 0.02;

/// A prop with its model.
#[derive(Clone, Debug, serde::Serialize)]
pub struct PlacedProp {
    pub(super) figure: Figure,
    pub(super) prop: Prop,
    wind: Option<Wind>,
}

impl PlacedProp {
    pub(super) fn load(mut spawn: Spawn, wind_seed: u32) -> Result<Self> {
        let source = spawn.object.source.clone();
        let model = source.model();
        // The instance places the root mesh, wherever that stands among the scene's other models.
        spawn.object.base =
            Transform::at(model.meshes[0].world.position().map(|part| -part)).matrix();
        let size = spawn.object.bounds().size();
        if !is_sane(&size) {
            return Err(Error::invalid(format_args!(
                "the model `{}` has nothing to draw",
                source.name
            )));
        }
        let script = spawn.script_of(model.node);
        let params = PropParams::load(spawn.install, &source.name, &script, size, spawn.warnings);

        let Spawn {
            node,
            track,
            mut object,
            ..
        } = spawn;
        object.base = Transform::IDENTITY.scaled(node.transform.scale).matrix() * object.base;
        let rotation = UnitQuaternion::new_normalize(Quaternion::from(node.transform.quaternion()));
        let mut prop = Prop::new(
            Arc::new(params),
            &Isometry3::from_parts(object.authored_at.into(), rotation),
            track,
        );
        prop.set_down(track);
        for _ in 0..SETTLING_STEPS {
            prop.step(track, Vec3::zeros(), SETTLING_STEP);
        }
        let wind = prop
            .params()
            .wind_blown
            .then(|| Wind::new(object.authored_at, wind_seed));
        Ok(Self {
            figure: Figure::new(object, prop.pose(), true),
            prop,
            wind,
        })
    }

    pub(super) fn step(&mut self, rules: &Rules, context: &Context) {
        self.figure.begin_tick();
        let origin = self.figure.position();
        let is_in_play = |(&watcher, nose): (&Vec3, &Vec3)| {
            flat_distance(watcher, origin) <= RANGE
                && watcher.y - origin.y <= DEPTH
                && (rules.moves_props_behind || (origin - watcher).dot(nose) >= -BEHIND)
        };
        if !context.watchers.iter().zip(&context.noses).any(is_in_play) {
            return;
        }
        let wind = self
            .wind
            .filter(|_| rules.is_windy)
            .map_or(Vec3::zeros(), |wind| {
                wind.acceleration(origin, seconds_in(context.ticks))
            });
        self.prop.step(context.track, wind, TICK);
        if !self.prop.is_asleep() {
            self.figure.move_to(self.prop.pose());
        }
    }

    /// How it looks.
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    /// Its body and constants.
    pub fn prop(&self) -> &Prop {
        &self.prop
    }
}
