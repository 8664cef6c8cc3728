//! Filling the C format fields of a text.

use std::fmt::{self, Display};

/// Replaces the fields of `template` (`%s`, `%i`, `%d`, `%3.2f` and the like) with `arguments`,
/// from left to right.
///
/// Translations do not always have the fields of the English text, so spare arguments are ignored
/// and spare fields become empty. A `%` that starts no field stays. Widths are ignored; a precision
/// applies to `%f`.
pub fn fill<'a>(template: &'a str, arguments: &'a [&'a dyn Display]) -> impl Display + 'a {
    fmt::from_fn(move |out| {
        let mut arguments = arguments.iter();
        let mut rest = template;
        while let Some((plain, field)) = rest.split_once('%') {
            out.write_str(plain)?;
            let kind = field.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let Some(after) = kind.strip_prefix(['s', 'i', 'd', 'u', 'f']) else {
                out.write_str("%")?;
                rest = field.strip_prefix('%').unwrap_or(field);
                continue;
            };
            let precision = field[..field.len() - kind.len()].split_once('.');
            let precision = precision
                .and_then(|(_, digits)| digits.parse::<u8>().ok())
                .map(usize::from);
            match (arguments.next(), precision) {
                (Some(value), Some(precision)) if kind.starts_with('f') => {
                    write!(out, "{value:.precision$}")?
                }
                (Some(value), _) => write!(out, "{value}")?,
                (None, _) => {}
            }
            rest = after;
        }
        out.write_str(rest)
    })
}
