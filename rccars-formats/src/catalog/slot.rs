//! The ten places for a track that the game's code holds, with every name that the data knows each by.

use std::fmt::{self, Display};

/// One of the ten places for a track. Slots order as the championship does.
///
/// ```
/// use rccars_formats::catalog::TrackSlot;
///
/// let camping = TrackSlot::from_name("RCCarsDB/Beach_2.sb").unwrap();
/// assert_eq!(camping.number(), 6);
/// assert_eq!(camping.english_name(), "Camping");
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

    /// The scene's path, such as `RCCarsDB/beach_1.sb`.
    pub fn scene_path(self) -> String {
        format!("RCCarsDB/{}.sb", self.name())
    }

    /// The folder of the opponents' recordings, such as `CarProfiles/surf`.
    pub fn recordings_folder(self) -> String {
        format!("CarProfiles/{}", TRACKS[self.index()].2)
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
