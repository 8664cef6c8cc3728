//! The `.tbl` file.

use std::collections::BTreeMap;

use super::CodePage;
use crate::bytes::{Reader, count_word};
use crate::tree::Original;
use crate::{Error, Result};

const HEADER: [u8; 4] = *b"HSRC";
const CIPHER: [u8; 4] = *b"CSRC";
const LANGUAGE: [u8; 4] = *b"LSRC";
const ENTRIES: [u8; 4] = *b"DSRC";

/// A block's tag and size, which the size includes.
const BLOCK_HEADER_LEN: usize = 8;
/// In any version with another upper half, entries have one more word.
const SHORT_FORM: u32 = 0x0001_0000;
const MAX_NAME_LEN: usize = 63;
/// The key is taken to be wrong if more than one text in this many deciphers to noise.
const TEXTS_PER_GARBLED: usize = 10;

/// Texts by id, as bytes in the language's [`CodePage`] and without their NULs.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The name of the language: 1 to 63 bytes.
    pub language: Vec<u8>,
    /// Ids are sparse.
    pub texts: BTreeMap<u32, Vec<u8>>,
    /// The cipher's first key.
    pub key: u32,
    /// What the key grows by after each byte.
    pub step: u32,
    original: Original,
}

impl Table {
    /// An empty table that is stored in plain.
    pub fn new(language: &[u8]) -> Self {
        Self {
            language: language.to_vec(),
            ..Self::default()
        }
    }

    /// Reads a table in either of its two forms. A text may be empty or lack its final NUL, and
    /// stray bytes may follow the texts.
    ///
    /// # Errors
    /// If a block or entry does not fit, the texts decipher to noise, or there is no block of
    /// entries.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut table = Self {
            original: Original::of(bytes),
            ..Self::default()
        };
        let mut file = Reader::at(bytes, 0);
        let mut cipher = Cipher::default();
        let mut is_long = false;
        let mut has_entries = false;
        while !file.is_at_end() {
            let (tag, mut body) = match read_block(&mut file) {
                Err(_) if has_entries => break,
                block => block?,
            };
            match tag {
                HEADER => is_long = body.u32()? >> 16 != SHORT_FORM >> 16,
                CIPHER => {
                    table.key = body.u32()?;
                    table.step = body.u32()?;
                    cipher.key = table.key;
                    cipher.step = table.step;
                }
                LANGUAGE => {
                    let len = file.position() - body.position();
                    table.language = cipher.read_text(&mut body, len)?;
                }
                ENTRIES => {
                    has_entries = true;
                    for _ in 0..body.u32()? {
                        let id = body.u32()?;
                        body.take(if is_long { 4 } else { 0 })?;
                        let len = body.u16()?.into();
                        table.texts.insert(id, cipher.read_text(&mut body, len)?);
                    }
                }
                _ => {}
            }
        }
        if !has_entries {
            return Err(Error::at(
                bytes.len(),
                "expected a `DSRC` block of texts, found the end of the file",
            ));
        }
        if cipher.garbled.len() * TEXTS_PER_GARBLED > table.texts.len() {
            return Err(Error::at(
                cipher.garbled[0],
                "expected a text that deciphers to a final NUL; the key or the text is damaged",
            ));
        }
        Ok(table)
    }

    /// The code page of the texts, given the `stem` of the table's file name.
    ///
    /// The name of the Russian table is unknown, and translations also replace `english.tbl`. So a
    /// table is Cyrillic if most of its letters lie outside ASCII, as in no Latin script. Otherwise
    /// the stem decides, or failing that the name that the table gives its language.
    pub fn code_page(&self, stem: &str) -> CodePage {
        /// The first of the Russian letters in Windows-1251.
        const FIRST_CYRILLIC: u8 = 0xC0;
        let bytes = self.texts.values().flatten();
        let cyrillic = bytes.clone().filter(|&&byte| byte >= FIRST_CYRILLIC);
        if cyrillic.count() > bytes.filter(|byte| byte.is_ascii_alphabetic()).count() {
            return CodePage::Cyrillic;
        }
        let is_named = |page: &CodePage| {
            [stem, &page.decode(&self.language)]
                .map(CodePage::of_language)
                .contains(page)
        };
        let pages = [CodePage::Cyrillic, CodePage::CentralEuropean];
        pages.into_iter().find(is_named).unwrap_or_default()
    }

    /// The file: the bytes that were parsed if nothing has changed, else the short form.
    ///
    /// # Errors
    /// If there is no text, one is 65,535 bytes or longer, or the language's name does not fit.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if let Some(bytes) = self.original.bytes()
            && Self::parse(bytes)? == *self
        {
            return Ok(bytes.to_vec());
        }
        if self.texts.is_empty() || !(1..=MAX_NAME_LEN).contains(&self.language.len()) {
            return Err(Error::invalid(format!(
                "a table needs a text, and a name of 1 to {MAX_NAME_LEN} bytes"
            )));
        }
        let mut cipher = Cipher {
            key: self.key,
            step: self.step,
            ..Cipher::default()
        };
        let name = cipher.apply(&[&self.language[..], &[0]].concat());
        let mut entries = count_word(self.texts.len())?.to_vec();
        for (id, text) in &self.texts {
            let len = u16::try_from(text.len() + 1)
                .map_err(|_| Error::invalid(format!("text {id} is longer than 65534 bytes")))?;
            entries.extend(id.to_le_bytes());
            entries.extend(len.to_le_bytes());
            entries.extend(cipher.apply(&[&text[..], &[0]].concat()));
        }

        let version = SHORT_FORM.to_le_bytes().to_vec();
        let keys = [self.key, self.step].map(u32::to_le_bytes).concat();
        let mut out = Vec::new();
        for (tag, body) in [
            (HEADER, version),
            (CIPHER, keys),
            (LANGUAGE, name),
            (ENTRIES, entries),
        ] {
            out.extend(tag);
            out.extend(count_word(BLOCK_HEADER_LEN + body.len())?);
            out.extend(body);
        }
        Ok(out)
    }
}

fn read_block<'a>(file: &mut Reader<'a>) -> Result<([u8; 4], Reader<'a>)> {
    let tag = file.array()?;
    let offset = file.position();
    let size = file.u32()?;
    let Some(len) = size.checked_sub(BLOCK_HEADER_LEN as u32) else {
        return Err(Error::at(
            offset,
            format!("expected a block of {BLOCK_HEADER_LEN} bytes or more, found {size}"),
        ));
    };
    Ok((tag, file.records(len, 1)?))
}

/// One key runs through the language's name and on through every text.
#[derive(Default)]
struct Cipher {
    key: u32,
    step: u32,
    /// The offsets of the texts that came out as noise: with control codes and no final NUL.
    garbled: Vec<usize>,
}

impl Cipher {
    fn apply(&mut self, bytes: &[u8]) -> Vec<u8> {
        let next = |byte: &u8| {
            let plain = byte ^ self.key as u8;
            self.key = self.key.wrapping_add(self.step);
            plain
        };
        bytes.iter().map(next).collect()
    }

    fn read_text(&mut self, body: &mut Reader, len: usize) -> Result<Vec<u8>> {
        let offset = body.position();
        let mut text = self.apply(body.take(len)?);
        let is_noise = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
        if text.pop_if(|last| *last == 0).is_none() && text.iter().any(is_noise) {
            self.garbled.push(offset);
        }
        Ok(text)
    }
}
