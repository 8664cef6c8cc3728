//! Water that strikes a rock and flies up in a fan.

use rccars_formats::scene::Scene;
use rccars_physics::Vec3;
use rccars_sim::TICK;

use super::numbered_markers;
use crate::effects::{Burst, DropSettings, SpriteSink};
use crate::loader::Loader;
use crate::math::{Random, Spread, mix, unit_or};
use crate::viewer::Viewers;

const MAX_MARKERS: usize = 16;
const BURSTS_PER_MARKER: usize = 2;
const MAX_DROPS: usize = 128;
/// The share of the way to the eye that a splash moves in a tick, to come out of its rock.
const DRIFT_TO_EYE: f32 = 0.003;

#[derive(Debug)]
pub(super) struct Splashes {
    drops: DropSettings,
    /// Half the width of the line that drops start on, in metres.
    half_width: f32,
    /// The share of its speed that a drop has left at the end.
    last_speed: f32,
    /// Between one marker's splashes, in seconds.
    delay: Spread,
    /// How far from its marker a splash starts, and how near a camera must be, in metres.
    scatter: f32,
    range: f32,
    /// Each marker, with the seconds to its next splash.
    markers: Vec<(Vec3, f32)>,
    /// Each burst, with the position of the camera that its fan faces.
    pub(super) bursts: Vec<(Burst, Vec3)>,
}

impl Splashes {
    /// `None` if the scene has no marker for them.
    pub(super) fn load(scene: &Scene, loader: &mut Loader<'_>) -> Option<Self> {
        let markers = numbered_markers(scene, "water_splash", MAX_MARKERS);
        if markers.is_empty() {
            return None;
        }
        let mut timing = loader.effect("water_splash_mng")?;
        let delay = timing.spread("TimeDelay", 100.0);
        let scatter = timing.get("Radius", 100.0);
        let range = timing.get("ActiveRad", 100.0);
        let mut group = loader.effect("water_splash")?;
        Some(Self {
            drops: DropSettings::load(&mut group),
            half_width: group.get("SplashLen", 100.0),
            last_speed: group.get("VelAttenuation", 100.0),
            delay,
            scatter,
            range,
            bursts: (0..markers.len() * BURSTS_PER_MARKER)
                .map(|_| (Burst::new(MAX_DROPS), Vec3::zeros()))
                .collect(),
            markers: markers.into_iter().map(|marker| (marker, 0.0)).collect(),
        })
    }

    pub(super) fn clear(&mut self) {
        for (burst, _) in &mut self.bursts {
            burst.clear();
        }
        for (_, wait) in &mut self.markers {
            *wait = 0.0;
        }
    }

    pub(super) fn tick(&mut self, viewers: &Viewers, random: &mut Random) {
        for (marker, wait) in &mut self.markers {
            let eye = viewers.watching(*marker, 0.0, self.range);
            *wait = if eye.is_some() { *wait - TICK } else { 0.0 };
            let Some(eye) = eye.filter(|_| *wait < 0.0) else {
                continue;
            };
            *wait = self.delay.pick(random);
            if let Some((burst, watcher)) =
                self.bursts.iter_mut().find(|(burst, _)| burst.is_idle())
            {
                burst.start(
                    *marker + random.bearing() * self.scatter,
                    self.drops.duration,
                );
                *watcher = eye;
            }
        }
        let rise = Vec3::y() * self.half_width / self.drops.lean.tan().max(1e-3);
        for (burst, eye) in self.bursts.iter_mut().filter(|(burst, _)| !burst.is_idle()) {
            burst.emitter.advance(|drop| {
                drop.travel(drop.velocity * mix(1.0, self.last_speed, drop.life_fraction()))
            });
            burst.origin = burst.origin.lerp(eye, DRIFT_TO_EYE);
            let across = unit_or(Vec3::y().cross(&(*eye - burst.origin)), Vec3::x());
            burst.emit(self.drops.rate, |origin| {
                let aside = across * random.within(self.half_width);
                self.drops
                    .drop_from(origin + aside, unit_or(aside + rise, Vec3::y()), random)
            });
        }
    }

    pub(super) fn draw(&self, sink: &mut SpriteSink<'_>) {
        for (burst, _) in &self.bursts {
            self.drops.draw(&burst.emitter, sink);
        }
    }
}
