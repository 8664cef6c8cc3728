//! Turning meshes into the nodes of a scene.

use std::collections::HashMap;

use rccars_formats::csi::Csi;
use rccars_formats::scene::{self, Influences, Node, Role, Texture, Transform};

use super::math::Vec3;
use super::mesh::weld_key;
use super::{Material, Mesh};

/// The bones that move a position, by name, with shares of any scale.
type Weights = dyn Fn(Vec3) -> Vec<(String, f32)>;

/// One mesh node of a model: geometry, a pivot or a bone, with the parts that hang from it.
pub struct Part<'a> {
    pub(crate) node: Node,
    pub(crate) mesh: Mesh<'a>,
    weights: Option<Box<Weights>>,
    pub(crate) children: Vec<Self>,
}

impl<'a> Part<'a> {
    /// A part whose mesh is given in its own space.
    pub fn new(name: impl Into<String>, mesh: Mesh<'a>) -> Self {
        Self {
            node: Node::group(name),
            mesh,
            weights: None,
            children: Vec::new(),
        }
    }

    /// A part without geometry.
    pub fn group(name: impl Into<String>) -> Self {
        Self::new(name, Mesh::new())
    }

    /// Placed at `position` in its parent's space.
    pub fn at(mut self, position: Vec3) -> Self {
        self.node.transform.position = position.into();
        self
    }

    /// With a whole transform relative to its parent.
    pub fn placed(self, transform: Transform) -> Self {
        self.edited(|node| node.at(transform))
    }

    /// With its node changed: flags, a bind pose, or animations as children.
    pub fn edited(self, edit: impl FnOnce(Node) -> Node) -> Self {
        Self {
            node: edit(self.node),
            ..self
        }
    }

    /// Skinned: `weights` names the parts that move each position of the mesh, and their shares.
    pub fn skinned(self, weights: impl Fn(Vec3) -> Vec<(String, f32)> + 'static) -> Self {
        Self {
            weights: Some(Box::new(weights)),
            ..self
        }
    }

    /// With one more part below it.
    pub fn with(self, child: Self) -> Self {
        self.with_all([child])
    }

    /// With more parts below it.
    pub fn with_all(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    fn list_names(&self, names: &mut Vec<String>) {
        names.push(self.node.name.clone());
        for child in &self.children {
            child.list_names(names);
        }
    }
}

/// Collects a model's textures while its parts are written.
pub struct ModelBuilder {
    name: String,
    textures: Vec<Node>,
    /// The parts' names in file order, which is the order of their ids.
    parts: Vec<String>,
    next_id: u32,
}

impl ModelBuilder {
    /// A model with no textures yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            textures: Vec::new(),
            parts: Vec::new(),
            next_id: 0,
        }
    }

    /// The node that declares `name`, added if there is none. Parts declare their own textures;
    /// this is for those that no face uses, for their order, and for flags.
    pub fn texture(&mut self, name: &str) -> &mut Node {
        let known = self
            .textures
            .iter()
            .position(|texture| texture.name == name);
        let id = known.unwrap_or(self.textures.len());
        if known.is_none() {
            self.textures
                .push(Node::texture(name, id as u32, Texture::default()));
        }
        &mut self.textures[id]
    }

    /// Stores the picture of the texture `name` in the model itself, and returns the texture's id.
    /// `flags` are those of a [`Texture`].
    pub(crate) fn embed_texture(&mut self, name: &str, picture: &Csi, flags: u32) -> u32 {
        let node = self.texture(name);
        *node = Node::texture(name, node.id(), Texture::embedding(picture)).with_flags(flags);
        node.id()
    }

    /// The id of a material's texture, or `None` if it is invisible.
    pub(crate) fn material_id(&mut self, material: Material) -> Option<u32> {
        if material.texture.is_empty() {
            return None;
        }
        let texture = self.texture(material.texture);
        if let Some(surface) = material.surface {
            texture.words[4] = surface.bit();
        }
        Some(texture.id())
    }

    /// The finished `MODL` node. Add scripts, sequences and sound channels to it as children.
    ///
    /// # Panics
    /// If a skin names a part that is not in the model.
    pub fn build(mut self, root: Part) -> Node {
        root.list_names(&mut self.parts);
        let root = self.write_part(root);
        self.build_from_node(root)
    }

    /// Like [`Self::build`], for a tree of meshes that is already written.
    pub(crate) fn build_from_node(self, root: Node) -> Node {
        Node::model(self.name)
            .with_children(self.textures)
            .with_child(root)
            .finished()
    }

    fn write_part(&mut self, part: Part) -> Node {
        let mut node = part.node.with_id(self.next_id);
        self.next_id += 1;
        let mut welder = Welder::default();
        for triangle in &part.mesh.triangles {
            let uvs = triangle.corners.map(|corner| corner.uv);
            let layer = self
                .material_id(triangle.material)
                .map(|id| (Role::BASE, id, uvs));
            let face = welder.add(triangle.positions(), layer.as_slice());
            face.normals = triangle.corners.map(|corner| corner.normal.into()).into();
        }
        let mut mesh = welder.mesh;
        if let Some(weights) = part.weights {
            mesh.skin = mesh
                .positions
                .iter()
                .map(|&at| self.influences(weights(at.into())))
                .collect();
        }
        if let Some(slot) = node.get_mut::<scene::Mesh>() {
            mesh.bind_pose = slot.bind_pose;
            *slot = mesh;
        }
        node.with_children(
            part.children
                .into_iter()
                .map(|child| self.write_part(child)),
        )
    }

    fn influences(&self, weights: Vec<(String, f32)>) -> Influences {
        let total: f32 = weights.iter().map(|(_, share)| share).sum();
        Influences::new(
            weights
                .iter()
                .filter(|(_, share)| *share > 0.0)
                .map(|(bone, share)| {
                    let id = self.parts.iter().position(|part| part == bone);
                    (
                        id.expect("a skin names parts of its model") as u32,
                        100.0 * share / total,
                    )
                }),
        )
    }
}

/// Builds a scene's mesh from loose triangles, storing each position once.
#[derive(Default)]
pub struct Welder {
    /// The mesh so far.
    pub mesh: scene::Mesh,
    known: HashMap<[i32; 3], u32>,
}

impl Welder {
    /// Adds a face with `layers` of role, texture id and texture coordinates.
    pub fn add(
        &mut self,
        positions: [Vec3; 3],
        layers: &[(Role, u32, [[f32; 2]; 3])],
    ) -> &mut scene::Face {
        let corners = positions.map(|position| {
            let entry = self.known.entry(weld_key(position));
            *entry.or_insert_with(|| self.mesh.add_position(position.into()))
        });
        self.mesh.add_triangle(corners, layers)
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::scene::Scene;

    use super::*;
    use crate::math::vec3;
    use crate::shapes::cuboid;

    #[test]
    fn a_model_reads_back_welded_placed_and_skinned() {
        let body = Part::new("body", cuboid(1.0, 1.0, 1.0).textured("paint"))
            .at(vec3(0.0, 2.0, 0.0))
            .skinned(|_| vec![("root".into(), 1.0), ("bone".into(), 3.0)]);
        let root = Part::group("root").with(body).with(Part::group("bone"));
        let bytes = Scene::new([ModelBuilder::new("Box").build(root)]).to_bytes();

        let scene = Scene::parse(&bytes).unwrap();
        let model = scene.model("Box").unwrap();
        let body = model.mesh("body").unwrap();
        assert_eq!((body.mesh.positions.len(), body.mesh.faces.len()), (8, 12));
        assert_eq!(body.bounds().unwrap().max, [0.5, 2.5, 0.5]);
        assert_eq!(
            body.layer_texture(&body.mesh.faces[0], Role::BASE)
                .unwrap()
                .name(),
            "paint"
        );
        assert_eq!(body.mesh.skin[0].bones, [0, 2]);
        assert_eq!(body.mesh.skin[0].weights, [25.0, 75.0]);
    }
}
