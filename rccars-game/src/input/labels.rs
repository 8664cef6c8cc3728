//! What keys and buttons are called on the screen.

use std::collections::HashMap;

use gilrs::Button;
use winit::keyboard::KeyCode;

/// A key is named after what it types. Where the desktop does not tell its layout, a key has its US
/// name until it is pressed.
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
            let top_row = [KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY].map(|key| self.label(key));
            log::info!("keyboard layout: {}", top_row.concat());
        }
    }

    pub(crate) fn learn(&mut self, key: KeyCode, text: char) {
        if text.is_alphabetic() {
            self.learnt.insert(key, text);
        }
    }

    pub(crate) fn label(&self, key: KeyCode) -> String {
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
        let short = ["Key", "Digit", "Arrow"]
            .into_iter()
            .find_map(|prefix| name.strip_prefix(prefix));
        let sided = [("Left", "L"), ("Right", "R")]
            .into_iter()
            .find_map(|(side, mark)| Some(format!("{mark} {}", name.strip_suffix(side)?)));
        short.map(str::to_owned).or(sided).unwrap_or(name)
    }
}

pub(crate) fn button_label(button: Button) -> String {
    let name = match button {
        Button::South => "A",
        Button::East => "B",
        Button::West => "X",
        Button::North => "Y",
        Button::LeftTrigger => "LB",
        Button::RightTrigger => "RB",
        Button::LeftTrigger2 => "LT",
        Button::RightTrigger2 => "RT",
        other => return format!("{other:?}").replace("DPad", "Pad "),
    };
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_takes_the_name_that_the_layout_gives_it() {
        let mut labels = KeyLabels::default();
        let keys = [KeyCode::KeyW, KeyCode::ArrowLeft, KeyCode::ShiftLeft];
        assert_eq!(keys.map(|key| labels.label(key)), ["W", "Left", "L Shift"]);
        labels.learn(KeyCode::KeyW, 'z');
        assert_eq!(labels.label(KeyCode::KeyW), "Z");

        let layout = [
            (KeyCode::KeyW, 'ц'),
            (KeyCode::KeyM, ','),
            (KeyCode::Minus, 'ß'),
        ];
        labels.set_layout(layout.into());
        assert_eq!(layout.map(|(key, _)| labels.label(key)), ["Ц", ",", "ß"]);
    }
}
