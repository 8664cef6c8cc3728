//! The optional `NAME.toml` beside a track.

use rccars_formats::{AssetPath, Error, Result};
use rccars_sim::MAX_LAPS;
use serde::Deserialize;

use super::sky::{PRESETS, Weather};
use crate::model_file::ModelFile;
use crate::text_file::{self, in_range};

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
    pub(super) fn read(model: &ModelFile) -> Result<Self> {
        let path = model.settings_path();
        let (file, notes) = text_file::read_toml(&model.files, &path, &KEYS)?;
        Self::checked(file, notes, model).map_err(|error| error.in_file(path))
    }

    fn checked(file: File, notes: Vec<Error>, model: &ModelFile) -> Result<Self> {
        in_range(
            "laps",
            file.laps.map(|laps| laps as f32),
            1.0..=MAX_LAPS as f32,
        )?;
        let (mut weather, sky_picture) = sky(file.sky.as_deref(), model)?;
        if let Some(sun) = &file.sun {
            if let Some(direction) = in_range("sun.direction", sun.direction, -360.0..=360.0)? {
                weather.sun_yaw = 180.0 - direction;
            }
            weather.sun_pitch =
                in_range("sun.height", sun.height, 5.0..=90.0)?.unwrap_or(weather.sun_pitch);
        }
        weather.fog = in_range("fog", file.fog, 0.0..=100.0)?.unwrap_or(weather.fog);
        Ok(Self {
            title: file.title,
            laps: file.laps,
            music: file.music,
            scale: in_range("scale", file.scale, 0.001..=1000.0)?.unwrap_or(1.0),
            weather,
            has_sun: file.sun.is_some(),
            sky_picture,
            notes,
        })
    }
}

/// The weather that the `value` of the key `sky` stands for, and the picture if it names one.
fn sky(value: Option<&str>, model: &ModelFile) -> Result<(Weather, Option<AssetPath>)> {
    let (default_name, default) = PRESETS[0];
    let value = value.unwrap_or(default_name);
    if let Some(&(_, weather)) = PRESETS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(value))
    {
        return Ok((weather, None));
    }
    if !value.contains('.') {
        return Err(Error::invalid(format_args!(
            "`sky` is `{value:.60}`, and must be one of {}, or a picture beside this file",
            PRESETS.map(|(name, _)| name).join(", ")
        )));
    }
    Ok((default, Some(model.beside(value)?)))
}
