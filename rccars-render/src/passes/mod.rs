//! From a frame to commands, in two steps.
//!
//! The [`Planner`] does all that can fail: it uploads, builds pipelines and lays the frame's data
//! out in one stream. The [`Recorder`] then plays its [`Plan`] into a command buffer. Each kind of
//! geometry has a module that adds its methods to the planner.

mod area;
mod canvas;
mod patches;
mod plan;
mod record;
mod sea;
mod sprites;
mod surface;
mod view;

use rccars_fx::draw::{Blend, FogMode, Frame};

use self::area::Area;
pub(crate) use self::patches::Patch;
pub(crate) use self::plan::Plan;
use self::plan::{Call, Constants, Shape, Step};
pub(crate) use self::record::Recorder;
use crate::Section;
use crate::assets::{Assets, Slot, Slots};
use crate::error::Result;
use crate::pipelines::{PipelineKey, Pipelines};
use crate::profiler::Profiler;
use crate::shaders::Shader;
use crate::targets::Targets;
use crate::vulkan::Bindings;

/// What planning one frame needs.
pub(crate) struct Planner<'a> {
    pub(crate) plan: &'a mut Plan,
    pub(crate) assets: &'a mut Assets,
    pub(crate) pipelines: &'a mut Pipelines,
    pub(crate) bindings: &'a mut Bindings,
    pub(crate) targets: &'a Targets,
    pub(crate) profiler: Option<&'a mut Profiler>,
    pub(crate) frame_size: [u32; 2],
    pub(crate) sea_spacing: f32,
}

impl Planner<'_> {
    pub(crate) fn plan(mut self, frame: &Frame) -> Result<()> {
        self.plan.clear();
        self.enter(Section::Prepare);
        if !frame.preloads().is_empty() {
            self.preload(frame)?;
        }

        let world_size = self.targets.world().size();
        for (index, view) in frame.views().iter().enumerate() {
            let Some(area) = Area::of_view(view.viewport, self.frame_size, world_size) else {
                continue;
            };
            self.enter(Section::Prepare);
            if index == 0 && area.covers(world_size) {
                self.plan.background = view.fog.colour;
            } else {
                self.plan
                    .steps
                    .push(Step::Clear(area.scissor, Some(view.fog.colour)));
            }
            self.view(view, area, true)?;
        }

        self.enter(Section::Canvas);
        self.canvas(frame)?;
        self.enter(Section::Finish);
        Ok(())
    }

    fn preload(&mut self, frame: &Frame) -> Result<()> {
        self.preload_materials(frame.preloads())?;
        self.assets
            .preload(frame.texture_preloads().iter().filter_map(Slot::flat))?;
        for mesh in frame.mesh_preloads() {
            self.assets.mesh(mesh)?;
        }
        for shader in [Shader::Sprite, Shader::Sea, Shader::Canvas] {
            self.pipeline(PipelineKey::two_sided(shader, Blend::Alpha))?;
        }
        // The sun's flare is added to the picture.
        self.pipeline(PipelineKey::two_sided(Shader::Canvas, Blend::Add))?;
        Ok(())
    }

    fn enter(&mut self, section: Section) {
        if let Some(profiler) = &mut self.profiler {
            profiler.work_on(Some(section));
            self.plan.steps.push(Step::Enter(section));
        }
    }

    fn pipeline(&mut self, key: PipelineKey) -> Result<ash::vk::Pipeline> {
        self.pipelines
            .get(key, self.bindings, &self.targets.picture)
    }

    fn call(
        &mut self,
        key: PipelineKey,
        slots: &Slots<'_>,
        constants: Constants,
        shape: Shape,
    ) -> Result<()> {
        if shape.triangles() > 0 {
            let pipeline = self.pipeline(key)?;
            let textures = self.assets.texture_set(self.bindings, slots)?;
            self.plan.steps.push(Step::Draw(Call {
                pipeline,
                textures,
                constants,
                shape,
            }));
        }
        Ok(())
    }
}

/// As the shaders number the modes.
fn fog_code(mode: FogMode) -> u32 {
    match mode {
        FogMode::Off => 1,
        FogMode::Grey => 2,
        FogMode::Half => 3,
        FogMode::Black => 4,
        _ => 0,
    }
}
