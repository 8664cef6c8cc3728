//! The positions that an install's settings give.

use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use crate::draw::Rect;
use crate::ui::Screen;

/// The size of a cockpit on a quarter of the screen, over that of a whole one.
const QUARTER_SCALE: f32 = 0.68;
/// Where the lower of two views starts, in units: row 245 of 480.
const LOWER_VIEW: f32 = 306.25;

/// How much of the screen a seat has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Portion {
    Whole,
    Half { is_lower: bool },
    Quarter { is_lower: bool },
}

impl Portion {
    pub(super) fn of(seat: usize, seats: usize) -> Self {
        match seats {
            0 | 1 => Self::Whole,
            2 => Self::Half {
                is_lower: seat == 1,
            },
            _ => Self::Quarter { is_lower: seat > 1 },
        }
    }

    /// The screen that a cockpit in `viewport` is laid out on.
    pub(super) fn screen(self, whole: Screen, viewport: Rect) -> Screen {
        match self {
            Self::Whole => whole,
            Self::Half { .. } => whole.within(viewport, 1.0),
            Self::Quarter { .. } => whole.within(viewport, QUARTER_SCALE),
        }
    }
}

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
    /// The middle of the left bracket beside the arrow.
    pub(super) bracket: [f32; 2],
    pub(super) map: [f32; 2],
    /// From the left edge to the place and the gaps.
    pub(super) margin: f32,
    /// The middle of the banner at the finish.
    pub(super) banner_y: f32,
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
            margin: 16.0,
            banner_y: 525.0,
        }
    }

    /// The layout for a part of the screen, measured from the top of its view. The positions for
    /// two players are the original's, and a quarter of the screen uses them too.
    pub(super) fn of(&self, portion: Portion) -> Self {
        let is_lower = match portion {
            Portion::Whole => return self.clone(),
            Portion::Half { is_lower } | Portion::Quarter { is_lower } => is_lower,
        };
        let either = |upper: f32, lower: f32| if is_lower { lower - LOWER_VIEW } else { upper };
        let lowered = |[x, y]: [f32; 2], drop: f32| [x, either(y, y + drop)];
        let message_drop = match portion {
            Portion::Whole | Portion::Half { .. } => 0.0,
            // A quarter is narrower, and the corners would be in the way.
            Portion::Quarter { .. } => 90.0,
        };
        Self {
            place: [if is_lower { -5.0 } else { -8.0 }, either(-26.0, 303.0)],
            lap_label: lowered(self.lap_label, 323.0),
            lap_number: lowered(self.lap_number, 325.0),
            map: lowered(self.map, 322.0),
            lap_time_top: either(2.0, 318.0),
            message_y: either(61.0, 380.0) + message_drop,
            margin: 8.0,
            banner_y: 555.0,
            ..self.clone()
        }
    }
}
