//! The lobby's panel: the next race, who is in the room, and the latest of the chat.

use std::fmt::Display;

use rccars_fx::draw::{Rect, Rgba, WHITE};
use rccars_fx::ui::{Align, Painter, Style};
use rccars_fx::{msgid, tr};
use rccars_net::{DataState, Entry, Lobby, Member, MemberId, Stage};
use rccars_sim::MAX_PLAYERS;
use rccars_sim::career::Part;

use super::chat;
use super::gallery::Gallery;
use super::layout::{between, take_top};
use super::panels::{draw_face, face_in};
use super::theme::{ACCENT, BODY, DISABLED, FAINT, GOOD, HEADING, MUTED, NOTE, WARNING};
use super::track::draw_photo;
use crate::menu::screens::{difficulty_name, laps_name};
use crate::online::{Room, player_count, ready_count};
use crate::state::State;

const CELL: Style = BODY.scaled(0.85);
const CAPTION: Style = NOTE.scaled(0.72);
/// The greatest height of all players' rows together, and of one row, in units.
const TABLE_HEIGHT: f32 = 200.0;
const TALLEST_ROW: f32 = 34.0;
const SPECTATOR_ROW: f32 = 19.0;
const SPECTATORS_IN_A_ROW: usize = 4;

const NAME: Column = Column::new(msgid!("Player"), 0.06, 0.3);
const CAR: Column = Column::new(msgid!("Car"), 0.31, 0.475);
const PARTS: Column = Column::new(msgid!("Parts"), 0.485, 0.57);
const PAINT: Column = Column::new(msgid!("Paint"), 0.58, 0.65);
const PING: Column = Column::new(msgid!("Ping"), 0.655, 0.73);
const POINTS: Column = Column::new(msgid!("Points"), 0.735, 0.82);
const STATUS: Column = Column::new("", 0.83, 0.99);

/// A column of the table of players.
#[derive(Clone, Copy)]
struct Column {
    heading: &'static str,
    /// The two edges are shares of the table's width.
    left: f32,
    right: f32,
}

impl Column {
    const fn new(heading: &'static str, left: f32, right: f32) -> Self {
        Self {
            heading,
            left,
            right,
        }
    }
}

/// Draws the panel. The row of `chosen` is highlighted, or else the player's own.
pub(super) fn draw(
    painter: &mut Painter,
    mut area: Rect,
    chosen: Option<MemberId>,
    state: &State,
    gallery: &mut Gallery,
) {
    let Some(room) = &state.online.room else {
        return;
    };
    let Some(lobby) = room.client.lobby() else {
        return;
    };
    let marked = chosen.or(room.client.me().map(|me| me.id));
    draw_next_race(
        painter,
        take_top(&mut area, 60.0),
        room,
        lobby,
        state,
        gallery,
    );
    take_top(&mut area, 6.0);

    draw_captions(painter, take_top(&mut area, 16.0), state);
    let (spectators, drivers): (Vec<_>, Vec<_>) = lobby
        .members
        .iter()
        .partition(|member| member.entry.is_spectator);
    // The free places show too, unless a crowd of spectators needs the room.
    let free = if spectators.len() > MAX_PLAYERS {
        0
    } else {
        usize::from(lobby.settings.max_players).saturating_sub(drivers.len())
    };
    let height = (TABLE_HEIGHT
        / (drivers.len() + free).max(spectators.len().min(MAX_PLAYERS)) as f32)
        .min(TALLEST_ROW);
    for member in drivers {
        let row = take_top(&mut area, height);
        if Some(member.id) == marked {
            painter.rounded(row, 6.0, FAINT);
        }
        draw_player(painter, row, member, room, lobby, state);
        draw_paint(painter, cell(row, PAINT), &member.entry, state, gallery);
    }
    for _ in 0..free {
        let row = take_top(&mut area, height);
        painter.rounded(face_in(between(row, 0.0, NAME.left)), 4.0, FAINT);
        painter.label(tr!(state, "Free"), cell(row, NAME), CELL.coloured(DISABLED));
    }
    draw_spectators(painter, &mut area, &spectators, marked, room, state);
    let rule = take_top(&mut area, 7.0);
    painter.rounded(Rect::new(rule.x, rule.y + 4.0, rule.width, 1.0), 0.5, FAINT);
    chat::draw(painter, area, &room.chat, room.chat.is_typing);
}

fn draw_captions(painter: &mut Painter, captions: Rect, state: &State) {
    for (column, align) in [
        (NAME, Align::Start),
        (CAR, Align::Start),
        (PARTS, Align::Centre),
        (PAINT, Align::Centre),
        (PING, Align::Centre),
        (POINTS, Align::Centre),
    ] {
        painter.label(
            state.catalogue().get(column.heading),
            cell(captions, column),
            CAPTION.aligned(align),
        );
    }
}

/// Draws the spectators at the top of `area`, and takes that space from it.
fn draw_spectators(
    painter: &mut Painter,
    area: &mut Rect,
    spectators: &[&Member],
    marked: Option<MemberId>,
    room: &Room,
    state: &State,
) {
    if !spectators.is_empty() {
        painter.label(
            tr!(state, "Watching"),
            cell(take_top(area, 16.0), NAME),
            CAPTION,
        );
    }
    for members in spectators.chunks(SPECTATORS_IN_A_ROW) {
        let row = take_top(area, SPECTATOR_ROW);
        for (column, member) in members.iter().enumerate() {
            let [from, to] =
                [column, column + 1].map(|edge| edge as f32 / SPECTATORS_IN_A_ROW as f32);
            let place = between(row, from, to - 0.01);
            if Some(member.id) == marked {
                painter.rounded(place, 5.0, FAINT);
            }
            draw_spectator(painter, place, member, room, state);
        }
    }
}

fn cell(row: Rect, column: Column) -> Rect {
    between(row, column.left, column.right)
}

fn draw_next_race(
    painter: &mut Painter,
    area: Rect,
    room: &Room,
    lobby: &Lobby,
    state: &State,
    gallery: &mut Gallery,
) {
    let settings = &lobby.settings;
    let content = state.shown_content();
    let photo = Rect {
        width: 1.6 * area.height,
        ..area
    };
    match content.track(&settings.track) {
        Some(track) => draw_photo(painter, photo, track, state, gallery),
        None => painter.rounded(photo, 6.0, FAINT),
    }
    let mut text = Rect::new(
        photo.x + photo.width + 12.0,
        area.y,
        area.width - photo.width - 12.0,
        area.height,
    );
    painter.label(
        content.track_title(&settings.track),
        take_top(&mut text, 23.0),
        HEADING.scaled(1.0),
    );

    let laps = laps_name(state, settings.laps);
    let opponents = settings.opponents.map(|level| {
        tr!(
            state,
            "opponents: {level}",
            level = difficulty_name(state, Some(level)).to_lowercase()
        )
        .to_string()
    });
    let round = if lobby.races_run < settings.series {
        lobby.races_run + 1
    } else {
        1
    };
    let series = (settings.series > 1).then(|| {
        tr!(
            state,
            "race {round} of {rounds}",
            round = round,
            rounds = settings.series
        )
        .to_string()
    });
    let facts: Vec<_> = [laps].into_iter().chain(opponents).chain(series).collect();
    painter.label(
        facts.join(", "),
        take_top(&mut text, 18.0),
        CELL.coloured(MUTED),
    );
    let (words, colour) = room_status(state, room, lobby);
    painter.label(words, text, CELL.coloured(colour));
}

/// What the room, or this game, is waiting for.
fn room_status(state: &State, room: &Room, lobby: &Lobby) -> (String, Rgba) {
    let ready = ready_count(lobby);
    let has_owner = lobby.members.iter().any(|member| member.is_owner);
    let words = match (room.client.data(), lobby.stage) {
        (DataState::Offered, _) => {
            return (
                tr!(state, "You need the host's added tracks and cars").into(),
                WARNING,
            );
        }
        (DataState::Differs, _) => {
            return (
                tr!(state, "Your game differs from the host's on this track").into(),
                WARNING,
            );
        }
        (DataState::Downloading(share), _) => {
            tr!(state, "Downloading: {percent}%", percent = share).to_string()
        }
        (_, Stage::StartsIn(seconds)) => {
            tr!(state, "The race starts in {seconds} s", seconds = seconds).to_string()
        }
        (DataState::Checking, _) => tr!(state, "Loading the track").into(),
        (DataState::Same, Stage::Racing) => tr!(state, "A race is on").into(),
        (DataState::Same, Stage::Waiting) if !has_owner => tr!(
            state,
            "Waiting for players: {ready} of the {needed} needed are ready",
            ready = ready,
            needed = lobby.min_players
        )
        .to_string(),
        (DataState::Same, Stage::Waiting) if lobby.members.len() == 1 => {
            tr!(state, "Send your friends the invite").into()
        }
        (DataState::Same, Stage::Waiting) if ready < player_count(lobby) => {
            tr!(state, "Waiting for everyone to get ready").into()
        }
        (DataState::Same, Stage::Waiting) if room.is_host() => {
            tr!(state, "Everyone is ready").into()
        }
        (DataState::Same, Stage::Waiting) => tr!(state, "Waiting for the host to start").into(),
    };
    (words, ACCENT)
}

fn draw_player(
    painter: &mut Painter,
    row: Rect,
    member: &Member,
    room: &Room,
    lobby: &Lobby,
    state: &State,
) {
    let entry = &member.entry;
    let content = state.shown_content();
    let colour = if member.is_present { WHITE } else { DISABLED };
    draw_face(
        painter,
        room.portrait(&entry.portrait),
        face_in(between(row, 0.0, NAME.left)),
    );
    let mut write =
        |column, text: &dyn Display, style: Style| painter.label(text, cell(row, column), style);
    let figure = CELL.coloured(colour).aligned(Align::Centre);
    write(NAME, &entry.name, CELL.coloured(colour));
    write(CAR, &content.car_name(entry.car), CELL.coloured(MUTED));
    if member.is_present && !member.is_owner {
        write(
            PING,
            &member.ping,
            figure.coloured(ping_colour(member.ping)),
        );
    }
    write(POINTS, &member.points, figure);
    let (words, colour) = problem(state, member).unwrap_or_else(|| {
        if member.is_owner {
            (tr!(state, "Host").into(), ACCENT)
        } else if lobby.stage == Stage::Racing {
            (String::new(), MUTED)
        } else if member.is_ready {
            (tr!(state, "status" => "Ready").into(), GOOD)
        } else {
            (tr!(state, "Not ready").into(), MUTED)
        }
    });
    write(STATUS, &words, CELL.coloured(colour).aligned(Align::End));

    draw_parts(painter, cell(row, PARTS), entry);
}

/// Draws a stack of bars for each part, with as many lit as its level.
fn draw_parts(painter: &mut Painter, cell: Rect, entry: &Entry) {
    let [x, y] = cell.centre();
    for (column, part) in Part::ALL.into_iter().enumerate() {
        for step in 0..3 {
            let centre = [
                x + 12.0 * (column as f32 - 1.0),
                y + 5.0 * (1.0 - f32::from(step)),
            ];
            let colour = if step < part.level(entry.upgrades) {
                ACCENT
            } else {
                FAINT
            };
            painter.rounded(Rect::centred(centre, [9.5, 3.5]), 1.5, colour);
        }
    }
}

/// A swatch, or the paint's number while its colour is not known.
fn draw_paint(
    painter: &mut Painter,
    cell: Rect,
    entry: &Entry,
    state: &State,
    gallery: &mut Gallery,
) {
    let paint = entry.paint % state.shown_content().paint_count(entry.car).max(1);
    match gallery.paints(state, entry.car).get(usize::from(paint)) {
        Some(&colour) => {
            painter.rounded(Rect::centred(cell.centre(), [16.0; 2]), 8.0, MUTED);
            painter.rounded(Rect::centred(cell.centre(), [14.0; 2]), 7.0, colour);
        }
        None => painter.label(paint + 1, cell, CELL.coloured(MUTED).aligned(Align::Centre)),
    }
}

fn draw_spectator(painter: &mut Painter, place: Rect, member: &Member, room: &Room, state: &State) {
    draw_face(
        painter,
        room.portrait(&member.entry.portrait),
        face_in(between(place, 0.0, 0.16)),
    );
    let (words, colour) = problem(state, member).unwrap_or_else(|| {
        if member.is_owner {
            (tr!(state, "Host").into(), ACCENT)
        } else {
            (
                tr!(state, "{time} ms", time = member.ping).to_string(),
                ping_colour(member.ping),
            )
        }
    });
    let share = |text: &str| painter.measure(text, CAPTION) / place.width;
    let name_end = (0.18 + share(&member.entry.name)).min(0.94 - share(&words).min(0.4));
    painter.label(
        &member.entry.name,
        between(place, 0.18, name_end + 0.001),
        CAPTION.coloured(WHITE),
    );
    painter.label(
        words,
        between(place, name_end + 0.04, 0.98),
        CAPTION.coloured(colour),
    );
}

/// The status of a member who could not start a race now, and its colour.
fn problem(state: &State, member: &Member) -> Option<(String, Rgba)> {
    Some(match member.data {
        _ if !member.is_present => (tr!(state, "Away").into(), DISABLED),
        DataState::Checking => (tr!(state, "Loading").into(), MUTED),
        DataState::Offered => (tr!(state, "Needs files").into(), WARNING),
        DataState::Downloading(share) => (
            tr!(state, "Download {percent}%", percent = share).to_string(),
            ACCENT,
        ),
        DataState::Differs => (tr!(state, "Data differs").into(), WARNING),
        DataState::Same => return None,
    })
}

fn ping_colour(milliseconds: u16) -> Rgba {
    match milliseconds {
        ..100 => GOOD,
        100..200 => ACCENT,
        200.. => WARNING,
    }
}
