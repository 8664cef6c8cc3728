//! A replay's bytes. The order of the fields and variants here is the format.

use rccars_formats::catalog::{CarModel, CarName};
use rccars_physics::{Placement, Upgrades, Vec3};
use serde::{Deserialize, Serialize};

use super::poses::{Poses, Sample};
use super::{Ending, MAX_TICKS, Replay};
use crate::lineage::TrackStamp;
use crate::race::{Milestone, StoredOpponent};
use crate::setup::MAX_OPPONENTS;
use crate::stored::{Envelope, FileError, car_name, name};
use crate::{
    Command, Difficulty, Driver, FlightKeys, Ghost, GhostKind, MAX_PLAYERS, Mode, PlayerSetup,
    RaceSetup, Splits,
};

const ENVELOPE: Envelope = Envelope {
    kind: "replay",
    signature: *b"RCREPLAY",
    version: 3,
};

/// Version 2 has no options. In version 1 the stamp is a `u64` too, and there are no added cars.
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
            poses: self.poses.to_residues(),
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
        let File {
            rules,
            stamp,
            race: file,
            added_cars,
            options,
        }: File = ENVELOPE.open(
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
        )?;
        let ghosts = |files: &[Vec<u8>]| -> Result<Vec<_>, _> {
            files.iter().map(|bytes| Ghost::from_bytes(bytes)).collect()
        };
        let splits = |times: Vec<f32>| {
            Splits::new(&times).ok_or(FileError::damaged("no lap can have its record's times"))
        };
        let level = |index: u8| {
            Difficulty::ALL
                .get(usize::from(index))
                .copied()
                .ok_or(FileError::damaged("it has an unknown level"))
        };
        let mut setup = RaceSetup {
            track: file.track,
            players: file.players.into_iter().map(|player| player.0).collect(),
            mode: file.mode,
            laps: file.laps,
            opponents: file.difficulty.map(level).transpose()?,
            seed: file.seed,
            countdown: file.countdown,
            objects: file.objects,
            ghosts: ghosts(&file.ghosts)?,
            challengers: ghosts(&options.challengers)?,
            record: options.record.map(splits).transpose()?,
            is_mirrored: options.is_mirrored,
            finish_wait: options.finish_wait,
            is_online: options.is_online,
            is_attract: options.is_attract,
        };
        for (index, name) in added_cars {
            let player = setup
                .players
                .get_mut(index)
                .ok_or(FileError::damaged("its parts do not agree"))?;
            player.added = Some(car_name(&name)?);
        }
        setup.check().map_err(FileError::damaged)?;

        let cars = setup.players.len() + file.opponents.len();
        let ticks = file.ending.ticks;
        let is_sound = file.opponents.len() <= MAX_OPPONENTS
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
            rules,
            track: stamp,
            setup,
            opponents: file
                .opponents
                .into_iter()
                .map(|opponent| opponent.0)
                .collect(),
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
struct Opponent(#[serde(with = "StoredOpponentDef")] StoredOpponent);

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
    #[serde(deserialize_with = "name")]
    name: String,
    #[serde(with = "StoredModel")]
    model: CarModel,
    #[serde(skip)]
    added: Option<CarName>,
    #[serde(with = "StoredUpgrades")]
    upgrades: Upgrades,
    paint: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "StoredOpponent")]
struct StoredOpponentDef {
    #[serde(with = "StoredModel")]
    model: CarModel,
    #[serde(with = "StoredUpgrades")]
    upgrades: Upgrades,
    paint: u8,
    #[serde(with = "StoredDriver")]
    driver: Driver,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Driver")]
struct StoredDriver {
    #[serde(deserialize_with = "name")]
    name: String,
    name_text_id: Option<u32>,
    face: Option<String>,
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
    SetRetired {
        player: usize,
        is_retired: bool,
    },
    EndRace,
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

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(value: impl Serialize) -> Vec<u8> {
        postcard::to_stdvec(&value).unwrap()
    }

    const UPGRADES: Upgrades = Upgrades {
        booster: 1,
        resonator: 2,
        tyres: 3,
    };

    #[test]
    fn every_command_keeps_its_bytes() {
        let keys = FlightKeys {
            forward: 1,
            left: 2,
            up: 3,
            turn: 4,
            pitch: -1,
            level: true,
            fast: false,
        };
        let player = 1;
        let upgrades = UPGRADES;
        let at = Placement::new(Vec3::new(2.0, 8.0, 32.0), 0.5);
        let commands: [(Command, &[u8]); 8] = [
            (Command::Restart, &[0]),
            (Command::SetUpgrades { player, upgrades }, &[1, 1, 1, 2, 3]),
            (Command::ToggleFlight { player }, &[2, 1]),
            (
                Command::Fly { player, keys },
                &[3, 1, 1, 2, 3, 4, 255, 1, 0],
            ),
            (Command::SkipToCheckpoint { player }, &[4, 1]),
            (Command::StandUp { player }, &[5, 1]),
            (
                Command::SetTarget {
                    player,
                    checkpoint: 9,
                },
                &[6, 1, 9],
            ),
            (
                Command::Place {
                    car: 4,
                    at,
                    speed: 0.125,
                },
                b"\x07\x04\0\0\0\x40\0\0\0\x41\0\0\0\x42\0\0\0\x3F\0\0\0\x3E",
            ),
        ];
        for (command, expected) in commands {
            assert_eq!(
                bytes(TimedCommand(0, command))[1..],
                *expected,
                "{command:?}"
            );
        }
    }

    #[test]
    fn every_mode_level_and_milestone_keeps_its_bytes() {
        #[derive(Serialize)]
        struct Stored(#[serde(with = "StoredMode")] Mode);
        let modes = [
            Mode::Quick,
            Mode::Training,
            Mode::Championship,
            Mode::Ghost(GhostKind::Single),
            Mode::Ghost(GhostKind::PerModel),
            Mode::Gap { metres: 30 },
        ];
        assert_eq!(bytes(modes.map(Stored)), [0, 1, 2, 3, 0, 3, 1, 4, 30]);
        let levels = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];
        assert_eq!(levels.map(|level| level as u8), [0, 1, 2]);
        assert!(Difficulty::ALL.starts_with(&levels));
        let milestones = [Milestone::Passed, Milestone::Finished, Milestone::WentBack];
        assert_eq!(bytes(milestones.map(|of| of(5))), [0, 5, 1, 5, 2, 5]);
    }

    #[test]
    fn every_car_keeps_its_bytes() {
        for (model, number) in [
            (CarModel::Overkill, 0),
            (CarModel::Buggy, 1),
            (CarModel::Hummer, 2),
        ] {
            let upgrades = UPGRADES;
            let paint = 0;
            let player = PlayerSetup {
                name: "A".into(),
                model,
                added: None,
                upgrades,
                paint,
            };
            assert_eq!(bytes(StoredPlayer(player)), [1, b'A', number, 1, 2, 3, 0]);
            let driver = Driver {
                name: "A".into(),
                name_text_id: Some(9),
                face: Some("B".into()),
            };
            let opponent = Opponent(StoredOpponent {
                model,
                upgrades,
                paint,
                driver,
            });
            assert_eq!(
                bytes(opponent),
                [number, 1, 2, 3, 0, 1, b'A', 1, 9, 1, 1, b'B']
            );
        }
    }
}
