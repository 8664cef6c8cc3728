//! The single-byte encodings of texts, fonts and player names.

use encoding_rs::Encoding;

use crate::{Error, Result};

/// A Windows code page. No file names its own: it follows from the language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CodePage {
    /// Windows-1250.
    CentralEuropean,
    /// Windows-1251.
    Cyrillic,
    /// Windows-1252, which includes ASCII.
    #[default]
    Western,
}

impl CodePage {
    /// The code page of a language, given by its English or its own name in any letter case.
    pub fn of_language(language: &str) -> Self {
        match english_name(language).as_str() {
            "polish" | "czech" | "hungarian" => Self::CentralEuropean,
            "russian" => Self::Cyrillic,
            _ => Self::Western,
        }
    }

    /// One character for each byte.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.encoding()
            .decode_without_bom_handling(bytes)
            .0
            .into_owned()
    }

    /// One byte for each character.
    ///
    /// # Errors
    /// If the code page lacks one of them.
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        match self.encoding().encode(text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            (_, encoding, true) => Err(Error::invalid(format!(
                "{} cannot spell {text:?}",
                encoding.name()
            ))),
        }
    }

    fn encoding(self) -> &'static Encoding {
        match self {
            Self::CentralEuropean => encoding_rs::WINDOWS_1250,
            Self::Cyrillic => encoding_rs::WINDOWS_1251,
            Self::Western => encoding_rs::WINDOWS_1252,
        }
    }
}

/// The English name of a language in lower case, given that or the name it has for itself.
pub(super) fn english_name(language: &str) -> String {
    let name = language.trim().to_lowercase();
    let english = match name.as_str() {
        "русский" => "russian",
        "polski" => "polish",
        "čeština" | "česky" | "cestina" | "cesky" => "czech",
        "magyar" => "hungarian",
        "deutsch" => "german",
        "français" | "francais" => "french",
        "español" | "espanol" => "spanish",
        "italiano" => "italian",
        _ => return name,
    };
    english.to_owned()
}
