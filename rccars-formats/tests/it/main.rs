//! Tests of the public interface, a module per format.

mod catalog;
mod chunk;
mod csi;
mod document;
mod exercise;
mod font;
mod install;
mod listing;
mod mods;
mod pack;
mod player;
mod recording;
mod samples;
mod scene;
mod scene_file;
mod settings;
mod slips;
mod tables;
mod text;

use proptest::test_runner::{Config, RngSeed};
use rccars_formats::{Install, MemorySource};

/// Bytes from pairs of hexadecimal digits.
fn hex(text: &str) -> Vec<u8> {
    text.split_whitespace()
        .map(|pair| u8::from_str_radix(pair, 16).unwrap())
        .collect()
}

/// Property tests try the same cases on every run.
fn seeded() -> Config {
    Config {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn install_of<const N: usize>(files: [(&str, Vec<u8>); N]) -> Install {
    let mut source = MemorySource::new();
    for (path, bytes) in files {
        source.insert(path, bytes).unwrap();
    }
    Install::from_source(source)
}
