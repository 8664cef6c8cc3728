//! A replay's bytes. The order of the fields and variants here is the format.

use serde::{Deserialize, Serialize};

use super::poses::{Poses, Sample};
use super::schema::{Opponent, StoredEnding, StoredMode, StoredPlayer, TimedCommand};
use super::{Ending, MAX_TICKS, Replay};
use crate::lineage::TrackStamp;
use crate::race::Milestone;
use crate::setup::MAX_OPPONENTS;
use crate::stored::{Envelope, FileError, car_name};
use crate::{Difficulty, Ghost, MAX_PLAYERS, Mode, PlayerSetup, RaceSetup, Splits};

const ENVELOPE: Envelope = Envelope {
    kind: "replay",
    signature: *b"RCREPLAY",
    version: 3,
};

/// The content of a file. The defaults of the parameters give version 3. Version 2 has `()` for the
/// options. Version 1 also has a `u64` for the stamp and `()` for the added cars.
#[derive(Serialize, Deserialize)]
struct File<Stamp = TrackStamp, Added = Vec<(usize, String)>, More = Options> {
    rules: u32,
    stamp: Stamp,
    race: StoredRace,
    /// Each player who drives an added car, with its name.
    added_cars: Added,
    options: More,
}

#[derive(Default, Serialize, Deserialize)]
struct Options {
    is_mirrored: bool,
    is_online: bool,
    is_attract: bool,
    finish_wait: Option<u16>,
    challengers: Vec<Vec<u8>>,
    record: Option<Vec<f32>>,
}

#[derive(Serialize, Deserialize)]
struct StoredRace {
    track: String,
    players: Vec<StoredPlayer>,
    #[serde(with = "StoredMode")]
    mode: Mode,
    laps: u32,
    difficulty: Option<u8>,
    seed: u64,
    countdown: bool,
    objects: bool,
    ghosts: Vec<Vec<u8>>,
    opponents: Vec<Opponent>,
    /// The tick of each change of the pedals, less that of the change before.
    pedal_ticks: Vec<u32>,
    /// For each change, the pedals of each player.
    pedals: Vec<[u8; 4]>,
    commands: Vec<TimedCommand>,
    milestones: Vec<(u32, Milestone)>,
    poses: Vec<Sample>,
    #[serde(with = "StoredEnding")]
    ending: Ending,
}

impl Replay {
    /// No replay of the longest race comes near this many bytes, so programs read no larger file.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// The replay as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let setup = &self.setup;
        let mut last_change = 0;
        let race = StoredRace {
            track: setup.track.clone(),
            players: setup.players.iter().cloned().map(StoredPlayer).collect(),
            mode: setup.mode,
            laps: setup.laps,
            difficulty: setup.opponents.map(|level| level as u8),
            seed: setup.seed,
            countdown: setup.countdown,
            objects: setup.objects,
            ghosts: setup.ghosts.iter().map(Ghost::to_bytes).collect(),
            opponents: self.opponents.iter().cloned().map(Opponent).collect(),
            pedal_ticks: self
                .pedals
                .iter()
                .map(|&(tick, _)| tick - std::mem::replace(&mut last_change, tick))
                .collect(),
            pedals: self
                .pedals
                .iter()
                .flat_map(|(_, pedals)| &pedals[..setup.players.len()])
                .copied()
                .collect(),
            commands: self
                .commands
                .iter()
                .map(|&(tick, command)| TimedCommand(tick, command))
                .collect(),
            milestones: self.milestones.clone(),
            poses: self.poses.to_residuals(),
            ending: self.ending.clone(),
        };
        let added_car =
            |(index, player): (usize, &PlayerSetup)| Some((index, player.added?.to_string()));
        let file: File = File {
            rules: self.rules,
            stamp: self.track,
            race,
            added_cars: setup
                .players
                .iter()
                .enumerate()
                .filter_map(added_car)
                .collect(),
            options: Options {
                is_mirrored: setup.is_mirrored,
                is_online: setup.is_online,
                is_attract: setup.is_attract,
                finish_wait: setup.finish_wait,
                challengers: setup.challengers.iter().map(Ghost::to_bytes).collect(),
                record: setup.record.as_ref().map(|record| record.times().to_vec()),
            },
        };
        ENVELOPE.seal(&file)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// If it is no replay, a damaged one, or one from a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let file = File::open(bytes)?;
        let setup = file.setup()?;
        let race = file.race;
        let cars = setup.players.len() + race.opponents.len();
        if !race.is_consistent(cars) {
            return Err(inconsistent());
        }
        let pedals = pedal_changes(&race.pedal_ticks, &race.pedals, setup.players.len())
            .ok_or_else(inconsistent)?;
        let poses =
            Poses::from_residuals(race.poses, cars, race.ending.ticks).ok_or_else(inconsistent)?;
        Ok(Self {
            rules: file.rules,
            track: file.stamp,
            setup,
            opponents: race
                .opponents
                .into_iter()
                .map(|opponent| opponent.0)
                .collect(),
            pedals,
            commands: race
                .commands
                .into_iter()
                .map(|TimedCommand(tick, command)| (tick, command))
                .collect(),
            milestones: race.milestones,
            poses,
            ending: race.ending,
        })
    }
}

impl File {
    /// Reads a file of any version.
    fn open(bytes: &[u8]) -> Result<Self, FileError> {
        ENVELOPE.open(
            bytes,
            |first: File<u64, (), ()>| File {
                rules: first.rules,
                stamp: TrackStamp::from(first.stamp),
                race: first.race,
                added_cars: Vec::<(usize, String)>::new(),
                options: (),
            },
            |second| File {
                rules: second.rules,
                stamp: second.stamp,
                race: second.race,
                added_cars: second.added_cars,
                options: Options::default(),
            },
        )
    }

    fn setup(&self) -> Result<RaceSetup, FileError> {
        let Self { race, options, .. } = self;
        let ghosts = |files: &[Vec<u8>]| -> Result<Vec<_>, _> {
            files.iter().map(|bytes| Ghost::from_bytes(bytes)).collect()
        };
        let splits = |times: &[f32]| {
            Splits::new(times).ok_or(FileError::damaged("no lap can have its record's times"))
        };
        let level = |index: u8| {
            Difficulty::ALL
                .get(usize::from(index))
                .copied()
                .ok_or(FileError::damaged("it has an unknown level"))
        };
        let mut setup = RaceSetup {
            track: race.track.clone(),
            players: race.players.iter().map(|player| player.0.clone()).collect(),
            mode: race.mode,
            laps: race.laps,
            opponents: race.difficulty.map(level).transpose()?,
            seed: race.seed,
            countdown: race.countdown,
            objects: race.objects,
            ghosts: ghosts(&race.ghosts)?,
            challengers: ghosts(&options.challengers)?,
            record: options.record.as_deref().map(splits).transpose()?,
            is_mirrored: options.is_mirrored,
            finish_wait: options.finish_wait,
            is_online: options.is_online,
            is_attract: options.is_attract,
        };
        for (index, name) in &self.added_cars {
            let player = setup.players.get_mut(*index).ok_or_else(inconsistent)?;
            player.added = Some(car_name(name)?);
        }
        setup.check().map_err(FileError::damaged)?;
        Ok(setup)
    }
}

impl StoredRace {
    /// Whether it is within the limits, its lists are in order, and they name only the first `cars` cars.
    fn is_consistent(&self, cars: usize) -> bool {
        self.opponents.len() <= MAX_OPPONENTS
            && self.ending.ticks <= MAX_TICKS
            && self.commands.is_sorted_by_key(|command| command.0)
            && self.milestones.is_sorted_by_key(|&(tick, _)| tick)
            && self
                .milestones
                .iter()
                .all(|(_, milestone)| milestone.car() < cars)
            && self.ending.order.iter().all(|&(car, _)| car < cars)
    }
}

fn inconsistent() -> FileError {
    FileError::damaged("its parts do not agree")
}

/// Turns the stored changes of the pedals back into ticks from the start, with every player's pedals.
fn pedal_changes(
    ticks: &[u32],
    pedals: &[[u8; 4]],
    players: usize,
) -> Option<Vec<(u32, [[u8; 4]; MAX_PLAYERS])>> {
    let mut tick = 0_u32;
    let change = |(index, &later_by): (usize, &u32)| {
        tick = tick.checked_add(later_by)?;
        let mut all = [[0; 4]; MAX_PLAYERS];
        all[..players].copy_from_slice(pedals.get(index * players..(index + 1) * players)?);
        Some((tick, all))
    };
    ticks.iter().enumerate().map(change).collect()
}
