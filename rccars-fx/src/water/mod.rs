//! All the water of a track: seas, foam, streams, pools, waterfalls, mist, breakers and splashes.

mod breakers;
mod mist;
mod outline;
mod sea;
mod sheets;
mod splashes;

use rccars_formats::scene::{PlacedMesh, Scene};
use rccars_physics::track::WaterMap;
use rccars_physics::{Track, Vec3};

use self::breakers::Breakers;
use self::mist::Mist;
use self::sea::SeaSurface;
use self::sheets::Sheets;
use self::splashes::Splashes;
use crate::draw::{Frame, View};
use crate::effects::SpriteSink;
use crate::loader::Loader;
use crate::math::Random;
use crate::viewer::{ViewContext, Viewers};

#[derive(Debug)]
pub(crate) struct Water {
    seas: Vec<SeaSurface>,
    sheets: Sheets,
    breakers: Option<Breakers>,
    splashes: Option<Splashes>,
    mist: Option<Mist>,
}

impl Water {
    /// `meshes` are those that `track` was made from, and `name` is the scene's.
    pub(crate) fn load(
        name: &str,
        scene: &Scene,
        meshes: &[PlacedMesh<'_>],
        track: &Track,
        loader: &mut Loader<'_>,
    ) -> Self {
        let map = WaterMap::new(loader.install, name, meshes);
        let seas = track.seas().iter().take(map.seas().len()).enumerate();
        Self {
            seas: seas
                .filter_map(|(number, sea)| {
                    SeaSurface::load(scene, meshes, &map, number, sea, loader)
                })
                .collect(),
            sheets: Sheets::load(
                scene,
                meshes,
                &map,
                track.main_sea().map(|sea| *sea.waves()),
                loader,
            ),
            breakers: track
                .main_sea()
                .and_then(|sea| Breakers::load(scene, *sea.waves(), loader)),
            splashes: Splashes::load(scene, loader),
            mist: Mist::load(scene, loader),
        }
    }

    pub(crate) fn clear(&mut self) {
        if let Some(breakers) = &mut self.breakers {
            breakers.clear();
        }
        if let Some(splashes) = &mut self.splashes {
            splashes.clear();
        }
    }

    /// `time` is that of the waves at the end of the tick, in seconds.
    pub(crate) fn tick(
        &mut self,
        track: &Track,
        time: f32,
        viewers: &Viewers,
        random: &mut Random,
    ) {
        if let Some(breakers) = &mut self.breakers {
            breakers.tick(track, time, viewers, random);
        }
        if let Some(splashes) = &mut self.splashes {
            splashes.tick(viewers, random);
        }
    }

    pub(crate) fn preload(&self, frame: &mut Frame) {
        frame.preload_textures(self.seas.iter().flat_map(|sea| sea.textures()));
        frame.preload_textures(self.mist.iter().flat_map(|mist| &mist.textures));
        for material in self
            .sheets
            .materials()
            .chain(self.breakers.as_ref().map(Breakers::material))
        {
            frame.preload(material);
        }
    }

    /// The sea's rim is see-through around `focus`.
    pub(crate) fn draw(&self, view: &mut View, context: &ViewContext, focus: Vec3) {
        for sea in &self.seas {
            sea.draw(view, context, focus);
        }
        self.sheets.draw(view, context);
        if let Some(breakers) = &self.breakers {
            breakers.draw(view, context);
        }
        if let Some(mist) = &self.mist {
            mist.draw(view, context);
        }
    }

    pub(crate) fn draw_particles(&self, sink: &mut SpriteSink<'_>) {
        if let Some(splashes) = &self.splashes {
            splashes.draw(sink);
        }
    }
}

/// The markers `<prefix>_1`, `<prefix>_2` and so on, up to the first that is missing.
fn numbered_markers(scene: &Scene, prefix: &str, limit: usize) -> Vec<Vec3> {
    (1..=limit)
        .map_while(|number| {
            Some(
                scene
                    .marker(&format!("{prefix}_{number}"))?
                    .transform
                    .position
                    .into(),
            )
        })
        .collect()
}

#[cfg(test)]
mod tests;
