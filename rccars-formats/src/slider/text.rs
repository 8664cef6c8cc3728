//! `Settings/<group>.ini`.

use std::collections::HashMap;

use super::{Key, Slider, Sliders};
use crate::Result;
use crate::lines::{self, excerpt};
use crate::notes::Notes;

/// The original's `car_trace.ini` has this key twice, with different ends.
const KNOWN_REPEAT: &str = "maxlen";

/// A key being read.
struct Draft<'t> {
    name: &'t str,
    line: usize,
    slider: Option<Slider>,
    /// Whether a `Values` or `Mask spline` line was seen, readable or not.
    has_value_line: bool,
}

impl<'t> Draft<'t> {
    /// A draft without a name is no key, but keeps the lines below it from the key above.
    fn new(name: &'t str, line: usize) -> Self {
        Self {
            name,
            line,
            slider: None,
            has_value_line: false,
        }
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Sliders> {
    let mut notes = Notes::default();
    let text = lines::decode(bytes, &mut notes)?;
    let mut drafts = Vec::new();
    for (line, content) in lines::numbered(&text) {
        let content = lines::without_comment(content);
        let read = read_line(content, line, &mut drafts, &mut notes);
        notes.or_skip(line, read);
    }
    drafts.retain(|draft| !draft.name.is_empty());
    note_unused_keys(&drafts, &mut notes);
    let keys = drafts.iter().map(|key| Key::new(key.name, key.slider));
    Ok(Sliders {
        keys: keys.collect(),
        notes,
        ..Sliders::default()
    })
}

fn read_line<'t>(
    content: &'t str,
    line: usize,
    drafts: &mut Vec<Draft<'t>>,
    notes: &mut Notes,
) -> Result<(), String> {
    let (word, rest) = lines::first_word(content);
    match (&*word.to_ascii_lowercase(), drafts.last_mut()) {
        ("key", _) => {
            // A name may hold a quote, so it ends at the line's last one.
            let name = lines::quoted(rest).unwrap_or_default();
            drafts.push(Draft::new(name, line));
            if name.is_empty() {
                return Err("`Key` needs a name in double quotes".into());
            }
        }
        ("values", Some(key)) if !key.has_value_line => {
            key.has_value_line = true;
            key.slider = Some(read_values(rest, line, notes)?);
        }
        ("values", _) => {
            drafts.push(Draft::new("", line));
            return Err("`Values` has no `Key` line of its own above it".into());
        }
        ("fvalues", key) => {
            let slider = key.and_then(|key| key.slider.as_mut());
            let slider = slider.filter(|slider| slider.real_range.is_none());
            let slider = slider.ok_or("`FValues` has no `Values` of its own above it")?;
            slider.real_range = Some(read_real_range(rest)?);
        }
        ("mask", Some(key)) => key.has_value_line |= rest.eq_ignore_ascii_case("spline"),
        (_, key) => {
            // The form of the original's headers is unknown, so only an assignment stands out there.
            let is_data = |c: char| c.is_ascii_digit() || lines::is_quote(c);
            if lines::looks_like_code(content) || (key.is_some() && content.contains(is_data)) {
                let content = excerpt(content);
                return Err(format!("{content} is no `Key`, `Values` or `FValues` line"));
            }
        }
    }
    Ok(())
}

fn read_values(rest: &str, line: usize, notes: &mut Notes) -> Result<Slider, String> {
    let mut words = rest.split_whitespace();
    let mut numbers = [0; 3];
    for number in &mut numbers {
        let word = words.next().ok_or("`Values` needs three whole numbers")?;
        let value = lines::number(word).or_else(|problem| first_of_list(word).ok_or(problem))?;
        if !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&value) {
            return Err(format!("{} is too large for a slider", excerpt(word)));
        }
        *number = value as i32;
        if value.fract() != 0.0 {
            let word = excerpt(word);
            let message = format_args!("`Values` takes whole numbers; {word} is read as {number}");
            notes.add(line, message);
        }
    }
    // The original's `smash26.ini` has a list with commas after the third number.
    if let Some(extra) = words.next().filter(|_| !rest.contains(',')) {
        let extra = excerpt(extra);
        let message = format_args!("`Values` takes three numbers; {extra} is not read");
        notes.add(line, message);
    }
    let [min, max, raw] = numbers;
    Ok(Slider::new(min, max, raw))
}

/// The first number of a word such as `30,` or `30,-8,0`, unless its commas may group thousands.
fn first_of_list(word: &str) -> Option<f64> {
    let items = word.trim_end_matches([',', ';']).split(',');
    let items: Vec<i32> = items.map(str::parse).collect::<Result<_, _>>().ok()?;
    (!lines::has_digit_groups(word)).then(|| items[0].into())
}

fn read_real_range(rest: &str) -> Result<[f32; 2], String> {
    let words: Vec<_> = rest.split_whitespace().collect();
    let [low, high, ..] = words[..] else {
        return Err("`FValues` needs two numbers".into());
    };
    let number = |word: &str| lines::number(word.trim_end_matches([',', ';']));
    Ok([number(low)? as f32, number(high)? as f32])
}

/// Notes the keys that have no value, or whose value an earlier key of that name hides.
fn note_unused_keys(drafts: &[Draft<'_>], notes: &mut Notes) {
    let mut firsts = HashMap::new();
    for key in drafts {
        let name = excerpt(key.name);
        if !key.has_value_line {
            notes.add(key.line, format_args!("{name} has no `Values`; skipped"));
        }
        let Some(slider) = key.slider else { continue };
        let folded = key.name.to_ascii_lowercase();
        let is_known = folded == KNOWN_REPEAT;
        let (line, first) = *firsts.entry(folded).or_insert((key.line, slider));
        if first != slider && !(is_known && first.max != slider.max) {
            let message = format_args!("{name} is set on line {line}, which counts; skipped");
            notes.add(key.line, message);
        }
    }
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
