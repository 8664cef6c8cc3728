//! Trains a driver from scratch on all cores, and saves its race as a replay and a ghost.
//!
//! `cargo run -p rccars-demo --example train_bot [game folder] [track]`
//!
//! The policy is linear in a few observations. It starts at zero, and learns by the cross-entropy
//! method: try random policies around the present one, and move to the mean of the best.

use oorandom::Rand32;
use rayon::prelude::*;
use rccars_demo::Generation;
use rccars_sim::bot::{
    Config, Env, Observation, Pedals, PlayerSetup, RaceSetup, Result, Start, Status, Warnings,
};

const GENERATIONS: u64 = 8;
/// The policies that each generation tries, and how many of the best it keeps.
const POPULATION: usize = 32;
const ELITE: usize = 6;
/// The reward that a second costs, in metres of progress. It makes a quicker lap the better one.
const TIME_COST: f32 = 1.0;

type Weights = [f32; 9];

fn main() -> Result<()> {
    let game = std::env::args().nth(1).unwrap_or("demo".into());
    let track = std::env::args().nth(2).unwrap_or("beach_1".into());
    let install = rccars_demo::open_game(game.as_ref(), &[], &Generation::cached_for_user())?;

    let mut player = PlayerSetup::default();
    player.name = "Bot".into();
    let mut setup = RaceSetup::solo(track, player);
    setup.laps = 2;
    let mut config = Config::default();
    config.rays = 3;
    config.ray_spread = 1.0;
    config.ray_range = 5.0;
    let mut warnings = Warnings::new();
    let mut env = Env::load(&install, &setup, config, &mut warnings)?;
    for warning in warnings.iter() {
        eprintln!("warning: {warning}");
    }

    let mut random = Rand32::new(0);
    let mut mean = Weights::default();
    let mut best = mean;
    for generation in 0..GENERATIONS {
        let spread = 1.0 / (1.0 + generation as f32 / 3.0);
        let mut candidates = vec![best];
        candidates.resize_with(POPULATION, || {
            mean.map(|weight| weight + spread * (2.0 * random.rand_float() - 1.0))
        });

        // Each candidate drives its own clone. They share a seed, so that they are compared fairly.
        env.reset(generation);
        let mut results: Vec<_> = candidates
            .into_par_iter()
            .map(|weights| (run(&mut env.clone(), &weights), weights))
            .collect();
        results.sort_by(|a, b| b.0.total_cmp(&a.0));

        let elite = &results[..ELITE];
        mean = std::array::from_fn(|index| {
            elite.iter().map(|(_, weights)| weights[index]).sum::<f32>() / ELITE as f32
        });
        best = elite[0].1;
        println!(
            "generation {generation:2}: best reward {:6.1}, median {:6.1}",
            elite[0].0,
            results[POPULATION / 2].0
        );
    }

    env.reset_at(GENERATIONS, Start::Grid);
    run(&mut env, &best);
    let course = env.race().cars()[0].course();
    println!(
        "{:?} after {:.0} m, with laps of {:.2?} s",
        env.status(),
        env.progress(),
        course.lap_times()
    );
    env.save_replay("bot.rcreplay")?;
    println!("wrote bot.rcreplay");
    env.save_ghost("bot.rcghost")?;
    println!("wrote bot.rcghost");
    Ok(())
}

/// Drives the episode to its end, and returns its total reward.
fn run(env: &mut Env, weights: &Weights) -> f32 {
    let mut observation = env.observe();
    let mut progress = 0.0;
    while env.status() == Status::Running {
        let step = env.step(policy(weights, &observation));
        progress += step.progress;
        observation = step.observation;
    }
    progress - TIME_COST * env.race().clock()
}

fn policy(weights: &Weights, seen: &Observation) -> Pedals {
    // Nearness is 0 for what is far away, and rises to 1 at the car.
    let nearness = |distance: f32| (1.0 - distance / 5.0).max(0.0);
    let [left, ahead, right] = [0, 1, 2].map(|index| nearness(seen.rays[index].distance));
    let steering_inputs = [
        seen.route_ahead[0].bearing,
        seen.route_ahead[1].bearing,
        seen.checkpoint.bearing * nearness(seen.checkpoint.distance),
        seen.yaw_rate / 10.0,
        right - left,
    ];
    let throttle_inputs = [
        1.0,
        seen.speed / 10.0,
        seen.route_ahead[1].bearing.abs(),
        ahead,
    ];
    let (steering_weights, throttle_weights) = weights.split_at(steering_inputs.len());
    Pedals::drive(
        dot(throttle_weights, &throttle_inputs),
        dot(steering_weights, &steering_inputs),
    )
}

fn dot(weights: &[f32], inputs: &[f32]) -> f32 {
    weights
        .iter()
        .zip(inputs)
        .map(|(weight, input)| weight * input)
        .sum()
}
