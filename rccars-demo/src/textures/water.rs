//! Water and foam.

use rccars_formats::csi::PixelFormat;

use crate::Registry;
use crate::kit::math::{profile, ramp, smoothstep};
use crate::kit::noise::{cellular, tiled, tiled_fractal};
use crate::kit::{Color, Picture};
use crate::track::{FOAM, FOAM_MASK, RIPPLES, WATER, WHITE_WATER};

pub(super) fn register(registry: &mut Registry) {
    registry.texture(WATER.texture, || {
        sea([Color::hex(0x2C7C8C), Color::hex(0x90D0D0)])
    });
    registry.texture(RIPPLES, || sea([Color::hex(0x18A8E0), Color::WHITE]));
    registry.texture(FOAM, foam);
    registry.texture(FOAM_MASK, foam_mask);

    registry.texture(WHITE_WATER, || {
        Picture::from_fn(128, 128, |u, v| {
            let streaks = tiled_fractal(u, v, [14, 3], 3, 1);
            let spray = tiled(u, v, [40, 24], 2);
            Color::hex(0x78C4E4).mix(Color::WHITE, ramp(-0.55, 0.15, streaks + 0.3 * spray))
        })
    });
}

/// Ripples between a deep and a bright colour, with a net of glints.
pub(crate) fn sea([deep, bright]: [Color; 2]) -> Picture {
    Picture::from_fn(256, 256, |u, v| {
        let ripples = tiled_fractal(u, v, [9, 6], 4, 2);
        let net = ramp(
            0.14,
            0.0,
            cellular(
                u + 0.03 * ripples,
                v + 0.02 * tiled(u, v, [7, 7], 3),
                [10, 7],
                4,
            )
            .border,
        );
        deep.mix(
            bright,
            (0.25 + 0.3 * ripples + 0.45 * net * ramp(-0.2, 0.5, ripples)).max(0.0),
        )
    })
}

fn foam() -> Picture {
    Picture::from_fn(256, 128, |u, v| {
        let lace = ramp(
            0.3,
            0.05,
            cellular(u, v + 0.05 * tiled(u, v, [9, 5], 5), [22, 12], 6).border,
        );
        Color::hex(0xC4E8E4).mix(
            Color::WHITE,
            lace.max(ramp(0.0, 0.4, tiled_fractal(u, v, [4, 3], 3, 7))),
        )
    })
}

/// From the sea at the top to the highest reach of the waves at the bottom.
fn foam_mask() -> Picture {
    const BANDS: [(f32, f32); 8] = [
        (0.05, 0.0),
        (0.25, 0.3),
        (0.3, 0.6),
        (0.36, 0.15),
        (0.6, 0.45),
        (0.76, 1.0),
        (0.82, 1.0),
        (0.86, 0.0),
    ];
    let mask = Picture::from_fn(256, 256, |u, v| {
        let scallops = 0.07 * tiled_fractal(u, v, [3, 3], 4, 8);
        let lace = ramp(0.35, 0.0, cellular(u + scallops, v, [20, 22], 9).border);
        let band = profile(&BANDS, v + scallops) * ramp(0.0, 0.05, v);
        let level = smoothstep(0.0, 1.0, band * (0.55 + 0.9 * lace + 0.35 * band));
        Color::grey(level).with_alpha(level)
    });
    mask.stored_as(PixelFormat::A8I8)
}

/// The colour that the bed gives to the water, from the shore at the top to the deep.
pub(crate) fn shallows(green: Color) -> Picture {
    let pale = green.mix(Color::hex(0xF0F0D8), 0.6);
    let stops = [
        (0.03, pale.with_alpha(0.0)),
        (0.08, pale.with_alpha(0.5)),
        (0.35, green.with_alpha(0.45)),
        (0.97, green.with_alpha(0.0)),
    ];
    Picture::from_fn(8, 128, |_, v| Color::gradient(&stops, v))
}
