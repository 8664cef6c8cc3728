//! What to tell a modder about a file that nothing reads, or a name that nothing has.

use std::fmt::Display;

use rccars_formats::catalog::TrackId;
use rccars_formats::{AssetPath, Error};

use super::{Reviewer, texture_name};
use crate::mods::layout::{self, Kind};
use crate::mods::{layer, manifest};
use crate::text_file::nearest_name;

impl Reviewer<'_> {
    /// What to do about an unused file, unless it is not meant for the game.
    pub(super) fn advice(&self, path: &AssetPath, kind: &Kind) -> Option<String> {
        let target = layer::target(path, &self.game).unwrap_or_default();
        if let Some(winner) = self.winner(&target).filter(|&winner| winner != path) {
            return Some(format!("{winner} is read in its place."));
        }
        let siblings = |folder: &str| {
            let near = nearest_name(path.stem(), self.game.list(folder).map(AssetPath::stem));
            near.map(did_you_mean)
        };
        let top = path.top_folder().unwrap_or_default();
        Some(match kind {
            Kind::Picture(_) | Kind::Texture(_) => {
                let names = self
                    .texture_files
                    .keys()
                    .chain(self.game_declared())
                    .map(String::as_str);
                let name = texture_name(&target);
                let bare = path.stem().to_ascii_lowercase();
                let near = if self.texture_files.contains_key(&bare) {
                    Some(&*bare)
                } else {
                    nearest_name(&name, names)
                };
                near.map_or(
                    "`rcinfo GAME textures` lists the game's names.".into(),
                    did_you_mean,
                )
            }
            Kind::Sound(_) => {
                siblings("Sound").unwrap_or("`rcinfo GAME sounds` lists the game's names.".into())
            }
            Kind::GameMusic => "To add it to the list, move it to `music`.".into(),
            Kind::Lua => {
                "Scripts are never run, and only `rc.registerTrack` is read from them. To add a car, put it in `cars` as a .glb.".into()
            }
            Kind::Sliders | Kind::Script => {
                siblings(top).unwrap_or("The game has no file of this name.".into())
            }
            Kind::ModelPart if layout::is_document(path) => return None,
            Kind::ModelPart => {
                let wanted = self.model_parts().iter().filter(|part| {
                    part.extension() == path.extension() && !self.the_mod.files.contains(part.as_str())
                });
                let near = nearest_name(path.file_name(), wanted.map(AssetPath::file_name));
                near.map_or(
                    "Tracks and cars are .glb or .gltf files, and none refers to it.".into(),
                    did_you_mean,
                )
            }
            Kind::Other => return self.misplaced(path),
            Kind::Manifest
            | Kind::Music(_)
            | Kind::Translation(_)
            | Kind::LanguageFile(_)
            | Kind::AddedScene(_) => return None,
        })
    }

    /// The advice for a file whose folder and type do not tell what it is meant to be.
    fn misplaced(&self, path: &AssetPath) -> Option<String> {
        let top = path.top_folder().unwrap_or_default();
        let is_picture = layout::PICTURES.contains(&path.extension());
        if is_picture
            && self
                .texture_files
                .contains_key(&path.stem().to_ascii_lowercase())
        {
            return Some("Move it to `textures`.".into());
        }
        if let Some(missed) = self
            .game
            .missed_by(path)
            .filter(|missed| missed.extension() != "csi" || path.extension() == "csi")
        {
            return Some(format!("The game reads {missed}."));
        }
        if top.is_empty() && (path.extension() == "toml" || path.key().starts_with("mod.toml")) {
            return Some(did_you_mean(manifest::PATH));
        }
        if layout::is_document(path) {
            return None;
        }
        let advice = match top.to_ascii_lowercase().as_str() {
            "textures" if matches!(path.extension(), "hdr" | "exr") => {
                "HDR pictures are not read. Save it as PNG or JPEG."
            }
            "textures" => "Save it as PNG, JPEG, TGA or WebP.",
            "sounds" | "music" => "Save it as WAV, Ogg Vorbis, FLAC or MP3.",
            "languages" => "A translation is a .po, a .toml or a .tbl.",
            _ => return Some(folder_advice(top)),
        };
        Some(advice.into())
    }

    /// A note if neither the mod nor the game has the music `name`, which `track` asks for.
    pub(super) fn missing_music(&self, track: &TrackId, name: &str) -> Option<Error> {
        let files = self.the_mod.paths().chain(self.game.list("Tracks"));
        let pieces: Vec<_> = files
            .filter(|path| matches!(Kind::of(path), Kind::Music(_) | Kind::GameMusic))
            .collect();
        let wanted = name.trim().rsplit(['/', '\\']).next().unwrap_or_default();
        let is_wanted = |path: &&AssetPath| {
            [path.stem(), path.file_name()]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(wanted))
        };
        if pieces.iter().any(is_wanted) {
            return None;
        }
        let near = nearest_name(wanted, pieces.iter().map(|path| path.stem()));
        let advice = near.map_or("Put it in the folder `music`.".into(), did_you_mean);
        Some(Error::invalid(format_args!(
            "the track `{track}` asks for the music `{name:.60}`, which neither the mod nor the game has. {advice}"
        )))
    }
}

fn did_you_mean(name: impl Display) -> String {
    format!("Did you mean `{name}`?")
}

fn folder_advice(folder: &str) -> String {
    match nearest_name(folder, layout::FOLDERS) {
        Some(near) if !near.eq_ignore_ascii_case(folder) => {
            format!("Did you mean the folder `{near}`?")
        }
        _ => String::from(
            "A mod's files go in `tracks`, `cars`, `textures`, `sounds`, `music`, `languages` or the game's own paths.",
        ),
    }
}
