//! Mods: opening one, telling what it holds, and laying it over an install.

mod archive;
mod declaration;
mod layer;
mod layout;
mod lone_file;
mod manifest;
mod parcel;
mod partial;
mod review;
#[cfg(test)]
mod tests;
mod translation;

use std::collections::BTreeSet;
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};

use rccars_formats::catalog::TrackId;
use rccars_formats::{AssetPath, Error, Install, MemorySource, Result};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use self::layer::Layer;
use self::layout::Kind;
pub use self::manifest::{Contents, Manifest};
pub use self::parcel::{Addition, Parcel};
pub use self::review::{Review, Usage};
use crate::added_car::AddedCar;
use crate::added_track::AddedTrack;
use crate::generate::{Generation, Registry};

/// `install` with the mods at `paths` laid over it in order, so that a later mod's file wins.
///
/// # Errors
/// If a mod cannot be [opened](Mod::open).
pub fn with_mods(install: Install, paths: &[PathBuf], generation: &Generation) -> Result<Install> {
    paths.iter().try_fold(install, |install, path| {
        Mod::open(path)?.lay_over(install, generation)
    })
}

/// Whether links lead from `file` to outside `folder`.
fn links_outside(folder: &Path, file: &Path) -> bool {
    let real = folder
        .canonicalize()
        .and_then(|folder| Ok((folder, file.canonicalize()?)));
    real.is_ok_and(|(folder, file)| !file.starts_with(folder))
}

/// A mod whose files have been listed. Nothing in it is compiled or converted until it is read from
/// an install. Open it again to see files that have been added since.
#[derive(Clone, Debug)]
pub struct Mod {
    path: PathBuf,
    /// The mod's own files, under their paths inside it.
    files: Install,
    /// The files and folders on the disk that it is read from, or would be if they were there.
    watched: Vec<PathBuf>,
    manifest: Manifest,
}

impl Mod {
    /// The simulation reads from no other folder. The hashes in players' saves depend on this list
    /// and its order.
    pub const RULE_FOLDERS: [&str; 6] = [
        "CarProfiles",
        "Profiles",
        "RCCarsDB",
        "Scripts",
        "Settings",
        "Splines",
    ];

    /// Opens a folder, a zip, or one `.glb` or `.gltf` file as a track or a car. One folder around the files
    /// of a folder or a zip is looked through.
    ///
    /// A zip is read in place and is not kept open. It may have 20,000 entries of up to 1 GiB each and
    /// 4 GiB in all. Above 512 MiB, it may not unpack to more than 100 times its size.
    ///
    /// # Errors
    /// If it cannot be listed or is over a limit.
    pub fn open(path: &Path) -> Result<Self> {
        let is_zip = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        let (files, watched) = if !path.is_file() {
            let list = |folder: &Path| Install::from_source(MemorySource::new()).with_mod(folder);
            let files = list(path)?;
            match layout::wrapping_folder(files.files()).map(|name| path.join(name)) {
                Some(inner) if inner.is_dir() => (list(&inner)?, vec![inner]),
                _ => (files, vec![path.to_owned()]),
            }
        } else if is_zip {
            (archive::open(path)?, vec![path.to_owned()])
        } else {
            lone_file::open(path)?
        };
        Ok(Self {
            path: path.to_owned(),
            manifest: Manifest::read(&files)
                .map(|(manifest, _)| manifest)
                .unwrap_or_default(),
            files,
            watched,
        })
    }

    /// Whether a file or a folder of this name has a meaning at the top of a mod.
    pub fn is_known_entry(name: &str) -> bool {
        name.eq_ignore_ascii_case(manifest::PATH) || layout::is_known_folder(name)
    }

    /// The folder or file that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where its files are on the disk: as [`path`](Self::path), but inside any wrapping folder.
    pub fn root(&self) -> &Path {
        &self.watched[0]
    }

    /// The name in its `mod.toml`, or else that of its folder or file.
    pub fn name(&self) -> String {
        self.manifest.name.clone().unwrap_or_else(|| {
            let path = std::path::absolute(&self.path).unwrap_or_default();
            let name = if path.is_dir() {
                path.file_name()
            } else {
                path.file_stem()
            };
            name.unwrap_or_default().to_string_lossy().into_owned()
        })
    }

    /// What its `mod.toml` says. That is nothing if the file is absent or [faulty](Self::problems).
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// What it holds, going by the names of its files.
    pub fn contents(&self) -> Contents {
        Contents::of(self)
    }

    /// What each of its files does to the game in `install`, and what is wrong with it. Mods that lie
    /// over that game are disregarded, so this one may be among them.
    ///
    /// It compiles nothing and decodes no picture or sound, so it is quick and finds less than reading
    /// every file does.
    pub fn review(&self, install: &Install) -> Review {
        let mut review = Review::of(self, install);
        let linked = self
            .paths()
            .filter(|path| self.is_linked_from_outside(path));
        review.notes.extend(linked.map(|path| Error::invalid("it is a link to outside the mod, so it is neither zipped nor installed. Copy the file in").in_file(path)));
        review
    }

    /// Why each of its pictures that cannot be decoded gives way to the game's. It decodes them all.
    pub fn damaged_pictures(&self) -> Vec<Error> {
        let pictures = self
            .paths()
            .filter(|path| matches!(Kind::of(path), Kind::Picture(_)));
        let decode = |path: &AssetPath| {
            self.files
                .parse(path.as_str(), |file| layer::picture(file, path))
        };
        pictures.filter_map(|path| decode(path).err()).collect()
    }

    /// The errors and then the notes of its [`review`](Self::review).
    pub fn problems(&self, install: &Install) -> Vec<Error> {
        let review = self.review(install);
        [review.errors, review.notes].concat()
    }

    /// A hash of the names, sizes and dates that its files have on the disk now. It changes when one
    /// is saved, added or removed, unless that is an editor's own file such as a `.blend`.
    pub fn stamp(&self) -> u64 {
        // These are the limits to which a mod's folder is listed.
        const DEEPEST: usize = 9;
        const MOST_ENTRIES: usize = 200_000;
        let is_hidden = |entry: &walkdir::DirEntry| {
            entry.depth() > 0 && layout::is_junk(&entry.file_name().to_string_lossy())
        };
        let mut hasher = Xxh3::new();
        for path in &self.watched {
            let walk = WalkDir::new(path)
                .follow_links(true)
                .max_depth(DEEPEST)
                .sort_by_file_name();
            for entry in walk
                .into_iter()
                .filter_entry(|entry| !is_hidden(entry))
                .take(MOST_ENTRIES)
                .flatten()
            {
                if let Some(file) = entry.metadata().ok().filter(|file| file.is_file()) {
                    (entry.path(), file.len(), file.modified().ok()).hash(&mut hasher);
                }
            }
        }
        hasher.digest()
    }

    /// `install` with this mod over it. Its tracks and cars are compiled when they are first read.
    ///
    /// # Errors
    /// If the name of one of its files is of no use in the game's own folders.
    pub fn lay_over(&self, install: Install, generation: &Generation) -> Result<Install> {
        let layer = Layer::new(self, &install)?;
        let install = install.with_mod_source(layer, &self.path, self.files.listing_errors());
        let mut registry = Registry::default();
        for track in self.added_tracks() {
            track.register(&mut registry);
        }
        for car in self.added_cars() {
            car.register(&mut registry);
        }
        Ok(registry.lay_over(install, generation))
    }

    /// `install` with those files of this mod over it that tell whether it changes the retail rules.
    /// They are as the modder saved them, so reading them compiles nothing. A mod that only adds
    /// tracks and cars has none in the folders that the simulation reads.
    pub fn lay_rules_over(&self, install: Install) -> Install {
        install.with_source(Layer::of_rules(self))
    }

    /// Its own files as the modder saved them, under their paths inside it.
    pub fn files(&self) -> &Install {
        &self.files
    }

    /// The files that belong in its zip, which are all but an editor's own, other zips, and those
    /// that a link brings in from outside.
    pub fn shared_files(&self) -> impl Iterator<Item = &AssetPath> {
        self.paths()
            .filter(|path| path.extension() != "zip" && !self.is_linked_from_outside(path))
    }

    /// A stranger's folder may hold a link to the player's own files, which sharing must not pass on.
    fn is_linked_from_outside(&self, path: &AssetPath) -> bool {
        self.root().is_dir() && links_outside(self.root(), &path.below(self.root()))
    }

    /// Writes its [`shared_files`](Self::shared_files) as a zip. The same files give the same bytes.
    ///
    /// # Errors
    /// If a file cannot be read or written, or the zip would be over a limit.
    pub fn write_zip(&self, out: &mut dyn Write) -> Result<()> {
        archive::write(&self.files, &Vec::from_iter(self.shared_files()), out)
    }

    /// Its files, apart from those that editors and systems leave about.
    fn paths(&self) -> impl Iterator<Item = &AssetPath> {
        self.files
            .files()
            .filter(|path| !layout::is_junk(path.file_name()))
    }

    /// The glTF files in one of its folders.
    fn models_in(&self, folder: &str) -> impl Iterator<Item = &AssetPath> {
        self.files
            .list(folder)
            .filter(|path| layout::is_model(path))
    }

    /// The glTF files that lie in no folder, as when someone has zipped just a track.
    fn loose_models(&self) -> impl Iterator<Item = &AssetPath> {
        self.paths()
            .filter(|path| layout::is_model(path) && path.top_folder().is_none())
    }

    fn added_tracks(&self) -> impl Iterator<Item = AddedTrack> {
        let models = self.loose_models().chain(self.models_in("tracks"));
        models.filter_map(|path| AddedTrack::new(&self.files, path))
    }

    fn added_cars(&self) -> impl Iterator<Item = AddedCar> {
        self.models_in("cars")
            .filter_map(|path| AddedCar::new(&self.files, path))
    }

    /// The tracks that it adds, from glTF files and as scenes.
    fn track_ids(&self) -> BTreeSet<TrackId> {
        let scenes = self.paths().filter_map(|path| match Kind::of(path) {
            Kind::AddedScene(id) => Some(id),
            _ => None,
        });
        self.added_tracks()
            .map(|track| track.id)
            .chain(scenes)
            .collect()
    }
}
