//! What a room's chat shows.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::{Line, Name};

/// A line of a room's chat. It prints in English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// Someone has written this.
    Said(Name, Line),
    /// Someone has come in.
    Joined(Name),
    /// Someone has gone, or has lost the connection.
    Left(Name),
    /// Someone who had gone is back.
    Returned(Name),
    /// Someone was kicked or banned.
    Removed(Name),
    /// Someone has been voted against. The numbers are the votes so far and the votes needed.
    VotedAgainst(Name, u8, u8),
    /// Someone's race no longer has the host's checksum.
    OutOfStep(Name),
    /// The host could not load the race.
    LoadFailed,
    /// The host has dropped the reader's last line, because it came too soon after others.
    TooMuchChat,
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Said(name, line) => write!(f, "{name}: {line}"),
            Self::Joined(name) => write!(f, "{name} joined"),
            Self::Left(name) => write!(f, "{name} left"),
            Self::Returned(name) => write!(f, "{name} is back"),
            Self::Removed(name) => write!(f, "{name} was removed from the room"),
            Self::VotedAgainst(name, votes, needed) => {
                write!(f, "{votes} of {needed} votes to kick {name}")
            }
            Self::OutOfStep(name) => write!(
                f,
                "{name} is out of this race: their game no longer matches the host's"
            ),
            Self::LoadFailed => f.write_str("The host could not load this race"),
            Self::TooMuchChat => f.write_str("Not sent: wait a moment between messages"),
        }
    }
}
