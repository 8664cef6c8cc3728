//! The loose things. Each fills the spheres that the game gives its shape.

use rccars_formats::scene::Node;

use super::placement::{Prop, script};
use super::sound_channel;
use crate::Registry;
use crate::kit::math::{cos, direction, fract, sin, smoothstep};
use crate::kit::shapes::{cuboid, lathe, sphere, tube};
use crate::kit::{Color, Mesh, ModelBuilder, Part, Picture, Random, Vec3, draw_text, noise, vec3};

const SIZE: usize = 128;
const STEEL: Color = Color::hex(0xC9CED4);
const CREAM: Color = Color::hex(0xF7EFD8);

/// What the game needs to know of a prop: its shape's number, mass, bounce, the height of its
/// centre of mass, and its sound.
fn facts(prop: Prop) -> (u8, f32, f32, f32, &'static str) {
    match prop {
        Prop::Football => (1, 0.5, 0.7, 0.0, "ball"),
        Prop::PlayBall => (1, 0.3, 0.8, 0.0, "ball2"),
        Prop::BeachBall => (1, 0.2, 0.7, 0.0, "ball"),
        Prop::Tumbleweed => (1, 0.3, 0.5, 0.0, "klubok"),
        Prop::ColaCan | Prop::TonicCan => (2, 0.1, 0.3, 0.0, "pepsi"),
        Prop::Cone => (3, 0.6, 0.3, 0.03, "conus"),
        Prop::BrownBottle | Prop::GreenBottle => (4, 0.3, 0.3, 0.15, "whiskey"),
        Prop::Bucket => (5, 0.3, 0.3, 0.1, "vedro"),
        Prop::Shell => (6, 0.4, 0.3, 0.0, "conus"),
        Prop::Kettle => (7, 0.6, 0.3, 0.1, "vedro"),
        Prop::GasCanister => (8, 0.15, 0.3, 0.1, "pepsi"),
    }
}

fn texture(prop: Prop) -> &'static str {
    const NAMES: [&str; 13] = [
        "prop_football",
        "prop_ball",
        "prop_beach_ball",
        "prop_weed",
        "prop_cola",
        "prop_tonic",
        "prop_cone",
        "prop_bottle1",
        "prop_bottle2",
        "prop_bucket",
        "prop_shell",
        "prop_kettle",
        "prop_gas",
    ];
    NAMES[prop as usize]
}

pub(super) fn models() -> Vec<Node> {
    let model = |prop: Prop| {
        let (shape, mass, bounce, centre, sound) = facts(prop);
        // As in the game's own file, the models stand side by side.
        let root = Part::new(prop.model(), mesh(prop).textured(texture(prop))).at(vec3(
            prop as usize as f32,
            0.5,
            0.0,
        ));
        ModelBuilder::new(prop.model()).build(root).with_children([
            script("Geom", &format!("type(int) = {shape}\r\nshiftCenterMassOY(float) = {centre}")),
            script("Params", &format!("mass(float) = {mass}\r\ncoeffHookNorm(float) = {bounce}\r\ncoeffFrict(float) = 1")),
            script("ExtForces", &format!("fWindBlow(int) = {}", i32::from(prop == Prop::Tumbleweed))),
            sound_channel(prop.model(), [30.0, 8.0], &[(sound, 0)]),
        ])
    };
    Prop::ALL.map(model).into()
}

pub(super) fn register_textures(registry: &mut Registry) {
    for prop in Prop::ALL {
        registry.texture(texture(prop), move || picture(prop));
    }
}

/// A turned shape whose picture runs evenly from its top to its bottom.
fn turned(profile: &[(f32, f32)]) -> Mesh {
    let mut mesh = lathe(profile, 16);
    let (min, max) = mesh.bounds();
    for corner in mesh
        .triangles
        .iter_mut()
        .flat_map(|triangle| &mut triangle.corners)
    {
        corner.uv[1] = 0.02 + 0.96 * (max.y - corner.position.y) / (max.y - min.y);
    }
    mesh
}

/// A handle or a spout through `[x, y, radius]` stations, coloured as its prop is at `v`.
fn fitting(stations: &[[f32; 3]], v: f32) -> Mesh {
    let stations: Vec<_> = stations
        .iter()
        .map(|&[x, y, radius]| (vec3(x, y, 0.0), radius))
        .collect();
    tube(&stations, 6).uv_region([0.0, v], [0.5, v])
}

/// Half a ring, `reach` to each side and `rise` above `y`.
fn bail(reach: f32, y: f32, rise: f32, radius: f32, v: f32) -> Mesh {
    fitting(
        &[0.0, 30.0, 60.0, 90.0, 120.0, 150.0, 180.0]
            .map(|angle| [reach * cos(angle), y + rise * sin(angle), radius]),
        v,
    )
}

fn mesh(prop: Prop) -> Mesh {
    match prop {
        Prop::Football => sphere(0.12, 16),
        Prop::PlayBall => sphere(0.1, 16),
        Prop::BeachBall => sphere(0.225, 20),
        Prop::Tumbleweed => twigs(),
        Prop::ColaCan | Prop::TonicCan => turned(&[
            (0.0, -0.09),
            (0.037, -0.093),
            (0.045, -0.082),
            (0.045, 0.082),
            (0.038, 0.097),
            (0.039, 0.103),
            (0.034, 0.098),
            (0.0, 0.098),
        ]),
        Prop::Cone => {
            let base = cuboid(0.21, 0.022, 0.21)
                .turned(45.0)
                .at(0.0, -0.086, 0.0)
                .uv_region([0.0, 0.97], [0.5, 0.97]);
            turned(&[(0.098, -0.078), (0.02, 0.27), (0.0, 0.272)]).and(base)
        }
        Prop::BrownBottle | Prop::GreenBottle => turned(&[
            (0.0, 0.0),
            (0.04, 0.0),
            (0.045, 0.01),
            (0.045, 0.2),
            (0.038, 0.23),
            (0.018, 0.265),
            (0.015, 0.325),
            (0.019, 0.327),
            (0.019, 0.352),
            (0.0, 0.353),
        ]),
        Prop::Bucket => {
            let inside = lathe(&[(0.128, 0.285), (0.092, 0.012), (0.0, 0.012)], 16)
                .uv_region([0.0, 0.98], [1.0, 0.98]);
            let outside = turned(&[
                (0.0, 0.0),
                (0.098, 0.0),
                (0.133, 0.27),
                (0.141, 0.274),
                (0.138, 0.288),
                (0.128, 0.285),
            ]);
            outside.and(inside).and(
                bail(0.14, 0.0, 0.15, 0.005, 0.02)
                    .pitched(105.0)
                    .at(0.0, 0.262, 0.0),
            )
        }
        Prop::Shell => turned(&[
            (0.0, -0.262),
            (0.058, -0.262),
            (0.058, -0.25),
            (0.053, -0.245),
            (0.051, 0.06),
            (0.043, 0.1),
            (0.043, 0.17),
            (0.038, 0.17),
            (0.0, 0.12),
        ]),
        Prop::Kettle => {
            let pot = turned(&[
                (0.0, 0.0),
                (0.105, 0.0),
                (0.118, 0.03),
                (0.108, 0.11),
                (0.07, 0.16),
                (0.055, 0.165),
                (0.012, 0.18),
                (0.02, 0.2),
                (0.0, 0.208),
            ]);
            let spout = fitting(
                &[
                    [0.09, 0.05, 0.03],
                    [0.14, 0.09, 0.02],
                    [0.155, 0.14, 0.014],
                    [0.18, 0.16, 0.011],
                ],
                0.5,
            );
            pot.and(spout).and(bail(0.085, 0.14, 0.12, 0.009, 0.04))
        }
        Prop::GasCanister => turned(&[
            (0.0, 0.003),
            (0.042, 0.0),
            (0.04, 0.008),
            (0.04, 0.155),
            (0.042, 0.16),
            (0.032, 0.18),
            (0.016, 0.188),
            (0.016, 0.197),
            (0.005, 0.198),
            (0.005, 0.212),
            (0.0, 0.212),
        ]),
    }
}

/// Stems that curl round a ball.
fn twigs() -> Mesh {
    let mut random = Random::new(11);
    let stems = (0..70).map(|stem| {
        let radius = 0.44 - 0.2 * random.unit() * random.unit();
        let bend = random.range(22.0, 34.0);
        let mut stations = Vec::new();
        for step in 0..5u8 {
            let out = direction(bend * f32::from(step), random.spread(9.0));
            let reach = if stem % 3 == 0 {
                0.1 + 0.225 * f32::from(step)
            } else {
                1.0
            };
            stations.push((out * radius * reach, 0.009 - 0.0016 * f32::from(step)));
        }
        let tone = random.range(0.05, 0.95);
        let stem = tube(&stations, 3).uv_region([0.0, tone], [1.0, tone]);
        stem.turned(random.spread(180.0))
            .pitched(random.spread(180.0))
            .rolled(random.spread(180.0))
    });
    stems.collect()
}

/// Bands of colour from the top down, each as far as its v.
fn bands(bands: &[(f32, Color)]) -> Picture {
    Picture::from_fn(2 * SIZE, SIZE, |_, v| {
        bands.iter().find(|band| v <= band.0).unwrap_or(&bands[0]).1
    })
}

/// With `words` on both sides, around `v` and `height` of the picture tall.
fn lettered(mut picture: Picture, words: &str, v: f32, height: f32, color: Color) -> Picture {
    let size = SIZE as f32;
    for u in [0.5, 1.5] {
        draw_text(
            &mut picture,
            words,
            [u * size, v * size],
            [0.72 * size, height * size],
            color,
        );
    }
    picture
}

/// With the shading and highlights of something round, since the game does not light props.
fn rounded(picture: Picture, gloss: f32) -> Picture {
    picture.mapped(|u, v, color| {
        let light =
            0.84 + 0.16 * cos(720.0 * u - 130.0) - 0.1 * v + 0.03 * noise::tiled(u, v, [24, 6], 3);
        color * light + Color::grey(gloss * smoothstep(0.9, 1.0, cos(720.0 * u - 110.0)))
    })
}

/// A ball painted by direction, and a little darker underneath.
fn globe(paint: impl Fn(f32, Vec3) -> Color + Sync) -> Picture {
    let picture = Picture::from_fn(4 * SIZE, 2 * SIZE, |u, v| {
        paint(u, direction(360.0 * u, 90.0 - 180.0 * v)) * (1.04 - 0.36 * v)
    });
    picture.halved()
}

fn football(_: f32, at: Vec3) -> Color {
    // Pentagons lie at the corners of an icosahedron and hexagons at those of a dodecahedron.
    const GOLDEN: f32 = 1.618_034;
    let [x, y, z] = at.abs().into();
    let cyclic = |a: f32, b: f32| {
        [
            a * y + b * z,
            a * z + b * x,
            a * x + b * y,
            b * z - a * y,
            b * x - a * z,
            b * y - a * x,
        ]
    };
    let pentagon = cyclic(1.0, GOLDEN).into_iter().fold(0.0, f32::max) / 1.902 * 0.975;
    let mut hexagons: Vec<f32> = cyclic(GOLDEN, 1.0 / GOLDEN)
        .into_iter()
        .chain([x + y + z, y + z - x, x + z - y, x + y - z])
        .collect();
    hexagons.extend([
        GOLDEN * y - z / GOLDEN,
        GOLDEN * z - x / GOLDEN,
        GOLDEN * x - y / GOLDEN,
    ]);
    hexagons.sort_by(|a, b| b.total_cmp(a));
    match hexagons[0] / 1.732 {
        nearest if pentagon > nearest => Color::hex(0x22242A),
        _ if hexagons[0] - hexagons[1] < 0.025 => Color::grey(0.6),
        _ => Color::grey(0.98),
    }
}

fn picture(prop: Prop) -> Picture {
    let hex = Color::hex;
    let can = |body, stripe, name| {
        let plain = bands(&[(0.09, STEEL), (0.93, hex(body)), (1.0, STEEL)]);
        let waved = plain.mapped(|u, v, color| {
            if (v - 0.72 - 0.06 * sin(720.0 * u)).abs() < 0.05 {
                hex(stripe)
            } else {
                color
            }
        });
        rounded(lettered(waved, name, 0.38, 0.3, Color::WHITE), 0.25)
    };
    let bottle = |glass, cap, name| {
        let plain = bands(&[
            (0.1, hex(cap)),
            (0.5, hex(glass)),
            (0.53, hex(cap)),
            (0.8, CREAM),
            (0.83, hex(cap)),
            (1.0, hex(glass)),
        ]);
        rounded(lettered(plain, name, 0.665, 0.16, hex(0x30241C)), 0.3)
    };
    match prop {
        Prop::Football => globe(football),
        Prop::PlayBall => globe(|_, at| {
            hex(if at.y.abs() < 0.12 {
                0xFFE04A
            } else if at.y.abs() < 0.22 {
                0xFFFFFF
            } else if at.y > 0.0 {
                0xE8362E
            } else {
                0x2A6FDB
            })
        }),
        Prop::BeachBall => globe(|u, at| {
            let gores = [0xF0382E, 0xFFFFFF, 0x1F7FE0, 0xFFD52E, 0xFFFFFF, 0x2DBE5A];
            hex(if at.y.abs() > 0.96 {
                0xFFFFFF
            } else {
                gores[(fract(u) * 6.0) as usize % 6]
            })
        }),
        Prop::Tumbleweed => Picture::from_fn(16, 16, |u, v| {
            hex(0xE0C48A).mix(hex(0x80603A), v) * (0.9 + 0.15 * cos(360.0 * u))
        }),
        Prop::ColaCan => can(0xD81E28, 0xFFD040, "FIZZ"),
        Prop::TonicCan => can(0x1C8F5A, 0xE6F56A, "LIME"),
        Prop::Cone => {
            let orange = hex(0xFF5F14);
            rounded(
                bands(&[
                    (0.24, orange),
                    (0.4, Color::WHITE),
                    (0.54, orange),
                    (0.68, Color::WHITE),
                    (0.95, orange),
                    (1.0, hex(0x3A3634)),
                ]),
                0.08,
            )
        }
        Prop::BrownBottle => bottle(0x7A3E12, 0xD8A830, "ROOT"),
        Prop::GreenBottle => bottle(0x1F6B38, 0xC0282C, "CIDER"),
        Prop::Bucket => {
            let zinc = hex(0xB4BEC6);
            let rib = hex(0x7E8890);
            let plain = bands(&[
                (0.07, STEEL),
                (0.2, zinc),
                (0.23, rib),
                (0.3, zinc),
                (0.33, rib),
                (0.94, zinc),
                (1.0, hex(0x687078)),
            ]);
            rounded(
                plain.mapped(|u, v, color| {
                    color * (0.93 + 0.12 * noise::cellular(u, v, [28, 10], 5).value)
                }),
                0.15,
            )
        }
        Prop::Shell => {
            let brass = hex(0xD6A63E);
            let plain = bands(&[
                (0.05, hex(0x4A3A22)),
                (0.16, hex(0xA87A34)),
                (0.94, brass),
                (1.0, hex(0x9A7428)),
            ]);
            rounded(lettered(plain, "76-K", 0.6, 0.07, hex(0x30241C)), 0.35)
        }
        Prop::Kettle => {
            let plain = bands(&[
                (0.13, hex(0x26242A)),
                (0.24, CREAM),
                (0.92, hex(0x2478C8)),
                (1.0, hex(0x26242A)),
            ]);
            let is_speck = |u, v| {
                (0.26..0.9).contains(&v)
                    && noise::cellular(u, v, [30, 10], 2)
                        .offset
                        .iter()
                        .all(|part| part.abs() < 0.13)
            };
            rounded(
                plain.mapped(|u, v, color| if is_speck(u, v) { CREAM } else { color }),
                0.22,
            )
        }
        Prop::GasCanister => {
            let plain = bands(&[
                (0.12, hex(0xD82A22)),
                (0.27, STEEL),
                (0.4, hex(0x22304A)),
                (0.8, hex(0xFFB81F)),
                (0.95, hex(0x22304A)),
                (1.0, STEEL),
            ]);
            rounded(lettered(plain, "GAS", 0.6, 0.24, hex(0x22304A)), 0.22)
        }
    }
}
