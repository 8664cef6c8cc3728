//! Command scripts: `Config.gm`, `Autoexec.gm`, and the timed entry scripts in scenes.
//!
//! ```
//! use rccars_formats::command::Commands;
//!
//! let script = Commands::parse(b"Set ZeroSpeed 15\nTrackMP map \"Song.mp3\" cycle 1")?;
//! assert_eq!(script.number("zerospeed"), Some(15.0));
//! assert_eq!(script.music()[0].file, "Song.mp3");
//! # Ok::<(), rccars_formats::Error>(())
//! ```

use crate::lines::{self, excerpt};
use crate::notes::Notes;
use crate::{AssetPath, Install, Note, Result, Warnings};

/// The scripts that the game runs at start-up, in order.
const STARTUP_FILES: [&str; 2] = ["Config.gm", "Autoexec.gm"];

/// The variables that are known to hold numbers.
const NUMBER_VARIABLES: [&str; 6] = [
    "ZeroSpeed",
    "ZeroAngle",
    "FixedTime",
    "ShowFPS",
    "AutoRunIntro",
    "VIDEO_UseFog",
];

/// One line of a command script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// In an entry script, seconds from the start of the script.
    pub time: Option<f32>,
    /// The command, in the file's letter case.
    pub name: String,
    /// The words after it, without their quotes.
    pub arguments: Vec<String>,
}

impl Command {
    /// A command without a time.
    pub fn new(name: &str, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|&word| word.to_owned()).collect();
        Self {
            time: None,
            name: name.to_owned(),
            arguments,
        }
    }

    /// Whether this is the command `name`, in any letter case.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Fails for a line that seems meant to set a known variable or to add music, and cannot.
    fn check(&self) -> Result<(), String> {
        let is_number_variable = |word: &String| {
            NUMBER_VARIABLES
                .iter()
                .any(|name| name.eq_ignore_ascii_case(word))
        };
        if self.is("Set") {
            return match &self.arguments[..] {
                [name, value] if is_number_variable(name) => lines::number(value).map(drop),
                [name, _, ..] if !is_number_variable(name) => Ok(()),
                _ => Err("`Set` takes a name and one value".into()),
            };
        }
        if self.is("TrackMP") {
            return self.music_track().map(drop);
        }
        let is_music = |word: &String| word.to_ascii_lowercase().ends_with(".mp3");
        let mut words = std::iter::once(&self.name).chain(&self.arguments);
        if words.any(|word| is_music(word) || is_number_variable(word)) {
            return Err(format!(
                "{} is neither `Set` nor `TrackMP`",
                excerpt(&self.name)
            ));
        }
        Ok(())
    }

    /// The arguments of `TrackMP`, and the first word that is none of them. The word `map` and the
    /// quotes around the file may be missing.
    fn music_track(&self) -> Result<(MusicTrack, Option<&str>), String> {
        let mut words = self.arguments.iter();
        let mut others = Vec::new();
        let mut style = 0;
        while let Some(word) = words.next() {
            if word.eq_ignore_ascii_case("cycle") {
                let number = words.next().and_then(|word| as_number(word));
                style = number.ok_or("`cycle` takes 0 for rock or 1 for techno")? as i32;
            } else if !word.eq_ignore_ascii_case("map") {
                others.push(word.as_str());
            }
        }
        // A name with spaces runs to the word that has the extension.
        let last = others
            .iter()
            .position(|word| word.to_ascii_lowercase().ends_with(".mp3"));
        let (file, rest) = others
            .split_at_checked(last.unwrap_or(0) + 1)
            .ok_or("expected `TrackMP map \"file.mp3\" cycle 0`")?;
        let file = file.join(" ");
        Ok((MusicTrack { file, style }, rest.first().copied()))
    }

    fn to_line(&self) -> String {
        let mut words: Vec<String> = self.time.iter().map(f32::to_string).collect();
        words.push(spell(&self.name, false));
        words.extend(
            self.arguments
                .iter()
                .map(|word| spell(word, self.is("LoadMap"))),
        );
        words.join(" ")
    }
}

/// An entry of the music list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MusicTrack {
    /// The file's name in the folder `Tracks`.
    pub file: String,
    /// The musical style: 0 rock, 1 techno. The script calls it `cycle`.
    pub style: i32,
}

impl MusicTrack {
    /// The extensions of the files that the engine plays.
    pub const EXTENSIONS: [&str; 5] = ["mp3", "ogg", "oga", "flac", "wav"];
    /// The folder in `Tracks` whose files are on the list without being named in a script.
    pub const ADDED: &str = "Music";
    /// The [`style`](Self::style) of such a piece, which is played whatever style is chosen.
    pub const ANY_STYLE: i32 = -1;

    /// The music list of an install: the [added](Self::ADDED) pieces by name, and then those of its
    /// start-up scripts.
    pub fn list(install: &Install, warnings: &mut Warnings) -> Vec<Self> {
        let added = install
            .list(&format!("Tracks/{}", Self::ADDED))
            .filter_map(Self::at);
        added
            .chain(Commands::load_startup(install, warnings).music())
            .collect()
    }

    /// The piece whose file has this name, with or without its extension, on the list or not.
    pub fn named(install: &Install, name: &str) -> Option<Self> {
        let name = AssetPath::new(name).ok()?;
        let stem = Self::at(&name).map_or(name.file_name(), |_| name.stem());
        install
            .list("Tracks")
            .filter(|path| path.stem().eq_ignore_ascii_case(stem))
            .find_map(Self::at)
    }

    fn at(path: &AssetPath) -> Option<Self> {
        let (_, file) = path.as_str().split_once('/').unwrap_or_default();
        Self::EXTENSIONS.contains(&path.extension()).then(|| Self {
            file: file.to_owned(),
            style: Self::ANY_STYLE,
        })
    }
}

/// A command script.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Commands {
    /// The commands in file order, known to the game or not.
    pub commands: Vec<Command>,
    notes: Notes,
}

impl Commands {
    /// Reads a `.gm` file or an entry script. A line's first word is its time if it is a number.
    /// A faulty line is left out, with a [note](Self::notes).
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut notes = Notes::default();
        let text = lines::decode(bytes, &mut notes)?;
        let mut commands = Vec::new();
        for (line, content) in lines::numbered(&text) {
            let Some(command) = notes.or_skip(line, read_line(content)).flatten() else {
                continue;
            };
            if let (true, Ok((_, Some(word)))) = (command.is("TrackMP"), command.music_track()) {
                notes.add(line, format_args!("{} is not read", excerpt(word)));
            }
            commands.push(command);
        }
        Ok(Self { commands, notes })
    }

    /// The commands of those files, one after another. Any may be absent; notes and damage are
    /// warnings.
    pub fn load(install: &Install, paths: &[&str], warnings: &mut Warnings) -> Self {
        let mut all = Self::default();
        for path in paths.iter().filter(|path| install.contains(path)) {
            let script = install.parse(path, Self::parse);
            if let Some(script) = warnings.or_warn(script, "skipping the file") {
                script.notes.report(path, warnings);
                all.commands.extend(script.commands);
            }
        }
        all
    }

    /// [Loads](Self::load) `Config.gm` and `Autoexec.gm`.
    pub fn load_startup(install: &Install, warnings: &mut Warnings) -> Self {
        Self::load(install, &STARTUP_FILES, warnings)
    }

    /// The lines that were probably meant as commands but could not be read as such.
    pub fn notes(&self) -> &[Note] {
        self.notes.as_slice()
    }

    /// Writes one command a line, without comments.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let out: Vec<String> = self.commands.iter().map(Command::to_line).collect();
        lines::write(&out, &self.commands, |bytes| {
            Ok(Self::parse(bytes)?.commands)
        })
    }

    /// The commands that have a time, which are all that an entry script runs.
    pub fn timed(&self) -> impl Iterator<Item = (f32, &Command)> {
        self.commands
            .iter()
            .filter_map(|command| Some((command.time?, command)))
    }

    /// The value that the last `Set` gives a variable.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let sets = self.commands.iter().filter(|command| command.is("Set"));
        sets.rev()
            .find_map(|command| match command.arguments.as_slice() {
                [variable, value, ..] if variable.eq_ignore_ascii_case(name) => {
                    Some(value.as_str())
                }
                _ => None,
            })
    }

    /// A [`variable`](Self::variable) as a finite number.
    pub fn number(&self, name: &str) -> Option<f32> {
        as_number(self.variable(name)?)
    }

    /// The music list that the `TrackMP` lines build.
    pub fn music(&self) -> Vec<MusicTrack> {
        self.commands
            .iter()
            .filter(|command| command.is("TrackMP"))
            .filter_map(|command| Some(command.music_track().ok()?.0))
            .collect()
    }
}

impl FromIterator<Command> for Commands {
    fn from_iter<I: IntoIterator<Item = Command>>(commands: I) -> Self {
        Self {
            commands: commands.into_iter().collect(),
            notes: Notes::default(),
        }
    }
}

fn read_line(content: &str) -> Result<Option<Command>, String> {
    let words = split_words(content);
    let time = match words.first() {
        Some(word) if word.starts_with(|c: char| c.is_ascii_digit()) => {
            Some(lines::number(word)? as f32)
        }
        word => word.and_then(|word| as_number(word)),
    };
    let [name, arguments @ ..] = &words[usize::from(time.is_some())..] else {
        return Ok(None);
    };
    let command = Command {
        time,
        ..Command::new(name, arguments)
    };
    command.check()?;
    Ok(Some(command))
}

fn as_number(word: &str) -> Option<f32> {
    Some(lines::number(word).ok()? as f32)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == '='
}

/// Splits off a word that no quote closes, without any stray quote at its end.
fn bare_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(is_separator).unwrap_or((text, ""));
    (word.trim_end_matches(lines::is_quote), rest)
}

fn split_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line.trim_start_matches(is_separator);
    while !rest.is_empty() && !rest.starts_with("//") && !rest.starts_with([';', '#']) {
        let (word, after) = if let Some(inside) = rest.strip_prefix(lines::is_quote) {
            // A quote that is never closed must not swallow the rest of the line.
            (inside.split_once(lines::is_quote)).unwrap_or_else(|| bare_word(inside))
        } else if let Some(inside) = rest.strip_prefix('\'') {
            inside.split_once('\'').unwrap_or_else(|| bare_word(inside))
        } else {
            bare_word(rest)
        };
        words.push(word);
        rest = after.trim_start_matches(is_separator);
    }
    words
}

/// Spells a word as the game's scripts do: names and numbers bare, `$CAR` in single quotes, and
/// files and scenes in double ones.
fn spell(word: &str, is_scene: bool) -> String {
    let is_name = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_scene && (is_name || as_number(word).is_some()) {
        word.to_owned()
    } else if !word.contains('\'') && (word.starts_with('$') || word.contains(lines::is_quote)) {
        format!("'{word}'")
    } else {
        format!("\"{word}\"")
    }
}
