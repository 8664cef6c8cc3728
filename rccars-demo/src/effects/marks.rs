//! Tyre tracks, footprints and bullet holes.

use super::centred;
use crate::Registry;
use crate::kit::math::{fract, length, smoothstep};
use crate::kit::noise::{fractal, tiled};
use crate::kit::{Color, Picture};

/// The grey that leaves the ground as it is.
const NEUTRAL: f32 = 128.0 / 255.0;
/// By tyre level: the rows of tread in one repeat, and how far their middle is swept forwards.
const TREADS: [(f32, f32); 4] = [(16.0, 0.0), (14.0, 0.6), (12.0, 1.0), (9.0, 1.3)];

pub(super) fn register(registry: &mut Registry) {
    for (level, (rows, sweep)) in TREADS.into_iter().enumerate() {
        registry.texture(format!("t_halfdry_tire2_{}", level + 1), move || {
            tread(rows, sweep)
        });
    }
    registry.texture("sole_footprint", footprint);
    registry.texture("bullet_footprint", || {
        centred(32, |x, y| {
            let radius = length(x, y) * (1.0 + 0.3 * fractal(2.5 * x, 2.5 * y, 2, 9));
            Color::hex(0x120E0A)
                .mix(Color::hex(0x4A3E30), smoothstep(0.25, 0.5, radius))
                .with_alpha(smoothstep(0.9, 0.3, radius))
        })
    });
}

/// A rut with a raised rim, and two staggered rows of lugs pressed into it.
fn tread(rows: f32, sweep: f32) -> Picture {
    Picture::from_fn(64, 256, |u, v| {
        let across = (2.0 * u - 1.0).abs();
        let stagger = if u < 0.5 { 0.0 } else { 0.5 };
        let lug = smoothstep(
            0.34,
            0.2,
            (fract(v * rows + across * sweep + stagger) - 0.5).abs(),
        ) * smoothstep(0.03, 0.12, across);
        let rut = smoothstep(0.78, 0.62, across)
            * (0.035 + 0.11 * lug)
            * (1.0 + 0.5 * tiled(u, v, [3, 9], 2));
        let rim = 0.03 * smoothstep(0.68, 0.8, across) * smoothstep(0.96, 0.84, across);
        Color::grey(NEUTRAL - rut + rim)
    })
}

/// A left shoe, toes up.
fn footprint() -> Picture {
    centred(64, |x, y| {
        let sole = length((x + 0.03 - 0.12 * y) / 0.3, (y + 0.3) / 0.5);
        let heel = length(x / 0.23, (y - 0.53) / 0.26);
        let distance = sole.min(heel);
        let ribs = smoothstep(0.15, 0.35, (fract(7.0 * y) - 0.5).abs());
        let rim = 0.03 * smoothstep(0.95, 1.1, distance) * smoothstep(1.35, 1.1, distance);
        Color::grey(NEUTRAL - smoothstep(1.05, 0.85, distance) * (0.08 + 0.05 * ribs) + rim)
    })
}
