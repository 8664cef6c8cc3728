//! Quick checks of what is in a mod's files.

use std::io::Read;

use rccars_formats::{AssetPath, Error, Install, Result};

use crate::mods::declaration::Declaration;
use crate::mods::layout::Kind;
use crate::mods::manifest::Manifest;
use crate::mods::{partial, translation};

const NO_PICTURE: &str =
    "it is no PNG, JPEG, TGA, WebP or DDS, so the game's picture is shown. Save it again as PNG";
const NO_AUDIO: &str =
    "it is no WAV, Ogg Vorbis, FLAC or MP3, so it is not played. Save it again as one of those";

/// The notes on the file at `path` among a mod's `files`, or the reason why `game` cannot use it.
pub(super) fn check(
    files: &Install,
    path: &AssetPath,
    kind: &Kind,
    game: &Install,
) -> Result<Vec<Error>> {
    let require = |is_usable: bool, fault: &str| {
        if is_usable {
            Ok(Vec::new())
        } else {
            Err(Error::invalid(fault).in_file(path))
        }
    };
    match kind {
        Kind::Manifest => Manifest::read(files).map(|(_, notes)| notes),
        Kind::Sliders => files.parse(path.as_str(), |file| {
            partial::slider_notes(file, game, path)
        }),
        Kind::Script => files.parse(path.as_str(), |file| {
            partial::script_notes(file, game, path)
        }),
        Kind::Translation(_) => translation::table(files, path, game).map(|_| Vec::new()),
        // A TGA file has no signature.
        Kind::Picture(_) => require(
            path.extension() == "tga" || may_be_picture(&first_bytes(files, path)?),
            NO_PICTURE,
        ),
        Kind::Sound(_) | Kind::Music(_) | Kind::GameMusic => {
            require(may_be_audio(&first_bytes(files, path)?), NO_AUDIO)
        }
        Kind::Lua => lua_notes(files, path),
        Kind::ModelPart
        | Kind::Texture(_)
        | Kind::LanguageFile(_)
        | Kind::AddedScene(_)
        | Kind::Other => Ok(Vec::new()),
    }
}

fn lua_notes(files: &Install, path: &AssetPath) -> Result<Vec<Error>> {
    let mut notes = Vec::new();
    for track in Declaration::all_in(files, path)? {
        let scene = track.level.scene_path();
        if !files.contains(&scene) {
            notes.push(format!("it declares a track, but the mod has no {scene}"));
        }
    }
    notes.extend(Declaration::unread_in(files, path)?);
    Ok(notes
        .iter()
        .map(|note| Error::invalid(note).in_file(path))
        .collect())
}

/// Enough of the start of a file to tell its format.
fn first_bytes(files: &Install, path: &AssetPath) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    files
        .reader(path.as_str())?
        .take(64)
        .read_to_end(&mut start)
        .map_err(|cause| Error::invalid(cause).in_file(path))?;
    Ok(start)
}

fn may_be_picture(start: &[u8]) -> bool {
    image::guess_format(start).is_ok_and(|format| format.reading_enabled())
}

/// Whether a file with these first bytes may be in a format that the engine plays. An MP3 may start
/// with padding.
fn may_be_audio(start: &[u8]) -> bool {
    if start.starts_with(b"OggS") {
        return !start.windows(8).any(|bytes| bytes == b"OpusHead");
    }
    let is_mp4 = start.get(4..8) == Some(b"ftyp");
    [&b"RIFF"[..], b"fLaC", b"ID3", b"\xFF", b"\0"]
        .iter()
        .any(|mark| start.starts_with(mark))
        && !is_mp4
}
