//! `Settings/<group>.ini`.

use super::{Key, Slider, Sliders};
use crate::Result;
use crate::lines::{self, Notes, excerpt};

pub(super) fn parse(bytes: &[u8]) -> Result<Sliders> {
    let text = lines::decode(bytes)?;
    let mut group = Sliders::default();
    // False after a `Key` line without a name, whose values must not go to the key above it.
    let mut key_is_open = false;
    for (line, content) in lines::numbered(&text) {
        let (word, rest) = lines::first_word(content);
        let word = word.to_ascii_lowercase();
        if word == "key" {
            let name = key_name(rest);
            key_is_open = name.is_some();
            match name {
                Some(name) => group.keys.push(Key::new(name, None)),
                None => group
                    .notes
                    .add(line, "`Key` needs a name in double quotes; skipped".into()),
            }
        } else if let Some(key) = group.keys.last_mut().filter(|_| key_is_open) {
            let rest = lines::without_comment(rest);
            match word.as_str() {
                "values" => read_values(key, rest, line, &mut group.notes),
                "fvalues" => read_real_range(key, rest, line, &mut group.notes)?,
                _ => {}
            }
        }
    }
    Ok(group)
}

/// A name may hold a quote, so it ends at the line's last one, unless that lies in a comment.
fn key_name(rest: &str) -> Option<&str> {
    lines::quoted(lines::without_comment(rest))
}

fn read_values(key: &mut Key, rest: &str, line: usize, notes: &mut Notes) {
    let name = excerpt(&key.name);
    if key.slider.is_some() {
        return notes.add(line, format!("a second `Values` line for {name}; skipped"));
    }
    let mut words = rest.split_whitespace();
    let numbers = [(); 3].map(|()| words.next().and_then(leading_integer));
    let [Some(min), Some(max), Some(raw)] = numbers else {
        return notes.add(
            line,
            format!("`Values` of {name} needs three whole numbers; skipped"),
        );
    };
    for (word, (value, tail)) in rest.split_whitespace().zip([min, max, raw]) {
        if continues_number(tail) {
            let word = excerpt(word);
            notes.add(
                line,
                format!("{name} takes whole numbers; {word} is read as {value}"),
            );
        }
    }
    key.slider = Some(Slider::new(min.0, max.0, raw.0));
}

/// The integer that a word starts with, and what follows it.
fn leading_integer(word: &str) -> Option<(i32, &str)> {
    let (sign, unsigned) = match word.strip_prefix(['-', '\u{2212}', '\u{2013}']) {
        Some(rest) => (-1, rest),
        None => (1, word.strip_prefix('+').unwrap_or(word)),
    };
    let (digits, tail) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
    let value = digits.parse::<i64>().ok()? * sign;
    Some((value.try_into().ok()?, tail))
}

/// Whether a tail is a fraction, a digit group or an exponent rather than the start of a list.
fn continues_number(tail: &str) -> bool {
    tail.strip_prefix(['.', ',', '\'', 'e', 'E'])
        .is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
}

fn read_real_range(key: &mut Key, rest: &str, line: usize, notes: &mut Notes) -> Result<()> {
    let mut words = rest.split_whitespace();
    let mut next = || lines::number(words.next().unwrap_or("").trim_end_matches(','), line);
    let name = excerpt(&key.name);
    match (next()?, next()?, &mut key.slider) {
        (Some(low), Some(high), Some(slider)) => {
            slider.real_range.get_or_insert([low as f32, high as f32]);
        }
        (_, _, None) => notes.add(
            line,
            format!("`FValues` of {name} has no `Values` above it; skipped"),
        ),
        _ => notes.add(
            line,
            format!("`FValues` of {name} needs two numbers; skipped"),
        ),
    }
    Ok(())
}

pub(super) fn write(group: &Sliders) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    for key in &group.keys {
        out.push(format!("Key \"{}\"", key.name));
        match key.slider {
            Some(slider) => {
                out.push(format!(
                    "Values {} {} {}",
                    slider.min, slider.max, slider.raw
                ));
                if let Some([low, high]) = slider.real_range {
                    out.push("Mask float".into());
                    out.push(format!(
                        "FValues {} {}",
                        lines::fixed(low),
                        lines::fixed(high)
                    ));
                }
            }
            None => out.push("Mask spline".into()),
        }
        out.push(String::new());
    }
    lines::write(&out, &group.keys, |bytes| Ok(parse(bytes)?.keys))
}
