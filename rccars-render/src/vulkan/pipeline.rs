//! Graphics pipelines.

use std::ffi::CStr;
use std::io::Cursor;
use std::sync::Arc;

use ash::vk;

use super::{Bindings, Device, Owned, Target, TargetPixels};
use crate::error::Result;

/// How far a decal is pulled towards the eye, in pixels' worth of its slope. Depth is reversed.
const DECAL_SLOPE_BIAS: f32 = 1.5;

/// The one vertex buffer that a shader reads.
#[derive(Clone, Copy)]
pub(crate) struct VertexLayout {
    pub(crate) stride: usize,
    pub(crate) rate: vk::VertexInputRate,
    /// The format and offset at each location.
    pub(crate) attributes: &'static [(vk::Format, usize)],
}

/// A SPIR-V module and its one entry point.
pub(crate) struct ShaderStage {
    pub(crate) spirv: &'static [u8],
    pub(crate) entry_point: &'static CStr,
}

impl ShaderStage {
    fn module(&self, device: &Arc<Device>) -> Result<Owned<vk::ShaderModule>> {
        let words = ash::util::read_spv(&mut Cursor::new(self.spirv))
            .expect("the build script writes SPIR-V");
        // SAFETY: naga validated the module.
        unsafe { Owned::new(device, &vk::ShaderModuleCreateInfo::default().code(&words)) }
    }
}

/// All that differs between pipelines.
pub(crate) struct PipelineState {
    /// Vertex, then fragment.
    pub(crate) stages: [ShaderStage; 2],
    pub(crate) vertices: Option<VertexLayout>,
    pub(crate) cull: vk::CullModeFlags,
    /// The factors of source and destination. `None` replaces, and writes depth.
    pub(crate) blend: Option<[vk::BlendFactor; 2]>,
    pub(crate) depth_test: bool,
    pub(crate) decal: bool,
}

impl PipelineState {
    /// A pipeline for any target of the same format as `target`.
    pub(crate) fn build(
        &self,
        device: &Arc<Device>,
        bindings: &Bindings,
        target: &Target,
    ) -> Result<Owned<vk::Pipeline>> {
        let modules = [
            self.stages[0].module(device)?,
            self.stages[1].module(device)?,
        ];
        let stage = |index: usize, stage| {
            vk::PipelineShaderStageCreateInfo::default()
                .stage(stage)
                .module(modules[index].raw())
                .name(self.stages[index].entry_point)
        };
        let stages = [
            stage(0, vk::ShaderStageFlags::VERTEX),
            stage(1, vk::ShaderStageFlags::FRAGMENT),
        ];

        let buffer = self.vertices.map(|layout| {
            vk::VertexInputBindingDescription::default()
                .stride(layout.stride as u32)
                .input_rate(layout.rate)
        });
        let attributes: Vec<_> = (0..)
            .zip(self.vertices.iter().flat_map(|layout| layout.attributes))
            .map(
                |(location, &(format, offset))| vk::VertexInputAttributeDescription {
                    location,
                    binding: 0,
                    format,
                    offset: offset as u32,
                },
            )
            .collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(buffer.as_slice())
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewport_count(1)
            .scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(self.cull)
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .depth_bias_enable(self.decal)
            .depth_bias_slope_factor(DECAL_SLOPE_BIAS)
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(target.format().sample_flag());
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(self.depth_test)
            .depth_write_enable(self.depth_test && self.blend.is_none())
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let attachment = target
            .format()
            .colour_format()
            .map(|_| self.blend_state(target.format().pixels));
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(attachment.as_slice());
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(bindings.layout())
            .render_pass(target.render_pass());
        // SAFETY: no optional feature is used, and every shader is written for this layout.
        unsafe { Owned::new(device, &info) }
    }

    /// Alpha is kept as cleared in what may reach the window, so that no desktop shows through.
    fn blend_state(&self, pixels: TargetPixels) -> vk::PipelineColorBlendAttachmentState {
        use vk::ColorComponentFlags as Channels;
        let [source, destination] = self
            .blend
            .unwrap_or([vk::BlendFactor::ONE, vk::BlendFactor::ZERO]);
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self.blend.is_some())
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .color_write_mask(if pixels == TargetPixels::Hdr {
                Channels::RGBA
            } else {
                Channels::R | Channels::G | Channels::B
            })
    }
}
