//! Exporting a scene as binary glTF.

mod animation;
mod document;
mod geometry;
mod material;
mod parts;
mod track;

use std::collections::BTreeMap;

use gltf::json::{Index, Material, Node};
use rccars_formats::scene::{
    Mesh, Model, PlacedMesh, Role, Scene, Skeleton, Transform, finest_levels,
};
use rccars_formats::{Install, Result, Textures, Warnings};

use self::document::Document;
use self::geometry::{Batch, Rig, mesh_of};
use self::material::Materials;
pub use self::parts::write_parts;
use self::track::{LoadedTrack, Purpose, Purposes};
use crate::Color;
use crate::added_track::plain_name;
use crate::math::Vec3;

/// What to [`export`] of a scene.
#[derive(Clone, Copy)]
pub struct ExportSettings<'a> {
    /// The scene's bare name, such as `beach_1`.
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

/// `scene`, which is one of `install`, with its hierarchy, textures, skins and animations.
///
/// Lightmaps become occlusion maps, and markers and instances empty nodes. Of ground that blends
/// two textures, the first is kept. A texture that cannot be had is a warning, and shows white.
///
/// A track with its [surroundings](ExportSettings::surroundings) gets the names and the route that
/// make the file a track of a mod.
///
/// # Errors
/// If the file would be over 4 GiB.
pub fn export(
    install: &Install,
    scene: &Scene,
    textures: &Textures,
    settings: &ExportSettings,
    warnings: &mut Warnings,
) -> Result<Glb> {
    let track = settings
        .surroundings
        .then(|| LoadedTrack::load(install, settings.name, scene, textures, warnings))
        .flatten();
    let mut export = Export {
        document: Document::default(),
        materials: Materials::new(scene, textures, warnings),
        track: track.as_ref(),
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
        if let Some(track) = &track {
            top.extend(track.markers(scene, &mut export));
        } else {
            let instances = scene.instances().map(|instance| instance.node);
            top.extend(export.empties("Markers", scene.markers().map(place)));
            top.extend(export.empties("Instances", instances.map(place)));
        }
    }
    for model in settings.models {
        top.push(export.model(model));
    }
    export.finish(settings.name, top)
}

struct Export<'a> {
    document: Document,
    materials: Materials<'a>,
    track: Option<&'a LoadedTrack<'a>>,
    drawn_only: bool,
    /// The nodes that show skinned meshes. Their bones alone move them, so they have no parent.
    skinned: Vec<Index<Node>>,
}

impl<'a> Export<'a> {
    fn model(&mut self, model: &Model<'a>) -> Index<Node> {
        let is_track = self.track.is_some();
        let mut node = |name: &str, transform, parent| {
            if is_track {
                self.document.node(&plain_name(name), transform, parent)
            } else {
                self.document.node(name, transform, parent)
            }
        };
        let top = node(model.name(), Transform::IDENTITY, None);
        let mut bones = Vec::new();
        for mesh in &model.meshes {
            let parent = mesh.parent.map_or(top, |parent| bones[parent]);
            bones.push(node(mesh.name(), mesh.node.transform, Some(parent)));
        }
        let skeleton = Skeleton::new(model);
        let finest = finest_levels(&model.meshes);
        let classified = self.track.map(|track| track.classify(model));
        for (bone, mesh) in model.meshes.iter().enumerate() {
            if self.drawn_only && (!finest[bone] || mesh.node.has_flag(Mesh::COLLISION_ONLY)) {
                continue;
            }
            let skin = skeleton.skin(bone, mesh.mesh);
            let rig = skin.map(|skin| Rig::new(&skin, mesh.mesh));
            let purposes = classified.as_ref().map(|classified| &classified[bone]);
            let groups = self.batches(mesh, purposes);
            // A role in a name applies to the node's children too, so only a node without any can
            // take one.
            let is_alone = groups.len() == 1
                && self.document.root.nodes[bones[bone].value()]
                    .children
                    .is_none();
            for (purpose, batches) in groups {
                let name =
                    purpose.map_or(mesh.name().to_owned(), |purpose| purpose.label(mesh.name()));
                let geometry = mesh_of(&mut self.document, mesh.name(), batches, rig.as_ref());
                let node = if let Some(rig) = &rig {
                    self.skinned_node(&name, rig, &bones)
                } else if is_alone || purpose.is_none_or(|purpose| purpose == Purpose::Scenery) {
                    self.document.root.nodes[bones[bone].value()].name = Some(name);
                    bones[bone]
                } else {
                    self.document
                        .node(&name, Transform::IDENTITY, Some(bones[bone]))
                };
                self.document.root.nodes[node.value()].mesh = geometry;
            }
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

    /// The triangles of `mesh` in its own space, by their purpose if it is a track's, and by material.
    fn batches(
        &mut self,
        mesh: &PlacedMesh<'a>,
        purposes: Option<&Purposes>,
    ) -> BTreeMap<Option<Purpose>, BTreeMap<Index<Material>, Batch>> {
        let mut groups = BTreeMap::<_, BTreeMap<_, Batch>>::new();
        for (index, mut triangle) in mesh.mesh.triangles().enumerate() {
            let purpose = purposes.map(|purposes| purposes.of_triangles[index]);
            let is_drawn = purpose.map_or_else(
                || {
                    triangle.face.layer(Role::BASE).is_some()
                        && !mesh.node.has_flag(Mesh::COLLISION_ONLY)
                },
                Purpose::is_drawn,
            );
            if self.drawn_only && !is_drawn {
                continue;
            }
            let (material, is_pale) =
                self.materials
                    .of(&mut self.document, mesh, triangle.face, is_drawn, purpose);
            let mut normals = triangle.normals();
            let mut tint = Color::WHITE;
            if let Some(LoadedTrack { shading, .. }) = self.track {
                if triangle.face.normals.is_empty() {
                    normals = shading.normals(mesh, &triangle);
                }
                if is_pale {
                    tint = shading.tint(mesh, &triangle);
                }
            }
            if let Some(purposes) = purposes.filter(|_| purpose == Some(Purpose::Water)) {
                triangle.positions = triangle
                    .positions
                    .map(|position| (Vec3::from(position) + purposes.water_offset).into());
            }
            let batch = groups.entry(purpose).or_default().entry(material);
            batch.or_default().add(&triangle, normals, tint);
        }
        groups
    }

    fn skinned_node(&mut self, name: &str, rig: &Rig, bones: &[Index<Node>]) -> Index<Node> {
        let name = format!("{name} (skin)");
        let node = self.document.node(&name, Transform::IDENTITY, None);
        self.document.root.nodes[node.value()].skin = Some(rig.add_to(&mut self.document, bones));
        self.skinned.push(node);
        node
    }

    /// A group of empty nodes with these names and places, unless there are none.
    fn empties(
        &mut self,
        name: &str,
        places: impl IntoIterator<Item = (String, Transform)>,
    ) -> Option<Index<Node>> {
        let mut group = None;
        for (own_name, place) in places {
            let group =
                *group.get_or_insert_with(|| self.document.node(name, Transform::IDENTITY, None));
            self.document.node(&own_name, place, Some(group));
        }
        group
    }

    fn finish(mut self, name: &str, mut nodes: Vec<Index<Node>>) -> Result<Glb> {
        nodes.append(&mut self.skinned);
        self.document.set_scene(name, nodes);
        let root = &self.document.root;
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

fn place(node: &rccars_formats::scene::Node) -> (String, Transform) {
    (node.name.clone(), node.transform)
}

/// glTF has no way to write a number that is not finite.
fn finite(transform: Transform) -> Transform {
    if transform.is_finite() {
        transform
    } else {
        Transform::IDENTITY
    }
}
