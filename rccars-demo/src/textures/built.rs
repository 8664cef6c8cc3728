//! Timber, metal, masonry and cloth.

use rccars_formats::csi::PixelFormat;
use rccars_formats::scene::Surface;

use crate::Registry;
use crate::kit::math::{cos, floor, fract, ramp, sin, smoothstep};
use crate::kit::noise::{NoiseMap, tiled, tiled_fractal, white};
use crate::kit::{Color, Material, Picture};

/// Weathered boards that run along u.
pub(crate) const PLANKS: Material = Material::new("trk_planks", 1.5).of(Surface::Wood);
/// White boards that run along u, for tinting.
pub(crate) const PAINTED_BOARDS: Material = Material::new("trk_boards", 1.5).of(Surface::Wood);
/// Bare wood with its grain along v.
pub(crate) const TIMBER: Material = Material::new("trk_timber", 1.0).of(Surface::Wood);
pub(crate) const CORRUGATED: Material = Material::new("trk_corrugated", 2.0).of(Surface::Metal);
/// White and a little chipped, for tinting.
pub(crate) const PAINTED_METAL: Material = Material::new("trk_metal", 1.5).of(Surface::Metal);
pub(crate) const PLASTER: Material = Material::new("trk_plaster", 2.5).of(Surface::Stone);
pub(crate) const CONCRETE: Material = Material::new("trk_concrete", 3.0).of(Surface::Stone);
pub(crate) const MASONRY: Material = Material::new("trk_masonry", 2.2).of(Surface::Stone);
pub(crate) const CANVAS: Material = Material::new("trk_canvas", 0.8).of(Surface::Sand);
/// Smooth and white, for tinting.
pub(crate) const PLAIN: Material = Material::new("trk_plain", 1.0);
/// One side of a crate.
pub(crate) const CRATE: Material = Material::new("trk_crate", 1.0).of(Surface::Wood);
/// One window with its frame.
pub(crate) const WINDOW: Material = Material::new("trk_window", 1.0);
pub(crate) const LAMP_GLASS: Material = Material::new("trk_lamp", 1.0);
/// The facets of a crystal, in a row for each of [`CRYSTAL_COLORS`].
pub(crate) const CRYSTAL: Material = Material::new("trk_crystal", 1.0);
pub(crate) const CRYSTAL_COLORS: [u32; 3] = [0x40F0E0, 0xC070FF, 0x50B0FF];
/// A cut-out.
pub(crate) const WIRE_MESH: Material = Material::new("trk_wire", 0.9).of(Surface::Metal);

/// A few turns of barbed wire, as a cut-out.
pub(crate) const WIRE_COIL: &str = "trk_wire_coil";

const SIZE: usize = 256;

pub(super) fn register(registry: &mut Registry) {
    registry.texture(PLANKS.texture, || boards(512, Color::hex(0xC8A880), 1.0));
    registry.texture(PAINTED_BOARDS.texture, || {
        boards(SIZE, Color::hex(0xFCFAF4), 0.3)
    });
    registry.texture(TIMBER.texture, || {
        tile(|u, v| Color::hex(0xB8966C) * (1.0 + wood_grain(v, u, 1)))
    });
    registry.texture(CORRUGATED.texture, corrugated);
    registry.texture(PAINTED_METAL.texture, || {
        let rust = rust();
        tile(|u, v| rusted(Color::grey(0.98), rust.at(u, v), 0.55))
    });
    registry.texture(PLASTER.texture, || {
        smooth_wall(Color::hex(0xFCF8F0), 0.03, 0.0)
    });
    registry.texture(CONCRETE.texture, || {
        smooth_wall(Color::hex(0xC8C4B8), 0.1, 0.2)
    });
    registry.texture(MASONRY.texture, masonry);
    registry.texture(CANVAS.texture, canvas);
    registry.texture(CRATE.texture, || {
        crate_side().stored_as(PixelFormat::RGB565)
    });
    registry.texture(PLAIN.texture, || Picture::filled(4, 4, Color::WHITE));
    registry.texture(CRYSTAL.texture, || {
        Picture::from_fn(64, 64, |u, v| {
            let color = Color::hex(CRYSTAL_COLORS[floor(3.0 * v) as usize]);
            color.mix(Color::WHITE, ramp(0.6, 0.0, fract(3.0 * v)))
                * (0.6 + 0.4 * white(floor(5.0 * u), 0, 1))
        })
    });
    registry.texture(WINDOW.texture, window);
    registry.texture(LAMP_GLASS.texture, || {
        Picture::filled(4, 4, Color::hex(0xFFF0B0))
    });
    registry.texture(WIRE_MESH.texture, wire_mesh);
    registry.texture(WIRE_COIL, wire_coil);
}

fn wire_coil() -> Picture {
    let mut picture = Picture::filled(SIZE, SIZE, Color::CLEAR);
    for (centre, radius, color) in [
        ([120.0, 132.0], 108.0, 0x584848),
        ([138.0, 138.0], 98.0, 0x906048),
    ] {
        picture.ring(centre, radius, 6.0, Color::hex(color));
        for barb in 0..14 {
            let at = |turn: f32, out: f32| {
                [
                    centre[0] + (radius + out) * cos(turn),
                    centre[1] + (radius + out) * sin(turn),
                ]
            };
            let turn = 360.0 / 14.0 * barb as f32;
            picture.line(
                at(turn - 2.0, -9.0),
                at(turn + 2.0, 9.0),
                4.0,
                Color::hex(color),
            );
        }
    }
    picture.cut_out()
}

fn tile(paint: impl Fn(f32, f32) -> Color + Sync) -> Picture {
    Picture::from_fn(SIZE, SIZE, paint).tiling()
}

/// Streaks along the first coordinate, of about -0.2 to 0.2.
fn wood_grain(along: f32, across: f32, seed: u32) -> f32 {
    let bent = across + 0.006 * tiled(along, across, [4, 8], seed);
    0.2 * tiled_fractal(along, bent, [2, 44], 3, seed)
}

fn boards(size: usize, color: Color, wear: f32) -> Picture {
    const BOARDS: f32 = 8.0;
    Picture::from_fn(size, size, |u, v| {
        let board = floor(BOARDS * v);
        let across = fract(BOARDS * v);
        let along = fract(u + white(board, 0, 2));
        let gap = ramp(0.07, 0.02, across.min(1.0 - across)).max(ramp(0.004, 0.001, along));
        let nail = (along - 0.025).abs() < 0.004 && ((across - 0.5).abs() - 0.22).abs() < 0.035;
        let tone = wood_grain(along, v, board as u32) + 0.24 * (white(board, 1, 2) - 0.6);
        color * (1.0 + wear * tone - (0.3 + 0.4 * wear) * gap - if nail { 0.4 } else { 0.0 })
    })
}

fn rust() -> NoiseMap {
    NoiseMap::fractal(SIZE, [5, 2], 5, 3)
}

/// `color`, rusty where the noise `rust` exceeds `threshold`.
fn rusted(color: Color, rust: f32, threshold: f32) -> Color {
    (color * (0.97 - 0.05 * rust)).mix(
        Color::hex(0xA8643C),
        0.6 * smoothstep(threshold - 0.15, threshold + 0.45, rust),
    )
}

fn corrugated() -> Picture {
    let rust = rust();
    tile(|u, v| {
        let sheet = 0.08 * white(floor(3.0 * u), 0, 4) - 0.25 * ramp(0.012, 0.0, v);
        rusted(Color::hex(0xE4E6E4), rust.at(u, v), 0.42)
            * (0.87 + 0.13 * sin(360.0 * 18.0 * u) + sheet)
    })
}

/// A poured or rendered wall with stains of strength `stains` and shutter lines of `lines`.
fn smooth_wall(color: Color, stains: f32, lines: f32) -> Picture {
    let roughness = NoiseMap::fractal(SIZE, [16, 16], 4, 5);
    let streaks = NoiseMap::fractal(SIZE, [8, 2], 3, 6);
    let wall = tile(|u, v| {
        let rough = roughness.at(u, v);
        let stain = streaks.at(u, v) + 0.5 * rough;
        (color * (0.97 + stains * stain - lines * ramp(0.04, 0.0, fract(5.0 * v))))
            .with_alpha(rough)
    });
    wall.embossed(0.5)
}

fn masonry() -> Picture {
    let roughness = NoiseMap::fractal(SIZE, [12, 12], 4, 7);
    let wall = tile(|u, v| {
        let rough = roughness.at(u, v);
        let course = floor(7.0 * v);
        let up = fract(7.0 * v);
        let along = 4.0 * fract(u + white(course, 0, 8));
        let joint =
            (up.min(1.0 - up)).min(1.75 * fract(along).min(1.0 - fract(along))) + 0.04 * rough;
        let stone = Color::hex(0xC8BCA4).mix(Color::hex(0xF0E6D0), white(floor(along), course, 9));
        (stone * (0.68 + 0.32 * ramp(0.02, 0.08, joint) + 0.06 * rough))
            .with_alpha(ramp(0.0, 0.16, joint) + 0.5 * rough)
    });
    wall.embossed(1.6)
}

fn canvas() -> Picture {
    Picture::from_fn(128, 128, |u, v| {
        let weave = white(floor(128.0 * u), 0, 10) + white(0, floor(128.0 * v), 10);
        Color::grey(0.93 + 0.04 * weave + 0.04 * tiled_fractal(u, v, [3, 3], 2, 11))
    })
}

fn crate_side() -> Picture {
    boards(SIZE, Color::hex(0xE0C498), 0.8).mapped(|u, v, boards| {
        let rim = u.min(1.0 - u).min(v).min(1.0 - v) - 0.12;
        let brace = (u - v).abs() - 0.08;
        match rim.min(brace) {
            out if out < 0.0 => {
                Color::hex(0xECD4A8)
                    * (1.0 + wood_grain(v, u, 12) - 0.2 * ramp(0.012, 0.0, rim.abs()))
            }
            out => boards * (0.55 + 0.35 * ramp(0.0, 0.04, out)),
        }
    })
}

fn window() -> Picture {
    Picture::from_fn(64, 64, |u, v| {
        let pane = [u, v]
            .iter()
            .all(|at| (0.03..0.41).contains(&(at - 0.5).abs()));
        let glint = 0.25 * ramp(0.12, 0.05, (u + v - 0.8).abs());
        if pane {
            Color::hex(0x88B0C8).mix(Color::hex(0x243848), v - glint)
        } else {
            Color::grey(0.95)
        }
    })
}

fn wire_mesh() -> Picture {
    let wires = Picture::from_fn(128, 128, |u, v| {
        let on_wire = fract(6.0 * (u + v)) < 0.16 || fract(6.0 * (u - v)) < 0.16;
        Color::hex(0xB8BCBC).with_alpha(if on_wire { 1.0 } else { 0.0 })
    });
    wires.cut_out().stored_as(PixelFormat::ARGB1555)
}
