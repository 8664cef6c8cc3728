//! Choosing a language, and what comes with it.

use std::collections::BTreeMap;

use super::code_page::english_name;
use super::{CodePage, Table};
use crate::{AssetPath, Install, Result, Warnings};

const TABLES: &str = "Language/Game";
const DEFAULT: &str = "english";
/// The text that names the folder of fonts and pictures.
const FOLDER_TEXT: u32 = 2;
/// Every folder of fonts and pictures has this file.
const LARGE_FONT: &str = "Smash26.csi";

/// The decoded texts of one language, and the folder of its fonts and pictures.
#[derive(Clone, Debug, Default)]
pub struct Language {
    name: String,
    folder: Option<String>,
    code_page: CodePage,
    texts: BTreeMap<u32, String>,
}

impl Language {
    /// The names of the installed languages, in lower case.
    pub fn installed(install: &Install) -> Vec<String> {
        tables(install)
            .map(|path| path.stem().to_lowercase())
            .collect()
    }

    /// Loads the `wanted` language, else English, else the first installed. If none can be read,
    /// the result has no texts.
    ///
    /// A language is wanted by the stem of its table, or by its English or its own name, such as
    /// the `Русский` that the original keeps in the registry.
    pub fn load(install: &Install, wanted: Option<&str>, warnings: &mut Warnings) -> Self {
        let read = |path: &AssetPath| Candidate {
            stem: path.stem().to_lowercase(),
            table: install.parse(path.as_str(), Table::parse),
        };
        let mut candidates: Vec<_> = tables(install).map(read).collect();
        let fit = |candidate: &Candidate| wanted.map_or(Fit::None, |name| candidate.fit(name));
        candidates.sort_by_cached_key(|candidate| (fit(candidate), candidate.stem != DEFAULT));
        match (wanted, candidates.first()) {
            (_, None) => warnings.warn(format!("{TABLES}: no text table; using built-in texts")),
            (Some(wanted), Some(first)) if fit(first) == Fit::None => {
                let first = &first.stem;
                warnings.warn(format!(
                    "{TABLES}/{wanted}.tbl: no such file; using {first}"
                ));
            }
            _ => {}
        }
        let readable = |Candidate { stem, table }| {
            Some((stem, warnings.or_warn(table, "that language is left out")?))
        };
        let (name, table) = candidates
            .into_iter()
            .find_map(readable)
            .unwrap_or_else(|| (DEFAULT.into(), Table::default()));

        let code_page = table.code_page(&name);
        let texts: BTreeMap<_, _> = table
            .texts
            .iter()
            .map(|(&id, text)| (id, code_page.decode(text)))
            .collect();
        let named = [
            texts.get(&FOLDER_TEXT).map_or(&*name, String::as_str),
            &name,
            "English",
        ];
        Self {
            folder: find_folder(install, named),
            name,
            code_page,
            texts,
        }
    }

    /// The stem of its table, in lower case: `english`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The folder below `Language` that has its fonts and pictures: `English`.
    pub fn folder(&self) -> Option<&str> {
        self.folder.as_deref()
    }

    /// The encoding of its texts and fonts, and of player names.
    pub fn code_page(&self) -> CodePage {
        self.code_page
    }

    /// A text, unless it is missing or empty.
    pub fn text(&self, id: u32) -> Option<&str> {
        self.texts
            .get(&id)
            .map(String::as_str)
            .filter(|text| !text.is_empty())
    }
}

fn tables(install: &Install) -> impl Iterator<Item = &AssetPath> {
    install
        .list(TABLES)
        .filter(|path| path.extension() == "tbl")
}

/// An installed table.
struct Candidate {
    /// In lower case.
    stem: String,
    table: Result<Table>,
}

/// What shows that a table is of a language, the surest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Stem,
    TranslatedStem,
    Content,
    None,
}

impl Candidate {
    fn fit(&self, language: &str) -> Fit {
        let english = english_name(language);
        let is_of_language = |table: &Table| {
            let page = table.code_page(&self.stem);
            english_name(&page.decode(&table.language)) == english
                || (page == CodePage::Cyrillic && CodePage::of_language(language) == page)
        };
        if self.stem == language.to_lowercase() {
            Fit::Stem
        } else if english_name(&self.stem) == english {
            Fit::TranslatedStem
        } else if self.table.as_ref().is_ok_and(is_of_language) {
            Fit::Content
        } else {
            Fit::None
        }
    }
}

fn find_folder(install: &Install, named: [&str; 3]) -> Option<String> {
    let has_files = |name: &&str| install.list(&format!("Language/{name}")).next().is_some();
    let with_font = |path: &AssetPath| match path.as_str().split('/').collect::<Vec<_>>()[..] {
        [top, folder, file]
            if top.eq_ignore_ascii_case("Language") && file.eq_ignore_ascii_case(LARGE_FONT) =>
        {
            Some(folder.to_owned())
        }
        _ => None,
    };
    (named.into_iter().find(has_files).map(str::to_owned))
        .or_else(|| install.files().find_map(with_font))
}
