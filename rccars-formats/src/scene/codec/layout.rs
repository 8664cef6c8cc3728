//! How a file had laid out one record, so that writing can repeat it.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use crate::chunk::{Chunk, Chunks, Writer};

/// The layout of a parsed record; built records have none. It is no part of a record's value:
/// all are equal.
#[derive(Clone, Default)]
pub(in crate::scene) struct Layout(pub(super) Option<Arc<Plan>>);

impl PartialEq for Layout {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

pub(super) struct Plan {
    /// The tag and the count of the record's own chunk.
    pub(super) tag: u16,
    pub(super) count: u32,
    /// By how much, wrapping, the stored lead differed from the one that the record calls for.
    pub(super) lead_error: u32,
    pub(super) slots: Vec<Slot>,
}

/// One chunk of a record.
#[derive(PartialEq)]
pub(super) enum Slot {
    /// A known field, by its usual tag and the one that the file used.
    Field {
        tag: u16,
        stored_as: u16,
        quirk: Option<Box<Quirk>>,
    },
    /// The next child node.
    Child,
    /// A chunk that is not understood.
    Foreign(Box<Raw>),
}

/// How a field's chunk differed from the one that would be written for its value.
#[derive(PartialEq)]
pub(super) enum Quirk {
    /// In its bytes. `stored` is written for as long as the value's own form is `standard`.
    Bytes { stored: Raw, standard: Vec<u8> },
    /// In what a list holds besides its records.
    List(ListQuirk),
}

#[derive(Default, PartialEq)]
pub(super) struct ListQuirk {
    /// The stored count less the number of records.
    pub(super) count_error: isize,
    /// Unknown chunks, each with the number of records before it.
    pub(super) strays: Vec<(usize, Raw)>,
}

/// Hands out layouts while a file is read. Nearly all faces of a file are laid out alike, so they
/// share a plan and cost no allocation.
#[derive(Default)]
pub(super) struct Layouts {
    /// The slots of the records being read, the innermost last.
    pub(super) open: Vec<Slot>,
    recent: VecDeque<Arc<Plan>>,
}

impl Layouts {
    const REMEMBERED: usize = 8;

    /// The layout of the record whose slots start at `first`.
    pub(super) fn close(&mut self, first: usize, chunk: &Chunk<'_>, lead_error: u32) -> Layout {
        let tag = chunk.tag();
        let count = chunk.count();
        let slots = &self.open[first..];
        let same = |plan: &&Arc<Plan>| {
            (plan.tag, plan.count, plan.lead_error) == (tag, count, lead_error)
                && plan.slots == slots
        };
        let plan = self.recent.iter().find(same).cloned().unwrap_or_else(|| {
            let plan = Arc::new(Plan {
                tag,
                count,
                lead_error,
                slots: self.open.split_off(first),
            });
            self.recent.truncate(Self::REMEMBERED - 1);
            self.recent.push_front(plan.clone());
            plan
        });
        self.open.truncate(first);
        Layout(Some(plan))
    }
}

/// A chunk kept as bytes.
#[derive(Clone, PartialEq)]
pub(super) struct Raw {
    tag: u16,
    count: u32,
    /// With the ends of nested chunks counted from the start of the payload.
    payload: Vec<u8>,
    /// Where in the payload those ends are.
    ends: Vec<usize>,
}

impl Raw {
    pub(super) fn of(chunk: &Chunk<'_>) -> Self {
        let mut payload = chunk.payload().to_vec();
        let base = chunk.payload_offset();
        let nested = nested_chunks(chunk);
        let ends = nested.iter().map(|nested| {
            let at = nested.offset() + size_of::<u16>() - base;
            payload[at..][..4].copy_from_slice(&((nested.end() - base) as u32).to_le_bytes());
            at
        });
        Self {
            tag: chunk.tag(),
            count: chunk.count(),
            ends: ends.collect(),
            payload,
        }
    }

    pub(super) fn write(&self, out: &mut Writer) {
        out.counted(self.tag, self.count as usize, |out| {
            let mut payload = self.payload.clone();
            for &at in &self.ends {
                if let Some(end) = payload[at..].first_chunk_mut() {
                    *end = u32::from_le_bytes(*end)
                        .wrapping_add(out.position() as u32)
                        .to_le_bytes();
                }
            }
            out.raw(&payload);
        });
    }
}

/// The chunks at any depth inside an unknown one. Their ends are absolute and must move when an
/// edit moves them. Nothing says whether an unknown chunk has children, but other data all but
/// never forms a chain of absolute ends that stops exactly at its own.
fn nested_chunks<'a>(outer: &Chunk<'a>) -> Vec<Chunk<'a>> {
    /// The sizes of the values that containers are known to put before their children.
    const LEADS: [usize; 3] = [0, 4, 2];
    let children = |chunk: &Chunk<'a>| {
        let mut runs = LEADS
            .into_iter()
            .filter_map(|lead| chunk.children_after(lead).ok());
        runs.find(|run: &Chunks<'a>| run.clone().all(|child| child.is_ok()))
    };
    let mut found: Vec<_> = children(outer).into_iter().flatten().flatten().collect();
    let mut next = 0;
    while let Some(&chunk) = found.get(next) {
        found.extend(children(&chunk).into_iter().flatten().flatten());
        next += 1;
    }
    found
}
