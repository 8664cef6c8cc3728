//! Props, characters and traffic: their cost in a race, and that of posing people.
//!
//! A tick is 1/60 s, so 30,000 elements a second are 500 times real time.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use rccars_demo::Generation;
use rccars_formats::Warnings;
use rccars_formats::scene::{
    Channel, Influences, Mesh, Model, Node, Sequence, Skeleton, Spline, Transform,
};
use rccars_physics::Role;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Difficulty, Pedals, Race, RaceSetup, TICKS_PER_SECOND, TickInput};

const TICKS: u32 = 60 * TICKS_PER_SECOND;
/// The player lets the field go first, so as not to knock it off its recordings.
const HEAD_START: u32 = 4 * TICKS_PER_SECOND;
const PEOPLE: usize = 12;
const BONES: u32 = 75;
const VERTICES: u32 = 900;
const FRAMES: u32 = 90;

/// Times the ticks of a lap in which every opponent is on its recording, in runs of one second.
fn race(criterion: &mut Criterion) {
    let install = rccars_demo::install_with(&Generation::cached_for_user());
    let mut setup = RaceSetup::new("beach_2");
    (setup.opponents, setup.countdown) = (Some(Difficulty::Hard), false);
    let mut race =
        Race::load(&install, &setup, &mut Warnings::new()).expect("the built-in track loads");
    let world = race.world();
    assert!(
        world.props().len() >= 17
            && world.characters().len() >= 13
            && !world.traffic().vehicles().is_empty()
    );
    (0..HEAD_START).for_each(|_| race.step(&TickInput::new(Pedals::PARKED)));

    let mut driver = RacingDriver::for_race(&race, Skill::new(0.8, false).no_faster_than(6.0))
        .expect("it has a route");
    let runs = (0..TICKS / TICKS_PER_SECOND).filter_map(|_| {
        let (start, mut is_calm) = (race.clone(), true);
        let inputs = (0..TICKS_PER_SECOND).map(|_| {
            let input = TickInput::new(driver.drive(&race, 0));
            race.step(&input);
            is_calm &= race
                .cars()
                .iter()
                .filter(|racer| racer.car().role() == Role::Replaying)
                .count()
                == 5;
            input
        });
        let inputs: Vec<_> = inputs.collect();
        is_calm.then_some((start, inputs))
    });
    let runs: Vec<_> = runs.collect();

    let mut group = criterion.benchmark_group("world");
    group.sample_size(20).throughput(Throughput::Elements(
        runs.len() as u64 * u64::from(TICKS_PER_SECOND),
    ));
    group.bench_function("six cars, props, characters and traffic", |bencher| {
        let play = |runs: &mut Vec<(Race, Vec<TickInput>)>| {
            for (race, inputs) in runs {
                inputs.iter().for_each(|input| race.step(black_box(input)));
            }
        };
        bencher.iter_batched_ref(|| runs.clone(), play, BatchSize::LargeInput);
    });
}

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
    let (skeleton, mesh) = (Skeleton::new(&model), model.meshes[0].mesh);
    let skin = skeleton.skin(0, mesh).expect("it is skinned");
    let (mut pose, mut palette) = (Vec::new(), Vec::new());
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

criterion_group!(benches, race, skinning);
criterion_main!(benches);
