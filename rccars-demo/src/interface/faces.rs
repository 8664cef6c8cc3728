//! Cartoon portraits: `Face1.tga` is a new player's, and the next seven are the opponents'.

use rccars_formats::player::portrait;

use super::sketch::{Shape, Sketch, arc_points};
use super::{NAVY, SILVER};
use crate::Registry;
use crate::kit::Color;

#[derive(Clone, Copy, PartialEq)]
enum Head {
    Helmet,
    Spikes,
    Cap,
    Bunches,
    Curls,
}

#[derive(Clone, Copy, PartialEq)]
enum Eyes {
    Bare,
    Goggles,
    Shades,
}

/// The head and eyes, then the colours of the background, the skin and the hair or hat.
const FACES: [(Head, Eyes, [u32; 3]); 10] = [
    (Head::Helmet, Eyes::Bare, [0x2F_8FE0, 0xF2_C49B, 0xF0_4A2C]),
    (
        Head::Spikes,
        Eyes::Shades,
        [0x8E_4FD0, 0xF5_D0B0, 0x59_E06A],
    ),
    (Head::Cap, Eyes::Bare, [0xE8_862A, 0x9A_6340, 0x24_5FC0]),
    (
        Head::Curls,
        Eyes::Goggles,
        [0x1F_A89A, 0xF0_C8A8, 0xE8_E8F0],
    ),
    (
        Head::Helmet,
        Eyes::Goggles,
        [0xF0_C030, 0xD9_A070, 0x28_B8E0],
    ),
    (Head::Bunches, Eyes::Bare, [0x6C_C04A, 0xFA_D5BC, 0xD8_4A20]),
    (Head::Cap, Eyes::Shades, [0xC8_2F48, 0xC9_8F62, 0x30_3444]),
    (Head::Spikes, Eyes::Bare, [0x38_58B8, 0xEE_BF94, 0xF8_D048]),
    (Head::Curls, Eyes::Bare, [0xF0_78A8, 0x7C_4C30, 0x30_2020]),
    (
        Head::Bunches,
        Eyes::Goggles,
        [0x48_B8E8, 0xE8_B888, 0x28_2438],
    ),
];

const CENTRE: [f32; 2] = [64.0, 80.0];
const BORDER: f32 = 2.0;

pub(super) fn register(registry: &mut Registry) {
    for (number, (head, eyes, colors)) in (1..).zip(FACES) {
        registry.file(format!("FacesSys/Face{number}.tga"), move |_| {
            portrait::to_bytes(&face(head, eyes, colors.map(Color::hex)).to_image())
        });
    }
}

fn face(head: Head, eyes: Eyes, [background, skin, hair]: [Color; 3]) -> Sketch {
    let lit = |color: Color| [color.mix(Color::WHITE, 0.18), color, color * 0.82];
    let mut art = Sketch::new([128, 256], 1);
    art.outlined(
        &Shape::rounded([3.0, 3.0, 125.0, 155.0], 12.0),
        BORDER,
        &lit(background),
    );
    let shoulders = arc_points([64.0, 172.0], 48.0, [-69.0, 69.0]);
    art.outlined(
        &Shape::polygon(shoulders),
        BORDER,
        &lit(NAVY.mix(hair, 0.35)),
    );

    let behind = match head {
        Head::Helmet => vec![Shape::oval([64.0, 74.0], [48.0, 54.0])],
        Head::Bunches => [21.0, 107.0]
            .map(|x| Shape::oval([x, 78.0], [13.0, 25.0]))
            .into(),
        Head::Curls => arc_points([64.0, 70.0], 37.0, [-105.0, 105.0])
            .step_by(10)
            .map(|at| Shape::circle(at, 16.0))
            .collect(),
        Head::Spikes | Head::Cap => [28.0, 100.0].map(|x| Shape::circle([x, 86.0], 7.0)).into(),
    };
    let is_ears = matches!(head, Head::Spikes | Head::Cap);
    for shape in &behind {
        art.outlined(shape, BORDER, &lit(if is_ears { skin } else { hair }));
    }
    art.outlined(&Shape::oval([64.0, 84.0], [35.0, 41.0]), BORDER, &lit(skin));

    let dome = |radius| arc_points([64.0, 68.0], radius, [-88.0, 88.0]);
    match head {
        Head::Helmet => {
            art.outlined(
                &Shape::polygon(arc_points([64.0, 66.0], 45.0, [-82.0, 82.0])),
                BORDER,
                &lit(hair),
            );
            art.fill(&Shape::rounded([57.0, 22.0, 71.0, 59.0], 2.0), Color::WHITE);
        }
        Head::Spikes => {
            let spike = |(i, [x, y]): (usize, [f32; 2])| {
                if i % 2 == 1 {
                    [64.0 + (x - 64.0) * 1.35, 68.0 + (y - 68.0) * 1.6]
                } else {
                    [x, y]
                }
            };
            art.outlined(
                &Shape::polygon(
                    dome(35.0)
                        .step_by(5)
                        .enumerate()
                        .map(spike)
                        .chain([[99.0, 68.0], [64.0, 54.0]]),
                ),
                BORDER,
                &lit(hair),
            );
        }
        Head::Cap => {
            art.outlined(&Shape::polygon(dome(37.0)), BORDER, &lit(hair));
            art.outlined(
                &Shape::rounded([24.0, 59.0, 114.0, 69.0], 5.0),
                BORDER,
                &lit(hair * 0.8),
            );
        }
        Head::Bunches => art.outlined(
            &Shape::polygon(dome(37.0).chain([[98.0, 76.0], [66.0, 54.0], [30.0, 76.0]])),
            BORDER,
            &lit(hair),
        ),
        Head::Curls => {}
    }
    draw_features(&mut art, eyes, skin);
    art
}

fn draw_features(art: &mut Sketch, eyes: Eyes, skin: Color) {
    let [x, y] = CENTRE;
    if eyes != Eyes::Bare {
        art.stroke(&Shape::line([[31.0, y + 1.0], [97.0, y + 1.0]]), 4.0, NAVY);
    }
    for x in [x - 15.0, x + 15.0] {
        match eyes {
            Eyes::Shades => art.outlined(
                &Shape::rounded([x - 11.0, y - 4.0, x + 11.0, y + 10.0], 5.0),
                1.5,
                &[NAVY.mix(SILVER, 0.5), NAVY],
            ),
            Eyes::Goggles | Eyes::Bare => {
                if eyes == Eyes::Goggles {
                    art.outlined(
                        &Shape::circle([x, y + 2.0], 12.0),
                        2.5,
                        &[Color::hex(0xC8_F0FF), Color::hex(0x68_B8E8)],
                    );
                }
                art.outlined(&Shape::oval([x, y + 2.0], [6.5, 7.5]), 1.0, &[Color::WHITE]);
                art.fill(&Shape::circle([x + 1.0, y + 3.0], 3.8), NAVY);
                art.fill(&Shape::circle([x + 2.2, y + 1.4], 1.3), Color::WHITE);
            }
        }
    }
    art.stroke(
        &Shape::arc([x, y + 13.0], 4.5, [115.0, 245.0]),
        2.0,
        skin * 0.62,
    );
    art.outlined(
        &Shape::polygon(arc_points([x, y + 19.0], 17.0, [110.0, 250.0])),
        1.5,
        &[Color::WHITE],
    );
}
