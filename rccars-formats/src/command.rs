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

use crate::{Install, Result, Warnings, lines};

/// The scripts that the game runs at start-up, in order.
const STARTUP_FILES: [&str; 2] = ["Config.gm", "Autoexec.gm"];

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

/// A command script.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Commands {
    /// The commands in file order, known to the game or not.
    pub commands: Vec<Command>,
}

impl Commands {
    /// Reads a `.gm` file or an entry script. A line's first word is its time if it is a number.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = lines::decode(bytes)?;
        let mut commands = Vec::new();
        for (line, content) in lines::numbered(&text) {
            let words = split_words(content);
            let time = lines::number(words.first().unwrap_or(&""), line)?;
            if let [name, arguments @ ..] = &words[usize::from(time.is_some())..] {
                let command = Command {
                    time: time.map(|time| time as f32),
                    ..Command::new(name, arguments)
                };
                // An ambiguous number is refused here, where its line is still known.
                if let (true, [_, value, ..]) = (command.is("Set"), arguments) {
                    lines::number(value, line)?;
                }
                commands.push(command);
            }
        }
        Ok(Self { commands })
    }

    /// `Config.gm` followed by `Autoexec.gm`. Either may be absent; a damaged one is a warning.
    pub fn load_startup(install: &Install, warnings: &mut Warnings) -> Self {
        (STARTUP_FILES.iter())
            .filter(|path| install.contains(path))
            .filter_map(|path| {
                warnings.or_warn(install.parse(path, Self::parse), "skipping the file")
            })
            .flat_map(|script| script.commands)
            .collect()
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
        let track = |command: &Command| {
            let after = |keyword: &str| {
                let mut words = command.arguments.iter();
                words.find(|word| word.eq_ignore_ascii_case(keyword))?;
                words.next()
            };
            let style = after("cycle")
                .and_then(|word| as_number(word))
                .unwrap_or(0.0);
            Some(MusicTrack {
                file: after("map")?.clone(),
                style: style as i32,
            })
        };
        self.commands
            .iter()
            .filter(|command| command.is("TrackMP"))
            .filter_map(track)
            .collect()
    }
}

impl FromIterator<Command> for Commands {
    fn from_iter<I: IntoIterator<Item = Command>>(commands: I) -> Self {
        Self {
            commands: commands.into_iter().collect(),
        }
    }
}

fn as_number(word: &str) -> Option<f32> {
    Some(lines::number(word, 0).ok()?? as f32)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == '='
}

fn split_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line.trim_start_matches(is_separator);
    while !rest.is_empty() && !rest.starts_with("//") {
        let (word, after) = if let Some(inside) = rest.strip_prefix(lines::is_quote) {
            inside.split_once(lines::is_quote).unwrap_or((inside, ""))
        } else if let Some(inside) = rest.strip_prefix('\'') {
            inside.split_once('\'').unwrap_or((inside, ""))
        } else {
            rest.split_once(is_separator).unwrap_or((rest, ""))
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
