//! How the game behaves as one program among others on a desktop.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::desktop::{Desktop, PROTOCOLS, Protocol, Running, wait_until};

fn has_size(desktop: &Desktop, game: &Running<'_>, size: &str) -> bool {
    desktop
        .run("xdotool", &["getwindowgeometry", &game.window])
        .ends_with(size)
}

#[test]
fn the_window_fits_the_screen_at_any_scale_and_can_shrink() {
    let desktop = Desktop::with_window_manager();
    fs::write(desktop.folder().join("options.toml"), "").unwrap();
    let game = desktop.launch_command(
        desktop
            .game(&["--menu"])
            .env("WINIT_X11_SCALE_FACTOR", "4.5"),
    );
    assert!(has_size(&desktop, &game, " 640x360"));
    game.xdotool(&["windowsize", &game.window, "100", "100"]);
    wait_until("it has its least size", || {
        has_size(&desktop, &game, " 320x240")
    });
}

#[test]
fn the_size_and_the_mode_that_the_desktop_gives_are_the_games_own() {
    let desktop = Desktop::with_window_manager();
    let mut game = desktop.launch(&["--menu"]);
    game.wait_for("first frame");
    desktop.run(
        "wmctrl",
        &["-i", "-r", &game.window, "-b", "add,fullscreen"],
    );
    wait_until("the options follow", || {
        desktop.options().contains("fullscreen = true")
    });
    game.xdotool(&["key", "alt+Return"]);
    wait_until("it is a window again", || {
        has_size(&desktop, &game, " 320x240")
    });

    game.xdotool(&[
        "windowsize",
        "--sync",
        &game.window,
        "400",
        "250",
        "key",
        "F12",
    ]);
    game.wait_for("Saved ");
    desktop.run("wmctrl", &["-i", "-c", &game.window]);
    game.finish();
    assert!(has_size(&desktop, &desktop.launch(&["--menu"]), " 400x250"));
}

#[test]
fn a_window_on_another_workspace_rests_and_draws_again_when_it_is_back() {
    let desktop = Desktop::with_window_manager();
    let mut game = desktop.launch(&["--menu"]);
    game.wait_for("first frame");
    desktop.run("wmctrl", &["-s", "1"]);
    wait_until("it rests", || {
        let before = game.processor_time();
        game.xdotool(&["sleep", "1"]);
        game.processor_time() - before < 5
    });
    desktop.run("wmctrl", &["-s", "0"]);
    // Nothing tells when the window manager has given the focus back.
    wait_until("it takes a screenshot", || {
        game.xdotool(&["key", "F12", "sleep", "0.3"]);
        desktop.folder().join("screenshots").exists()
    });
}

#[test]
fn a_race_holds_the_screen_saver_off() {
    let desktop = Desktop::start(Protocol::X11);
    let mut game = desktop.launch(&["--opponents", "off"]);
    game.wait_for("go");
    let mut idle = 0;
    wait_until("the idle time starts over", || {
        let milliseconds: u64 = desktop.run("xprintidle", &[]).parse().unwrap();
        std::mem::replace(&mut idle, milliseconds) > milliseconds
    });
}

#[test]
fn keys_have_the_names_and_the_swaps_of_the_layout() {
    const CAPS_LOCK: &str = "66";
    const KEYPAD_UP: &str = "80";
    for protocol in PROTOCOLS {
        let desktop = Desktop::with_keyboard(protocol, "fr", "caps:swapescape");
        let mut game = desktop.launch(&["--opponents", "off"]);
        game.wait_for("keyboard layout: AZERTY");
        game.wait_for("go");
        game.xdotool(&["key", CAPS_LOCK]);
        game.finish();

        // Up from the first item is "Quit".
        let game = desktop.launch(&["--menu"]);
        game.xdotool(&["key", KEYPAD_UP, "Return"]);
        game.finish();
    }
}

#[test]
fn wayland_is_told_the_app_id() {
    let desktop = Desktop::start(Protocol::Wayland);
    let game = desktop.launch_command(desktop.game(&["--menu"]).env("WAYLAND_DEBUG", "client"));
    game.signal("TERM");
    assert!(game.finish().contains("set_app_id(\"rccars\")"));
}

/// A `PATH` on which `script` stands in for the program that shows dialogs.
fn path_with_zenity(desktop: &Desktop, script: &str) -> String {
    let [draft, zenity] = ["draft", "zenity"].map(|name| desktop.folder().join(name));
    fs::write(&draft, format!("#!/bin/sh\n{script}\n")).unwrap();
    // A file that this process has written may be open in another test's child, and so not run.
    desktop.run("cp", &[draft.to_str().unwrap(), zenity.to_str().unwrap()]);
    fs::set_permissions(zenity, PermissionsExt::from_mode(0o755)).unwrap();
    let others = std::env::var("PATH").unwrap();
    format!("{}:{others}", desktop.folder().display())
}

#[test]
fn the_folder_that_the_desktops_picker_gives_is_played_and_remembered() {
    for protocol in PROTOCOLS {
        let desktop = Desktop::start(protocol);
        let copy = desktop.folder().join("Мои игры");
        fs::create_dir_all(copy.join("RCCarsDB")).unwrap();
        for scene in ["RCCarsDB/stone.sb", "RCCarsDB/urban_2.sb"] {
            fs::write(copy.join(scene), "").unwrap();
        }
        let path = path_with_zenity(&desktop, &format!("echo '{}'", copy.display()));
        let mut game = desktop.launch_command(desktop.game(&["--menu"]).env("PATH", path));
        // Options, Game folder, Choose a folder.
        game.xdotool(&Vec::from_iter(
            "key Up Up Up Return Up Up Return Up Up Up Return".split(' '),
        ));
        game.wait_for(&format!("Now playing {}", copy.display()));
        game.signal("TERM");
        game.finish();
        assert!(desktop.options().contains(copy.to_str().unwrap()));
    }
}

#[test]
fn an_error_that_nobody_would_see_opens_a_box_that_nobody_waits_for() {
    let desktop = Desktop::start(Protocol::X11);
    let folder = desktop.folder();
    // The box stays open until the test ends.
    let path = path_with_zenity(
        &desktop,
        "echo \"$@\" >>\"${0%/*}/shown\"\nwhile [ -e \"$0\" ]; do sleep 0.1; done",
    );

    for (replay, stderr) in [
        ("piped.rcreplay", Stdio::piped()),
        ("unseen.rcreplay", Stdio::null()),
    ] {
        let mut command = desktop.game(&["--replay", replay]);
        let output = command.env("PATH", &path).stderr(stderr).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
    }
    let shown = || fs::read_to_string(folder.join("shown")).unwrap_or_default();
    wait_until("the box is shown", || shown().contains("unseen.rcreplay"));
    assert!(!shown().contains("piped.rcreplay"));
}
