mod added_car;
mod added_track;
mod attract;
mod medals;
mod mods;
#[cfg(feature = "online")]
mod online;
mod replays_and_photos;
mod results;
mod split_screen;
mod views;

use std::ffi::OsString;
use std::path::Path;

use rccars_formats::catalog::CarModel;
use rccars_sim::career::RecordKind;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::{Ending, Replay};
use rccars_sim::{Difficulty, Event, Phase, Race, TICKS_PER_SECOND};
use tempfile::TempDir;
use winit::keyboard::KeyCode::{ArrowDown, ArrowUp, Enter, Escape};

use super::*;
use crate::content::Content;
use crate::store::Hint;
use crate::testing::{self, key_down};

/// A little over a tick, so that each update makes at least one.
const FRAME: Duration = Duration::from_micros(16_667);

/// In degrees.
fn vertical_fov(camera: rccars_fx::draw::Camera) -> f32 {
    2.0 * camera.half_extent(4.0 / 3.0)[1].atan().to_degrees()
}

struct Play {
    game: Game,
    folder: TempDir,
}

impl Play {
    fn start(arguments: &str) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), testing::content(), arguments)
    }

    /// In the main menu of a game whose one track is small, and so quick to load and to lap.
    fn in_yard() -> Self {
        let content = Content::with_mods(
            rccars_demo::proving_ground(),
            &[],
            Default::default(),
            Some("english"),
        );
        Self::start_in(tempfile::tempdir().unwrap(), content.unwrap(), "--no-sound")
    }

    fn restart(self) -> Self {
        let content = self.game.state.content.clone();
        self.start_again(content, "--no-sound")
    }

    /// Ends the game, and starts it again with the same user folder.
    fn start_again(mut self, content: Content, arguments: &str) -> Self {
        self.game.shut_down();
        Self::start_in(self.folder, content, arguments)
    }

    fn start_in(folder: TempDir, content: Content, arguments: &str) -> Self {
        let cli = Cli::read(
            format!("rccars-game {arguments}")
                .split_whitespace()
                .map(OsString::from),
        )
        .unwrap();
        let mut play = Self {
            game: Game::new(cli, testing::state_with(content, &folder), || None).unwrap(),
            folder,
        };
        play.finish_loading();
        play
    }

    /// What a start would find if the game were killed once its writes are through.
    fn saved(&self) -> State {
        self.game.state.saver.flush();
        testing::state_with(self.game.state.content.clone(), &self.folder)
    }

    fn finish_loading(&mut self) {
        while self.game.is_loading() {
            std::thread::sleep(Duration::from_millis(2));
            self.game.update(Duration::ZERO);
        }
    }

    fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.game.handle(&key_down(key));
            self.game.handle(&Input::KeyUp(key));
            self.finish_loading();
        }
    }

    fn menu(&self) -> &Menu {
        self.game.mode.menu().unwrap_or(&self.game.main_menu)
    }

    /// Moves the focus to the item of this name.
    #[track_caller]
    fn focus(&mut self, label: &str, down: fn(&mut Self)) {
        for _ in 0..20 {
            if self.menu().focused() == label {
                return;
            }
            down(self);
        }
        panic!("there is no {label:?} in:\n{}", self.menu().text());
    }

    #[track_caller]
    fn use_by_keys(&mut self, label: &str, keys: &[KeyCode]) {
        self.focus(label, |play| play.tap(&[ArrowDown]));
        self.tap(keys);
    }

    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.use_by_keys(label, &[Enter]);
    }

    fn frame(&mut self) -> Frame {
        let mut frame = Frame::default();
        frame.begin([800, 600]);
        self.game.draw(&mut frame);
        frame
    }

    fn camera(&mut self, view: usize) -> rccars_fx::draw::Camera {
        self.frame().views()[view].camera
    }

    fn hold(&mut self, key: KeyCode, seconds: u32) {
        self.game.handle(&key_down(key));
        self.wait(seconds);
        self.game.handle(&Input::KeyUp(key));
    }

    fn wait(&mut self, seconds: u32) {
        (0..seconds * TICKS_PER_SECOND).for_each(|_| self.game.update(FRAME));
    }

    fn press(&mut self, button: Button) {
        for value in [1.0, 0.0] {
            self.game
                .handle(&Input::Pad(0, PadInput::Button(button, value)));
            self.game.update(FRAME);
        }
    }

    /// Drives well with a gamepad until `is_done`.
    fn drive_until(&mut self, is_done: impl Fn(&Race) -> bool) {
        self.game.state.options.controls.dead_zone.0 = 0;
        let mut driver = RacingDriver::for_race(self.race(), Skill::EXPERT).unwrap();
        let side = if self.race().setup().is_mirrored {
            1.0
        } else {
            -1.0
        };
        while !is_done(self.race()) {
            assert!(self.race().time() < 900.0, "the driver is stuck");
            let pedals = driver.drive(self.race(), 0);
            let buttons = [
                (Button::RightTrigger2, pedals.throttle),
                (Button::LeftTrigger2, pedals.brake),
                (Button::West, pedals.boost.into()),
                (Button::North, pedals.reset.into()),
            ];
            for input in buttons
                .map(|(button, value)| PadInput::Button(button, value))
                .into_iter()
                .chain([PadInput::Stick(0, side * pedals.steer)])
            {
                self.game.held.note(&Input::Pad(0, input));
            }
            self.game.read_controls();
            self.game.update(FRAME);
        }
        self.game.held = Held::default();
    }

    /// The sounds of the race that can be heard, each with its position.
    fn heard(&self) -> Vec<(String, f64)> {
        let session = self
            .game
            .mode
            .session()
            .filter(|_| self.game.is_race_running());
        session
            .into_iter()
            .flat_map(Session::voices)
            .map(|voice| (voice.clip.name().to_owned(), voice.position))
            .collect()
    }

    fn advice(&self) -> Option<String> {
        self.game
            .mode
            .session()?
            .advice(0, &self.game.held, &self.game.state)
    }

    fn race(&self) -> &Race {
        self.game.mode.session().unwrap().race()
    }
}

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
    let (setup, car) = (play.race().setup(), &play.race().cars()[0]);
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
    assert!(play.race().phase() == Phase::Racing && play.race().cars()[0].car().speed() < 0.1);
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
        let is_lighter = play.game.lighten_picture();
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

#[test]
fn a_dropped_folder_that_is_no_install_changes_nothing() {
    let mut play = Play::start("");
    play.game.handle(&Input::Dropped(play.folder.path().into()));
    assert!(
        play.game
            .state
            .notices
            .all()
            .contains("is not an RC Cars install")
    );
    assert_eq!(play.game.state.options.game_folder, Path::new(""));
}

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

#[test]
fn a_dropped_install_is_played_and_remembered() {
    let (mut play, install) = (Play::start("--opponents off"), tempfile::tempdir().unwrap());
    for scene in ["RCCarsDB/stone.sb", "RCCarsDB/urban_2.sb"] {
        crate::store::save(&install.path().join(scene), &[]).unwrap();
    }
    play.game
        .handle(&Input::Dropped(install.path().join("RCCarsDB")));
    assert!(matches!(play.game.mode, Mode::Menu));
    assert!(play.game.has_menus);
    assert_eq!(play.game.state.track().id.name(), "urban_2");
    assert_eq!(play.saved().options.game_folder, install.path());

    // Options, Game folder, The built-in game.
    play.tap(&[ArrowUp, ArrowUp, ArrowUp, Enter, ArrowUp, ArrowUp, Enter]);
    play.tap(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp, Enter]);
    assert!(play.game.state.content.is_demo());
    let mut options = play.saved().options;
    assert_eq!(options.game_folder, install.path());
    let content = install::open_at_start(&Cli::default(), &mut options, &mut Default::default());
    assert!(content.unwrap().is_demo());
}

#[test]
fn a_chosen_folder_that_is_gone_is_named_and_stays_in_the_options() {
    let gone = tempfile::tempdir().unwrap().path().join("unplugged");
    let mut options = crate::store::Options {
        game_folder: gone.clone(),
        ..Default::default()
    };
    let mut notices = crate::notices::Notices::default();
    install::open_at_start(&Cli::default(), &mut options, &mut notices).unwrap();
    assert_eq!(options.game_folder, gone);
    assert!(
        notices
            .all()
            .starts_with(&format!("{} is not", gone.display()))
    );
}
