//! Fills `corpus/` with files from the crate's own writers.

#[path = "../../rccars-formats/tests/it/samples.rs"]
mod samples;

use std::fs;
use std::path::Path;

use rccars_build::Part;
use rccars_build::gltf::write_parts;
use rccars_build::math::{direction, vec3};
use rccars_build::shapes::{block, cuboid};
use rccars_formats::csi::Image;
use rccars_formats::{AssetPath, pack};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut packed = Vec::new();
    let names = [(AssetPath::new("A/b.txt")?, 4), (AssetPath::new("c")?, 4)];
    pack::write(&mut packed, &names, |_| Ok(b"MISC".to_vec()))?;

    let files = samples::files().into_iter();
    let named = files.map(|(format, bytes)| (snake_case(&format!("{format:?}")), bytes));
    let sounds = sounds().map(|bytes| ("sound".to_owned(), bytes));
    let seeds = named
        .chain([("pack".to_owned(), packed)])
        .chain(sounds)
        .chain(packets())
        .chain(models()?.map(|bytes| ("gltf".to_owned(), bytes)));
    for (number, (target, bytes)) in seeds.enumerate() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("corpus")
            .join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("seed-{number}")), bytes)?;
    }
    Ok(())
}

/// A track with an object of each kind, and a car.
fn models() -> rccars_formats::Result<[Vec<u8>; 2]> {
    let checkpoint = |number: u8| {
        Part::group(format!("cp_{number}")).at(direction(90.0 * f32::from(number), 0.0) * 6.0)
    };
    let objects = ["water", "sky", "reset", "prop_box"]
        .map(|name| Part::new(name, block(1.0, 1.0, 1.0).textured("wood")));
    let lawn = Part::new("lawn", cuboid(20.0, 0.1, 20.0).textured("grass"));
    let track: Vec<_> = (1..=4)
        .map(checkpoint)
        .chain(objects)
        .chain([lawn])
        .collect();

    let wheel = |[x, z]: [f32; 2]| {
        Part::new("wheel", cuboid(0.3, 0.8, 0.8).textured("rubber")).at(vec3(x, 0.4, z))
    };
    let mut car = Vec::from([[1.0, 1.3], [-1.0, 1.3], [1.0, -1.3], [-1.0, -1.3]].map(wheel));
    car.push(Part::new(
        "body",
        block(1.6, 1.0, 4.0).at(0.0, 0.5, 0.0).textured("paint"),
    ));

    let picture = |_: &str| Ok(Some(Image::filled(2, 2, [200; 4])));
    Ok([
        write_parts("Track", &track, &picture)?,
        write_parts("Car", &car, &picture)?,
    ])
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

/// Each packet of a room's first moments, sent once more at a few stages of it.
fn packets() -> impl Iterator<Item = (String, Vec<u8>)> {
    let ticks = |count| [3, 0].repeat(count);
    let fuzzer = rccars_net::simulated::Fuzzer::new(rccars_demo::proving_ground());
    let honest = fuzzer.run(&ticks(12));
    let mut rest = &honest[..];
    let mut scripts = Vec::new();
    while let [_, length, ..] = rest {
        let record;
        (record, rest) = rest.split_at(4 + usize::from(*length));
        scripts.extend([0, 3, 12].map(|before| [&ticks(before), record, &ticks(2)].concat()));
    }
    scripts
        .into_iter()
        .map(|script| ("packets".to_owned(), script))
}
