//! A screen of a menu as plain data: a title, a list of items and a panel beside it.

use std::fmt::Display;
use std::path::PathBuf;

use rccars_formats::catalog::{CarId, CarModel, TrackInfo};
use rccars_fx::tr;
use rccars_net::MemberId;
use rccars_physics::Upgrades;
use rccars_sim::career::{RecordKind, Refusal};
use rccars_sim::{PlayerSetup, RaceSetup};

use super::Screen;
use crate::online::{RoomTarget, Standings};
use crate::state::State;

/// What a menu cannot do by itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Start(RaceSetup),
    Replay(Recording, ReplayUse),
    /// To race the ghost in this file, or the best lap of the replay in it.
    RaceFile(PathBuf),
    /// To start the attract demo.
    Demo,
    PhotoMode,
    Resume,
    BackToTrack {
        seat: usize,
    },
    RaceAgain,
    LeaveRace,
    /// To play the install at or near this path, or the built-in game.
    ChangeGame(PathBuf),
    /// To have the desktop ask for the game's folder.
    PickGameFolder,
    /// To have the desktop ask for a mod's file.
    PickMod,
    InstallMod(PathBuf),
    ShowModsFolder,
    /// To host or join a room. Only this and `FindGames` open a socket.
    Enter(RoomTarget),
    FindGames,
    LeaveRoom,
    /// To put this text on the clipboard.
    Copy(String),
    Paste,
    Quit,
}

/// Which replay is meant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Recording {
    Last,
    /// The replay of the race on the screen.
    Showing,
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ReplayUse {
    Watch,
    /// To race the ghost of its best lap.
    Race,
    Keep,
}

/// What follows from using an item.
#[derive(Debug)]
pub(super) enum Outcome {
    Stay,
    Open(Screen),
    Back,
    /// Goes back two screens, because what the one below showed has been deleted.
    BackTwice,
    Request(Request),
}

/// What an item does when it is used. The number is the step of a choice, -1 or 1.
type Action = dyn Fn(&mut State, isize) -> Outcome + Send;

pub(super) struct Item {
    pub(super) label: String,
    pub(super) value: String,
    /// Whether left and right change it.
    pub(super) is_choice: bool,
    /// The car and the paint whose colours are shown in place of the value.
    pub(super) paint: Option<(CarId, u8)>,
    pub(super) hint: String,
    /// Why it cannot be used now.
    pub(super) refusal: Option<String>,
    /// Replaces the page's panel while this item has the focus.
    pub(super) panel: Option<Panel>,
    pub(super) action: Box<Action>,
}

impl Item {
    pub(super) fn button(
        label: impl Display,
        action: impl Fn(&mut State) -> Outcome + Send + 'static,
    ) -> Self {
        Self {
            label: label.to_string(),
            value: String::new(),
            is_choice: false,
            paint: None,
            hint: String::new(),
            refusal: None,
            panel: None,
            action: Box::new(move |state, _| action(state)),
        }
    }

    pub(super) fn link(label: impl Display, screen: Screen) -> Self {
        Self::button(label, move |_| Outcome::Open(screen.clone()))
    }

    pub(super) fn request(label: impl Display, request: Request) -> Self {
        Self::button(label, move |_| Outcome::Request(request.clone()))
    }

    pub(super) fn back(state: &State) -> Self {
        Self::button(state.content.kit.text(10003, "Back"), |_| Outcome::Back)
    }

    /// A value that `step` moves forwards or backwards.
    pub(super) fn stepper(
        label: impl Display,
        value: impl Display,
        step: impl Fn(&mut State, isize) + Send + 'static,
    ) -> Self {
        let action = move |state: &mut State, by| {
            step(state, by);
            Outcome::Stay
        };
        Self {
            is_choice: true,
            action: Box::new(action),
            ..Self::button(label, |_| Outcome::Stay).with_value(value)
        }
    }

    /// A choice among `all`, which wraps around. If `current` is not among them, a step selects the
    /// first. It has no arrows if there is nothing else to choose.
    pub(super) fn choice<T: Clone + PartialEq + Send + 'static, Name: Display>(
        label: impl Display,
        current: T,
        all: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> Name,
        set: impl Fn(&mut State, T) + Send + 'static,
    ) -> Self {
        let all: Vec<T> = all.into_iter().collect();
        let index = all.iter().position(|value| *value == current);
        let count = all.len() + usize::from(index.is_none());
        Self::stepper(label, name(&current), move |state, by| {
            let next = index.map_or(0, |index| {
                (index as isize + by).rem_euclid(all.len() as isize)
            });
            if let Some(value) = all.get(next as usize) {
                set(state, value.clone());
            }
        })
        .with_value_count(count)
    }

    pub(super) fn switch(
        state: &State,
        label: &str,
        is_on: bool,
        set: impl Fn(&mut State, bool) + Send + 'static,
    ) -> Self {
        let name = |&is_on: &bool| {
            if is_on {
                tr!(state, "On")
            } else {
                tr!(state, "Off")
            }
        };
        Self::choice(label, is_on, [false, true], name, set)
    }

    /// A row of the swatches of a car's paints.
    pub(super) fn paint(
        state: &State,
        label: impl Display,
        car: CarId,
        paint: u8,
        set: impl Fn(&mut State, u8) + Send + 'static,
    ) -> Self {
        let paints = 0..state.shown_content().paint_count(car).max(1);
        Self {
            paint: Some((car, paint)),
            ..Self::choice(label, paint, paints, |paint| paint + 1, set)
        }
    }

    /// Sets how many values a stepper has. With only one, it gets no arrows.
    pub(super) fn with_value_count(self, count: usize) -> Self {
        Self {
            is_choice: count > 1,
            ..self
        }
    }

    pub(super) fn continue_button(state: &State) -> Self {
        Self::button(tr!(state, "Continue"), |_| Outcome::Back)
    }

    /// Shows `value` at the item's right end.
    pub(super) fn with_value(self, value: impl Display) -> Self {
        Self {
            value: value.to_string(),
            ..self
        }
    }

    /// Shows `hint` at the bottom of the screen while the item has the focus.
    pub(super) fn with_hint(self, hint: impl Display) -> Self {
        Self {
            hint: hint.to_string(),
            ..self
        }
    }

    /// Shows `panel` in place of the page's while the item has the focus.
    pub(super) fn with_panel(self, panel: Panel) -> Self {
        Self {
            panel: Some(panel),
            ..self
        }
    }

    /// Disables the item if the career's rules give a `refusal`.
    pub(super) fn disabled_by_career(self, state: &State, refusal: Option<Refusal>) -> Self {
        self.disabled_by(
            refusal.map(|refusal| crate::words::of_refusal(refusal).translated(state.catalogue())),
        )
    }

    /// Disables the item if there is a `refusal`, which is then shown in place of the hint.
    pub(super) fn disabled_by(self, refusal: Option<impl Display>) -> Self {
        Self {
            refusal: refusal.map(|reason| reason.to_string()).or(self.refusal),
            ..self
        }
    }
}

/// One driver on the starting grid.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GridEntry {
    pub(crate) name: String,
    pub(crate) portrait: String,
    pub(crate) car: CarModel,
    /// Whether the player sits at this machine.
    pub(crate) is_seated: bool,
}

/// What is shown beside the items.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Panel {
    Nothing,
    /// The cockpit draws the table, and the items are a row of buttons under it.
    Results,
    Player,
    /// A track's photo, beside the car that would race there.
    Track(TrackInfo, Option<PlayerSetup>),
    /// A track's photo and the car, above the table of the championship.
    Championship(TrackInfo, Option<PlayerSetup>),
    /// A car on a turntable, its figures, and a few words.
    Car {
        car: PlayerSetup,
        /// The parts that the car would have after a purchase or a sale, to compare with.
        offer: Option<Upgrades>,
        words: String,
    },
    /// The pages of the credits, which take the whole screen.
    Credits(Vec<Vec<String>>),
    Records(TrackInfo, RecordKind),
    LineUp(Vec<GridEntry>),
    /// The player's room. The row of this member is highlighted, or else the player's own.
    Room(Option<MemberId>),
    Chat,
    Standings(Standings),
    Text {
        heading: String,
        body: String,
    },
    /// A heading and a text in small print, which shrinks to fit.
    Report {
        heading: String,
        body: String,
    },
}

impl Panel {
    pub(super) fn text(heading: impl Display, body: impl Display) -> Self {
        Self::Text {
            heading: heading.to_string(),
            body: body.to_string(),
        }
    }

    /// The panel of a confirmation. `consequence` says what agreeing will do.
    pub(super) fn question(state: &State, consequence: impl Display) -> Self {
        Self::text(tr!(state, "Are you sure?"), consequence)
    }

    pub(super) fn of_car(car: PlayerSetup, words: impl Display) -> Self {
        Self::Car {
            car,
            offer: None,
            words: words.to_string(),
        }
    }

    /// The car that it shows, if it shows one.
    pub(super) fn car(&self) -> Option<&PlayerSetup> {
        match self {
            Self::Car { car, .. } => Some(car),
            Self::Track(_, car) | Self::Championship(_, car) => car.as_ref(),
            Self::Nothing
            | Self::Results
            | Self::Player
            | Self::Credits(_)
            | Self::Records(..)
            | Self::LineUp(_)
            | Self::Room(_)
            | Self::Chat
            | Self::Standings(_)
            | Self::Text { .. }
            | Self::Report { .. } => None,
        }
    }
}

pub(super) struct Page {
    pub(super) title: String,
    pub(super) items: Vec<Item>,
    pub(super) panel: Panel,
}

impl Page {
    pub(super) fn new(
        title: impl Display,
        panel: Panel,
        items: impl IntoIterator<Item = Item>,
    ) -> Self {
        Self {
            title: title.to_string(),
            items: items.into_iter().collect(),
            panel,
        }
    }
}
