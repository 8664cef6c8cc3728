//! What keys and buttons are called on the screen.

use std::collections::HashMap;

use gilrs::Button;
use winit::keyboard::KeyCode;

/// A key has its US name until it is pressed; only then does the system tell what it types.
#[derive(Debug, Default)]
pub(crate) struct KeyLabels(HashMap<KeyCode, char>);

impl KeyLabels {
    pub(crate) fn learn(&mut self, key: KeyCode, text: char) {
        if text.is_alphabetic() {
            self.0.insert(key, text);
        }
    }

    pub(crate) fn label(&self, key: KeyCode) -> String {
        if let Some(letter) = self.0.get(&key) {
            return letter.to_uppercase().collect();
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
    }
}
