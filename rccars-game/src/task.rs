//! Slow work on another thread, so that the window stays alive.

use std::thread::{self, JoinHandle};

/// A value that another thread is computing. If the task is dropped, the thread finishes and its
/// result is discarded.
#[derive(Debug)]
pub(crate) struct Task<T> {
    worker: Option<JoinHandle<T>>,
    result: Option<T>,
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self {
            worker: Some(thread::spawn(work)),
            result: None,
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.worker
            .as_ref()
            .is_some_and(|worker| !worker.is_finished())
    }

    /// The value, or `None` while the thread is running. A panic of that thread is resumed here.
    pub(crate) fn poll(&mut self) -> &mut Option<T> {
        if self.is_running() {
            &mut self.result
        } else {
            self.wait()
        }
    }

    /// Like [`poll`](Self::poll), but blocks until the thread has ended.
    pub(crate) fn wait(&mut self) -> &mut Option<T> {
        if let Some(worker) = self.worker.take() {
            self.result = Some(
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        &mut self.result
    }
}
