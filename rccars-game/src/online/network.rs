//! The sockets of online play. `no_network.rs` takes this file's place in a build without them.

use anyhow::Result;
pub(crate) use rccars_net::default_relays;
use rccars_net::{Client, Entry, Identity, Invite, LanBrowser, Listing, Room, Server};

use super::LanGame;
use crate::state::State;
use crate::store::Reach;

/// Why online play is unavailable, which in this build it never is.
pub(crate) const UNAVAILABLE_REASON: Option<&str> = None;

/// The room that the player hosts. Dropping it closes the room.
#[derive(Debug)]
pub(crate) struct Listener(Room);

impl Listener {
    pub(crate) fn open(state: &State, reach: Reach) -> Result<Self> {
        let reach = match reach {
            Reach::Lan => rccars_net::Reach::Lan { is_listed: false },
            Reach::Listed => rccars_net::Reach::Lan { is_listed: true },
            Reach::Internet => rccars_net::Reach::Internet {
                relays: state.relays(),
            },
        };
        Ok(Self(Room::open(
            state.wanted_settings(),
            reach,
            state.library(),
            state.online.bind,
        )))
    }

    pub(crate) fn server(&self) -> &Server {
        &self.0
    }

    /// The room's invite, or why the room failed to open. `None` while it is still opening.
    pub(crate) fn invite(&self) -> Option<Result<String>> {
        let invite = self.0.invite()?;
        Some(invite.map(|invite| invite.to_string()).map_err(Into::into))
    }
}

/// Looks for games on the local network, unless the game is bound to this machine alone.
#[derive(Debug)]
pub(crate) struct Browser(Option<LanBrowser>);

impl Browser {
    pub(crate) fn start(state: &State) -> Result<Self> {
        let is_confined = state
            .online
            .bind
            .is_some_and(|bind| bind.ip().to_canonical().is_loopback());
        Ok(Self((!is_confined).then(LanBrowser::start).transpose()?))
    }

    /// The games that have been found, sorted by name.
    pub(crate) fn games(&self) -> Vec<LanGame> {
        let game = |listing: Listing| LanGame {
            name: listing.name.to_string(),
            track: listing.track,
            players: [listing.players, listing.max_players],
            is_racing: listing.is_racing,
            invite: listing.invite.to_string(),
        };
        self.0
            .iter()
            .flat_map(LanBrowser::games)
            .map(game)
            .collect()
    }
}

/// Fails unless `code` is an invite. Returns the relay that joining would contact, if there is one.
pub(crate) fn check_invite(code: &str) -> Result<Option<String>> {
    Ok(code.parse::<Invite>()?.relay())
}

pub(crate) fn join(state: &State, code: &str, entry: Entry) -> Result<Client> {
    let identity = Identity::load_or_create(state.folders.data())?;
    Ok(Client::join(
        &code.parse()?,
        &identity,
        entry,
        state.library(),
    ))
}
