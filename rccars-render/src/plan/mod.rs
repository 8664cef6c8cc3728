//! From a frame to commands, in two steps.
//!
//! The [`Planner`] does all that can fail: it uploads, builds pipelines and lays the frame's data
//! out in one stream. The [`Recorder`] then plays its [`Plan`] into a command buffer. Each
//! [pass](crate::passes) and each kind of [geometry](crate::geometry) adds its methods to the planner.

mod area;
mod record;
mod screen;
mod steps;
mod stream;
mod uniform;
mod view;

use ash::vk;
use rccars_fx::draw::Frame;

pub(crate) use self::area::Area;
pub(crate) use self::record::Recorder;
pub(crate) use self::steps::{
    BufferOffset, DrawCall, DrawRange, Plan, PushConstants, Step, within,
};
pub(crate) use self::stream::Stream;
pub(crate) use self::uniform::{ShadowUniform, ViewUniform, affine_rows};
pub(crate) use self::view::{ViewOffsets, WrittenView, is_opaque};
use crate::Section;
use crate::assets::{Assets, TextureSlots};
use crate::error::Result;
use crate::pipelines::{PipelineKey, Pipelines};
use crate::profiler::Profiler;
use crate::targets::Targets;
use crate::vulkan::{Bindings, Target};

/// What planning one frame needs.
pub(crate) struct Planner<'a> {
    pub(crate) frame: &'a Frame,
    pub(crate) plan: &'a mut Plan,
    pub(crate) stream: Stream<'a>,
    pub(crate) assets: &'a mut Assets,
    pub(crate) pipelines: &'a mut Pipelines,
    pub(crate) bindings: &'a mut Bindings,
    pub(crate) targets: &'a Targets,
    /// The target that is being drawn to.
    pub(crate) target: &'a Target,
    pub(crate) profiler: Option<&'a mut Profiler>,
    pub(crate) sea_spacing: f32,
}

impl<'a> Planner<'a> {
    /// Plans the frame, and returns the size that its stream needs, in bytes. The plan is of no use if the
    /// stream's buffer is smaller than that.
    pub(crate) fn plan(mut self) -> Result<usize> {
        self.plan.clear();
        self.enter(Section::Prepare);
        if !self.frame.preloads().is_empty() {
            self.preload()?;
        }
        self.write_views();
        self.passes()?;
        self.enter(Section::Finish);
        Ok(self.stream.needed_size())
    }

    /// Counts what follows towards `section`.
    pub(crate) fn enter(&mut self, section: Section) {
        if let Some(profiler) = &mut self.profiler {
            profiler.work_on(Some(section));
            self.plan.steps.push(Step::Enter(section));
        }
    }

    /// Ends the last render pass, and begins one that clears `target` to `colour`.
    pub(crate) fn begin(&mut self, section: Section, target: &'a Target, colour: [f32; 3]) {
        self.plan.steps.push(Step::End);
        self.enter(section);
        self.target = target;
        self.plan.steps.push(Step::Begin(target.start(colour)));
    }

    /// The pipeline for `key` on the target that is being drawn to.
    pub(crate) fn pipeline(&mut self, key: PipelineKey) -> Result<vk::Pipeline> {
        self.pipelines.get(key, self.bindings, self.target)
    }

    pub(crate) fn texture_set(&mut self, slots: &TextureSlots<'_>) -> Result<vk::DescriptorSet> {
        self.assets.texture_set(self.bindings, slots)
    }

    /// Draws `range` to the present target, unless it is empty.
    pub(crate) fn add_draw_call(
        &mut self,
        key: PipelineKey,
        textures: vk::DescriptorSet,
        constants: &PushConstants,
        range: DrawRange,
    ) -> Result<()> {
        if range.triangles() > 0 {
            let pipeline = self.pipeline(key)?;
            self.plan.add_call(pipeline, textures, constants, range);
        }
        Ok(())
    }
}
