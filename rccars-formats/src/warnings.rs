//! The fallbacks that loading took.

use std::collections::HashSet;
use std::fmt::Display;

use crate::Printable;

/// A list of things that were missing or broken and did not stop loading.
///
/// Each distinct message is kept once, as one [`Printable`] line, in the order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    messages: Vec<String>,
    seen: HashSet<String>,
}

impl Warnings {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a message. It should name the file, the cause and what happens instead.
    pub fn warn(&mut self, message: impl Display) {
        let message = Printable(message).to_string();
        if self.seen.insert(message.clone()) {
            self.messages.push(message);
        }
    }

    /// Passes a success on; turns a failure into the warning `<error>; <fallback>`.
    pub fn or_warn<T, E: Display>(
        &mut self,
        result: Result<T, E>,
        fallback: impl Display,
    ) -> Option<T> {
        result
            .map_err(|error| self.warn(format_args!("{error}; {fallback}")))
            .ok()
    }

    /// Adds every message of `other`.
    pub fn append(&mut self, other: Self) {
        for message in other.messages {
            self.warn(message);
        }
    }

    /// The messages, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.messages.iter().map(String::as_str)
    }

    /// The number of distinct messages.
    pub fn len(&self) -> usize {
        self.messages.len()
    }

    /// Whether loading took no fallback.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_a_warning_stay_text_on_one_line_when_it_is_passed_on() {
        let mut first = Warnings::new();
        first.warn("a\r\nb\u{9b}");
        let mut second = Warnings::new();
        second.append(first);
        assert_eq!(second.iter().next(), Some(r"a\u000d\u000ab\u009b"));
    }

    #[test]
    fn a_repeated_failure_is_one_warning() {
        let mut warnings = Warnings::new();
        for _ in 0..2 {
            assert_eq!(warnings.or_warn(Err::<u8, _>("a: cut"), "left out"), None);
        }
        assert_eq!(warnings.or_warn(Ok::<_, &str>(7), "unused"), Some(7));
        assert_eq!(warnings.iter().collect::<Vec<_>>(), ["a: cut; left out"]);
    }
}
