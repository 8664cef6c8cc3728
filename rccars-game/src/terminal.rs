//! The terminal that the game was started from, if there is one.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

/// When this many lines are waiting for the terminal, further ones go only to the log file.
const BACKLOG: usize = 4096;
const FLUSH_TIMEOUT: Duration = Duration::from_secs(5);

enum Message {
    Text(Vec<u8>),
    Flush(SyncSender<()>),
}

/// A terminal blocks its writer while text in it is selected on Windows, or after Ctrl+S. That must
/// not stop a race, so a thread of its own writes.
static WRITER: LazyLock<SyncSender<Message>> = LazyLock::new(|| spawn_writer(io::stderr()));

fn spawn_writer(mut terminal: impl Write + Send + 'static) -> SyncSender<Message> {
    let (sender, messages) = sync_channel(BACKLOG);
    std::thread::spawn(move || {
        for message in messages {
            // A closed terminal is no reason to stop.
            match message {
                Message::Text(bytes) => _ = terminal.write_all(&bytes),
                Message::Flush(done) => _ = done.send(()),
            }
        }
    });
    sender
}

/// Writes to the standard error, and never waits.
pub(crate) fn write(bytes: &[u8]) {
    let _ = WRITER.try_send(Message::Text(bytes.to_vec()));
}

/// Waits up to five seconds for the terminal to take what has been written. The program must call
/// it before it ends.
pub(crate) fn flush() {
    let (done, flushed) = sync_channel(1);
    if WRITER.try_send(Message::Flush(done)).is_ok() {
        let _ = flushed.recv_timeout(FLUSH_TIMEOUT);
    }
}

/// On Windows the game has no console of its own, so it joins that of whoever started it.
pub(crate) fn attach() {
    #[cfg(windows)]
    #[allow(unsafe_code)]
    {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
        // SAFETY: the call takes no pointer. It fails harmlessly if the parent has no console, and
        // leaves redirected output as it is.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    }
}

/// Whether the standard error reaches a person or a script.
#[cfg(windows)]
pub(crate) fn is_watched() -> bool {
    use std::os::windows::io::AsRawHandle;
    !io::stderr().as_raw_handle().is_null()
}

/// Whether the standard error reaches a person or a script.
#[cfg(unix)]
pub(crate) fn is_watched() -> bool {
    use std::io::IsTerminal;
    use std::os::unix::fs::FileTypeExt;

    /// Desktops and Steam set one of these. Their output may be a pipe or a file that nobody reads.
    const LAUNCHER_VARIABLES: [&str; 3] =
        ["DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN", "SteamGameId"];
    let is_launched = LAUNCHER_VARIABLES
        .iter()
        .any(|name| std::env::var_os(name).is_some())
        || std::env::var("GIO_LAUNCHED_DESKTOP_FILE_PID") == Ok(std::process::id().to_string());
    let is_captured = std::fs::metadata("/dev/stderr")
        .is_ok_and(|target| target.is_file() || target.file_type().is_fifo());
    io::stderr().is_terminal() || (is_captured && !is_launched)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_terminal_that_takes_nothing_holds_nobody_up_and_then_gets_the_lines_in_order() {
        let (mut screen, terminal) = io::pipe().unwrap();
        let writer = spawn_writer(terminal);
        // Together these are far more than a pipe holds.
        for line in 0..=255 {
            assert!(writer.try_send(Message::Text(vec![line; 4096])).is_ok());
        }
        drop(writer);
        let mut shown = Vec::new();
        screen.read_to_end(&mut shown).unwrap();
        assert_eq!(shown.len(), 256 * 4096);
        assert!(shown.is_sorted());
    }
}
