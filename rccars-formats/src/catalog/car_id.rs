//! The name of any car.

use std::fmt::{self, Display};

use super::CarModel;

/// A longer name is cut. In bytes.
const LONGEST_NAME: usize = 64;

/// Any car: one of the game's three, or one that a mod adds. The game's sort first.
///
/// ```
/// use rccars_formats::catalog::{CarId, CarModel};
///
/// assert_eq!(CarId::new("buggy"), Some(CarModel::Buggy.into()));
/// assert_eq!(CarId::new("Van").unwrap().to_string(), "van");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CarId {
    /// One of the three.
    Retail(CarModel),
    /// A look and a tuning on the chassis of one of those, which a [`CarInfo`](super::CarInfo) describes.
    Added(CarName),
}

impl CarId {
    /// The [retail car](CarModel::from_name) of this name, or else the added one. `None` if no car
    /// can have the name.
    pub fn new(name: &str) -> Option<Self> {
        let retail = CarModel::from_name(name).map(Self::Retail);
        retail.or_else(|| CarName::new(name).map(Self::Added))
    }

    /// Its name, if it is an added car.
    pub fn added(self) -> Option<CarName> {
        match self {
            Self::Retail(_) => None,
            Self::Added(name) => Some(name),
        }
    }
}

impl Default for CarId {
    fn default() -> Self {
        CarModel::default().into()
    }
}

impl From<CarModel> for CarId {
    fn from(model: CarModel) -> Self {
        Self::Retail(model)
    }
}

impl From<CarName> for CarId {
    fn from(name: CarName) -> Self {
        Self::Added(name)
    }
}

impl Display for CarId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Retail(model) => model.fmt(f),
            Self::Added(name) => name.fmt(f),
        }
    }
}

/// The name of an added car, in lower case. It is safe as a part of a file's name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CarName([u8; LONGEST_NAME]);

impl CarName {
    /// The name in any letter case, cut to 64 bytes. A dot, and whatever no file's name may hold,
    /// becomes `_`. `None` if it is empty, one digit, `none`, or a name of a retail car.
    pub fn new(name: &str) -> Option<Self> {
        let is_unsafe = |letter: char| letter.is_control() || r#"./\:*?"<>|"#.contains(letter);
        let mut name = name.trim().to_ascii_lowercase().replace(is_unsafe, "_");
        while name.len() > LONGEST_NAME || name.ends_with(char::is_whitespace) {
            name.pop();
        }
        let is_taken = matches!(name.as_bytes(), [] | [b'0'..=b'9'] | b"none")
            || CarModel::from_name(&name).is_some();
        let mut bytes = [0; LONGEST_NAME];
        bytes[..name.len()].copy_from_slice(name.as_bytes());
        (!is_taken).then_some(Self(bytes))
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0)
            .unwrap_or_default()
            .trim_end_matches('\0')
    }

    /// The path of the car's description, such as `AddedCars/van.ini`.
    pub fn description_path(&self) -> String {
        format!("AddedCars/{self}.ini")
    }

    /// The path of the scene that holds the car's one model, such as `AddedCars/van.sb`.
    pub fn scene_path(&self) -> String {
        format!("AddedCars/{self}.sb")
    }

    /// The texture of its shadow, which covers a square of [`CarInfo::SHADOW_SIDE`](super::CarInfo::SHADOW_SIDE).
    pub fn shadow_texture(&self) -> String {
        format!("added_car_shadow_{self}")
    }
}

impl Display for CarName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for CarName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_safe_in_a_path_and_never_that_of_a_retail_car() {
        let name = |text: &str| CarName::new(text).map(|name| name.to_string());
        assert_eq!(name(" My Van ").unwrap(), "my van");
        assert_eq!(name("../a\\b\0").unwrap(), "___a_b_");
        assert_eq!(name(&"€".repeat(30)).unwrap(), "€".repeat(21));
        assert_eq!(name("911").unwrap(), "911");
        for taken in ["", " ", "4", "None", "CAR2", "hummer"] {
            assert_eq!(name(taken), None, "{taken}");
        }
    }
}
