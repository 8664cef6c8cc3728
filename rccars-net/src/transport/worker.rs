//! The thread that a socket runs on.

use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

/// A thread with an asynchronous task. Dropping this leaves the task to finish by itself.
#[derive(Debug)]
pub(super) struct Worker {
    /// Nothing is sent: the other end is dropped when the task ends.
    done: Receiver<()>,
}

impl Worker {
    pub(super) fn spawn(task: impl Future<Output = ()> + Send + 'static) -> Self {
        let (running, done) = channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .expect("the system has a few handles to spare");
            runtime.block_on(Box::pin(task));
            drop(runtime);
            drop(running);
        });
        Self { done }
    }

    /// Waits until the task has ended and its socket is closed, or for `patience`.
    pub(super) fn wait(&self, patience: Duration) {
        let _ = self.done.recv_timeout(patience);
    }
}
