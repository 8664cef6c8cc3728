//! Reading and writing a run of fields: a node, a face, a layer, a property or a skin vertex.

use super::NODE;
use super::field::{Field, Fit};
use super::layout::{Layout, Layouts, ListQuirk, Quirk, Raw, Slot};
use super::schema::{BYTE_CELL_COUNTS, CELL_COUNTS, LOOSE_TAGS};
use crate::Result;
use crate::chunk::{Chunk, Writer};

/// A struct whose fields are chunks.
pub(super) trait Fields {
    /// The tags in the order in which they are written; at most 32.
    fn tags(&self) -> &'static [u16];
    fn field(&self, tag: u16) -> Option<&dyn Field>;
    fn field_mut(&mut self, tag: u16) -> Option<&mut dyn Field>;
}

/// [`Fields`] that make up the payload of one chunk.
pub(super) trait Record: Fields + Sized {
    /// The tag of that chunk.
    const TAG: u16;

    fn layout(&self) -> &Layout;
    fn layout_mut(&mut self) -> &mut Layout;

    /// A quicker way to read a record of a list that is laid out just as it would be written.
    fn read_usual(_chunk: &Chunk<'_>) -> Option<Self> {
        None
    }

    /// The number that comes before the fields, if this kind of record has one.
    fn lead(&self) -> Option<u32> {
        None
    }

    /// The value of a chunk that is no field of its own but states the length of a list.
    fn tally(&self, _tag: u16) -> Option<u32> {
        None
    }

    /// Whether a record that was not parsed has this chunk even if it holds the default value.
    fn always_has(&self, _tag: u16) -> bool {
        true
    }
}

/// Fills `record` from its chunk. Child nodes only get their place in the layout.
pub(super) fn read<R: Record>(
    record: &mut R,
    chunk: &Chunk<'_>,
    layouts: &mut Layouts,
) -> Result<()> {
    let stored_lead = record.lead().map(|_| chunk.u32()).transpose()?;
    let children = chunk.children_after(stored_lead.map_or(0, |lead| size_of_val(&lead)))?;
    let tags = record.tags();
    let first = layouts.open.len();
    // Bits by place in `tags`: the fields read, and those known to come under their usual tag.
    let mut seen = 0_u32;
    let mut coming = 0_u32;
    let mut inexact = Vec::new();
    for child in children.clone() {
        let child = child?;
        let stored_as = child.tag();
        if R::TAG == NODE && stored_as == NODE {
            layouts.open.push(Slot::Child);
            continue;
        }
        let place = tags.iter().position(|&tag| tag == stored_as).or_else(|| {
            let place = tags.iter().position(|&tag| is_alias(stored_as, tag))?;
            if (seen | coming) >> place & 1 == 0
                && children.clone().flatten().any(|c| c.tag() == tags[place])
            {
                coming |= 1 << place;
            }
            (coming >> place & 1 == 0).then_some(place)
        });
        let Some(place) = place.filter(|place| seen >> place & 1 == 0) else {
            layouts.open.push(Slot::Foreign(Box::new(Raw::of(&child))));
            continue;
        };
        let tag = tags[place];
        let fit = record
            .field_mut(tag)
            .map_or(Ok(Fit::Inexact), |field| field.read(&child, layouts))?;
        let quirk = match fit {
            Fit::Exact => None,
            Fit::List(quirk) => Some(quirk),
            Fit::Inexact => {
                inexact.push((layouts.open.len(), child));
                None
            }
            Fit::Foreign => {
                layouts.open.push(Slot::Foreign(Box::new(Raw::of(&child))));
                continue;
            }
        };
        seen |= 1 << place;
        layouts.open.push(Slot::Field {
            tag,
            stored_as,
            quirk,
        });
    }
    // Only now, since a tally depends on a later field.
    for (slot, child) in inexact {
        if let Slot::Field { tag, quirk, .. } = &mut layouts.open[slot] {
            let stored = Raw::of(&child);
            let standard = standard_form(record, *tag);
            *quirk = Some(Box::new(Quirk::Bytes { stored, standard }));
        }
    }
    let lead_error = stored_lead
        .unwrap_or(0)
        .wrapping_sub(record.lead().unwrap_or(0));
    *record.layout_mut() = layouts.close(first, chunk, lead_error);
    Ok(())
}

/// Whether a chunk tagged `found` may stand for the field `tag`.
fn is_alias(found: u16, tag: u16) -> bool {
    (found, tag) == (BYTE_CELL_COUNTS, CELL_COUNTS)
        || (found as u8 == tag as u8 && LOOSE_TAGS.contains(&tag))
}

/// Writes the payload of `record`, calling `child` wherever its file had a child node.
pub(super) fn write<R: Record>(record: &R, out: &mut Writer, child: &mut dyn FnMut(&mut Writer)) {
    let plan = record.layout().0.as_deref();
    if let Some(lead) = record.lead() {
        out.raw(
            &lead
                .wrapping_add(plan.map_or(0, |plan| plan.lead_error))
                .to_le_bytes(),
        );
    }
    let slots = plan.map_or(&[][..], |plan| &plan.slots);
    let (own, later) = slots.split_at(
        slots
            .iter()
            .position(|slot| *slot == Slot::Child)
            .unwrap_or(slots.len()),
    );
    for slot in own {
        write_slot(record, slot, out);
    }
    for &tag in record.tags() {
        let had = |slot: &Slot| matches!(slot, Slot::Field { tag: found, .. } if *found == tag);
        let is_set = record.field(tag).is_some_and(|field| !field.is_default());
        if !slots.iter().any(had) && (is_set || (plan.is_none() && record.always_has(tag))) {
            write_field(record, tag, tag, out);
        }
    }
    for slot in later {
        match slot {
            Slot::Child => child(out),
            _ => write_slot(record, slot, out),
        }
    }
}

fn write_slot(record: &impl Record, slot: &Slot, out: &mut Writer) {
    match *slot {
        Slot::Child => {}
        Slot::Foreign(ref raw) => raw.write(out),
        Slot::Field {
            tag,
            stored_as,
            ref quirk,
        } => match (quirk.as_deref(), record.field(tag)) {
            (Some(Quirk::Bytes { stored, standard }), _)
                if *standard == standard_form(record, tag) =>
            {
                stored.write(out)
            }
            (Some(Quirk::List(quirk)), Some(list)) => list.write_list(stored_as, quirk, out),
            // Changed counts may no longer fit a byte.
            _ if tag == CELL_COUNTS => write_field(record, tag, tag, out),
            _ => write_field(record, tag, stored_as, out),
        },
    }
}

fn write_field(record: &impl Record, tag: u16, stored_as: u16, out: &mut Writer) {
    if let Some(field) = record.field(tag) {
        field.write(stored_as, out);
    } else if let Some(tally) = record.tally(tag) {
        out.u32(stored_as, tally);
    }
}

/// The chunk of one field as a file of its own, for comparing values by their bits.
fn standard_form(record: &impl Record, tag: u16) -> Vec<u8> {
    let mut out = Writer::new();
    write_field(record, tag, tag, &mut out);
    out.finish().unwrap_or_default()
}

pub(super) fn read_list<R: Record + Default>(
    list: &mut Vec<R>,
    chunk: &Chunk<'_>,
    layouts: &mut Layouts,
) -> Result<Fit> {
    /// No record is smaller than an empty chunk.
    const SMALLEST: usize = 6;
    list.reserve_exact((chunk.count() as usize).min(chunk.payload().len() / SMALLEST));
    let mut strays = Vec::new();
    for child in chunk.children() {
        let child = child?;
        if child.tag() == R::TAG || is_alias(child.tag(), R::TAG) {
            match R::read_usual(&child) {
                Some(record) => list.push(record),
                None => read(list.push_mut(R::default()), &child, layouts)?,
            }
        } else {
            strays.push((list.len(), Raw::of(&child)));
        }
    }
    check_child_count(chunk, list.len() + strays.len())?;
    let count_error = chunk.count() as isize - list.len() as isize;
    Ok(if count_error == 0 && strays.is_empty() {
        Fit::Exact
    } else {
        Fit::List(Box::new(Quirk::List(ListQuirk {
            count_error,
            strays,
        })))
    })
}

pub(super) fn check_child_count(list: &Chunk<'_>, found: usize) -> Result<()> {
    match list.count() as usize {
        stated if stated > found => {
            Err(list.error(format!("expected {stated} children, found {found}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn write_list<R: Record>(list: &[R], tag: u16, quirk: &ListQuirk, out: &mut Writer) {
    out.counted(
        tag,
        list.len().saturating_add_signed(quirk.count_error),
        |out| {
            let mut strays = quirk.strays.iter().peekable();
            for (index, record) in list.iter().enumerate() {
                while let Some((_, stray)) = strays.next_if(|(before, _)| *before <= index) {
                    stray.write(out);
                }
                let plan = record.layout().0.as_deref();
                let (tag, count) = plan.map_or((R::TAG, 0), |plan| (plan.tag, plan.count));
                out.counted(tag, count as usize, |out| write(record, out, &mut |_| {}));
            }
            for (_, stray) in strays {
                stray.write(out);
            }
        },
    );
}
