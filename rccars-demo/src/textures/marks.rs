//! Paint, tyre marks and signs.

use crate::Registry;
use crate::kit::math::{cos, fract, ramp, sin};
use crate::kit::noise::{tiled, tiled_fractal, white};
use crate::kit::{Color, Material, Picture, draw_text};
use crate::track::{ARROW_PAINT, CHECKPOINT_PAINT, START_PAINT, TREAD};

pub(crate) const ROAD_LINE: Material = Material::new("icon_line", 2.0);

const CENTRE: [f32; 2] = [128.0; 2];
const YELLOW: Color = Color::hex(0xFFD820);
const RED: Color = Color::hex(0xE03820);
const NAVY: Color = Color::hex(0x1C3050);
const CREAM: Color = Color::hex(0xFFF4DC);

/// A board with lettering, four times as wide as high.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sign {
    pub(crate) texture: &'static str,
    text: &'static str,
    ink: Color,
    board: Color,
}

impl Sign {
    pub(crate) const COVE: Self =
        Self::new("trk_sign_cove", "GULL COVE", CREAM, Color::hex(0x1878B0));
    pub(crate) const CAMP: Self =
        Self::new("trk_sign_camp", "PINE POINT", CREAM, Color::hex(0x2C6838));
    pub(crate) const MINE: Self =
        Self::new("trk_sign_mine", "RATTLESNAKE", CREAM, Color::hex(0x8C3020));
    pub(crate) const BATTERY: Self =
        Self::new("trk_sign_battery", "BATTERY 4", CREAM, Color::hex(0x505C38));
    pub(crate) const ICES: Self =
        Self::new("trk_sign_ices", "ICE CREAM", Color::hex(0xE04880), CREAM);
    pub(crate) const STORE: Self = Self::new("trk_sign_store", "SUPPLIES", NAVY, CREAM);
    pub(crate) const SALOON: Self = Self::new("trk_sign_saloon", "SALOON", RED, CREAM);
    pub(crate) const DANGER: Self = Self::new("trk_sign_danger", "KEEP OUT", CREAM, RED);
    pub(crate) const NO_SIGNAL: Self = Self::new("trk_sign_signal", "NO SIGNAL", NAVY, YELLOW);
    pub(crate) const SHORTCUT: Self = Self::new("trk_sign_shortcut", "SHORTCUT", NAVY, YELLOW);
    /// Points to the reader's right.
    pub(crate) const CHEVRONS: Self = Self::new("trk_sign_chevrons", "", CREAM, RED);
    const ALL: [Self; 11] = [
        Self::COVE,
        Self::CAMP,
        Self::MINE,
        Self::BATTERY,
        Self::ICES,
        Self::STORE,
        Self::SALOON,
        Self::DANGER,
        Self::NO_SIGNAL,
        Self::SHORTCUT,
        Self::CHEVRONS,
    ];

    const fn new(texture: &'static str, text: &'static str, ink: Color, board: Color) -> Self {
        Self {
            texture,
            text,
            ink,
            board,
        }
    }

    fn paint(self) -> Picture {
        let mut picture = Picture::filled(512, 128, self.board);
        if self.text.is_empty() {
            for x in [50.0, 170.0, 290.0, 410.0] {
                picture.polygon(
                    &[
                        [x - 30.0, 0.0],
                        [x + 25.0, 0.0],
                        [x + 80.0, 64.0],
                        [x + 25.0, 128.0],
                        [x - 30.0, 128.0],
                        [x + 25.0, 64.0],
                    ],
                    self.ink,
                );
            }
        } else {
            picture.polyline(
                &[
                    [9.0, 9.0],
                    [503.0, 9.0],
                    [503.0, 119.0],
                    [9.0, 119.0],
                    [9.0, 9.0],
                ],
                5.0,
                self.ink,
            );
            draw_text(
                &mut picture,
                self.text,
                [256.0, 64.0],
                [450.0, 66.0],
                self.ink,
            );
        }
        picture.mapped(|u, v, color| color * (0.97 + 0.06 * tiled_fractal(u, v, [5, 12], 2, 1)))
    }
}

pub(super) fn register(registry: &mut Registry) {
    for sign in Sign::ALL {
        registry.texture(sign.texture, move || sign.paint());
    }
    registry.texture(START_PAINT, || sprayed(&draw_sun, YELLOW, RED));
    registry.texture(CHECKPOINT_PAINT, || {
        sprayed(&draw_target, Color::hex(0xFF7818), Color::WHITE)
    });
    registry.texture(ARROW_PAINT, || {
        sprayed(&draw_arrow, Color::hex(0xFFFCF0), Color::hex(0x2890D8))
    });
    registry.texture(ROAD_LINE.texture, || {
        Picture::from_fn(16, 256, |u, v| {
            CREAM.with_alpha(
                ramp(0.5, 0.4, (u - 0.5).abs()) * (0.8 + 0.3 * tiled_fractal(u, v, [2, 30], 2, 2)),
            )
        })
    });
    registry.texture(TREAD.texture, tread);
}

/// Draws a figure in a colour, with its strokes widened by so many pixels.
type Figure<'a> = &'a dyn Fn(&mut Picture, Color, f32);

fn sprayed(figure: Figure, color: Color, outline: Color) -> Picture {
    let mut picture = Picture::filled(256, 256, outline.with_alpha(0.0));
    figure(&mut picture, outline, 9.0);
    figure(&mut picture, color, 0.0);
    picture.mapped(|u, v, pixel| {
        let thin =
            0.25 * white((256.0 * u) as i32, (256.0 * v) as i32, 3) + 0.12 * tiled(u, v, [9, 9], 4);
        pixel.with_alpha(pixel.a * (0.97 - thin.max(0.0)))
    })
}

fn polar(degrees: f32, radius: f32) -> [f32; 2] {
    [
        CENTRE[0] + radius * cos(degrees),
        CENTRE[1] + radius * sin(degrees),
    ]
}

fn draw_sun(picture: &mut Picture, color: Color, extra: f32) {
    let spiral: Vec<_> = (0..60)
        .map(|i| polar(15.0 * i as f32, 3.0 + 1.1 * i as f32))
        .collect();
    picture.polyline(&spiral, 12.0 + extra, color);
    for ray in 0..12 {
        let angle = 30.0 * ray as f32;
        picture.taper(
            polar(angle, 90.0),
            polar(angle + 6.0, 118.0),
            [16.0 + extra, 4.0 + extra],
            color,
        );
    }
}

fn draw_target(picture: &mut Picture, color: Color, extra: f32) {
    picture.ring(CENTRE, 110.0, 16.0 + extra, color);
    for y in [68.0, 128.0] {
        picture.polyline(
            &[[78.0, y + 48.0], [128.0, y], [178.0, y + 48.0]],
            22.0 + extra,
            color,
        );
    }
}

fn draw_arrow(picture: &mut Picture, color: Color, extra: f32) {
    picture.polyline(
        &[[36.0, 108.0], [128.0, 30.0], [220.0, 108.0]],
        30.0 + extra,
        color,
    );
    picture.taper(
        [128.0, 40.0],
        [128.0, 232.0],
        [42.0 + extra, 26.0 + extra],
        color,
    );
}

/// Two cars' worth of wheel marks, darkening the neutral grey.
fn tread() -> Picture {
    Picture::from_fn(256, 256, |u, v| {
        let rut = |(middle, seed): (f32, u32)| {
            let off = (u - middle - 0.006 * tiled(0.3, v, [1, 2], seed)).abs();
            let lugs = if fract(36.0 * v + 14.0 * off) < 0.5 {
                1.0
            } else {
                0.35
            };
            ramp(0.036, 0.024, off) * lugs * (0.7 + 0.4 * tiled(u, v, [5, 3], seed))
        };
        let depth: f32 = [(0.17, 1), (0.41, 1), (0.6, 2), (0.84, 2)]
            .into_iter()
            .map(rut)
            .sum();
        Color::grey(0.5 - 0.11 * depth)
    })
}
