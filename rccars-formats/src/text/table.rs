//! The `.tbl` file.

use std::collections::BTreeMap;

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

/// Texts by id, as bytes in the language's [`CodePage`](super::CodePage) and without their NULs.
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

    /// Reads a table in either of its two forms.
    ///
    /// # Errors
    /// If a block or entry does not fit, a text does not decipher to a final NUL, or there is no
    /// block of entries.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut table = Self {
            original: Original::of(bytes),
            ..Self::default()
        };
        let mut file = Reader::at(bytes, 0);
        let mut cipher = Cipher::default();
        let (mut is_long, mut has_entries) = (false, false);
        while !file.is_at_end() {
            let (tag, mut body) = read_block(&mut file)?;
            match tag {
                HEADER => is_long = body.u32()? >> 16 != SHORT_FORM >> 16,
                CIPHER => {
                    (table.key, table.step) = (body.u32()?, body.u32()?);
                    cipher = Cipher {
                        key: table.key,
                        step: table.step,
                    };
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
        match has_entries {
            true => Ok(table),
            false => Err(Error::at(
                bytes.len(),
                "expected a `DSRC` block of texts, found the end of the file",
            )),
        }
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
    let (offset, size) = (file.position(), file.u32()?);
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
        match text.pop() {
            Some(0) => Ok(text),
            _ => Err(Error::at(
                offset,
                "expected a text that deciphers to a final NUL; the key or the text is damaged",
            )),
        }
    }
}
