//! Messages about single lines of a text file.

use std::fmt::{self, Display};

use crate::Warnings;

/// How many [`Note`]s one file keeps.
const MAX_NOTES: usize = 100;

/// A line of a text file that looks meant for the game but was skipped or only partly read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The line's number, counted from 1.
    pub line: usize,
    /// What is wrong, and what was done about it.
    pub message: String,
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// The notes on one file, by line. They describe its spelling, not its content, so all are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(Vec<Note>);

impl Notes {
    /// A line keeps only its first note, as later ones follow from the same mistake.
    pub(crate) fn add(&mut self, line: usize, message: impl Display) {
        if self.0.len() < MAX_NOTES
            && let Err(place) = self.0.binary_search_by_key(&line, |note| note.line)
        {
            let mut message = message.to_string();
            if self.0.len() + 1 == MAX_NOTES {
                message += &format!(" (only {MAX_NOTES} lines of a file are listed)");
            }
            self.0.insert(place, Note { line, message });
        }
    }

    /// Passes on what was read from a line, or notes why that line is skipped.
    pub(crate) fn or_skip<T>(&mut self, line: usize, read: Result<T, String>) -> Option<T> {
        read.map_err(|problem| self.add(line, format_args!("{problem}; skipped")))
            .ok()
    }

    pub(crate) fn as_slice(&self) -> &[Note] {
        &self.0
    }

    pub(crate) fn report(&self, file: impl Display, warnings: &mut Warnings) {
        for note in &self.0 {
            warnings.warn(format_args!("{file}, {note}"));
        }
    }
}

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
