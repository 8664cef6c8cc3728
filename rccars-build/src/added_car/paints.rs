//! An added car's textures, and the paints that replace one of them.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use rccars_formats::catalog::CarInfo;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat, Rgba};
use rccars_formats::{ErrorKind, Install};

use super::settings::Paint;
use crate::diagnostics::Diagnostics;
use crate::import::{GltfMaterial, Opacity, Primitive};
use crate::math::{Vec3, mix, smoothstep, vec3};
use crate::{Color, Mesh, Triangle, image_file};

/// The engine's models have no vertex colours, so a face with one shows one texel of a palette of
/// all colours. The palette has this many levels of red, green and blue.
const LEVELS: u32 = 32;
const PALETTE_SIZE: [u32; 2] = [256, 128];
const PALETTE: &str = "added_car_colours";
/// In texels.
const LONGEST_SIDE: u32 = 2048;
static FIRST_PAINT: LazyLock<String> = LazyLock::new(|| CarInfo::paint_texture(0));

/// One texture of the car.
pub(super) struct CarTexture {
    pub(super) name: String,
    pub(super) opacity: Opacity,
    /// The texture's flags for clamping.
    pub(super) flags: u32,
    picture: Image,
    /// Whether the picture is one colour.
    is_plain: bool,
    /// Whether the material's name asks for the paints.
    is_called_paint: bool,
}

impl CarTexture {
    pub(super) fn to_csi(&self) -> Csi {
        let format = if self.opacity == Opacity::Opaque {
            PixelFormat::RGB888
        } else {
            PixelFormat::ARGB8888
        };
        Csi::encode(&self.picture, format, Mips::Full)
    }
}

/// The car's textures: one for each material of the file, and then the palette.
pub(super) struct CarTextures(Vec<CarTexture>);

impl CarTextures {
    pub(super) fn new(materials: Vec<GltfMaterial>) -> Self {
        let texture = |(index, material): (usize, GltfMaterial)| CarTexture {
            name: material.texture_name("added_car", index),
            opacity: material.opacity,
            flags: material.flags,
            is_plain: material
                .picture
                .pixels()
                .windows(2)
                .all(|pair| pair[0] == pair[1]),
            is_called_paint: material.name.key.contains("paint"),
            picture: material.picture,
        };
        let [width, height] = PALETTE_SIZE;
        let colour = |x, y| {
            let level = |place: u32| {
                ((y * width + x) / LEVELS.pow(place) % LEVELS * 255 / (LEVELS - 1)) as u8
            };
            [level(2), level(1), level(0), u8::MAX]
        };
        let palette = CarTexture {
            name: PALETTE.into(),
            opacity: Opacity::Opaque,
            flags: 0,
            picture: Image::from_fn(width, height, colour),
            is_plain: false,
            is_called_paint: false,
        };
        Self(
            materials
                .into_iter()
                .enumerate()
                .map(texture)
                .chain([palette])
                .collect(),
        )
    }

    /// The faces of `primitive` that can be seen, with their textures.
    pub(super) fn cover(&self, primitive: &Primitive) -> Mesh<'_> {
        let texture = &self.0[primitive.material];
        if texture.opacity == Opacity::Invisible {
            return Mesh::new();
        }
        let mut mesh = primitive.mesh.clone().textured(&texture.name);
        let is_tinted = mesh
            .triangles
            .iter()
            .flat_map(|face| &face.corners)
            .any(|corner| corner.tint != Color::WHITE);
        if is_tinted && texture.is_plain && texture.opacity == Opacity::Opaque {
            let base = Color::from_bytes(texture.picture.pixels()[0]);
            for face in &mut mesh.triangles {
                let tint = face
                    .corners
                    .iter()
                    .map(|corner| channels(corner.tint * base))
                    .sum::<Vec3>()
                    / 3.0;
                let uv = palette_uv(tint);
                face.material.texture = PALETTE;
                for corner in &mut face.corners {
                    corner.uv = uv;
                }
            }
        }
        mesh
    }

    /// The textures that any of `faces` has.
    pub(super) fn used_by<'f>(
        &self,
        faces: impl Iterator<Item = &'f Triangle<'f>>,
    ) -> impl Iterator<Item = &CarTexture> {
        let used: HashSet<_> = faces.map(|face| face.material.texture).collect();
        self.0
            .iter()
            .filter(move |texture| used.contains(texture.name.as_str()))
    }

    /// The body in its first paint, and a texture for each of `paints`. They go on the material that
    /// is called `paint`, or else on the one that has the body's main colour.
    pub(super) fn paint<'a>(
        &self,
        mut body: Mesh<'a>,
        paints: &[Paint],
        files: &Install,
        diagnostics: &mut Diagnostics,
    ) -> (Mesh<'a>, Vec<CarTexture>) {
        let main = self
            .main_colour(&body)
            .filter(|_| !matches!(paints, [Paint::Original]));
        let Some((texture, main)) = main else {
            return (body, Vec::new());
        };
        for face in body
            .triangles
            .iter_mut()
            .filter(|face| face.material.texture == texture.name)
        {
            face.material.texture = &FIRST_PAINT;
        }
        let mut painted = Vec::new();
        for (number, paint) in (0..).zip(paints) {
            let picture = match paint {
                Paint::Original => texture.picture.clone(),
                Paint::Color(colour) => {
                    recoloured(texture.picture.clone(), main, channels(*colour))
                }
                Paint::Picture(path) => match files.parse(path.as_str(), |bytes| {
                    image_file::decode(bytes, LONGEST_SIDE)
                }) {
                    Ok(picture) => picture,
                    Err(error) if error.kind() == ErrorKind::NotFound => {
                        diagnostics.error(format_args!("The paint {path} is missing. Copy it into the mod, or take it out of `paints`."));
                        continue;
                    }
                    Err(error) => {
                        diagnostics.error(format_args!("A paint cannot be used: {error}."));
                        continue;
                    }
                },
            };
            painted.push(CarTexture {
                name: CarInfo::paint_texture(number),
                picture,
                ..*texture
            });
        }
        (body, painted)
    }

    /// The colour that covers most of what is seen of `body`, with its texture. A vivid colour counts
    /// for more than a grey, which is often that of the glass or the trim.
    fn main_colour(&self, body: &Mesh) -> Option<(&CarTexture, Vec3)> {
        let mut textures: BTreeMap<_, _> = self
            .used_by(body.triangles.iter())
            .map(|texture| (texture.name.as_str(), texture))
            .collect();
        if textures.values().any(|texture| texture.is_called_paint) {
            textures.retain(|_, texture| texture.is_called_paint);
        }
        let mut totals: BTreeMap<_, (f32, Vec3)> = BTreeMap::new();
        for face in &body.triangles {
            let Some(texture) = textures.get(face.material.texture) else {
                continue;
            };
            let uv = [0, 1].map(|axis| {
                face.corners
                    .iter()
                    .map(|corner| corner.uv[axis])
                    .sum::<f32>()
                    / 3.0
            });
            let colour = texel_channels(texture.picture.nearest(uv));
            let normal = face.area_normal();
            let seen = normal.norm() + normal.y.min(0.0) * 0.9;
            let weight = seen * (0.15 + colour.max() - colour.min());
            // Colours are counted by hue, as the mean of a dull colour and a grey would be like neither.
            let cell = (
                <[u8; 3]>::from(hue(colour).map(|channel| (channel * 6.0).round() as u8)),
                (brightness(colour) * 3.0) as u8,
            );
            let (total, sum) = totals.entry((face.material.texture, cell)).or_default();
            *total += weight;
            *sum += colour * weight;
        }
        let ((name, _), (total, sum)) =
            totals.into_iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        Some((textures[name], sum / total.max(f32::MIN_POSITIVE)))
    }
}

fn channels(colour: Color) -> Vec3 {
    vec3(colour.r, colour.g, colour.b)
}

fn texel_channels(texel: Rgba) -> Vec3 {
    channels(Color::from_bytes(texel))
}

/// The middle of the palette's texel that is nearest to `colour`.
fn palette_uv(colour: Vec3) -> [f32; 2] {
    let level = |channel: f32| (channel.clamp(0.0, 1.0) * (LEVELS - 1) as f32).round() as u32;
    let index = colour
        .iter()
        .fold(0, |index, &channel| index * LEVELS + level(channel));
    let [width, height] = PALETTE_SIZE;
    [
        ((index % width) as f32 + 0.5) / width as f32,
        ((index / width) as f32 + 0.5) / height as f32,
    ]
}

/// The offset keeps the hue and the shade of nearly black colours steady.
fn brightness(colour: Vec3) -> f32 {
    colour.max() + 0.05
}

/// The colour at full brightness.
fn hue(colour: Vec3) -> Vec3 {
    colour.add_scalar(0.05) / brightness(colour)
}

/// `picture` with the shades of `from` turned into the same shades of `to`.
fn recoloured(mut picture: Image, from: Vec3, to: Vec3) -> Image {
    // A dull colour is near to the greys of the glass and the trim, which must keep theirs.
    let reach = (0.5 * (hue(from) - Vec3::repeat(1.0)).norm()).clamp(0.12, 0.35);
    for texel in picture.pixels_mut() {
        let colour = texel_channels(*texel);
        let shade = brightness(colour) / brightness(from);
        let likeness = smoothstep(reach, 0.75 * reach, (hue(colour) - hue(from)).norm())
            * smoothstep(2.2, 1.8, shade.max(1.0 / shade));
        let [r, g, b] =
            [0, 1, 2].map(|channel| mix(colour[channel], to[channel] * shade, likeness));
        texel[..3].copy_from_slice(&Color::rgb(r, g, b).to_bytes()[..3]);
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_palette_has_each_vertex_colour_where_a_face_looks_for_it() {
        let CarTextures(textures) = CarTextures::new(Vec::new());
        for colour in [
            vec3(0.0, 0.0, 0.0),
            vec3(1.0, 0.5, 0.1),
            vec3(0.2, 0.9, 1.0),
        ] {
            let shown = texel_channels(textures[0].picture.nearest(palette_uv(colour)));
            assert!((shown - colour).amax() < 0.02, "{shown:?}");
        }
    }

    #[test]
    fn the_main_colour_is_not_mixed_with_a_grey_that_is_as_bright() {
        let steel_blue = [70, 99, 119, 255];
        let mut textures = CarTextures::new(Vec::new());
        textures.0[0].picture = Image::new(2, 1, vec![steel_blue, [108, 105, 93, 255]]).unwrap();
        let panel = |u| crate::shapes::panel(1.0, 1.0).uv_mapped(move |_| [u, 0.5]);
        let (_, main) = textures
            .main_colour(&panel(0.25).and(panel(0.75)).textured(PALETTE))
            .unwrap();
        assert!(
            (main - texel_channels(steel_blue)).amax() < 1e-4,
            "{main:?}"
        );
    }

    #[test]
    fn a_paint_keeps_the_shading_of_the_body_and_leaves_glass_and_lamps_alone() {
        let [steel_blue, shaded, glass, lamp] = [
            [90, 130, 160, 255],
            [60, 90, 110, 255],
            [84, 88, 92, 255],
            [240, 40, 30, 255],
        ];
        let picture = Image::new(4, 1, vec![steel_blue, shaded, glass, lamp]).unwrap();
        let painted = recoloured(picture, texel_channels(steel_blue), vec3(0.0, 1.0, 0.0));
        assert_eq!(
            painted.pixels(),
            [[0, 255, 0, 255], [0, 181, 0, 255], glass, lamp]
        );
    }
}
