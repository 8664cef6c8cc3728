//! The menus' colours and text styles.

use rccars_fx::draw::{Rgba, WHITE};
use rccars_fx::ui::{Align, Face, Style};

pub(super) const ACCENT: Rgba = [255, 194, 51, 255];
pub(super) const ACCENT_DEEP: Rgba = [232, 92, 24, 255];
pub(super) const MUTED: Rgba = [170, 184, 210, 255];
pub(super) const DISABLED: Rgba = [120, 130, 152, 255];
pub(super) const WARNING: Rgba = [255, 140, 120, 255];
pub(super) const GOOD: Rgba = [130, 226, 140, 255];
pub(super) const PLATE: Rgba = [12, 18, 40, 243];
pub(super) const FAINT: Rgba = [255, 255, 255, 28];

pub(super) const TITLE: Style = Style::new(Face::Large).scaled(1.9);
pub(super) const HEADING: Style = Style::new(Face::Large).scaled(1.3);
pub(super) const ITEM: Style = Style::new(Face::Large).scaled(0.92);
pub(super) const BODY: Style = Style::new(Face::Small).coloured(WHITE);
pub(super) const NOTE: Style = Style::new(Face::Small).scaled(0.9).coloured(MUTED);
pub(super) const FIGURE: Style = BODY.aligned(Align::End);

pub(super) const RADIUS: f32 = 12.0;
pub(super) const PADDING: f32 = 18.0;
pub(super) const LINE: f32 = 22.0;
