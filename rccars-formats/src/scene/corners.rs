//! One value for each corner of a face.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// One value for each corner of a face; dereferences to a slice.
///
/// Triangles, which nearly all faces are, need no allocation.
#[derive(Clone)]
pub struct Corners<T>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    Empty,
    Triangle([T; 3]),
    /// The second box keeps the pointer thin, and so every face small.
    Other(Box<Box<[T]>>),
}

impl<T> Default for Corners<T> {
    fn default() -> Self {
        Self(Storage::Empty)
    }
}

impl<T> From<[T; 3]> for Corners<T> {
    fn from(values: [T; 3]) -> Self {
        Self(Storage::Triangle(values))
    }
}

impl<T> From<Vec<T>> for Corners<T> {
    fn from(values: Vec<T>) -> Self {
        Self(match values.try_into() {
            Ok(three) => Storage::Triangle(three),
            Err(all) => Storage::Other(Box::new(Vec::into(all))),
        })
    }
}

impl<T> FromIterator<T> for Corners<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<T> Deref for Corners<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Empty => &[],
            Storage::Triangle(values) => values,
            Storage::Other(values) => values,
        }
    }
}

impl<T> DerefMut for Corners<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Storage::Empty => &mut [],
            Storage::Triangle(values) => values,
            Storage::Other(values) => values,
        }
    }
}

impl<T: PartialEq> PartialEq for Corners<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for Corners<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
