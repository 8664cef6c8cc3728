//! Sounds from mods. An install lists them under the game's names, whatever format they really
//! have.

use std::io::Cursor;

use rccars_audio::{Clip, SAMPLE_RATE};
use rccars_formats::{AssetPath, Error, Install, Result};

/// The content of a file. A mod's sound that is listed as a `.wav` is converted to WAV.
pub(super) fn read_as_named(install: &Install, path: &AssetPath) -> Result<Vec<u8>> {
    let content = install.read(path.as_str())?;
    if path.extension() != "wav"
        || !install.is_modded(path.as_str())
        || content.starts_with(b"RIFF")
    {
        return Ok(content);
    }
    let decoded = Clip::decode(path.stem(), content);
    let converted = decoded.and_then(|(clip, _)| wav(&clip).map_err(Error::invalid));
    converted.map_err(|error| error.in_file(path))
}

/// Whether `path` is named as an MP3 and is a mod's piece in another format. There is no MP3 encoder to convert it.
pub(super) fn is_misnamed(install: &Install, path: &AssetPath) -> bool {
    let is_other = |content: Vec<u8>| {
        [b"OggS", b"fLaC", b"RIFF"]
            .iter()
            .any(|mark| content.starts_with(*mark))
    };
    path.extension() == "mp3"
        && install.is_modded(path.as_str())
        && install.read(path.as_str()).is_ok_and(is_other)
}

fn wav(clip: &Clip) -> hound::Result<Vec<u8>> {
    let format = hound::WavSpec {
        channels: 1 + u16::from(clip.is_stereo()),
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, format)?;
    for index in 0..clip.frames() {
        for sample in &clip.frame(index)[..format.channels.into()] {
            writer.write_sample((sample * -f32::from(i16::MIN)) as i16)?;
        }
    }
    writer.finalize()?;
    Ok(file.into_inner())
}
