//! A mod's files under the game's names and in its formats, converted as they are read.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::{AssetPath, Error, FileReader, Install, Result, Source};

use super::declaration::Declaration;
use super::layout::{self, Kind};
use super::{Mod, partial, translation};
use crate::added_track::AddedTrack;
use crate::image_file;

/// A larger picture is made smaller, since not every GPU takes it. In pixels.
const LONGEST_SIDE: u32 = 4096;

#[derive(Clone)]
pub(super) struct Layer {
    files: Install,
    /// What the mod is laid over.
    base: Install,
    pub(super) entries: BTreeMap<AssetPath, Entry>,
}

/// How one of the game's files is had from one of the mod's.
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
    Made(Vec<u8>),
}

impl Layer {
    pub(super) fn new(of: &Mod, base: &Install) -> Result<Self> {
        // Such a file's pictures may lie in a folder `textures`, and are not meant to replace any.
        let loose_tracks = of.loose_models().filter(|path| path.extension() == "gltf");
        let loose_tracks = loose_tracks.filter_map(|path| AddedTrack::new(&of.files, path));
        let taken: std::collections::BTreeSet<_> =
            loose_tracks.flat_map(|track| track.sources()).collect();
        let mut candidates = Vec::new();
        for path in of.paths().filter(|path| !taken.contains(path)) {
            if let Some((target, conversion)) = destination(path, base) {
                let entry = Entry {
                    source: path.clone(),
                    conversion,
                };
                // Only the path itself keeps a name that is not Unicode.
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
            files: of.files.clone(),
            base: base.clone(),
            entries: candidates.into_iter().collect(),
        };
        for path in of.paths().filter(|path| Kind::of(path) == Kind::Lua) {
            for declaration in Declaration::all_in(&of.files, path).unwrap_or_default() {
                layer.declare(&declaration, path);
            }
        }
        Ok(layer)
    }

    /// See [`Mod::lay_rules_over`].
    pub(super) fn of_rules(of: &Mod) -> Self {
        let tracks = of.track_ids();
        let is_added = |path: &AssetPath| {
            Kind::of(path) == Kind::Lua || tracks.iter().any(|id| layout::belongs_to(path, id))
        };
        let is_rule = |path: &AssetPath| {
            let folders = [
                "CarProfiles",
                "Profiles",
                "RCCarsDB",
                "Scripts",
                "Settings",
                "Splines",
            ];
            folders.iter().any(|folder| path.is_in(folder))
        };
        // Stored hashes cover every file in those folders, so a mod is left out whole or not at all.
        let only_adds = of.paths().all(|path| !is_rule(path) || is_added(path));
        let kept = of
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
            files: of.files.clone(),
            base: of.files.clone(),
            entries: kept.map(entry).collect(),
        }
    }

    /// Adds the files that stand for a track's declaration in the script at `source`.
    fn declare(&mut self, declaration: &Declaration, source: &AssetPath) {
        let description = declaration.description().map(|(path, bytes)| {
            (
                path,
                Entry {
                    source: source.clone(),
                    conversion: Conversion::Made(bytes),
                },
            )
        });
        let aliases = declaration
            .aliases()
            .into_iter()
            .filter_map(|(alias, original)| {
                Some((
                    alias,
                    self.entries.get(&AssetPath::new(&original).ok()?)?.clone(),
                ))
            });
        for (path, entry) in Vec::from_iter(aliases.chain(description)) {
            if let Ok(path) = AssetPath::new(&path) {
                self.entries.entry(path).or_insert(entry);
            }
        }
    }

    fn entry(&self, path: &AssetPath) -> Result<&Entry> {
        self.entries.get(path).ok_or_else(|| Error::not_found(path))
    }
}

impl Entry {
    /// Its content, unless that comes from its source as the mod has it.
    pub(super) fn made(&self) -> Option<&[u8]> {
        if let Conversion::Made(content) = &self.conversion {
            Some(content)
        } else {
            None
        }
    }
}

/// The file of `game` at `target`, or the same thing in its other form.
pub(super) fn replaced(target: &str, game: &Install) -> Option<String> {
    const FORMS: [[&str; 2]; 3] = [["ini", "crs"], ["bspl", "spl"], ["wav", "au"]];
    let (name, extension) = target.rsplit_once('.').unwrap_or_default();
    let forms = FORMS
        .iter()
        .filter(|forms| forms.contains(&&*extension.to_ascii_lowercase()))
        .flatten();
    let others = forms.map(|extension| format!("{name}.{extension}"));
    std::iter::once(target.to_owned())
        .chain(others)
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
        // The content of a sound says what format it has.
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
            Conversion::Made(content) => Ok(content.clone()),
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
    // Whoever reads it gets the game's picture in its place, and never sees this error.
    let image = picture(file, source).inspect_err(|error| log::warn!("a mod's {error}"))?;
    let format = if image.has_alpha() {
        PixelFormat::ARGB8888
    } else {
        PixelFormat::RGB888
    };
    // The patches of a lightmap would run into each other in smaller levels.
    let is_lightmap = source.stem().to_ascii_lowercase().starts_with("lightmap");
    let mips = if is_lightmap { Mips::None } else { Mips::Full };
    Ok(Csi::encode(&image, format, mips).to_bytes())
}
