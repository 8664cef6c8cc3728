//! `gltf`: a scene as a binary glTF file.

mod animation;
mod document;
mod geometry;
mod material;

use std::path::PathBuf;

use gltf_json::{Index, Node, scene::UnitQuaternion};
use rccars_formats::scene::{Mesh, Model, Scene, Skeleton, Transform, finest_levels};
use rccars_formats::{Install, Warnings};

use self::document::Document;
use self::material::Materials;
use super::nodes::chosen_models;
use crate::context::Context;
use crate::output::{Output, Written, named_as};
use crate::report::Status;
use crate::scenes::{SceneFile, Scenes};

/// Export a scene as binary glTF, with hierarchy, textures, skins and animations
///
/// Lightmaps become occlusion maps, and markers and instances empty nodes. Of ground that blends
/// two textures, the first is kept.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo gltf beach_1 beach.glb --drawn
  rcinfo demo gltf Car car.glb --model Car1")]
pub(crate) struct Args {
    /// A scene's name or path; may be left out
    scene: Scenes,
    /// The file to write
    #[arg(value_name = "OUT.glb", value_parser = named_as(&["glb"]))]
    out: PathBuf,
    /// Export this model alone
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Leave out invisible faces and coarser levels of detail
    #[arg(long)]
    drawn: bool,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn report(&self, context: &Context) -> anyhow::Result<Status> {
        context.write_each(
            &self.scene,
            self.output,
            &[&self.out],
            |file, output, warnings| self.run(&context.install, file, output, warnings),
        )
    }

    fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        output: Output,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Written> {
        let scene = file.parse(install)?;
        let mut export = Export {
            document: Document::default(),
            materials: Materials::new(&scene, super::textures(install), warnings),
            drawn_only: self.drawn,
            skinned: Vec::new(),
        };
        let mut top = Vec::new();
        if self.model.is_none() {
            let outside_models = Model::new(&scene.root);
            top.extend((!outside_models.meshes.is_empty()).then(|| export.model(&outside_models)));
            top.extend(export.places(&scene));
        }
        for model in chosen_models(&scene, file, self.model.as_deref())? {
            top.push(export.model(&model));
        }
        let (content, bytes) = export.finish(&file.to_string(), top)?;
        output.save(&file.output(&self.out), content, &bytes)
    }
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
        let (skeleton, finest) = (Skeleton::new(model), finest_levels(&model.meshes));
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

    /// A description of the file, and its bytes.
    fn finish(
        mut self,
        name: &str,
        mut nodes: Vec<Index<Node>>,
    ) -> anyhow::Result<(String, Vec<u8>)> {
        nodes.append(&mut self.skinned);
        if nodes.is_empty() {
            // A glTF scene cannot be empty.
            nodes.push(self.node(name, Transform::IDENTITY, None));
        }
        let root = &mut self.document.root;
        let scene = gltf_json::Scene {
            name: Some(name.to_owned()),
            nodes,
            extensions: None,
            extras: Default::default(),
        };
        root.scene = Some(root.push(scene));
        let content = format!(
            "{} nodes, {} meshes, {} textures, {} skins, {} animations",
            root.nodes.len(),
            root.meshes.len(),
            root.images.len(),
            root.skins.len(),
            root.animations.len()
        );
        Ok((content, self.document.into_glb()?))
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
