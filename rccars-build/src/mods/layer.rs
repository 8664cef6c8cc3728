//! A mod's files under the game's names and in its formats, converted as they are read.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use rccars_formats::csi::{Image, Mips};
use rccars_formats::{AssetPath, Error, FileReader, Install, Result, Source};

use super::declaration::Declaration;
use super::layout::{self, Kind};
use super::{Mod, partial, translation};
use crate::added_track::AddedTrack;
use crate::{encode_texture, image_file};

/// A larger picture is made smaller, since not every GPU takes it. In pixels.
const LONGEST_SIDE: u32 = 4096;

#[derive(Clone)]
pub(super) struct Layer {
    files: Install,
    /// What the mod is laid over.
    base: Install,
    pub(super) entries: BTreeMap<AssetPath, Entry>,
}

/// The mod's file from which one of the game's files is read, and how it is converted.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) source: AssetPath,
    conversion: Conversion,
}

#[derive(Clone, PartialEq)]
enum Conversion {
    None,
    Picture,
    Sliders,
    Script,
    Translation,
    Generated(Vec<u8>),
}

impl Layer {
    pub(super) fn new(the_mod: &Mod, base: &Install) -> Result<Self> {
        // A .gltf at the top of a mod may keep its pictures in a folder `textures`. Those are not
        // meant to replace any of the game's.
        let loose_tracks = the_mod
            .loose_models()
            .filter(|path| path.extension() == "gltf");
        let loose_tracks = loose_tracks.filter_map(|path| AddedTrack::new(&the_mod.files, path));
        let used_by_tracks: BTreeSet<_> = loose_tracks.flat_map(|track| track.sources()).collect();
        let mut candidates = Vec::new();
        for path in the_mod
            .paths()
            .filter(|path| !used_by_tracks.contains(path))
        {
            if let Some((target, conversion)) = destination(path, base) {
                let entry = Entry {
                    source: path.clone(),
                    conversion,
                };
                // A name that is not Unicode would not survive the way through a string.
                let target = if target == path.as_str() {
                    path.clone()
                } else {
                    AssetPath::new(&target)?
                };
                candidates.push((target, entry));
            }
        }
        // Of two files for one name, the game's own folder wins, and then its own format.
        candidates.sort_by_key(|(target, entry)| {
            let is_in_place = target
                .top_folder()
                .is_none_or(|top| entry.source.is_in(top));
            (is_in_place, target.extension() == entry.source.extension())
        });
        let mut layer = Self {
            files: the_mod.files.clone(),
            base: base.clone(),
            entries: candidates.into_iter().collect(),
        };
        for path in the_mod.paths().filter(|path| Kind::of(path) == Kind::Lua) {
            for declaration in Declaration::all_in(&the_mod.files, path).unwrap_or_default() {
                layer.declare(&declaration, path);
            }
        }
        Ok(layer)
    }

    /// See [`Mod::lay_rules_over`].
    pub(super) fn of_rules(the_mod: &Mod) -> Self {
        let tracks = the_mod.track_ids();
        let is_added = |path: &AssetPath| {
            Kind::of(path) == Kind::Lua || tracks.iter().any(|id| layout::belongs_to(path, id))
        };
        let is_rule = |path: &AssetPath| Mod::RULE_FOLDERS.iter().any(|folder| path.is_in(folder));
        // The hashes in players' saves cover every file in those folders, so a mod's files there
        // are either all left out or all kept.
        let only_adds = the_mod.paths().all(|path| !is_rule(path) || is_added(path));
        let kept = the_mod
            .files
            .files()
            .filter(|path| !(only_adds && is_rule(path)));
        let entry = |path: &AssetPath| {
            (
                path.clone(),
                Entry {
                    source: path.clone(),
                    conversion: Conversion::None,
                },
            )
        };
        Self {
            files: the_mod.files.clone(),
            base: the_mod.files.clone(),
            entries: kept.map(entry).collect(),
        }
    }

    /// Adds the files that stand for a track's declaration in the script at `source`.
    fn declare(&mut self, declaration: &Declaration, source: &AssetPath) {
        for (alias, original) in declaration.aliases() {
            if let Ok(original) = AssetPath::new(&original)
                && let Some(entry) = self.entries.get(&original)
            {
                self.add_if_absent(&alias, entry.clone());
            }
        }
        if let Some((path, content)) = declaration.description() {
            let entry = Entry {
                source: source.clone(),
                conversion: Conversion::Generated(content),
            };
            self.add_if_absent(&path, entry);
        }
    }

    fn add_if_absent(&mut self, path: &str, entry: Entry) {
        if let Ok(path) = AssetPath::new(path) {
            self.entries.entry(path).or_insert(entry);
        }
    }

    fn entry(&self, path: &AssetPath) -> Result<&Entry> {
        self.entries.get(path).ok_or_else(|| Error::not_found(path))
    }
}

impl Entry {
    /// Its content, if that is generated and not read from a file of the mod.
    pub(super) fn generated(&self) -> Option<&[u8]> {
        if let Conversion::Generated(content) = &self.conversion {
            Some(content)
        } else {
            None
        }
    }
}

/// The path of the file of `game` that a mod's file at `target` replaces. Settings, curves and
/// sounds each have two formats, and either one replaces the other.
pub(super) fn replaced(target: &str, game: &Install) -> Option<String> {
    const TWIN_FORMATS: [[&str; 2]; 3] = [["ini", "crs"], ["bspl", "spl"], ["wav", "au"]];
    if game.contains(target) {
        return Some(target.to_owned());
    }
    let (name, extension) = target.rsplit_once('.')?;
    let extension = extension.to_ascii_lowercase();
    let twins = TWIN_FORMATS
        .iter()
        .find(|twins| twins.contains(&extension.as_str()))?;
    twins
        .iter()
        .map(|twin| format!("{name}.{twin}"))
        .find(|path| game.contains(path))
}

/// Where the game reads a file of a mod, unless only a compiler does.
pub(super) fn target(path: &AssetPath, base: &Install) -> Option<String> {
    destination(path, base).map(|(target, _)| target)
}

fn destination(path: &AssetPath, base: &Install) -> Option<(String, Conversion)> {
    Some(match Kind::of(path) {
        Kind::Manifest | Kind::ModelPart | Kind::Lua => return None,
        Kind::Picture(target) => (target, Conversion::Picture),
        Kind::Translation(target) => (target, Conversion::Translation),
        // Sounds need no conversion, as the engine tells their format from their content.
        Kind::Texture(target)
        | Kind::Sound(target)
        | Kind::Music(target)
        | Kind::LanguageFile(target) => (target, Conversion::None),
        Kind::GameMusic => {
            let namesake =
                Some(format!("Tracks/{}.mp3", path.stem())).filter(|path| base.contains(path));
            (
                namesake.unwrap_or_else(|| path.to_string()),
                Conversion::None,
            )
        }
        Kind::Sliders => (path.to_string(), Conversion::Sliders),
        Kind::Script => (path.to_string(), Conversion::Script),
        Kind::AddedScene(_) | Kind::Other => (path.to_string(), Conversion::None),
    })
}

impl Source for Layer {
    fn paths(&self) -> Vec<AssetPath> {
        self.entries.keys().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let Entry { source, conversion } = self.entry(path)?;
        match conversion {
            Conversion::None => self.files.read(source.as_str()),
            Conversion::Picture => self
                .files
                .parse(source.as_str(), |file| texture(file, source)),
            Conversion::Sliders => self.files.parse(source.as_str(), |file| {
                partial::sliders(file, &self.base, path)
            }),
            Conversion::Script => self.files.parse(source.as_str(), |file| {
                partial::script(file, &self.base, path)
            }),
            Conversion::Translation => translation::table(&self.files, source, &self.base),
            Conversion::Generated(content) => Ok(content.clone()),
        }
    }

    fn size(&self, path: &AssetPath) -> Result<u64> {
        match self.entry(path)? {
            Entry {
                source,
                conversion: Conversion::None,
            } => self.files.size(source.as_str()),
            _ => Ok(self.read(path)?.len() as u64),
        }
    }

    fn reader(&self, path: &AssetPath) -> Result<FileReader> {
        match self.entry(path)? {
            Entry {
                source,
                conversion: Conversion::None,
            } => self.files.reader(source.as_str()),
            _ => self.read(path).map(FileReader::from),
        }
    }
}

/// Decodes a picture. One that cannot be decoded counts as not found, and so gives way to the game's.
pub(super) fn picture(file: &[u8], source: &AssetPath) -> Result<Image> {
    image_file::decode(file, LONGEST_SIDE).map_err(|error| {
        let message = format!("{}. Save it again as PNG", error.message());
        Error::io(
            Path::new(source.as_str()),
            &io::Error::new(io::ErrorKind::NotFound, message),
        )
    })
}

/// A picture as a `.csi`.
fn texture(file: &[u8], source: &AssetPath) -> Result<Vec<u8>> {
    // The error is logged here, because the reader falls back to the game's picture and never sees
    // it.
    let image = picture(file, source).inspect_err(|error| log::warn!("a mod's {error}"))?;
    // The patches of a lightmap would run into each other in smaller levels.
    let is_lightmap = source.stem().to_ascii_lowercase().starts_with("lightmap");
    let mips = if is_lightmap { Mips::None } else { Mips::Full };
    Ok(encode_texture(&image, mips).to_bytes())
}
