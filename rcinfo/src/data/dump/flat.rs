//! Dumping files that are not made of chunks: fixed layouts, and text.

use std::fmt::Debug;

use rccars_formats::document::{Document, Format};
use rccars_formats::options;
use rccars_formats::text::{CodePage, Table};

use super::Tree;
use super::values::Type::{self, Bytes, F32, Hex32, I32, Text, U8, U16};

/// A field's name, type and size in bytes.
type Field = (&'static str, Type, usize);

#[rustfmt::skip]
const TEXTURE: &[Field] = &[
    ("magic", Text, 4), ("version", F32, 4), ("header size", I32, 4), ("pixel offset", I32, 4), ("width", I32, 4),
    ("height", I32, 4), ("bytes per pixel", I32, 4), ("levels", I32, 4), ("channels", I32, 4),
    ("channel letters", Text, 8), ("bit ranges", Bytes, 16), ("unused", Bytes, 100),
];
const WALK: &[Field] = &[
    ("records", I32, 4),
    ("duration", F32, 4),
    ("records", I32, 4),
    ("record size", U16, 2),
    ("?", U16, 2),
];
#[rustfmt::skip]
const PATH: &[Field] = &[
    ("magic", Bytes, 2), ("owner", Text, 16), ("unused", Bytes, 6), ("keys", I32, 4), ("floats per key", I32, 4),
    ("floats", I32, 4), ("duration", F32, 4),
];
const ANTENNA: &[Field] = &[("magic", Text, 16), ("entries", I32, 4)];
#[rustfmt::skip]
const PORTRAIT: &[Field] = &[
    ("id length", U8, 1), ("colour map", U8, 1), ("type", U8, 1), ("unused", Bytes, 9), ("width", U16, 2),
    ("height", U16, 2), ("bits per pixel", U8, 1), ("descriptor", Bytes, 1),
];

/// Adds the header's fields, and the rest if the file could be read as `document`.
pub(super) fn add(tree: &mut Tree, bytes: &[u8], format: Format, document: Option<&Document>) {
    let header = match format {
        Format::Texture => TEXTURE,
        Format::Walk => WALK,
        Format::Path => PATH,
        Format::AntennaTable => ANTENNA,
        Format::Portrait => PORTRAIT,
        _ => &[],
    };
    let body = fields(tree, bytes, 0, header);
    match document {
        Some(Document::Texture(texture)) => {
            for (level, range) in texture.level_ranges().iter().enumerate() {
                let width = texture.width() >> level;
                let height = texture.height() >> level;
                tree.add(
                    range.start,
                    format!("level {level}"),
                    format!("{width}x{height} {}", texture.format()),
                );
            }
        }
        Some(Document::Walk(walk)) => records(tree, body, 32, &walk.steps),
        Some(Document::RoadPath(path)) => records(tree, body, 32, &path.keys),
        Some(Document::FlightPath(path)) => records(tree, body, 36, &path.keys),
        Some(Document::AntennaTable(table)) => records(tree, body, 12, &table.entries),
        Some(Document::Portrait(picture)) => tree.add(body, "pixels", picture.pixels().len()),
        Some(Document::FontCodes(codes)) => tree.add(0, "characters", format!("{codes:?}")),
        Some(Document::TextTable(table)) => text_table(tree, bytes, table),
        Some(Document::Options(options)) => {
            tree.add(4, "version", options.version);
            tree.add(8, "application", Text.show(&options.application, true));
            tree.add(
                12 + options.application.len(),
                "description",
                Text.show(&options.description, true),
            );
            option_records(tree, &options.sections);
        }
        Some(text) => text_file(tree, text),
        None => {}
    }
}

/// Adds those of `layout` that the file has from `offset` on, and returns where they end.
fn fields(tree: &mut Tree, bytes: &[u8], mut offset: usize, layout: &[Field]) -> usize {
    for &(name, kind, size) in layout {
        if let Some(value) = bytes.get(offset..offset + size) {
            tree.add(offset, name, kind.show(value, tree.limit == usize::MAX));
        }
        offset += size;
    }
    offset
}

fn records(tree: &mut Tree, start: usize, size: usize, records: &[impl Debug]) {
    for (index, record) in records.iter().enumerate().take(tree.limit) {
        tree.add(start + index * size, index, format!("{record:?}"));
    }
    tree.add_rest(records.len());
}

/// The tag and the size of the block at `offset`, in the framing of text tables and sounds.
fn block(bytes: &[u8], offset: usize) -> Option<(&[u8; 4], usize)> {
    let (tag, rest) = bytes.get(offset..)?.split_first_chunk()?;
    Some((tag, u32::from_le_bytes(*rest.first_chunk()?) as usize))
}

fn text_table(tree: &mut Tree, bytes: &[u8], table: &Table) {
    let page = CodePage::of_language(&String::from_utf8_lossy(&table.language));
    let mut offset = 0;
    // The table was read, so every size includes its header.
    while let Some((tag, size)) = block(bytes, offset) {
        tree.add(offset, tag.escape_ascii(), format!("{size} bytes"));
        tree.below(|tree| match tag {
            b"HSRC" => {
                fields(tree, bytes, offset + 8, &[("version", Hex32, 4)]);
            }
            b"CSRC" => {
                fields(
                    tree,
                    bytes,
                    offset + 8,
                    &[("key", Hex32, 4), ("step", Hex32, 4)],
                );
            }
            b"LSRC" => tree.add(offset + 8, "language", Text.show(&table.language, true)),
            b"DSRC" => {
                for (id, text) in &table.texts {
                    tree.add(None, id, format!("{:?}", page.decode(text)));
                }
            }
            _ => {}
        });
        offset += size;
    }
}

pub(super) fn riff(tree: &mut Tree, bytes: &[u8]) {
    #[rustfmt::skip]
    const FORMAT: &[Field] = &[
        ("encoding", U16, 2), ("channels", U16, 2), ("frames per second", I32, 4), ("bytes per second", I32, 4),
        ("bytes per frame", U16, 2), ("bits per sample", U16, 2),
    ];
    let mut offset = fields(
        tree,
        bytes,
        0,
        &[("magic", Text, 4), ("size", I32, 4), ("form", Text, 4)],
    );
    while let Some((tag, size)) = block(bytes, offset) {
        tree.add(offset, tag.escape_ascii(), format!("{size} bytes"));
        tree.below(|tree| {
            fields(
                tree,
                bytes,
                offset + 8,
                if tag == b"fmt " { FORMAT } else { &[] },
            )
        });
        offset = offset.saturating_add(size).saturating_add(8 + size % 2);
    }
}

fn option_records(tree: &mut Tree, records: &[options::Record]) {
    for record in records {
        let offset = record.offset();
        let name = &record.name;
        match &record.value {
            options::Value::Section(children) => {
                tree.add(offset, name, "");
                tree.below(|tree| option_records(tree, children));
            }
            options::Value::Int(number) => tree.add(offset, name, number),
            options::Value::Text { bytes, .. } => tree.add(offset, name, Text.show(bytes, true)),
            other => tree.add(offset, name, format!("{other:?}")),
        }
    }
}

fn text_file(tree: &mut Tree, document: &Document) {
    match document {
        Document::SliderText(sliders) => {
            for key in &sliders.keys {
                let value = key.slider.map(|slider| {
                    let real = slider.real_range.map(|_| format!(" = {}", slider.real()));
                    format!(
                        "{} ({} to {}){}",
                        slider.raw,
                        slider.min,
                        slider.max,
                        real.unwrap_or_default()
                    )
                });
                tree.add(None, &key.name, value.unwrap_or_default());
            }
        }
        Document::Script(script) => {
            for section in &script.sections {
                tree.add(None, &section.name, "");
                tree.below(|tree| {
                    for (name, value) in &section.keys {
                        tree.add(None, name, format!("{value:?}"));
                    }
                });
            }
        }
        Document::Commands(commands) => {
            for command in &commands.commands {
                let time = command
                    .time
                    .map(|time| format!(" at {time} s"))
                    .unwrap_or_default();
                tree.add(
                    None,
                    &command.name,
                    format!("{:?}{time}", command.arguments),
                );
            }
        }
        Document::Spline(curve) => {
            for (index, segment) in curve.segments.iter().enumerate() {
                tree.add(None, index, format!("{segment:?}"));
            }
        }
        other => tree.add(None, "content", format!("{other:?}")),
    }
}
