//! A whole race: the cost of a tick with six cars, and of loading.
//!
//! A tick is 1/60 s, so 60,000 elements a second are 1,000 times real time.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use rccars_demo::Generation;
use rccars_formats::{Install, Warnings};
use rccars_physics::Role;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Difficulty, Pedals, Race, RaceSetup, TICKS_PER_SECOND, TickInput};

const TICKS: u32 = 30 * TICKS_PER_SECOND;
/// The player lets the field go first, and so knocks nobody off a recording.
const HEAD_START: u32 = 4 * TICKS_PER_SECOND;

fn setup() -> RaceSetup {
    let mut setup = RaceSetup::new("beach_1");
    (setup.opponents, setup.countdown) = (Some(Difficulty::Hard), false);
    setup
}

/// A race under way, and the inputs of its next 30 s.
fn prepare(install: &Install) -> (Race, Vec<TickInput>) {
    let mut start =
        Race::load(install, &setup(), &mut Warnings::new()).expect("the built-in track loads");
    (0..HEAD_START).for_each(|_| start.step(&TickInput::new(Pedals::PARKED)));
    let mut race = start.clone();
    let mut driver = RacingDriver::for_race(&race, Skill::new(0.8, false).no_faster_than(6.0))
        .expect("it has a route");
    let (mut inputs, mut replaying) = (Vec::new(), 0);
    for _ in 0..TICKS {
        let input = TickInput::new(driver.drive(&race, 0));
        race.step(&input);
        inputs.push(input);
        replaying += race
            .cars()
            .iter()
            .filter(|racer| racer.car().role() == Role::Replaying)
            .count();
    }
    assert_eq!(race.cars().len(), 6);
    println!(
        "{:.2} of the five opponents replay on average",
        replaying as f32 / TICKS as f32
    );
    (start, inputs)
}

fn race(criterion: &mut Criterion) {
    let installs = [
        (
            "demo",
            rccars_demo::install_with(&Generation::cached_for_user()),
        ),
        ("retail-sized", rccars_demo::retail_sized(1)),
        ("ten times retail", rccars_demo::retail_sized(10)),
    ];
    for (name, install) in installs {
        let (start, inputs) = prepare(&install);
        let mut group = criterion.benchmark_group(format!("race/{name}"));
        group.sample_size(20).bench_function("load", |bencher| {
            bencher.iter(|| Race::load(&install, &setup(), &mut Warnings::new()));
        });
        group
            .throughput(Throughput::Elements(TICKS.into()))
            .bench_function("30 s with six cars", |bencher| {
                let run =
                    |race: &mut Race| inputs.iter().for_each(|input| race.step(black_box(input)));
                bencher.iter_batched_ref(|| start.clone(), run, BatchSize::SmallInput);
            });
        group.finish();
    }
}

criterion_group!(benches, race);
criterion_main!(benches);
