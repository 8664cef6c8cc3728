//! All the effects of one car: dust, spray, tyre tracks, exhaust, wake and dirt.

use std::sync::Arc;

use rccars_physics::{Upgrades, Vec3};
use rccars_sim::TICK;

use super::dust::{self, Dust, DustSettings};
use super::exhaust::{Exhaust, ExhaustSettings};
use super::motion::{CarMotion, is_front};
use super::spray::{Spray, SpraySettings};
use super::sprites::SpriteSink;
use super::tracks::{TrackSettings, TyreTrack, mark_material};
use super::wake::{Foam, FoamSettings, Wake, WakeSettings, masked_material};
use crate::draw::{Level, Material, Pass, View};
use crate::loader::Loader;
use crate::math::{Random, flat};
use crate::viewer::ViewContext;

/// The dirt that makes one level, and the most that a car gathers.
const DIRT_PER_LEVEL: f32 = 1500.0;
const MOST_DIRT: f32 = 3000.0;
const DIRT_PER_PARTICLE: f32 = 0.1;
/// What each wet wheel washes off in a second.
const WASHING_RATE: f32 = 350.0;

/// The settings that all cars' effects share. An effect whose settings are missing is off.
#[derive(Debug, Clone)]
pub(crate) struct TrailSettings {
    pub(super) dust: Option<DustSettings>,
    pub(super) spray: Option<SpraySettings>,
    pub(super) exhaust: Option<ExhaustSettings>,
    tracks: Option<TrackSettings>,
    wake: Option<WakeSettings>,
    foam: Option<FoamSettings>,
    /// By tyre level.
    track_materials: [Option<Arc<Material>>; Upgrades::MAX_LEVEL as usize + 1],
    wake_material: Option<Arc<Material>>,
    foam_material: Option<Arc<Material>>,
}

impl TrailSettings {
    pub(crate) fn load(loader: &mut Loader<'_>) -> Self {
        Self {
            dust: DustSettings::load(loader),
            spray: SpraySettings::load(loader),
            exhaust: ExhaustSettings::load(loader),
            tracks: TrackSettings::load(loader),
            wake: WakeSettings::load(loader),
            foam: FoamSettings::load(loader),
            track_materials: std::array::from_fn(|level| {
                Some(mark_material(
                    loader
                        .picture(&format!("t_halfdry_tire2_{}", level + 1))?
                        .into(),
                ))
            }),
            wake_material: masked_material("wtr_trace", loader),
            foam_material: masked_material("whr_horse", loader),
        }
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = &Arc<Material>> {
        self.track_materials
            .iter()
            .chain([&self.wake_material, &self.foam_material])
            .flatten()
    }
}

#[derive(Debug)]
pub(super) struct WheelTrail {
    index: usize,
    pub(super) dust: Dust,
    pub(super) spray: Spray,
    pub(super) track: TyreTrack,
}

/// The effects that only a seat's car has.
#[derive(Debug)]
pub(super) struct PlayerEffects {
    pub(super) exhaust: Exhaust,
    pub(super) wake: Wake,
    pub(super) foam: Foam,
    dirt: f32,
}

#[derive(Debug)]
pub(crate) struct Trail {
    pub(super) wheels: Vec<WheelTrail>,
    pub(super) player_effects: Option<PlayerEffects>,
}

impl Trail {
    pub(crate) fn of_player(wheel_count: usize) -> Self {
        let wheel = |index| WheelTrail {
            index,
            dust: Dust::new(index, 1.0),
            spray: Spray::new(),
            track: TyreTrack::new(index, 1),
        };
        let player_effects = PlayerEffects {
            exhaust: Exhaust::new(),
            wake: Wake::default(),
            foam: Foam::default(),
            dirt: 0.0,
        };
        Self {
            wheels: (0..wheel_count).map(wheel).collect(),
            player_effects: Some(player_effects),
        }
    }

    /// An opponent's effects, which last half as long as a player's and come from the rear wheels
    /// only.
    pub(crate) fn of_opponent(wheel_count: usize) -> Self {
        let wheel = |index| WheelTrail {
            index,
            dust: Dust::new(index, 0.5),
            spray: Spray::new(),
            track: TyreTrack::new(index, 2),
        };
        Self {
            wheels: (0..wheel_count)
                .filter(|&index| !is_front(index))
                .map(wheel)
                .collect(),
            player_effects: None,
        }
    }

    /// How dirty the car is, from 0 for clean to 2.
    pub(crate) fn dirt(&self) -> f32 {
        self.player_effects.as_ref().map_or(0.0, |player_effects| {
            player_effects.dirt.min(MOST_DIRT - 1.0) / DIRT_PER_LEVEL
        })
    }

    /// Ends the running effects of a car that has been teleported. Its tracks and its dirt stay.
    pub(crate) fn interrupt(&mut self) {
        for wheel in &mut self.wheels {
            wheel.dust.clear();
            wheel.spray.emitter.clear();
            wheel.track.lift();
        }
        if let Some(player_effects) = &mut self.player_effects {
            player_effects.exhaust.clear();
            player_effects.wake = Wake::default();
            player_effects.foam = Foam::default();
        }
    }

    /// Removes every effect, for a new race.
    pub(crate) fn clear(&mut self) {
        self.interrupt();
        for wheel in &mut self.wheels {
            wheel.track.clear();
        }
        if let Some(player_effects) = &mut self.player_effects {
            player_effects.dirt = 0.0;
        }
    }

    /// `distance` gives the metres from a point to the nearest eye.
    pub(crate) fn tick(
        &mut self,
        settings: &TrailSettings,
        car: &CarMotion,
        distance: impl Fn(Vec3) -> f32,
        random: &mut Random,
    ) {
        let mut dust_rate = 0.0;
        for wheel in &mut self.wheels {
            if let Some(dust) = &settings.dust {
                let is_near = car.wheels[wheel.index]
                    .contact
                    .is_some_and(|contact| distance(contact.point) <= dust::RANGE);
                let emission = is_near.then(|| dust.emission(car, wheel.index)).flatten();
                dust_rate += emission.map_or(0.0, |emission| emission.rate);
                wheel.dust.tick(dust, emission, random);
            }
            if let Some(spray) = &settings.spray {
                wheel.spray.tick(spray, car, wheel.index, random);
            }
            if let Some(tracks) = &settings.tracks {
                wheel.track.tick(tracks, car, wheel.index);
            }
        }
        let Some(player_effects) = &mut self.player_effects else {
            return;
        };
        let washing = car
            .wheels
            .iter()
            .filter(|wheel| wheel.contact.is_some() && wheel.water_level.is_some())
            .count();
        player_effects.dirt = (player_effects.dirt
            + (dust_rate * DIRT_PER_PARTICLE - washing as f32 * WASHING_RATE) * TICK)
            .clamp(0.0, MOST_DIRT);
        if let Some(exhaust) = &settings.exhaust {
            player_effects.exhaust.tick(exhaust, car, random);
        }
        if let Some(wake) = &settings.wake {
            player_effects.wake.tick(wake, car, random);
        }
        if let Some(foam) = &settings.foam {
            player_effects.foam.tick(foam, car);
        }
    }

    /// Draws the tracks, the wake and the foam. `shift` runs from where the car is at the end of
    /// the tick to where it is drawn.
    pub(crate) fn draw(
        &self,
        settings: &TrailSettings,
        view: &mut View,
        context: &ViewContext,
        tyres: u8,
        shift: Vec3,
    ) {
        if context.quality.effects >= Level::High
            && let (Some(tracks), Some(Some(material))) = (
                &settings.tracks,
                settings.track_materials.get(usize::from(tyres)),
            )
        {
            let mut batch = view.batch(Pass::Marks, material);
            let mut quads = 0;
            for wheel in &self.wheels {
                wheel.track.draw(tracks, context, &mut batch, &mut quads);
            }
        }
        let Some(player_effects) = self
            .player_effects
            .as_ref()
            .filter(|_| context.quality.effects >= Level::Medium)
        else {
            return;
        };
        for (quads, material) in [
            (&player_effects.wake.quads[..], &settings.wake_material),
            (&player_effects.foam.quads[..], &settings.foam_material),
        ] {
            if let Some(material) = material {
                let mut batch = view.batch(Pass::Wakes, material);
                for quad in quads.iter() {
                    quad.draw(&mut batch, flat(shift));
                }
            }
        }
    }

    pub(crate) fn draw_particles(&self, settings: &TrailSettings, sink: &mut SpriteSink<'_>) {
        for wheel in &self.wheels {
            if let Some(dust) = &settings.dust {
                wheel.dust.draw(dust, sink);
            }
            if let Some(spray) = &settings.spray {
                wheel.spray.draw(spray, sink);
            }
        }
        if let (Some(player_effects), Some(exhaust)) = (&self.player_effects, &settings.exhaust) {
            player_effects.exhaust.draw(exhaust, sink);
        }
    }
}

#[cfg(test)]
mod tests {
    use rccars_physics::Surface;

    use super::*;
    use crate::fixture::{Files, assert_near};

    fn drive(trail: &mut Trail, ticks: u16, water_level: Option<f32>, distance: f32) {
        let settings = Files::effects().load(TrailSettings::load);
        let mut random = Random::new(1);
        for tick in 0..ticks {
            let car = CarMotion::cruising(
                f32::from(tick) * 0.1,
                21.6,
                Some(Surface::Sand),
                water_level,
            );
            trail.tick(&settings, &car, |_| distance, &mut random);
        }
    }

    fn dust(trail: &Trail) -> usize {
        trail
            .wheels
            .iter()
            .map(|wheel| wheel.dust.emitter.particles().len())
            .sum()
    }

    #[test]
    fn dust_makes_a_car_dirty_and_water_washes_it() {
        let mut trail = Trail::of_player(4);
        drive(&mut trail, 6000, None, 1.0);
        assert_near(trail.dirt(), 0.96, 0.001);
        trail.player_effects.as_mut().unwrap().dirt = 2800.0;
        drive(&mut trail, 60, Some(0.01), 1.0);
        assert_near(trail.dirt(), 1400.0 / 1500.0, 0.001);
        drive(&mut trail, 60, Some(0.01), 1.0);
        assert_near(trail.dirt(), 0.0, 0.001);
    }

    #[test]
    fn an_opponent_has_half_the_dust_and_none_far_from_the_eye() {
        let dust_of = |mut trail, distance| {
            drive(&mut trail, 300, None, distance);
            dust(&trail) as f32
        };
        assert_near(dust_of(Trail::of_player(4), 11.9), 144.0, 10.0);
        assert_near(dust_of(Trail::of_opponent(4), 11.9), 72.0, 8.0);
        assert_near(dust_of(Trail::of_player(4), 12.1), 0.0, 0.0);
    }

    #[test]
    fn a_return_clears_the_air_and_only_a_new_race_clears_the_ground() {
        let mut trail = Trail::of_player(4);
        drive(&mut trail, 60, None, 1.0);
        trail.interrupt();
        assert!(dust(&trail) == 0);
        assert!(trail.dirt() > 0.0);
        assert!(trail.wheels[2].track.quad_count() > 0);
        trail.clear();
        assert!(trail.dirt() == 0.0);
        assert!(trail.wheels[2].track.quad_count() == 0);
    }
}
