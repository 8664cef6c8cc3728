//! From a window's events to the game's inputs.

use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, KeyLocation, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::input::Input;

/// What a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// The most notches that one event counts for.
const MAX_NOTCHES: f32 = 10.0;
/// A pointer at rest must move this many pixels to count, which a shaking desk does not give it.
const POINTER_SLACK: f32 = 3.0;

#[derive(Debug, Default)]
pub(super) struct InputTranslator {
    /// In pixels of the window.
    pointer: Option<[f32; 2]>,
    motion: Motion,
    /// What has been scrolled short of a whole notch.
    notches: f32,
}

#[derive(Clone, Copy, Debug, Default)]
enum Motion {
    /// The next position says only where the pointer is, not that it has moved. Desktops send one
    /// when a window opens, moves or gets the focus under a resting pointer.
    #[default]
    Unplaced,
    RestingAt([f32; 2]),
    Moving,
}

impl InputTranslator {
    /// Gives `emit` the inputs that `event` amounts to.
    pub(super) fn translate(&mut self, event: WindowEvent, mut emit: impl FnMut(Input)) {
        match event {
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } => {
                if let (Motion::Moving, Some(pointer)) = (self.motion, self.pointer) {
                    self.motion = Motion::RestingAt(pointer);
                }
                if let Some(input) = key_input(&event, is_synthetic) {
                    if cfg!(windows)
                        && let Some(release) = other_shift_release(&input)
                    {
                        emit(release);
                    }
                    emit(input);
                }
            }
            WindowEvent::CursorEntered { .. }
            | WindowEvent::Focused(_)
            | WindowEvent::Moved(_)
            | WindowEvent::Resized(_) => self.motion = Motion::Unplaced,
            WindowEvent::CursorMoved { position, .. } => {
                let position = position.into();
                if self.move_pointer(position) {
                    emit(Input::PointerMoved(position));
                }
            }
            WindowEvent::MouseInput { button, state, .. } => match (button, state) {
                (MouseButton::Left, ElementState::Pressed) => {
                    if let Some(pointer) = self.pointer {
                        emit(Input::PointerMoved(pointer));
                    }
                    emit(Input::MouseDown);
                }
                (MouseButton::Left, ElementState::Released) => emit(Input::MouseUp),
                (MouseButton::Right | MouseButton::Back, ElementState::Pressed) => {
                    emit(Input::MouseBack)
                }
                _ => {}
            },
            WindowEvent::MouseWheel { delta, .. } => {
                let whole = self.scroll(delta);
                for _ in 0..whole.abs() as u32 {
                    emit(Input::Wheel(whole.signum()));
                }
            }
            WindowEvent::DroppedFile(path) => emit(Input::Dropped(path)),
            _ => {}
        }
    }

    /// Stores the pointer's position, and returns whether the player has really moved it.
    fn move_pointer(&mut self, to: [f32; 2]) -> bool {
        let is_elsewhere = self.pointer.replace(to) != Some(to);
        self.motion = match self.motion {
            Motion::Unplaced => Motion::RestingAt(to),
            Motion::RestingAt([x, y]) if (to[0] - x).hypot(to[1] - y) < POINTER_SLACK => {
                self.motion
            }
            _ => Motion::Moving,
        };
        is_elsewhere && matches!(self.motion, Motion::Moving)
    }

    /// The whole notches that `delta` completes. Fine wheels and touchpads send fractions.
    fn scroll(&mut self, delta: MouseScrollDelta) -> f32 {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        };
        if notches * self.notches < 0.0 {
            self.notches = 0.0;
        }
        self.notches += notches.clamp(-MAX_NOTCHES, MAX_NOTCHES);
        // The margin is for rounding: ten tenths may add up to a little less than 1.
        let whole = (self.notches * 1.001).trunc();
        self.notches -= whole;
        whole
    }
}

fn key_input(event: &KeyEvent, is_synthetic: bool) -> Option<Input> {
    let key = key_code(
        event.physical_key,
        &event.key_without_modifiers(),
        event.location,
    )?;
    Some(match event.state {
        // A key that was already down when the focus came was not pressed for us.
        ElementState::Pressed => Input::KeyDown {
            key,
            text: event.text.as_ref().and_then(|text| text.chars().next()),
            is_repeat: event.repeat || is_synthetic,
        },
        ElementState::Released => Input::KeyUp(key),
    })
}

/// When both Shifts are held, Windows reports only the release of the last, so that stands for both.
fn other_shift_release(input: &Input) -> Option<Input> {
    match input {
        Input::KeyUp(KeyCode::ShiftLeft) => Some(Input::KeyUp(KeyCode::ShiftRight)),
        Input::KeyUp(KeyCode::ShiftRight) => Some(Input::KeyUp(KeyCode::ShiftLeft)),
        _ => None,
    }
}

/// The code of a key. Keys go by position, except for the command keys that desktops let people
/// swap, which follow the desktop's setting.
fn key_code(position: PhysicalKey, meaning: &Key, location: KeyLocation) -> Option<KeyCode> {
    Some(match (meaning, location, position) {
        (Key::Named(NamedKey::Escape), ..) => KeyCode::Escape,
        (Key::Named(NamedKey::CapsLock), ..) => KeyCode::CapsLock,
        (Key::Named(NamedKey::Backspace), ..) => KeyCode::Backspace,
        (Key::Named(NamedKey::Enter), KeyLocation::Standard, _) => KeyCode::Enter,
        (Key::Named(NamedKey::Alt), KeyLocation::Left, _) => KeyCode::AltLeft,
        (Key::Named(NamedKey::Alt), KeyLocation::Right, _) => KeyCode::AltRight,
        (Key::Named(NamedKey::Super), KeyLocation::Left, _) => KeyCode::SuperLeft,
        (Key::Named(NamedKey::Super), KeyLocation::Right, _) => KeyCode::SuperRight,
        (_, _, PhysicalKey::Code(code)) => code,
        (_, _, PhysicalKey::Unidentified(_)) => return None,
    })
}

#[cfg(test)]
mod tests {
    use winit::event::{DeviceId, TouchPhase};

    use super::*;

    fn inputs_of(events: impl IntoIterator<Item = WindowEvent>) -> Vec<Input> {
        let mut translator = InputTranslator::default();
        let mut inputs = Vec::new();
        for event in events {
            translator.translate(event, |input| inputs.push(input));
        }
        inputs
    }

    fn pointer_at(x: f32) -> WindowEvent {
        WindowEvent::CursorMoved {
            device_id: DeviceId::dummy(),
            position: [x, 9.0].into(),
        }
    }

    #[test]
    fn a_resting_pointer_points_at_nothing_until_it_moves_or_clicks() {
        let resting = [
            pointer_at(50.0),
            pointer_at(51.0),
            WindowEvent::Moved([0, 0].into()),
            pointer_at(80.0),
        ];
        let then = |event| inputs_of(resting.iter().cloned().chain([event]));
        assert_eq!(then(pointer_at(81.0)), []);
        assert_eq!(then(pointer_at(90.0)), [Input::PointerMoved([90.0, 9.0])]);
        let click = WindowEvent::MouseInput {
            device_id: DeviceId::dummy(),
            state: ElementState::Pressed,
            button: MouseButton::Left,
        };
        assert_eq!(
            then(click),
            [Input::PointerMoved([80.0, 9.0]), Input::MouseDown]
        );
    }

    #[test]
    fn fine_wheels_and_touchpads_add_up_to_notches() {
        let scroll = |delta, count| {
            let event = WindowEvent::MouseWheel {
                device_id: DeviceId::dummy(),
                delta,
                phase: TouchPhase::Moved,
            };
            inputs_of(vec![event; count])
        };
        assert_eq!(
            scroll(MouseScrollDelta::LineDelta(0.0, 0.125), 16),
            vec![Input::Wheel(1.0); 2]
        );
        assert_eq!(
            scroll(MouseScrollDelta::LineDelta(0.0, -1.0), 3),
            vec![Input::Wheel(-1.0); 3]
        );
        assert_eq!(
            scroll(MouseScrollDelta::PixelDelta([0.0, -5.0].into()), 8),
            [Input::Wheel(-1.0)]
        );
    }

    #[test]
    fn the_one_release_that_windows_sends_for_both_shifts_lets_go_of_both() {
        for last in [KeyCode::ShiftLeft, KeyCode::ShiftRight] {
            let mut held = crate::input::Held::default();
            let release = Input::KeyUp(last);
            let presses = [KeyCode::ShiftLeft, KeyCode::ShiftRight].map(crate::testing::key_down);
            let other = other_shift_release(&release).unwrap();
            for input in presses.into_iter().chain([other, release]) {
                held.apply(&input);
            }
            assert!(!held.shift());
        }
    }

    #[test]
    fn swapped_command_keys_go_by_meaning_and_the_rest_by_position() {
        let cases = [
            (
                KeyCode::CapsLock,
                Key::Named(NamedKey::Escape),
                KeyLocation::Standard,
                KeyCode::Escape,
            ),
            (
                KeyCode::Escape,
                Key::Named(NamedKey::CapsLock),
                KeyLocation::Standard,
                KeyCode::CapsLock,
            ),
            (
                KeyCode::SuperLeft,
                Key::Named(NamedKey::Alt),
                KeyLocation::Left,
                KeyCode::AltLeft,
            ),
            (
                KeyCode::NumpadEnter,
                Key::Named(NamedKey::Enter),
                KeyLocation::Numpad,
                KeyCode::NumpadEnter,
            ),
            (
                KeyCode::Numpad8,
                Key::Named(NamedKey::ArrowUp),
                KeyLocation::Numpad,
                KeyCode::Numpad8,
            ),
            (
                KeyCode::KeyW,
                Key::Character("z".into()),
                KeyLocation::Standard,
                KeyCode::KeyW,
            ),
        ];
        for (position, meaning, location, expected) in cases {
            assert_eq!(
                key_code(position.into(), &meaning, location),
                Some(expected)
            );
        }
    }
}
