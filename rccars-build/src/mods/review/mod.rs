//! What each file of a mod does, and what is wrong with it, as far as that shows without compiling.

mod advice;
mod content;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use rccars_formats::catalog::{TrackId, TrackSlot};
use rccars_formats::document::Format;
use rccars_formats::scene::Scene;
use rccars_formats::sound_table::SoundTable;
use rccars_formats::{AssetPath, Edition, Error, ErrorKind, Install, Result};

use super::Mod;
use super::declaration::Declaration;
use super::layer::{self, Layer};
use super::layout::{self, Kind};

/// Further unused files get no note, since finding a near name takes time.
const MOST_UNUSED: usize = 100;

/// What a file of a mod does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Usage {
    /// It takes the place of this file or picture of the game, or of some of its keys.
    Replaces(String),
    /// It is, or is part of, something that the game does not have.
    Adds,
    /// Nothing reads it.
    Unused,
}

/// What each file of a mod does, and what is wrong with it. [`Mod::review`] makes one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Review {
    /// The mod's files, by their paths inside it.
    pub files: Vec<(AssetPath, Usage)>,
    /// Files that cannot be read. The game does without them.
    pub errors: Vec<Error>,
    /// Files, lines and keys that are probably not what the modder meant.
    pub notes: Vec<Error>,
}

impl Review {
    pub(super) fn of(the_mod: &Mod, install: &Install) -> Self {
        let mut review = Self::default();
        let (errors, notes) = the_mod
            .files
            .listing_errors()
            .iter()
            .cloned()
            .partition(|error| error.kind() == ErrorKind::Io);
        review.errors = errors;
        review.notes = notes;
        match Reviewer::new(the_mod, install) {
            Ok(reviewer) => {
                reviewer.check_tracks_and_cars(&mut review);
                reviewer.check_files(&mut review);
            }
            Err(error) => review.errors.push(error),
        }
        review
    }

    fn add(&mut self, notes: Result<Vec<Error>>) {
        match notes {
            Ok(notes) => self.notes.extend(notes),
            Err(error) => self.errors.push(error),
        }
    }
}

struct Reviewer<'a> {
    the_mod: &'a Mod,
    /// The game without any mod.
    game: Install,
    layer: Layer,
    own_tracks: BTreeSet<TrackId>,
    /// The tracks of the game, of this mod and of other mods.
    all_tracks: BTreeSet<TrackId>,
    /// The game's pictures that are files, by their bare names in lower case.
    texture_files: BTreeMap<String, String>,
    // These need files to be read, so they are computed only when a file cannot be explained
    // without them.
    model_parts: OnceCell<BTreeSet<AssetPath>>,
    own_declared: OnceCell<BTreeSet<String>>,
    game_declared: OnceCell<BTreeSet<String>>,
}

impl<'a> Reviewer<'a> {
    fn new(the_mod: &'a Mod, install: &Install) -> Result<Self> {
        let game = install.without_mods();
        let own_tracks = the_mod.track_ids();
        let slots = TrackSlot::ALL.map(TrackId::from);
        let mut texture_files = BTreeMap::new();
        for path in game.files().filter(|path| path.extension() == "csi") {
            texture_files
                .entry(path.stem().to_ascii_lowercase())
                .or_insert_with(|| path.to_string());
        }
        Ok(Self {
            the_mod,
            layer: Layer::new(the_mod, &game)?,
            game,
            all_tracks: install
                .tracks()
                .into_iter()
                .chain(slots)
                .chain(own_tracks.clone())
                .collect(),
            own_tracks,
            texture_files,
            model_parts: OnceCell::new(),
            own_declared: OnceCell::new(),
            game_declared: OnceCell::new(),
        })
    }

    fn check_tracks_and_cars(&self, review: &mut Review) {
        let mut tracks = BTreeSet::new();
        for track in self.the_mod.added_tracks() {
            review.add(track.settings_notes());
            review.notes.extend(
                track
                    .music()
                    .and_then(|name| self.missing_music(&track.id, &name)),
            );
            if !tracks.insert(track.id.clone()) {
                let id = track.id;
                review.notes.push(Error::invalid(format_args!(
                    "two glTF files are both the track `{id}`. Remove or rename one"
                )));
            }
        }
        for car in self.the_mod.added_cars() {
            let (errors, notes) = car.settings_problems();
            review.errors.extend(errors);
            review.notes.extend(notes);
        }
    }

    fn check_files(&self, review: &mut Review) {
        let mut unused = 0;
        for path in self.the_mod.paths() {
            let kind = Kind::of(path);
            let mut usage = self.usage(path, &kind);
            if usage == Usage::Unused && self.model_parts().contains(path) {
                usage = Usage::Adds;
            }
            if usage != Usage::Unused {
                review.add(content::check(&self.the_mod.files, path, &kind, &self.game));
            } else if unused < MOST_UNUSED
                && let Some(advice) = self.advice(path, &kind)
            {
                unused += 1;
                review
                    .notes
                    .push(Error::invalid(format_args!("it is not used. {advice}")).in_file(path));
            }
            review.files.push((path.clone(), usage));
        }
    }

    fn usage(&self, path: &AssetPath, kind: &Kind) -> Usage {
        let adds_if = |is_read| if is_read { Usage::Adds } else { Usage::Unused };
        let target = layer::target(path, &self.game).unwrap_or_default();
        if !target.is_empty() && self.winner(&target) != Some(path) {
            return Usage::Unused;
        }
        if let Some(replaced) = layer::replaced(&target, &self.game) {
            return Usage::Replaces(replaced);
        }
        let is_declared = || {
            self.layer
                .entries
                .values()
                .filter(|entry| entry.source == *path)
                .count()
                > 1
        };
        let is_for_a_track = || {
            self.all_tracks
                .iter()
                .any(|id| path.key().contains(id.name()))
        };
        let has_scenes = || self.the_mod.paths().any(|path| path.extension() == "sb");
        match kind {
            Kind::Manifest
            | Kind::Music(_)
            | Kind::Translation(_)
            | Kind::LanguageFile(_)
            | Kind::AddedScene(_) => Usage::Adds,
            Kind::ModelPart => adds_if(layout::is_model(path)),
            Kind::Picture(_) | Kind::Texture(_) => match self.texture_usage(&target) {
                Usage::Unused => adds_if(is_declared()),
                usage => usage,
            },
            Kind::Sound(_) => {
                let table = self.game.parse("Sound/snd.dat", SoundTable::parse);
                adds_if(
                    has_scenes() || table.is_ok_and(|table| table.volume(path.stem()).is_some()),
                )
            }
            Kind::GameMusic => adds_if(
                !self.own_tracks.is_empty()
                    || self.the_mod.paths().any(|path| path.extension() == "gm"),
            ),
            Kind::Lua => adds_if(
                Declaration::all_in(&self.the_mod.files, path)
                    .is_ok_and(|tracks| !tracks.is_empty()),
            ),
            Kind::Sliders | Kind::Script => adds_if(is_for_a_track() || is_declared()),
            Kind::Other => {
                let is_in_place = path.top_folder().is_none_or(layout::is_known_folder);
                adds_if(
                    Format::of(path).is_some()
                        && is_in_place
                        && self.game.missed_by(path).is_none(),
                )
            }
        }
    }

    /// The mod's file that is read for `target`.
    fn winner(&self, target: &str) -> Option<&AssetPath> {
        Some(
            &self
                .layer
                .entries
                .get(&AssetPath::new(target).ok()?)?
                .source,
        )
    }

    fn texture_usage(&self, target: &str) -> Usage {
        let name = texture_name(target);
        let (track, bare) = name.rsplit_once('/').unwrap_or(("", &name));
        if track.is_empty()
            && let Some(file) = self.texture_files.get(bare)
        {
            return Usage::Replaces(file.clone());
        }
        // The menu pictures and the map of an added track have its name in theirs.
        let is_own = self.own_tracks.iter().any(|id| name.contains(id.name()));
        if is_own
            || self
                .own_declared
                .get_or_init(|| declared_textures(&self.the_mod.files, |_| true))
                .contains(&name)
        {
            return Usage::Adds;
        }
        // Looking into a track that is yet to be compiled would take too long.
        let is_compiled_later = TrackId::new(track).is_some_and(|id| {
            self.all_tracks.contains(&id)
                && (self.game.edition() == Edition::Generated
                    || !self.game.contains(&id.scene_path()))
        });
        if is_compiled_later || self.game_declared().contains(&name) {
            return Usage::Replaces(format!("the picture {name}"));
        }
        Usage::Unused
    }

    fn game_declared(&self) -> &BTreeSet<String> {
        let is_at_hand = |path: &AssetPath| {
            self.game.edition() != Edition::Generated || TrackSlot::from_name(path.stem()).is_none()
        };
        self.game_declared
            .get_or_init(|| declared_textures(&self.game, is_at_hand))
    }

    /// The files that the mod's tracks and cars are made from, or would be if they were there.
    fn model_parts(&self) -> &BTreeSet<AssetPath> {
        self.model_parts.get_or_init(|| {
            let tracks = self
                .the_mod
                .added_tracks()
                .flat_map(|track| track.sources());
            tracks
                .chain(self.the_mod.added_cars().flat_map(|car| car.sources()))
                .collect()
        })
    }
}

/// The name of the texture at `target` in lower case: `sand`, or `beach_1/sand` for one track.
fn texture_name(target: &str) -> String {
    let folders = if target.to_ascii_lowercase().starts_with("language/") {
        2
    } else {
        1
    };
    let name = target.splitn(folders + 1, '/').last().unwrap_or_default();
    name.trim_end_matches(".csi").to_ascii_lowercase()
}

/// The [names](texture_name) of the textures that some scenes among `files` declare.
fn declared_textures(files: &Install, is_wanted: impl Fn(&AssetPath) -> bool) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let paths = files
        .files()
        .filter(|path| path.extension() == "sb" && is_wanted(path));
    for scene in paths.filter_map(|path| files.parse(path.as_str(), Scene::parse).ok()) {
        names.extend(
            scene
                .textures()
                .map(|texture| texture.name().to_ascii_lowercase()),
        );
        for model in scene.models() {
            names.extend(model.textures().map(|texture| {
                format!("{}/{}", model.name(), texture.name()).to_ascii_lowercase()
            }));
        }
    }
    names
}
