//! Real connections: QUIC through iroh, the invites that lead to a room, and games on the LAN.
//!
//! A room and a guest each have one socket and one thread, for as long as they last.

mod congestion;
mod connection;
mod endpoint;
mod interfaces;
mod invite;
mod join;
mod keys;
mod lan;
mod relay;
mod room;
#[cfg(test)]
mod tests;
mod worker;

pub use invite::{Invite, InviteError};
pub use keys::{Identity, RoomKey};
pub use lan::{LanBrowser, Listing};
pub use relay::{check_relay, default_relays};
pub use room::{Reach, Room};
