//! The driving commands, on the install in `RCCARS_GAME_DIR` or else the demo.

use std::fs;
use std::path::{Path, PathBuf};

use rccars_formats::recording::Drive;
use serde_json::Value;

use crate::{Run, rcinfo};

fn game(arguments: &[&str]) -> Run {
    let folder =
        std::env::var_os(rccars_demo::GAME_DIR_VARIABLE).filter(|folder| !folder.is_empty());
    rcinfo(
        folder.map_or(rccars_demo::DEMO_FOLDER.into(), PathBuf::from),
        arguments,
    )
}

/// The JSON of a run that must end with `status`.
fn report(arguments: &[&str], status: i32) -> Value {
    let run = game(&[arguments, &["--json"]].concat());
    assert_eq!(
        run.status, status,
        "{arguments:?}: {}{}",
        run.stdout, run.stderr
    );
    serde_json::from_str(&run.stdout).unwrap()
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// A mod with one file.
fn mod_with(path: &str, content: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
    folder
}

#[test]
fn every_check_passes_on_every_track() {
    for command in [
        &["drive"][..],
        &["gates"],
        &["race"],
        &["ai", "3", "1"],
        &["ram"],
        &["ram", "side"],
    ] {
        let run = game(command);
        assert_eq!(run.status, 0, "{command:?}: {}{}", run.stdout, run.stderr);
        assert!(run.stdout.contains("Summary: beach_1 ok"), "{command:?}");
    }
}

#[test]
fn a_simulation_prints_the_same_twice() {
    let arguments = ["ram", "beach_1", "1", "12", "side"];
    let first = game(&arguments).stdout;
    assert!(first.contains("is knocked off"), "{first}");
    assert_eq!(first, game(&arguments).stdout);
}

#[test]
fn a_stock_overkill_is_reported_in_kilometres_an_hour() {
    let drive = report(&["drive", "beach_1"], 0);
    let limit = drive["car"]["top_speed_kmh"].as_f64().unwrap();
    assert!((limit - 33.0 * 0.92).abs() < 0.5, "{limit}");
    assert!((20.0..45.0).contains(&drive["top_speed_kmh"].as_f64().unwrap()));
}

#[test]
fn deep_water_returns_a_car_in_half_a_second_and_an_opponent_rejoins() {
    let hazards = report(&["drown", "beach_1"], 0);
    let dips = hazards["dips"].as_array().unwrap();
    let deep = dips
        .iter()
        .find(|dip| dip["opponent"].is_object())
        .expect("the sea is 1 m deep somewhere");
    assert_eq!(deep["cause"], "drowned");
    assert!((deep["returned_after"].as_f64().unwrap() - 0.5).abs() < 0.04);
    assert!((2.0..7.0).contains(&deep["opponent"]["rejoined_after"].as_f64().unwrap()));
}

#[test]
fn a_drive_is_plotted_in_the_format_that_its_name_asks_for() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("lap.svg", &b"<svg"[..]), ("lap.PNG", b"\x89PNG")] {
        let out = folder.path().join(name);
        report(
            &[
                "drive",
                "beach_1",
                "2",
                "3",
                "--racing-line",
                "--plot",
                text(&out),
            ],
            0,
        );
        assert!(fs::read(out).unwrap().starts_with(start));
    }
    let svg = fs::read_to_string(folder.path().join("lap.svg")).unwrap();
    assert!(svg.contains(">cp_2</text>"));
    assert!(svg.matches(r#"stroke-width="4""#).count() > 200);
}

#[test]
fn a_replay_is_confirmed_until_the_car_or_the_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lap.rcreplay");
    report(&["drive", "beach_1", "--record", text(&file)], 0);
    let verdict = report(&["replay", text(&file)], 0);
    assert_eq!(verdict["state_hash"], verdict["recorded_hash"]);

    let slower = mod_with(
        "Settings/resistance1.ini",
        "Key \"coeffAirResistance\"\nValues 1 100 90",
    );
    let verdict = report(&["replay", text(&file), "--mod", text(slower.path())], 3);
    assert!(verdict["diverged_after"].is_number());
    assert!(verdict["result_matches"] == true);

    let other_track = mod_with(
        "RCCarsDB/beach_1.sb",
        rccars_demo::proving_ground()
            .read("RCCarsDB/beach_1.sb")
            .unwrap(),
    );
    let refusal = |arguments: &[&str]| {
        report(&[&["replay", text(&file)], arguments].concat(), 2)["error"].to_string()
    };
    assert!(
        refusal(&["--mod", text(other_track.path())]).contains("other data for the track beach_1")
    );
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    assert!(refusal(&[]).contains("lap.rcreplay: it is damaged"));
}

#[test]
fn a_replay_of_older_rules_is_simulated_but_its_state_hash_is_not_compared() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lap.rcreplay");
    report(&["drive", "beach_1", "--record", text(&file)], 0);
    // The rules version follows the signature and the format version, and a checksum ends the file.
    let mut bytes = fs::read(&file).unwrap();
    bytes[10] = 1;
    let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = xxhash_rust::xxh3::xxh3_64(content).to_le_bytes();
    fs::write(&file, bytes).unwrap();

    let verdict = report(&["replay", text(&file)], 0);
    assert_eq!(verdict["rules_version"], 1);
    assert_eq!(verdict["simulated"], true);
    assert_eq!(verdict["state_hash"], Value::Null);
    let run = game(&["replay", text(&file)]);
    assert!(
        run.stdout.contains("Simulated to the same result"),
        "{run:?}"
    );
}

#[test]
fn a_recording_that_does_not_close_fails_and_no_opponents_leave_nobody_to_ram() {
    let field = report(&["ai", "beach_1", "1", "1"], 0);
    let path = field["opponents"][0]["variants"][0]["file"]
        .as_str()
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.dat");
    assert_eq!(game(&["extract", path, text(&copy)]).status, 0);
    let mut drive = Drive::parse(&fs::read(copy).unwrap()).unwrap();
    drive.cycle_start = drive.frames.len() / 4;
    let open_loop = mod_with(path, drive.to_bytes().unwrap());
    let field = report(
        &["ai", "beach_1", "1", "1", "--mod", text(open_loop.path())],
        4,
    );
    assert_eq!(
        field["failures"][0],
        format!("{path} does not close its loop")
    );

    let nobody = mod_with("Scripts/ailayouts.ini", "");
    report(&["ram", "beach_1", "--mod", text(nobody.path())], 3);
    report(&["ram", "beach_1", "-1", "0"], 4);
}

#[test]
fn wrong_arguments_are_named() {
    for (arguments, complaint) in [
        (&["drive", "beach_1", "4"][..], "the cars are 1"),
        (&["drive", "beach_1", "1", "4"], "0..=3"),
        (&["drive", "beach_1", "--plot", "lap.gif"], ".svg or .png"),
        (&["race", "beach_1", "0"], "1..=99"),
        (&["ai", "beach_1", "9"], "the levels are 1"),
        (&["ram", "beach_1", "0", "nan"], "0 to 3600 seconds"),
        (&["ram", "beach_1", "0", "9", "front"], "the word `side`"),
    ] {
        let run = game(arguments);
        assert!(run.status == 1, "{arguments:?}: {run:?}");
        assert!(run.stderr.contains(complaint), "{arguments:?}: {run:?}");
    }
}

#[test]
fn a_replay_plays_to_its_result_without_its_opponents_but_is_not_confirmed() {
    use rccars_sim::replay::Recorder;
    use rccars_sim::{Race, RaceSetup, TickInput};

    let install = rccars_demo::test_install();
    let warnings = &mut Default::default();
    let mut race = Race::load(&install, &RaceSetup::new("beach_1"), warnings).unwrap();
    let mut recorder = Recorder::new(&race);
    for _ in 0..600 {
        recorder.step(&mut race, &TickInput::default());
    }
    let nobody = mod_with("Scripts/ailayouts.ini", "");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("race.rcreplay");
    fs::write(&file, recorder.replay(&race).to_bytes()).unwrap();

    let verdict = report(&["replay", text(&file), "--mod", text(nobody.path())], 3);
    assert!(verdict["notice"].to_string().contains("other opponents"));
    assert_eq!(verdict["result_matches"], true);
}

#[test]
fn medals_are_listed_for_every_car_and_tighten_with_better_parts() {
    let stock = report(&["medals", "beach_1"], 0);
    let times = |row: &Value| {
        ["model_lap", "gold", "silver", "bronze"].map(|key| row[key].as_f64().unwrap())
    };
    let rows = stock["cars"].as_array().unwrap();
    assert_eq!(rows.len(), 3);
    assert!(rows.iter().all(|row| times(row).is_sorted_by(|a, b| a < b)));
    let tuned = report(&["medals", "beach_1", "1", "--parts", "3"], 0);
    assert!(times(&tuned["cars"][0])[1] < times(&rows[0])[1]);
    assert_eq!(game(&["medals", "beach_1", "absent"]).status, 2);
}
