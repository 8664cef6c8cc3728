//! What is heard in menus and races.

use super::*;

#[test]
fn a_pause_silences_the_race_and_it_goes_on_from_where_it_was() {
    let mut play = Play::start("-l beach_1");
    play.wait(2);
    let before = play.heard();
    assert!(
        before.iter().any(|(name, _)| name == "noise1"),
        "{before:?}"
    );
    play.tap(&[KeyCode::KeyP]);
    play.wait(1);
    assert_eq!(play.heard(), []);
    play.tap(&[KeyCode::KeyP]);
    assert_eq!(play.heard(), before);
}

#[test]
fn menus_are_heard_unless_there_is_to_be_no_sound() {
    for (arguments, expected) in [
        ("", &["ButtonPress", "ChangeScreen"][..]),
        ("--no-sound", &[]),
    ] {
        let mut play = Play::start(arguments);
        play.tap(&[ArrowDown, Enter]);
        let names: Vec<_> = play
            .game
            .sound
            .menu_voices()
            .iter()
            .map(|voice| voice.clip.name())
            .collect();
        assert_eq!(names, expected);
        assert_eq!(play.game.sound.bank().is_none(), expected.is_empty());
    }
}
