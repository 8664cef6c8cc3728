//! The fixed lists that the game's code holds: ten track slots and three cars, with every name
//! that the data knows each by.

use std::fmt::{self, Display};

/// One of the ten places for a track. Slots order as the championship does.
///
/// ```
/// use rccars_formats::catalog::TrackSlot;
///
/// let camping = TrackSlot::from_name("RCCarsDB/Beach_2.sb").unwrap();
/// assert_eq!(camping.number(), 6);
/// assert_eq!(camping.map_texture(), "trackmap_6");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct TrackSlot(u8);

/// Scene, English name and folder of recordings, in championship order.
const TRACKS: [(&str, &str, &str); 10] = [
    ("beach_1", "Surf", "surf"),
    ("country_3", "Fishers", "fishers"),
    ("beach_3", "Fort", "Fort"),
    ("urban_2", "AAD base", "AAD"),
    ("country_2", "Mines", "Mines"),
    ("beach_2", "Camping", "Camping"),
    ("urban_1", "AWACS", "Avax"),
    ("country_1", "Rancho", "Rancho"),
    ("country_4", "Silo", "Silo"),
    ("beach_4", "War path", "Nuclear"),
];

impl TrackSlot {
    /// The slot of `beach_1`, where a championship starts.
    pub const FIRST: Self = Self(0);

    /// Every slot, in championship order.
    pub const ALL: [Self; 10] = {
        let mut all = [Self(0); 10];
        let mut index = 0;
        while index < all.len() {
            all[index] = Self(index as u8);
            index += 1;
        }
        all
    };

    /// The slot of a scene, given bare (`beach_1`) or as a path, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        let name = name.strip_suffix(".sb").unwrap_or(&name);
        Self::ALL.into_iter().find(|slot| slot.name() == name)
    }

    /// The slot with this [`number`](Self::number).
    pub fn from_number(number: usize) -> Option<Self> {
        Self::ALL.get(number.checked_sub(1)?).copied()
    }

    /// The place in the championship, from 0: the index into text ids and player files.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The place in the championship, from 1: the `n` of `AIRace<n>`, `Track<n>` and ghost files.
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    /// The scene's bare name, such as `beach_1`.
    pub const fn name(self) -> &'static str {
        TRACKS[self.index()].0
    }

    /// What the English retail game calls the track.
    pub const fn english_name(self) -> &'static str {
        TRACKS[self.index()].1
    }

    /// The text id of the name that players see.
    pub const fn title_text_id(self) -> u32 {
        40_000 + self.0 as u32
    }

    /// The scene's path, such as `RCCarsDB/beach_1.sb`.
    pub fn scene_path(self) -> String {
        format!("RCCarsDB/{}.sb", self.name())
    }

    /// The folder of the opponents' recordings, such as `CarProfiles/surf`.
    pub fn recordings_folder(self) -> String {
        format!("CarProfiles/{}", TRACKS[self.index()].2)
    }

    /// The texture of the cockpit's map.
    pub fn map_texture(self) -> String {
        format!("trackmap_{}", self.number())
    }

    /// Where the ground point (`x`, `z`) lies on the 512x512 [map](Self::map_texture), in texels.
    /// The game fixes each slot's turn and scale.
    pub fn map_position(self, x: f32, z: f32) -> [f32; 2] {
        /// By slot: the texel step for a metre along X, then the texel of the origin.
        const MAPS: [[f32; 4]; 10] = [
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
        let [a, b, u, v] = MAPS[self.index()];
        [a * x - b * z + u, b * x + a * z + v]
    }

    /// The texture of a menu picture: `suffix` is `0` to `4` for views, `L` for the map.
    pub fn picture_texture(self, suffix: impl Display) -> String {
        format!("shot_{}_{suffix}", self.name().replace('_', ""))
    }
}

impl Display for TrackSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for TrackSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One of the game's three cars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum CarModel {
    /// Car 1, sold as Road Rage RR.
    #[default]
    Overkill,
    /// Car 2, sold as Tornado Buggy TB.
    Buggy,
    /// Car 3, the six-wheeler, sold as Warhammer WH.
    Hummer,
}

impl CarModel {
    /// Every car, in the data's order.
    pub const ALL: [Self; 3] = [Self::Overkill, Self::Buggy, Self::Hummer];

    /// The car with this [`index`](Self::index).
    pub fn from_index(index: usize) -> Option<Self> {
        Self::ALL.get(index).copied()
    }

    /// The car with this [`number`](Self::number).
    pub fn from_number(number: usize) -> Option<Self> {
        Self::from_index(number.checked_sub(1)?)
    }

    /// The car called `2`, `Car2` or `Buggy`, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|car| {
            [
                &car.number().to_string(),
                car.model_name(),
                car.key_prefix(),
            ]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
        })
    }

    /// How recordings, scripts and player files number the car: 0 to 2.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// How file names number the car: 1 to 3.
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    /// The model in `Car.sb`, such as `Car1`.
    pub const fn model_name(self) -> &'static str {
        ["Car1", "Car2", "Car3"][self.index()]
    }

    /// The name of the engine curve and of the scripts' constant, such as `OVERKILL`.
    pub const fn curve_name(self) -> &'static str {
        ["OVERKILL", "BUGGY", "HUMMER"][self.index()]
    }

    /// What the car's keys in settings start with, such as `Overkill`.
    pub const fn key_prefix(self) -> &'static str {
        ["Overkill", "Buggy", "Hummer"][self.index()]
    }

    /// What the names of the car's recordings start with, such as `over`.
    pub const fn recording_prefix(self) -> &'static str {
        ["over", "buggy", "hummer"][self.index()]
    }

    /// What the English retail game calls the car.
    pub const fn english_name(self) -> &'static str {
        ["Road Rage RR", "Tornado Buggy TB", "Warhammer WH"][self.index()]
    }
}

impl Display for CarModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key_prefix())
    }
}
