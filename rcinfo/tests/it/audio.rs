//! `sounds` and `listen`.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::rcinfo;

fn game() -> PathBuf {
    let folder =
        std::env::var_os(rccars_demo::GAME_DIR_VARIABLE).filter(|folder| !folder.is_empty());
    folder.map_or(rccars_demo::DEMO_FOLDER.into(), PathBuf::from)
}

#[test]
fn sounds_lists_an_install_and_fails_on_a_damaged_file() {
    let run = rcinfo(game(), &["sounds"]);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{}", run.stdout);
    for expected in [
        "Channels of RCCars.sb:",
        "water (near 3 m, far 10 m)",
        "2 cp_start",
        "style 1",
        "; 0 missing or damaged",
    ] {
        assert!(
            run.stdout.contains(expected),
            "no `{expected}` in {}",
            run.stdout
        );
    }

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Sound")).unwrap();
    fs::write(folder.path().join("Sound/cp.wav"), "RIFF....WAVE").unwrap();
    fs::write(
        folder.path().join("Autoexec.gm"),
        "TrackMP map \"gone.mp3\"",
    )
    .unwrap();
    let run = rcinfo(
        game(),
        &["sounds", "--json", "--mod", folder.path().to_str().unwrap()],
    );
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let problems: Vec<_> = report["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem.as_str().unwrap())
        .collect();
    assert_eq!((run.status, problems.len()), (3, 2), "{problems:?}");
    assert!(
        problems[0].ends_with("the WAV file has no `fmt ` chunk"),
        "{problems:?}"
    );
    assert!(problems[1].starts_with("Tracks/gone.mp3"), "{problems:?}");
}

#[test]
fn listen_writes_the_same_race_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.wav", "b.wav"].map(|name| {
        let path = folder.path().join(name);
        let run = rcinfo(
            game(),
            &[
                "listen",
                "beach_1",
                path.to_str().unwrap(),
                "5",
                "--car",
                "2",
            ],
        );
        assert!(run.status == 0, "{run:?}");
        assert!(run.stdout.contains("1 x cp_start"), "{run:?}");
        assert!(run.stdout.contains("x motor_b_accel1"), "{run:?}");
        fs::read(path).unwrap()
    });
    assert!(first == second);
    let mut wav = hound::WavReader::new(&first[..]).unwrap();
    assert_eq!(
        (wav.spec().channels, wav.spec().sample_rate, wav.duration()),
        (2, 48_000, 240_000)
    );
    assert!(wav.samples::<i16>().any(|sample| sample.unwrap() > 1000));
}

#[test]
fn listen_refuses_senseless_lengths() {
    for seconds in ["0", "601", "NaN"] {
        assert_eq!(
            rcinfo(game(), &["listen", "beach_1", "never.wav", seconds]).status,
            1
        );
    }
}
