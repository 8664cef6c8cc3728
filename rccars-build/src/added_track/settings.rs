//! The optional `NAME.toml` beside a track.

use std::ops::RangeInclusive;

use rccars_formats::{AssetPath, Error, Install, Result};
use rccars_sim::MAX_LAPS;
use serde::Deserialize;

use super::sky::{PRESETS, Weather};
use crate::toml_file;

const KEYS: [&str; 7] = ["title", "laps", "scale", "sky", "sun", "fog", "music"];

#[derive(Default, Deserialize)]
struct File {
    title: Option<String>,
    laps: Option<u32>,
    scale: Option<f32>,
    sky: Option<String>,
    sun: Option<Sun>,
    fog: Option<f32>,
    music: Option<String>,
}

/// In degrees: clockwise from Blender's +Y, and above the horizon.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sun {
    direction: Option<f32>,
    height: Option<f32>,
}

pub(super) struct Settings {
    pub(super) title: Option<String>,
    pub(super) laps: Option<u32>,
    pub(super) music: Option<String>,
    /// Metres to one unit of the file.
    pub(super) scale: f32,
    pub(super) weather: Weather,
    /// Whether the file places the sun, which then wins over a lamp in the scene.
    pub(super) has_sun: bool,
    /// A panorama that replaces the painted sky.
    pub(super) sky_picture: Option<AssetPath>,
    /// Remarks on keys that are not known.
    pub(super) notes: Vec<Error>,
}

impl Settings {
    pub(super) fn read(files: &Install, path: &str) -> Result<Self> {
        let (file, notes): (File, _) = toml_file::read(files, path, &KEYS)?;
        let within = |key, value: Option<f32>, range: RangeInclusive<f32>| match value {
            Some(value) if !range.contains(&value) => {
                let message = format!(
                    "`{key}` is {value}, and must be from {} to {}",
                    range.start(),
                    range.end()
                );
                Err(Error::invalid(message).in_file(path))
            }
            value => Ok(value),
        };
        within(
            "laps",
            file.laps.map(|laps| laps as f32),
            1.0..=MAX_LAPS as f32,
        )?;

        let sky = file.sky.as_deref().unwrap_or(PRESETS[0].0);
        let preset = PRESETS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(sky));
        let mut sky_picture = None;
        if preset.is_none() {
            if !sky.contains('.') {
                let names = PRESETS.map(|(name, _)| name).join(", ");
                let message = format!(
                    "`sky` is `{sky:.60}`, and must be one of {names}, or a picture beside this file"
                );
                return Err(Error::invalid(message).in_file(path));
            }
            let (folder, _) = path.rsplit_once('/').unwrap_or_default();
            sky_picture = Some(
                AssetPath::new(&format!("{folder}/{sky}")).map_err(|error| error.in_file(path))?,
            );
        }
        let mut weather = preset.unwrap_or(&PRESETS[0]).1;
        if let Some(sun) = &file.sun {
            let direction = within("sun.direction", sun.direction, -360.0..=360.0)?;
            weather.sun_yaw = direction.map_or(weather.sun_yaw, |direction| 180.0 - direction);
            weather.sun_pitch =
                within("sun.height", sun.height, 5.0..=90.0)?.unwrap_or(weather.sun_pitch);
        }
        weather.fog = within("fog", file.fog, 0.0..=100.0)?.unwrap_or(weather.fog);
        Ok(Self {
            title: file.title,
            laps: file.laps,
            music: file.music,
            scale: within("scale", file.scale, 0.001..=1000.0)?.unwrap_or(1.0),
            weather,
            has_sun: file.sun.is_some(),
            sky_picture,
            notes,
        })
    }
}
