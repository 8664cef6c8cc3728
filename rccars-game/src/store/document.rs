//! A versioned TOML file that is never overwritten unless it was understood.

use std::path::PathBuf;

use encoding_rs::{UTF_8, WINDOWS_1252};
use rccars_formats::ErrorKind;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::notices::Notices;

const MAX_BYTES: u64 = 1 << 20;
/// A file with more wrong lines than this counts as damaged.
const MAX_WRONG_LINES: usize = 20;

/// The content of one kind of file.
pub(crate) trait Stored: Serialize + DeserializeOwned + Clone + PartialEq {
    /// Raise it whenever a key is added or changes its meaning, and keep reading the old ones.
    const VERSION: i64;
    /// Whether people edit the file, so that a wrong line should cost only itself.
    const IS_EDITED: bool = false;

    /// Adds comments to the text.
    fn annotate(text: String) -> String {
        text
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Claim {
    Replace,
    /// It had mistakes; keep it under another name before replacing it.
    SetAsideFirst,
    /// It is from a newer version, or could not be read.
    LeaveAlone,
}

#[derive(Debug)]
pub(crate) struct Document<T> {
    path: PathBuf,
    claim: Claim,
    /// What was last read or written.
    known: Option<T>,
    /// The file as it was then.
    bytes: Option<Vec<u8>>,
    /// Whether the last write failed.
    is_unsaved: bool,
}

impl<T: Stored> Document<T> {
    /// Reads the file if there is one. Whatever is wrong with it becomes a notice.
    pub(crate) fn open(path: PathBuf, notices: &mut Notices) -> Self {
        let mut document = Self {
            path,
            claim: Claim::Replace,
            known: None,
            bytes: None,
            is_unsaved: false,
        };
        match super::read(&document.path, MAX_BYTES) {
            Ok(bytes) => {
                document.interpret(decode(&bytes), notices);
                document.bytes = Some(bytes);
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => document.leave_alone(error, notices),
        }
        document
    }

    pub(crate) fn value(&self) -> Option<&T> {
        self.known.as_ref()
    }

    /// Writes `value` if it differs from what the file has.
    pub(crate) fn save(&mut self, value: &T, notices: &mut Notices) {
        let has_changed = self.known.as_ref() != Some(value);
        if self.claim == Claim::LeaveAlone || !(has_changed || self.is_unsaved) {
            return;
        }
        self.known = Some(value.clone());
        let failure = self.write(value, notices).err();
        self.is_unsaved = failure.is_some();
        // Every save tries again, but the player is told once for each change.
        if let Some(error) = failure.filter(|_| has_changed) {
            notices.warn(format!("Could not save: {error}"));
        }
    }

    /// Whether the last attempt to write failed.
    pub(crate) fn is_unsaved(&self) -> bool {
        self.is_unsaved
    }

    /// Whether there is a file that can be neither read nor replaced.
    pub(crate) fn is_left_alone(&self) -> bool {
        self.claim == Claim::LeaveAlone
    }

    /// Takes the file out of use, keeping it under another extension.
    pub(crate) fn retire(self, notices: &mut Notices) {
        if let Err(cause) = std::fs::rename(&self.path, self.path.with_added_extension("removed")) {
            notices.warn(format!("Could not remove {}: {cause}", self.path.display()));
        }
    }

    fn write(&mut self, value: &T, notices: &mut Notices) -> anyhow::Result<()> {
        let text = T::annotate(format!(
            "version = {}\n{}",
            T::VERSION,
            toml::to_string(value)?
        ));
        if self.claim == Claim::SetAsideFirst && self.path.exists() {
            notices.tell(format!(
                "The file with mistakes is kept as {}",
                super::set_aside(&self.path, "damaged")?.display()
            ));
        }
        self.claim = Claim::Replace;
        let on_disk = super::read(&self.path, MAX_BYTES).ok();
        if self.path.is_file() && on_disk != self.bytes {
            notices.tell(format!(
                "Another program changed a file. Its version is kept as {}",
                super::set_aside(&self.path, "replaced")?.display()
            ));
        }
        super::save(&self.path, text.as_bytes())?;
        self.bytes = Some(text.into_bytes());
        Ok(())
    }

    fn interpret(&mut self, text: String, notices: &mut Notices) {
        let file = self.path.display().to_string();
        let mut lines: Vec<&str> = text.lines().collect();
        match take_version(&mut lines) {
            Some(version) if version > T::VERSION => {
                return self.leave_alone(
                    format!("{file} is from a newer version of the game"),
                    notices,
                );
            }
            None if !T::IS_EDITED => {
                return self.discard(format!("{file} has no version"), notices);
            }
            _ => {}
        }
        let mut mistakes = Vec::new();
        loop {
            let text = lines.join("\n");
            let error = match toml::from_str(&text) {
                Ok(value) => break self.known = Some(value),
                Err(error) => error,
            };
            let start = error.span().map_or(0, |span| span.start);
            let line = text
                .bytes()
                .take(start)
                .filter(|&byte| byte == b'\n')
                .count();
            mistakes.push(format!("{file}, line {}: {}", line + 1, error.message()));
            match lines.get_mut(line) {
                Some(line) if T::IS_EDITED && mistakes.len() <= MAX_WRONG_LINES => *line = "",
                _ => return self.discard(&mistakes[0], notices),
            }
        }
        for mistake in mistakes {
            notices.warn(format!("{mistake}. That line is ignored."));
            self.claim = Claim::SetAsideFirst;
        }
    }

    fn discard(&mut self, cause: impl std::fmt::Display, notices: &mut Notices) {
        match super::set_aside(&self.path, "damaged") {
            Ok(aside) => notices.warn(format!(
                "{cause}. The damaged file is kept as {}",
                aside.display()
            )),
            Err(_) => self.leave_alone(cause, notices),
        }
    }

    fn leave_alone(&mut self, cause: impl std::fmt::Display, notices: &mut Notices) {
        notices.warn(format!("{cause}. It is left as it is, and not used."));
        self.claim = Claim::LeaveAlone;
    }
}

/// UTF-8, or what Notepad calls Unicode or ANSI.
fn decode(bytes: &[u8]) -> String {
    match UTF_8.decode(bytes) {
        (text, _, false) => text.into_owned(),
        _ => WINDOWS_1252.decode(bytes).0.into_owned(),
    }
}

/// Reads and blanks the `version` line. It is read alone, as the rest may be of a later form.
fn take_version(lines: &mut [&str]) -> Option<i64> {
    let line = lines
        .iter_mut()
        .find(|line| line.trim_start().starts_with("version"))?;
    let version = line
        .parse::<toml::Table>()
        .ok()?
        .get("version")?
        .as_integer()?;
    *line = "";
    Some(version)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::store::{Bounded, Options};

    /// Opens a file of these bytes, saves a change, and returns what was read, the notices and
    /// the content of each file left.
    fn open_and_change(bytes: &[u8]) -> (Options, String, Vec<Vec<u8>>) {
        let (folder, mut notices) = (tempfile::tempdir().unwrap(), Notices::default());
        fs::write(folder.path().join("o.toml"), bytes).unwrap();
        let mut document = Document::<Options>::open(folder.path().join("o.toml"), &mut notices);
        let read = document.value().cloned().unwrap_or_default();
        document.save(
            &Options {
                language: "changed".into(),
                ..read.clone()
            },
            &mut notices,
        );
        let files = fs::read_dir(folder.path())
            .unwrap()
            .map(|file| fs::read(file.unwrap().path()).unwrap());
        (read, notices.all(), files.collect())
    }

    #[test]
    fn every_way_that_notepad_saves_reads_the_same() {
        let text = "version = 1\r\nlanguage = \"français\"  \r\n\r\n[sound]\r\n\tmusic = 5";
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(order)
                .collect::<Vec<_>>()
        };
        let ansi = WINDOWS_1252.encode(text).0.into_owned();
        for bytes in [
            text.into(),
            format!("\u{FEFF}{text}").into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            ansi,
        ] {
            let (options, notices, _) = open_and_change(&bytes);
            assert_eq!(
                (
                    options.language.as_str(),
                    options.sound.music,
                    notices.as_str()
                ),
                ("français", Bounded(5), "")
            );
        }
    }

    #[test]
    fn a_wrong_value_names_its_line_and_costs_nothing_else() {
        let text =
            b"version = 1\n[sound]\neffects = 101\nmusic = 5\nmusik = 1\n[display]\nvsync = yes\n";
        let (options, notices, files) = open_and_change(text);
        assert_eq!(
            (options.sound.effects, options.sound.music),
            (Options::default().sound.effects, Bounded(5))
        );
        for expected in [
            "line 3: expected a number from 0 to 100",
            "line 5: unknown field `musik`",
            "line 7",
        ] {
            assert!(notices.contains(expected), "{notices}");
        }
        assert!(files.len() == 2 && files.contains(&text.to_vec()));
    }

    #[test]
    fn junk_is_set_aside_and_a_newer_file_is_not_touched() {
        let junk = b"\x01\xFF junk\n".repeat(99);
        let (_, notices, files) = open_and_change(&junk);
        assert!(notices.contains("o.toml.damaged-1") && files.len() == 2 && files.contains(&junk));

        let newer = b"version = 2\n{ a later syntax";
        let (_, notices, files) = open_and_change(newer);
        assert!(notices.contains("newer version") && files == [newer]);
    }

    #[test]
    fn a_folder_that_cannot_be_written_is_one_notice() {
        let (folder, mut notices) = (tempfile::tempdir().unwrap(), Notices::default());
        let mut document = Document::open(folder.path().join("blocked/o.toml"), &mut notices);
        fs::write(folder.path().join("blocked"), []).unwrap();
        document.save(&Options::default(), &mut notices);
        assert!(notices.all().starts_with("Could not save"));
    }

    #[test]
    fn a_save_that_failed_is_tried_again_quietly_until_it_works() {
        let folder = tempfile::tempdir().unwrap();
        let (blocker, mut notices) = (folder.path().join("blocked"), Notices::default());
        let mut document = Document::open(blocker.join("o.toml"), &mut notices);
        fs::write(&blocker, []).unwrap();
        document.save(&Options::default(), &mut notices);

        let mut later = Notices::default();
        document.save(&Options::default(), &mut later);
        fs::remove_file(&blocker).unwrap();
        document.save(&Options::default(), &mut later);
        assert!(blocker.join("o.toml").is_file());
        assert_eq!(later.all(), "");
    }

    #[test]
    fn what_another_copy_of_the_game_saved_is_kept() {
        let (folder, mut notices) = (tempfile::tempdir().unwrap(), Notices::default());
        let path = folder.path().join("o.toml");
        let [mut first, mut second] = [(); 2].map(|()| Document::open(path.clone(), &mut notices));
        let speaking = |language: &str| Options {
            language: language.into(),
            ..Options::default()
        };
        first.save(&speaking("one"), &mut notices);
        first.save(&speaking("two"), &mut notices);
        assert_eq!(notices.all(), "");

        second.save(&speaking("three"), &mut notices);
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(
            read("o.toml").contains("\"three\"") && read("o.toml.replaced-1").contains("\"two\"")
        );
        assert!(notices.all().contains("o.toml.replaced-1"));
    }
}
