//! Reading the text of a [`Script`].

use std::collections::HashMap;

use super::{Script, Section, Value};
use crate::lines::{self, Notes, excerpt};
use crate::{Error, Result};

/// The longest string that a `#define` may hold, in bytes: every use copies it.
const MAX_CONSTANT_BYTES: usize = 260;

pub(super) fn parse(bytes: &[u8]) -> Result<Script> {
    let text = lines::decode(bytes)?;
    let mut parser = Parser::default();
    for (line, content) in lines::numbered(&text) {
        parser.read_line(lines::without_comment(content), line)?;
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
    fn read_line(&mut self, content: &'t str, line: usize) -> Result<()> {
        let (word, rest) = lines::first_word(content);
        if let Some((name, kind, value)) = split_key(content) {
            self.read_key(name, kind, value, line)?;
        } else if word.eq_ignore_ascii_case("#define") {
            self.define(rest, line)?;
        } else if word.eq_ignore_ascii_case("section") {
            self.open = lines::quoted(rest).map(|name| self.section(name));
            if self.open.is_none() {
                self.notes.add(
                    line,
                    "`Section` needs a name in double quotes; skipped".into(),
                );
            }
        } else if word.eq_ignore_ascii_case("end") {
            self.open = None;
        } else if self.open.is_some() && content.contains('=') {
            let content = excerpt(content);
            self.notes.add(
                line,
                format!("{content} is not `name(type) = value`; skipped"),
            );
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

    fn define(&mut self, rest: &'t str, line: usize) -> Result<()> {
        let (name, body) = lines::first_word(rest);
        let constant = match self.text(body) {
            Some(text) => (text.len() <= MAX_CONSTANT_BYTES).then_some(Constant::Text(text)),
            None => self.sum(body, line)?.map(Constant::Number),
        };
        match constant {
            Some(constant) => self.constants.insert(name.to_ascii_lowercase(), constant),
            None => self.constants.remove(&name.to_ascii_lowercase()),
        };
        Ok(())
    }

    fn read_key(&mut self, name: &'t str, kind: &str, body: &'t str, line: usize) -> Result<()> {
        let Some(open) = self.open else {
            self.notes.add(
                line,
                format!("{} is outside any section; skipped", excerpt(name)),
            );
            return Ok(());
        };
        let value = self.value(kind, body, line)?;
        if value.is_none() {
            let (name, body) = (excerpt(name), excerpt(body));
            let expected = "a number, a known constant or a quoted string";
            self.notes
                .add(line, format!("{name} is {body}, not {expected}; skipped"));
        }
        let section = &mut self.sections[open];
        let index = *section
            .key_index
            .entry(name.to_ascii_lowercase())
            .or_insert_with(|| {
                section.keys.push((name, None));
                section.keys.len() - 1
            });
        section.keys[index].1 = value;
        Ok(())
    }

    fn value(&self, kind: &str, body: &'t str, line: usize) -> Result<Option<Value>> {
        if let Some(text) = self.text(body) {
            return Ok(Some(Value::Text(text.to_owned())));
        }
        let length = array_length(kind);
        let mut numbers = Vec::new();
        for item in split_items(body, length.unwrap_or(1), line)? {
            match self.sum(item, line)? {
                Some(number) => numbers.push(number),
                None => return Ok(None),
            }
        }
        let is_int = |n: f64| kind.eq_ignore_ascii_case("int") && f64::from(n as i32) == n;
        Ok(Some(match (length, numbers.as_slice()) {
            (None, &[number]) if is_int(number) => Value::Int(number as i32),
            (None, &[number]) => Value::Float(number as f32),
            _ => Value::Floats(numbers.iter().map(|&number| number as f32).collect()),
        }))
    }

    fn text(&self, body: &'t str) -> Option<&'t str> {
        match self.constants.get(&body.to_ascii_lowercase()) {
            Some(Constant::Text(text)) => Some(text),
            _ => lines::quoted(body).filter(|_| body.starts_with(lines::is_quote)),
        }
    }

    /// Adds up literals and constants joined by `+`.
    fn sum(&self, text: &str, line: usize) -> Result<Option<f64>> {
        let mut total = None;
        for term in split_terms(text) {
            let value = match self.constants.get(&term.to_ascii_lowercase()) {
                Some(Constant::Number(value)) => Some(*value),
                _ => lines::number(term, line)?,
            };
            let Some(value) = value else { return Ok(None) };
            total = Some(total.map_or(value, |total| total + value));
        }
        Ok(total.filter(|&total| (total as f32).is_finite()))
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
fn split_items(body: &str, declared: usize, line: usize) -> Result<Vec<&str>> {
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
        Err(Error::at_line(
            line,
            format!(
                "{} splits into {} numbers where {declared} are declared; write decimals with a point",
                excerpt(body),
                all.len()
            ),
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
