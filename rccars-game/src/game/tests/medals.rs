//! Medals, splits and the mirror.

use rccars_sim::{Medal, Medals};

use super::*;
use crate::game::results::best_of;

fn medals(play: &mut Play) -> Medals {
    let key = play.game.state.medal_key().unwrap();
    play.idle_until(|game| game.state.medals.of(&key).is_some());
    play.game.state.medals.of(&key).flatten().unwrap().clone()
}

#[test]
fn a_medal_run_has_that_medals_ghost_and_what_it_earns_is_saved() {
    let mut play = Play::in_yard();
    play.choose("Ghosts and medals");
    let medals = medals(&mut play);
    let line = format!(
        "Race for bronze: {}",
        rccars_sim::RaceTime(medals.time(Medal::Bronze))
    );
    assert!(play.menu().text().contains(&line));
    play.choose("Race for bronze");
    let ghost = play
        .race()
        .cars()
        .iter()
        .find(|car| car.is_challenger())
        .unwrap();
    assert_eq!(
        ghost.ghost().unwrap().lap_time(),
        medals.time(Medal::Bronze)
    );

    play.drive_until(|race| race.cars()[0].course().best_lap().is_some());
    let lap = play.race().cars()[0].course().best_lap().unwrap();
    let earned = medals.earned(lap);
    assert!(earned.is_some());
    assert!(play.game.state.notices.all().contains("New medal"));
    assert_eq!(best_of(&play.saved(), play.race(), 0).medal, earned);
}

#[test]
fn the_results_list_what_was_earned_and_the_next_race_has_the_splits_to_beat() {
    let mut play = Play::in_yard();
    play.tap(&[Enter]);
    play.use_by_keys("Laps", &[KeyCode::ArrowLeft, KeyCode::ArrowLeft]);
    play.choose("Race");
    assert_eq!(play.race().times(0).lap_to_beat, None);
    play.drive_until(|race| race.phase() == Phase::Results);
    let laps = play.race().cars()[0].course().lap_times().to_vec();
    assert_eq!(laps.len(), 1);
    let Mode::Racing(_, results) = &play.game.mode else {
        panic!("no race")
    };
    let awards = results.awards(&play.game.state);
    assert!(awards[0].medal.is_some());
    assert_eq!(
        [&awards[1].words, &awards[2].words],
        ["Lap record", "Race record"]
    );

    play.choose("Race again");
    assert_eq!(play.race().times(0).lap_to_beat, Some(laps[0]));
    let mut play = play.restart();
    play.tap(&[Enter, Enter]);
    assert!((play.race().times(0).lap_to_beat.unwrap() - laps[0]).abs() < 0.001);
}

#[test]
fn the_mirror_swaps_the_steering_and_has_its_own_records_and_ghosts() {
    let mut play = Play::in_yard();
    let track = play.game.state.track().id.clone();
    // How far the left key turns the car to its own left, in radians.
    let steering = |play: &mut Play| {
        play.wait(5);
        play.hold(ArrowUp, 1);
        let before = play.race().cars()[0].pose(1.0);
        play.hold(KeyCode::ArrowLeft, 1);
        (play.race().cars()[0].pose(1.0).rotation / before.rotation)
            .scaled_axis()
            .y
    };
    play.choose("Ghosts and medals");
    play.choose("Mirror");
    play.choose("Race");
    assert!(play.frame().is_mirrored);
    assert!(
        play.saved()
            .race(rccars_sim::Mode::Quick)
            .unwrap()
            .is_mirrored,
        "the next start has the switch as it is"
    );
    assert!(steering(&mut play) < -0.1);
    play.drive_until(|race| race.ghosts().count() == 1);
    let saved = play.saved();
    let has_lap = |id| saved.profile().record(id, RecordKind::Lap).is_some();
    assert_eq!(
        [&track, &crate::store::mirrored_id(&track)].map(has_lap),
        [false, true]
    );

    play.tap(&[Escape, ArrowUp, Enter]);
    play.choose("Mirror");
    play.choose("Race");
    assert_eq!(play.race().ghosts().count(), 0);
    assert_eq!(best_of(&saved, play.race(), 0), Default::default());
    assert!(steering(&mut play) > 0.1);

    play.tap(&[Escape, ArrowUp, Enter]);
    play.choose("Mirror");
    play.choose("Race");
    assert_eq!(play.race().ghosts().count(), 1);
    assert!(
        !play
            .game
            .state
            .race(rccars_sim::Mode::Championship)
            .unwrap()
            .is_mirrored
    );
}
