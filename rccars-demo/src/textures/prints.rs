//! What is printed on cloth, paper, tins and boxes.

use super::atlas::{atlas, showing};
use crate::Registry;
use crate::kit::math::{cos, floor, fract, length, sin};
use crate::kit::noise::{fractal, white};
use crate::kit::{Color, Mesh, Picture, draw_text};

const TEXTURE: &str = "trk_prints";
const SIDE: usize = 256;
const INK: Color = Color::hex(0x282430);
const PAPER: Color = Color::hex(0xFCF8EC);
const RED: Color = Color::hex(0xE03428);
const NAVY: Color = Color::hex(0x2058B0);
const GOLD: Color = Color::hex(0xFFD030);

/// One design. Its top is at v = 0.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Print {
    Rainbow,
    Sailor,
    Dots,
    Gingham,
    Serape,
    Camouflage,
    Newspaper,
    Map,
    Wanted,
    Doormat,
    NumberPlate,
    Cola,
    Beans,
    Radio,
    Explosives,
    Ammunition,
}

pub(super) fn register(registry: &mut Registry) {
    registry.texture(TEXTURE, || atlas(SIDE, &Print::ALL, Print::paint));
}

impl Print {
    const ALL: [Self; 16] = {
        use Print::*;
        [
            Rainbow,
            Sailor,
            Dots,
            Gingham,
            Serape,
            Camouflage,
            Newspaper,
            Map,
            Wanted,
            Doormat,
            NumberPlate,
            Cola,
            Beans,
            Radio,
            Explosives,
            Ammunition,
        ]
    };

    /// `mesh` with this design over its unit square of texture coordinates.
    pub(crate) fn on(self, mesh: Mesh) -> Mesh {
        showing(mesh, TEXTURE, self as usize)
    }

    fn paint(self) -> Picture {
        match self {
            Self::Rainbow => stripes(
                &[0xF04838, 0xFF9828, 0xFFE048, 0xFFFFFF, 0x38C4B8, 0x2878D8],
                12.0,
            ),
            Self::Sailor => stripes(&[0x2060C0, 0xFFFFFF], 11.0),
            Self::Dots => cloth(&|u, v| {
                let row = floor(9.0 * v) as f32;
                let out = length(fract(4.5 * u + 0.5 * row) - 0.5, fract(9.0 * v) - 0.5);
                if out < 0.26 || (v - 0.5).abs() > 0.45 {
                    PAPER
                } else {
                    Color::hex(0xF84890)
                }
            }),
            Self::Gingham => cloth(&|u, v| {
                let threads = floor(13.0 * u) % 2 + floor(13.0 * v) % 2;
                PAPER.mix(RED, 0.5 * threads as f32)
            }),
            Self::Serape => stripes(
                &[
                    0x18A8B0, 0x18A8B0, 0x106878, 0x282430, 0xFFF4DC, 0xE83878, 0xE83878, 0xFFC030,
                    0x282430,
                ],
                38.0,
            ),
            Self::Camouflage => cloth(&|u, v| {
                let shades = [0x607048, 0x94A468, 0xD8CC98, 0x887858];
                Color::hex(shades[floor(3.0 * fractal(5.0 * u, 7.0 * v, 2, 1) + 8.0) as usize % 4])
            }),
            Self::Newspaper => sheet(PAPER, "DAILY NEWS", Color::hex(0x5890C0)),
            Self::Wanted => sheet(Color::hex(0xF0D8A0), "WANTED", Color::hex(0x785030)),
            Self::Map => map(),
            Self::Doormat => label(0xB88848, INK, "WELCOME", 70.0),
            Self::NumberPlate => label(0xFFD030, INK, "RC 2003", 150.0),
            Self::Cola => tin(RED, PAPER, "COLA"),
            Self::Beans => tin(Color::hex(0x18A8A8), GOLD, "BEANS"),
            Self::Radio => radio(),
            Self::Explosives => label(0xD8B078, RED, "TNT", 110.0),
            Self::Ammunition => label(0x687848, GOLD, "AMMO", 80.0),
        }
    }
}

/// A woven `pattern`.
fn cloth(pattern: &(dyn Fn(f32, f32) -> Color + Sync)) -> Picture {
    Picture::from_fn(SIDE, SIDE, |u, v| {
        pattern(u, v) * (0.9 + 0.12 * white(floor(128.0 * u), floor(256.0 * v), 2))
    })
}

/// `count` stripes across the cloth, which go round and round `colors`.
fn stripes(colors: &[u32], count: f32) -> Picture {
    cloth(&|_, v| Color::hex(colors[floor(count * v) as usize % colors.len()]))
}

fn rectangle(
    picture: &mut Picture,
    [left, top]: [f32; 2],
    [right, bottom]: [f32; 2],
    color: Color,
) {
    picture.polygon(
        &[[left, top], [right, top], [right, bottom], [left, bottom]],
        color,
    );
}

/// A headline over a portrait and columns of small print.
fn sheet(paper: Color, headline: &str, portrait: Color) -> Picture {
    let mut picture = Picture::from_fn(SIDE, SIDE, |u, v| {
        let is_word = white(floor(40.0 * u), floor(36.0 * v), 3) > 0.2;
        let is_line = fract(36.0 * v) < 0.5 && (0.27..0.94).contains(&v);
        let is_column = (0.12..0.88).contains(&fract(3.0 * u));
        paper.mix(
            INK,
            if is_word && is_line && is_column {
                0.6
            } else {
                0.0
            },
        )
    });
    draw_text(&mut picture, headline, [128.0, 34.0], [228.0, 40.0], INK);
    rectangle(&mut picture, [70.0, 70.0], [186.0, 180.0], portrait);
    picture.disc([128.0, 128.0], 30.0, paper);
    picture.line([84.0, 104.0], [172.0, 104.0], 10.0, INK);
    picture.line([114.0, 92.0], [142.0, 92.0], 26.0, INK);
    picture
}

fn map() -> Picture {
    let mut picture = Picture::from_fn(SIDE, SIDE, |u, v| {
        let height = fractal(3.0 * u, 3.0 * v, 3, 4) + 0.2;
        let land = Color::hex(0xB8DC90).mix(Color::hex(0xF8ECC0), 1.5 * height);
        let is_line = fract(8.0 * height) < 0.12 || fract(4.0 * u).min(fract(4.0 * v)) < 0.03;
        (if height < 0.0 {
            Color::hex(0x70B8E8)
        } else {
            land
        }) * if is_line { 0.85 } else { 1.0 }
    });
    picture.polyline(
        &[
            [10.0, 200.0],
            [80.0, 150.0],
            [120.0, 170.0],
            [170.0, 80.0],
            [245.0, 50.0],
        ],
        5.0,
        RED,
    );
    picture
}

/// A word `height` pixels high in a frame.
fn label(ground: u32, ink: Color, word: &str, height: f32) -> Picture {
    let mut picture = cloth(&|_, _| Color::hex(ground));
    picture.polyline(
        &[
            [16.0, 20.0],
            [240.0, 20.0],
            [240.0, 236.0],
            [16.0, 236.0],
            [16.0, 20.0],
        ],
        9.0,
        ink,
    );
    // The faces that show it are wider than high, so the word is drawn small and stretched up.
    let mut line = Picture::filled(SIDE, 64, ink.with_alpha(0.0));
    draw_text(&mut line, word, [128.0, 32.0], [200.0, 44.0], ink);
    picture.mapped(|u, v, under| line.sample(u, 0.5 + (v - 0.5) * 150.0 / height).over(under))
}

/// A label that goes round a tin, with its name twice along the tin's length.
fn tin(ground: Color, ink: Color, name: &str) -> Picture {
    let mut half = Picture::filled(SIDE, SIDE / 2, ground);
    draw_text(&mut half, name, [128.0, 56.0], [200.0, 44.0], ink);
    let wave: Vec<_> = (0..=16)
        .map(|i| [16.0 * i as f32, 104.0 + 8.0 * sin(30.0 * i as f32)])
        .collect();
    half.polyline(&wave, 9.0, ink);
    Picture::from_fn(SIDE, SIDE, |u, v| half.sample(1.0 - v, fract(2.0 * u)))
}

/// The front of a radio twice as wide as high.
fn radio() -> Picture {
    Picture::from_fn(SIDE, SIDE, |u, v| {
        let x = 2.0 * (u - 0.5).abs();
        let cone = length(x - 0.62, v - 0.6);
        if cone < 0.3 {
            Color::grey(if !(0.07..=0.27).contains(&cone) {
                0.85
            } else {
                0.2 + 0.07 * cos(5000.0 * cone)
            })
        } else if x < 0.85 && (0.08..0.22).contains(&v) {
            if fract(24.0 * u) < 0.2 { INK } else { GOLD }
        } else if x < 0.24 && (0.4..0.8).contains(&v) {
            if length(x - 0.11, v - 0.6) < 0.06 {
                PAPER
            } else {
                NAVY
            }
        } else {
            Color::grey(0.75)
        }
    })
}
