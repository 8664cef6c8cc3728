use rccars_formats::csi::{Csi, PixelFormat};
use rccars_formats::pack::Pack;
use rccars_formats::scene::{Node, Scene, Transform};
use rccars_formats::{AssetPath, Install};

use super::{Sandbox, UPGRADES, picture, square};

#[test]
fn extract_takes_any_case_and_slash_and_fails_on_an_absent_file() {
    let sandbox = Sandbox::new();
    for name in ["scripts/UPGRADES.ini", r"Scripts\upgrades.ini"] {
        sandbox.report(0, &["extract", name, "out"]);
        assert_eq!(sandbox.read("out"), UPGRADES);
    }
    let absent = sandbox.run(&["extract", "upgrades.ini", "other"]);
    assert!(absent.status == 2, "{absent:?}");
    assert!(absent.stderr.contains("Scripts/upgrades.ini"), "{absent:?}");
    assert!(!sandbox.path("other").exists());
}

#[test]
fn no_command_replaces_the_pack_of_the_install() {
    let sandbox = Sandbox::new();
    for command in [["extract", "Scripts/upgrades.ini"], ["repack", "my game"]] {
        let arguments = [&command[..], &["my game/RCCars.pack"]].concat();
        sandbox.assert_refused(&arguments, "belongs to the install");
    }
    sandbox.assert_refused(&["unpack", "my game/loose"], "belongs to the install");
}

#[test]
fn a_texture_becomes_a_top_down_32_bit_targa() {
    let sandbox = Sandbox::new();
    sandbox.report(0, &["csi", "Textures.1/sand.csi", "sand.tga"]);
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 0x28];
    let pixels = [0, 0, 255, 255, 0, 255, 0, 255, 255, 0, 0, 255, 0, 0, 0, 0];
    assert_eq!(sandbox.read("sand.tga"), [&header[..], &pixels].concat());
    assert_eq!(
        sandbox
            .run(&["csi", "Textures.1/none.csi", "none.tga"])
            .status,
        2
    );
}

#[test]
fn a_texture_survives_the_way_through_png() {
    let sandbox = Sandbox::new();
    sandbox.report(0, &["csi", "sand", "sand.PNG"]);
    sandbox.report(0, &["csi", "sand.PNG", "sand.csi"]);
    let texture = Csi::parse(&sandbox.read("sand.csi")).unwrap();
    assert_eq!(
        (texture.decode(), texture.format(), texture.level_count()),
        (picture(), PixelFormat::ARGB4444, 2)
    );

    let lossy = sandbox.report(
        0,
        &[
            "csi",
            "sand.PNG",
            "sand.csi",
            "--format",
            "rgb565",
            "--no-mips",
            "--force",
        ],
    );
    assert!(
        lossy["warnings"][0].as_str().unwrap().contains("alpha"),
        "{lossy}"
    );
    assert_eq!(sandbox.read("sand.csi").len(), 168);

    sandbox.write("cut.png", &sandbox.read("sand.PNG")[..50]);
    let cut = sandbox.run(&["csi", "cut.png", "cut.csi"]);
    assert!(cut.status == 2, "{cut:?}");
    assert!(cut.stderr.contains("cut.png"), "{cut:?}");
}

#[test]
fn obj_is_in_world_space_with_names_that_stay_names() {
    let sandbox = Sandbox::new();
    sandbox.report(0, &["obj", "all.obj"]);
    let text = String::from_utf8(sandbox.read("all-beach_1.obj")).unwrap();
    assert!(
        text.starts_with("o the_ground\nv 0 2 0\nv 0 2 10\nv 10 2 10\nv 10 2 0\nvt 0 0.75\n"),
        "{text}"
    );
    assert!(text.ends_with("f 1/4 3/5 4/6\n"), "{text}");
    sandbox.report(0, &["coll", "beach_1", "coll.obj"]);
    assert_eq!(sandbox.read("coll.obj"), text.as_bytes());
}

#[test]
fn obj_turns_the_faces_of_a_mirrored_mesh() {
    let sandbox = Sandbox::new();
    let mirrored = Node::mesh("b", square(1.0)).at(Transform::IDENTITY.scaled([-1.0, 1.0, 1.0]));
    sandbox.install(
        "two.sb",
        &Scene::new([Node::mesh("a", square(1.0)), mirrored]).to_bytes(),
    );
    sandbox.report(0, &["obj", "two", "two.obj"]);
    assert!(sandbox.read("two.obj").ends_with(b"f 8/12 7/11 5/10\n"));
}

#[test]
fn unpacking_and_repacking_keep_every_file() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.report(0, &["unpack", "loose"])["files"], 6);
    assert_eq!(
        sandbox.path("loose").read_dir().unwrap().count(),
        4,
        "one folder for each name"
    );
    sandbox.report(0, &["repack", "loose", "new.pack"]);

    let [game, loose] =
        [Sandbox::GAME, "loose"].map(|folder| Install::open(sandbox.path(folder)).unwrap());
    let repacked = Pack::open(&sandbox.path("new.pack")).unwrap();
    assert_eq!(repacked.entries().len(), 4);
    for path in game.files() {
        assert_eq!(loose.read(path.as_str()), game.read(path.as_str()));
        assert_eq!(
            repacked.read(path).ok(),
            game.pack().unwrap().read(path).ok()
        );
    }
}

#[test]
fn repack_takes_all_of_a_folder_that_is_no_install() {
    let sandbox = Sandbox::new();
    sandbox.write("files/A/b.txt", b"MISC");
    for _ in 0..2 {
        sandbox.report(0, &["repack", "files", "files/out.pack"]);
        assert_eq!(
            crc32fast::hash(&sandbox.read("files/out.pack")),
            0x29D8_7ED1
        );
    }
    let pack = Pack::open(&sandbox.path("files/out.pack")).unwrap();
    assert_eq!(
        pack.read(&AssetPath::new("a/B.TXT").unwrap()).unwrap(),
        b"MISC"
    );
}

#[test]
fn unpack_keeps_an_edited_file_unless_forced() {
    let sandbox = Sandbox::new();
    sandbox.report(0, &["unpack", "loose"]);
    sandbox.report(0, &["unpack", "loose"]);
    sandbox.write("loose/Scripts/upgrades.ini", b"edited");
    assert_eq!(sandbox.run(&["unpack", "loose"]).status, 2);
    assert_eq!(sandbox.read("loose/Scripts/upgrades.ini"), b"edited");
    sandbox.report(0, &["unpack", "loose", "--force"]);
    assert_eq!(sandbox.read("loose/Scripts/upgrades.ini"), UPGRADES);
}

#[cfg(unix)]
#[test]
fn unpack_follows_no_link_out_of_its_folder() {
    let sandbox = Sandbox::new();
    for folder in ["loose", "elsewhere"] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
    }
    std::os::unix::fs::symlink(sandbox.path("elsewhere"), sandbox.path("loose/Scripts")).unwrap();
    assert_eq!(sandbox.run(&["unpack", "loose", "--force"]).status, 2);
    assert_eq!(sandbox.path("elsewhere").read_dir().unwrap().count(), 0);
}
