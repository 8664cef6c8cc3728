//! One car's models, in its paint and with its parts fitted.

mod assembler;

use nalgebra::Isometry3;
use rccars_formats::Warnings;
use rccars_formats::catalog::CarInfo;
use rccars_formats::scene::Scene;
use rccars_physics::car::{antenna_mount, find_part};
use rccars_physics::{Bounds, CarParams, Vec3};
use rccars_sim::PAINTS;

use self::assembler::Assembler;
use super::Outfit;
use super::added_rig::AddedRig;
use super::antenna::{Antenna, AntennaPose};
use super::rig::{Rig, Stance};
use super::settings::{CarSettings, Linkage};
use crate::draw::{Frame, View};
use crate::loader::Loader;
use crate::math::unit_or;
use crate::model::{Appearance, MeshFinish, Model, ModelBuilder, TextureSwap, is_drawn};

/// How much an added car shines, relative to a retail body. It is less, so that the car keeps the
/// colours that its maker chose.
const ADDED_SHINE: f32 = 0.4;

/// Whose car it is, which decides how much of it is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    /// A player who sits at this machine. The car has a shadow, gathers dirt and leaves every trail.
    Seat,
    /// An opponent, or a player at another machine.
    Rival,
    Ghost,
}

/// One level of detail.
#[derive(Debug, Clone)]
struct Body {
    model: Model,
    /// The antenna as modelled, where a swaying one may replace it.
    rigid_antenna: Model,
    rig: AnyRig,
}

#[derive(Debug, Clone)]
enum AnyRig {
    Retail(Rig),
    Added(AddedRig),
}

#[derive(Debug, Clone)]
pub(crate) struct CarLook {
    pub(crate) outfit: Outfit,
    /// The full model, then the reduced ones. Where one is missing, the one before it is drawn.
    bodies: [Option<Body>; 3],
    pub(super) antenna: Option<Antenna>,
    /// The mouth of the exhaust and the way it points, in the model.
    pub(crate) exhaust: Option<[Vec3; 2]>,
}

impl CarLook {
    /// `scene` is that of the three retail cars, or for an added car its own.
    pub(crate) fn load(
        scene: &Scene,
        settings: &CarSettings,
        outfit: Outfit,
        owner: Owner,
        loader: &mut Loader<'_>,
    ) -> Self {
        let look = match outfit.added {
            Some(_) => Self::of_added_car(scene, settings, outfit, loader),
            None => Self::of_retail_car(scene, settings, outfit, owner, loader),
        };
        match owner {
            Owner::Seat | Owner::Rival => look,
            Owner::Ghost => look.see_through(),
        }
    }

    /// The same car with every part blended, so that it can be drawn faint.
    pub(crate) fn see_through(mut self) -> Self {
        for body in self.bodies.iter_mut().flatten() {
            body.model.make_see_through();
            body.rigid_antenna.make_see_through();
        }
        if let Some(antenna) = &mut self.antenna {
            antenna.model.make_see_through();
        }
        self
    }

    fn of_retail_car(
        scene: &Scene,
        settings: &CarSettings,
        outfit: Outfit,
        owner: Owner,
        loader: &mut Loader<'_>,
    ) -> Self {
        let name = outfit.model.model_name();
        let assembler = Assembler {
            scene,
            outfit,
            owner,
            reflections: settings.reflections,
            linkage: Linkage::load(outfit.model, loader),

            fitted: outfit.fitted_parts(),
        };
        let [full, reduced, plainest] =
            ["", "LOD1", "LOD2"].map(|suffix| scene.model(&format!("{name}{suffix}")));
        let bodies =
            [(&full, true), (&reduced, false), (&plainest, false)].map(|(source, is_full)| {
                Some(assembler.body(source.as_ref()?, is_full, loader))
                    .filter(|body| !body.model.is_empty())
            });
        let antenna = full.as_ref().and_then(antenna_mount).and_then(|mount| {
            Antenna::load(
                scene,
                outfit.model,
                mount,
                |model, index| assembler.finish(model, index),
                loader,
            )
        });
        let exhaust = full.as_ref().and_then(|model| {
            let mouth =
                &model.meshes[find_part(model, &format!("{}_end", assembler.fitted[0]))?].world;
            mouth.is_finite().then(|| {
                [
                    mouth.position().into(),
                    unit_or(mouth.axes()[2].into(), -Vec3::z()),
                ]
            })
        });
        let look = Self {
            outfit,
            bodies,
            antenna,
            exhaust,
        };
        look.warn_of_missing_parts(loader.warnings);
        look
    }

    /// An added car has one level of detail, no antenna and no parts to fit.
    fn of_added_car(
        scene: &Scene,
        settings: &CarSettings,
        outfit: Outfit,
        loader: &mut Loader<'_>,
    ) -> Self {
        let body = scene.models().first().map(|source| {
            let rig = AddedRig::new(source);
            let mut builder = ModelBuilder::new(scene);
            for (index, mesh) in source
                .meshes
                .iter()
                .enumerate()
                .filter(|(_, mesh)| is_drawn(mesh))
            {
                let finish = MeshFinish {
                    reflection: (rig.bone(index) == 0)
                        .then_some(ADDED_SHINE * settings.reflections.body),
                    is_solid: false,
                };
                builder.add_rigid(mesh, rig.bone(index), finish);
            }
            let has_texture =
                |name: &String| source.textures().any(|texture| texture.name() == name);
            let paints: Vec<_> = (0..PAINTS)
                .map(CarInfo::paint_texture)
                .take_while(has_texture)
                .collect();
            let swap = |declared: &str| {
                (paints.first()? == declared)
                    .then(|| TextureSwap::new(&paints[usize::from(outfit.paint) % paints.len()]))
            };
            Body {
                model: builder.build(source.name(), swap, loader),
                rigid_antenna: ModelBuilder::new(scene).build(source.name(), |_| None, loader),
                rig: AnyRig::Added(rig),
            }
        });
        let exhaust = body.as_ref().map(|body| {
            let Bounds { min, max } = body.model.bounds;
            [Vec3::new(0.0, max.y / 4.0, min.z), -Vec3::z()]
        });
        Self {
            outfit,
            bodies: [body, None, None],
            antenna: None,
            exhaust,
        }
    }

    /// Warns of each part that was not found. The retail nodes' names are known only at second
    /// hand, so a wrong one must not pass silently.
    fn warn_of_missing_parts(&self, warnings: &mut Warnings) {
        let scene = CarParams::SCENE;
        let name = self.outfit.model.model_name();
        let mut lacks = |what: &str, so: &str| {
            warnings.warn(format_args!("{scene}: {name} has no {what}; {so}"))
        };
        let Some(body) = &self.bodies[0] else {
            return lacks("visible mesh", "it is not drawn");
        };
        let AnyRig::Retail(rig) = &body.rig else {
            return;
        };
        for part in &rig.missing {
            lacks(
                &format!("node `{part}`"),
                "that part of its suspension stays still",
            );
        }
        if self.antenna.is_none() {
            lacks(
                &format!("node `ANTENNA`, or no model `{name}Antenna` with three joints"),
                "its antenna does not sway",
            );
        }
        if self.exhaust.is_none() {
            let [booster, _] = self.outfit.fitted_parts();
            lacks(&format!("node `{booster}_end`"), "it gives no smoke");
        }
    }

    /// The full model, without its antenna.
    pub(crate) fn model(&self) -> Option<&Model> {
        self.bodies[0].as_ref().map(|body| &body.model)
    }

    /// Around the full model as it was saved, with either antenna.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let body = self.bodies[0].as_ref()?;
        let tip = self
            .antenna
            .as_ref()
            .map(|antenna| antenna.mount + Vec3::y() * antenna.model.bounds.max.y);
        Some(
            body.model
                .bounds
                .union(body.rigid_antenna.bounds)
                .union(Bounds::of(tip)),
        )
    }

    /// The antenna of a car that stands still.
    pub(crate) fn antenna_at_rest(&self) -> Option<AntennaPose> {
        let antenna = self.antenna.as_ref()?;
        Some(antenna.pose(&antenna.straight(&Isometry3::identity(), Vec3::zeros())))
    }

    pub(crate) fn preload(&self, frame: &mut Frame) {
        for body in self.bodies.iter().flatten() {
            body.model.preload(frame, true);
            body.rigid_antenna.preload(frame, true);
        }
        if let Some(antenna) = &self.antenna {
            antenna.model.preload(frame, true);
        }
    }

    /// The level of detail that is drawn when `detail` is asked for, and its body.
    fn body_for(&self, detail: usize) -> Option<(usize, &Body)> {
        let levels = 0..=detail.min(self.bodies.len() - 1);
        levels
            .rev()
            .find_map(|level| Some((level, self.bodies[level].as_ref()?)))
    }

    /// Whether the antenna can sway at this level of `detail`. The reduced models have a rigid one.
    pub(super) fn has_swaying_antenna(&self, detail: usize) -> bool {
        self.antenna.is_some() && matches!(self.body_for(detail), Some((0, _)))
    }

    /// Draws level `detail`, 0 being the full model. Without a pose the antenna is rigid.
    pub(crate) fn draw(
        &self,
        view: &mut View,
        detail: usize,
        stance: &Stance,
        antenna: Option<&AntennaPose>,
        appearance: &Appearance,
    ) {
        let Some((detail, body)) = self.body_for(detail) else {
            return;
        };
        let bones = match &body.rig {
            AnyRig::Retail(rig) => rig.pose(stance),
            AnyRig::Added(rig) => rig.pose(stance),
        };
        let appearance = Appearance {
            bones: Some(view.add_bones(bones)),
            ..*appearance
        };
        body.model.draw(view, &appearance);
        match (&self.antenna, antenna) {
            (Some(antenna), Some(pose)) if detail == 0 => antenna.draw(view, pose, &appearance),
            _ => body.rigid_antenna.draw(view, &appearance),
        }
    }
}

#[cfg(test)]
mod tests;
