//! How a replay's file stores the engine's public types.
//!
//! Each is mirrored here with serde's `remote`, so that changing one does not compile until the format has
//! been considered. The order of the fields and variants is the format.

use rccars_formats::catalog::{CarModel, CarName};
use rccars_physics::{Placement, Upgrades, Vec3};
use serde::{Deserialize, Serialize};

use super::Ending;
use crate::race::StoredOpponent;
use crate::stored::name;
use crate::{Command, Driver, FlightKeys, GhostKind, Mode, PlayerSetup};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPlayer(#[serde(with = "StoredPlayerSetup")] pub(super) PlayerSetup);

#[derive(Serialize, Deserialize)]
pub(super) struct Opponent(#[serde(with = "StoredOpponentDef")] pub(super) StoredOpponent);

#[derive(Serialize, Deserialize)]
pub(super) struct TimedCommand(
    pub(super) u32,
    #[serde(with = "StoredCommand")] pub(super) Command,
);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ending")]
pub(super) struct StoredEnding {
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
pub(super) enum StoredMode {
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
    use crate::Difficulty;
    use crate::race::Milestone;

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
