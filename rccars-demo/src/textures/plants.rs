//! Leaves and bark. Leaves are cut-outs that grow up from the bottom edge.

use rccars_formats::scene::Surface;

use crate::Registry;
use crate::kit::math::{cos, fract, mix, ramp, sin};
use crate::kit::noise::{cellular, tiled_fractal, white};
use crate::kit::{Color, Material, Picture, Random};

pub(crate) const MEADOW: &str = "trk_meadow";
pub(crate) const MARRAM: &str = "trk_marram";
pub(crate) const POPPIES: &str = "trk_poppies";
pub(crate) const DAISIES: &str = "trk_daisies";
pub(crate) const DESERT_FLOWERS: &str = "trk_desert_flowers";
pub(crate) const HEATHER: &str = "trk_heather";
pub(crate) const BOUGAINVILLEA: &str = "trk_bougainvillea";
pub(crate) const PALM_FROND: &str = "trk_frond";
pub(crate) const PINE_BOUGH: &str = "trk_bough";
pub(crate) const FOLIAGE: &str = "trk_foliage";
pub(crate) const SAGE: &str = "trk_sage";
pub(crate) const PALM_BARK: Material = Material::new("trk_palm_bark", 1.0).of(Surface::Wood);
pub(crate) const BARK: Material = Material::new("trk_bark", 1.0).of(Surface::Wood);
pub(crate) const CACTUS: Material = Material::new("trk_cactus", 1.0).of(Surface::Wood);

const SIZE: f32 = 256.0;

pub(super) fn register(registry: &mut Registry) {
    registry.texture(MEADOW, || sward([0x487828, 0xA8D050], 150, &[]));
    registry.texture(MARRAM, || sward([0x788448, 0xF4E8A8], 90, &[]));
    registry.texture(POPPIES, || {
        sward(
            [0x3C6C28, 0x8CB848],
            70,
            &[(0xF03020, 15.0), (0xF03020, 12.0), (0xFFFFF0, 9.0)],
        )
    });
    registry.texture(DAISIES, || {
        sward(
            [0x3C6C28, 0x8CB848],
            70,
            &[(0xFFFFFF, 15.0), (0xFFD820, 13.0), (0x8878F8, 10.0)],
        )
    });
    registry.texture(DESERT_FLOWERS, || {
        sward(
            [0x4C7058, 0x98C0A0],
            90,
            &[(0xFFD818, 12.0), (0xFFD818, 10.0), (0x9860F0, 11.0)],
        )
    });
    registry.texture(HEATHER, || {
        sward(
            [0x385030, 0xF078E0],
            170,
            &[(0xE880E8, 7.0), (0xB858D0, 7.0)],
        )
    });
    registry.texture(BOUGAINVILLEA, bougainvillea);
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

/// `blades` of grass in a strip twice as wide as high, with flowers of those colours and radii in pixels.
fn sward([root, tip]: [u32; 2], blades: usize, flowers: &[(u32, f32)]) -> Picture {
    const JOINTS: usize = 6;
    const FLOWERS: usize = 20;
    let mut picture = Picture::filled(2 * SIZE as usize, SIZE as usize, Color::CLEAR);
    let mut random = Random::new(tip);
    let mut heads = Vec::new();
    for _ in 0..blades {
        let side = random.spread(1.0);
        let mut at = [SIZE * (1.0 + 0.72 * side), SIZE];
        let mut lean = 9.0 * side + random.spread(13.0);
        let step = random.range(0.35, 0.92) * (1.0 - 0.45 * side * side) * SIZE / JOINTS as f32;
        let shade = random.range(0.78, 1.12);
        for joint in 0..JOINTS {
            let [t, next_t] = [joint, joint + 1].map(|joint| joint as f32 / JOINTS as f32);
            let next = towards(at, lean, step);
            let color = Color::hex(root).mix(Color::hex(tip), next_t) * shade;
            picture.taper(at, next, [t, next_t].map(|t| mix(8.0, 2.0, t * t)), color);
            at = next;
            lean *= 1.22;
        }
        heads.push(at);
    }
    for (&head, &(color, radius)) in heads.iter().take(FLOWERS).zip(flowers.iter().cycle()) {
        for petal in 0..8 {
            let shade = random.range(0.88, 1.0);
            picture.disc(
                towards(head, 45.0 * petal as f32, 0.8 * radius),
                0.42 * radius,
                Color::hex(color) * shade,
            );
        }
        picture.disc(head, 0.42 * radius, Color::hex(0xE89818));
    }
    picture.cut_out()
}

fn frond() -> Picture {
    let mut picture = blank();
    let mut random = Random::new(1);
    for leaflet in 0..60 {
        let t = (leaflet / 2) as f32 / 30.0;
        let side = if leaflet % 2 == 0 { 1.0 } else { -1.0 };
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
    let mut picture = blank();
    let mut random = Random::new(2);
    for twig in 0..34 {
        let t = (twig / 2) as f32 / 17.0;
        let side = if twig % 2 == 0 { 1.0 } else { -1.0 };
        let root = [SIZE / 2.0, SIZE * mix(1.0, 0.17, t)];
        let lean = side * mix(58.0, 20.0, t * t) + random.spread(7.0);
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
    let mut picture = blank();
    let mut random = Random::new(dark);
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

fn bougainvillea() -> Picture {
    let mut picture = foliage([0x34601F, 0x90C048], 600, 8.0);
    let mut random = Random::new(3);
    for _ in 0..34 {
        let truss = towards(
            [SIZE / 2.0; 2],
            random.spread(180.0),
            0.39 * SIZE * random.unit().sqrt(),
        );
        for _ in 0..14 {
            let color = Color::hex(0xE82090).mix(Color::hex(0xFF90D8), random.unit());
            picture.disc(truss.map(|at| at + random.spread(13.0)), 4.5, color);
        }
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
