//! A versioned TOML file that the game and the player may both edit.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rccars_formats::{Error, ErrorKind, read_at_most};
use rccars_fx::phrase;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml_edit::{DocumentMut, Item, Table};

use super::{Saver, recovery};
use crate::notices::Notices;

const MAX_BYTES: u64 = 1 << 20;
/// Further mistakes in one file are only logged.
const MAX_MISTAKES_SHOWN: usize = 5;

/// The content of one kind of file. Every key must have a default, so that a wrong entry can be
/// skipped.
pub(crate) trait Stored: Serialize + DeserializeOwned + Clone + PartialEq {
    /// Raise it whenever a key is added or changes its meaning, and keep reading the old ones.
    const VERSION: i64;

    /// Adds comments to the text of a new file.
    fn annotate(text: String) -> String {
        text
    }
}

/// One TOML file. Saving it keeps the player's comments and formatting.
#[derive(Debug)]
pub(crate) struct Document<T> {
    path: PathBuf,
    /// What was last read or saved.
    known: Option<T>,
    /// The file's text, with the player's comments and formatting. `None` if the file must not be
    /// overwritten.
    text: Option<DocumentMut>,
    /// The content that the game last read or wrote. If the file holds anything else at a save, a
    /// copy of it is kept first.
    replaceable: Arc<Mutex<Vec<u8>>>,
}

impl<T: Stored> Document<T> {
    /// Reads the file if there is one. Whatever is wrong with it becomes a notice.
    pub(crate) fn open(path: PathBuf, notices: &mut Notices) -> Self {
        let mut document = Self {
            path,
            known: None,
            text: Some(DocumentMut::new()),
            replaceable: Arc::default(),
        };
        let result = match read_at_most(&document.path, MAX_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            bytes => bytes.and_then(|bytes| document.interpret(bytes, notices)),
        };
        if let Err(error) = result {
            notices.warn(phrase!(
                "{error}. It is left as it is, and not used.",
                error = error
            ));
            document.text = None;
        }
        document
    }

    fn interpret(&mut self, bytes: Vec<u8>, notices: &mut Notices) -> Result<(), Error> {
        let file = self.path.display();
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
        if recovery::version(&text) > Some(T::VERSION) {
            return Err(Error::invalid("it is from a newer version of the game").in_file(file));
        }
        let reading = recovery::read(&text, is_lossy);
        for (index, (line, mistake)) in reading.mistakes.iter().enumerate() {
            let message = phrase!(
                "{file}, line {line}: {mistake}",
                file = file,
                line = line,
                mistake = mistake
            );
            if index < MAX_MISTAKES_SHOWN {
                notices.warn(message);
            } else {
                log::warn!("{message}");
            }
        }
        self.known = reading.value;
        if let (Some(_), Ok(text)) = (&self.known, reading.text.parse()) {
            self.text = Some(text);
            self.replaceable = Arc::new(Mutex::new(if is_lossy { Vec::new() } else { bytes }));
        }
        Ok(())
    }

    pub(crate) fn value(&self) -> Option<&T> {
        self.known.as_ref()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether there is a file that can be neither read nor replaced.
    pub(crate) fn is_left_alone(&self) -> bool {
        self.text.is_none()
    }

    /// Queues a write if `value` has changed. Only the changed entries are rewritten.
    pub(crate) fn save(&mut self, value: &T, saver: &Saver) {
        self.save_after(value, Vec::new(), saver);
    }

    /// Like [`save`](Self::save), but the write waits until the `awaited` files exist.
    pub(crate) fn save_after(&mut self, value: &T, awaited: Vec<PathBuf>, saver: &Saver) {
        if self.known.as_ref() == Some(value) {
            return;
        }
        let Some(text) = &mut self.text else { return };
        let old = self.known.replace(value.clone()).as_ref().map(to_document);
        update(text, &old.unwrap_or_default(), &to_document(value));
        let path = self.path.clone();
        let text = text.to_string();
        let replaceable = self.replaceable.clone();
        saver.queue(self.path.clone(), move |notices| {
            if let Some(missing) = awaited.iter().find(|file| !file.is_file()) {
                return Err(Error::not_found(missing.display()));
            }
            let mut replaceable = replaceable.lock().unwrap_or_else(PoisonError::into_inner);
            match read_at_most(&path, MAX_BYTES) {
                Ok(old) if old != *replaceable => {
                    let copy = super::keep_copy(&old, |number| {
                        path.with_added_extension(format!("replaced-{number}"))
                    })?;
                    notices.inform(phrase!(
                        "The file as it was is kept as {file}",
                        file = copy.display()
                    ));
                }
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
            super::save(&path, text.as_bytes())?;
            *replaceable = text.clone().into_bytes();
            Ok(())
        });
    }
}

/// The text of a new file that holds `value`.
fn to_document<T: Stored>(value: &T) -> DocumentMut {
    let entries = toml::to_string(value).expect("stored values are plain data");
    let text = T::annotate(format!("version = {}\n{entries}", T::VERSION));
    text.parse().expect("the library reads what it writes")
}

/// Makes the changes from `old` to `new` in `file`, and adds what it lacks. The rest of it stays.
fn update(file: &mut Table, old: &Table, new: &Table) {
    file.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
    for (key, item) in new.iter().filter_map(|(key, _)| new.get_key_value(key)) {
        let before = old.get(key).unwrap_or(&Item::None);
        match (file.get_mut(key), item) {
            (Some(Item::Table(file)), Item::Table(new)) => {
                update(file, before.as_table().unwrap_or(&Table::new()), new);
            }
            (Some(Item::Value(file)), Item::Value(new)) => {
                if before.to_string() != new.to_string() || key == "version" {
                    let comments = file.decor().clone();
                    *file = new.clone();
                    *file.decor_mut() = comments;
                }
            }
            // The file may have this table under a misspelt name. Unless it has changed, adding it
            // would only leave the player with two.
            (None, Item::Table(_)) if table_text(before) == table_text(item) => {}
            _ => _ = file.insert_formatted(key, item.clone()),
        }
    }
}

/// The text of `item` with all the tables below it.
fn table_text(item: &Item) -> Option<String> {
    Some(DocumentMut::from(item.as_table()?.clone()).to_string())
}

#[cfg(test)]
mod tests;
