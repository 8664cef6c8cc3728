//! The files of a game.

use rccars_formats::document::Format;
use rccars_formats::pack::Pack;

use crate::exercise::exercise;

/// The target that fuzzes `format`. A new format goes to `tables` until it is listed here.
pub fn target_of(format: Format) -> &'static str {
    match format {
        Format::Scene => "scene",
        Format::Texture | Format::Portrait => "texture",
        Format::SliderText | Format::CompiledSliders | Format::Script | Format::Commands => {
            "scripts"
        }
        Format::Polyline | Format::Spline | Format::Drive | Format::Walk | Format::Path => {
            "recordings"
        }
        _ => "tables",
    }
}

/// Reads `bytes` in each format of `target`, uses the result and writes it again.
fn exercise_all(target: &str, bytes: &[u8]) -> bool {
    let mut is_accepted = false;
    for &format in Format::ALL {
        if target_of(format) == target && format.parse(bytes).is_ok() {
            exercise(format, bytes);
            is_accepted = true;
        }
    }
    is_accepted
}

/// A scene.
pub fn scene(bytes: &[u8]) -> bool {
    exercise_all("scene", bytes)
}

/// A texture or a portrait.
pub fn texture(bytes: &[u8]) -> bool {
    exercise_all("texture", bytes)
}

/// Settings in either form, a script, or a list of commands.
pub fn scripts(bytes: &[u8]) -> bool {
    exercise_all("scripts", bytes)
}

/// A curve, or a recorded drive, walk or path.
pub fn recordings(bytes: &[u8]) -> bool {
    exercise_all("recordings", bytes)
}

/// A table of texts, font codes, sounds or antennas, or the original's player or options.
pub fn tables(bytes: &[u8]) -> bool {
    exercise_all("tables", bytes)
}

/// A pack, none of whose entries may lead out of a folder or be larger than the pack.
pub fn pack(bytes: &[u8]) -> bool {
    let Ok(pack) = Pack::parse(bytes.to_vec()) else {
        return false;
    };
    for entry in pack.entries() {
        assert!(entry.path.below("root".as_ref()).starts_with("root"));
        if let Ok(content) = pack.read(&entry.path) {
            assert!(content.len() <= bytes.len());
        }
    }
    true
}

/// A WAV, MP3, Ogg Vorbis or FLAC file.
pub fn sound(bytes: &[u8]) -> bool {
    rccars_audio::Summary::of(bytes.to_vec()).is_ok()
}
