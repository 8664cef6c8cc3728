//! Properties that hold on any ground, under any input.

use std::hash::Hasher;

use nalgebra::UnitQuaternion;
use oorandom::Rand32;
use rccars_formats::catalog::CarModel;
use rccars_physics::car::{Recovery, ReturnCause};
use rccars_physics::{
    BodyState, Bounds, Car, CarParams, Input, Placement, Role, Steering, Surface, Track,
    TrackBuilder, Upgrades, Vec3,
};
use xxhash_rust::xxh3::Xxh3;

use crate::fixture::TICK;

/// Half the side of the yard, in metres.
const YARD: i8 = 8;
/// A car that is driven this many ticks without getting anywhere is stuck for good.
const PATIENCE: u32 = 20 * 60;
/// After this many the driver starts to back and fill.
const FRUSTRATION: u32 = 5 * 60;

struct Dice(Rand32);

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.rand_float()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.0.rand_range(0..count) == 0
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from_fn(|_, _| self.between(-reach, reach))
    }

    fn input(&mut self) -> Input {
        let pedal = self.between(-1.0, 2.5);
        with!(
            Input::NONE,
            forward = pedal,
            back = -2.0 * pedal,
            steer = if self.one_in(3) {
                Steering::NONE
            } else {
                Steering::Proportional(self.between(-2.0, 2.0))
            },
            boost = self.one_in(3),
            jump = self.one_in(5),
            lock = self.one_in(12)
        )
    }
}

/// A closed box with bumpy ground, walls, thin posts, wedges and low roofs. Its middle is free.
fn yard(dice: &mut Dice) -> Track {
    let reach = f32::from(YARD);
    let side = 4 * YARD as usize + 1;
    let heights: Vec<f32> = (0..side * side)
        .map(|_| dice.between(-0.07, 0.07))
        .collect();
    let point = |i: usize, j: usize| {
        Vec3::new(
            i as f32 * 0.5 - reach,
            heights[i * side + j],
            j as f32 * 0.5 - reach,
        )
    };
    let shell = Bounds::new(
        Vec3::new(-reach, -1.0, -reach),
        Vec3::new(reach, 6.0, reach),
    );
    let mut track = TrackBuilder::new().block(shell, None);
    for (i, j) in (1..side).flat_map(|i| (1..side).map(move |j| (i, j))) {
        track = track.quad(
            [
                point(i - 1, j - 1),
                point(i - 1, j),
                point(i, j),
                point(i, j - 1),
            ],
            Some(Surface::Gravel),
        );
    }
    for obstacle in 0..48 {
        let turn = UnitQuaternion::from_axis_angle(&Vec3::y_axis(), dice.between(0.0, 6.3));
        let centre = turn * Vec3::z() * dice.between(2.5, reach);
        let turn = UnitQuaternion::from_axis_angle(&Vec3::y_axis(), dice.between(0.0, 6.3));
        let sheet =
            |corners: [[f32; 3]; 4]| corners.map(|corner| centre + turn * Vec3::from(corner));
        let size = dice.between(0.2, 0.7);
        track = match obstacle % 4 {
            0 => track.quad(
                sheet([
                    [-1.0, -0.2, 0.0],
                    [-1.0, size, 0.0],
                    [1.0, size, 0.0],
                    [1.0, -0.2, 0.0],
                ]),
                None,
            ),
            1 => track.block(
                Bounds::new(
                    centre - Vec3::new(0.01, 0.2, 0.01),
                    centre + Vec3::new(0.01, 2.0 * size, 0.01),
                ),
                None,
            ),
            2 => track.quad(
                sheet([
                    [-0.6, -0.1, -0.8],
                    [-0.6, size, 0.8],
                    [0.6, size, 0.8],
                    [0.6, -0.1, -0.8],
                ]),
                None,
            ),
            _ => track.quad(
                sheet([
                    [-0.7, size, -0.7],
                    [-0.7, size, 0.7],
                    [0.7, size, 0.7],
                    [0.7, size, -0.7],
                ]),
                None,
            ),
        };
    }
    track.build()
}

#[derive(Debug, Default)]
struct Tally {
    throws: u32,
    rightings: u32,
    wedgings: u32,
    /// The most ticks in which a car got nowhere.
    longest_stay: u32,
    hash: u64,
}

/// Drives and throws a car at random, checking it after every step.
fn abuse(seed: u64, ticks: u32, tally: &mut Tally) {
    let mut dice = Dice(Rand32::new(seed));
    let track = yard(&mut dice);
    let mut params = CarParams::stock(CarModel::ALL[seed as usize % 3]);
    params.roll_over_torque = if seed.is_multiple_of(2) { 0.3 } else { 0.0 };
    let mut car = Car::new(params, Role::Player).with_upgrades(Upgrades::all(seed as u8 % 4));
    car.place(&track, Placement::default());
    let mut input = Input::NONE;
    let mut hasher = Xxh3::with_seed(tally.hash);
    let mut anchor = car.origin();
    let mut stay = 0;
    for tick in 0..ticks {
        if dice.one_in(25) {
            input = dice.input();
        }
        if stay > FRUSTRATION {
            let pedals = if (stay / 180) % 2 == 0 {
                Input::BACK
            } else {
                Input::FORWARD
            };
            input = pedals.steered(input.steer);
        }
        // A car that is getting nowhere must free itself.
        if stay < 60 && dice.one_in(200) {
            let velocity = dice.vector(1.0).normalize() * dice.between(0.0, 22.0);
            car.set_body_state(BodyState {
                velocity,
                angular_momentum: dice.vector(0.4),
                ..*car.body().state()
            });
            tally.throws += 1;
        }
        let before = car.spheres();
        let events = car.step(&track, &input, TICK);
        hasher.update(&postcard::to_stdvec(&car).unwrap());
        let state = car.snapshot().body;
        let sum = state.position.sum()
            + state.velocity.sum()
            + state.angular_momentum.sum()
            + state.rotation.coords.sum();
        assert!(sum.is_finite(), "seed {seed}, tick {tick}: {state:?}");
        assert!(car.speed() < 20.01, "seed {seed}, tick {tick}: {state:?}");
        for (index, (from, to)) in before.iter().zip(car.spheres().iter()).enumerate() {
            assert!(
                !is_under_ground(&track, to.centre),
                "seed {seed}, tick {tick}: sphere {index} fell through"
            );
            assert!(
                events.righted || !passes_through(&track, from.centre, to.centre),
                "seed {seed}, tick {tick}: sphere {index} went through a face"
            );
        }
        match car.recover(&track, TICK) {
            Some(Recovery::Righted) => tally.rightings += 1,
            Some(Recovery::Return(cause)) => {
                assert_eq!(cause, ReturnCause::Wedged, "seed {seed}, tick {tick}");
                car.place(&track, Placement::default());
                tally.wedgings += 1;
            }
            other => assert_eq!(other, None),
        }
        (anchor, stay) = if (car.origin() - anchor).norm() > 0.5 {
            (car.origin(), 0)
        } else {
            (anchor, stay + 1)
        };
        tally.longest_stay = tally.longest_stay.max(stay);
        assert!(
            stay < PATIENCE,
            "seed {seed}, tick {tick}: stuck at {:?}",
            car.origin()
        );
    }
    tally.hash = hasher.finish();
}

fn is_under_ground(track: &Track, point: Vec3) -> bool {
    track
        .cast(point, Vec3::y(), 0.2)
        .is_some_and(|hit| hit.surface == Some(Surface::Gravel))
}

/// Whether the straight way between two places of a sphere meets a face. A sphere that swerves
/// round an edge within one step cuts that corner, so a face's rim does not count.
fn passes_through(track: &Track, from: Vec3, to: Vec3) -> bool {
    let swerve = 0.25 * (to - from).norm();
    let offsets = [Vec3::x(), Vec3::y(), Vec3::z()]
        .into_iter()
        .flat_map(|axis| [axis * swerve, -axis * swerve]);
    track.crosses(from, to)
        && offsets
            .into_iter()
            .all(|offset| track.crosses(from + offset, to + offset))
}

fn abuse_many(seeds: std::ops::Range<u64>, ticks: u32) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        abuse(seed, ticks, &mut tally);
    }
    tally
}

#[test]
fn cars_stay_finite_above_ground_and_free() {
    let tally = abuse_many(0..6, 5000);
    assert!(tally.throws > 50, "{tally:?}");
    assert!(tally.rightings > 0, "{tally:?}");
    assert!(tally.wedgings > 0, "{tally:?}");
}

/// The hash is the same in debug and release builds, and on every machine.
#[test]
fn the_same_inputs_give_the_same_bits() {
    assert_eq!(abuse_many(100..103, 2000).hash, 2_515_638_129_839_733_393);
}

#[test]
#[ignore = "a million ticks: run it with --release -- --ignored --nocapture"]
fn cars_stay_finite_above_ground_and_free_for_a_million_ticks() {
    println!("{:?}", abuse_many(1000..1100, 10_000));
}

#[test]
fn a_tick_allocates_nothing() {
    let mut dice = Dice(Rand32::new(7));
    let track = yard(&mut dice);
    let [mut car, mut other] = [CarModel::Hummer, CarModel::Buggy]
        .map(|model| Car::new(CarParams::stock(model), Role::Player));
    let allocations = allocation_counter::measure(|| {
        car.place(&track, Placement::default());
        other.place(&track, Placement::new(Vec3::z(), 3.0));
        for _ in 0..50 {
            let input = dice.input();
            for _ in 0..30 {
                car.step(&track, &input, TICK);
                other.follow(&track, &other.snapshot(), TICK);
                car.meet(&mut other);
                car.recover(&track, TICK);
                car = car.clone();
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
}
