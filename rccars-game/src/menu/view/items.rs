//! A button or a choice.

use rccars_fx::draw::{Quad, Rect, Rgba, WHITE};
use rccars_fx::ui::{Align, Painter};

use super::layout::{VALUE_START, between, inset};
use super::theme::{ACCENT, ACCENT_DEEP, BODY, DISABLED, ITEM, MUTED, PLATE};
use crate::menu::page::Item;

const ARROW_WIDTH: f32 = 16.0;

/// Draws one item in `area`. `paints` are the colours of the item's car, or empty while they load.
pub(super) fn draw(
    painter: &mut Painter,
    item: &Item,
    area: Rect,
    is_focused: bool,
    is_centred: bool,
    paints: &[Rgba],
) {
    let is_usable = item.refusal.is_none();
    if is_focused {
        painter.rounded(
            inset(area, -2.0),
            11.0,
            if is_usable { ACCENT } else { MUTED },
        );
    }
    let plate = if is_focused && is_usable {
        ACCENT_DEEP
    } else if is_focused {
        [44, 52, 78, 255]
    } else if is_centred {
        [44, 56, 92, 255]
    } else {
        PLATE
    };
    painter.rounded(area, 9.0, plate);

    let inside = Rect {
        x: area.x + 14.0,
        width: area.width - 26.0,
        ..area
    };
    let label = if is_usable { WHITE } else { DISABLED };
    let value = if is_usable && !is_focused {
        ACCENT
    } else {
        label
    };
    let style = ITEM.coloured(label).aligned(if is_centred {
        Align::Centre
    } else {
        Align::Start
    });
    let swatch = item
        .paint
        .map(|(_, paint)| usize::from(paint))
        .filter(|_| !paints.is_empty());
    if item.is_choice || swatch.is_some() {
        painter.label(&item.label, between(inside, 0.0, VALUE_START - 0.03), style);
        let field = between(inside, VALUE_START, 1.0);
        let text = Rect {
            x: field.x + ARROW_WIDTH,
            width: field.width - 2.0 * ARROW_WIDTH,
            ..field
        };
        match swatch {
            Some(chosen) => draw_swatches(painter, text, paints, chosen),
            None => painter.label(
                &item.value,
                text,
                BODY.coloured(value).aligned(Align::Centre),
            ),
        }
        if item.is_choice && is_usable {
            let colour = if is_focused { WHITE } else { DISABLED };
            draw_arrow(painter, [field.x, area.centre()[1]], 1.0, colour);
            draw_arrow(
                painter,
                [field.x + field.width, area.centre()[1]],
                -1.0,
                colour,
            );
        }
    } else {
        let value_share = if item.value.is_empty() {
            0.0
        } else {
            (painter.measure(&item.value, BODY) / inside.width + 0.04).min(0.55)
        };
        painter.label(&item.label, between(inside, 0.0, 1.0 - value_share), style);
        painter.label(
            &item.value,
            between(inside, 1.0 - value_share, 1.0),
            BODY.coloured(value).aligned(Align::End),
        );
    }
}

/// Draws a disc for each paint. The `chosen` one is larger and has a white ring.
fn draw_swatches(painter: &mut Painter, area: Rect, paints: &[Rgba], chosen: usize) {
    let pitch = (area.width / paints.len() as f32).min(area.height);
    let [x, y] = area.centre();
    for (index, &colour) in paints.iter().enumerate() {
        let centre = [
            x + pitch * (index as f32 - (paints.len() - 1) as f32 / 2.0),
            y,
        ];
        let (side, ring) = if index == chosen {
            (0.84, WHITE)
        } else {
            (0.6, DISABLED)
        };
        let disc = Rect::centred(centre, [side * pitch; 2]);
        for (margin, colour) in [
            (0.0, ring),
            (side * side * 3.0, PLATE),
            (side * side * 5.0, colour),
        ] {
            painter.rounded(inset(disc, margin), pitch, colour);
        }
    }
}

/// A triangle with its tip at a point and its base towards `side`, 1 or -1.
fn draw_arrow(painter: &mut Painter, [x, y]: [f32; 2], side: f32, colour: Rgba) {
    let base = x + 7.0 * side;
    let mut triangle = Quad::new(Rect::UNIT).tinted(colour);
    triangle.corners = [[x, y], [base, y - 7.0], [base, y + 7.0], [x, y]];
    painter.quad(None, triangle);
}
