//! One car's models, in its paint and with its parts fitted.

use nalgebra::Isometry3;
use rccars_formats::Warnings;
use rccars_formats::catalog::{CarInfo, CarModel, CarName};
use rccars_formats::scene::{self, Mesh, Scene, finest_levels};
use rccars_physics::car::{antenna_mount, antenna_node, find_part};
use rccars_physics::{Bounds, CarParams, Upgrades, Vec3};
use rccars_sim::{PAINTS, PlayerSetup};

use super::added_rig::AddedRig;
use super::antenna::{Antenna, AntennaPose};
use super::rig::{Rig, Stance};
use super::settings::{CarSettings, Linkage, Reflections};
use crate::draw::{Frame, View};
use crate::loader::Loader;
use crate::math::unit_or;
use crate::model::{
    Appearance, MeshFinish, Model, ModelBuilder, TextureSwap, ancestry, is_drawn, starts_with,
};

/// How wide each level's tyres are against the model's.
const TYRE_WIDTHS: [f32; 4] = [0.95, 1.07, 1.25, 1.35];
const LAST_PAINT: u8 = PAINTS - 1;
/// An added car's colours are its maker's, so it shines this share as much as a retail body.
const ADDED_SHINE: f32 = 0.4;
const BODY_NODES: [&str; 2] = ["ENVIR_CAR_BODY_body", "ENVIR_CAR_BODY"];

/// All that decides how a car looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outfit {
    /// Which retail car.
    pub model: CarModel,
    /// The added car that shows in its place.
    pub added: Option<CarName>,
    /// From 0 to 3.
    pub paint: u8,
    /// The exhaust, the compressor and the tyres that show.
    pub upgrades: Upgrades,
}

impl Outfit {
    /// A paint or level that does not exist counts as the last.
    pub fn new(model: CarModel, paint: u8, upgrades: Upgrades) -> Self {
        Self {
            model,
            added: None,
            paint: paint.min(LAST_PAINT),
            upgrades: upgrades.clamped(),
        }
    }

    /// The width of the tyres, relative to the model's.
    pub(crate) fn tyre_width(&self) -> f32 {
        TYRE_WIDTHS[usize::from(self.upgrades.clamped().tyres)]
    }

    /// The texture of this paint or these tyres that replaces one that the model declares.
    fn swap(&self, declared: &str, gets_dirty: bool) -> Option<TextureSwap> {
        if let Some(family) = ["tire2", "tire3"]
            .into_iter()
            .find(|family| starts_with(declared, family))
        {
            return Some(TextureSwap::new(format!(
                "{family}_{}",
                self.upgrades.clamped().tyres + 1
            )));
        }
        let page = ["a", "b"]
            .into_iter()
            .find(|page| starts_with(declared, &format!("car_{page}skin")))?;
        let car = self.model.number();
        let paint = self.paint.min(LAST_PAINT) + 1;
        let dirt_page = if self.model == CarModel::Overkill {
            ""
        } else {
            page
        };
        Some(TextureSwap {
            texture: format!("car_{page}skin{car}{paint}"),
            dirt: gets_dirty
                .then(|| [1, 2].map(|layer| format!("dirt_car{car}_{layer}{dirt_page}"))),
        })
    }

    /// The nodes of the exhaust and the compressor.
    fn fitted_parts(&self) -> [String; 2] {
        let upgrades = self.upgrades.clamped();
        [
            format!("booster_{}", upgrades.booster + 1),
            format!("compressor_{}", upgrades.resonator + 1),
        ]
    }
}

impl From<&PlayerSetup> for Outfit {
    fn from(player: &PlayerSetup) -> Self {
        Self {
            added: player.added,
            ..Self::new(player.model, player.paint, player.upgrades)
        }
    }
}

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

    /// Draws level `detail`, 0 being the full model. Without a pose the antenna is rigid.
    pub(crate) fn draw(
        &self,
        view: &mut View,
        detail: usize,
        stance: &Stance,
        antenna: Option<&AntennaPose>,
        appearance: &Appearance,
    ) {
        let mut bodies = self
            .bodies
            .iter()
            .enumerate()
            .take(detail.saturating_add(1))
            .rev();
        let Some((detail, body)) = bodies.find_map(|(detail, body)| Some((detail, body.as_ref()?)))
        else {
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

/// Decides which meshes of a car show, and how.
struct Assembler<'a> {
    scene: &'a Scene,
    outfit: Outfit,
    owner: Owner,
    reflections: Reflections,
    linkage: Linkage,

    fitted: [String; 2],
}

impl<'a> Assembler<'a> {
    fn body(&self, source: &scene::Model<'a>, is_full: bool, loader: &mut Loader<'_>) -> Body {
        // An oddity of the original: it is the booster that lets wider tyres show.
        let wheel_width = if self.outfit.upgrades.booster > 0 {
            self.outfit.tyre_width()
        } else {
            1.0
        };
        let rig = Rig::new(source, self.outfit.model, &self.linkage, wheel_width);
        let antenna_nodes = antenna_node(source)
            .filter(|_| is_full)
            .map_or(0..0, |node| source.subtree(node));
        let finest = finest_levels(&source.meshes);
        let mut model = ModelBuilder::new(self.scene);
        let mut antenna = ModelBuilder::new(self.scene);
        for (index, mesh) in source.meshes.iter().enumerate() {
            let shows = if is_full {
                is_drawn(mesh)
            } else {
                finest[index] && !mesh.node.has_flag(Mesh::COLLISION_ONLY)
            };
            if shows && (self.is_fitted(source, index) || !is_optional(source, index)) {
                let builder = if antenna_nodes.contains(&index) {
                    &mut antenna
                } else {
                    &mut model
                };
                builder.add_rigid(mesh, rig.bone(index), self.finish(source, index));
            }
        }
        let swap = |declared: &str| self.outfit.swap(declared, self.owner == Owner::Seat);
        let [model, rigid_antenna] =
            [model, antenna].map(|builder| builder.build(source.name(), swap, loader));
        Body {
            model,
            rigid_antenna,
            rig: AnyRig::Retail(rig),
        }
    }

    fn is_fitted(&self, source: &scene::Model<'_>, index: usize) -> bool {
        let is_part = |above: usize| {
            self.fitted
                .iter()
                .any(|part| without_class(source.meshes[above].name()).eq_ignore_ascii_case(part))
        };
        ancestry(&source.meshes, index).any(is_part)
    }

    fn finish(&self, source: &scene::Model<'_>, index: usize) -> MeshFinish {
        let mesh = &source.meshes[index];
        let is_body = || {
            BODY_NODES
                .into_iter()
                .find_map(|name| source.mesh_index(name))
                == Some(index)
        };
        let reflection = match mesh.name() {
            name if name.contains("GRE2") => Some(self.reflections.lamps),
            name if name.contains("GRE1") => Some(self.reflections.glass),
            name if starts_with(name, BODY_NODES[1]) && is_body() => Some(self.reflections.body),
            _ if self.is_fitted(source, index) => Some(self.reflections.upgrades),
            _ => MeshFinish::of(mesh).reflection,
        };
        MeshFinish {
            reflection,
            is_solid: !mesh.node.has_flag(Mesh::ALPHA_BLEND),
        }
    }
}

/// Whether the mesh is among the parts that come with upgrades.
fn is_optional(source: &scene::Model<'_>, index: usize) -> bool {
    let names = || ancestry(&source.meshes, index).map(|node| source.meshes[node].name());
    // The group above the full Hummer's parts has no known name.
    let is_part = |name| {
        without_class(name)
            .rsplit_once('_')
            .is_some_and(|(part, level)| {
                ["booster", "compressor"]
                    .iter()
                    .any(|known| part.eq_ignore_ascii_case(known))
                    && matches!(level, "1" | "2" | "3" | "4")
            })
    };
    names().any(is_part) || names().skip(1).any(|name| starts_with(name, "UPGRADE"))
}

/// A node's name without the suffix that marks it as shiny.
fn without_class(name: &str) -> &str {
    ["_GRE1", "_GRE2", "_GER1"]
        .into_iter()
        .find_map(|class| name.strip_suffix(class))
        .unwrap_or(name)
}

#[cfg(test)]
mod tests;
