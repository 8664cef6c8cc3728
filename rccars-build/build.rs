//! Fingerprints the code that generates files, so that the disk cache is never stale. It serves
//! rccars-demo too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// The generators, the compiler and writers they use, and the simulation that records the opponents.
const SOURCES: [&str; 5] = [
    "src",
    "../rccars-build/src",
    "../rccars-formats/src",
    "../rccars-physics/src",
    "../rccars-sim/src",
];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for folder in SOURCES
        .map(Path::new)
        .into_iter()
        .filter(|folder| folder.is_dir())
    {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_folder(folder, &mut hasher)?;
    }
    println!("cargo::rustc-env=CONTENT_VERSION={:016x}", hasher.finish());
    Ok(())
}

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            fs::read(&path)?.hash(hasher);
        }
    }
    Ok(())
}
