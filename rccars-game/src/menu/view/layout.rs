//! Where a page's parts lie, for drawing and for the mouse alike.

use rccars_fx::draw::Rect;
use rccars_fx::ui::{Placement, Screen};

use crate::menu::page::{Page, Panel};

const TOP: f32 = 112.0;
const BOTTOM: f32 = 540.0;
const MARGIN: f32 = 30.0;
const WIDEST: f32 = 960.0;
const GAP: f32 = 24.0;
const ITEM_PITCH: f32 = 42.8;
const ITEM_HEIGHT: f32 = 37.0;
const ROW_BUTTON: [f32; 2] = [190.0, 37.0];
/// The share of a choice's width, from its left, at which its value begins.
pub(super) const VALUE_START: f32 = 0.45;

/// The positions of a page's parts, in layout units.
#[derive(Clone, Copy, Debug)]
pub(in crate::menu) struct Layout {
    pub(super) placement: Placement,
    /// The area between the title and the hint.
    pub(super) body: Rect,
    /// Whether the items stand side by side.
    pub(in crate::menu) is_row: bool,
    column_width: f32,
    count: usize,
    /// A bit for each item that is a choice.
    choices: u64,
}

impl Layout {
    pub(in crate::menu) fn new(size: [u32; 2], page: &Page) -> Self {
        let (placement, body) = frame(size);
        Self {
            placement,
            body,
            is_row: matches!(page.panel, Panel::Results | Panel::Credits(_)),
            column_width: match page.panel {
                Panel::Nothing => 440.0,
                Panel::Room(_) | Panel::Chat => 0.29 * body.width,
                Panel::Standings(_) => 0.2 * body.width,
                _ => 0.42 * body.width,
            },
            count: page.items.len(),
            choices: page
                .items
                .iter()
                .rev()
                .fold(0, |bits, item| bits << 1 | u64::from(item.is_choice)),
        }
    }

    pub(super) fn item(&self, index: usize) -> Rect {
        if self.is_row {
            let offset = index as f32 - (self.count - 1) as f32 / 2.0;
            return Rect::centred([400.0 + offset * (ROW_BUTTON[0] + 15.0), 551.0], ROW_BUTTON);
        }
        // A long list is squeezed to fit.
        let share = (self.body.height / ITEM_PITCH / self.count as f32).min(1.0);
        Rect::new(
            self.body.x,
            TOP + index as f32 * ITEM_PITCH * share,
            self.column_width,
            ITEM_HEIGHT * share,
        )
    }

    pub(super) fn panel(&self) -> Rect {
        let start = self.column_width + GAP;
        Rect::new(
            self.body.x + start,
            TOP,
            self.body.width - start,
            self.body.height - (ITEM_PITCH - ITEM_HEIGHT),
        )
    }

    /// The item at `pixel`, and the step that a click there makes: -1 on the left part of a
    /// choice's value, otherwise 1.
    pub(in crate::menu) fn hit(&self, pixel: [f32; 2]) -> Option<(usize, isize)> {
        let [x, y] = self.placement.to_units(pixel);
        (0..self.count).find_map(|index| {
            let area = self.item(index);
            let [across, down] = [(x - area.x) / area.width, (y - area.y) / area.height];
            let steps_back = self.choices >> index & 1 == 1
                && (VALUE_START - 0.05..VALUE_START + 0.2).contains(&across);
            ((0.0..1.0).contains(&across) && (0.0..1.0).contains(&down))
                .then_some((index, if steps_back { -1 } else { 1 }))
        })
    }
}

/// The placement in a frame of this many pixels, and the body within it.
pub(super) fn frame([width, height]: [u32; 2]) -> (Placement, Rect) {
    let placement = Screen::new(Rect::new(0.0, 0.0, width as f32, height as f32)).centred();
    let width = (placement.bounds().width - 2.0 * MARGIN).min(WIDEST);
    (
        placement,
        Rect::new(400.0 - width / 2.0, TOP, width, BOTTOM - TOP),
    )
}

/// `area` without a margin on every side.
pub(super) fn inset(area: Rect, margin: f32) -> Rect {
    Rect::new(
        area.x + margin,
        area.y + margin,
        area.width - 2.0 * margin,
        area.height - 2.0 * margin,
    )
}

/// Cuts a strip off the top of `area`.
pub(super) fn take_top(area: &mut Rect, height: f32) -> Rect {
    let strip = Rect { height, ..*area };
    area.y += height;
    area.height -= height;
    strip
}

/// The part of `area` between two shares of its width.
pub(super) fn between(area: Rect, from: f32, to: f32) -> Rect {
    Rect {
        x: area.x + from * area.width,
        width: (to - from) * area.width,
        ..area
    }
}
