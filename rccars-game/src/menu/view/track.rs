//! The panel of a track: its photo, map, record, medals and description.

use rccars_formats::catalog::TrackInfo;
use rccars_fx::draw::Rect;
use rccars_fx::tr;
use rccars_fx::ui::{Align, Painter};
use rccars_sim::career::RecordKind;
use rccars_sim::{Mode, PlayerSetup, RaceTime};

use super::gallery::Gallery;
use super::layout::{between, inset, take_top};
use super::medals;
use super::panels::take_stage;
use super::theme::{ACCENT, BODY, FAINT, FIGURE, HEADING, LINE, MUTED, NOTE, PLATE, WARNING};
use crate::state::State;

/// The part of a track's photo that holds the picture, in UV.
const PHOTO: Rect = Rect::new(0.109, 0.203, 0.782, 0.59);

const PHOTO_ASPECT: f32 = 4.0 / 3.0;

/// Returns the area for `car`, which the caller draws.
pub(super) fn draw(
    painter: &mut Painter,
    mut area: Rect,
    track: &TrackInfo,
    car: Option<&PlayerSetup>,
    state: &State,
    gallery: &mut Gallery,
) -> Option<Rect> {
    let mut photo = take_top(&mut area, if car.is_some() { 216.0 } else { 250.0 });
    let stage = car.map(|_| take_stage(painter, &mut photo));
    draw_photo(painter, photo, track, state, gallery);
    if let Some(map) = gallery.map(state, track) {
        let corner = Rect::new(
            photo.x + photo.width - 106.0,
            photo.y + photo.height - 106.0,
            98.0,
            98.0,
        );
        painter.rounded(inset(corner, -2.0), 3.0, PLATE);
        painter.picture(&map, corner);
    }
    take_top(&mut area, 8.0);
    let heading = take_top(&mut area, 36.0);
    painter.label(
        state.shown_content().track_name(track),
        between(heading, 0.0, 0.62),
        HEADING,
    );
    let added_car = state
        .car(Mode::Quick)
        .added()
        .and_then(|name| state.content.rules.added_car(name))
        .map(crate::store::records_name);
    let records = state.records_id(&track.id);
    if let Some(lap) =
        records.and_then(|id| state.profile().record_in(added_car, &id, RecordKind::Lap))
    {
        let label = painter.kit().text(41304, "Best lap");
        painter.label(
            format_args!("{label} {}", RaceTime(lap.value)),
            between(heading, 0.64, 1.0),
            FIGURE.coloured(ACCENT),
        );
    }
    let strip = Rect {
        y: area.y + area.height - medals::HEIGHT + 6.0,
        height: medals::HEIGHT,
        ..area
    };
    if car.is_some_and(|car| medals::draw(painter, strip, &track.id, car, state)) {
        area.height = strip.y - area.y;
    }
    draw_description(painter, area, track, state);
    stage
}

/// The game's text about a retail track, or the errors or the manifest of an added one.
fn draw_description(painter: &mut Painter, mut area: Rect, track: &TrackInfo, state: &State) {
    if let Some(slot) = track.id.slot() {
        let description = painter.kit().text(40_020 + slot.index() as u32, "");
        painter.paragraph(description, area, LINE, BODY.coloured(MUTED));
    } else if let Some(Err(_)) = state.inspections.of(&track.id) {
        let advice = tr!(
            state,
            "This track has errors. Start its race, or look under Mods, to read them."
        );
        painter.paragraph(advice, area, LINE, BODY.coloured(WARNING));
    } else if let Some(Ok(opened)) = state.content.mod_of(&track.id).map(|entry| &entry.opened) {
        let manifest = opened.manifest();
        if let Some(author) = &manifest.author {
            painter.label(
                tr!(state, "By {author}", author = author),
                take_top(&mut area, LINE),
                BODY.coloured(MUTED),
            );
        }
        let description = manifest.description.as_deref().unwrap_or_default();
        painter.paragraph(description, area, LINE, BODY.coloured(MUTED));
    }
}

/// The middle of a track's photo, or failing that of its map, cut to fit.
pub(super) fn draw_photo(
    painter: &mut Painter,
    area: Rect,
    track: &TrackInfo,
    state: &State,
    gallery: &mut Gallery,
) {
    let (picture, part, aspect) = match gallery.picture(state, &track.picture_texture(0)) {
        None if !gallery.is_loading() => (gallery.map(state, track), Rect::UNIT, 1.0),
        photo => (photo, PHOTO, PHOTO_ASPECT),
    };
    let Some(picture) = picture else {
        painter.rounded(area, 6.0, FAINT);
        let words = if gallery.is_loading() {
            painter.kit().text(41920, "Loading")
        } else {
            tr!(state, "No picture")
        };
        return painter.label(words, area, NOTE.aligned(Align::Centre));
    };
    let stretch = area.aspect() / aspect;
    let size = [
        part.width * stretch.min(1.0),
        part.height / stretch.max(1.0),
    ];
    painter.picture(&picture.showing(Rect::centred(part.centre(), size)), area);
}
