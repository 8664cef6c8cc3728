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

/// The left, top, right and bottom of each quad that is drawn with these options, in pixels.
fn boxes(play: &mut Play, has_hints: bool, has_times: bool) -> Vec<[f32; 4]> {
    play.game.state.options.hints.on = has_hints;
    play.game.state.options.cockpit.times = has_times;
    play.game.update(Duration::ZERO);
    let frame = play.frame();
    let corners = frame.canvas.quads().iter().map(|quad| quad.corners);
    corners
        .map(|[[left, top], _, [right, bottom], _]| [left, top, right, bottom])
        .collect()
}

#[test]
fn the_card_of_the_controls_leaves_the_gaps_and_the_lap_times_free() {
    for more_players in 0..3 {
        let mut play = Play::in_yard();
        play.choose("Split screen");
        play.use_by_keys("Players", &vec![KeyCode::ArrowRight; more_players]);
        play.choose("Opponents");
        play.choose("Race");
        play.wait(6);
        let bare = boxes(&mut play, false, false);
        let [card, times] = [[true, false], [false, true]].map(|[has_hints, has_times]| {
            let mut added = boxes(&mut play, has_hints, has_times);
            added.retain(|area| !bare.contains(area));
            assert!(added.len() > 20);
            added
        });
        for [left, top, right, bottom] in card {
            let covered = times.iter().find(|other| {
                other[0] < right && left < other[2] && other[1] < bottom && top < other[3]
            });
            assert_eq!(covered, None, "with {} players", 2 + more_players);
        }
    }
}

#[test]
fn back_to_the_track_returns_only_the_chosen_one_of_two_players() {
    for (player, keys) in [&[ArrowDown, Enter][..], &[ArrowDown, ArrowDown, Enter]]
        .into_iter()
        .enumerate()
    {
        let mut play = Play::start("");
        play.tap(&[ArrowDown, ArrowDown, ArrowDown, Enter, Enter]);
        play.wait(5);
        play.tap(&[Escape]);
        play.tap(keys);
        play.game.update(FRAME);
        let returned = play
            .race()
            .events()
            .iter()
            .filter_map(|event| match *event {
                Event::Returned { car, .. } => Some(car),
                _ => None,
            });
        assert_eq!(returned.collect::<Vec<_>>(), [player]);
    }
}

#[test]
fn two_players_each_get_a_view_and_their_own_keys() {
    let mut play = Play::start("");
    play.tap(&[ArrowDown, ArrowDown, ArrowDown, Enter, Enter]);
    play.game.handle(&key_down(KeyCode::KeyW));
    play.wait(6);
    assert_eq!(
        [0, 1].map(|player| play.race().cars()[player].car().speed() > 1.0),
        [false, true]
    );
    let mut frame = Frame::default();
    frame.begin([800, 600]);
    play.game.draw(&mut frame);
    assert_eq!(frame.views().len(), 2);
}
