//! The code that leads a guest to a room.
//!
//! It is `RC`, the digit of its version, and these bytes in Crockford's base 32:
//!
//! | Bytes | What |
//! |---|---|
//! | 32 | The host's public key |
//! | 8 | The room's secret |
//! | 1 | The relay in the high four bits, then a bit for IPv6, then the number of addresses |
//! | 1 + n | The length and the URL of the relay, if it is [`OTHER_RELAY`] |
//! | 2 + 4 or 16 each | The port and the addresses, if there are any |
//! | 3 | The start of the SHA-256 of all the above |

use std::fmt::{self, Debug, Display};
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::LazyLock;

use data_encoding::{Encoding, Specification};
use iroh::{PublicKey, RelayUrl};
use sha2::{Digest, Sha256};

use super::relay;
use crate::Secret;

/// The most addresses in an invite.
pub(super) const MAX_ADDRESSES: usize = 4;
const PREFIX: &str = "RC";
const VERSION: char = '1';
/// It has no I, L or O, which look like digits, and no U.
const SYMBOLS: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// The fewest symbols that an invite has after its version.
const MIN_SYMBOLS: usize = 70;
/// The most symbols that an invite has after its version.
const MAX_SYMBOLS: usize = 512;
/// An invite is looked for in only the first this many letters and digits of a text.
const MAX_TEXT_LETTERS: usize = 8192;
/// Relays that an invite names by a number from 1. Old invites rely on this, so only add to it.
const KNOWN_RELAYS: [&str; 4] = [
    "https://use1-1.relay.n0.iroh.link./",
    "https://usw1-1.relay.n0.iroh.link./",
    "https://euc1-1.relay.n0.iroh.link./",
    "https://aps1-1.relay.n0.iroh.link./",
];
const NO_RELAY: u8 = 0;
const OTHER_RELAY: u8 = 15;
/// The bit of the layout byte that marks IPv6 addresses. The bits below it count them.
const IPV6: u8 = 8;

static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = Specification::new();
    specification.symbols.push_str(SYMBOLS);
    specification.encoding().expect("there are 32 symbols")
});

/// All that a guest needs to find a room and be let in.
///
/// It prints as one word of capitals and digits. It is read from any text that holds that word, in
/// either case, whatever spaces, line breaks or punctuation have got into it.
#[derive(Clone, PartialEq, Eq)]
pub struct Invite {
    pub(super) key: PublicKey,
    /// It can be guessed only by asking the host, at one handshake for each guess, so 64 bits are plenty.
    pub(super) secret: [u8; 8],
    pub(super) relay: Option<RelayUrl>,
    /// At most [`MAX_ADDRESSES`], of one family and with one port. There is one at least if there is no relay.
    pub(super) addresses: Vec<SocketAddr>,
}

/// Why a text is not an invite.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// Nothing in it looks like one.
    #[error("This is not an invite. An invite is a long code that starts with RC1.")]
    Missing,
    /// Its checksum is wrong.
    #[error("This invite is cut short or mistyped. Copy the whole code again.")]
    Damaged,
    /// It has a later version.
    #[error("This invite comes from a newer version of rccars. Update the game to join.")]
    TooNew,
}

/// `unwrap` and `main() -> Result` print this, so it is the readable message.
impl Debug for InviteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Invite {
    /// The host name of the relay that joining contacts, if it contacts one.
    pub fn relay(&self) -> Option<String> {
        let url = self.relay.as_ref()?;
        Some(relay::names(std::slice::from_ref(url)))
    }

    /// The host's addresses, if it names any.
    pub fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }

    /// Whether all that it names is on this machine.
    pub fn is_loopback(&self) -> bool {
        let is_local = |address: &SocketAddr| address.ip().is_loopback();
        self.addresses.iter().all(is_local) && self.relay.as_ref().is_none_or(relay::is_loopback)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let url = self.relay.as_ref().map(|url| url.as_str());
        let relay = url.map_or(NO_RELAY, |url| {
            let known = KNOWN_RELAYS.iter().position(|&known| known == url);
            known.map_or(OTHER_RELAY, |index| index as u8 + 1)
        });
        let first = self.addresses.first();
        let family = if first.is_some_and(SocketAddr::is_ipv6) {
            IPV6
        } else {
            0
        };

        let mut bytes = [&self.key.as_bytes()[..], &self.secret].concat();
        bytes.push((relay << 4) | family | self.addresses.len() as u8);
        if let Some(url) = url.filter(|_| relay == OTHER_RELAY) {
            bytes.push(url.len() as u8);
            bytes.extend(url.bytes());
        }
        if let Some(first) = first {
            bytes.extend(first.port().to_be_bytes());
        }
        for address in &self.addresses {
            match address.ip() {
                IpAddr::V4(ip) => bytes.extend(ip.octets()),
                IpAddr::V6(ip) => bytes.extend(ip.octets()),
            }
        }
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// Reads the invite that `bytes` start with.
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes;
        let key = PublicKey::from_bytes(&take(&mut rest)?).ok()?;
        let secret = take(&mut rest)?;
        let [layout] = take(&mut rest)?;
        let url = match layout >> 4 {
            NO_RELAY => None,
            OTHER_RELAY => {
                let [length] = take(&mut rest)?;
                Some(str::from_utf8(rest.split_off(..usize::from(length))?).ok()?)
            }
            known => Some(*KNOWN_RELAYS.get(usize::from(known) - 1)?),
        };
        let count = usize::from(layout & (IPV6 - 1));
        let mut addresses = Vec::new();
        if count > 0 {
            let port = u16::from_be_bytes(take(&mut rest)?);
            for _ in 0..count {
                let ip = if layout & IPV6 == 0 {
                    IpAddr::from(take::<4>(&mut rest)?)
                } else {
                    IpAddr::from(take::<16>(&mut rest)?)
                };
                addresses.push(SocketAddr::new(ip, port));
            }
        }
        let expected = checksum(&bytes[..bytes.len() - rest.len()]);
        let leads_somewhere = url.is_some() || count > 0;
        if take(&mut rest)? != expected || count > MAX_ADDRESSES || !leads_somewhere {
            return None;
        }
        Some(Self {
            key,
            secret,
            relay: url.map(relay::parse).transpose().ok()?,
            addresses,
        })
    }
}

/// The secret that the host expects of its guests, given the shorter one in its invite.
pub(super) fn room_secret(short: [u8; 8]) -> Secret {
    Secret(u128::from(u64::from_le_bytes(short)).to_le_bytes())
}

fn take<const COUNT: usize>(bytes: &mut &[u8]) -> Option<[u8; COUNT]> {
    bytes.split_off(..COUNT)?.try_into().ok()
}

fn checksum(bytes: &[u8]) -> [u8; 3] {
    let hash = Sha256::digest(bytes);
    [hash[0], hash[1], hash[2]]
}

impl Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{VERSION}{}", BASE32.encode(&self.to_bytes()))
    }
}

/// The secret does not show in logs.
impl Debug for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invite")
            .field("relay", &self.relay)
            .field("addresses", &self.addresses)
            .finish_non_exhaustive()
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let letters = text.chars().filter(char::is_ascii_alphanumeric);
        let plain: String = letters
            .take(MAX_TEXT_LETTERS)
            .map(|letter| match letter.to_ascii_uppercase() {
                'I' | 'L' => '1',
                'O' => '0',
                other => other,
            })
            .collect();
        let mut error = InviteError::Missing;
        for (start, _) in plain.match_indices(PREFIX) {
            let mut rest = plain[start + PREFIX.len()..].chars();
            let version = rest.next();
            let symbols = rest.take_while(|&letter| SYMBOLS.contains(letter));
            let mut symbols: String = symbols.take(MAX_SYMBOLS).collect();
            if version == Some(VERSION) {
                // The invite tells its own length, so whatever follows it does no harm.
                while !symbols.len().is_multiple_of(8) {
                    symbols.push('0');
                }
                let bytes = BASE32.decode(symbols.as_bytes()).unwrap_or_default();
                match Self::from_bytes(&bytes) {
                    Some(invite) => return Ok(invite),
                    None => error = InviteError::Damaged,
                }
            } else if error == InviteError::Missing
                && matches!(version, Some('2'..='9'))
                && symbols.len() >= MIN_SYMBOLS
            {
                error = InviteError::TooNew;
            }
        }
        Err(error)
    }
}

#[cfg(test)]
mod tests {
    use iroh::SecretKey;
    use proptest::prelude::*;

    use super::*;
    use crate::default_relays;

    /// A committed sample of each layout of version 1, which every later version must read.
    const SAMPLES: &str = include_str!("../../samples/invites-1.txt");
    const LAN: &str =
        "RC1X956RRZ2KH90NFQNA1XH6BP5Z6AMEXNEQTZ7Q4J23VN6J526T8P32CHK6GTKCDSR048N3G58043VVJ14";

    fn invite(relay: Option<&str>, addresses: &[&str]) -> Invite {
        Invite {
            key: SecretKey::from_bytes(&[7; 32]).public(),
            secret: *b"12345678",
            relay: relay.map(|url| relay::parse(url).unwrap()),
            addresses: addresses.iter().map(|text| text.parse().unwrap()).collect(),
        }
    }

    #[test]
    fn known_codes_mean_what_they_always_did() {
        let ipv6 = ["[2001:db8::1]:4433", "[2001:db8::2]:4433"];
        let meanings = [
            invite(Some(KNOWN_RELAYS[2]), &[]),
            invite(None, &["192.168.1.7:4433"]),
            invite(Some("https://relay.example/"), &ipv6),
        ];
        assert_eq!(SAMPLES.lines().count(), meanings.len());
        for (code, meaning) in SAMPLES.lines().zip(meanings) {
            assert_eq!(meaning.to_string(), code);
            assert_eq!(code.parse(), Ok(meaning));
        }
    }

    #[test]
    fn the_default_relays_make_the_shortest_invites() {
        assert_eq!(default_relays().len(), 4);
        for url in default_relays() {
            assert_eq!(invite(Some(&url), &[]).to_string().len(), 74, "{url}");
        }
    }

    #[test]
    fn the_longest_invite_is_read_back() {
        let url = format!("https://relay.example/{}", "a".repeat(177));
        let longest = invite(Some(&url), &["[2001:db8::1]:9"; MAX_ADDRESSES]);
        assert_eq!(longest.to_string().parse(), Ok(longest));
    }

    #[test]
    fn an_invite_survives_a_chat() {
        let (start, end) = LAN.split_at(30);
        for pasted in [
            format!("invite: {LAN}\r\n"),
            format!("\u{FEFF}“{}”", LAN.to_lowercase()),
            format!("> {start}\n> {end}"),
            format!("{start}-\u{200B}\u{A0}{end}"),
            format!("[21:04] Marcin: rccars on RC1 or a circle? `{LAN}` see you at 9"),
            LAN.replace('0', "O").replace('1', "l"),
        ] {
            assert_eq!(pasted.parse::<Invite>().unwrap().to_string(), LAN);
        }
    }

    #[test]
    fn each_wrong_text_has_its_reason() {
        let error = |text: &str| text.parse::<Invite>().unwrap_err();
        assert_eq!(error(""), InviteError::Missing);
        assert_eq!(error("192.168.1.7:4433"), InviteError::Missing);
        assert_eq!(error(&LAN[..60]), InviteError::Damaged);
        assert_eq!(error(&LAN.replacen('1', "2", 1)), InviteError::TooNew);
        for place in 3..LAN.len() {
            let wrong = if &LAN[place..=place] == "A" { "B" } else { "A" };
            let mut typed = LAN.to_owned();
            typed.replace_range(place..=place, wrong);
            assert_eq!(error(&typed), InviteError::Damaged, "{typed}");
        }
    }

    #[test]
    fn only_addresses_of_this_machine_count_as_loopback() {
        assert!(invite(None, &["127.0.0.1:1"]).is_loopback());
        assert!(invite(Some("http://[::1]:3340"), &[]).is_loopback());
        assert!(!invite(Some("http://localhost.example"), &["127.0.0.1:1"]).is_loopback());
        assert!(!invite(None, &["127.0.0.1:1", "192.0.2.1:1"]).is_loopback());
    }

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn bytes_without_their_checksum_are_no_invite(rest in prop::collection::vec(any::<u8>(), 0..300)) {
            let bytes = [&invite(None, &[]).key.as_bytes()[..], &rest].concat();
            prop_assert_eq!(Invite::from_bytes(&bytes), None);
        }
    }
}
