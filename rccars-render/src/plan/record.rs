//! Plays a plan into a command buffer, leaving out binds that change nothing.

use ash::vk;

use super::{Call, Constants, Place, Plan, Step};
use crate::profiler::Profiler;
use crate::targets::Targets;
use crate::vulkan::{Commands, StreamBuffer, WindowImage};
use crate::{FrameStats, Section};

#[derive(Default)]
struct Bound {
    pipeline: Option<vk::Pipeline>,
    textures: Option<vk::DescriptorSet>,
    constants: Option<Constants>,
    vertices: Option<Place>,
    indices: Option<Place>,
}

pub(crate) struct Recorder<'a> {
    commands: Commands<'a>,
    stream: &'a StreamBuffer,
    profiler: Option<&'a mut Profiler>,
    bound: Bound,
    stats: FrameStats,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(
        commands: Commands<'a>,
        stream: &'a StreamBuffer,
        profiler: Option<&'a mut Profiler>,
    ) -> Self {
        let stats = FrameStats {
            drawn: true,
            ..FrameStats::default()
        };
        Self {
            commands,
            stream,
            profiler,
            bound: Bound::default(),
            stats,
        }
    }

    pub(crate) fn record(
        mut self,
        plan: &Plan,
        targets: &Targets,
        window: Option<&WindowImage>,
    ) -> FrameStats {
        self.enter(Section::Prepare);
        if let Some((_, inputs)) = &targets.shadows {
            self.commands.bind_inputs(inputs.raw());
        }
        let mut is_drawing = false;
        for step in &plan.steps {
            match step {
                Step::Enter(section) => self.enter(*section),
                Step::End if is_drawing => self.commands.end_target(),
                Step::End => {}
                Step::Begin(start) => {
                    self.commands.begin_target(start);
                    is_drawing = true;
                }
                Step::Clear(area, colour) => self.commands.clear(*area, *colour),
                Step::SetArea(area) => self.commands.set_area(area.viewport, area.scissor),
                Step::SetView(offset) => self
                    .commands
                    .bind_view(self.stream.set.raw(), *offset as u32),
                Step::Draw(call) => self.draw(call),
            }
        }
        self.commands.end_target();
        if let Some(window) = window {
            self.commands.copy_to_window(&targets.picture, window);
        }
        // One more timestamp, to end the last section.
        self.enter(Section::Finish);
        if let Some(profiler) = self.profiler {
            profiler.work_on(None);
        }
        self.stats
    }

    fn enter(&mut self, section: Section) {
        if let Some(profiler) = &mut self.profiler {
            profiler.record(&self.commands, section);
        }
    }

    fn draw(&mut self, call: &Call) {
        let commands = &self.commands;
        let bound = &mut self.bound;
        let shape = &call.shape;
        let locate = |place| match place {
            Place::Stream(offset) => (self.stream.buffer.raw(), offset as u64),
            Place::Buffer(buffer, offset) => (buffer, offset as u64),
        };
        if changes(&mut bound.pipeline, call.pipeline) {
            commands.bind_pipeline(call.pipeline);
        }
        if changes(&mut bound.textures, call.textures) {
            commands.bind_textures(call.textures);
        }
        if changes(&mut bound.constants, call.constants) {
            commands.push_constants(&call.constants.0);
        }
        if changes(&mut bound.vertices, shape.vertices) {
            let (buffer, offset) = locate(shape.vertices);
            commands.bind_vertices(buffer, offset);
        }
        if let Some(indices) = shape
            .indices
            .filter(|&indices| changes(&mut bound.indices, indices))
        {
            let (buffer, offset) = locate(indices);
            commands.bind_indices(buffer, offset);
        }
        commands.draw(shape.indices.is_some(), &shape.elements, &shape.instances);

        self.stats.draw_calls += 1;
        self.stats.triangles += shape.triangles();
        if let Some(profiler) = &mut self.profiler {
            profiler.count_draw(shape.triangles());
        }
    }
}

/// Notes `wanted` as bound, and tells whether it was not before.
fn changes<T: Copy + PartialEq>(bound: &mut Option<T>, wanted: T) -> bool {
    bound.replace(wanted) != Some(wanted)
}
