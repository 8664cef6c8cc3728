use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rccars_physics::{Upgrades, Vec3};

use super::pinned::{crowded_race, two_players};
use super::*;
use crate::math::is_sane;
use crate::{FixedStep, FlightKeys, GhostKind, Mode};

fn full_field() -> Race {
    circle_race(ground(), &plain_setup(), &[4.0, 4.5, 5.0, 5.5, 6.0])
}

#[test]
fn every_frame_rate_gives_the_same_race() {
    let hashes = [30, 60, 144, 240].map(|rate| {
        let mut race = full_field();
        let mut clock = FixedStep::default();
        let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
        let wall_time = |frame: u32| Duration::from_secs(frame.into()) / rate;
        for frame in 0..15 * rate {
            for _ in 0..clock.advance(wall_time(frame + 1) - wall_time(frame)) {
                race.step(&TickInput::new(driver.drive(&race, 0)));
            }
        }
        assert_eq!(race.clock(), 15.0);
        race.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 4]);
}

#[test]
fn a_clone_goes_on_exactly_as_the_original_and_one_tap_shows_in_the_hash() {
    let mut race = full_field();
    drive(&mut race, 300);
    let [mut same, mut tapped] = [race.clone(), race.clone()];
    hold(&mut tapped, Pedals::drive(1.0, 0.1), 1);
    hold(&mut tapped, Pedals::drive(1.0, 0.0), 299);
    assert_eq!(
        hold(&mut race, Pedals::drive(1.0, 0.0), 300),
        hold(&mut same, Pedals::drive(1.0, 0.0), 300)
    );
    assert_eq!(race.state_hash(), same.state_hash());
    assert_ne!(race.state_hash(), tapped.state_hash());
}

#[test]
fn a_tick_allocates_nothing() {
    let mut race = full_field();
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
    let mut knocks = 0;
    let in_the_way = Command::Place {
        car: 0,
        at: crate::fixture::on_circle(3.0),
        speed: 0.0,
    };
    apply(&mut race, in_the_way);
    let allocations = allocation_counter::measure(|| {
        for _ in 0..2400 {
            race.step(&TickInput::new(driver.drive(&race, 0)));
            knocks += race
                .events()
                .iter()
                .filter(|event| matches!(event, Event::KnockedOff { .. }))
                .count();
        }
    });
    assert!(knocks > 0);
    assert_eq!(allocations.count_total, 0);
}

/// Saves into a copy from before the start and later restores from it, as a rollback would.
fn assert_saving_and_restoring_allocate_nothing(mut race: Race) -> Race {
    let mut saved = race.clone();
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
    for round in 0..8 {
        let saving = allocation_counter::measure(|| saved.clone_from(&race));
        let mut inputs = Vec::new();
        let log = run(&mut race, 400, |race| {
            inputs.push(TickInput::new(driver.drive(race, 0)));
            inputs[inputs.len() - 1].clone()
        });
        let outcome = (
            log,
            race.state_hash(),
            Vec::from_iter(race.ghosts().cloned()),
        );

        let restoring = allocation_counter::measure(|| race.clone_from(&saved));
        assert_eq!(
            [saving.count_total, restoring.count_total],
            [0, 0],
            "round {round}"
        );
        assert_eq!(race.ticks(), round * 400);
        let mut inputs = inputs.into_iter();
        let log = run(&mut race, 400, |_| inputs.next().unwrap());
        assert!(
            (
                log,
                race.state_hash(),
                Vec::from_iter(race.ghosts().cloned())
            ) == outcome,
            "round {round}"
        );
    }
    race
}

#[test]
fn a_crowded_race_is_saved_and_restored_without_allocating() {
    let race = assert_saving_and_restoring_allocate_nothing(crowded_race(&two_players()));
    assert!(race.cars()[0].course().laps_done() > 0);
}

#[test]
fn a_ghost_race_is_saved_and_restored_without_allocating() {
    let setup = RaceSetup {
        mode: Mode::Ghost(GhostKind::Single),
        ..RaceSetup::new("beach_1")
    };
    let race = assert_saving_and_restoring_allocate_nothing(crowded_race(&setup));
    assert_eq!(race.ghosts().count(), 1);
}

#[test]
fn the_checksum_sees_what_does_not_show_in_a_cars_motion() {
    let mut race = solo();
    hold(&mut race, Pedals::PARKED, 120);
    type Change = fn(&mut Race);
    let changes: [(&str, Change); 3] = [
        ("upgrades", |race| {
            race.state.cars[0].racer.car.set_upgrades(Upgrades {
                tyres: 1,
                ..Upgrades::default()
            })
        }),
        ("the race clock", |race| {
            _ = race.state.referee.timeline.advance()
        }),
        ("the time for which a gap was held", |race| {
            _ = race.state.referee.ranking.count_lead(1.0, 1)
        }),
    ];
    for (name, change) in changes {
        let mut other = race.clone();
        change(&mut other);
        assert_eq!(
            other.cars()[0].car().snapshot(),
            race.cars()[0].car().snapshot(),
            "{name}"
        );
        assert_ne!(other.state_hash(), race.state_hash(), "{name}");
    }
}

fn any_command() -> impl Strategy<Value = Command> {
    let number = || prop_oneof![4 => -60.0_f32..60.0, 1 => prop::num::f32::ANY];
    (
        0..9,
        0_usize..8,
        any::<i8>(),
        [number(), number(), number(), number(), number()],
    )
        .prop_map(|(kind, player, small, [x, y, z, yaw, speed])| match kind {
            0 => Command::Restart,
            1 => Command::SetUpgrades {
                player: player / 4,
                upgrades: Upgrades::all(small as u8),
            },
            2 => Command::ToggleFlight { player: player / 4 },
            3 => Command::Fly {
                player: 0,
                keys: FlightKeys {
                    forward: small,
                    pitch: small,
                    ..FlightKeys::default()
                },
            },
            4 => Command::SkipToCheckpoint { player: player / 4 },
            5 => Command::StandUp { player },
            6 => Command::SetTarget {
                player: 0,
                checkpoint: player,
            },
            _ => Command::Place {
                car: player,
                at: Placement::new(Vec3::new(x, y / 60.0, z), yaw),
                speed,
            },
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_input_breaks_a_race(turns in prop::collection::vec((any_command(), any::<[u8; 4]>()), 30)) {
        let mut race = full_field();
        for (command, pedals) in turns {
            apply(&mut race, command);
            hold(&mut race, Pedals::unpack(pedals), 20);
            prop_assert!(race.cars().iter().all(|racer| is_sane(&racer.car().origin()) && racer.course().progress().is_finite()));
            prop_assert!(is_sane(&race.camera(0, 0.5).forward));
            let mut places: Vec<_> = race.cars().iter().filter_map(|racer| racer.place()).collect();
            places.sort_unstable();
            prop_assert_eq!(places, [1, 2, 3, 4, 5, 6]);
        }
    }
}
