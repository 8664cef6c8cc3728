//! `Settings/Camera.ini`.

use rccars_formats::slider::{SliderReader, remap};
use rccars_formats::{Install, Warnings};

/// How the chase camera follows. Lengths are in metres and angles in degrees.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct CameraSettings {
    pub(super) distance: f32,
    pub(super) height: f32,
    pub(super) height_rate: f32,
    pub(super) angle_rate: f32,
    /// How far above the car the view points.
    pub(super) tilt: f32,
    /// How far the eye swings up when the track hides the car.
    pub(super) swing: f32,
    pub(super) swing_rate: f32,
    /// The further tilt at full swing.
    pub(super) swing_tilt: f32,
    pub(super) swing_tilt_rate: f32,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self::from_keys(|_, raw| raw, |_, value| value)
    }
}

impl CameraSettings {
    pub(crate) fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let file = SliderReader::open(install, "Camera", warnings);
        Self::from_keys(
            |key, retail| file.get(key).map_or(retail, |slider| slider.raw),
            |key, retail| {
                // The compiled form of the file has positions without the range that they map to.
                let slider = file.get(key).filter(|slider| slider.real_range.is_some());
                let value = slider.map(|slider| slider.real());
                value
                    .filter(|value| (0.0..=1e4).contains(value))
                    .unwrap_or(retail)
            },
        )
    }

    /// Each reader takes a key and its retail value.
    fn from_keys(raw: impl Fn(&str, i32) -> i32, real: impl Fn(&str, f32) -> f32) -> Self {
        Self {
            distance: remap(raw("defDistXZ", 30), 0.5, 1.5),
            height: remap(raw("defDistY", 30), 0.1, 1.0),
            height_rate: remap(raw("accDistY", 33), 0.1, 2.0),
            angle_rate: remap(raw("accAlpha", 50), 0.0, 200.0),
            tilt: remap(raw("VisTurn", 70), -30.0, 30.0),
            swing: real("CDT_AngleUp", 29.09),
            swing_rate: real("CDT_AngleUpSpeed", 29.39),
            swing_tilt: real("CDT_AngleUp_DIR_ADD", 13.13),
            swing_tilt_rate: real("CDT_AngleUp_SPEED_DIR_ADD", 1.51),
        }
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;

    use super::*;

    #[test]
    fn positions_are_clamped_but_float_readings_are_not() {
        let text = "Key \"defDistXZ\"\nValues 0 500 400\n\
                    Key \"CDT_AngleUp_SPEED_DIR_ADD\"\nValues 1 100 199\nMask float\nFValues 0 1";
        let files = MemorySource::new()
            .with("Settings/Camera.ini", text)
            .unwrap();
        let settings = CameraSettings::load(&Install::from_source(files), &mut Warnings::new());
        let expected = CameraSettings {
            distance: 1.5,
            swing_tilt_rate: 2.0,
            ..CameraSettings::default()
        };
        assert_eq!(settings, expected);
    }
}
