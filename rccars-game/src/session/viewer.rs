//! The replay viewer: time, speed, the car to follow and the camera.

use gilrs::Button;
use rccars_fx::camera::CameraMode;
use rccars_fx::draw::{Frame, Rect, WHITE};
use rccars_fx::ui::{Align, Placement, Screen};
use rccars_fx::{msgid, tr};
use rccars_sim::replay::RaceSource;
use rccars_sim::{RaceTime, Seats, TICKS_PER_SECOND, seconds_in};
use winit::keyboard::KeyCode;

use super::Session;
use super::legend::{self, Entry, KEY_CAP, LEFT, PLATE, TEXT, WIDTH};
use crate::input::{Held, Input, Move};
use crate::state::State;
use crate::words;

const SPEEDS: [f32; 6] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0];
const REAL_TIME: usize = 3;
/// How far one press of left or right seeks, in ticks.
const SKIP: i32 = 5 * TICKS_PER_SECOND as i32;
/// While the replay plays, the list of controls stays this long after the last input, in seconds.
const LEGEND_SECONDS: f32 = 8.0;
const STRIP: Rect = Rect::new(LEFT, 546.0, WIDTH, 46.0);
const BAR: Rect = Rect::new(LEFT + 14.0, 576.0, WIDTH - 28.0, 6.0);

const LEGEND: &[Entry] = &[
    (msgid!("Pause"), &[KeyCode::Space], &[Button::South]),
    (
        msgid!("Seek"),
        &[KeyCode::ArrowLeft, KeyCode::ArrowRight],
        &[Button::DPadLeft, Button::DPadRight],
    ),
    (
        msgid!("Playback speed"),
        &[KeyCode::ArrowDown, KeyCode::ArrowUp],
        &[Button::DPadDown, Button::DPadUp],
    ),
    (msgid!("One frame"), &[KeyCode::Comma, KeyCode::Period], &[]),
    (msgid!("Camera"), &[KeyCode::KeyC], &[Button::North]),
    (
        msgid!("Car"),
        &[KeyCode::KeyQ, KeyCode::KeyE],
        &[Button::LeftTrigger, Button::RightTrigger],
    ),
    (msgid!("Photo mode"), &[KeyCode::KeyF], &[Button::West]),
    (msgid!("HUD"), &[KeyCode::KeyH], &[Button::Select]),
    (msgid!("Menu"), &[KeyCode::Escape], &[Button::Start]),
];

#[derive(Debug)]
pub(super) struct Viewer {
    pub(super) camera: CameraMode,
    pub(super) hides_hud: bool,
    /// An index into [`SPEEDS`].
    speed: usize,
    /// The seats that the replay began with, which may be a split screen.
    first_seats: Seats,
    /// Seconds since the last input.
    idle: f32,
    /// The placement of the time bar.
    placement: Placement,
    /// The pointer's position, in the units of `placement`.
    pointer: [f32; 2],
    is_dragging: bool,
}

impl Viewer {
    pub(super) fn new(seats: &Seats) -> Self {
        Self {
            camera: CameraMode::Tv,
            hides_hud: false,
            speed: REAL_TIME,
            first_seats: seats.clone(),
            idle: 0.0,
            placement: Screen::new(Rect::new(0.0, 0.0, 800.0, 600.0)).centred(),
            pointer: [0.0; 2],
            is_dragging: false,
        }
    }

    /// The playback speed, as a multiple of real time.
    pub(super) fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }
}

impl Session {
    /// Handles the viewer's controls, and returns whether it used `input`. A gamepad's directions
    /// repeat, so they come through [`move_as_viewer`](Self::move_as_viewer) instead.
    pub(crate) fn handle_as_viewer(&mut self, input: &Input, pressed: Option<Button>) -> bool {
        let length = self.length();
        let Some(viewer) = &mut self.viewer else {
            return false;
        };
        let mut key = None;
        match *input {
            Input::KeyDown {
                key: down,
                is_repeat,
                ..
            } => {
                viewer.idle = 0.0;
                match (down, Move::of_key(down)) {
                    (KeyCode::Comma, _) => self.step_frame(-1),
                    (KeyCode::Period, _) => self.step_frame(1),
                    (_, Some(step @ (Move::Left | Move::Right))) => self.move_as_viewer(step),
                    _ if is_repeat => {}
                    (KeyCode::Tab, _) => key = Some(KeyCode::KeyE),
                    (_, Some(step @ (Move::Up | Move::Down))) => self.move_as_viewer(step),
                    _ => key = Some(down),
                }
                if key.is_none() {
                    return true;
                }
            }
            Input::PointerMoved(_) | Input::MouseDown | Input::MouseUp => {
                viewer.idle = 0.0;
                if let Input::PointerMoved(pixel) = *input {
                    viewer.pointer = viewer.placement.to_units(pixel);
                } else {
                    let [x, y] = viewer.pointer;
                    let is_on_bar =
                        (LEFT..LEFT + WIDTH).contains(&x) && y >= STRIP.y && !viewer.hides_hud;
                    viewer.is_dragging = *input == Input::MouseDown && is_on_bar;
                }
                if viewer.is_dragging {
                    let share = (viewer.pointer[0] - BAR.x) / BAR.width;
                    self.seek((share * length as f32).round() as u32);
                }
                return true;
            }
            _ if pressed.is_some() => viewer.idle = 0.0,
            _ => return false,
        }
        self.press_as_viewer(key, pressed)
    }

    fn press_as_viewer(&mut self, key: Option<KeyCode>, button: Option<Button>) -> bool {
        let is_over = self.is_over();
        let Some(viewer) = &mut self.viewer else {
            return false;
        };
        match (key, button) {
            (Some(KeyCode::Space), _) | (_, Some(Button::South)) if is_over => _ = self.restart(),
            (Some(KeyCode::Space), _) | (_, Some(Button::South)) => self.is_paused ^= true,
            (Some(KeyCode::Home), _) => self.seek(0),
            (Some(KeyCode::End), _) => self.seek(u32::MAX),
            (Some(KeyCode::KeyC), _) | (_, Some(Button::North)) => {
                viewer.camera = viewer.camera.next_in(CameraMode::ALL)
            }
            (Some(KeyCode::KeyQ), _) | (_, Some(Button::LeftTrigger)) => self.watch_next(-1),
            (Some(KeyCode::KeyE), _) | (_, Some(Button::RightTrigger)) => self.watch_next(1),
            (Some(KeyCode::KeyF), _) | (_, Some(Button::West)) => self.enter_photo_mode(),
            (Some(KeyCode::KeyH), _) | (_, Some(Button::Select)) => viewer.hides_hud ^= true,
            _ => return false,
        }
        true
    }

    /// Left and right seek, and up and down change the speed.
    pub(crate) fn move_as_viewer(&mut self, step: Move) {
        let now = self.race().ticks();
        let is_held = self.is_held();
        let Some(viewer) = self.viewer.as_mut().filter(|_| !is_held) else {
            return;
        };
        viewer.idle = 0.0;
        match step {
            Move::Left => self.seek(now.saturating_add_signed(-SKIP)),
            Move::Right => self.seek(now.saturating_add_signed(SKIP)),
            Move::Down => viewer.speed = viewer.speed.saturating_sub(1),
            Move::Up => viewer.speed = (viewer.speed + 1).min(SPEEDS.len() - 1),
            Move::Accept | Move::Back => {}
        }
    }

    /// Advances the timer that hides the list of controls.
    pub(crate) fn advance_viewer(&mut self, seconds: f32) {
        if let Some(viewer) = &mut self.viewer {
            viewer.idle += seconds;
        }
    }

    pub(crate) fn draw_viewer(&mut self, held: &Held, state: &State, frame: &mut Frame) {
        let is_still = self.is_paused || self.is_over();
        let length = self.length();
        let race = self.source.race();
        let Some(viewer) = self.viewer.as_mut().filter(|viewer| !viewer.hides_hud) else {
            return;
        };
        viewer.placement = Screen::new(frame.area()).pinned(Align::Centre, Align::End);
        let kit = &state.content.kit;
        let painter = &mut kit.painter(&mut frame.canvas, viewer.placement);
        if is_still || viewer.idle < LEGEND_SECONDS {
            legend::draw(painter, LEGEND, STRIP.y - 4.0, held, state);
        }

        painter.rounded(STRIP, 10.0, PLATE);
        let played = BAR.width * race.ticks() as f32 / length.max(1) as f32;
        painter.rounded(BAR, 3.0, [255, 255, 255, 60]);
        painter.rounded(
            Rect {
                width: played,
                ..BAR
            },
            3.0,
            KEY_CAP,
        );
        painter.rounded(
            Rect::centred([BAR.x + played, BAR.centre()[1]], [12.0; 2]),
            6.0,
            WHITE,
        );

        let cell = |from: f32, to: f32| {
            Rect::new(
                BAR.x + from * BAR.width,
                STRIP.y + 4.0,
                (to - from) * BAR.width,
                22.0,
            )
        };
        let [now, end] = [race.ticks(), length].map(|ticks| RaceTime(seconds_in(ticks)));
        painter.label(format_args!("{now} / {end}"), cell(0.0, 0.32), TEXT);
        let pace = match viewer.speed() {
            _ if race.ticks() >= length => tr!(state, "End of the replay").to_owned(),
            _ if is_still => tr!(state, "Pause").to_owned(),
            speed if speed < 1.0 => format!("1/{}x", 1.0 / speed),
            speed => format!("{speed}x"),
        };
        painter.label(pace, cell(0.34, 0.6), TEXT.aligned(Align::Centre));
        let name = match *self.seats {
            [car] => kit.driver_name(race.cars()[car].driver()),
            _ => tr!(state, "Split screen"),
        };
        let camera = words::camera_name(state.catalogue(), viewer.camera);
        painter.label(
            format_args!("{name}, {camera}"),
            cell(0.62, 1.0),
            TEXT.aligned(Align::End),
        );
    }

    /// Goes to this many ticks from the start of a replay, or to its end.
    pub(super) fn seek(&mut self, ticks: u32) {
        let ticks = ticks.min(self.length());
        if let RaceSource::Replay(playback) = &mut self.source
            && playback.race().ticks() != ticks
        {
            playback.seek(ticks);
            self.tell_listeners();
        }
    }

    fn step_frame(&mut self, by: i32) {
        self.is_paused = true;
        self.seek(self.race().ticks().saturating_add_signed(by));
    }

    /// The replay's length in ticks, or 0 for a live race.
    fn length(&self) -> u32 {
        self.source
            .playback()
            .map_or(0, |playback| playback.replay().ending().ticks)
    }

    /// Switches to the next or the previous car. The split screen is among the choices if the race
    /// had one.
    fn watch_next(&mut self, step: isize) {
        let race = self.race();
        let split = self
            .viewer
            .iter()
            .map(|viewer| viewer.first_seats.clone())
            .filter(|seats| seats.len() > 1);
        let cars = (0..race.cars().len()).filter_map(|car| Seats::following(race, car).ok());
        let mut choices: Vec<_> = split.chain(cars).collect();
        if let Some(index) = choices.iter().position(|seats| *seats == self.seats) {
            let next = (index as isize + step).rem_euclid(choices.len() as isize);
            self.set_seats(choices.swap_remove(next as usize));
        }
    }
}
