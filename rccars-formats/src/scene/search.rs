//! Walking and searching the tree.

use std::ops::Deref;

use super::{
    CollisionGrid, Instance, Node, NodeData, NodeKind, Scene, SoundChannel, Texture, Volume,
};

/// A node of a known kind; dereferences to its data.
#[derive(Debug)]
pub struct Typed<'a, T> {
    /// The node, for its id, flags, transform and children.
    pub node: &'a Node,
    /// Its data.
    pub data: &'a T,
}

impl<'a, T: NodeData> Typed<'a, T> {
    /// The node with its data, if it is of that kind.
    pub fn new(node: &'a Node) -> Option<Self> {
        Some(Self {
            node,
            data: node.get()?,
        })
    }

    /// The node's name.
    pub fn name(&self) -> &'a str {
        &self.node.name
    }
}

impl<T> Clone for Typed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Typed<'_, T> {}

impl<T> Deref for Typed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.data
    }
}

impl Node {
    /// This node and all below it in file order: depth first, parents before children.
    pub fn walk(&self) -> impl Iterator<Item = &Node> {
        self.walk_where(|_| true)
    }

    /// Like [`Self::walk`], but it enters only those nodes below this one that `enter` accepts.
    /// The others are still visited themselves.
    pub(crate) fn walk_where(&self, enter: impl Fn(&Node) -> bool) -> impl Iterator<Item = &Node> {
        let mut levels = vec![self.children.iter()];
        let below = std::iter::from_fn(move || {
            loop {
                let Some(node) = levels.last_mut()?.next() else {
                    levels.pop();
                    continue;
                };
                if enter(node) {
                    levels.push(node.children.iter());
                }
                return Some(node);
            }
        });
        std::iter::once(self).chain(below)
    }

    /// Calls `edit` on this node and all below it, in the order of [`Self::walk`].
    pub fn walk_mut(&mut self, edit: &mut impl FnMut(&mut Node)) {
        edit(self);
        for child in &mut self.children {
            child.walk_mut(edit);
        }
    }

    /// The first node of any kind with that name, in any letter case.
    pub fn find(&self, name: &str) -> Option<&Node> {
        self.walk().find(|node| node.is_named(name))
    }

    /// The same as [`Self::find`], for editing.
    pub fn find_mut(&mut self, name: &str) -> Option<&mut Node> {
        if self.is_named(name) {
            return Some(self);
        }
        self.children
            .iter_mut()
            .find_map(|child| child.find_mut(name))
    }

    /// The nodes of one kind here and below, in file order: `model.all::<SoundChannel>()`.
    /// What belongs to an instance further down is left out; ask that instance's node for it.
    pub fn all<'a, T: NodeData + 'a>(&'a self) -> impl Iterator<Item = Typed<'a, T>> {
        self.walk_outside_instances().filter_map(Typed::new)
    }

    /// The first of [`Self::all`] with that name, in any letter case.
    pub fn named<T: NodeData>(&self, name: &str) -> Option<Typed<'_, T>> {
        self.all().find(|found| found.node.is_named(name))
    }

    /// The markers here and below, but for those that belong to an instance further down.
    pub fn markers(&self) -> impl Iterator<Item = &Node> {
        self.walk_outside_instances()
            .filter(|node| matches!(node.kind, NodeKind::Marker))
    }

    /// The first of [`Self::markers`] with that name, in any letter case.
    pub fn find_marker(&self, name: &str) -> Option<&Node> {
        self.markers().find(|marker| marker.is_named(name))
    }

    fn walk_outside_instances(&self) -> impl Iterator<Item = &Node> {
        self.walk_where(|node| !matches!(node.kind, NodeKind::Instance(_)))
    }
}

/// Searches of the whole tree. Folders differ between tracks, so these go by kind and name alone.
impl Scene {
    /// The first node of any kind with that name, in any letter case.
    pub fn find(&self, name: &str) -> Option<&Node> {
        self.root.find(name)
    }

    /// The first node of that kind and name that belongs to no instance:
    /// `scene.named::<Instance>("Player")`.
    pub fn named<T: NodeData>(&self, name: &str) -> Option<Typed<'_, T>> {
        self.root.named(name)
    }

    /// The markers that belong to no instance.
    pub fn markers(&self) -> impl Iterator<Item = &Node> {
        self.root.markers()
    }

    /// The first of [`Self::markers`] with that name, in any letter case.
    pub fn marker(&self, name: &str) -> Option<&Node> {
        self.root.find_marker(name)
    }

    /// Every instance, `Player` included.
    pub fn instances(&self) -> impl Iterator<Item = Typed<'_, Instance>> {
        self.root.walk().filter_map(Typed::new)
    }

    /// The instance `Player`, which marks the start of a track and faces along it.
    pub fn player(&self) -> Option<Typed<'_, Instance>> {
        self.named("Player")
    }

    /// The volumes that belong to no instance.
    pub fn volumes(&self) -> impl Iterator<Item = Typed<'_, Volume>> {
        self.root.all()
    }

    /// The sound channels that belong to no instance. `channel.node.all::<Sound>()` lists the
    /// sounds of one.
    pub fn sound_channels(&self) -> impl Iterator<Item = Typed<'_, SoundChannel>> {
        self.root.all()
    }

    /// Every texture declaration, inside models or not.
    pub fn textures(&self) -> impl Iterator<Item = Typed<'_, Texture>> {
        self.root.walk().filter_map(Typed::new)
    }

    /// The collision grid of a track.
    pub fn collision(&self) -> Option<&CollisionGrid> {
        self.root.walk().find_map(Node::get)
    }
}
