//! `Sound/snd.dat`, which gives each sound a volume, and `Sound/chn.dat`, which names the channels.

use crate::Result;
use crate::bytes::{decode_name, encode_name};
use crate::tree::{Node, Original, Schema};

const ROOT: u16 = 0x5250;
const ENTRY: u16 = 0x0260;
const NAME: u16 = 0x4061;
const VOLUME: u16 = 0x3063;
const UNKNOWN_ONE: u16 = 0x3064;

const VERSION: f32 = 1.0;

const SCHEMA: Schema = Schema {
    root: ROOT,
    lead_size: |parent, tag| match (parent, tag) {
        (None, ROOT) => Some(4),
        (Some(ROOT), ENTRY) => Some(0),
        _ => None,
    },
    identity: |node| node.child(NAME).map(Node::string),
};

/// A sound or a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// For a sound, the stem of its file.
    pub name: String,
    /// The level in decibels, plus 100.
    pub volume: u32,
}

impl Entry {
    /// The volume that leaves a sound as it is.
    pub const FULL_VOLUME: u32 = 100;

    /// An entry for the sound or channel `name`.
    pub fn new(name: impl Into<String>, volume: u32) -> Self {
        Self {
            name: name.into(),
            volume,
        }
    }
}

/// Either table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoundTable {
    /// In the file's order. A name may occur twice.
    pub entries: Vec<Entry>,
    original: Original,
}

impl SoundTable {
    /// Reads a table. An entry without a name is left out.
    ///
    /// # Errors
    /// If the chunks are damaged.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut entries = Vec::new();
        for entry in SCHEMA.read(bytes)?.children_tagged(ENTRY) {
            let volume = entry
                .field(VOLUME)?
                .map_or(Entry::FULL_VOLUME, u32::from_le_bytes);
            entries.extend(
                entry
                    .child(NAME)
                    .map(|name| Entry::new(decode_name(name.string()), volume)),
            );
        }
        Ok(Self {
            entries,
            original: Original::of(bytes),
        })
    }

    /// The file. Whatever a parsed file held besides names and volumes is kept.
    ///
    /// # Errors
    /// If a name has a character above U+00FF.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        SCHEMA.write(self.tree()?, &self.original, |bytes| {
            Self::parse(bytes)?.tree()
        })
    }

    /// The volume of the first entry of this name, in any letter case.
    pub fn volume(&self, name: &str) -> Option<u32> {
        let entry = self
            .entries
            .iter()
            .find(|entry| entry.name.eq_ignore_ascii_case(name));
        entry.map(|entry| entry.volume)
    }

    fn tree(&self) -> Result<Node<'static>> {
        let node = |entry: &Entry| {
            Ok(Node::new(ENTRY, []).with_children(vec![
                Node::new_string(NAME, &encode_name(&entry.name)?),
                Node::new(VOLUME, entry.volume.to_le_bytes()),
                Node::new(UNKNOWN_ONE, 1_u32.to_le_bytes()),
            ]))
        };
        let entries = self.entries.iter().map(node).collect::<Result<_>>()?;
        Ok(Node::new(ROOT, VERSION.to_le_bytes()).with_children(entries))
    }
}

impl FromIterator<Entry> for SoundTable {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self {
            entries: entries.into_iter().collect(),
            ..Self::default()
        }
    }
}
