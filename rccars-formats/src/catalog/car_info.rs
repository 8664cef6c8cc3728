//! All that an added car has besides its model.

use std::ops::RangeInclusive;

use super::{CarModel, CarName};
use crate::script::Script;
use crate::{Install, Result, Warnings};

const SECTION: &str = "Car";
/// Menus draw a title in every frame, so a longer one is cut. In characters.
const LONGEST_TITLE: usize = 64;

/// The description of an added car, from `AddedCars/NAME.ini`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CarInfo {
    /// Which car it is.
    pub name: CarName,
    /// What players call it.
    pub title: String,
    /// The retail car whose springs, steering, turbo and sound it has.
    pub chassis: CarModel,
    /// How many paints it has, from 1 to [`MAX_PAINTS`](Self::MAX_PAINTS).
    pub paints: u8,
    /// How it differs from its chassis.
    pub performance: Performance,
}

/// What a car with stock parts measures on level asphalt. A figure that is `None` follows from its chassis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Performance {
    /// Without the turbo, in km/h.
    pub top_speed_kmh: Option<f32>,
    /// From a standstill to 20 km/h, in seconds.
    pub seconds_to_20_kmh: Option<f32>,
    /// The sideways acceleration in a turn at full lock, as a multiple of gravity.
    pub grip_g: Option<f32>,
}

impl Performance {
    /// The limits of [`top_speed_kmh`](Self::top_speed_kmh).
    pub const TOP_SPEEDS: RangeInclusive<f32> = 5.0..=120.0;
    /// The limits of [`seconds_to_20_kmh`](Self::seconds_to_20_kmh).
    pub const SECONDS: RangeInclusive<f32> = 0.5..=20.0;
    /// The limits of [`grip_g`](Self::grip_g).
    pub const GRIPS: RangeInclusive<f32> = 0.3..=2.5;
}

impl CarInfo {
    /// The most paints that a car has.
    pub const MAX_PAINTS: u8 = 4;
    /// The side of the square round the model's origin that the picture of its shadow covers, in
    /// metres. The car's nose is at the top of that picture, and its left side on the right.
    pub const SHADOW_SIDE: f32 = 0.9;

    /// The description that follows from the name alone.
    pub fn new(name: CarName) -> Self {
        Self {
            name,
            title: name.to_string(),
            chassis: CarModel::default(),
            paints: 1,
            performance: Performance::default(),
        }
    }

    /// Describes an added car. What its script leaves out or gets wrong has a default.
    pub fn load(install: &Install, name: CarName, warnings: &mut Warnings) -> Self {
        let path = name.description_path();
        let mut info = Self::new(name);
        let script = install.parse(&path, Script::parse);
        let Some(script) = warnings.or_warn(script, "using defaults") else {
            return info;
        };
        let text = |key| script.text(SECTION, key).map(str::trim);
        if let Some(title) = text("Title").filter(|title| !title.is_empty()) {
            info.title = title.chars().take(LONGEST_TITLE).collect();
        }
        info.chassis = text("Chassis")
            .and_then(CarModel::from_name)
            .unwrap_or_default();
        let paints = script.int(SECTION, "Paints").unwrap_or(1);
        info.paints = paints.clamp(1, Self::MAX_PAINTS.into()) as u8;
        let mut figure = |key, range: RangeInclusive<f32>| {
            let value = script.float(SECTION, key)?;
            if !range.contains(&value) {
                warnings.warn(format_args!(
                    "{path}: key `{key}` is {value}, outside {range:?}; ignoring it"
                ));
                return None;
            }
            Some(value)
        };
        info.performance = Performance {
            top_speed_kmh: figure("TopSpeedKmh", Performance::TOP_SPEEDS),
            seconds_to_20_kmh: figure("SecondsTo20Kmh", Performance::SECONDS),
            grip_g: figure("GripG", Performance::GRIPS),
        };
        info
    }

    /// The script that [`load`](Self::load) reads.
    ///
    /// # Errors
    /// If the title or a figure cannot be written in a script.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut script = Script::default();
        let section = script.section_mut(SECTION);
        section
            .set(
                "Title",
                self.title.replace('"', "'").replace(char::is_control, " "),
            )
            .set("Chassis", self.chassis.model_name())
            .set("Paints", i32::from(self.paints));
        for (key, figure) in [
            ("TopSpeedKmh", self.performance.top_speed_kmh),
            ("SecondsTo20Kmh", self.performance.seconds_to_20_kmh),
            ("GripG", self.performance.grip_g),
        ] {
            if let Some(figure) = figure {
                section.set(key, figure);
            }
        }
        script.to_bytes()
    }

    /// The texture of a paint, from 0, which the car's scene embeds. The model wears the first.
    pub fn paint_texture(paint: u8) -> String {
        format!("added_car_paint{}", u32::from(paint) + 1)
    }
}
