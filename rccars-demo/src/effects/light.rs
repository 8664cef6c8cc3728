//! Shadows, glows, reflections, the sun and its flare.

use super::centred;
use crate::Registry;
use crate::kit::math::{cos, length, power, smoothstep, yaw_of};
use crate::kit::noise::tiled;
use crate::kit::{Color, Picture};

/// Each car's picture, with where its wheels are across and along it and its body's half size, all
/// against the picture's half side.
const CAR_SHADOWS: [(&str, f32, &[f32], [f32; 2]); 3] = [
    ("shadows2", 0.385, &[-0.39, 0.39], [0.24, 0.56]),
    ("shadows3", 0.46, &[-0.56, 0.56], [0.3, 0.68]),
    ("shadows1", 0.37, &[-0.39, 0.0, 0.39], [0.25, 0.54]),
];

pub(super) fn register(registry: &mut Registry) {
    for (name, track, axles, body) in CAR_SHADOWS {
        registry.texture(name, move || car_shadow(track, axles, body));
    }
    registry.texture("wheel_shd", || {
        centred(32, |x, y| {
            Color::grey(0.75 * smoothstep(0.9, 0.2, length(x, 1.5 * y)))
        })
    });
    registry.texture("shex_wht", || {
        centred(64, |x, y| {
            Color::rgb(0.6, 0.56, 0.44) * smoothstep(0.9, 0.0, length(x, y))
        })
    });
    registry.texture("cubemap_racer", || {
        centred(64, |x, y| {
            Color::grey(
                0.55 * power(smoothstep(0.95, 0.0, length(x, y)), 2)
                    + 0.3 * smoothstep(0.3, 0.1, length(x, y)),
            )
        })
    });
    registry.texture("sun_disc", || {
        glow(64, |radius, _| {
            smoothstep(0.62, 0.45, radius).max(0.7 * smoothstep(1.0, 0.3, radius))
        })
    });
    registry.texture("shine", || {
        glow(256, |radius, bearing| {
            let rays = (tiled(bearing / 360.0 + 0.5, 0.5, [36, 1], 5) + 0.2).max(0.0);
            power((1.0 - radius).max(0.0), 3) * (0.6 + 0.45 * rays)
                + 0.5 * smoothstep(0.2, 0.02, radius)
        })
    });
    registry.texture("lens_flare_1", || {
        glow(128, |radius, _| {
            0.07 * smoothstep(0.55, 0.9, radius) * smoothstep(0.98, 0.9, radius)
        })
    });
    registry.texture("lens_flare_2", || {
        glow(64, |radius, bearing| {
            let hexagon = radius * cos((bearing + 360.0) % 60.0 - 30.0);
            0.2 * smoothstep(0.82, 0.72, hexagon) * (0.6 + 0.5 * hexagon)
        })
    });
    registry.texture("lens_flare_3", || {
        glow(32, |radius, _| 0.35 * smoothstep(0.95, 0.5, radius))
    });
}

/// White, with the opacity `alpha(radius, bearing)`: the radius runs to 1, the bearing is in degrees.
fn glow(side: usize, alpha: impl Fn(f32, f32) -> f32 + Sync) -> Picture {
    centred(side, |x, y| {
        Color::WHITE.with_alpha(alpha(length(x, y), yaw_of(x, y)).min(1.0))
    })
}

/// White where the ground is darkened: softly under the body, and most under the tyres.
fn car_shadow(track: f32, axles: &[f32], body: [f32; 2]) -> Picture {
    let outside = |x: f32, y: f32, [across, along]: [f32; 2]| {
        length((x.abs() - across).max(0.0), (y.abs() - along).max(0.0))
    };
    centred(64, |x, y| {
        let under_body =
            0.55 * smoothstep(0.28, 0.0, outside(x, y, [body[0] * 0.9, body[1] * 0.9]));
        let tyre = |axle: &f32| {
            0.6 * smoothstep(0.22, 0.0, outside(x.abs() - track, y - axle, [0.04, 0.08]))
        };
        let light = axles
            .iter()
            .map(tyre)
            .chain([under_body])
            .map(|shade| 1.0 - shade)
            .product::<f32>();
        Color::grey((1.0 - light).min(0.72))
    })
}
