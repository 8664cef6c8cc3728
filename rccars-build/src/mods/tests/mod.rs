mod sample;
mod zips;

use std::fs;
use std::io::Cursor;

use rccars_formats::catalog::TrackInfo;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::{Node, Scene, Texture};
use rccars_formats::script::Script;
use rccars_formats::slider::{SliderReader, Sliders};
use rccars_formats::text::{Language, Table};
use rccars_formats::{TextureQuality, Textures, Warnings};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;
use crate::encode_png;

pub(super) const RED: [u8; 4] = [255, 0, 0, 255];
pub(super) const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
pub(super) const TIRES: &str =
    "Key \"front\"\nValues 1 100 7\nKey \"rear\"\nValues 0 10 5\nMask float\nFValues 0 1\n";
const UPGRADES: &str =
    "#define FAST 9\nSection Keys \"A\"\n x(int) = 1\n y(int) = 2\n z(int) = 3\nEnd\n";

pub(super) type Files<'a> = [(&'a str, &'a [u8])];

pub(super) fn folder(files: &Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

pub(super) fn zipped(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub(super) fn png(colour: [u8; 4]) -> Vec<u8> {
    encode_png(&Image::filled(3, 5, colour)).unwrap()
}

/// A loose game whose pictures are all white.
pub(super) fn game() -> (TempDir, Install) {
    let white = Csi::white().to_bytes();
    let track = |name| {
        let model = Node::model(name).with_children([
            Node::texture("sand", 0, Texture::default()),
            Node::texture("poster", 1, Texture::embedding(&Csi::white())),
        ]);
        Scene::new([model]).to_bytes()
    };
    let mut texts = Table::new(b"English");
    texts
        .texts
        .extend([(1, b"Start".to_vec()), (3, b"Quit".to_vec())]);
    let folder = folder(&[
        ("RCCarsDB/stone.sb", &Scene::new([]).to_bytes()),
        ("RCCarsDB/beach_1.sb", &track("beach_1")),
        ("RCCarsDB/beach_2.sb", &track("beach_2")),
        ("Textures.1/sand.csi", &white),
        ("Textures.3/sand.csi", &white),
        ("Language/English/lap.csi", &white),
        ("Language/Game/english.tbl", &texts.to_bytes().unwrap()),
        ("Settings/tires1.ini", TIRES.as_bytes()),
        ("Scripts/upgrades.ini", UPGRADES.as_bytes()),
        ("Scripts/ailayouts.ini", UPGRADES.as_bytes()),
        ("Sound/horn.wav", b"RIFF"),
        ("Tracks/Song.mp3", b"ID3"),
    ]);
    let install = Install::open(&folder).unwrap();
    (folder, install)
}

/// The game with folder mods over it.
struct Modded {
    install: Install,
    last: Mod,
    _folders: Vec<TempDir>,
}

fn modded(mods: &[&Files]) -> Modded {
    let (game_folder, game) = game();
    let mut folders: Vec<_> = mods.iter().map(|files| folder(files)).collect();
    let paths: Vec<_> = folders
        .iter()
        .map(|folder| folder.path().to_owned())
        .collect();
    folders.push(game_folder);
    Modded {
        install: with_mods(game, &paths, &Generation::default()).unwrap(),
        last: Mod::open(paths.last().unwrap()).unwrap(),
        _folders: folders,
    }
}

impl Modded {
    fn problems(&self) -> Vec<String> {
        self.last
            .problems(&self.install)
            .iter()
            .map(Error::to_string)
            .collect()
    }

    /// The colours of `sand` and `poster` on a track.
    fn colours(&self, track: &str) -> Vec<[u8; 4]> {
        let textures = Textures::new(&self.install, "English").with_quality(TextureQuality::Low);
        let scene = self
            .install
            .parse(&format!("RCCarsDB/{track}.sb"), Scene::parse)
            .unwrap();
        let load = |texture| {
            if textures.is_found_by_name(&scene, texture, &mut Warnings::new()) {
                textures.load(texture.name())
            } else {
                textures.load_declared(&scene, texture)
            }
        };
        scene
            .textures()
            .map(|texture| load(texture).unwrap().decode().pixel(0, 0))
            .collect()
    }
}

fn paths(the_mod: &Mod) -> Vec<&str> {
    the_mod.files.files().map(AssetPath::as_str).collect()
}

#[test]
fn the_stamp_sees_a_save_a_new_file_and_a_removal_but_no_blend_file() {
    let folder = folder(&[("a.glb", b"1")]);
    let file = |name| folder.path().join(name);
    for opened in [folder.path(), &file("a.glb")].map(|path| Mod::open(path).unwrap()) {
        fs::write(file("a.glb"), "1").unwrap();
        let first = opened.stamp();
        fs::write(file("a.blend"), "").unwrap();
        assert_eq!(opened.stamp(), first);
        fs::write(file("a.toml"), "").unwrap();
        assert_ne!(opened.stamp(), first);
        fs::remove_file(file("a.toml")).unwrap();
        assert_eq!(opened.stamp(), first);
        fs::write(file("a.glb"), "22").unwrap();
        assert_ne!(opened.stamp(), first);
    }
}

#[test]
fn a_mod_tells_its_name_and_what_it_holds() {
    let manifest = "\u{FEFF}name = 'Attic'\nversion = 1.5\nauthor = ['Ann', 'Bo']\nlicense = 'CC0'";
    let Modded { last, .. } = modded(&[&[
        ("mod.toml", manifest.as_bytes()),
        ("README.md", b""),
        ("tracks/attic.glb", b""),
        ("tracks/wood.png", b""),
        ("tracks/Song.ogg", b""),
        ("textures/sand.png", b""),
        ("sounds/horn.flac", b""),
        ("Settings/tires1.ini", b""),
    ]]);
    assert_eq!(last.name(), "Attic");
    let Manifest {
        author,
        version,
        licence,
        ..
    } = last.manifest().clone();
    assert_eq!(
        [author, version, licence].map(Option::unwrap),
        ["Ann, Bo", "1.5", "CC0"]
    );
    let contents = last.contents();
    assert_eq!(contents.tracks, [TrackId::new("attic").unwrap()]);
    assert_eq!(
        [
            contents.textures,
            contents.sounds,
            contents.music,
            contents.other_files
        ],
        [1; 4]
    );
}

#[test]
fn a_picture_replaces_a_texture_at_every_quality_embedded_or_not_and_for_one_track() {
    let modded = modded(&[&[
        ("textures/sand.png", &png(RED)),
        ("textures/poster.png", &png(RED)),
        ("textures/lap.png", &png(RED)),
        ("textures/beach_2/sand.png", &png(BLUE)),
        ("textures/beach_2/poster.png", &png(BLUE)),
    ]]);
    assert_eq!(modded.colours("beach_1"), [RED; 2]);
    assert_eq!(modded.colours("beach_2"), [BLUE; 2]);
    let lap = Textures::new(&modded.install, "English")
        .load("lap")
        .unwrap();
    assert_eq!(lap.decode(), Image::filled(3, 5, RED));
    assert_eq!(modded.problems(), [""; 0]);
    let mut warnings = Warnings::new();
    modded.install.warn_of_unread_files(&mut warnings);
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn a_quality_folder_wins_over_the_folder_for_all() {
    let blue = Csi::encode(&Image::filled(1, 1, BLUE), PixelFormat::RGB888, Mips::None).to_bytes();
    let modded = modded(&[&[
        ("Textures/sand.png", &png(RED)),
        ("Textures.1/sand.csi", &blue),
        ("Textures/poster.csi", &blue),
    ]]);
    assert_eq!(modded.colours("beach_1"), [BLUE; 2]);
    assert_eq!(
        modded.problems(),
        ["Textures/sand.png: it is not used. Textures.1/sand.csi is read in its place."]
    );
}

#[test]
fn a_dds_picture_is_read() {
    let mut dds = [0_u32; 34];
    dds[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 4]);
    dds[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    // One block, all of its first colour.
    dds[32] = 0xF800;
    let modded = modded(&[&[(
        "Textures/sand.dds",
        dds.map(u32::to_le_bytes).as_flattened(),
    )]]);
    assert_eq!(modded.colours("beach_1"), [RED, WHITE]);
}

#[test]
fn a_picture_that_cannot_be_decoded_gives_way() {
    let broken: &Files = &[
        ("textures/sand.png", b"text"),
        ("textures/poster.png", &png(RED)[..40]),
    ];
    let alone = modded(&[broken]);
    assert_eq!(alone.colours("beach_1"), [WHITE; 2]);
    assert!(alone.problems()[0].starts_with("textures/sand.png: it is no PNG"));
    let over_another = modded(&[&[("textures/sand.png", &png(BLUE))], broken]);
    assert_eq!(over_another.colours("beach_1"), [BLUE, WHITE]);
}

#[test]
fn one_slider_changes_only_itself_and_two_such_mods_combine() {
    let front: &Files = &[("Settings/tires1.ini", b"Key \"FRONT\"\nValues 1 100 9")];
    let rear: &Files = &[("settings/tires1.ini", b"Key \"rear\"\nValues 0 10 8")];
    for (mods, expected) in [(&[front][..], (9, 0.5)), (&[front, rear], (9, 0.8))] {
        let modded = modded(mods);
        let tires = Sliders::load(&modded.install, "tires1").unwrap().unwrap();
        assert_eq!(
            (
                tires.get("front").unwrap().raw,
                tires.get("rear").unwrap().real()
            ),
            expected
        );
        assert_eq!(modded.problems(), [""; 0]);
    }
}

#[test]
fn a_faulty_line_of_a_short_file_is_warned_of_by_its_own_number() {
    let modded = modded(&[&[("Settings/tires1.ini", b"\nKey \"front\"\nValues 1 100 nine")]]);
    let mut warnings = Warnings::new();
    assert_eq!(
        SliderReader::open(&modded.install, "tires1", &mut warnings).raw("rear", 0),
        5
    );
    assert_eq!(warnings.iter().collect::<Vec<_>>(), modded.problems());
    assert!(modded.problems()[0].contains("line 3"));
}

#[test]
fn one_key_of_a_script_changes_only_itself_and_may_use_its_constants() {
    let file = b"Section Keys \"A\"\n y(int) = FAST\nEnd";
    let modded = modded(&[&[
        ("Scripts/upgrades.ini", file),
        ("Scripts/ailayouts.ini", file),
    ]]);
    let upgrades = Script::load(&modded.install, "upgrades", &mut Warnings::new()).unwrap();
    assert_eq!(
        ["x", "y"].map(|key| upgrades.int("A", key)),
        [Some(1), Some(9)]
    );
    assert_eq!(modded.problems(), [""; 0]);
}

#[test]
fn whole_files_stay_as_they_are_and_a_line_up_may_drop_keys() {
    let tires = TIRES.replace('7', "8");
    let line_up = UPGRADES.replace("z(int) = 3", "");
    let files: &Files = &[
        ("Settings/tires1.ini", tires.as_bytes()),
        ("Scripts/ailayouts.ini", line_up.as_bytes()),
    ];
    let modded = modded(&[files]);
    for (path, content) in files {
        assert_eq!(modded.install.read(path).unwrap(), *content);
    }
}

#[test]
fn a_translation_is_a_language_with_english_for_what_it_lacks() {
    let modded = modded(&[&[("languages/ukrainian.toml", "1 = 'Поїхали'".as_bytes())]]);
    let language = Language::load(&modded.install, Some("ukrainian"), &mut Warnings::new());
    assert_eq!(
        [language.text(1), language.text(3)],
        [Some("Поїхали"), Some("Quit")]
    );
}

#[test]
fn misspelt_and_misplaced_files_and_keys_are_named_with_the_near_name() {
    for (path, content, advice) in [
        ("mod.toml", "autor = 'Ann'", "Did you mean `author`?"),
        ("mod.toml", "name = Attic", "line 1"),
        ("mod.toml", "format = 2", "Update rccars"),
        ("mod.toml", "format = '1.0'", "must be the whole number 1"),
        ("mod.toml.txt", "", "Did you mean `mod.toml`?"),
        ("textures/snad.png", "", "Did you mean `sand`?"),
        ("textures/postre.png", "", "Did you mean `poster`?"),
        (
            "textures/beach1/poster.png",
            "",
            "Did you mean `beach_1/poster`?",
        ),
        ("textures/sand.psd", "", "Save it as PNG"),
        ("sand.png", "", "Move it to `textures`."),
        ("sounds/hornn.ogg", "", "Did you mean `horn`?"),
        (
            "sounds/horn.ogg",
            "OggS OpusHead",
            "it is no WAV, Ogg Vorbis",
        ),
        ("musik/a.ogg", "", "Did you mean the folder `music`?"),
        ("Settings/tyres1.ini", "", "Did you mean `tires1`?"),
        (
            "Settings/tires1.ini.txt",
            "",
            "The game reads Settings/tires1.ini.",
        ),
        (
            "Settings/tires1.ini",
            "Key \"fron\"\nValues 1 100 9",
            "Did you mean `front`?",
        ),
        (
            "Scripts/upgrades.ini",
            "Section Keys \"B\"\n x(int) = 1",
            "no section `B`",
        ),
        ("scripts/cheat.lua", "os.exit()", "never run"),
        ("tracks/attic.fbx", "", ".glb or .gltf"),
    ] {
        let problems = modded(&[&[(path, content.as_bytes())]]).problems();
        assert_eq!(problems.len(), 1, "{path}: {problems:?}");
        assert!(problems[0].starts_with(path), "{problems:?}");
        assert!(problems[0].contains(advice), "{problems:?}");
    }
    let problems = modded(&[&[("tracks/attic.glb", b""), ("tracks/atic.toml", b"")]]).problems();
    assert_eq!(
        problems,
        ["tracks/atic.toml: it is not used. Did you mean `attic.toml`?"]
    );
}

fn declared_track() -> Modded {
    let lua = r#"-- rc.registerTrack{level = "old"}
        rc.registerTrack{id = "x", name = {ru = "Чердак", en = "The \"Attic\""}, level = "attic", ai = "rivals", picture = "cover"}"#;
    let scene =
        Scene::new([Node::model("attic").with_child(Node::texture("wood", 0, Texture::default()))]);
    modded(&[&[
        ("scripts/track_attic.lua", lua.as_bytes()),
        ("RCCarsDB/attic.sb", &scene.to_bytes()),
        ("Textures/wood.png", &png(RED)),
        ("Textures/cover.png", &png(BLUE)),
        ("Scripts/rivals.ini", UPGRADES.as_bytes()),
        ("CarProfiles/attic/start.dat", b""),
    ]])
}

#[test]
fn a_declared_track_has_its_title_line_up_and_pictures() {
    let modded = declared_track();
    let attic = modded.install.tracks().pop().unwrap();
    let info = TrackInfo::load(&modded.install, &attic, &mut Warnings::new());
    assert_eq!(info.title, "The 'Attic'");
    assert_eq!(
        modded.install.read("Scripts/attic_ai.ini").unwrap(),
        UPGRADES.as_bytes()
    );
    assert_eq!(modded.colours("attic"), [RED]);
    let cover = Textures::new(&modded.install, "").load(&info.picture_texture(0));
    assert_eq!(cover.unwrap().decode().pixel(0, 0), BLUE);
    assert_eq!(modded.problems(), [""; 0]);
}

#[test]
fn what_is_not_read_of_rccarsre_is_named() {
    let lua = r#"rc.registerTrack{level = "attic", description = "Dusty", loading = "", map = {picture = "plan"}}
        -- rc.registerBody{id = "old"}
        rc.registerCar{id = "van"}"#;
    let problems = modded(&[&[
        ("attic.lua", lua.as_bytes()),
        ("RCCarsDB/attic.sb", &Scene::new([]).to_bytes()),
        ("Sound/horn.au", b".snd"),
        ("Textures/sky_attic.hdr", b"#?RADIANCE"),
    ]])
    .problems();
    let expected = [
        "Sound/horn.au: it is no WAV",
        "attic.lua: the `description` of `attic` is not read",
        "attic.lua: the `map` of `attic` is not read",
        "attic.lua: `rc.registerCar` is not read",
        "Textures/sky_attic.hdr: it is not used. HDR pictures are not read",
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:?}");
    for (problem, start) in problems.iter().zip(expected) {
        assert!(problem.starts_with(start), "{problem}");
    }
}

#[test]
fn a_picture_that_is_cut_short_is_named() {
    let whole = png(RED);
    let modded = modded(&[&[
        ("textures/sand.png", &whole[..whole.len() - 20]),
        ("textures/poster.png", &whole),
    ]]);
    let damaged = modded.last.damaged_pictures();
    assert_eq!(
        Vec::from_iter(damaged.iter().map(Error::file)),
        [Some("textures/sand.png")]
    );
    assert_eq!(modded.colours("beach_1"), [WHITE, RED]);
}

#[test]
fn only_a_mod_that_can_change_the_retail_rules_has_rule_files() {
    let rules = |files: &Files| {
        let modded = modded(&[files]);
        let rules = modded
            .last
            .lay_rules_over(Install::from_source(MemorySource::new()));
        let read =
            |path: &AssetPath| String::from_utf8(rules.read(path.as_str()).unwrap()).unwrap();
        let folders = ["CarProfiles", "RCCarsDB", "Scripts", "Settings"];
        folders
            .iter()
            .flat_map(|folder| rules.list(folder))
            .map(read)
            .collect::<Vec<_>>()
    };
    let tracks: &Files = &[
        ("tracks/a.glb", b""),
        ("RCCarsDB/surf.sb", b"scene"),
        ("Scripts/surf_ai.ini", b""),
    ];
    assert_eq!(rules(tracks), [""; 0]);
    assert_eq!(rules(&[("Settings/tires1.ini", b"as saved")]), ["as saved"]);
    // The opponents of `beach_1` drive the laps in this folder.
    assert_eq!(
        rules(&[tracks[1], ("CarProfiles/surf/a.dat", b"lap")]),
        ["lap", "scene"]
    );
}

#[test]
fn a_lone_track_brings_its_music_and_a_misspelt_piece_is_named() {
    let folder = folder(&[
        ("a.glb", b""),
        ("a.toml", b"music = 'theme'"),
        ("theme.ogg", b"OggS"),
        ("other.ogg", b""),
    ]);
    let lone = Mod::open(&folder.path().join("a.glb")).unwrap();
    assert_eq!(
        paths(&lone),
        ["tracks/a.glb", "tracks/a.toml", "tracks/theme.ogg"]
    );
    let (_game_folder, game) = game();
    assert_eq!(lone.problems(&game), []);
    fs::write(folder.path().join("a.toml"), "music = 'sonng'").unwrap();
    assert!(
        lone.problems(&game)[0]
            .message()
            .ends_with("Did you mean `Song`?")
    );
}

#[test]
fn no_cache_is_written_into_an_install() {
    let folder = folder(&[("RCCarsDB/stone.sb", b""), ("RCCars.pack", b"")]);
    let cache = folder.path().join("cache");
    assert!(rccars_formats::install_containing(&cache).is_some());
    let mut registry = Registry::default();
    registry.bytes("a", vec![7]);
    let install = registry.into_install(&Generation::cached_in(&cache), "1");
    assert_eq!(install.read("a").unwrap(), [7]);
    assert!(!cache.exists());
}
