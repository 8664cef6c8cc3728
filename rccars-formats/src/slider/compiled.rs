//! `Settings/<group>.crs`.

use super::{Key, Slider, Sliders};
use crate::tree::{Node, Original, Schema};
use crate::{Error, Result};

const ROOT: u16 = 0x5210;
const ENTRY: u16 = 0x0220;
const NAME: u16 = 0x4021;
const MIN: u16 = 0x3023;
const MAX: u16 = 0x3024;
const RAW: u16 = 0x3025;

const VERSION: f32 = 1.0;

/// XORed onto every byte of a name but its closing NUL.
const NAME_MASK: u8 = 0x25;

const SCHEMA: Schema = Schema {
    root: ROOT,
    lead_size: |parent, tag| match (parent, tag) {
        (None, ROOT) => Some(4),
        (Some(ROOT), ENTRY) => Some(0),
        _ => None,
    },
    // An entry without a position is not read, so it must not stand in for a namesake.
    identity: |node| match (node.child(NAME), node.child(RAW)) {
        (Some(name), Some(_)) => Some(name.string()),
        _ => None,
    },
};

pub(super) fn parse(bytes: &[u8]) -> Result<Sliders> {
    let mut keys = Vec::new();
    for entry in SCHEMA.read(bytes)?.children_tagged(ENTRY) {
        let (Some(name), Some(raw)) = (entry.child(NAME), entry.i32(RAW)?) else {
            continue;
        };
        let name: String = name
            .string()
            .iter()
            .map(|byte| char::from(byte ^ NAME_MASK))
            .collect();
        let min = entry.i32(MIN)?.unwrap_or(0);
        let max = entry.i32(MAX)?.unwrap_or(0);
        keys.push(Key::new(name, Some(Slider::new(min, max, raw))));
    }
    Ok(Sliders {
        keys,
        original: Original::of(bytes),
        ..Sliders::default()
    })
}

pub(super) fn write(group: &Sliders) -> Result<Vec<u8>> {
    SCHEMA.write(tree(group)?, &group.original, |bytes| tree(&parse(bytes)?))
}

fn tree(group: &Sliders) -> Result<Node<'static>> {
    let mut entries = Vec::new();
    for key in &group.keys {
        let Some(slider) = key.slider else { continue };
        entries.push(Node::new(ENTRY, []).with_children(vec![
            Node::new_string(NAME, &masked(&key.name)?),
            Node::new(MIN, slider.min.to_le_bytes()),
            Node::new(MAX, slider.max.to_le_bytes()),
            Node::new(RAW, slider.raw.to_le_bytes()),
        ]));
    }
    Ok(Node::new(ROOT, VERSION.to_le_bytes()).with_children(entries))
}

fn masked(name: &str) -> Result<Vec<u8>> {
    let mask = |c: char| match u8::try_from(c) {
        // `%` would be masked to NUL and end the name.
        Ok(byte) if byte != NAME_MASK => Ok(byte ^ NAME_MASK),
        _ => Err(Error::invalid(format!(
            "a compiled slider's name cannot hold {c:?}, as {name:?} does"
        ))),
    };
    name.chars().map(mask).collect()
}
