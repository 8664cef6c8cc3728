//! Sand, soil, grass and paving.

use rccars_formats::scene::Surface;

use crate::Registry;
use crate::kit::math::{cos, floor, fract, length, ramp, sin, smoothstep};
use crate::kit::noise::{NoiseMap, cellular, tiled, tiled_fractal, white};
use crate::kit::{Color, Material, Picture, Random};
use crate::track::BLEND_MASK;

pub(crate) const SAND: Material = Material::new("trk_sand", 2.0).of(Surface::Sand);
pub(crate) const GREY_SAND: Material = Material::new("trk_grey_sand", 2.0).of(Surface::Sand);
pub(crate) const WET_SAND: Material = Material::new("trk_wet_sand", 3.0).of(Surface::WetSand);
pub(crate) const DUNE: Material = Material::new("trk_dune", 2.8).of(Surface::DeepSand);
pub(crate) const RED_DUNE: Material = Material::new("trk_red_dune", 2.8).of(Surface::DeepSand);
pub(crate) const GRASS: Material = Material::new("trk_grass", 2.3).of(Surface::Grass);
pub(crate) const DRY_GRASS: Material = Material::new("trk_dry_grass", 2.3).of(Surface::Grass);
pub(crate) const DIRT: Material = Material::new("trk_dirt", 1.9).of(Surface::Gravel);
pub(crate) const LOAM: Material = Material::new("trk_loam", 1.9).of(Surface::Gravel);
pub(crate) const GRIT: Material = Material::new("trk_grit", 1.9).of(Surface::Gravel);
pub(crate) const CRACKED_CLAY: Material = Material::new("trk_clay", 3.2).of(Surface::Sand);
pub(crate) const SHINGLE: Material = Material::new("trk_shingle", 1.8).of(Surface::Gravel);
pub(crate) const ASPHALT: Material = Material::new("trk_asphalt", 3.0).of(Surface::Asphalt);
pub(crate) const SLABS: Material = Material::new("trk_slabs", 4.0).of(Surface::Asphalt);

const SIZE: usize = 512;

pub(super) fn register(registry: &mut Registry) {
    let hex = Color::hex;
    registry.texture(SAND.texture, || sand([0xECD29C, 0xDEBE86]));
    registry.texture(GREY_SAND.texture, || sand([0xD8D0B8, 0xB4AC9C]));
    registry.texture(WET_SAND.texture, move || {
        strewn(rippled(hex(0xBFA274), 17, 1.3), 90, [1.0, 3.5], &SHELLS)
    });
    registry.texture(DUNE.texture, move || rippled(hex(0xF8E4B4), 13, 5.5));
    registry.texture(RED_DUNE.texture, move || rippled(hex(0xF8D898), 13, 5.5));
    registry.texture(GRASS.texture, || turf([0x487028, 0x7CAC3C, 0xB4D05C], 70));
    registry.texture(DRY_GRASS.texture, || {
        turf([0x686C38, 0xA4A454, 0xD8CC88], 0)
    });
    registry.texture(DIRT.texture, || gravel([0xB09268, 0xD2B88C], &GREY_STONES));
    registry.texture(LOAM.texture, || gravel([0x8C6C4C, 0xB8966C], &GREY_STONES));
    registry.texture(GRIT.texture, || gravel([0xD8BC94, 0xF8E8C4], &RED_STONES));
    registry.texture(CRACKED_CLAY.texture, clay);
    registry.texture(SHINGLE.texture, || {
        strewn(
            gravel([0x8C8474, 0xB0A894], &GREY_STONES),
            1500,
            [4.0, 14.0],
            &GREY_STONES,
        )
    });
    registry.texture(ASPHALT.texture, asphalt);
    registry.texture(SLABS.texture, slabs);
    registry.texture(BLEND_MASK, blend_mask);
    registry.texture("detailer", || detail(12));
    registry.texture("detailer2", || detail(40));
    let detail = [
        ("Density", 190),
        ("Scale", 53),
        ("Density2", 150),
        ("Scale2", 37),
    ];
    registry.sliders(
        "Detail",
        &[
            &detail[..],
            &[("LODBias", 50), ("LODBias2", 50), ("DistObj", 60)],
        ]
        .concat(),
    );
}

const SHELLS: [u32; 4] = [0xFFF6E6, 0xF2D8C0, 0xB8A488, 0x94887C];
const GREY_STONES: [u32; 5] = [0xD8D0C0, 0xB8AE9C, 0x9C9488, 0xC8B090, 0x8C8478];
const RED_STONES: [u32; 4] = [0xF4DCB8, 0xD09C74, 0xB08868, 0xE0B890];

/// Noise of -0.5 to 0.5 that differs in every pixel.
fn grain(u: f32, v: f32, seed: u32) -> f32 {
    white((u * SIZE as f32) as i32, (v * SIZE as f32) as i32, seed) - 0.5
}

fn tile(paint: impl Fn(f32, f32) -> Color + Sync) -> Picture {
    Picture::from_fn(SIZE, SIZE, paint).tiling()
}

/// `picture` with stones of radii between `radii` pixels, each lit and casting a shadow.
fn strewn(mut picture: Picture, count: usize, radii: [f32; 2], colors: &[u32]) -> Picture {
    let mut random = Random::new(count as u32);
    for _ in 0..count {
        let centre = [random.unit(), random.unit()].map(|share| share * SIZE as f32);
        let radius = random.mostly_small(radii[0], radii[1]);
        let color = Color::hex(random.pick(colors)) * random.range(0.9, 1.08);
        let turn = random.spread(180.0);
        let squash = random.range(1.0, 1.6);
        let along = cos(turn) / radius;
        let across = sin(turn) / radius;
        let out = |dx: f32, dy: f32| {
            length(
                dx * along + dy * across,
                squash * (dy * along - dx * across),
            )
        };
        picture.stamp(centre, [1.7 * radius; 2], |dx, dy, pixel| {
            let shadow = ramp(1.4, 0.8, out(dx - 0.15 * radius, dy - 0.25 * radius));
            let lit = color
                * (1.0 - 0.2 * (0.5 * dx + dy) / radius - 0.12 * out(dx, dy)
                    + 0.12 * (pixel.g - 0.6));
            *pixel = (*pixel * (1.0 - 0.36 * shadow)).mix(
                lit,
                ramp(1.0 + 0.5 / radius, 1.0 - 0.5 / radius, out(dx, dy)),
            );
        });
    }
    picture
}

fn sand([light, dark]: [u32; 2]) -> Picture {
    let relief = NoiseMap::fractal(SIZE, [11, 11], 4, 1);
    let patches = NoiseMap::tiled(SIZE, [7, 7], 2);
    let trodden = tile(|u, v| {
        let lumps = relief.at(u, v);
        let color = Color::hex(light).mix(Color::hex(dark), 0.5 + 0.5 * patches.at(u, v));
        (color * (1.0 + 0.1 * grain(u, v, 3))).with_alpha(lumps)
    });
    strewn(trodden.embossed(1.7), 420, [0.8, 3.6], &SHELLS)
}

/// Sand in `count` ripples, `depth` pixels deep.
fn rippled(color: Color, count: i32, depth: f32) -> Picture {
    let wander = NoiseMap::fractal(SIZE, [4, 5], 2, 4);
    let crests = NoiseMap::tiled(SIZE, [6, 6], 5);
    let ripples = tile(|u, v| {
        let phase = fract(u * count as f32 + 4.0 * v + 0.9 * wander.at(u, v));
        let crest = if phase < 0.7 {
            smoothstep(0.0, 0.7, phase)
        } else {
            smoothstep(1.0, 0.7, phase)
        };
        let height = crest * (0.75 + 0.35 * crests.at(u, v));
        (color * (0.95 + 0.06 * height + 0.08 * grain(u, v, 6))).with_alpha(height)
    });
    ripples.embossed(2.0 * depth)
}

fn turf([dark, middle, light]: [u32; 3], flowers: usize) -> Picture {
    let shades = [
        (0.0, Color::hex(dark)),
        (0.5, Color::hex(middle)),
        (1.0, Color::hex(light)),
    ];
    let mut picture = Picture::filled(SIZE, SIZE, shades[0].1.mix(shades[1].1, 0.3)).tiling();
    let mut random = Random::new(7);
    const BLADES: usize = 16_000;
    for blade in 0..BLADES {
        let [u, v] = [random.unit(), random.unit()];
        let patch = tiled(u, v, [7, 7], 8);
        // Later blades lie on top, where there is more light.
        let color = Color::gradient(
            &shades,
            0.15 + 0.5 * blade as f32 / BLADES as f32 + 0.12 * patch + random.spread(0.25),
        );
        let turn = random.spread(110.0) + 200.0 * patch;
        let long = random.range(5.0, 12.0);
        let root = [u * SIZE as f32, v * SIZE as f32];
        picture.taper(
            root,
            [root[0] + long * cos(turn), root[1] + long * sin(turn)],
            [2.2, 0.7],
            color,
        );
    }
    for _ in 0..flowers {
        let centre = [random.unit(), random.unit()].map(|share| share * SIZE as f32);
        picture.disc(
            centre,
            random.range(1.2, 2.2),
            Color::hex(random.pick(&[0xFFFFF0, 0xFFE050])),
        );
    }
    picture
}

fn gravel([dark, light]: [u32; 2], stones: &[u32]) -> Picture {
    let relief = NoiseMap::fractal(SIZE, [14, 14], 4, 9);
    let patches = NoiseMap::tiled(SIZE, [6, 6], 10);
    let soil = tile(|u, v| {
        let lumps = relief.at(u, v);
        let color = Color::hex(dark).mix(
            Color::hex(light),
            0.55 + 0.3 * patches.at(u, v) + 0.25 * lumps,
        );
        (color * (1.0 + 0.13 * grain(u, v, 11))).with_alpha(lumps)
    });
    strewn(soil.embossed(1.4), 1700, [0.9, 5.0], stones)
}

fn clay() -> Picture {
    let wobbles = NoiseMap::fractal(SIZE, [20, 20], 2, 12);
    let cracked_areas = NoiseMap::tiled(SIZE, [4, 4], 14);
    let plates = tile(|u, v| {
        let wobble = 0.008 * wobbles.at(u, v);
        let cell = cellular(u + wobble, v - wobble, [13, 13], 13);
        let open = smoothstep(-0.6, 0.4, cracked_areas.at(u, v));
        let crack = open * ramp(0.09, 0.0, cell.border);
        let color = Color::hex(0xBC9C70)
            * (0.96 + 0.08 * open * cell.value + 0.1 * grain(u, v, 15) - 0.35 * crack);
        color.with_alpha(20.0 * wobble - crack)
    });
    strewn(plates.embossed(1.5), 300, [1.0, 5.0], &RED_STONES)
}

fn asphalt() -> Picture {
    let wear = NoiseMap::fractal(SIZE, [5, 5], 3, 16);
    let paved = tile(|u, v| {
        let worn = wear.at(u, v);
        let crack = ramp(
            0.012,
            0.0,
            cellular(u + 0.02 * worn, v - 0.03 * worn, [3, 3], 17).border,
        ) * ramp(0.0, 0.3, worn);
        Color::hex(0x77777C) * (1.0 + 0.05 * worn + 0.3 * grain(u, v, 18) - 0.4 * crack)
    });
    strewn(paved, 1400, [0.7, 1.5], &[0xA8A49C, 0x8C8C8C])
}

fn slabs() -> Picture {
    let stains = NoiseMap::fractal(SIZE, [6, 6], 5, 19);
    let paved = tile(|u, v| {
        let stain = stains.at(u, v);
        let from_joint = [u, v].map(|at| 0.5 - (fract(2.0 * at) - 0.5).abs());
        let joint = from_joint[0].min(from_joint[1]);
        let shade = 0.94
            + 0.1 * white(floor(2.0 * u), floor(2.0 * v), 20)
            + 0.07 * stain
            + 0.1 * grain(u, v, 21);
        let weeds = ramp(0.016, 0.004, joint - 0.02 * stain);
        let color = Color::hex(0xCCC4B4) * (shade - 0.1 * ramp(0.07, 0.0, joint));
        color
            .mix(Color::hex(0x585838), 0.8 * weeds)
            .with_alpha(ramp(0.0, 0.015, joint) + 0.4 * stain)
    });
    strewn(paved.embossed(1.2), 200, [0.7, 2.0], &GREY_STONES)
}

fn blend_mask() -> Picture {
    let ragged = |u, v| tiled_fractal(u, v, [12, 4], 4, 29);
    Picture::from_fn(256, 128, |u, v| {
        // Flipped and shifted by half, the mask is its own negative.
        let noise = ragged(u, v) - ragged(u + 0.5, 1.0 - v);
        Color::grey(smoothstep(0.36, 0.64, v + 1.7 * v * (1.0 - v) * noise))
    })
}

/// Fine relief around the neutral grey.
fn detail(cells: i32) -> Picture {
    let heights = NoiseMap::fractal(256, [cells; 2], 3, 30);
    let relief = Picture::from_fn(256, 256, |u, v| {
        Color::grey(0.5).with_alpha(heights.at(u, v))
    });
    relief.tiling().embossed(24.0 / cells as f32)
}
