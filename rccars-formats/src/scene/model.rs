//! Models and meshes with their world matrices and textures resolved.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Bounds, Face, Matrix, Mesh, Node, NodeKind, Role, Scene, Surface, Texture, Triangle, Typed,
};

/// A mesh node with its place in the world, in the pose that the file was saved in.
#[derive(Clone, Debug)]
pub struct PlacedMesh<'a> {
    /// The node, for its name, id, flags and local transform.
    pub node: &'a Node,
    /// The geometry.
    pub mesh: &'a Mesh,
    /// The place of the mesh above in the same list, which is always earlier.
    pub parent: Option<usize>,
    /// From the node's space to the model's, which for a track is the world's.
    pub world: Matrix,
    textures: Arc<TextureScope<'a>>,
}

impl<'a> PlacedMesh<'a> {
    /// The node's name.
    pub fn name(&self) -> &'a str {
        &self.node.name
    }

    /// The [triangles](Mesh::triangles) in world space, counter-clockwise from the front even
    /// where the mesh is mirrored.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle<'_>> {
        self.mesh
            .triangles()
            .filter_map(|triangle| triangle.placed(&self.world))
    }

    /// The [triangles](Self::triangles) of one face.
    #[inline]
    pub fn face_triangles(&self, face: usize) -> impl Iterator<Item = Triangle<'_>> {
        self.mesh
            .face_triangles(face)
            .filter_map(|triangle| triangle.placed(&self.world))
    }

    /// The box around the mesh's own positions, in world space.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(
            self.mesh
                .positions
                .iter()
                .map(|&position| self.world.point(position)),
        )
    }

    /// The texture that a layer of this mesh means by `id`: that of the enclosing model, else
    /// one declared further out.
    pub fn texture(&self, id: u32) -> Option<Typed<'a, Texture>> {
        std::iter::successors(Some(&*self.textures), |scope| scope.outer.as_deref())
            .find_map(|scope| scope.by_id.get(&id).copied())
    }

    /// The texture of the layer of `face` with that role.
    pub fn layer_texture(&self, face: &Face, role: Role) -> Option<Typed<'a, Texture>> {
        self.texture(face.layer(role)?.texture)
    }

    /// Whether `face` has a base layer whose id names a texture. Other faces are not drawn.
    pub fn is_textured(&self, face: &Face) -> bool {
        self.layer_texture(face, Role::BASE).is_some()
    }

    /// The surface of `face`, which is that of its base texture.
    pub fn surface(&self, face: &Face) -> Option<Surface> {
        self.layer_texture(face, Role::BASE)?.surface()
    }

    /// Whether `face` is water.
    pub fn is_water(&self, face: &Face) -> bool {
        self.layer_texture(face, Role::BASE)
            .is_some_and(|texture| texture.is_water())
    }

    /// Whether `face` only colours what lies under it: a tread strip, paint or coast foam.
    pub fn is_decal(&self, face: &Face) -> bool {
        let is_paint = |texture: Typed<'_, Texture>| {
            let start = texture.name().get(..5);
            start.is_some_and(|start| start.eq_ignore_ascii_case("icon_"))
        };
        let mut after_tags = self.name().split("ACP").skip(1);
        self.node.has_flag(Mesh::MULTIPLY)
            || face.is_foam()
            || after_tags.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            || self.layer_texture(face, Role::BASE).is_some_and(is_paint)
    }

    /// The level of detail in the mesh's name: 2 for `rock_LOD2`.
    pub fn level_of_detail(&self) -> Option<u8> {
        self.name()
            .split("_LOD")
            .skip(1)
            .find_map(|rest| match rest.bytes().next()? {
                digit @ b'1'..=b'9' => Some(digit - b'0'),
                _ => None,
            })
    }
}

/// The textures that one model, or the scene outside all models, declares.
#[derive(Debug)]
struct TextureScope<'a> {
    by_id: BTreeMap<u32, Typed<'a, Texture>>,
    outer: Option<Arc<TextureScope<'a>>>,
}

impl<'a> TextureScope<'a> {
    fn new(owner: &'a Node, outer: Option<Arc<Self>>) -> Arc<Self> {
        let mut by_id = BTreeMap::new();
        for texture in own_nodes(owner).filter_map(Typed::new) {
            by_id.entry(texture.node.id()).or_insert(texture);
        }
        Arc::new(Self { by_id, outer })
    }
}

/// `owner` and the nodes below it, but for the contents of other models.
pub(super) fn own_nodes(owner: &Node) -> impl Iterator<Item = &Node> {
    owner.walk_where(|node| !matches!(node.kind, NodeKind::Model))
}

/// A `MODL` node with its meshes placed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model<'a> {
    /// The node, for its scripts, sound channels and markers.
    pub node: &'a Node,
    /// Every mesh in file order, empty groups included. The first is the root; a
    /// [`Skeleton`](super::Skeleton) numbers its bones the same way.
    pub meshes: Vec<PlacedMesh<'a>>,
}

impl<'a> Model<'a> {
    /// Places the meshes below a node that is not part of a scene yet.
    pub fn new(node: &'a Node) -> Self {
        Self::in_scope(node, &TextureScope::new(node, None))
    }

    fn in_scope(node: &'a Node, textures: &Arc<TextureScope<'a>>) -> Self {
        let mut model = Self {
            node,
            meshes: Vec::new(),
        };
        model.place(node, None, textures);
        model
    }

    fn place(
        &mut self,
        node: &'a Node,
        mut parent: Option<usize>,
        textures: &Arc<TextureScope<'a>>,
    ) {
        if let Some(mesh) = node.get::<Mesh>() {
            let local = node.transform.matrix();
            let world = parent.map_or(local, |parent| self.meshes[parent].world * local);
            self.meshes.push(PlacedMesh {
                node,
                mesh,
                parent,
                world,
                textures: textures.clone(),
            });
            parent = Some(self.meshes.len() - 1);
        }
        for child in node
            .children
            .iter()
            .filter(|child| !matches!(child.kind, NodeKind::Model))
        {
            self.place(child, parent, textures);
        }
    }

    /// The model's name.
    pub fn name(&self) -> &'a str {
        &self.node.name
    }

    /// The place in [`Self::meshes`] of the first mesh with that name, in any letter case.
    pub fn mesh_index(&self, name: &str) -> Option<usize> {
        self.meshes.iter().position(|mesh| mesh.node.is_named(name))
    }

    /// The first mesh with that name, in any letter case.
    pub fn mesh(&self, name: &str) -> Option<&PlacedMesh<'a>> {
        self.mesh_index(name).map(|index| &self.meshes[index])
    }

    /// The places in [`Self::meshes`] of the mesh at `index` and of all below it.
    pub fn subtree(&self, index: usize) -> std::ops::Range<usize> {
        let later = self.meshes.iter().skip(index + 1);
        let below = later.take_while(|mesh| mesh.parent >= Some(index)).count();
        index..(index + 1 + below).min(self.meshes.len())
    }

    /// The textures that the model declares, used or not, in file order.
    pub fn textures(&self) -> impl Iterator<Item = Typed<'a, Texture>> + use<'a> {
        own_nodes(self.node).filter_map(Typed::new)
    }
}

impl Scene {
    /// Every model, in file order.
    pub fn models(&self) -> Vec<Model<'_>> {
        self.scopes()
            .skip(1)
            .map(|(node, textures)| Model::in_scope(node, &textures))
            .collect()
    }

    /// The first model with that name, in any letter case.
    pub fn model(&self, name: &str) -> Option<Model<'_>> {
        let (node, textures) = self
            .scopes()
            .skip(1)
            .find(|(node, _)| node.is_named(name))?;
        Some(Model::in_scope(node, &textures))
    }

    /// Every mesh, empty groups included: any outside models, then those of each model in turn.
    pub fn meshes(&self) -> Vec<PlacedMesh<'_>> {
        let mut all = Model {
            node: &self.root,
            meshes: Vec::new(),
        };
        for (node, textures) in self.scopes() {
            all.place(node, None, &textures);
        }
        all.meshes
    }

    /// The root with the meshes outside all models, then every model.
    pub(super) fn root_and_models(&self) -> impl Iterator<Item = Model<'_>> {
        self.scopes()
            .map(|(node, textures)| Model::in_scope(node, &textures))
    }

    /// The root, then every model, each with the textures that it sees.
    fn scopes(&self) -> impl Iterator<Item = (&Node, Arc<TextureScope<'_>>)> {
        let mut pending = vec![(&self.root, None)];
        std::iter::from_fn(move || {
            let (node, outer) = pending.pop()?;
            let textures = TextureScope::new(node, outer);
            let models = own_nodes(node)
                .skip(1)
                .filter(|n| matches!(n.kind, NodeKind::Model));
            let first = pending.len();
            pending.extend(models.map(|model| (model, Some(textures.clone()))));
            pending[first..].reverse();
            Some((node, textures))
        })
    }
}

/// For each of `meshes`, whether the rule for tracks keeps it among its levels of detail.
///
/// Where siblings with faces include one without `_LOD<n>` in its name, the numbered ones are
/// simplified copies. Where all are numbered, as in the sea, the highest number is the finest.
pub fn finest_levels(meshes: &[PlacedMesh<'_>]) -> Vec<bool> {
    let rank = |mesh: &PlacedMesh<'_>| mesh.level_of_detail().unwrap_or(u8::MAX);
    let mut finest = BTreeMap::new();
    for mesh in meshes.iter().filter(|mesh| !mesh.mesh.faces.is_empty()) {
        let best = finest.entry(mesh.parent).or_insert(0);
        *best = rank(mesh).max(*best);
    }
    meshes
        .iter()
        .map(|mesh| {
            finest
                .get(&mesh.parent)
                .is_none_or(|&best| rank(mesh) >= best)
        })
        .collect()
}
