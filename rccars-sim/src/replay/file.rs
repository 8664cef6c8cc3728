//! A replay's bytes. The order of the fields and variants here is the format.

use rccars_formats::catalog::CarModel;
use rccars_physics::{Placement, Upgrades, Vec3};
use serde::{Deserialize, Serialize};

use super::poses::{Poses, Sample};
use super::{Ending, MAX_TICKS, Replay};
use crate::race::Milestone;
use crate::stored::{Envelope, FileError};
use crate::{
    Command, Difficulty, FlightKeys, Ghost, GhostKind, MAX_CARS, MAX_PLAYERS, Mode, PlayerSetup,
    RaceSetup,
};

const ENVELOPE: Envelope = Envelope {
    kind: "replay",
    signature: *b"RCREPLAY",
    version: 1,
};

#[derive(Serialize, Deserialize)]
struct File {
    rules: u32,
    fingerprint: u64,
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
    models: Vec<u8>,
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
        ENVELOPE.seal(&File {
            rules: self.rules,
            fingerprint: self.track,
            track: setup.track.clone(),
            players: setup.players.iter().cloned().map(StoredPlayer).collect(),
            mode: setup.mode,
            laps: setup.laps,
            difficulty: setup.opponents.map(|level| level as u8),
            seed: setup.seed,
            countdown: setup.countdown,
            objects: setup.objects,
            ghosts: setup.ghosts.iter().map(Ghost::to_bytes).collect(),
            models: self.models.clone(),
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
            poses: self.poses.to_residues(),
            ending: self.ending.clone(),
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// If it is no replay, a damaged one, or one from a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let file: File = ENVELOPE.open(bytes)?;
        let level = |index: u8| {
            Difficulty::ALL
                .get(usize::from(index))
                .copied()
                .ok_or(FileError::damaged("it has an unknown level"))
        };
        let setup = RaceSetup {
            track: file.track,
            players: file.players.into_iter().map(|player| player.0).collect(),
            mode: file.mode,
            laps: file.laps,
            opponents: file.difficulty.map(level).transpose()?,
            seed: file.seed,
            countdown: file.countdown,
            objects: file.objects,
            ghosts: file
                .ghosts
                .iter()
                .map(|bytes| Ghost::from_bytes(bytes))
                .collect::<Result<_, _>>()?,
        };
        setup.check().map_err(FileError::damaged)?;

        let (cars, ticks) = (file.models.len(), file.ending.ticks);
        let is_sound = cars <= MAX_CARS
            && ticks <= MAX_TICKS
            && file.commands.is_sorted_by_key(|command| command.0)
            && file.milestones.is_sorted_by_key(|&(tick, _)| tick)
            && file
                .milestones
                .iter()
                .all(|(_, milestone)| milestone.car() < cars)
            && file.ending.order.iter().all(|&(car, _)| car < cars);
        let pedals = pedal_changes(&file.pedal_ticks, &file.pedals, setup.players.len());
        let poses = is_sound
            .then(|| Poses::from_residues(file.poses, cars, ticks))
            .flatten();
        let (pedals, poses) = pedals
            .zip(poses)
            .ok_or(FileError::damaged("its parts do not agree"))?;
        Ok(Self {
            rules: file.rules,
            track: file.fingerprint,
            setup,
            models: file.models,
            pedals,
            commands: file
                .commands
                .into_iter()
                .map(|TimedCommand(tick, command)| (tick, command))
                .collect(),
            milestones: file.milestones,
            poses,
            ending: file.ending,
        })
    }
}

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

#[derive(Serialize, Deserialize)]
struct StoredPlayer(#[serde(with = "StoredPlayerSetup")] PlayerSetup);

#[derive(Serialize, Deserialize)]
struct TimedCommand(u32, #[serde(with = "StoredCommand")] Command);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ending")]
struct StoredEnding {
    ticks: u32,
    state_hash: u64,
    order: Vec<(usize, Option<f32>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PlayerSetup")]
struct StoredPlayerSetup {
    name: String,
    #[serde(with = "StoredModel")]
    model: CarModel,
    #[serde(with = "StoredUpgrades")]
    upgrades: Upgrades,
    paint: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CarModel")]
enum StoredModel {
    Overkill,
    Buggy,
    Hummer,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Upgrades")]
struct StoredUpgrades {
    booster: u8,
    resonator: u8,
    tyres: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Mode")]
enum StoredMode {
    Quick,
    Training,
    Championship,
    Ghost(#[serde(with = "StoredGhostKind")] GhostKind),
    Gap { metres: u16 },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "GhostKind")]
enum StoredGhostKind {
    Single,
    PerModel,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Command")]
enum StoredCommand {
    Restart,
    SetUpgrades {
        player: usize,
        #[serde(with = "StoredUpgrades")]
        upgrades: Upgrades,
    },
    ToggleFlight {
        player: usize,
    },
    Fly {
        player: usize,
        #[serde(with = "StoredFlightKeys")]
        keys: FlightKeys,
    },
    SkipToCheckpoint {
        player: usize,
    },
    StandUp {
        player: usize,
    },
    SetTarget {
        player: usize,
        checkpoint: usize,
    },
    Place {
        car: usize,
        #[serde(with = "placement")]
        at: Placement,
        speed: f32,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FlightKeys")]
struct StoredFlightKeys {
    forward: i8,
    left: i8,
    up: i8,
    turn: i8,
    pitch: i8,
    level: bool,
    fast: bool,
}

mod placement {
    use super::{Deserialize, Placement, Serialize, Vec3};

    pub(super) fn serialize<S: serde::Serializer>(
        at: &Placement,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        [at.position.x, at.position.y, at.position.z, at.yaw].serialize(out)
    }

    pub(super) fn deserialize<'de, D: serde::Deserializer<'de>>(
        input: D,
    ) -> Result<Placement, D::Error> {
        <[f32; 4]>::deserialize(input).map(|[x, y, z, yaw]| Placement::new(Vec3::new(x, y, z), yaw))
    }
}
