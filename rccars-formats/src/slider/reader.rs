//! Reading a group with defaults.

use std::fmt::Display;

use super::{Slider, Sliders, remap};
use crate::{Install, Warnings};

/// A slider group as every loader reads it. A key that is missing takes the caller's default, and
/// leaves a warning that names the file and the key. Only a key that an intact install may lack is
/// read without one, as [`optional`](Self::optional).
///
/// A group that is absent or damaged is one warning, not one for each key.
///
/// ```
/// use rccars_formats::slider::SliderReader;
/// # use rccars_formats::{Install, MemorySource, Warnings};
/// # let mut files = MemorySource::default();
/// # files.insert("Settings/engine1.ini", b"Key \"speedBaseMax\"\nValues 1 100 33".to_vec())?;
/// # let install = Install::from_source(files);
/// let mut warnings = Warnings::default();
/// let mut engine = SliderReader::open(&install, "engine1", &mut warnings);
/// assert_eq!(engine.raw("speedBaseMax", 27), 33);
/// assert_eq!(engine.raw("speedBoostMax", 35), 35);
/// assert_eq!(warnings.len(), 1);
/// # Ok::<(), rccars_formats::Error>(())
/// ```
#[derive(Debug)]
pub struct SliderReader<'w> {
    /// The path and content of the group's file, if it could be read.
    file: Option<(String, Sliders)>,
    warnings: &'w mut Warnings,
}

impl<'w> SliderReader<'w> {
    /// Opens `Settings/<group>.ini`, else `.crs`, and warns if there is neither.
    pub fn open(install: &Install, group: &str, warnings: &'w mut Warnings) -> Self {
        Self::open_or(install, group, "using defaults", warnings)
    }

    /// Like [`open`](Self::open), where a warning about the whole group ends in this `consequence`.
    pub fn open_or(
        install: &Install,
        group: &str,
        consequence: &str,
        warnings: &'w mut Warnings,
    ) -> Self {
        let Some(path) = Sliders::locate(install, group) else {
            warnings.warn(format!(
                "Settings/{group}.ini: missing, as is its .crs; {consequence}"
            ));
            return Self {
                file: None,
                warnings,
            };
        };
        let sliders = warnings
            .or_warn(Sliders::load(install, group), consequence)
            .flatten();
        if let Some(sliders) = &sliders {
            sliders.notes.report(&path, warnings);
        }
        Self {
            file: sliders.map(|sliders| (path, sliders)),
            warnings,
        }
    }

    /// Like [`open`](Self::open), for a group that an intact install may lack.
    pub fn open_optional(install: &Install, group: &str, warnings: &'w mut Warnings) -> Self {
        match Sliders::locate(install, group) {
            Some(_) => Self::open(install, group, warnings),
            None => Self {
                file: None,
                warnings,
            },
        }
    }

    /// Whether the group's file was found and read.
    pub fn is_present(&self) -> bool {
        self.file.is_some()
    }

    /// The slider of a key that an intact install may lack, so that its absence is no warning.
    pub fn get(&self, key: &str) -> Option<Slider> {
        self.file.as_ref()?.1.get(key)
    }

    /// The position of a key that an intact install may lack.
    pub fn optional(&self, key: &str, default: i32) -> i32 {
        self.get(key).map_or(default, |slider| slider.raw)
    }

    /// The position of a key.
    pub fn raw(&mut self, key: &str, default: i32) -> i32 {
        self.expect(key, &default)
            .map_or(default, |slider| slider.raw)
    }

    /// The position of a key, held to `min..=max` with a warning if it lies outside.
    pub fn raw_within(&mut self, key: &str, default: i32, [min, max]: [i32; 2]) -> i32 {
        let raw = self.raw(key, default);
        let held = raw.max(min).min(max);
        if held != raw {
            self.warn(
                key,
                &format!("is {raw}, outside {min}..{max}; using {held}"),
            );
        }
        held
    }

    /// The position of a key as a float, for conversions that scale it.
    pub fn number(&mut self, key: &str, default: i32) -> f32 {
        self.raw(key, default) as f32
    }

    /// The position of a key, or else `default_raw`, through [`remap`].
    pub fn remap(&mut self, key: &str, default_raw: i32, low: f32, high: f32) -> f32 {
        remap(self.raw(key, default_raw), low, high)
    }

    /// The float reading of a key: see [`Slider::real`].
    pub fn real(&mut self, key: &str, default: f32) -> f32 {
        self.expect(key, &default).map_or(default, Slider::real)
    }

    /// Warns about a key in this group's file; `problem` continues the sentence "key `x` ...".
    pub fn warn(&mut self, key: &str, problem: &str) {
        if let Some((path, _)) = &self.file {
            self.warnings.warn(format!("{path}: key `{key}` {problem}"));
        }
    }

    fn expect(&mut self, key: &str, default: &dyn Display) -> Option<Slider> {
        let slider = self.get(key);
        if slider.is_none() {
            self.warn(key, &format!("is missing; using {default}"));
        }
        slider
    }
}
