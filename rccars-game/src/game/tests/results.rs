//! Nothing that a player has earned is lost.

use rccars_formats::scene::Node;

use super::*;

fn replay_in(path: impl AsRef<Path>) -> Replay {
    Replay::from_bytes(&std::fs::read(path).unwrap()).unwrap()
}

fn ghost_times(play: &Play) -> Vec<f32> {
    play.race().ghosts().map(|ghost| ghost.lap_time()).collect()
}

#[test]
fn a_championship_result_is_saved_whole_at_the_finish_line_and_paid_once() {
    let mut play = Play::start("");
    let track = play.game.state.track().id.clone();
    // The best parts make sure of a prize.
    for car in play.game.state.profile_mut().cars.values_mut() {
        car.upgrades = rccars_physics::Upgrades::all(3);
    }
    play.tap(&[ArrowDown, Enter, Enter, Enter]);
    let cash = play.game.state.profile().cash;
    play.drive_until(|race| race.phase() == Phase::Finished);

    let saved = play.saved().profile().clone();
    let time = play.race().cars()[0].course().finish_time().unwrap();
    let record = saved.record(&track, RecordKind::Race(5)).unwrap();
    assert!((record.value - time).abs() < 0.001);
    assert!(saved.score > 0);
    assert_eq!(saved.cash, cash + saved.score);
    assert_eq!(saved.tracks[&track].races_finished, 1);
    assert!(replay_in(play.game.state.saves.last_replay()).is_finished());

    play.wait(10);
    play.tap(&[Enter]);
    let Screen::Prize { place, prize, .. } = *play.game.main_menu.screen() else {
        panic!("no prize")
    };
    assert_eq!(prize.total(), saved.score);
    assert_eq!(saved.tracks[&track].best_place, Some(place));
    assert_eq!(*play.saved().profile(), saved);
}

#[test]
fn race_again_keeps_the_record_and_the_replay() {
    let mut play = Play::start("");
    let track = play.game.state.track().id.clone();
    play.game.state.profile_mut().choice.laps = 1;
    play.tap(&[Enter, Enter]);
    play.drive_until(|race| race.phase() == Phase::Results);
    play.tap(&[KeyCode::Space]);
    play.wait(1);
    assert_eq!(play.race().phase(), Phase::Countdown);
    play.game.shut_down();
    assert!(
        play.saved()
            .profile()
            .record(&track, RecordKind::Race(1))
            .is_some()
    );
    let last = replays::latest(&play.game.state.saves.last_replay());
    assert!(replay_in(last.unwrap()).is_finished());
}

#[test]
fn no_recorded_finish_is_lost_to_a_later_race() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(format!("{name}.rcreplay"));
    let mut play = Play::start("--laps 1 --opponents off");
    play.game.cli.record = Some(file("race"));
    play.drive_until(|race| race.phase() == Phase::Results);
    play.tap(&[Escape]);
    let first = replay_in(file("race"));
    assert!(first.is_finished());

    let mut play = play.start_again(testing::content(), "--laps 1 --opponents off --car 2");
    play.game.cli.record = Some(file("race"));
    play.drive_until(|race| race.phase() == Phase::Finished);
    play.tap(&[KeyCode::KeyL]);
    play.wait(1);
    play.game.shut_down();
    for path in [file("race"), play.game.state.saves.last_replay()] {
        let second = replay_in(path);
        assert!(second.is_finished());
        assert_eq!(second.setup().players[0].model, CarModel::Buggy);
    }
    assert_eq!(replay_in(file("race-1")), first);
    assert_eq!(replay_in(file("race-unfinished")).setup().laps, 3);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_file_that_cannot_take_a_recording_fails_the_start() {
    let folder = testing::folder_with(&[
        ("notes.txt", b"mine"),
        ("game/RCCarsDB/stone.sb", b""),
        ("game/RCCars.pack", b""),
    ]);
    for name in ["notes.txt", "notes.txt/race", "game", "game/race.rcreplay"] {
        let cli = Cli {
            record: Some(folder.path().join(name)),
            ..Cli::default()
        };
        let error = Game::start(cli, Folders::new(Some(folder.path())))
            .err()
            .unwrap();
        assert!(
            format!("{error:#}").contains(name.split('/').next().unwrap()),
            "{error:#}"
        );
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_ghost_stays_with_its_rules_whatever_the_track_looks_like() {
    const GHOST_RACE: &[KeyCode] = &[ArrowDown, ArrowDown, Enter, Enter];
    let drive_a_lap = |play: &mut Play| {
        play.tap(GHOST_RACE);
        assert_eq!(ghost_times(play), [0.0; 0]);
        play.drive_until(|race| race.ghosts().count() == 1);
        ghost_times(play)
    };
    let ornament = testing::scene_mod(|scene| scene.root.children.push(Node::folder("ornament")));
    let grippy = testing::grip_mod(9);

    let mut play = Play::start_in(
        tempfile::tempdir().unwrap(),
        testing::modded(&[&ornament]),
        "",
    );
    let plain = drive_a_lap(&mut play);
    play = play.start_again(testing::modded(&[&grippy]), "");
    let modded = drive_a_lap(&mut play);
    assert_ne!(plain, modded);
    for (mods, expected) in [(&[][..], plain), (&[&grippy], modded)] {
        play = play.start_again(testing::modded(mods), "");
        play.tap(GHOST_RACE);
        assert_eq!(ghost_times(&play), expected);
    }
}

#[test]
fn a_mod_that_is_edited_while_the_game_runs_is_noticed_before_the_race() {
    let tyres = testing::content()
        .install
        .read("Settings/tires1.ini")
        .unwrap();
    let prizes = "Scripts/championship.ini";
    let edited = testing::folder_with(&[
        ("Settings/tires1.ini", &tyres),
        (prizes, &testing::content().install.read(prizes).unwrap()),
    ]);
    let mut play = Play::start_in(
        tempfile::tempdir().unwrap(),
        testing::modded(&[&edited]),
        "",
    );
    assert!(!play.game.state.saves.is_modded);
    let grippy = testing::grip_mod(10);
    let [from, to] = [&grippy, &edited].map(|folder| folder.path().join("Settings/tires1.ini"));
    std::fs::copy(from, to).unwrap();
    std::fs::write(edited.path().join(prizes), testing::no_prizes()).unwrap();
    play.tap(&[Enter, Enter]);
    assert!(play.game.state.saves.is_modded);
    let stages = play.game.state.content.rules.championship.stages();
    assert_eq!(stages[0].prizes, [0; 3]);
}

#[test]
fn a_renamed_player_keeps_the_careers_under_other_rules_too() {
    let rules = testing::folder_with(&[("Scripts/championship.ini", &testing::no_prizes())]);
    let folder = tempfile::tempdir().unwrap();
    let visit = |content: Content, change: &dyn Fn(&mut State)| {
        let mut state = testing::state_with(content, &folder);
        change(&mut state);
        state.save();
        state.saver.flush();
        Vec::from_iter(
            state
                .players
                .all()
                .map(|player| (player.profile.name.clone(), player.profile.cash)),
        )
    };
    let rename = |state: &mut State, name| {
        state
            .players
            .rename(name, folder.path(), &state.saver, &mut state.notices);
    };
    visit(testing::content(), &|state| state.profile_mut().cash = 11);
    visit(testing::modded(&[&rules]), &|state| {
        state.profile_mut().cash = 22
    });
    assert_eq!(
        visit(testing::content(), &|state| rename(state, "Żaneta")),
        [("Żaneta".into(), 11)]
    );
    assert_eq!(
        visit(testing::modded(&[&rules]), &|state| rename(state, "Яна")),
        [("Яна".into(), 22)]
    );
    assert_eq!(visit(testing::content(), &|_| {}), [("Яна".into(), 11)]);

    // Ann exists only under the mod, and must not be merged with another person.
    visit(testing::modded(&[&rules]), &|state| {
        let mut ann = state.profile().clone();
        ann.name = "Ann".into();
        state.players.add(ann, &mut state.notices);
    });
    assert_eq!(
        visit(testing::content(), &|state| rename(state, "ann")),
        [("Яна".into(), 11)]
    );
}

#[test]
fn a_ghost_lap_is_there_on_the_next_visit() {
    let mut play = Play::start("");
    play.tap(&[ArrowDown, ArrowDown, Enter, Enter]);
    assert_eq!(play.race().ghosts().count(), 0);
    play.drive_until(|race| race.ghosts().count() == 1);
    let lap = play.race().ghosts().next().unwrap().lap_time();
    play.tap(&[Escape, ArrowUp, Enter, Enter]);
    assert_eq!(
        (
            play.race().ticks(),
            play.race().ghosts().next().unwrap().lap_time()
        ),
        (0, lap)
    );
}

#[test]
fn the_last_race_is_saved_and_plays_to_the_same_end() {
    let mut play = Play::start("");
    play.tap(&[Enter, Enter]);
    play.drive_until(|race| race.clock() > 3.0);
    let ending = Ending::of(play.race());
    play.tap(&[Escape, ArrowUp, Enter, Escape]);
    let file = std::fs::read(play.game.state.saves.last_replay()).unwrap();
    assert_eq!(*Replay::from_bytes(&file).unwrap().ending(), ending);

    play.tap(&[
        ArrowUp, ArrowUp, ArrowUp, ArrowUp, ArrowUp, ArrowUp, Enter, Enter,
    ]);
    play.wait(9);
    assert_eq!(Ending::of(play.race()), ending);
    assert!(!play.game.is_race_running());
}
