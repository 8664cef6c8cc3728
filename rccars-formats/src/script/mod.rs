//! Key sections: `Scripts/*.ini`, and the scripts of models, instances and volumes in scenes.
//!
//! ```
//! use rccars_formats::script::Script;
//!
//! let text = "#define FAST 1\nSection Keys \"Race\"\n mask(int) = FAST + 4\nEnd";
//! let script = Script::parse(text.as_bytes())?;
//! assert_eq!(script.int("race", "MASK"), Some(5));
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod parse;

use std::fmt::Display;

use crate::notes::Notes;
use crate::scene::{self, Node};
use crate::{Install, Note, Result, Warnings, lines};

/// The value of a key, with constants and sums worked out. Numbers read from a file are finite.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `(int)`.
    Int(i32),
    /// `(float)`.
    Float(f32),
    /// `(float[N])`.
    Floats(Vec<f32>),
    /// `(string)`. A backslash is a path separator, not an escape.
    Text(String),
}

impl Value {
    /// A number of any declared type, truncated; of an array, the first.
    pub fn int(&self) -> Option<i32> {
        match self {
            Self::Int(value) => Some(*value),
            _ => self.float().map(|value| value as i32),
        }
    }

    /// A number of any declared type; of an array, the first.
    pub fn float(&self) -> Option<f32> {
        match self {
            Self::Int(value) => Some(*value as f32),
            Self::Float(value) => Some(*value),
            Self::Floats(values) => values.first().copied(),
            Self::Text(_) => None,
        }
    }

    /// The numbers of an array, or a single number as an array of one.
    pub fn floats(&self) -> Option<Vec<f32>> {
        match self {
            Self::Floats(values) => Some(values.clone()),
            _ => self.float().map(|value| vec![value]),
        }
    }

    /// A string.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// What follows the key's name on its line.
    fn declaration(&self) -> String {
        match self {
            Self::Int(value) => format!("(int) = {value}"),
            Self::Float(value) => format!("(float) = {value}"),
            Self::Floats(values) => {
                let items: Vec<String> = values.iter().map(f32::to_string).collect();
                format!("(float[{}]) = {}", items.len(), items.join(", "))
            }
            Self::Text(text) => format!("(string) = \"{text}\""),
        }
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Int(value)
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<Vec<f32>> for Value {
    fn from(values: Vec<f32>) -> Self {
        Self::Floats(values)
    }
}

impl<const N: usize> From<[f32; N]> for Value {
    fn from(values: [f32; N]) -> Self {
        Self::Floats(values.to_vec())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A named list of keys. Names are compared without case.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// The section's name.
    pub name: String,
    /// Names and values, in the order of first appearance. A name is one word.
    pub keys: Vec<(String, Value)>,
}

impl Section {
    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let (_, value) = self
            .keys
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))?;
        Some(value)
    }

    /// See [`Value::int`].
    pub fn int(&self, key: &str) -> Option<i32> {
        self.get(key)?.int()
    }

    /// See [`Value::float`].
    pub fn float(&self, key: &str) -> Option<f32> {
        self.get(key)?.float()
    }

    /// The first `N` numbers of an array that has at least so many.
    pub fn floats<const N: usize>(&self, key: &str) -> Option<[f32; N]> {
        self.get(key)?.floats()?.first_chunk().copied()
    }

    /// See [`Value::text`].
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// Replaces or adds a key.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        match self
            .keys
            .iter_mut()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
        {
            Some((_, old)) => *old = value.into(),
            None => self.keys.push((key.to_owned(), value.into())),
        }
        self
    }
}

/// A script of key sections.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// The sections in the order of first appearance. A repeated one is merged into the first.
    pub sections: Vec<Section>,
    notes: Notes,
}

impl Script {
    /// Reads a script. A repeated key overrides. A faulty line costs only its key, and leaves a
    /// [note](Self::notes).
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        parse::parse(bytes)
    }

    /// Reads `Scripts/<name>.ini` and passes its [`notes`](Self::notes) on as warnings.
    pub fn load(install: &Install, name: &str, warnings: &mut Warnings) -> Result<Self> {
        let path = format!("Scripts/{name}.ini");
        let script = install.parse(&path, Self::parse)?;
        script.notes.report(path, warnings);
        Ok(script)
    }

    /// Like [`load`](Self::load), but an absent, damaged or empty file is a warning and an empty script.
    pub fn load_or_empty(install: &Install, name: &str, warnings: &mut Warnings) -> Self {
        let script = Self::load(install, name, warnings);
        if script
            .as_ref()
            .is_ok_and(|script| script.sections.is_empty())
        {
            warnings.warn(format_args!(
                "Scripts/{name}.ini has no section; using defaults"
            ));
        }
        warnings
            .or_warn(script, "using defaults")
            .unwrap_or_default()
    }

    /// The sections of every script below a node of `scene_file`. Notes and damage are warnings.
    pub fn of_node(owner: &Node, scene_file: impl Display, warnings: &mut Warnings) -> Self {
        let place = format!(
            "{scene_file}, the script of {}",
            lines::excerpt(&owner.name)
        );
        let mut all = Self::default();
        for node in owner.all::<scene::Script>() {
            let bytes: Vec<u8> = node.text.chars().map(|byte| byte as u8).collect();
            let script = Self::parse(&bytes).map_err(|error| error.in_file(&place));
            if let Some(script) = warnings.or_warn(script, "using defaults") {
                script.notes.report(&place, warnings);
                all.sections.extend(script.sections);
            }
        }
        all
    }

    /// Writes the script without comments or constants.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        for section in &self.sections {
            out.push(format!("Section Keys \"{}\"", section.name));
            let line = |(name, value): &(String, Value)| format!(" {name}{}", value.declaration());
            out.extend(section.keys.iter().map(line));
            out.extend(["End // Section".to_owned(), String::new()]);
        }
        lines::write(&out, &self.sections, |bytes| {
            Ok(Self::parse(bytes)?.sections)
        })
    }

    /// The section of that name, in any letter case.
    pub fn section(&self, name: &str) -> Option<&Section> {
        self.sections
            .iter()
            .find(|section| section.name.eq_ignore_ascii_case(name))
    }

    /// The section of that name, added if there is none.
    pub fn section_mut(&mut self, name: &str) -> &mut Section {
        let found = self
            .sections
            .iter()
            .position(|section| section.name.eq_ignore_ascii_case(name));
        let index = found.unwrap_or_else(|| {
            self.sections.push(Section {
                name: name.to_owned(),
                keys: Vec::new(),
            });
            self.sections.len() - 1
        });
        &mut self.sections[index]
    }

    /// See [`Section::int`].
    pub fn int(&self, section: &str, key: &str) -> Option<i32> {
        self.section(section)?.int(key)
    }

    /// See [`Section::float`].
    pub fn float(&self, section: &str, key: &str) -> Option<f32> {
        self.section(section)?.float(key)
    }

    /// See [`Section::floats`].
    pub fn floats<const N: usize>(&self, section: &str, key: &str) -> Option<[f32; N]> {
        self.section(section)?.floats(key)
    }

    /// See [`Section::text`].
    pub fn text(&self, section: &str, key: &str) -> Option<&str> {
        self.section(section)?.text(key)
    }

    /// The lines that were probably meant as keys but could not be read as such.
    pub fn notes(&self) -> &[Note] {
        self.notes.as_slice()
    }
}
