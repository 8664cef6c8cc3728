//! Compares what the libraries read from an install with a JSON file of known answers.
//!
//! `cargo run -p rcinfo --example expected -- <game folder> <expected.json>`
//!
//! The file is for an install that was made by other code than these readers, from values that it
//! lists. Each of its sections names things by key; the same shape is built here from the install,
//! and the two are compared value by value. Exits with 3 on any difference.

mod files;
mod scenes;
mod tracks;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, bail};
use rccars_formats::Install;
use serde_json::{Value, json};

/// How far a number may be off. Whole numbers are thereby exact.
const TOLERANCE: f64 = 0.001;

/// Keys that describe how the install was made, and are stored nowhere in it.
const NOT_IN_THE_FILES: [&str; 3] = ["options", "lap_length", "level_straight"];

/// Reads the thing called `key`. `expected` says where to sample it.
type Reader = fn(install: &Install, key: &str, expected: &Value) -> anyhow::Result<Value>;

fn reader_of(section: &str) -> Option<Reader> {
    Some(match section {
        "files" => files::file,
        "textures" => files::texture,
        "sliders" => files::sliders,
        "curves" => files::curve,
        "texts" => files::texts,
        "sounds" => files::sound,
        "recordings" => files::recording,
        "paths" => files::path,
        "scenes" => scenes::scene,
        "poses" => scenes::pose,
        "cars" => scenes::car,
        "tracks" => tracks::track,
        _ => return None,
    })
}

#[derive(Default)]
struct Tally {
    equal: usize,
    differences: usize,
}

impl Tally {
    fn compare(&mut self, place: &str, expected: &Value, found: &Value) {
        match (expected, found) {
            (Value::Object(expected), Value::Object(found)) => {
                let extra = found.keys().filter(|key| !expected.contains_key(*key));
                for key in expected
                    .keys()
                    .chain(extra)
                    .filter(|key| !NOT_IN_THE_FILES.contains(&key.as_str()))
                {
                    let absent = json!("<absent>");
                    let [expected, found] =
                        [expected, found].map(|object| object.get(key).unwrap_or(&absent));
                    self.compare(&format!("{place}.{key}"), expected, found);
                }
            }
            (Value::Array(expected), Value::Array(found)) if expected.len() == found.len() => {
                for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
                    self.compare(&format!("{place}[{index}]"), expected, found);
                }
            }
            _ if expected
                .as_f64()
                .zip(found.as_f64())
                .map_or(expected == found, |(a, b)| (a - b).abs() <= TOLERANCE) =>
            {
                self.equal += 1;
            }
            _ => self.differ(place, format!("expected {expected}, found {found}")),
        }
    }

    fn differ(&mut self, place: &str, how: String) {
        self.differences += 1;
        println!("{place}: {how}");
    }
}

/// The members of an object, or the items of an array under their indices.
fn members(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Object(object) => object
            .iter()
            .map(|(key, value)| (key.clone(), value))
            .collect(),
        Value::Array(array) => array
            .iter()
            .enumerate()
            .map(|(index, value)| (index.to_string(), value))
            .collect(),
        _ => Vec::new(),
    }
}

fn number(value: &Value) -> anyhow::Result<f32> {
    Ok(value
        .as_f64()
        .with_context(|| format!("{value} is no number"))? as f32)
}

fn text(value: &Value) -> anyhow::Result<&str> {
    value
        .as_str()
        .with_context(|| format!("{value} is no string"))
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [game, answers] = &arguments[..] else {
        bail!("usage: expected <game folder> <expected.json>")
    };
    let install = Install::open(game)?;
    let answers: Value = serde_json::from_slice(
        &std::fs::read(answers).with_context(|| answers.display().to_string())?,
    )?;

    let mut tally = Tally::default();
    tally.compare(
        "number of files",
        &json!(members(&answers["files"]).len()),
        &json!(install.files().count()),
    );
    for (section, things) in members(&answers)
        .into_iter()
        .filter(|(key, _)| !NOT_IN_THE_FILES.contains(&key.as_str()))
    {
        let read = reader_of(&section).with_context(|| format!("unknown section `{section}`"))?;
        for (key, expected) in members(things) {
            let place = format!("{section}.{key}");
            match read(&install, &key, expected) {
                Ok(found) => tally.compare(&place, expected, &found),
                Err(error) => tally.differ(&place, format!("{error:#}")),
            }
        }
    }
    println!(
        "{} values equal, {} differ; not compared: {}",
        tally.equal,
        tally.differences,
        NOT_IN_THE_FILES.join(", ")
    );
    Ok(ExitCode::from(if tally.differences == 0 { 0 } else { 3 }))
}
