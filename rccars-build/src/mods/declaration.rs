//! The `rc.registerTrack{...}` lines in the Lua scripts of RcCarsRe's mods. No script is ever run.

use std::iter::Peekable;
use std::str::Chars;

use rccars_formats::catalog::{TrackId, TrackInfo};
use rccars_formats::script::Script;
use rccars_formats::{AssetPath, Install, Result};

use crate::text_file;

/// RcCarsRe itself takes 24 tracks.
const MOST_DECLARATIONS: usize = 256;

/// A declared track. Only the fields whose values are string literals are read.
pub(super) struct Declaration {
    pub(super) level: TrackId,
    fields: Vec<Field>,
}

/// `key = "text"`, or one text of `key = { language = "text" }` or `key = { "text" }`.
struct Field {
    key: String,
    language: String,
    text: String,
}

#[derive(PartialEq)]
enum Token {
    Word(String),
    Text(String),
    Mark(char),
}

impl Declaration {
    pub(super) fn all_in(files: &Install, path: &AssetPath) -> Result<Vec<Self>> {
        let (text, _) = text_file::read(files, path.as_str())?;
        let mut letters = text.chars().peekable();
        let mut tokens = std::iter::from_fn(|| next_token(&mut letters));
        let call = Token::Word("rc.registerTrack".into());
        let mut declarations = Vec::new();
        while declarations.len() < MOST_DECLARATIONS && tokens.any(|token| token == call) {
            let fields = read_table(&mut tokens);
            let level = fields.iter().find(|field| field.key == "level");
            if let Some(level) = level
                .and_then(|level| TrackId::new(&level.text))
                .filter(|id| !id.is_reserved())
            {
                declarations.push(Self { level, fields });
            }
        }
        Ok(declarations)
    }

    /// A note on each thing in the script at `path` that RcCarsRe would make use of, and this engine does not.
    pub(super) fn unread_in(files: &Install, path: &AssetPath) -> Result<Vec<String>> {
        const KEYS: [(&str, &str); 3] = [
            ("description", "the menus show none"),
            ("loading", "the loading screen shows its `picture`"),
            ("map", "the cockpit draws its route as the map"),
        ];
        let mut notes = Vec::new();
        for track in Self::all_in(files, path)? {
            let is_given =
                |(key, _): &&(&str, &str)| track.field(key).any(|field| !field.text.is_empty());
            let note = |(key, instead): &(&str, &str)| {
                format!("the `{key}` of `{}` is not read; {instead}", track.level)
            };
            notes.extend(KEYS.iter().filter(is_given).map(note));
        }
        let (text, _) = text_file::read(files, path.as_str())?;
        for call in ["rc.registerCar", "rc.registerBody"] {
            let mut letters = text.chars().peekable();
            let word = Token::Word(call.into());
            if std::iter::from_fn(|| next_token(&mut letters)).any(|token| token == word) {
                notes.push(format!(
                    "`{call}` is not read. To add a car, put it in `cars` as a .glb"
                ));
            }
        }
        Ok(notes)
    }

    /// The path and content of the track's description, if it has a name.
    pub(super) fn description(&self) -> Option<(String, Vec<u8>)> {
        let name = self
            .field("name")
            .min_by_key(|field| field.language != "en")?;
        let mut script = Script::default();
        let title = text_file::for_script(&name.text);
        script.section_mut("Track").set("Title", title);
        Some((
            format!("Scripts/{}_track.ini", self.level),
            script.to_bytes().ok()?,
        ))
    }

    /// The paths at which the game looks for the track's line-up and menu pictures, each with the path
    /// that the declaration gives it.
    pub(super) fn aliases(&self) -> Vec<(String, String)> {
        let stem = |field: &Field| {
            AssetPath::new(&field.text).map_or(String::new(), |path| path.stem().to_owned())
        };
        let info = TrackInfo::new(&self.level);
        let line_up = self.field("ai").map(|field| {
            (
                format!("Scripts/{}.ini", info.line_up_script),
                format!("Scripts/{}.ini", stem(field)),
            )
        });
        let views = self
            .field("picture")
            .chain(self.field("shots"))
            .take(5)
            .enumerate();
        let views = views.map(|(number, field)| {
            (
                format!("Textures.1/{}.csi", info.picture_texture(number)),
                format!("Textures.1/{}.csi", stem(field)),
            )
        });
        line_up.chain(views).collect()
    }

    fn field(&self, key: &str) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.key == key)
    }
}

/// Reads up to the end of the next table.
fn read_table(tokens: &mut impl Iterator<Item = Token>) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut depth = 0;
    let mut key = String::new();
    let mut language = String::new();
    for token in tokens {
        match token {
            Token::Mark('{') => depth += 1,
            Token::Mark('}') if depth <= 1 => break,
            Token::Mark('}') => depth -= 1,
            Token::Mark(_) => {}
            // The key is cut short, because each text in its table gets a copy.
            Token::Word(word) if depth == 1 => key = format!("{word:.20}"),
            Token::Word(word) => language = word,
            Token::Text(text) => fields.push(Field {
                key: key.clone(),
                language: std::mem::take(&mut language),
                text,
            }),
        }
    }
    fields
}

fn next_token(letters: &mut Peekable<Chars<'_>>) -> Option<Token> {
    let is_in_word = |letter: &char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    loop {
        match letters.next()? {
            '-' if letters.next_if_eq(&'-').is_some() => {
                if letters.clone().take(2).eq(['[', '[']) {
                    while letters.next()? != ']' || letters.next_if_eq(&']').is_none() {}
                } else {
                    letters.find(|&letter| matches!(letter, '\n' | '\r'));
                }
            }
            quote @ ('"' | '\'') => {
                let mut text = String::new();
                loop {
                    match letters.next()? {
                        letter if letter == quote => return Some(Token::Text(text)),
                        '\\' => text.push(
                            letters
                                .next()
                                .map(|letter| if letter == 'n' { '\n' } else { letter })?,
                        ),
                        letter => text.push(letter),
                    }
                }
            }
            first if is_in_word(&first) => {
                let rest = std::iter::from_fn(|| letters.next_if(is_in_word));
                return Some(Token::Word(std::iter::once(first).chain(rest).collect()));
            }
            mark => return Some(Token::Mark(mark)),
        }
    }
}
