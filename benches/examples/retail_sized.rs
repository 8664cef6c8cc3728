//! Writes an install of the retail game's size as the Steam edition has it, for measuring programs.
//!
//! `cargo run --release -p rccars-benches --example retail_sized -- <folder>`

use std::fs;
use std::path::PathBuf;

use rccars_formats::{pack, write_atomically, write_atomically_with};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("usage: retail_sized <folder>")?,
    );
    let install = rccars_demo::retail_sized(1);
    let mut packed = Vec::new();
    for path in install.files() {
        if pack::FOLDERS.iter().any(|packed| path.is_in(packed)) {
            packed.push((path.clone(), install.size(path.as_str())?));
        } else {
            let target = path.below(&folder);
            fs::create_dir_all(target.parent().unwrap_or(&folder))?;
            write_atomically(&target, &install.read(path.as_str())?)?;
        }
    }
    write_atomically_with(&folder.join(pack::FILE_NAME), |out| {
        pack::write(out, &packed, |path| install.read(path.as_str()))
    })?;
    Ok(())
}
