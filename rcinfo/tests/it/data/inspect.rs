use std::process::Stdio;

use rccars_formats::scene::CollisionGrid;
use serde_json::json;

use super::{Sandbox, track};

#[test]
fn a_folder_without_the_game_is_a_file_error() {
    let run = crate::rcinfo(tempfile::tempdir().unwrap().path(), &["pack"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("stone.sb"), "{run:?}");
}

#[test]
fn pack_counts_folders_whatever_their_spelling_and_lists_one() {
    let sandbox = Sandbox::new();
    let all = sandbox.report(0, &["pack"]);
    assert_eq!(
        (&all["entries"], &all["folders"][2]["entries"]),
        (&json!(4), &json!(2))
    );
    assert_eq!(
        sandbox.report(0, &["pack", "scripts"])["files"],
        json!([{ "path": "Scripts/upgrades.ini", "bytes": 47 }])
    );
    assert_eq!(sandbox.run(&["pack", "Nowhere"]).status, 2);
}

#[test]
fn sb_counts_geometry_and_names_missing_textures() {
    let scene = Sandbox::new().report(0, &["sb", "RCCarsDB/BEACH_1.sb"]);
    let counts = [
        "meshes",
        "meshes_with_geometry",
        "vertices",
        "faces",
        "triangles",
    ]
    .map(|key| scene[key].clone());
    assert_eq!(counts, [2, 1, 4, 2, 2]);
    assert_eq!(
        scene["textures"],
        json!({ "in_archive": 1, "embedded": 1, "missing": ["lost"] })
    );
    assert_eq!(
        scene["markers"],
        json!([{ "name": "cp_1", "position": [5.0, 2.5, 6.0] }])
    );
}

#[test]
fn an_unknown_scene_is_answered_with_the_tracks() {
    let run = Sandbox::new().run(&["sb", "moon"]);
    assert!(run.status == 2, "{run:?}");
    assert!(run.stderr.contains("beach_1"), "{run:?}");
}

#[test]
fn nodes_shows_world_positions_and_an_unknown_model_is_bad_usage() {
    let sandbox = Sandbox::new();
    let ground = &sandbox.report(0, &["nodes", "beach_1", "BEACH_1"])["models"][0]["nodes"][1];
    assert_eq!(
        (&ground["depth"], &ground["position"], &ground["textures"]),
        (&json!(1), &json!([0.0, 2.0, 0.0]), &json!(["sand"]))
    );
    let unknown = sandbox.run(&["nodes", "stone", "Ball"]);
    assert!(unknown.status == 1, "{unknown:?}");
    assert!(unknown.stderr.contains("Flag"), "{unknown:?}");
}

#[test]
fn coll_measures_the_ground_and_accepts_a_scene_without_a_grid() {
    let sandbox = Sandbox::new();
    let grid = &sandbox.report(0, &["coll"])["tracks"]["beach_1"]["grid"];
    assert_eq!(grid["level_area"], json!({ "sand": 100.0 }));
    assert_eq!(grid["ground_under"], json!({ "Player": 2.0, "cp_1": 2.0 }));
    assert!(grid["hits"].as_u64().unwrap() > 1000, "{grid}");
    assert!(sandbox.report(0, &["coll", "stone"])["grid"].is_null());
}

#[test]
fn coll_fails_a_grid_whose_cells_miss_their_faces() {
    let sandbox = Sandbox::new();
    let mut scene = track();
    scene.root.walk_mut(&mut |node| {
        if let Some(grid) = node.get_mut::<CollisionGrid>() {
            let half = grid.masks.len() / 2;
            grid.masks[..half].fill(0);
        }
    });
    sandbox.install("RCCarsDB/beach_2.sb", &scene.to_bytes());
    let run = sandbox.run(&["coll"]);
    assert!(run.status == 3, "{run:?}");
    assert!(run.stdout.contains("beach_1 ok, beach_2 FAILED"), "{run:?}");
}

#[test]
fn fog_leaves_55_percent_at_100_metres_and_the_last_mod_wins() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run(&["fog", "beach_1"])
            .stdout
            .contains("55 % at 100 m")
    );
    sandbox.write(
        "one/settings/FOG_BEACH_1.ini",
        b"Key \"Density\"\nValues 1 100 1",
    );
    sandbox.write(
        "two/Settings/fog_beach_1.ini",
        b"Key \"Density\"\nValues 1 100 20",
    );
    assert_eq!(
        sandbox.report(0, &["--mod", "one", "fog", "beach_1", "--mod", "two"])["density"],
        0.02
    );
}

#[test]
fn dump_gives_offsets_and_follows_a_damaged_file_as_far_as_it_goes() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run(&["dump", "RCCarsDB/stone.sb"])
            .stdout
            .contains("00000302  9200 node DESC")
    );
    assert!(
        sandbox
            .run(&["dump", "RCCars.pack"])
            .stdout
            .contains("CREATSTUDIOGames")
    );
    assert!(
        sandbox
            .run(&["dump", "Textures.1/sand.csi"])
            .stdout
            .contains("000000A8  level 1  1x1 ARGB4444")
    );

    sandbox.write("cut", &track().to_bytes()[..1000]);
    let cut = sandbox.run(&["dump", "cut"]);
    assert!(cut.status == 2, "{cut:?}");
    assert!(cut.stdout.contains("MOD_SOUND"), "{cut:?}");
    assert!(cut.stdout.contains("cut, offset 0x302"), "{cut:?}");
}

#[test]
fn dump_gives_the_offset_of_each_option() {
    let sandbox = Sandbox::new();
    sandbox.install(
        "RCCars.crs",
        b"CSRC\0\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\
          CSRC\x02\0\0\0S\0\x02\0\0\0\0\0\0\0\
          CSRC\x02\0\0\0V\0\x01\0\x04\0\0\0\0\0\x46\0\0\0\0\0\0\0\
          CSRC\x02\0\0\0W\0\x01\0\x04\0\0\0\0\0\x07\0\0\0\0\0\0\0",
    );
    let dump = sandbox.run(&["dump", "RCCars.crs"]).stdout;
    assert!(
        dump.contains("00000018  S\n0000002A    V  70\n00000044    W  7\n"),
        "{dump}"
    );
}

#[test]
fn dump_tells_a_script_from_sliders_outside_their_folders() {
    let sandbox = Sandbox::new();
    for (path, format) in [
        ("Scripts/upgrades.ini", "script"),
        ("Settings/fog_beach_1.ini", "slider text"),
    ] {
        sandbox.report(0, &["extract", path, "a.ini", "--force"]);
        assert_eq!(sandbox.report(0, &["dump", "a.ini"])["format"], format);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(Sandbox::GAME, &["dump", "RCCarsDB/beach_1.sb", "--all"]);
    let run = crate::run(command.stdout(Stdio::from(writer)));
    assert_eq!((run.status, &*run.stderr), (0, ""));
}
