//! Leaves, shells and other scraps that lie about, as cut-outs.

use super::atlas::{atlas, showing};
use crate::Registry;
use crate::kit::math::{cos, sin};
use crate::kit::{Color, Mesh, Picture, Random, draw_text};

const TEXTURE: &str = "trk_scraps";
const SIDE: usize = 128;
const MIDDLE: [f32; 2] = [64.0; 2];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Scrap {
    GreenLeaf,
    YellowLeaf,
    RedLeaf,
    Sprig,
    Twig,
    Straw,
    Blossom,
    Scallop,
    Mussel,
    Seaweed,
    Feather,
    Card,
    Wrapper,
    BottleCap,
    Coin,
    Washer,
}

pub(super) fn register(registry: &mut Registry) {
    registry.texture(TEXTURE, || {
        atlas(SIDE, &Scrap::ALL, |scrap| scrap.paint().cut_out())
    });
}

fn towards([x, y]: [f32; 2], degrees: f32, distance: f32) -> [f32; 2] {
    [x + distance * sin(degrees), y - distance * cos(degrees)]
}

impl Scrap {
    const ALL: [Self; 16] = {
        use Scrap::*;
        [
            GreenLeaf, YellowLeaf, RedLeaf, Sprig, Twig, Straw, Blossom, Scallop, Mussel, Seaweed,
            Feather, Card, Wrapper, BottleCap, Coin, Washer,
        ]
    };

    /// `mesh` with this scrap on its unit square of texture coordinates.
    pub(crate) fn on(self, mesh: Mesh) -> Mesh {
        showing(mesh, TEXTURE, self as usize)
    }

    /// The side of its square, in metres.
    pub(crate) fn size(self) -> f32 {
        match self {
            Self::BottleCap | Self::Coin | Self::Washer => 0.07,
            Self::Blossom | Self::Scallop | Self::Mussel => 0.11,
            Self::GreenLeaf | Self::YellowLeaf | Self::RedLeaf | Self::Card | Self::Wrapper => 0.16,
            Self::Sprig | Self::Feather => 0.24,
            Self::Twig | Self::Straw | Self::Seaweed => 0.36,
        }
    }

    fn paint(self) -> Picture {
        let mut picture = Picture::filled(SIDE, SIDE, Color::CLEAR);
        let page = &mut picture;
        let hex = Color::hex;
        match self {
            Self::GreenLeaf => blade(page, 30.0, hex(0x68A838), hex(0xB8D870)),
            Self::YellowLeaf => blade(page, 36.0, hex(0xF4BC30), hex(0xB87820)),
            Self::Feather => blade(page, 15.0, hex(0xFCFCF8), hex(0x98A0B0)),
            Self::Mussel => blade(page, 28.0, hex(0x303858), hex(0x58688C)),
            Self::RedLeaf => {
                for (lean, long) in [
                    (-95.0, 44.0),
                    (95.0, 44.0),
                    (-45.0, 62.0),
                    (45.0, 62.0),
                    (0.0, 76.0),
                ] {
                    let tip = towards([64.0, 84.0], lean, long);
                    page.taper([64.0, 80.0], tip, [40.0, 2.0], hex(0xD85028));
                }
                page.line([64.0, 122.0], [64.0, 24.0], 4.0, hex(0x882818));
            }
            Self::Sprig => branched(page, 44, [34.0, 4.0], hex(0x3C6C38), hex(0x684830)),
            Self::Twig => branched(page, 4, [44.0, 6.0], hex(0x785838), hex(0x604028)),
            Self::Straw => branched(page, 9, [54.0, 3.5], hex(0xF0D888), hex(0xC8A858)),
            Self::Seaweed => {
                for strand in 0..7 {
                    let fan = strand as f32 - 3.0;
                    let point = |step: i32| {
                        let t = step as f32 / 14.0;
                        [
                            64.0 + 15.0 * fan * t + 9.0 * t * sin(380.0 * t + 70.0 * fan),
                            118.0 - (84.0 + 22.0 * cos(130.0 * fan)) * t,
                        ]
                    };
                    let color = hex([0x8C7830, 0x5C8434, 0x70702C][strand % 3]);
                    page.polyline(&(0..=14).map(point).collect::<Vec<_>>(), 5.0, color);
                    for bladder in [8, 11, 14] {
                        page.disc(point(bladder), 5.5, color * 1.25);
                    }
                }
            }
            Self::Blossom => {
                for petal in 0..5 {
                    page.disc(
                        towards(MIDDLE, 72.0 * petal as f32, 30.0),
                        25.0,
                        hex(0xF858A8),
                    );
                }
                page.disc(MIDDLE, 12.0, hex(0xFFF0A0));
            }
            Self::Scallop => {
                page.line([48.0, 110.0], [80.0, 110.0], 14.0, hex(0xF0C0A0));
                for rib in -5..=5 {
                    let tip = towards(
                        [64.0, 112.0],
                        7.0 * rib as f32,
                        88.0 - (rib * rib) as f32 / 2.0,
                    );
                    let color = if rib % 2 == 0 { 0xFFF8F0 } else { 0xF09878 };
                    page.taper([64.0, 112.0], tip, [4.0, 16.0], hex(color));
                }
            }
            Self::Card => {
                page.polygon(
                    &[[26.0, 8.0], [102.0, 8.0], [102.0, 120.0], [26.0, 120.0]],
                    Color::WHITE,
                );
                page.polygon(
                    &[[64.0, 38.0], [84.0, 64.0], [64.0, 90.0], [44.0, 64.0]],
                    hex(0xE02820),
                );
                draw_text(page, "A", [39.0, 24.0], [20.0, 18.0], hex(0xE02820));
            }
            Self::Wrapper => {
                page.polygon(
                    &[[8.0, 40.0], [120.0, 88.0], [120.0, 40.0], [8.0, 88.0]],
                    hex(0xFFD030),
                );
                page.line([50.0, 64.0], [78.0, 64.0], 46.0, hex(0x2878E0));
                page.line([56.0, 48.0], [72.0, 80.0], 9.0, Color::WHITE);
            }
            Self::BottleCap => {
                for crimp in 0..14 {
                    page.disc(
                        towards(MIDDLE, 360.0 / 14.0 * crimp as f32, 46.0),
                        11.0,
                        hex(0xC8C8D0),
                    );
                }
                page.disc(MIDDLE, 44.0, hex(0xE03028));
                page.ring(MIDDLE, 22.0, 9.0, Color::WHITE);
            }
            Self::Coin => {
                page.disc(MIDDLE, 54.0, hex(0xFFD040));
                page.ring(MIDDLE, 46.0, 5.0, hex(0xC08820));
                draw_text(page, "5", MIDDLE, [50.0, 50.0], hex(0xC08820));
            }
            Self::Washer => page.ring(MIDDLE, 38.0, 30.0, hex(0xC0C4CC)),
        }
        picture
    }
}

/// A pointed leaf, `half_width` pixels to each side of its midrib.
fn blade(page: &mut Picture, half_width: f32, color: Color, veins: Color) {
    let edge = |step: i32| {
        let t = step.abs() as f32 / 10.0;
        [
            64.0 + step.signum() as f32 * half_width * sin(180.0 * t.sqrt() * t.sqrt().sqrt()),
            110.0 - 104.0 * t,
        ]
    };
    page.polygon(&(-10..10).map(edge).collect::<Vec<_>>(), color);
    for y in [96.0, 78.0, 60.0, 42.0] {
        for lean in [-50.0, 50.0] {
            page.line(
                [64.0, y],
                towards([64.0, y], lean, half_width * y / 100.0),
                1.8,
                veins,
            );
        }
    }
    page.taper([64.0, 122.0], [64.0, 14.0], [5.0, 1.5], veins);
}

/// A stem with `count` shoots of that length and width in pixels.
fn branched(page: &mut Picture, count: u32, [long, wide]: [f32; 2], shoots: Color, stem: Color) {
    let mut random = Random::new(count);
    page.taper([62.0, 120.0], [66.0, 20.0], [8.0, 4.0], stem);
    for shoot in 0..count {
        let root = [64.0, 112.0 - 64.0 * shoot as f32 / count as f32];
        let lean = random.range(15.0, 65.0) * if shoot.is_multiple_of(2) { 1.0 } else { -1.0 };
        let tip = towards(root, lean, long * random.range(0.7, 1.0));
        page.taper(
            root,
            tip,
            [wide, 0.6 * wide],
            shoots * random.range(0.75, 1.2),
        );
    }
}
