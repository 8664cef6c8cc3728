//! The scenes that a race is loaded from.

use std::sync::Arc;

use rccars_formats::catalog::{TrackId, TrackSlot};
use rccars_formats::scene::Scene;
use rccars_formats::{Error, Install, Result};
use rccars_physics::CarParams;
use xxhash_rust::xxh3::xxh3_64;

/// A track's scene and the cars'. A race, its picture and its sound all load from these, and none
/// of them keeps the track's. They are large, so drop them once loading is done.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scenes {
    /// The track.
    pub track: Scene,
    /// The cars' models.
    pub cars: Arc<Scene>,
    pub(crate) id: TrackId,
    /// Where the track's scene is in the install.
    pub(crate) path: String,
    /// The XXH3 of that file, unless the scene comes from none.
    pub(crate) file_hash: Option<u64>,
}

impl Scenes {
    /// Reads the scenes for a `track`, which is named bare (`beach_1`) or by its path.
    ///
    /// # Errors
    /// If there is no such track, or its scene or the cars' is damaged.
    pub fn load(install: &Install, track: &str) -> Result<Self> {
        let candidates = [
            format!("RCCarsDB/{track}.sb"),
            format!("RCCarsDB/{track}"),
            track.to_owned(),
        ];
        let path = candidates.into_iter().find(|path| install.contains(path));
        let (path, id) = path
            .and_then(|path| TrackId::new(&path).map(|id| (path, id)))
            .ok_or_else(|| no_such_track(install, track))?;
        let (track, file_hash) = install.parse(&path, |bytes| {
            Ok((Scene::parse(bytes)?, Some(xxh3_64(bytes))))
        })?;
        Ok(Self {
            track,
            cars: Arc::new(install.parse(CarParams::SCENE, Scene::parse)?),
            id,
            path,
            file_hash,
        })
    }
}

/// Empty scenes, which go with [`Assets::from_parts`](crate::Assets::from_parts).
impl Default for Scenes {
    fn default() -> Self {
        Self {
            track: Scene::default(),
            cars: Arc::default(),
            id: TrackSlot::FIRST.into(),
            path: TrackSlot::FIRST.scene_path(),
            file_hash: None,
        }
    }
}

fn no_such_track(install: &Install, track: &str) -> Error {
    let names: Vec<_> = install.tracks().iter().map(TrackId::to_string).collect();
    let names = if names.is_empty() {
        "none".into()
    } else {
        names.join(", ")
    };
    Error::invalid(format_args!(
        "the install has no track `{track}`. Its tracks are: {names}"
    ))
}
