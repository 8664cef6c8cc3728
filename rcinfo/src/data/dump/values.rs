//! Bytes as text.

use rccars_formats::scene::FourCc;

/// How many numbers or bytes of a value are shown while lists are cut short.
const SHOWN_NUMBERS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Bytes,
    U8,
    U16,
    I32,
    Hex32,
    F32,
    Code,
    /// 8-bit, up to a NUL.
    Text,
}

impl Type {
    /// `bytes` as values of this type: all of them, or the first few.
    pub(super) fn show(self, bytes: &[u8], all: bool) -> String {
        match self {
            Self::Bytes => list(bytes, all, |[byte]| format!("{byte:02X}")),
            Self::U8 => list(bytes, all, |[byte]| byte.to_string()),
            Self::U16 => list(bytes, all, |word| u16::from_le_bytes(word).to_string()),
            Self::I32 => list(bytes, all, |word| i32::from_le_bytes(word).to_string()),
            Self::Hex32 => list(bytes, all, |word| {
                format!("{:#X}", u32::from_le_bytes(word))
            }),
            Self::F32 => list(bytes, all, |word| format!("{:?}", f32::from_le_bytes(word))),
            Self::Code => list(bytes, all, |word| {
                FourCc::from(u32::from_le_bytes(word)).to_string()
            }),
            Self::Text => {
                let text: String = bytes
                    .iter()
                    .take_while(|&&byte| byte != 0)
                    .map(|&byte| char::from(byte))
                    .collect();
                format!("{text:?}")
            }
        }
    }
}

fn list<const N: usize>(bytes: &[u8], all: bool, show: impl Fn([u8; N]) -> String) -> String {
    let (values, rest) = bytes.as_chunks::<N>();
    let shown = if all {
        values.len()
    } else {
        values.len().min(SHOWN_NUMBERS)
    };
    let mut words: Vec<String> = values[..shown].iter().copied().map(show).collect();
    if shown < values.len() || !rest.is_empty() {
        words.push(format!("... ({} bytes)", bytes.len()));
    }
    words.join(" ")
}
