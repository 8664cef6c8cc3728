//! A track that is loaded once for several races.

use std::sync::Arc;

use rccars_formats::{Install, Result, Warnings};
use rccars_sim::{Assets, Race, RaceSetup, Scenes};

/// A track's scenes, and the assets made from them.
pub(crate) struct LoadedTrack<'a> {
    pub(crate) install: &'a Install,
    pub(crate) scenes: Scenes,
    pub(crate) assets: Arc<Assets>,
}

impl<'a> LoadedTrack<'a> {
    /// Loads a `track`, which is named bare or by its path.
    pub(crate) fn load(install: &'a Install, track: &str, warnings: &mut Warnings) -> Result<Self> {
        let scenes = Scenes::load(install, track)?;
        let assets = Arc::new(Assets::from_scenes(install, &scenes, warnings)?);
        Ok(Self {
            install,
            scenes,
            assets,
        })
    }

    /// The track's bare name.
    pub(crate) fn name(&self) -> &str {
        self.assets.id().name()
    }

    /// A new race on the track.
    pub(crate) fn race(&self, setup: &RaceSetup, warnings: &mut Warnings) -> Result<Race> {
        Race::on_track(
            self.install,
            &self.scenes,
            self.assets.clone(),
            setup,
            warnings,
        )
    }
}
