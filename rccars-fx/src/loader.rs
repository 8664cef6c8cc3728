//! Reads the settings and pictures that the parts of a presenter ask for.

use std::sync::Arc;

use rccars_formats::csi::Transparency;
use rccars_formats::curve::Curve;
use rccars_formats::scene::{self, Node, Scene, Typed};
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use crate::draw::{Layer, Rgba, SceneTexture, Texture, Textures};
use crate::math::Spread;

/// No slider of an effect makes sense beyond this position, either way.
const LARGEST_POSITION: i32 = 100_000;

/// One value that an effect took from the install.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The slider group, such as `car_dustx`.
    pub group: String,
    /// The key in it.
    pub key: String,
    /// The slider's position over the key's divisor.
    pub value: f32,
}

/// An install with its texture cache and the list that takes its warnings.
pub(crate) struct Loader<'a> {
    pub(crate) install: &'a Install,
    pub(crate) textures: &'a mut Textures,
    pub(crate) warnings: &'a mut Warnings,
    /// What every [`EffectSliders`] has been asked for.
    pub(crate) settings_read: Vec<Setting>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(
        install: &'a Install,
        textures: &'a mut Textures,
        warnings: &'a mut Warnings,
    ) -> Self {
        Self {
            install,
            textures,
            warnings,
            settings_read: Vec::new(),
        }
    }

    /// A slider group whose missing keys take the original's values, with a warning.
    pub(crate) fn sliders(&mut self, group: &str) -> SliderReader<'_> {
        SliderReader::open(self.install, group, self.warnings)
    }

    /// The slider group of an effect. `None`, with a warning, if it is missing.
    pub(crate) fn effect(&mut self, group: &str) -> Option<EffectSliders<'_>> {
        let sliders =
            SliderReader::open_or(self.install, group, "its effect is off", self.warnings);
        sliders.is_present().then(|| EffectSliders {
            name: group.to_owned(),
            sliders,
            read: &mut self.settings_read,
        })
    }

    /// The curve of an effect. `None`, with a warning, if it is missing or damaged.
    pub(crate) fn curve(&mut self, name: &str) -> Option<Curve> {
        let curve = Curve::load(self.install, name, self.warnings);
        self.warnings.or_warn(curve, "its effect is off")
    }

    /// A picture that the engine asks for by name. `None`, with a warning, if it is missing or
    /// damaged.
    pub(crate) fn picture(&mut self, name: &str) -> Option<Arc<Texture>> {
        self.textures.find(name, self.warnings)
    }

    /// The picture of a face: `replacement` if there is such a one, else the one that the scene
    /// declares, else white.
    pub(crate) fn surface(
        &mut self,
        scene: &Scene,
        texture: Option<Typed<'_, scene::Texture>>,
        replacement: Option<&str>,
    ) -> (Layer, Transparency) {
        let declared = texture.and_then(|texture| {
            let replaced = replacement.and_then(|name| {
                let node = Node::texture(name, 0, scene::Texture::default())
                    .with_flags(texture.node.flags());
                self.textures
                    .declared(scene, Typed::new(&node)?, self.warnings)
            });
            replaced.or_else(|| self.textures.declared(scene, texture, self.warnings))
        });
        let SceneTexture {
            layer,
            transparency,
            ..
        } = declared.unwrap_or_else(SceneTexture::white);
        (layer, transparency)
    }
}

/// The sliders of an effect. Their ranges are ignored, and the default of a key is 0, as in the original.
pub(crate) struct EffectSliders<'a> {
    name: String,
    sliders: SliderReader<'a>,
    read: &'a mut Vec<Setting>,
}

impl EffectSliders<'_> {
    /// The slider's position over `divisor`.
    pub(crate) fn get(&mut self, key: &str, divisor: f32) -> f32 {
        self.get_or(key, divisor, 0)
    }

    /// The same for a key that stands at `absent` when it is missing.
    pub(crate) fn get_or(&mut self, key: &str, divisor: f32, absent: i32) -> f32 {
        let position = self.sliders.raw(key, absent);
        self.record(key, position, divisor)
    }

    /// Like [`get`](Self::get), for a key that an intact install may lack.
    pub(crate) fn optional(&mut self, key: &str, divisor: f32) -> f32 {
        self.record(key, self.sliders.optional(key, 0), divisor)
    }

    fn record(&mut self, key: &str, position: i32, divisor: f32) -> f32 {
        // Adding zero turns -0 into 0.
        let value = position.clamp(-LARGEST_POSITION, LARGEST_POSITION) as f32 / divisor + 0.0;
        self.read.push(Setting {
            group: self.name.clone(),
            key: key.to_owned(),
            value,
        });
        value
    }

    /// `key` with its scatter, `<key>Disp`.
    pub(crate) fn spread(&mut self, key: &str, divisor: f32) -> Spread {
        Spread {
            mean: self.get(key, divisor),
            reach: self.get(&format!("{key}Disp"), divisor),
        }
    }

    /// The opaque colour in `<prefix>R`, `<prefix>G` and `<prefix>B`.
    pub(crate) fn rgb(&mut self, prefix: &str) -> Rgba {
        let [r, g, b] =
            ["R", "G", "B"].map(|channel| self.get(&format!("{prefix}{channel}"), 1.0) as u8);
        [r, g, b, u8::MAX]
    }

    /// The same with the alpha in `<prefix>A`.
    pub(crate) fn rgba(&mut self, prefix: &str) -> Rgba {
        let [r, g, b, _] = self.rgb(prefix);
        [r, g, b, self.get(&format!("{prefix}A"), 1.0) as u8]
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Files;

    #[test]
    fn an_effect_reads_raw_positions_and_takes_a_missing_key_for_zero() {
        Files::new()
            .sliders("dust", &[("GravityY", 50)])
            .load(|loader| {
                let mut group = loader.effect("dust").unwrap();
                assert_eq!(
                    [group.get("GravityY", -100.0), group.get("DX", 10.0)],
                    [-0.5, 0.0]
                );
            });
    }

    #[test]
    fn an_effect_without_its_file_is_off_with_one_warning() {
        Files::new().load(|loader| {
            assert!(loader.effect("water_spray").is_none());
            let warnings: Vec<_> = loader.warnings.iter().collect();
            assert_eq!(
                warnings,
                ["Settings/water_spray.ini: missing, as is its .crs; its effect is off"]
            );
        });
    }
}
