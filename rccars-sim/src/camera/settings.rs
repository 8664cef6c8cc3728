//! `Settings/Camera.ini`.

use rccars_formats::slider::{Slider, SliderReader};
use rccars_formats::{Install, MemorySource, Warnings};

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

/// The retail values.
impl Default for CameraSettings {
    fn default() -> Self {
        Self::load(
            &Install::from_source(MemorySource::new()),
            &mut Warnings::new(),
        )
    }
}

impl CameraSettings {
    pub(crate) fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let file = &mut SliderReader::open(install, "Camera", warnings);
        // The compiled form of the file has positions without the range that they map to.
        let real = |file: &SliderReader, key, retail| {
            let slider = file.get(key).filter(|slider| slider.real_range.is_some());
            slider
                .map(Slider::real)
                .filter(|value| (0.0..=1e4).contains(value))
                .unwrap_or(retail)
        };
        Self {
            distance: file.remap("defDistXZ", 30, 0.5, 1.5),
            height: file.remap("defDistY", 30, 0.1, 1.0),
            height_rate: file.remap("accDistY", 33, 0.1, 2.0),
            angle_rate: file.remap("accAlpha", 50, 0.0, 200.0),
            tilt: file.remap("VisTurn", 70, -30.0, 30.0),
            swing: real(file, "CDT_AngleUp", 29.09),
            swing_rate: real(file, "CDT_AngleUpSpeed", 29.39),
            swing_tilt: real(file, "CDT_AngleUp_DIR_ADD", 13.13),
            swing_tilt_rate: real(file, "CDT_AngleUp_SPEED_DIR_ADD", 1.51),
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
