//! What keys and buttons are called on the screen.

use std::collections::HashMap;

use gilrs::Button;
use rccars_fx::tr;
use rccars_fx::ui::Catalogue;
use winit::keyboard::KeyCode;

/// Names each key after the character that it types. If the desktop does not report its layout, a
/// key has its US name until it is first pressed.
#[derive(Debug, Default)]
pub(crate) struct KeyLabels {
    layout: Vec<(KeyCode, char)>,
    learnt: HashMap<KeyCode, char>,
}

impl KeyLabels {
    pub(crate) fn set_layout(&mut self, layout: Vec<(KeyCode, char)>) {
        if layout != self.layout {
            self.layout = layout;
            use KeyCode::{KeyE, KeyQ, KeyR, KeyT, KeyW, KeyY};
            let top_row = [KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY]
                .map(|key| self.label(key, &Catalogue::default()));
            log::info!("keyboard layout: {}", top_row.concat());
        }
    }

    pub(crate) fn learn(&mut self, key: KeyCode, text: char) {
        if text.is_alphabetic() {
            self.learnt.insert(key, text);
        }
    }

    pub(crate) fn label(&self, key: KeyCode, catalogue: &Catalogue) -> String {
        let known = self.layout.iter().find(|(other, _)| *other == key);
        if let Some(&letter) = known.map(|(_, letter)| letter).or(self.learnt.get(&key)) {
            // The capital of ß is SS, which is on no key.
            let capital = letter.to_uppercase();
            return if capital.len() == 1 {
                capital.collect()
            } else {
                letter.into()
            };
        }
        let name = format!("{key:?}");
        match key {
            KeyCode::ArrowUp => tr!(catalogue, "key" => "Up").into(),
            KeyCode::ArrowDown => tr!(catalogue, "key" => "Down").into(),
            KeyCode::ArrowLeft => tr!(catalogue, "key" => "Left").into(),
            KeyCode::ArrowRight => tr!(catalogue, "key" => "Right").into(),
            KeyCode::Comma => ",".into(),
            KeyCode::Period => ".".into(),
            KeyCode::Escape => "Esc".into(),
            KeyCode::Space => tr!(catalogue, "key" => "Space").into(),
            _ if let Some(key) = name.strip_prefix("Key").or(name.strip_prefix("Digit")) => {
                key.into()
            }
            _ if let Some(key) = name.strip_prefix("Numpad") => {
                tr!(catalogue, "key" => "Num {key}", key = key).to_string()
            }
            _ if let Some(key) = name.strip_suffix("Left") => {
                tr!(catalogue, "key" => "L {key}", key = key).to_string()
            }
            _ if let Some(key) = name.strip_suffix("Right") => {
                tr!(catalogue, "key" => "R {key}", key = key).to_string()
            }
            // The others have their English names on every keyboard.
            _ => name.clone(),
        }
    }
}

pub(crate) fn button_label(button: Button, catalogue: &Catalogue) -> String {
    let name = match button {
        Button::South => "A",
        Button::East => "B",
        Button::West => "X",
        Button::North => "Y",
        Button::LeftTrigger => "LB",
        Button::RightTrigger => "RB",
        Button::LeftTrigger2 => "LT",
        Button::RightTrigger2 => "RT",
        Button::LeftThumb => "LS",
        Button::RightThumb => "RS",
        Button::DPadUp => tr!(catalogue, "D-pad up"),
        Button::DPadDown => tr!(catalogue, "D-pad down"),
        Button::DPadLeft => tr!(catalogue, "D-pad left"),
        Button::DPadRight => tr!(catalogue, "D-pad right"),
        other => return format!("{other:?}"),
    };
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_takes_the_name_that_the_layout_gives_it() {
        let english = Catalogue::default();
        let mut labels = KeyLabels::default();
        let keys = [KeyCode::KeyW, KeyCode::ArrowLeft, KeyCode::ShiftLeft];
        assert_eq!(
            keys.map(|key| labels.label(key, &english)),
            ["W", "Left", "L Shift"]
        );
        labels.learn(KeyCode::KeyW, 'z');
        assert_eq!(labels.label(KeyCode::KeyW, &english), "Z");

        let layout = [
            (KeyCode::KeyW, 'ц'),
            (KeyCode::KeyM, ','),
            (KeyCode::Minus, 'ß'),
        ];
        labels.set_layout(layout.into());
        assert_eq!(
            layout.map(|(key, _)| labels.label(key, &english)),
            ["Ц", ",", "ß"]
        );
    }
}
