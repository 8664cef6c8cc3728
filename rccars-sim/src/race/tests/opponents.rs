use rccars_formats::scene::Volume;
use rccars_physics::{Role, Upgrades, Vec3};

use super::*;
use crate::fixture::{LAP, on_circle};

fn unwatched(ground: rccars_physics::TrackBuilder, speeds: &[f32]) -> Race {
    circle_race(
        ground,
        &RaceSetup {
            players: Vec::new(),
            ..plain_setup()
        },
        speeds,
    )
}

fn rejoins(log: &Log) -> Vec<u32> {
    ticks_of(log, |event| matches!(event, Event::Rejoined { .. }))
}

#[test]
fn opponents_pass_through_each_other_finish_in_order_and_stop() {
    let mut race = unwatched(ground(), &[7.0, 8.0]);
    let log = hold(&mut race, Pedals::NONE, 2700);
    assert_eq!(
        ticks_of(&log, |event| matches!(event, Event::KnockedOff { .. })),
        []
    );
    assert_eq!(race.order(), [1, 0]);
    let lap = race.cars()[1].course().lap_times()[1];
    assert!((lap - LAP / 8.0).abs() < 0.1, "{lap}");

    hold(&mut race, Pedals::NONE, 900);
    let rows: Vec<_> = race
        .standings()
        .map(|row| (row.car, row.place, row.finished))
        .collect();
    assert_eq!(rows, [(1, 1, true), (0, 2, true)]);
    assert!(
        race.cars()
            .iter()
            .all(|racer| racer.car().speed() < 0.05 && racer.course().laps_done() == 3)
    );
}

#[test]
fn an_opponent_shows_its_upgrades_but_drives_stock() {
    let race = unwatched(ground(), &[7.0]);
    let racer = &race.cars()[0];
    assert_eq!(
        (racer.upgrades().resonator, racer.car().upgrades()),
        (2, Upgrades::default())
    );
    let height = racer.car().body().position().y - racer.car().origin().y;
    assert!((height - 0.032).abs() < 1e-3);
}

#[test]
fn an_unseen_opponent_is_back_on_its_recording_after_five_seconds() {
    let mut race = unwatched(ground(), &[7.0]);
    hold(&mut race, Pedals::NONE, 60);
    let far_off = Placement::new(Vec3::new(-40.0, 0.0, 0.0), 0.0);
    assert_eq!(
        put(&mut race, 0, far_off, 3.0),
        [(0, Event::KnockedOff { car: 0 })]
    );
    assert_eq!(rejoins(&hold(&mut race, Pedals::NONE, 400)), [299]);
    assert_eq!(race.cars()[0].car().role(), Role::Replaying);
}

#[test]
fn a_watched_opponent_drives_back_and_glides_onto_its_recording() {
    let mut race = circle_race(ground(), &plain_setup(), &[5.0]);
    hold(&mut race, Pedals::PARKED, 60);
    let at = on_circle(3.0);
    put(
        &mut race,
        1,
        Placement::new(at.position + Vec3::x(), at.yaw),
        4.0,
    );
    let mut last = race.cars()[1].car().origin();
    let log = run(&mut race, 900, |race| {
        let now = race.cars()[1].car().origin();
        assert!(
            (now - std::mem::replace(&mut last, now)).norm() < 0.2,
            "it jumped"
        );
        TickInput::new(Pedals::PARKED)
    });
    assert!(
        matches!(rejoins(&log)[..], [tick] if tick >= 120),
        "{log:?}"
    );
}

#[test]
fn a_knocked_opponent_leaves_a_reset_volume_at_once_and_still_drives_every_lap() {
    let zone = Volume::prism(-1.0, 1.0, &[[-40.0, -5.0], [-20.0, -5.0], [-30.0, 9.0]]);
    let mut race = unwatched(ground().reset_volume("car_reset", zone, 3.0), &[8.0]);
    hold(&mut race, Pedals::NONE, 420);
    assert_eq!(
        returns(&put(
            &mut race,
            0,
            Placement::new(Vec3::x() * -30.0, 0.0),
            0.0
        )),
        [0]
    );
    assert!(
        (race.cars()[0].car().origin() - race.route().unwrap().checkpoint(1).position).norm() < 0.1
    );

    hold(&mut race, Pedals::NONE, 3600);
    let laps = race.cars()[0].course().lap_times();
    assert!(
        matches!(laps, [first, _, _] if *first > LAP / 8.0 + 2.0),
        "{laps:?}"
    );
}

#[test]
fn ramming_an_opponent_knocks_it_off_and_earns_a_hit() {
    let mut race = circle_race(ground(), &plain_setup(), &[3.0]);
    hold(
        &mut race,
        Pedals {
            boost: true,
            ..Pedals::PARKED
        },
        240,
    );
    let ahead = on_circle(10.0 + 3.0 * 0.15);
    let left = rccars_physics::UP.cross(&crate::heading(ahead.yaw));
    put(
        &mut race,
        0,
        Placement::facing(ahead.position + left * 1.2, -left),
        8.0,
    );
    let turbo = race.cars()[0].car().turbo();

    let log = hold(&mut race, Pedals::NONE, 60);
    let touch = ticks_of(&log, |event| {
        matches!(event, Event::CarsTouched { cars: [0, 1], .. })
    })[0];
    assert_eq!(
        ticks_of(&log, |event| *event == Event::KnockedOff { car: 1 }),
        [touch]
    );
    assert_eq!(
        ticks_of(&log, |event| matches!(event, Event::Hit { car: 0, .. })),
        [touch + 29],
        "{log:?}"
    );
    let refill = race.cars()[0].car().tuning().turbo_refill;
    assert!((race.cars()[0].car().turbo() - turbo - refill - 5.0).abs() < 0.05);
    assert_eq!(race.cars()[0].player().unwrap().hits(), 1);
}

#[test]
fn a_later_finisher_drops_into_the_table() {
    let mut race = circle_race(
        ground(),
        &RaceSetup {
            laps: 1,
            ..plain_setup()
        },
        &[5.0],
    );
    hold(&mut race, Pedals::PARKED, 60);
    for _ in 0..4 {
        apply(&mut race, Command::SkipToCheckpoint { player: 0 });
    }
    put(&mut race, 0, Placement::new(Vec3::x() * -30.0, 0.0), 0.0);
    hold(&mut race, Pedals::NONE, 600);
    let second = race.standings().nth(1).unwrap();
    assert_eq!(
        (second.car, second.finished, second.time),
        (1, false, race.clock())
    );

    hold(&mut race, Pedals::NONE, 1200);
    let second = race.standings().nth(1).unwrap();
    assert!(second.finished);
    assert!((second.time - (LAP + 2.0 - 2.88) / 5.0).abs() < 0.1);
}

#[test]
fn a_championship_lead_is_known_in_full_at_the_finish_line() {
    let setup = RaceSetup {
        mode: crate::Mode::Championship,
        laps: 1,
        ..plain_setup()
    };
    let mut race = circle_race(ground(), &setup, &[2.0]);
    while race.phase() < crate::Phase::Finished {
        drive(&mut race, 1);
    }
    let finish = crate::career::Finish::of(&race, 0, Default::default()).unwrap();
    assert!(!race.cars()[1].course().is_finished());
    hold(&mut race, Pedals::NONE, 120 * crate::TICKS_PER_SECOND);
    let second = race.cars()[1].course().finish_time().unwrap();
    assert_eq!(finish.lead, Some(second - finish.time.value));
}

#[test]
fn an_opponent_that_has_braked_after_its_finish_does_not_move_when_hit() {
    let mut race = circle_race(
        ground(),
        &RaceSetup {
            laps: 1,
            ..plain_setup()
        },
        &[9.0],
    );
    put(&mut race, 0, Placement::new(Vec3::x() * -30.0, 0.0), 0.0);
    while !race.cars()[1].course().is_finished() {
        hold(&mut race, Pedals::PARKED, 1);
    }
    hold(&mut race, Pedals::PARKED, 180);
    let pose = race.cars()[1].car().pose();
    put(
        &mut race,
        0,
        Placement::facing(pose.translation.vector - Vec3::x(), Vec3::x()),
        6.0,
    );
    let log = hold(&mut race, Pedals::NONE, 60);
    assert!(
        log.iter()
            .any(|(_, event)| matches!(event, Event::CarsTouched { .. }))
    );
    assert_eq!(race.cars()[1].car().pose(), pose);
    assert_eq!(race.cars()[1].car().speed(), 0.0);
}
