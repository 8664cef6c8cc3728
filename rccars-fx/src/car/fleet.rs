//! All the cars of a race, with their effects.

use std::sync::Arc;

use rccars_formats::scene::Scene;
use rccars_physics::{Car, CarParams, Track, Vec3};
use rccars_sim::{AddedCar, Race, Seats};

use super::look::{CarLook, Owner};
use super::settings::CarSettings;

use super::shown::{ShownCar, outfit_of, owner_of};
use crate::draw::{Frame, Level, Light, Pass, Purpose, Style, View};
use crate::effects::{CarMotion, SpriteSink, Surroundings, TrailSettings};
use crate::loader::Loader;
use crate::math::{Random, ramp};
use crate::model::Appearance;
use crate::shade::{BrightnessModel, SUNLIT, enhanced_light};
use crate::spot::Spots;
use crate::viewer::{ViewContext, Viewers};
use crate::{Scenery, ViewOptions};

const GHOST_OPACITY: f32 = 0.4;
/// A car's antenna and hanging wheels reach no further beyond its saved pose, in metres.
const CULLING_MARGIN: f32 = 0.4;
/// A player's car in the air looks for a lightmap from this far above its origin, and this far
/// down, in metres.
const PROBE_START: f32 = 0.01;
const PROBE_LENGTH: f32 = 1.5;
/// An antenna begins to sway this many metres before its car comes into view or into full detail.
const SWAY_LEAD: f32 = 1.0;
/// A car and its antenna reach about this far from its origin, in metres.
const CAR_RADIUS: f32 = 1.0;
/// In the enhanced style a rival's car fades as it nears the camera. It is invisible at the first
/// distance and solid from the second, in multiples of its radius.
const FADE_RANGE: [f32; 2] = [1.1, 2.4];
/// In the enhanced style, a rival that the sun does not reach has a blob under it within this many metres.
const BLOB_RANGE: f32 = 10.0;

#[derive(Debug)]
pub(crate) struct Fleet {
    settings: CarSettings,
    shading: BrightnessModel,
    /// Further from every eye than this, in metres, a car is fully lit.
    shading_range: f32,
    trails: TrailSettings,
    /// One entry for each of the [`Race::cars`].
    cars: Vec<ShownCar>,
    /// A separate generator for the enhanced effects, so that the original's effects are the same
    /// in both styles.
    enhanced_random: Random,
    /// The cars' scene, which is kept if there is a ghost. A ghost changes to the car of each new
    /// best lap, and reading the scene then would stall a frame.
    scene: Option<Arc<Scene>>,
}

impl Fleet {
    pub(crate) fn load(
        race: &Race,
        seats: &Seats,
        scene: &Arc<Scene>,
        loader: &mut Loader<'_>,
    ) -> Self {
        let settings = CarSettings::load(loader);
        let mut sliders = loader.sliders("car_lmshd");
        let rate = sliders.number("alphavel", 127) / 100.0;
        let tolerance = sliders.number("deltaalpha", 5) / 100.0;
        let shading_range = sliders.number("maxdist", 25);
        let mut cars = Vec::new();
        for (index, car) in race.cars().iter().enumerate() {
            let owner = owner_of(car, seats.contains(&index));
            let scene = car.added().map_or(&**scene, AddedCar::scene);
            let look = CarLook::load(scene, &settings, outfit_of(car), owner, loader);
            cars.push(ShownCar::new(car, owner, look, loader));
        }
        Self {
            settings,
            shading: BrightnessModel::load("light_car", rate, tolerance, loader),
            shading_range,
            trails: TrailSettings::load(loader),
            enhanced_random: Random::new(!race.setup().seed),
            scene: cars
                .iter()
                .any(|car| car.owner == Owner::Ghost)
                .then(|| Arc::clone(scene)),
            cars,
        }
    }

    /// The unit vector towards the light on the cars.
    pub(crate) fn light_direction(&self) -> Vec3 {
        self.settings.light_direction
    }

    /// Remakes the models of any car whose paint or parts have changed.
    pub(crate) fn refit(&mut self, race: &Race, loader: &mut Loader<'_>) {
        for (shown, car) in self
            .cars
            .iter_mut()
            .zip(race.cars())
            .filter(|(shown, car)| shown.look.outfit != outfit_of(car))
        {
            let outfit = outfit_of(car);
            if let Some(added) = car.added() {
                shown.look =
                    CarLook::load(added.scene(), &self.settings, outfit, shown.owner, loader);
                continue;
            }
            let scene = self.scene.clone().or_else(|| {
                let scene = loader
                    .install
                    .parse(CarParams::SCENE, Scene::parse)
                    .map(Arc::new);
                loader.warnings.or_warn(scene, "the car keeps its looks")
            });
            match scene {
                Some(scene) => {
                    shown.look = CarLook::load(&scene, &self.settings, outfit, shown.owner, loader)
                }
                None => shown.look.outfit = outfit,
            }
        }
    }

    /// Gives the cars in `seats` a shadow and a full trail, and takes those from the others. The
    /// models stay, so only a car that was loaded for a seat gathers dirt.
    pub(crate) fn set_seats(&mut self, race: &Race, seats: &Seats, loader: &mut Loader<'_>) {
        for (index, (shown, car)) in self.cars.iter_mut().zip(race.cars()).enumerate() {
            let owner = owner_of(car, seats.contains(&index));
            if owner != shown.owner {
                let mut reseated = ShownCar::new(car, owner, shown.look.clone(), loader);
                reseated.brightness = shown.brightness;
                reseated.retired_look = shown.retired_look.take();
                *shown = reseated;
            }
        }
    }

    /// Removes every effect, for a new race.
    pub(crate) fn clear(&mut self) {
        for car in &mut self.cars {
            car.clear();
        }
    }

    pub(crate) fn tick(
        &mut self,
        race: &Race,
        viewers: &Viewers,
        options: &ViewOptions,
        random: &mut Random,
    ) {
        let track = race.assets().track();
        for (shown, car) in self.cars.iter_mut().zip(race.cars()) {
            let distance = viewers.distance(car.car().origin());
            let sways = self.settings.detail_at(distance - SWAY_LEAD) == 0
                && viewers.may_see(car.car().origin(), CAR_RADIUS + SWAY_LEAD);
            shown.tick(car, track, sways);
            let Some(trail) = &mut shown.trail else {
                continue;
            };
            if car.was_moved() || car.is_retired() {
                trail.interrupt();
                shown.enhanced_trail.clear();
            }
            let motion = CarMotion::of(car.car(), &shown.look, track);
            trail.tick(
                &self.trails,
                &motion,
                |point| viewers.distance(point),
                random,
            );
            if options.style == Style::Enhanced {
                let surroundings = Surroundings {
                    distance,
                    brightness: shown.brightness.unwrap_or(1.0).min(1.0),
                    is_sparse: !options.effects.soft_edges,
                };
                shown.enhanced_trail.tick(
                    &self.trails,
                    &motion,
                    surroundings,
                    &mut self.enhanced_random,
                );
            } else {
                shown.enhanced_trail.clear();
            }
        }
    }

    /// How hard a car is boosting, smoothed, from 0 to 1.
    pub(crate) fn rush(&self, car: usize, blend: f32) -> f32 {
        self.cars
            .get(car)
            .map_or(0.0, |shown| shown.enhanced_trail.rush(blend))
    }

    /// Moves each car's brightness on by a tick, or with `at_once` all the way.
    pub(crate) fn shade(
        &mut self,
        race: &Race,
        scenery: &Scenery,
        viewers: &Viewers,
        at_once: bool,
    ) {
        for (shown, car) in self.cars.iter_mut().zip(race.cars()) {
            if viewers.distance(car.car().origin()) > self.shading_range {
                shown.brightness = None;
            } else if let Some(grey) =
                lightmap_under(car.car(), shown.owner, race.assets().track(), scenery)
            {
                let target = self.shading.target(grey);
                let before = shown.brightness.filter(|_| !at_once && !car.was_moved());
                shown.brightness = Some(
                    before.map_or(target, |brightness| self.shading.follow(brightness, target)),
                );
            }
        }
    }

    pub(crate) fn preload(&self, frame: &mut Frame) {
        for car in &self.cars {
            car.look.preload(frame);
            if let Some(shadow) = &car.shadow {
                frame.preload(&shadow.material);
            }
        }
        for material in self.trails.materials() {
            frame.preload(material);
        }
    }

    /// Draws what the cars leave on the ground and the water: blobs, tracks and wakes.
    pub(crate) fn draw_marks(
        &self,
        view: &mut View,
        context: &ViewContext,
        race: &Race,
        spots: &mut Spots<'_>,
    ) {
        for (shown, car) in self
            .cars
            .iter()
            .zip(race.cars())
            .filter(|(_, car)| car.is_visible())
        {
            let pose = car.pose(context.blend);
            if let Some(trail) = &shown.trail {
                trail.draw(
                    &self.trails,
                    view,
                    context,
                    shown.look.outfit.upgrades.tyres,
                    pose.translation.vector - car.car().origin(),
                );
            }
            let has_blob = shown.owner == Owner::Seat
                || (context.style == Style::Enhanced
                    && shown
                        .brightness
                        .is_some_and(|brightness| brightness < SUNLIT)
                    && context.distance(pose.translation.vector) < BLOB_RANGE);
            if let Some(shadow) = shown
                .shadow
                .as_ref()
                .filter(|_| has_blob && shown.retired_look.is_none())
            {
                spots.draw(view, &shadow.material, [shadow.under(&pose)]);
            }
        }
    }

    pub(crate) fn draw(
        &self,
        view: &mut View,
        context: &ViewContext,
        race: &Race,
        options: &ViewOptions,
    ) {
        let is_main = view.purpose() == Purpose::Main;
        for (index, (shown, car)) in self.cars.iter().zip(race.cars()).enumerate() {
            // A see-through car casts no shadow and has no reflection.
            let is_hidden = if is_main {
                context.hidden_car == Some(index)
            } else {
                shown.is_see_through()
            };
            let Some(model) = shown
                .look
                .model()
                .filter(|_| car.is_visible() && !is_hidden)
            else {
                continue;
            };
            let pose = car.pose(context.blend);
            let transform = pose.to_homogeneous();
            let (centre, radius) = model.sphere(&transform);
            if !context.sees(centre, radius + CULLING_MARGIN) {
                continue;
            }

            let distance = context.distance(pose.translation.vector);
            let detail = options
                .car_detail
                .unwrap_or(self.settings.detail_at(distance));
            let brightness = options.car_brightness.or(shown.brightness).unwrap_or(1.0);
            let reflects = context.quality.scene >= Level::Medium;
            let mut appearance = Appearance {
                light: self.light(shown, brightness, detail, context),
                reflection: if reflects { brightness.min(1.0) } else { 0.0 },
                dirt: shown.trail.as_ref().map_or(0.0, |trail| trail.dirt()),
                sphere: Some((centre, radius + CULLING_MARGIN)),
                ..Appearance::new(Pass::Cars, transform)
            };
            if shown.is_see_through() {
                appearance.pass = Pass::Translucent;
                appearance.opacity = GHOST_OPACITY;
            }
            let is_rival = context.own_car.is_some_and(|own| own != index);
            if is_rival && is_main && context.style == Style::Enhanced && view.focus.is_none() {
                let radii = (centre - context.eye).norm() / radius;
                appearance.opacity *= ramp(FADE_RANGE[0], FADE_RANGE[1], radii);
            }
            shown.draw(
                view,
                context.blend,
                detail,
                options.swaying_antennas,
                &appearance,
            );
        }
    }

    /// The light on a car that is drawn at this level of `detail`.
    fn light(
        &self,
        shown: &ShownCar,
        brightness: f32,
        detail: usize,
        context: &ViewContext,
    ) -> Light {
        // An added car always gets directional light. Its textures have no shading painted in, so it would
        // look flat without.
        let is_unlit = (context.quality.scene < Level::Medium || detail > 0)
            && shown.look.outfit.added.is_none();
        match context.style {
            Style::Enhanced => enhanced_light(brightness),
            Style::Original if is_unlit => Light::even(1.0),
            Style::Original => self.settings.light(brightness),
        }
    }

    pub(crate) fn draw_particles(&self, sink: &mut SpriteSink<'_>) {
        for (index, car) in self.cars.iter().enumerate() {
            if let Some(trail) = &car.trail {
                trail.draw_particles(&self.trails, sink);
            }
            if sink.context.style == Style::Enhanced {
                car.enhanced_trail
                    .draw(sink.context.own_car == Some(index), sink);
            }
        }
    }
}

/// The mean grey under the four outer wheels, out of 255.
fn lightmap_under(car: &Car, owner: Owner, track: &Track, scenery: &Scenery) -> Option<f32> {
    let greys = car.wheels().iter().take(4).filter_map(|wheel| {
        wheel
            .contact
            .and_then(|touch| scenery.lightmap_at(touch.triangle, touch.point))
    });
    let (sum, count) = greys.fold((0.0, 0.0), |(sum, count), grey| (sum + grey, count + 1.0));
    if count > 0.0 {
        return Some(sum / count);
    }
    if owner != Owner::Seat {
        return None;
    }
    let below = track.cast(
        car.origin() + Vec3::y() * PROBE_START,
        -Vec3::y(),
        PROBE_LENGTH,
    )?;
    scenery.lightmap_at(below.triangle, below.point)
}
