//! The log file and crash reports.

use std::backtrace::Backtrace;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use env_logger::{Builder, Env, Target};
use rccars_formats::Printable;

use crate::store::Folders;

const LOG: &str = "rccars.log";
const PREVIOUS_LOG: &str = "rccars-previous.log";
/// The default log filter. Wayland's title bar logs an error if the desktop is slow to report its
/// colour scheme, winit and zbus warn of harmless things, and the network libraries would let a
/// stranger fill the log.
const FILTER: &str = "warn,rccars=info,sctk_adwaita=off,winit=off,zbus=off,tracing=off,iroh=off,noq=off,netwatch=off,n0_=off,mdns_sd=off";
const VERSION: &str = concat!("rccars ", env!("CARGO_PKG_VERSION"));

/// Starts logging to the terminal and to a file, and makes a panic write a crash report beside that
/// file.
pub(crate) fn start(folders: &Folders) {
    let folder = folders.logs().to_owned();
    let (file, failure) = match open_log(&folder) {
        Ok(file) => (Some(file), None),
        Err(cause) => (None, Some(cause)),
    };
    Builder::from_env(Env::new().filter_or("RCCARS_LOG", FILTER))
        .format(|out, record| {
            writeln!(
                out,
                "{}",
                log_line(record.level(), &record.args().to_string())
            )
        })
        .target(Target::Pipe(Box::new(TerminalAndFile(file))))
        .init();
    log::info!(
        "{VERSION} on {} {}",
        std::env::consts::OS,
        std::env::consts::ARCH
    );
    if let Some(cause) = failure {
        log::warn!("no log file can be kept in {}: {cause}", folder.display());
    }

    std::panic::set_hook(Box::new(move |panic| {
        // A decoder's panic is caught and reported as a damaged sound file.
        if rccars_audio::is_panic_caught() {
            return;
        }
        let report = format!("{VERSION} {panic}\n\n{}", Backtrace::force_capture());
        match save_report(&folder, &report) {
            Ok(path) => {
                log::error!("the game has crashed: {panic}\nPlease send us the report in {path}")
            }
            Err(cause) => {
                log::error!("the game has crashed, and no report can be saved ({cause}):\n{report}")
            }
        }
    }));
}

/// Formats one line of the log. Messages quote names from files, so control characters are escaped,
/// or they could steer the terminal or forge a line. Only an error may have several lines, which
/// are indented.
fn log_line(level: log::Level, message: &str) -> String {
    match level {
        log::Level::Info => Printable(message).to_string(),
        log::Level::Error => {
            let lines: Vec<_> = message
                .lines()
                .map(|line| Printable(line).to_string())
                .collect();
            format!("error: {}", lines.join("\n    "))
        }
        _ => format!("{}: {}", level.as_str().to_lowercase(), Printable(message)),
    }
}

/// The local time, for file names.
pub(crate) fn timestamp() -> String {
    jiff::Zoned::now()
        .strftime("%Y-%m-%d_%H-%M-%S%.3f")
        .to_string()
}

fn open_log(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // There is nothing to keep on the first run.
    let _ = fs::rename(folder.join(LOG), folder.join(PREVIOUS_LOG));
    File::create(folder.join(LOG))
}

/// Writes the report followed by the log, and returns where.
fn save_report(folder: &Path, report: &str) -> io::Result<String> {
    let path = folder.join(format!("crash-{}.txt", timestamp()));
    let log = fs::read_to_string(folder.join(LOG)).unwrap_or_default();
    fs::write(&path, format!("{report}\n{log}"))?;
    Ok(path.display().to_string())
}

/// Writes to both, and ignores failures: a closed terminal or a full disk must not stop the other
/// output or the game.
struct TerminalAndFile(Option<File>);

impl Write for TerminalAndFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        crate::terminal::write(bytes);
        if let Some(file) = &mut self.0
            && file.write_all(bytes).is_err()
        {
            self.0 = None;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_on_its_line() {
        assert_eq!(
            log_line(log::Level::Warn, "cp\x1b[2J\nЖук"),
            r"warn: cp\u001b[2J\u000aЖук"
        );
    }

    #[test]
    fn a_crash_report_holds_the_log_of_this_run_only() {
        let folder = tempfile::tempdir().unwrap();
        for line in ["earlier run", "GPU: test"] {
            open_log(folder.path())
                .unwrap()
                .write_all(line.as_bytes())
                .unwrap();
        }
        let path = save_report(folder.path(), "boom").unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "boom\nGPU: test");
        assert_eq!(
            fs::read_to_string(folder.path().join(PREVIOUS_LOG)).unwrap(),
            "earlier run"
        );
    }
}
