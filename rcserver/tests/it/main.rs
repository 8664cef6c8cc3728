//! The program as its users run it. Every room is bound to loopback, so nothing leaves the machine.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use rccars_formats::{Install, Warnings};
use rccars_sim::replay::{Fidelity, Playback, Replay};
use tempfile::TempDir;

/// A working folder, with a user's folder in it.
struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    /// Starts the program on the game that the tests are run with.
    fn start(&self, arguments: &str) -> Running {
        let game = std::env::var_os(rccars_demo::GAME_DIR_VARIABLE).filter(|game| !game.is_empty());
        // This is where `test_install` keeps the built-in game.
        let cache = std::env::current_exe()
            .unwrap()
            .with_file_name("rccars-cache");
        let mut child = Command::new(env!("CARGO_BIN_EXE_rcserver"))
            .arg(game.map_or("demo".into(), |game| std::path::absolute(game).unwrap()))
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("RCCARS_USER_DIR", self.path("user"))
            .env("RCCARS_CACHE_DIR", cache)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, output) = channel();
        std::thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
        Running { child, output }
    }

    /// Starts a room, and returns it with its invite.
    fn host(&self, arguments: &str) -> (Running, String) {
        let mut room = self.start(&format!("--bind 127.0.0.1:0 --track beach_1 {arguments}"));
        let invite = room.after("invite: ");
        (room, invite)
    }
}

/// It is killed when it is dropped.
struct Running {
    child: Child,
    output: Receiver<String>,
}

/// Only a hang is silent for this long.
const PATIENCE: Duration = Duration::from_secs(600);

impl Running {
    fn next_line(&self) -> Option<String> {
        let line = self.output.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout));
        line.ok()
    }

    /// The rest of the next line that has `mark` in it.
    fn after(&mut self, mark: &str) -> String {
        while let Some(line) = self.next_line() {
            if let Some((_, rest)) = line.split_once(mark) {
                return rest.to_owned();
            }
        }
        panic!("no line has `{mark}`: {:?}", self.end());
    }

    /// Its exit status, and what it has written to standard error.
    fn end(&mut self) -> (Option<i32>, String) {
        while self.next_line().is_some() {}
        let mut errors = String::new();
        let stderr = self.child.stderr.as_mut().unwrap();
        stderr.read_to_string(&mut errors).unwrap();
        (self.child.wait().unwrap().code(), errors)
    }

    #[track_caller]
    fn assert_ends(&mut self, status: i32, message: &str) {
        let (code, errors) = self.end();
        assert_eq!(code, Some(status), "{errors}");
        assert!(errors.contains(message), "{errors}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn only_file(folder: &Path) -> Vec<u8> {
    let files: Vec<_> = folder.read_dir().unwrap().collect();
    assert_eq!(files.len(), 1);
    fs::read(files[0].as_ref().unwrap().path()).unwrap()
}

/// Simulates a replay again, and returns the checksum that it comes to.
fn replayed(install: &Install, bytes: &[u8]) -> String {
    let replay = Replay::from_bytes(bytes).unwrap();
    let mut playback = Playback::load(install, replay, &mut Warnings::new()).unwrap();
    while playback.step() {}
    assert_eq!(playback.fidelity(), Fidelity::Simulated);
    format!("{:016x}", playback.race().state_hash())
}

#[test]
fn a_race_ends_with_one_checksum_though_a_guest_is_killed_and_comes_back() {
    let install = rccars_demo::test_install();
    let machine = Machine::new();
    fs::write(
        machine.path("room.toml"),
        "finish_wait = 5\nlimits = { car1 = false, car3 = false }",
    )
    .unwrap();
    let (mut room, invite) = machine
        .host("--lan --config room.toml --laps 1 --min-players 3 --races 1 --record replays");
    let mut pair = machine.start(&format!("--join {invite} --bots 2"));
    room.after("Bot 1.");
    let mut single = machine.start(&format!("--join {invite} --bots 1 --races 1"));
    assert_eq!(single.after("Race 1 on "), "beach_1: 1 lap, 3 players");
    drop(single);
    let mut single = machine.start(&format!("--join {invite} --bots 1 --races 1"));
    room.after("Bot 2.1 is back");

    let winner = room.after("  1. ");
    assert!(winner.contains(" Buggy "), "{winner}");
    let checksum = room.after("checksum: ");
    for guest in [&mut pair, &mut single] {
        assert_eq!(guest.after("  1. "), winner);
        assert_eq!(guest.after("checksum: "), checksum);
        guest.assert_ends(0, "");
    }
    room.assert_ends(0, "");
    assert_eq!(
        replayed(&install, &only_file(&machine.path("replays"))),
        checksum
    );
}

#[test]
fn an_invite_outlasts_its_process_and_no_two_rooms_share_one() {
    let machine = Machine::new();
    let (room, invite) = machine.host("--lan");
    let (_neighbour, other) = machine.host("--lan");
    assert_ne!(other[..50], invite[..50]);
    drop(room);
    assert_eq!(machine.host("--lan").1, invite);

    let (_, renewed) = machine.host("--lan --new-invite");
    assert_ne!(renewed[..50], invite[..50]);
    assert_eq!(machine.host("--lan").1, renewed);
}

#[test]
fn a_guest_with_an_old_secret_is_refused() {
    let machine = Machine::new();
    let (_, invite) = machine.host("--lan");
    let file = machine.path("user/server/lan-1.toml");
    let mut key: toml::Table = fs::read_to_string(&file).unwrap().parse().unwrap();
    key["secret"] = "0123456789abcdef".into();
    fs::write(&file, key.to_string()).unwrap();
    let _room = machine.host("--lan");
    machine
        .start(&format!("--join {invite} --bots 2"))
        .assert_ends(2, "This invite is wrong or out of date");
}

#[test]
fn a_guest_with_other_data_is_refused() {
    let install = rccars_demo::test_install();
    let machine = Machine::new();
    // The mod makes one track's scene that of another.
    fs::create_dir_all(machine.path("swap/RCCarsDB")).unwrap();
    let scene = install.read("RCCarsDB/beach_2.sb").unwrap();
    fs::write(machine.path("swap/RCCarsDB/beach_1.sb"), scene).unwrap();
    let (_room, invite) = machine.host("--lan");
    machine
        .start(&format!("--join {invite} --mod swap"))
        .assert_ends(2, "beach_1.sb");
}

#[test]
fn bots_fetch_the_hosts_car_and_start_in_it() {
    let machine = Machine::new();
    for (name, bytes) in rccars_demo::starter_mod().unwrap() {
        if name.starts_with("cars/") {
            let path = machine.path("extra").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
    let only_added = "limits = { car1 = false, car2 = false, car3 = false }";
    fs::write(machine.path("room.toml"), only_added).unwrap();
    let (_room, invite) = machine.host("--lan --mod extra --config room.toml --min-players 2");
    let mut guest = machine.start(&format!("--join {invite} --bots 2"));
    assert!(guest.after("Fetching ").ends_with(" kB"));
    assert_eq!(guest.after("Race 1 on "), "beach_1: 3 laps, 2 players");
}

#[test]
fn mistakes_are_told_before_a_room_opens() {
    let machine = Machine::new();
    let start = |flags| machine.start(&format!("--lan --bind 127.0.0.1:0 {flags}"));
    start("--laps 0").assert_ends(1, "--laps");
    start("--track moon").assert_ends(3, "there is no track `moon`");
    start("--config absent.toml").assert_ends(3, "absent.toml");
    machine
        .start("--join hello")
        .assert_ends(1, "This is not an invite");

    fs::create_dir_all(machine.path("user/server")).unwrap();
    let key = machine.path("user/server/lan-1.toml");
    fs::write(&key, "version = 1").unwrap();
    start("--races 1").assert_ends(3, "lan-1.toml: it is damaged");
    assert_eq!(fs::read_to_string(key).unwrap(), "version = 1");
}

#[cfg(unix)]
#[test]
fn sigterm_closes_the_room_for_its_guests() {
    let machine = Machine::new();
    let (mut room, invite) = machine.host("--lan --min-players 2");
    let mut guest = machine.start(&format!("--join {invite}"));
    room.after("Bot 1.1 joined");
    // A repeat must not cut the farewell short. The room is not reaped yet, so its id stays valid.
    let kill = format!(
        "kill -TERM {0}; sleep 0.001; kill -TERM {0}",
        room.child.id()
    );
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    room.assert_ends(0, "");
    guest.after("The host has closed the room.");
    guest.assert_ends(0, "");
}
