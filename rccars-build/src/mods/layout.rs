//! What a file in a mod is, going by its path.

use rccars_formats::AssetPath;
use rccars_formats::catalog::{TrackId, TrackSlot};
use rccars_formats::command::MusicTrack;

use super::manifest;

/// The folders at the top of a mod: those that only mods have, and then the game's.
pub(super) const FOLDERS: [&str; 21] = [
    "tracks",
    "cars",
    "textures",
    "sounds",
    "music",
    "languages",
    "CacheData",
    "CarProfiles",
    "Faces",
    "FacesSys",
    "Language",
    "Players",
    "Profiles",
    "RCCarsDB",
    "Scripts",
    "Settings",
    "Sound",
    "Splines",
    "Textures.1",
    "Textures.2",
    "Textures.3",
];
pub(super) const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "tga", "webp", "dds"];

/// The kinds of file in a mod. The string in a variant is the path at which the game reads the
/// file.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Manifest,
    /// A glTF file, or a file that lies beside one.
    ModelPart,
    /// A picture in an ordinary format.
    Picture(String),
    /// A `.csi`.
    Texture(String),
    Sound(String),
    /// A piece of music to be added to the playlist.
    Music(String),
    /// A piece of music in the game's own folder, `Tracks`.
    GameMusic,
    /// Texts in TOML.
    Translation(String),
    /// A table, a PO file or a font in `languages`.
    LanguageFile(String),
    Sliders,
    Script,
    Lua,
    AddedScene(TrackId),
    Other,
}

impl Kind {
    pub(super) fn of(path: &AssetPath) -> Self {
        let (top, inner) = path.as_str().split_once('/').unwrap_or(("", path.as_str()));
        let (name, _) = inner.rsplit_once('.').unwrap_or((inner, ""));
        let extension = path.extension();
        let is_audio = MusicTrack::EXTENSIONS.contains(&extension);
        let texture = |folder: &str| match extension {
            "csi" => Self::Texture(format!("{folder}/{name}.csi")),
            _ => Self::Picture(format!("{folder}/{name}.csi")),
        };
        let is_texture = extension == "csi" || PICTURES.contains(&extension);
        let is_direct = !inner.contains('/');
        match (&*top.to_ascii_lowercase(), extension) {
            ("", _) if path.key() == manifest::PATH => Self::Manifest,
            ("tracks", _) if is_audio => Self::GameMusic,
            ("tracks" | "cars", _) | ("", "glb" | "gltf") => Self::ModelPart,
            ("textures", _) if is_texture => texture("Textures.1"),
            ("textures.1" | "textures.2" | "textures.3" | "language", _) if is_texture => {
                texture(top)
            }
            ("languages", _) if is_texture => texture("Language"),
            ("languages", "toml") if is_direct => {
                Self::Translation(format!("Language/Game/{name}.tbl"))
            }
            ("languages", "tbl" | "po") if is_direct => {
                Self::LanguageFile(format!("Language/Game/{inner}"))
            }
            ("languages", "tbl" | "dat") => Self::LanguageFile(format!("Language/{inner}")),
            ("sounds" | "sound", _) if is_audio || extension == "au" => {
                Self::Sound(format!("Sound/{name}.wav"))
            }
            ("music", _) if is_audio => {
                Self::Music(format!("Tracks/{}/{inner}", MusicTrack::ADDED))
            }
            ("settings", "ini") if is_direct => Self::Sliders,
            ("scripts", "ini") if is_direct => Self::Script,
            ("" | "scripts", "lua") => Self::Lua,
            ("rccarsdb", "sb") if is_direct => {
                let id = TrackId::new(inner).filter(|id| !id.is_reserved());
                id.map_or(Self::Other, Self::AddedScene)
            }
            _ => Self::Other,
        }
    }
}

pub(super) fn is_known_folder(name: &str) -> bool {
    FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn is_model(path: &AssetPath) -> bool {
    matches!(path.extension(), "glb" | "gltf")
}

/// Whether a file or folder of this name was left by an operating system or an editor.
pub(super) fn is_junk(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    // Blender's backups are `.blend1` and so on. A player's file may begin with a dot.
    extension.starts_with("blend")
        || (name.starts_with('.') && extension != "scp")
        || name.starts_with("._")
        || name.ends_with('~')
        || matches!(&*name, "__macosx" | "thumbs.db" | "desktop.ini")
}

/// Whether a file is there for people to read or look at.
pub(super) fn is_document(path: &AssetPath) -> bool {
    let is_cover = path.top_folder().is_none() && PICTURES.contains(&path.extension());
    is_cover
        || matches!(
            path.extension(),
            "" | "txt" | "md" | "pdf" | "rtf" | "html" | "url" | "nfo"
        )
}

/// Whether `path`, in the game's layout, is read for the added track `id` alone.
pub(super) fn belongs_to(path: &AssetPath, id: &TrackId) -> bool {
    let key = path.key();
    let named = [
        format!("rccarsdb/{id}.sb"),
        format!("scripts/{id}_ai.ini"),
        format!("scripts/{id}_track.ini"),
        format!("settings/fog_{id}.ini"),
    ];
    let is_retail = |slot: &TrackSlot| {
        path.is_in(&slot.recordings_folder()) || key.starts_with(&format!("settings/wlod_{slot}"))
    };
    let has_prefix =
        path.is_in(&format!("CarProfiles/{id}")) || key.starts_with(&format!("settings/wlod_{id}"));
    named.iter().any(|name| name == key) || (has_prefix && !TrackSlot::ALL.iter().any(is_retail))
}

/// The one folder that is around all the files, apart from a readme or the like beside it.
pub(super) fn wrapping_folder<'a>(paths: impl Iterator<Item = &'a AssetPath>) -> Option<&'a str> {
    let counts = |path: &&AssetPath| {
        let is_beside = path.top_folder().is_none() && is_document(path);
        !is_beside && !path.as_str().split('/').any(is_junk)
    };
    let paths: Vec<_> = paths.filter(counts).collect();
    let top = paths.first()?.top_folder()?;
    // A folder with a known name, such as `cars` or `music`, may still be the mod's own name. It is
    // if it holds `mod.toml`, or a folder of the same name.
    let shows_wrapping = |path: &&AssetPath| {
        path.is_in(&format!("{top}/{top}")) || path.key()[top.len() + 1..] == *manifest::PATH
    };

    let holds_a_mod = |path: &&AssetPath| {
        let inner = &path.key()[top.len() + 1..];
        let (first, _) = inner.split_once('/').unwrap_or_default();
        is_known_folder(first)
            || is_model(path)
            || inner == manifest::PATH
            || path.extension() == "gm"
    };
    let is_wrapping = paths.iter().all(|path| path.is_in(top))
        && if is_known_folder(top) {
            paths.iter().any(shows_wrapping)
        } else {
            paths.iter().any(holds_a_mod)
        };
    is_wrapping.then_some(top)
}
