//! The race behind the menus, and the demo.

use rccars_sim::Attract;

use super::*;

fn is_in_demo(play: &Play) -> bool {
    play.game.mode.session().is_some_and(Session::is_demo)
}

#[test]
fn the_demo_starts_after_three_idle_minutes_and_saves_nothing() {
    let mut play = Play::in_yard();
    let profile = play.saved().profile().clone();
    let idle = |play: &mut Play, seconds| {
        play.game.update(Duration::from_secs(seconds));
        play.finish_loading();
    };
    idle(&mut play, 179);
    play.tap(&[ArrowDown]);
    idle(&mut play, 179);
    assert!(!is_in_demo(&play));
    idle(&mut play, 1);
    assert!(is_in_demo(&play));
    assert!(play.race().setup().players.is_empty());

    play.tap(&[KeyCode::KeyP]);
    play.game.handle(&Input::FocusLost);
    play.wait(2);
    assert!(play.race().time() >= 2.0, "the demo has no pause");
    play.tap(&[Escape]);
    assert!(matches!(play.game.mode, Mode::Menu));
    assert_eq!(*play.menu().screen(), Screen::Main);
    assert_eq!(*play.saved().profile(), profile);
    assert_eq!(replays::latest(&play.game.state.saves.last_replay()), None);
}

#[test]
fn enter_or_the_end_of_its_time_takes_the_demo_to_its_next_track() {
    let mut play = Play::start("--no-sound");
    play.choose("Extras");
    play.tap(&[Enter]);
    let first = Attract::first_track(&play.game.state.content.install);
    assert_eq!(Some(play.race().assets().id()), first.as_ref());
    let next = play.race().attract().unwrap().next.clone();
    play.tap(&[Enter]);
    assert_eq!(*play.race().assets().id(), next);

    let attract = play.race().attract().unwrap().clone();
    while !play.game.is_loading() {
        assert!(play.race().time() <= attract.seconds);
        play.game.update(FRAME);
    }
    play.finish_loading();
    assert_eq!(*play.race().assets().id(), attract.next);
}

#[test]
fn the_main_menu_has_a_lit_car_until_a_gpu_can_afford_a_race() {
    let mut play = Play::in_yard();
    play.frame();
    play.idle_until(|game| !game.view.is_loading());
    let counts = |frame: Frame| [frame.views().len(), frame.insets().len()];
    assert_eq!(counts(play.frame()), [0, 1]);

    play.game.state.gpu.is_software = false;
    play.idle_until(|game| game.backdrop.session.is_some());
    assert_eq!(counts(play.frame()), [1, 0]);
    let before = play.camera(0).eye;
    play.wait(3);
    assert!((play.camera(0).eye - before).norm() > 1.0);
    assert_eq!(play.heard(), []);

    play.tap(&[Enter, Enter]);
    assert!(play.game.backdrop.session.is_none());
}
