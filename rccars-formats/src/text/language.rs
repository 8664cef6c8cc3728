//! Choosing a language, and what comes with it.

use std::collections::BTreeMap;

use super::{CodePage, Table};
use crate::{AssetPath, Install, Warnings};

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
    texts: BTreeMap<u32, String>,
}

impl Language {
    /// The names of the installed languages, in lower case.
    pub fn installed(install: &Install) -> Vec<String> {
        let tables = install
            .list(TABLES)
            .filter(|path| path.extension().eq_ignore_ascii_case("tbl"));
        tables.map(|path| path.stem().to_lowercase()).collect()
    }

    /// Loads the `wanted` language, else English, else the first installed. If none can be read,
    /// the result has no texts.
    pub fn load(install: &Install, wanted: Option<&str>, warnings: &mut Warnings) -> Self {
        let mut names = Self::installed(install);
        let is_wanted = |name: &str| wanted.is_some_and(|wanted| wanted.to_lowercase() == name);
        names.sort_by_key(|name| (!is_wanted(name), name != DEFAULT));
        match (wanted, names.first()) {
            (_, None) => warnings.warn(format!("{TABLES}: no text table; using built-in texts")),
            (Some(wanted), Some(first)) if !is_wanted(first) => {
                warnings.warn(format!(
                    "{TABLES}/{wanted}.tbl: no such file; using {first}"
                ));
            }
            _ => {}
        }
        let read = |name: String| {
            let table = install.parse(&format!("{TABLES}/{name}.tbl"), Table::parse);
            Some((name, warnings.or_warn(table, "that language is left out")?))
        };
        let (name, table) = names
            .into_iter()
            .find_map(read)
            .unwrap_or_else(|| (DEFAULT.into(), Table::default()));

        let page = CodePage::of_language(&name);
        let texts: BTreeMap<_, _> = table
            .texts
            .iter()
            .map(|(&id, text)| (id, page.decode(text)))
            .collect();
        let named = [
            texts.get(&FOLDER_TEXT).map_or(&*name, String::as_str),
            &name,
            "English",
        ];
        Self {
            folder: find_folder(install, named),
            name,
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
        CodePage::of_language(&self.name)
    }

    /// A text, unless it is missing or empty.
    pub fn text(&self, id: u32) -> Option<&str> {
        self.texts
            .get(&id)
            .map(String::as_str)
            .filter(|text| !text.is_empty())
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
