//! All that a track has besides its scene.

use std::fmt::Display;

use super::{TrackId, TrackSlot};
use crate::script::Script;
use crate::{Install, Warnings};

/// The title of the first slot among the game's texts.
const TITLE_TEXTS: u32 = 40_000;
/// Menus draw a title in every frame, so a longer one is cut. In characters.
const LONGEST_TITLE: usize = 64;

/// The game fixes each slot's map: the texel step for a metre along X, then the texel of the origin.
const SLOT_MAPS: [[f32; 4]; 10] = [
    [1.5077, 2.0881, 216.138, 307.066],
    [1.4848, -1.8953, 285.126, 213.656],
    [-1.9047, -1.4350, 283.909, 179.057],
    [0.5583, -2.3726, 261.783, 283.176],
    [1.0742, 2.7172, 224.194, 248.974],
    [1.8248, -1.4697, 250.019, 226.633],
    [1.5950, -1.8126, 250.418, 196.683],
    [3.1648, -0.0455, 241.448, 259.678],
    [0.7445, -2.6495, 265.358, 234.597],
    [-1.8743, 1.3614, 234.348, 224.769],
];

/// The description of a track. A table holds those of the ten slots, and an added track has its
/// own in `Scripts/NAME_track.ini`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackInfo {
    /// Which track it is.
    pub id: TrackId,
    /// What players call it, where the game's texts lack [`title_text_id`](Self::title_text_id).
    pub title: String,
    /// The title's id among the game's texts.
    pub title_text_id: Option<u32>,
    /// Without a map, programs draw one from the route.
    pub map: Option<TrackMap>,
    /// The number of laps that its maker suggests.
    pub laps: Option<u32>,
    /// The bare name of the piece of music that its races start with.
    pub music: Option<String>,
    /// The script that lists its opponents and the player's start among them, such as `ailayouts`.
    pub line_up_script: String,
    /// Its section of that script, such as `AIRace1`.
    pub line_up_section: String,
    /// What the names of its menu pictures start with.
    picture_prefix: String,
}

/// A picture of a track from above.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackMap {
    /// The texture's bare name.
    pub texture: String,
    /// Where the ground lies on it. `None` is the projection [fitting](MapProjection::fitting) the route.
    pub projection: Option<MapProjection>,
}

/// From the ground to a map, which counts as [`SIDE`](Self::SIDE) texels square whatever its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapProjection {
    /// The step in texels, right and down, for a metre along X. Z is a quarter turn clockwise from it.
    pub step: [f32; 2],
    /// The texel of the world's origin.
    pub origin: [f32; 2],
}

impl TrackInfo {
    /// Describes any track. What an added one leaves out or gets wrong has a default.
    pub fn load(install: &Install, id: &TrackId, warnings: &mut Warnings) -> Self {
        let mut info = Self::new(id);
        let name = format!("{id}_track");
        let path = format!("Scripts/{name}.ini");
        if id.slot().is_some() || !install.contains(&path) {
            return info;
        }

        let script = Script::load_or_empty(install, &name, warnings);
        let text = |key| {
            script
                .text("Track", key)
                .map(str::trim)
                .filter(|text| !text.is_empty())
        };
        if let Some(title) = text("Title") {
            info.title = title.chars().take(LONGEST_TITLE).collect();
        }
        if let Some(texture) = text("Map") {
            let pair = |key| {
                script
                    .floats::<2>("Track", key)
                    .filter(|pair| pair.iter().all(|part| part.is_finite()))
            };
            let projection = pair("MapStep").zip(pair("MapOrigin"));
            if projection.is_none() && (pair("MapStep").is_some() || pair("MapOrigin").is_some()) {
                warnings.warn(format_args!("{path}: `MapStep` and `MapOrigin` go together, with two numbers each; fitting the map to the route"));
            }
            info.map = Some(TrackMap {
                texture: texture.into(),
                projection: projection.map(|(step, origin)| MapProjection { step, origin }),
            });
        }
        info.laps = script
            .int("Track", "Laps")
            .and_then(|laps| laps.try_into().ok());
        info.music = text("Music").map(str::to_owned);
        info
    }

    /// The description that follows from the name alone, which for a retail slot is all of it.
    pub fn new(id: &TrackId) -> Self {
        if let Some(slot) = id.slot() {
            return slot.into();
        }
        let mut title = id.name().replace('_', " ");
        if let Some(initial) = title.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        Self {
            id: id.clone(),
            title,
            title_text_id: None,
            map: None,
            laps: None,
            music: None,
            line_up_script: format!("{id}_ai"),
            line_up_section: "AIRace1".into(),
            picture_prefix: format!("shot_{id}"),
        }
    }

    /// The texture of a menu picture: `suffix` is `0` to `4` for views, and `L` for the map.
    pub fn picture_texture(&self, suffix: impl Display) -> String {
        format!("{}_{suffix}", self.picture_prefix)
    }
}

impl From<TrackSlot> for TrackInfo {
    fn from(slot: TrackSlot) -> Self {
        Self {
            id: slot.into(),
            title: slot.english_name().into(),
            title_text_id: Some(TITLE_TEXTS + slot.index() as u32),
            map: Some(slot.into()),
            laps: None,
            music: None,
            line_up_script: "ailayouts".into(),
            line_up_section: format!("AIRace{}", slot.number()),
            picture_prefix: format!("shot_{}", slot.name().replace('_', "")),
        }
    }
}

impl From<TrackSlot> for TrackMap {
    fn from(slot: TrackSlot) -> Self {
        Self {
            texture: format!("trackmap_{}", slot.number()),
            projection: Some(slot.into()),
        }
    }
}

impl From<TrackSlot> for MapProjection {
    fn from(slot: TrackSlot) -> Self {
        let [right, down, u, v] = SLOT_MAPS[slot.index()];
        Self {
            step: [right, down],
            origin: [u, v],
        }
    }
}

impl MapProjection {
    /// The width and height of a map, in texels.
    pub const SIDE: f32 = 512.0;

    /// Centres these points (x, z) on a map, at the retail maps' scale if they fit at that.
    pub fn fitting(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        /// In texels to the metre.
        const USUAL_SCALE: f32 = 2.6;
        const MARGIN: f32 = 32.0;

        let mut least = [f32::MAX; 2];
        let mut most = [f32::MIN; 2];
        for point in points {
            least = [0, 1].map(|axis| least[axis].min(point[axis]));
            most = [0, 1].map(|axis| most[axis].max(point[axis]));
        }
        let extent = (most[0] - least[0]).max(most[1] - least[1]).max(1.0);
        let scale = USUAL_SCALE.min((Self::SIDE - 2.0 * MARGIN) / extent);
        Self {
            step: [scale, 0.0],
            origin: [0, 1].map(|axis| (Self::SIDE - (least[axis] + most[axis]) * scale) / 2.0),
        }
    }

    /// Where the ground point (`x`, `z`) lies on the map, in texels.
    pub fn texel(&self, x: f32, z: f32) -> [f32; 2] {
        let [right, down] = self.step;
        [
            right * x - down * z + self.origin[0],
            down * x + right * z + self.origin[1],
        ]
    }
}
