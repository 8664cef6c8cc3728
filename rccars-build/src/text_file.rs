//! The text files of a mod, and messages about their keys.

use std::ops::RangeInclusive;

use rccars_formats::{Error, Install, Result};
use serde::de::DeserializeOwned;

/// The largest text file that is read, in bytes.
const LARGEST_FILE: u64 = 1 << 20;

/// The text of the file at `path`, and whether some of its bytes could not be decoded. It is read
/// as UTF-8, or as UTF-16 if it starts with that byte order mark.
pub(crate) fn read(files: &Install, path: &str) -> Result<(String, bool)> {
    if files.size(path)? > LARGEST_FILE {
        return Err(Error::invalid("it is over the limit of 1 MiB").in_file(path));
    }
    let bytes = files.read(path)?;
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    Ok((text.into_owned(), is_lossy))
}

/// The TOML file at `path`, or the default if there is none, with a note on each key outside `keys`.
pub(crate) fn read_toml<T: DeserializeOwned + Default>(
    files: &Install,
    path: &str,
    keys: &[&str],
) -> Result<(T, Vec<Error>)> {
    if !files.contains(path) {
        return Ok((T::default(), Vec::new()));
    }
    let (text, is_lossy) = read(files, path)?;
    let explain = |error| syntax_error(&error, &text).in_file(path);
    let table: toml::Table = toml::from_str(&text).map_err(explain)?;
    // A comment in another code page does no harm, but a value would lose its letters.
    if is_lossy && table.to_string().contains(char::REPLACEMENT_CHARACTER) {
        return Err(Error::invalid("it is not UTF-8. Save it again as UTF-8").in_file(path));
    }
    let unknown = table
        .keys()
        .filter(|key| !keys.contains(&key.as_str()))
        .map(|key| unknown_key(key, keys).in_file(path));
    Ok((toml::from_str(&text).map_err(explain)?, unknown.collect()))
}

fn syntax_error(error: &toml::de::Error, text: &str) -> Error {
    let start = error.span().map_or(0, |span| span.start);
    let lines_before = text
        .bytes()
        .take(start)
        .filter(|&byte| byte == b'\n')
        .count();
    let shown = text.lines().nth(lines_before).unwrap_or_default().trim();
    Error::invalid(format_args!(
        "line {}, `{shown:.60}`: {}",
        lines_before + 1,
        error.message()
    ))
}

fn unknown_key(key: &str, keys: &[&str]) -> Error {
    let advice = match nearest_name(key, keys.iter().copied()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("The keys are {}.", keys.join(", ")),
    };
    Error::invalid(format_args!("the key `{key:.60}` is not known. {advice}"))
}

/// Passes the `value` of an optional `key` on, unless it is outside `range`.
pub(crate) fn in_range(
    key: &str,
    value: Option<f32>,
    range: RangeInclusive<f32>,
) -> Result<Option<f32>> {
    match value {
        Some(value) if !range.contains(&value) => Err(Error::invalid(format_args!(
            "`{key}` is {value}, and must be from {} to {}",
            range.start(),
            range.end()
        ))),
        _ => Ok(value),
    }
}

/// `text` without the quotation marks and line breaks that the game's scripts cannot hold.
pub(crate) fn for_script(text: &str) -> String {
    text.replace('"', "'").replace(char::is_control, " ")
}

/// The one of `names` that `name` is probably a misspelling of.
pub(crate) fn nearest_name<'a>(
    name: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let likeness = |other: &'a str| {
        (
            strsim::normalized_damerau_levenshtein(&name, &other.to_lowercase()),
            other,
        )
    };
    let best = names
        .into_iter()
        .map(likeness)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(likeness, _)| likeness >= 0.6)
        .map(|(_, name)| name)
}
