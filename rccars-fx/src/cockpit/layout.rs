//! The positions that an install's settings give.

use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

/// In units of the 800 x 600 screen, unless stated.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) place: [f32; 2],
    pub(super) lap_label: [f32; 2],
    pub(super) lap_number: [f32; 2],
    pub(super) clock_top: f32,
    pub(super) lap_time_top: f32,
    /// How long a lap's time is shown, in seconds.
    pub(super) lap_time_life: f32,
    /// Where a gauge reads zero and full, in degrees clockwise from the top.
    pub(super) gauge_angles: [f32; 2],
    pub(super) message_y: f32,
    /// The middle of the left one.
    pub(super) bracket: [f32; 2],
    pub(super) map: [f32; 2],
}

impl Layout {
    pub(super) fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let mut time = SliderReader::open(install, "cockpit_time", warnings);
        let [clock_top, lap_time_top, lap_time_life] = [
            ("timeTotalPosY", 6.0),
            ("timeLapPosY", 43.0),
            ("timeLapBlinkInSec", 4.2),
        ]
        .map(|(key, default)| time.real(key, default));
        let mut map = SliderReader::open(install, "map", warnings);
        let map = [map.number("mapPosX_0", 620), map.number("mapPosY_0", 79)];
        let mut keys = SliderReader::open(install, "cockpit", warnings);
        Self {
            place: [keys.real("placePosX", 25.0), keys.real("placePosY", -20.0)],
            lap_label: [keys.real("lapPosX", 613.0), keys.real("lapPosY", -20.0)],
            lap_number: [
                keys.real("lapNumPosX", 725.0),
                keys.real("lapNumPosY", 24.0),
            ],
            clock_top,
            lap_time_top,
            lap_time_life,
            gauge_angles: [
                keys.real("indicatorAngMax", 127.0),
                keys.real("indicatorAngMin", -34.0),
            ],
            message_y: 300.0 + keys.real("msgOffsetY", -142.0),
            bracket: [
                keys.real("overtakingLeftPosX", 400.0) + keys.real("overtakingBRectOffsetX", -57.0),
                keys.real("overtakingLeftPosY", 530.0),
            ],
            map,
        }
    }
}
