//! What each screen offers. Numbers are the ids of the install's texts.

mod browse;
mod controls;
mod game_folder;
mod garage;
mod graphics;
mod in_race;
mod mods;
mod online;
mod options;
mod players;
mod races;
mod replays;
mod room;
mod split;

use std::path::PathBuf;

use rccars_formats::catalog::TrackSlot;
use rccars_fx::tr;
use rccars_sim::Mode;
use rccars_sim::career::{Part, Prize};

pub(super) use controls::capture_binding;

pub(super) use races::{difficulty_name, laps_name};
pub(crate) use room::RoomScreen;

use super::Field;
use super::page::{GridEntry, Item, Outcome, Page, Panel, Request};
use crate::input::Control;
use crate::online::{RoomTarget, Standings, network};
use crate::state::State;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Screen {
    Main,
    QuickRace,
    Championship,
    NewChampionship,
    GhostRace,
    Split,
    /// The car of one player of a split screen.
    Seat(usize),
    Replays,
    ReplayFile(PathBuf),
    DeleteReplay(PathBuf),
    Extras,
    Online,
    Host,
    Join,
    Lan,
    /// Shows why the player was disconnected or could not connect, and offers to try again.
    Disconnected {
        message: String,
        target: RoomTarget,
    },
    Room(RoomScreen),
    /// The results of an online race.
    Standings(Standings),
    Records,
    Garage,
    Part(Part),
    Players,
    NewPlayer,
    RenamePlayer,
    RemovePlayer,
    Credits,
    Options,
    /// The options over a race, whose HUD keeps the language that it was loaded in.
    RaceOptions,
    Display,
    Picture,
    Effects,
    Sound,
    Cockpit,
    Controls,
    RestoreControls,
    GameFolder,
    /// The file browser for the game's folder.
    Browse,
    Mods,
    /// The mod at this path.
    Mod(PathBuf),
    AddMod,
    BrowseMods,
    /// Why the track with this title did not load.
    Fault {
        title: String,
        message: String,
    },
    Bindings,
    /// Waits for the key or button of a control.
    Binding(Control),
    /// The field of a championship race, before the fee is paid.
    LineUp(Vec<GridEntry>),
    Pause {
        mode: Mode,
        seats: usize,
    },
    /// The menu over a replay.
    Replay,
    Results {
        can_repeat: bool,
    },
    Prize {
        track: TrackSlot,
        place: u32,
        prize: Prize,
    },
}

impl Screen {
    /// Builds the screen's page. Every page has at least one item.
    pub(super) fn page(&self, state: &State) -> Page {
        match *self {
            Self::Main => main(state),
            Self::QuickRace => races::quick(state),
            Self::Championship => races::championship(state),
            Self::NewChampionship => races::new_championship(state),
            Self::GhostRace => races::ghost(state),
            Self::Split => split::split_screen(state),
            Self::Seat(seat) => split::seat(state, seat),
            Self::Replays => replays::replays(state),
            Self::ReplayFile(ref path) => replays::one(state, path),
            Self::DeleteReplay(ref path) => replays::delete(state, path),
            Self::Extras => extras(state),
            Self::Online => online::online(state),
            Self::Host => online::host(state),
            Self::Join => online::join(state),
            Self::Lan => online::lan(state),
            Self::Disconnected {
                ref message,
                ref target,
            } => online::disconnected(state, message, target),
            Self::Room(ref screen) => room::page(screen, state),
            Self::Standings(ref standings) => Page::new(
                tr!(state, "Results"),
                Panel::Standings(standings.clone()),
                [Item::continue_button(state)],
            ),
            Self::Records => races::records(state),
            Self::Garage => garage::garage(state),
            Self::Part(part) => garage::part(state, part),
            Self::Players => players::players(state),
            Self::NewPlayer => players::new_player(state),
            Self::RenamePlayer => players::rename_player(state),
            Self::Credits => Page::new(
                state.content.kit.text(43800, "Credits"),
                Panel::Credits(super::credits::pages(&state.content.kit)),
                [Item::back(state)],
            ),
            Self::RemovePlayer => players::remove_player(state),
            Self::Options => options::options(state, false),
            Self::RaceOptions => options::options(state, true),
            Self::Display => options::display(state),
            Self::Picture => graphics::picture(state),
            Self::Effects => graphics::effects(state),
            Self::Sound => options::sound(state),
            Self::Cockpit => options::cockpit(state),
            Self::Controls => controls::controls(state),
            Self::RestoreControls => controls::restore(state),
            Self::GameFolder => game_folder::game_folder(state),
            Self::Browse => browse::for_game(state),
            Self::Mods => mods::mods(state),
            Self::Mod(ref path) => mods::one(state, path),
            Self::AddMod => mods::add(state),
            Self::BrowseMods => browse::for_mod(state),
            Self::Fault {
                ref title,
                ref message,
            } => mods::fault(state, title, message),
            Self::Bindings => controls::bindings(state),
            Self::Binding(control) => controls::binding(state, control),
            Self::LineUp(ref starters) => in_race::line_up(state, starters),
            Self::Pause { mode, seats } => in_race::pause(state, mode, seats),
            Self::Replay => in_race::replay(state),
            Self::Results { can_repeat } => in_race::results(state, can_repeat),
            Self::Prize {
                track,
                place,
                prize,
            } => in_race::prize(state, track, place, prize),
        }
    }

    /// The item that has the focus when the screen opens. A question starts on its harmless answer.
    pub(super) fn first_focus(&self, page: &Page) -> usize {
        match self {
            Self::Results { .. }
            | Self::NewChampionship
            | Self::RemovePlayer
            | Self::DeleteReplay(_)
            | Self::RestoreControls
            | Self::Room(RoomScreen::Member(_) | RoomScreen::EndRace | RoomScreen::Close { .. }) => {
                page.items.len() - 1
            }
            // The first item of these screens is disabled until a text has been entered.
            Self::Join | Self::Room(RoomScreen::Chat | RoomScreen::Spelling) => {
                usize::from(page.items[0].refusal.is_some())
            }
            _ => 0,
        }
    }

    /// The text that keys write into while it is showing.
    pub(crate) fn field(&self) -> Option<Field> {
        match self {
            Self::NewPlayer | Self::RenamePlayer => Some(Field::Name),
            Self::Join => Some(Field::Invite),
            Self::Room(RoomScreen::Chat | RoomScreen::Spelling) => Some(Field::Chat),
            _ => None,
        }
    }

    /// The request that Back makes when this is the only screen on the stack.
    pub(super) fn back_request(&self) -> Option<Request> {
        match self {
            Self::Pause { .. } | Self::Replay | Self::Room(RoomScreen::Race | RoomScreen::Chat) => {
                Some(Request::Resume)
            }
            Self::LineUp(_) | Self::Results { .. } => Some(Request::LeaveRace),
            _ => None,
        }
    }
}

fn main(state: &State) -> Page {
    let kit = &state.content.kit;
    Page::new(
        kit.text(10006, "Main menu"),
        Panel::Player,
        [
            Item::link(kit.text(10014, "Quick race"), Screen::QuickRace)
                .with_hint(tr!(state, "One race, with nothing at stake")),
            Item::link(kit.text(10051, "Championship"), Screen::Championship)
                .with_hint(tr!(state, "Win prizes, buy better cars, open new tracks")),
            Item::link(tr!(state, "Ghosts and medals"), Screen::GhostRace).with_hint(tr!(
                state,
                "Chase bronze, silver, gold or your own best lap"
            )),
            Item::link(tr!(state, "Split screen"), Screen::Split)
                .with_hint(tr!(state, "Two to four players on this screen")),
            Item::link(tr!(state, "Online"), Screen::Online)
                .with_hint(tr!(
                    state,
                    "Race with up to seven others, on your network or the Internet"
                ))
                .disabled_by(
                    network::UNAVAILABLE_REASON.map(|reason| state.catalogue().get(reason)),
                ),
            garage::link(state, Mode::Quick).with_hint(tr!(state, "Cars, parts and paint")),
            Item::link(kit.text(10017, "Records"), Screen::Records),
            Item::link(tr!(state, "Replays"), Screen::Replays).with_hint(tr!(
                state,
                "Watch races, take photos and race a friend's ghost"
            )),
            Item::link(kit.text(10021, "Change player"), Screen::Players),
            Item::link(tr!(state, "Mods"), Screen::Mods)
                .with_hint(tr!(state, "Added tracks, cars, pictures and music")),
            Item::link(kit.text(10044, "Options"), Screen::Options),
            Item::link(tr!(state, "Extras"), Screen::Extras)
                .with_hint(tr!(state, "The demo and the credits")),
            Item::request(kit.text(10004, "Quit"), Request::Quit),
        ],
    )
}

fn extras(state: &State) -> Page {
    let kit = &state.content.kit;
    Page::new(
        tr!(state, "Extras"),
        Panel::Nothing,
        [
            Item::request(kit.text(10019, "Demo"), Request::Demo).with_hint(tr!(
                state,
                "Watch the computer race. Enter goes to the next track, and Esc comes back"
            )),
            Item::link(kit.text(10020, "Credits"), Screen::Credits),
            Item::back(state),
        ],
    )
}

/// A question whose "yes" cannot be undone.
fn confirmation(
    state: &State,
    title: &str,
    body: String,
    yes: impl Fn(&mut State) + Send + 'static,
) -> Page {
    let yes = Item::button(title, move |state| {
        yes(state);
        Outcome::Back
    });
    Page::new(
        title,
        Panel::question(state, body),
        [yes, Item::back(state)],
    )
}
