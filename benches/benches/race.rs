//! A whole race: the cost of loading, and of a tick with the player driving hard among five
//! opponents, props, characters and traffic.
//!
//! A tick is 1/60 s, so 60,000 elements a second are 1,000 times real time.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use rccars_demo::Generation;
use rccars_formats::{Install, Warnings};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::world::WorldEvent;
use rccars_sim::{Difficulty, Event, Race, RaceSetup, TICKS_PER_SECOND, TickInput};

const TICKS: u32 = 60 * TICKS_PER_SECOND;

fn load(install: &Install, track: &str) -> Race {
    let mut setup = RaceSetup::new(track);
    setup.opponents = Some(Difficulty::Hard);
    setup.countdown = false;
    Race::load(install, &setup, &mut Warnings::new()).expect("the track loads")
}

/// The inputs of a minute in which an expert starts from the back of the field.
fn drive(start: &Race) -> Vec<TickInput> {
    let mut race = start.clone();
    assert_eq!(race.cars().len(), 6);
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).expect("it has a route");
    let mut inputs = Vec::new();
    let mut knocks = 0;
    let mut prop_touches = 0;
    for _ in 0..TICKS {
        let input = TickInput::new(driver.drive(&race, 0));
        race.step(&input);
        inputs.push(input);
        for event in race.events() {
            knocks += u32::from(matches!(event, Event::KnockedOff { .. }));
        }
        for event in race.world().events() {
            prop_touches += u32::from(matches!(event, WorldEvent::PropTouched { .. }));
        }
    }
    println!("{knocks} opponents knocked off their recordings, {prop_touches} touches of props");
    assert!(knocks > 0, "a race without contact would flatter the tick");
    inputs
}

fn race(criterion: &mut Criterion) {
    let demo = rccars_demo::install_with(&Generation::cached_for_user());
    let cases = [
        ("retail-sized", rccars_demo::retail_sized(1), "beach_1"),
        ("ten times retail", rccars_demo::retail_sized(10), "beach_1"),
        ("demo", demo, "beach_2"),
    ];
    for (name, install, track) in cases {
        let start = load(&install, track);
        let inputs = drive(&start);
        let mut group = criterion.benchmark_group(format!("race/{name}"));
        group.sample_size(20).bench_function("load", |bencher| {
            bencher.iter(|| load(&install, track));
        });
        group.throughput(Throughput::Elements(TICKS.into()));
        group.bench_function("a minute with six cars", |bencher| {
            let run = |race: &mut Race| {
                for input in &inputs {
                    race.step(black_box(input));
                }
            };
            bencher.iter_batched_ref(|| start.clone(), run, BatchSize::SmallInput);
        });
        group.finish();
    }
}

criterion_group!(benches, race);
criterion_main!(benches);
