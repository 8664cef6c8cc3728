//! The engine's own words in one language, from gettext PO files. The English text is the key.

mod names;
mod phrase;
mod plural;
mod po;
#[cfg(test)]
mod template;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt::{self, Display};

use rccars_formats::{AssetPath, Install, Result, Warnings};

pub(super) use self::names::{canonical, is_known};
pub use self::phrase::Phrase;
use self::plural::PluralRule;

/// The language of the sources, which needs no file.
pub(super) const ENGLISH: &str = "english";
const BUILT_IN: [(&str, &str); 2] = [
    ("polish", include_str!("../../../po/pl.po")),
    ("russian", include_str!("../../../po/ru.po")),
];
/// Where a mod's `languages/NAME.po` lies in an install.
const FOLDER: &str = "Language/Game";
/// What stands between a context and its text in a key, as in gettext.
const CONTEXT_END: char = '\u{4}';

/// A text in the player's language. The first argument is anything with a method `catalogue`,
/// such as a [`Kit`](crate::ui::Kit) or a [`Painter`](crate::ui::Painter).
///
/// A plain text is a `&str`. One with placeholders takes their values and is a [`Display`], which
/// allocates nothing.
///
/// ```
/// use rccars_fx::{tr, ui::Catalogue};
///
/// let words = Catalogue::default();
/// assert_eq!(tr!(words, "Back"), "Back");
/// assert_eq!(tr!(words, "key" => "Left"), "Left");
/// assert_eq!(tr!(words, "{name} wins", name = "Ann").to_string(), "Ann wins");
/// assert_eq!(tr!(words, "{n} lap" | "{n} laps", n = 3).to_string(), "3 laps");
/// ```
#[macro_export]
macro_rules! tr {
    ($words:expr, $($key:literal)=>+ $(,)?) => {
        $words.catalogue().get($crate::msgid!($($key)=>+))
    };
    ($words:expr, $one:literal | $many:literal, $count:ident = $n:expr $(, $name:ident = $value:expr)* $(,)?) => {{
        let count = $n;
        $crate::tr!(@fill $words.catalogue().plural($one, $many, count), $count = count $(, $name = $value)*)
    }};
    ($words:expr, $($key:literal)=>+ $(, $name:ident = $value:expr)+ $(,)?) => {
        $crate::tr!(@fill $crate::tr!($words, $($key)=>+) $(, $name = $value)+)
    };
    (@fill $template:expr $(, $name:ident = $value:expr)+) => {{
        let template = $template;
        let ($($name,)+) = ($($value,)+);
        ::std::fmt::from_fn(move |out| {
            $crate::ui::Catalogue::fill(template, &[$((stringify!($name), &$name as &dyn ::std::fmt::Display)),+], out)
        })
    }};
}

/// Marks a text in a constant or a table for translation. It is the key that
/// [`Catalogue::get`] and [`Kit::text`](crate::ui::Kit::text) take.
#[macro_export]
macro_rules! msgid {
    ($text:literal $(,)?) => {
        $text
    };
    ($context:literal => $text:literal $(,)?) => {
        concat!($context, "\u{4}", $text)
    };
}

/// The translations of one language. The default one is English.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// The plural forms of each key, or its one translation.
    texts: HashMap<String, Vec<String>>,
    rule: PluralRule,
}

impl Catalogue {
    /// The built-in translation into `language`, if there is one, under those of the install's mods.
    /// A language goes by its English name, its own name or its code. A file that cannot be read
    /// is one warning.
    pub fn load(install: &Install, language: &str, warnings: &mut Warnings) -> Self {
        let language = canonical(language);
        let built_in = BUILT_IN.iter().find(|(name, _)| *name == language);
        let mut catalogue = built_in.map_or_else(Self::default, |(_, file)| {
            let (catalogue, _) = po::parse(file.as_bytes()).expect("the tests read this file");
            catalogue
        });
        for path in files(install).filter(|path| canonical(path.stem()) == language) {
            let parsed = po::read(install, path);
            if let Some((added, fault)) = warnings.or_warn(parsed, "that translation is left out") {
                if let Some(fault) = fault {
                    warnings.warn(fault.in_file(path));
                }
                // A file that only corrects a few words need not state the rule again.
                if catalogue.texts.is_empty() || added.texts.values().any(|forms| forms.len() > 1) {
                    catalogue.rule = added.rule;
                }
                catalogue.texts.extend(added.texts);
            }
        }
        catalogue
    }

    /// Reads the PO file at `path`.
    ///
    /// # Errors
    /// If it is broken, or any of its entries is left out.
    pub fn check(install: &Install, path: &AssetPath) -> Result<()> {
        let (_, fault) = po::read(install, path)?;
        fault.map_or(Ok(()), |fault| Err(fault.in_file(path)))
    }

    /// The languages that there are words for, English first, each by the name that the options
    /// keep. The install's own text tables count too.
    pub fn languages(install: &Install) -> Vec<String> {
        let ours = [ENGLISH].into_iter().chain(BUILT_IN.map(|(name, _)| name));
        let tables = rccars_formats::text::Language::installed(install);
        let names = ours
            .chain(files(install).map(AssetPath::stem))
            .chain(tables.iter().map(String::as_str));
        let mut languages = Vec::new();
        for language in names.map(canonical) {
            if !languages.contains(&language) {
                languages.push(language);
            }
        }
        languages
    }

    /// The first of a system's `locales`, such as `pl-PL`, that is among the
    /// [`languages`](Self::languages).
    pub fn best_language(
        install: &Install,
        locales: impl IntoIterator<Item = String>,
    ) -> Option<String> {
        let languages = Self::languages(install);
        locales.into_iter().find_map(|locale| {
            [
                canonical(&locale),
                canonical(names::without_region(&locale)),
            ]
            .into_iter()
            .find(|language| languages.contains(language))
        })
    }

    /// The language's name in that language, such as "Polski". `language` must be this catalogue's.
    pub(super) fn title(&self, language: &str) -> String {
        let own = self.find(msgid!("the name of your language" => "English"));
        own.map_or_else(|| names::title(language), str::to_owned)
    }

    /// Returns `self`, so that [`tr!`] accepts a catalogue too.
    pub fn catalogue(&self) -> &Self {
        self
    }

    /// The translation of a key that [`msgid!`] has marked, or else its English text.
    pub fn get<'a>(&'a self, key: &'a str) -> &'a str {
        self.find(key).unwrap_or_else(|| english(key))
    }

    /// The form for `count` things. [`tr!`] calls it.
    pub fn plural<'a>(&'a self, one: &'a str, many: &'a str, count: impl TryInto<u64>) -> &'a str {
        let count = count.try_into().unwrap_or(0);
        let forms = self.texts.get(one);
        let form = forms.and_then(|forms| forms.get(self.rule.form(count)));
        form.map_or(if count == 1 { one } else { many }, String::as_str)
    }

    /// Writes `template` with the named `values` in its placeholders. [`tr!`] calls it.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn fill(
        template: &str,
        values: &[(&str, &dyn Display)],
        out: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let mut rest = template;
        while let Some((before, name, after)) = next_placeholder(rest) {
            match values.iter().find(|(known, _)| *known == name) {
                Some((_, value)) => write!(out, "{before}{value}")?,
                None => write!(out, "{before}{{{name}}}")?,
            }
            rest = after;
        }
        out.write_str(rest)
    }

    pub(super) fn find(&self, key: &str) -> Option<&str> {
        Some(self.texts.get(key)?.first()?)
    }

    /// Every character of the translations, with repeats.
    pub(super) fn characters(&self) -> impl Iterator<Item = char> {
        self.texts.values().flatten().flat_map(|text| text.chars())
    }
}

/// A key without its context.
pub(super) fn english(key: &str) -> &str {
    key.split_once(CONTEXT_END).map_or(key, |(_, text)| text)
}

fn files(install: &Install) -> impl Iterator<Item = &AssetPath> {
    install.list(FOLDER).filter(|path| path.extension() == "po")
}

/// The text before the first `{name}`, that name, and the text after it.
fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('{')?;
    let (name, after) = rest.split_once('}')?;
    Some((before, name, after))
}
