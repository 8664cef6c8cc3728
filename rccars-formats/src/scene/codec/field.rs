//! How each type of value is stored in a chunk.

use super::layout::{Layouts, ListQuirk, Quirk};
use super::record::{self, check_child_count};
use super::schema::{BYTE_CELL_COUNTS, KEY, SCRIPT_TEXT, TRANSFORM};
use crate::Result;
use crate::bytes::decode_name;
use crate::chunk::{Chunk, Writer, has_count};
use crate::scene::{
    Bounds, Channel, Corners, Face, FourCc, Influences, Key, Layers, Property, Role, Transform,
};

/// How a chunk compares with the one that its value would be written as.
pub(super) enum Fit {
    Exact,
    /// It may differ, as by padding.
    Inexact,
    /// It is a list of records with something besides them.
    List(Box<Quirk>),
    /// It is not this field after all, and nothing was read.
    Foreign,
}

impl Fit {
    fn exact_if(exact: bool) -> Self {
        if exact { Self::Exact } else { Self::Inexact }
    }
}

/// A value that has a chunk to itself.
pub(super) trait Field {
    fn read(&mut self, chunk: &Chunk<'_>, layouts: &mut Layouts) -> Result<Fit>;
    fn write(&self, tag: u16, out: &mut Writer);
    /// Whether an absent chunk reads as this value.
    fn is_default(&self) -> bool;

    fn write_list(&self, tag: u16, _quirk: &ListQuirk, out: &mut Writer) {
        self.write(tag, out);
    }
}

/// A value of a fixed size.
trait Plain: Copy + Default + PartialEq {
    const SIZE: usize;
    /// The count of a chunk that holds just this.
    const COUNT: usize = 1;
    /// `bytes` has at least `SIZE` bytes.
    fn decode(bytes: &[u8]) -> Self;
    fn encode(self, out: &mut Writer);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Plain for $number {
            const SIZE: usize = size_of::<Self>();

            fn decode(bytes: &[u8]) -> Self {
                bytes.first_chunk().copied().map(Self::from_le_bytes).unwrap_or_default()
            }

            fn encode(self, out: &mut Writer) {
                out.raw(&self.to_le_bytes());
            }
        }
    )*};
}

numbers!(u8, u16, u32, f32);

impl<T: Plain, const N: usize> Plain for [T; N]
where
    Self: Default,
{
    const SIZE: usize = N * T::SIZE;
    const COUNT: usize = N;

    fn decode(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::decode(&bytes[index * T::SIZE..]))
    }

    fn encode(self, out: &mut Writer) {
        for value in self {
            value.encode(out);
        }
    }
}

/// Types that are stored as another: the type, its stored form, and the two conversions.
macro_rules! stored_as {
    ($($own:ty as $stored:ty: $from:expr, $to:expr;)*) => {$(
        impl Plain for $own {
            const SIZE: usize = <$stored>::SIZE;
            const COUNT: usize = <$stored>::COUNT;

            fn decode(bytes: &[u8]) -> Self {
                $from(<$stored>::decode(bytes))
            }

            fn encode(self, out: &mut Writer) {
                <$stored>::encode($to(self), out);
            }
        }
    )*};
}

stored_as! {
    Role as u32: |word| Role(FourCc::from(word)), |Role(code)| u32::from(code);
    Channel as u32: |word| Channel(FourCc::from(word)), |Channel(code)| u32::from(code);
    Bounds as [[f32; 3]; 2]: |[min, max]: [[f32; 3]; 2]| Bounds { min, max }, |Bounds { min, max }| [min, max];
}

/// The bytes of the elements of an array: as many as the count says, or as fit if there is none.
fn elements<'a>(chunk: &Chunk<'a>, size: usize) -> Result<&'a [u8]> {
    let found = chunk.payload().len();
    let count = if has_count(chunk.tag()) {
        chunk.count() as usize
    } else {
        found / size
    };
    let short = || {
        chunk.error(format!(
            "expected {count} elements of {size} bytes, found {found} bytes"
        ))
    };
    chunk
        .payload()
        .get(..count.saturating_mul(size))
        .ok_or_else(short)
}

fn read_one<T: Plain>(chunk: &Chunk<'_>) -> Result<(T, Fit)> {
    let found = chunk.payload().len();
    if found < T::SIZE {
        return Err(chunk.error(format!("expected {} bytes, found {found}", T::SIZE)));
    }
    let counted = elements(chunk, T::SIZE / T::COUNT)?.len();
    Ok((
        T::decode(chunk.payload()),
        Fit::exact_if(found == T::SIZE && counted == T::SIZE),
    ))
}

fn write_one<T: Plain>(value: T, tag: u16, out: &mut Writer) {
    out.counted(tag, T::COUNT, |out| value.encode(out));
}

fn write_many<T: Plain>(values: &[T], tag: u16, out: &mut Writer) {
    out.counted(tag, values.len(), |out| {
        for value in values {
            value.encode(out);
        }
    });
}

macro_rules! single_fields {
    ($($plain:ty),*) => {$(
        impl Field for $plain {
            fn read(&mut self, chunk: &Chunk<'_>, _: &mut Layouts) -> Result<Fit> {
                let fit;
                (*self, fit) = read_one(chunk)?;
                Ok(fit)
            }

            fn write(&self, tag: u16, out: &mut Writer) {
                write_one(*self, tag, out);
            }

            fn is_default(&self) -> bool {
                *self == Self::default()
            }
        }
    )*};
}

single_fields!(
    u32, f32, [u32; 3], [f32; 3], [f32; 4], [f32; 10], Role, Channel, Bounds
);

/// Nothing depends on the optional fields, so one that is too short is kept and not refused.
macro_rules! optional_fields {
    ($($field:ty: $least:expr),*) => {$(
        impl Field for Option<$field> {
            fn read(&mut self, chunk: &Chunk<'_>, layouts: &mut Layouts) -> Result<Fit> {
                match chunk.payload().get(..$least) {
                    Some(_) => self.insert(Default::default()).read(chunk, layouts),
                    None => Ok(Fit::Foreign),
                }
            }

            fn write(&self, tag: u16, out: &mut Writer) {
                if let Some(value) = self {
                    value.write(tag, out);
                }
            }

            fn is_default(&self) -> bool {
                self.is_none()
            }
        }
    )*};
}

optional_fields!(
    u32: 4, f32: 4, [f32; 3]: 12, [f32; 4]: 16, [f32; 10]: 40, Bounds: 24, Transform: 36, String: 0, Vec<u8>: 0
);

/// The id and flags of a node. Mods write fewer than five.
impl Field for [u32; 5] {
    fn read(&mut self, chunk: &Chunk<'_>, _: &mut Layouts) -> Result<Fit> {
        let stored = chunk.elements()?;
        for (word, bytes) in self.iter_mut().zip(stored) {
            *word = u32::from_le_bytes(*bytes);
        }
        Ok(Fit::exact_if(
            stored.len() == Self::COUNT && chunk.payload().len() == Self::SIZE,
        ))
    }

    fn write(&self, tag: u16, out: &mut Writer) {
        write_one(*self, tag, out);
    }

    fn is_default(&self) -> bool {
        *self == [0; 5]
    }
}

/// A node's own transform has the scale before the rotation; bind and rest poses have it after.
impl Field for Transform {
    fn read(&mut self, chunk: &Chunk<'_>, _: &mut Layouts) -> Result<Fit> {
        let ([px, py, pz, ax, ay, az, bx, by, bz], fit) = read_one::<[f32; 9]>(chunk)?;
        let second = [ax, ay, az];
        let third = [bx, by, bz];
        let (scale, rotation) = if chunk.tag() == TRANSFORM {
            (second, third)
        } else {
            (third, second)
        };
        *self = Self {
            position: [px, py, pz],
            rotation,
            scale,
        };
        Ok(fit)
    }

    fn write(&self, tag: u16, out: &mut Writer) {
        let Self {
            position,
            rotation,
            scale,
        } = *self;
        let stored = if tag == TRANSFORM {
            [position, scale, rotation]
        } else {
            [position, rotation, scale]
        };
        out.f32s(tag, stored.as_flattened());
    }

    fn is_default(&self) -> bool {
        *self == Self::IDENTITY
    }
}

/// A name, or the text of a script, which has its length in front.
impl Field for String {
    fn read(&mut self, chunk: &Chunk<'_>, _: &mut Layouts) -> Result<Fit> {
        let payload = chunk.payload();
        if chunk.tag() != SCRIPT_TEXT {
            *self = decode_name(payload);
            let ends_once = payload
                .iter()
                .position(|&byte| byte == 0)
                .is_some_and(|nul| nul + 1 == payload.len());
            return Ok(Fit::exact_if(ends_once && !has_count(chunk.tag())));
        }
        let length = chunk.u32()? as usize;
        let text = payload[u32::SIZE..].iter().take(length);
        *self = text.map(|&byte| char::from(byte)).collect();
        self.truncate(self.trim_end_matches('\0').len());
        Ok(Fit::Inexact)
    }

    fn write(&self, tag: u16, out: &mut Writer) {
        let mut bytes: Vec<u8> = self
            .chars()
            .map(|letter| u8::try_from(letter).unwrap_or(b'?'))
            .collect();
        bytes.push(0);
        out.counted(tag, bytes.len(), |out| {
            if tag == SCRIPT_TEXT {
                (bytes.len() as u32).encode(out);
            }
            out.raw(&bytes);
        });
    }

    fn is_default(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Plain> Field for Vec<T> {
    fn read(&mut self, chunk: &Chunk<'_>, _: &mut Layouts) -> Result<Fit> {
        if chunk.tag() == BYTE_CELL_COUNTS {
            *self = chunk
                .payload()
                .iter()
                .map(|&count| T::decode(&[count, 0]))
                .collect();
            return Ok(Fit::Inexact);
        }
        let bytes = elements(chunk, T::SIZE)?;
        *self = bytes.chunks_exact(T::SIZE).map(T::decode).collect();
        Ok(Fit::exact_if(bytes.len() == chunk.payload().len()))
    }

    fn write(&self, tag: u16, out: &mut Writer) {
        write_many(self, tag, out);
    }

    fn is_default(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Plain> Field for Corners<T> {
    fn read(&mut self, chunk: &Chunk<'_>, _: &mut Layouts) -> Result<Fit> {
        let bytes = elements(chunk, T::SIZE)?;
        *self = match bytes.len() == <[T; 3]>::SIZE {
            true => <[T; 3]>::decode(bytes).into(),
            false => bytes.chunks_exact(T::SIZE).map(T::decode).collect(),
        };
        Ok(Fit::exact_if(bytes.len() == chunk.payload().len()))
    }

    fn write(&self, tag: u16, out: &mut Writer) {
        write_many(self, tag, out);
    }

    fn is_default(&self) -> bool {
        self.is_empty()
    }
}

/// The size of a key without tangents.
pub(super) const SHORT_KEY: usize = 12;
const LONG_KEY: usize = 20;

/// Each key is a chunk, whose size says whether it has tangents. One that is too short is passed
/// over here, since only the channel says whether that is damage.
impl Field for Vec<Key> {
    fn read(&mut self, chunk: &Chunk<'_>, _: &mut Layouts) -> Result<Fit> {
        let mut children = 0;
        let mut all_plain = true;
        for child in chunk.children() {
            let child = child?;
            children += 1;
            all_plain &=
                child.tag() == KEY && matches!(child.payload().len(), SHORT_KEY | LONG_KEY);
            if child.tag() == KEY && child.payload().len() >= SHORT_KEY {
                let mut values = child.reader();
                let mode = values.u32()?;
                let [time, value] = values.f32s()?;
                let tangents = (child.payload().len() >= LONG_KEY)
                    .then(|| values.f32s())
                    .transpose()?;
                self.push(Key {
                    mode,
                    time,
                    value,
                    tangents,
                });
            }
        }
        check_child_count(chunk, children)?;
        Ok(Fit::exact_if(
            all_plain && chunk.count() as usize == children,
        ))
    }

    fn write(&self, tag: u16, out: &mut Writer) {
        out.counted(tag, self.len(), |out| {
            for key in self {
                out.chunk(KEY, |out| {
                    key.mode.encode(out);
                    out.raw_f32s(&[key.time, key.value]);
                    if let Some(tangents) = key.tangents {
                        tangents.encode(out);
                    }
                });
            }
        });
    }

    fn is_default(&self) -> bool {
        self.is_empty()
    }
}

macro_rules! list_fields {
    ($($list:ty),*) => {$(
        impl Field for $list {
            fn read(&mut self, chunk: &Chunk<'_>, layouts: &mut Layouts) -> Result<Fit> {
                let mut records = Vec::new();
                let fit = record::read_list(&mut records, chunk, layouts)?;
                *self = records.into();
                Ok(fit)
            }

            fn write(&self, tag: u16, out: &mut Writer) {
                self.write_list(tag, &ListQuirk::default(), out);
            }

            fn is_default(&self) -> bool {
                self.is_empty()
            }

            fn write_list(&self, tag: u16, quirk: &ListQuirk, out: &mut Writer) {
                record::write_list(self, tag, quirk, out);
            }
        }
    )*};
}

list_fields!(Vec<Face>, Layers, Vec<Influences>, Vec<Property>);
