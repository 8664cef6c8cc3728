//! Online races for the rccars engine.
//!
//! Only inputs cross the network. A host is the clock: it puts everyone's pedals in order and
//! sends them out. Each [`Guest`] runs ahead on guesses, and rolls back when one proves wrong.
//! Both are pure state machines, which take packets and the time, and give packets.
//!
//! A [`Server`] runs a host on a thread, and a [`Client`] runs a guest in a program's own loop.
//! Whoever hosts a game plays in it as one more guest.

mod bot;
mod client;
mod failure;
mod guest;
mod host;
mod inventory;
mod library;
mod link;
mod lobby;
mod notice;
mod protocol;
mod race_card;
mod rate;
mod server;
#[cfg(any(test, feature = "simulated"))]
pub mod simulated;
#[cfg(test)]
mod tests;
mod text;
#[cfg(feature = "iroh")]
mod transport;

pub use bot::Bot;
pub use client::Client;
pub use failure::{Failure, Refusal};
pub use guest::{Event, Guest};
pub use host::{HostConfig, HostEvent, Schedule, ScheduledRace};
pub use inventory::{Offer, OfferKind};
pub use library::Library;
pub use lobby::{
    DataState, Entry, Limits, Lobby, MAX_MEMBERS, Member, MemberId, Request, Settings, Stage,
};
pub use notice::Notice;
pub use protocol::{Credentials, Secret};
pub use race_card::{Placing, RaceCard, Results};
pub use server::Server;
pub use text::{Line, Name, Text};
#[cfg(feature = "iroh")]
pub use transport::{
    Identity, Invite, InviteError, LanBrowser, Listing, Reach, Room, RoomKey, check_relay,
    default_relays,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
