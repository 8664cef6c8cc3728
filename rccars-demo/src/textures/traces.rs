//! Footprints, puddles, chalk and other traces that blend into the ground.

use super::atlas::{atlas, showing};
use crate::Registry;
use crate::kit::math::{cos, fract, length, ramp, sin};
use crate::kit::noise::{fractal, white};
use crate::kit::{Color, Mesh, Picture, Random, draw_text};

const TEXTURE: &str = "icon_traces";
const SIDE: usize = 256;
const MIDDLE: [f32; 2] = [128.0; 2];
const DENT: Color = Color::hex(0x402810).with_alpha(0.42);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Trace {
    /// The shadow under a thing that is too small for the lightmap.
    Shadow,
    Foot,
    Boot,
    Paw,
    Puddle,
    EveningPuddle,
    Oil,
    Damp,
    Moss,
    Needles,
    Shingle,
    RedDust,
    Hopscotch,
    ChalkSun,
    Manhole,
}

pub(super) fn register(registry: &mut Registry) {
    registry.texture(TEXTURE, || atlas(SIDE, &Trace::ALL, Trace::paint));
}

impl Trace {
    const ALL: [Self; 15] = {
        use Trace::*;
        [
            Shadow,
            Foot,
            Boot,
            Paw,
            Puddle,
            EveningPuddle,
            Oil,
            Damp,
            Moss,
            Needles,
            Shingle,
            RedDust,
            Hopscotch,
            ChalkSun,
            Manhole,
        ]
    };

    /// `mesh` with this trace on its unit square of texture coordinates.
    pub(crate) fn on(self, mesh: Mesh) -> Mesh {
        showing(mesh, TEXTURE, self as usize)
    }

    /// Its usual width and length, in metres.
    pub(crate) fn size(self) -> [f32; 2] {
        match self {
            Self::Paw => [0.16; 2],
            Self::Foot | Self::Boot => [0.22, 0.44],
            Self::Shadow | Self::Manhole => [0.9; 2],
            Self::Puddle | Self::EveningPuddle | Self::Oil | Self::ChalkSun => [1.5, 1.9],
            Self::Hopscotch => [1.5, 3.4],
            Self::Moss | Self::Needles | Self::Shingle => [1.2, 2.0],
            Self::Damp | Self::RedDust => [1.7, 3.0],
        }
    }

    fn paint(self) -> Picture {
        let hex = Color::hex;
        match self {
            Self::Shadow => Picture::from_fn(SIDE, SIDE, |u, v| {
                let near = ramp(0.48, 0.1, length(u - 0.5, v - 0.5));
                hex(0x141428).with_alpha(0.55 * near * near * (3.0 - 2.0 * near))
            }),
            Self::Foot => dent(&|page| {
                page.taper([132.0, 212.0], [150.0, 130.0], [62.0, 50.0], Color::WHITE);
                page.taper([108.0, 90.0], [156.0, 106.0], [70.0, 62.0], Color::WHITE);
                for (toe, radius) in [22.0, 14.0, 13.0, 12.0, 10.0].into_iter().enumerate() {
                    let toe = toe as f32;
                    page.disc(
                        [80.0 + 38.0 * toe - 2.2 * toe * toe, 30.0 + 2.0 * toe * toe],
                        radius,
                        Color::WHITE,
                    );
                }
            }),
            Self::Boot => dent(&|page| {
                for (bar, half) in [34.0, 58.0, 68.0, 68.0, 58.0, 0.0, 48.0, 50.0, 38.0]
                    .into_iter()
                    .enumerate()
                {
                    let y = 26.0 + 25.0 * bar as f32;
                    if half > 0.0 {
                        page.polyline(
                            &[[128.0 - half, y + 6.0], [128.0, y], [128.0 + half, y + 6.0]],
                            17.0,
                            Color::WHITE,
                        );
                    }
                }
            }),
            Self::Paw => dent(&|page| {
                page.line([108.0, 172.0], [148.0, 172.0], 84.0, Color::WHITE);
                for toe in [[48.0, 112.0], [96.0, 60.0], [160.0, 60.0], [208.0, 112.0]] {
                    page.disc(toe, 27.0, Color::WHITE);
                }
            }),
            Self::Puddle => puddle([0x6090C0, 0xD8ECF8]),
            Self::EveningPuddle => puddle([0xE890A0, 0xFFF0C0]),
            Self::Oil => patch(&|depth, _, _| {
                hex(0x181820)
                    .mix(hex(0x484878), ramp(0.5, 0.9, depth))
                    .with_alpha(0.75 * ramp(0.15, 0.3, depth))
            }),
            Self::Damp => patch(&|depth, u, v| {
                let ripple = sin(5000.0 * v + 900.0 * fractal(3.0 * u, 3.0 * v, 2, 5));
                hex(0x806030).with_alpha(ramp(0.05, 0.4, depth) * (0.26 + 0.18 * ripple))
            }),
            Self::RedDust => patch(&|depth, u, v| {
                hex(0xC06840).with_alpha(
                    ramp(0.0, 0.6, depth)
                        * (0.5 + 0.15 * sin(4000.0 * v + 500.0 * depth + 900.0 * u)),
                )
            }),
            Self::Moss => strewn(2600, [7.0, 2.6], &[0x487828, 0x68A038, 0x90B848]),
            Self::Needles => strewn(1300, [14.0, 1.5], &[0xB86830, 0x884820, 0xD89850]),
            Self::Shingle => strewn(520, [2.0, 5.5], &[0xF8F0E4, 0xA09890, 0x887868, 0xC0A890]),
            Self::Hopscotch => chalk(&|page| {
                let squares = [
                    [0.0, 4.0],
                    [-0.5, 3.0],
                    [0.5, 3.0],
                    [0.0, 2.0],
                    [-0.5, 1.0],
                    [0.5, 1.0],
                    [0.0, 0.0],
                ];
                for (number, [column, row]) in (1..).zip(squares) {
                    let [x, y] = [128.0 + 104.0 * column, 34.0 + 47.0 * row];
                    let corners = [
                        [-1.0, -1.0],
                        [1.0, -1.0],
                        [1.0, 1.0],
                        [-1.0, 1.0],
                        [-1.0, -1.0],
                    ];
                    page.polyline(
                        &corners.map(|[s, t]| [x + 52.0 * s, y + 23.5 * t]),
                        5.0,
                        Color::WHITE,
                    );
                    let color = hex([0xFF70B0, 0xFFE040, 0x50C8FF][number % 3]);
                    draw_text(page, &number.to_string(), [x, y], [60.0, 32.0], color);
                }
            }),
            Self::ChalkSun => chalk(&|page| {
                let at = |degrees: f32, radius: f32| {
                    [128.0 + radius * cos(degrees), 128.0 + radius * sin(degrees)]
                };
                page.disc(MIDDLE, 62.0, hex(0xFFE040));
                for ray in 0..12 {
                    page.line(
                        at(30.0 * ray as f32, 78.0),
                        at(30.0 * ray as f32, 114.0),
                        10.0,
                        hex(0xFF8838),
                    );
                }
                page.polyline(
                    &[20.0, 55.0, 90.0, 125.0, 160.0].map(|turn| at(turn, 38.0)),
                    8.0,
                    hex(0xF04878),
                );
                for eye in [230.0, 310.0] {
                    page.disc(at(eye, 30.0), 9.0, hex(0x3088E8));
                }
            }),
            Self::Manhole => Picture::from_fn(SIDE, SIDE, |u, v| {
                let out = length(u - 0.5, v - 0.5);
                let is_groove = if out > 0.38 {
                    (0.41..0.43).contains(&out)
                } else {
                    fract(12.0 * u).min(fract(12.0 * v)) < 0.35
                };
                hex(if is_groove { 0x282428 } else { 0x706058 }).with_alpha(ramp(0.48, 0.47, out))
            }),
        }
    }
}

/// A hollow in the shape that `draw` makes, with a pale rim.
fn dent(draw: &dyn Fn(&mut Picture)) -> Picture {
    let mut shape = Picture::filled(SIDE, SIDE, Color::CLEAR);
    draw(&mut shape);
    Picture::from_fn(SIDE, SIDE, |u, v| {
        let rim = Color::hex(0xFFF8E0).with_alpha(0.4 * shape.sample(u - 0.02, v - 0.02).a);
        rim.mix(DENT, shape.sample(u, v).a)
    })
}

/// How far inside a ragged patch a point is: 0 at its outline and about 1 in its middle.
fn patch_depth(u: f32, v: f32) -> f32 {
    let round = 1.0 - length(u - 0.5, v - 0.5) / 0.48;
    round.min(0.3) * 1.5 * fractal(4.0 * u, 4.0 * v, 3, 1) + round
}

/// A ragged patch coloured by `color(depth, u, v)`.
fn patch(color: &(dyn Fn(f32, f32, f32) -> Color + Sync)) -> Picture {
    Picture::from_fn(SIDE, SIDE, |u, v| color(patch_depth(u, v), u, v))
}

/// Water that mirrors a sky of those two colours, in a rim of mud.
fn puddle([clear, cloud]: [u32; 2]) -> Picture {
    patch(&|depth, u, v| {
        let sky = Color::hex(clear).mix(
            Color::hex(cloud),
            ramp(0.9, -0.1, v + fractal(3.0 * u, 5.0 * v, 2, 2)),
        );
        let water = ramp(0.3, 0.33, depth) * (0.45 + 0.5 * ramp(0.3, 0.6, depth));
        Color::hex(0x403020)
            .mix(sky, water)
            .with_alpha(0.5 * ramp(0.0, 0.3, depth) + 0.3 * water)
    })
}

/// A drift of about `count` strokes of that length and width in pixels.
fn strewn(count: u32, [long, wide]: [f32; 2], colors: &[u32]) -> Picture {
    let mut picture = Picture::filled(SIDE, SIDE, Color::hex(colors[0]).with_alpha(0.0));
    let mut random = Random::new(count);
    for _ in 0..3 * count {
        let [u, v] = [random.unit(), random.unit()];
        if patch_depth(u, v) > random.range(0.1, 0.6) {
            let [x, y] = [u, v].map(|at| at * SIDE as f32);
            let turn = random.spread(180.0);
            let end = [x + long * cos(turn), y + 0.6 * long * sin(turn)];
            picture.line(
                [x, y],
                end,
                wide * random.range(0.5, 1.0),
                Color::hex(random.pick(colors)),
            );
        }
    }
    picture
}

fn chalk(draw: &dyn Fn(&mut Picture)) -> Picture {
    let mut picture = Picture::filled(SIDE, SIDE, Color::WHITE.with_alpha(0.0));
    draw(&mut picture);
    picture.mapped(|u, v, pixel| {
        pixel.with_alpha(pixel.a * (0.6 + 0.4 * white((256.0 * u) as i32, (256.0 * v) as i32, 3)))
    })
}
