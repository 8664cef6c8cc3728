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
    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(len).ok_or_else(|| {
            let found = self.rest.len();
            Error::at(self.offset, format!("expected {len} bytes, found {found}"))
        })?;
        self.rest = rest;
        self.offset += len;
        Ok(taken)
    }

    /// The next `count` records of `size` bytes each, checked before anything is allocated.
    pub(crate) fn records(&mut self, count: u32, size: usize) -> Result<Self> {
        let offset = self.offset;
        let bytes = self.take((count as usize).saturating_mul(size))?;
        Ok(Self::at(bytes, offset))
    }

    /// Where the next byte lies in the file.
    pub(crate) fn position(&self) -> usize {
        self.offset
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Steps over bytes that every file of the format has here.
    pub(crate) fn signature(&mut self, expected: &[u8]) -> Result<()> {
        let offset = self.offset;
        match self.take(expected.len())? {
            found if found == expected => Ok(()),
            found => {
                let [expected, found] = [expected, found].map(<[u8]>::escape_ascii);
                Err(Error::at(
                    offset,
                    format!("expected `{expected}`, found `{found}`"),
                ))
            }
        }
    }

    /// `N` floats, none of them infinite or NaN.
    pub(crate) fn finite<const N: usize>(&mut self) -> Result<[f32; N]> {
        let offset = self.offset;
        let values = self.f32s::<N>()?;
        match values.iter().position(|value| !value.is_finite()) {
            Some(i) => Err(Error::at(
                offset + 4 * i,
                format!("expected a finite number, found {}", values[i]),
            )),
            None => Ok(values),
        }
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    #[inline]
    pub(crate) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    #[inline]
    pub(crate) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(crate) fn f32s<const N: usize>(&mut self) -> Result<[f32; N]> {
        let (words, _) = self.take(4 * N)?.as_chunks::<4>();
        Ok(std::array::from_fn(|i| f32::from_le_bytes(words[i])))
    }
}

pub(crate) fn push_f32s(out: &mut Vec<u8>, values: &[f32]) {
    out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
}

/// A count or size as the 32-bit word that files store.
pub(crate) fn count_word(count: usize) -> Result<[u8; 4]> {
    let word = u32::try_from(count)
        .map_err(|_| Error::invalid(format!("{count} does not fit in 32 bits")))?;
    Ok(word.to_le_bytes())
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
