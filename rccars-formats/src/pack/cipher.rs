//! The pack's stream cipher.

/// The key of every known pack.
pub(super) const STANDARD_KEY: &[u8] = b"CREATSTUDIOGames";

/// The game keeps its key in a 32-byte C string.
const MAX_KEY_LEN: usize = 31;

/// Enciphers and deciphers the files of a pack: the two are the same operation.
///
/// ```
/// let mut data = *b"MISC";
/// rccars_formats::pack::Cipher::default().apply(&mut data);
/// assert_eq!(data, [0x0E, 0x1B, 0x16, 0x02]);
/// ```
#[derive(Clone, Debug)]
pub struct Cipher {
    /// One period of the key stream.
    period: Box<[u8]>,
}

impl Cipher {
    /// The cipher for the first 31 bytes of `key`, or for the standard key if it is empty.
    pub fn new(key: &[u8]) -> Self {
        let key = match key {
            [] => STANDARD_KEY,
            _ => &key[..key.len().min(MAX_KEY_LEN)],
        };
        let mut period = Vec::new();
        let mut round = key.to_vec();
        // 3k + 1 permutes the bytes, so the key comes back within 256 rounds.
        while period.is_empty() || round != key {
            // The game walks the key as a C string, but tests for the NUL only after the first byte.
            period.push(round[0]);
            period.extend(round[1..].iter().take_while(|&&byte| byte != 0));
            for byte in &mut round {
                *byte = byte.wrapping_mul(3).wrapping_add(1);
            }
        }
        Self {
            period: period.into(),
        }
    }

    /// Transforms one whole file in place.
    pub fn apply(&self, file: &mut [u8]) {
        for block in file.chunks_mut(self.period.len()) {
            for (byte, mask) in block.iter_mut().zip(&self.period) {
                *byte ^= mask;
            }
        }
    }
}

impl Default for Cipher {
    fn default() -> Self {
        Self::new(STANDARD_KEY)
    }
}
