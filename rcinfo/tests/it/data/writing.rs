//! Where commands write, and what they leave alone.

use std::fs;

use rccars_formats::csi::Csi;
use rccars_formats::scene::{Node, Scene, Texture};

use super::{Sandbox, UPGRADES, YARD, track};

/// Each command that writes one file: its arguments before the file, and the file's extension.
/// The first `PREVIEWS` write files that the next run may replace.
const WRITERS: [(&[&str], &str); 10] = [
    (&["drive", "beach_1", "--plot"], "svg"),
    (&["listen", "--music", "0", "beach_1"], "wav"),
    (&["extract", "Scripts/upgrades.ini"], "ini"),
    (&["csi", "sea"], "png"),
    (&["csi", "sea"], "csi"),
    (&["obj", "beach_1"], "obj"),
    (&["coll", "beach_1"], "obj"),
    (&["gltf", "beach_1"], "glb"),
    (&["repack", "my game/Scripts"], "pack"),
    (&["drive", "beach_1", "--record"], "rcreplay"),
];
const PREVIEWS: usize = 2;

#[test]
fn no_command_writes_into_any_install_unless_forced() {
    let sandbox = Sandbox::with_yard();
    sandbox.write("other/RCCarsDB/stone.sb", b"");
    sandbox.write("other/RCCars.pack", b"");
    for (index, (command, extension)) in WRITERS.into_iter().enumerate() {
        let new = format!("other/new/{index}.{extension}");
        sandbox.write(&format!("other/old.{extension}"), b"the player's");
        for stem in ["my game/a", "other/old", "absent/../other/a", "other/new/a"] {
            let out = format!("{stem}.{extension}");
            sandbox.assert_refused(&[command, &[&out]].concat(), "belongs to the install");
        }
        sandbox.report(0, &[command, &[&new, "--force"]].concat());
        assert!(sandbox.path(new).is_file());
    }
}

#[test]
fn folders_are_made_and_an_edited_file_is_replaced_only_by_force() {
    let sandbox = Sandbox::with_yard();
    for (index, (command, extension)) in WRITERS.into_iter().enumerate() {
        let out = format!("new/{index}/a.{extension}");
        let mut arguments = [command, &[&out]].concat();
        sandbox.report(0, &arguments);
        let first = sandbox.read(&out);
        sandbox.report(0, &arguments);

        let mut changed = first.clone();
        changed[first.len() / 2] ^= 1;
        let longer = [&first, &b"!"[..]].concat();
        for edited in [&changed, &longer, &first[1..]] {
            sandbox.write(&out, edited);
            if index >= PREVIEWS {
                sandbox.assert_refused(&arguments, "exists with other content");
            } else {
                sandbox.report(0, &arguments);
            }
        }
        sandbox.write(&out, b"a person's work");
        sandbox.assert_refused(&arguments, "exists with other content");
        arguments.push("--force");
        sandbox.report(0, &arguments);
        assert!(sandbox.read(&out) == first, "{arguments:?}");
    }
}

#[test]
fn a_name_that_promises_another_format_is_bad_usage() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    let others: [&[&str]; 3] = [
        &["gltf", "beach_1", "a.gltf"],
        &["gltf", "a.gltf"],
        &["extract", "Textures.1/sand.csi", "a.png"],
    ];
    let jpegs = WRITERS.map(|(command, _)| [command, &["a.jpg"]].concat());
    for arguments in jpegs.iter().map(Vec::as_slice).chain(others) {
        let run = sandbox.run(arguments);
        assert_eq!(run.status, 1, "{arguments:?}: {run:?}");
    }
    assert!(sandbox.snapshot() == before);
}

#[test]
fn extract_tells_a_folder_that_is_yet_to_be_made_from_a_file() {
    let sandbox = Sandbox::new();
    for (out, file) in [
        ("a/", "a/upgrades.ini"),
        ("mod/scripts", "mod/scripts/upgrades.ini"),
        ("b/copy.txt", "b/copy.txt"),
    ] {
        sandbox.report(0, &["extract", "Scripts/upgrades.ini", out]);
        assert_eq!(sandbox.read(file), UPGRADES);
    }
}

#[test]
fn one_refused_file_stops_a_command_before_it_writes_any() {
    let sandbox = Sandbox::with_yard();
    sandbox.write("lap.rcreplay", b"the player's");
    sandbox.assert_refused(
        &[
            "drive",
            "beach_1",
            "--plot",
            "a.svg",
            "--record",
            "lap.rcreplay",
        ],
        "lap.rcreplay exists",
    );

    sandbox.install("RCCarsDB/beach_2.sb", &sandbox.installed(YARD));
    sandbox.write("a-beach_2.obj", b"edited");
    sandbox.write("a-beach_2.glb", b"edited");
    fs::create_dir(sandbox.path("a-beach_2.wav")).unwrap();
    sandbox.assert_refused(&["obj", "a.obj"], "a-beach_2.obj exists");
    sandbox.assert_refused(&["coll", "a.obj"], "a-beach_2.obj exists");
    sandbox.assert_refused(&["gltf", "a.glb"], "a-beach_2.glb exists");
    sandbox.assert_refused(&["listen", "a.wav"], "a-beach_2.wav is a folder");
    sandbox.report(0, &["obj", "a.obj", "--force"]);
    fs::remove_file(sandbox.path("a-beach_1.obj")).unwrap();
    sandbox.report(0, &["obj", "a.obj"]);
    assert_eq!(sandbox.read("a-beach_1.obj"), sandbox.read("a-beach_2.obj"));
}

#[test]
fn unpack_refuses_before_its_first_write() {
    let sandbox = Sandbox::new();
    sandbox.write("work/Textures.1/white.csi", b"edited");
    sandbox.assert_refused(&["unpack", "work"], "white.csi exists with other content");
    sandbox.write("blocked/Textures.1", b"a file");
    sandbox.write("blocked/TEXTURES.1", b"a file");
    sandbox.assert_refused(&["unpack", "blocked", "--force"], "is not a folder");

    let stone = sandbox.installed("RCCarsDB/stone.sb");
    sandbox.write("other/RCCarsDB/stone.sb", &stone);
    sandbox.write("other/RCCarsDB/Car.sb", b"");
    sandbox.assert_refused(&["unpack", "other"], "belongs to the install");
    sandbox.assert_refused(&["unpack", "other/loose"], "belongs to the install");
    sandbox.report(0, &["unpack", "other", "--force"]);
    assert_eq!(
        sandbox.read("other/RCCarsDB/beach_1.sb"),
        track().to_bytes()
    );
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_write_into_an_install() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("my game/RCCarsDB", sandbox.path("scenes")).unwrap();
    for out in ["scenes/a.png", "scenes/../a.png"] {
        sandbox.assert_refused(&["csi", "sand", out], "belongs to the install");
    }
    sandbox.assert_refused(&["unpack", "scenes/loose"], "belongs to the install");
}

#[cfg(unix)]
#[test]
fn unpack_keeps_files_whose_names_are_no_unicode_or_collide() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    sandbox.install("Players/Ann.scp", b"first");
    sandbox.install("Players/ann.scp", b"second");
    let russian =
        [b"\xC8\xE2\xE0\xED.scp", b"\xCE\xEB\xE5\xE3.scp"].map(|name| OsStr::from_bytes(name));
    for name in russian {
        fs::write(sandbox.path("my game/Players").join(name), name.as_bytes()).unwrap();
    }
    assert_eq!(sandbox.report(0, &["pack", "Players"])["entries"], 4);
    let unpacked = sandbox.report(0, &["unpack", "loose"]);
    assert_eq!(
        unpacked["warnings"][0],
        "Players/ann.scp: the game cannot tell it from Players/Ann.scp; it is listed as Players/ann~2.scp"
    );
    assert_eq!(sandbox.read("loose/Players/Ann.scp"), b"first");
    assert_eq!(sandbox.read("loose/Players/ann~2.scp"), b"second");
    for name in russian {
        let copy = fs::read(sandbox.path("loose/Players").join(name));
        assert_eq!(copy.unwrap(), name.as_bytes());
    }
}

#[test]
fn a_picture_that_a_track_embeds_is_exported_by_the_tracks_name() {
    let sandbox = Sandbox::new();
    let picture = Node::texture("lightmap___rds_00", 0, Texture::embedding(&Csi::white()));
    sandbox.install(
        YARD,
        &Scene::new([Node::model("beach_1").with_child(picture)]).to_bytes(),
    );
    sandbox.report(0, &["csi", "beach_1/lightmap___rds_00", "a.csi"]);
    assert_eq!(
        Csi::parse(&sandbox.read("a.csi")).unwrap().decode(),
        Csi::white().decode()
    );
}
