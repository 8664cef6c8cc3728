//! Fills `corpus/` with files from the crate's own writers.

#[path = "../../rccars-formats/tests/it/samples.rs"]
mod samples;

use std::fs;
use std::path::Path;

use rccars_formats::{AssetPath, pack};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut packed = Vec::new();
    let names = [(AssetPath::new("A/b.txt")?, 4), (AssetPath::new("c")?, 4)];
    pack::write(&mut packed, &names, |_| Ok(b"MISC".to_vec()))?;

    let files = samples::files().into_iter();
    let named = files.map(|(format, bytes)| (snake_case(&format!("{format:?}")), bytes));
    let sounds = sounds().map(|bytes| ("sound".to_owned(), bytes));
    let seeds = named.chain([("pack".to_owned(), packed)]).chain(sounds);
    for (number, (target, bytes)) in seeds.enumerate() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("corpus")
            .join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("seed-{number}")), bytes)?;
    }
    Ok(())
}

/// Silence as 16-bit PCM, as both kinds of ADPCM, and as MP3.
fn sounds() -> [Vec<u8>; 4] {
    let chunk =
        |tag: &[u8], content: &[u8]| [tag, &(content.len() as u32).to_le_bytes(), content].concat();
    let wave = |encoding, block, bits, more: &[i16]| {
        let fields = [&[encoding, 1, 22_050, 0, 0, 1, block, bits], more].concat();
        let format: Vec<_> = fields.into_iter().flat_map(i16::to_le_bytes).collect();
        let chunks = [chunk(b"fmt ", &format), chunk(b"data", &[0; 128])].concat();
        chunk(b"RIFF", &[b"WAVE", &chunks[..]].concat())
    };
    let predictors = [
        256, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232,
    ];
    [
        wave(1, 2, 16, &[]),
        wave(2, 64, 4, &[&[32, 116, 7], &predictors[..]].concat()),
        wave(17, 64, 4, &[2, 121]),
        [&[0xFF, 0xFB, 0x10, 0xC0][..], &[0; 100]]
            .concat()
            .repeat(4),
    ]
}

fn snake_case(name: &str) -> String {
    let words = name.chars().map(|letter| match letter.is_uppercase() {
        true => format!("_{}", letter.to_lowercase()),
        false => letter.to_string(),
    });
    words.collect::<String>().trim_start_matches('_').to_owned()
}
