//! Loading a track on two cores.

use std::panic::resume_unwind;
use std::thread;

/// Runs `here` on this thread and `aside` on another, and waits for both.
pub(super) fn join<A, B: Send>(
    here: impl FnOnce() -> A,
    aside: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let aside = scope.spawn(aside);
        let first = here();
        (
            first,
            aside.join().unwrap_or_else(|panic| resume_unwind(panic)),
        )
    })
}
