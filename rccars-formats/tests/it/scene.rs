//! What scenes mean.

use rccars_formats::scene::{
    Bounds, Channel, CollisionGrid, Face, GridShape, Influences, Instance, Mesh, Model, Node,
    Property, Scene, Sequence, Skeleton, Spline, Texture, Transform, Vec3, Volume, finest_levels,
};

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-4),
        "{found:?} is not {expected:?}"
    );
}

/// A row of small level triangles along X, one to a metre.
fn triangles(count: usize) -> Mesh {
    let mut mesh = Mesh::default();
    for x in (0..count).map(|index| index as f32 + 0.2) {
        let corners =
            [[x, 0.0, 0.2], [x, 0.0, 0.8], [x + 0.6, 0.0, 0.2]].map(|at| mesh.add_position(at));
        mesh.add_triangle(corners, &[]);
    }
    mesh
}

#[test]
fn a_transform_scales_then_turns_about_x_y_and_z_then_moves() {
    let at = Transform::at([1.0, 2.0, 3.0]);
    let square = at
        .scaled([2.0, 1.0, 1.0])
        .rotated([90.0, 90.0, 0.0])
        .matrix();
    assert_near(square.point([1.0, 0.0, 0.0]), [1.0, 2.0, 1.0]);
    assert_near(square.point([0.0, 1.0, 0.0]), [2.0, 2.0, 3.0]);
    let oblique = at
        .scaled([2.0, 3.0, 4.0])
        .rotated([10.0, 20.0, 30.0])
        .matrix();
    assert_near(oblique.point([1.0; 3]), [2.81878, 5.65950, 6.50715]);
    assert_near(
        oblique
            .inverse()
            .unwrap()
            .point([2.81878, 5.65950, 6.50715]),
        [1.0; 3],
    );
    assert_near(at.facing(13.38).matrix().axes()[2], [0.2314, 0.0, 0.9729]);
}

#[test]
fn the_quaternion_turns_as_the_matrix_does() {
    let transform = Transform::IDENTITY.rotated([10.0, 200.0, -70.0]);
    let [x, y, z, w] = transform.quaternion();
    let forward = [
        2.0 * (x * z + w * y),
        2.0 * (y * z - w * x),
        1.0 - 2.0 * (x * x + y * y),
    ];
    let up = [
        2.0 * (x * y - w * z),
        1.0 - 2.0 * (x * x + z * z),
        2.0 * (y * z + w * x),
    ];
    assert_near(forward, transform.matrix().axes()[2]);
    assert_near(up, transform.matrix().axes()[1]);
}

#[test]
fn only_meshes_inherit_a_transform() {
    let [outer, inner] = [10.0, 5.0].map(|x| Transform::at([x, 0.0, 0.0]));
    let scene = Scene::new([
        Node::marker("outer", outer).with_child(Node::marker("inner", inner)),
        Node::folder("").at(outer).with_child(
            Node::group("a")
                .at(outer)
                .with_child(Node::group("b").at(inner)),
        ),
    ]);
    assert_eq!(
        scene.marker("INNER").unwrap().transform.position,
        [5.0, 0.0, 0.0]
    );
    assert_eq!(scene.meshes()[1].world.position(), [15.0, 0.0, 0.0]);
}

#[test]
fn a_mirrored_mesh_keeps_its_front() {
    let node = Node::mesh("", triangles(1)).at(Transform::IDENTITY.scaled([-1.0, 1.0, 1.0]));
    let model = Model::new(&node);
    let triangle = model.meshes[0].triangles().next().unwrap();
    assert_eq!(
        (triangle.flat_normal(), triangle.normals()[0]),
        ([0.0, 1.0, 0.0], [0.0, 1.0, 0.0])
    );
}

#[test]
fn polygons_become_fans_and_bad_faces_keep_their_numbers() {
    let faces = [vec![0, 1], vec![0, 1, 9], vec![0, 1, 2, 3]]
        .map(|corners| Face::new(corners, [0.0; 3], Vec::new()));
    let mesh = Mesh::new(vec![[0.0; 3]; 4], Vec::new(), faces.into());
    let found: Vec<_> = mesh
        .triangles()
        .map(|triangle| (triangle.face_index, triangle.indices()))
        .collect();
    assert_eq!(found, [(2, [0, 1, 2]), (2, [0, 2, 3])]);
}

#[test]
fn texture_ids_belong_to_their_model_before_the_scene() {
    let texture = |name, id| Node::texture(name, id, Texture::default());
    let model = |name| Node::model(name).with_children([Node::group(""), texture(name, 0)]);
    let scene = Scene::new([
        texture("outer", 0),
        texture("shared", 1),
        model("a"),
        model("b"),
    ]);
    for name in ["a", "b"] {
        let mesh = &scene.model(name).unwrap().meshes[0];
        assert_eq!(
            [0, 1, 2].map(|id| mesh.texture(id).map(|found| found.name())),
            [Some(name), Some("shared"), None]
        );
    }
}

#[test]
fn what_hangs_under_an_instance_is_not_the_scenes() {
    let hole = Node::marker("hole1", Transform::IDENTITY);
    let scene =
        Scene::new([
            Node::instance("Crab", Instance::new("Crab", ""), Transform::IDENTITY).with_child(hole),
        ]);
    assert_eq!(scene.markers().count(), 0);
    assert!(
        scene
            .instances()
            .next()
            .unwrap()
            .node
            .find_marker("hole1")
            .is_some()
    );
}

#[test]
fn a_property_gives_its_leading_number() {
    let numbers =
        [" 2.5 m", "-3e", "wide", "1e99"].map(|value| Property::new("width", value).number());
    assert_eq!(numbers, [Some(2.5), Some(-3.0), None, None]);
}

#[test]
fn a_volume_contains_the_same_points_whichever_way_it_winds() {
    let mut corners = [[0.0, 0.0], [2.0, 2.0], [0.0, 4.0], [-2.0, 2.0]];
    for _ in 0..2 {
        let volume = Volume::prism(0.0, 2.0, &corners);
        assert_eq!(
            [[0.0, 1.0, 2.0], [1.9, 1.0, 0.1], [0.0, 2.1, 2.0]].map(|at| volume.contains(at)),
            [true, false, false]
        );
        corners.reverse();
    }
}

#[test]
fn the_plain_mesh_or_else_the_highest_level_is_the_finest() {
    for (names, finest) in [
        (["a", "a_LOD1", "a_LOD2"], 0),
        (["s_LOD1", "s_LOD3", "s_LOD2"], 1),
    ] {
        let group = Node::group("").with_children(names.map(|name| Node::mesh(name, triangles(1))));
        assert_eq!(
            finest_levels(&Model::new(&group).meshes)[1..],
            [0, 1, 2].map(|index| index == finest)
        );
    }
}

#[test]
fn z_runs_fastest_in_a_grid() {
    let mut grid = CollisionGrid::default();
    grid.cells = [156, 12, 320];
    assert_eq!(grid.cell_index([1, 2, 3]), 4483);
}

#[test]
fn a_built_grid_has_a_bit_for_each_face_and_counts_empty_groups() {
    let group = Node::group("group").with_child(Node::mesh("a", triangles(8)));
    let root = Node::group("root").with_children([
        group,
        Node::mesh("b", triangles(9)),
        Node::mesh("c", triangles(20)),
    ]);
    let mut model = Node::model("track").with_child(root).finished();
    let one_cell = GridShape::Exact(
        Bounds {
            min: [-1.0; 3],
            max: [30.0; 3],
        },
        [1; 3],
    );
    model
        .build_collision(one_cell, |_, face| {
            [0, 1, 6, 19].contains(&(face.corners[0] / 3))
        })
        .unwrap();

    let scene = Scene::new([model]);
    let grid = scene.collision().unwrap();
    assert_eq!(
        (&grid.mesh_ids[..], &grid.face_counts[..]),
        (&[2, 3, 4][..], &[8, 9, 20][..])
    );
    assert_eq!(grid.masks, [0x43, 0x43, 0, 0x43, 0, 0x08]);
    assert_eq!(
        grid.entries().last().unwrap().faces().collect::<Vec<_>>(),
        [0, 1, 6, 19]
    );
}

#[test]
fn a_face_is_listed_in_the_cells_that_its_box_reaches() {
    let model = Node::model("")
        .with_child(Node::mesh("", triangles(2)))
        .finished();
    let shape = GridShape::Exact(
        Bounds {
            min: [0.0, -1.0, 0.0],
            max: [3.0, 1.0, 1.0],
        },
        [3, 2, 1],
    );
    let grid = CollisionGrid::build(&Model::new(&model), shape, |_, _| true).unwrap();
    assert_eq!(
        (grid.cell_counts, grid.masks),
        (vec![1, 1, 1, 1, 0, 0], vec![1, 1, 2, 2])
    );
}

#[test]
fn a_grid_finds_its_meshes_by_position_and_else_by_id() {
    let mesh = |name| {
        let mut mesh = Mesh::default();
        let corners = [[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|p| mesh.add_position(p));
        mesh.add_triangle(corners, &[]);
        Node::mesh(name, mesh)
    };
    let root = Node::group("root").with_children([mesh("solid"), mesh("other")]);
    let mut model = Node::model("t").with_child(root).finished();
    let collides = |name: &str| name == "solid";
    model
        .build_collision(GridShape::default(), |mesh, _| collides(mesh.name()))
        .unwrap();
    let listed = |model: &Node| {
        let scene = Scene::parse(&Scene::new([model.clone()]).to_bytes()).unwrap();
        let collision = scene.collision_mesh().unwrap().unwrap();
        let names = collision
            .triangles()
            .map(|(mesh, _)| mesh.name().to_owned());
        names.collect::<Vec<_>>()
    };
    for ids in [[2, 1], [0, 0], [70, 80]] {
        for (mesh, id) in model.children[0].children.iter_mut().zip(ids) {
            mesh.words[0] = id;
        }
        assert_eq!(listed(&model), ["solid"], "{ids:?}");
    }
    assert_eq!(listed(&model.clone().finished()), ["solid"]);
    let grid = model.children[1].get_mut::<CollisionGrid>().unwrap();
    grid.mesh_ids.fill(80);
    assert_eq!(listed(&model), ["other"]);
}

#[test]
fn a_face_collides_if_any_cell_lists_it_however_long_the_mask_is() {
    for count in [1, 8, 63, 64, 65, 100, 128, 131_u8] {
        // Each face has a cell to itself, and every third one is left out.
        let mut mesh = Mesh::default();
        for number in 0..count {
            let x = 2.0 * f32::from(number);
            let corners = [[x, 0.0, 0.0], [x, 0.0, 0.2], [x + 0.2, 0.0, 0.0]];
            let corners = corners.map(|corner| mesh.add_position(corner));
            mesh.add_triangle(corners, &[]).material = Some(u32::from(number % 3));
        }
        let mut model = Node::model("row")
            .with_child(Node::mesh("row", mesh))
            .finished();
        model
            .build_collision(GridShape::default(), |_, face| face.material != Some(1))
            .unwrap();
        let scene = Scene::new([model]);
        let collision = scene.collision_mesh().unwrap().unwrap();
        let expected = (0..usize::from(count)).filter(|face| face % 3 != 1);
        assert!(
            collision.faces().map(|(_, face)| face).eq(expected),
            "{count} faces"
        );
    }
}

#[test]
fn a_grid_of_absurd_size_is_refused() {
    let model = Node::mesh("", triangles(1));
    let error = CollisionGrid::build(&Model::new(&model), GridShape::Fitted([1e-6; 3]), |_, _| {
        true
    })
    .unwrap_err();
    assert!(error.message().contains("cells"), "{error}");
}

#[test]
fn a_skin_follows_its_bones_from_the_bind_pose_by_id_and_percent() {
    let bound = Transform::at([0.0, 1.0, 0.0]);
    let mut bone = Mesh::default();
    bone.bind_pose = Some(bound);
    let bend = |sequence| {
        Node::animation(
            sequence,
            bound,
            [Spline::new(Channel::ROTATION[2], [(0.0, 90.0)])],
        )
    };
    let saved = Transform::at([9.0; 3]);
    let bone = Node::mesh("bone", bone)
        .with_id(20)
        .at(saved)
        .with_children([bend(99), bend(7)]);
    let mut skin = Mesh::new(vec![[0.0, 2.0, 0.0]; 3], Vec::new(), Vec::new());
    skin.skin = [
        vec![(10, 50.0), (20, 50.0)],
        vec![(20, 30.0), (55, 70.0)],
        vec![(55, 100.0)],
    ]
    .map(Influences::new)
    .into();
    let root = Node::mesh("root", skin.clone())
        .with_id(10)
        .with_child(bone);
    let model =
        Node::model("").with_children([root, Node::sequence("Bend", 7, Sequence::new(15, 30))]);

    let skeleton = Skeleton::new(&Model::new(&model));
    let mut pose = Vec::new();
    assert_eq!(skeleton.clips()[0].duration(), 0.5);
    assert_eq!(skeleton.local(1, None, 0.0), saved);
    skeleton.pose(skeleton.clip("BEND"), 0.0, &mut pose);
    let deformed = skeleton
        .skin(0, &skin)
        .unwrap()
        .deform(&skin.positions, &pose);
    assert_near(deformed[0], [-0.5, 1.5, 0.0]);
    assert_near(deformed[1], [-1.0, 1.0, 0.0]);
    assert_near(deformed[2], [0.0, 2.0, 0.0]);
}
