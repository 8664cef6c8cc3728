//! `CacheData/car_antenna_Car<n>_H2F.data`: the height of an antenna's tip for each bend.

use crate::bytes::{Reader, count_word, push_f32s};
use crate::catalog::CarModel;
use crate::{Error, Result};

const HEADER: &[u8] = b"ARAC   1   0ARAC";
const TRAILER: &[u8] = b"ARAC";
const MAX_ENTRIES: usize = 199;

/// One row of the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// In radians.
    pub angle: f32,
    /// In metres.
    pub height: f32,
}

/// A car's table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AntennaTable {
    /// From 1 to 199, with heights rising.
    pub entries: Vec<Entry>,
}

impl AntennaTable {
    /// A table of these rows.
    pub fn new(entries: Vec<Entry>) -> Self {
        Self { entries }
    }

    /// Where an install keeps the table of `car`.
    pub fn path(car: CarModel) -> String {
        format!("CacheData/car_antenna_Car{}_H2F.data", car.number())
    }

    /// Reads a table.
    ///
    /// # Errors
    /// If a signature is wrong, the count is not from 1 to 199, or a value is not finite.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file = Reader::at(bytes, 0);
        file.signature(HEADER)?;
        let count = file.u32()? as usize;
        check_count(count).map_err(|message| Error::at(HEADER.len(), message))?;
        let entry = |_| {
            // The angle is stored twice, and it is not known which of these two repeats it.
            let [angle, second, third] = file.finite()?;
            let height = if (second - angle).abs() > (third - angle).abs() {
                second
            } else {
                third
            };
            Ok(Entry { angle, height })
        };
        let entries = (0..count).map(entry).collect::<Result<_>>()?;
        file.signature(TRAILER)?;
        Ok(Self { entries })
    }

    /// The file.
    ///
    /// # Errors
    /// If there are not from 1 to 199 entries.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        check_count(self.entries.len()).map_err(Error::invalid)?;
        let mut out = [HEADER, &count_word(self.entries.len())?].concat();
        for entry in &self.entries {
            push_f32s(&mut out, &[entry.angle, entry.angle, entry.height]);
        }
        out.extend(TRAILER);
        Ok(out)
    }
}

fn check_count(count: usize) -> Result<(), String> {
    match count {
        1..=MAX_ENTRIES => Ok(()),
        _ => Err(format!(
            "expected 1 to {MAX_ENTRIES} entries, found {count}"
        )),
    }
}
