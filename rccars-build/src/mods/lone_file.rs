//! One glTF file as a mod. It may lie in a folder such as Downloads, so that folder is never
//! listed.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use rccars_formats::command::MusicTrack;
use rccars_formats::{AssetPath, Error, FileReader, Install, Result, Source, read_at_most};

use crate::added_car::AddedCar;
use crate::added_track::{AddedTrack, defines_lap};
use crate::import::{GltfFile, Name};

const TRACKS: &str = "tracks/";
const CARS: &str = "cars/";
/// The only kinds of file that it can take from beside it, apart from music.
const EXTENSIONS: [&str; 7] = ["bin", "toml", "png", "jpg", "jpeg", "webp", "tga"];
/// In bytes, as for any loose file.
const LARGEST_FILE: u64 = 1 << 30;

/// The files of a mod whose one track or car is the file at `path`, with the files beside it that
/// it uses. Also returns the places on the disk to watch, which are `path` and then all that it
/// refers to.
pub(super) fn open(path: &Path) -> Result<(Install, Vec<PathBuf>)> {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .replace([':', '\\'], "_");
    let bare = AssetPath::new(&name)?;
    if !matches!(bare.extension(), "glb" | "gltf") {
        return Err(
            Error::invalid("a mod is a folder, a .zip, a .glb or a .gltf").in_file(path.display()),
        );
    }
    let alone = |own: &AssetPath| Files(BTreeMap::from([(own.clone(), path.to_owned())]));
    let is_car =
        GltfFile::open(&Install::from_source(alone(&bare)), &bare).is_ok_and(|file| is_car(&file));
    let folder = if is_car { CARS } else { TRACKS };
    let own = AssetPath::new(&format!("{folder}{name}"))?;

    let mut files = alone(&own);
    let mut wanted = vec![path.to_owned()];
    // The first round finds the settings, and the second what those name.
    for _ in 0..2 {
        let known = Install::from_source(files.clone());
        let sources = if is_car {
            AddedCar::new(&known, &own).map(|car| Vec::from_iter(car.sources()))
        } else {
            AddedTrack::new(&known, &own)
                .map(|track| track.sources().into_iter().chain(pieces(&track)).collect())
        };
        for source in sources.into_iter().flatten().filter(is_allowed_beside) {
            let Some(relative) = source.as_str().strip_prefix(folder) else {
                continue;
            };
            let beside = path.with_file_name(relative);
            if beside.is_file() && !super::links_outside(&path.with_file_name("."), &beside) {
                files.0.entry(source).or_insert(beside.clone());
            }
            wanted.push(beside);
        }
    }
    Ok((Install::from_source(files), wanted))
}

/// Whether `file` has wheels, and neither checkpoints nor a route.
fn is_car(file: &GltfFile) -> bool {
    let names = || file.node_names().map(Name::new);
    names().any(|name| name.key.contains("wheel")) && !names().any(|name| defines_lap(&name))
}

/// Whether a model may take the file at `path` from beside it. A stranger's model may lie among the
/// player's private files, so only some types are allowed, and no hidden files.
pub(super) fn is_allowed_beside(path: &AssetPath) -> bool {
    let is_hidden = path
        .as_str()
        .split('/')
        .any(|segment| segment.starts_with('.'));
    !is_hidden
        && EXTENSIONS
            .iter()
            .chain(&MusicTrack::EXTENSIONS)
            .any(|&known| known == path.extension())
}

/// The files that may hold the track's music.
fn pieces(track: &AddedTrack) -> Vec<AssetPath> {
    let Some(name) = track.music() else {
        return Vec::new();
    };
    let names = MusicTrack::EXTENSIONS.map(|extension| format!("{name}.{extension}"));
    let paths = names
        .iter()
        .chain([&name])
        .filter_map(|name| AssetPath::new(&format!("{TRACKS}{name}")).ok());
    paths
        .filter(|path| MusicTrack::EXTENSIONS.contains(&path.extension()))
        .collect()
}

#[derive(Clone)]
struct Files(BTreeMap<AssetPath, PathBuf>);

impl Files {
    fn on_disk(&self, path: &AssetPath) -> Result<&Path> {
        self.0
            .get(path)
            .map(PathBuf::as_path)
            .ok_or_else(|| Error::not_found(path))
    }
}

impl Source for Files {
    fn paths(&self) -> Vec<AssetPath> {
        self.0.keys().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        read_at_most(self.on_disk(path)?, LARGEST_FILE)
    }

    fn size(&self, path: &AssetPath) -> Result<u64> {
        let file = self.on_disk(path)?;
        Ok(file
            .metadata()
            .map_err(|cause| Error::io(file, &cause))?
            .len())
    }

    fn reader(&self, path: &AssetPath) -> Result<FileReader> {
        let file = self.on_disk(path)?;
        let content = File::open(file).map_err(|cause| Error::io(file, &cause))?;
        Ok(FileReader::new(content, self.size(path)?))
    }
}

#[cfg(test)]
mod tests {
    use crate::Mod;
    use crate::import::fixture::Gltf;

    fn shared(path: &std::path::Path) -> Vec<String> {
        Mod::open(path)
            .unwrap()
            .shared_files()
            .map(ToString::to_string)
            .collect()
    }

    #[test]
    fn a_file_with_wheels_and_no_way_round_is_a_car() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.gltf");
        let mut file = Gltf::new();
        for (name, expected) in [("Wheel.001", "cars/a.gltf"), ("cp_1", "tracks/a.gltf")] {
            file.empty(name, [0.0; 3]);
            std::fs::write(&path, file.to_bytes()).unwrap();
            assert_eq!(shared(&path), [expected]);
        }
    }

    #[test]
    fn it_takes_its_pictures_along_but_no_document_or_hidden_file() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = Gltf::new();
        for name in ["grass.png", "tax.pdf", ".secret.png"] {
            std::fs::write(folder.path().join(name), "x").unwrap();
            file.push("images", serde_json::json!({ "uri": name }));
        }
        let path = folder.path().join("a.gltf");
        std::fs::write(&path, file.to_bytes()).unwrap();
        assert_eq!(shared(&path), ["tracks/a.gltf", "tracks/grass.png"]);
    }

    #[cfg(unix)]
    #[test]
    fn no_link_brings_a_private_file_into_what_is_shared() {
        let [folder, private] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        std::fs::write(private.path().join("me.png"), "x").unwrap();
        std::os::unix::fs::symlink(private.path(), folder.path().join("photos")).unwrap();
        let mut file = Gltf::new();
        file.push("images", serde_json::json!({ "uri": "photos/me.png" }));
        let path = folder.path().join("a.gltf");
        std::fs::write(&path, file.to_bytes()).unwrap();
        assert_eq!(shared(&path), ["tracks/a.gltf"]);
        assert_eq!(shared(folder.path()), ["a.gltf"]);
    }
}
