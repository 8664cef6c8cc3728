//! The secrets that outlast a run: a player's, and a dedicated server's.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use data_encoding::HEXLOWER_PERMISSIVE;
use iroh::{PublicKey, SecretKey};
use rccars_formats::{Error, ErrorKind, Result, read_at_most};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::Invite;
use crate::Secret;

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 4096;

/// A player's lasting secret. Each host learns only a value made from it for that host alone, by
/// which it knows a player who comes back or is banned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    secret: SecretBytes<32>,
}

impl Identity {
    /// The identity in `identity.toml` in `folder`. Both are made if they are absent.
    ///
    /// # Errors
    /// If the file cannot be read or written, or is damaged. It is then left as it is.
    pub fn load_or_create(folder: &Path) -> Result<Self> {
        load_or_create(&folder.join("identity.toml"))
    }

    /// An identity that is not kept anywhere.
    pub fn random() -> Self {
        Self {
            secret: SecretBytes::random(),
        }
    }

    /// Another player's identity, which is the same for the same `label`.
    #[must_use]
    pub fn derive(&self, label: &str) -> Self {
        Self {
            secret: SecretBytes(self.hash(b"rccars identity", label.as_bytes())),
        }
    }

    pub(super) fn for_host(&self, host: &PublicKey) -> Secret {
        let hash = self.hash(b"rccars player", host.as_bytes());
        Secret(std::array::from_fn(|index| hash[index]))
    }

    fn hash(&self, purpose: &[u8], subject: &[u8]) -> [u8; 32] {
        Sha256::digest([purpose, &self.secret.0, subject].concat()).into()
    }
}

/// All that a room's invite is made from, so that it stays the same across restarts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomKey {
    key: SecretBytes<32>,
    secret: SecretBytes<8>,
    /// The port and the relay of the last invite, which the room tries first.
    pub(super) port: Option<u16>,
    pub(super) relay: Option<String>,
}

impl RoomKey {
    /// The key in the file at `path`. The file and its folder are made if they are absent.
    ///
    /// # Errors
    /// If the file cannot be read or written, or is damaged. It is then left as it is.
    pub fn load_or_create(path: &Path) -> Result<Self> {
        load_or_create(path)
    }

    /// A key that no invite has been made from.
    pub fn random() -> Self {
        Self {
            key: SecretBytes::random(),
            secret: SecretBytes::random(),
            port: None,
            relay: None,
        }
    }

    /// Records the port and the relay of the room's invite. Returns true if they have changed, so
    /// that earlier invites no longer work.
    pub fn remember(&mut self, invite: &Invite) -> bool {
        let port = invite.addresses.first().map(|address| address.port());
        let relay = invite.relay.as_ref().map(ToString::to_string);
        let has_moved = (self.relay.is_some() && self.relay != relay)
            || (relay.is_none() && self.port.is_some() && self.port != port);
        self.port = port;
        self.relay = relay;
        has_moved
    }

    /// Replaces the file at `path` in one step.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: &Path) -> Result<()> {
        let saved = write_temporary(self, path).and_then(|draft| Ok(draft.persist(path)?));
        saved.map(drop).map_err(|cause| Error::io(path, &cause))
    }

    pub(super) fn key(&self) -> SecretKey {
        SecretKey::from_bytes(&self.key.0)
    }

    pub(super) fn secret(&self) -> [u8; 8] {
        self.secret.0
    }
}

/// What is kept in a private file.
trait Stored: Serialize + DeserializeOwned {
    const HEADING: &str;
    /// Completes the advice "delete the file to …".
    const AFTER_DELETING: &str;
    fn fresh() -> Self;
}

impl Stored for Identity {
    const HEADING: &str = "Online rooms know you by this. Do not share it.";
    const AFTER_DELETING: &str = "play online as a new player";
    fn fresh() -> Self {
        Self::random()
    }
}

impl Stored for RoomKey {
    const HEADING: &str = "A room's invite is made from this. Do not share it.";
    const AFTER_DELETING: &str = "get a new invite";
    fn fresh() -> Self {
        Self::random()
    }
}

fn load_or_create<T: Stored>(path: &Path) -> Result<T> {
    match load(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        loaded => return loaded,
    }
    let fresh = T::fresh();
    match write_temporary(&fresh, path).and_then(|draft| Ok(draft.persist_noclobber(path)?)) {
        Ok(_) => Ok(fresh),
        // Another process was quicker.
        Err(_) if path.exists() => load(path),
        Err(cause) => Err(Error::io(path, &cause)),
    }
}

fn load<T: Stored>(path: &Path) -> Result<T> {
    let bytes = read_at_most(path, MAX_FILE_BYTES)?;
    let table: toml::Table = toml::from_slice(&bytes).unwrap_or_default();
    let version = table.get("version").and_then(toml::Value::as_integer);
    let fault = match table.try_into() {
        Ok(stored) if version == Some(VERSION.into()) => return Ok(stored),
        _ if version > Some(VERSION.into()) => "it comes from a newer version of rccars. Use that",
        _ => "it is damaged. Restore it from a backup",
    };
    let message = format!("{fault}, or delete the file to {}", T::AFTER_DELETING);
    Err(Error::invalid(message).in_file(path.display()))
}

/// Writes `stored` to a temporary file beside `path`. Like any temporary file, only its owner can
/// read it.
fn write_temporary<T: Stored>(stored: &T, path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let fields = toml::to_string(stored).map_err(io::Error::other)?;
    let mut draft = tempfile::NamedTempFile::with_prefix_in(".rccars-", folder)?;
    write!(draft, "# {}\nversion = {VERSION}\n{fields}", T::HEADING)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Random bytes, which are stored in hexadecimal and do not show in logs.
#[derive(Clone, PartialEq)]
struct SecretBytes<const COUNT: usize>([u8; COUNT]);

impl<const COUNT: usize> SecretBytes<COUNT> {
    fn random() -> Self {
        let mut bytes = [0; COUNT];
        getrandom::fill(&mut bytes).expect("the system has random numbers");
        Self(bytes)
    }
}

impl<const COUNT: usize> std::fmt::Debug for SecretBytes<COUNT> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SecretBytes")
    }
}

impl<const COUNT: usize> Serialize for SecretBytes<COUNT> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        HEXLOWER_PERMISSIVE.encode(&self.0).serialize(out)
    }
}

impl<'de, const COUNT: usize> Deserialize<'de> for SecretBytes<COUNT> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let bytes = HEXLOWER_PERMISSIVE.decode(String::deserialize(input)?.as_bytes());
        let bytes = bytes.ok().and_then(|bytes| bytes.try_into().ok());
        bytes
            .map(Self)
            .ok_or_else(|| serde::de::Error::custom("not a key"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(name: &str) -> std::path::PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("samples")
            .join(name)
    }

    fn host(seed: u8) -> PublicKey {
        SecretKey::from_bytes(&[seed; 32]).public()
    }

    #[test]
    fn the_samples_open_and_save_unchanged() {
        let identity: Identity = load(&sample("identity-1.toml")).unwrap();
        assert_eq!(identity.secret.0, [0x11; 32]);
        // A change to this would lift every ban.
        assert_eq!(
            HEXLOWER_PERMISSIVE.encode(&identity.for_host(&host(7)).0),
            "56a312f31d05760329237e04238f03cf"
        );

        let room: RoomKey = load(&sample("room-1.toml")).unwrap();
        assert_eq!(room.key().public(), host(7));
        assert_eq!(&room.secret(), b"12345678");
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join("room.toml");
        room.save(&copy).unwrap();
        assert_eq!(
            fs::read_to_string(copy).unwrap(),
            fs::read_to_string(sample("room-1.toml")).unwrap()
        );
    }

    #[test]
    fn an_identity_is_made_once_and_is_private() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().join("new");
        let first = Identity::load_or_create(&folder).unwrap();
        assert_eq!(Identity::load_or_create(&folder).unwrap(), first);
        assert_ne!(first.for_host(&host(1)), first.for_host(&host(2)));
        assert_ne!(first.derive("a"), first.derive("b"));
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let metadata = fs::metadata(folder.join("identity.toml")).unwrap();
            assert_eq!(metadata.mode() & 0o777, 0o600);
        }
    }

    #[test]
    fn a_file_that_cannot_be_used_is_reported_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("identity.toml");
        let good = fs::read_to_string(sample("identity-1.toml")).unwrap();
        for (text, fault) in [
            (String::new(), "damaged"),
            (good.replacen("11", "", 1), "damaged"),
            (good.replace("version = 1", "version = 2"), "newer version"),
        ] {
            fs::write(&path, &text).unwrap();
            let error = Identity::load_or_create(folder.path()).unwrap_err();
            assert!(error.message().contains(fault), "{error}");
            assert!(error.file().unwrap().ends_with("identity.toml"));
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
