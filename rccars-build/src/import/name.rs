//! The names of objects, by which a modder says what each is.

use std::fmt;

/// Longer names are cut, in characters. Blender's have at most 255 bytes.
const LONGEST: usize = 255;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// The name as the modder spelt it.
    spelling: String,
    /// The name in lower case and without Blender's suffix `.001`, with one `_` between words.
    pub(crate) key: String,
    /// The number of that suffix, or 0.
    pub(crate) duplicate: u32,
}

impl Name {
    pub(crate) fn new(spelling: &str) -> Self {
        let spelling: String = spelling.chars().take(LONGEST).collect();
        let numbered = spelling
            .rsplit_once('.')
            .and_then(|(stem, number)| Some((stem, number.parse().ok()?)));
        let (stem, duplicate) = numbered.unwrap_or((&spelling, 0));
        let lower = stem.to_lowercase();
        let words: Vec<_> = lower
            .split(['-', '_', ' ', '.'])
            .filter(|word| !word.is_empty())
            .collect();
        Self {
            key: words.join("_"),
            duplicate,
            spelling,
        }
    }

    /// Whether `word` is one of its words.
    pub(crate) fn has_word(&self, word: &str) -> bool {
        self.key.split('_').any(|own| own == word)
    }

    /// Whether its first word is `word`. A capital or a digit starts a word too: `SkyDome`, `sky2`.
    pub(crate) fn starts_with_word(&self, word: &str) -> bool {
        let next = self
            .spelling
            .trim_start_matches(['-', '_', ' ', '.'])
            .chars()
            .nth(word.len());
        self.key.starts_with(word) && !next.is_some_and(char::is_lowercase)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}
