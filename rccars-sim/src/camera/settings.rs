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
        // The compiled form of the file stores a slider's position without its range, so the retail
        // range is assumed.
        let real = |file: &SliderReader, key, last, [low, high]: [f32; 2], retail| {
            let ranged = |slider: Slider| match slider.real_range {
                Some(_) => slider,
                None => Slider::new(1, last, slider.raw).with_real_range(low, high),
            };
            file.get(key)
                .map(ranged)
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
            swing: real(file, "CDT_AngleUp", 100, [10.0, 80.0], 29.09),
            swing_rate: real(file, "CDT_AngleUpSpeed", 100, [10.0, 90.0], 29.39),
            swing_tilt: real(file, "CDT_AngleUp_DIR_ADD", 100, [0.0, 20.0], 13.13),
            swing_tilt_rate: real(file, "CDT_AngleUp_SPEED_DIR_ADD", 1000, [0.01, 10.0], 1.51),
        }
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;

    use super::*;

    #[test]
    fn positions_without_a_range_are_read_on_the_retail_ones() {
        let read = |positions: [i32; 4]| {
            let keys =
                ["", "Speed", "_DIR_ADD", "_SPEED_DIR_ADD"].map(|end| format!("CDT_AngleUp{end}"));
            let group: rccars_formats::slider::Sliders = keys.into_iter().zip(positions).collect();
            let files = MemorySource::new()
                .with("Settings/Camera.crs", group.to_compiled().unwrap())
                .unwrap();
            let read = CameraSettings::load(&Install::from_source(files), &mut Warnings::new());
            [
                read.swing,
                read.swing_rate,
                read.swing_tilt,
                read.swing_tilt_rate,
            ]
            .map(|value| (value * 100.0).round() / 100.0)
        };
        assert_eq!(read([28, 25, 66, 151]), [29.09, 29.39, 13.13, 1.51]);
        assert_eq!(read([100, 100, 100, 1000]), [80.0, 90.0, 20.0, 10.0]);
    }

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
