use std::fs;
use std::path::Path;

use rccars_formats::{Edition, Error, ErrorKind, Install, Warnings};

use crate::pack::pack_of;

const PACKED: [(&str, &[u8]); 2] = [
    ("Scripts/upgrades.ini", b"packed"),
    ("FacesSys/Doc.tga", b"doc"),
];

fn put(root: &Path, path: &str, content: &[u8]) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn lay_out(root: &Path, edition: Edition, spell: fn(&str) -> String) {
    put(root, &spell("RCCarsDB/stone.sb"), b"");
    put(root, &spell("RCCarsDB/beach_2.sb"), b"");
    if edition == Edition::Packed {
        put(root, &spell("RCCars.pack"), &pack_of(&PACKED));
    } else {
        for (path, content) in PACKED {
            put(root, &spell(path), content);
        }
    }
}

#[test]
fn every_edition_opens_in_any_letter_case_and_any_folder() {
    for edition in [Edition::Packed, Edition::Loose] {
        for spell in [str::to_owned, str::to_uppercase, str::to_lowercase] {
            let parent = tempfile::tempdir().unwrap();
            let root = parent.path().join("Игры/RC Cars");
            lay_out(&root, edition, spell);

            let install = Install::open(&root).unwrap();
            assert_eq!(install.edition(), edition);
            assert_eq!(install.read(r"scripts\UPGRADES.ini").unwrap(), b"packed");
            assert_eq!(install.size("FacesSys/doc.tga").unwrap(), 3);
            assert_eq!(install.files().count(), 4);
            assert_eq!(format!("{:?}", install.tracks()), "[beach_2]");
        }
    }
}

#[test]
fn loose_files_hide_the_pack_and_later_mods_hide_both() {
    let root = tempfile::tempdir().unwrap();
    let [game, first, second] = ["game", "first", "second"].map(|name| root.path().join(name));
    lay_out(&game, Edition::Packed, str::to_owned);
    put(&game, "scripts/Upgrades.ini", b"loose");
    put(&game, "FacesSys/Ann.tga", b"");
    put(&first, "SCRIPTS/upgrades.ini", b"first");
    put(&second, "Scripts/upgrades.ini", b"second");

    let install = Install::open(game).unwrap();
    assert_eq!(install.read("Scripts/upgrades.ini").unwrap(), b"loose");
    let faces: Vec<_> = install.list("facessys").map(|path| path.stem()).collect();
    assert_eq!(faces, ["Ann", "Doc"]);

    let modded = install.with_mod(first).unwrap().with_mod(second).unwrap();
    assert_eq!(modded.read("Scripts/upgrades.ini").unwrap(), b"second");
    assert!(modded.with_mod(root.path().join("absent")).is_err());
}

fn unread(install: &Install) -> Vec<String> {
    let mut warnings = Warnings::new();
    install.warn_of_unread_files(&mut warnings);
    warnings.iter().map(str::to_owned).collect()
}

#[test]
fn a_launchers_mods_are_pointed_out_and_read_only_on_request() {
    let root = tempfile::tempdir().unwrap();
    lay_out(root.path(), Edition::Packed, str::to_owned);
    put(root.path(), "Update/Scripts/upgrades.ini", b"launcher");
    let install = Install::open(root.path()).unwrap();
    assert_eq!(install.read("Scripts/upgrades.ini").unwrap(), b"packed");
    assert_eq!(install.files().count(), 4);
    assert!(unread(&install)[0].contains("--mod"));

    let modded = install.with_mod(root.path().join("Update")).unwrap();
    assert_eq!(modded.read("Scripts/upgrades.ini").unwrap(), b"launcher");
    assert_eq!(unread(&modded), [""; 0]);
}

#[test]
fn a_mods_file_that_just_misses_its_place_is_named_with_that_place() {
    let game = tempfile::tempdir().unwrap();
    lay_out(game.path(), Edition::Packed, str::to_owned);
    put(game.path(), "readme.txt", b"");
    for path in [
        "upgrades.ini",
        "my-mod/Scripts/upgrades.ini",
        "Scripts/upgrades.ini.txt",
        "Scripts/upgrades.ini.ini",
        "Script/upgrades.ini",
    ] {
        let folder = tempfile::tempdir().unwrap();
        for path in [
            path,
            "docs/readme.txt",
            "Scripts/new.ini",
            "FacesSys/Doc.tga",
        ] {
            put(folder.path(), path, b"");
        }
        let install = Install::open(&game).unwrap().with_mod(&folder).unwrap();
        let advice = format!("a mod's {path} is not read; the game reads Scripts/upgrades.ini");
        assert_eq!(unread(&install), [advice]);
    }
}

#[test]
fn a_mods_picture_is_named_until_it_has_been_converted() {
    let game = crate::install_of([("Textures.1/sand.csi", Vec::new())]);
    for path in [
        "Textures.1/sand.png",
        "Textures.1/sand.png.csi",
        "Textures/sand.csi",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let warnings = || unread(&game.clone().with_mod(&folder).unwrap());
        put(folder.path(), "Textures.2/sand.csi", b"");
        put(folder.path(), path, b"");
        let advice = format!("a mod's {path} is not read; the game reads Textures.1/sand.csi");
        assert_eq!(warnings(), [advice]);
        put(folder.path(), "Textures.1/sand.csi", b"");
        assert_eq!(warnings(), [""; 0]);
    }
}

#[test]
fn the_game_is_found_one_level_down_where_steam_may_put_it() {
    let root = tempfile::tempdir().unwrap();
    lay_out(&root.path().join("RCCars"), Edition::Packed, str::to_owned);
    let install = Install::open(&root).unwrap();
    assert_eq!(install.read("Scripts/upgrades.ini").unwrap(), b"packed");
}

#[test]
fn a_huge_text_file_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let file = std::fs::File::create(folder.path().join("Config.gm")).unwrap();
    file.set_len(5 << 20).unwrap();
    let install = crate::install_of([]).with_mod(&folder).unwrap();
    let error = install.parse("Config.gm", |_| Ok(())).unwrap_err();
    assert_eq!(error.message(), "5242880 bytes, over the limit of 4 MiB");
}

#[test]
fn a_folder_without_the_game_says_what_it_lacks() {
    let root = tempfile::tempdir().unwrap();
    let error = Install::open(root.path()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(error.message().contains("RCCarsDB/stone.sb"), "{error}");
}

#[test]
fn errors_name_the_file_inside_the_install() {
    let root = tempfile::tempdir().unwrap();
    lay_out(root.path(), Edition::Packed, str::to_owned);
    let install = Install::open(root.path()).unwrap();

    let failure = install.parse("facessys/doc.tga", |_| Err::<(), _>(Error::at(1, "bad")));
    assert_eq!(
        failure.unwrap_err().to_string(),
        "FacesSys/Doc.tga, offset 0x1: bad"
    );
    assert_eq!(
        install.read("a/b").unwrap_err().to_string(),
        "a/b: no such file"
    );
    assert_eq!(install.read_optional("a/b"), Ok(None));
    assert!(install.read("RCCarsDB/../RCCarsDB/stone.sb").is_err());
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed_but_not_in_circles() {
    let root = tempfile::tempdir().unwrap();
    let game = root.path().join("game");
    lay_out(&game, Edition::Loose, str::to_owned);
    put(root.path(), "music/one.mp3", b"");
    std::os::unix::fs::symlink(root.path().join("music"), game.join("Tracks")).unwrap();
    std::os::unix::fs::symlink(&game, game.join("Scripts/again")).unwrap();

    let install = Install::open(game).unwrap();
    assert!(install.contains("Tracks/one.mp3"));
    assert_eq!(install.files().count(), 5);
}

#[test]
fn a_large_file_is_parsed_whole_and_a_mods_may_be_saved_over_meanwhile() {
    const SCENE: &str = "RCCarsDB/beach_2.sb";
    let content = Vec::from_iter((0..3_000_001_u32).map(|index| (index % 251) as u8));
    let [game, added] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    lay_out(game.path(), Edition::Loose, str::to_owned);
    put(game.path(), SCENE, &content);
    put(added.path(), SCENE, &content[1..]);

    let install = Install::open(game.path()).unwrap();
    assert!(install.parse(SCENE, |bytes| Ok(bytes == content)).unwrap());
    let modded = install.clone().with_mod(added.path()).unwrap();
    let is_whole = modded.parse(SCENE, |bytes| {
        put(added.path(), SCENE, b"");
        Ok(bytes == &content[1..])
    });
    assert!(is_whole.unwrap());

    fs::remove_file(game.path().join(SCENE)).unwrap();
    assert_eq!(
        install.parse(SCENE, |_| Ok(())).unwrap_err().file(),
        Some(SCENE)
    );
}
