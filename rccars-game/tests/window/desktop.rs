//! A private X server with the game on it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_rccars-game");

/// Only a hang takes this long, even when the demo has first to be generated on a busy machine.
const PATIENCE: Duration = Duration::from_secs(300);

/// Killed when dropped, so that a failed test leaves nothing running.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Desktop {
    _server: Process,
    display: String,
    folder: TempDir,
}

impl Desktop {
    pub(crate) fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "640x480x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .stdout(Stdio::piped());
        let mut server = Process(
            command
                .spawn()
                .expect("Xvfb is needed; `./dev test` installs it"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("options.toml"),
            "[display]\nwidth = 320\nheight = 240\nframe_limit = 30\n",
        )
        .unwrap();
        Self {
            _server: server,
            display: format!(":{number}"),
            folder,
        }
    }

    /// The game's user folder.
    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn game(&self, arguments: &[&str]) -> Command {
        let install = std::env::var_os(rccars_demo::GAME_DIR_VARIABLE)
            .unwrap_or(rccars_demo::DEMO_FOLDER.into());
        let mut command = Command::new(PROGRAM);
        command
            .arg("-g")
            .arg(install)
            .arg("--no-sound")
            .args(arguments);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        command
            .env("RCCARS_USER_DIR", self.folder())
            .env("RCCARS_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    /// Starts the game and gives its window the focus.
    pub(crate) fn launch(&self, arguments: &[&str]) -> Running<'_> {
        let mut process = Process(self.game(arguments).stderr(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = channel();
        let stderr = BufReader::new(process.0.stderr.take().unwrap());
        std::thread::spawn(move || {
            stderr
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut game = Running {
            desktop: self,
            process,
            lines,
            log: String::new(),
            window: String::new(),
        };
        game.wait_for("drawing with ");
        game.window = self.run(
            "xdotool",
            &["search", "--sync", "--onlyvisible", "--name", "^rccars$"],
        );
        game.xdotool(&["windowfocus", "--sync", &game.window, "sleep", "0.5"]);
        game
    }

    pub(crate) fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = Command::new(program)
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output()
            .expect(program);
        assert!(
            output.status.success(),
            "{program}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }
}

pub(crate) struct Running<'a> {
    desktop: &'a Desktop,
    process: Process,
    lines: Receiver<String>,
    log: String,
    pub(crate) window: String,
}

impl Running<'_> {
    pub(crate) fn xdotool(&self, arguments: &[&str]) {
        self.desktop.run("xdotool", arguments);
    }

    /// Waits for a line of the log that starts so.
    pub(crate) fn wait_for(&mut self, start: &str) {
        while !self
            .next_line()
            .unwrap_or_else(|| panic!("the game ended before {start:?}:\n{}", self.log))
            .starts_with(start)
        {}
    }

    /// Waits for the game to end well, and returns its log.
    pub(crate) fn finish(mut self) -> String {
        while self.next_line().is_some() {}
        assert!(self.process.0.wait().unwrap().success(), "{}", self.log);
        self.log
    }

    fn next_line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(
            line,
            Err(RecvTimeoutError::Timeout),
            "the game hangs:\n{}",
            self.log
        );
        line.ok().inspect(|line| self.log.extend([line, "\n"]))
    }
}
