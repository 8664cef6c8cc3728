//! Reading TOML that a person has edited, so that a mistake costs only its own entry.

use serde::de::DeserializeOwned;
use toml::de::{DeTable, Deserializer, Error};

/// What turns a wrong entry into a comment.
const NOT_UNDERSTOOD: &str = "# Not understood: ";
/// Messages are cut to this many characters, as one would otherwise list every key of the keyboard.
const LONGEST_MESSAGE: usize = 240;

/// What could be read of a file.
pub(super) struct Reading<T> {
    /// `None` if the file has no usable entry.
    pub(super) value: Option<T>,
    /// Each with its line, counted from 1.
    pub(super) mistakes: Vec<(usize, String)>,
    /// The file with its wrong entries turned into comments.
    pub(super) text: String,
}

/// Reads what it can of `text`. `is_lossy` means that the text has replacement characters for bytes
/// that did not decode.
///
/// The library's recovery alone is not enough: it reads `12,500` as 12, and gives up on the rest of
/// the file at an open bracket or a missing `=`. So each entry is first tried on its own.
pub(super) fn read<T: DeserializeOwned>(text: &str, is_lossy: bool) -> Reading<T> {
    let check = |text: &str| match parse::<T>(text) {
        (_, errors) if !errors.is_empty() => Err(shortened(errors[0].message())),
        _ if is_lossy && text.parse::<toml::Table>().is_ok_and(has_lost_bytes) => {
            Err("the text is not UTF-8; save the file as UTF-8".to_owned())
        }
        _ => Ok(()),
    };
    let mut usable = String::new();
    let mut kept = String::new();
    let mut mistakes = Vec::new();
    // The header of the current table, or `None` under an unknown header. An unknown table stays in
    // the file unchanged.
    let mut section = Some(String::new());
    let whole = check(text).is_ok().then(|| vec![text.to_owned()]);
    let mut line = 1;
    for mut entry in whole.unwrap_or_else(|| entries(text)) {
        let mut is_usable = section.is_some();
        if let Some(name) = header_name(&entry)
            && entry.lines().count() == 1
        {
            let spellings = [name, &name.to_lowercase()].map(|name| format!("[{name}]\n"));
            section = spellings.into_iter().find(|header| check(header).is_ok());
            is_usable = section.is_some();
            if let Err(mistake) = check(&entry) {
                mistakes.push((line, mistake));
                entry = section.clone().unwrap_or(entry);
            }
        } else if let Some(Err(mistake)) =
            section.as_ref().map(|top| check(&(top.clone() + &entry)))
        {
            mistakes.push((line, mistake));
            entry = (entry.lines().flat_map(|line| [NOT_UNDERSTOOD, line, "\n"])).collect();
        }
        let lines = entry.lines().count();
        usable += &if is_usable {
            entry.clone()
        } else {
            "\n".repeat(lines)
        };
        kept += &entry;
        line += lines;
    }

    // The only errors left are entries that repeat an earlier one, which the library recovers from.
    let (value, errors) = parse(&usable);
    for error in errors {
        let before = usable
            .bytes()
            .take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        mistakes.push((line, error.message().to_owned()));
        let start: usize = kept
            .split_inclusive('\n')
            .take(line - 1)
            .map(str::len)
            .sum();
        if !kept[start..].trim_start().starts_with('[') {
            kept.insert_str(start, NOT_UNDERSTOOD);
        }
    }
    Reading {
        value,
        mistakes,
        text: kept,
    }
}

/// The file's `version`. It is read alone, as the rest may be of a later form.
pub(super) fn version(text: &str) -> Option<i64> {
    let line = text
        .lines()
        .find(|line| line.trim_start().starts_with("version"))?;
    line.parse::<toml::Table>()
        .ok()?
        .get("version")?
        .as_integer()
}

fn parse<T: DeserializeOwned>(text: &str) -> (Option<T>, Vec<Error>) {
    let (mut table, mut errors) = DeTable::parse_recoverable(text);
    table.get_mut().remove("version");
    let is_empty = table.get_ref().is_empty();
    let value = T::deserialize(Deserializer::from(table)).map_err(|error| errors.push(error));
    (value.ok().filter(|_| !is_empty), errors)
}

fn shortened(message: &str) -> String {
    match message.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}...", &message[..end]),
        None => message.to_owned(),
    }
}

fn has_lost_bytes(table: toml::Table) -> bool {
    table.to_string().contains(char::REPLACEMENT_CHARACTER)
}

/// Cuts a text into its lines, keeping those of one list together.
fn entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    let mut is_in_list = false;
    for line in text.lines() {
        let code = line.split('#').next().unwrap_or_default().trim();
        match entries.last_mut() {
            Some(list) if is_in_list && !code.contains('=') && !code.starts_with('[') => {
                list.extend([line, "\n"]);
                is_in_list = !code.contains(']');
            }
            _ => {
                entries.push(format!("{line}\n"));
                let value = code.split_once('=').map_or("", |(_, value)| value.trim());
                is_in_list = value.starts_with('[') && !value.contains(']');
            }
        }
    }
    entries
}

/// The name in a line that is meant as a table's header, even if it lacks one bracket.
fn header_name(line: &str) -> Option<&str> {
    let code = line.split('#').next()?.trim();
    let is_header = !code.contains('=') && (code.starts_with('[') || code.ends_with(']'));
    let name = code.trim_matches(['[', ']']).trim();
    (is_header && name.starts_with(char::is_alphabetic) && !name.contains('[')).then_some(name)
}
