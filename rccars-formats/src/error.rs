//! The one error type of the crate.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::Printable;

/// The result of reading or writing game data.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data is damaged, is of another format, or does not fit the format being written.
    Invalid,
    /// There is no such file.
    NotFound,
    /// The operating system refused a read or a write.
    Io,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Anywhere,
    Offset(usize),
    Line(usize),
}

/// What went wrong, in which file, and where in it.
///
/// It prints as one [`Printable`] line, whatever names it quotes:
/// `RCCarsDB/stone.sb, offset 0x1A: expected 4 bytes, found 2`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    place: Place,
    message: String,
}

impl Error {
    fn new(kind: ErrorKind, place: Place, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            file: None,
            place,
            message: Printable(message).to_string(),
        }))
    }

    /// Bad data with no single place to blame.
    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, Place::Anywhere, message)
    }

    /// Bad data `offset` bytes from the start of a binary file.
    pub fn at(offset: usize, message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, Place::Offset(offset), message)
    }

    /// Bad data on a line of a text file, counted from 1.
    pub(crate) fn at_line(line: usize, message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, Place::Line(line), message)
    }

    /// A file that does not exist.
    pub fn not_found(file: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, Place::Anywhere, "no such file").in_file(file)
    }

    /// A failed read or write of `path`.
    pub fn io(path: &Path, cause: &io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            _ => ErrorKind::Io,
        };
        Self::new(kind, Place::Anywhere, cause).in_file(path.display())
    }

    /// A failed read or write of something that has no name yet.
    pub(crate) fn stream(cause: &io::Error) -> Self {
        Self::new(ErrorKind::Io, Place::Anywhere, cause)
    }

    /// A file of `size` bytes where `limit`, a whole number of MiB, is the most that is read.
    pub(crate) fn too_large(size: u64, limit: u64) -> Self {
        let mib = limit >> 20;
        Self::invalid(format_args!("{size} bytes, over the limit of {mib} MiB"))
    }

    pub(crate) fn missing(message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, Place::Anywhere, message)
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: impl Display) -> Self {
        self.0
            .file
            .get_or_insert_with(|| Printable(file).to_string());
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file, if known.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Bytes from the start of a binary file.
    pub fn offset(&self) -> Option<usize> {
        match self.0.place {
            Place::Offset(offset) => Some(offset),
            _ => None,
        }
    }

    /// The line of a text file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        match self.0.place {
            Place::Line(line) => Some(line),
            _ => None,
        }
    }

    /// The cause alone, without file and place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match self.0.place {
            Place::Anywhere => None,
            Place::Offset(offset) => Some(format!("offset {offset:#X}")),
            Place::Line(line) => Some(format!("line {line}")),
        };
        match (self.file(), place.as_deref()) {
            (Some(file), Some(place)) => write!(f, "{file}, {place}: ")?,
            (Some(only), None) | (None, Some(only)) => write!(f, "{only}: ")?,
            (None, None) => {}
        }
        f.write_str(self.message())
    }
}

/// The same line, because this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_prints_file_place_and_cause() {
        let binary = Error::at(26, "cut short").in_file("a.sb");
        assert_eq!(binary.to_string(), "a.sb, offset 0x1A: cut short");
        assert_eq!(
            Error::at_line(3, "no value").to_string(),
            "line 3: no value"
        );
        assert_eq!(Error::not_found("b").to_string(), "b: no such file");
        assert_eq!(format!("{binary:?}"), binary.to_string());
    }

    #[test]
    fn names_in_an_error_stay_text_on_one_line() {
        let error = Error::invalid("no model a\nb").in_file("\x1b[2J\u{202e}");
        assert_eq!(error.to_string(), r"\u001b[2J\u202e: no model a\u000ab");
    }

    #[test]
    fn the_innermost_file_name_stays() {
        let error = Error::invalid("bad").in_file("inner").in_file("outer");
        assert_eq!(error.file(), Some("inner"));
    }
}
