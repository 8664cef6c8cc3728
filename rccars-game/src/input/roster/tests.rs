//! The event sequences are those that gilrs 0.11's source makes of Linux's devices.

use rccars_sim::Pedals;

use super::*;
use crate::input::{Bindings, Control, HalfAxis, Held};

/// Linux's codes: the kind of event, then its number.
const ABS_X: u32 = 3 << 16;
const ABS_Y: u32 = ABS_X + 1;
const ABS_Z: u32 = ABS_X + 2;
const ABS_RZ: u32 = ABS_X + 5;
const BTN_TRIGGER: u32 = (1 << 16) + 0x120;
const BTN_SOUTH: u32 = (1 << 16) + 0x130;

#[derive(Default)]
struct Desk {
    roster: DeviceRoster,
    held: Held,
    bindings: Bindings,
    now: Duration,
    /// The pad of each press that the game has seen.
    presses: Vec<usize>,
}

impl Desk {
    fn with_devices(count: usize, kind: DeviceKind) -> Self {
        let mut desk = Self::default();
        desk.bindings.dead_zone.0 = 0;
        for id in 0..count {
            desk.send(id, DeviceEvent::Connected(kind));
        }
        desk
    }

    fn send(&mut self, id: usize, event: DeviceEvent) {
        self.roster.handle_event(id, event, self.now);
        self.wait(4);
    }

    fn wait(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
        for input in self.roster.take_inputs(self.now) {
            if let (Some(_), Input::Pad(id, _)) = (self.held.apply(&input), input) {
                self.presses.push(id);
            }
        }
    }

    /// Taps the bottom button on these pads all but together.
    fn tap(&mut self, ids: &[usize]) {
        for value in [1.0, 0.0] {
            for &id in ids {
                self.send(id, DeviceEvent::Button(Button::South, BTN_SOUTH, value));
            }
            self.wait(200);
        }
    }

    fn slide(&mut self, axis: Axis, code: u32, values: &[f32]) {
        for &value in values {
            self.send(0, DeviceEvent::Axis(axis, code, value));
        }
    }

    fn pedals(&self) -> Pedals {
        self.held.pedals(&self.bindings, 0, 1)
    }
}

#[test]
fn a_device_does_nothing_until_its_first_press_and_its_leaving_is_no_news() {
    let mut desk = Desk::with_devices(1, DeviceKind::Unknown);
    desk.slide(Axis::LeftStickX, ABS_X, &[0.3, 0.9]);
    desk.slide(Axis::LeftStickY, ABS_Y, &[-1.0, -0.99]);
    desk.send(0, DeviceEvent::Button(Button::RightTrigger2, ABS_RZ, 1.0));
    assert_eq!(desk.pedals(), Pedals::NONE);
    assert_eq!(desk.held.pad_move(0.1), None);
    desk.roster
        .handle_event(0, DeviceEvent::Disconnected, desk.now);
    assert_eq!(desk.roster.take_inputs(desk.now), []);
}

#[test]
fn a_twin_never_joins_whichever_of_the_two_is_heard_first() {
    let mut desk = Desk::with_devices(2, DeviceKind::Mapped);
    desk.tap(&[0, 1]);
    desk.tap(&[1, 0]);
    desk.tap(&[0, 1]);
    assert_eq!(desk.presses, [0, 0, 0]);
    assert_eq!(desk.held.pads_of(1, 2).count(), 0);
}

#[test]
fn players_get_the_pads_in_the_order_of_joining() {
    let mut desk = Desk::with_devices(3, DeviceKind::Mapped);
    desk.tap(&[2]);
    desk.tap(&[1]);
    desk.tap(&[1, 2]);
    assert_eq!(desk.presses, [2, 1, 1, 2]);
    assert_eq!(
        [0, 1].map(|player| desk.held.pads_of(player, 2).next()),
        [Some(2), Some(1)]
    );

    desk.roster.dismiss_all();
    desk.wait(1);
    assert_eq!(desk.held.pads_of(0, 1).count(), 0);
}

#[test]
fn an_xbox_pad_that_the_database_lacks_has_its_triggers() {
    let mut desk = Desk::with_devices(1, DeviceKind::Unknown);
    desk.slide(Axis::RightZ, ABS_RZ, &[-0.98, -0.4, 0.5]);
    desk.slide(Axis::LeftZ, ABS_Z, &[-0.9, -0.5]);
    assert_eq!([desk.pedals().throttle, desk.pedals().brake], [0.75, 0.25]);
    desk.slide(Axis::RightZ, ABS_RZ, &[-1.0]);
    assert_eq!(desk.pedals().throttle, 0.0);
}

#[test]
fn an_xbox_like_pads_trigger_works_wherever_it_is_first_seen() {
    for first in [0.0, 0.5, 1.0] {
        let mut desk = Desk::with_devices(1, DeviceKind::XboxLike);
        desk.tap(&[0]);
        desk.slide(Axis::RightZ, ABS_RZ, &[first]);
        assert_eq!(desk.pedals().throttle, (first + 1.0) / 2.0);
        desk.slide(Axis::RightZ, ABS_RZ, &[-1.0]);
        assert_eq!(desk.pedals().throttle, 0.0);
    }
}

#[test]
fn a_trigger_that_is_first_seen_halfway_is_known_once_it_has_rested() {
    let mut desk = Desk::with_devices(1, DeviceKind::Unknown);
    desk.tap(&[0]);
    desk.slide(Axis::RightZ, ABS_RZ, &[0.1, 1.0, -1.0]);
    desk.wait(3000);
    desk.slide(Axis::RightZ, ABS_RZ, &[1.0]);
    assert_eq!(desk.pedals().throttle, 1.0);
}

#[test]
fn a_right_stick_on_the_same_axes_is_no_trigger() {
    let mut desk = Desk::with_devices(1, DeviceKind::Unknown);
    desk.tap(&[0]);
    desk.slide(Axis::RightZ, ABS_RZ, &[-0.1, -1.0, 1.0, 0.0]);
    assert_eq!(desk.pedals(), Pedals::NONE);
}

#[test]
fn a_digital_stick_steers_from_its_second_push() {
    let mut desk = Desk::with_devices(1, DeviceKind::Unknown);
    desk.tap(&[0]);
    desk.slide(Axis::LeftStickX, ABS_X, &[-1.0, 0.0, -1.0]);
    assert_eq!(desk.pedals().steer, 1.0);
}

#[test]
fn the_pedals_and_nameless_buttons_of_a_wheel_scroll_no_menu_and_can_be_bound() {
    let mut desk = Desk::with_devices(1, DeviceKind::Unknown);
    let half = |code, value| HalfAxis::pushed(code, value).unwrap();
    desk.bindings
        .bind_axis(Control::Throttle, half(ABS_Z, -1.0));
    desk.bindings
        .bind_axis(Control::Jump, half(BTN_TRIGGER, 1.0));
    desk.send(
        0,
        DeviceEvent::Button(Button::Unknown, BTN_TRIGGER + 1, 1.0),
    );
    desk.slide(Axis::LeftStickY, ABS_Y, &[-1.0, -0.99]);
    desk.slide(Axis::LeftZ, ABS_Z, &[0.99, 1.0]);
    assert_eq!(desk.held.pad_move(0.1), None);
    assert_eq!(desk.pedals(), Pedals::NONE);

    desk.slide(Axis::LeftZ, ABS_Z, &[0.6, -0.5]);
    desk.slide(Axis::LeftStickX, ABS_X, &[0.01, 0.25]);
    desk.send(0, DeviceEvent::Button(Button::Unknown, BTN_TRIGGER, 1.0));
    let mut expected = Pedals::drive(0.75, -0.25);
    expected.jump = true;
    assert_eq!(desk.pedals(), expected);
}
