use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::Arc;

use rccars_formats::scene::Scene;
use rccars_physics::{Bounds, Placement, TrackBuilder, Vec3};

use super::*;
use crate::fixture::{
    LAP, circle_assets, circle_race, ground, install_with_opponents, objects, plain_setup,
};
use crate::replay::{Fidelity, Playback, Replay};
use crate::route::square;
use crate::{Assets, Ghost, GhostKind, Mode, Race, Scenes, TickInput};

const SPEEDS: [f32; 2] = [6.5, 7.0];

/// A car at rest at `start`, on a square route that leads from the origin to (0, 40) and turns left.
fn on_square(ground: TrackBuilder, start: Placement, scene: Scene, config: Config) -> Env {
    let assets = Assets::from_parts(ground.build(), Some(square()), start);
    let scenes = Scenes {
        track: scene,
        ..Scenes::default()
    };
    let setup = RaceSetup::solo("beach_1", PlayerSetup::default());
    let install = Install::from_source(objects::files());
    let race = Race::on_track(
        &install,
        &scenes,
        Arc::new(assets),
        &setup,
        &mut Warnings::new(),
    );
    let mut env = Env::new(race.unwrap(), config).unwrap();
    env.reset_at(0, Start::Grid);
    env
}

fn at_origin(ground: TrackBuilder) -> Env {
    on_square(
        ground,
        Placement::default(),
        Scene::default(),
        Config::default(),
    )
}

fn on_circle(setup: &RaceSetup) -> Env {
    Env::new(circle_race(ground(), setup, &SPEEDS), Config::default()).unwrap()
}

fn block(min: [f32; 3], max: [f32; 3]) -> Bounds {
    Bounds::new(min.into(), max.into())
}

/// Steps until the episode ends.
fn run(env: &mut Env, policy: impl Fn(&Observation) -> Pedals) -> Vec<Step> {
    let mut observation = env.observe();
    let mut steps = Vec::new();
    while env.status() == Status::Running {
        let step = env.step(policy(&observation));
        observation = step.observation.clone();
        steps.push(step);
    }
    steps
}

fn follow_route(observation: &Observation) -> Pedals {
    Pedals::drive(1.0, observation.route_ahead[0].bearing)
}

fn straight_on(_: &Observation) -> Pedals {
    Pedals::drive(1.0, 0.0)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[track_caller]
fn assert_ray(ray: Ray, obstacle: Option<Obstacle>, distance: f32) {
    assert_eq!(ray.obstacle, obstacle, "{ray:?}");
    assert_near(ray.distance, distance, 0.08);
}

#[test]
fn observations_are_relative_to_the_route() {
    let start = Placement::new(Vec3::new(1.0, 0.0, 25.0), 0.25);
    let env = on_square(ground(), start, Scene::default(), Config::default());
    let seen = env.observe();
    assert_near(env.progress(), 25.0, 0.05);
    assert_near(seen.offset, 1.0, 0.05);
    assert_near(seen.heading_error, 0.25, 0.01);
    assert_near(seen.checkpoint.distance, libm::hypotf(1.0, 15.0), 0.05);
    assert_near(
        seen.checkpoint.bearing,
        -0.25 - libm::atan2f(1.0, 15.0),
        0.01,
    );
    // 20 m on, the route is 5 m past its corner, at (5, 40).
    assert_near(seen.route_ahead[3].distance, libm::hypotf(4.0, 15.0), 0.05);
    assert_near(
        seen.route_ahead[3].bearing,
        libm::atan2f(4.0, 15.0) - 0.25,
        0.01,
    );
    assert_near(seen.speed, 0.0, 0.01);
    assert_near(seen.uprightness, 1.0, 0.01);
    assert_eq!(seen.turbo, 1.0);
    assert!(seen.is_grounded);

    let values = seen.to_vec();
    assert_eq!(values.len(), 11 + 2 * 4 + 5 * 9);
    assert_eq!(values[7], seen.offset);
    assert_eq!(values[19..24], [8.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn steering_left_gives_positive_angles() {
    let mut env = at_origin(ground());
    for _ in 0..12 {
        env.step(Pedals::drive(1.0, 0.3));
    }
    let seen = env.observe();
    for value in [
        seen.speed,
        seen.yaw_rate,
        seen.wheel_angle,
        seen.offset,
        seen.heading_error,
    ] {
        assert!(value > 0.02, "{seen:?}");
    }
}

#[test]
fn rays_see_walls_and_deep_water_on_their_own_sides() {
    let ground = ground()
        .block(block([3.0, 0.0, -9.0], [4.0, 1.0, 9.0]), None)
        .pool([-9.0, -1.0], [-2.2, 1.0], 0.5);
    let rays = at_origin(ground).observe().rays;
    assert_eq!(
        [rays[0].angle, rays[2].angle, rays[4].angle, rays[8].angle],
        [FRAC_PI_2, FRAC_PI_4, 0.0, -FRAC_PI_2]
    );
    assert_ray(rays[0], Some(Obstacle::Wall), 3.0);
    assert_ray(rays[2], Some(Obstacle::Wall), 3.0 * 2_f32.sqrt());
    assert_ray(rays[4], None, 8.0);
    assert_ray(rays[8], Some(Obstacle::Hazard), 2.2);
}

#[test]
fn rays_cross_kerbs_and_puddles_and_stop_at_the_end_of_the_ground() {
    let ground = TrackBuilder::new()
        .plane(6.3, None)
        .block(block([-5.0, 0.0, 2.0], [5.0, 0.05, 2.2]), None)
        .pool([-5.0, 3.0], [5.0, 4.0], 0.05);
    assert_ray(
        at_origin(ground).observe().rays[4],
        Some(Obstacle::Hazard),
        6.3,
    );
}

#[test]
fn a_ray_climbs_a_ramp_and_sees_the_drop_at_its_top() {
    let corners = [
        [-2.0, 0.0, 2.0],
        [-2.0, 2.0, 6.0],
        [2.0, 2.0, 6.0],
        [2.0, 0.0, 2.0],
    ];
    let ground = ground().quad(corners.map(Vec3::from), None);
    assert_ray(
        at_origin(ground).observe().rays[4],
        Some(Obstacle::Hazard),
        6.0,
    );
}

#[test]
fn rays_see_a_person_but_not_one_on_a_bridge() {
    let config = Config {
        rays: 1,
        ..Config::default()
    };
    // A person's legs are spheres of 0.2 m.
    for (height, obstacle, distance) in [(0.0, Some(Obstacle::Object), 4.8), (2.0, None, 8.0)] {
        let scene = Scene::new([objects::instance("Man", [0.0, height, 5.0])]);
        let env = on_square(ground(), Placement::default(), scene, config.clone());
        assert_ray(env.observe().rays[0], obstacle, distance);
    }
}

#[test]
fn rays_see_opponents() {
    let config = Config {
        rays: 61,
        ray_spread: 1.0,
        ray_range: 12.0,
        ..Config::default()
    };
    let mut env = Env::new(circle_race(ground(), &plain_setup(), &[6.5]), config).unwrap();
    let rays = env.reset_at(0, Start::Grid).rays;
    let ray = rays.iter().find(|ray| ray.obstacle.is_some()).unwrap();
    // The opponent starts 10 m further round a circle of radius 20 m.
    assert_eq!(ray.obstacle, Some(Obstacle::Car));
    assert_near(ray.angle, 0.25, 0.03);
    assert_near(ray.distance, 9.9, 0.4);
}

#[test]
fn a_finished_episode_gives_its_replay_and_ghost() {
    let mut setup = RaceSetup {
        laps: 2,
        countdown: true,
        ..plain_setup()
    };
    setup.players[0].name = "Bot".into();
    let mut env = on_circle(&setup);
    env.reset(5);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bot");
    assert!(
        env.save_ghost(&path)
            .unwrap_err()
            .to_string()
            .contains("complete a lap")
    );

    let before = env.progress();
    let steps = run(&mut env, follow_route);
    assert_eq!(env.status(), Status::Finished);
    assert_near(env.progress(), 2.0 * LAP, 4.0);
    assert_near(
        steps.iter().map(|step| step.progress).sum(),
        env.progress() - before,
        0.01,
    );
    assert!(steps.iter().all(|step| step.progress.abs() < 1.5));
    let hash = env.race().state_hash();
    assert_eq!(env.step(Pedals::drive(1.0, 0.0)).progress, 0.0);
    assert_eq!(env.race().state_hash(), hash);

    env.save_replay(&path).unwrap();
    let replay = Replay::from_bytes(&std::fs::read(&path).unwrap()).unwrap();
    let install = install_with_opponents(&SPEEDS);
    let mut playback = Playback::on_track(
        &install,
        &Scenes::default(),
        circle_assets(ground()),
        replay,
        &mut Warnings::new(),
    )
    .unwrap();
    playback.seek(u32::MAX);
    assert_eq!(playback.fidelity(), Fidelity::Simulated);
    assert_eq!(playback.race().state_hash(), hash);

    env.save_ghost(&path).unwrap();
    let ghost = Ghost::from_bytes(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(Some(ghost.lap_time()), env.race().times(0).best_lap);
    assert_eq!(ghost.name(), "Bot");
    assert!(ghost.fits(env.race().assets()));
}

#[test]
fn a_seed_decides_the_episode_on_any_thread() {
    let env = on_circle(&plain_setup());
    let episode = |mut env: Env, seed| {
        let first = env.reset(seed);
        for _ in 0..30 {
            env.step(follow_route(&env.observe()));
        }
        (first, env.race().state_hash())
    };
    let mut used = env.clone();
    used.step(Pedals::drive(1.0, 1.0));
    let on_thread = std::thread::spawn(move || episode(used, 1)).join().unwrap();
    assert_eq!(on_thread, episode(env.clone(), 1));

    let mut headings: Vec<_> = (0..20)
        .map(|seed| episode(env.clone(), seed).0.heading_error)
        .collect();
    headings.sort_by(f32::total_cmp);
    headings.dedup();
    assert_eq!(headings.len(), 20);
    assert!(headings[19] - headings[0] > 0.2, "{headings:?}");
}

#[test]
fn a_start_at_any_checkpoint_reaches_each_and_gives_a_replay_but_no_ghost() {
    let mut env = on_circle(&RaceSetup {
        laps: 1,
        opponents: None,
        ..plain_setup()
    });
    let mut quarters = [false; 4];
    for seed in 0..20 {
        let seen = env.reset_at(seed, Start::AnyCheckpoint);
        let quarter = (env.progress() / LAP * 4.0).round();
        assert_near(env.progress(), quarter * LAP / 4.0, 2.0);
        assert_near(seen.offset, 0.0, 0.5);
        quarters[quarter as usize] = true;
    }
    assert_eq!(quarters, [true; 4]);
    run(&mut env, follow_route);
    assert_eq!(env.status(), Status::Finished);
    assert_eq!(env.replay().ending().state_hash, env.race().state_hash());
    assert_eq!(env.ghost(), None);
}

#[test]
fn a_parked_car_is_stuck_after_five_seconds() {
    let mut env = at_origin(ground());
    let steps = run(&mut env, |_| Pedals::PARKED);
    assert_eq!(env.status(), Status::Stuck);
    assert_eq!(steps.len(), 5 * 15);
    assert!(steps.iter().all(|step| !step.has_collided));
}

#[test]
fn a_car_that_drives_into_a_wall_collides_and_is_stuck() {
    let mut env = at_origin(ground().block(block([-9.0, 0.0, 5.0], [9.0, 3.0, 6.0]), None));
    let steps = run(&mut env, straight_on);
    assert_eq!(env.status(), Status::Stuck);
    let first = steps.iter().find(|step| step.has_collided).unwrap();
    assert_near(first.observation.checkpoint.distance, 35.2, 0.3);
}

#[test]
fn progress_stops_at_a_missed_checkpoint() {
    let start = Placement::new(Vec3::new(3.0, 0.0, 30.0), 0.5);
    let mut env = on_square(ground(), start, Scene::default(), Config::default());
    run(&mut env, straight_on);
    assert_eq!(env.status(), Status::Stuck);
    assert_eq!(env.progress(), 40.0);
    assert!(env.race().cars()[0].course().progress() > 45.0);
}

#[test]
fn a_car_that_falls_off_the_track_again_and_again_is_stuck() {
    let mut env = at_origin(TrackBuilder::new().plane(8.0, None));
    let steps = run(&mut env, straight_on);
    assert_eq!(env.status(), Status::Stuck);
    let returns: Vec<_> = steps.iter().filter(|step| step.was_returned).collect();
    assert_eq!(returns.len(), 3);
    assert!(returns.iter().all(|step| step.progress < -6.0));
}

#[test]
fn an_episode_ends_at_its_time_limit() {
    let config = Config {
        time_limit: 1.5,
        ticks_per_step: 7,
        ..Config::default()
    };
    let mut env = on_square(ground(), Placement::default(), Scene::default(), config);
    run(&mut env, straight_on);
    assert_eq!(env.status(), Status::OutOfTime);
    assert_eq!(env.race().clock(), 1.5);
}

#[test]
fn unusable_settings_and_races_are_refused_with_the_reason() {
    let race = |setup: &RaceSetup| circle_race(ground(), setup, &[]);
    let refusal = |race, config| Env::new(race, config).unwrap_err().to_string();
    assert_eq!(
        refusal(
            race(&plain_setup()),
            Config {
                ray_range: f32::NAN,
                ..Config::default()
            }
        ),
        "the bot's `ray_range` must be from 0.1 to 100, not NaN"
    );
    let mut begun = race(&plain_setup());
    begun.step(&TickInput::default());
    for (race, reason) in [
        (begun, "not been stepped"),
        (
            race(&RaceSetup {
                players: Vec::new(),
                ..plain_setup()
            }),
            "one player, not 0",
        ),
        (
            race(&RaceSetup {
                mode: Mode::Ghost(GhostKind::Single),
                ..plain_setup()
            }),
            "ghost race",
        ),
    ] {
        assert!(refusal(race, Config::default()).contains(reason));
    }
}
