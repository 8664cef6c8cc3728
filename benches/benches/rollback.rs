//! An online race of eight players: the cost of a correction, and of catching up.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use rccars_demo::Generation;
use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{
    MAX_LAPS, MAX_PLAYERS, Pedals, PlayerSetup, Race, RaceSetup, Rollback, TICKS_PER_SECOND,
    TickInput,
};

/// How far each correction rolls back.
const LAG: u32 = 12;
/// Corrections are timed in this first part of the race, while the cars are close together.
const CLOSE_TICKS: u32 = 30 * TICKS_PER_SECOND;
const CATCH_UP_TICKS: u32 = 300 * TICKS_PER_SECOND;

/// A race among props, people and traffic, and the inputs of its first five minutes.
fn prepare() -> (Race, Vec<TickInput>) {
    let install = rccars_demo::install_with(&Generation::cached_for_user());
    let mut setup = RaceSetup::new("beach_2");
    let player = |index| PlayerSetup::new(CarModel::ALL[index % CarModel::ALL.len()]);
    setup.players = (0..MAX_PLAYERS).map(player).collect();
    setup.laps = MAX_LAPS;
    setup.countdown = false;
    let start =
        Race::load(&install, &setup, &mut Warnings::new()).expect("the built-in track loads");
    let driver = RacingDriver::for_race(&start, Skill::EXPERT).expect("it has a route");
    let mut drivers = vec![driver; MAX_PLAYERS];
    let mut race = start.clone();
    let mut inputs = Vec::new();
    for _ in 0..CATCH_UP_TICKS {
        let mut input = TickInput::default();
        for (player, driver) in drivers.iter_mut().enumerate() {
            input.set_pedals(player, driver.drive(&race, player));
        }
        race.step(&input);
        inputs.push(input);
    }
    (start, inputs)
}

fn rollback(criterion: &mut Criterion) {
    let (start, inputs) = prepare();
    // Every guess is wrong about the last player, who never holds both pedals.
    let guess = |race: &Race| {
        let mut pedals = Pedals::drive(1.0, 0.0);
        pedals.brake = 0.1;
        let mut input = inputs[race.ticks() as usize].clone();
        input.set_pedals(MAX_PLAYERS - 1, pedals);
        input
    };
    let mut group = criterion.benchmark_group("rollback");
    group.sample_size(10);

    // Each sample is the mean of all the corrections in the close part of the race.
    group.bench_function("8 cars, 12 ticks back", |bencher| {
        bencher.iter_custom(|runs| {
            let mut total = Duration::ZERO;
            for _ in 0..runs.div_ceil(CLOSE_TICKS.into()) {
                let mut rollback = Rollback::new(start.clone());
                rollback.advance_to(LAG, guess);
                let began = Instant::now();
                for (tick, input) in (1..=CLOSE_TICKS).zip(&inputs) {
                    rollback.confirm(input);
                    rollback.advance_to(tick + LAG, guess);
                    black_box(rollback.race());
                }
                total += began.elapsed();
            }
            total.mul_f64(runs as f64 / runs.next_multiple_of(CLOSE_TICKS.into()) as f64)
        });
    });

    group.bench_function("catching up five minutes", |bencher| {
        let catch_up = |rollback: &mut Rollback| {
            for input in &inputs {
                rollback.confirm(input);
            }
            rollback.advance_to(CATCH_UP_TICKS, guess);
        };
        let new = || Rollback::new(start.clone());
        bencher.iter_batched_ref(new, catch_up, BatchSize::PerIteration);
    });
    group.finish();
}

criterion_group!(benches, rollback);
criterion_main!(benches);
