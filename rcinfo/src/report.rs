//! What commands produce, and how it reaches the terminal.

use std::fmt::{self, Display};
use std::io::{self, Write};

use rccars_formats::Printable;
use serde::Serialize;

/// The exit status. Later ones are worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Success = 0,
    /// Bad usage.
    Usage = 1,
    /// A file could not be read, parsed or written.
    FileError = 2,
    /// The data failed a check.
    CheckFailed = 3,
    /// A simulation did not reach what it set out to show.
    GoalMissed = 4,
}

/// A command's findings. `Display` gives the text, and `Serialize` gives `--json`.
///
/// Names from the data may hold control characters, so each must be a [`Name`] or be shown as
/// [`Printable`].
pub(crate) trait Report: Display + Serialize + Send {
    /// The exit status that the findings call for.
    fn status(&self) -> Status {
        Status::Success
    }
}

/// A name from the data, or a line that quotes one. Its `Display` escapes control characters, and
/// JSON has it unchanged.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Name(String);

impl<T: Into<String>> From<T> for Name {
    fn from(name: T) -> Self {
        Self(name.into())
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.0).fmt(f)
    }
}

/// A point or a direction as `(x, y, z)`, to the millimetre.
pub(crate) struct Xyz(pub(crate) [f32; 3]);

impl Display for Xyz {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns the -0.000 that rounding leaves into 0.000.
        let [x, y, z] = self
            .0
            .map(|value| (f64::from(value) * 1000.0).round() / 1000.0 + 0.0);
        write!(f, "({x:.3}, {y:.3}, {z:.3})")
    }
}

/// An error that is the caller's mistake: it exits with 1 where other errors exit with 2.
#[derive(Debug)]
pub(crate) struct UsageError(pub(crate) String);

impl Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

pub(crate) fn status_of(error: &anyhow::Error) -> Status {
    if error.is::<UsageError>() {
        Status::Usage
    } else {
        Status::FileError
    }
}

/// Prints an error and returns the status it calls for.
pub(crate) fn print_error(error: &anyhow::Error) -> Status {
    print_diagnostic(format_args!("error: {error:#}"));
    status_of(error)
}

/// Prints a line on standard error.
pub(crate) fn print_diagnostic(line: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", Printable(line));
}

/// Prints text on standard output, ending in one newline. A closed pipe is no error.
pub(crate) fn print(text: impl Display) -> anyhow::Result<()> {
    let text = text.to_string();
    let lines = text.trim_end().split('\n');
    // JSON leaves some control characters unescaped. `Printable` uses JSON's escapes, so JSON
    // output stays valid.
    let safe: Vec<_> = lines.map(|line| Printable(line).to_string()).collect();
    match writeln!(io::stdout(), "{}", safe.join("\n")) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(cause).context("cannot write the report"))
        }
        _ => Ok(()),
    }
}
