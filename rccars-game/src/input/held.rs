//! What is being held down now.

use std::collections::{HashMap, HashSet};

use gilrs::Button;
use rccars_sim::Pedals;
use winit::keyboard::KeyCode;

use super::{Bindings, Control, Input, Move, PadInput, Scheme};

/// A button or stick this far over counts as pressed.
pub(super) const PRESSED: f32 = 0.5;
/// A direction that is held in a menu repeats after this delay, and then at this interval, in seconds.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_INTERVAL: f32 = 0.12;

#[derive(Debug, Default)]
struct Pad {
    id: usize,
    axes: HashMap<u32, f32>,
    buttons: HashMap<Button, f32>,
    stick: [f32; 2],
}

impl Pad {
    fn button(&self, button: Button) -> f32 {
        self.buttons.get(&button).copied().unwrap_or(0.0)
    }

    fn amount(&self, bindings: &Bindings, control: Control) -> f32 {
        let stick = match control {
            Control::Left => -self.stick[0],
            Control::Right => self.stick[0],
            _ => 0.0,
        };
        let axis = bindings.gamepad_axes.get(&control).map_or(0.0, |half| {
            let value = self.axes.get(&half.code).copied().unwrap_or(0.0);
            if half.negative { -value } else { value }
        });
        let raw = bindings
            .buttons(control)
            .iter()
            .map(|&button| self.button(button))
            .fold(stick.max(axis), f32::max);
        let dead_zone = bindings.dead_zone.0 as f32 / 100.0;
        ((raw - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
    }

    fn direction(&self) -> Option<Move> {
        let [right, up] = self.stick;
        let ways = [
            (Move::Up, Button::DPadUp, up),
            (Move::Down, Button::DPadDown, -up),
            (Move::Left, Button::DPadLeft, -right),
            (Move::Right, Button::DPadRight, right),
        ];
        ways.into_iter()
            .find(|&(_, button, stick)| self.button(button).max(stick) > PRESSED)
            .map(|(way, ..)| way)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Held {
    keys: HashSet<KeyCode>,
    /// The gamepads in the order in which they joined.
    pads: Vec<Pad>,
    /// The direction held on a pad, and the seconds until it repeats.
    repeating: Option<(Move, f32)>,
    /// Whether a gamepad has been used since the last key.
    is_pad_latest: bool,
}

/// The index, in the order of joining, of the gamepad that a seat of a split screen uses. Seats
/// without a half of the keyboard get theirs first.
pub(crate) fn pad_of_seat(seat: usize, seats: usize, pads: usize) -> Option<usize> {
    let first = if seats > 2 {
        seats.saturating_sub(pads).min(2)
    } else {
        0
    };
    seat.checked_sub(first).filter(|&order| order < pads)
}

impl Held {
    /// Updates the state with `input`. Returns the gamepad button that it newly pressed, if any.
    pub(crate) fn apply(&mut self, input: &Input) -> Option<Button> {
        match *input {
            Input::KeyDown { key, .. } => {
                self.keys.insert(key);
                self.is_pad_latest = false;
            }
            Input::KeyUp(key) => {
                self.keys.remove(&key);
            }
            Input::FocusLost => self.keys.clear(),
            Input::Pad(id, PadInput::Disconnected) => self.pads.retain(|pad| pad.id != id),
            Input::Pad(id, change) => return self.apply_to_pad(id, change),
            _ => {}
        }
        None
    }

    fn apply_to_pad(&mut self, id: usize, change: PadInput) -> Option<Button> {
        if let PadInput::Button(_, value) | PadInput::Stick(_, value) = change
            && value.abs() > PRESSED
        {
            self.is_pad_latest = true;
        }
        if self.pads.iter().all(|pad| pad.id != id) {
            self.pads.push(Pad {
                id,
                ..Pad::default()
            });
        }
        let pad = self.pads.iter_mut().find(|pad| pad.id == id)?;
        match change {
            PadInput::Stick(axis, value) => pad.stick[axis] = value,
            PadInput::Axis(code, value) => {
                pad.axes.insert(code, value);
            }
            PadInput::Button(button, value) => {
                let before = pad.buttons.insert(button, value).unwrap_or(0.0);
                return (before <= PRESSED && value > PRESSED).then_some(button);
            }
            PadInput::Connected | PadInput::Disconnected => {}
        }
        None
    }

    pub(crate) fn any(&self, keys: &[KeyCode]) -> bool {
        keys.iter().any(|key| self.keys.contains(key))
    }

    pub(crate) fn shift(&self) -> bool {
        self.any(&[KeyCode::ShiftLeft, KeyCode::ShiftRight])
    }

    pub(crate) fn alt(&self) -> bool {
        self.any(&[KeyCode::AltLeft, KeyCode::AltRight])
    }

    /// 1 if a `positive` key is held, -1 if a `negative` one is, and 0 for both or neither.
    pub(crate) fn axis(&self, positive: &[KeyCode], negative: &[KeyCode]) -> i8 {
        i8::from(self.any(positive)) - i8::from(self.any(negative))
    }

    /// The pads of one of `seats`. A lone seat has them all, and otherwise each has one, in order.
    pub(crate) fn pads_of(&self, seat: usize, seats: usize) -> impl Iterator<Item = usize> {
        self.pad_states_of(seat, seats).map(|pad| pad.id)
    }

    /// The bindings that a seat drives with. For a single seat, they are those of the device that
    /// was last used.
    pub(crate) fn scheme_of(&self, seat: usize, seats: usize) -> Scheme {
        let has_pad = self.pads_of(seat, seats).next().is_some();
        if has_pad && (seats > 1 || self.is_pad_latest) {
            Scheme::Gamepad
        } else {
            Scheme::of_seat(seat, seats)
        }
    }

    pub(crate) fn pad_count(&self) -> usize {
        self.pads.len()
    }

    fn pad_states_of(&self, seat: usize, seats: usize) -> impl Iterator<Item = &Pad> {
        let own = pad_of_seat(seat, seats, self.pads.len());
        self.pads
            .iter()
            .enumerate()
            .filter(move |&(order, _)| seats == 1 || Some(order) == own)
            .map(|(_, pad)| pad)
    }

    /// How far a seat has pushed a control, from 0 to 1.
    fn amount(&self, bindings: &Bindings, seat: usize, seats: usize, control: Control) -> f32 {
        let keys = bindings.keys(Scheme::of_seat(seat, seats), control);
        let pads = self
            .pad_states_of(seat, seats)
            .map(|pad| pad.amount(bindings, control));
        pads.fold(f32::from(self.any(keys)), f32::max)
    }

    pub(crate) fn holds(
        &self,
        bindings: &Bindings,
        seat: usize,
        seats: usize,
        control: Control,
    ) -> bool {
        self.amount(bindings, seat, seats, control) > PRESSED
    }

    /// An axis from -1 to 1, made of a pair of keys and a pair of buttons on any gamepad. The first
    /// of each pair is negative.
    pub(crate) fn two_way_axis(&self, keys: [KeyCode; 2], buttons: [Button; 2]) -> f32 {
        let pads = self
            .pads
            .iter()
            .map(|pad| pad.button(buttons[1]) - pad.button(buttons[0]));
        (pads.sum::<f32>() + f32::from(self.axis(&keys[1..], &keys[..1]))).clamp(-1.0, 1.0)
    }

    /// How far the left sticks are pushed to the right and up, from -1 to 1.
    pub(crate) fn stick(&self, bindings: &Bindings) -> [f32; 2] {
        let dead_zone = bindings.dead_zone.0 as f32 / 100.0;
        [0, 1].map(|axis| {
            let pushes = self
                .pads
                .iter()
                .map(|pad| pad.stick[axis])
                .filter(|push| push.abs() > dead_zone);
            pushes.sum::<f32>().clamp(-1.0, 1.0)
        })
    }

    pub(crate) fn pedals(&self, bindings: &Bindings, seat: usize, seats: usize) -> Pedals {
        let amount = |control| self.amount(bindings, seat, seats, control);
        let mut pedals = Pedals::drive(
            amount(Control::Throttle),
            amount(Control::Left) - amount(Control::Right),
        );
        pedals.brake = amount(Control::Brake);
        pedals.boost = amount(Control::Boost) > PRESSED;
        pedals.jump = amount(Control::Jump) > PRESSED;
        pedals.lock = amount(Control::Lock) > PRESSED;
        pedals.reset = amount(Control::Reset) > PRESSED;

        pedals
    }

    /// Advances the key repeat by `seconds`, and returns the menu move that a held stick or D-pad
    /// makes now.
    pub(crate) fn pad_move(&mut self, seconds: f32) -> Option<Move> {
        let Some(direction) = self.pads.iter().find_map(Pad::direction) else {
            self.repeating = None;
            return None;
        };
        match &mut self.repeating {
            Some((held, wait)) if *held == direction && *wait > seconds => {
                *wait -= seconds;
                return None;
            }
            Some((held, wait)) if *held == direction => *wait = REPEAT_INTERVAL,
            Some(_) | None => self.repeating = Some((direction, REPEAT_DELAY)),
        }
        Some(direction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::key_down;

    fn holding(inputs: impl IntoIterator<Item = Input>) -> Held {
        let mut held = Held::default();
        for input in inputs {
            held.apply(&input);
        }
        held
    }

    #[test]
    fn a_stick_and_a_trigger_are_analogue_beyond_the_dead_zone() {
        let drive = |stick, trigger| {
            let inputs = [
                PadInput::Stick(0, stick),
                PadInput::Button(Button::RightTrigger2, trigger),
            ];
            let pedals = holding(inputs.map(|input| Input::Pad(4, input))).pedals(
                &Bindings::default(),
                0,
                1,
            );
            [pedals.steer, pedals.throttle].map(|amount| (amount * 100.0).round())
        };
        assert_eq!(
            [drive(0.1, 0.1), drive(0.56, 0.56), drive(-1.0, 1.0)],
            [[0.0, 0.0], [-50.0, 50.0], [100.0, 100.0]]
        );
    }

    #[test]
    fn two_players_have_their_own_keys_and_pads() {
        let held = holding([
            key_down(KeyCode::KeyW),
            Input::Pad(3, PadInput::Stick(0, 1.0)),
            Input::Pad(8, PadInput::Stick(0, -1.0)),
        ]);
        assert_eq!(
            [0, 1].map(|player| held.pedals(&Bindings::default(), player, 2)),
            [Pedals::drive(0.0, -1.0), Pedals::drive(1.0, 1.0)]
        );
    }

    #[test]
    fn losing_focus_or_a_pad_releases_what_was_held() {
        let held = holding([
            key_down(KeyCode::KeyW),
            Input::Pad(0, PadInput::Stick(0, 1.0)),
            Input::FocusLost,
            Input::Pad(0, PadInput::Disconnected),
        ]);
        assert_eq!(held.pedals(&Bindings::default(), 0, 1), Pedals::NONE);
    }

    #[test]
    fn the_release_of_an_input_undoes_it() {
        let pressed = [
            key_down(KeyCode::KeyW),
            Input::Pad(0, PadInput::Stick(0, 1.0)),
            Input::Pad(0, PadInput::Button(Button::South, 1.0)),
        ];
        for input in pressed {
            let pedals = |held: Held| held.pedals(&Bindings::default(), 0, 1);
            assert_ne!(pedals(holding([input.clone()])), Pedals::NONE);
            assert_eq!(
                pedals(holding([input.clone(), input.released()])),
                Pedals::NONE
            );
        }
    }

    #[test]
    fn a_held_stick_moves_a_menu_at_once_and_then_repeats() {
        let mut held = holding([Input::Pad(0, PadInput::Stick(1, -1.0))]);
        let moves: Vec<_> = (0..10)
            .filter(|_| held.pad_move(0.07) == Some(Move::Down))
            .collect();
        assert_eq!(moves, [0, 6, 8]);
    }
}
