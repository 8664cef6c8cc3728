//! Plays a plan into a command buffer, leaving out binds that change nothing.

use ash::vk;

use super::{Area, BufferOffset, DrawCall, Plan, PushConstants, Step};
use crate::profiler::Profiler;
use crate::targets::Targets;
use crate::vulkan::{Commands, StreamBuffer, WindowImage};
use crate::{FrameStats, Section};

#[derive(Default)]
struct BoundState {
    pipeline: Option<vk::Pipeline>,
    textures: Option<vk::DescriptorSet>,
    constants: Option<usize>,
    area: Option<Area>,
    vertices: Option<BufferOffset>,
    indices: Option<BufferOffset>,
}

pub(crate) struct Recorder<'a> {
    commands: Commands<'a>,
    stream: &'a StreamBuffer,
    profiler: Option<&'a mut Profiler>,
    bound: BoundState,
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
            bound: BoundState::default(),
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
                Step::SetArea(area) => self.set_area(*area),
                Step::SetView(offset) => self
                    .commands
                    .bind_view(self.stream.set.raw(), *offset as u32),
                Step::Draw(call) => self.draw(call, &plan.constants[call.constants]),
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

    fn set_area(&mut self, area: Area) {
        if !self
            .bound
            .area
            .replace(area)
            .is_some_and(|bound| bound.is_same_as(&area))
        {
            self.commands.set_area(area.viewport, area.scissor);
        }
    }

    fn draw(&mut self, call: &DrawCall, constants: &PushConstants) {
        let commands = &self.commands;
        let bound = &mut self.bound;
        let range = &call.range;
        let locate = |place| match place {
            BufferOffset::Stream(offset) => (self.stream.buffer.raw(), offset as u64),
            BufferOffset::StartOf(buffer) => (buffer, 0),
        };
        if changes(&mut bound.pipeline, call.pipeline) {
            commands.bind_pipeline(call.pipeline);
        }
        if changes(&mut bound.textures, call.textures) {
            commands.bind_textures(call.textures);
        }
        if changes(&mut bound.constants, call.constants) {
            commands.push_constants(&constants.0);
        }
        if changes(&mut bound.vertices, range.vertices) {
            let (buffer, offset) = locate(range.vertices);
            commands.bind_vertices(buffer, offset);
        }
        if let Some(indices) = range
            .indices
            .filter(|&indices| changes(&mut bound.indices, indices))
        {
            let (buffer, offset) = locate(indices);
            commands.bind_indices(buffer, offset);
        }
        commands.draw(range.indices.is_some(), &range.elements, &range.instances);

        self.stats.draw_calls += 1;
        self.stats.triangles += range.triangles();
        if let Some(profiler) = &mut self.profiler {
            profiler.count_draw(range.triangles());
        }
    }
}

/// Records `wanted` as bound, and returns whether that is a change.
fn changes<T: Copy + PartialEq>(bound: &mut Option<T>, wanted: T) -> bool {
    bound.replace(wanted) != Some(wanted)
}
