//! Editing small chunked files without losing what the reader does not understand.
//!
//! A format reads its plain struct from a [`Node`] tree and can build the standard tree of any
//! such struct. To save one that came from a file, [`Schema::write`] compares the standard tree
//! of the struct as it is now with that of the struct as it was read, and applies only the
//! differences to the file's own tree. Unknown chunks, odd orders and padding all stay.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::chunk::{Chunk, Chunks, Writer, header_len};
use crate::{Error, Result};

/// How deep containers may nest.
const MAX_DEPTH: usize = 64;

/// The top four bits of the tag of a string chunk.
const STRING_KIND: u16 = 4;

/// Given its parent's tag and its own, the bytes before a container's children; `None` for a leaf.
pub(crate) type LeadSize = fn(Option<u16>, u16) -> Option<usize>;

/// The file that a value was read from, if any. It is no part of the value: all are equal.
#[derive(Clone, Default)]
pub(crate) struct Original(Option<Arc<[u8]>>);

impl Original {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(Some(bytes.into()))
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        self.0.as_deref()
    }
}

impl PartialEq for Original {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Original {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.bytes().map_or(0, <[u8]>::len))
    }
}

/// A chunk with its children.
#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub(crate) tag: u16,
    pub(crate) count: u32,
    /// A leaf's payload, or a container's lead.
    pub(crate) data: Cow<'a, [u8]>,
    pub(crate) children: Vec<Node<'a>>,
    /// Where the chunk starts in the file it was read from.
    offset: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.tag, self.count, &self.data, &self.children)
            == (other.tag, other.count, &other.data, &other.children)
    }
}

impl<'a> Node<'a> {
    pub(crate) fn new(tag: u16, data: impl Into<Vec<u8>>) -> Self {
        Self {
            tag,
            count: 0,
            data: Cow::Owned(data.into()),
            children: Vec::new(),
            offset: 0,
        }
    }

    pub(crate) fn new_string(tag: u16, text: &[u8]) -> Self {
        Self::new(tag, [text, &[0]].concat())
    }

    pub(crate) fn with_count(self, count: usize) -> Self {
        Self {
            count: count as u32,
            ..self
        }
    }

    pub(crate) fn with_children(self, children: Vec<Self>) -> Self {
        Self { children, ..self }
    }

    fn read(
        chunk: Chunk<'a>,
        parent: Option<u16>,
        lead_size: LeadSize,
        depth: usize,
    ) -> Result<Self> {
        let tag = chunk.tag();
        let mut data = chunk.payload();
        let mut children = Vec::new();
        if let Some(lead) = lead_size(parent, tag) {
            if depth >= MAX_DEPTH {
                return Err(chunk.error(format!("nested more than {MAX_DEPTH} deep")));
            }
            for child in chunk.children_after(lead)? {
                children.push(Self::read(child?, Some(tag), lead_size, depth + 1)?);
            }
            data = &data[..lead];
        }
        Ok(Self {
            tag,
            count: chunk.count(),
            data: data.into(),
            children,
            offset: chunk.offset(),
        })
    }

    fn write(&self, writer: &mut Writer) {
        writer.counted(self.tag, self.count as usize, |writer| {
            writer.raw(&self.data);
            for child in &self.children {
                child.write(writer);
            }
        });
    }

    pub(crate) fn children_tagged(&self, tag: u16) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// The first child with this tag. Readers must take the first, as merging does.
    pub(crate) fn child(&self, tag: u16) -> Option<&Self> {
        self.children_tagged(tag).next()
    }

    /// The data up to its first NUL.
    pub(crate) fn string(&self) -> &[u8] {
        self.data
            .split(|&byte| byte == 0)
            .next()
            .unwrap_or_default()
    }

    /// The `N` bytes that the data starts with.
    pub(crate) fn prefix<const N: usize>(&self) -> Result<[u8; N]> {
        (self.data.first_chunk().copied())
            .ok_or_else(|| self.error(format!("expected {N} bytes, found {}", self.data.len())))
    }

    /// The value of the first child with this tag.
    pub(crate) fn field<const N: usize>(&self, tag: u16) -> Result<Option<[u8; N]>> {
        self.child(tag).map(Node::prefix).transpose()
    }

    pub(crate) fn i32(&self, tag: u16) -> Result<Option<i32>> {
        Ok(self.field(tag)?.map(i32::from_le_bytes))
    }

    pub(crate) fn u16(&self, tag: u16) -> Result<Option<u16>> {
        Ok(self.field(tag)?.map(u16::from_le_bytes))
    }

    pub(crate) fn f32(&self, tag: u16) -> Result<Option<f32>> {
        Ok(self.field(tag)?.map(f32::from_le_bytes))
    }

    /// Where the data starts in the file it was read from.
    pub(crate) fn data_offset(&self) -> usize {
        self.offset + header_len(self.tag)
    }

    pub(crate) fn error(&self, message: impl fmt::Display) -> Error {
        Error::at(self.offset, format!("chunk {:#06X}: {message}", self.tag))
    }
}

/// Reads every top-level chunk of a file.
pub(crate) fn read_all(bytes: &[u8], lead_size: LeadSize) -> Result<Vec<Node<'_>>> {
    Chunks::new(bytes)
        .map(|chunk| Node::read(chunk?, None, lead_size, 0))
        .collect()
}

pub(crate) fn write_all(nodes: &[Node]) -> Result<Vec<u8>> {
    let mut writer = Writer::new();
    for node in nodes {
        node.write(&mut writer);
    }
    writer.finish()
}

/// The shape of a format with one root chunk.
pub(crate) struct Schema {
    pub(crate) root: u16,
    pub(crate) lead_size: LeadSize,
    /// What tells a chunk from its siblings of the same tag, such as its name.
    pub(crate) identity: for<'n> fn(&'n Node) -> Option<&'n [u8]>,
}

/// A tag, an identity, and how many earlier siblings share both.
type Id<'n> = (u16, Option<&'n [u8]>, usize);

impl Schema {
    /// Reads the root, and nothing after it.
    pub(crate) fn read<'a>(&self, bytes: &'a [u8]) -> Result<Node<'a>> {
        Node::read(
            Chunks::new(bytes).require(self.root)?,
            None,
            self.lead_size,
            0,
        )
    }

    /// Writes `now`, a standard tree, over the original file if there is one. `standard` reads a
    /// file and builds its standard tree.
    pub(crate) fn write(
        &self,
        now: Node,
        original: &Original,
        standard: fn(&[u8]) -> Result<Node<'static>>,
    ) -> Result<Vec<u8>> {
        let Some(bytes) = original.bytes() else {
            return write_all(&[now]);
        };
        let mut nodes = vec![self.merge(&self.read(bytes)?, &standard(bytes)?, &now)];
        // Chunks after the root hold absolute offsets and must move with it; junk is copied.
        let junk = match read_all(bytes, |_, _| None) {
            Ok(top_level) => {
                nodes.extend(top_level.into_iter().skip(1));
                &[]
            }
            Err(_) => &bytes[Chunks::new(bytes).require(self.root)?.end()..],
        };
        let mut out = write_all(&nodes)?;
        out.extend_from_slice(junk);
        Ok(out)
    }

    /// Applies the change from `before` to `now` to `file`.
    fn merge<'a>(&self, file: &Node<'a>, before: &Node<'a>, now: &Node<'a>) -> Node<'a> {
        if before == now {
            return file.clone();
        }
        let mut data = if before.data == now.data {
            &file.data
        } else {
            &now.data
        }
        .clone();
        let is_record = before.data.len() == now.data.len() && file.tag >> 12 != STRING_KIND;
        if is_record && file.data.len() > data.len() {
            let known = data.len();
            data.to_mut().extend_from_slice(&file.data[known..]);
        }
        Node {
            tag: file.tag,
            count: if before.count == now.count {
                file.count
            } else {
                now.count
            },
            data,
            children: self.merge_children(&file.children, &before.children, &now.children),
            offset: file.offset,
        }
    }

    fn merge_children<'a>(
        &self,
        file: &[Node<'a>],
        before: &[Node<'a>],
        now: &[Node<'a>],
    ) -> Vec<Node<'a>> {
        let [file_ids, before_ids, now_ids] = [file, before, now].map(|nodes| self.ids(nodes));
        let [in_file, in_before, in_now] = [&file_ids, &before_ids, &now_ids]
            .map(|ids| ids.iter().copied().zip(0..).collect::<HashMap<Id, usize>>());

        // Every child gets a place to sort by. The file's order stands unless the list changed.
        let same_list = before_ids == now_ids;
        let mut placed = Vec::new();
        let mut place = 0;
        for (node, id) in file.iter().zip(&file_ids) {
            let merged = match (in_before.get(id), in_now.get(id)) {
                (None, None) => node.clone(),
                (Some(_), None) => continue,
                (old, Some(&new)) => {
                    place = if same_list { 0 } else { new + 1 };
                    old.map_or_else(
                        || now[new].clone(),
                        |&old| self.merge(node, &before[old], &now[new]),
                    )
                }
            };
            placed.push((place, merged));
        }
        for (index, (node, id)) in now.iter().zip(&now_ids).enumerate() {
            // A default that the file left out stays out until it changes.
            let is_unchanged = in_before.get(id).is_some_and(|&old| before[old] == *node);
            if !in_file.contains_key(id) && !is_unchanged {
                placed.push((index + 1, node.clone()));
            }
        }
        placed.sort_by_key(|(place, _)| *place);
        placed.into_iter().map(|(_, node)| node).collect()
    }

    fn ids<'n>(&self, nodes: &'n [Node]) -> Vec<Id<'n>> {
        let mut seen = HashMap::new();
        let id = |node: &'n Node| {
            let identity = (self.identity)(node);
            let earlier = seen
                .entry((node.tag, identity))
                .and_modify(|n| *n += 1)
                .or_insert(0);
            (node.tag, identity, *earlier)
        };
        nodes.iter().map(id).collect()
    }
}
