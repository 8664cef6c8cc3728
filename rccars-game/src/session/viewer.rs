//! The replay viewer: time, speed, the car to follow and the camera.

use gilrs::Button;
use rccars_fx::camera::CameraMode;
use rccars_fx::draw::{Frame, Rect, WHITE};
use rccars_fx::ui::{Align, Painter, Placement, Screen};
use rccars_fx::{msgid, tr};
use rccars_sim::replay::RaceSource;
use rccars_sim::{RaceTime, Seats, TICKS_PER_SECOND, seconds_in};
use winit::keyboard::KeyCode;

use super::Session;
use super::legend::{self, KEY_CAP, LEFT, LegendEntry, PLATE, TEXT, WIDTH};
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

const LEGEND: &[LegendEntry] = &[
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
];
const MENU_LEGEND: &[LegendEntry] = &[(msgid!("Menu"), &[KeyCode::Escape], &[Button::Start])];
/// For a replay from the command line, which Esc ends.
const QUIT_LEGEND: &[LegendEntry] = &[
    (msgid!("Quit"), &[KeyCode::Escape], &[]),
    (msgid!("Menu"), &[], &[Button::Start]),
];

/// What a key or a button does in the viewer.
#[derive(Clone, Copy, Debug)]
enum Action {
    Pause,
    /// Left and right seek, and up and down change the speed.
    Move(Move),
    StepFrames(i32),
    SeekStart,
    SeekEnd,
    NextCamera,
    ChangeCar(isize),
    PhotoMode,
    ToggleHud,
}

impl Action {
    fn of_key(key: KeyCode) -> Option<Self> {
        Some(match key {
            KeyCode::Space => Self::Pause,
            KeyCode::Comma => Self::StepFrames(-1),
            KeyCode::Period => Self::StepFrames(1),
            KeyCode::Home => Self::SeekStart,
            KeyCode::End => Self::SeekEnd,
            KeyCode::KeyC => Self::NextCamera,
            KeyCode::KeyQ => Self::ChangeCar(-1),
            KeyCode::KeyE | KeyCode::Tab => Self::ChangeCar(1),
            KeyCode::KeyF => Self::PhotoMode,
            KeyCode::KeyH => Self::ToggleHud,
            _ => match Move::of_key(key)? {
                Move::Accept | Move::Back => return None,
                direction => Self::Move(direction),
            },
        })
    }

    fn of_button(button: Button) -> Option<Self> {
        Some(match button {
            Button::South => Self::Pause,
            Button::North => Self::NextCamera,
            Button::LeftTrigger => Self::ChangeCar(-1),
            Button::RightTrigger => Self::ChangeCar(1),
            Button::West => Self::PhotoMode,
            Button::Select => Self::ToggleHud,
            _ => return None,
        })
    }

    /// Whether a held key does it again and again.
    fn repeats(self) -> bool {
        matches!(
            self,
            Self::StepFrames(_) | Self::Move(Move::Left | Move::Right)
        )
    }
}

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

    /// Follows the mouse. While it drags on the time bar, returns its place there, from 0 to 1.
    fn drag(&mut self, input: &Input) -> Option<f32> {
        if let Input::PointerMoved(pixel) = *input {
            self.pointer = self.placement.to_units(pixel);
        } else {
            let [x, y] = self.pointer;
            let is_on_bar = (LEFT..LEFT + WIDTH).contains(&x) && y >= STRIP.y && !self.hides_hud;
            self.is_dragging = *input == Input::MouseDown && is_on_bar;
        }
        let share = (self.pointer[0] - BAR.x) / BAR.width;
        self.is_dragging.then_some(share.clamp(0.0, 1.0))
    }

    /// The playback speed, as a multiple of real time.
    pub(super) fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }
}

impl Session {
    /// Handles the viewer's controls, and returns whether it used `input`. A gamepad's directions
    /// repeat, so they come through [`apply_viewer_move`](Self::apply_viewer_move) instead.
    pub(crate) fn handle_viewer_input(&mut self, input: &Input, pressed: Option<Button>) -> bool {
        let Some(viewer) = &mut self.viewer else {
            return false;
        };
        let is_mouse = matches!(
            input,
            Input::PointerMoved(_) | Input::MouseDown | Input::MouseUp
        );
        if is_mouse || pressed.is_some() || matches!(input, Input::KeyDown { .. }) {
            viewer.idle = 0.0;
        }
        if is_mouse {
            if let Some(share) = viewer.drag(input) {
                self.seek((share * self.length() as f32).round() as u32);
            }
            return true;
        }
        let action = match *input {
            Input::KeyDown { key, is_repeat, .. } => {
                let action = Action::of_key(key);
                if is_repeat && !action.is_some_and(Action::repeats) {
                    return true;
                }
                action
            }
            _ => pressed.and_then(Action::of_button),
        };
        if let Some(action) = action {
            self.apply_action(action);
        }
        action.is_some()
    }

    fn apply_action(&mut self, action: Action) {
        let is_over = self.is_over();
        let Some(viewer) = &mut self.viewer else {
            return;
        };
        match action {
            Action::Pause if is_over => _ = self.restart(),
            Action::Pause => self.is_paused = !self.is_paused,
            Action::Move(step) => self.apply_viewer_move(step),
            Action::StepFrames(count) => self.step_frame(count),
            Action::SeekStart => self.seek(0),
            Action::SeekEnd => self.seek(u32::MAX),
            Action::NextCamera => viewer.camera = viewer.camera.next_in(CameraMode::ALL),
            Action::ChangeCar(step) => self.watch_next(step),
            Action::PhotoMode => self.enter_photo_mode(),
            Action::ToggleHud => viewer.hides_hud = !viewer.hides_hud,
        }
    }

    /// Left and right seek, and up and down change the speed.
    pub(crate) fn apply_viewer_move(&mut self, step: Move) {
        let now = self.race().ticks();
        if self.is_held() {
            return;
        }
        let Some(viewer) = &mut self.viewer else {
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

    pub(crate) fn draw_viewer(
        &mut self,
        has_menus: bool,
        held: &Held,
        state: &State,
        frame: &mut Frame,
    ) {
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
            let way_out = if has_menus { MENU_LEGEND } else { QUIT_LEGEND };
            legend::draw(
                painter,
                &[LEGEND, way_out].concat(),
                STRIP.y - 4.0,
                held,
                state,
            );
        }

        draw_time_bar(painter, race.ticks() as f32 / length.max(1) as f32);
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
            self.update_presentation();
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

/// `share` is how much of the replay has been played, from 0 to 1.
fn draw_time_bar(painter: &mut Painter, share: f32) {
    let played = Rect {
        width: BAR.width * share,
        ..BAR
    };
    let knob = Rect::centred([BAR.x + played.width, BAR.centre()[1]], [12.0; 2]);
    painter.rounded(STRIP, 10.0, PLATE);
    painter.rounded(BAR, 3.0, [255, 255, 255, 60]);
    painter.rounded(played, 3.0, KEY_CAP);
    painter.rounded(knob, 6.0, WHITE);
}
