//! The recipes for mods, and the commands that check and share them.

use rccars_build::encode_png;
use rccars_formats::csi::{Csi, Image};
use rccars_formats::scene::{Node, Scene, Texture};
use serde_json::{Value, json};

use super::{Sandbox, picture};

/// A second of one level, in 16ths of full scale.
fn wav(level: i16) -> Vec<u8> {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, format).unwrap();
    for _ in 0..format.sample_rate {
        writer.write_sample(level << 11).unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn lines(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|line| line.as_str().unwrap())
        .collect()
}

impl Sandbox {
    /// The left channel of what is heard in the first seconds of a race.
    fn hear(&self, options: &[&str]) -> Vec<i16> {
        self.report(
            0,
            &[&["listen", "beach_1", "heard.wav", "3"], options].concat(),
        );
        let mut file = hound::WavReader::open(self.path("heard.wav")).unwrap();
        file.samples().step_by(2).map(Result::unwrap).collect()
    }
}

#[test]
fn an_exported_texture_that_is_painted_over_replaces_the_games() {
    let sandbox = Sandbox::new();
    let digits = Node::texture("digits", 0, Texture::embedding(&Csi::white()));
    sandbox.install("RCCarsDB/Interface.sb", &Scene::new([digits]).to_bytes());
    let listing = sandbox.report(0, &["textures", "--out", "skin/textures"]);
    let names: Vec<_> = listing["textures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| &row["name"])
        .collect();
    assert_eq!(names, ["beach_1/lightmap", "digits", "sand", "white"]);
    assert_eq!(
        sandbox.read("skin/textures/sand.png"),
        encode_png(&picture()).unwrap()
    );

    let painted = encode_png(&Image::filled(3, 7, [200, 100, 0, 255])).unwrap();
    for name in ["sand", "digits", "beach_1/lightmap"] {
        sandbox.write(&format!("skin/textures/{name}.png"), &painted);
        sandbox.report(0, &["csi", name, "seen.png", "--force", "--mod", "skin"]);
        assert_eq!(sandbox.read("seen.png"), painted);
    }
    std::fs::remove_file(sandbox.path("skin/textures/white.png")).unwrap();
    sandbox.assert_refused(
        &["textures", "--out", "skin/textures"],
        "exists with other content",
    );
}

#[test]
fn textures_are_chosen_by_word_and_by_scene() {
    let sandbox = Sandbox::new();
    let count = |arguments: &[&str]| {
        sandbox.report(0, arguments)["textures"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(count(&["textures", "SAN"]), 1);
    assert_eq!(count(&["textures", "--scene", "beach_1"]), 2);
    sandbox.assert_refused(&["textures", "gravel"], "no texture has such a name");
}

#[test]
fn one_key_changes_only_the_grip_of_the_front_tyres() {
    let sandbox = Sandbox::with_yard();
    sandbox.write(
        "grip/Settings/tires1.ini",
        b"Key \"CoeffFrontTires\"\nValues 1 100 9\n",
    );
    let whole = String::from_utf8(sandbox.installed("Settings/tires1.ini")).unwrap();
    let mut group = rccars_formats::slider::Sliders::parse_text(whole.as_bytes()).unwrap();
    group.set("CoeffFrontTires", 9);
    sandbox.write("whole/Settings/tires1.ini", &group.to_text().unwrap());
    let drive = |mods: &[&str]| {
        let run = sandbox.run(&[&["drive", "beach_1"], mods].concat());
        assert_eq!(run.stderr, "");
        run.stdout
    };
    let tuned = drive(&["--mod", "grip"]);
    assert_ne!(tuned, drive(&[]));
    assert_eq!(tuned, drive(&["--mod", "whole"]));
}

#[test]
fn a_sound_replaces_the_games_and_a_broken_one_gives_way() {
    let sandbox = Sandbox::with_yard();
    for file in sandbox
        .path(Sandbox::GAME)
        .join("Sound")
        .read_dir()
        .unwrap()
    {
        let name = file.unwrap().file_name().into_string().unwrap();
        if let Some(name) = name.strip_suffix(".wav") {
            sandbox.write(&format!("quiet/sounds/{name}.wav"), &wav(0));
            sandbox.write(&format!("broken/sounds/{name}.ogg"), b"text");
        }
    }
    let plain = sandbox.hear(&["--music", "0"]);
    assert!(plain.iter().any(|&sample| sample > 1000));
    assert!(
        sandbox
            .hear(&["--music", "0", "--mod", "quiet"])
            .iter()
            .all(|&sample| sample == 0)
    );
    assert!(sandbox.hear(&["--music", "0", "--mod", "broken"]) == plain);
}

#[test]
fn the_music_of_two_mods_is_heard_in_turn() {
    let sandbox = Sandbox::with_yard();
    sandbox.write("one/music/a.wav", &wav(4));
    sandbox.write("two/music/b.wav", &wav(-4));
    let heard = sandbox.hear(&[
        "--effects",
        "0",
        "--music",
        "100",
        "--mod",
        "one",
        "--mod",
        "two",
    ]);
    assert!(heard[30_000] > 500, "{}", heard[30_000]);
    assert_eq!(heard[30_000 + 44_100], -heard[30_000]);
}

#[test]
fn check_says_what_each_file_does_and_suggests_near_names() {
    let sandbox = Sandbox::with_yard();
    sandbox.write("mine/music/a.wav", &wav(1));
    sandbox.write(
        "mine/Settings/tires1.ini",
        b"Key \"CoefFrontTires\"\nValues 1 100 9\n",
    );
    sandbox.write("mine/Settings/tyres2.ini", b"");
    let check = sandbox.report(0, &["check", "--mod", "mine"]);
    let expected = json!([{ "name": "mine", "files": [
        { "path": "music/a.wav", "usage": "adds", "replaces": null },
        { "path": "Settings/tires1.ini", "usage": "replaces", "replaces": "Settings/tires1.ini" },
        { "path": "Settings/tyres2.ini", "usage": "unused", "replaces": null },
    ]}]);
    assert_eq!(check["mods"], expected);
    let notes = lines(&check["notes"]).join("\n");
    assert!(notes.contains("Did you mean `CoeffFrontTires`?"), "{notes}");
    assert!(notes.contains("Did you mean `tires2`?"), "{notes}");
}

#[test]
fn a_broken_file_is_one_failure_and_keeps_the_mod_from_being_zipped() {
    let sandbox = Sandbox::with_yard();
    sandbox.write("mine/cars/van.glb", b"text");
    sandbox.write("mine/tracks/attic.glb", b"text");
    sandbox.write("mine/textures/attic_map.png", b"text");
    let check = sandbox.report(3, &["check", "--mod", "mine"]);
    let mut files: Vec<_> = lines(&check["failures"])
        .iter()
        .filter_map(|line| line.split(':').next())
        .collect();
    files.sort();
    assert_eq!(
        files,
        ["cars/van.glb", "textures/attic_map.png", "tracks/attic.glb"]
    );
    assert_eq!(
        sandbox.report(3, &["zip", "mine", "mine.zip"])["zip"],
        Value::Null
    );
    assert!(!sandbox.path("mine.zip").exists());
}

#[test]
fn a_zipped_mod_does_what_its_folder_did() {
    let sandbox = Sandbox::with_yard();
    sandbox.write("mine/music/a.wav", &wav(4));
    sandbox.write("mine/cover.blend", b"");
    assert_eq!(
        sandbox.report(0, &["zip", "mine", "mine.zip"])["zip"]["content"],
        "1 files"
    );
    let hear = |path| sandbox.hear(&["--music", "100", "--mod", path]);
    assert!(hear("mine.zip") == hear("mine"));
    sandbox.write("mine/music/a.wav", &wav(5));
    sandbox.assert_refused(&["zip", "mine", "mine.zip"], "--force");
}

#[test]
fn an_unpacked_ogg_sound_is_a_wav_and_a_piece_that_cannot_be_converted_is_named() {
    const TONE: &[u8] = include_bytes!("../../../../rccars-audio/tests/samples/tone.ogg");
    let sandbox = Sandbox::new();
    sandbox.install("Tracks/Song.mp3", b"ID3");
    sandbox.write("noise/sounds/horn.ogg", TONE);
    sandbox.write("noise/tracks/song.ogg", TONE);
    let run = sandbox.run(&["unpack", "loose", "--mod", "noise"]);
    assert!(
        run.stderr.contains("Tracks/Song.mp3 is no MP3"),
        "{}",
        run.stderr
    );
    let (tone, _) = rccars_audio::Clip::decode("tone", TONE.to_vec()).unwrap();
    let mut file = hound::WavReader::open(sandbox.path("loose/Sound/horn.wav")).unwrap();
    let channels = file.spec().channels.into();
    let left = file
        .samples::<i16>()
        .step_by(channels)
        .map(|sample| f32::from(sample.unwrap()) / 32_768.0);
    assert!(left.eq((0..tone.frames()).map(|index| tone.frame(index)[0])));
}
