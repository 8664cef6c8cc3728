//! The render targets of a frame. Only those that its effects need are made.

use std::sync::Arc;

use ash::vk;
use rccars_fx::draw::{Effects, Preset};

use crate::assets::Assets;
use crate::error::Result;
use crate::vulkan::{
    Bindings, DescriptorSet, Device, NextUse, Sampling, Target, TargetFormat, TargetInfo,
    TargetPixels,
};

/// Bloom is gathered from copies of the world that are this many times smaller.
const BLOOM_DIVISORS: [u32; 4] = [4, 8, 16, 32];

/// All that the targets depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TargetShape {
    pub(crate) size: [u32; 2],
    pub(crate) format: TargetFormat,
    pub(crate) render_scale: f32,
    pub(crate) effects: Option<Effects>,
}

/// A target, and the textures that the pass which draws to it reads.
pub(crate) struct Filter {
    pub(crate) sources: DescriptorSet,
    pub(crate) target: Target,
}

pub(crate) struct Occlusion {
    pub(crate) search: Filter,
    pub(crate) blur: Filter,
    /// The set that reads the blurred occlusion.
    pub(crate) result: DescriptorSet,
}

/// The world's own target, for when it is scaled or post-processed on its way to the picture.
pub(crate) struct SeparateWorld {
    /// The set that reads the world, its bloom and its blurred copy.
    pub(crate) result: DescriptorSet,
    pub(crate) target: Target,
}

pub(crate) struct Targets {
    pub(crate) shape: TargetShape,
    pub(crate) picture: Target,
    pub(crate) separate: Option<SeparateWorld>,
    /// The shadow atlas, and the set through which shaders read it, the mirror and the depth. An
    /// enhanced frame always has them.
    pub(crate) shadows: Option<(Target, DescriptorSet)>,
    pub(crate) mirror: Option<Target>,
    /// The depth of the opaque world, in metres.
    pub(crate) depth: Option<Filter>,
    pub(crate) occlusion: Option<Occlusion>,
    /// Ever smaller copies of what is bright, and then their sum.
    pub(crate) bloom: Vec<Filter>,
    pub(crate) focus: Option<Filter>,
    /// Whether the picture holds a frame.
    pub(crate) is_drawn: bool,
}

impl Targets {
    pub(crate) fn new(
        device: &Arc<Device>,
        bindings: &mut Bindings,
        assets: &mut Assets,
        shape: TargetShape,
    ) -> Result<Self> {
        let effects = shape.effects.unwrap_or(Effects::NONE);
        let scale = |side: u32| {
            ((side as f32 * shape.render_scale).round() as u32)
                .clamp(1, device.adapter.longest_side())
        };
        let mut factory = TargetFactory {
            device,
            bindings,
            world_size: shape.size.map(scale),
        };
        let is_separate =
            factory.world_size != shape.size || effects.bloom || effects.depth_of_field;
        let is_split = effects.ambient_occlusion || effects.soft_edges || effects.depth_of_field;
        let world_format = TargetFormat {
            pixels: if effects.bloom {
                TargetPixels::Hdr
            } else {
                shape.format.pixels
            },
            ..shape.format
        };

        let separate = when(is_separate, || {
            Target::new(
                device,
                TargetInfo {
                    is_split,
                    ..factory.info("the world", 1, world_format)
                },
            )
        })?;
        // The picture keeps its samples beside a separate world, because insets and the HUD's shapes need
        // anti-aliasing too.
        let picture = TargetInfo {
            name: "the picture",
            size: shape.size,
            format: shape.format,
            next: NextUse::Copy,
            is_split: is_split && !is_separate,
        };
        let picture = match &separate {
            Some(world) => Target::after(device, picture, world)?,
            None => Target::new(device, picture)?,
        };
        let world = separate.as_ref().unwrap_or(&picture);

        // With the world's format it shares the world's pipelines.
        let mirror = when(effects.reflections, || {
            Target::new(device, factory.info("reflections", 2, world_format))
        })?;
        let depth_buffer = world.depth().expect("the world has one").view();
        let depth = when(is_split, || {
            factory.filter("depth in metres", 1, TargetPixels::Floats, &[depth_buffer])
        })?;
        let occlusion = when(effects.ambient_occlusion, || {
            factory.occlusion(assets.blank()?)
        })?;
        let bloom = when(effects.bloom, || factory.bloom(view(world)))?.unwrap_or_default();
        let focus = when(effects.depth_of_field, || {
            factory.filter("depth of field", 2, TargetPixels::Hdr, &[view(world)])
        })?;
        let shadows = when(shape.effects.is_some(), || {
            let atlas = factory.atlas(effects.shadows)?;
            let blank = assets.blank()?;
            let depth = depth.as_ref().map_or(blank, Filter::view);
            let inputs = factory.bindings.input_set([
                view(&atlas),
                mirror.as_ref().map_or(blank, view),
                depth,
            ])?;
            Ok((atlas, inputs))
        })?;
        let separate = separate.map(|target| {
            let [bloom, focus] = [bloom.last(), focus.as_ref()]
                .map(|filter| filter.map_or(view(&target), Filter::view));
            Result::<_>::Ok(SeparateWorld {
                result: factory.set(&[view(&target), bloom, focus])?,
                target,
            })
        });
        Ok(Self {
            shape,
            separate: separate.transpose()?,
            picture,
            shadows,
            mirror,
            depth,
            occlusion,
            bloom,
            focus,
            is_drawn: false,
        })
    }

    /// Where the views of the world go.
    pub(crate) fn world(&self) -> &Target {
        self.separate
            .as_ref()
            .map_or(&self.picture, |world| &world.target)
    }
}

impl Filter {
    fn view(&self) -> vk::ImageView {
        view(&self.target)
    }
}

fn view(target: &Target) -> vk::ImageView {
    target.image().view()
}

fn when<T>(is_wanted: bool, make: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    is_wanted.then(make).transpose()
}

struct TargetFactory<'a> {
    device: &'a Arc<Device>,
    bindings: &'a mut Bindings,
    world_size: [u32; 2],
}

impl TargetFactory<'_> {
    /// A target to be sampled, `divisor` times smaller than the world.
    fn info(&self, name: &'static str, divisor: u32, format: TargetFormat) -> TargetInfo {
        TargetInfo {
            name,
            size: self.world_size.map(|side| side.div_ceil(divisor)),
            format,
            next: NextUse::Sample,
            is_split: false,
        }
    }

    /// A set that reads `views`. The slots beyond them repeat the first.
    fn set(&mut self, views: &[vk::ImageView]) -> Result<DescriptorSet> {
        let slot = |index| (*views.get(index).unwrap_or(&views[0]), Sampling::TARGET);
        self.bindings.texture_set(std::array::from_fn(slot))
    }

    fn filter(
        &mut self,
        name: &'static str,
        divisor: u32,
        pixels: TargetPixels,
        sources: &[vk::ImageView],
    ) -> Result<Filter> {
        Ok(Filter {
            sources: self.set(sources)?,
            target: Target::new(
                self.device,
                self.info(name, divisor, TargetFormat::plain(pixels)),
            )?,
        })
    }

    fn occlusion(&mut self, blank: vk::ImageView) -> Result<Occlusion> {
        let search = self.filter("ambient occlusion", 2, TargetPixels::Hdr, &[blank])?;
        let blur = self.filter("ambient occlusion", 2, TargetPixels::Hdr, &[search.view()])?;
        Ok(Occlusion {
            result: self.set(&[blur.view()])?,
            search,
            blur,
        })
    }

    fn bloom(&mut self, world: vk::ImageView) -> Result<Vec<Filter>> {
        let mut filters = Vec::new();
        for divisor in BLOOM_DIVISORS {
            let source = filters.last().map_or(world, Filter::view);
            filters.push(self.filter("bloom", divisor, TargetPixels::Hdr, &[source])?);
        }
        let levels: Vec<_> = filters.iter().map(Filter::view).collect();
        filters.push(self.filter("bloom", BLOOM_DIVISORS[0], TargetPixels::Hdr, &levels)?);
        Ok(filters)
    }

    /// The shadow atlas. Every GPU supports the largest size. Without shadows a tiny one is still
    /// needed, for the shaders to bind.
    fn atlas(&self, quality: Option<Preset>) -> Result<Target> {
        let side = match quality {
            None => 2,
            Some(Preset::Low) => 768,
            Some(Preset::Medium) => 2048,
            Some(Preset::High | Preset::Ultra) => 4096,
        };
        Target::new(
            self.device,
            TargetInfo {
                size: [side; 2],
                ..self.info("shadows", 1, TargetFormat::plain(TargetPixels::Shadow))
            },
        )
    }
}
