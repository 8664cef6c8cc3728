//! Why a guest is not, or is no longer, in a room. Each reason reads as a sentence for the player.

use std::fmt::{self, Debug, Display};
use std::net::{IpAddr, SocketAddr};

use serde::{Deserialize, Serialize};

use crate::Text;

/// Why a host turns a guest away.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    // Every version must be able to read this variant, so it stays first and unchanged.
    /// The two programs speak or race differently.
    #[error(
        "The host runs rccars {host}, which cannot race with this {}. Both need the same version.",
        crate::protocol::Version::ours()
    )]
    Version {
        /// The host's version.
        host: Text<64>,
    },
    /// The invite does not carry the room's secret.
    #[error("This invite is wrong or out of date. Ask the host for a new one.")]
    WrongInvite,
    /// The host plays the built-in game, and the guest a copy of RC Cars.
    #[error("The host plays the built-in game. Change to that game to join.")]
    NeedsBuiltInGame,
    /// The host plays a copy of RC Cars, and the guest the built-in game.
    #[error(
        "The host plays RC Cars, and this is the built-in game. Change to your copy of RC Cars to join."
    )]
    NeedsRetailGame,
    /// The room has no place left, not even for a spectator.
    #[error("The room is full.")]
    Full,
    /// The guest was banned, now or earlier.
    #[error("You are banned from this room.")]
    Banned,
    /// The owner or a vote has removed the guest.
    #[error("You were kicked from the room.")]
    Kicked,
    /// The same player has come back over another connection.
    #[error("You have joined this room again from elsewhere.")]
    Replaced,
    /// The guest sent what no guest sends, or too much.
    #[error("The host could not make sense of what this game sent.")]
    Misbehaved,
    /// The host has closed the room.
    #[error("The host has closed the room.")]
    Closed,
}

/// `unwrap` and `main() -> Result` print this, so it is the readable message.
impl Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Why a guest has left a room or could not join it, or why a room cannot open.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The host has turned the guest away.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The two games would not race alike. The text names the files that differ.
    #[error("{0}")]
    OtherData(String),
    /// The host has stopped answering.
    #[error("The connection to the host was lost.")]
    Lost,
    /// The host sent what no host sends, or too much.
    #[error("The host sent something that this game cannot make sense of.")]
    Garbled,
    /// Nothing came back from the addresses of an invite without a relay. This is the first of them.
    #[error(
        "Nobody answers at {0}. The room must be open, on the same network as this machine, and let through by the host's firewall."
    )]
    NoAnswerAt(SocketAddr),
    /// The relay answers, and the host does not.
    #[error("The host is not online. The room may have closed, or have a new invite.")]
    HostOffline,
    /// Whoever answers does not have the invite's key.
    #[error("Another room answers at this invite's address. Ask the host for a new invite.")]
    OtherHost,
    /// The host has reached its limit of connections.
    #[error("The host is too busy to answer. Try again in a moment.")]
    Busy,
    /// None of these relays has answered.
    #[error("No relay answers ({0}). Check this machine's internet connection.")]
    RelayUnreachable(String),
    /// An Internet room was given this as a relay.
    #[error("\"{0}\" is not the address of a relay. One looks like https://relay.example.org.")]
    BadRelay(Text<64>),
    /// An Internet room was given no relay.
    #[error("Hosting on the internet needs a relay, and none is named.")]
    NoRelay,
    /// `RCCARS_RELAY_CA` names this file, which holds no certificate.
    #[error("RCCARS_RELAY_CA names {0}, which is not a readable file of PEM certificates.")]
    BadAuthority(String),
    /// A LAN room has no address for its invite.
    #[error("This machine is not connected to a network.")]
    NoNetwork,
    /// The port that a room was to listen on is taken.
    #[error("Another program is using UDP port {0}. Close it, or choose another port.")]
    PortInUse(u16),
    /// The address that a room was to listen on is not this machine's.
    #[error("{0} is not an address of this machine.")]
    NotOurs(IpAddr),
    /// The system gave no socket, for this reason.
    #[error("This machine does not let the game use the network: {0}.")]
    NoSocket(String),
    /// The system gave no socket for multicast DNS, for this reason.
    #[error("This machine does not let the game look for games on the LAN: {0}.")]
    CannotBrowse(String),
}

/// `unwrap` and `main() -> Result` print this, so it is the readable message.
impl Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debug_prints_the_readable_message() {
        assert_eq!(format!("{:?}", Refusal::Full), "The room is full.");
        let refused = Failure::from(Refusal::Full);
        assert_eq!(format!("{refused:?}"), "The room is full.");
        #[cfg(feature = "iroh")]
        assert!(format!("{:?}", crate::InviteError::Missing).starts_with("This is not an invite."));
    }
}
