use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;

use super::*;
use crate::fixture::{circle_assets, install_with_opponents};
use crate::math::flat_distance;
use crate::replay::{Ending, Fidelity, Playback, RaceSource, Replay};
use crate::{MAX_PLAYERS, Phase, PlayerSetup, Seats};

const SPEEDS: [f32; 5] = [4.0, 4.5, 5.0, 5.5, 6.0];

/// One lap of eight players, who leave the opponents no room.
fn largest_race() -> Race {
    let player = |index| PlayerSetup::new(CarModel::ALL[index % 3]);
    let setup = RaceSetup {
        players: (0..MAX_PLAYERS).map(player).collect(),
        laps: 1,
        ..plain_setup()
    };
    circle_race(ground(), &setup, &SPEEDS)
}

#[test]
fn eight_players_start_apart_all_finish_and_are_replayed() {
    let race = largest_race();
    assert_eq!(
        (race.cars().len(), &*race.cars()[7].driver().name),
        (8, "Player 8")
    );
    for (index, car) in race.cars().iter().enumerate() {
        for other in &race.cars()[..index] {
            assert!(
                flat_distance(car.car().origin(), other.car().origin()) > 0.7,
                "car {index}"
            );
        }
    }

    let mut drivers = vec![RacingDriver::for_race(&race, Skill::EXPERT).unwrap(); MAX_PLAYERS];
    let mut source = RaceSource::from(race);
    while source.race().phase() != Phase::Results {
        assert!(source.race().clock() < 120.0, "a driver is stuck");
        let mut input = TickInput::default();
        for (player, driver) in drivers.iter_mut().enumerate() {
            input.set_pedals(player, driver.drive(source.race(), player));
        }
        source.step(&input);
    }
    let race = source.race();
    assert!(
        race.cars()[..MAX_PLAYERS]
            .iter()
            .all(|car| car.course().is_finished())
    );

    let replay = Replay::from_bytes(&source.recording().unwrap().to_bytes()).unwrap();
    let mut playback = Playback::on_track(
        &install_with_opponents(&SPEEDS),
        &Scenes::default(),
        circle_assets(ground()),
        replay,
        &mut Warnings::new(),
    )
    .unwrap();
    playback.seek(u32::MAX);
    assert_eq!(
        (playback.fidelity(), Ending::of(playback.race())),
        (Fidelity::Simulated, Ending::of(race))
    );
}

#[test]
fn each_view_follows_the_car_of_its_seat() {
    let race = largest_race();
    assert_eq!(*Seats::local(&race), [0, 1, 2, 3]);
    let seats = Seats::new(&race, &[4, 1]).unwrap();
    assert_eq!(seats.views(), 2);
    assert_ne!(race.camera(4, 1.0), race.camera(1, 1.0));
    assert_eq!(
        [0, 1].map(|view| seats.camera(&race, view, 1.0)),
        [4, 1].map(|car| race.camera(car, 1.0))
    );

    let nobody = Seats::new(&race, &[]).unwrap();
    assert_eq!(
        (nobody.views(), nobody.camera(&race, 0, 1.0)),
        (1, race.assets().overview())
    );
}

#[test]
fn impossible_seats_are_refused() {
    let race = largest_race();
    for (cars, refusal) in [
        (
            &[0, 1, 2, 3, 4][..],
            "one machine has at most 4 seats, not 5",
        ),
        (&[8], "no player drives car 8"),
        (&[13], "no player drives car 13"),
        (&[2, 5, 2], "car 2 has two seats"),
    ] {
        assert_eq!(Seats::new(&race, cars).unwrap_err().to_string(), refusal);
    }
}
