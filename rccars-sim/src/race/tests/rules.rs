use rccars_formats::scene::Volume;
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::car::ReturnCause;
use rccars_physics::{Upgrades, Vec3};

use super::*;
use crate::fixture::{LAP, circle_point, on_circle};
use crate::math::flat_distance;
use crate::route::{Route, RoutePoint};
use crate::{Assets, FlightKeys, Phase};

const THROTTLE: Pedals = Pedals::drive(1.0, 0.0);
const RESET: Pedals = Pedals {
    reset: true,
    ..Pedals::PARKED
};

#[test]
fn the_countdown_holds_the_car_for_four_seconds_and_three_on_a_restart() {
    let mut race = circle_race(
        ground(),
        &RaceSetup {
            countdown: true,
            ..plain_setup()
        },
        &[5.0],
    );
    let grid: Vec<_> = race
        .cars()
        .iter()
        .map(|racer| racer.car().origin())
        .collect();
    let count = |number| Event::Countdown(number);
    assert_eq!(
        hold(&mut race, THROTTLE, 240),
        [(60, count(3)), (120, count(2)), (180, count(1))]
    );
    assert!(
        race.cars()
            .iter()
            .zip(&grid)
            .all(|(racer, slot)| (racer.car().origin() - slot).norm() < 0.01)
    );
    assert_eq!((race.phase(), race.clock()), (Phase::Countdown, 0.0));
    assert_eq!(hold(&mut race, THROTTLE, 60), [(0, Event::Go)]);
    assert_eq!((race.phase(), race.clock()), (Phase::Racing, 1.0));

    assert_eq!(
        apply(&mut race, Command::Restart),
        [(0, Event::Restarted), (0, count(3))]
    );
    assert!(
        race.cars()
            .iter()
            .zip(&grid)
            .all(|(racer, slot)| (racer.car().origin() - slot).norm() < 0.01)
    );
    assert_eq!(
        hold(&mut race, THROTTLE, 180).last(),
        Some(&(179, Event::Go))
    );
}

#[test]
fn a_race_runs_from_the_start_to_the_results() {
    let mut race = solo();
    let log = drive(&mut race, 3600);
    let passed = log.iter().filter_map(|(_, event)| match event {
        Event::CheckpointPassed { checkpoint, .. } => Some(*checkpoint),
        _ => None,
    });
    assert_eq!(passed.collect::<Vec<_>>(), [1, 2, 3, 0].repeat(3));
    let best_laps = log.iter().filter_map(|(_, event)| match event {
        Event::LapCompleted { best, .. } => Some(*best),
        _ => None,
    });
    assert_eq!(best_laps.collect::<Vec<_>>(), [false, true, false]);

    let finish = ticks_of(&log, |event| {
        matches!(event, Event::Finished { place: 1, .. })
    })[0];
    assert_eq!(
        ticks_of(&log, |event| *event == Event::ResultsOpened),
        [finish + 180]
    );
    let row = race.standings().next().unwrap();
    assert_eq!(
        (row.time, race.phase()),
        (race.shown_time(0), Phase::Results)
    );
    assert!((race.cars()[0].course().lap_times().iter().sum::<f32>() - row.time).abs() < 1e-3);
    assert!((row.average_speed * row.time - 3.0 * LAP).abs() < 3.0);
    assert!(race.cars()[0].car().speed() < 0.05);
    assert!(race.clock() == 60.0);
}

#[test]
fn a_checkpoint_refills_ten_units_of_turbo() {
    let mut race = solo();
    hold(
        &mut race,
        Pedals {
            boost: true,
            ..Pedals::PARKED
        },
        300,
    );
    let before = race.cars()[0].car().turbo();
    apply(&mut race, Command::SkipToCheckpoint { player: 0 });
    assert!((race.cars()[0].car().turbo() - before - 10.0).abs() < 0.1);
    assert!(race.cars()[0].player().unwrap().is_assisted);
}

#[test]
fn a_car_that_was_lifted_or_given_other_parts_sets_no_record() {
    let upgrades = rccars_physics::Upgrades::all(3);
    let date = crate::career::Date {
        year: 2002,
        month: 1,
        day: 1,
    };
    for command in [
        Command::StandUp { player: 0 },
        Command::SetUpgrades {
            player: 0,
            upgrades,
        },
    ] {
        let mut race = solo();
        assert!(race.record(0, 60.0, date).is_some());
        apply(&mut race, command);
        assert_eq!(race.record(0, 60.0, date), None, "{command:?}");
    }
}

#[test]
fn the_reset_key_goes_to_the_start_or_the_last_checkpoint_once_a_second() {
    let mut race = solo();
    hold(&mut race, THROTTLE, 120);
    hold(&mut race, RESET, 1);
    assert!(flat_distance(race.cars()[0].car().origin(), circle_point(-10.0)) < 1e-3);

    apply(&mut race, Command::SkipToCheckpoint { player: 0 });
    hold(&mut race, THROTTLE, 120);
    assert_eq!(
        hold(&mut race, RESET, 1),
        [(
            0,
            Event::Returned {
                car: 0,
                cause: ReturnCause::ResetKey
            }
        )]
    );
    let racer = &race.cars()[0];
    let route = race.route().unwrap();
    assert!(flat_distance(racer.car().origin(), route.checkpoint(1).position) < 1e-3);
    assert!((racer.car().body().forward() - route.heading_from(4)).norm() < 1e-3);
    assert_eq!(
        (
            racer.car().speed(),
            racer.course().target(),
            racer.was_moved()
        ),
        (0.0, 2, true)
    );
    assert_eq!(race.camera(0, 0.0), race.camera(0, 1.0));
    assert_eq!(hold(&mut race, RESET, 30), []);
}

/// The tick at which a car that is put among `hazards` at (-30, 0) is returned.
fn returned_after(hazards: rccars_physics::TrackBuilder) -> u32 {
    let mut race = circle_race(hazards, &plain_setup(), &[]);
    put(&mut race, 0, Placement::new(Vec3::x() * -30.0, 0.0), 0.0);
    returns(&hold(&mut race, Pedals::PARKED, 300))[0] + 2
}

#[test]
fn water_and_reset_volumes_return_a_car_after_their_delays() {
    let pool = |level| ground().pool([-40.0, -5.0], [-20.0, 5.0], level);
    let zone = Volume::prism(-1.0, 1.0, &[[-40.0, -5.0], [-20.0, -5.0], [-30.0, 9.0]]);
    for (hazards, ticks) in [
        (pool(0.35), 120),
        (pool(0.9), 30),
        (ground().reset_volume("car_reset", zone, 3.0), 181),
    ] {
        let found = returned_after(hazards);
        assert!(found.abs_diff(ticks) <= 1, "{found} is not {ticks}");
    }
}

#[test]
fn a_car_parked_backwards_is_told_once_that_it_goes_the_wrong_way() {
    let mut race = solo();
    let at = on_circle(20.0);
    put(
        &mut race,
        0,
        Placement::new(at.position, at.yaw + std::f32::consts::PI),
        0.0,
    );
    assert_eq!(
        hold(&mut race, Pedals::PARKED, 600),
        [(359, Event::WrongWay { car: 0 })]
    );
}

#[test]
fn new_parts_stop_the_car_where_it_is_and_outlast_a_restart() {
    let mut race = solo();
    hold(&mut race, THROTTLE, 120);
    let place = race.cars()[0].car().origin();
    apply(
        &mut race,
        Command::SetUpgrades {
            player: 0,
            upgrades: Upgrades::all(3),
        },
    );
    assert!((race.cars()[0].car().origin() - place).norm() < 0.01);
    assert!(race.clock() > 2.0);
    apply(&mut race, Command::Restart);
    assert_eq!(race.cars()[0].upgrades(), Upgrades::all(3));
}

#[test]
fn flight_covers_fifteen_metres_a_second_and_may_leave_the_world() {
    let mut race = solo();
    put(&mut race, 0, Placement::new(Vec3::z() * 60.0, 0.0), 0.0);
    apply(&mut race, Command::ToggleFlight { player: 0 });
    for (fast, z) in [(false, 75.0), (true, 105.0)] {
        let keys = FlightKeys {
            forward: 1,
            fast,
            ..FlightKeys::default()
        };
        let log = run(&mut race, 60, |_| {
            TickInput::default().with(Command::Fly { player: 0, keys })
        });
        assert!((race.cars()[0].car().origin().z - z).abs() < 0.01);
        assert!(returns(&log).is_empty());
    }
    assert!((race.camera(0, 1.0).pitch().to_degrees() + 9.57).abs() < 0.01);
    let log = apply(&mut race, Command::ToggleFlight { player: 0 });
    assert_eq!(
        log,
        [(
            0,
            Event::Returned {
                car: 0,
                cause: ReturnCause::OutOfWorld
            }
        )]
    );
}

#[test]
fn a_track_without_checkpoints_or_a_line_up_can_still_be_driven() {
    let empty = Install::from_source(MemorySource::new());
    let no_route = Assets::from_parts(ground().build(), None, Placement::default());
    for (assets, warned) in [
        (no_route.into(), 0),
        (crate::fixture::circle_assets(ground()), 1),
    ] {
        let mut warnings = Warnings::new();
        let mut race = Race::on_track(
            &empty,
            &Scenes::default(),
            assets,
            &plain_setup(),
            &mut warnings,
        )
        .unwrap();
        hold(&mut race, THROTTLE, 120);
        assert!(race.cars()[0].odometer() > 4.0);
        assert_eq!((race.cars().len(), warnings.len()), (1, warned));
    }
}

#[test]
fn impossible_set_ups_are_refused() {
    let install = Install::from_source(MemorySource::new());
    let refusal = |setup| {
        Race::load(&install, &setup, &mut Warnings::new())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal(RaceSetup {
            laps: 0,
            ..plain_setup()
        }),
        "a race has 1 to 99 laps, not 0"
    );
    assert!(
        refusal(RaceSetup {
            players: vec![Default::default(); 9],
            ..plain_setup()
        })
        .contains("at most 8")
    );
    assert!(refusal(RaceSetup::new("moon")).contains("no track `moon`"));
}

#[test]
fn a_hit_gives_five_turbo_units_up_to_the_tank() {
    let mut race = solo();
    let (_, player, racer) = crate::race_car::players(&mut race.state.cars)
        .next()
        .unwrap();
    let full = racer.car.turbo();
    racer.car.add_turbo(-12.0);
    let missing = [(); 3].map(|()| {
        player.reward_hit(&mut racer.car);
        full - racer.car.turbo()
    });
    assert_eq!(missing, [7.0, 2.0, 0.0]);
    assert_eq!(player.hits(), 3);
}

#[test]
fn a_lap_may_have_256_checkpoints() {
    let point =
        |index: u16| RoutePoint::new("", circle_point(LAP * f32::from(index) / 256.0), true);
    let route = Route::new((0..256).map(point).collect());
    let assets = Assets::from_parts(ground().build(), route, on_circle(-2.0));
    let setup = RaceSetup {
        laps: 1,
        opponents: None,
        ..plain_setup()
    };
    let empty = Install::from_source(MemorySource::new());
    let mut race = Race::on_track(
        &empty,
        &Scenes::default(),
        assets.into(),
        &setup,
        &mut Warnings::new(),
    )
    .unwrap();
    let passed = drive(&mut race, 1800)
        .into_iter()
        .filter_map(|(_, event)| match event {
            Event::CheckpointPassed { checkpoint, .. } => Some(checkpoint),
            _ => None,
        });
    assert_eq!(Vec::from_iter(passed), Vec::from_iter((1..256).chain([0])));
    assert_eq!(race.phase(), Phase::Results);
}
