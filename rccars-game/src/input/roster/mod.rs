//! Decides which of the machine's joystick-like devices take part, and translates their events.
//!
//! A device joins at its first press. So a wheel that is merely plugged in does nothing, and
//! neither does the virtual duplicate that Steam Input or a similar tool makes of a gamepad.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use gilrs::{Axis, Button};

use super::axes::Calibration;
use super::held::PRESSED;
use super::{Input, PadInput};

/// A press this close in time to one on a gamepad that has joined may come from that gamepad's
/// duplicate.
const ECHO_TIME: Duration = Duration::from_millis(60);

/// A pedal at rest may tremble by this much.
const JITTER: f32 = 0.1;

/// An event of gilrs, with the code of its button or axis.
#[derive(Clone, Copy, Debug)]
pub(super) enum DeviceEvent {
    Connected(DeviceKind),
    Disconnected,
    Button(Button, u32, f32),
    Axis(Axis, u32, f32),
}

/// What is known of a device's axes before they move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum DeviceKind {
    /// The database of gamepads has it, so its sticks are surely sticks.
    Mapped,
    /// It has a pad's buttons and a right stick on other axes, so its Z axes are surely triggers.
    XboxLike,
    #[default]
    Unknown,
}

#[derive(Debug, Default)]
enum Membership {
    #[default]
    Idle,
    /// The device was first pressed at this time. It joins with these inputs, unless the press
    /// turns out to be a duplicate's.
    Joining(Duration, Vec<PadInput>),
    Playing,
}

#[derive(Debug, Default)]
struct Device {
    kind: DeviceKind,
    membership: Membership,
    axes: BTreeMap<u32, (Axis, Calibration)>,
    /// The last value of each button and pedal, by its code.
    pressures: HashMap<u32, f32>,
}

#[derive(Debug, Default)]
pub(super) struct DeviceRoster {
    devices: BTreeMap<usize, Device>,
    /// When a button or a pedal last moved on a device that plays.
    last_played: Option<Duration>,
    inputs: Vec<Input>,
}

impl DeviceRoster {
    /// Handles one event of the device `id`. `time` may count from any fixed moment.
    pub(super) fn handle_event(&mut self, id: usize, event: DeviceEvent, time: Duration) {
        if let DeviceEvent::Connected(_) | DeviceEvent::Disconnected = event {
            self.dismiss(id);
            self.devices.remove(&id);
        }
        if let DeviceEvent::Connected(kind) = event {
            self.devices.entry(id).or_default().kind = kind;
        }
        let Some(device) = self.devices.get_mut(&id) else {
            return;
        };
        let inputs = device.interpret(event, time);
        let (has_moved, is_pressed) = device.note_pressure(event);
        match &mut device.membership {
            Membership::Playing => {
                self.inputs
                    .extend(inputs.into_iter().map(|input| Input::Pad(id, input)));
                if has_moved {
                    self.last_played = Some(time);
                }
            }
            Membership::Joining(_, waiting) => waiting.extend(inputs),
            Membership::Idle if is_pressed => {
                device.membership = Membership::Joining(time, inputs);
                // The first gamepad cannot be a duplicate, so it joins at once.
                if !self.devices.values().any(Device::is_playing) {
                    self.admit(id, time);
                }
            }
            Membership::Idle => {}
        }
    }

    /// The inputs since the last call. All events up to `now` must have been noted.
    pub(super) fn take_inputs(&mut self, now: Duration) -> Vec<Input> {
        let ids: Vec<usize> = self.devices.keys().copied().collect();
        for id in ids {
            let device = self.devices.get_mut(&id).expect("it was just listed");
            let settled = device.settle(now);
            match device.membership {
                Membership::Playing => self
                    .inputs
                    .extend(settled.into_iter().map(|input| Input::Pad(id, input))),
                Membership::Joining(time, _)
                    if self
                        .last_played
                        .is_some_and(|played| played + ECHO_TIME > time) =>
                {
                    device.membership = Membership::Idle;
                }
                Membership::Joining(time, _) if now >= time + ECHO_TIME => self.admit(id, time),
                _ => {}
            }
        }
        std::mem::take(&mut self.inputs)
    }

    /// Makes every device leave until its next press.
    pub(super) fn dismiss_all(&mut self) {
        for id in self.devices.keys().copied().collect::<Vec<_>>() {
            self.dismiss(id);
        }
    }

    fn admit(&mut self, id: usize, time: Duration) {
        if let Some(device) = self.devices.get_mut(&id)
            && let Membership::Joining(_, waiting) =
                std::mem::replace(&mut device.membership, Membership::Playing)
        {
            let inputs = [PadInput::Connected].into_iter().chain(waiting);
            self.inputs
                .extend(inputs.map(|input| Input::Pad(id, input)));
            self.last_played = Some(time);
        }
    }

    fn dismiss(&mut self, id: usize) {
        if let Some(device) = self.devices.get_mut(&id)
            && let Membership::Playing = std::mem::take(&mut device.membership)
        {
            self.inputs.push(Input::Pad(id, PadInput::Disconnected));
        }
    }
}

impl Device {
    fn is_playing(&self) -> bool {
        matches!(self.membership, Membership::Playing)
    }

    fn interpret(&mut self, event: DeviceEvent, time: Duration) -> Vec<PadInput> {
        match event {
            // A wheel's buttons have no names, so only their codes can tell them apart.
            DeviceEvent::Button(Button::Unknown, code, value) => {
                vec![
                    PadInput::Axis(code, value),
                    PadInput::Button(Button::Unknown, value),
                ]
            }
            DeviceEvent::Button(button, _, value) => vec![PadInput::Button(button, value)],
            DeviceEvent::Axis(axis, code, value) => {
                let first = match self.kind {
                    DeviceKind::Mapped if axis.is_stick() => 0.0,
                    _ => value,
                };
                let (_, calibration) = self
                    .axes
                    .entry(code)
                    .or_insert((axis, Calibration::new(first, time)));
                calibration.set(value, time);
                if self.kind == DeviceKind::XboxLike && trigger_of(axis).is_some() {
                    calibration.fix_as_trigger();
                }
                axis_inputs(axis, code, *calibration)
            }
            DeviceEvent::Connected(_) | DeviceEvent::Disconnected => Vec::new(),
        }
    }

    /// Returns whether the event moved a button or a pedal, and whether it pressed one.
    fn note_pressure(&mut self, event: DeviceEvent) -> (bool, bool) {
        let (code, pressure, may_rest_pressed) = match event {
            DeviceEvent::Button(button, code, value) => (
                code,
                value,
                matches!(button, Button::LeftTrigger2 | Button::RightTrigger2),
            ),
            DeviceEvent::Axis(_, code, _) if self.axes[&code].1.rest() != 0.0 => {
                (code, self.axes[&code].1.travel().abs(), false)
            }
            _ => return (false, false),
        };
        let unseen = if may_rest_pressed { pressure } else { 0.0 };
        let before = self.pressures.insert(code, pressure).unwrap_or(unseen);
        let has_moved = pressure != before && pressure.max(before) > JITTER;
        (has_moved, before <= PRESSED && pressure > PRESSED)
    }

    /// Corrects the rest positions of the axes, and returns the inputs that release the corrected
    /// ones.
    fn settle(&mut self, now: Duration) -> Vec<PadInput> {
        let mut inputs = Vec::new();
        for (&code, (axis, calibration)) in &mut self.axes {
            let before = *calibration;
            if calibration.settle(trigger_of(*axis).is_some(), now) {
                inputs.extend(
                    axis_inputs(*axis, code, before)
                        .into_iter()
                        .map(PadInput::released),
                );
            }
        }
        inputs
    }
}

/// Linux's Xbox driver sends the triggers as these axes, and gilrs renames them only for a pad that
/// it knows. On other devices they are a stick, a twist or a pedal.
fn trigger_of(axis: Axis) -> Option<Button> {
    match axis {
        Axis::LeftZ => Some(Button::LeftTrigger2),
        Axis::RightZ => Some(Button::RightTrigger2),
        _ => None,
    }
}

fn axis_inputs(axis: Axis, code: u32, calibration: Calibration) -> Vec<PadInput> {
    let travel = calibration.travel();
    let raw = PadInput::Axis(code, travel);
    match (axis, trigger_of(axis), calibration.rest()) {
        (_, Some(trigger), -1.0) => vec![PadInput::Button(trigger, travel)],
        (Axis::LeftStickX, _, 0.0) => vec![PadInput::Stick(0, travel)],
        (Axis::LeftStickY, _, 0.0) => vec![PadInput::Stick(1, travel), raw],
        _ => vec![raw],
    }
}
