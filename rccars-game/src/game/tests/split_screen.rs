//! Up to four players on one screen.

use super::*;

#[test]
fn four_players_share_the_keyboard_and_two_gamepads() {
    let mut play = Play::in_yard();
    play.choose("Split screen");
    play.use_by_keys("Players", &[KeyCode::ArrowLeft]);
    play.choose("Race");
    for (pad, value) in [(7, 0.0), (3, 1.0)] {
        play.game.handle(&Input::Pad(
            pad,
            PadInput::Button(Button::RightTrigger2, value),
        ));
    }
    play.hold(ArrowUp, 5);
    let has_throttle = [0, 1, 2, 3].map(|car| play.race().cars()[car].car().input().forward > 0.5);
    assert_eq!(has_throttle, [true, false, false, true]);
    assert_eq!(play.frame().views().len(), 4);
}

#[test]
fn the_others_have_thirty_seconds_after_the_winner_and_the_replay_is_split_too() {
    let mut play = Play::in_yard();
    play.choose("Split screen");
    play.use_by_keys("Goal", &[KeyCode::ArrowLeft, KeyCode::ArrowLeft]);
    play.choose("Opponents");
    play.choose("Race");
    assert!(play.race().cars().len() > 2);
    play.drive_until(|race| race.cars()[0].course().is_finished());
    assert!((play.race().time_left().unwrap() - 30.0).abs() < 0.1);
    play.wait(40);
    assert_eq!(play.race().phase(), Phase::Results);
    play.choose("Watch replay");
    assert_eq!(play.frame().views().len(), 2);
}
