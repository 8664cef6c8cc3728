//! What a compiler has to say about a modder's file.

use std::fmt::Display;

use rccars_formats::{Error, Result};

use crate::math::Vec3;

/// Further errors of one file are only counted, and further notes dropped.
const MOST_SHOWN: usize = 20;

/// The errors that stop a file from compiling, and the notes that do not.
#[derive(Debug)]
pub(crate) struct Findings {
    file: String,
    errors: Vec<String>,
    notes: Vec<String>,
    /// Metres of the game to one unit of the file.
    pub(crate) scale: f32,
}

impl Findings {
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

    /// Adds a note about something that was worked around.
    pub(crate) fn note(&mut self, message: impl Display) {
        let note = Error::invalid(message).in_file(&self.file).to_string();
        if self.notes.len() < MOST_SHOWN && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// A point of the game as Blender shows it, where Z is up.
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

    /// All the errors so far as one.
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
