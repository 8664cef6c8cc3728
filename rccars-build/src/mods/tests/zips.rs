//! Reading and writing mods as zips.

use super::*;

fn open_zip(zip: &[u8]) -> (TempDir, Result<Mod>) {
    let folder = folder(&[("My Mod.ZIP", zip)]);
    let opened = Mod::open(&folder.path().join("My Mod.ZIP"));
    (folder, opened)
}

fn replace_all(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    while let Some(at) = bytes.windows(old.len()).position(|found| found == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
}

/// A zip of one file that claims to unpack to `size` bytes.
fn zip_claiming(size: u32) -> Vec<u8> {
    let mut zip = zipped(&[("a.txt", &[0; 0x1_2345])]);
    replace_all(&mut zip, &0x1_2345_u32.to_le_bytes(), &size.to_le_bytes());
    zip
}

#[test]
fn a_zip_is_read_through_its_wrapping_folder_litter_and_backslashes() {
    let (_folder, opened) = open_zip(&zipped(&[
        ("readme.txt", b""),
        ("pack\\Settings\\tires1.ini", b"grip"),
        ("pack/.DS_Store", b""),
        ("__MACOSX/pack/._mod.toml", b""),
    ]));
    let opened = opened.unwrap();
    assert_eq!(paths(&opened), ["readme.txt", "Settings/tires1.ini"]);
    assert_eq!(opened.files.read("settings/tires1.ini").unwrap(), b"grip");
    assert_eq!(opened.name(), "My Mod");
}

#[test]
fn only_a_folder_around_a_mod_is_looked_through() {
    for (path, seen) in [
        ("textures/a.png", "textures/a.png"),
        ("tracks/textures/a.png", "tracks/textures/a.png"),
        ("texture/a.png", "texture/a.png"),
        ("music/music/a.ogg", "music/a.ogg"),
        ("mine/music/a.ogg", "music/a.ogg"),
        ("attic/attic.glb", "attic.glb"),
    ] {
        let folder = folder(&[(path, b"")]);
        assert_eq!(paths(&Mod::open(folder.path()).unwrap()), [seen]);
    }
}

#[test]
fn names_in_the_code_pages_of_windows_are_read() {
    for (stored, name) in [
        (b"caf\x82", "music/café.ogg"),
        (b"\x91\xAD\xA5\xA3", "music/Снег.ogg"),
    ] {
        let mut zip = zipped(&[("music/XXXX.ogg", b"")]);
        replace_all(&mut zip, b"XXXX", stored);
        assert_eq!(paths(&open_zip(&zip).1.unwrap()), [name]);
    }
}

#[test]
fn a_zip_that_is_unsafe_too_large_or_cut_is_refused_with_the_cause() {
    let whole = zipped(&[("a.txt", b"text")]);
    let zip64 = [&b"PK\x06\x06"[..], &[0; 20], &[0xFF; 16], &whole].concat();
    for (zip, cause) in [
        (
            zipped(&[("../a.txt", b"")]),
            "`../a.txt` in it leads out of the mod",
        ),
        (zipped(&[("C:\\a.txt", b"")]), "leads out of the mod"),
        (zip_claiming(2 << 30), "over the limit of 1 GiB"),
        (zip_claiming(600 << 20), "over 100 times its size"),
        (zip64, "limit of 20000 files"),
        (whole[..whole.len() - 10].to_vec(), "damaged or incomplete"),
    ] {
        let error = open_zip(&zip).1.unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert!(error.file().unwrap().ends_with("My Mod.ZIP"), "{error}");
    }
}

#[test]
fn a_file_that_unpacks_to_more_than_it_claims_is_an_error() {
    let (_folder, opened) = open_zip(&zip_claiming(10));
    let error = opened.unwrap().files.read("a.txt").unwrap_err();
    assert!(error.message().contains("damaged"), "{error}");
}

#[test]
fn a_zip_may_be_replaced_while_it_is_in_use() {
    let (_folder, opened) = open_zip(&zipped(&[("a.txt", b"old")]));
    let opened = opened.unwrap();
    let stamp = opened.stamp();
    fs::write(
        opened.path(),
        zipped(&[("b.txt", b""), ("a.txt", b"newer")]),
    )
    .unwrap();
    assert_eq!(opened.files.read("a.txt").unwrap(), b"newer");
    assert_ne!(opened.stamp(), stamp);
}

#[test]
fn a_mod_is_zipped_without_the_files_of_editors() {
    let folder = folder(&[
        ("tracks/a.glb", b"model"),
        ("tracks/a.blend1", b""),
        ("old.zip", b""),
    ]);
    let mut zip = Vec::new();
    Mod::open(folder.path())
        .unwrap()
        .write_zip(&mut zip)
        .unwrap();
    let (_folder, opened) = open_zip(&zip);
    let opened = opened.unwrap();
    assert_eq!(paths(&opened), ["tracks/a.glb"]);
    assert_eq!(opened.files.read("tracks/a.glb").unwrap(), b"model");
}
