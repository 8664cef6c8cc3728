//! Paint, tyre marks and signs.

use crate::Registry;
use crate::kit::math::{cos, floor, fract, length, ramp, sin};
use crate::kit::noise::{tiled, tiled_fractal, white};
use crate::kit::{Color, Material, Picture, draw_text};
use crate::track::{ARROW_PAINT, CHECKPOINT_PAINT, START_PAINT, TREAD};

pub(crate) const ROAD_LINE: Material = Material::new("icon_line", 2.0);

/// The print of a lorry's tyre, half as wide as its span. Grey leaves the ground as it is.
pub(crate) const LORRY_TREAD: Material = Material::new("wt_lorry", 0.8);
/// Pierced steel planks, laid across a way.
pub(crate) const STEEL_MATTING: Material = Material::new("icon_matting", 2.0);
/// The half-buried sleepers of a tramway.
pub(crate) const SLEEPERS: Material = Material::new("icon_sleepers", 2.6);
/// A worn line of yellow and black.
pub(crate) const HAZARD_STRIPES: Material = Material::new("icon_hazard", 2.0);
/// Two by two squares of black and white, on cloth and on the ground.
pub(crate) const CHEQUER: Material = Material::new("trk_chequer", 1.1);
pub(crate) const CHEQUER_PAINT: &str = "icon_chequer";
/// One chevron in a checkpoint's colours, on cloth and on the ground.
pub(crate) const CHECKPOINT_BAND: &str = "trk_checkpoint";
pub(crate) const CHECKPOINT_LINE: &str = "icon_checkpoint";
/// One arrow that points down.
pub(crate) const THIS_WAY: &str = "trk_this_way";
/// Wet sand, which fades out at both sides.
pub(crate) const WET_BANK: Material = Material::new("icon_wet_bank", 9.0);

const ORANGE: Color = Color::hex(0xFF7010);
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
    pub(crate) const CHECKPOINT: Self =
        Self::new("trk_sign_checkpoint", "CHECKPOINT", Color::WHITE, ORANGE);
    /// Points to the reader's right.
    pub(crate) const CHEVRONS: Self =
        Self::new("trk_sign_chevrons", "", Color::WHITE, Color::hex(0x1868F0));
    const ALL: [Self; 12] = [
        Self::CHECKPOINT,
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
    registry.texture(LORRY_TREAD.texture, lorry_tread);
    registry.texture(STEEL_MATTING.texture, steel_matting);
    registry.texture(HAZARD_STRIPES.texture, || {
        Picture::from_fn(64, 256, |u, v| {
            let paint = if fract(3.0 * v + 0.7 * u) < 0.55 {
                YELLOW
            } else {
                Color::grey(0.15)
            };
            paint.with_alpha(0.9 * ramp(-0.6, -0.3, tiled_fractal(u, v, [3, 12], 3, 8)))
        })
    });
    registry.texture(SLEEPERS.texture, sleepers);
    registry.texture(CHEQUER.texture, || chequer(1.0));
    registry.texture(CHEQUER_PAINT, || chequer(0.92));
    registry.texture(CHECKPOINT_BAND, || chevron(ORANGE, 1.0));
    registry.texture(CHECKPOINT_LINE, || chevron(ORANGE.with_alpha(0.85), -1.0));
    registry.texture(THIS_WAY, || {
        let mut picture = Picture::filled(128, 128, Color::hex(0x10A848));
        let arrow = [
            [48.0, 14.0],
            [80.0, 14.0],
            [80.0, 60.0],
            [110.0, 60.0],
            [64.0, 116.0],
            [18.0, 60.0],
            [48.0, 60.0],
        ];
        picture.polygon(&arrow, Color::WHITE);
        picture
    });
    registry.texture(WET_BANK.texture, || {
        Picture::from_fn(256, 256, |u, v| {
            let wet = ramp(
                0.42,
                0.3,
                (u - 0.5).abs() + 0.09 * tiled_fractal(u, v, [4, 5], 4, 5),
            );
            // The water is half clear, so its bed gives it depth.
            let bed =
                Color::hex(0x504028).mix(Color::hex(0x107898), ramp(0.2, 0.08, (u - 0.5).abs()));
            bed.with_alpha(0.6 * wet * ramp(0.5, 0.47, (u - 0.5).abs()))
        })
    });
}

fn chequer(opacity: f32) -> Picture {
    Picture::from_fn(128, 128, |u, v| {
        Color::grey(if (u < 0.5) == (v < 0.5) { 1.0 } else { 0.08 }).with_alpha(opacity)
    })
}

/// A white chevron on `ground`. It points down, or up if `way` is -1.
fn chevron(ground: Color, way: f32) -> Picture {
    Picture::from_fn(128, 128, |u, v| {
        let off = way * (v - 0.5) + (u - 0.5).abs() - 0.22;
        ground.mix(
            Color::WHITE.with_alpha(ground.a),
            ramp(0.15, 0.135, off.abs()),
        )
    })
}

fn lorry_tread() -> Picture {
    Picture::from_fn(64, 128, |u, v| {
        let off = (u - 0.5).abs();
        let lug = ramp(
            0.3,
            0.2,
            (fract(4.0 * v + 1.6 * off + if u < 0.5 { 0.5 } else { 0.0 }) - 0.5).abs(),
        );
        Color::grey(0.5 - ramp(0.48, 0.38, off) * (0.02 + 0.12 * lug))
    })
}

fn sleepers() -> Picture {
    Picture::from_fn(256, 512, |u, v| {
        let sleeper = floor(4.0 * v);
        let across = (fract(4.0 * v) - 0.5 + 0.16 * (white(sleeper, 0, 9) - 0.5) * (u - 0.5)).abs();
        let along = (u - 0.5).abs();
        let grain = tiled_fractal(u, v, [3, 90], 2, 10);
        let is_plate = (along - 0.277).abs() < 0.055 && across < 0.11;
        let wood = Color::hex(0x886848)
            * (0.8 + 0.3 * white(sleeper, 1, 9) + 0.3 * grain - 0.35 * ramp(0.14, 0.18, across));
        let buried = ramp(0.25, 0.6, tiled_fractal(u, v, [4, 7], 3, 11));
        let cover =
            ramp(0.19, 0.175, across) * ramp(0.49, 0.48, along + 0.05 * white(sleeper, 2, 9));
        (if is_plate { Color::hex(0x583830) } else { wood }).with_alpha(cover * (1.0 - buried))
    })
}

fn steel_matting() -> Picture {
    Picture::from_fn(512, 512, |u, v| {
        let plank = floor(5.0 * v);
        let ragged = 0.03 * white(plank, 0, 6);
        let across = fract(5.0 * v);
        let hole = length(fract(15.0 * u) - 0.5, fract(15.0 * v) - 0.5);
        let rust = ramp(-0.1, 0.5, tiled_fractal(u, v, [4, 4], 3, 7));
        let steel = Color::hex(0x788C88).mix(Color::hex(0xA86038), 0.8 * rust);
        let is_steel = hole > 0.27 && across > 0.05 && (ragged..ragged + 0.96).contains(&u);
        (steel * (0.75 + 0.2 * white(plank, 1, 6) + 0.3 * ramp(0.4, 0.27, hole)))
            .with_alpha(if is_steel { 0.97 } else { 0.0 })
    })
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
