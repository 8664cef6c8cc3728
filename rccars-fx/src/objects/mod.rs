//! The living world: props, people, animals and road cars, with their footprints and gunfire.

mod model;

use std::sync::Arc;

use rccars_formats::scene::Matrix;
use rccars_physics::{Track, Vec3};
use rccars_sim::world::{self, Figure, Footprint, Kind, Vehicle, WorldEvent};
use rccars_sim::{Race, TICKS_PER_SECOND, heading};

use self::model::{ObjectModel, ObjectModels};
use crate::Scenery;
use crate::draw::{Blend, Frame, Level, Material, View};
use crate::effects::{Decal, Decals, Gunfire, SpriteSink};
use crate::loader::Loader;
use crate::math::Random;
use crate::shade::BrightnessModel;
use crate::spot::{self, Spot, Spots};
use crate::viewer::{ViewContext, Viewers};

/// How fast an object's brightness follows the ground's, per second, and how near it must come.
const SHADING_RATE: f32 = 2.0;
const SHADING_TOLERANCE: f32 = 0.1;
/// The ground is looked for from this far above an object, and this far down, in metres.
const PROBE_START: f32 = 0.1;
const PROBE_LENGTH: f32 = 2.0;
/// A truck reaches about this far from its position, in metres.
const LARGEST_RADIUS: f32 = 5.0;

/// What is kept from tick to tick to draw one figure.
#[derive(Debug)]
struct Shown {
    /// `None` if its scene could not be read.
    model: Option<Arc<ObjectModel>>,
    brightness: f32,
    /// The brightness of the ground where it was last probed, and that place.
    target: f32,
    probed_at: Option<Vec3>,
}

#[derive(Debug)]
pub(crate) struct Objects {
    /// One entry for each of the [`World::figures`](world::World::figures).
    shown: Vec<Shown>,
    shading: BrightnessModel,
    vehicle_shading: BrightnessModel,
    wheel_shadow: Option<Arc<Material>>,
    headlight_glow: Option<Arc<Material>>,
    /// The footprints and the gunfire are loaded only on a track that has someone to make them.
    footprints: Option<Decals>,
    gunfire: Option<Gunfire>,
    /// Scratch space for one pose.
    pose: Vec<Matrix>,
}

impl Objects {
    pub(crate) fn load(race: &Race, loader: &mut Loader<'_>) -> Self {
        let world = race.world();
        let traffic = world.traffic();
        let mut models = ObjectModels::default();
        let shown = with_vehicles(world).map(|(figure, vehicle)| {
            let model = models.of(figure.object(), vehicle.map_or(&[], Vehicle::lamps), loader);
            Shown {
                model: loader.warnings.or_warn(model, "its objects are not drawn"),
                brightness: 1.0,
                target: 1.0,
                probed_at: None,
            }
        });
        let shown = shown.collect();
        let has = |kind| world.figures().any(|figure| figure.object().kind() == kind);
        let any_vehicle = |test: fn(&Vehicle) -> bool| traffic.vehicles().iter().any(test);
        let has_guns = has(Kind::Guard) || any_vehicle(|vehicle| vehicle.gun().is_some());
        let mut spot_material = |is_needed: bool, name, blend| {
            is_needed
                .then(|| spot::material(name, blend, loader))
                .flatten()
        };
        Self {
            shown,
            wheel_shadow: spot_material(
                any_vehicle(|vehicle| vehicle.shadows(1.0).next().is_some()),
                "wheel_shd",
                Blend::Darken,
            ),
            headlight_glow: spot_material(
                any_vehicle(|vehicle| vehicle.glows(1.0).next().is_some()),
                "shex_wht",
                Blend::Add,
            ),
            shading: BrightnessModel::load("light_feat", SHADING_RATE, SHADING_TOLERANCE, loader),
            vehicle_shading: BrightnessModel::load(
                "light_feat",
                SHADING_RATE,
                traffic.settings().shade_tolerance,
                loader,
            ),
            footprints: has(Kind::Person).then(|| Decals::footprints(loader)),
            gunfire: has_guns.then(|| Gunfire::load(race.cars().len(), loader)),
            pose: Vec::with_capacity(
                world
                    .figures()
                    .map(|figure| figure.object().skeleton().bones().len())
                    .max()
                    .unwrap_or(0),
            ),
        }
    }

    /// Removes every effect, for a new race.
    pub(crate) fn clear(&mut self) {
        if let Some(footprints) = &mut self.footprints {
            footprints.clear();
        }
        if let Some(gunfire) = &mut self.gunfire {
            gunfire.clear();
        }
    }

    pub(crate) fn tick(&mut self, race: &Race, random: &mut Random) {
        for event in race.world().events() {
            match (*event, &mut self.footprints, &mut self.gunfire) {
                (WorldEvent::Footprint(print), Some(footprints), _) => {
                    footprints.add(decal_of(&print))
                }
                (WorldEvent::Bullet { point, normal, .. }, _, Some(gunfire)) => {
                    gunfire.add_impact(point, normal, random)
                }
                (
                    WorldEvent::Shot {
                        car,
                        is_first: true,
                        ..
                    },
                    _,
                    Some(gunfire),
                ) => gunfire.start_smoke(car),
                _ => {}
            }
        }
        if let Some(footprints) = &mut self.footprints {
            footprints.tick();
        }
        if let Some(gunfire) = &mut self.gunfire {
            for (index, car) in race.cars().iter().enumerate() {
                let centre = car
                    .car()
                    .pose()
                    .transform_point(&car.car().params().shape.shell.centre().into());
                gunfire.follow(index, centre.coords, car.was_moved());
            }
            gunfire.tick(random);
        }
    }

    /// Moves each object's brightness on by a tick, or with `at_once` all the way.
    pub(crate) fn shade(
        &mut self,
        race: &Race,
        scenery: &Scenery,
        viewers: &Viewers,
        at_once: bool,
    ) {
        let is_everyone_due = at_once || race.ticks().is_multiple_of(TICKS_PER_SECOND);
        for (shown, figure) in self.shown.iter_mut().zip(race.world().figures()) {
            let (shading, is_quick) = match figure.object().kind() {
                Kind::Prop | Kind::Guard => (&self.shading, true),
                Kind::Person => (&self.shading, false),
                Kind::RoadCar => (&self.vehicle_shading, true),
                Kind::Seagull | Kind::Crab | Kind::Spider | Kind::Dog | Kind::Vulture => continue,
            };
            // People, and objects that no camera sees, are probed once a second.
            let position = figure.position();
            if figure.is_visible()
                && shown.probed_at != Some(position)
                && (is_everyone_due || (is_quick && viewers.may_see(position, LARGEST_RADIUS)))
            {
                shown.probed_at = Some(position);
                shown.target = ground_brightness(position, race.assets().track(), scenery, shading)
                    .unwrap_or(shown.target);
            }
            shown.brightness = if at_once {
                shown.target
            } else {
                shading.follow(shown.brightness, shown.target)
            };
        }
    }

    pub(crate) fn preload(&self, frame: &mut Frame) {
        for model in self.shown.iter().flat_map(|shown| &shown.model) {
            model.preload(frame);
        }
        let materials = [
            self.wheel_shadow.as_ref(),
            self.headlight_glow.as_ref(),
            self.footprints.as_ref().and_then(Decals::material),
            self.gunfire.as_ref().and_then(Gunfire::hole_material),
        ];
        for material in materials.into_iter().flatten() {
            frame.preload(material);
        }
    }

    /// `is_shaded` lets objects darken in the track's shadows.
    pub(crate) fn draw(
        &mut self,
        view: &mut View,
        context: &ViewContext,
        race: &Race,
        is_shaded: bool,
    ) {
        for (shown, (figure, vehicle)) in self.shown.iter().zip(with_vehicles(race.world())) {
            if let Some(model) = &shown.model
                && figure.is_visible()
                && vehicle.is_none_or(|vehicle| is_in_range(context, vehicle))
            {
                let brightness = if is_shaded && context.quality.scene >= Level::High {
                    shown.brightness
                } else {
                    1.0
                };
                model.draw(
                    view,
                    context,
                    figure,
                    brightness,
                    vehicle.map_or([0.0; 2], Vehicle::lamp_shift),
                    &mut self.pose,
                );
            }
        }
    }

    /// Draws what they leave on the ground: shadows, glows, footprints and bullet holes.
    pub(crate) fn draw_marks(
        &self,
        view: &mut View,
        context: &ViewContext,
        race: &Race,
        spots: &mut Spots<'_>,
    ) {
        let vehicles = || {
            race.world()
                .traffic()
                .on_the_road()
                .filter(|vehicle| is_in_range(context, vehicle))
        };
        let as_spot = |spot: world::Spot| Spot {
            centre: spot.centre,
            radius: spot.radius,
            axis: spot.forward,
        };
        if let Some(material) = &self.wheel_shadow {
            spots.draw(
                view,
                material,
                vehicles()
                    .flat_map(|vehicle| vehicle.shadows(context.blend))
                    .map(as_spot),
            );
        }
        if let Some(material) = &self.headlight_glow {
            spots.draw(
                view,
                material,
                vehicles()
                    .flat_map(|vehicle| vehicle.glows(context.blend))
                    .map(as_spot),
            );
        }
        if let Some(footprints) = self
            .footprints
            .as_ref()
            .filter(|_| context.quality.effects >= Level::High)
        {
            footprints.draw(view, context);
        }
        if let Some(gunfire) = &self.gunfire {
            gunfire.draw(view, context);
        }
    }

    pub(crate) fn draw_particles(&self, sink: &mut SpriteSink<'_>) {
        if let Some(gunfire) = &self.gunfire {
            gunfire.draw_particles(sink);
        }
    }
}

fn is_in_range(context: &ViewContext, vehicle: &Vehicle) -> bool {
    context.distance(vehicle.figure().position()) <= Vehicle::DRAW_RANGE
}

/// Every figure, with the vehicle that it is, if it is one. Vehicles come last.
fn with_vehicles(world: &world::World) -> impl Iterator<Item = (&Figure, Option<&Vehicle>)> {
    let mut vehicles = world.traffic().vehicles().iter();
    world.figures().map(move |figure| {
        (
            figure,
            (figure.object().kind() == Kind::RoadCar)
                .then(|| vehicles.next())
                .flatten(),
        )
    })
}

/// `None` if there is no ground.
fn ground_brightness(
    position: Vec3,
    track: &Track,
    scenery: &Scenery,
    shading: &BrightnessModel,
) -> Option<f32> {
    let ground = track.cast(
        position + Vec3::y() * PROBE_START,
        -Vec3::y(),
        PROBE_START + PROBE_LENGTH,
    )?;
    Some(
        scenery
            .lightmap_at(ground.triangle, ground.point)
            .map_or(1.0, |grey| shading.target(grey).min(1.0)),
    )
}

fn decal_of(print: &Footprint) -> Decal {
    Decal {
        centre: print.centre,
        axes: sole_axes(print.yaw, print.is_mirrored).map(|axis| axis * print.half_size),
    }
}

/// The ways that u and v run. The toes are at the top of the picture, which shows a left foot.
fn sole_axes(yaw: f32, is_mirrored: bool) -> [Vec3; 2] {
    let left = Vec3::y().cross(&heading(yaw));
    [if is_mirrored { -left } else { left }, -heading(yaw)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footprints_toes_point_ahead_and_the_right_one_is_mirrored() {
        assert_eq!(sole_axes(0.0, false), [Vec3::x(), -Vec3::z()]);
        assert_eq!(sole_axes(0.0, true), [-Vec3::x(), -Vec3::z()]);
    }
}
