//! Four-letter codes.

use std::fmt::{self, Write};

/// Four letters that name a node type, a layer's role or an animation channel, in reading order.
/// Files store them backwards.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct FourCc(pub [u8; 4]);

impl From<u32> for FourCc {
    fn from(word: u32) -> Self {
        Self(word.to_be_bytes())
    }
}

impl From<FourCc> for u32 {
    fn from(code: FourCc) -> Self {
        Self::from_be_bytes(code.0)
    }
}

impl fmt::Display for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |byte: u8| {
            if byte.is_ascii_graphic() {
                char::from(byte)
            } else {
                '?'
            }
        };
        self.0
            .iter()
            .try_for_each(|&byte| f.write_char(shown(byte)))
    }
}

impl fmt::Debug for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.escape_ascii())
    }
}
