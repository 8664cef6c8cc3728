//! The cost of posing a dozen people of the retail game's size.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use rccars_formats::scene::{
    Channel, Influences, Mesh, Model, Node, Sequence, Skeleton, Spline, Transform,
};

const PEOPLE: usize = 12;
const BONES: u32 = 75;
const VERTICES: u32 = 900;
const FRAMES: u32 = 90;

/// Five chains of bones, each with a key on every frame for its position and its rotation.
fn retail_sized_person() -> Node {
    let bone = |id: u32| {
        let rest = Transform::at([0.0, 0.1, 0.0]);
        let keys = move || {
            (0..=FRAMES).map(move |frame| (frame as f32 / 30.0, ((id + frame) % 17) as f32))
        };
        let splines = Channel::POSITION
            .into_iter()
            .chain(Channel::ROTATION)
            .map(|channel| Spline::new(channel, keys()));
        Node::group(format!("bone{id}"))
            .with_id(id)
            .at(rest)
            .with_child(Node::animation(0, rest, splines))
    };
    let chains = (0..5).filter_map(|chain| {
        (1..=BONES / 5)
            .map(|link| bone(chain * BONES / 5 + link))
            .reduce(|below, above| above.with_child(below))
    });
    let mut mesh = Mesh::new(
        (0..VERTICES)
            .map(|vertex| [0.1, vertex as f32 / 500.0, 0.0])
            .collect(),
        Vec::new(),
        Vec::new(),
    );
    mesh.skin = (0..VERTICES)
        .map(|vertex| {
            Influences::new([(1 + vertex % BONES, 60.0), (1 + (vertex + 1) % BONES, 40.0)])
        })
        .collect();
    let sequence = Node::sequence("Walk", 0, Sequence::new(FRAMES, 30));
    Node::model("Man")
        .with_children([Node::mesh("skin", mesh).with_children(chains), sequence])
        .finished()
}

fn skinning(criterion: &mut Criterion) {
    let node = retail_sized_person();
    let model = Model::new(&node);
    let skeleton = Skeleton::new(&model);
    let mesh = model.meshes[0].mesh;
    let skin = skeleton.skin(0, mesh).expect("it is skinned");
    let mut pose = Vec::new();
    let mut palette = Vec::new();
    let times: [f32; PEOPLE] = std::array::from_fn(|person| 0.23 * person as f32);

    let mut group = criterion.benchmark_group("world/a dozen people");
    // A frame's work on the CPU ends with the palettes: the GPU moves the vertices.
    group.bench_function("bone palettes", |bencher| {
        bencher.iter(|| {
            palette.clear();
            for time in black_box(times) {
                skeleton.pose(Some(0), time, &mut pose);
                palette.extend(skin.palette(&pose));
            }
            black_box(&palette);
        });
    });
    group.bench_function("bone palettes and vertices", |bencher| {
        bencher.iter(|| {
            for time in black_box(times) {
                skeleton.pose(Some(0), time, &mut pose);
                black_box(skin.deform(&mesh.positions, &pose));
            }
        });
    });
}

criterion_group!(benches, skinning);
criterion_main!(benches);
