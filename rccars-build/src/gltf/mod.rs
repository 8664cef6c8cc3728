//! Exporting a scene as binary glTF.

mod animation;
mod document;
mod geometry;
mod material;

use gltf::json::{Index, Node, scene::UnitQuaternion};
use rccars_formats::scene::{Mesh, Model, Scene, Skeleton, Transform, finest_levels};
use rccars_formats::{Result, Textures, Warnings};

use self::document::Document;
use self::material::Materials;

/// What to [`export`] of a scene.
#[derive(Clone, Copy)]
pub struct ExportSettings<'a> {
    /// The name of the glTF scene.
    pub name: &'a str,
    /// The program that the file names as its maker.
    pub generator: &'a str,
    /// The models to export: some or all of [`Scene::models`].
    pub models: &'a [Model<'a>],
    /// Whether to add the markers, the instances and the meshes that are in no model.
    pub surroundings: bool,
    /// Whether to leave out invisible faces and coarser levels of detail.
    pub drawn_only: bool,
}

/// An exported scene.
#[derive(Clone, Debug)]
pub struct Glb {
    /// The `.glb` file.
    pub bytes: Vec<u8>,
    /// One line that counts its nodes, meshes, textures, skins and animations.
    pub summary: String,
}

/// `scene` with its hierarchy, textures, skins and animations.
///
/// Lightmaps become occlusion maps, and markers and instances empty nodes. Of ground that blends
/// two textures, the first is kept. A texture that cannot be had is a warning, and shows white.
///
/// # Errors
/// If the file would be over 4 GiB.
pub fn export(
    scene: &Scene,
    textures: &Textures,
    settings: &ExportSettings,
    warnings: &mut Warnings,
) -> Result<Glb> {
    let mut export = Export {
        document: Document::default(),
        materials: Materials::new(scene, textures, warnings),
        drawn_only: settings.drawn_only,
        skinned: Vec::new(),
    };
    export.document.root.asset.generator = Some(settings.generator.to_owned());
    let mut top = Vec::new();
    if settings.surroundings {
        let outside_models = Model::new(&scene.root);
        if !outside_models.meshes.is_empty() {
            top.push(export.model(&outside_models));
        }
        top.extend(export.places(scene));
    }
    for model in settings.models {
        top.push(export.model(model));
    }
    export.finish(settings.name, top)
}

struct Export<'a> {
    document: Document,
    materials: Materials<'a>,
    drawn_only: bool,
    /// The nodes that show skinned meshes. Their bones alone move them, so they have no parent.
    skinned: Vec<Index<Node>>,
}

impl<'a> Export<'a> {
    fn model(&mut self, model: &Model<'a>) -> Index<Node> {
        let top = self.node(model.name(), Transform::IDENTITY, None);
        let skeleton = Skeleton::new(model);
        let finest = finest_levels(&model.meshes);
        let mut bones = Vec::new();
        for mesh in &model.meshes {
            let parent = mesh.parent.map_or(top, |parent| bones[parent]);
            bones.push(self.node(mesh.name(), mesh.node.transform, Some(parent)));
        }
        for (bone, mesh) in model.meshes.iter().enumerate() {
            if self.drawn_only && (!finest[bone] || mesh.node.has_flag(Mesh::COLLISION_ONLY)) {
                continue;
            }
            let skin = skeleton
                .skin(bone, mesh.mesh)
                .map(|skin| geometry::Rig::new(&skin, mesh.mesh));
            let Some(geometry) = self.geometry(mesh, skin.as_ref()) else {
                continue;
            };
            let mut node = bones[bone];
            if let Some(rig) = skin {
                node = self.node(
                    &format!("{} (skin)", mesh.name()),
                    Transform::IDENTITY,
                    None,
                );
                self.document.root.nodes[node.value()].skin =
                    Some(rig.add_to(&mut self.document, &bones));
                self.skinned.push(node);
            }
            self.document.root.nodes[node.value()].mesh = Some(geometry);
        }
        for clip in skeleton.clips() {
            animation::add(
                &mut self.document,
                format!("{}.{}", model.name(), clip.name),
                clip,
                &bones,
            );
        }
        top
    }

    /// Empty nodes for the markers and the instances, in a group each.
    fn places(&mut self, scene: &Scene) -> Vec<Index<Node>> {
        let markers: Vec<_> = scene.markers().collect();
        let instances = scene.instances().map(|instance| instance.node).collect();
        let groups = [("Markers", markers), ("Instances", instances)];
        let group = |(name, places): (_, Vec<&rccars_formats::scene::Node>)| {
            let group = self.node(name, Transform::IDENTITY, None);
            for place in places {
                self.node(&place.name, place.transform, Some(group));
            }
            group
        };
        groups
            .into_iter()
            .filter(|(_, places)| !places.is_empty())
            .map(group)
            .collect()
    }

    fn node(
        &mut self,
        name: &str,
        transform: Transform,
        parent: Option<Index<Node>>,
    ) -> Index<Node> {
        let transform = finite(transform);
        let node = self.document.root.push(Node {
            name: Some(name.to_owned()),
            translation: Some(transform.position).filter(|&position| position != [0.0; 3]),
            rotation: (transform.rotation != [0.0; 3])
                .then(|| UnitQuaternion(transform.quaternion())),
            scale: Some(transform.scale).filter(|&scale| scale != [1.0; 3]),
            ..Node::default()
        });
        if let Some(parent) = parent {
            self.document.root.nodes[parent.value()]
                .children
                .get_or_insert_default()
                .push(node);
        }
        node
    }

    fn finish(mut self, name: &str, mut nodes: Vec<Index<Node>>) -> Result<Glb> {
        nodes.append(&mut self.skinned);
        if nodes.is_empty() {
            // A glTF scene cannot be empty.
            nodes.push(self.node(name, Transform::IDENTITY, None));
        }
        let root = &mut self.document.root;
        let scene = gltf::json::Scene {
            name: Some(name.to_owned()),
            nodes,
            extensions: None,
            extras: Default::default(),
        };
        root.scene = Some(root.push(scene));
        let summary = format!(
            "{} nodes, {} meshes, {} textures, {} skins, {} animations",
            root.nodes.len(),
            root.meshes.len(),
            root.images.len(),
            root.skins.len(),
            root.animations.len()
        );
        let bytes = self.document.into_glb()?;
        Ok(Glb { bytes, summary })
    }
}

/// glTF has no way to write a number that is not finite.
fn finite(transform: Transform) -> Transform {
    if transform.is_finite() {
        transform
    } else {
        Transform::IDENTITY
    }
}
