//! Reading a PO file.

use std::collections::BTreeSet;

use rccars_formats::{AssetPath, Error, Install, Result};

use super::plural::PluralRule;
use super::{CONTEXT_END, Catalogue, next_placeholder};

/// The largest file that is read, in bytes. A whole translation has about a fortieth of that.
const LARGEST_FILE: u64 = 4 << 20;
const LONGEST_LINE: usize = 10_000;

/// The usable entries, and what is wrong with the others that were meant to be used.
pub(super) type Parsed = (Catalogue, Option<Error>);

pub(super) fn read(install: &Install, path: &AssetPath) -> Result<Parsed> {
    if install.size(path.as_str())? > LARGEST_FILE {
        return Err(Error::invalid("a translation may have up to 4 MiB").in_file(path));
    }
    install.parse(path.as_str(), parse)
}

pub(super) fn parse(bytes: &[u8]) -> Result<Parsed> {
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    if is_lossy {
        return Err(Error::invalid("it is not UTF-8. Save it as UTF-8"));
    }
    let file = polib::po_file::parse_from_reader(tidy(&text)?.as_bytes())
        .map_err(|error| Error::invalid(format_args!("{error}. Check it with Poedit or msgfmt")))?;
    let plurals = &file.metadata.plural_rules;
    let rule = PluralRule::new(&plurals.expr, plurals.nplurals).ok_or_else(|| {
        Error::invalid("its Plural-Forms is no rule. Copy your language's from the gettext manual")
    })?;
    let mut catalogue = Catalogue {
        texts: Default::default(),
        rule,
    };
    let mut faulty = Vec::new();
    for entry in file.messages() {
        let forms = match entry.msgstr() {
            Ok(text) => vec![text.to_owned()],
            Err(_) => entry.msgstr_plural().cloned().unwrap_or_default(),
        };
        if entry.is_fuzzy() || forms.iter().any(String::is_empty) {
            continue;
        }
        let wanted = placeholders(entry.msgid_plural().unwrap_or(entry.msgid()));
        // A form that stands for one number alone may spell that number out.
        let is_right = |form: &String| {
            let found = placeholders(form);
            let mut missing = wanted.difference(&found);
            found.is_subset(&wanted) && missing.all(|&name| entry.is_plural() && name == "n")
        };
        let has_all_forms = entry.is_singular() || forms.len() == plurals.nplurals;
        if !has_all_forms || !forms.iter().all(is_right) {
            faulty.push(entry.msgid());
            continue;
        }
        let key = match entry.msgctxt().filter(|context| !context.is_empty()) {
            Some(context) => format!("{context}{CONTEXT_END}{}", entry.msgid()),
            None => entry.msgid().to_owned(),
        };
        catalogue.texts.insert(key, forms);
    }
    let fault = faulty.first().map(|first| {
        Error::invalid(format_args!(
            "{} of its entries are left out, the first being \"{first:.60}\". Give each the placeholders of its English text, and as many plural forms as the header states",
            faulty.len()
        ))
    });
    Ok((catalogue, fault))
}

pub(super) fn placeholders(mut text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    while let Some((_, name, after)) = next_placeholder(text) {
        names.insert(name);
        text = after;
    }
    names
}

/// Reformats a file as msgcat would. The parser needs that: it misreads stray spaces and entries
/// with no empty line between them, and panics at a line that lacks its quotes.
fn tidy(text: &str) -> Result<String> {
    let mut tidy = String::new();
    let mut is_after_translation = false;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let (keyword, value) = line.split_at(line.find('"').unwrap_or(line.len()));
        let keyword = keyword.trim_end();
        let is_comment = line.is_empty() || line.starts_with('#');
        let is_translation = keyword == "msgstr"
            || matches!(
                keyword.strip_prefix("msgstr[").map(str::as_bytes),
                Some([b'0'..=b'9', b']'])
            );
        let is_known = is_translation
            || matches!(keyword, "msgctxt" | "msgid" | "msgid_plural")
            || (keyword.is_empty() && !tidy.is_empty());
        let is_quoted = value.len() >= 2 && value.ends_with('"') && line.len() <= LONGEST_LINE;
        if !(is_comment || (is_known && is_quoted)) {
            return Err(Error::invalid(format_args!(
                "line {number} is not a keyword such as msgstr and a text in straight double quotes"
            )));
        }
        let is_fuzzy_mark = line.starts_with("#,") && line.contains("fuzzy");
        // The mark before an obsolete entry must not pass to the next one.
        let is_obsolete = line.starts_with("#~") && tidy.ends_with("fuzzy\n");
        if is_obsolete {
            tidy.truncate(tidy.len() - "#, fuzzy\n".len());
        }
        if is_comment && !is_fuzzy_mark {
            continue;
        }
        if !keyword.is_empty() {
            if is_after_translation && !is_translation {
                tidy.push('\n');
            }
            is_after_translation = is_translation;
        }
        if is_fuzzy_mark {
            tidy.push_str("#, fuzzy\n");
        } else {
            let space = if keyword.is_empty() { "" } else { " " };
            tidy.extend([keyword, space, value, "\n"]);
        }
    }
    Ok(tidy)
}
