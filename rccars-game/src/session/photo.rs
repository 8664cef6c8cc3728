//! Photo mode: the race stands still under a free camera.

use gilrs::Button;
use rccars_fx::camera::PhotoCamera;
use rccars_fx::draw::{Frame, Rect, Style};
use rccars_fx::ui::{Align, Screen};
use rccars_fx::{msgid, tr};
use winit::keyboard::KeyCode::{
    self, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyE, KeyQ, KeyR, KeyS, KeyT,
    KeyW, KeyX, KeyZ,
};

use super::Session;
use super::legend::{self, LEFT, LegendEntry, PLATE, TEXT, WIDTH};
use crate::input::{Bindings, Held, Input, STYLE_KEY};
use crate::state::State;

/// The camera's speed in m/s. Shift multiplies it by [`SHIFT_FACTOR`].
const TRAVEL_SPEED: f32 = 1.5;
const SHIFT_FACTOR: f32 = 4.0;
/// How fast the camera turns, in heights of the picture a second.
const TURN_SPEED: f32 = 0.8;
/// The factor by which a held key changes the zoom or the focus in a second.
const LENS_RATE: f32 = 2.5;
/// The zoom factor of one notch of the wheel.
const WHEEL_ZOOM: f32 = 1.12;

const ZOOM: ([KeyCode; 2], [Button; 2]) =
    ([KeyZ, KeyX], [Button::LeftTrigger, Button::RightTrigger]);
const FOCUS: ([KeyCode; 2], [Button; 2]) = ([KeyR, KeyT], [Button::West, Button::North]);
const HEIGHT: ([KeyCode; 2], [Button; 2]) =
    ([KeyQ, KeyE], [Button::LeftTrigger2, Button::RightTrigger2]);

const LEGEND: &[LegendEntry] = &[
    (
        msgid!("Save the photo"),
        &[KeyCode::Enter],
        &[Button::South],
    ),
    (
        msgid!("Move"),
        &[KeyW, KeyA, KeyS, KeyD],
        &[Button::LeftThumb],
    ),
    (msgid!("Height"), &HEIGHT.0, &HEIGHT.1),
    (
        msgid!("Turn"),
        &[ArrowLeft, ArrowRight, ArrowUp, ArrowDown],
        &[
            Button::DPadLeft,
            Button::DPadRight,
            Button::DPadUp,
            Button::DPadDown,
        ],
    ),
    (msgid!("Zoom"), &ZOOM.0, &ZOOM.1),
    (msgid!("Focus"), &FOCUS.0, &FOCUS.1),
    (msgid!("Autofocus"), &[KeyCode::KeyF], &[Button::RightThumb]),
    (msgid!("Style"), &[STYLE_KEY], &[]),
    (msgid!("Hide this"), &[KeyCode::KeyH], &[Button::Select]),
    (msgid!("Back"), &[KeyCode::Escape], &[Button::East]),
];

#[derive(Debug)]
pub(super) struct Photo {
    pub(super) camera: PhotoCamera,
    has_autofocus: bool,
    hides_legend: bool,
    /// The picture's height and the pointer's place, in pixels.
    height: f32,
    pointer: Option<[f32; 2]>,
    is_dragging: bool,
}

/// What photo mode cannot do by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PhotoRequest {
    Save,
    Leave,
}

impl Session {
    pub(crate) fn is_in_photo_mode(&self) -> bool {
        self.photo.is_some()
    }

    pub(crate) fn enter_photo_mode(&mut self) {
        let shot = self.presenter.shot(self.race(), 0, self.blend());
        self.photo = Some(Photo {
            camera: PhotoCamera::new(self.race(), shot),
            has_autofocus: true,
            hides_legend: false,
            height: 600.0,
            pointer: None,
            is_dragging: false,
        });
    }

    pub(crate) fn handle_photo_input(
        &mut self,
        input: &Input,
        pressed: Option<Button>,
    ) -> Option<PhotoRequest> {
        let photo = self.photo.as_mut()?;
        let mut key = input.pressed_key();
        match *input {
            Input::MouseBack => key = Some(KeyCode::Escape),
            Input::MouseDown | Input::MouseUp => photo.is_dragging = *input == Input::MouseDown,
            Input::PointerMoved([x, y]) => {
                if let Some([from_x, from_y]) = photo.pointer.replace([x, y])
                    && photo.is_dragging
                {
                    photo
                        .camera
                        .turn([x - from_x, from_y - y].map(|pixels| pixels / photo.height));
                }
            }
            Input::Wheel(notches) => photo.camera.zoom(WHEEL_ZOOM.powf(notches)),
            _ => {}
        }
        match (key, pressed) {
            (Some(KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Space), _)
            | (_, Some(Button::South)) => return Some(PhotoRequest::Save),
            (Some(KeyCode::Escape), _) | (_, Some(Button::East | Button::Start)) => {
                self.photo = None;
                self.presenter.options.cameras.photo = None;
                return Some(PhotoRequest::Leave);
            }
            (Some(KeyCode::KeyF), _) | (_, Some(Button::RightThumb)) => {
                photo.has_autofocus = true;
                photo.camera.set_focus(None);
            }
            (Some(KeyCode::KeyH), _) | (_, Some(Button::Select)) => {
                photo.hides_legend = !photo.hides_legend
            }
            _ => {}
        }
        None
    }

    /// Moves, turns, zooms and focuses the camera by what has been held for `seconds`.
    pub(crate) fn move_photo_camera(&mut self, held: &Held, bindings: &Bindings, seconds: f32) {
        let blend = self.blend();
        let race = self.source.race();
        let Some(photo) = &mut self.photo else { return };
        let two_way_axis = |(keys, buttons)| held.two_way_axis(keys, buttons);
        let [right, forward] = held.stick(bindings);
        let way = [
            forward + f32::from(held.axis(&[KeyW], &[KeyS])),
            right + f32::from(held.axis(&[KeyD], &[KeyA])),
            two_way_axis(HEIGHT),
        ];
        if way != [0.0; 3] {
            let speed = TRAVEL_SPEED * if held.shift() { SHIFT_FACTOR } else { 1.0 };
            photo
                .camera
                .travel(race, way.map(|share| share * speed * seconds));
        }
        let turn = [
            held.two_way_axis(
                [ArrowLeft, ArrowRight],
                [Button::DPadLeft, Button::DPadRight],
            ),
            held.two_way_axis([ArrowDown, ArrowUp], [Button::DPadDown, Button::DPadUp]),
        ];
        photo
            .camera
            .turn(turn.map(|share| share * TURN_SPEED * seconds));
        photo
            .camera
            .zoom(LENS_RATE.powf(two_way_axis(ZOOM) * seconds));
        if two_way_axis(FOCUS) != 0.0 {
            self.presenter.options.cameras.photo = Some(photo.camera);
            let focus = self.presenter.shot(race, 0, blend).focus;
            photo
                .camera
                .set_focus(Some(focus * LENS_RATE.powf(two_way_axis(FOCUS) * seconds)));
            photo.has_autofocus = false;
        }
    }

    /// Draws the list of controls and the focus distance. A saved photo has neither.
    pub(crate) fn draw_photo_mode(&mut self, held: &Held, state: &State, frame: &mut Frame) {
        let focus = format!(
            "{:.2}",
            self.presenter.shot(self.race(), 0, self.blend()).focus
        );
        let style = self.style(&state.options);
        let Some(photo) = &mut self.photo else { return };
        photo.height = frame.area().height;
        if photo.hides_legend {
            return;
        }
        let placement = Screen::new(frame.area()).pinned(Align::Centre, Align::End);
        let painter = &mut state.content.kit.painter(&mut frame.canvas, placement);
        let top = legend::draw(painter, LEGEND, 592.0, held, state);
        let words = match style {
            Style::Original => tr!(state, "The focus shows only in the enhanced style").to_owned(),
            Style::Enhanced if photo.has_autofocus => {
                tr!(state, "Autofocus at {metres} m", metres = focus).to_string()
            }
            Style::Enhanced => tr!(state, "Focus at {metres} m", metres = focus).to_string(),
        };
        let line = Rect::new(LEFT, top - 28.0, WIDTH, 24.0);
        let width = (painter.measure(&words, TEXT) + 24.0).min(WIDTH);
        painter.rounded(
            Rect::centred(line.centre(), [width, line.height]),
            10.0,
            PLATE,
        );
        painter.label(words, line, TEXT.aligned(Align::Centre));
    }
}
