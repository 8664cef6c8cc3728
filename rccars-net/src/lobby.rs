//! A room as everyone in it sees it, and what they can ask of it.

use arrayvec::ArrayVec;
use rccars_formats::catalog::{CarId, CarModel, TrackId};
use rccars_physics::Upgrades;
use rccars_sim::{Difficulty, MAX_LAPS, MAX_PLAYERS, PAINTS};
use serde::{Deserialize, Serialize};

use crate::protocol::wire;
use crate::{Line, Name, Text};

/// The most people in a room, players and spectators together.
pub const MAX_MEMBERS: usize = 2 * MAX_PLAYERS;
/// The most tracks on a ballot.
pub(crate) const MAX_BALLOT: usize = 64;

/// Identifies a member of a room. It stays the same when they rejoin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberId(pub(crate) u32);

/// What a member has chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The member's name. The host adds a number to a name that is taken.
    pub name: Name,
    /// The file name of a face, to be looked up among the game's own.
    pub portrait: Text<64>,
    /// The car.
    #[serde(with = "wire::named")]
    pub car: CarId,
    /// Its parts.
    #[serde(with = "wire::Parts")]
    pub upgrades: Upgrades,
    /// Its paint, from 0.
    pub paint: u8,
    /// Whether the member only watches.
    pub is_spectator: bool,
}

impl Entry {
    /// A player in the first car, stock.
    pub fn new(name: &str) -> Self {
        Self {
            name: Name::new(name),
            ..Self::default()
        }
    }
}

/// Which cars may start, each with the highest level of its parts. `None` bars a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// The game's three cars, by [`CarModel::index`].
    pub retail: [Option<u8>; 3],
    /// The cars that the host's mods add.
    pub added: Option<u8>,
}

impl Default for Limits {
    fn default() -> Self {
        let any = Some(Upgrades::MAX_LEVEL);
        Self {
            retail: [any; 3],
            added: any,
        }
    }
}

impl Limits {
    /// The highest level of a car's parts, unless it is barred.
    pub fn level(&self, car: CarId) -> Option<u8> {
        let level = match car {
            CarId::Retail(model) => self.retail[model.index()],
            CarId::Added(_) => self.added,
        };
        level.map(|level| level.min(Upgrades::MAX_LEVEL))
    }
}

/// What the host decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The room's name.
    pub name: Text<40>,
    /// The track of the next race.
    #[serde(with = "wire::named")]
    pub track: TrackId,
    /// The laps of the next race, from 1 to [`MAX_LAPS`].
    pub laps: u32,
    /// The computer opponents that fill the grid, if any do.
    #[serde(with = "wire::opponents")]
    pub opponents: Option<Difficulty>,
    /// The cars and parts that are allowed.
    pub limits: Limits,
    /// The most players on the grid, from 1 to [`MAX_PLAYERS`]. Those who come later watch.
    pub max_players: u8,
    /// The races in a series, whose points add up. It is at least 1.
    pub series: u8,
    /// How long a race goes on after its winner, s: 5 to 600.
    pub finish_wait: u16,
}

impl Settings {
    /// Single races of three laps in any car, without opponents.
    pub fn new(name: &str, track: TrackId) -> Self {
        Self {
            name: Text::new(name),
            track,
            laps: 3,
            opponents: None,
            limits: Limits::default(),
            max_players: MAX_PLAYERS as u8,
            series: 1,
            finish_wait: 45,
        }
    }

    /// These settings with each value clamped to its range.
    pub(crate) fn clamped(self) -> Self {
        let level = |level: Option<u8>| level.map(|level| level.min(Upgrades::MAX_LEVEL));
        Self {
            limits: Limits {
                retail: self.limits.retail.map(level),
                added: level(self.limits.added),
            },
            laps: self.laps.clamp(1, MAX_LAPS),
            max_players: self.max_players.clamp(1, MAX_PLAYERS as u8),
            series: self.series.max(1),
            finish_wait: self.finish_wait.clamp(5, 600),
            ..self
        }
    }
}

/// Whether a member's game can race on the room's track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DataState {
    /// The track is being loaded and compared.
    #[default]
    Checking,
    /// The member lacks some of the host's added tracks and cars, and has not agreed to fetch them.
    Offered,
    /// This many per cent of them have arrived.
    Downloading(u8),
    /// It races as the host's does.
    Same,
    /// It would not.
    Differs,
}

/// One row of the lobby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// The member's identifier.
    pub id: MemberId,
    /// Their choices, within the room's limits.
    pub entry: Entry,
    /// Whether they host the room. A dedicated server has no owner.
    pub is_owner: bool,
    /// False while their place is kept after they have gone.
    pub is_present: bool,
    /// Whether they want the next race to start.
    pub is_ready: bool,
    /// Whether their game matches the host's.
    pub data: DataState,
    /// The round trip to the host, ms.
    pub ping: u16,
    /// Their points in the series.
    pub points: u16,
    /// The track that they vote for, as an index into [`Lobby::ballot`].
    pub vote: Option<u8>,
}

impl Member {
    /// Whether they hold a place on the grid and would not use it.
    pub(crate) fn is_idle(&self) -> bool {
        self.is_present && !self.entry.is_spectator && !self.would_start()
    }

    /// Whether they would be on the grid of a race that started now.
    pub fn would_start(&self) -> bool {
        let is_willing = (self.is_ready || self.is_owner) && !self.entry.is_spectator;
        is_willing && self.is_present && self.data == DataState::Same
    }
}

/// What a room is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Its members choose and get ready.
    Waiting,
    /// A dedicated server starts the race in this many seconds.
    StartsIn(u16),
    /// A race is being loaded or run.
    Racing,
}

/// A room, as the host last described it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lobby {
    /// What the host has decided.
    pub settings: Settings,
    /// The members, in the order in which they have a claim to a place on the grid.
    pub members: ArrayVec<Member, MAX_MEMBERS>,
    /// What the room is doing.
    pub stage: Stage,
    /// The races of the series that have been run.
    pub races_run: u8,
    /// The ready players that a dedicated server waits for.
    pub min_players: u8,
    /// The tracks that members may vote for.
    #[serde(with = "wire::list")]
    pub ballot: ArrayVec<TrackId, MAX_BALLOT>,
    /// Whether members may vote to kick one another.
    pub has_kick_votes: bool,
    /// The cars that may start. It is never empty.
    #[serde(with = "wire::list")]
    pub cars: ArrayVec<CarId, { crate::inventory::MAX_OFFERS + CarModel::ALL.len() }>,
}

impl Lobby {
    /// A member's row.
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    /// Whether every value is in the range that a program may count on.
    pub(crate) fn is_valid(&self) -> bool {
        let is_valid = |member: &Member| {
            member.entry == self.allowed(member.entry.clone())
                && member
                    .vote
                    .is_none_or(|vote| usize::from(vote) < self.ballot.len())
                && !matches!(member.data, DataState::Downloading(101..))
        };
        !self.cars.is_empty()
            && self.settings == self.settings.clone().clamped()
            && self.members.iter().all(is_valid)
    }

    /// Changes `entry` to a car, parts and paint that the room allows.
    pub fn allowed(&self, mut entry: Entry) -> Entry {
        if !self.cars.contains(&entry.car) {
            entry.car = self.cars.first().copied().unwrap_or_default();
        }
        let level = self.settings.limits.level(entry.car).unwrap_or(0);
        let Upgrades {
            booster,
            resonator,
            tyres,
        } = &mut entry.upgrades;
        for part in [booster, resonator, tyres] {
            *part = level.min(*part);
        }
        entry.paint %= PAINTS;
        entry
    }
}

/// What a member asks of the room. The host ignores what is not theirs to ask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// To change their name, car or role.
    Enter(Entry),
    /// To be counted as ready, or not.
    Ready(bool),
    /// To add a line to the chat.
    Say(Line),
    /// To vote for a track of the [ballot](Lobby::ballot).
    VoteTrack(Option<u8>),
    /// To vote against a member.
    VoteKick(MemberId),
    /// To leave the running race for the lobby.
    GiveUp,
    /// The owner changes the settings, between races.
    Configure(Settings),
    /// The owner starts a race of those who [would start](Member::would_start).
    Start,
    /// The owner ends the running race.
    EndRace,
    /// The owner removes a member.
    Kick(MemberId),
    /// The owner removes a member for as long as the room is open.
    Ban(MemberId),
}
