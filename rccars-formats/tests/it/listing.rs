//! Folders whose entries have awkward names or cannot be read.
#![cfg(unix)]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rccars_formats::{ErrorKind, Install};

/// An install whose files hold their own names.
fn install_of(root: &Path, names: &[&[u8]]) -> Install {
    for name in names.iter().chain([&&b"RCCarsDB/stone.sb"[..]]) {
        let path = root.join(OsStr::from_bytes(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    Install::open(root).unwrap()
}

fn errors(install: &Install) -> Vec<String> {
    let errors = install.listing_errors().iter();
    errors.map(ToString::to_string).collect()
}

#[test]
fn names_in_a_windows_code_page_stay_apart_and_keep_their_bytes() {
    let root = tempfile::tempdir().unwrap();
    let names: [&[u8]; 2] = [
        b"Players/\xC8\xE2\xE0\xED.scp",
        b"Players/\xCE\xEB\xE5\xE3.scp",
    ];
    let install = install_of(root.path(), &names);
    let players: Vec<_> = install.list("Players").collect();
    assert_eq!(players.len(), 2);
    for (path, name) in players.into_iter().zip(names) {
        assert_eq!(install.read(path.as_str()).unwrap(), name);
        assert_eq!(path.below(Path::new("")), OsStr::from_bytes(name));
    }
    assert_eq!(install.listing_errors(), []);
}

#[test]
fn a_file_whose_name_is_taken_or_illegal_is_listed_under_a_spare_one() {
    let root = tempfile::tempdir().unwrap();
    let listed_as: [(&[u8], &str); 7] = [
        (b"Players/Ann.scp", "Players/Ann.scp"),
        (b"Players/ann~2.scp", "Players/ann~2.scp"),
        (b"players/ann.scp", "players/ann~3.scp"),
        (b"Players/a:b.scp", "Players/a_b~2.scp"),
        ("Players/È.scp".as_bytes(), "Players/È.scp"),
        (b"Players/\xC8.scp", "Players/È~2.scp"),
        (b"Players/.hack.scp", "Players/.hack.scp"),
    ];
    let install = install_of(root.path(), &listed_as.map(|(name, _)| name));
    assert_eq!(install.list("Players").count(), listed_as.len());
    for (name, path) in listed_as {
        assert_eq!(install.read(path).unwrap(), name, "{path}");
    }
    assert_eq!(
        errors(&install),
        [
            "Players/a:b.scp: the game cannot look up such a name; it is listed as Players/a_b~2.scp",
            "Players/È.scp: the game cannot tell it from Players/È.scp; it is listed as Players/È~2.scp",
            "players/ann.scp: the game cannot tell it from Players/Ann.scp; it is listed as players/ann~3.scp",
        ]
    );
}

#[test]
fn only_the_entries_of_other_programs_are_left_out_without_a_word() {
    let root = tempfile::tempdir().unwrap();
    let names: [&[u8]; 4] = [
        b".git/HEAD",
        b"Players/._Ann.scp",
        b"lost+found/1",
        b"1/2/3/4/5/6/7/8/9/a",
    ];
    let install = install_of(root.path(), &names);
    assert_eq!(install.files().count(), 1);
    assert_eq!(
        errors(&install),
        ["1/2/3/4/5/6/7/8/9: it lies over 8 folders deep; its files are left out"]
    );
}

#[test]
fn a_file_in_a_folder_that_cannot_be_read_is_not_called_missing() {
    let root = tempfile::tempdir().unwrap();
    // Permissions do not stop an administrator's test run, whereas a loop of links stops anyone.
    std::os::unix::fs::symlink("Settings", root.path().join("Settings")).unwrap();
    std::os::unix::fs::symlink("unplugged", root.path().join("Tracks")).unwrap();
    let install = install_of(root.path(), &[]);
    let error = install.read("settings/engine1.ini").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
    assert_eq!(error.file(), Some("Settings"));
    assert_eq!(
        errors(&install)[1],
        "Tracks: cannot be read: it is a link that leads nowhere"
    );
    let missing = install.read("Scripts/a.ini").unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::NotFound);

    fs::remove_dir_all(root.path().join("RCCarsDB")).unwrap();
    std::os::unix::fs::symlink("RCCarsDB", root.path().join("RCCarsDB")).unwrap();
    let error = Install::open(root.path()).unwrap_err();
    assert!(error.message().contains("cannot be read"), "{error}");
}
