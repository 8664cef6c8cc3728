//! The English texts and font.

use rccars_formats::catalog::TrackSlot;
use rccars_formats::font::{Font, Size};
use rccars_formats::text::{Language, Table};
use rccars_formats::{Install, Warnings};

use super::Figures;

/// Track 1's scene is named by the text after this.
const SCENE_TEXTS: u32 = 40_049;

pub(super) fn compare(install: &Install, figures: &mut Figures) {
    let Ok(table) = install.parse("Language/Game/english.tbl", Table::parse) else {
        return;
    };
    figures.count("English texts", table.texts.len(), 892);
    let english = Language::load(install, Some("english"), &mut Warnings::new());
    let scenes = TrackSlot::ALL.map(|track| (SCENE_TEXTS + track.number() as u32, track.name()));
    for (id, retail) in scenes.into_iter().chain([(40_000, "Surf")]) {
        figures.word(&format!("text {id}"), english.text(id), retail);
    }
    let font = Font::load(install, &english, Size::Small);
    if let Some(glyph) = font.as_ref().ok().and_then(|font| font.glyph('A')) {
        // Its ink lies in the columns 8 to 16 of its cell.
        figures.near("width of the small font's A", glyph.size[0], 9.0, 2.0);
    }
}
