//! Hashes the code that generated files depend on, so that the disk cache is never stale.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

/// The compiler, the writers that it uses, and the simulation that records the opponents. A published
/// crate has only its own, and there the version stands for the others.
const SOURCES: [&str; 4] = [
    "src",
    "../rccars-formats/src",
    "../rccars-physics/src",
    "../rccars-sim/src",
];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for folder in SOURCES
        .into_iter()
        .filter(|folder| Path::new(folder).is_dir())
    {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension() == Some("rs".as_ref()) {
                fs::read(path)?.hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=CONTENT_VERSION={:016x}", hasher.finish());
    Ok(())
}
