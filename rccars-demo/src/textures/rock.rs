//! The rock of each track.

use rccars_formats::scene::Surface;

use crate::Registry;
use crate::kit::math::{floor, fract, length, ramp, smoothstep, wrap};
use crate::kit::noise::{NoiseMap, cellular, tiled, tiled_fractal, white};
use crate::kit::{Color, Material, Picture};

pub(crate) const LIMESTONE: Material = Material::new("trk_limestone", 6.0).of(Surface::Stone);
pub(crate) const SANDSTONE: Material = Material::new("trk_sandstone", 8.8).of(Surface::Stone);
pub(crate) const GRANITE: Material = Material::new("trk_granite", 7.0).of(Surface::Stone);
pub(crate) const BASALT: Material = Material::new("trk_basalt", 6.5).of(Surface::Stone);

/// The granite around the Cove's waterfall. It is only seen from afar, so its picture is smaller.
pub(crate) const WET_GRANITE: Material = Material::new("trk_wet_granite", 7.0).of(Surface::Stone);

/// Small loose stones, for tinting.
pub(crate) const PEBBLE: Material = Material::new("trk_pebble", 0.25);

const SIZE: usize = 1024;

pub(super) fn register(registry: &mut Registry) {
    registry.texture(LIMESTONE.texture, || limestone(SIZE));
    registry.texture(SANDSTONE.texture, || sandstone(SIZE));
    registry.texture(GRANITE.texture, || granite(SIZE));
    registry.texture(BASALT.texture, || basalt(SIZE));
    registry.texture(WET_GRANITE.texture, || granite(SIZE / 2));
    registry.texture(PEBBLE.texture, pebble);
}

/// The wall that `paint` describes, with its height in alpha, lit from above so that whatever
/// juts out casts a shadow. It has `size` pixels a side.
fn carved(size: usize, paint: impl Fn(f32, f32) -> Color + Sync) -> Picture {
    /// The length of the shadow under a step of height 1, in pixels at full size.
    const SHADOW_LENGTH: f32 = 30.0;
    let shrink = (SIZE / size) as i32;
    let wall = Picture::from_fn(size, size, paint).tiling();
    let relief = wall.relief();
    wall.mapped(|u, v, here| {
        let [x, y] = [u, v].map(|at| (at * size as f32) as i32);
        let height_at = |left: i32, up: i32| relief.at(x - left / shrink, y - up / shrink);
        let mut shadow = 0.0;
        for up in [3, 8, 16] {
            let overhang = height_at(up / 2, up) - here.a - up as f32 / SHADOW_LENGTH;
            shadow += ramp(0.0, 0.12, overhang);
        }
        let facing = 7.0 * (here.a - height_at(1, 2));
        let light = 1.0 + facing / (1.0 + 3.5 * facing.abs()) - 0.13 * shadow;
        (here * (light + 0.07 * (white(x, y, 1) - 0.5))).with_alpha(1.0)
    })
}

/// Mottled and speckled, with a pale vein.
fn pebble() -> Picture {
    const SIDE: usize = 64;
    Picture::from_fn(SIDE, SIDE, |u, v| {
        let mottle = tiled_fractal(u, v, [5, 5], 3, 28);
        let speck = white(floor(SIDE as f32 * u), floor(SIDE as f32 * v), 29);
        let vein = ramp(0.07, 0.02, tiled(u, v, [2, 3], 30).abs());
        let stone = Color::hex(0x948C80).mix(Color::hex(0xD8D0C0), ramp(-0.5, 0.5, mottle));
        stone.mix(Color::hex(0xF0ECE0), 0.5 * vein) * (0.82 + 0.3 * speck)
    })
}

/// Where `at` lies among about `count` layers of uneven thickness, pushed by `shift` layers: the
/// layer's number, and the share of the way through it.
fn layer(at: f32, count: i32, shift: f32, seed: u32) -> (i32, f32) {
    let place = at * count as f32 + 0.9 * tiled(0.37, at, [1, count * 2 / 3], seed) + shift;
    (wrap(floor(place), count), fract(place))
}

/// White beds that weather back unevenly into blocks, pitted and stained grey and honey.
fn limestone(size: usize) -> Picture {
    const BEDS: [u32; 9] = [
        0xFFFCF0, 0xF8ECD0, 0xFFF8E8, 0xE4E0D8, 0xFFFCF4, 0xFCF0D8, 0xF0E0C0, 0xFFFFF8, 0xF0ECE0,
    ];
    let roughness = NoiseMap::fractal(size, [14, 16], 4, 1);
    let bed_waves = NoiseMap::tiled(size, [5, 4], 2);
    let joint_waves = NoiseMap::tiled(size, [8, 14], 5);
    let pits = NoiseMap::tiled(size, [60, 76], 5);
    let stains = NoiseMap::tiled(size, [9, 3], 6);
    carved(size, |u, v| {
        let rough = roughness.at(u, v);
        let (bed, down) = layer(v, 9, 0.16 * bed_waves.at(u, v) + 0.07 * rough, 3);
        let shift = 7.0 * white(bed, 0, 4) + 0.3 * joint_waves.at(u, v) + 0.06 * rough;
        let (block, along) = layer(u, 5, shift, bed as u32);
        let jut = 0.9 * white(bed, 1, 4) + 0.45 * white(bed, block, 5);
        let nose = ramp(0.0, 0.2, down) * ramp(1.0, 0.94, down) * ramp(0.0, 0.03, along);
        let pit = ramp(0.6, 0.8, pits.at(u, v) + 0.6 * rough);
        let weather = stains.at(u, v) + 0.5 * rough;
        let stone = Color::hex(BEDS[bed as usize])
            .mix(Color::hex(0xA0A0A0), 0.5 * smoothstep(0.15, 0.8, weather))
            .mix(Color::hex(0xF0B868), 0.5 * smoothstep(-0.2, -0.8, weather));
        (stone * (0.8 + 0.1 * nose + 0.15 * white(bed, block, 6) - 0.2 * pit))
            .with_alpha(jut + 0.25 * nose + 0.17 * rough - 0.1 * pit)
    })
}

/// Old dunes: bands from cream to maroon, each with slanting layers, under streaks of varnish.
fn sandstone(size: usize) -> Picture {
    const BANDS: [u32; 12] = [
        0xC8603C, 0xD87848, 0xF4E0C0, 0xE8B488, 0xB85038, 0x8C4444, 0xA85044, 0xD06C44, 0xE08C58,
        0xF0D4B0, 0xC86848, 0xB05038,
    ];
    let roughness = NoiseMap::fractal(size, [10, 22], 4, 7);
    let bed_waves = NoiseMap::tiled(size, [4, 5], 8);
    let streaks = NoiseMap::tiled(size, [38, 3], 11);
    let streaked_areas = NoiseMap::tiled(size, [4, 3], 12);
    carved(size, |u, v| {
        let rough = roughness.at(u, v);
        let (bed, down) = layer(v, 12, 0.16 * bed_waves.at(u, v) + 0.07 * rough, 9);
        let slant = floor(30.0 * white(bed, 0, 10)) - 15;
        let sweep = 7.0 * down * (1.5 - 0.5 * down) + slant as f32 * u + 0.45 * rough;
        let lamina = fract(sweep);
        let varnish = smoothstep(0.15, 0.8, streaks.at(u, v) + 0.4 * rough)
            * ramp(-0.2, 0.5, streaked_areas.at(u, v));
        let [own, next] = [bed, bed + 1].map(|bed| Color::hex(BANDS[bed as usize % BANDS.len()]));
        let stone = own
            .mix(next, 0.35 * down * down)
            .mix(Color::hex(0x583038), 0.45 * varnish);
        let nose = ramp(0.0, 0.3, down) * ramp(1.0, 0.94, down);
        (stone * (0.96 + 0.07 * lamina + 0.05 * rough))
            .with_alpha(0.7 * white(bed, 1, 10) + 0.3 * nose + 0.05 * lamina + 0.18 * rough)
    })
}

/// Speckled sheets that peel off each other, with moss in their angles and rings of lichen.
fn granite(size: usize) -> Picture {
    let roughness = NoiseMap::fractal(size, [14, 14], 4, 13);
    let slab_waves = NoiseMap::tiled(size, [3, 3], 14);
    let streaks = NoiseMap::tiled(size, [22, 2], 17);
    let mossy_areas = NoiseMap::tiled(size, [4, 6], 18);
    carved(size, |u, v| {
        let rough = roughness.at(u, v);
        let (slab, across) = layer(
            fract(u + v),
            5,
            0.25 * slab_waves.at(u, v) + 0.04 * rough,
            15,
        );
        let peel = 2.3 * tiled(u, v, [5, 4], slab as u32) + 0.28 * rough;
        let sheet = floor(peel);
        let crystal = white(floor(420.0 * u), floor(420.0 * v), 16);
        let damp = smoothstep(0.1, 0.8, streaks.at(u, v) + 0.3 * rough);
        let growth = mossy_areas.at(u, v) + 0.55 * rough + 0.25 * ramp(0.25, 0.0, across);
        let spot = cellular(u, v, [26, 26], 19);
        let lichen = ramp(
            0.04,
            0.0,
            length(spot.offset[0], spot.offset[1]) + 0.25 * rough - (spot.value - 0.68),
        );
        let moss = ramp(0.45, 0.7, growth + 0.2 * crystal);
        let stone =
            Color::hex(0x8C94A4).mix(Color::hex(0xC8C4C4), 0.25 + 0.6 * white(sheet, slab, 20));
        (stone * (0.9 + 0.2 * crystal - 0.2 * damp + 0.08 * rough))
            .mix(Color::hex(0xD4DCB8), 0.75 * lichen)
            .mix(
                Color::hex(0x446030).mix(Color::hex(0x789848), crystal),
                0.85 * moss,
            )
            .with_alpha(
                0.3 * sheet as f32 + 0.5 * ramp(0.0, 0.06, across) + 0.2 * rough + 0.08 * moss,
            )
    })
}

/// Dark upright columns, cracked across, with orange lichen.
fn basalt(size: usize) -> Picture {
    let roughness = NoiseMap::fractal(size, [22, 14], 4, 21);
    let column_waves = NoiseMap::tiled(size, [4, 3], 22);
    let lichen_areas = NoiseMap::tiled(size, [6, 5], 25);
    carved(size, |u, v| {
        let rough = roughness.at(u, v);
        let (column, across) = layer(u, 12, 0.12 * column_waves.at(u, v) + 0.04 * rough, 23);
        let arris = 0.3 + 0.4 * white(column, 0, 24);
        let face = (across / arris).min((1.0 - across) / (1.0 - arris));
        let shift = 9.0 * white(column, 1, 24) + 0.05 * face + 0.03 * rough;
        let (drum, down) = layer(v, 5, shift, column as u32);
        let joint = ramp(0.16, 0.02, face).max(ramp(0.016, 0.0, down));
        let side = if across < arris { 1.1 } else { 0.86 };
        let lichen = ramp(
            0.6,
            0.7,
            lichen_areas.at(u, v) + 0.75 * rough + 0.2 * ramp(0.2, 0.0, down),
        );
        let stone = Color::hex(0x5C6070).mix(Color::hex(0x8C8884), white(column, drum, 26));
        (stone.mix(Color::hex(0xD89840), 0.7 * lichen) * (side + 0.12 * rough - 0.5 * joint))
            .with_alpha(0.7 * white(column, drum, 27) + 0.3 * face + 0.14 * rough)
    })
}
