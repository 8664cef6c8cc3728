//! One camera's draws, in order.

use rccars_fx::draw::{Blend, Draw, Geometry, Pass, Purpose, View};

use super::{Area, Planner, Step, ViewUniform};
use crate::Section;
use crate::assets::BoundMaterial;
use crate::error::Result;

/// Where a view's lists lie in the stream, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct ViewOffsets {
    pub(crate) vertices: usize,
    pub(crate) indices: usize,
    pub(crate) bones: usize,
    pub(crate) sprites: usize,
    /// Whether it is drawn in the enhanced style. An inset never is.
    pub(crate) is_enhanced: bool,
}

/// A view of the world in the stream.
#[derive(Clone, Copy)]
pub(crate) struct WrittenView {
    pub(crate) offsets: ViewOffsets,
    pub(crate) uniform: usize,
}

/// A draw's place in its view, packed for a quick sort: by layer, then opaque before blended, then far
/// to near, then by the first draw of its group, then in the order added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DrawOrder(u128);

impl DrawOrder {
    fn of(draw: &Draw, first_of_group: usize, index: usize) -> Self {
        // The bits of floats that are not negative are in the same order as their values.
        let nearness = !draw.distance.max(0.0).abs().to_bits();
        Self(
            (draw.pass as u128) << 97
                | u128::from(!is_opaque(draw)) << 96
                | u128::from(nearness) << 64
                | (first_of_group as u128) << 32
                | index as u128,
        )
    }

    fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Planner<'_> {
    /// Writes the views of the world to the stream, where every pass finds them.
    pub(super) fn write_views(&mut self) {
        let frame = self.frame;
        for (index, view) in frame.views().iter().enumerate() {
            let mut uniform = ViewUniform::new(view, frame.size());
            if let Some(effects) = frame.effects {
                uniform.shadows = self.shadow_uniform(index, &view.camera);
                if effects.soft_edges {
                    uniform.inputs |= ViewUniform::HAS_DEPTH;
                }
                for side in frame.side_views(index).filter(|_| effects.reflections) {
                    if let Purpose::Mirror { level } = side.purpose() {
                        uniform.inputs |= ViewUniform::HAS_MIRROR;
                        uniform.mirror_level = level;
                    }
                }
            }
            let written = WrittenView {
                uniform: self.stream.push(&[uniform]),
                offsets: self.write_view(view, frame.effects.is_some()),
            };
            self.plan.views.push(written);
        }
    }

    pub(crate) fn write_view(&mut self, view: &View, is_enhanced: bool) -> ViewOffsets {
        let bones = self.stream.align();
        for bone in view.bones() {
            self.stream.extend(&bone.data.0);
        }
        ViewOffsets {
            vertices: self.stream.push(view.vertices()),
            indices: self.stream.push(view.indices()),
            sprites: self.stream.push(view.sprites()),
            bones,
            is_enhanced,
        }
    }

    /// Directs the draws that follow to the view's part of the target, with the uniform at this
    /// offset. `None` if the view lies outside the target.
    pub(crate) fn bind_view(&mut self, view: &View, uniform: usize) -> Option<Area> {
        let area = Area::of_view(view.viewport, self.frame.size(), self.target.size())?;
        self.plan
            .steps
            .extend([Step::SetArea(area), Step::SetView(uniform)]);
        Some(area)
    }

    /// Draws those of a view's draws that are `wanted`. With `is_timed` each layer is a section of its own.
    pub(crate) fn draws(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        is_timed: bool,
        wanted: impl Fn(&Draw) -> bool,
    ) -> Result<()> {
        let draws = view.draws();
        self.plan.materials.clear();
        // Each lookup of a material misses the cache. In a short loop like this, the misses overlap.
        for draw in draws {
            let mut bound = BoundMaterial::default();
            if wanted(draw) {
                bound = self.material_of(draw)?;
            }
            self.plan.materials.push(bound);
        }
        self.sort(view, wanted);

        let mut pass = None;
        for position in 0..self.plan.order.len() {
            let index = self.plan.order[position].index();
            let draw = &draws[index];
            if is_timed && pass.replace(draw.pass) != Some(draw.pass) {
                self.enter(Section::Pass(draw.pass));
            }
            self.geometry(view, offsets, draw, self.plan.materials[index])?;
        }
        Ok(())
    }

    /// Puts the `wanted` draws in order, once their materials are known.
    fn sort(&mut self, view: &View, wanted: impl Fn(&Draw) -> bool) {
        let plan = &mut *self.plan;
        plan.order.clear();
        plan.first_with_textures.clear();
        let draws = view.draws().iter().enumerate();
        for (index, draw) in draws.filter(|(_, draw)| wanted(draw)) {
            let first_of_group = if is_grouped(draw) {
                let textures = plan.materials[index].textures;
                *plan.first_with_textures.entry(textures).or_insert(index)
            } else {
                index
            };
            plan.order.push(DrawOrder::of(draw, first_of_group, index));
        }
        plan.order.sort_unstable();
    }
}

/// Models share textures, which are bound once if their draws go together. A cut-out keeps its place,
/// because it may be a sticker that lies in the plane of an earlier part.
fn is_grouped(draw: &Draw) -> bool {
    let Geometry::Mesh { material, .. } = &draw.geometry else {
        return false;
    };
    matches!(draw.pass, Pass::Objects | Pass::Cars)
        && material.blend == Blend::Opaque
        && material.alpha_cutoff == 0.0
}

pub(crate) fn is_opaque(draw: &Draw) -> bool {
    match &draw.geometry {
        Geometry::Mesh { material, .. } | Geometry::Batch { material, .. } => {
            material.blend == Blend::Opaque
        }
        Geometry::Sprites { .. } | Geometry::Sea { .. } => false,
    }
}
