//! The TOML files of a mod.

use rccars_formats::{Error, Install, Result};
use serde::de::DeserializeOwned;

/// In bytes.
const LARGEST_FILE: u64 = 1 << 20;

/// The file at `path`, or the default if there is none, with a note on each key outside `keys`.
pub(crate) fn read<T: DeserializeOwned + Default>(
    files: &Install,
    path: &str,
    keys: &[&str],
) -> Result<(T, Vec<Error>)> {
    if !files.contains(path) {
        return Ok((T::default(), Vec::new()));
    }
    if files.size(path)? > LARGEST_FILE {
        return Err(Error::invalid("it is over the limit of 1 MiB").in_file(path));
    }
    let bytes = files.read(path)?;
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    let explain = |error: toml::de::Error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text
            .bytes()
            .take(start)
            .filter(|&byte| byte == b'\n')
            .count();
        let shown = text.lines().nth(line - 1).unwrap_or_default().trim();
        Error::invalid(format_args!(
            "line {line}, `{shown:.60}`: {}",
            error.message()
        ))
        .in_file(path)
    };
    let table: toml::Table = toml::from_str(&text).map_err(explain)?;
    // A comment in another code page does no harm, but a value would lose its letters.
    if is_lossy && table.to_string().contains(char::REPLACEMENT_CHARACTER) {
        return Err(Error::invalid("it is not UTF-8. Save it again as UTF-8").in_file(path));
    }
    let unknown = table
        .keys()
        .filter(|key| !keys.contains(&key.as_str()))
        .map(|key| {
            let advice = match nearest_name(key, keys.iter().copied()) {
                Some(near) => format!("Did you mean `{near}`?"),
                None => format!("The keys are {}.", keys.join(", ")),
            };
            Error::invalid(format_args!("the key `{key:.60}` is not known. {advice}")).in_file(path)
        });
    Ok((toml::from_str(&text).map_err(explain)?, unknown.collect()))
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
