//! Shows a fatal error to a player who has no terminal.
//!
//! A second copy of the program shows the box. The game itself ends at once with its status, so a
//! script that throws the output away never waits for a click.

use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use rccars_formats::{Install, MemorySource, Warnings};
use rccars_fx::ui::{Catalogue, Phrase};
use rfd::{MessageDialog, MessageLevel};

use crate::{terminal, words};

/// The environment variable that passes the message to the second copy.
const MESSAGE_VARIABLE: &str = "RCCARS_ERROR_BOX";
/// The most characters shown. The log has the whole message.
const LONGEST_MESSAGE: usize = 2000;

/// The language of the menus. It is global because an error may come after the game has been
/// dropped.
static LANGUAGE: Mutex<Option<String>> = Mutex::new(None);

pub(crate) fn set_language(language: &str) {
    *LANGUAGE.lock().unwrap_or_else(PoisonError::into_inner) = Some(language.to_owned());
}

/// Translates `message` into the language of the menus, or into the system's if no menu has loaded
/// yet. Translations from mods are not used.
pub(crate) fn translated(message: &Phrase) -> String {
    let nothing = Install::from_source(MemorySource::new());
    let language = LANGUAGE
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    let language = language
        .or_else(|| words::system_language(&nothing))
        .unwrap_or_default();
    message.translated(&Catalogue::load(&nothing, &language, &mut Warnings::new()))
}

/// Opens the box, unless the message has been seen in a terminal or by a script.
pub(crate) fn open(message: &Phrase) {
    if terminal::is_watched() {
        return;
    }
    let message = translated(message);
    let shown = message
        .chars()
        .filter(|&character| character != '\0')
        .take(LONGEST_MESSAGE);
    let opened = std::env::current_exe().and_then(|program| {
        Command::new(program)
            .env(MESSAGE_VARIABLE, String::from_iter(shown))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    });
    if let Err(error) = opened {
        log::warn!("the error cannot be shown in a window: {error}");
    }
}

/// If this process is the second copy, shows the box until it is closed and returns true.
pub(crate) fn run() -> bool {
    let Ok(message) = std::env::var(MESSAGE_VARIABLE) else {
        return false;
    };
    MessageDialog::new()
        .set_level(MessageLevel::Error)
        .set_title("rccars")
        .set_description(message)
        .show();
    true
}
