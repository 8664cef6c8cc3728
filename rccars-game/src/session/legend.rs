//! A plate at the bottom of the screen that lists the controls of the replay viewer or of photo mode.

use gilrs::Button;
use rccars_fx::draw::{Rect, Rgba};
use rccars_fx::ui::{Align, Face, Painter, Style};
use winit::keyboard::KeyCode;

use crate::input::{Held, Scheme, button_label};
use crate::state::State;

pub(super) const PLATE: Rgba = [10, 16, 34, 215];
pub(super) const KEY_CAP: Rgba = [232, 92, 24, 255];
pub(super) const TEXT: Style = Style::new(Face::Small).scaled(0.8);
/// Between the cockpit's gauges.
pub(super) const LEFT: f32 = 150.0;
pub(super) const WIDTH: f32 = 500.0;
const LINE: f32 = 22.0;
const MARGIN: f32 = 8.0;
/// The space after a key cap, and after the name that ends an entry.
const CAP_GAP: f32 = 3.0;
const ENTRY_GAP: f32 = 12.0;

/// An action's untranslated name, its keys and its buttons. The entry is left out if the device in
/// use has no input for it.
pub(super) type LegendEntry = (&'static str, &'static [KeyCode], &'static [Button]);

/// Draws `entries` for the device in use, in as many lines as they need above `bottom`, and returns the top.
pub(super) fn draw(
    painter: &mut Painter,
    entries: &[LegendEntry],
    bottom: f32,
    held: &Held,
    state: &State,
) -> f32 {
    let mut pieces = Vec::new();
    let mut left = 0.0;
    let mut line_top = 0.0;
    for entry in entries {
        let mut words = pieces_of(entry, painter, held, state);
        let width: f32 = words.iter().map(|piece| piece.area.width + CAP_GAP).sum();
        if left + width > WIDTH - 2.0 * MARGIN {
            left = 0.0;
            line_top += LINE;
        }
        for piece in &mut words {
            piece.area.x = left;
            piece.area.y = line_top;
            left += piece.area.width + if piece.is_cap { CAP_GAP } else { ENTRY_GAP };
        }
        pieces.append(&mut words);
    }

    let height = line_top + LINE + MARGIN;
    let top = bottom - height;
    painter.rounded(Rect::new(LEFT, top, WIDTH, height), 10.0, PLATE);
    for mut piece in pieces {
        piece.area.x += LEFT + MARGIN;
        piece.area.y += top + MARGIN / 2.0 + 2.0;
        if piece.is_cap {
            painter.rounded(piece.area, 4.0, KEY_CAP);
        }
        painter.label(piece.text, piece.area, TEXT.aligned(Align::Centre));
    }
    top
}

/// A key cap or the name of an action.
struct Piece {
    text: String,
    is_cap: bool,
    area: Rect,
}

/// The key caps of `entry` and then its name, each with its size. There are none if the device in
/// use has no input for it.
fn pieces_of(entry: &LegendEntry, painter: &Painter, held: &Held, state: &State) -> Vec<Piece> {
    let (action, keys, buttons) = entry;
    let catalogue = state.catalogue();
    let piece = |text: String, is_cap| {
        let width = painter.measure(&text, TEXT) + if is_cap { 10.0 } else { 2.0 };
        Piece {
            text,
            is_cap,
            area: Rect::new(0.0, 0.0, width, LINE - 4.0),
        }
    };
    let mut pieces = Vec::new();
    if held.scheme_of(0, 1) == Scheme::Gamepad {
        for &button in *buttons {
            pieces.push(piece(button_label(button, catalogue), true));
        }
    } else {
        for &key in *keys {
            pieces.push(piece(state.key_labels.label(key, catalogue), true));
        }
    }
    if !pieces.is_empty() {
        pieces.push(piece(catalogue.get(action).to_owned(), false));
    }
    pieces
}
