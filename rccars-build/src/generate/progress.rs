//! What is being generated, for a loading screen.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A file that is being generated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Activity {
    /// Its path in the install.
    pub file: String,
    /// The share of the work that is done, 0 to 1.
    pub done: f32,
}

/// The files that are being generated. Clones share one list.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The running activities, in the order in which they began.
    running: Arc<Mutex<Vec<Activity>>>,
}

impl Progress {
    /// The file to show: the latest begun that has reported progress, or else the earliest begun.
    /// `None` when nothing is being generated.
    pub fn current(&self) -> Option<Activity> {
        let running = self.running();
        running
            .iter()
            .rfind(|activity| activity.done > 0.0)
            .or(running.first())
            .cloned()
    }

    pub(super) fn begin(&self, file: &str) {
        self.running().push(Activity {
            file: file.to_owned(),
            done: 0.0,
        });
    }

    /// Records that a share of `file` is `done`. The share never falls, as parallel workers may
    /// report out of order.
    pub(super) fn advance(&self, file: &str, done: f32) {
        if let Some(activity) = self
            .running()
            .iter_mut()
            .find(|activity| activity.file == file)
        {
            activity.done = activity.done.max(done).min(1.0);
        }
    }

    pub(super) fn end(&self, file: &str) {
        self.running().retain(|activity| activity.file != file);
    }

    fn running(&self) -> MutexGuard<'_, Vec<Activity>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
