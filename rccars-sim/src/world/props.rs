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
/// A prop is simulated only this near to a player, m.
const RANGE: f32 = 50.0;
/// A prop further below the player than this is not simulated, m.
const DEPTH: f32 = 20.0;
/// Nor is a prop that is further behind the car than this, m. The margin keeps props from freezing
/// in the chase camera's view, and lets the car reverse into one.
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
    pub(super) fn load(mut spawn: Spawn) -> Result<Self> {
        let source = spawn.source;
        let model = source.model();
        // The instance gives the position of the root mesh, so the root's own position in the
        // models' scene is removed.
        spawn.object.base =
            Transform::at(model.meshes[0].world.position().map(|part| -part)).matrix();
        let size = spawn.object.bounds(&model).size();
        if !is_sane(&size) {
            return Err(Error::invalid(format_args!(
                "the model `{}` has nothing to draw",
                source.info.name
            )));
        }
        let script = spawn.script_of(model.node);
        let params = PropParams::load(
            spawn.install,
            &source.info.name,
            &script,
            size,
            spawn.warnings,
        );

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
        Ok(Self {
            figure: Figure::new(object, prop.pose(), true),
            prop,
            wind: None,
        })
    }

    /// Gives a prop that the wind blows its own wind.
    pub(super) fn seed_wind(&mut self, seed: u32) {
        let home = self.figure.object().authored_at;
        self.wind = self.prop.params().wind_blown.then(|| Wind::new(home, seed));
    }

    pub(super) fn step(&mut self, rules: &Rules, context: &Context) {
        self.figure.begin_tick();
        let origin = self.figure.position();
        let is_in_play = |(&watcher, nose): (&Vec3, &Vec3)| {
            flat_distance(watcher, origin) <= RANGE
                && watcher.y - origin.y <= DEPTH
                && (rules.moves_props_behind || (origin - watcher).dot(nose) >= -BEHIND)
        };
        if !context
            .watchers
            .iter()
            .zip(&context.watcher_headings)
            .any(is_in_play)
        {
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
