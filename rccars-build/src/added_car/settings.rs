//! The optional `NAME.toml` beside a car.

use std::ops::RangeInclusive;

use rccars_formats::catalog::{CarInfo, CarModel, Performance};
use rccars_formats::{AssetPath, Error};
use serde::Deserialize;

use super::AddedCar;
use crate::{Color, toml_file};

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
    paints: Option<Vec<String>>,
}

/// One entry of `paints`.
pub(super) enum Coat {
    /// The car as it was modelled.
    Original,
    /// Replaces the body's main colour.
    Color(Color),
    /// Replaces the picture of the painted material.
    Picture(AssetPath),
}

/// What is wrong in the file has its default here, so that a broken car is still listed by its title.
pub(super) struct Settings {
    pub(super) info: CarInfo,
    /// It is never empty.
    pub(super) coats: Vec<Coat>,
    pub(super) errors: Vec<Error>,
    /// Remarks on keys that are not known.
    pub(super) notes: Vec<Error>,
}

impl Settings {
    pub(super) fn read(car: &AddedCar) -> Self {
        let path = &car.settings_path();
        let mut errors = Vec::new();
        let (file, notes): (File, _) =
            toml_file::read(&car.files, path, &KEYS).unwrap_or_else(|error| {
                errors.push(error);
                Default::default()
            });
        let mut problems = Vec::new();
        let mut info = CarInfo::new(car.name);
        info.performance = performance(&file, &mut problems);
        info.title = file.title.unwrap_or_else(|| title_of(car.path.stem()));
        if let Some(value) = &file.based_on {
            let name = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            match chassis(name.trim()) {
                Some(chassis) => info.chassis = chassis,
                None => problems.push(format!(
                    "`based_on` is `{name:.60}`, and must be overkill, buggy or hummer"
                )),
            }
        }

        let entries = file.paints.unwrap_or_default();
        let most = usize::from(CarInfo::MAX_PAINTS);
        if entries.len() > most {
            problems.push(format!(
                "`paints` has {} entries, and the limit is {most}",
                entries.len()
            ));
        }
        let mut coats = Vec::new();
        for entry in entries.iter().take(most) {
            match coat(entry.trim(), path) {
                Some(coat) => coats.push(coat),
                None => problems.push(format!(
                    "`paints` has `{entry:.60}`, and a paint must be \"original\", a colour such as \"#2860d8\", one of {}, or a picture beside this file",
                    COLORS.map(|(name, _)| name).join(", ")
                )),
            }
        }
        if coats.is_empty() {
            coats.push(Coat::Original);
        }
        info.paints = coats.len() as u8;
        errors.extend(
            problems
                .iter()
                .map(|problem| Error::invalid(problem).in_file(path)),
        );
        Self {
            info,
            coats,
            errors,
            notes,
        }
    }

    /// The files that the paints name.
    pub(super) fn pictures(&self) -> impl Iterator<Item = &AssetPath> {
        self.coats.iter().filter_map(|coat| match coat {
            Coat::Picture(path) => Some(path),
            Coat::Original | Coat::Color(_) => None,
        })
    }
}

fn title_of(stem: &str) -> String {
    let mut title = stem.replace(['_', '-'], " ");
    if let Some(initial) = title.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    title
}

fn chassis(name: &str) -> Option<CarModel> {
    let is_sold_as = |model: &CarModel| model.english_name().eq_ignore_ascii_case(name);
    CarModel::from_name(name).or_else(|| CarModel::ALL.into_iter().find(is_sold_as))
}

fn performance(file: &File, problems: &mut Vec<String>) -> Performance {
    let mut within = |key, value: Option<f32>, range: RangeInclusive<f32>| {
        let value = value?;
        if !range.contains(&value) {
            problems.push(format!(
                "`{key}` is {value}, and must be from {} to {}",
                range.start(),
                range.end()
            ));
            return None;
        }
        Some(value)
    };
    let mut performance = Performance::default();
    performance.top_speed_kmh =
        within("top_speed_kmh", file.top_speed_kmh, Performance::TOP_SPEEDS);
    performance.seconds_to_20_kmh = within(
        "seconds_to_20_kmh",
        file.seconds_to_20_kmh,
        Performance::SECONDS,
    );
    performance.grip_g = within("grip_g", file.grip_g, Performance::GRIPS);
    let is_slow = performance
        .top_speed_kmh
        .is_some_and(|kmh| kmh < LEAST_TIMED_SPEED);
    if is_slow && performance.seconds_to_20_kmh.is_some() {
        problems.push(format!("`seconds_to_20_kmh` needs a `top_speed_kmh` of {LEAST_TIMED_SPEED} or more. Raise that, or remove this key"));
    }
    performance
}

fn coat(entry: &str, settings_path: &str) -> Option<Coat> {
    if entry.eq_ignore_ascii_case("original") {
        return Some(Coat::Original);
    }
    if entry.contains('.') {
        let (folder, _) = settings_path.rsplit_once('/').unwrap_or_default();
        return AssetPath::new(&format!("{folder}/{entry}"))
            .ok()
            .map(Coat::Picture);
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
    Some(Coat::Color(Color::hex(rgb)))
}
