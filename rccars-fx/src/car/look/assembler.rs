//! Builds a retail car's models from the meshes that its paint and parts show.

use rccars_formats::scene::{self, Mesh, Scene, finest_levels};
use rccars_physics::car::antenna_node;

use super::{AnyRig, Body, Owner};
use crate::car::Outfit;
use crate::car::rig::Rig;
use crate::car::settings::{Linkage, Reflections};
use crate::loader::Loader;
use crate::model::{MeshFinish, ModelBuilder, ancestry, is_drawn, starts_with};

const BODY_NODES: [&str; 2] = ["ENVIR_CAR_BODY_body", "ENVIR_CAR_BODY"];

/// Decides which meshes of a car show, and how.
pub(super) struct Assembler<'a> {
    pub(super) scene: &'a Scene,
    pub(super) outfit: Outfit,
    pub(super) owner: Owner,
    pub(super) reflections: Reflections,
    pub(super) linkage: Linkage,

    pub(super) fitted: [String; 2],
}

impl<'a> Assembler<'a> {
    pub(super) fn body(
        &self,
        source: &scene::Model<'a>,
        is_full: bool,
        loader: &mut Loader<'_>,
    ) -> Body {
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

    pub(super) fn finish(&self, source: &scene::Model<'_>, index: usize) -> MeshFinish {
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
