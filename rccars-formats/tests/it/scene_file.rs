//! Scenes as bytes.

use proptest::prelude::*;
use rccars_formats::chunk::{Chunk, Chunks, Writer};
use rccars_formats::scene::{
    Bounds, Channel, CollisionGrid, Face, FourCc, Instance, Key, Layer, Mesh, Node, NodeKind, Role,
    Scene, Script, Spline, Surface, Texture, Transform,
};

use crate::{hex, samples, seeded};

const NODE: u16 = 0x9200;

/// The smallest useful scene: one colliding triangle of sand.
fn example() -> Scene {
    let mut layer = Layer::new(Role::BASE, 0, [0, 1, 2]);
    layer.unknown = None;
    let mut face = Face::new([0, 1, 2], [0.0, 1.0, 0.0], vec![layer]);
    face.colour = None;
    face.material = None;
    face.unknown = None;
    let positions = vec![[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    let mesh = Mesh::new(
        positions,
        vec![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]],
        vec![face],
    );
    let mut grid = CollisionGrid::default();
    grid.cells = [2, 1, 2];
    grid.bounds = Bounds {
        min: [-2.0, -1.0, -0.5],
        max: [1.0, 1.0, 3.5],
    };
    grid.cell_counts = vec![0, 0, 1, 0];
    grid.mesh_ids = vec![0];
    grid.face_counts = vec![1];
    grid.masks = vec![1];
    let sand = Node::texture("sand", 0, Texture::default()).with_surface(Surface::Sand);
    Scene::new([Node::model("t").with_children([
        sand,
        Node::mesh("a", mesh),
        Node::collision(grid),
    ])])
}

fn patched(offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = example().to_bytes();
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

/// Copies a scene chunk by chunk. `edit` may write before each, and returns whether to keep it.
fn rewritten(file: &[u8], edit: &dyn Fn(&Chunk<'_>, &mut Writer) -> bool) -> Vec<u8> {
    fn copy(chunks: Chunks<'_>, out: &mut Writer, edit: &dyn Fn(&Chunk<'_>, &mut Writer) -> bool) {
        for chunk in chunks.map(Result::unwrap) {
            let is_header = chunk.offset() < 0x2F;
            if !is_header && !edit(&chunk, out) {
                continue;
            }
            let lead = match chunk.tag() {
                NODE | 0x9A00 | 0x0604 | 0x0A05 | 0x0617 | 0x063A | 0x023B | 0x062A | 0x865D => 0,
                0x8218 | 0x322B => 4,
                _ => chunk.payload().len(),
            };
            out.counted(chunk.tag(), chunk.count() as usize, |out| {
                out.raw(&chunk.payload()[..lead]);
                copy(chunk.children_after(lead).unwrap(), out, edit);
            });
        }
    }
    let mut out = Writer::new();
    copy(Chunks::new(file), &mut out, edit);
    out.finish().unwrap()
}

/// With an unknown container before every chunk.
fn littered(file: &[u8]) -> Vec<u8> {
    rewritten(file, &|_, out| {
        out.chunk(0x02F0, |out| out.chunk(0x02F1, |out| out.u32(0x30F2, 7)));
        true
    })
}

/// With each chunk tagged `tag` replaced by what `replace` writes.
fn replaced(file: &[u8], tag: u16, replace: impl Fn(&Chunk<'_>, &mut Writer)) -> Vec<u8> {
    rewritten(file, &|chunk, out| {
        if chunk.tag() == tag {
            replace(chunk, out);
        }
        chunk.tag() != tag
    })
}

/// Parses a file, which must be written back unchanged.
fn parse_exactly(file: &[u8]) -> Scene {
    let scene = Scene::parse(file).unwrap();
    assert!(
        scene.to_bytes() == file,
        "the scene was written differently"
    );
    scene
}

#[test]
fn the_example_is_written_byte_for_byte() {
    let file = example().to_bytes();
    assert_eq!(file[0x302..0x30C], hex("00 92 F2 04 00 00 43 53 45 44"));
    assert_eq!((file.len(), crc32fast::hash(&file)), (1266, 0xC511_1A94));
}

#[test]
fn the_example_yields_one_colliding_triangle_of_sand() {
    let scene = parse_exactly(&example().to_bytes());
    let collision = scene.collision_mesh().unwrap().unwrap();
    assert_eq!(collision.grid.cell_size(), [1.5, 2.0, 2.0]);
    assert_eq!(
        collision.grid.entries().next().unwrap().cell,
        collision.grid.cell_index([1, 0, 0])
    );
    let [(mesh, triangle)] = collision.triangles().collect::<Vec<_>>()[..] else {
        panic!("expected one triangle")
    };
    assert_eq!(triangle.flat_normal(), [0.0, 1.0, 0.0]);
    assert_eq!(
        mesh.layer_texture(triangle.face, Role::BASE)
            .unwrap()
            .name(),
        "sand"
    );
    assert_eq!(mesh.surface(triangle.face), Some(Surface::Sand));
}

#[test]
fn a_property_and_a_key_have_their_known_bytes() {
    let file = samples::scene().to_bytes();
    let has = |bytes: &[u8]| file.windows(bytes.len()).any(|window| window == bytes);
    let at = file
        .windows(6)
        .position(|window| window == b"width\0")
        .unwrap()
        - 0x16;
    let end = |len: usize| ((at + len) as u32).to_le_bytes();
    let property = [
        &[4, 6][..],
        &end(0x24),
        &[1, 0, 0, 0, 5, 0x0A],
        &end(0x24),
        &[6, 0x48],
        &end(0x1C),
        b"width\0\x07\x48",
        &end(0x24),
        b"8\0",
    ];
    assert!(has(&property.concat()));
    assert!(has(&hex("01 00 00 00  00 00 00 3F  00 00 B4 42")));
}

#[test]
fn the_two_orders_of_nine_floats_give_one_transform() {
    let file = replaced(&example().to_bytes(), 0x540B, |_, out| {
        out.f32s(0x540B, &[1.0, 2.0, 3.0, 2.0, 3.0, 4.0, 10.0, 20.0, 30.0]);
        out.f32s(0x5438, &[1.0, 2.0, 3.0, 10.0, 20.0, 30.0, 2.0, 3.0, 4.0]);
    });
    let scene = parse_exactly(&file);
    let mesh = scene.named::<Mesh>("a").unwrap();
    let expected = Transform::at([1.0, 2.0, 3.0])
        .rotated([10.0, 20.0, 30.0])
        .scaled([2.0, 3.0, 4.0]);
    assert_eq!(
        (mesh.node.transform, mesh.bind_pose),
        (expected, Some(expected))
    );
}

#[test]
fn every_kind_of_node_and_field_reads_back() {
    assert_eq!(
        parse_exactly(&samples::scene().to_bytes()),
        samples::scene()
    );
}

#[test]
fn unknown_chunks_at_every_level_change_nothing_and_are_kept() {
    assert_eq!(
        parse_exactly(&littered(&samples::scene().to_bytes())),
        samples::scene()
    );
}

#[test]
fn unknown_nodes_are_kept_and_hide_nothing() {
    let file = rewritten(&example().to_bytes(), &|chunk, out| {
        if chunk.tag() == 0x4003 {
            out.counted(NODE, u32::from(FourCc(*b"LITD")) as usize, |out| {
                out.f32(0x5040, 1.0)
            });
        }
        true
    });
    assert_eq!(
        parse_exactly(&file)
            .collision_mesh()
            .unwrap()
            .unwrap()
            .triangles()
            .count(),
        1
    );
}

#[test]
fn an_edit_moves_unknown_chunks_along_with_their_children() {
    let edit = |mut scene: Scene| {
        scene.root.children[0].name = "a much longer name".into();
        scene
            .root
            .find_mut("ground")
            .unwrap()
            .get_mut::<Mesh>()
            .unwrap()
            .faces[1]
            .colour = Some(1);
        scene.to_bytes()
    };
    let parsed = Scene::parse(&littered(&samples::scene().to_bytes())).unwrap();
    assert!(edit(parsed) == littered(&edit(samples::scene())));
}

#[test]
fn a_field_or_child_that_the_file_lacked_is_written_once_set() {
    let mut scene = Scene::parse(&example().to_bytes()).unwrap();
    let model = &mut scene.root.children[0];
    model.transform.position[1] = 5.0;
    model.children.remove(0);
    model
        .children
        .extend([Node::folder("one"), Node::folder("two")]);
    model.children[0].get_mut::<Mesh>().unwrap().faces[0].colour = Some(7);
    assert_eq!(Scene::parse(&scene.to_bytes()).unwrap(), scene);
}

#[test]
fn of_two_id_chunks_the_first_counts_and_missing_words_are_zero() {
    let file = replaced(&example().to_bytes(), 0x3408, |_, out| {
        out.counted(0x3408, 2, |out| out.raw(&hex("00 00 00 00 09 00 00 00")));
        out.counted(0x3408, 5, |out| out.raw(&[7; 20]));
    });
    assert_eq!(
        parse_exactly(&file).find("a").unwrap().words,
        [0, 9, 0, 0, 0]
    );
}

#[test]
fn cell_counts_of_one_byte_read_the_same() {
    let file = replaced(&example().to_bytes(), 0x809D, |_, out| {
        out.bytes(0x809B, &[0, 0, 1, 0])
    });
    let mut scene = parse_exactly(&file);
    assert_eq!(scene, example());

    let move_entry = |scene: &mut Scene| {
        scene.root.children[0].children[2]
            .get_mut::<CollisionGrid>()
            .unwrap()
            .cell_counts
            .swap(2, 3)
    };
    let mut expected = example();
    move_entry(&mut scene);
    move_entry(&mut expected);
    assert!(scene.to_bytes() == expected.to_bytes());
}

#[test]
fn a_property_is_written_with_the_originals_tags_and_read_with_either_set() {
    let scene = Scene::new([Node::folder("f").with_property("w", 8)]);
    let mut file = scene.to_bytes();
    // The property is last: its header, and two strings of one letter.
    let tags = [22, 16, 8].map(|from_end| file.len() - from_end);
    let stored = tags.map(|at| u16::from_le_bytes([file[at], file[at + 1]]));
    assert_eq!(stored, [0x0A05, 0x4806, 0x4807]);
    assert_eq!(parse_exactly(&file), scene);
    for (at, high) in tags.into_iter().zip([0x02, 0x40, 0x40]) {
        file[at + 1] = high;
    }
    assert_eq!(parse_exactly(&file), scene);
}

#[test]
fn no_texture_is_written_before_the_first_model() {
    let texture = Node::texture("a", 0, Texture::default());
    let file = Scene::new([Node::folder("f").with_child(texture)]).to_bytes();
    let place = |code: &[u8]| file[0x302..].windows(4).position(|bytes| bytes == code);
    assert!(place(b"LDOM").unwrap() < place(b"XTLG").unwrap());
}

#[test]
fn a_tag_whose_high_byte_is_a_guess_is_matched_by_its_low_byte() {
    let file = samples::scene().to_bytes();
    let mut scene = parse_exactly(&replaced(&file, 0x4074, |_, out| {
        out.string(0x4174, "RoadCar")
    }));
    assert_eq!(scene.player().unwrap().scene, "RoadCar");
    scene
        .root
        .find_mut("Player")
        .unwrap()
        .get_mut::<Instance>()
        .unwrap()
        .scene = "stone".into();
    assert!(scene.to_bytes() == replaced(&file, 0x4074, |_, out| out.string(0x4174, "stone")));

    let with_decoy = replaced(&file, 0x4074, |_, out| {
        out.u32(0x3174, 1);
        out.string(0x4074, "Car");
    });
    assert_eq!(parse_exactly(&with_decoy), samples::scene());
}

#[test]
fn a_script_ends_with_its_chunk_whatever_its_length_says() {
    let file = replaced(&samples::scene().to_bytes(), 0x807E, |_, out| {
        out.bytes(0x807E, b"\xFF\0\0\x001.0 Go\0\0")
    });
    assert_eq!(
        parse_exactly(&file)
            .find("Params")
            .unwrap()
            .get::<Script>()
            .unwrap()
            .text,
        "1.0 Go"
    );
}

#[test]
fn keys_of_either_size_are_joined_by_straight_lines() {
    let mut spline = Spline::new(Channel::ROTATION[0], [(0.0, 0.0)]);
    spline.keys.push(Key::hermite(0.5, 90.0, [3.0, 4.0]));
    let scene = Scene::new([Node::animation(0, Transform::IDENTITY, [spline.clone()])]);
    assert_eq!(parse_exactly(&scene.to_bytes()), scene);
    assert_eq!(
        [-1.0, 0.25, 9.0].map(|time| spline.sample(time).unwrap()),
        [0.0, 45.0, 90.0]
    );
}

#[test]
fn a_short_key_is_damage_only_in_a_channel_that_is_played() {
    let with_short_key = |channel| {
        let spline = Spline::new(channel, [(0.0, 0.0)]);
        let file = Scene::new([Node::animation(0, Transform::IDENTITY, [spline])]).to_bytes();
        rewritten(&file, &|chunk, out| {
            if chunk.tag() == 0x805B {
                out.bytes(0x805B, &[7; 8]);
            }
            chunk.tag() != 0x805B
        })
    };
    parse_exactly(&with_short_key(Channel(FourCc(*b"TREV"))));
    let error = Scene::parse(&with_short_key(Channel::POSITION[0])).unwrap_err();
    assert!(error.message().contains("12 bytes, found 8"), "{error}");
}

#[test]
fn contradictions_are_errors_with_an_offset() {
    for (file, offset, cause) in [
        (patched(0, b"MZ"), 0, "not a scene"),
        (patched(0x4BF, &[2]), 0x4B9, "states 2 entries"),
        (patched(0x4C9, &[1]), 0x475, "cell counts sum to 2"),
        (patched(0x4E3, &[9]), 0x475, "mask bytes"),
        (patched(0x4E3, &[2]), 0x475, "expects 2 faces"),
        (patched(0x4D7, &[5]), 0x475, "mesh 5"),
        (patched(0x3B5, &[0xFF; 4]), 0x3AF, "4294967295 elements"),
        (patched(0x405, &[0xFF; 4]), 0x3FF, "4294967295 children"),
        (patched(0x387, &[10]), 0x381, "10 elements"),
    ] {
        let error = Scene::parse(&file).unwrap_err();
        assert!(error.offset() == Some(offset), "{cause}: {error}");
        assert!(error.message().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_scene_that_is_read_by_several_threads_keeps_its_order_and_its_first_error() {
    let mesh = |number: u8| {
        let positions = vec![[f32::from(number); 3]; 100_000];
        Node::mesh(
            number.to_string(),
            Mesh::new(positions, Vec::new(), Vec::new()),
        )
    };
    let scene = Scene::new((0..8).map(mesh));
    let mut file = scene.to_bytes();
    assert!(file.len() > 9_000_000);
    assert_eq!(parse_exactly(&file), scene);

    let root = Chunks::new(&file).flatten().last().unwrap();
    let nodes = root
        .children()
        .flatten()
        .filter(|chunk| chunk.tag() == NODE);
    let positions_of = |node: Chunk| node.children().flatten().last().unwrap().offset();
    let offsets = Vec::from_iter(nodes.map(positions_of));
    for damaged in [7, 4, 1] {
        file[offsets[damaged] + 6..][..4].fill(0xFF);
        let error = Scene::parse(&file).unwrap_err();
        assert_eq!(error.offset(), Some(offsets[damaged]), "{error}");
    }
}

#[test]
fn a_scene_cut_at_any_byte_is_refused() {
    let file = example().to_bytes();
    assert!((0..file.len()).all(|len| Scene::parse(&file[..len]).is_err()));
}

#[test]
fn nodes_nest_256_deep_and_no_deeper() {
    let nested = |depth| {
        Scene::new([(2..depth).fold(Node::group(""), |inner, _| {
            Node::group("").with_child(inner)
        })])
        .to_bytes()
    };
    assert_eq!(parse_exactly(&nested(256)).meshes().len(), 255);
    assert!(
        Scene::parse(&nested(257))
            .unwrap_err()
            .message()
            .contains("256 deep")
    );
}

fn any_node() -> impl Strategy<Value = Node> {
    let point = || prop::array::uniform3(-1e3..1e3_f32);
    let polygon = prop::collection::vec(0..8_u32, 0..6).prop_map(|corners| {
        Face::new(
            corners.clone(),
            [0.0, 1.0, 0.0],
            vec![Layer::new(Role::MASK, 3, corners)],
        )
    });
    let mesh = (
        prop::collection::vec(point(), 0..8),
        prop::collection::vec(polygon, 0..4),
    );
    let kind = prop_oneof![
        Just(NodeKind::Folder),
        Just(NodeKind::Model),
        Just(NodeKind::Marker),
        mesh.prop_map(|(positions, faces)| NodeKind::Mesh(Box::new(Mesh::new(
            positions,
            Vec::new(),
            faces
        )))),
    ];
    let leaf = ("[\x01-\u{FF}]{0,9}", kind, any::<u32>(), point(), point()).prop_map(
        |(name, kind, id, position, rotation)| {
            Node::new(name, kind)
                .with_id(id)
                .at(Transform::at(position).rotated(rotation))
        },
    );
    leaf.prop_recursive(3, 12, 3, |node| {
        (node.clone(), prop::collection::vec(node, 0..3))
            .prop_map(|(node, children)| node.with_children(children))
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_tree_reads_back(node in any_node()) {
        let scene = Scene::new([node]);
        prop_assert_eq!(&parse_exactly(&scene.to_bytes()), &scene);
        prop_assert_eq!(parse_exactly(&littered(&scene.to_bytes())), scene);
    }
}
