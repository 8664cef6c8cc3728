//! The replay viewer, photo mode, kept replays and dropped files.

use std::fs;

use winit::keyboard::KeyCode::{ArrowLeft, ArrowRight, KeyC, KeyE, KeyF, KeyH, Space};

use super::*;

/// In the main menu after a race of one lap. Also returns that lap's time.
fn after_a_race() -> (Play, f32) {
    let mut play = Play::in_yard();
    play.game.state.profile_mut().choice.laps = 1;
    play.tap(&[Enter, Enter]);
    play.drive_until(|race| race.phase() == Phase::Results);
    let lap = play.race().cars()[0].course().best_lap().unwrap();
    play.tap(&[Escape, Escape]);
    play.game.state.notices = Default::default();
    (play, lap)
}

fn watching() -> Play {
    let (mut play, _) = after_a_race();
    play.choose("Replays");
    play.choose("Watch last race");
    play
}

#[test]
fn the_viewer_does_not_promise_a_menu_where_escape_quits() {
    let mut play = watching();
    play.tap(&[Space]);
    let mut legend = |has_menus| {
        play.game.has_menus = has_menus;
        let frame = play.frame();
        Vec::from_iter(frame.canvas.quads().iter().map(|quad| quad.uvs))
    };
    let [menu, quit] = [true, false].map(&mut legend);
    let changed = menu.iter().zip(&quit).filter(|(menu, quit)| menu != quit);
    assert_eq!(changed.count(), "Quit".len());
}

#[test]
fn the_viewer_pauses_seeks_and_changes_speed() {
    let mut play = watching();
    let ticks_after = |play: &mut Play, keys: &[KeyCode]| {
        play.tap(keys);
        play.wait(1);
        play.race().ticks()
    };
    assert_eq!(ticks_after(&mut play, &[]), 60);
    assert_eq!(
        ticks_after(&mut play, &[Space, ArrowRight, ArrowRight]),
        660
    );
    assert_eq!(ticks_after(&mut play, &[ArrowLeft, KeyCode::Comma]), 359);
    assert_eq!(ticks_after(&mut play, &[Space, ArrowDown, ArrowDown]), 374);
    assert_eq!(ticks_after(&mut play, &[ArrowUp; 4]), 614);

    let length = ticks_after(&mut play, &[KeyCode::End]);
    play.frame();
    for input in [
        Input::PointerMoved([400.0, 579.0]),
        Input::MouseDown,
        Input::MouseUp,
    ] {
        play.game.handle(&input);
    }
    assert_eq!(play.race().ticks(), length.div_ceil(2));
}

#[test]
fn the_viewer_films_any_car_and_hides_the_hud() {
    let mut play = watching();
    play.tap(&[ArrowRight, ArrowRight, Space]);
    assert!(play.frame().views()[0].focus.is_some());
    // From the TV cameras past the orbit to the chase camera, and on to an opponent.
    play.tap(&[KeyC, KeyC, KeyE]);
    assert_eq!(play.frame().views()[0].focus, None);
    assert_eq!(*play.game.mode.session().unwrap().seats, [1]);
    let opponent = play.race().cars()[1].car().origin();
    assert!((play.camera(0).eye.coords - opponent).norm() < 3.0);

    let with_hud = play.frame().canvas.quads().len();
    play.tap(&[KeyH]);
    assert!(play.frame().canvas.quads().len() < with_hud / 5);
}

#[test]
fn a_photo_is_taken_from_a_free_camera_with_nothing_over_it() {
    let mut play = watching();
    play.tap(&[ArrowRight, KeyC, KeyC]);
    play.frame();
    play.tap(&[KeyF]);
    let ticks = play.race().ticks();
    let before = play.camera(0);
    play.hold(KeyE, 1);
    play.hold(KeyCode::KeyX, 1);
    let after = play.camera(0);
    assert!((after.eye.y - before.eye.y - 1.5).abs() < 0.05);
    assert!((vertical_fov(before) / vertical_fov(after) - 2.5).abs() < 0.05);
    let focus = play.frame().views()[0].focus.unwrap();
    play.hold(KeyCode::KeyR, 1);
    assert!((focus / play.frame().views()[0].focus.unwrap() - 2.5).abs() < 0.05);
    assert_eq!(play.race().ticks(), ticks);

    play.tap(&[KeyH]);
    let bare = play.frame().canvas.quads().len();
    play.tap(&[KeyH]);
    play.game.state.notices.inform("A notice".to_owned());
    assert!(play.frame().canvas.quads().len() > bare);
    play.tap(&[Enter]);
    assert!(play.game.requests.screenshot);
    assert_eq!(play.frame().canvas.quads().len(), bare);

    play.tap(&[Escape]);
    play.wait(1);
    assert!(play.race().ticks() > ticks);
}

#[test]
fn pictures_that_are_saved_in_one_instant_all_stay() {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = (0..20)
        .map(|number| crate::store::save_new(folder.path(), "png", &[number]).unwrap())
        .collect();
    for (number, path) in (0..).zip(paths) {
        assert_eq!(fs::read(path).unwrap(), [number]);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 20);
}

#[test]
fn a_kept_replay_outlasts_later_races_until_it_is_deleted() {
    let (mut play, _) = after_a_race();
    let folder = play.game.state.folders.replays();
    let kept = || {
        Vec::from_iter(
            replays::kept(&folder)
                .iter()
                .map(|(_, path)| replays::read(path).unwrap().is_finished()),
        )
    };
    play.choose("Replays");
    play.use_by_keys("Keep last race", &[Enter, Enter, Escape]);
    assert_eq!(kept(), [true]);

    play.use_by_keys("Quick race", &[Enter, Enter]);
    play.wait(1);
    play.tap(&[Escape, ArrowUp, Enter, Escape]);
    play.choose("Replays");
    play.choose("Keep last race");
    assert_eq!(kept().len(), 2);

    // The older one is listed second. Enter alone must not delete it.
    play.tap(&[ArrowDown, ArrowDown, Enter]);
    play.use_by_keys("Delete", &[Enter, Enter]);
    assert_eq!(kept().len(), 2);
    play.tap(&[Enter, ArrowUp, Enter]);
    assert_eq!(kept(), [false]);
    assert_eq!(*play.menu().screen(), Screen::Replays);
}

#[test]
fn a_friends_replay_or_ghost_is_raced_and_a_bad_one_says_why_not() {
    let (friend, lap) = after_a_race();
    let replay = fs::read(friend.game.state.saves.last_replay()).unwrap();
    let mut play = Play::in_yard();
    let files = tempfile::tempdir().unwrap();
    let drop_file = |play: &mut Play, name: &str, bytes: &[u8]| {
        fs::write(files.path().join(name), bytes).unwrap();
        play.game.state.notices = Default::default();
        play.game.handle(&Input::Dropped(files.path().join(name)));
        play.finish_loading();
        play.game.state.notices.all()
    };
    assert!(
        drop_file(&mut play, "a.rcreplay", &replay[..replay.len() / 2])
            .starts_with("This file is damaged")
    );
    assert_eq!(
        drop_file(&mut play, "a.rcghost", b"hello"),
        "This file is neither a ghost nor a replay."
    );

    assert_eq!(drop_file(&mut play, "Ann.RCREPLAY", &replay), "");
    play.choose("Race its best lap");
    let ghost = play.race().setup().challengers[0].clone();
    assert_eq!(ghost.lap_time(), lap);
    play.wait(5);
    assert!(drop_file(&mut play, "b.rcghost", &ghost.to_bytes()).starts_with("Finish or leave"));
    play.tap(&[Escape, ArrowUp, Enter]);
    drop_file(&mut play, "b.rcghost", &ghost.to_bytes());
    assert_eq!(play.race().setup().challengers[0], ghost);

    // Where nothing can be dropped, the file goes among the kept replays.
    play.tap(&[Escape, ArrowUp, Enter, Escape]);
    crate::store::save(
        &play.game.state.folders.replays().join("b.rcghost"),
        &ghost.to_bytes(),
    )
    .unwrap();
    play.game.show_screens([Screen::Replays]);
    play.tap(&[ArrowDown, ArrowDown, Enter]);
    play.choose("Race this ghost");
    assert_eq!(play.race().setup().challengers, [ghost]);

    let mut other_game = Play::start("--no-sound");
    drop_file(&mut other_game, "c.rcreplay", &replay);
    other_game.choose("Watch replay");
    let state = &other_game.game.state;
    let title = state
        .content
        .track_title(&rccars_formats::catalog::TrackId::new("beach_1").unwrap());
    assert!(
        state
            .notices
            .all()
            .contains(&format!("another version of the track {title}."))
    );
}

#[test]
fn a_lap_against_a_friend_is_kept_as_a_ghost_only_in_a_game_with_menus() {
    let (friend, _) = after_a_race();
    for (arguments, is_kept) in [("--no-sound", true), ("--no-sound -l beach_1", false)] {
        let content = friend.game.state.content.clone();
        let mut play = Play::start_in(tempfile::tempdir().unwrap(), content, arguments);
        play.game.race_file(&friend.game.state.saves.last_replay());
        play.finish_loading();
        assert_eq!(play.race().setup().challengers.len(), 1);
        play.drive_until(|race| race.cars()[0].course().best_lap().is_some());
        play.wait(1);
        play.game.state.saver.flush();
        let mut files = walkdir::WalkDir::new(&play.folder).into_iter().flatten();
        assert_eq!(files.any(|file| replays::is_ghost(file.path())), is_kept);
    }
}

#[test]
fn a_friend_can_be_raced_on_a_closed_track_with_a_notice_and_for_no_record() {
    let (friend, _) = after_a_race();
    let keys = b"Section Keys \"Track1\"\nIsOpened(int) = 0\nAccessCash(int) = 500\nEnd\n";
    let closing = testing::folder_with(&[("Scripts/championship.ini", keys)]);
    for is_closed in [false, true] {
        let mods = Vec::from_iter(is_closed.then(|| closing.path().to_owned()));
        let yard = friend.game.state.content.unmodded.clone();
        let content = Content::with_mods(yard, &mods, Default::default(), None).unwrap();
        let mut play = Play::start_in(tempfile::tempdir().unwrap(), content, "--no-sound");
        play.game.race_file(&friend.game.state.saves.last_replay());
        play.finish_loading();
        assert_eq!(
            play.game
                .state
                .notices
                .all()
                .contains("You have not opened this track yet"),
            is_closed
        );
        play.drive_until(|race| race.cars()[0].course().best_lap().is_some());
        let saved = play.saved();
        let record = saved.profile().record(&saved.track().id, RecordKind::Lap);
        assert_eq!(record.is_none(), is_closed);
    }
}

#[test]
fn the_command_line_starts_a_race_against_a_file_in_the_car_that_it_names() {
    let (friend, lap) = after_a_race();
    let start = |file: &Path| {
        let cli = Cli {
            ghost: Some(file.to_owned()),
            car: Some(CarModel::Hummer.into()),
            no_sound: true,
            ..Cli::default()
        };
        Game::new(cli, friend.saved(), || None)
    };
    let missing = start(Path::new("gone.rcghost")).err().unwrap();
    assert!(missing.to_string().contains("gone.rcghost"));

    let game = start(&friend.game.state.saves.last_replay()).unwrap();
    let mut play = Play {
        game,
        folder: friend.folder,
    };
    play.finish_loading();
    let setup = play.race().setup();
    assert_eq!(setup.challengers[0].lap_time(), lap);
    assert_eq!(setup.players[0].model, CarModel::Hummer);
}
