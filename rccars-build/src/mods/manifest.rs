//! A mod's `mod.toml`, and a count of what it holds.

use rccars_formats::catalog::{CarName, TrackId};
use rccars_formats::{Error, Install, Result};

use super::Mod;
use super::layout::{self, Kind};
use crate::text_file;

pub(super) const PATH: &str = "mod.toml";
/// The version of the mod format: of the layout, the TOML files and the names of objects. Raise it
/// when a mod of today would mean something else, and keep reading the earlier ones.
const FORMAT: i64 = 1;
const KEYS: [&str; 7] = [
    "format",
    "name",
    "author",
    "version",
    "licence",
    "license",
    "description",
];
/// Menus draw these texts in every frame, so longer ones are cut. In characters.
const LONGEST_LINE: usize = 100;
const LONGEST_DESCRIPTION: usize = 2000;

/// A mod's `mod.toml`. Each text is one line, and is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// What players call the mod.
    pub name: Option<String>,
    /// Who made it.
    pub author: Option<String>,
    /// The mod's own version, in any form.
    pub version: Option<String>,
    /// The terms on which it may be shared.
    pub licence: Option<String>,
    /// What it does.
    pub description: Option<String>,
}

impl Manifest {
    /// The manifest among `files`, with a note on each key that is not known.
    pub(super) fn read(files: &Install) -> Result<(Self, Vec<Error>)> {
        let (table, mut notes): (toml::Table, _) = text_file::read_toml(files, PATH, &KEYS)?;
        notes.extend(table.get("format").and_then(format_note));
        let text = |key, longest| {
            let text = plain_text(table.get(key)?);
            let words: Vec<_> = text
                .split(|c: char| c.is_whitespace() || c.is_control())
                .filter(|word| !word.is_empty())
                .collect();
            Some(words.join(" ").chars().take(longest).collect())
                .filter(|text: &String| !text.is_empty())
        };
        let manifest = Self {
            name: text("name", LONGEST_LINE),
            author: text("author", LONGEST_LINE),
            version: text("version", LONGEST_LINE),
            licence: text("licence", LONGEST_LINE).or_else(|| text("license", LONGEST_LINE)),
            description: text("description", LONGEST_DESCRIPTION),
        };
        Ok((manifest, notes))
    }
}

/// A note unless `format` is a version that this program knows. A mod without the key has version 1.
/// A newer mod is still read, as most of it is likely to work.
fn format_note(format: &toml::Value) -> Option<Error> {
    let message = match format.as_integer() {
        Some(1..=FORMAT) => return None,
        Some(newer) if newer > FORMAT => format!(
            "the mod has format {newer}, and this version of rccars knows only format {FORMAT}, so parts of it may not work. Update rccars"
        ),
        _ => format!(
            "`format` must be the whole number {FORMAT}. The mod's own version goes in `version`"
        ),
    };
    Some(Error::invalid(message).in_file(PATH))
}

/// People write `version = 1.0` and `author = ["Ann", "Bo"]`.
fn plain_text(value: &toml::Value) -> String {
    if let Some(items) = value.as_array() {
        return Vec::from_iter(items.iter().map(plain_text)).join(", ");
    }
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// What a mod holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents {
    /// The tracks that it adds.
    pub tracks: Vec<TrackId>,
    /// The cars that it adds.
    pub cars: Vec<CarName>,
    /// The number of its pictures, apart from those beside its tracks and cars.
    pub textures: usize,
    /// The number of its sounds.
    pub sounds: usize,
    /// The number of its pieces of music.
    pub music: usize,
    /// The number of its settings, scripts, translations and other files, apart from a readme or the like.
    pub other_files: usize,
}

impl Contents {
    pub(super) fn of(the_mod: &Mod) -> Self {
        let mut contents = Self {
            tracks: the_mod.track_ids().into_iter().collect(),
            cars: the_mod.added_cars().map(|car| car.name).collect(),
            ..Self::default()
        };
        for path in the_mod.paths() {
            match Kind::of(path) {
                Kind::Manifest | Kind::ModelPart | Kind::AddedScene(_) => {}
                Kind::Picture(_) | Kind::Texture(_) => contents.textures += 1,
                Kind::Sound(_) => contents.sounds += 1,
                Kind::Music(_) | Kind::GameMusic => contents.music += 1,
                Kind::Translation(_)
                | Kind::LanguageFile(_)
                | Kind::Sliders
                | Kind::Script
                | Kind::Lua
                | Kind::Other => {
                    let is_counted = !layout::is_document(path)
                        && !contents
                            .tracks
                            .iter()
                            .any(|id| layout::belongs_to(path, id));
                    contents.other_files += usize::from(is_counted);
                }
            }
        }
        contents
    }
}
