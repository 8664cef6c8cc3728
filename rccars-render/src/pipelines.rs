//! The pipelines in use, each built when it is first needed.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use ash::vk::{self, BlendFactor as Factor};
use foldhash::HashMap;
use rccars_fx::draw::Blend;

use crate::error::Result;
use crate::shaders::Shader;
use crate::vulkan::{Bindings, Device, Owned, PipelineState, Target, TargetFormat};

/// What tells pipelines for one target format apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub(crate) shader: Shader,
    pub(crate) blend: Blend,
    pub(crate) cull: vk::CullModeFlags,
    pub(crate) decal: bool,
}

impl PipelineKey {
    pub(crate) fn two_sided(shader: Shader, blend: Blend) -> Self {
        Self {
            shader,
            blend,
            cull: vk::CullModeFlags::NONE,
            decal: false,
        }
    }

    fn state(self) -> PipelineState {
        PipelineState {
            stages: self.shader.stages(),
            vertices: self.shader.vertex_layout(),
            cull: self.cull,
            blend: match self.blend {
                Blend::Opaque => None,
                Blend::Add => Some([Factor::SRC_ALPHA, Factor::ONE]),
                Blend::Double => Some([Factor::DST_COLOR, Factor::SRC_COLOR]),
                Blend::Premultiplied => Some([Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA]),
                Blend::Darken => Some([Factor::ZERO, Factor::ONE_MINUS_SRC_COLOR]),
                Blend::Alpha => Some([Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA]),
            },
            depth_test: !matches!(self.shader, Shader::Canvas | Shader::Screen(..)),
            decal: self.decal,
        }
    }
}

pub(crate) struct Pipelines {
    device: Arc<Device>,
    built: HashMap<(PipelineKey, TargetFormat), Owned<vk::Pipeline>>,
    /// The answer to the latest request. Most draws ask for the same as the one before.
    latest: Option<((PipelineKey, TargetFormat), vk::Pipeline)>,
}

impl Pipelines {
    pub(crate) fn new(device: &Arc<Device>) -> Self {
        Self {
            device: Arc::clone(device),
            built: HashMap::default(),
            latest: None,
        }
    }

    pub(crate) fn get(
        &mut self,
        key: PipelineKey,
        bindings: &Bindings,
        target: &Target,
    ) -> Result<vk::Pipeline> {
        let request = (key, target.format());
        if let Some((latest, pipeline)) = self.latest
            && latest == request
        {
            return Ok(pipeline);
        }
        let pipeline = match self.built.entry(request) {
            Entry::Occupied(entry) => entry.get().raw(),
            Entry::Vacant(entry) => {
                log::debug!("building {key:?}");
                entry
                    .insert(key.state().build(&self.device, bindings, target)?)
                    .raw()
            }
        };
        self.latest = Some((request, pipeline));
        Ok(pipeline)
    }

    pub(crate) fn count(&self) -> usize {
        self.built.len()
    }

    /// Drops all pipelines, as is needed when the picture's format changes. No frame may be in
    /// flight.
    pub(crate) fn clear(&mut self) {
        self.built.clear();
        self.latest = None;
    }
}
