//! Driving, pausing, and the keys that change a race.

use super::*;

#[test]
fn the_keys_of_a_direct_race_change_it() {
    let mut play = Play::start("-l beach_1");
    let setup = play.race().setup();
    assert_eq!(
        (setup.laps, setup.opponents, setup.players[0].model),
        (3, Some(Difficulty::Normal), CarModel::Overkill)
    );

    play.tap(&[KeyCode::KeyU]);
    play.wait(1);
    play.tap(&[
        KeyCode::KeyL,
        KeyCode::KeyO,
        KeyCode::KeyO,
        KeyCode::Digit3,
        KeyCode::F2,
    ]);
    let setup = play.race().setup();
    let car = &play.race().cars()[0];
    assert_eq!(
        (setup.track.as_str(), setup.laps, setup.opponents),
        ("beach_2", 5, None)
    );
    assert_eq!((car.model(), car.upgrades().tyres), (CarModel::Hummer, 1));

    play.tap(&[Escape]);
    assert!(matches!(play.game.requests.exit, Some(Ok(()))));
}

#[test]
fn a_track_that_fails_to_load_leaves_the_present_one() {
    let mut play = Play::start("--opponents off");
    play.game.state.content.install = play
        .game
        .state
        .content
        .install
        .clone()
        .without("RCCarsDB/urban_1.sb");
    play.tap(&[KeyCode::F9]);
    assert_eq!(play.race().setup().track, "beach_1");
    assert!(play.game.state.notices.all().contains("urban_1"));
}

#[test]
fn the_keys_of_a_developer_need_the_flag() {
    for (arguments, is_developer) in [("--opponents off", false), ("--opponents off -dev", true)] {
        let mut play = Play::start(arguments);
        play.wait(5);
        play.tap(&[KeyCode::KeyN]);
        play.wait(1);
        assert_eq!(
            play.race().cars()[0].course().last_passed().is_some(),
            is_developer
        );
        play.tap(&[KeyCode::F11]);
        assert_eq!(play.game.requests.exit.is_some(), is_developer);
    }
}

#[test]
fn losing_focus_stops_the_clock_and_lets_go_of_the_throttle() {
    let mut play = Play::start("--opponents off");
    play.game.handle(&key_down(KeyCode::KeyW));
    play.game.handle(&Input::FocusLost);
    play.wait(1);
    assert_eq!(play.race().ticks(), 0);
    play.tap(&[KeyCode::KeyP]);
    play.wait(6);
    assert_eq!(play.race().phase(), Phase::Racing);
    assert!(play.race().cars()[0].car().speed() < 0.1);
}

#[test]
fn a_race_that_loaded_while_the_focus_was_lost_waits_for_the_player() {
    let mut play = Play::start("");
    play.tap(&[Enter]);
    play.game.handle(&key_down(Enter));
    play.game.handle(&Input::FocusLost);
    play.finish_loading();
    play.wait(1);
    assert_eq!(play.race().ticks(), 0);
    play.tap(&[Escape]);
    play.wait(1);
    assert!(play.race().ticks() > 0);
}

#[test]
fn what_closes_the_pause_menu_does_not_make_the_car_jump() {
    let mut play = Play::start("");
    play.tap(&[Enter, Enter]);
    let south = Input::Pad(0, PadInput::Button(Button::South, 1.0));
    for accept in [key_down(KeyCode::Space), south] {
        play.tap(&[Escape]);
        play.game.handle(&accept);
        let jumps = |game: &Game| game.held.pedals(&game.state.options.controls, 0, 1).jump;
        assert!(play.game.shows_bare_race());
        assert!(!jumps(&play.game));
    }
}

#[test]
fn running_out_of_graphics_memory_lowers_the_saved_options_while_it_can() {
    let mut play = Play::start("");
    let picture = &mut play.game.state.options.picture;
    (picture.render_scale.0, picture.antialiasing.0) = (200, 8);
    let steps = [(); 3].map(|()| {
        let is_lighter = play.game.reduce_graphics_memory();
        let saved = play.saved().options.picture;
        (is_lighter, saved.render_scale.0, saved.antialiasing.0)
    });
    assert_eq!(steps, [(true, 100, 8), (true, 100, 1), (false, 100, 1)]);
}

#[test]
fn the_same_keys_give_the_same_race_at_any_frame_rate() {
    let endings = [30, 60, 144, 240].map(|rate| {
        let mut play = Play::start("-l beach_1");
        let wall_time = |frame: u32| Duration::from_secs(1) * frame / rate;
        for frame in 0..8 * rate {
            if frame == 5 * rate {
                play.game.handle(&key_down(KeyCode::KeyW));
            }
            play.game.update(wall_time(frame + 1) - wall_time(frame));
        }
        Ending::of(play.race())
    });
    assert_eq!(endings[0].ticks, 8 * TICKS_PER_SECOND);
    assert!(endings.iter().all(|ending| *ending == endings[0]));
}

#[test]
fn no_key_restarts_or_changes_a_race_from_the_menus() {
    use KeyCode::{Digit2, F2, KeyL, KeyO, KeyU};
    let mut play = Play::start("");
    play.tap(&[Enter, Enter]);
    play.wait(5);
    let setup = play.race().setup().clone();
    play.tap(&[Digit2, KeyL, KeyU, KeyO, F2, Enter]);
    play.game
        .handle(&Input::Dropped(rccars_demo::DEMO_FOLDER.into()));
    play.wait(1);
    assert_eq!(*play.race().setup(), setup);
    assert_eq!(play.race().cars()[0].upgrades().booster, 0);
    assert!(play.race().clock() > 1.9);
}
