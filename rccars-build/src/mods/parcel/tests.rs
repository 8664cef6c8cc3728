use rccars_formats::catalog::TrackInfo;
use rccars_formats::scene::{Instance, Node, Scene, Texture, Transform};
use rccars_formats::{Textures, Warnings};

use super::*;
use crate::import::fixture::Gltf;
use crate::mods::tests::{BLUE, Files, RED, TIRES, folder, game, png, zipped};
use crate::shapes::block;

const LINE_UP: &[u8] = b"Section Keys \"AIRace1\"\n AI1Path(string) = \"attic\\fast\"\nEnd\n";

fn attic() -> Addition {
    Addition::Track(TrackId::new("attic").unwrap())
}

fn pack(files: &Files, game: &Install) -> Vec<u8> {
    Mod::open(folder(files).path())
        .unwrap()
        .pack(&attic(), game)
        .unwrap()
}

fn open(zip: &[u8], game: &Install) -> Result<Parcel> {
    Parcel::open(&attic(), zip.into(), game, &Generation::default())
}

fn names(files: &Install) -> Vec<&str> {
    files.files().map(AssetPath::key).collect()
}

/// The files that `install` has from mods.
fn added(install: &Install) -> Vec<&str> {
    names(install)
        .into_iter()
        .filter(|path| install.is_modded(path))
        .collect()
}

/// A track with a picture of its own, one of the game's, and a prop from a scene of models.
fn scene() -> Vec<u8> {
    let textures =
        [("wood", 0), ("sand", 1)].map(|(name, id)| Node::texture(name, id, Texture::default()));
    let prop = Node::instance(
        "box",
        Instance::new("box", "props/boxes"),
        Transform::default(),
    );
    Scene::new([Node::model("attic").with_children(textures), prop]).to_bytes()
}

#[test]
fn a_gltf_track_is_packed_with_its_own_files_alone_and_always_alike() {
    let mut file = Gltf::new();
    for uri in [
        "wood.png",
        "../textures/sand.png",
        "../notes.txt",
        "linked.png",
    ] {
        file.mesh("Crate", &block(1.0, 1.0, 1.0), "Wood");
        file.paint_last(uri);
    }
    let files: &Files = &[
        ("mod.toml", b"name = 'Rooms'"),
        ("notes.txt", b"private"),
        ("tracks/attic.gltf", &file.to_bytes()),
        ("tracks/attic.toml", b"sky = 'dusk.png'\nmusic = 'theme'"),
        ("tracks/attic.blend", b"BLENDER"),
        ("tracks/wood.png", &png(RED)),
        ("tracks/dusk.png", &png(BLUE)),
        ("tracks/cellar.glb", b"other"),
        ("textures/sand.png", &png(RED)),
        ("music/theme.ogg", b"OggS theme"),
        ("music/other.ogg", b"OggS other"),
        ("Settings/tires1.ini", b"Key \"front\"\nValues 1 100 9"),
    ];
    let (_game_folder, game) = game();
    let zip = pack(files, &game);
    assert_eq!(
        names(&archive::in_memory(zip.as_slice().into()).unwrap()),
        [
            "copies.json",
            "tracks/attic.gltf",
            "tracks/attic.toml",
            "tracks/dusk.png",
            "tracks/theme.ogg",
            "tracks/wood.png"
        ]
    );

    let others = folder(&[("same.zip", &zipped(files)), ("secret.png", &png(RED))]);
    let from_zip = Mod::open(&others.path().join("same.zip")).unwrap();
    assert_eq!(from_zip.pack(&attic(), &game).unwrap(), zip);
    #[cfg(unix)]
    {
        let linked = folder(files);
        std::os::unix::fs::symlink(
            others.path().join("secret.png"),
            linked.path().join("tracks/linked.png"),
        )
        .unwrap();
        assert_eq!(
            Mod::open(linked.path())
                .unwrap()
                .pack(&attic(), &game)
                .unwrap(),
            zip
        );
    }
}

#[test]
fn a_declared_track_arrives_whole_and_the_games_files_do_not_travel() {
    let lua = br#"rc.registerTrack{name = "The attic", level = "attic", ai = "rivals", picture = "cover"}"#;
    let (_game_folder, game) = game();
    let zip = pack(
        &[
            ("scripts/track_attic.lua", lua),
            ("RCCarsDB/attic.sb", &scene()),
            (
                "RCCarsDB/props/boxes.sb",
                &Scene::new([Node::model("box")]).to_bytes(),
            ),
            ("RCCarsDB/attic2.sb", &scene()),
            ("Textures/wood.png", &png(RED)),
            ("Textures/sand.png", &png(RED)),
            ("Textures/cover.png", &png(BLUE)),
            ("Textures/unused.png", &png(BLUE)),
            ("Scripts/rivals.ini", LINE_UP),
            ("CarProfiles/attic/fast.dat", b"lap"),
            ("CarProfiles/attic/fast_2.dat", b"second lap"),
            ("CarProfiles/attic/notes.txt", b"private"),
            ("Settings/WLOD_attic.ini", TIRES.as_bytes()),
            ("Settings/WLOD_attic2.ini", b"other"),
        ],
        &game,
    );
    assert_eq!(
        names(&archive::in_memory(zip.as_slice().into()).unwrap()),
        [
            "carprofiles/attic/fast.dat",
            "carprofiles/attic/fast_2.dat",
            "copies.json",
            "rccarsdb/attic.sb",
            "rccarsdb/props/boxes.sb",
            "scripts/attic_ai.ini",
            "scripts/attic_track.ini",
            "textures.1/shot_attic_0.png",
            "textures.1/wood.png",
        ]
    );

    let install = open(&zip, &game).unwrap().lay_over(game.clone());
    let info = TrackInfo::load(&install, &install.tracks()[2], &mut Warnings::new());
    assert_eq!(info.title, "The attic");
    assert_eq!(
        install.read("Settings/WLOD_attic.ini").unwrap(),
        TIRES.as_bytes()
    );
    let colour = |name| {
        Textures::new(&install, "")
            .load(name)
            .unwrap()
            .decode()
            .pixel(0, 0)
    };
    assert_eq!(
        ["wood", "shot_attic_0", "sand"].map(colour),
        [RED, BLUE, [255; 4]]
    );
}

#[test]
fn a_parcel_adds_its_track_in_place_of_a_namesake_and_nothing_else() {
    let (_game_folder, game) = game();
    let zip = zipped(&[
        ("RCCarsDB/attic.sb", &scene()),
        ("RCCarsDB/beach_1.sb", &scene()),
        ("RCCarsDB/cellar.sb", &scene()),
        ("cars/van.glb", b""),
        ("Autoexec.gm", b"quit"),
        ("Settings/tires1.crs", b""),
        ("Settings/tires1.ini", b""),
        ("Scripts/upgrades.ini", b""),
        ("Textures.2/sand.png", &png(RED)),
        ("sounds/horn.ogg", b"OggS"),
        ("Players/ann.scp", b""),
        (
            COPIES,
            br#"{"Settings/tires2.ini": "Scripts/upgrades.ini"}"#,
        ),
    ]);
    let own = MemorySource::new()
        .with("RCCarsDB/attic.sb", "mine")
        .unwrap();
    let own = own
        .with("Scripts/attic_ai.ini", LINE_UP)
        .unwrap()
        .with("Sound/horn.wav", "mine")
        .unwrap();
    let install = open(&zip, &game)
        .unwrap()
        .lay_over(game.clone().with_source(own));
    assert_eq!(added(&install), ["rccarsdb/attic.sb", "sound/horn.wav"]);
    assert_eq!(install.read("RCCarsDB/attic.sb").unwrap(), scene());
    assert_eq!(install.read("Sound/horn.wav").unwrap(), b"mine");

    let slot = Addition::Track(TrackId::new("beach_1").unwrap());
    let refusal = Parcel::open(&slot, zip.into(), &game, &Generation::default()).unwrap_err();
    assert_eq!(refusal.message(), "it has no track `beach_1`");
}
