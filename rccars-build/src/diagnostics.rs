//! The errors and notes that compiling a modder's file gives.

use std::fmt::Display;

use rccars_formats::{Error, Install, Result};

use crate::math::Vec3;

/// The most errors and notes that one file reports. Further errors are only counted.
const MOST_SHOWN: usize = 20;

/// The errors that stop a file from compiling, and the notes that do not.
#[derive(Debug)]
pub(crate) struct Diagnostics {
    file: String,
    errors: Vec<String>,
    notes: Vec<String>,
    /// The metres in the game that one unit of the file stands for.
    pub(crate) scale: f32,
}

impl Diagnostics {
    pub(crate) fn new(file: impl Display) -> Self {
        Self {
            file: file.to_string(),
            errors: Vec::new(),
            notes: Vec::new(),
            scale: 1.0,
        }
    }

    /// Adds an error: whole sentences that name the object, the cause and the remedy.
    pub(crate) fn error(&mut self, message: impl Display) {
        self.errors.push(message.to_string());
    }

    /// Adds a note about something that was worked around. A repeated note is dropped.
    pub(crate) fn note(&mut self, message: impl Display) {
        let note = Error::invalid(message).in_file(&self.file).to_string();
        if self.notes.len() < MOST_SHOWN && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The coordinates that Blender shows for a point of the game. Blender's Z is up.
    pub(crate) fn place(&self, point: Vec3) -> String {
        // Adding zero turns -0 into 0.
        let [x, y, z] = [point.x, -point.z, point.y]
            .map(|metres| (metres / self.scale * 10.0).round() / 10.0 + 0.0);
        format!("({x}, {y}, {z})")
    }

    /// Fails with all the errors so far, if there are any.
    pub(crate) fn check(&self) -> Result<()> {
        if self.errors.is_empty() {
            Ok(())
        } else {
            Err(self.failure())
        }
    }

    /// One error that lists all the errors so far.
    pub(crate) fn failure(&self) -> Error {
        let mut message = self.errors[..self.errors.len().min(MOST_SHOWN)].join(" ");
        if self.errors.len() > MOST_SHOWN {
            message += &format!(" There are {} more errors.", self.errors.len() - MOST_SHOWN);
        }
        Error::invalid(message).in_file(&self.file)
    }

    /// The notes as a text file, one to a line.
    pub(crate) fn into_notes(self) -> Vec<u8> {
        self.notes.join("\n").into_bytes()
    }
}

/// The notes that [`Diagnostics::into_notes`] wrote to `path`. There are none if it cannot be read.
pub(crate) fn read_notes(install: &Install, path: &str) -> Vec<String> {
    let notes = install.read(path).unwrap_or_default();
    String::from_utf8_lossy(&notes)
        .lines()
        .map(str::to_owned)
        .collect()
}
