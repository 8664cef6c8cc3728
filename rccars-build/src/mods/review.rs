//! What each file of a mod does, and what is wrong with it, as far as that shows without compiling.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::Read;

use rccars_formats::catalog::{TrackId, TrackSlot};
use rccars_formats::document::Format;
use rccars_formats::scene::Scene;
use rccars_formats::sound_table::SoundTable;
use rccars_formats::{AssetPath, Edition, Error, ErrorKind, Install, Result};

use super::declaration::Declaration;
use super::layer::{self, Layer};
use super::layout::{self, Kind};
use super::manifest::Manifest;
use super::{Mod, partial, translation};

use crate::toml_file::nearest_name;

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

/// See [`Mod::review`].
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
    pub(super) fn of(of: &Mod, install: &Install) -> Self {
        let mut review = Self::default();
        let (errors, notes) = of
            .files
            .listing_errors()
            .iter()
            .cloned()
            .partition(|error| error.kind() == ErrorKind::Io);
        review.errors = errors;
        review.notes = notes;
        match Reviewer::new(of, install) {
            Ok(reviewer) => reviewer.fill(&mut review),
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
    of: &'a Mod,
    /// Without any mod.
    game: Install,
    layer: Layer,
    own_tracks: BTreeSet<TrackId>,
    /// Those of the game, of this mod and of others.
    all_tracks: BTreeSet<TrackId>,
    /// The game's pictures that are files, by their bare names in lower case.
    texture_files: BTreeMap<String, String>,
    // These take reading, and so wait until a file cannot be explained without them.
    model_parts: OnceCell<BTreeSet<AssetPath>>,
    own_declared: OnceCell<BTreeSet<String>>,
    game_declared: OnceCell<BTreeSet<String>>,
}

impl<'a> Reviewer<'a> {
    fn new(of: &'a Mod, install: &Install) -> Result<Self> {
        let game = install.without_mods();
        let own_tracks = of.track_ids();
        let slots = TrackSlot::ALL.map(TrackId::from);
        let mut texture_files = BTreeMap::new();
        for path in game.files().filter(|path| path.extension() == "csi") {
            texture_files
                .entry(path.stem().to_ascii_lowercase())
                .or_insert_with(|| path.to_string());
        }
        Ok(Self {
            of,
            layer: Layer::new(of, &game)?,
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

    fn fill(&self, review: &mut Review) {
        let mut tracks = BTreeSet::new();
        for track in self.of.added_tracks() {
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
        for car in self.of.added_cars() {
            let [errors, notes] = car.settings_problems();
            review.errors.extend(errors);
            review.notes.extend(notes);
        }
        let mut unused = 0;
        for path in self.of.paths() {
            let kind = Kind::of(path);
            let mut usage = self.usage(path, &kind);
            if usage == Usage::Unused && self.model_parts().contains(path) {
                usage = Usage::Adds;
            }
            if usage != Usage::Unused {
                review.add(self.inspect(path, &kind));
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

    fn missing_music(&self, track: &TrackId, name: &str) -> Option<Error> {
        let files = self.of.paths().chain(self.game.list("Tracks"));
        let pieces: Vec<_> = files
            .filter(|path| matches!(Kind::of(path), Kind::Music(_) | Kind::GameMusic))
            .collect();
        let wanted = name.trim().rsplit(['/', '\\']).next().unwrap_or_default();
        let is_wanted = |path: &&AssetPath| {
            [path.stem(), path.file_name()]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(wanted))
        };
        if pieces.iter().any(is_wanted) {
            return None;
        }
        let near = nearest_name(wanted, pieces.iter().map(|path| path.stem()));
        let advice = near.map_or("Put it in the folder `music`.".into(), did_you_mean);
        Some(Error::invalid(format_args!(
            "the track `{track}` asks for the music `{name:.60}`, which neither the mod nor the game has. {advice}"
        )))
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
        let has_scenes = || self.of.paths().any(|path| path.extension() == "sb");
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
                !self.own_tracks.is_empty() || self.of.paths().any(|path| path.extension() == "gm"),
            ),
            Kind::Lua => adds_if(
                Declaration::all_in(&self.of.files, path).is_ok_and(|tracks| !tracks.is_empty()),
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
                .get_or_init(|| declared_textures(&self.of.files, |_| true))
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
            let tracks = self.of.added_tracks().flat_map(|track| track.sources());
            tracks
                .chain(self.of.added_cars().flat_map(|car| car.sources()))
                .collect()
        })
    }

    /// The notes on the content of a file that is used.
    fn inspect(&self, path: &AssetPath, kind: &Kind) -> Result<Vec<Error>> {
        let files = &self.of.files;
        let start = || {
            let mut start = Vec::new();
            let read = files
                .reader(path.as_str())?
                .take(64)
                .read_to_end(&mut start);
            read.map(|_| start)
                .map_err(|cause| Error::invalid(cause).in_file(path))
        };
        let require = |is_sound: bool, fault: &str| {
            if is_sound {
                Ok(Vec::new())
            } else {
                Err(Error::invalid(fault).in_file(path))
            }
        };
        match kind {
            Kind::Manifest => Manifest::read(files).map(|(_, notes)| notes),
            Kind::Sliders => files.parse(path.as_str(), |file| {
                partial::slider_notes(file, &self.game, path)
            }),
            Kind::Script => files.parse(path.as_str(), |file| {
                partial::script_notes(file, &self.game, path)
            }),
            Kind::Translation(_) => translation::table(files, path, &self.game).map(|_| Vec::new()),
            Kind::Picture(_) => require(
                path.extension() == "tga"
                    || image::guess_format(&start()?).is_ok_and(|format| format.reading_enabled()),
                "it is no PNG, JPEG, TGA, WebP or DDS, so the game's picture is shown. Save it again as PNG",
            ),
            Kind::Sound(_) | Kind::Music(_) | Kind::GameMusic => require(
                may_be_audio(&start()?),
                "it is no WAV, Ogg Vorbis, FLAC or MP3, so it is not played. Save it again as one of those",
            ),
            Kind::Lua => {
                let tracks = Declaration::all_in(files, path)?;
                let absent = tracks
                    .iter()
                    .map(|track| track.level.scene_path())
                    .filter(|scene| !files.contains(scene));
                let absent =
                    absent.map(|scene| format!("it declares a track, but the mod has no {scene}"));
                let notes = absent.chain(Declaration::unread_in(files, path)?);
                Ok(notes
                    .map(|note| Error::invalid(note).in_file(path))
                    .collect())
            }
            Kind::ModelPart
            | Kind::Texture(_)
            | Kind::LanguageFile(_)
            | Kind::AddedScene(_)
            | Kind::Other => Ok(Vec::new()),
        }
    }

    /// What to do about an unused file, unless it is not meant for the game.
    fn advice(&self, path: &AssetPath, kind: &Kind) -> Option<String> {
        let target = layer::target(path, &self.game).unwrap_or_default();
        if let Some(winner) = self.winner(&target).filter(|&winner| winner != path) {
            return Some(format!("{winner} is read in its place."));
        }
        let siblings = |folder: &str| {
            let near = nearest_name(path.stem(), self.game.list(folder).map(AssetPath::stem));
            near.map(did_you_mean)
        };
        let top = path.top_folder().unwrap_or_default();
        Some(match kind {
            Kind::Picture(_) | Kind::Texture(_) => {
                let names = self
                    .texture_files
                    .keys()
                    .chain(self.game_declared())
                    .map(String::as_str);
                let name = texture_name(&target);
                let bare = path.stem().to_ascii_lowercase();
                let near = if self.texture_files.contains_key(&bare) {
                    Some(&*bare)
                } else {
                    nearest_name(&name, names)
                };
                near.map_or(
                    "`rcinfo GAME textures` lists the game's names.".into(),
                    did_you_mean,
                )
            }
            Kind::Sound(_) => {
                siblings("Sound").unwrap_or("`rcinfo GAME sounds` lists the game's names.".into())
            }
            Kind::GameMusic => "To add it to the list, move it to `music`.".into(),
            Kind::Lua => {
                "Scripts are never run, and only `rc.registerTrack` is read from them. To add a car, put it in `cars` as a .glb.".into()
            }
            Kind::Sliders | Kind::Script => {
                siblings(top).unwrap_or("The game has no file of this name.".into())
            }
            Kind::ModelPart if layout::is_document(path) => return None,
            Kind::ModelPart => {
                let wanted = self.model_parts().iter().filter(|part| {
                    part.extension() == path.extension() && !self.of.files.contains(part.as_str())
                });
                let near = nearest_name(path.file_name(), wanted.map(AssetPath::file_name));
                near.map_or(
                    "Tracks and cars are .glb or .gltf files, and none refers to it.".into(),
                    did_you_mean,
                )
            }
            Kind::Other => return self.misplaced(path),
            Kind::Manifest
            | Kind::Music(_)
            | Kind::Translation(_)
            | Kind::LanguageFile(_)
            | Kind::AddedScene(_) => return None,
        })
    }

    fn misplaced(&self, path: &AssetPath) -> Option<String> {
        let top = path.top_folder().unwrap_or_default();
        let is_picture = layout::PICTURES.contains(&path.extension());
        if is_picture
            && self
                .texture_files
                .contains_key(&path.stem().to_ascii_lowercase())
        {
            return Some("Move it to `textures`.".into());
        }
        if let Some(missed) = self
            .game
            .missed_by(path)
            .filter(|missed| missed.extension() != "csi" || path.extension() == "csi")
        {
            return Some(format!("The game reads {missed}."));
        }
        if top.is_empty() && (path.extension() == "toml" || path.key().starts_with("mod.toml")) {
            return Some(did_you_mean(super::manifest::PATH));
        }
        if layout::is_document(path) {
            return None;
        }
        Some(match (&*top.to_ascii_lowercase(), nearest_name(top, layout::FOLDERS)) {
            ("textures", _) if matches!(path.extension(), "hdr" | "exr") => "HDR pictures are not read. Save it as PNG or JPEG.".into(),
("textures", _) => "Save it as PNG, JPEG, TGA or WebP.".into(),
            ("sounds" | "music", _) => "Save it as WAV, Ogg Vorbis, FLAC or MP3.".into(),
            ("languages", _) => "A translation is a .po, a .toml or a .tbl.".into(),
            (_, Some(near)) if !near.eq_ignore_ascii_case(top) => format!("Did you mean the folder `{near}`?"),
            _ => "A mod's files go in `tracks`, `cars`, `textures`, `sounds`, `music`, `languages` or the game's own paths.".into(),
        })
    }
}

fn did_you_mean(name: impl Display) -> String {
    format!("Did you mean `{name}`?")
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

/// Whether a file that starts so may be one that the engine plays. An MP3 may start with padding.
fn may_be_audio(start: &[u8]) -> bool {
    if start.starts_with(b"OggS") {
        return !start.windows(8).any(|bytes| bytes == b"OpusHead");
    }
    let is_mp4 = start.get(4..8) == Some(b"ftyp");
    [&b"RIFF"[..], b"fLaC", b"ID3", b"\xFF", b"\0"]
        .iter()
        .any(|mark| start.starts_with(mark))
        && !is_mp4
}
