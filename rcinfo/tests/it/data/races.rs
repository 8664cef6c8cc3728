//! What `check` says of installs whose races are spoilt.

use rccars_formats::catalog::CarModel;
use rccars_formats::curve::Polyline;
use rccars_formats::recording::Drive;
use rccars_formats::scene::{CollisionGrid, GridShape, Node, Scene, Volume};
use rccars_formats::script::Script;

use super::{Sandbox, YARD};

impl Sandbox {
    fn edit_yard(&self, edit: impl FnOnce(&mut Node)) {
        let mut scene = Scene::parse(&self.installed(YARD)).unwrap();
        edit(scene.root.find_mut("beach_1").unwrap());
        self.install(YARD, &scene.to_bytes());
    }

    /// Makes the ground tiles whose names start with `prefix` collide no more.
    fn remove_ground(&self, prefix: &str) {
        self.edit_yard(|yard| {
            yard.children
                .retain(|node| node.get::<CollisionGrid>().is_none());
            yard.build_collision(GridShape::default(), |mesh, _| {
                mesh.name() != "sky" && !mesh.name().starts_with(prefix)
            })
            .unwrap();
        });
    }

    fn move_marker(&self, name: &str, position: [f32; 3]) {
        self.edit_yard(|yard| yard.find_mut(name).unwrap().transform.position = position);
    }

    /// Asserts that `check` fails, and that one of its failures has all of `words`.
    #[track_caller]
    fn assert_spoilt(&self, words: &[&str]) {
        let check = self.report(3, &["check"]);
        let failures = check["failures"].as_array().unwrap();
        let mut lines = failures.iter().map(|line| line.as_str().unwrap());
        assert!(
            lines.any(|line| words.iter().all(|word| line.contains(word))),
            "{failures:#?}"
        );
    }
}

#[test]
fn a_sound_track_passes_even_with_a_cliff_ahead_of_the_start() {
    let sandbox = Sandbox::with_yard();
    sandbox.report(0, &["check"]);
    // The middle of the yard is off the route.
    sandbox.remove_ground("ground_3_3");
    sandbox.move_marker("Player", [0.0, 0.1, -10.0]);
    sandbox.report(0, &["check"]);
}

#[test]
fn a_start_without_ground_fails_on_the_grid_and_alone() {
    let sandbox = Sandbox::with_yard();
    sandbox.move_marker("Player", [500.0, 0.1, 0.0]);
    sandbox.assert_spoilt(&[
        "beach_1: without opponents",
        "no ground under its start at (500.000",
    ]);
    sandbox.remove_ground("ground_");
    sandbox.assert_spoilt(&["beach_1: on the grid", "no ground under its start"]);
}

#[test]
fn a_start_or_a_checkpoint_that_returns_the_car_fails() {
    let sandbox = Sandbox::with_yard();
    let all = [[-30.0, -30.0], [30.0, -30.0], [30.0, 30.0], [-30.0, 30.0]];
    let volume = Node::volume("car_reset_all", Volume::prism(-1.0, 3.0, &all));
    sandbox.edit_yard(|yard| yard.children.push(volume));
    sandbox.assert_spoilt(&["cannot stand on its start", "reset volume"]);
    sandbox.assert_spoilt(&["cp_2 is inside car_reset_all"]);
}

#[test]
fn a_car_that_cannot_move_or_steer_fails() {
    let sandbox = Sandbox::with_yard();
    let nothing = Polyline::new([[0.0, 0.001], [100.0, 0.001]])
        .to_bytes()
        .unwrap();
    sandbox.install("Splines/BUGGY.bspl", &nothing);
    sandbox.install("Splines/steering3.bspl", &nothing);
    sandbox.assert_spoilt(&[&format!("the {} gets only 0.", CarModel::Buggy)]);
    sandbox.assert_spoilt(&[&format!("the {} cannot steer", CarModel::Hummer)]);
}

#[test]
fn a_hole_in_the_road_far_from_the_start_fails() {
    let sandbox = Sandbox::with_yard();
    sandbox.remove_ground("ground_2_");
    sandbox.assert_spoilt(&["beach_1: there is no ground from"]);
}

#[test]
fn a_grid_that_lists_the_wrong_faces_fails() {
    let sandbox = Sandbox::with_yard();
    sandbox.edit_yard(|yard| {
        yard.walk_mut(&mut |node| {
            if let Some(grid) = node.get_mut::<CollisionGrid>() {
                grid.cell_counts.reverse();
            }
        })
    });
    sandbox.assert_spoilt(&["RCCarsDB/beach_1.sb: its collision grid lists the wrong faces"]);
}

#[test]
fn a_lap_that_cannot_be_driven_or_needs_no_driving_fails() {
    let sandbox = Sandbox::with_yard();
    sandbox.move_marker("cp_3", [20.0, 3.5, 0.0]);
    sandbox.assert_spoilt(&["cannot drive through cp_3: closest approach 3."]);
    for name in ["cp_2", "cp_3", "cp_4"] {
        sandbox.move_marker(name, [-20.0, 0.1, 1.0]);
    }
    sandbox.assert_spoilt(&["a lap needs no driving"]);
    sandbox.edit_yard(|yard| yard.find_mut("cp_2").unwrap().name = "gone".into());
    sandbox.assert_spoilt(&["beach_1: it has no route"]);
}

#[test]
fn an_opponent_that_cannot_start_or_close_its_lap_fails() {
    let sandbox = Sandbox::with_yard();
    let field = sandbox.report(0, &["ai", "beach_1", "3", "1"]);
    let path = field["opponents"][0]["variants"][0]["file"]
        .as_str()
        .unwrap();
    let mut drive = Drive::parse(&sandbox.installed(path)).unwrap();
    drive.cycle_start = drive.frames.len() / 4;
    sandbox.install(path, &drive.to_bytes().unwrap());
    sandbox.assert_spoilt(&[path, "does not close its loop"]);
    std::fs::remove_file(sandbox.path(Sandbox::GAME).join(path)).unwrap();
    sandbox.assert_spoilt(&["only 4 of its opponents start", path, "no such file"]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_fails_whereas_a_missing_one_has_fallbacks() {
    let sandbox = Sandbox::with_yard();
    let settings = sandbox.path(Sandbox::GAME).join("Settings");
    std::fs::remove_dir_all(&settings).unwrap();
    assert!(sandbox.report(0, &["check"])["fallbacks"][0].is_string());
    // Permissions do not stop an administrator's test run, whereas a loop of links stops anyone.
    std::os::unix::fs::symlink("Settings", &settings).unwrap();
    sandbox.assert_spoilt(&["Settings: cannot be read"]);
    sandbox.assert_refused(&["unpack", "loose"], "Settings: cannot be read");
    sandbox.assert_refused(
        &["repack", Sandbox::GAME, "a.pack"],
        "Settings: cannot be read",
    );
}

#[test]
fn a_gap_in_the_checkpoints_or_a_level_without_opponents_fails() {
    let sandbox = Sandbox::with_yard();
    sandbox.edit_yard(|yard| yard.find_mut("cp_4").unwrap().name = "cp_9".into());
    sandbox.assert_spoilt(&["its route ends at cp_3, so a lap leaves out cp_9"]);

    let path = "Scripts/ailayouts.ini";
    let mut layouts = Script::parse(&sandbox.installed(path)).unwrap();
    for slot in 1..=5 {
        layouts
            .section_mut("AIRace1")
            .set(&format!("AI{slot}Races"), 4);
    }
    sandbox.install(path, &layouts.to_bytes().unwrap());
    sandbox.assert_spoilt(&["on normal, only 0 of its opponents start"]);
}

#[test]
fn a_song_that_is_missing_is_a_fallback() {
    let sandbox = Sandbox::with_yard();
    sandbox.install("Autoexec.gm", b"TrackMP map \"Trak.mp3\" cycle 0");
    assert!(
        sandbox.report(0, &["check"])["fallbacks"]
            .to_string()
            .contains("Trak.mp3")
    );
}

#[test]
fn an_added_track_is_checked_and_raced_with_or_without_a_line_up() {
    let sandbox = Sandbox::with_yard();
    let yard = sandbox.report(0, &["check"])["races"]["beach_1"].clone();
    sandbox.install("RCCarsDB/Attic.sb", &sandbox.installed(YARD));
    sandbox.install("Scripts/attic_track.ini", b"");
    let attic = &sandbox.report(0, &["check"])["races"]["attic"];
    assert_eq!(attic["lap_length"], yard["lap_length"]);
    assert_eq!(attic["opponents"], 0);

    sandbox.install("Scripts/attic_ai.ini", b"");
    sandbox.assert_spoilt(&["attic: on hard, only 0 of its opponents start"]);

    sandbox.install(
        "Scripts/attic_ai.ini",
        &sandbox.installed("Scripts/ailayouts.ini"),
    );
    assert_eq!(
        sandbox.report(0, &["check"])["races"]["attic"]["opponents"],
        5
    );
    let field = sandbox.run(&["ai", "attic", "3", "1"]);
    assert_eq!(field.status, 0, "{field:?}");
    assert!(field.stdout.starts_with("Added track, lap "), "{field:?}");
    for command in ["race", "fog"] {
        let run = sandbox.run(&[command]);
        assert!(
            run.stdout.ends_with("Summary: beach_1 ok, attic ok\n"),
            "{run:?}"
        );
    }
    sandbox.assert_refused(&["fog", "Car"], "is not a track");
}

#[test]
fn a_picture_is_exported_from_an_added_track() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/RCCarsDB/attic.sb", &sandbox.installed(YARD));
    sandbox.report(0, &["csi", "attic/lightmap", "attic.png", "--mod", "mod"]);
    sandbox.report(0, &["csi", "beach_1/lightmap", "beach.png"]);
    assert_eq!(sandbox.read("attic.png"), sandbox.read("beach.png"));
}
