use std::f32::consts::FRAC_1_SQRT_2;

use gltf::json::Root;
use gltf::json::validation::Validate;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::{
    Face, GridShape, Mesh, Node, Role, Scene, Surface, Texture, Transform,
};
use serde_json::{Value, json};

use super::{Sandbox, square};

struct Glb {
    json: Value,
    buffer: Vec<u8>,
}

impl Glb {
    fn export(sandbox: &Sandbox, scene: &str, options: &[&str]) -> Self {
        sandbox.report(
            0,
            &[&["gltf", scene, "out.glb", "--force"], options].concat(),
        );
        let file = sandbox.read("out.glb");
        let word = |at: usize| u32::from_le_bytes(*file[at..].first_chunk().unwrap()) as usize;
        assert_eq!(
            (&file[..4], word(4), word(8)),
            (&b"glTF"[..], 2, file.len())
        );
        let (json, rest) = file[20..].split_at(word(12));
        let root = Root::from_slice(json).unwrap();
        root.validate(&root, gltf::json::Path::new, &mut |path, error| {
            panic!("{}: {error}", path())
        });
        Self {
            json: serde_json::from_slice(json).unwrap(),
            buffer: rest.get(8..).unwrap_or_default().to_vec(),
        }
    }

    fn item(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][index.as_u64().unwrap() as usize]
    }

    fn node(&self, name: &str) -> &Value {
        self.json["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|node| node["name"] == name)
            .unwrap()
    }

    fn view(&self, owner: &Value) -> &[u8] {
        let view = self.item("bufferViews", &owner["bufferView"]);
        let [offset, length] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        &self.buffer[offset..][..length]
    }

    fn floats(&self, accessor: &Value) -> Vec<f32> {
        self.view(self.item("accessors", accessor))
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect()
    }
}

#[test]
fn a_track_keeps_its_hierarchy_textures_and_markers() {
    let glb = Glb::export(&Sandbox::new(), "beach_1", &[]);
    assert_eq!(glb.node("all")["translation"], json!([0.0, 2.0, 0.0]));
    assert_eq!(glb.node("cp_1")["translation"], json!([5.0, 2.5, 6.0]));
    let ground = glb.item("nodes", &glb.node("all")["children"][0]);
    let primitive = &glb.item("meshes", &ground["mesh"])["primitives"][0];
    assert_eq!(
        glb.item("accessors", &primitive["attributes"]["POSITION"])["max"],
        json!([10.0, 0.0, 10.0])
    );
    assert_eq!(
        glb.floats(&primitive["attributes"]["TEXCOORD_0"])[..2],
        [0.0, 0.25]
    );
    assert_eq!(
        glb.item("materials", &primitive["material"])["alphaMode"],
        "MASK"
    );
    assert!(glb.view(&glb.json["images"][0]).starts_with(b"\x89PNG"));
}

#[test]
fn a_skin_keeps_its_weights_and_a_full_turn_stays_one() {
    let glb = Glb::export(&Sandbox::new(), "stone", &["--model", "flag"]);
    let cloth = glb.node("cloth (skin)");
    let skin = glb.item("skins", &cloth["skin"]);
    assert_eq!(glb.item("nodes", &skin["joints"][1])["name"], "pole");
    assert_eq!(
        glb.floats(&skin["inverseBindMatrices"])[28..],
        [0.0, -1.0, 0.0, 1.0]
    );
    let weights = &glb.item("meshes", &cloth["mesh"])["primitives"][0]["attributes"]["WEIGHTS_0"];
    assert_eq!(glb.floats(weights)[..4], [0.75, 0.25, 0.0, 0.0]);

    let turn = &glb.json["animations"][0];
    assert_eq!(
        (&turn["name"], &turn["channels"][1]["target"]["path"]),
        (&json!("Flag.Turn"), &json!("rotation"))
    );
    let [times, rotations] = ["input", "output"].map(|key| glb.floats(&turn["samplers"][1][key]));
    let quarter = times.iter().position(|&time| time == 0.25).unwrap();
    let expected = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    assert!(
        rotations[quarter * 4..]
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-5),
        "{rotations:?}"
    );
}

#[test]
fn drawn_leaves_out_coarse_copies_and_invisible_faces() {
    let sandbox = Sandbox::new();
    let wall = Mesh::new(
        square(1.0).positions,
        Vec::new(),
        vec![Face::new([0, 1, 2], [0.0; 3], Vec::new())],
    );
    let meshes = [
        Node::mesh("rock", square(1.0)),
        Node::mesh("rock_LOD1", square(1.0)),
        Node::mesh("wall", wall),
    ];
    sandbox.install(
        "rocks.sb",
        &Scene::new([Node::model("").with_child(Node::group("").with_children(meshes))]).to_bytes(),
    );
    let count = |options| {
        Glb::export(&sandbox, "rocks", options).json["meshes"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!((count(&[]), count(&["--drawn"])), (3, 1));
}

#[test]
fn an_empty_scene_and_one_with_nan_are_still_valid() {
    let sandbox = Sandbox::new();
    let mut mesh = square(1.0);
    mesh.positions[1][0] = f32::NAN;
    for nodes in [
        vec![],
        vec![Node::mesh("odd", mesh).at(Transform::at([f32::INFINITY; 3]))],
    ] {
        sandbox.install("odd.sb", &Scene::new(nodes).to_bytes());
        assert!(
            !Glb::export(&sandbox, "odd", &[])
                .json
                .to_string()
                .contains("null")
        );
    }
}

#[test]
fn a_track_has_light_and_the_paint_of_its_lightmap() {
    let sandbox = Sandbox::new();
    let light = Image::new(2, 1, vec![[200, 200, 200, 255], [200, 0, 0, 255]]).unwrap();
    let light = Csi::encode(&light, PixelFormat::RGB888, Mips::None);
    let tile = |name, texture, u| {
        let mut mesh = Mesh::default();
        let corners = [[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|at| mesh.add_position(at));
        let uvs = [[u, 0.5]; 3];
        mesh.add_triangle(
            corners,
            &[(Role::BASE, texture, uvs), (Role::LIGHTMAP, 1, uvs)],
        );
        Node::mesh(name, mesh)
    };
    let mut model = Node::model("")
        .with_children([
            Node::texture("white", 0, Texture::default()).with_surface(Surface::Wood),
            Node::texture("lightmap", 1, Texture::embedding(&light)),
            Node::texture("sky_blue", 2, Texture::embedding(&Csi::white())),
            tile("floor", 0, 0.25),
            tile("hut", 0, 0.75),
            tile("dome", 2, 0.25),
        ])
        .finished();
    model
        .build_collision(GridShape::default(), |mesh, _| mesh.name() != "dome")
        .unwrap();
    sandbox.install("huts.sb", &Scene::new([model]).to_bytes());

    let glb = Glb::export(&sandbox, "huts", &[]);
    let primitive = |name| &glb.item("meshes", &glb.node(name)["mesh"])["primitives"][0];
    let material = |name| glb.item("materials", &primitive(name)["material"]);
    let colours = |name| &primitive(name)["attributes"]["COLOR_0"];
    assert_eq!(glb.floats(colours("hut"))[..3], [1.0, 0.0, 0.0]);
    assert!(colours("floor").is_null());
    assert_eq!(material("hut")["name"], "wood white");
    assert!(material("sky dome")["extensions"]["KHR_materials_unlit"].is_object());
    assert_eq!(
        glb.node("sun")["extensions"]["KHR_lights_punctual"]["light"],
        0
    );
}
