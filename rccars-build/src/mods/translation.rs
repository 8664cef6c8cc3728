//! `languages/NAME.toml`: the game's texts by their numbers.

use std::collections::BTreeMap;

use rccars_formats::text::{CodePage, Language, Table};
use rccars_formats::{AssetPath, Error, Install, Result};

use crate::text_file;

/// One language for each code page. A text table has no field for its code page, so it states that
/// by naming such a language.
const LANGUAGES: [&str; 3] = ["English", "Polish", "Russian"];

/// The text table for the file at `path`. What that leaves out comes from the same language in
/// `base`, or else from English.
pub(super) fn table(files: &Install, path: &AssetPath, base: &Install) -> Result<Vec<u8>> {
    let invalid = |message: String| Error::invalid(message).in_file(path);
    let (entries, _): (BTreeMap<String, String>, _) =
        text_file::read_toml(files, path.as_str(), &[])?;
    let mut texts = BTreeMap::new();
    for (key, text) in entries {
        let id: u32 = key.parse().map_err(|_| {
            invalid(format!("the key `{key:.60}` is no text's number. `rcinfo GAME dump Language/Game/english.tbl` lists them"))
        })?;
        texts.insert(id, text);
    }
    let fits = |language: &&str| {
        texts
            .values()
            .all(|text| CodePage::of_language(language).encode(text).is_ok())
    };
    let language = [path.stem()]
        .into_iter()
        .chain(LANGUAGES)
        .find(fits)
        .ok_or_else(|| {
            invalid("its letters must all be Western European, Central European or Cyrillic".into())
        })?;
    let page = CodePage::of_language(language);
    let mut table = Table::new(
        &page
            .encode(language)
            .unwrap_or_else(|_| b"English".to_vec()),
    );
    let installed = Language::installed(base);
    let stems = [path.stem(), "english"]
        .into_iter()
        .chain(installed.iter().map(String::as_str));
    let read = |stem| {
        Some((
            stem,
            base.parse(&format!("Language/Game/{stem}.tbl"), Table::parse)
                .ok()?,
        ))
    };
    if let Some((stem, beneath)) = stems.filter_map(read).next() {
        let page = beneath.code_page(stem);
        for (id, text) in &beneath.texts {
            texts.entry(*id).or_insert_with(|| page.decode(text));
        }
    }
    table.texts = texts
        .iter()
        .filter_map(|(&id, text)| Some((id, page.encode(text).ok()?)))
        .collect();
    table.to_bytes().map_err(|error| error.in_file(path))
}
