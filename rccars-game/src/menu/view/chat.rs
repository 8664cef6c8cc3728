//! A room's chat, in a panel and over the race.

use rccars_fx::draw::{Rect, Rgba, WHITE};
use rccars_fx::tr;
use rccars_fx::ui::{Painter, Style};

use super::layout::inset;
use super::theme::{ACCENT, BODY, DISABLED, FAINT, MUTED, PLATE};
use crate::online::{Chat, ChatLine};

const TEXT: Style = BODY.scaled(0.82);
const PITCH: f32 = 17.0;
/// The indent of a wrapped line's later rows, so that a sender cannot make one look like another
/// player's line.
const INDENT: f32 = 14.0;
const DRAFT_HEIGHT: f32 = 23.0;
/// How long a line stays over the race, and how much of that time it fades, in seconds.
const LIFE: f32 = 9.0;
const FADE: f32 = 1.0;
const SHADE: Rgba = [6, 10, 26, 170];

/// As many of the latest lines as fit, and below them the draft if `is_open`.
pub(super) fn draw(painter: &mut Painter, mut area: Rect, chat: &Chat, is_open: bool) {
    if is_open {
        let field = take_bottom(&mut area, DRAFT_HEIGHT);
        draw_draft(painter, field, &chat.draft, FAINT);
        take_bottom(&mut area, 3.0);
    }
    for line in chat.lines.iter().rev().skip(chat.scroll) {
        if !draw_line(painter, &mut area, line, None) {
            return;
        }
    }
}

/// Draws the recent lines, which fade out. While the player types, draws all lines that fit.
pub(super) fn draw_over_race(painter: &mut Painter, mut area: Rect, chat: &Chat) {
    let field = take_bottom(&mut area, DRAFT_HEIGHT);
    if chat.is_typing {
        draw_draft(painter, inset(field, 0.5), &chat.draft, PLATE);
    }
    take_bottom(&mut area, 2.0);
    area.x += 6.0;
    area.width -= 12.0;
    for line in chat.lines.iter().rev() {
        let left = (LIFE - line.arrived.elapsed().as_secs_f32()) / FADE;
        let opacity = if chat.is_typing { 1.0 } else { left.min(1.0) };
        if opacity <= 0.0 || !draw_line(painter, &mut area, line, Some(opacity)) {
            return;
        }
    }
}

/// Draws a line at the bottom of `area`, and shrinks `area` by its height. With an `opacity`, the
/// line gets a dark background. Returns whether all of it fitted.
fn draw_line(
    painter: &mut Painter,
    area: &mut Rect,
    line: &ChatLine,
    opacity: Option<f32>,
) -> bool {
    let faded = |[red, green, blue, alpha]: Rgba| {
        [
            red,
            green,
            blue,
            (f32::from(alpha) * opacity.unwrap_or(1.0)) as u8,
        ]
    };
    let speaker = line
        .speaker
        .as_ref()
        .map_or(String::new(), |name| format!("{name}: "));
    let speaker_width = painter.measure(&speaker, TEXT).min(area.width / 2.0);
    let colour = if line.speaker.is_some() { WHITE } else { MUTED };
    let mut rows = Vec::new();
    let mut rest = line.text.as_str();
    let mut start = speaker_width;
    while !rest.is_empty() {
        let row;
        (row, rest) = break_row(painter, rest, area.width - start);
        rows.push((start, row));
        start = INDENT;
    }
    for (index, &(start, text)) in rows.iter().enumerate().rev() {
        if area.height < PITCH {
            return false;
        }
        let row = take_bottom(area, PITCH);
        if opacity.is_some() {
            let width = start + painter.measure(text, TEXT) + 12.0;
            painter.rounded(
                Rect::new(row.x - 6.0, row.y, width, PITCH),
                4.0,
                faded(SHADE),
            );
        }
        if index == 0 {
            painter.label(
                &speaker,
                Rect {
                    width: start,
                    ..row
                },
                TEXT.coloured(faded(ACCENT)),
            );
        }
        let place = Rect::new(row.x + start, row.y, row.width - start, PITCH);
        painter.label(text, place, TEXT.coloured(faded(colour)));
    }
    true
}

/// The end of the draft, as far as it fits.
fn draw_draft(painter: &mut Painter, field: Rect, draft: &str, plate: Rgba) {
    painter.rounded(field, 6.0, plate);
    let inside = Rect::new(field.x + 7.0, field.y, field.width - 14.0, field.height);
    if draft.is_empty() {
        return painter.label(
            tr!(painter, "Type a line. Enter sends it"),
            inside,
            TEXT.coloured(DISABLED),
        );
    }
    let mut width = painter.measure('_', TEXT);
    let hidden = draft.char_indices().rev().find(|&(_, letter)| {
        width += painter.measure(letter, TEXT);
        width > inside.width
    });
    let start = hidden.map_or(0, |(index, letter)| index + letter.len_utf8());
    painter.label(format_args!("{}_", &draft[start..]), inside, TEXT);
}

/// Splits `text` into the part that fits into `width` and the rest. A word that is too long is
/// broken, because a stranger may send one.
fn break_row<'t>(painter: &Painter, text: &'t str, width: f32) -> (&'t str, &'t str) {
    let mut used = 0.0;
    let overflow = text.char_indices().find(|&(index, letter)| {
        used += painter.measure(letter, TEXT);
        used > width && index > 0
    });
    let Some((end, _)) = overflow else {
        return (text, "");
    };
    let end = text[..end].rfind(' ').map_or(end, |space| space + 1);
    text.split_at(end)
}

fn take_bottom(area: &mut Rect, height: f32) -> Rect {
    area.height -= height;
    Rect::new(area.x, area.y + area.height, area.width, height)
}
