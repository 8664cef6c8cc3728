//! What the text formats share: encodings, line ends and numbers as people type them.

use std::fmt;

use crate::{Error, Result};

/// The largest slider file, script or `.spl` curve that is read, in bytes.
pub(crate) const MAX_TEXT_BYTES: usize = 4 << 20;

/// How many [`Note`]s one file keeps.
const MAX_NOTES: usize = 32;

/// How much of a faulty word a message repeats, in characters.
const MAX_QUOTED_CHARS: usize = 40;

/// A line of a text file that looks meant for the game but was skipped or only partly read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The line's number, counted from 1.
    pub line: usize,
    /// What is wrong, and what was done about it.
    pub message: String,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// The notes on one file. They describe its spelling, not its content, so all are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(Vec<Note>);

impl Notes {
    pub(crate) fn add(&mut self, line: usize, message: String) {
        if self.0.len() < MAX_NOTES {
            self.0.push(Note { line, message });
        }
    }

    pub(crate) fn as_slice(&self) -> &[Note] {
        &self.0
    }
}

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Decodes a text file, up to its first NUL, into lines that end in a bare LF.
///
/// Bytes that are neither UTF-16 nor UTF-8 are in some Windows code page and map 1:1 to characters.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::invalid(format!(
            "{} bytes of text; at most {MAX_TEXT_BYTES} are read",
            bytes.len()
        )));
    }
    let wide = |encoding: &'static encoding_rs::Encoding| encoding.decode(bytes).0.into_owned();
    let mut text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(Error::at_line(
                1,
                "the text is UTF-32; save it as ANSI or UTF-8",
            ));
        }
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => wide(encoding_rs::UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => wide(encoding_rs::UTF_16BE),
        _ => decode_narrow(bytes),
    };
    if let Some(end) = text.find('\0') {
        text.truncate(end);
    }
    // Joined files keep their byte-order marks, and DOS editors close with Ctrl-Z.
    text.retain(|c| !matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{1A}'));
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn decode_narrow(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
    }
}

/// Encodes lines with CRLF ends: one byte a character if [`decode`] reads that back, else UTF-8.
fn encode(lines: &[String]) -> Vec<u8> {
    let text: String = lines.iter().flat_map(|line| [line, "\r\n"]).collect();
    let narrow: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
    narrow
        .filter(|bytes| decode_narrow(bytes) == text)
        .unwrap_or_else(|| text.into_bytes())
}

/// Encodes the lines that spell `items`, and proves with `read` that they say the same: these
/// formats have no escapes, so a quote, a line break or a NaN in the wrong place would be lost.
pub(crate) fn write<T: PartialEq + fmt::Debug>(
    lines: &[String],
    items: &[T],
    read: impl FnOnce(&[u8]) -> Result<Vec<T>>,
) -> Result<Vec<u8>> {
    let bytes = encode(lines);
    let read_back = read(&bytes)?;
    let same = items
        .iter()
        .zip(&read_back)
        .take_while(|(a, b)| a == b)
        .count();
    match items.get(same).or(read_back.get(same)) {
        Some(item) => Err(Error::invalid(format!(
            "the text format cannot hold {item:?}"
        ))),
        None => Ok(bytes),
    }
}

/// The lines that are not blank, trimmed, each with its number counted from 1.
pub(crate) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty())
}

/// Splits off the first word; the rest comes without leading blanks.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    let end = line
        .find(|c: char| c.is_whitespace() || is_quote(c))
        .unwrap_or(line.len());
    (&line[..end], line[end..].trim_start())
}

/// Whether `c` is a double quote, straight or as a word processor bends it.
pub(crate) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\u{201C}' | '\u{201D}' | '\u{201E}')
}

/// The text from the first to the last quote.
pub(crate) fn quoted(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once(is_quote)?;
    Some(rest.rsplit_once(is_quote)?.0)
}

/// Cuts a line at the first `//` outside quotes.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut in_quotes = false;
    for (at, c) in line.char_indices() {
        in_quotes ^= is_quote(c);
        if !in_quotes && line[at..].starts_with("//") {
            return line[..at].trim_end();
        }
    }
    line
}

/// A word from the file, shortened and escaped for a message.
pub(crate) fn excerpt(word: &str) -> String {
    let printable = |c: char| if c.is_control() { '?' } else { c };
    let start: String = word.chars().take(MAX_QUOTED_CHARS).map(printable).collect();
    let cut = word.chars().nth(MAX_QUOTED_CHARS).is_some();
    format!("`{start}{}`", if cut { "..." } else { "" })
}

/// Reads a whole word as a number that fits an `f32`. A decimal comma counts as a point.
///
/// `None` means that the word is no number. A word such as `1,250` could be either of two
/// numbers, and is an error.
pub(crate) fn number(word: &str, line: usize) -> Result<Option<f64>> {
    let plain = word.replace(['\u{2212}', '\u{2013}'], "-");
    let unsigned = plain.strip_prefix(['-', '+']).unwrap_or(&plain);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return Ok(None);
    }
    if has_digit_groups(unsigned) {
        return Err(Error::at_line(
            line,
            format!(
                "the comma in {} may mark decimals or thousands; write a decimal point, or no separator",
                excerpt(word)
            ),
        ));
    }
    let literal = plain.strip_suffix(['f', 'F']).unwrap_or(&plain);
    let value = literal.replacen(',', ".", 1).parse::<f64>().ok();
    Ok(value.filter(|&value| (value as f32).is_finite()))
}

/// Whether an unsigned word starts like `1,250`, `12,500.5` or `1.250,5`.
fn has_digit_groups(word: &str) -> bool {
    let Some((head, tail)) = word.split_once([',', '.']) else {
        return false;
    };
    word.contains(',')
        && (1..=3).contains(&head.len())
        && !head.starts_with('0')
        && head.bytes().all(|byte| byte.is_ascii_digit())
        && tail.bytes().take_while(u8::is_ascii_digit).count() == 3
}

/// Writes a float as C's `%f` does, with more digits where six would change it.
pub(crate) fn fixed(value: f32) -> String {
    let six_digits = format!("{value:.6}");
    if six_digits.parse() == Ok(value) {
        six_digits
    } else {
        value.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_is_a_decimal_mark_unless_it_could_group_thousands() {
        for (word, value) in [
            ("0,25", 0.25),
            ("-1,5", -1.5),
            ("0,250", 0.25),
            ("1,2500", 1.25),
        ] {
            assert_eq!(number(word, 1).unwrap(), Some(value), "{word}");
        }
        for word in ["1,250", "-12,500", "1,250.5", "1.250,5", "1,250,000"] {
            let message = number(word, 7).unwrap_err().to_string();
            assert!(
                message.contains("line 7") && message.contains(word),
                "{message}"
            );
        }
    }

    #[test]
    fn words_that_are_no_finite_number_are_not_read() {
        for word in [
            "", "-", "nan", "inf", "-inf", "1e39", "1.2.3", "0x10", "5%", "f",
        ] {
            assert_eq!(number(word, 1).unwrap(), None, "{word}");
        }
    }

    #[test]
    fn text_outside_ascii_survives_writing() {
        for line in ["caf\u{E9}", "\u{41C}\u{438}\u{440}", "\u{C3}\u{A9}"] {
            assert_eq!(
                decode(&encode(&[line.to_owned()])).unwrap(),
                format!("{line}\n")
            );
        }
        assert_eq!(encode(&["caf\u{E9}".to_owned()]), b"caf\xE9\r\n");
    }

    #[test]
    fn text_beyond_the_size_limit_is_refused() {
        assert!(decode(&vec![b' '; MAX_TEXT_BYTES]).is_ok());
        assert!(decode(&vec![b' '; MAX_TEXT_BYTES + 1]).is_err());
    }
}
