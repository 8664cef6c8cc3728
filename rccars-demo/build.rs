//! Hashes the recipes of the built-in game, so that the disk cache is never stale.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut hasher = DefaultHasher::new();
    for entry in WalkDir::new("src").sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            fs::read(path)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=CONTENT_VERSION={:016x}", hasher.finish());
    Ok(())
}
