//! Checking one file.

use rccars_audio::Summary;
use rccars_formats::csi::{PixelFormat, Transparency};
use rccars_formats::document::{Document, Format};
use rccars_formats::{AssetPath, Install, Textures};

use super::scene::{self, SceneFacts};

/// The result of decoding one file. Each failure and note starts with the file's path.
pub(super) struct Decoded<'a> {
    pub(super) path: &'a AssetPath,
    /// `None` if there is no reader for it.
    pub(super) format: Option<&'static str>,
    pub(super) finding: Finding,
    pub(super) notes: Vec<String>,
    pub(super) failures: Vec<String>,
}

pub(super) enum Finding {
    Nothing,
    Texture(PixelFormat, Transparency),
    Scene(SceneFacts),
}

pub(super) fn file<'a>(install: &Install, textures: &Textures, path: &'a AssetPath) -> Decoded<'a> {
    let mut decoded = Decoded {
        path,
        format: None,
        finding: Finding::Nothing,
        notes: Vec::new(),
        failures: Vec::new(),
    };
    let Some(format) = Format::of(path) else {
        decoded.audio(install);
        return decoded;
    };
    decoded.format = Some(format.name());
    match install.parse(path.as_str(), |bytes| format.parse(bytes)) {
        Ok(Document::Texture(texture)) => {
            let end = texture.level_ranges().last().map_or(0, |level| level.end);
            if let Ok(size) = install.size(path.as_str())
                && size != end as u64
            {
                decoded.note(format!(
                    "has {size} bytes, but its last whole level ends at {end}"
                ));
            }
            decoded.finding = Finding::Texture(texture.format(), texture.decode().transparency())
        }
        Ok(Document::Scene(scene)) => {
            decoded.finding = Finding::Scene(scene::check(&scene, textures, &mut decoded))
        }
        Ok(document) => decoded.notes.extend(
            document
                .notes()
                .iter()
                .map(|note| format!("{path}, {note}")),
        ),
        Err(error) => decoded.failures.push(error.to_string()),
    }
    decoded
}

impl Decoded<'_> {
    /// Decodes the file if it is a sound or a piece of music.
    fn audio(&mut self, install: &Install) {
        let is_music = match &*self.path.extension().to_ascii_lowercase() {
            "mp3" | "ogg" | "oga" | "flac" => true,
            "wav" | "au" => false,
            _ => return,
        };
        self.format = Some(if is_music { "music" } else { "sound" });
        match install
            .read(self.path.as_str())
            .and_then(Summary::of)
            .map(|summary| summary.damage)
        {
            Ok(None) => {}
            // Stray bytes are common in MP3 files, and players pass over them.
            Ok(Some(damage)) if is_music => self.notes.push(damage.in_file(self.path).to_string()),
            Ok(Some(error)) | Err(error) => {
                self.failures.push(error.in_file(self.path).to_string())
            }
        }
    }

    pub(super) fn note(&mut self, message: impl std::fmt::Display) {
        self.notes.push(format!("{}: {message}", self.path));
    }

    pub(super) fn fail(&mut self, message: impl std::fmt::Display) {
        self.failures.push(format!("{}: {message}", self.path));
    }
}
