//! Tests of the whole game without a window. [`Play`] presses its keys and looks at its state.

mod added_car;
mod added_track;
mod attract;
mod game_folder;
mod hints;
mod medals;
mod mods;
#[cfg(feature = "online")]
mod online;
mod racing;
mod replays_and_photos;
mod results;
mod sound;
mod split_screen;
mod views;

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use rccars_formats::catalog::CarModel;
use rccars_fx::draw::Frame;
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

    /// Lets the other threads work, with the race standing still, until `is_done`.
    fn idle_until(&mut self, is_done: impl Fn(&Game) -> bool) {
        let began = Instant::now();
        while !is_done(&self.game) {
            assert!(
                began.elapsed().as_secs() < 300,
                "{}",
                self.game.state.notices.all()
            );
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
        for _ in 0..seconds * TICKS_PER_SECOND {
            self.game.update(FRAME);
        }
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
                self.game.held.apply(&Input::Pad(0, input));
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
