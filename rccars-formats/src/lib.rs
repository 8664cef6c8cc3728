//! Readers and writers for the files of RC Cars (Creat Studio, 2002).

pub mod catalog;
pub mod chunk;
pub mod pack;

mod atomic;
mod bytes;
mod error;
mod install;
mod path;
mod warnings;

pub use atomic::{write_atomically, write_atomically_with};
pub use error::{Error, ErrorKind, Result};
pub use install::{Edition, Install, MemorySource, Source};
pub use path::AssetPath;
pub use warnings::Warnings;
