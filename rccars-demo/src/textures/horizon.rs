//! Far land, from its foot at the bottom of a picture to its summits at the top.

use crate::Registry;
use crate::kit::math::{floor, ramp};
use crate::kit::noise::{tiled, tiled_fractal, white};
use crate::kit::{Color, Picture};

pub(crate) const ISLES: &str = "trk_far_isles";
pub(crate) const MESAS: &str = "trk_far_mesas";
pub(crate) const ALPS: &str = "trk_far_alps";
pub(crate) const SKERRIES: &str = "trk_far_skerries";

pub(super) fn register(registry: &mut Registry) {
    registry.texture(ISLES, || {
        let belts = [
            (0.02, 0x7890A0),
            (0.05, 0xE8E0D0),
            (0.2, 0xC8C8C0),
            (0.26, 0x6C9880),
            (0.7, 0x88A888),
            (0.9, 0xB8BCB0),
        ];
        belted(&belts, 0.22).mapped(|u, v, land| {
            let is_village = tiled(u, v, [4, 3], 3) > 0.22 && (0.4..0.8).contains(&v);
            let is_house = white(floor(150.0 * u), floor(56.0 * v), 4) > 0.62;
            if is_village && is_house {
                Color::WHITE
            } else {
                land
            }
        })
    });
    registry.texture(MESAS, || {
        let belts = [
            (0.3, 0xC8A090),
            (0.45, 0x9C7084),
            (0.55, 0xB87878),
            (0.58, 0xE8D0C0),
            (0.63, 0xB07078),
            (0.8, 0xC8847C),
            (0.83, 0x906078),
            (0.92, 0xC88C84),
            (0.95, 0xF0DCC8),
        ];
        belted(&belts, 0.025)
    });
    registry.texture(ALPS, || {
        let belts = [
            (0.0, 0x305850),
            (0.26, 0x487868),
            (0.3, 0x607090),
            (0.56, 0x8090B4),
            (0.575, 0xF8FCFF),
        ];
        belted(&belts, 0.3)
    });
    registry.texture(SKERRIES, || {
        belted(&[(0.0, 0x282440), (0.5, 0x484068), (1.0, 0x685078)], 0.2)
    });
}

/// Belts of colour by height from 0 to 1, whose borders gullies shift by about `ragged`.
fn belted(belts: &[(f32, u32)], ragged: f32) -> Picture {
    let stops: Vec<_> = belts
        .iter()
        .map(|&(height, color)| (height, Color::hex(color)))
        .collect();
    Picture::from_fn(512, 256, |u, v| {
        let gullies = tiled_fractal(u, v, [14, 5], 4, 1);
        let height = 1.0 - v + ragged * gullies * ramp(1.0, 0.85, v);
        Color::gradient(&stops, height) * (0.97 + 0.08 * tiled(u, v, [70, 16], 2))
    })
}
