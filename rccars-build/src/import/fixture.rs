//! Small glTF files for tests.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::math::Vec3;
use crate::{Mesh, Triangle};

/// A file under construction. Tests may edit its JSON as they like.
#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) buffer: Vec<u8>,
}

impl Gltf {
    pub(crate) fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [] }],
            "nodes": [], "meshes": [], "materials": [], "accessors": [], "bufferViews": [], "images": [], "textures": [],
        });
        Self {
            json,
            buffer: Vec::new(),
        }
    }

    /// Adds `value` to a list of the file, and returns its index.
    pub(crate) fn push(&mut self, list: &str, value: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub(crate) fn accessor(&mut self, vectors: impl IntoIterator<Item = Vec3>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(
            vectors
                .into_iter()
                .flat_map(<[f32; 3]>::from)
                .flat_map(f32::to_le_bytes),
        );
        let length = self.buffer.len() - start;
        let view = self.push(
            "bufferViews",
            json!({ "buffer": 0, "byteOffset": start, "byteLength": length }),
        );
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "type": "VEC3", "count": length / 12 }))
    }

    /// Adds a node to the scene, and returns it.
    pub(crate) fn empty(&mut self, name: &str, at: [f32; 3]) -> &mut Value {
        let node = self.push("nodes", json!({ "name": name, "translation": at }));
        self.json["scenes"][0]["nodes"]
            .as_array_mut()
            .unwrap()
            .push(node.into());
        &mut self.json["nodes"][node]
    }

    /// The same with `mesh`, in a white material of that name.
    pub(crate) fn mesh(&mut self, name: &str, mesh: &Mesh, material: &str) -> &mut Value {
        let positions = self.accessor(mesh.triangles.iter().flat_map(Triangle::positions));
        let normals = self.accessor(
            mesh.triangles
                .iter()
                .flat_map(|face| face.corners.map(|corner| corner.normal)),
        );
        let material = self.push("materials", json!({ "name": material }));
        self.with_primitive(name, json!({ "attributes": { "POSITION": positions, "NORMAL": normals }, "material": material }))
    }

    /// The same with a loop of loose edges.
    pub(crate) fn edges(&mut self, name: &str, points: &[Vec3]) -> &mut Value {
        let positions = self.accessor(points.iter().copied());
        self.with_primitive(
            name,
            json!({ "attributes": { "POSITION": positions }, "mode": 2 }),
        )
    }

    fn with_primitive(&mut self, name: &str, primitive: Value) -> &mut Value {
        let mesh = self.push("meshes", json!({ "primitives": [primitive] }));
        let node = self.empty(name, [0.0; 3]);
        node["mesh"] = mesh.into();
        node
    }

    /// Gives the last material the picture at `uri`.
    pub(crate) fn paint_last(&mut self, uri: &str) {
        let source = self.push("images", json!({ "uri": uri }));
        let texture = self.push("textures", json!({ "source": source }));
        let material = self.json["materials"]
            .as_array_mut()
            .unwrap()
            .last_mut()
            .unwrap();
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
    }

    /// As a `.gltf` file with its buffer inside.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        let uri = format!(
            "data:application/octet-stream;base64,{}",
            BASE64_STANDARD.encode(&self.buffer)
        );
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        json.to_string().into_bytes()
    }
}
