//! `RCCars.crs` in the game folder: the original's options. It shares only its extension with the
//! compiled sliders.

use crate::bytes::{Reader, count_word, decode_name, encode_name};
use crate::tree::Original;
use crate::{Error, Install, Result};

const SIGNATURE: &[u8] = b"CSRC";
const PADDING_LEN: usize = 6;
const MAX_DEPTH: usize = 16;

const INT: u16 = 1;
const TEXT: u16 = 2;
const STRUCTURE: u16 = 3;

/// What a record holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// More records. Sections nest at most 16 deep.
    Section(Vec<Record>),
    /// A number or a switch.
    Int(i32),
    /// A string.
    Text {
        /// In the language's code page, without the NUL.
        bytes: Vec<u8>,
        /// The size of the game's buffer for it.
        capacity: u16,
    },
    /// Bytes whose meaning depends on the name.
    Structure(Vec<u8>),
}

/// A section or an option.
#[derive(Clone, Debug)]
pub struct Record {
    /// Such as `Sound` or `SoundVolume`.
    pub name: String,
    /// Its content.
    pub value: Value,
    offset: Option<usize>,
}

impl Record {
    /// A section, if `value` is one, or else an option.
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self {
            name: name.into(),
            value,
            offset: None,
        }
    }

    /// Where it starts in the file that it was read from, if any. Comparing ignores this.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.value) == (&other.name, &other.value)
    }
}

/// The whole file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Its meaning is unknown.
    pub version: u32,
    /// The program that wrote the file, as stored.
    pub application: Vec<u8>,
    /// Free text, as stored.
    pub description: Vec<u8>,
    /// The top-level records.
    pub sections: Vec<Record>,
    original: Original,
}

impl Options {
    /// Where an install has the file, once the original has run.
    pub const PATH: &str = "RCCars.crs";

    /// The options of an install; empty if it has none.
    pub fn load(install: &Install) -> Result<Self> {
        if install.contains(Self::PATH) {
            install.parse(Self::PATH, Self::parse)
        } else {
            Ok(Self::default())
        }
    }

    /// Reads the file.
    ///
    /// # Errors
    /// If a signature is wrong, a record does not fit, or sections nest too deep.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file = Reader::at(bytes, 0);
        file.signature(SIGNATURE)?;
        let version = file.u32()?;
        let application = read_sized(&mut file)?.to_vec();
        let description = read_sized(&mut file)?.to_vec();
        let count = file.u16()?;
        file.take(PADDING_LEN)?;
        let sections = read_records(&mut file, count, 0)?;
        Ok(Self {
            version,
            application,
            description,
            sections,
            original: Original::of(bytes),
        })
    }

    /// The file: the bytes that were parsed, if nothing has changed.
    ///
    /// # Errors
    /// If a value or section is too large for the format's 16-bit sizes, or a structure is empty.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if let Some(bytes) = self.original.bytes()
            && Self::parse(bytes)? == *self
        {
            return Ok(bytes.to_vec());
        }
        let mut out = [SIGNATURE, &self.version.to_le_bytes()].concat();
        write_sized(&mut out, &self.application)?;
        write_sized(&mut out, &self.description)?;
        out.extend(short(self.sections.len())?.to_le_bytes());
        out.extend([0; PADDING_LEN]);
        self.sections
            .iter()
            .try_for_each(|record| write_record(&mut out, record))?;
        Ok(out)
    }

    /// An option of a top-level section. Both names may be in any letter case.
    pub fn get(&self, section: &str, key: &str) -> Option<&Value> {
        match find(&self.sections, section)? {
            Value::Section(records) => find(records, key),
            _ => None,
        }
    }

    /// An option that is a number.
    pub fn int(&self, section: &str, key: &str) -> Option<i32> {
        match self.get(section, key)? {
            Value::Int(value) => Some(*value),
            _ => None,
        }
    }

    /// An option that is a string, in the language's code page.
    pub fn text(&self, section: &str, key: &str) -> Option<&[u8]> {
        match self.get(section, key)? {
            Value::Text { bytes, .. } => Some(bytes),
            _ => None,
        }
    }
}

fn find<'a>(records: &'a [Record], name: &str) -> Option<&'a Value> {
    let record = records
        .iter()
        .find(|record| record.name.eq_ignore_ascii_case(name));
    record.map(|record| &record.value)
}

fn read_sized<'a>(file: &mut Reader<'a>) -> Result<&'a [u8]> {
    let len = file.u32()?;
    file.take(len as usize)
}

fn read_records(file: &mut Reader, count: u16, depth: usize) -> Result<Vec<Record>> {
    if depth > MAX_DEPTH {
        return Err(Error::at(
            file.position(),
            format!("sections nest more than {MAX_DEPTH} deep"),
        ));
    }
    let record = |_| {
        let offset = Some(file.position());
        file.signature(SIGNATURE)?;
        let name = decode_name(read_sized(file)?);
        let [kind, size, capacity, _] = [file.u16()?, file.u16()?, file.u16()?, file.u16()?];
        if size == 0 && capacity == 0 {
            return Ok(Record {
                name,
                value: Value::Section(read_records(file, kind, depth + 1)?),
                offset,
            });
        }
        let data = file.take(size.into())?;
        file.take(4)?;
        let value = match (kind, data.try_into()) {
            (INT, Ok(word)) => Value::Int(i32::from_le_bytes(word)),
            (TEXT, _) => Value::Text {
                bytes: data.iter().copied().take_while(|&byte| byte != 0).collect(),
                capacity,
            },
            _ => Value::Structure(data.to_vec()),
        };
        Ok(Record {
            name,
            value,
            offset,
        })
    };
    (0..count).map(record).collect()
}

fn write_sized(out: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
    out.extend(count_word(bytes.len())?);
    out.extend(bytes);
    Ok(())
}

fn write_record(out: &mut Vec<u8>, record: &Record) -> Result<()> {
    out.extend(SIGNATURE);
    write_sized(out, &[encode_name(&record.name)?, vec![0]].concat())?;
    let (kind, data, capacity) = match &record.value {
        Value::Section(records) => {
            out.extend(
                [short(records.len())?, 0, 0, 0]
                    .map(u16::to_le_bytes)
                    .as_flattened(),
            );
            return records
                .iter()
                .try_for_each(|record| write_record(out, record));
        }
        Value::Int(value) => (INT, value.to_le_bytes().to_vec(), 0),
        Value::Text { bytes, capacity } => (TEXT, [&bytes[..], &[0]].concat(), *capacity),
        Value::Structure(bytes) if bytes.is_empty() => {
            return Err(Error::invalid(format!(
                "{} is empty and would read as a section",
                record.name
            )));
        }
        Value::Structure(bytes) => (STRUCTURE, bytes.clone(), 0),
    };
    out.extend(
        [kind, short(data.len())?, capacity, 0]
            .map(u16::to_le_bytes)
            .as_flattened(),
    );
    out.extend(data);
    out.extend([0; 4]);
    Ok(())
}

fn short(count: usize) -> Result<u16> {
    u16::try_from(count).map_err(|_| Error::invalid(format!("{count} does not fit in 16 bits")))
}
