//! A private desktop with the game on it.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_rccars-game");

/// Only a hang takes this long, even when the demo has first to be generated on a busy machine.
const PATIENCE: Duration = Duration::from_secs(300);

/// Killed when dropped, so that a failed test leaves nothing running.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// What the game's window is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Protocol {
    X11,
    /// Weston, itself in a window on the X server, so that xdotool can press its keys.
    Wayland,
}

pub(crate) const PROTOCOLS: [Protocol; 2] = [Protocol::X11, Protocol::Wayland];

const WAYLAND_SOCKET: &str = "wayland-test";

pub(crate) fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub(crate) struct Desktop {
    protocol: Protocol,
    /// Weston or a window manager. It is dropped before the X server.
    shell: Option<Process>,
    weston_window: String,
    server: Process,
    display: String,
    folder: TempDir,
}

impl Desktop {
    pub(crate) fn start(protocol: Protocol) -> Self {
        Self::with_keyboard(protocol, "us", "")
    }

    /// `layout` and `options` are XKB's.
    pub(crate) fn with_keyboard(protocol: Protocol, layout: &str, options: &str) -> Self {
        let mut desktop = Self::start_x_server(protocol);
        desktop.run("setxkbmap", &[layout, "-option", options]);
        if protocol == Protocol::Wayland {
            desktop.start_weston(layout, options);
        }
        desktop
    }

    pub(crate) fn with_window_manager() -> Self {
        let mut desktop = Self::start(Protocol::X11);
        desktop.shell = Some(Process(
            desktop
                .command("openbox")
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        ));
        wait_until("openbox runs", || {
            desktop
                .command("wmctrl")
                .arg("-m")
                .output()
                .unwrap()
                .status
                .success()
        });
        desktop
    }

    fn start_weston(&mut self, layout: &str, options: &str) {
        let configuration = self.folder().join("weston.ini");
        let text = format!(
            "[keyboard]\nkeymap_layout={layout}\nkeymap_options={options}\n\
             [shell]\npanel-position=none\nstartup-animation=none\n[input-method]\npath=\n"
        );
        std::fs::write(&configuration, text).unwrap();
        let weston = self
            .command("weston")
            .args(
                "--backend=x11-backend.so --use-pixman --idle-time=0 --width=640 --height=480"
                    .split(' '),
            )
            .arg(format!("--socket={WAYLAND_SOCKET}"))
            .arg(format!("--config={}", configuration.display()))
            .stderr(Stdio::null())
            .spawn();
        self.shell = Some(Process(
            weston.expect("weston is needed; `./dev test` installs it"),
        ));
        wait_until("weston listens", || {
            self.folder().join(WAYLAND_SOCKET).exists()
        });
        // Done later, this would take the focus from the game for a moment, and so pause it.
        self.weston_window = self.focus(&["--class", "^Weston Compositor$"]);
    }

    fn start_x_server(protocol: Protocol) -> Self {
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
        // Weston wants its runtime folder to be private.
        std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o700)).unwrap();
        let options = "[display]\nwidth = 320\nheight = 240\nframe_limit = 30\n";
        std::fs::write(folder.path().join("options.toml"), options).unwrap();
        Self {
            protocol,
            shell: None,
            weston_window: String::new(),
            server,
            display: format!(":{number}"),
            folder,
        }
    }

    /// Sends a signal to the game's display server.
    pub(crate) fn signal(&self, name: &str) {
        match self.protocol {
            Protocol::X11 => self.server.signal(name),
            Protocol::Wayland => self.shell.as_ref().unwrap().signal(name),
        }
    }

    pub(crate) fn options(&self) -> String {
        std::fs::read_to_string(self.folder().join("options.toml")).unwrap()
    }

    /// A program that reaches this X server and no part of the tester's own desktop.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.folder())
            .env("XDG_CONFIG_HOME", self.folder())
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        for name in [
            "WAYLAND_DISPLAY",
            "DESKTOP_STARTUP_ID",
            "XDG_ACTIVATION_TOKEN",
            "SteamGameId",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// The game's user folder.
    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn game(&self, arguments: &[&str]) -> Command {
        let install = std::env::var_os(rccars_demo::GAME_DIR_VARIABLE)
            .unwrap_or(rccars_demo::DEMO_FOLDER.into());
        let mut command = self.command(PROGRAM);
        command
            .arg("-g")
            .arg(install)
            .arg("--no-sound")
            .args(arguments);
        if self.protocol == Protocol::Wayland {
            command
                .env("WAYLAND_DISPLAY", WAYLAND_SOCKET)
                .env_remove("DISPLAY");
        }
        command
            // No test may reach the network that this machine is on.
            .env("RCCARS_BIND", "127.0.0.1")
            .env("LANGUAGE", "en")
            .env("RCCARS_USER_DIR", self.folder())
            .env("RCCARS_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    /// Starts the game and gives its window the focus.
    pub(crate) fn launch(&self, arguments: &[&str]) -> Running<'_> {
        self.launch_command(&mut self.game(arguments))
    }

    pub(crate) fn launch_command(&self, command: &mut Command) -> Running<'_> {
        let mut process = Process(command.stderr(Stdio::piped()).spawn().unwrap());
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
        game.wait_for("the driver started");
        game.window = match self.protocol {
            Protocol::X11 => self.focus(&["--pid", &game.id().to_string(), "--class", "^rccars$"]),
            Protocol::Wayland => {
                game.xdotool(&["sleep", "0.5"]);
                self.weston_window.clone()
            }
        };
        game
    }

    /// Waits for a window that meets xdotool's `conditions`, gives it the focus, and returns its number.
    fn focus(&self, conditions: &[&str]) -> String {
        let mut window = String::new();
        wait_until("the window shows", || {
            let mut search = self.command("xdotool");
            let found = search
                .args(["search", "--all", "--onlyvisible"])
                .args(conditions);
            window = String::from_utf8(found.output().unwrap().stdout).unwrap();
            !window.is_empty()
        });
        let window = window.trim();
        self.run(
            "xdotool",
            &["windowfocus", "--sync", window, "sleep", "0.5"],
        );
        window.to_owned()
    }

    pub(crate) fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = self
            .command(program)
            .args(arguments)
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

    /// Waits for a line of the log that starts so, and returns it.
    pub(crate) fn wait_for(&mut self, start: &str) -> String {
        loop {
            let line = self
                .next_line()
                .unwrap_or_else(|| panic!("the game ended before {start:?}:\n{}", self.log));
            if line.starts_with(start) {
                return line;
            }
        }
    }

    pub(crate) fn id(&self) -> u32 {
        self.process.0.id()
    }

    /// The processor time that the game has used, in hundredths of a second.
    pub(crate) fn processor_time(&self) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
        let user_and_system = status.split(' ').skip(13).take(2);
        user_and_system
            .map(|ticks| ticks.parse::<u64>().unwrap())
            .sum()
    }

    pub(crate) fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    /// Waits for the game to end well, and returns its log.
    pub(crate) fn finish(self) -> String {
        self.finish_with(0)
    }

    pub(crate) fn finish_with(mut self, status: i32) -> String {
        while self.next_line().is_some() {}
        assert_eq!(
            self.process.0.wait().unwrap().code(),
            Some(status),
            "{}",
            self.log
        );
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

#[cfg(feature = "online")]
impl Running<'_> {
    /// Waits until the log has had each of these, in any order.
    pub(crate) fn wait_for_all(&mut self, texts: &[&str]) {
        while !texts.iter().all(|text| self.log.contains(text)) {
            self.wait_for("");
        }
    }

    pub(crate) fn focus(&self) {
        self.xdotool(&["windowfocus", "--sync", &self.window, "sleep", "0.5"]);
    }

    pub(crate) fn take_stdout(&mut self) -> std::process::ChildStdout {
        self.process.0.stdout.take().unwrap()
    }
}
