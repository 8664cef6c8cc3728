//! The events of one tick.

use std::ops::Deref;

use arrayvec::ArrayVec;

/// A list of events that never allocates. Events beyond its capacity are dropped.
#[derive(Clone, Debug)]
pub(crate) struct EventQueue<T, const CAPACITY: usize>(ArrayVec<T, CAPACITY>);

impl<T, const CAPACITY: usize> EventQueue<T, CAPACITY> {
    pub(crate) fn emit(&mut self, event: T) {
        let _ = self.0.try_push(event);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T, const CAPACITY: usize> Default for EventQueue<T, CAPACITY> {
    fn default() -> Self {
        Self(ArrayVec::new())
    }
}

impl<T, const CAPACITY: usize> Deref for EventQueue<T, CAPACITY> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}
