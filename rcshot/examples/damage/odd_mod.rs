//! Files of mods that are well formed, or nearly so, but make no sense.

use rccars_formats::csi::Image;
use serde_json::{Value, json};

use crate::damage::{Dice, ODD_FLOATS, ODD_INTEGERS, with_odd_numbers};

/// Names that give an object a role, or that are hard to handle.
const ODD_NAMES: [&str; 14] = [
    "",
    "route",
    "start",
    "cp_1",
    "cp_4294967295",
    "water",
    "sky",
    "reset",
    "prop_",
    "prop_ball",
    "wheel",
    "a-nocol-colonly",
    "../../ą\"\n",
    "paint",
];
/// The size of the header of a `.glb` file, and of its first chunk's header.
const GLB_HEADERS: usize = 20;

/// The file `bytes` with absurd values in it, if its `extension` is that of a format of mods.
pub(crate) fn spoil(extension: &str, bytes: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    match extension {
        "gltf" => spoil_gltf(bytes, dice),
        "glb" => spoil_glb(bytes, dice),
        "bin" => Some(with_odd_floats(bytes, dice)),
        "toml" | "lua" => Some(spoil_text(&String::from_utf8_lossy(bytes), dice).into_bytes()),
        // A picture's format is told from its content, so a PNG will do under any name.
        "png" | "jpg" | "jpeg" | "webp" | "tga" | "dds" if dice.one_in(2) => {
            let (width, height) =
                dice.pick(&[(1, 1), (3, 5), (1, 16_000), (16_000, 1), (20_000, 2)]);
            rccars_build::encode_png(&Image::filled(
                width,
                height,
                [dice.pick(&[0, 128, 255]); 4],
            ))
            .ok()
        }
        "png" | "jpg" | "jpeg" | "webp" | "tga" | "dds" | "wav" | "ogg" | "flac" | "mp3" => {
            Some(with_odd_field(bytes, dice.below(64), dice))
        }
        "zip" => {
            let records: Vec<_> = (0..bytes.len())
                .filter(|&at| bytes[at..].starts_with(b"PK"))
                .collect();
            let field = dice.pick(&records) + 4 + 2 * dice.below(20);
            Some(with_odd_field(bytes, field, dice))
        }
        _ => None,
    }
}

fn spoil_gltf(text: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let mut root: Value = serde_json::from_slice(text).ok()?;
    for _ in 0..=dice.below(3) {
        if dice.one_in(2) {
            // Most other changes end in an error before the compiler sees any geometry.
            let nodes = root["nodes"].as_array_mut()?;
            let index = dice.below(nodes.len());
            spoil_node(nodes.get_mut(index)?, dice);
        } else {
            spoil_value(&mut root, dice);
        }
    }
    serde_json::to_vec(&root).ok()
}

fn spoil_glb(bytes: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let (headers, rest) = bytes.split_at_checked(GLB_HEADERS)?;
    let json_length = u32::from_le_bytes(*headers[12..].first_chunk()?);
    let (json, binary_chunk) = rest.split_at_checked(json_length as usize)?;
    if dice.one_in(3) {
        return Some([headers, json, &with_odd_floats(binary_chunk, dice)].concat());
    }
    let mut json = spoil_gltf(json, dice)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let total = length(GLB_HEADERS + json.len() + binary_chunk.len());
    Some(
        [
            &headers[..8],
            &total,
            &length(json.len()),
            b"JSON",
            &json,
            binary_chunk,
        ]
        .concat(),
    )
}

/// Gives an object another role, or moves or scales it by a little or a lot.
fn spoil_node(node: &mut Value, dice: &mut Dice) {
    const LENGTHS: [f32; 8] = [0.0, -1.0, 1e-4, 0.3, 7.0, 100.0, 2000.0, 1e9];
    let Some(node) = node.as_object_mut() else {
        return;
    };
    let mut vector = [dice.pick(&[0.0, 1.0]); 3];
    vector[dice.below(3)] = dice.pick(&LENGTHS);
    let (key, value) = match dice.below(5) {
        0 => ("translation", json!(vector)),
        1 => ("scale", json!(vector)),
        2 => ("scale", json!(vec![dice.pick(&LENGTHS); 3])),
        3 => ("rotation", json!([vector[0], vector[1], vector[2], 1.0])),
        _ => ("name", json!(dice.pick(&ODD_NAMES))),
    };
    node.insert(key.into(), value);
}

/// Goes down to one value at random, and replaces or removes it.
fn spoil_value(value: &mut Value, dice: &mut Dice) {
    match value {
        Value::Object(entries) => {
            let Some(key) = entries.keys().nth(dice.below(entries.len())).cloned() else {
                return;
            };
            if dice.one_in(8) {
                entries.remove(&key);
            } else {
                spoil_value(&mut entries[&key], dice);
            }
        }
        Value::Array(items) => {
            let index = dice.below(items.len());
            if dice.one_in(8) {
                items.truncate(index);
            } else if let Some(item) = items.get_mut(index) {
                spoil_value(item, dice);
            }
        }
        Value::Number(number) if number.is_f64() => *value = json!(dice.pick(&ODD_FLOATS[2..])),
        // A small number is often another valid index, count or mode.
        Value::Number(_) if dice.one_in(2) => *value = json!(dice.below(7)),
        Value::Number(_) => *value = json!(dice.pick(&ODD_INTEGERS)),
        Value::String(_) | Value::Bool(_) | Value::Null => *value = json!(dice.pick(&ODD_NAMES)),
    }
}

/// Replaces some numbers, or else one text in quotation marks.
fn spoil_text(text: &str, dice: &mut Dice) -> String {
    let mut parts: Vec<_> = text.split('"').map(str::to_owned).collect();
    if parts.len() < 3 || dice.one_in(2) {
        return with_odd_numbers(text, dice);
    }
    let quoted = 1 + 2 * dice.below(parts.len() / 2);
    parts[quoted] = dice
        .pick(&["", " ", ".", "../a.png", "#ąąą", "\\u0000", "ą"])
        .repeat(dice.pick(&[1, 1, 50_000]));
    parts.join("\"")
}

/// Replaces a few aligned words by odd numbers.
fn with_odd_floats(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let (words, _) = bytes.as_chunks_mut();
    for _ in 0..=dice.below(4) {
        if let Some(word) = words.get_mut(dice.below(words.len())) {
            // The first is far from the rest of a model, but near enough to be accepted.
            let number = if dice.one_in(2) {
                900.0
            } else {
                dice.pick(&ODD_FLOATS)
            };
            *word = f32::to_le_bytes(number);
        }
    }
    bytes
}

/// Replaces the four bytes at `offset`, which are likely to be a size or a count, by an odd number.
fn with_odd_field(bytes: &[u8], offset: usize, dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if let Some(field) = bytes.get_mut(offset..offset + 4) {
        field.copy_from_slice(&dice.pick(&ODD_INTEGERS).to_le_bytes());
    }
    bytes
}
