//! Fills `corpus/` with valid inputs for every target, and checks that the target accepts each.

#[path = "../../rccars-formats/tests/it/samples.rs"]
mod samples;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rccars_build::{Addition, Mod, encode_png};
use rccars_formats::catalog::CarName;
use rccars_formats::csi::Image;
use rccars_formats::{AssetPath, Warnings, pack};
use rccars_fuzz::models;
use rccars_net::simulated::Fuzzer;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::{Playback, Recorder};
use rccars_sim::{Phase, Race, RaceSetup, TickInput};

/// The folder of this crate.
const HERE: &str = env!("CARGO_MANIFEST_DIR");

type Seeds = Vec<Vec<u8>>;

/// Saves the seeds of each target that is named, with its function of the same name.
macro_rules! save {
    ($($target:ident: $seeds:expr,)*) => {
        $(save(stringify!($target), rccars_fuzz::$target, &$seeds)?;)*
    };
}

fn main() -> Result<()> {
    save! {
        scene: game_files("scene"),
        texture: game_files("texture"),
        scripts: game_files("scripts"),
        recordings: game_files("recordings"),
        tables: game_files("tables"),
        pack: [small_pack()?],
        sound: sounds()?,
        gltf: [models::TRACK.clone(), models::CAR.clone(), committed("rccars-build/samples/box_car.gltf")?],
        mods: mods()?,
        replay: replays()?,
        invite: invites()?,
        packets: packets(),
    }
    Ok(())
}

fn save(target: &str, accepts: fn(&[u8]) -> bool, seeds: &[Vec<u8>]) -> Result<()> {
    let folder = Path::new(HERE).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    for (number, seed) in seeds.iter().enumerate() {
        ensure!(accepts(seed), "`{target}` rejects its seed {number}");
        fs::write(folder.join(format!("seed-{number}")), seed)?;
    }
    println!("{target}: {} seeds", seeds.len());
    Ok(())
}

/// A file of the repository.
fn committed(path: &str) -> Result<Vec<u8>> {
    fs::read(Path::new(HERE).join("..").join(path)).with_context(|| path.to_owned())
}

fn game_files(target: &str) -> Seeds {
    let files = samples::files().into_iter();
    let own = files.filter(|&(format, _)| rccars_fuzz::target_of(format) == target);
    own.map(|(_, bytes)| bytes).collect()
}

fn small_pack() -> Result<Vec<u8>> {
    let mut packed = Vec::new();
    let names = [(AssetPath::new("A/b.txt")?, 4), (AssetPath::new("c")?, 4)];
    pack::write(&mut packed, &names, |_| Ok(b"MISC".to_vec()))?;
    Ok(packed)
}

fn sounds() -> Result<Seeds> {
    let mut seeds = Vec::from(silences());
    seeds.push(committed("rccars-audio/tests/samples/tone.ogg")?);
    seeds.push(committed("rccars-audio/tests/samples/tone.flac")?);
    Ok(seeds)
}

/// Silence as 16-bit PCM, as both kinds of ADPCM, and as MP3.
fn silences() -> [Vec<u8>; 4] {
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

/// The starter mod's settings, a translation and a picture; a zipped mod; and a car as a host sends it.
fn mods() -> Result<Seeds> {
    let starter = rccars_demo::starter_mod()?.into_iter();
    let settings = starter.filter(|(name, _)| name.ends_with(".toml"));
    let mut seeds: Seeds = settings.map(|(_, text)| text).collect();
    seeds.push(TRANSLATION.into());
    seeds.push(encode_png(&Image::filled(4, 4, [200; 4]))?);

    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("tracks"))?;
    fs::create_dir(folder.path().join("cars"))?;
    fs::write(folder.path().join("mod.toml"), "name = 'Yard'")?;
    fs::write(folder.path().join("tracks/yard.glb"), &*models::TRACK)?;
    fs::write(folder.path().join("cars/van.glb"), &*models::CAR)?;
    let opened = Mod::open(folder.path())?;
    let mut zip = Vec::new();
    opened.write_zip(&mut zip)?;
    seeds.push(zip);
    let van = Addition::Car(CarName::new("van").context("it is a car's name")?);
    seeds.push(opened.pack(&van, &rccars_demo::proving_ground())?);
    Ok(seeds)
}

const TRANSLATION: &str = r#"msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "Start"
msgstr "Los"

msgid "{count} lap"
msgid_plural "{count} laps"
msgstr[0] "{count} Runde"
msgstr[1] "{count} Runden"
"#;

/// The samples of every version, and a replay and a ghost that fit the targets' track.
fn replays() -> Result<Seeds> {
    let game = rccars_demo::proving_ground();
    let mut setup = RaceSetup::new("beach_1");
    setup.laps = 1;
    setup.countdown = false;
    let mut race = Race::load(&game, &setup, &mut Warnings::new())?;
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).context("there is a route")?;
    let mut recorder = Recorder::new(&race);
    let mut seeds = Vec::new();
    while race.phase() != Phase::Results {
        let input = TickInput::new(driver.drive(&race, 0));
        recorder.step(&mut race, &input);
        // In a short replay, most changes fall into the ticks that the target plays.
        if race.ticks() == 30 {
            seeds.push(recorder.replay(&race).to_bytes());
        }
    }
    let playback = Playback::load(&game, recorder.replay(&race), &mut Warnings::new())?;
    seeds.push(playback.best_lap().context("a lap was driven")?.to_bytes());

    for entry in fs::read_dir(Path::new(HERE).join("../rccars-sim/samples"))? {
        let path = entry?.path();
        if path
            .extension()
            .is_some_and(|extension| extension == "rcreplay" || extension == "rcghost")
        {
            seeds.push(fs::read(path)?);
        }
    }
    for seed in &mut seeds {
        seed.truncate(seed.len() - size_of::<u64>());
    }
    Ok(seeds)
}

fn invites() -> Result<Seeds> {
    let codes = String::from_utf8(committed("rccars-net/samples/invites-1.txt")?)?;
    let mut seeds: Seeds = codes.lines().map(Vec::from).collect();
    seeds.push("https://relay.example:4433/path".into());
    seeds.push(committed("rcserver/example.toml")?);
    let settings = String::from_utf8(committed("rcserver/samples/settings-1.toml")?)?;
    seeds.push(settings.replace("Attic", "beach_1").into());
    Ok(seeds)
}

/// A whole session, and each kind of packet in it, sent once more at a few stages of another.
fn packets() -> Seeds {
    let ticks = |count| [3, 0].repeat(count);
    // The record of `Request::EndRace`, after which the results take three seconds.
    let session = [ticks(12), vec![0, 2, 1, 8], ticks(200)].concat();
    let honest = Fuzzer::new(rccars_demo::proving_ground()).run(&session);

    let mut seeds = vec![session];
    let mut seen = BTreeSet::new();
    let mut rest = &honest[..];
    while let &[kind, length, variant, ..] = rest {
        let record;
        // Each record is followed by that of a tick.
        (record, rest) = rest.split_at(4 + usize::from(length));
        if seen.insert((kind, variant)) {
            seeds.extend([0, 3, 12].map(|before| [&ticks(before), record, &ticks(2)].concat()));
        }
    }
    assert!(seen.contains(&(2, 8)), "the session has no results");
    seeds
}
