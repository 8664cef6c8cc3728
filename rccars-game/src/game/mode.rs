//! What the game is doing.

use super::results::ResultSaver;
use crate::menu::Menu;
use crate::session::{Loading, Session};

/// The game is in exactly one of these.
#[derive(Default)]
pub(super) enum Mode {
    /// In the main menu, or on a screen that it leads to.
    #[default]
    Menu,
    /// In a room, between its races or outside the present one.
    Lobby(Box<Menu>),
    /// A race or a replay is being loaded.
    Loading {
        loading: Box<Loading>,
        /// The mode to return to if the load fails or is cancelled.
        previous: Box<Mode>,
    },
    /// A race at this machine, or that of a room, which the player may also just watch.
    Racing(Box<Session>, Box<ResultSaver>),
    /// A replay or the attract demo is playing.
    Watching(Box<Session>),
}

impl Mode {
    /// The race on the screen. It stays while another one loads.
    pub(super) fn session(&self) -> Option<&Session> {
        match self {
            Self::Menu | Self::Lobby(_) => None,
            Self::Loading { previous, .. } => previous.session(),
            Self::Racing(session, _) | Self::Watching(session) => Some(session),
        }
    }

    pub(super) fn session_mut(&mut self) -> Option<&mut Session> {
        match self {
            Self::Menu | Self::Lobby(_) => None,
            Self::Loading { previous, .. } => previous.session_mut(),
            Self::Racing(session, _) | Self::Watching(session) => Some(session),
        }
    }

    /// The menu that is showing, unless that is the main menu.
    pub(super) fn menu(&self) -> Option<&Menu> {
        match self {
            Self::Menu | Self::Loading { .. } => None,
            Self::Lobby(menu) => Some(menu),
            Self::Racing(session, _) | Self::Watching(session) => session.menu.as_ref(),
        }
    }

    pub(super) fn menu_mut(&mut self) -> Option<&mut Menu> {
        match self {
            Self::Menu | Self::Loading { .. } => None,
            Self::Lobby(menu) => Some(menu),
            Self::Racing(session, _) | Self::Watching(session) => session.menu.as_mut(),
        }
    }

    /// If a load is running, restores the mode from before it and returns the load.
    pub(super) fn end_loading(&mut self) -> Option<Box<Loading>> {
        match std::mem::take(self) {
            Self::Loading { loading, previous } => {
                *self = *previous;
                Some(loading)
            }
            mode @ (Self::Menu | Self::Lobby(_) | Self::Racing(..) | Self::Watching(_)) => {
                *self = mode;
                None
            }
        }
    }
}
