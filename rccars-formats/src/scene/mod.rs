//! Scenes (`.sb`): tracks, models, and lists of textures and sounds.
//!
//! A [`Scene`] is a tree of [`Node`]s with public fields. Parsing also records how each node was
//! laid out, so [`Scene::to_bytes`] reproduces an unchanged file exactly and an edit changes only
//! the chunks that it concerns: unknown chunks and odd orders survive.
//!
//! | To | Use |
//! |---|---|
//! | find things | [`Scene::named`], [`Scene::markers`], [`Scene::instances`], [`Node::walk`], [`Node::all`] |
//! | get geometry | [`Scene::meshes`], [`Scene::model`], [`PlacedMesh::triangles`], [`Scene::collision_mesh`] |
//! | animate | [`Skeleton`], [`Skin`] |
//! | build | the constructors of [`Node`], [`Mesh::add_triangle`], [`Node::finish`], [`Node::build_collision`] |
//!
//! Space is right-handed with Y up, in metres and degrees. Models face +Z.
//!
//! ```
//! use rccars_formats::scene::{GridShape, Mesh, Node, Role, Scene, Surface, Texture, Transform};
//!
//! let mut ground = Mesh::default();
//! let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0]].map(|p| ground.add_position(p));
//! ground.add_triangle(corners, &[(Role::BASE, 0, [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]])]);
//! let mut track = Node::model("island")
//!     .with_child(Node::texture("sand", 0, Texture::default()).with_surface(Surface::Sand))
//!     .with_child(Node::mesh("ground", ground).at(Transform::at([0.0, 2.0, 0.0])))
//!     .finished();
//! track.build_collision(GridShape::default(), |_, _| true)?;
//! let bytes = Scene::new([track]).to_bytes();
//!
//! let scene = Scene::parse(&bytes)?;
//! let collision = scene.collision_mesh()?.expect("the scene has a grid");
//! for (mesh, triangle) in collision.triangles() {
//!     assert_eq!(triangle.positions[0], [0.0, 2.0, 0.0]);
//!     assert_eq!(mesh.surface(triangle.face), Some(Surface::Sand));
//! }
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod animation;
mod codec;
mod collision;
mod corners;
mod finish;
mod four_cc;
mod grid_builder;
mod mesh;
mod model;
mod node;
mod objects;
mod search;
mod skeleton;
mod skin;
mod texture;
mod transform;

pub use animation::{Animation, Channel, Key, Sequence, Spline};
pub use collision::{CollisionEntry, CollisionGrid, CollisionMesh};
pub use corners::Corners;
pub use four_cc::FourCc;
pub use grid_builder::GridShape;
pub use mesh::{Face, Influences, Layer, Layers, Mesh, Role, Triangle, Uv};
pub use model::{Model, PlacedMesh, finest_levels};
pub use node::{Node, NodeData, NodeKind, Property};
pub use objects::{Instance, Script, Sound, SoundChannel, Volume};
pub use search::Typed;
pub use skeleton::{Bone, Clip, Skeleton, Track};
pub use skin::{Joint, Skin, Weight};
pub use texture::{Surface, Texture};
pub use transform::{Bounds, Matrix, Transform, Vec3};

use crate::Result;

/// The contents of a `.sb` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The `DESC` node, which holds everything else.
    pub root: Node,
    frame: codec::Frame,
}

impl Scene {
    /// The deepest nesting of nodes that [`Self::parse`] accepts, the root included.
    pub const MAX_DEPTH: usize = 256;

    /// A scene with those nodes below its root. If a texture comes before any model, an empty
    /// model is put first, without which other readers refuse the file.
    pub fn new(nodes: impl IntoIterator<Item = Node>) -> Self {
        let mut root = Node::new("", NodeKind::Root).with_children(nodes);
        let first = root
            .walk()
            .find(|node| matches!(node.kind, NodeKind::Model | NodeKind::Texture(_)));
        if first.is_some_and(|node| node.kind != NodeKind::Model) {
            root.children.insert(0, Node::model("textures"));
        }
        Self {
            root,
            frame: codec::Frame::default(),
        }
    }

    /// Reads a scene.
    ///
    /// # Errors
    /// If the file is no scene, its framing is damaged, a chunk is too short for its contents,
    /// nodes nest deeper than [`Self::MAX_DEPTH`], or the collision grid contradicts itself or the
    /// meshes. Numbers are not judged: they may be NaN, and indices may dangle.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        codec::read_scene(bytes)
    }

    /// Writes the scene. Characters above U+00FF in names become `?`.
    ///
    /// After adding or removing meshes call [`Node::finish`], and after changing colliding faces
    /// [`Node::build_collision`]: nothing is recomputed here.
    ///
    /// # Panics
    /// If the file would exceed 4 GiB, which its offsets cannot address.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::write_scene(self)
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new([])
    }
}
