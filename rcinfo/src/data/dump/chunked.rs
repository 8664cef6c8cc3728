//! Dumping files that are made of chunks.

use rccars_formats::chunk::{Chunk, Chunks, has_count};
use rccars_formats::document::Document;
use rccars_formats::scene::{FourCc, Scene};

use super::Tree;
use super::tags::{NODE, Tags};
use super::values::Type;

/// The deepest nodes that a scene may have, and the lists inside them.
const MAX_DEPTH: usize = Scene::MAX_DEPTH + 8;
const SLIDER_NAME: u16 = 0x4021;
const SLIDER_NAME_MASK: u8 = 0x25;
const SCRIPT_TEXT: u16 = 0x807E;
const KEY: u16 = 0x805B;
const FRAMES: u16 = 0x0264;

pub(super) fn add(tree: &mut Tree, bytes: &[u8], tags: &Tags, document: Option<&Document>) {
    Walk { tags, document }.run(tree, Chunks::new(bytes), usize::MAX);
}

struct Walk<'a> {
    tags: &'a Tags,
    document: Option<&'a Document>,
}

impl Walk<'_> {
    /// Adds the first `limit` chunks of a run, and returns how many it has.
    fn run(&self, tree: &mut Tree, chunks: Chunks<'_>, limit: usize) -> usize {
        let mut count = 0;
        for chunk in chunks {
            match chunk {
                Ok(chunk) if count < limit => self.chunk(tree, &chunk),
                Ok(_) => {}
                Err(error) => tree.add(error.offset(), "damaged:", error.message()),
            }
            count += 1;
        }
        count
    }

    fn chunk(&self, tree: &mut Tree, chunk: &Chunk<'_>) {
        let tag = chunk.tag();
        let all = tree.limit == usize::MAX;
        let name = self
            .tags
            .names
            .iter()
            .find(|(known, _)| *known == tag)
            .map_or("?", |(_, name)| name);
        let is_typed = tag >> 12 == NODE >> 12;
        let heading = if !has_count(tag) {
            format!("{tag:04X} {name}")
        } else if is_typed {
            format!("{tag:04X} {name} {}", FourCc::from(chunk.count()))
        } else {
            format!("{tag:04X} {name} [{}]", chunk.count())
        };
        let container = self
            .tags
            .containers
            .iter()
            .find(|(known, _)| *known == tag && tree.depth < MAX_DEPTH);
        match container.and_then(|&(_, lead)| Some((lead, chunk.children_after(lead).ok()?))) {
            Some((lead, children)) => {
                tree.add(
                    chunk.offset(),
                    heading,
                    type_of(tag).show(&chunk.payload()[..lead], all),
                );
                let is_list = has_count(tag) && !is_typed;
                tree.below(|tree| {
                    let count = self.run(
                        tree,
                        children,
                        if is_list { tree.limit } else { usize::MAX },
                    );
                    tree.add_rest(if is_list { count } else { 0 });
                });
            }
            None => self.leaf(tree, chunk, heading, all),
        }
    }

    fn leaf(&self, tree: &mut Tree, chunk: &Chunk<'_>, heading: String, all: bool) {
        let offset = chunk.offset();
        let payload = chunk.payload();
        let (word, after_word) = payload.split_at(payload.len().min(4));
        match (chunk.tag(), self.document) {
            (SLIDER_NAME, Some(Document::CompiledSliders(_))) => {
                let name: Vec<u8> = payload
                    .iter()
                    .take_while(|&&byte| byte != 0)
                    .map(|byte| byte ^ SLIDER_NAME_MASK)
                    .collect();
                tree.add(offset, heading, Type::Text.show(&name, all));
            }
            (SCRIPT_TEXT, _) => tree.add(offset, heading, Type::Text.show(after_word, all)),
            (KEY, _) => tree.add(
                offset,
                heading,
                format!(
                    "mode {}: {}",
                    Type::I32.show(word, all),
                    Type::F32.show(after_word, all)
                ),
            ),
            (FRAMES, Some(Document::Drive(drive))) => {
                tree.add(offset, heading, drive.frames.len());
                let size = payload.len().checked_div(drive.frames.len()).unwrap_or(0);
                tree.below(|tree| {
                    for (index, frame) in drive.frames.iter().enumerate().take(tree.limit) {
                        tree.add(
                            chunk.payload_offset() + index * size,
                            index,
                            format!("{frame:?}"),
                        );
                    }
                    tree.add_rest(drive.frames.len());
                });
            }
            // Pictures, masks and packed files are never worth reading whole.
            (tag, _) => tree.add(
                offset,
                heading,
                type_of(tag).show(payload, all && type_of(tag) != Type::Bytes),
            ),
        }
    }
}

/// The top four bits of a tag give the type of its values, except in records of their own kind.
fn type_of(tag: u16) -> Type {
    match (tag, tag >> 12) {
        (0x303D | 0x3057, _) => Type::Code,
        (0x3801 | 0x3408 | 0x3020, _) => Type::Hex32,
        (0x8215 | 0x8216 | 0x80D4, _) | (_, 5 | 7) => Type::F32,
        (0x809C | 0x809D, _) | (_, 2) => Type::U16,
        (0x8218, _) | (_, 3) => Type::I32,
        (_, 4) => Type::Text,
        _ => Type::Bytes,
    }
}
