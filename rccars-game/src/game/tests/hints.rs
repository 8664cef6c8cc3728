//! The card of the controls, and advice.

use super::*;

#[test]
fn a_player_who_gets_nowhere_is_told_the_reset_key_within_three_seconds() {
    let mut play = Play::start("--opponents off");
    play.game.state.options.hints.retire(Hint::Keyboard);
    let letters = |play: &mut Play| {
        let mut frame = Frame::default();
        frame.begin([800, 600]);
        play.game.draw(&mut frame);
        frame.canvas.quads().len()
    };
    play.wait(8);
    assert_eq!(play.advice(), None);
    let without_hint = letters(&mut play);
    // Locked wheels hold the car as a cliff would.
    play.game.handle(&key_down(KeyCode::KeyB));
    play.game.handle(&key_down(KeyCode::KeyW));
    play.wait(3);
    assert_eq!(play.advice().unwrap(), "Stuck? Press R to reset the car");
    assert!(letters(&mut play) >= without_hint + "Stuck?PressR".len());
    play.press(Button::Select);
    assert_eq!(play.advice().unwrap(), "Stuck? Press Y to reset the car");
    play.game.handle(&Input::KeyUp(KeyCode::KeyB));
    play.wait(2);
    assert_eq!(play.advice(), None);
}

#[test]
fn the_first_race_with_each_device_shows_its_controls() {
    let card = |play: &Play| play.game.mode.session().unwrap().card(0);
    let mut play = Play::start("--opponents off");
    play.wait(1);
    assert_eq!(card(&play), Some(Hint::Keyboard));
    play.wait(13);
    assert_eq!(card(&play), None);
    let mut play = play.start_again(testing::content(), "--opponents off");
    play.wait(1);
    assert_eq!(card(&play), None);
    play.press(Button::Select);
    assert_eq!(card(&play), Some(Hint::Gamepad));
}
