//! A track from a modder's glTF file, as the files that the engine reads.

mod course;
mod faces;
mod ground;
mod opponents;
mod pictures;
mod props;
mod resets;
mod roles;
mod scene;
mod settings;
mod signs;
mod sky;
mod surface;
#[cfg(test)]
mod tests;
mod water;

use std::collections::BTreeSet;
use std::sync::Arc;

use rccars_formats::catalog::{TrackId, TrackInfo};
use rccars_formats::script::Script;
use rccars_formats::{AssetPath, Install, Result};
use xxhash_rust::xxh3::Xxh3;

pub(crate) use self::course::LAP_LENGTHS;
pub(crate) use self::props::installed_props;
pub(crate) use self::resets::THICKNESS as RESET_THICKNESS;
pub(crate) use self::roles::is_way_round;
pub(crate) use self::roles::plain_name;
pub(crate) use self::scene::BACKS;
use self::settings::Settings;

pub(crate) use self::surface::material_name;
use crate::generate::{Job, Registry};
use crate::import::GltfFile;

/// The textures of what a track is given unasked, such as its hoops, start with this.
pub(crate) const GIVEN_TEXTURES: &str = "added_";

/// The notes of compiling `track`: what the modder may not have meant. Any other track has none.
pub fn track_notes(install: &Install, track: &TrackId) -> Vec<String> {
    let notes = install.read(&notes_path(track)).unwrap_or_default();
    String::from_utf8_lossy(&notes)
        .lines()
        .map(str::to_owned)
        .collect()
}

fn notes_path(track: &TrackId) -> String {
    format!("Notes/tracks/{track}.txt")
}

/// A glTF file in a mod's `tracks` folder.
#[derive(Debug)]
pub(crate) struct AddedTrack {
    pub(crate) id: TrackId,
    /// The files of the mod, and this one's place among them.
    files: Install,
    path: AssetPath,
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
            files: files.clone(),
            path: path.clone(),
        })
    }

    /// The files of the mod that the track is made from, or would be if they were there.
    pub(crate) fn sources(&self) -> BTreeSet<AssetPath> {
        let mut sources = BTreeSet::from([self.path.clone()]);
        sources.extend(AssetPath::new(&self.settings_path()));
        sources.extend(
            self.settings()
                .ok()
                .and_then(|settings| settings.sky_picture),
        );
        sources.extend(
            GltfFile::open(&self.files, &self.path)
                .iter()
                .flat_map(GltfFile::references),
        );
        sources
    }

    /// The name of the piece of music that its settings ask for.
    pub(crate) fn music(&self) -> Option<String> {
        self.settings().ok()?.music
    }

    /// The notes on its settings, which take no compiling.
    pub(crate) fn settings_notes(&self) -> Result<Vec<rccars_formats::Error>> {
        Ok(self.settings()?.notes)
    }

    /// Offers all of the track's files.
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

        let picture_key = || track.recipe(|track, job| track.key(job, job.is_draft().into()));
        let scenes = [
            id.scene_path(),
            format!("RCCarsDB/{}.sb", props::scene_name(id)),
            notes_path(id),
        ];
        registry.files_by_content(scenes, picture_key(), track.recipe(scene::compile));
        let textures = [track.map_texture(), TrackInfo::new(id).picture_texture(0)];
        registry.files_by_content(
            textures.map(|name| format!("Textures.1/{name}.csi")),
            picture_key(),
            track.recipe(pictures::take),
        );
        registry.files_by_content(
            opponents::paths(id),
            track.recipe(opponents::key),
            track.recipe(opponents::record),
        );
    }

    fn recipe<T>(
        self: &Arc<Self>,
        make: fn(&Self, &Job) -> Result<T>,
    ) -> impl Fn(&Job) -> Result<T> + use<T> {
        let track = Arc::clone(self);
        move |job| make(&track, job).map_err(|error| error.in_file(&track.path))
    }

    /// A hash of `seed` and of all that the scene is made from.
    fn key(&self, job: &Job, seed: u64) -> Result<u64> {
        let mut hasher = Xxh3::with_seed(seed);
        hasher.update(self.path.as_str().as_bytes());
        let file = GltfFile::open(&self.files, &self.path)?;
        file.hash(&mut hasher);
        let settings = self.settings()?;
        hasher.update(
            &self
                .files
                .read_optional(&self.settings_path())?
                .unwrap_or_default(),
        );
        if let Some(sky) = settings.sky_picture {
            hasher.update(&self.files.read(sky.as_str())?);
        }
        if file
            .node_names()
            .any(|name| name.to_lowercase().contains("prop"))
        {
            hasher.update(&job.install().read(props::INSTALLED).unwrap_or_default());
        }
        Ok(hasher.digest())
    }

    fn settings_path(&self) -> String {
        let (stem, _) = self.path.as_str().rsplit_once('.').unwrap_or_default();
        format!("{stem}.toml")
    }

    fn settings(&self) -> Result<Settings> {
        Settings::read(&self.files, &self.settings_path())
    }

    fn map_texture(&self) -> String {
        format!("map_{}", self.id)
    }

    /// It is read whenever the game starts, so it needs no compiling and never fails.
    fn description(&self) -> Result<Vec<u8>> {
        let settings = self.settings().ok();
        let text = |text: &str| text.replace('"', "'").replace(char::is_control, " ");
        let mut script = Script::default();
        let section = script.section_mut("Track");
        let mut title = self.path.stem().replace('_', " ");
        if let Some(initial) = title.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        section
            .set("Title", text(&title))
            .set("Map", self.map_texture());
        if let Some(Settings {
            title, laps, music, ..
        }) = settings
        {
            if let Some(title) = title {
                section.set("Title", text(&title));
            }
            if let Some(laps) = laps {
                section.set("Laps", laps as i32);
            }
            if let Some(music) = music {
                section.set("Music", text(&music));
            }
        }
        script.to_bytes()
    }
}
