//! The bulk of a mesh or a texture, which can go once a renderer has copied it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) struct Releasable<T: ?Sized>(Mutex<State<T>>);

enum State<T: ?Sized> {
    Held(Arc<T>),
    HeldForGood(Arc<T>),
    Released,
}

impl<T: ?Sized> Releasable<T> {
    pub(super) fn new(value: Arc<T>) -> Self {
        Self(Mutex::new(State::Held(value)))
    }

    pub(super) fn get(&self) -> Option<Arc<T>> {
        match &*self.lock() {
            State::Held(value) | State::HeldForGood(value) => Some(Arc::clone(value)),
            State::Released => None,
        }
    }

    pub(super) fn release(&self) {
        self.leave_held(|_| State::Released);
    }

    pub(super) fn keep_for_good(&self) {
        self.leave_held(|value| State::HeldForGood(Arc::clone(value)));
    }

    fn leave_held(&self, next: impl FnOnce(&Arc<T>) -> State<T>) {
        let mut state = self.lock();
        if let State::Held(value) = &*state {
            *state = next(value);
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
