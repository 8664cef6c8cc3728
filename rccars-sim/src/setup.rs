//! What a race is: the track, who drives what, and the rules.

use rccars_formats::catalog::{CarId, CarModel, CarName};
use rccars_formats::{Error, Result};
use rccars_physics::Upgrades;

use crate::{Ghost, Splits};

/// The most players in one race.
pub const MAX_PLAYERS: usize = 8;
/// The most opponents in one race.
pub(crate) const MAX_OPPONENTS: usize = 5;
/// The most cars in one race.
pub(crate) const MAX_CARS: usize = MAX_PLAYERS + MAX_OPPONENTS;

/// The most [challengers](RaceSetup::challengers) in one race.
pub const MAX_CHALLENGERS: usize = 4;
/// The most laps in one race.
pub const MAX_LAPS: u32 = 99;

/// The number of paints that each car has.
pub const PAINTS: u8 = 4;

/// Everything that is chosen before a race. With the install and the inputs it decides the whole
/// race, to the bit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaceSetup {
    /// The track's scene, bare (`beach_1`) or as a path (`RCCarsDB/beach_1.sb`).
    pub track: String,
    /// Up to [`MAX_PLAYERS`]. Player `n` drives car `n` of [`Race::cars`](crate::Race::cars).
    pub players: Vec<PlayerSetup>,
    /// The kind of race.
    pub mode: Mode,
    /// 1 to [`MAX_LAPS`]. The endless modes ignore it.
    pub laps: u32,
    /// Which opponents start, if any. They fill the grid to no more than [`MAX_PLAYERS`] cars.
    pub opponents: Option<Difficulty>,
    /// Seeds everything random in the race.
    pub seed: u64,
    /// Whether the race opens with "3, 2, 1". Without, the cars may go on the first tick.
    pub countdown: bool,
    /// Whether the track has its props, characters and road traffic.
    pub objects: bool,
    /// The stored laps that a [`Mode::Ghost`] race begins with.
    pub ghosts: Vec<Ghost>,
    /// Up to [`MAX_CHALLENGERS`] further ghosts for a [`Mode::Ghost`] race, such as a medal's or a
    /// friend's. They may be of any car, and no lap of the player's replaces them.
    pub challengers: Vec<Ghost>,
    /// The lap to compare [splits](crate::Race::times) with, until a player drives a quicker one.
    /// In a ghost race the first challenger is used in its place, and without either the player's
    /// own ghost.
    pub record: Option<Splits>,
    /// Whether the track is shown and heard mirrored left to right. The simulation is the same, so
    /// whoever supplies the pedals swaps the steering.
    pub is_mirrored: bool,
    /// The seconds that the other players have once the first player has finished. Then the race
    /// ends, and they keep their places. With `None` the race waits for them all.
    pub finish_wait: Option<u16>,
    /// Whether it is an online race. On retail tracks the wind blows only in those.
    pub is_online: bool,
    /// Whether it is the [attract demo](crate::Attract).
    pub is_attract: bool,
}

impl RaceSetup {
    /// The game's first race: one player in a stock Overkill, three laps, normal opponents.
    pub fn new(track: impl ToString) -> Self {
        Self {
            track: track.to_string(),
            players: vec![PlayerSetup::default()],
            mode: Mode::Quick,
            laps: 3,
            opponents: Some(Difficulty::Normal),
            seed: 0,
            countdown: true,
            objects: true,
            ghosts: Vec::new(),
            challengers: Vec::new(),
            record: None,
            is_mirrored: false,
            finish_wait: None,
            is_online: false,
            is_attract: false,
        }
    }

    /// One player alone on the track, free to go at once.
    pub fn solo(track: impl ToString, player: PlayerSetup) -> Self {
        Self {
            players: vec![player],
            opponents: None,
            countdown: false,
            ..Self::new(track)
        }
    }

    /// The [attract demo](crate::Attract) on a track: five opponents, no player and no countdown.
    pub fn attract(track: impl ToString) -> Self {
        Self {
            players: Vec::new(),
            mode: Mode::Training,
            laps: 5,
            opponents: Some(Difficulty::Hard),
            countdown: false,
            is_attract: true,
            ..Self::new(track)
        }
    }

    /// The laps to drive, or `None` in the endless modes.
    pub fn lap_limit(&self) -> Option<u32> {
        match self.mode {
            Mode::Ghost(_) | Mode::Gap { .. } => None,
            Mode::Quick | Mode::Training | Mode::Championship => Some(self.laps),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let players = self.players.len();
        let challengers = self.challengers.len();
        let has_added_car = self.players.iter().any(|player| player.added.is_some());
        let fault = if players > MAX_PLAYERS {
            format!("a race has at most {MAX_PLAYERS} players, not {players}")
        } else if challengers > MAX_CHALLENGERS {
            format!("a race has at most {MAX_CHALLENGERS} challengers, not {challengers}")
        } else if self.is_attract && players > 0 {
            "the attract demo has no players".into()
        } else if matches!(self.mode, Mode::Ghost(_)) && players != 1 {
            format!("a ghost race has one player, not {players}")
        } else if self.mode == Mode::Championship && has_added_car {
            "added cars are not in the championship".into()
        } else if matches!(self.mode, Mode::Gap { .. }) && players < 2 {
            "a race by gap needs two players".into()
        } else if self.lap_limit().is_some() && !(1..=MAX_LAPS).contains(&self.laps) {
            format!("a race has 1 to {MAX_LAPS} laps, not {}", self.laps)
        } else {
            return Ok(());
        };
        Err(Error::invalid(fault))
    }
}

/// A player's car.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerSetup {
    /// The name in the results; empty gives `Player`, or `Player 2` and so on.
    pub name: String,
    /// The car. Under an [`added`](Self::added) one, loading the race sets it to that car's chassis.
    pub model: CarModel,
    /// The added car to drive in place of `model`.
    pub added: Option<CarName>,
    /// The level of each part.
    pub upgrades: Upgrades,
    /// The paint, 0 to 3.
    pub paint: u8,
}

impl PlayerSetup {
    /// A stock car in its first paint.
    pub fn new(model: CarModel) -> Self {
        Self {
            model,
            ..Self::default()
        }
    }

    /// Like [`new`](Self::new), for any car.
    pub fn of(car: CarId) -> Self {
        let mut player = Self::default();
        player.set_car(car);
        player
    }

    /// Which car it is, retail or added.
    pub fn car(&self) -> CarId {
        self.added.map_or(self.model.into(), CarId::Added)
    }

    /// Chooses any car.
    pub fn set_car(&mut self, car: CarId) {
        self.added = car.added();
        if let CarId::Retail(model) = car {
            self.model = model;
        }
    }

    /// The same with other parts.
    #[must_use]
    pub fn with_upgrades(self, upgrades: Upgrades) -> Self {
        Self { upgrades, ..self }
    }
}

/// The kinds of race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// A race over laps, in which the difficulty also sets the opponents' pace.
    #[default]
    Quick,
    /// Like [`Quick`](Self::Quick), but the difficulty only picks the line-up.
    Training,
    /// Like [`Training`](Self::Training), with opponents who wait less for the player.
    Championship,
    /// Endless laps of the first player against ghosts, with no opponents.
    Ghost(GhostKind),
    /// Endless laps, until one player has led the next by this much for 7.5 s in all.
    Gap {
        /// The lead that counts, m.
        metres: u16,
    },
}

/// Which ghosts a ghost race has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostKind {
    /// One, of the player's car.
    Single,
    /// One of the player's car, and one for each other retail car that has a stored lap.
    PerModel,
}

/// How many opponents start and how fast they drive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// Three opponents in the retail line-ups.
    Easy,
    /// Four.
    #[default]
    Normal,
    /// Five.
    Hard,
}

impl Difficulty {
    /// Every level, easiest first.
    pub const ALL: &[Self] = &[Self::Easy, Self::Normal, Self::Hard];

    /// `easy`, `normal` or `hard`.
    pub const fn name(self) -> &'static str {
        ["easy", "normal", "hard"][self as usize]
    }

    /// The level with this [`name`](Self::name), in any letter case, or with this number from 1.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|&level| {
            level.name().eq_ignore_ascii_case(name) || name.parse() == Ok(level as u8 + 1)
        })
    }
}
