//! Which key or button does what.

use std::collections::BTreeMap;

use gilrs::Button;
use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

use crate::store::Bounded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Control {
    Throttle,
    Brake,
    Left,
    Right,
    Boost,
    Jump,
    Lock,
    Reset,
}

impl Control {
    pub(crate) const ALL: [Self; 8] = [
        Self::Throttle,
        Self::Brake,
        Self::Left,
        Self::Right,
        Self::Boost,
        Self::Jump,
        Self::Lock,
        Self::Reset,
    ];

    pub(crate) fn label(self) -> &'static str {
        [
            "Throttle",
            "Brake",
            "Left",
            "Right",
            "Boost",
            "Jump",
            "Wheel lock",
            "Reset",
        ][self as usize]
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
}

type Map<T> = BTreeMap<Control, Vec<T>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bindings {
    pub(crate) dead_zone: Bounded<90>,
    pub(crate) rumble: Bounded<100>,
    pub(crate) keyboard: Map<KeyCode>,
    pub(crate) first_player: Map<KeyCode>,
    pub(crate) second_player: Map<KeyCode>,
    pub(crate) gamepad: Map<Button>,
}

impl Default for Bindings {
    fn default() -> Self {
        use Button::{
            DPadLeft, DPadRight, East, LeftTrigger, LeftTrigger2, North, RightTrigger,
            RightTrigger2, South, West,
        };
        use KeyCode::{
            AltLeft, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyB, KeyC, KeyD, KeyR, KeyS,
            KeyW, KeyZ, ShiftLeft, ShiftRight, Space, Tab,
        };
        fn map<T: Clone>(inputs: [&[T]; 8]) -> Map<T> {
            Control::ALL
                .into_iter()
                .zip(inputs.map(<[T]>::to_vec))
                .collect()
        }
        let shift = &[ShiftLeft, ShiftRight];
        Self {
            dead_zone: Bounded(12),
            rumble: Bounded(70),
            keyboard: map([
                &[KeyW, ArrowUp],
                &[KeyS, ArrowDown],
                &[KeyA, ArrowLeft],
                &[KeyD, ArrowRight],
                shift,
                &[Space],
                &[KeyB],
                &[KeyR],
            ]),
            first_player: map([
                &[ArrowUp],
                &[ArrowDown],
                &[ArrowLeft],
                &[ArrowRight],
                shift,
                &[Space],
                &[KeyB],
                &[KeyR],
            ]),
            second_player: map([
                &[KeyW],
                &[KeyS],
                &[KeyA],
                &[KeyD],
                &[Tab],
                &[AltLeft],
                &[KeyZ],
                &[KeyC],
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
            ]),
        }
    }
}

impl Bindings {
    /// The keys for a control; none in [`Scheme::Gamepad`].
    pub(crate) fn keys(&self, scheme: Scheme, control: Control) -> &[KeyCode] {
        let maps = [&self.keyboard, &self.first_player, &self.second_player];
        maps.get(scheme as usize)
            .and_then(|map| map.get(&control))
            .map_or(&[], Vec::as_slice)
    }

    pub(crate) fn buttons(&self, control: Control) -> &[Button] {
        self.gamepad.get(&control).map_or(&[], Vec::as_slice)
    }

    /// Whether the key drives a car in a race of this many players.
    pub(crate) fn drives(&self, key: KeyCode, players: usize) -> bool {
        let has_key = |map: &Map<KeyCode>| map.values().any(|keys| keys.contains(&key));
        if players == 1 {
            has_key(&self.keyboard)
        } else {
            has_key(&self.first_player) || has_key(&self.second_player)
        }
    }

    /// Makes `key` the one key for a control. Whatever had it gets the control's old key.
    pub(crate) fn bind_key(&mut self, scheme: Scheme, control: Control, key: KeyCode) {
        match scheme {
            Scheme::Keyboard => rebind(&mut self.keyboard, None, control, key),
            Scheme::FirstPlayer => rebind(
                &mut self.first_player,
                Some(&mut self.second_player),
                control,
                key,
            ),
            Scheme::SecondPlayer => rebind(
                &mut self.second_player,
                Some(&mut self.first_player),
                control,
                key,
            ),
            Scheme::Gamepad => {}
        }
    }

    pub(crate) fn bind_button(&mut self, control: Control, button: Button) {
        rebind(&mut self.gamepad, None, control, button);
    }

    /// Gives each control that a file left out its usual keys.
    pub(crate) fn complete(&mut self) {
        let given = std::mem::take(self);
        (self.dead_zone, self.rumble) = (given.dead_zone, given.rumble);
        self.keyboard.extend(given.keyboard);
        self.first_player.extend(given.first_player);
        self.second_player.extend(given.second_player);
        self.gamepad.extend(given.gamepad);
    }
}

/// `rival` is in use at the same time as `map`, so they may share no input.
fn rebind<T: Copy + PartialEq>(
    map: &mut Map<T>,
    rival: Option<&mut Map<T>>,
    control: Control,
    input: T,
) {
    let freed = map
        .remove(&control)
        .unwrap_or_default()
        .into_iter()
        .find(|&old| old != input);
    for inputs in map
        .values_mut()
        .chain(rival.into_iter().flat_map(Map::values_mut))
    {
        if *inputs == [input] {
            inputs.extend(freed);
        }
        inputs.retain(|&other| other != input);
    }
    map.insert(control, vec![input]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_the_only_key_of_another_control_swaps_the_two() {
        let mut bindings = Bindings::default();
        bindings.bind_key(Scheme::FirstPlayer, Control::Jump, KeyCode::Tab);
        assert_eq!(
            bindings.keys(Scheme::FirstPlayer, Control::Jump),
            [KeyCode::Tab]
        );
        assert_eq!(
            bindings.keys(Scheme::SecondPlayer, Control::Boost),
            [KeyCode::Space]
        );
        assert_eq!(bindings.keyboard, Bindings::default().keyboard);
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
