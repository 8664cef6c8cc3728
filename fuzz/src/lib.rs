//! The bodies of the fuzz targets, each under its target's name.
//!
//! Each one reads any bytes, uses what it has read, and panics on a finding. It returns whether a
//! reader accepted the bytes, by which `examples/seed.rs` checks that no seed has gone stale.
//! Related readers share a target, and each of them gets every input. None opens a socket.

#[allow(dead_code)]
#[path = "../../rcserver/src/args.rs"]
mod args;
#[allow(dead_code)]
#[path = "../../rcserver/src/config/mod.rs"]
mod config;
#[path = "../../rccars-formats/tests/it/exercise.rs"]
mod exercise;
mod formats;
pub mod models;
mod mods;
mod online;
mod replay;

use std::sync::LazyLock;

use rccars_formats::Install;

pub use formats::{pack, recordings, scene, scripts, sound, tables, target_of, texture};
pub use mods::{gltf, mods};
pub use online::{invite, packets};
pub use replay::replay;

/// A small game, which makes each of its files once.
static GAME: LazyLock<Install> = LazyLock::new(rccars_demo::proving_ground);
