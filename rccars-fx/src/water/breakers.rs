//! Breaking waves: crests of foam that ride the sea's rings.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use arrayvec::ArrayVec;
use rccars_formats::scene::Scene;
use rccars_physics::track::{WaterKind, Waves};
use rccars_physics::{Track, Vec3};
use rccars_sim::{TICK, heading, yaw_of};

use super::numbered_markers;
use crate::draw::{Material, Pass, View};
use crate::effects::{MaskedQuad, masked_material};
use crate::loader::Loader;
use crate::math::{Random, Spread, flat, ramp, unit_or};
use crate::viewer::{ViewContext, Viewers};

const MAX_MARKERS: usize = 8;
const MAX_BREAKERS: usize = 32;
/// How far above or below a breaker its water is looked for, in metres.
const WATER_RANGE: f32 = 10.0;
/// The step over which the surface's slope is measured, in metres.
const SLOPE_STEP: f32 = 0.1;

#[derive(Debug, Clone, Copy)]
enum WaveKind {
    /// It rides the first crest of the sea's rings beyond its marker.
    Long,
    /// It starts anywhere near its marker.
    Short,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BreakerSettings {
    /// Between the long and between the short waves of one marker, in seconds.
    intervals: [f32; 2],
    /// The most that a long wave's course is turned, in radians.
    turn: f32,
    /// How near a camera must be for a marker to make waves. This and the next four are in metres.
    range: f32,
    scatter: f32,
    half_length: f32,
    height: f32,
    lift: f32,
    long_life: f32,
    short_life: Spread,
    /// The texture jumps this far each time so many seconds have passed.
    jump: f32,
    jump_wait: f32,
    /// The shares of its life at which a wave is fully grown and begins to sink.
    grown_at: f32,
    sinks_at: f32,
}

impl BreakerSettings {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let mut spawner = loader.effect("waterLOD_wave")?;
        let intervals = ["TimeLong", "TimeShort"].map(|key| spawner.get(key, 100.0));
        let turn = spawner.get("Angle", 1.0).to_radians();
        let range = spawner.get("ActiveRad", 1.0);
        let scatter = spawner.get("Len", 100.0);
        let mut wave = loader.effect("water_wave_new")?;
        let jump_wait = wave.get("AnimWait", 100.0).max(TICK);
        Some(Self {
            intervals,
            turn,
            range,
            scatter,
            half_length: wave.get("Len", 100.0),
            height: wave.get("Height", 100.0),
            lift: wave.get("DHeight", 100.0) - 1.0,
            long_life: wave.get("TimeLifeLong", 100.0),
            short_life: wave.spread("TimeLifeShort", 100.0),
            jump: wave.get("AnimSpeed", 100.0) * jump_wait,
            jump_wait,
            grown_at: wave.get("IncTime", 100.0),
            sinks_at: wave.get("DecTime", 100.0),
        })
    }

    /// A wave's height and opacity when this share of its life is `life_fraction`.
    pub(super) fn fade(&self, life_fraction: f32) -> f32 {
        ramp(0.0, self.grown_at, life_fraction).min(1.0 - ramp(self.sinks_at, 1.0, life_fraction))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Breaker {
    /// Its position, on the moving surface.
    pub(super) position: Vec3,
    /// Its position a tick earlier.
    previous: Vec3,
    normal: Vec3,
    /// The horizontal unit vector along which it travels.
    direction: Vec3,
    age: f32,
    life: f32,
    first_u: f32,
}

#[derive(Debug)]
pub(super) struct Breakers {
    settings: BreakerSettings,
    material: Arc<Material>,
    waves: Waves,
    /// Each marker, with the seconds to its next long and its next short wave.
    pub(super) spawners: Vec<(Vec3, [f32; 2])>,
    pub(super) live: ArrayVec<Breaker, MAX_BREAKERS>,
}

impl Breakers {
    /// `None` if the scene has no marker for them.
    pub(super) fn load(scene: &Scene, waves: Waves, loader: &mut Loader<'_>) -> Option<Self> {
        let markers = numbered_markers(scene, "water_wave", MAX_MARKERS);
        if markers.is_empty() {
            return None;
        }
        Some(Self {
            settings: BreakerSettings::load(loader)?,
            material: masked_material("water_wave", loader)?,
            waves,
            spawners: markers
                .into_iter()
                .map(|marker| (marker, [0.0; 2]))
                .collect(),
            live: ArrayVec::new(),
        })
    }

    pub(super) fn material(&self) -> &Arc<Material> {
        &self.material
    }

    pub(super) fn clear(&mut self) {
        self.live.clear();
        for (_, timers) in &mut self.spawners {
            *timers = [0.0; 2];
        }
    }

    pub(super) fn tick(
        &mut self,
        track: &Track,
        time: f32,
        viewers: &Viewers,
        random: &mut Random,
    ) {
        let settings = &self.settings;
        let waves = &self.waves;
        self.live.retain(|breaker| {
            breaker.previous = breaker.position;
            breaker.position += breaker.direction * waves.ring_rate * waves.ring_length * TICK;
            breaker.age += TICK;
            breaker.age < breaker.life && breaker.place_on_surface(track, time).is_some()
        });

        for (marker, timers) in &mut self.spawners {
            if viewers.watching(*marker, 0.0, settings.range).is_none() {
                *timers = [0.0; 2];
                continue;
            }
            for (kind, timer) in [WaveKind::Long, WaveKind::Short].into_iter().zip(timers) {
                *timer -= TICK;
                if *timer >= 0.0 || self.live.is_full() {
                    continue;
                }
                *timer = settings.intervals[kind as usize];
                let mut breaker = Breaker::new(kind, *marker, settings, waves, time, random);
                if breaker.place_on_surface(track, time).is_some() {
                    breaker.previous = breaker.position;
                    self.live.push(breaker);
                }
            }
        }
    }

    pub(super) fn draw(&self, view: &mut View, context: &ViewContext) {
        let settings = &self.settings;
        let mut batch = view.batch(Pass::Wakes, &self.material);
        for breaker in self.live.iter().filter(|breaker| {
            context.sees(breaker.position, settings.half_length + settings.height)
        }) {
            let position = breaker.previous.lerp(&breaker.position, context.blend);
            let age = (breaker.age - context.lag()).max(0.0);
            let crest = Vec3::y().cross(&breaker.direction);
            let up = unit_or(crest.cross(&(context.eye - position)), Vec3::y());
            let up = up * up.y.signum();
            let fade = settings.fade(age / breaker.life);
            let foot = position + breaker.normal * up.dot(&breaker.normal) * settings.lift;
            let top = foot + up * settings.height * fade;
            let side = crest * settings.half_length;
            let u = breaker.first_u + (age / settings.jump_wait).floor() * settings.jump;
            MaskedQuad::even(
                [top - side, top + side, foot + side, foot - side],
                [u.fract(), 0.0],
                1.0,
                fade,
            )
            .draw(&mut batch, Vec3::zeros());
        }
    }
}

impl Breaker {
    /// A wave that starts near `marker` and heads for the centre of the sea's rings.
    fn new(
        kind: WaveKind,
        marker: Vec3,
        settings: &BreakerSettings,
        waves: &Waves,
        time: f32,
        random: &mut Random,
    ) -> Self {
        let centre = Vec3::new(waves.ring_centre[0], 0.0, waves.ring_centre[1]);
        let (position, life) = match kind {
            WaveKind::Long => {
                let outwards = flat(marker - centre);
                let direction = heading(yaw_of(outwards) + random.within(settings.turn));
                let on_crest = centre + direction * next_crest(waves, outwards.norm(), time);
                (on_crest + Vec3::y() * marker.y, settings.long_life)
            }
            WaveKind::Short => {
                let offset = Vec3::new(random.within(1.0), 0.0, random.within(1.0));
                (
                    marker + offset * settings.scatter,
                    settings.short_life.pick(random),
                )
            }
        };
        Self {
            position,
            previous: position,
            normal: Vec3::y(),
            direction: unit_or(flat(centre - position), Vec3::z()),
            age: 0.0,
            life,
            first_u: random.between(0.0, 1.0),
        }
    }

    /// Sets the breaker's height and normal from the water's surface. `None` if there is no water.
    fn place_on_surface(&mut self, track: &Track, time: f32) -> Option<()> {
        let water = track.water_around(self.position, WATER_RANGE)?;
        let [x, z] = [self.position.x, self.position.z];
        let [rise, along_x, along_z] = match water.kind {
            WaterKind::Sea(number) => {
                let sea = &track.seas()[number];
                // The slope only moves the foot of the crest a little, so one distance to the shore will do.
                let shore = sea.shore_distance([x, z], sea.waves().calm_radius);
                [[x, z], [x + SLOPE_STEP, z], [x, z + SLOPE_STEP]]
                    .map(|place| sea.waves().rise(place, shore, time))
            }
            _ => [0.0; 3],
        };
        self.position.y = water.level + rise;
        self.normal = Vec3::new(rise - along_x, SLOPE_STEP, rise - along_z).normalize();
        Some(())
    }
}

/// The radius of the first of the rings' crests beyond `radius`.
pub(super) fn next_crest(waves: &Waves, radius: f32, time: f32) -> f32 {
    let wavelength = TAU * waves.ring_length;
    let first = (FRAC_PI_2 - waves.ring_rate * time) * waves.ring_length;
    (((radius - first) / wavelength).floor() + 1.0) * wavelength + first
}
