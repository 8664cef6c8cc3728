//! Races whose every tick is pinned. If one of them changes, the same inputs give another race:
//! raise `RULES_VERSION`, and pin the new values.

use std::collections::BTreeSet;
use std::fmt::Debug;

use rccars_formats::catalog::CarModel;
use rccars_formats::recording::RoadKey;
use rccars_formats::scene::{Node, Scene};
use rccars_formats::{Install, Warnings};
use rccars_physics::Upgrades;
use xxhash_rust::xxh3::Xxh3;

use super::*;
use crate::fixture::objects::*;
use crate::fixture::{
    circle_assets, circle_point, first_samples_assets, on_circle, with_opponents,
};
use crate::replay::{Ending, Fidelity, Playback, Recorder, Replay};
use crate::{GhostKind, Mode, PlayerSetup};

const SPEEDS: [f32; 3] = [5.0, 6.0, 7.0];
/// The trace of two players in the crowded race under rules versions 1 and 2.
const EARLY_CROWDED_TRACE: u64 = 8_744_160_685_933_939_666;

/// Traffic drives along +Z, through the far side of the circle.
fn install(speeds: &[f32]) -> Install {
    let road = RoadKey {
        position: [39.0, 0.75, -24.0],
        ..STANDING
    };
    let files = with_flights(with_walk(files(), "stroll", 1.0));
    let files = with_road(
        files,
        &[("Freq", 600), ("Disp", 20), ("Accel", 10), ("Wheel", 200)],
        road,
        2.0,
    );
    Install::from_source(with_opponents(files, speeds))
}

/// One or more of every kind of object, on and beside the circle.
fn objects() -> Vec<Node> {
    let point = |metres: f32| <[f32; 3]>::from(circle_point(metres));
    let on = |model: &str, metres: f32| instance(model, point(metres));
    let everywhere = |name: &str| volume(name, 100.0);
    let props = ["Ball", "Conus", "Can", "Klubok"].into_iter().cycle();
    let props = props
        .zip(0..12_u8)
        .map(|(model, index)| on(model, 8.0 + 0.9 * f32::from(index)));
    props
        .chain([
            on("Man", 0.0).with_child(script("Path", "name(string) = \"stroll\"")),
            on("Man", 30.0),
            on("RepairMan", 100.0),
            instance("Guard", [3.0, 0.0, -3.0])
                .with_children([everywhere("visibilityVolume"), volume("guardVolume", 10.0)]),
            on("Dog", 45.0).with_child(everywhere("attackVolume")),
            on("Seagull", 5.0).with_children([
                everywhere("visibilityVolume"),
                volume("inhabitVolume", 5.0),
                marker("flightDir", [0.0, 9.0, 70.0]),
            ]),
            on("Crab", 80.0).with_children([
                everywhere("visibilityVolume"),
                marker("landhole1", point(80.0)),
                marker("seahole1", point(83.0)),
            ]),
            on("Spider", 90.0).with_children([
                everywhere("visibilityVolume"),
                marker("hole1", point(90.0)),
                marker("hole2", point(92.0)),
            ]),
            on("Vulture", 0.0),
            on("Btr", 0.0),
            on("Truck", 0.0),
            on("Hammer", 0.0),
        ])
        .collect()
}

fn scenes() -> Scenes {
    Scenes {
        track: Scene::new(objects()),
        ..Scenes::default()
    }
}

pub(super) fn crowded_race(setup: &RaceSetup) -> Race {
    Race::on_track(
        &install(&SPEEDS),
        &scenes(),
        circle_assets(ground()),
        setup,
        &mut Warnings::new(),
    )
    .unwrap()
}

pub(super) fn two_players() -> RaceSetup {
    RaceSetup {
        players: vec![
            PlayerSetup::new(CarModel::Buggy),
            PlayerSetup::new(CarModel::Hummer),
        ],
        laps: 2,
        seed: 7,
        ..RaceSetup::new("beach_1")
    }
}

#[test]
fn reseeding_gives_the_race_that_loading_with_the_seed_gives() {
    let mut loaded = crowded_race(&two_players());
    let other = crowded_race(&RaceSetup {
        seed: 1,
        ..two_players()
    });
    let mut reseeded = other.with_seed(7);
    assert_ne!(other.state_hash(), loaded.state_hash());
    assert_eq!(reseeded.setup(), loaded.setup());
    assert_eq!(reseeded.digest(), loaded.digest());
    drive(&mut loaded, 400);
    drive(&mut reseeded, 400);
    assert_eq!(reseeded.state_hash(), loaded.state_hash());
}

/// What can be seen of a race, tick by tick. Unlike a checksum, it does not depend on how the
/// state is laid out.
#[derive(Default)]
struct Trace {
    hasher: Xxh3,
    event_names: BTreeSet<String>,
}

impl Trace {
    fn add(&mut self, race: &Race) {
        let cars = race.cars().iter().map(|car| car.pose(1.0));
        for pose in cars.chain(race.world().figures().map(|figure| figure.pose(1.0))) {
            self.add_floats(pose.translation.vector.iter().chain(&pose.rotation.coords));
        }
        for (index, car) in race.cars().iter().enumerate() {
            self.add_floats(&[
                car.course().progress(),
                car.car().turbo(),
                car.place().unwrap_or(0) as f32,
            ]);
            // Only a replay has cameras behind its opponents.
            let view = car
                .player()
                .map_or(race.assets().overview(), |_| race.camera(index, 1.0));
            self.add_floats(&view.eye);
        }
        for event in race.events() {
            self.add_event(event);
        }
        for event in race.world().events() {
            self.add_event(event);
        }
    }

    fn add_floats<'a>(&mut self, values: impl IntoIterator<Item = &'a f32>) {
        for value in values {
            self.hasher.update(&value.to_le_bytes());
        }
    }

    fn add_event(&mut self, event: &impl Debug) {
        let text = format!("{event:?}");
        let name = text.split([' ', '(']).next().unwrap();
        self.hasher.update(name.as_bytes());
        self.event_names.insert(name.to_owned());
    }

    #[track_caller]
    fn assert_has(&self, names: &str) {
        for name in names.split(' ') {
            assert!(
                self.event_names.contains(name),
                "no {name} in {:?}",
                self.event_names
            );
        }
    }
}

/// Drives every player, with a few commands on the way.
fn record(race: &mut Race, ticks: u32) -> (Trace, Replay) {
    let driver = RacingDriver::for_race(race, Skill::EXPERT).unwrap();
    let mut drivers = vec![driver; race.setup().players.len()];
    let mut recorder = Recorder::new(race);
    let mut trace = Trace::default();
    for tick in 0..ticks {
        let mut input = TickInput::default();
        for (player, driver) in drivers.iter_mut().enumerate() {
            let reset = tick == 1000;
            input.set_pedals(
                player,
                Pedals {
                    reset,
                    ..driver.drive(race, player)
                },
            );
        }
        let command = match tick {
            50 => Some(Command::SetUpgrades {
                player: 0,
                upgrades: Upgrades::all(2),
            }),
            60 | 90 => Some(Command::ToggleFlight { player: 0 }),
            100 => Some(Command::Restart),
            700 => Some(Command::Place {
                car: 1,
                at: on_circle(29.5),
                speed: 0.0,
            }),
            _ => None,
        };
        if let Some(command) = command {
            input.push(command);
        }
        recorder.step(race, &input);
        trace.add(race);
    }
    (trace, recorder.replay(race))
}

#[test]
fn a_race_among_props_people_traffic_and_gunfire_is_pinned() {
    let mut race = crowded_race(&two_players());
    let (trace, _) = record(&mut race, 6000);
    trace.assert_has("PropTouched Kicked Footprint Departed RunOver Burst Shot");
    trace.assert_has("CarsTouched KnockedOff Rejoined Returned Hit Finished ResultsOpened");
    assert_eq!(trace.hasher.digest(), 14_128_438_373_996_472_593);
    assert_eq!(race.state_hash(), 13_057_189_833_676_786_919);
}

#[test]
fn a_ghost_race_is_pinned() {
    let setup = RaceSetup {
        mode: Mode::Ghost(GhostKind::PerModel),
        ..RaceSetup::new("beach_1")
    };
    let mut race = crowded_race(&setup);
    let (trace, _) = record(&mut race, 4000);
    assert_eq!(race.ghosts().count(), 1);
    assert_eq!(trace.hasher.digest(), 13_317_007_274_220_112_666);
    assert_eq!(race.state_hash(), 1_555_992_343_968_361_422);
}

#[test]
fn a_replay_that_follows_its_poses_is_pinned() {
    let (_, replay) = record(&mut crowded_race(&two_players()), 6000);
    let mut playback = Playback::on_track(
        &install(&[]),
        &Scenes::default(),
        circle_assets(ground()),
        replay,
        &mut Warnings::new(),
    )
    .unwrap();
    let mut trace = Trace::default();
    while playback.step() {
        trace.add(playback.race());
    }
    assert_eq!(playback.fidelity(), Fidelity::OtherOpponents);
    trace.assert_has("CheckpointPassed LapCompleted Finished");
    assert_eq!(trace.hasher.digest(), 15_673_058_847_396_604_708);
}

#[test]
fn a_replay_of_the_first_format_and_rules_is_still_simulated_to_its_result() {
    let replay = Replay::from_bytes(include_bytes!("../../../samples/crowded-1.rcreplay")).unwrap();
    assert_eq!(
        (replay.rules_version(), replay.setup()),
        (1, &two_players())
    );
    assert!(replay.is_finished());
    let mut playback = Playback::on_track(
        &install(&SPEEDS),
        &scenes(),
        first_samples_assets(),
        replay,
        &mut Warnings::new(),
    )
    .unwrap();
    let mut trace = Trace::default();
    while playback.step() {
        trace.add(playback.race());
    }
    assert_eq!(playback.fidelity(), Fidelity::Simulated);
    let ending = Ending::of(playback.race());
    assert_eq!(
        (ending.ticks, &ending.order),
        (6000, &playback.replay().ending().order)
    );
    assert_eq!(trace.hasher.digest(), EARLY_CROWDED_TRACE);
}
