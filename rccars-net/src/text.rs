//! Names and chat from the network, made safe to show.

use std::fmt::{self, Display};
use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// A player's name.
pub type Name = Text<24>;
/// A line of chat.
pub type Line = Text<160>;

/// One trimmed line of at most `LONGEST` characters. It has no control characters, which could
/// steer a terminal, and no invisible or direction marks. Text from the network is cleaned as it is
/// decoded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Text<const LONGEST: usize>(String);

impl<const LONGEST: usize> Text<LONGEST> {
    /// The most characters that it keeps.
    pub const LONGEST: usize = LONGEST;

    /// As much of `text` as is printable and fits.
    pub fn new(text: &str) -> Self {
        let spaced = text
            .chars()
            .map(|letter| if letter.is_whitespace() { ' ' } else { letter });
        let printable = spaced.filter(|&letter| !letter.is_control() && !is_invisible(letter));
        let kept: String = printable
            .skip_while(|&letter| letter == ' ')
            .take(LONGEST)
            .collect();
        Self(kept.trim_end().to_owned())
    }
}

/// Marks of no width, and those that change the direction of writing.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}')
}

impl<const LONGEST: usize> From<String> for Text<LONGEST> {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl<const LONGEST: usize> Deref for Text<LONGEST> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const LONGEST: usize> Display for Text<LONGEST> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_arrives_is_one_plain_line() {
        let sent = postcard::to_stdvec("  Żółw\n\u{1b}[2J\u{202E}Иван ").unwrap();
        let name: Name = postcard::from_bytes(&sent).unwrap();
        assert_eq!(&*name, "Żółw [2JИван");
        assert_eq!(&*Text::<3>::new("Żó łw"), "Żó");
    }
}
