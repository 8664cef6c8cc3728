#![doc = include_str!("../README.md")]

pub mod antenna;
pub mod catalog;
pub mod chunk;
pub mod command;
pub mod csi;
pub mod curve;
pub mod document;
pub mod font;
pub mod options;
pub mod pack;
pub mod player;
pub mod recording;
pub mod scene;
pub mod script;
pub mod slider;
pub mod sound_table;
pub mod text;

mod atomic;
mod bytes;
mod disk;
mod error;
mod install;
mod lines;
mod notes;
mod path;
mod preview;
mod printable;
mod textures;
mod tree;
mod warnings;

pub use atomic::{write_atomically, write_atomically_with};
pub use disk::{install_containing, is_disk_path, read_at_most, scene_path_of};
pub use error::{Error, ErrorKind, Result};
pub use install::{Edition, FileReader, Install, MemorySource, Source};
pub use notes::Note;
pub use path::AssetPath;
pub use preview::{is_preview, mark_as_preview};
pub use printable::Printable;
pub use textures::{TextureQuality, Textures};
pub use warnings::Warnings;
