//! Settings files and scripts that hold only the keys that a mod changes.
//!
//! A file that has all of the game's keys stays as it is. One with faulty lines keeps its text, with the
//! game's keys after it, so that the game's warnings still name the right lines.

use rccars_formats::script::Script;
use rccars_formats::slider::{Key, Sliders};
use rccars_formats::{AssetPath, Error, Install, Note, Result};

use crate::text_file::nearest_name;

/// Further unknown keys of one file get no note.
const MOST_NOTES: usize = 10;

/// The slider file `file`, with the keys that it lacks from the same group of `base`.
pub(super) fn sliders(file: &[u8], base: &Install, path: &AssetPath) -> Result<Vec<u8>> {
    let mut own = Sliders::parse_text(file)?;
    let Some((game, mut rest)) = sliders_beneath(&own, base, path) else {
        return Ok(file.to_vec());
    };
    if !own.notes().is_empty() {
        return Ok(followed_by(file, "", &rest.to_text()?));
    }
    for key in &mut own.keys {
        // A key without its `FValues` line takes the game's range. Otherwise its position would be
        // read as its real value.
        if let Some((slider, usual)) = key.slider.as_mut().zip(game.get(&key.name))
            && (slider.min, slider.max) == (usual.min, usual.max)
        {
            slider.real_range = slider.real_range.or(usual.real_range);
        }
    }
    own.keys.append(&mut rest.keys);
    own.to_text()
}

/// The game's group, and those of its keys that `own` lacks, if it lacks any.
fn sliders_beneath(own: &Sliders, base: &Install, path: &AssetPath) -> Option<(Sliders, Sliders)> {
    let game = Sliders::load(base, path.stem()).ok()??;
    let mut rest = game.clone();
    rest.keys.retain(|key| !has_key(own, key));
    (!rest.keys.is_empty()).then_some((game, rest))
}

fn has_key(group: &Sliders, key: &Key) -> bool {
    group
        .keys
        .iter()
        .any(|other| other.name.eq_ignore_ascii_case(&key.name))
}

/// The script `file`, with the keys that it lacks from the same script of `base`.
pub(super) fn script(file: &[u8], base: &Install, path: &AssetPath) -> Result<Vec<u8>> {
    let own = Script::parse(file)?;
    match ScriptBeneath::of(file, &own, base, path) {
        None => Ok(file.to_vec()),
        Some(ScriptBeneath {
            merged: Some(merged),
            ..
        }) => merged.to_bytes(),
        Some(ScriptBeneath { rest, .. }) => Ok(followed_by(file, "End\r\n", &rest.to_bytes()?)),
    }
}

struct ScriptBeneath {
    game: Script,
    /// The game's keys that the mod's script lacks.
    rest: Script,
    /// The game's script followed by the mod's, which may use the game's constants. `None` if the
    /// mod's script has faulty lines.
    merged: Option<Script>,
}

impl ScriptBeneath {
    /// `None` if the mod's script needs nothing from the game's.
    fn of(file: &[u8], own: &Script, base: &Install, path: &AssetPath) -> Option<Self> {
        let text = base.read(path.as_str()).ok()?;
        let game = Script::parse(&text).ok()?;
        let mut rest = game.clone();
        for section in &mut rest.sections {
            if let Some(own) = own.section(&section.name) {
                section.keys.retain(|(key, _)| own.get(key).is_none());
            }
        }
        rest.sections.retain(|section| !section.keys.is_empty());
        let count = |script: &Script| {
            script
                .sections
                .iter()
                .map(|section| section.keys.len())
                .sum::<usize>()
        };
        // Leaving keys out of a whole line-up, or emptying it, is how a mod takes opponents away.
        let is_line_up = path.key() == "scripts/ailayouts.ini" || path.key().ends_with("_ai.ini");
        if count(&rest) == 0
            || (is_line_up && (own.sections.is_empty() || 2 * count(&rest) < count(&game)))
        {
            return None;
        }
        let merged = Script::parse(&followed_by(&text, "End\r\n", decode(file).as_bytes())).ok();
        let merged = merged.filter(|merged| merged.notes().len() == game.notes().len());
        Some(Self { game, rest, merged })
    }
}

/// The faulty lines of a mod's slider file, and the keys that seem misspelt.
pub(super) fn slider_notes(file: &[u8], game: &Install, path: &AssetPath) -> Result<Vec<Error>> {
    let own = Sliders::parse_text(file)?;
    let mut notes = faulty_lines(own.notes(), path);
    if let Some((game, rest)) = sliders_beneath(&own, game, path) {
        let unknown = own
            .keys
            .iter()
            .filter(|key| !has_key(&game, key))
            .take(MOST_NOTES);
        let names = || rest.keys.iter().map(|key| key.name.as_str());
        notes.extend(unknown.map(|key| unknown_name("key", &key.name, names(), path)));
    }
    Ok(notes)
}

/// The faulty lines of a mod's script, and the sections and keys that seem misspelt.
pub(super) fn script_notes(file: &[u8], game: &Install, path: &AssetPath) -> Result<Vec<Error>> {
    let own = Script::parse(file)?;
    let Some(ScriptBeneath { game, merged, .. }) = ScriptBeneath::of(file, &own, game, path) else {
        return Ok(faulty_lines(own.notes(), path));
    };
    let mut notes = faulty_lines(if merged.is_some() { &[] } else { own.notes() }, path);
    for section in own.sections.iter().take(MOST_NOTES * MOST_NOTES) {
        let Some(usual) = game.section(&section.name) else {
            let names = game.sections.iter().map(|section| section.name.as_str());
            notes.push(unknown_name("section", &section.name, names, path));
            continue;
        };
        let unknown = section
            .keys
            .iter()
            .filter(|(key, _)| usual.get(key).is_none())
            .take(MOST_NOTES);
        let names = || usual.keys.iter().map(|(key, _)| key.as_str());
        notes.extend(unknown.map(|(key, _)| unknown_name("key", key, names(), path)));
    }
    Ok(notes)
}

fn faulty_lines(notes: &[Note], path: &AssetPath) -> Vec<Error> {
    notes
        .iter()
        .map(|note| Error::invalid(format_args!("{path}, {note}")))
        .collect()
}

fn unknown_name<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
    path: &AssetPath,
) -> Error {
    let advice = nearest_name(name, known).map_or_else(
        || format!("`rcinfo GAME dump {path}` lists them."),
        |near| format!("Did you mean `{near}`?"),
    );
    Error::invalid(format_args!(
        "the game's file has no {what} `{name:.60}`. {advice}"
    ))
    .in_file(path)
}

/// The text of a file up to its first NUL, where the game stops reading.
fn decode(file: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    text.split('\0').next().unwrap_or_default().to_owned()
}

fn followed_by(file: &[u8], separator: &str, more: &[u8]) -> Vec<u8> {
    [decode(file).as_bytes(), b"\r\n", separator.as_bytes(), more].concat()
}
