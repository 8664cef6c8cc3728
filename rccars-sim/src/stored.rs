//! The envelope of the files that the engine writes: a signature, a version, the content and a
//! checksum of all three.

use rccars_formats::catalog::CarName;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Why a replay or a ghost cannot be used.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The file is something else altogether.
    #[error("it is not an rccars {kind}")]
    #[non_exhaustive]
    WrongKind {
        /// `replay` or `ghost`.
        kind: &'static str,
    },
    /// A later version of the engine wrote it. It should be left as it is.
    #[error("it is from a newer version of rccars (format {version})")]
    #[non_exhaustive]
    Newer {
        /// The file's format version.
        version: u16,
    },
    /// It is cut short, altered or inconsistent.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

crate::error::debug_as_display!(FileError);

impl FileError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// The added car that a file names.
pub(crate) fn car_name(stored: &str) -> Result<CarName, FileError> {
    CarName::new(stored).ok_or_else(|| FileError::damaged("no car can have the name that it holds"))
}

/// Reads a driver's name. It is shortened and its control characters are replaced, because it is
/// drawn in every frame.
pub(crate) fn name<'de, D: serde::Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    /// In characters.
    const LONGEST: usize = 256;
    let printable = |c: char| if c.is_control() { '?' } else { c };
    Ok(String::deserialize(input)?
        .chars()
        .take(LONGEST)
        .map(printable)
        .collect())
}

/// One kind of file.
pub(crate) struct Envelope {
    pub(crate) kind: &'static str,
    pub(crate) signature: [u8; 8],
    pub(crate) version: u16,
}

impl Envelope {
    pub(crate) fn seal(&self, content: &impl Serialize) -> Vec<u8> {
        let header = [&self.signature[..], &self.version.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(content, header).expect("plain data always serialises");
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads content of the present version, `T`. Content of version 1 or 2 is converted by
    /// `from_first` and `from_second` in turn.
    pub(crate) fn open<T: DeserializeOwned, First: DeserializeOwned, Second: DeserializeOwned>(
        &self,
        bytes: &[u8],
        from_first: impl FnOnce(First) -> Second,
        from_second: impl FnOnce(Second) -> T,
    ) -> Result<T, FileError> {
        let cut = || FileError::damaged("it is cut short");
        let rest = bytes
            .strip_prefix(&self.signature)
            .ok_or(FileError::WrongKind { kind: self.kind })?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let version = u16::from_le_bytes(*version);
        if version > self.version {
            return Err(FileError::Newer { version });
        }
        let (content, checksum) = rest.split_last_chunk().ok_or_else(cut)?;
        if xxh3_64(&bytes[..bytes.len() - checksum.len()]) != u64::from_le_bytes(*checksum) {
            return Err(FileError::damaged("its checksum does not match"));
        }
        let read = match version {
            1 => postcard::from_bytes(content)
                .map(from_first)
                .map(from_second),
            2 => postcard::from_bytes(content).map(from_second),
            _ if version == self.version => postcard::from_bytes(content),
            _ => {
                return Err(FileError::damaged(format_args!(
                    "no format has version {version}"
                )));
            }
        };
        read.map_err(FileError::damaged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Envelope = Envelope {
        kind: "note",
        signature: *b"RCNOTE\r\n",
        version: 3,
    };

    /// A note of version 1 is a number, and one of version 2 a letter.
    fn open(bytes: &[u8]) -> Result<String, FileError> {
        NOTE.open(bytes, |first: u8| char::from(first), String::from)
    }

    #[test]
    fn files_of_earlier_versions_are_migrated() {
        let first = Envelope { version: 1, ..NOTE }.seal(&b'7');
        let second = Envelope { version: 2, ..NOTE }.seal(&'8');
        assert_eq!(
            [first, second].map(|bytes| open(&bytes).unwrap()),
            ["7", "8"]
        );
    }

    #[test]
    fn every_cut_and_every_flipped_byte_is_noticed() {
        let bytes = NOTE.seal(&"hello");
        assert_eq!(&bytes[..16], b"RCNOTE\r\n\x03\0\x05hello");
        assert_eq!(open(&bytes).unwrap(), "hello");
        for index in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[index] ^= 1;
            assert!(open(&flipped).is_err());
            assert!(open(&bytes[..index]).is_err());
        }
    }

    #[test]
    fn a_newer_file_is_told_from_a_damaged_one() {
        let bytes = Envelope { version: 4, ..NOTE }.seal(&1_u8);
        assert_eq!(open(&bytes), Err(FileError::Newer { version: 4 }));
        let bytes = Envelope { version: 0, ..NOTE }.seal(&1_u8);
        assert!(matches!(open(&bytes), Err(FileError::Damaged(_))));
    }
}
