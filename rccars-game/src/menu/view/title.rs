//! The start screen and the credits, laid out as the original's are, and the main menu's podium.

use rccars_fx::draw::{Quad, Rect, Rgba, WHITE};
use rccars_fx::ui::{Align, Face, Painter, Picture, Style};

use super::gallery::Gallery;
use super::theme::{ACCENT, BODY};
use crate::menu::credits;
use crate::state::State;

/// The start screen's logos: left, top, right and bottom as shares of a 4:3 screen.
pub(super) const LOGOS: [(&str, [f32; 4]); 3] = [
    ("logoRC", [0.16, 0.04, 0.8, 0.8933]),
    ("logo1C", [0.03125, 0.01167, 0.19125, 0.225]),
    ("logoCR", [0.80875, 0.01167, 0.96875, 0.225]),
];
const LOADING: [f32; 4] = [0.0, 390.0 / 480.0, 1.0, 1.0];
const CREDITS_LOGO: [f32; 4] = [0.84, 0.0, 1.0, 0.213];
/// Where the lines of the credits lie, and how far apart: the font's height and 6.
const CREDITS: Rect = Rect::new(112.0, 92.0, 576.0, 436.0);
const CREDITS_PITCH: f32 = 21.0 + 6.0;
const SCREEN: [f32; 2] = [800.0, 600.0];

fn area([left, top, right, bottom]: [f32; 4], [width, height]: [f32; 2]) -> Rect {
    Rect::new(
        left * width,
        top * height,
        (right - left) * width,
        (bottom - top) * height,
    )
}

pub(super) fn draw_start(painter: &mut Painter, state: &State, gallery: &mut Gallery) {
    for (name, place) in LOGOS {
        if let Some(logo) = gallery.picture(state, name) {
            draw_logo(painter, &logo, area(place, SCREEN), state);
        }
    }
    painter.label(
        painter.kit().text(41920, "Loading"),
        area(LOADING, SCREEN),
        BODY.scaled(1.2).aligned(Align::Centre),
    );
}

/// Draws the credits as they are `age` seconds after they began.
pub(super) fn draw_credits(
    painter: &mut Painter,
    title: &str,
    pages: &[Vec<String>],
    age: f32,
    state: &State,
    gallery: &mut Gallery,
) {
    if let Some(logo) = gallery.picture(state, LOGOS[0].0) {
        draw_logo(painter, &logo, area(CREDITS_LOGO, SCREEN), state);
    }
    painter.label(
        title,
        Rect {
            y: 24.0,
            height: 50.0,
            ..CREDITS
        },
        super::theme::TITLE,
    );
    let (index, turn) = credits::position(age);
    for (page, offset) in pages.iter().skip(index).zip([-turn, 1.0 - turn]) {
        let faded =
            |[red, green, blue, _]: Rgba| [red, green, blue, (255.0 * (1.0 - offset.abs())) as u8];
        // A page that is too long is squeezed to fit.
        let pitch = CREDITS_PITCH.min(CREDITS.height / page.len() as f32);
        let style = Style::new(Face::Large).scaled(pitch / CREDITS_PITCH);
        for (row, line) in page.iter().enumerate() {
            let place = Rect::new(
                CREDITS.x + 100.0 * offset,
                CREDITS.y + row as f32 * pitch,
                CREDITS.width,
                pitch,
            );
            let is_heading = credits::is_heading(line);
            let colour = faded(if is_heading { ACCENT } else { WHITE });
            painter.label(line, place, style.coloured(colour));
            if is_heading {
                let width = painter.measure(line, style).min(place.width);
                painter.rounded(
                    Rect::new(place.x, place.y + pitch - 2.0, width, 1.5),
                    0.75,
                    colour,
                );
            }
        }
    }
}

/// The original's logos are made to fill their places. The built-in game's is wide, and keeps its shape.
fn draw_logo(painter: &mut Painter, logo: &Picture, mut place: Rect, state: &State) {
    if state.content.is_demo() {
        let [width, height] = logo.texture.size().map(|side| side as f32);
        let scale = (place.width / width).min(place.height / height);
        place = Rect::centred(place.centre(), [width * scale, height * scale]);
    }
    painter.picture(logo, place);
}

/// Draws a pool of light at the bottom of `panel`, and returns the place of the car that stands in it.
pub(super) fn draw_podium(painter: &mut Painter, panel: Rect) -> Rect {
    const SLICES: usize = 48;
    let stage = Rect::new(panel.x, 270.0, panel.width, 300.0);
    let centre = [stage.centre()[0], stage.y + 0.72 * stage.height];
    let rim = |slice: usize| {
        let (sin, cos) = (slice as f32 * std::f32::consts::TAU / SLICES as f32).sin_cos();
        [
            centre[0] + 0.5 * stage.width.min(460.0) * cos,
            centre[1] + 74.0 * sin,
        ]
    };
    let [bright, dark] = [215, 0].map(|alpha| [255, 238, 205, alpha]);
    for slice in 0..SLICES {
        let mut quad = Quad::new(Rect::UNIT);
        quad.corners = [centre, rim(slice), rim(slice + 1), centre];
        quad.colours = [bright, dark, dark, bright];
        painter.quad(None, quad);
    }
    stage
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logos_are_squares_of_the_sizes_that_the_original_has() {
        for ((_, place), side) in LOGOS.into_iter().zip([409.6, 102.4, 102.4]) {
            let logo = area(place, [640.0, 480.0]);
            assert!((logo.width - side).abs() < 0.05, "{logo:?}");
            assert!((logo.height - side).abs() < 0.05, "{logo:?}");
        }
    }
}
