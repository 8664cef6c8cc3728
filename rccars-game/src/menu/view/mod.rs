//! Drawing the menus and the loading screen.

mod chat;
mod figures;
mod gallery;
mod items;
mod layout;
mod medals;
mod panels;
mod room;
mod standings;
mod swatches;
mod tables;
mod theme;
mod title;
mod track;

use std::fmt::Display;

use rccars_formats::Warnings;
use rccars_formats::catalog::TrackInfo;
use rccars_fx::draw::{Frame, Quad, Rect};
use rccars_fx::ui::{Align, Painter, Screen};
use rccars_sim::{Mode, PlayerSetup};

pub(super) use layout::Layout;

use self::gallery::Gallery;
use self::layout::inset;
use self::theme::{ACCENT, BODY, DISABLED, MUTED, NOTE, PLATE, RADIUS, TITLE, WARNING};
use super::Menu;
use super::money::Money;
use super::page::{Item, Panel};
use crate::content::log_all;
use crate::state::State;

/// How fast the garage's car turns, in radians a second.
const TURNTABLE_RATE: f32 = 0.6;
/// The car's first angle, which is a three-quarter view, in radians.
const FIRST_TURN: f32 = 0.7;
/// The start screen stays this long once the menu's pictures have loaded, so that it does not flash.
const START_SECONDS: f32 = 1.0;
/// How much a menu darkens what lies behind it, on the left and on the right.
const DESKTOP_SHADE: [u8; 2] = [130, 20];
const BACKDROP_SHADE: [u8; 2] = [120, 0];
const RACE_SHADE: [u8; 2] = [200, 90];
/// The chat's area over a race, between the cockpit's place and its news.
const CHAT_OVER_RACE: Rect = Rect::new(14.0, 136.0, 310.0, 128.0);

/// A status message over a race: a heading, and a note below it.
#[derive(Debug)]
pub(crate) struct Banner {
    pub(crate) heading: String,
    pub(crate) note: String,
}

impl Banner {
    pub(crate) fn new(heading: impl Display, note: impl Display) -> Self {
        Self {
            heading: heading.to_string(),
            note: note.to_string(),
        }
    }
}

#[derive(Default)]
pub(crate) struct MenuView {
    gallery: Gallery,
    /// The time since the start, in seconds.
    time: f32,
    /// The seconds that the start screen has left, while it is showing.
    start_screen: Option<f32>,
}

impl MenuView {
    pub(crate) fn advance(&mut self, seconds: f32) {
        self.time += seconds;
        if !self.gallery.is_loading() {
            self.start_screen = self
                .start_screen
                .map(|left| left - seconds)
                .filter(|&left| left > 0.0);
        }
    }

    /// Shows the start screen in place of the menu, until the menu's pictures have loaded.
    pub(crate) fn open_start_screen(&mut self) {
        self.start_screen = Some(START_SECONDS);
    }

    /// Closes the start screen, and returns whether it was showing.
    pub(crate) fn close_start_screen(&mut self) -> bool {
        self.start_screen.take().is_some()
    }

    pub(crate) fn shows_start_screen(&self) -> bool {
        self.start_screen.is_some()
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.gallery.is_loading()
    }

    /// Draws a menu over the race in `frame`, or if there is none over a backdrop.
    pub(crate) fn draw(&mut self, menu: &mut Menu, state: &State, frame: &mut Frame) {
        menu.size = frame.size();
        let layout = menu.layout();
        let is_over_race = !frame.views().is_empty();
        let painter = &mut state
            .content
            .kit
            .painter(&mut frame.canvas, layout.placement);
        if self.start_screen.is_some() && !is_over_race {
            self.draw_desktop(painter, state);
            return title::draw_start(painter, state, &mut self.gallery);
        }
        if !is_over_race && state.online.room.is_none() {
            // The track's photo is loaded early. In the built-in game, that also generates the track
            // while the player reads the menu.
            self.gallery
                .picture(state, &state.track().picture_texture(0));
        }

        self.draw_background(painter, menu, state, is_over_race);
        for (index, item) in menu.page.items.iter().enumerate() {
            let paints = match item.paint {
                Some((car, _)) => self.gallery.paints(state, car),
                None => &[],
            };
            items::draw(
                painter,
                item,
                layout.item(index),
                index == menu.focus(),
                layout.is_row,
                paints,
            );
        }
        let stage = panels::draw(
            painter,
            menu.panel(),
            layout.panel(),
            state,
            &mut self.gallery,
        );
        if let Some(stage) = stage
            && let Some(car) = menu.panel().car()
        {
            self.draw_car(frame, layout.placement.rect_to_pixels(stage), car, state);
        } else if *menu.screen() == super::Screen::Main && !is_over_race {
            // Without a race behind it, the main menu shows the player's car.
            let stage = title::draw_podium(painter, layout.panel());
            let car = state.player_setup(Mode::Quick).unwrap_or_default();
            self.draw_car(frame, layout.placement.rect_to_pixels(stage), &car, state);
        }
    }

    /// Draws all of a menu but its items and its panel.
    fn draw_background(
        &mut self,
        painter: &mut Painter,
        menu: &Menu,
        state: &State,
        is_over_race: bool,
    ) {
        let page = &menu.page;
        let layout = menu.layout();
        if let Panel::Credits(pages) = &page.panel {
            self.draw_desktop(painter, state);
            painter.quad(None, Quad::new(painter.bounds()).tinted([6, 10, 26, 170]));
            title::draw_credits(
                painter,
                &page.title,
                pages,
                menu.age,
                state,
                &mut self.gallery,
            );
        } else if !layout.is_row {
            if !is_over_race {
                self.draw_desktop(painter, state);
                draw_shade(painter, DESKTOP_SHADE);
            } else if menu.stack[0].0 == super::Screen::Main {
                draw_shade(painter, BACKDROP_SHADE);
            } else {
                draw_shade(painter, RACE_SHADE);
            }
            self.draw_header(painter, state, menu, layout.body);
            draw_hint(
                painter,
                &page.items[menu.focus()],
                layout.body,
                is_over_race,
            );
        }
    }

    /// Draws `car` on its turntable in `area`, which is in pixels. Nothing shows until it has loaded.
    fn draw_car(&mut self, frame: &mut Frame, area: Rect, car: &PlayerSetup, state: &State) {
        if let Some(showroom) = self.gallery.showroom(state, car) {
            let mut warnings = Warnings::new();
            let turn = FIRST_TURN + self.time * TURNTABLE_RATE;
            showroom.draw(frame, area, car.into(), turn, &mut warnings);
            log_all(&warnings);
        }
    }

    pub(crate) fn draw_loading(
        &mut self,
        track: Option<&TrackInfo>,
        progress: f32,
        state: &State,
        frame: &mut Frame,
    ) {
        let (placement, _) = layout::frame(frame.size());
        let mut painter = state.content.kit.painter(&mut frame.canvas, placement);
        self.draw_desktop(&mut painter, state);
        draw_shade(&mut painter, DESKTOP_SHADE);
        let card = Rect::centred([400.0, 290.0], [520.0, 440.0]);
        if let Some(track) = track {
            panels::draw(
                &mut painter,
                &Panel::Track(track.clone(), None),
                card,
                state,
                &mut self.gallery,
            );
        }
        let bar = Rect::new(card.x, 556.0, card.width, 12.0);
        painter.label(
            state.content.kit.text(41920, "Loading"),
            Rect {
                y: 520.0,
                height: 30.0,
                ..bar
            },
            BODY.aligned(Align::Centre),
        );
        painter.rounded(inset(bar, -2.0), 8.0, DISABLED);
        painter.rounded(bar, 6.0, PLATE);
        painter.rounded(
            Rect {
                width: bar.width * progress,
                ..bar
            },
            6.0,
            ACCENT,
        );
    }

    /// Shows over a race why the last save of its mod could not be loaded.
    pub(crate) fn draw_fault(message: &str, state: &State, frame: &mut Frame) {
        let (placement, _) = layout::frame(frame.size());
        let mut painter = state.content.kit.painter(&mut frame.canvas, placement);
        panels::draw_fault(&mut painter, message);
    }

    /// Draws the chat of a room, and any `banner`, over a race that has no menu.
    pub(crate) fn draw_over_race(banner: Option<&Banner>, state: &State, frame: &mut Frame) {
        let kit = &state.content.kit;
        let screen = Screen::new(frame.area());
        if let Some(banner) = banner {
            panels::draw_banner(
                &mut kit.painter(
                    &mut frame.canvas,
                    screen.pinned(Align::Centre, Align::Start),
                ),
                banner,
            );
        }
        if let Some(room) = &state.online.room {
            let mut painter = kit.painter(
                &mut frame.canvas,
                screen.pinned(Align::Start, Align::Centre),
            );
            chat::draw_over_race(&mut painter, CHAT_OVER_RACE, &room.chat);
        }
    }

    /// Loads the pictures again, after a mod has changed.
    pub(crate) fn refresh(&mut self) {
        self.gallery.refresh();
    }

    /// Forgets the pictures of an install that is no longer played.
    pub(crate) fn reset(&mut self) {
        self.gallery = Gallery::default();
    }

    fn draw_desktop(&mut self, painter: &mut Painter, state: &State) {
        let screen = painter.bounds();
        let [top, bottom] = [[14, 24, 56, 255], [70, 44, 100, 255]];
        let mut sky = Quad::new(screen);
        sky.colours = [top, top, bottom, bottom];
        painter.quad(None, sky);
        if let Some(picture) = self.gallery.picture(state, "Desktop") {
            // The picture is made for a 4:3 screen, whatever its size in texels.
            let scale = (screen.width / 800.0).max(screen.height / 600.0);
            painter.picture(
                &picture,
                Rect::centred(screen.centre(), [800.0 * scale, 600.0 * scale]),
            );
        }
    }

    fn draw_header(&mut self, painter: &mut Painter, state: &State, menu: &Menu, body: Rect) {
        let title = Rect::new(body.x, 30.0, 0.58 * body.width, 60.0);
        let logo = self
            .gallery
            .picture(state, "logoRC")
            .filter(|_| *menu.screen() == super::Screen::Main);
        match logo {
            Some(logo) => {
                let [width, height] = logo.texture.size().map(|side| side as f32);
                let scale = (84.0 / height).min(title.width / width);
                painter.picture(
                    &logo,
                    Rect::new(title.x - 4.0, 14.0, width * scale, height * scale),
                );
            }
            None => {
                painter.label(&menu.page.title, title, TITLE);
                painter.rounded(Rect::new(body.x, 92.0, 90.0, 4.0), 2.0, ACCENT);
            }
        }
        if menu.page.panel != Panel::Player {
            draw_badge(
                painter,
                state,
                Rect::new(body.x + body.width - 250.0, 34.0, 250.0, 58.0),
            );
        }
    }
}

/// Draws the hint of the `focused` item below `body`, or why the item is disabled.
fn draw_hint(painter: &mut Painter, focused: &Item, body: Rect, is_over_race: bool) {
    let (hint, style) = match &focused.refusal {
        Some(reason) => (reason, BODY.coloured(WARNING)),
        None => (&focused.hint, BODY.coloured(MUTED)),
    };
    let line = Rect::new(body.x + 4.0, 548.0, body.width, 30.0);
    if is_over_race && !hint.is_empty() {
        let width = painter.measure(hint, style).min(line.width) + 16.0;
        painter.rounded(
            Rect::new(line.x - 8.0, line.y, width, line.height),
            9.0,
            PLATE,
        );
    }
    painter.label(hint, line, style);
}

fn draw_shade(painter: &mut Painter, alphas: [u8; 2]) {
    let [left, right] = alphas.map(|alpha| [6, 10, 26, alpha]);
    let mut shade = Quad::new(painter.bounds());
    shade.colours = [left, right, right, left];
    painter.quad(None, shade);
}

/// The current player's face, name, cash and score.
fn draw_badge(painter: &mut Painter, state: &State, area: Rect) {
    let kit = painter.kit();
    let player = state.players.current();
    painter.rounded(area, RADIUS, PLATE);
    let face = Rect::new(area.x + 8.0, area.y + 5.0, 39.0, 48.0);
    panels::draw_face(painter, &player.portrait, face);
    let line = |y| {
        Rect::new(
            face.x + face.width + 10.0,
            area.y + y,
            area.width - 72.0,
            24.0,
        )
    };
    painter.label(
        &player.profile.name,
        layout::between(line(6.0), 0.0, 0.55),
        BODY,
    );
    painter.label(
        Money(player.profile.cash),
        layout::between(line(6.0), 0.57, 1.0),
        BODY.coloured(ACCENT).aligned(Align::End),
    );
    painter.label(
        format_args!("{} {}", kit.text(41601, "Score"), player.profile.score),
        line(28.0),
        NOTE,
    );
}
