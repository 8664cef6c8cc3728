//! Online play, as far as the menus show it: the room that the player is in, and the games on the
//! local network. Only `network` opens a socket.

mod chat;
#[cfg_attr(not(feature = "online"), path = "no_network.rs")]
pub(crate) mod network;
mod room;
mod standings;

use std::net::SocketAddr;

pub(crate) use chat::{Chat, ChatLine};
use rccars_formats::catalog::TrackId;
use rccars_fx::tr;
use rccars_net::{Entry, Library, Settings, Text};
pub(crate) use room::{Room, RoomTarget, is_grid_full, player_count, ready_count};
pub(crate) use standings::Standings;

use self::network::Browser;
use crate::content::Content;
use crate::state::State;

#[derive(Debug, Default)]
pub(crate) struct OnlineState {
    pub(crate) room: Option<Room>,
    /// The search for LAN games. It runs only while its screen is showing.
    pub(crate) browser: Option<Browser>,
    /// The address that a hosted room listens on, if not on all of the machine's.
    pub(crate) bind: Option<SocketAddr>,
    /// The invite that is being typed.
    pub(crate) invite: String,
    /// Whether the player would rather watch than drive.
    pub(crate) is_spectator: bool,
    /// The seed of the last race whose finish was added to the player's totals. A player who
    /// rejoins that race simulates the finish again, and it must not count twice.
    pub(crate) counted_race: Option<u64>,
}

/// A room that is listed on the local network.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LanGame {
    pub(crate) name: String,
    pub(crate) track: TrackId,
    /// The number of players, and the most that the room takes.
    pub(crate) players: [u8; 2],
    pub(crate) is_racing: bool,
    pub(crate) invite: String,
}

impl State {
    /// The game whose tracks and cars the menus show. In a room it has the host's added ones.
    pub(crate) fn shown_content(&self) -> &Content {
        let of_room = self.online.room.as_ref().and_then(Room::content);
        of_room.unwrap_or(&self.content)
    }

    /// What the player would like to enter a race with.
    pub(crate) fn wanted_entry(&self) -> Entry {
        let player = self.players.current();
        let mut entry = self.options.online.entry(&player.profile.name);
        entry.portrait = Text::new(&player.portrait);
        entry.is_spectator = self.online.is_spectator;
        entry
    }

    /// The settings of a room that the player hosts.
    pub(crate) fn wanted_settings(&self) -> Settings {
        let name = tr!(self, "{name}'s room", name = &self.profile().name).to_string();
        self.options.online.settings(&name, &self.content)
    }

    /// The relays of a room on the Internet.
    pub(crate) fn relays(&self) -> Vec<String> {
        let own = &self.options.online.relays;
        if own.is_empty() {
            network::default_relays()
        } else {
            own.clone()
        }
    }

    #[cfg_attr(not(feature = "online"), allow(dead_code))]
    pub(crate) fn library(&self) -> Library {
        let content = &self.content;
        Library::new(
            content.install.clone(),
            content.mods().cloned().collect(),
            content.generation.clone(),
            self.folders.downloads(),
        )
    }
}
