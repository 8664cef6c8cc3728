//! Writing meshes that come from no scene.

use std::collections::BTreeMap;

use gltf::json::{Index, Material, Node};
use rccars_formats::Result;
use rccars_formats::csi::Image;

use super::document::Document;
use super::geometry::{Batch, mesh_of};
use super::material::{add_image, add_texture, plain, show};
use crate::{Color, Mesh, Part, Triangle, added_track};

/// A `.glb` file whose scene is called `name` and has an object for each of `parts`.
///
/// A material is named after its surface and its texture, for which `picture` is asked. Without a
/// picture it is plain. The tint of a face's first corner is its colour.
///
/// # Errors
/// Those of `picture`, and if the file would be over 4 GiB.
pub fn write_parts(
    name: &str,
    parts: &[Part],
    picture: &dyn Fn(&str) -> Result<Option<Image>>,
) -> Result<Vec<u8>> {
    let mut writer = Writer {
        document: Document::default(),
        picture,
        textures: BTreeMap::new(),
        materials: BTreeMap::new(),
        meshes: Vec::new(),
    };
    let top = parts.iter().map(|part| writer.part(part, None));
    let top = top.collect::<Result<_>>()?;
    writer.document.set_scene(name, top);
    writer.document.into_glb()
}

struct Writer<'a> {
    document: Document,
    picture: &'a dyn Fn(&str) -> Result<Option<Image>>,
    /// For each texture, a white material that shows it.
    textures: BTreeMap<&'a str, Material>,
    /// By name and colour.
    materials: BTreeMap<(String, [u8; 4]), Index<Material>>,
    /// Equal meshes are stored once, and Blender links them.
    meshes: Vec<(&'a Mesh<'a>, Option<Index<gltf::json::Mesh>>)>,
}

impl<'a> Writer<'a> {
    fn part(&mut self, part: &'a Part, parent: Option<Index<Node>>) -> Result<Index<Node>> {
        let name = &part.node.name;
        let node = self.document.node(name, part.node.transform, parent);
        self.document.root.nodes[node.value()].mesh = self.mesh(name, &part.mesh)?;
        for child in &part.children {
            self.part(child, Some(node))?;
        }
        Ok(node)
    }

    fn mesh(&mut self, name: &str, mesh: &'a Mesh) -> Result<Option<Index<gltf::json::Mesh>>> {
        if let Some(&(_, known)) = self.meshes.iter().find(|(known, _)| *known == mesh) {
            return Ok(known);
        }
        let mut batches = BTreeMap::<_, Batch>::new();
        for triangle in &mesh.triangles {
            let material = self.material(triangle)?;
            batches.entry(material).or_default().add_loose(triangle);
        }
        let index = mesh_of(&mut self.document, name, batches, None);
        self.meshes.push((mesh, index));
        Ok(index)
    }

    fn material(&mut self, triangle: &Triangle<'a>) -> Result<Index<Material>> {
        let crate::Material {
            texture, surface, ..
        } = triangle.material;
        let name = match surface {
            Some(_) => added_track::material_name(texture, surface),
            None => texture.to_owned(),
        };
        let tint = triangle.corners[0].tint;
        let key = (name, tint.to_bytes());
        if let Some(&known) = self.materials.get(&key) {
            return Ok(known);
        }
        if !self.textures.contains_key(texture) {
            let mut material = plain(texture, Color::WHITE);
            if let Some(picture) = (self.picture)(texture)? {
                let image = add_image(&mut self.document, texture, &picture)?;
                let index = add_texture(&mut self.document, image, 0);
                show(&mut material, index, picture.transparency(), false);
            }
            self.textures.insert(texture, material);
        }
        let mut material = self.textures[texture].clone();
        material.name = Some(key.0.clone());
        let [red, green, blue] = tint.to_linear();
        material.pbr_metallic_roughness.base_color_factor.0 = [red, green, blue, 1.0];
        let index = self.document.root.push(material);
        self.materials.insert(key, index);
        Ok(index)
    }
}
