//! The settings and pictures of particles, marks, water effects, shadows and the sun.

mod light;
mod marks;
mod settings;
mod water;

use crate::Registry;
use crate::kit::math::{length, smoothstep};
use crate::kit::noise::fractal;
use crate::kit::{Color, Picture};

pub(crate) fn register(registry: &mut Registry) {
    settings::register(registry);
    light::register(registry);
    marks::register(registry);
    water::register(registry);
    registry.texture("dust", puff);
    registry.texture("particle", || {
        centred(16, |x, y| {
            Color::WHITE.with_alpha(smoothstep(0.95, 0.35, length(x, y)))
        })
    });
}

/// A square picture painted by `paint(x, y)`, with both running from -1 to 1.
fn centred(side: usize, paint: impl Fn(f32, f32) -> Color + Sync) -> Picture {
    Picture::from_fn(side, side, |u, v| paint(2.0 * u - 1.0, 2.0 * v - 1.0))
}

/// The particle is faint, because dozens of them overlap.
fn puff() -> Picture {
    centred(64, |x, y| {
        let billows = fractal(1.7 * x + 5.0, 1.7 * y, 3, 41);
        let body = smoothstep(0.97, 0.1, length(x, y));
        Color::grey(0.92 + 0.08 * billows).with_alpha((0.36 + 0.34 * billows).max(0.0) * body)
    })
}
