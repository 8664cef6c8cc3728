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
/// Between a key cap and what follows it, and between two entries.
const GAPS: [f32; 2] = [3.0, 12.0];

/// An action's untranslated name, its keys and its buttons. The entry is left out if the device in
/// use has no input for it.
pub(super) type Entry = (&'static str, &'static [KeyCode], &'static [Button]);

/// Draws `entries` for the device in use, in as many lines as they need above `bottom`, and returns the top.
pub(super) fn draw(
    painter: &mut Painter,
    entries: &[Entry],
    bottom: f32,
    held: &Held,
    state: &State,
) -> f32 {
    let catalogue = state.catalogue();
    let has_pad = held.scheme_of(0, 1) == Scheme::Gamepad;
    // The words, whether they are on a key cap, their left edge and width, and their line.
    let mut pieces = Vec::new();
    let mut left = 0.0;
    let mut line = 0.0;
    for &(action, keys, buttons) in entries {
        let caps: Vec<_> = if has_pad {
            buttons
                .iter()
                .map(|&button| button_label(button, catalogue))
                .collect()
        } else {
            keys.iter()
                .map(|&key| state.key_labels.label(key, catalogue))
                .collect()
        };
        if caps.is_empty() {
            continue;
        }
        let words = caps
            .into_iter()
            .map(|cap| (cap, true))
            .chain([(catalogue.get(action).to_owned(), false)]);
        let widths: Vec<_> = words
            .map(|(words, is_cap)| {
                let width = painter.measure(&words, TEXT) + if is_cap { 10.0 } else { 2.0 };
                (words, is_cap, width)
            })
            .collect();
        if left
            + widths
                .iter()
                .map(|(.., width)| width + GAPS[0])
                .sum::<f32>()
            > WIDTH - 2.0 * MARGIN
        {
            left = 0.0;
            line += 1.0;
        }
        for (words, is_cap, width) in widths {
            pieces.push((words, is_cap, left, width, line));
            left += width + GAPS[usize::from(!is_cap)];
        }
    }

    let height = (line + 1.0) * LINE + MARGIN;
    let top = bottom - height;
    painter.rounded(Rect::new(LEFT, top, WIDTH, height), 10.0, PLATE);
    for (words, is_cap, left, width, line) in pieces {
        let area = Rect::new(
            LEFT + MARGIN + left,
            top + MARGIN / 2.0 + line * LINE + 2.0,
            width,
            LINE - 4.0,
        );
        if is_cap {
            painter.rounded(area, 4.0, KEY_CAP);
        }
        painter.label(words, area, TEXT.aligned(Align::Centre));
    }
    top
}
