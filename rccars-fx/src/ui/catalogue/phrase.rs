//! A sentence that is made where no catalogue is at hand, and translated when it is shown.

use std::borrow::Cow;
use std::fmt::{self, Display};

use super::Catalogue;

/// Makes a [`Phrase`](crate::ui::Phrase) of an English text and the values of its placeholders.
#[macro_export]
macro_rules! phrase {
    ($text:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::ui::Phrase::new($text, vec![$((stringify!($name), $value.to_string())),*])
    };
}

/// A sentence and the values of its placeholders. It prints in English, as the log wants it, and
/// can travel as an error.
#[derive(Clone, PartialEq, Eq)]
pub struct Phrase {
    text: Cow<'static, str>,
    values: Vec<(&'static str, String)>,
}

impl Phrase {
    /// Makes a phrase from an English text and its placeholders' values. Use [`phrase!`], which
    /// also marks the text for translation.
    pub fn new(text: &'static str, values: Vec<(&'static str, String)>) -> Self {
        Self {
            text: text.into(),
            values,
        }
    }

    /// The sentence in the catalogue's language.
    pub fn translated(&self, catalogue: &Catalogue) -> String {
        fmt::from_fn(|out| self.write(catalogue.get(&self.text), out)).to_string()
    }

    fn write(&self, template: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<(&str, &dyn Display)> = self
            .values
            .iter()
            .map(|(name, value)| (*name, value as &dyn Display))
            .collect();
        Catalogue::fill(template, &values, out)
    }
}

/// A finished sentence, such as an error's. It is translated only if the catalogue has all of it.
impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self {
            text: text.into(),
            values: Vec::new(),
        }
    }
}

impl Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&self.text, out)
    }
}

/// `unwrap` and `main` print an error's `Debug`, so that is the sentence too.
impl fmt::Debug for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

impl std::error::Error for Phrase {}
