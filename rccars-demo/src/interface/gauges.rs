//! The dials, their tubes and clamps, and the panel that frames the map and the results.

use super::sketch::{Shape, Sketch, polar};
use super::{AMBER, NAVY, ORANGE, RED, SILVER, register_art};
use crate::Registry;
use crate::kit::Color;

const CENTRE: [f32; 2] = [128.5, 128.5];
const TUBE_RADIUS: f32 = 86.0;
const TUBE_WIDTH: f32 = 13.0;
/// Where the gauge reads full and zero, in degrees clockwise from the top.
const SCALE: [f32; 2] = [-34.0, 127.0];
/// The dial of a split screen, with its scales of boost and of speed.
const SPLIT_CENTRE: [f32; 2] = [128.0, 128.5];
const SPLIT_RADIUS: f32 = 49.0;
const SPLIT_WIDTH: f32 = 7.0;
const SPLIT_SCALES: [[f32; 2]; 2] = [[-34.0, 126.0], [-54.0, -213.0]];
const STEEL: Color = Color::hex(0x3A_4A68);

pub(super) fn register(registry: &mut Registry) {
    register_art(registry, "cockpit_sp1", plate);
    register_art(registry, "cockpit_sp2", tubes);
    register_art(registry, "cockpit_sp4", clamps);
    register_art(registry, "messagebox", panel);
    register_art(registry, "split_sp1", split_plate);
    register_art(registry, "split_sp2", || split_tubes(RED.mix(ORANGE, 0.3)));
    register_art(registry, "split_sp3", || split_tubes(AMBER.mix(NAVY, 0.35)));
    register_art(registry, "split_uzel", capsule);
}

fn split_plate() -> Sketch {
    let mut art = Sketch::new([256, 256], 2);
    let rim = Shape::circle(SPLIT_CENTRE, SPLIT_RADIUS + SPLIT_WIDTH);
    art.shade(&rim, &[STEEL.with_alpha(0.8), NAVY.with_alpha(0.86)]);
    art.stroke(&rim, 1.2, SILVER.with_alpha(0.7));
    for [zero, full] in SPLIT_SCALES {
        let groove = Shape::arc(SPLIT_CENTRE, SPLIT_RADIUS, [zero, full]);
        art.stroke(&groove, SPLIT_WIDTH + 2.5, NAVY);
        art.stroke(&groove, SPLIT_WIDTH, STEEL);
        for step in 0..=10_u8 {
            let angle = zero + (full - zero) * f32::from(step) / 10.0;
            let radii = [7.5, 5.5].map(|inwards| SPLIT_RADIUS - inwards);
            let tick = Shape::line(radii.map(|radius| polar(SPLIT_CENTRE, radius, angle)));
            art.stroke(&tick, 0.8, Color::WHITE.with_alpha(0.7));
        }
    }
    art
}

fn split_tubes(color: Color) -> Sketch {
    let mut art = Sketch::new([256, 256], 2);
    for scale in SPLIT_SCALES {
        art.stroke(
            &Shape::arc(SPLIT_CENTRE, SPLIT_RADIUS, scale),
            SPLIT_WIDTH,
            color,
        );
        let gloss = Shape::arc(SPLIT_CENTRE, SPLIT_RADIUS + 1.6, scale);
        art.stroke(&gloss, 1.4, Color::WHITE.with_alpha(0.3));
    }
    art
}

/// It holds the race time of a split screen.
fn capsule() -> Sketch {
    let mut art = Sketch::new([128, 64], 2);
    let outline = Shape::rounded([6.0, 16.0, 122.0, 48.0], 15.9);
    art.shade(&outline, &[STEEL, NAVY, NAVY]);
    art.stroke(&outline, 1.5, SILVER);
    art
}

fn plate() -> Sketch {
    let mut art = Sketch::new([256, 256], 2);
    art.shade(
        &Shape::circle(CENTRE, 76.0),
        &[STEEL.with_alpha(0.72), NAVY.with_alpha(0.8)],
    );
    art.stroke(&Shape::circle(CENTRE, 75.5), 1.5, SILVER.with_alpha(0.7));
    for step in 0..=20_u8 {
        let angle = SCALE[0] + (SCALE[1] - SCALE[0]) * f32::from(step) / 20.0;
        let inner = if step % 4 == 0 { 63.0 } else { 68.0 };
        art.stroke(
            &Shape::line([inner, 72.0].map(|radius| polar(CENTRE, radius, angle))),
            1.4,
            Color::WHITE.with_alpha(0.8),
        );
    }
    art.stroke(
        &Shape::arc(CENTRE, TUBE_RADIUS, SCALE),
        TUBE_WIDTH + 5.0,
        NAVY,
    );
    tube(&mut art, CENTRE, SCALE, |_| AMBER.mix(NAVY, 0.62));
    art
}

/// The lit tube in place, and the dead one on the far side.
fn tubes() -> Sketch {
    let mut art = Sketch::new([256, 256], 2);
    tube(&mut art, CENTRE, SCALE, |along| {
        Color::gradient(&[(0.0, RED), (0.5, ORANGE), (1.0, AMBER)], along)
    });
    tube(
        &mut art,
        [127.5; 2],
        SCALE.map(|angle| angle + 184.0),
        |_| STEEL,
    );
    art
}

fn tube(art: &mut Sketch, centre: [f32; 2], [from, to]: [f32; 2], color: impl Fn(f32) -> Color) {
    const PIECES: u8 = 48;
    for piece in 0..PIECES {
        let ends = [piece, piece + 1].map(|end| f32::from(end) / f32::from(PIECES));
        art.stroke(
            &Shape::arc(
                centre,
                TUBE_RADIUS,
                ends.map(|end| from + (to - from) * end),
            ),
            TUBE_WIDTH,
            color(ends[0]),
        );
    }
    art.stroke(
        &Shape::arc(centre, TUBE_RADIUS + 3.0, [from, to]),
        2.5,
        Color::WHITE.with_alpha(0.3),
    );
}

fn clamps() -> Sketch {
    let mut art = Sketch::new([256, 256], 1);
    art.fill(&Shape::rounded([31.0, 70.0, 73.0, 94.0], 3.0), NAVY);
    art.fill(&Shape::rounded([152.0, 56.0, 224.0, 110.0], 10.0), NAVY);
    art.shade(
        &Shape::rounded([165.0, 60.0, 211.0, 106.0], 6.0),
        &[Color::WHITE, SILVER],
    );
    art
}

/// Only its left quarter is used: the left half of a panel, which is mirrored for the right.
fn panel() -> Sketch {
    let mut art = Sketch::new([256, 128], 3);
    let outline = Shape::rounded([3.0, 3.0, 253.0, 125.0], 27.0);
    art.fill(&outline, NAVY.with_alpha(0.85));
    art.stroke(&outline, 1.5, SILVER.with_alpha(0.8));
    art
}
