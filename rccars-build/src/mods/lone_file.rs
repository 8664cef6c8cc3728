//! One glTF file as a mod. The folder that it lies in may hold anything, so it is never listed.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use rccars_formats::command::MusicTrack;
use rccars_formats::{AssetPath, Error, FileReader, Install, Result, Source, read_at_most};

use crate::added_track::AddedTrack;

const FOLDER: &str = "tracks/";
/// In bytes, as for any loose file.
const LARGEST_FILE: u64 = 1 << 30;

/// A mod that has the file at `path` in `tracks/`, with those beside it that its track uses. With it
/// come the places on the disk of all that the track asks for, starting with `path`.
pub(super) fn open(path: &Path) -> Result<(Install, Vec<PathBuf>)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let own = AssetPath::new(&format!("{FOLDER}{}", name.replace([':', '\\'], "_")))?;
    if !matches!(own.extension(), "glb" | "gltf") {
        return Err(
            Error::invalid("a mod is a folder, a .zip, a .glb or a .gltf").in_file(path.display()),
        );
    }
    let mut files = Files(BTreeMap::from([(own.clone(), path.to_owned())]));
    let mut wanted = vec![path.to_owned()];
    // The first round finds the settings, and the second what those name.
    for _ in 0..2 {
        let track = AddedTrack::new(&Install::from_source(files.clone()), &own);
        for source in track
            .iter()
            .flat_map(|track| track.sources().into_iter().chain(pieces(track)))
        {
            let beside = source
                .as_str()
                .strip_prefix(FOLDER)
                .map(|relative| path.with_file_name(relative));
            wanted.extend(beside.clone());
            if let Some(beside) = beside.filter(|beside| beside.is_file()) {
                files.0.entry(source).or_insert(beside);
            }
        }
    }
    Ok((Install::from_source(files), wanted))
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
        .filter_map(|name| AssetPath::new(&format!("{FOLDER}{name}")).ok());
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
