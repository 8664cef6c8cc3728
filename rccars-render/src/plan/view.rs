//! One camera's draws, in order.

use rccars_fx::draw::{Blend, Draw, Geometry, Purpose, View};

use super::{Area, Planner, Step, ViewUniform};
use crate::Section;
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
                uniform: self.plan.stream.push(&[uniform]),
                offsets: self.write_view(view, frame.effects.is_some()),
            };
            self.plan.views.push(written);
        }
    }

    pub(crate) fn write_view(&mut self, view: &View, is_enhanced: bool) -> ViewOffsets {
        let stream = &mut self.plan.stream;
        let offsets = ViewOffsets {
            vertices: stream.push(view.vertices()),
            indices: stream.push(view.indices()),
            sprites: stream.push(view.sprites()),
            bones: stream.push::<f32>(&[]),
            is_enhanced,
        };
        for bone in view.bones() {
            stream.extend(bone.as_slice());
        }
        offsets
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
        self.plan.order.clear();
        self.plan
            .order
            .extend((0..draws.len()).filter(|&index| wanted(&draws[index])));
        self.plan.order.sort_unstable_by(|&a, &b| {
            let layer = |draw: &Draw| (draw.pass, !is_opaque(draw));
            let farther_first = draws[b].distance.total_cmp(&draws[a].distance);
            layer(&draws[a])
                .cmp(&layer(&draws[b]))
                .then(farther_first)
                .then(a.cmp(&b))
        });

        let mut pass = None;
        for position in 0..self.plan.order.len() {
            let draw = &draws[self.plan.order[position]];
            if is_timed && pass.replace(draw.pass) != Some(draw.pass) {
                self.enter(Section::Pass(draw.pass));
            }
            self.geometry(view, offsets, draw)?;
        }
        Ok(())
    }
}

pub(crate) fn is_opaque(draw: &Draw) -> bool {
    match &draw.geometry {
        Geometry::Mesh { material, .. } | Geometry::Batch { material, .. } => {
            material.blend == Blend::Opaque
        }
        _ => false,
    }
}
