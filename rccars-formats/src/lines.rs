//! What the text formats share: encodings, line ends and numbers as people type them.

use std::fmt;

use crate::notes::Notes;
use crate::{Error, Result};

/// The largest slider file, script or `.spl` curve that is read, in bytes.
pub(crate) const MAX_TEXT_BYTES: usize = 4 << 20;

/// How much of a faulty word a message repeats, in characters.
const MAX_QUOTED_CHARS: usize = 40;

/// Decodes a text file, up to its first NUL, into lines that end in a bare LF. It is UTF-8 unless
/// a byte-order mark says otherwise.
pub(crate) fn decode(bytes: &[u8], notes: &mut Notes) -> Result<String> {
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::invalid(format!(
            "{} bytes of text; at most {MAX_TEXT_BYTES} are read",
            bytes.len()
        )));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Joined files keep their byte-order marks, and DOS editors close with Ctrl-Z.
    text.retain(|c| !matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{1A}'));
    let (text, unread) = text.split_once('\0').unwrap_or((&text, ""));
    if unread.contains(|c: char| c != '\0' && !c.is_whitespace()) {
        let line = text.split('\n').count();
        let message = "a NUL ends the text here, as in UTF-16 without a byte-order mark; \
                       save the file as UTF-8";
        if !text.trim_start().contains('\n') {
            return Err(Error::at_line(line, message));
        }
        notes.add(line, message);
    }
    for (line, content) in numbered(text) {
        if without_comment(content).contains(char::REPLACEMENT_CHARACTER) {
            notes.add(line, "some bytes are not UTF-8; save the file as UTF-8");
        }
    }
    Ok(text.to_owned())
}

/// Encodes the lines that spell `items`, and proves with `read` that they say the same: these
/// formats have no escapes, so a quote, a line break or a NaN in the wrong place would be lost.
pub(crate) fn write<T: PartialEq + fmt::Debug>(
    lines: &[String],
    items: &[T],
    read: impl FnOnce(&[u8]) -> Result<Vec<T>>,
) -> Result<Vec<u8>> {
    let text: String = lines.iter().flat_map(|line| [line, "\r\n"]).collect();
    let bytes = text.into_bytes();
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

/// The lines that are neither blank nor a comment, trimmed, each with its number counted from 1.
/// People start comments with `;` and `#` too, as other `.ini` files do.
pub(crate) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_comment = |line: &str| {
        // A misspelt `#define` must get a note.
        let is_define = line
            .get(..4)
            .is_some_and(|start| start.eq_ignore_ascii_case("#def"));
        line.starts_with("//") || (line.starts_with([';', '#']) && !is_define)
    };
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(move |(_, line)| !line.is_empty() && !is_comment(line))
}

/// Whether a line that matches nothing is an assignment, or opens a kind of comment that these
/// formats lack, rather than a title or a rule.
pub(crate) fn looks_like_code(line: &str) -> bool {
    line.starts_with("/*")
        || line.starts_with('#')
        || (line.starts_with(char::is_alphabetic) && line.contains('='))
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

/// Cuts a line at the first `//` outside quotes, or at a `;` or `#` that stands apart.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut in_quotes = false;
    for (at, c) in line.char_indices() {
        in_quotes ^= is_quote(c);
        if !in_quotes
            && ["//", " ;", "\t;", " # ", "\t# "]
                .iter()
                .any(|mark| line[at..].starts_with(mark))
        {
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
/// A word such as `1,250` could be either of two numbers, and is refused like one that is none.
pub(crate) fn number(word: &str) -> Result<f64, String> {
    let plain = word.replace(['\u{2212}', '\u{2013}'], "-");
    if has_digit_groups(&plain) {
        return Err(format!(
            "the comma in {} may mark decimals or thousands: write a decimal point, or no separator",
            excerpt(word)
        ));
    }
    let literal = plain.strip_suffix(['f', 'F']).unwrap_or(&plain);
    let value = literal.replacen(',', ".", 1).parse::<f64>().ok();
    value
        .filter(|&value| (value as f32).is_finite())
        .ok_or_else(|| format!("{} is not a number", excerpt(word)))
}

/// Whether a word starts like `1,250`, `-12,500.5` or `1.250,5`.
pub(crate) fn has_digit_groups(word: &str) -> bool {
    let word = word.trim_start_matches(['-', '+']);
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
            assert_eq!(number(word), Ok(value), "{word}");
        }
        for word in ["1,250", "-12,500", "1,250.5", "1.250,5", "1,250,000"] {
            assert!(number(word).unwrap_err().contains("thousands"), "{word}");
        }
    }

    #[test]
    fn words_that_are_no_finite_number_are_not_read() {
        for word in [
            "", "-", "nan", "inf", "-inf", "1e39", "1.2.3", "0x10", "5%", "f",
        ] {
            assert_eq!(number(word), Err(format!("`{word}` is not a number")));
        }
    }

    #[test]
    fn text_beyond_the_size_limit_is_refused() {
        let decode = |length| decode(&vec![b' '; length], &mut Notes::default());
        assert!(decode(MAX_TEXT_BYTES).is_ok());
        assert!(decode(MAX_TEXT_BYTES + 1).is_err());
    }
}
