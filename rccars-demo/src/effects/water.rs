//! Wakes, the foam around wheels, and breaking waves, each a froth that repeats and a mask; and a waterfall's mist.

use super::centred;
use crate::Registry;
use crate::kit::math::{length, smoothstep};
use crate::kit::noise::{cellular, fractal, tiled_fractal};
use crate::kit::{Color, Picture};

const FROTH: Color = Color::hex(0xF4FBFB);

pub(super) fn register(registry: &mut Registry) {
    registry.texture("wtr_trace", || froth([5, 6], 11));
    registry.texture("wtr_trace_alpha", || {
        // Two ridges that spread from the bow, with churned water between them.
        centred(64, |x, y| {
            let ridges = 0.45 + 0.55 * smoothstep(0.25, 0.7, x.abs());
            Color::grey(
                ridges
                    * smoothstep(1.0, 0.7, x.abs())
                    * smoothstep(-1.0, -0.8, y)
                    * smoothstep(1.0, 0.6, y),
            )
        })
    });
    registry.texture("whr_horse", || froth([4, 5], 12));
    registry.texture("whr_horse_alpha", || {
        centred(32, |x, y| Color::grey(smoothstep(0.97, 0.45, length(x, y))))
    });
    registry.texture("fog_base", || mist(0.0));
    registry.texture("fog_twist", || mist(2.5));
    registry.texture("water_wave", crest);
    registry.texture("water_wave_alpha", || {
        centred(64, |x, y| {
            // Highest in the middle, and running out at both ends.
            let top = -1.0 + 1.3 * x * x;
            Color::grey(
                smoothstep(top, top + 0.45, y)
                    * smoothstep(1.0, 0.45, y)
                    * smoothstep(1.0, 0.5, x.abs()),
            )
        })
    });
}

/// How much foam there is, from 0 to 1: a net of bubbles that is thick in places.
fn lace(u: f32, v: f32, cells: [i32; 2], seed: u32) -> f32 {
    let swirl = 0.05 * tiled_fractal(u, v, cells, 2, seed + 50);
    let net = smoothstep(
        0.45,
        0.0,
        cellular(u + swirl, v - swirl, cells.map(|count| 2 * count), seed).border,
    );
    (0.2 + 0.55 * net + 0.7 * tiled_fractal(u, v, cells, 4, seed)).clamp(0.0, 1.0)
}

fn froth(cells: [i32; 2], seed: u32) -> Picture {
    Picture::from_fn(128, 128, |u, v| FROTH.with_alpha(lace(u, v, cells, seed)))
}

/// A ragged white lip over streaks of foam.
fn crest() -> Picture {
    Picture::from_fn(256, 64, |u, v| {
        let depth = v - 0.3 + 0.35 * tiled_fractal(u, v, [9, 2], 4, 13);
        let lip = smoothstep(0.5, 0.15, depth);
        FROTH.with_alpha(
            smoothstep(-0.05, 0.12, depth) * (lip + lace(u, v, [12, 2], 14)).min(1.0) * 0.9,
        )
    })
}

/// A cloud of spray whose billows are sheared by `twist`.
fn mist(twist: f32) -> Picture {
    centred(64, |x, y| {
        let radius = length(x, y);
        let billows = fractal(
            1.5 * (x + twist * radius * y),
            1.5 * (y - twist * radius * x),
            3,
            15,
        );
        FROTH.with_alpha((0.5 + 0.35 * billows).max(0.0) * smoothstep(0.97, 0.05, radius))
    })
}
