//! The colour that stands for each paint of a car.

use std::collections::BTreeMap;

use rccars_formats::catalog::{CarId, CarInfo};
use rccars_formats::csi::Image;
use rccars_formats::scene::Scene;
use rccars_formats::{Install, Textures};
use rccars_fx::draw::Rgba;

/// The number of samples across a picture and down it.
const SAMPLES: u16 = 48;
/// Colours count as the same if they agree in all but this many low bits of each channel.
const COARSENESS: u8 = 5;

/// The colours of a car's first `count` paints, or none if any of their pictures is missing.
pub(super) fn load(install: &Install, car: CarId, count: u8) -> Vec<Rgba> {
    let textures = Textures::new(install, "");
    let scene = car
        .added()
        .and_then(|name| install.parse(&name.scene_path(), Scene::parse).ok());
    let picture = |paint: u8| {
        let file = match car {
            CarId::Retail(model) => {
                textures.load(&format!("car_askin{}{}", model.number(), paint + 1))
            }
            CarId::Added(_) => {
                let scene = scene.as_ref()?;
                let name = CarInfo::paint_texture(paint);
                textures.load_declared(
                    scene,
                    scene.textures().find(|texture| texture.name() == name)?,
                )
            }
        };
        Some(file.ok()?.decode())
    };
    let pictures: Option<Vec<_>> = (0..count).map(picture).collect();
    main_colours(&pictures.unwrap_or_default())
}

/// The commonest colour of each picture where it differs from the others. That leaves out the
/// windows and the chassis, which all paints share.
fn main_colours(pictures: &[Image]) -> Vec<Rgba> {
    let places = (0..SAMPLES * SAMPLES).map(|index| {
        [index % SAMPLES, index / SAMPLES].map(|at| (f32::from(at) + 0.5) / f32::from(SAMPLES))
    });
    let main_colour = |picture: &Image| {
        // For each coarse colour, the weighted sums of its channels and then of the weights.
        let mut sums = BTreeMap::<_, [u32; 4]>::new();
        for place in places.clone() {
            let [red, green, blue, _] = picture.nearest(place);
            let distance = |other: &Image| {
                let channels = other.nearest(place).into_iter().zip([red, green, blue]);
                channels
                    .map(|(other, own)| u32::from(other.abs_diff(own)))
                    .sum::<u32>()
            };
            let weight = 1 + pictures.iter().map(distance).max().unwrap_or(0);
            let sum = sums
                .entry([red, green, blue].map(|channel| channel >> COARSENESS))
                .or_default();
            for (sum, channel) in sum.iter_mut().zip([red, green, blue, 1]) {
                *sum += weight * u32::from(channel);
            }
        }
        let [channels @ .., weight] = sums
            .into_values()
            .max_by_key(|sum| sum[3])
            .unwrap_or([1; 4]);
        let [red, green, blue] = channels.map(|sum| (sum / weight) as u8);
        [red, green, blue, u8::MAX]
    };
    pictures.iter().map(main_colour).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swatch_has_the_colour_that_sets_its_paint_apart() {
        let paints = [[200, 30, 20, 255], [10, 60, 220, 255]];
        let pictures = paints.map(|paint| {
            Image::from_fn(16, 16, |x, _| if x < 4 { paint } else { [40, 40, 40, 255] })
        });
        assert_eq!(main_colours(&pictures), paints);
    }
}
