//! The three cars, with every name that the data knows each by.

use std::fmt::{self, Display};

/// One of the game's three cars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum CarModel {
    /// Car 1, sold as Road Rage RR.
    #[default]
    Overkill,
    /// Car 2, sold as Tornado Buggy TB.
    Buggy,
    /// Car 3, the six-wheeler, sold as Warhammer WH.
    Hummer,
}

impl CarModel {
    /// Every car, in the data's order.
    pub const ALL: [Self; 3] = [Self::Overkill, Self::Buggy, Self::Hummer];

    /// The car with this [`index`](Self::index).
    pub fn from_index(index: usize) -> Option<Self> {
        Self::ALL.get(index).copied()
    }

    /// The car with this [`number`](Self::number).
    pub fn from_number(number: usize) -> Option<Self> {
        Self::from_index(number.checked_sub(1)?)
    }

    /// The car called `2`, `Car2` or `Buggy`, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|car| {
            [
                &car.number().to_string(),
                car.model_name(),
                car.key_prefix(),
            ]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
        })
    }

    /// How recordings, scripts and player files number the car: 0 to 2.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// How file names number the car: 1 to 3.
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    /// The model in `Car.sb`, such as `Car1`.
    pub const fn model_name(self) -> &'static str {
        ["Car1", "Car2", "Car3"][self.index()]
    }

    /// The name of the engine curve and of the scripts' constant, such as `OVERKILL`.
    pub const fn curve_name(self) -> &'static str {
        ["OVERKILL", "BUGGY", "HUMMER"][self.index()]
    }

    /// What the car's keys in settings start with, such as `Overkill`.
    pub const fn key_prefix(self) -> &'static str {
        ["Overkill", "Buggy", "Hummer"][self.index()]
    }

    /// What the names of the car's recordings start with, such as `over`.
    pub const fn recording_prefix(self) -> &'static str {
        ["over", "buggy", "hummer"][self.index()]
    }

    /// What the English retail game calls the car.
    pub const fn english_name(self) -> &'static str {
        ["Road Rage RR", "Tornado Buggy TB", "Warhammer WH"][self.index()]
    }
}

impl Display for CarModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key_prefix())
    }
}
