//! Reading the text of a [`Script`].

use std::collections::HashMap;

use super::{Script, Section, Value};
use crate::Result;
use crate::lines::{self, excerpt};
use crate::notes::Notes;

/// The longest string that a `#define` may hold, in bytes: every use copies it.
const MAX_CONSTANT_BYTES: usize = 260;

pub(super) fn parse(bytes: &[u8]) -> Result<Script> {
    let mut notes = Notes::default();
    let text = lines::decode(bytes, &mut notes)?;
    let mut parser = Parser {
        notes,
        ..Parser::default()
    };
    for (line, content) in lines::numbered(&text) {
        let read = parser.read_line(lines::without_comment(content), line);
        parser.notes.or_skip(line, read);
    }
    Ok(parser.finish())
}

/// A section being read. A key whose last definition failed holds `None`.
struct Draft<'t> {
    name: &'t str,
    keys: Vec<(&'t str, Option<Value>)>,
    key_index: HashMap<String, usize>,
}

#[derive(Default)]
struct Parser<'t> {
    constants: HashMap<String, Constant<'t>>,
    sections: Vec<Draft<'t>>,
    section_index: HashMap<String, usize>,
    open: Option<usize>,
    notes: Notes,
}

#[derive(Clone, Copy)]
enum Constant<'t> {
    Number(f64),
    Text(&'t str),
}

impl<'t> Parser<'t> {
    fn read_line(&mut self, content: &'t str, line: usize) -> Result<(), String> {
        let (word, rest) = lines::first_word(content);
        let (second_word, after_keys) = lines::first_word(rest);
        let has_keys_word = second_word.eq_ignore_ascii_case("keys");
        if let Some((name, kind, value)) = split_key(content) {
            self.read_key(name, kind, value, line)?;
        } else if word.eq_ignore_ascii_case("#define") {
            self.define(rest)?;
        } else if word.eq_ignore_ascii_case("section")
            || (has_keys_word && lines::quoted(rest).is_some())
        {
            // A slip in this line would otherwise cost every key below it.
            let bare = if has_keys_word { after_keys } else { rest };
            let bare = bare.trim_matches(|c| lines::is_quote(c) || c == '\'');
            let name = lines::quoted(rest).or(Some(bare).filter(|name| !name.is_empty()));
            self.open = name.map(|name| self.section(name));
            self.open.ok_or("`Section` needs a name in double quotes")?;
        } else if word.eq_ignore_ascii_case("end") {
            self.open = None;
        } else if lines::looks_like_code(content)
            || (self.open.is_some() && content.contains(char::is_alphanumeric))
        {
            return Err(format!("{} is not `name(type) = value`", excerpt(content)));
        }
        Ok(())
    }

    fn section(&mut self, name: &'t str) -> usize {
        *self
            .section_index
            .entry(name.to_ascii_lowercase())
            .or_insert_with(|| {
                self.sections.push(Draft {
                    name,
                    keys: Vec::new(),
                    key_index: HashMap::new(),
                });
                self.sections.len() - 1
            })
    }

    fn define(&mut self, rest: &'t str) -> Result<(), String> {
        let (name, body) = lines::first_word(rest);
        let constant = match self.text(body) {
            Some(text) if text.len() <= MAX_CONSTANT_BYTES => Ok(Constant::Text(text)),
            Some(_) => Err(format!(
                "a constant holds at most {MAX_CONSTANT_BYTES} bytes"
            )),
            None => self.sum(body).map(Constant::Number),
        };
        let name = name.to_ascii_lowercase();
        self.constants.remove(&name);
        if !body.is_empty() {
            self.constants.insert(name, constant?);
        }
        Ok(())
    }

    fn read_key(
        &mut self,
        name: &'t str,
        kind: &str,
        body: &'t str,
        line: usize,
    ) -> Result<(), String> {
        let outside = || format!("{} is outside any section", excerpt(name));
        let open = self.open.ok_or_else(outside)?;
        let value = self.value(kind, body);
        if let Some(problem) = value.as_ref().ok().and_then(|value| misfit(kind, value)) {
            self.notes
                .add(line, format_args!("{} {problem}", excerpt(name)));
        }
        let section = &mut self.sections[open];
        let index = *section
            .key_index
            .entry(name.to_ascii_lowercase())
            .or_insert_with(|| {
                section.keys.push((name, None));
                section.keys.len() - 1
            });
        section.keys[index].1 = self.notes.or_skip(line, value);
        Ok(())
    }

    fn value(&self, kind: &str, body: &'t str) -> Result<Value, String> {
        if let Some(text) = self.text(body) {
            return Ok(Value::Text(text.to_owned()));
        }
        let length = array_length(kind);
        let items = split_items(body, length.unwrap_or(1))?;
        let numbers = items.into_iter().map(|item| self.sum(item));
        let numbers = numbers.collect::<Result<Vec<_>, _>>().map_err(|problem| {
            if kind.eq_ignore_ascii_case("string") {
                return format!("{} needs a double quote at each end", excerpt(body));
            }
            problem
        })?;
        let is_int = |n: f64| kind.eq_ignore_ascii_case("int") && f64::from(n as i32) == n;
        Ok(match (length, numbers.as_slice()) {
            (None, &[number]) if is_int(number) => Value::Int(number as i32),
            (None, &[number]) => Value::Float(number as f32),
            _ => Value::Floats(numbers.iter().map(|&number| number as f32).collect()),
        })
    }

    fn text(&self, body: &'t str) -> Option<&'t str> {
        match self.constants.get(&body.to_ascii_lowercase()) {
            Some(Constant::Text(text)) => Some(text),
            _ => lines::quoted(body).filter(|_| body.starts_with(lines::is_quote)),
        }
    }

    /// Adds up literals and constants joined by `+`.
    fn sum(&self, text: &str) -> Result<f64, String> {
        // Unlike 0, this leaves the sign of a lone -0.
        let mut total = -0.0;
        for term in split_terms(text) {
            total += match self.constants.get(&term.to_ascii_lowercase()) {
                Some(Constant::Number(value)) => *value,
                _ if term.starts_with(char::is_alphabetic) => {
                    return Err(format!("{} is no known constant", excerpt(term)));
                }
                _ => lines::number(term)?,
            };
        }
        if !(total as f32).is_finite() {
            return Err(format!("{} is too large", excerpt(text)));
        }
        Ok(total)
    }

    fn finish(self) -> Script {
        let section = |draft: Draft| Section {
            name: draft.name.to_owned(),
            keys: (draft.keys.into_iter())
                .filter_map(|(name, value)| Some((name.to_owned(), value?)))
                .collect(),
        };
        Script {
            sections: self.sections.into_iter().map(section).collect(),
            notes: self.notes,
        }
    }
}

/// How a value differs from its declared type, which its reader will go by.
fn misfit(kind: &str, value: &Value) -> Option<String> {
    let declared = array_length(kind).unwrap_or(1);
    let is_string = kind.eq_ignore_ascii_case("string");
    match value {
        Value::Text(_) if is_string => None,
        Value::Text(_) => Some("is in quotes, so it is no number".into()),
        _ if is_string => Some("has no quotes, so it is no string".into()),
        Value::Floats(numbers) if ![numbers.len(), usize::MAX].contains(&declared) => {
            Some(format!(
                "has {} numbers, and its type says {declared}",
                numbers.len()
            ))
        }
        Value::Float(number) if kind.eq_ignore_ascii_case("int") => Some(format!(
            "takes a whole number, and is read as {}",
            *number as i32
        )),
        _ => None,
    }
}

/// Splits `name (type) = value`.
fn split_key(content: &str) -> Option<(&str, &str, &str)> {
    let (left, value) = content.split_once('=')?;
    let (name, kind) = left.trim_end().strip_suffix(')')?.split_once('(')?;
    let name = name.trim_end();
    let is_word = !name.is_empty() && !name.contains(char::is_whitespace);
    is_word.then_some((name, kind.trim(), value.trim()))
}

/// The `N` of `float[N]`. An array that states none takes any number of items.
fn array_length(kind: &str) -> Option<usize> {
    let (_, rest) = kind.split_once('[')?;
    Some(
        rest.trim_end_matches(']')
            .trim()
            .parse()
            .unwrap_or(usize::MAX),
    )
}

/// Splits a list at its commas. If that gives more items than declared, the commas between two
/// digits must be decimal ones, and leaving them in must give just the declared number.
fn split_items(body: &str, declared: usize) -> Result<Vec<&str>, String> {
    let body = body.trim_end_matches([',', ';']);
    let bytes = body.as_bytes();
    let is_between_digits = |at: usize| {
        at > 0
            && bytes[at - 1].is_ascii_digit()
            && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
    };
    let all = split_where(body, |at| matches!(bytes[at], b',' | b';'));
    let loose = split_where(body, |at| {
        bytes[at] == b';' || (bytes[at] == b',' && !is_between_digits(at))
    });
    if all.len() <= declared || all.len() == loose.len() {
        Ok(all)
    } else if loose.len() == declared && loose.iter().all(|item| item.matches(',').count() <= 1) {
        Ok(loose)
    } else {
        Err(format!(
            "{} splits into {} numbers where {declared} are declared: write decimals with a point",
            excerpt(body),
            all.len()
        ))
    }
}

/// Splits a sum at each `+` that is not the sign of a number or of an exponent.
fn split_terms(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let mut term_start = 0;
    split_where(text, |at| {
        if bytes[at] != b'+' {
            return false;
        }
        let term = bytes[term_start..at].trim_ascii_start();
        let is_sign = matches!(term, [] | [b'0'..=b'9' | b'.' | b'-', .., b'e' | b'E']);
        term_start = at + usize::from(!is_sign);
        !is_sign
    })
}

/// Splits at the ASCII bytes for which `is_separator(offset)` holds, and trims the parts.
fn split_where(text: &str, mut is_separator: impl FnMut(usize) -> bool) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for at in (0..text.len()).filter(|&at| is_separator(at)) {
        parts.push(text[start..at].trim());
        start = at + 1;
    }
    parts.push(text[start..].trim());
    parts
}
