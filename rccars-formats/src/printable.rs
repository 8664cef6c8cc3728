//! Showing text that came from a file.

use std::fmt::{self, Display};

/// Displays its content on one line, as text that cannot steer a terminal.
///
/// Control characters, line separators and marks that reorder text become JSON's `\uXXXX`.
/// [`Error`](crate::Error) and [`Warnings`](crate::Warnings) do this by themselves.
///
/// ```
/// use rccars_formats::Printable;
///
/// assert_eq!(Printable("Иван\n\x1b[2J").to_string(), r"Иван\u000a\u001b[2J");
/// assert_eq!(format!("{:<9}|", Printable("a\tb")), r"a\u0009b |");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for letter in self.0.to_string().chars() {
            let is_layout = matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
            if letter.is_control() || is_layout {
                text += &format!("\\u{:04x}", u32::from(letter));
            } else {
                text.push(letter);
            }
        }
        f.pad(&text)
    }
}
