//! How shaders reach their data. All pipelines share one layout: set 0 is the frame's stream,
//! set 1 a draw's textures and set 2 what earlier passes have drawn. The rest of a draw's data goes
//! in push constants.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind, ShaderStageFlags as Stages};

use super::{Buffer, Device, Owned};
use crate::error::{Result, VulkanContext};

pub(crate) const TEXTURE_SLOTS: usize = 5;
/// The push constants that Vulkan promises.
pub(super) const CONSTANT_BYTES: usize = 128;
/// The part of the stream that a view's uniform may take.
pub(crate) const VIEW_BYTES: usize = 288;
const SETS_PER_POOL: u32 = 256;

/// How a texture is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    /// Whether u and v stop at the edge.
    pub(crate) clamp: [bool; 2],
    /// Whether it gets anisotropic filtering, which only helps a surface seen at a slant.
    pub(crate) anisotropic: bool,
}

impl Sampling {
    /// For a picture that a pass has drawn.
    pub(crate) const TARGET: Self = Self {
        clamp: [true; 2],
        anisotropic: false,
    };
    const COUNT: usize = 8;

    fn index(self) -> usize {
        usize::from(self.clamp[0])
            | usize::from(self.clamp[1]) << 1
            | usize::from(self.anisotropic) << 2
    }

    fn from_index(index: usize) -> Self {
        Self {
            clamp: [index & 1 != 0, index & 2 != 0],
            anisotropic: index & 4 != 0,
        }
    }
}

/// A set that goes back to its pool when dropped.
pub(crate) struct DescriptorSet {
    raw: vk::DescriptorSet,
    pool: Arc<Owned<vk::DescriptorPool>>,
}

impl DescriptorSet {
    pub(crate) fn raw(&self) -> vk::DescriptorSet {
        self.raw
    }
}

impl Drop for DescriptorSet {
    fn drop(&mut self) {
        // SAFETY: the pool allows freeing, and only `&mut Renderer` leads to it. Vulkan defines no
        // failure for this call.
        let _ = unsafe {
            self.pool
                .device
                .raw
                .free_descriptor_sets(self.pool.raw(), &[self.raw])
        };
    }
}

/// Makes sets of one layout. As all are alike, its pools never fragment.
struct SetSource {
    layout: Owned<vk::DescriptorSetLayout>,
    pool_sizes: Vec<vk::DescriptorPoolSize>,
    /// Each set holds a reference to its pool, so a pool's reference count tells how full it is.
    pools: Vec<Arc<Owned<vk::DescriptorPool>>>,
}

impl SetSource {
    fn new(device: &Arc<Device>, bindings: &[(Kind, Stages)]) -> Result<Self> {
        let described: Vec<_> = (0..)
            .zip(bindings)
            .map(|(index, &(kind, stages))| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(index)
                    .descriptor_type(kind)
                    .descriptor_count(1)
                    .stage_flags(stages)
            })
            .collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&described);
        let size = |&(ty, _): &(Kind, Stages)| vk::DescriptorPoolSize {
            ty,
            descriptor_count: SETS_PER_POOL,
        };
        Ok(Self {
            // SAFETY: the bindings are distinct, and fewer than any GPU's limit.
            layout: unsafe { Owned::new(device, &info) }?,
            pool_sizes: bindings.iter().map(size).collect(),
            pools: Vec::new(),
        })
    }

    fn allocate(&mut self) -> Result<DescriptorSet> {
        let device = &self.layout.device;
        let roomy = self
            .pools
            .iter()
            .find(|pool| Arc::strong_count(pool) <= SETS_PER_POOL as usize);
        let pool = match roomy {
            Some(pool) => Arc::clone(pool),
            None => {
                let info = vk::DescriptorPoolCreateInfo::default()
                    .flags(vk::DescriptorPoolCreateFlags::FREE_DESCRIPTOR_SET)
                    .max_sets(SETS_PER_POOL)
                    .pool_sizes(&self.pool_sizes);
                // SAFETY: no count is 0.
                Arc::clone(
                    self.pools
                        .push_mut(Arc::new(unsafe { Owned::new(device, &info) }?)),
                )
            }
        };
        let layouts = [self.layout.raw()];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool.raw())
            .set_layouts(&layouts);
        // SAFETY: the pool has room for a set of this layout.
        let sets = unsafe { device.raw.allocate_descriptor_sets(&info) }
            .during("allocate a descriptor set")?;
        Ok(DescriptorSet { raw: sets[0], pool })
    }
}

/// The layout, the samplers, and the source of all descriptor sets.
pub(crate) struct Bindings {
    layout: Owned<vk::PipelineLayout>,
    stream_sets: SetSource,
    texture_sets: SetSource,
    input_sets: SetSource,
    samplers: Vec<Owned<vk::Sampler>>,
    shadow_sampler: Owned<vk::Sampler>,
}

impl Bindings {
    pub(crate) fn new(device: &Arc<Device>, anisotropy: u32) -> Result<Self> {
        let both = Stages::VERTEX | Stages::FRAGMENT;
        let stream = [
            (Kind::UNIFORM_BUFFER_DYNAMIC, both),
            (Kind::STORAGE_BUFFER, Stages::VERTEX),
        ];
        let slot = [
            (Kind::SAMPLED_IMAGE, Stages::FRAGMENT),
            (Kind::SAMPLER, Stages::FRAGMENT),
        ];
        let stream_sets = SetSource::new(device, &stream)?;
        let texture_sets = SetSource::new(device, &slot.repeat(TEXTURE_SLOTS))?;

        let input_sets = SetSource::new(device, &slot.repeat(3)[..5])?;
        let sets = [&stream_sets, &texture_sets, &input_sets].map(|source| source.layout.raw());
        let constants = [vk::PushConstantRange::default()
            .stage_flags(both)
            .size(CONSTANT_BYTES as u32)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&constants);
        // SAFETY: the set layouts are this device's.
        let layout = unsafe { Owned::new(device, &info) }?;
        let comparing = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        // SAFETY: a sampler that compares may filter any depth format.
        let shadow_sampler = unsafe { Owned::new(device, &comparing) }?;
        let mut bindings = Self {
            layout,
            stream_sets,
            texture_sets,
            input_sets,
            samplers: Vec::new(),
            shadow_sampler,
        };
        bindings.set_anisotropy(anisotropy)?;
        Ok(bindings)
    }

    pub(crate) fn layout(&self) -> vk::PipelineLayout {
        self.layout.raw()
    }

    /// Replaces the samplers, after which no earlier texture set may be used.
    pub(crate) fn set_anisotropy(&mut self, anisotropy: u32) -> Result<()> {
        let device = &self.layout.device;
        let anisotropy = anisotropy.min(device.adapter.anisotropy_limit());
        let make = |Sampling { clamp, anisotropic }| {
            let [u, v] = clamp.map(|clamp| {
                if clamp {
                    vk::SamplerAddressMode::CLAMP_TO_EDGE
                } else {
                    vk::SamplerAddressMode::REPEAT
                }
            });
            let info = vk::SamplerCreateInfo::default()
                .mag_filter(vk::Filter::LINEAR)
                .min_filter(vk::Filter::LINEAR)
                .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
                .address_mode_u(u)
                .address_mode_v(v)
                .anisotropy_enable(anisotropic && anisotropy > 1)
                .max_anisotropy(anisotropy as f32)
                .max_lod(vk::LOD_CLAMP_NONE);
            // SAFETY: anisotropy is within the adapter's limit, which is 1 without the feature.
            unsafe { Owned::new(device, &info) }
        };
        self.samplers = (0..Sampling::COUNT)
            .map(Sampling::from_index)
            .map(make)
            .collect::<Result<_>>()?;
        Ok(())
    }

    pub(crate) fn texture_set(
        &mut self,
        slots: [(vk::ImageView, Sampling); TEXTURE_SLOTS],
    ) -> Result<DescriptorSet> {
        let set = self.texture_sets.allocate()?;
        for (slot, (view, sampling)) in (0..).zip(slots) {
            self.write_slot(&set, slot, view, Some(&self.samplers[sampling.index()]));
        }
        Ok(set)
    }

    /// Set 2, from the shadow atlas, the mirror and the depth in metres.
    pub(crate) fn input_set(
        &mut self,
        [shadows, mirror, depth]: [vk::ImageView; 3],
    ) -> Result<DescriptorSet> {
        let set = self.input_sets.allocate()?;
        self.write_slot(&set, 0, shadows, Some(&self.shadow_sampler));
        self.write_slot(
            &set,
            1,
            mirror,
            Some(&self.samplers[Sampling::TARGET.index()]),
        );
        self.write_slot(&set, 2, depth, None);
        Ok(set)
    }

    fn write_slot(
        &self,
        set: &DescriptorSet,
        slot: u32,
        view: vk::ImageView,
        sampler: Option<&Owned<vk::Sampler>>,
    ) {
        let image = [vk::DescriptorImageInfo::default()
            .image_view(view)
            .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)];
        self.update(&[write(set, 2 * slot, Kind::SAMPLED_IMAGE).image_info(&image)]);
        if let Some(sampler) = sampler {
            let sampler = [vk::DescriptorImageInfo::default().sampler(sampler.raw())];
            self.update(&[write(set, 2 * slot + 1, Kind::SAMPLER).image_info(&sampler)]);
        }
    }

    pub(super) fn stream_set(&mut self, stream: &Buffer) -> Result<DescriptorSet> {
        let set = self.stream_sets.allocate()?;
        let part = |range| {
            [vk::DescriptorBufferInfo {
                buffer: stream.raw(),
                offset: 0,
                range,
            }]
        };
        self.update(&[
            write(&set, 0, Kind::UNIFORM_BUFFER_DYNAMIC).buffer_info(&part(VIEW_BYTES as u64)),
            write(&set, 1, Kind::STORAGE_BUFFER).buffer_info(&part(vk::WHOLE_SIZE)),
        ]);
        Ok(set)
    }

    fn update(&self, writes: &[vk::WriteDescriptorSet<'_>]) {
        // SAFETY: only new sets are written, each binding with its declared kind.
        unsafe { self.layout.device.raw.update_descriptor_sets(writes, &[]) };
    }
}

fn write<'a>(set: &DescriptorSet, binding: u32, kind: Kind) -> vk::WriteDescriptorSet<'a> {
    vk::WriteDescriptorSet::default()
        .dst_set(set.raw)
        .dst_binding(binding)
        .descriptor_type(kind)
}
