//! `sounds`: the channels, the sound files and the music, and what is wrong with them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use rayon::prelude::*;
use rccars_audio::{Bank, Jukebox, Summary};
use rccars_formats::command::MusicTrack;
use rccars_formats::scene::{self, Scene, SoundChannel, Typed};
use rccars_formats::{AssetPath, Install, Printable, Warnings};
use serde::Serialize;

use crate::report::{Name, Report, Status};

const FLAGS: [(u32, &str); 4] = [
    (scene::Sound::LOOP, "loops"),
    (scene::Sound::ONLY_IF_SILENT, "only if silent"),
    (scene::Sound::NO_RESTART, "no restart"),
    (scene::Sound::QUEUE, "waits"),
];

/// List the sound channels, sounds and music, and decode every file
///
/// Exits with 3 if a file is missing or damaged. The sounds that the retail game declares without a
/// file do not count.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo sounds\n  rcinfo demo sounds --mod my-mod --json")]
pub(crate) struct Args {}

#[derive(Debug, Default, Serialize)]
pub(super) struct Sounds {
    channels: Vec<Channel>,
    files: Vec<File>,
    music: Vec<File>,
    /// Declared without a file, as in the retail game.
    known_absent: Vec<String>,
    problems: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Channel {
    scene: Name,
    name: Name,
    /// In metres; `far` is 0 for a channel without a position.
    near: f32,
    far: f32,
    sounds: Vec<Sound>,
}

#[derive(Debug, Serialize)]
struct Sound {
    name: String,
    flags: u32,
    fade_in_ms: u32,
    tail_ms: u32,
}

#[derive(Debug, Default, Serialize)]
struct File {
    path: String,
    channels: usize,
    rate: u32,
    seconds: f64,
    /// Of a sound, in dB.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<f32>,
    /// Of a piece of music.
    #[serde(skip_serializing_if = "Option::is_none")]
    style: Option<i32>,
}

pub(super) fn run(install: &Install, warnings: &mut Warnings) -> Sounds {
    let bank = Bank::open(install, warnings);
    let mut report = Sounds::default();
    report.add_channels(install);
    report.find_missing(&bank);
    let sounds = install
        .list("Sound")
        .filter(|path| matches!(path.extension(), "wav" | "au"));
    let sounds = sounds.map(|path| File {
        path: path.to_string(),
        level: Some(bank.level(path.stem())),
        ..File::default()
    });
    report.files = decode(install, sounds.collect(), &mut report.problems);
    let pieces = MusicTrack::list(install, warnings);
    let pieces = pieces.iter().map(|piece| File {
        path: Jukebox::path(piece),
        style: Some(piece.style),
        ..File::default()
    });
    report.music = decode(install, pieces.collect(), &mut report.problems);
    report
}

impl Sounds {
    /// Adds the channels of every scene.
    fn add_channels(&mut self, install: &Install) {
        let scenes: Vec<_> = install
            .files()
            .filter(|path| path.extension() == "sb")
            .collect();
        let read = |path: &&AssetPath| {
            install
                .parse(path.as_str(), Scene::parse)
                .map(|scene| channels_of(path, &scene))
        };
        for result in scenes.par_iter().map(read).collect::<Vec<_>>() {
            match result {
                Ok(found) => self.channels.extend(found),
                Err(error) => self.problems.push(error.to_string()),
            }
        }
    }

    /// Lists, once each, the sounds that a channel names and that have no file.
    fn find_missing(&mut self, bank: &Bank) {
        let mut declared = BTreeMap::new();
        for channel in &self.channels {
            for sound in &channel.sounds {
                declared.insert(sound.name.to_ascii_lowercase(), (&sound.name, channel));
            }
        }
        for (name, channel) in declared.into_values() {
            if bank.path(name).is_some() {
                continue;
            }
            if Bank::is_known_absent(name) {
                self.known_absent.push(name.clone());
            } else {
                self.problems.push(format!(
                    "Sound/{name}.wav is missing; the channel `{}` of {} lists it",
                    channel.name, channel.scene
                ));
            }
        }
    }
}

/// Decodes `files` in parallel, and returns those that can be read with their format and length filled in.
fn decode(install: &Install, files: Vec<File>, problems: &mut Vec<String>) -> Vec<File> {
    let summaries: Vec<_> = files
        .par_iter()
        .map(|file| install.read(&file.path).and_then(Summary::of))
        .collect();
    let mut decoded = Vec::new();
    for (file, summary) in files.into_iter().zip(summaries) {
        match summary {
            Ok(summary) => {
                if let Some(damage) = &summary.damage {
                    problems.push(damage.clone().in_file(&file.path).to_string());
                }
                decoded.push(File {
                    channels: summary.channels,
                    rate: summary.rate,
                    seconds: summary.seconds(),
                    ..file
                });
            }
            Err(error) => problems.push(error.in_file(&file.path).to_string()),
        }
    }
    decoded
}

fn channels_of(path: &AssetPath, scene: &Scene) -> Vec<Channel> {
    let sound = |sound: Typed<'_, scene::Sound>| Sound {
        name: sound.name().into(),
        flags: sound.node.flags(),
        fade_in_ms: sound.fade_in_ms,
        tail_ms: sound.tail_ms,
    };
    let channel = |channel: Typed<'_, SoundChannel>| Channel {
        scene: path.as_str().into(),
        name: channel.name().into(),
        near: channel.near,
        far: channel.far,
        sounds: channel.node.all().map(sound).collect(),
    };
    scene
        .root
        .walk()
        .filter_map(Typed::new)
        .map(channel)
        .collect()
}

impl Display for Sounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for channels in self.channels.chunk_by(|a, b| a.scene == b.scene) {
            writeln!(f, "Channels of {}:", channels[0].scene)?;
            for channel in channels {
                channel.fmt(f)?;
            }
        }
        for (title, files) in [
            ("Sounds", &self.files),
            ("Music, in the order of playing", &self.music),
        ] {
            writeln!(f, "{title}:")?;
            for file in files {
                file.fmt(f)?;
            }
        }
        if !self.known_absent.is_empty() {
            writeln!(
                f,
                "Without a file, as in the retail game: {}",
                Printable(self.known_absent.join(", "))
            )?;
        }
        writeln!(
            f,
            "{} channels, {} sounds, {} pieces of music; {} missing or damaged",
            self.channels.len(),
            self.files.len(),
            self.music.len(),
            self.problems.len()
        )?;
        for problem in &self.problems {
            writeln!(f, "  {}", Printable(problem))?;
        }
        Ok(())
    }
}

impl Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.far > 0.0 {
            writeln!(
                f,
                "  {} (near {} m, far {} m)",
                self.name, self.near, self.far
            )?;
        } else {
            writeln!(f, "  {}", self.name)?;
        }
        for (index, sound) in self.sounds.iter().enumerate() {
            let flags = FLAGS
                .iter()
                .filter(|(bit, _)| sound.flags & bit != 0)
                .map(|(_, word)| word.to_string());
            let times = [("fade-in", sound.fade_in_ms), ("tail", sound.tail_ms)]
                .into_iter()
                .filter(|&(_, time)| time > 0);
            let notes: Vec<_> = flags
                .chain(times.map(|(word, time)| format!("{word} {time} ms")))
                .collect();
            writeln!(
                f,
                "{}",
                format!(
                    "    {index:>2} {:<20} {}",
                    Printable(&sound.name),
                    notes.join(", ")
                )
                .trim_end()
            )?;
        }
        Ok(())
    }
}

impl Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "  {:<32} {:>7.2} s  {} x {} Hz",
            Printable(&self.path),
            self.seconds,
            self.channels,
            self.rate
        )?;
        // Adding zero turns -0 into 0.
        if let Some(level) = &self.level {
            write!(f, "  {:>3} dB", level + 0.0)?;
        }
        if let Some(style) = &self.style {
            write!(f, "  style {style}")?;
        }
        writeln!(f)
    }
}

impl Report for Sounds {
    fn status(&self) -> Status {
        if self.problems.is_empty() {
            Status::Success
        } else {
            Status::CheckFailed
        }
    }
}
