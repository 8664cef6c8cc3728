use std::fs;
use std::path::Path;

use rccars_formats::{Edition, Error, ErrorKind, Install};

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
