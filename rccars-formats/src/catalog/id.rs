//! The name of a track.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::TrackSlot;

/// The scenes of `RCCarsDB` that are no tracks.
const SHARED_SCENES: [&str; 8] = [
    "aichars",
    "car",
    "cockpit",
    "interface",
    "people",
    "racetextures",
    "roadcar",
    "stone",
];

/// Any track, by the bare name of its scene in lower case. The retail ones sort first, in
/// championship order, and all others follow by name.
///
/// ```
/// use rccars_formats::catalog::{TrackId, TrackSlot};
///
/// assert_eq!(TrackId::new("RCCarsDB/Beach_1.sb"), Some(TrackSlot::FIRST.into()));
/// assert_eq!(TrackId::new("Attic").unwrap().scene_path(), "RCCarsDB/attic.sb");
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TrackId(Name);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Name {
    Retail(TrackSlot),
    Added(Arc<str>),
}

impl TrackId {
    /// The track whose scene is given bare (`beach_1`) or as a path, in any letter case. `None` if
    /// the name is empty, is longer than the 255 bytes of a file's name, or has a control character.
    pub fn new(scene: &str) -> Option<Self> {
        if let Some(slot) = TrackSlot::from_name(scene) {
            return Some(slot.into());
        }
        let file = scene.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        let name = file.strip_suffix(".sb").unwrap_or(&file);
        let is_usable = (1..=255).contains(&name.len()) && !name.contains(char::is_control);
        is_usable.then(|| Self(Name::Added(name.into())))
    }

    /// The bare name, such as `beach_1`.
    pub fn name(&self) -> &str {
        match &self.0 {
            Name::Retail(slot) => slot.name(),
            Name::Added(name) => name,
        }
    }

    /// Its place in the retail game, unless it is an added track.
    pub fn slot(&self) -> Option<TrackSlot> {
        match self.0 {
            Name::Retail(slot) => Some(slot),
            Name::Added(_) => None,
        }
    }

    /// Whether the game has a scene of this name, so that no added track can have it.
    pub fn is_reserved(&self) -> bool {
        self.slot().is_some() || SHARED_SCENES.contains(&self.name())
    }

    /// The scene's path, such as `RCCarsDB/beach_1.sb`.
    pub fn scene_path(&self) -> String {
        format!("RCCarsDB/{}.sb", self.name())
    }
}

impl From<TrackSlot> for TrackId {
    fn from(slot: TrackSlot) -> Self {
        Self(Name::Retail(slot))
    }
}

impl PartialEq<TrackSlot> for TrackId {
    fn eq(&self, slot: &TrackSlot) -> bool {
        self.slot() == Some(*slot)
    }
}

impl Display for TrackId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for TrackId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
