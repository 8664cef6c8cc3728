//! Leaves and bark. Leaves are cut-outs that grow up from the bottom edge.

use rccars_formats::scene::Surface;

use crate::Registry;
use crate::kit::math::{cos, fract, mix, ramp, sin};
use crate::kit::noise::{cellular, tiled_fractal, white};
use crate::kit::{Color, Material, Picture, Random};

pub(crate) const GRASS_TUFT: &str = "trk_tuft";
pub(crate) const DRY_TUFT: &str = "trk_dry_tuft";
pub(crate) const FLOWERS: &str = "trk_flowers";
pub(crate) const PALM_FROND: &str = "trk_frond";
pub(crate) const PINE_BOUGH: &str = "trk_bough";
pub(crate) const FOLIAGE: &str = "trk_foliage";
pub(crate) const SAGE: &str = "trk_sage";
pub(crate) const PALM_BARK: Material = Material::new("trk_palm_bark", 1.0).of(Surface::Wood);
pub(crate) const BARK: Material = Material::new("trk_bark", 1.0).of(Surface::Wood);
pub(crate) const CACTUS: Material = Material::new("trk_cactus", 1.0).of(Surface::Wood);

const SIZE: f32 = 256.0;

pub(super) fn register(registry: &mut Registry) {
    registry.texture(GRASS_TUFT, || tuft([0x3C6420, 0xB4D05C], &[]));
    registry.texture(DRY_TUFT, || tuft([0x7C7C3C, 0xF0E0A0], &[]));
    registry.texture(FLOWERS, || {
        tuft(
            [0x34601F, 0x8CB848],
            &[0xFF78A8, 0xFFF8F0, 0xFFD838, 0xF04838],
        )
    });
    registry.texture(PALM_FROND, frond);
    registry.texture(PINE_BOUGH, bough);
    registry.texture(FOLIAGE, || foliage([0x2C5420, 0x9CC84C], 900, 8.0));
    registry.texture(SAGE, || foliage([0x5C6440, 0xC4CC98], 1100, 4.5));
    registry.texture(PALM_BARK.texture, palm_bark);
    registry.texture(BARK.texture, bark);
    registry.texture(CACTUS.texture, cactus);
}

fn blank() -> Picture {
    Picture::filled(SIZE as usize, SIZE as usize, Color::CLEAR)
}

/// The point `distance` from `from`, at `lean` degrees clockwise from straight up.
fn towards(from: [f32; 2], lean: f32, distance: f32) -> [f32; 2] {
    [
        from[0] + distance * sin(lean),
        from[1] - distance * cos(lean),
    ]
}

fn tuft([root, tip]: [u32; 2], petals: &[u32]) -> Picture {
    const JOINTS: usize = 7;
    let (mut picture, mut random) = (blank(), Random::new(root));
    let mut heads = Vec::new();
    for _ in 0..64 {
        let side = random.spread(1.0);
        let (mut at, mut lean) = (
            [SIZE * (0.5 + 0.2 * side), SIZE],
            14.0 * side + random.spread(10.0),
        );
        let (step, shade) = (
            random.range(0.4, 0.95) * SIZE / JOINTS as f32,
            random.range(0.8, 1.1),
        );
        for joint in 0..JOINTS {
            let [t, next_t] = [joint, joint + 1].map(|joint| joint as f32 / JOINTS as f32);
            let next = towards(at, lean, step);
            picture.taper(
                at,
                next,
                [t, next_t].map(|t| mix(6.5, 1.5, t * t)),
                Color::hex(root).mix(Color::hex(tip), next_t) * shade,
            );
            (at, lean) = (next, lean * 1.17);
        }
        heads.push(at);
    }
    for &head in heads.iter().take(if petals.is_empty() { 0 } else { 18 }) {
        let color = Color::hex(random.pick(petals));
        (0..6).for_each(|petal| picture.disc(towards(head, 60.0 * petal as f32, 6.5), 4.6, color));
        picture.disc(head, 3.6, Color::hex(0xF0A820));
    }
    picture.cut_out()
}

fn frond() -> Picture {
    let (mut picture, mut random) = (blank(), Random::new(1));
    for leaflet in 0..60 {
        let (t, side) = (
            (leaflet / 2) as f32 / 30.0,
            if leaflet % 2 == 0 { 1.0 } else { -1.0 },
        );
        let root = [SIZE / 2.0, SIZE * mix(0.92, 0.1, t)];
        let tip = towards(
            root,
            side * mix(82.0, 60.0, t * t),
            0.5 * SIZE * sin(mix(35.0, 165.0, t)) * random.range(0.88, 1.0),
        );
        picture.taper(
            root,
            tip,
            [9.5, 2.0],
            Color::hex(0x3C7828).mix(Color::hex(0xA0C844), random.range(0.1, 0.6) + 0.4 * t),
        );
    }
    picture.taper(
        [SIZE / 2.0, SIZE],
        [SIZE / 2.0, 6.0],
        [10.0, 4.0],
        Color::hex(0xB8C060),
    );
    picture.cut_out()
}

fn bough() -> Picture {
    let (mut picture, mut random) = (blank(), Random::new(2));
    for twig in 0..34 {
        let (t, side) = (
            (twig / 2) as f32 / 17.0,
            if twig % 2 == 0 { 1.0 } else { -1.0 },
        );
        let (root, lean) = (
            [SIZE / 2.0, SIZE * mix(1.0, 0.17, t)],
            side * mix(58.0, 20.0, t * t) + random.spread(7.0),
        );
        let long = 0.48 * SIZE * sin(mix(35.0, 170.0, t)) * random.range(0.8, 1.0);
        for needle in 0..40 {
            let out = needle as f32 / 40.0;
            let from = towards(root, lean, long * out);
            let color = Color::hex(0x24482C).mix(
                Color::hex(0x7CA850),
                0.55 * out + 0.2 * t + random.range(0.0, 0.25),
            );
            picture.taper(
                from,
                towards(from, lean + random.spread(60.0), 15.0),
                [4.0, 1.6],
                color,
            );
        }
    }
    picture.cut_out()
}

/// A round clump of `count` leaves, each about `leaf` pixels wide.
fn foliage([dark, light]: [u32; 2], count: usize, leaf: f32) -> Picture {
    let (mut picture, mut random) = (blank(), Random::new(dark));
    for index in 0..count {
        let bearing = random.spread(180.0);
        let lobes = 0.36 + 0.05 * sin(5.0 * bearing);
        let at = towards(
            [SIZE / 2.0; 2],
            bearing,
            SIZE * lobes * random.unit().sqrt(),
        );
        let lit =
            0.5 * index as f32 / count as f32 + 0.35 * (1.0 - at[1] / SIZE) + random.spread(0.18);
        let tip = towards(at, bearing + random.spread(50.0), 15.0);
        picture.taper(
            at,
            tip,
            [leaf * 1.2, 2.0],
            Color::hex(dark).mix(Color::hex(light), lit),
        );
    }
    picture.cut_out()
}

fn palm_bark() -> Picture {
    Picture::from_fn(128, 128, |u, v| {
        let rough = tiled_fractal(u, v, [14, 4], 3, 3);
        Color::hex(0xC0A47C)
            * (0.7 + 0.35 * ramp(0.0, 0.6, fract(6.0 * v + 0.2 * rough)) + 0.14 * rough)
    })
}

fn bark() -> Picture {
    Picture::from_fn(128, 128, |u, v| {
        let plate = cellular(u, v, [14, 4], 4);
        Color::hex(0xA07C5C)
            * (0.55
                + 0.35 * ramp(0.0, 0.3, plate.border)
                + 0.15 * plate.value
                + 0.15 * tiled_fractal(u, v, [16, 16], 2, 5))
    })
}

fn cactus() -> Picture {
    Picture::from_fn(128, 128, |u, v| {
        let rib = 0.5 + 0.5 * cos(360.0 * 12.0 * u);
        let spine = rib > 0.9 && white((128.0 * u) as i32, (128.0 * v) as i32, 6) > 0.7;
        if spine {
            Color::hex(0xE8E0B0)
        } else {
            Color::hex(0x3C6434).mix(Color::hex(0x88B060), rib)
        }
    })
}
