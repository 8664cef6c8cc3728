//! What the game is doing.

use super::results::Results;
use crate::session::{Loading, Session};

/// The game is in exactly one of these.
#[derive(Default)]
pub(super) enum Mode {
    /// In the main menu, or on a screen that it leads to.
    #[default]
    Menu,
    /// A race or a replay is being loaded.
    Loading {
        loading: Box<Loading>,
        /// The game goes back to this if the load fails or is called off.
        previous: Box<Mode>,
    },
    Racing(Box<Session>, Box<Results>),
    /// A replay is playing.
    Watching(Box<Session>),
}

impl Mode {
    /// The race on the screen. It stays while another one loads.
    pub(super) fn session(&self) -> Option<&Session> {
        match self {
            Self::Menu => None,
            Self::Loading { previous, .. } => previous.session(),
            Self::Racing(session, _) | Self::Watching(session) => Some(session),
        }
    }

    pub(super) fn session_mut(&mut self) -> Option<&mut Session> {
        match self {
            Self::Menu => None,
            Self::Loading { previous, .. } => previous.session_mut(),
            Self::Racing(session, _) | Self::Watching(session) => Some(session),
        }
    }

    /// Goes back to the mode from before a load, if one is running, and returns that load.
    pub(super) fn end_loading(&mut self) -> Option<Box<Loading>> {
        match std::mem::take(self) {
            Self::Loading { loading, previous } => {
                *self = *previous;
                Some(loading)
            }
            mode @ (Self::Menu | Self::Racing(..) | Self::Watching(_)) => {
                *self = mode;
                None
            }
        }
    }
}
