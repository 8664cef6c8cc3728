//! Slider files: the game's tuning values, in `Settings/<group>.ini` and `.crs`.
//!
//! A file is a group of named sliders. It does not say what they mean: the code that asks for a
//! key also chooses the conversion, [`remap`], [`Slider::real`] or a plain scale.
//!
//! ```
//! use rccars_formats::slider::Sliders;
//!
//! let group = Sliders::parse_text(b"Key \"topSpeed\"\r\nValues 1 100 34\r\n")?;
//! let top_speed = group.get("TOPSPEED").unwrap();
//! assert_eq!(top_speed.raw, 34);
//! assert_eq!(top_speed.remap(0.0, 30.0), 10.0);
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod compiled;
mod reader;
mod text;

pub use reader::SliderReader;

use crate::notes::Notes;
use crate::tree::Original;
use crate::{Install, Note, Result};

/// The positions that [`remap`] maps from, whatever range the file gives the slider.
const USUAL_RANGE: [i32; 2] = [1, 100];

/// Maps a position from 1..=100, clamped, linearly onto `low..=high`.
pub fn remap(raw: i32, low: f32, high: f32) -> f32 {
    remap_from(raw, USUAL_RANGE, low, high)
}

/// Maps a position from `first..=last`, clamped, linearly onto `low..=high`.
pub(crate) fn remap_from(raw: i32, [first, last]: [i32; 2], low: f32, high: f32) -> f32 {
    line_through(raw.max(first).min(last), [first, last], [low, high])
}

fn line_through(raw: i32, [min, max]: [i32; 2], [low, high]: [f32; 2]) -> f32 {
    if min == max {
        return low;
    }
    let share = (f64::from(raw) - f64::from(min)) / (f64::from(max) - f64::from(min));
    let value = f64::from(low) + share * (f64::from(high) - f64::from(low));
    (value as f32).clamp(f32::MIN, f32::MAX)
}

/// One slider: its ends and its position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slider {
    /// The left end.
    pub min: i32,
    /// The right end.
    pub max: i32,
    /// The position. The game's own files have some beyond the ends.
    pub raw: i32,
    /// The real numbers that `min` and `max` stand for. Only text files hold them.
    pub real_range: Option<[f32; 2]>,
}

impl Slider {
    /// A slider from `min` to `max`, standing at `raw`.
    pub fn new(min: i32, max: i32, raw: i32) -> Self {
        Self {
            min,
            max,
            raw,
            real_range: None,
        }
    }

    /// The same slider, with `min` standing for `low` and `max` for `high`.
    #[must_use]
    pub fn with_real_range(self, low: f32, high: f32) -> Self {
        Self {
            real_range: Some([low, high]),
            ..self
        }
    }

    /// The float reading: the position on the real range, unclamped, or without one `raw` itself.
    pub fn real(self) -> f32 {
        self.real_range.map_or(self.raw as f32, |range| {
            line_through(self.raw, [self.min, self.max], range)
        })
    }

    /// The position through [`remap`], which ignores the slider's own ends.
    pub fn remap(self, low: f32, high: f32) -> f32 {
        remap(self.raw, low, high)
    }
}

/// A slider from 1 to 100, widened if need be, standing at the given position.
impl From<i32> for Slider {
    fn from(raw: i32) -> Self {
        let [min, max] = USUAL_RANGE;
        Self::new(min.min(raw), max.max(raw), raw)
    }
}

/// One entry of a group.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// The name. It cannot hold a line break, nor in a compiled file a `%`.
    pub name: String,
    /// `None` for a key that only names a curve file.
    pub slider: Option<Slider>,
}

impl Key {
    /// A key with the given name.
    pub fn new(name: impl Into<String>, slider: Option<Slider>) -> Self {
        Self {
            name: name.into(),
            slider,
        }
    }
}

/// A group of sliders: the content of one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sliders {
    /// The keys in file order. Of several with one name the first counts.
    pub keys: Vec<Key>,
    notes: Notes,
    original: Original,
}

impl Sliders {
    /// Reads the text form, `.ini`. A faulty line costs only its key, and leaves a [note](Self::notes).
    pub fn parse_text(bytes: &[u8]) -> Result<Self> {
        text::parse(bytes)
    }

    /// Reads the compiled form, `.crs`.
    pub fn parse_compiled(bytes: &[u8]) -> Result<Self> {
        compiled::parse(bytes)
    }

    /// Writes the text form. Comments are not kept.
    pub fn to_text(&self) -> Result<Vec<u8>> {
        text::write(self)
    }

    /// Writes the compiled form, which has no place for real ranges or keys without a slider.
    ///
    /// A group that was read from a compiled file keeps all of that file that was not changed.
    pub fn to_compiled(&self) -> Result<Vec<u8>> {
        compiled::write(self)
    }

    /// The file that holds a group: its `.ini`, else its `.crs`, from the last mod that has either.
    /// Where both lie side by side, the compiled one is stale.
    pub fn locate(install: &Install, group: &str) -> Option<String> {
        install.topmost(["ini", "crs"].map(|extension| format!("Settings/{group}.{extension}")))
    }

    /// Reads the file that [`locate`](Self::locate) finds, if there is one.
    ///
    /// This is for editing a group. Loaders read through [`SliderReader`], which adds defaults and warnings.
    pub fn load(install: &Install, group: &str) -> Result<Option<Self>> {
        let Some(path) = Self::locate(install, group) else {
            return Ok(None);
        };
        let parse = if path.ends_with(".ini") {
            Self::parse_text
        } else {
            Self::parse_compiled
        };
        install.parse(&path, parse).map(Some)
    }

    /// The first slider of that name, in any letter case.
    pub fn get(&self, name: &str) -> Option<Slider> {
        (self.keys.iter())
            .filter(|key| key.name.eq_ignore_ascii_case(name))
            .find_map(|key| key.slider)
    }

    /// Replaces the first key of that name, or adds one. An `i32` will do as the slider.
    pub fn set(&mut self, name: &str, slider: impl Into<Slider>) -> &mut Self {
        let slider = Some(slider.into());
        match self
            .keys
            .iter_mut()
            .find(|key| key.name.eq_ignore_ascii_case(name))
        {
            Some(key) => key.slider = slider,
            None => self.keys.push(Key::new(name, slider)),
        }
        self
    }

    /// The lines of a text file that were probably meant as values but could not be read as such.
    pub fn notes(&self) -> &[Note] {
        self.notes.as_slice()
    }
}

/// Collects names with a [`Slider`] or a plain position each.
impl<N: Into<String>, S: Into<Slider>> FromIterator<(N, S)> for Sliders {
    fn from_iter<I: IntoIterator<Item = (N, S)>>(pairs: I) -> Self {
        let key = |(name, slider): (N, S)| Key::new(name, Some(slider.into()));
        Self {
            keys: pairs.into_iter().map(key).collect(),
            ..Self::default()
        }
    }
}
