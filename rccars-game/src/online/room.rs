//! The player's connection to one room, as its host or as a guest.

use std::time::Duration;

use anyhow::Result;
use rccars_formats::player::portrait;
use rccars_net::{Client, DataState, Entry, HostEvent, Line, Lobby, Request, Settings, Stage};

use super::network::{self, Listener};
use super::{Chat, Standings};
use crate::content::Content;
use crate::state::State;
use crate::store::{DEFAULT_PORTRAIT, Reach};
use crate::task::Task;

/// The room to connect to: a new one that the player hosts, or that of an invite.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RoomTarget {
    Host(Reach),
    Invite(String),
}

#[derive(Debug)]
pub(crate) struct Room {
    /// The server, if the player hosts. It is declared first so that it is dropped first, which
    /// tells the guests that the room has closed.
    listener: Option<Listener>,
    pub(crate) client: Client,
    pub(crate) target: RoomTarget,
    /// The invite of a hosted room, once it is open.
    pub(crate) invite: Option<String>,
    pub(crate) chat: Chat,
    /// The results of the last race.
    pub(crate) standings: Option<Standings>,
    /// The index into the ballot of the track that the player is looking at.
    pub(crate) candidate: usize,
    /// The entry and the settings that were last sent to the host.
    sent_entry: Option<Entry>,
    sent_settings: Option<Settings>,
    /// The game with the host's added tracks and cars, if the room has any.
    content: Option<Content>,
    content_task: Option<Task<Content>>,
    /// Whether this game had the host's data at the last update.
    had_same_data: bool,
    /// The files of this game's portraits.
    portraits: Vec<String>,
    /// The number of players who would start, as it was last logged.
    ready: usize,
}

impl Room {
    /// Starts hosting or joining. It opens a socket, but never waits for the network.
    pub(crate) fn enter(target: RoomTarget, state: &State) -> Result<Self> {
        let entry = state.wanted_entry();
        match &target {
            &RoomTarget::Host(reach) => {
                let listener = Listener::open(state, reach)?;
                let client = listener.server().join_as_owner(entry);
                Ok(Self {
                    listener: Some(listener),
                    ..Self::new(client, target, state)
                })
            }
            RoomTarget::Invite(code) => {
                let client = network::join(state, code, entry)?;
                Ok(Self::new(client, target, state))
            }
        }
    }

    pub(crate) fn new(client: Client, target: RoomTarget, state: &State) -> Self {
        let portraits = portrait::list(&state.content.install);
        Self {
            listener: None,
            client,
            target,
            invite: None,
            chat: Chat::default(),
            standings: None,
            candidate: 0,
            sent_entry: None,
            sent_settings: None,
            content: None,
            content_task: None,
            had_same_data: false,
            portraits: portraits.map(|path| path.file_name().to_owned()).collect(),
            ready: 0,
        }
    }

    pub(crate) fn is_host(&self) -> bool {
        self.listener.is_some()
    }

    /// Whether leaving would send anyone else away.
    pub(crate) fn has_guests(&self) -> bool {
        let mut members = self
            .client
            .lobby()
            .into_iter()
            .flat_map(|lobby| &lobby.members);
        self.is_host() && members.any(|member| member.is_present && !member.is_owner)
    }

    /// The portrait file with this name, or the default one. The name comes from a stranger, so it
    /// is only compared with known files and never used as a path.
    pub(crate) fn portrait(&self, name: &str) -> &str {
        let mut files = self.portraits.iter();
        let known = files.find(|file| file.eq_ignore_ascii_case(name));
        known.map_or(DEFAULT_PORTRAIT, String::as_str)
    }

    /// The game with the host's added tracks and cars, once they have loaded.
    pub(crate) fn content(&self) -> Option<&Content> {
        self.content.as_ref()
    }

    /// Whether a race here may have a track or a car that a mod adds.
    pub(crate) fn has_added_content(&self) -> bool {
        self.client.lobby().is_some_and(|lobby| {
            lobby.settings.track.slot().is_none()
                || lobby.cars.iter().any(|car| car.added().is_some())
        })
    }

    pub(crate) fn say(&mut self, text: &str) {
        self.client.ask(Request::Say(Line::new(text)));
        self.chat.scroll = 0;
    }

    pub(crate) fn send_draft(&mut self) {
        let draft = std::mem::take(&mut self.chat.draft);
        if !draft.trim().is_empty() {
            self.say(&draft);
        }
    }

    /// Sends the player's entry, and an owner's settings, to the host if they have changed. The
    /// entry is first limited to what the room allows.
    pub(crate) fn send_choices(&mut self, wanted: Entry, settings: Settings) {
        let (Some(lobby), Some(me)) = (self.client.lobby(), self.client.me()) else {
            return;
        };
        let entry = lobby.allowed(wanted);
        let settings = (me.is_owner && lobby.stage != Stage::Racing).then_some(settings);
        if self.sent_entry.as_ref() != Some(&entry) {
            self.sent_entry = Some(entry.clone());
            self.client.ask(Request::Enter(entry));
        }
        if self.sent_settings != settings {
            self.sent_settings.clone_from(&settings);
            if let Some(settings) = settings {
                self.client.ask(Request::Configure(settings));
            }
        }
    }

    /// Keeps [`content`](Self::content) in step with the host's data, and returns whether it has
    /// just changed.
    pub(crate) fn update_content(&mut self, own: &Content) -> bool {
        let is_same = self.client.data() == DataState::Same;
        let was_same = std::mem::replace(&mut self.had_same_data, is_same);
        if is_same && !was_same && self.has_added_content() {
            let own = own.clone();
            let install = self.client.install().clone();
            self.content_task = Some(Task::start(move || own.with_install(install)));
        }
        let task = self.content_task.as_mut();
        let Some(content) = task.and_then(|task| task.poll().take()) else {
            return false;
        };
        self.content = Some(content);
        self.content_task = None;
        true
    }

    /// The invite of a hosted room that has just opened, or the reason why it failed to.
    pub(crate) fn take_opening(&mut self) -> Option<Result<String>> {
        if self.invite.is_some() {
            return None;
        }
        let opening = self.listener.as_ref()?.invite()?;
        self.invite = opening.as_ref().ok().cloned();
        Some(opening)
    }

    pub(crate) fn next_host_event(&self) -> Option<HostEvent> {
        self.listener.as_ref()?.server().next_event(Duration::ZERO)
    }

    /// Logs how many players of a hosted room are ready, when that changes.
    pub(crate) fn log_readiness(&mut self) {
        let Some(lobby) = self.client.lobby() else {
            return;
        };
        let ready = ready_count(lobby);
        if self.is_host() && self.ready != ready {
            self.ready = ready;
            log::info!("{ready} of {} players are ready", player_count(lobby));
        }
    }
}

/// The number of members who do not just watch.
pub(crate) fn player_count(lobby: &Lobby) -> usize {
    let members = lobby.members.iter();
    members.filter(|member| !member.entry.is_spectator).count()
}

/// The number of members who would be on the grid of a race that started now.
pub(crate) fn ready_count(lobby: &Lobby) -> usize {
    let members = lobby.members.iter();
    members.filter(|member| member.would_start()).count()
}

pub(crate) fn is_grid_full(lobby: &Lobby) -> bool {
    player_count(lobby) >= lobby.settings.max_players.into()
}
