//! Two windows in one room, on loopback.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rccars_sim::replay::Replay;

use crate::desktop::{Desktop, Protocol, Running};

/// The local addresses of a game's Internet sockets, as the kernel spells them.
fn sockets(game: &Running) -> Vec<String> {
    let process = format!("/proc/{}", game.id());
    let files = fs::read_dir(format!("{process}/fd")).unwrap().flatten();
    let own: HashSet<_> = files
        .filter_map(|file| fs::read_link(file.path()).ok())
        .collect();
    let tables = ["udp", "udp6", "tcp", "tcp6"]
        .map(|table| fs::read_to_string(format!("{process}/net/{table}")).unwrap_or_default());
    let rows = tables.iter().flat_map(|table| table.lines().skip(1));
    rows.map(|row| Vec::from_iter(row.split_whitespace()))
        .filter(|row| own.contains(std::path::Path::new(&format!("socket:[{}]", row[9]))))
        .map(|row| row[1].to_owned())
        .collect()
}

fn keys(game: &Running, keys: &str) {
    game.xdotool(&Vec::from_iter(["key"].into_iter().chain(keys.split(' '))));
}

/// A key that is down when a busy game learns of its focus would count twice.
fn wait_for_focus(game: &mut Running) {
    keys(game, "F12");
    game.wait_for("Saved ");
}

#[test]
fn two_windows_go_by_keys_from_the_menu_to_the_same_results() {
    // They share a desktop, and so its clipboard.
    let desktop = Desktop::start(Protocol::X11);
    let bobs_folder = tempfile::tempdir().unwrap();
    fs::write(bobs_folder.path().join("options.toml"), desktop.options()).unwrap();
    const TO_ONLINE: &str = "Down Down Down Down Return";

    let mut ann = desktop.launch(&["--menu"]);
    wait_for_focus(&mut ann);
    keys(&ann, &format!("{TO_ONLINE} Return F12"));
    ann.wait_for("Saved ");
    assert_eq!(sockets(&ann), [""; 0]);
    keys(&ann, "Return");
    ann.wait_for_all(&["the room is open", "1 of 1 players are ready"]);
    let opened = sockets(&ann);
    assert!(!opened.is_empty());
    assert!(
        opened
            .iter()
            .all(|address| address.starts_with("0100007F:")),
        "{opened:?}"
    );
    keys(&ann, "Down Down Down Down Return Up Up Up Up");
    ann.wait_for("The invite is on the clipboard");

    let mut bob = desktop.launch_command(
        desktop
            .game(&["--menu"])
            .env("RCCARS_USER_DIR", bobs_folder.path()),
    );
    wait_for_focus(&mut bob);
    keys(&bob, &format!("{TO_ONLINE} ctrl+v"));
    bob.wait_for("pasted");
    keys(&bob, "Return");
    bob.wait_for("in the lobby");
    keys(&bob, "Return");
    ann.wait_for("2 of 2 players are ready");
    // Bob's game has to load and run the race with its window out of sight.
    bob.xdotool(&["windowunmap", "--sync", &bob.window]);
    ann.focus();
    keys(&ann, "Return");
    ann.wait_for("in the race");
    bob.wait_for("in the race");
    ann.xdotool(&["keydown", "w", "sleep", "4", "keyup", "w"]);
    // The race's menu, "End the race", and yes.
    keys(&ann, "Escape Up Up Up Return Up Return");
    let checksum = ann.wait_for("checksum: ");
    assert_eq!(bob.wait_for("checksum: "), checksum);

    // The results, "Leave" and yes.
    keys(&ann, "Return Up Return Up Return");
    bob.wait_for("warn: The host has closed the room.");
    for game in [ann, bob] {
        game.signal("TERM");
        let log = game.finish();
        assert!(!log.contains("error"), "{log}");
    }
    let files =
        ["demo", "retail"].map(|rules| bobs_folder.path().join(rules).join("last.rcreplay"));
    let file = files.iter().find_map(|path| fs::read(path).ok()).unwrap();
    let hash = Replay::from_bytes(&file).unwrap().ending().state_hash;
    assert_eq!(format!("checksum: {hash:016x}"), checksum);
}

#[test]
fn a_host_on_the_command_line_prints_its_invite_and_keeps_it_out_of_the_log() {
    let desktop = Desktop::start(Protocol::X11);
    let mut host = desktop.launch_command(desktop.game(&["--host"]).stdout(Stdio::piped()));
    let line = BufReader::new(host.take_stdout())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let code = line.strip_prefix("invite: ").unwrap();
    assert!(code.parse::<rccars_net::Invite>().unwrap().is_loopback());
    host.signal("TERM");
    assert!(!host.finish().contains(code));
}
