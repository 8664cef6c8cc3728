//! How often each hint has been shown, which is a part of the options.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hint {
    /// This and the next two are the card that lists the controls.
    Keyboard,
    Gamepad,
    SharedKeyboard,
    Stuck,
    Overturned,
    WrongWay,
    Boost,
}

impl Hint {
    fn most_showings(self) -> u32 {
        match self {
            Self::Keyboard | Self::Gamepad | Self::SharedKeyboard => 1,
            Self::Overturned | Self::WrongWay | Self::Boost => 3,
            Self::Stuck => 5,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hints {
    pub(crate) on: bool,
    shown: BTreeMap<Hint, u32>,
}

impl Default for Hints {
    fn default() -> Self {
        Self {
            on: true,
            shown: BTreeMap::new(),
        }
    }
}

impl Hints {
    pub(crate) fn is_due(&self, hint: Hint) -> bool {
        self.on && self.shown.get(&hint).copied().unwrap_or(0) < hint.most_showings()
    }

    /// Counts a showing of a hint that is due.
    pub(crate) fn count(&mut self, hint: Hint) {
        *self.shown.entry(hint).or_default() += 1;
    }

    /// Stops a hint from being shown again.
    pub(crate) fn retire(&mut self, hint: Hint) {
        self.shown.insert(hint, hint.most_showings());
    }
}
