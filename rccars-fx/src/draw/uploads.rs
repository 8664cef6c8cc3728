//! Vertices and texels that need last only until a renderer has copied them.

use std::any::Any;
use std::sync::{Arc, Weak};

use super::Mesh;

/// Owns the vertices of a race's meshes and the texels of its scenes' own pictures, which the meshes
/// and textures only borrow. Dropping it frees them, so keep it until a renderer has its copies.
#[derive(Clone, Debug, Default)]
#[must_use = "dropping it frees what a renderer has yet to copy"]
pub struct Uploads {
    payloads: Vec<Arc<dyn Any + Send + Sync>>,
    /// The meshes that borrow from it, so that equal ones can be shared.
    pub(super) meshes: Vec<Weak<Mesh>>,
}

impl Uploads {
    pub(crate) fn append(&mut self, mut other: Self) {
        self.payloads.append(&mut other.payloads);
        self.meshes.append(&mut other.meshes);
    }
}

/// The vertices of a mesh, or the file of a texture.
#[derive(Debug)]
pub(super) enum Payload<T> {
    Owned(Arc<T>),
    Borrowed(Weak<T>),
}

impl<T: Send + Sync + 'static> Payload<T> {
    /// Gives `value` to `owner` if there is one, and else keeps it.
    pub(super) fn new(value: T, owner: Option<&mut Uploads>) -> Self {
        let value = Arc::new(value);
        let Some(owner) = owner else {
            return Self::Owned(value);
        };
        let borrowed = Self::Borrowed(Arc::downgrade(&value));
        owner.payloads.push(value);
        borrowed
    }

    /// `None` once its owner has been dropped.
    pub(super) fn get(&self) -> Option<Arc<T>> {
        match self {
            Self::Owned(value) => Some(Arc::clone(value)),
            Self::Borrowed(value) => value.upgrade(),
        }
    }
}
