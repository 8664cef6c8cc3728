//! The optional `NAME.toml` beside a car.

use rccars_formats::catalog::{CarInfo, CarModel, Performance};
use rccars_formats::{AssetPath, Error, Result};
use serde::Deserialize;

use super::AddedCar;
use crate::model_file::ModelFile;
use crate::{Color, text_file};

const KEYS: [&str; 6] = [
    "title",
    "based_on",
    "top_speed_kmh",
    "seconds_to_20_kmh",
    "grip_g",
    "paints",
];
/// A car whose time to 20 km/h is stated must be at least this fast, in km/h.
const LEAST_TIMED_SPEED: f32 = 22.0;
const COLORS: [(&str, u32); 12] = [
    ("red", 0xD82828),
    ("orange", 0xF08020),
    ("yellow", 0xF4D030),
    ("green", 0x30A848),
    ("blue", 0x2860D8),
    ("purple", 0x8040C0),
    ("pink", 0xF078B0),
    ("brown", 0x805030),
    ("white", 0xF4F4F4),
    ("silver", 0xB8BCC4),
    ("grey", 0x787C80),
    ("black", 0x202024),
];

#[derive(Default, Deserialize)]
struct File {
    title: Option<String>,
    /// A name or a number.
    based_on: Option<toml::Value>,
    top_speed_kmh: Option<f32>,
    seconds_to_20_kmh: Option<f32>,
    grip_g: Option<f32>,
    #[serde(default)]
    paints: Vec<String>,
}

/// One entry of `paints`.
pub(super) enum Paint {
    /// The car as it was modelled.
    Original,
    /// Replaces the body's main colour.
    Color(Color),
    /// Replaces the picture of the painted material.
    Picture(AssetPath),
}

/// A car's settings. A faulty value takes its default, so that a broken car is still listed by its
/// title.
pub(super) struct Settings {
    pub(super) info: CarInfo,
    /// The paints, of which there is at least one.
    pub(super) paints: Vec<Paint>,
    pub(super) errors: Vec<Error>,
    /// Remarks on keys that are not known.
    pub(super) notes: Vec<Error>,
}

impl Settings {
    pub(super) fn read(car: &AddedCar) -> Self {
        let path = &car.file.settings_path();
        let mut errors = Vec::new();
        let (file, notes): (File, _) = text_file::read_toml(&car.file.files, path, &KEYS)
            .unwrap_or_else(|error| {
                errors.push(error);
                Default::default()
            });
        let mut info = CarInfo::new(car.name);
        info.performance = performance(&file, &mut errors);
        if let Some(value) = &file.based_on {
            match chassis(value) {
                Ok(chassis) => info.chassis = chassis,
                Err(error) => errors.push(error),
            }
        }
        let paints = paints(&file.paints, &car.file, &mut errors);
        info.paints = paints.len() as u8;
        info.title = file
            .title
            .unwrap_or_else(|| car.file.default_title(&['_', '-']));
        Self {
            info,
            paints,
            errors: errors
                .into_iter()
                .map(|error| error.in_file(path))
                .collect(),
            notes,
        }
    }

    /// The files that the paints name.
    pub(super) fn pictures(&self) -> impl Iterator<Item = &AssetPath> {
        self.paints.iter().filter_map(|paint| match paint {
            Paint::Picture(path) => Some(path),
            Paint::Original | Paint::Color(_) => None,
        })
    }
}

fn chassis(value: &toml::Value) -> Result<CarModel> {
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned);
    let name = text.trim();
    let has_that_title = |model: &CarModel| model.english_name().eq_ignore_ascii_case(name);
    CarModel::from_name(name)
        .or_else(|| CarModel::ALL.into_iter().find(has_that_title))
        .ok_or_else(|| {
            Error::invalid(format_args!(
                "`based_on` is `{text:.60}`, and must be overkill, buggy or hummer"
            ))
        })
}

fn performance(file: &File, errors: &mut Vec<Error>) -> Performance {
    let mut checked = |key, value, range| {
        text_file::in_range(key, value, range).unwrap_or_else(|error| {
            errors.push(error);
            None
        })
    };
    let mut performance = Performance::default();
    performance.top_speed_kmh =
        checked("top_speed_kmh", file.top_speed_kmh, Performance::TOP_SPEEDS);
    performance.seconds_to_20_kmh = checked(
        "seconds_to_20_kmh",
        file.seconds_to_20_kmh,
        Performance::SECONDS,
    );
    performance.grip_g = checked("grip_g", file.grip_g, Performance::GRIPS);
    let is_slow = performance
        .top_speed_kmh
        .is_some_and(|kmh| kmh < LEAST_TIMED_SPEED);
    if is_slow && performance.seconds_to_20_kmh.is_some() {
        errors.push(Error::invalid(format_args!(
            "`seconds_to_20_kmh` needs a `top_speed_kmh` of {LEAST_TIMED_SPEED} or more. Raise that, or remove this key"
        )));
    }
    performance
}

/// The usable ones of the `entries` of the key `paints`, or else just the original look.
fn paints(entries: &[String], model: &ModelFile, errors: &mut Vec<Error>) -> Vec<Paint> {
    let most = usize::from(CarInfo::MAX_PAINTS);
    if entries.len() > most {
        errors.push(Error::invalid(format_args!(
            "`paints` has {} entries, and the limit is {most}",
            entries.len()
        )));
    }
    let mut paints = Vec::new();
    for entry in entries.iter().take(most) {
        match paint(entry.trim(), model) {
            Some(paint) => paints.push(paint),
            None => errors.push(Error::invalid(format_args!(
                "`paints` has `{entry:.60}`, and a paint must be \"original\", a colour such as \"#2860d8\", one of {}, or a picture beside this file",
                COLORS.map(|(name, _)| name).join(", ")
            ))),
        }
    }
    if paints.is_empty() {
        paints.push(Paint::Original);
    }
    paints
}

fn paint(entry: &str, model: &ModelFile) -> Option<Paint> {
    if entry.eq_ignore_ascii_case("original") {
        return Some(Paint::Original);
    }
    if entry.contains('.') {
        return model.beside(entry).ok().map(Paint::Picture);
    }
    let name = entry.to_ascii_lowercase().replace("gray", "grey");
    let named = COLORS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|&(_, rgb)| rgb);
    // Blender copies a colour with its alpha, and some programs without the `#`.
    let digits = name.trim_start_matches('#');
    let spelt = digits.get(..6).filter(|_| matches!(digits.len(), 6 | 8));
    let rgb = named.or_else(|| u32::from_str_radix(spelt?, 16).ok())?;
    Some(Paint::Color(Color::hex(rgb)))
}
