//! Writing files on another thread, so that no frame waits for the disk.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use rccars_formats::Error;
use rccars_fx::phrase;

use crate::notices::Notices;

/// The pauses between the first tries of a write. On Windows a virus scanner locks a new file for a
/// moment, which the player need not hear of.
const QUICK_RETRIES: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(200)];
/// A write that still fails, on a full disk for example, is tried again this often.
const SLOW_RETRY: Duration = Duration::from_secs(5);

/// Writes one file. It must be harmless to run again after a failure.
type Write = Box<dyn FnMut(&mut Notices) -> Result<(), Error> + Send>;

enum Request {
    Write(PathBuf, Write),
    /// Asks for the files that cannot be written.
    Flush(Sender<Vec<PathBuf>>),
}

/// Writes files in the order in which they are queued. Dropping it waits for them, even during a
/// panic.
#[derive(Debug)]
pub(crate) struct Saver {
    requests: Sender<Request>,
    notices: Receiver<Notices>,
}

impl Saver {
    pub(crate) fn start() -> Self {
        let (requests, queue) = channel();
        let (reports, notices) = channel();
        thread::spawn(move || work(&queue, &reports));
        Self { requests, notices }
    }

    /// Queues a write. It takes the place of a failed one for the same `path`.
    pub(crate) fn queue(
        &self,
        path: PathBuf,
        write: impl FnMut(&mut Notices) -> Result<(), Error> + Send + 'static,
    ) {
        // Sending fails only after a panic of the worker, which has been reported.
        let _ = self.requests.send(Request::Write(path, Box::new(write)));
    }

    /// Waits until every write has been tried, and returns the files that are still unsaved.
    pub(crate) fn flush(&self) -> Vec<PathBuf> {
        let (reply, unsaved) = channel();
        let _ = self.requests.send(Request::Flush(reply));
        unsaved.recv().unwrap_or_default()
    }

    /// Passes on what the writes so far have to tell the player.
    pub(crate) fn report(&self, notices: &mut Notices) {
        for report in self.notices.try_iter() {
            notices.append(report);
        }
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.flush();
    }
}

fn work(queue: &Receiver<Request>, reports: &Sender<Notices>) {
    let mut failed: Vec<(PathBuf, Write)> = Vec::new();
    loop {
        let mut notices = Notices::default();
        let mut reply = None;
        match queue.recv_timeout(SLOW_RETRY) {
            Ok(Request::Write(path, mut write)) => {
                failed.retain(|(earlier, _)| *earlier != path);
                let mut result = write(&mut notices);
                for pause in QUICK_RETRIES {
                    result = result.or_else(|_| {
                        thread::sleep(pause);
                        write(&mut notices)
                    });
                }
                if let Err(error) = result {
                    notices.warn(phrase!(
                        "Could not save, and will keep trying: {error}",
                        error = error
                    ));
                    failed.push((path, write));
                }
            }
            Ok(Request::Flush(sender)) => reply = Some(sender),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        failed.retain_mut(|(_, write)| write(&mut notices).is_err());
        let _ = reports.send(notices);
        if let Some(reply) = reply {
            let _ = reply.send(failed.iter().map(|(path, _)| path.clone()).collect());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn told(saver: &Saver) -> String {
        let mut notices = Notices::default();
        saver.report(&mut notices);
        notices.all()
    }

    #[test]
    fn a_file_that_is_locked_for_a_moment_is_saved_without_a_word() {
        let saver = Saver::start();
        let mut locks = 2;
        saver.queue("ghost".into(), move |notices| {
            if locks == 0 {
                notices.inform("written".to_owned());
                return Ok(());
            }
            locks -= 1;
            Err(Error::invalid("sharing violation"))
        });
        assert_eq!(saver.flush(), [""; 0].map(PathBuf::from));
        assert_eq!(told(&saver), "written");
    }

    #[test]
    fn a_write_that_fails_is_told_once_and_made_when_it_can_be() {
        let folder = tempfile::tempdir().unwrap();
        let blocker = folder.path().join("blocked");
        let path = blocker.join("file");
        fs::write(&blocker, []).unwrap();
        let saver = Saver::start();
        for content in ["old", "new"] {
            let path = path.clone();
            saver.queue(path.clone(), move |_| {
                crate::store::save(&path, content.as_bytes())
            });
        }
        assert_eq!(saver.flush(), std::slice::from_ref(&path));
        assert!(told(&saver).starts_with("Could not save"));
        saver.flush();
        assert_eq!(told(&saver), "");

        fs::remove_file(&blocker).unwrap();
        drop(saver);
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn queueing_does_not_wait_for_the_disk() {
        let saver = Saver::start();
        let (release, slow_disk) = channel::<&str>();
        saver.queue("file".into(), move |notices| {
            notices.inform(String::from(slow_disk.recv().unwrap()));
            Ok(())
        });
        release.send("written after the frame").unwrap();
        saver.flush();
        assert_eq!(told(&saver), "written after the frame");
    }
}
