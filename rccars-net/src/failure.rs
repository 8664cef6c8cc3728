//! Why a guest is not, or is no longer, in a room. Each reason reads as a sentence for the player.

use std::net::{IpAddr, SocketAddr};

use serde::{Deserialize, Serialize};

use crate::Text;

/// Why a host turns a guest away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    // Every version has to read this one, so it stays first and as it is.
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
    /// It is the other way round.
    #[error(
        "The host plays RC Cars, and this is the built-in game. Change to your copy of RC Cars to join."
    )]
    NeedsRetailGame,
    /// There is no room, not even to watch.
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
    /// The room is no more.
    #[error("The host has closed the room.")]
    Closed,
}

/// Why a guest's stay has ended or never began, or why a room cannot open.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The host said no.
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
    /// The host has all the connections that it takes.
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
    /// `RCCARS_RELAY_CA` names this.
    #[error("RCCARS_RELAY_CA names {0}, which is not a readable file of PEM certificates.")]
    BadAuthority(String),
    /// A LAN room has no address for its invite.
    #[error("This machine is not connected to a network.")]
    NoNetwork,
    /// A room was told to listen on this port.
    #[error("Another program is using UDP port {0}. Close it, or choose another port.")]
    PortInUse(u16),
    /// A room was told to listen on this address.
    #[error("{0} is not an address of this machine.")]
    NotOurs(IpAddr),
    /// The system gave no socket, for this reason.
    #[error("This machine does not let the game use the network: {0}.")]
    NoSocket(String),
    /// The system gave no socket for multicast DNS, for this reason.
    #[error("This machine does not let the game look for games on the LAN: {0}.")]
    CannotBrowse(String),
}
