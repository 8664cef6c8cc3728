//! However the game is ended, it saves what closing its window would.

use std::process::Stdio;

use rccars_sim::replay::Replay;

use crate::desktop::{Desktop, PROTOCOLS, Process, Protocol, Running, wait_until};

fn start_recorded_race(desktop: &Desktop) -> Running<'_> {
    let path = desktop.folder().join("race.rcreplay");
    let mut game = desktop.launch(&["--opponents", "off", "--record", path.to_str().unwrap()]);
    game.wait_for("go");
    game
}

fn assert_recorded(desktop: &Desktop) {
    let bytes = std::fs::read(desktop.folder().join("race.rcreplay")).unwrap();
    assert_eq!(Replay::from_bytes(&bytes).unwrap().setup().opponents, None);
}

#[test]
fn a_signal_saves_the_race_even_while_the_window_is_hidden() {
    for (signal, is_hidden) in [("TERM", true), ("HUP", false), ("INT", false)] {
        let desktop = Desktop::start(Protocol::X11);
        let game = start_recorded_race(&desktop);
        if is_hidden {
            game.xdotool(&["windowunmap", "--sync", &game.window]);
        }
        game.signal(signal);
        game.finish();
        assert_recorded(&desktop);
    }
}

#[test]
fn a_signal_saves_the_race_while_wayland_takes_no_frames() {
    let desktop = Desktop::start(Protocol::Wayland);
    let game = start_recorded_race(&desktop);
    // To the game this is the same as being hidden. The sleep lets it reach its next present.
    desktop.signal("STOP");
    game.xdotool(&["sleep", "1"]);
    game.signal("TERM");
    wait_until("the race is saved", || {
        desktop.folder().join("race.rcreplay").exists()
    });
    desktop.signal("CONT");
    game.finish();
    assert_recorded(&desktop);
}

#[test]
fn losing_the_display_saves_the_race() {
    for protocol in PROTOCOLS {
        let desktop = Desktop::start(protocol);
        let game = start_recorded_race(&desktop);
        desktop.signal("TERM");
        let log = game.finish_with(2);
        assert!(
            log.contains("the connection to the display was lost"),
            "{log}"
        );
        assert_recorded(&desktop);
    }
}

#[test]
fn losing_the_terminal_and_then_the_display_saves_the_race() {
    for protocol in PROTOCOLS {
        let desktop = Desktop::start(protocol);
        let path = desktop.folder().join("race.rcreplay");
        let mut command = desktop.game(&["--opponents", "off", "--record", path.to_str().unwrap()]);
        let mut game = Process(command.stderr(Stdio::piped()).spawn().unwrap());
        drop(game.0.stderr.take());
        wait_until("the race is on", || {
            let log = std::fs::read_to_string(desktop.folder().join("rccars.log"));
            log.is_ok_and(|log| log.contains("\ngo\n"))
        });
        desktop.signal("TERM");
        assert_eq!(game.0.wait().unwrap().code(), Some(2));
        assert_recorded(&desktop);
    }
}
