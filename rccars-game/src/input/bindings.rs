//! Which key or button does what.

use std::collections::BTreeMap;

use gilrs::Button;
use rccars_fx::tr;
use rccars_fx::ui::Catalogue;
use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

use super::HalfAxis;
use crate::store::Bounded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Control {
    Throttle,
    Brake,
    Left,
    Right,
    Boost,
    Jump,
    Lock,
    Reset,
    View,
    LookBack,
}

impl Control {
    pub(crate) const ALL: [Self; 10] = [
        Self::Throttle,
        Self::Brake,
        Self::Left,
        Self::Right,
        Self::Boost,
        Self::Jump,
        Self::Lock,
        Self::Reset,
        Self::View,
        Self::LookBack,
    ];

    pub(crate) fn label(self, catalogue: &Catalogue) -> &str {
        match self {
            Self::Throttle => tr!(catalogue, "Throttle"),
            Self::Brake => tr!(catalogue, "Brake"),
            Self::Left => tr!(catalogue, "Left"),
            Self::Right => tr!(catalogue, "Right"),
            Self::Boost => tr!(catalogue, "Boost"),
            Self::Jump => tr!(catalogue, "Jump"),
            Self::Lock => tr!(catalogue, "Handbrake"),
            Self::Reset => tr!(catalogue, "Reset car"),
            Self::View => tr!(catalogue, "Camera"),
            Self::LookBack => tr!(catalogue, "Look back"),
        }
    }
}

/// One set of bindings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scheme {
    #[default]
    Keyboard,
    FirstPlayer,
    SecondPlayer,
    Gamepad,
}

impl Scheme {
    pub(crate) const ALL: [Self; 4] = [
        Self::Keyboard,
        Self::FirstPlayer,
        Self::SecondPlayer,
        Self::Gamepad,
    ];

    /// The keys of one of `seats`. The keyboard has two halves, so any further seat has only a gamepad.
    pub(crate) fn of_seat(seat: usize, seats: usize) -> Self {
        match (seats, seat) {
            (1, _) => Self::Keyboard,
            (_, 0) => Self::FirstPlayer,
            (_, 1) => Self::SecondPlayer,
            _ => Self::Gamepad,
        }
    }
}

type Map<T> = BTreeMap<Control, Vec<T>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bindings {
    pub(crate) dead_zone: Bounded<90>,
    pub(crate) rumble: Bounded<100>,
    pub(crate) gamepads: bool,
    pub(crate) keyboard: Map<KeyCode>,
    pub(crate) first_player: Map<KeyCode>,
    pub(crate) second_player: Map<KeyCode>,
    pub(crate) gamepad: Map<Button>,
    pub(crate) gamepad_axes: BTreeMap<Control, HalfAxis>,
}

impl Default for Bindings {
    fn default() -> Self {
        use Button::{
            DPadDown, DPadLeft, DPadRight, DPadUp, East, LeftTrigger, LeftTrigger2, North,
            RightThumb, RightTrigger, RightTrigger2, South, West,
        };
        // None is Shift, Alt or Tab: Windows takes five Shifts, Alt+Space and Alt+Tab for itself.
        use KeyCode::{
            ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Comma, KeyA, KeyB, KeyC, KeyD, KeyE, KeyF,
            KeyM, KeyQ, KeyR, KeyS, KeyW, KeyX, KeyZ, Numpad0, Period, Space,
        };
        fn map<T: Clone>(inputs: [&[T]; 10]) -> Map<T> {
            Control::ALL
                .into_iter()
                .zip(inputs.map(<[T]>::to_vec))
                .collect()
        }
        Self {
            dead_zone: Bounded(12),
            rumble: Bounded(70),
            gamepads: true,
            gamepad_axes: BTreeMap::new(),
            keyboard: map([
                &[KeyW, ArrowUp],
                &[KeyS, ArrowDown],
                &[KeyA, ArrowLeft],
                &[KeyD, ArrowRight],
                &[KeyX, KeyM],
                &[Space],
                &[KeyB],
                &[KeyR],
                &[KeyC],
                &[KeyQ],
            ]),
            first_player: map([
                &[ArrowUp],
                &[ArrowDown],
                &[ArrowLeft],
                &[ArrowRight],
                &[KeyM, Numpad0],
                &[Space],
                &[KeyB],
                &[KeyR],
                &[Period],
                &[Comma],
            ]),
            second_player: map([
                &[KeyW],
                &[KeyS],
                &[KeyA],
                &[KeyD],
                &[KeyX],
                &[KeyQ],
                &[KeyZ],
                &[KeyC],
                &[KeyE],
                &[KeyF],
            ]),
            gamepad: map([
                &[RightTrigger2],
                &[LeftTrigger2],
                &[DPadLeft],
                &[DPadRight],
                &[West, RightTrigger],
                &[South],
                &[East, LeftTrigger],
                &[North],
                &[DPadUp],
                &[DPadDown, RightThumb],
            ]),
        }
    }
}

impl Bindings {
    /// The keys for a control; none in [`Scheme::Gamepad`].
    pub(crate) fn keys(&self, scheme: Scheme, control: Control) -> &[KeyCode] {
        let map = match scheme {
            Scheme::Keyboard => &self.keyboard,
            Scheme::FirstPlayer => &self.first_player,
            Scheme::SecondPlayer => &self.second_player,
            Scheme::Gamepad => return &[],
        };
        map.get(&control).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn buttons(&self, control: Control) -> &[Button] {
        self.gamepad.get(&control).map_or(&[], Vec::as_slice)
    }

    /// Whether the key drives a car when there are this many seats.
    pub(crate) fn drives(&self, key: KeyCode, seats: usize) -> bool {
        let has_key = |map: &Map<KeyCode>| map.values().any(|keys| keys.contains(&key));
        if seats == 1 {
            has_key(&self.keyboard)
        } else {
            has_key(&self.first_player) || has_key(&self.second_player)
        }
    }

    /// Whether the button drives a car.
    pub(crate) fn binds(&self, button: Button) -> bool {
        self.gamepad
            .values()
            .any(|buttons| buttons.contains(&button))
    }

    /// Makes `key` a control's first key; see [`rebind`].
    pub(crate) fn bind_key(&mut self, scheme: Scheme, control: Control, key: KeyCode) {
        let (map, rival) = match scheme {
            Scheme::Keyboard => (&mut self.keyboard, None),
            Scheme::FirstPlayer => (&mut self.first_player, Some(&mut self.second_player)),
            Scheme::SecondPlayer => (&mut self.second_player, Some(&mut self.first_player)),
            Scheme::Gamepad => return,
        };
        rebind(map, rival, control, key);
    }

    pub(crate) fn bind_button(&mut self, control: Control, button: Button) {
        rebind(&mut self.gamepad, None, control, button);
    }

    /// Makes `axis` the one axis of a control, beside its buttons.
    pub(crate) fn bind_axis(&mut self, control: Control, axis: HalfAxis) {
        self.gamepad_axes.retain(|_, other| *other != axis);
        self.gamepad_axes.insert(control, axis);
    }

    /// Gives each control that a file left out its usual keys.
    pub(crate) fn complete(&mut self) {
        let given = std::mem::take(self);
        self.dead_zone = given.dead_zone;
        self.rumble = given.rumble;
        self.gamepads = given.gamepads;
        self.gamepad_axes = given.gamepad_axes;
        remove_taken(&mut self.keyboard, &[&given.keyboard]);
        let halves = [&given.first_player, &given.second_player];
        remove_taken(&mut self.first_player, &halves);
        remove_taken(&mut self.second_player, &halves);
        remove_taken(&mut self.gamepad, &[&given.gamepad]);
        self.keyboard.extend(given.keyboard);
        self.first_player.extend(given.first_player);
        self.second_player.extend(given.second_player);
        self.gamepad.extend(given.gamepad);
    }
}

/// Removes from the `usual` camera bindings every input that the file has `given` to another
/// control. Options from before version 4 have no camera bindings, and may drive with those keys.
fn remove_taken<T: PartialEq>(usual: &mut Map<T>, given: &[&Map<T>]) {
    let is_taken = |input: &T| {
        given
            .iter()
            .flat_map(|map| map.values())
            .any(|inputs| inputs.contains(input))
    };
    for control in [Control::View, Control::LookBack] {
        usual
            .entry(control)
            .or_default()
            .retain(|input| !is_taken(input));
    }
}

/// Makes `input` the first of a control's two inputs, or its only one if the control had it
/// already. Another control that thereby loses its only input gets this control's last one in
/// exchange. `rival` holds bindings that are in use at the same time as `map`, so it loses `input`
/// too.
fn rebind<T: Copy + PartialEq>(
    map: &mut Map<T>,
    rival: Option<&mut Map<T>>,
    control: Control,
    input: T,
) {
    let mut own = map.remove(&control).unwrap_or_default();
    if own.contains(&input) {
        own.clear();
    }
    let rivals = rival.into_iter().flat_map(Map::values_mut);
    for inputs in map.values_mut().chain(rivals) {
        if *inputs == [input] {
            inputs.extend(own.pop());
        }
        inputs.retain(|&other| other != input);
    }
    own.truncate(1);
    own.insert(0, input);
    map.insert(control, own);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_the_only_key_of_another_control_swaps_the_two() {
        let mut bindings = Bindings::default();
        bindings.bind_key(Scheme::FirstPlayer, Control::Jump, KeyCode::KeyX);
        assert_eq!(
            bindings.keys(Scheme::FirstPlayer, Control::Jump),
            [KeyCode::KeyX]
        );
        assert_eq!(
            bindings.keys(Scheme::SecondPlayer, Control::Boost),
            [KeyCode::Space]
        );
        assert_eq!(bindings.keyboard, Bindings::default().keyboard);
    }

    #[test]
    fn a_control_keeps_its_two_newest_keys_or_the_one_that_is_pressed_again() {
        use KeyCode::{KeyJ, KeyK, Space};
        let mut bindings = Bindings::default();
        let steps = [KeyJ, KeyK, KeyJ].map(|key| {
            bindings.bind_key(Scheme::Keyboard, Control::Jump, key);
            bindings.keys(Scheme::Keyboard, Control::Jump).to_vec()
        });
        assert_eq!(steps, [&[KeyJ, Space][..], &[KeyK, KeyJ], &[KeyJ]]);
    }

    #[test]
    fn no_default_key_is_part_of_a_desktop_shortcut_or_serves_twice() {
        let bindings = Bindings::default();
        for maps in [
            &[bindings.keyboard][..],
            &[bindings.first_player, bindings.second_player],
        ] {
            let keys = maps.iter().flat_map(Map::values).flatten();
            let names: Vec<_> = keys.map(|key| format!("{key:?}")).collect();
            for name in &names {
                assert_eq!(names.iter().filter(|other| *other == name).count(), 1);
                let reserved = ["Shift", "Alt", "Control", "Super", "Tab"];
                assert!(
                    !reserved.iter().any(|start| name.starts_with(start)),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn a_control_that_the_file_leaves_out_keeps_its_keys() {
        let mut bindings: Bindings = toml::from_str("[keyboard]\njump = ['KeyJ']").unwrap();
        bindings.complete();
        assert_eq!(
            [Control::Jump, Control::Lock].map(|control| bindings.keys(Scheme::Keyboard, control)),
            [[KeyCode::KeyJ], [KeyCode::KeyB]]
        );
    }
}
