//! A checked cursor over little-endian bytes, and the game's 8-bit strings.

use crate::{Error, Result};

/// Reads values one after another. Errors carry the offset in the whole file.
#[derive(Clone, Debug)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    /// Reads `bytes`, which start `offset` bytes into their file.
    pub(crate) fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self {
            rest: bytes,
            offset,
        }
    }

    /// The next `len` bytes.
    pub(crate) fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(len).ok_or_else(|| {
            let found = self.rest.len();
            Error::at(self.offset, format!("expected {len} bytes, found {found}"))
        })?;
        self.rest = rest;
        self.offset += len;
        Ok(taken)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub(crate) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(crate) fn f32(&mut self) -> Result<f32> {
        self.array().map(f32::from_le_bytes)
    }

    pub(crate) fn f32s<const N: usize>(&mut self) -> Result<[f32; N]> {
        let (words, _) = self.take(4 * N)?.as_chunks::<4>();
        Ok(std::array::from_fn(|i| f32::from_le_bytes(words[i])))
    }
}

/// The text up to the first NUL. Bytes map one to one onto U+0000..=U+00FF: the code page of
/// names is unknown, and this way any name survives being read and written.
pub(crate) fn decode_name(bytes: &[u8]) -> String {
    let text = bytes.iter().take_while(|&&byte| byte != 0);
    text.map(|&byte| char::from(byte)).collect()
}

/// The inverse of [`decode_name`], without a closing NUL.
pub(crate) fn encode_name(name: &str) -> Result<Vec<u8>> {
    name.chars()
        .map(|letter| match u8::try_from(letter) {
            Ok(byte) if byte != 0 => Ok(byte),
            _ => Err(Error::invalid(format!(
                "the name {name:?} holds {letter:?}; names take U+0001 to U+00FF only"
            ))),
        })
        .collect()
}
