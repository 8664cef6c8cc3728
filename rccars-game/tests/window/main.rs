//! The real program in a real window, on X11 and on Wayland, driven by xdotool.

#![cfg(target_os = "linux")]

mod desktop;
mod ending;
mod manners;
#[cfg(feature = "online")]
mod online;

use std::fs;
use std::process::Command;

use desktop::{Desktop, PROGRAM, PROTOCOLS, Protocol};
use rccars_formats::Warnings;
use rccars_sim::replay::{Playback, Replay};

/// The exit status and what was said, with no display to open.
fn refusal(arguments: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(PROGRAM);
    command
        .args(arguments)
        .env("RCCARS_USER_DIR", folder.path())
        .env("RCCARS_CACHE_DIR", folder.path());
    let output = command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn what_cannot_start_says_why() {
    let cases: [(&[&str], _, _); 6] = [
        (&["--laps", "0"], 1, "1..=99"),
        (&["-g", "demo", "-l", "moon"], 2, "beach_1, country_2"),
        (&["-g", "no such folder"], 2, "no such folder"),
        (&["-g", "demo", "-l", "urban_1"], 2, "no track urban_1"),
        (&["-g", "demo", "--replay", "Cargo.toml"], 2, "Cargo.toml"),
        (&["-g", "demo", "--menu"], 2, "no display"),
    ];
    for (arguments, status, words) in cases {
        let (found, said) = refusal(arguments);
        assert_eq!(found, status, "{arguments:?}: {said}");
        assert!(said.contains(words), "{arguments:?}: {said}");
    }
}

#[test]
fn a_user_folder_or_a_cache_in_the_game_is_refused_before_anything_is_written() {
    let game = tempfile::tempdir().unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    fs::create_dir(game.path().join("RCCarsDB")).unwrap();
    for scene in ["RCCarsDB/stone.sb", "RCCarsDB/Car.sb"] {
        fs::write(game.path().join(scene), "").unwrap();
    }
    for variable in ["RCCARS_USER_DIR", "RCCARS_CACHE_DIR"] {
        let output = Command::new(PROGRAM)
            .args(["-g", "demo", "--menu"])
            .env("RCCARS_USER_DIR", elsewhere.path())
            .env("RCCARS_CACHE_DIR", elsewhere.path())
            .env(variable, game.path().join("saves"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(said.contains("is inside the game's folder"), "{said}");
        assert_eq!(fs::read_dir(&game).unwrap().count(), 1);
    }
}

#[test]
fn a_missing_vulkan_driver_is_named() {
    let desktop = Desktop::start(Protocol::X11);
    let mut command = desktop.game(&["--menu"]);
    let output = command
        .env("VK_ICD_FILENAMES", "missing.json")
        .env("VK_DRIVER_FILES", "missing.json")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no Vulkan driver"));
}

#[test]
fn keys_drive_the_car_on_a_russian_layout_through_a_resize() {
    for protocol in PROTOCOLS {
        drive_through_a_resize(protocol);
    }
}

fn drive_through_a_resize(protocol: Protocol) {
    let desktop = Desktop::with_keyboard(protocol, "ru", "");
    let replay = desktop.folder().join("drive.rcreplay");
    let mut game = desktop.launch(&[
        "-validation",
        "--opponents",
        "off",
        "--record",
        replay.to_str().unwrap(),
    ]);
    let size: [u32; 2] = match protocol {
        Protocol::X11 => {
            game.xdotool(&["windowsize", &game.window, "400", "250"]);
            [400, 250]
        }
        Protocol::Wayland => {
            game.xdotool(&["key", "alt+Return"]);
            [640, 480]
        }
    };
    game.wait_for("go");
    // By its code: the key that is W on a US keyboard.
    game.xdotool(&["keydown", "25", "sleep", "3", "keyup", "25", "key", "F12"]);
    game.wait_for("Saved ");
    game.xdotool(&["key", "Escape"]);
    let log = game.finish();
    assert!(!log.contains("error"), "{log}");
    assert!(!log.to_lowercase().contains("validation"), "{log}");

    let replay = Replay::from_bytes(&fs::read(replay).unwrap()).unwrap();
    let mut playback =
        Playback::load(&rccars_demo::test_install(), replay, &mut Warnings::new()).unwrap();
    while playback.step() {}
    assert!(playback.race().cars()[0].odometer() > 1.0);

    let screenshot = fs::read_dir(desktop.folder().join("screenshots"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(
        fs::read(screenshot.path()).unwrap()[16..24],
        *size.map(u32::to_be_bytes).as_flattened()
    );
}

#[test]
fn keys_lead_from_the_menu_through_a_race_to_a_saved_profile() {
    for protocol in PROTOCOLS {
        go_from_the_menu_to_a_saved_profile(protocol);
    }
}

fn go_from_the_menu_to_a_saved_profile(protocol: Protocol) {
    let desktop = Desktop::start(protocol);
    let mut game = desktop.launch(&["--menu"]);
    game.xdotool(&[
        "key", "Return", "Down", "Down", "Down", "Left", "Up", "Up", "Up", "Return",
    ]);
    game.wait_for("go");
    game.xdotool(&["key", "Escape"]);
    game.wait_for("paused");
    game.xdotool(&["key", "Up", "Return", "Escape", "Escape", "Return"]);
    game.finish();

    let saves = ["demo", "retail"]
        .map(|set| desktop.folder().join(set))
        .into_iter()
        .find(|set| set.exists())
        .unwrap();
    let mut players = fs::read_dir(saves.join("players"))
        .unwrap()
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    assert!(players.any(|player| player.contains("last_laps = 2")));
    assert!(saves.join("last.rcreplay").exists());
}
