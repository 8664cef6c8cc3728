//! The names that a language goes by.

/// Each language's code, its English name, which the original's tables have, and its own name.
const KNOWN: [[&str; 3]; 10] = [
    ["en", "english", "English"],
    ["pl", "polish", "Polski"],
    ["ru", "russian", "Русский"],
    ["cs", "czech", "Čeština"],
    ["de", "german", "Deutsch"],
    ["es", "spanish", "Español"],
    ["fr", "french", "Français"],
    ["hu", "hungarian", "Magyar"],
    ["it", "italian", "Italiano"],
    ["uk", "ukrainian", "Українська"],
];

/// The canonical name of a language: `pl`, `pl_PL`, `Polski` and `polish` all become `polish`. An
/// unknown name is only put in lower case, with a hyphen before its region.
pub(in crate::ui) fn canonical(name: &str) -> String {
    let name = name.trim().to_lowercase().replace('_', "-");
    if matches!(&*name, "" | "c" | "posix") {
        return super::ENGLISH.to_owned();
    }
    find(&name).map_or(name, |[_, english, _]| english.to_owned())
}

pub(in crate::ui) fn is_known(name: &str) -> bool {
    find(&canonical(name)).is_some()
}

/// What a language calls itself, or else its canonical name with a capital.
pub(super) fn title(language: &str) -> String {
    if let Some([_, _, own]) = find(language) {
        return own.to_owned();
    }
    let mut letters = language.chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    capital.chain(letters).collect()
}

pub(super) fn without_region(locale: &str) -> &str {
    locale.split(['-', '_']).next().unwrap_or(locale)
}

fn find(name: &str) -> Option<[&'static str; 3]> {
    KNOWN.into_iter().find(|[code, english, own]| {
        *code == without_region(name) || *english == name || own.to_lowercase() == name
    })
}
