//! A track from a modder's glTF file, as the files that the engine reads.

mod course;
mod faces;
mod ground;
mod lighting;
mod opponents;
mod pictures;
mod props;
mod resets;
mod roles;
mod scene;
mod scenery;
mod settings;
mod signs;
mod sky;
mod surface;
#[cfg(test)]
mod tests;
mod textures;
mod water;

use std::collections::BTreeSet;
use std::sync::Arc;

use rccars_formats::catalog::{TrackId, TrackInfo};
use rccars_formats::script::Script;
use rccars_formats::{AssetPath, Error, Install, Result};
use xxhash_rust::xxh3::Xxh3;

pub(crate) use self::course::LAP_LENGTHS;
pub(crate) use self::props::installed_props;
pub(crate) use self::resets::THICKNESS as RESET_THICKNESS;
pub(crate) use self::roles::{defines_lap, plain_name};
pub(crate) use self::scenery::BACKS;
use self::settings::Settings;

pub(crate) use self::surface::material_name;
use crate::diagnostics::read_notes;
use crate::generate::{Job, Registry, texture_path};
use crate::model_file::ModelFile;
use crate::text_file::for_script;

/// The prefix of the textures of what the compiler adds to a track, such as its hoops.
pub(crate) const GENERATED_TEXTURE_PREFIX: &str = "added_";

/// The compiler's notes on `track`, about things that the modder may not have meant. Only a track
/// from a glTF file has any.
pub fn track_notes(install: &Install, track: &TrackId) -> Vec<String> {
    read_notes(install, &notes_path(track))
}

fn notes_path(track: &TrackId) -> String {
    format!("Notes/tracks/{track}.txt")
}

/// A glTF file in a mod's `tracks` folder.
#[derive(Debug)]
pub(crate) struct AddedTrack {
    pub(crate) id: TrackId,
    file: ModelFile,
}

impl AddedTrack {
    /// `None` if no track can have the file's name. A name that the game has taken gets `_mod`.
    pub(crate) fn new(files: &Install, path: &AssetPath) -> Option<Self> {
        // Scripts have no way to write a quotation mark.
        let name = path.stem().replace(['"', '.'], "_");
        let mut id = TrackId::new(name.trim())?;
        if id.is_reserved() {
            id = TrackId::new(&format!("{id}_mod"))?;
        }
        Some(Self {
            id,
            file: ModelFile::new(files, path),
        })
    }

    /// The files of the mod that the track is made from, or would be if they were there.
    pub(crate) fn sources(&self) -> BTreeSet<AssetPath> {
        let mut sources = self.file.sources();
        if let Ok(settings) = self.settings() {
            sources.extend(settings.sky_picture);
        }
        sources
    }

    /// The name of the piece of music that its settings ask for.
    pub(crate) fn music(&self) -> Option<String> {
        self.settings().ok()?.music
    }

    /// The notes on its settings. Finding them compiles nothing.
    pub(crate) fn settings_notes(&self) -> Result<Vec<Error>> {
        Ok(self.settings()?.notes)
    }

    /// Registers the recipes for all of the track's files.
    pub(crate) fn register(self, registry: &mut Registry) {
        let track = Arc::new(self);
        let id = &track.id;
        registry.file(
            format!("Scripts/{id}_track.ini"),
            track.recipe(|track, _| track.description()),
        );
        registry.file(
            format!("Settings/fog_{id}.ini"),
            track.recipe(|track, _| track.settings()?.weather.fog_sliders().to_text()),
        );
        registry.file(
            format!("Scripts/{id}_ai.ini"),
            track.recipe(opponents::line_up),
        );

        let scene_key = || track.recipe(|track, job| track.key(job, job.is_draft().into()));
        let scenes = [
            id.scene_path(),
            format!("RCCarsDB/{}.sb", props::scene_name(id)),
            notes_path(id),
        ];
        registry.files_by_content(scenes, scene_key(), track.recipe(scene::compile));
        let textures = [track.map_texture(), TrackInfo::new(id).picture_texture(0)];
        registry.files_by_content(
            textures.map(|name| texture_path(&name)),
            scene_key(),
            track.recipe(pictures::take),
        );
        registry.files_by_content(
            opponents::paths(id),
            track.recipe(opponents::key),
            track.recipe(opponents::record),
        );
    }

    /// `make` as a closure that owns the track, and whose errors name the track's file.
    fn recipe<T>(
        self: &Arc<Self>,
        make: fn(&Self, &Job) -> Result<T>,
    ) -> impl Fn(&Job) -> Result<T> + use<T> {
        let track = Arc::clone(self);
        move |job| make(&track, job).map_err(|error| error.in_file(&track.file.path))
    }

    /// A hash of `seed` and of all that the scene is made from.
    fn key(&self, job: &Job, seed: u64) -> Result<u64> {
        let ModelFile { files, path } = &self.file;
        let mut hasher = Xxh3::with_seed(seed);
        hasher.update(path.as_str().as_bytes());
        let gltf = self.file.open()?;
        gltf.hash(&mut hasher);
        let settings = self.settings()?;
        hasher.update(
            &files
                .read_optional(&self.file.settings_path())?
                .unwrap_or_default(),
        );
        if let Some(sky) = settings.sky_picture {
            hasher.update(&files.read(sky.as_str())?);
        }
        if gltf
            .node_names()
            .any(|name| name.to_lowercase().contains("prop"))
        {
            hasher.update(&job.install().read(props::INSTALLED).unwrap_or_default());
        }
        Ok(hasher.digest())
    }

    fn settings(&self) -> Result<Settings> {
        Settings::read(&self.file)
    }

    fn map_texture(&self) -> String {
        format!("map_{}", self.id)
    }

    /// The script with the track's title and map. The game reads it at every start, so it compiles
    /// nothing, and faulty settings are ignored.
    fn description(&self) -> Result<Vec<u8>> {
        let mut script = Script::default();
        let section = script.section_mut("Track");
        section
            .set("Title", for_script(&self.file.default_title(&['_'])))
            .set("Map", self.map_texture());
        if let Ok(settings) = self.settings() {
            if let Some(title) = settings.title {
                section.set("Title", for_script(&title));
            }
            if let Some(laps) = settings.laps {
                section.set("Laps", laps as i32);
            }
            if let Some(music) = settings.music {
                section.set("Music", for_script(&music));
            }
        }
        script.to_bytes()
    }
}
