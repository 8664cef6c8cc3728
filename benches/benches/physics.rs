//! A car's tick beside rapier's ray-cast vehicle, and track queries beside parry's triangle mesh.
//!
//! All run on the retail-sized track.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use oorandom::Rand32;
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::TriMesh;
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::math::Vector;
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, SharedShape,
};
use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_physics::{
    Car, CarParams, Input, Placement, Role, Steering, Track, TrackBuilder, UP, Vec3,
};
use rccars_sim::Assets;

const TICK: f32 = 1.0 / 60.0;

/// Steers a vehicle round the route, and puts it back on it when it gets nowhere.
struct Pilot {
    route: Vec<Vec3>,
    target: usize,
    ticks_on_leg: u32,
}

impl Pilot {
    /// The share of full lock to steer with.
    fn steer(&mut self, position: Vec3, left: Vec3) -> f32 {
        let way = self.route[self.target] - position;
        self.ticks_on_leg += 1;
        if way.xz().norm() < 2.0 {
            self.next_leg();
        }
        (3.0 * way.dot(&left) / way.norm()).clamp(-1.0, 1.0)
    }

    /// Where to put a vehicle that has yet to start, or is lost.
    fn rescue(&mut self) -> Option<Placement> {
        (self.ticks_on_leg > 240).then(|| {
            let position = self.route[self.target];
            self.next_leg();
            Placement::facing(position, self.route[self.target] - position)
        })
    }

    fn next_leg(&mut self) {
        self.target = (self.target + 1) % self.route.len();
        self.ticks_on_leg = 0;
    }
}

struct Course {
    assets: Assets,
    route: Vec<Vec3>,
}

impl Course {
    fn load() -> Self {
        let install = rccars_demo::retail_sized(1);
        let assets = Assets::load(&install, install.tracks()[0].name(), &mut Warnings::new())
            .expect("a track");
        let route = assets
            .route()
            .expect("a route")
            .points()
            .iter()
            .map(|point| point.position)
            .collect();
        Self { assets, route }
    }

    fn pilot(&self) -> Pilot {
        Pilot {
            route: self.route.clone(),
            target: 0,
            ticks_on_leg: u32::MAX,
        }
    }

    /// The solid faces, each replaced by those that `split` makes of it.
    fn rebuilt(&self, split: impl Fn([Vec3; 3]) -> Vec<[Vec3; 3]>) -> Track {
        let faces = self.assets.track().triangles().iter().flat_map(|face| {
            split(face.corners)
                .into_iter()
                .map(|corners| (corners, face.surface))
        });
        faces
            .fold(TrackBuilder::new(), |track, (corners, surface)| {
                track.triangle(corners, surface)
            })
            .build()
    }

    /// Ten copies side by side.
    fn ten_times_larger(&self) -> Track {
        let size = self.assets.track().bounds().size() * 1.5;
        let offset = |copy: u8| {
            Vec3::new(
                f32::from(copy % 3) * size.x,
                0.0,
                f32::from(copy / 3) * size.z,
            )
        };
        self.rebuilt(|corners| {
            (0..10)
                .map(|copy| corners.map(|corner| corner + offset(copy)))
                .collect()
        })
    }

    /// The same ground, with every triangle cut into nine.
    fn nine_times_finer(&self) -> Track {
        self.rebuilt(|[a, b, c]| {
            let at = |i: u8, j: u8| {
                (a * f32::from(3 - i - j) + b * f32::from(i) + c * f32::from(j)) / 3.0
            };
            let cells = |size: u8| (0..size).flat_map(move |i| (0..size - i).map(move |j| (i, j)));
            let upright = cells(3).map(|(i, j)| [at(i, j), at(i + 1, j), at(i, j + 1)]);
            upright
                .chain(cells(2).map(|(i, j)| [at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]))
                .collect()
        })
    }

    fn mesh(&self) -> TriMesh {
        let triangles = self.assets.track().triangles();
        let vertices = triangles
            .iter()
            .flat_map(|triangle| triangle.corners.map(Vector::from))
            .collect();
        let indices = (0..triangles.len() as u32)
            .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
            .collect();
        TriMesh::new(vertices, indices).expect("a track has triangles")
    }
}

fn our_tick(track: &Track, model: CarModel, mut pilot: Pilot) -> impl FnMut() -> f32 {
    let mut car = Car::new(CarParams::stock(model), Role::Player);
    move || {
        if let Some(placement) = pilot.rescue() {
            car.place(track, placement);
        }
        let steer = Steering::Proportional(pilot.steer(car.origin(), car.body().left()));
        black_box(car.step(track, &Input::FORWARD.steered(steer), TICK));
        black_box(car.recover(track, TICK));
        car.forward_speed()
    }
}

/// A box on one ray for each of the model's wheels, with a toy car's weight and springs. It takes one step a tick.
fn rapier_tick(course: &Course, model: CarModel) -> impl FnMut() -> f32 {
    let mut pilot = course.pilot();
    let params = CarParams::stock(model);
    let mut world = PhysicsWorld::new();
    world.insert(
        RigidBodyBuilder::fixed(),
        ColliderBuilder::new(SharedShape::new(course.mesh())),
    );
    let (chassis, _) = world.insert(
        RigidBodyBuilder::dynamic().can_sleep(false),
        ColliderBuilder::cuboid(0.17, 0.04, 0.24).mass(1.0),
    );
    let mut vehicle = DynamicRayCastVehicleController::new(chassis);
    vehicle.index_forward_axis = 2;
    let tuning = WheelTuning {
        suspension_stiffness: 60.0,
        suspension_compression: 3.0,
        suspension_damping: 3.0,
        friction_slip: 1.0,
        ..WheelTuning::default()
    };
    for wheel in &params.wheels {
        vehicle.add_wheel(
            Vector::new(wheel.hub.x, 0.0, wheel.hub.z),
            -Vector::Y,
            -Vector::X,
            0.1,
            wheel.radius,
            &tuning,
        );
    }
    move || {
        let body = &mut world.bodies[chassis];
        if let Some(placement) = pilot.rescue() {
            let ground = course
                .assets
                .track()
                .ground_under(placement.position)
                .map_or(placement.position, |hit| hit.point);
            body.set_translation((ground + UP * 0.2).into(), true);
            body.set_rotation(placement.rotation().into(), true);
            body.set_linvel(Vector::ZERO, true);
            body.set_angvel(Vector::ZERO, true);
        }
        let steer = pilot.steer(
            body.translation().into(),
            (*body.rotation() * Vector::X).into(),
        );
        let driven_wheels = params.wheels.len() - 2;
        let force = (driven_wheels as f32).recip()
            * params
                .engine
                .acceleration
                .sample(body.linvel().length() * rccars_physics::KMH);
        for (index, wheel) in vehicle.wheels_mut().iter_mut().enumerate() {
            (wheel.steering, wheel.engine_force) = if index < 2 {
                (steer * params.steering_lock, 0.0)
            } else {
                (0.0, force)
            };
        }
        let filter = QueryFilter::default().exclude_rigid_body(chassis);
        let queries = world.broad_phase.as_query_pipeline_mut(
            world.narrow_phase.query_dispatcher(),
            &mut world.bodies,
            &mut world.colliders,
            filter,
        );
        vehicle.update_vehicle(TICK, queries);
        world.step();
        let body = &world.bodies[chassis];
        body.linvel().dot(*body.rotation() * Vector::Z)
    }
}

fn ticks(criterion: &mut Criterion, course: &Course) {
    let track = course.assets.track();
    let larger = course.ten_times_larger();
    let finer = course.nine_times_finer();
    let mut group = criterion.benchmark_group("car tick");
    // A tick returns the forward speed, to show that what is timed is a vehicle under way.
    let mut measure = |name: &str, tick: &mut dyn FnMut() -> f32| {
        let mean_speed = (0..3600).map(|_| tick()).sum::<f32>() / 3600.0;
        println!("{name} averages {mean_speed:.1} m/s");
        assert!(mean_speed > 3.0, "{name} is not under way");
        group.bench_function(name, |bencher| bencher.iter(&mut *tick));
    };
    for (name, track, model) in [
        ("Overkill", track, CarModel::Overkill),
        ("Buggy", track, CarModel::Buggy),
        ("Hummer", track, CarModel::Hummer),
        (
            "Overkill, track 10 times larger",
            &larger,
            CarModel::Overkill,
        ),
        ("Overkill, ground 9 times finer", &finer, CarModel::Overkill),
    ] {
        measure(name, &mut our_tick(track, model, course.pilot()));
    }
    for (name, model) in [
        ("rapier ray-cast vehicle, 4 wheels", CarModel::Overkill),
        ("rapier ray-cast vehicle, 6 wheels", CarModel::Hummer),
    ] {
        measure(name, &mut rapier_tick(course, model));
    }
}

/// Points a wheel's height above the ground along the route, each with a random direction.
fn probes(course: &Course) -> Vec<(Vec3, Vec3)> {
    let mut random = Rand32::new(1);
    let mut vector = || Vec3::from_fn(|_, _| 2.0 * random.rand_float() - 1.0);
    let probe = |point: &Vec3| {
        let spread = vector().component_mul(&Vec3::new(3.0, 0.0, 3.0));
        Some((
            course.assets.track().ground_under(point + spread)?.point + UP * 0.07,
            vector().normalize(),
        ))
    };
    course
        .route
        .iter()
        .cycle()
        .take(4096)
        .filter_map(probe)
        .collect()
}

fn queries(criterion: &mut Criterion, course: &Course) {
    let track = course.assets.track();
    let mesh = course.mesh();
    let probes = probes(course);
    let mut compare =
        |name: &str, ours: &dyn Fn(Vec3, Vec3) -> bool, parry: &dyn Fn(Vec3, Vec3) -> bool| {
            let differences = probes
                .iter()
                .filter(|&&(point, way)| ours(point, way) != parry(point, way))
                .count();
            assert!(
                differences * 200 < probes.len(),
                "{name}: the two answer different questions"
            );
            let mut group = criterion.benchmark_group(name);
            for (library, query) in [("ours", ours), ("parry", parry)] {
                let mut probes = probes.iter().cycle();
                group.bench_function(library, |bencher| {
                    bencher.iter(|| probes.next().map(|&(point, way)| query(point, way)))
                });
            }
        };
    let parry_ray = |point: Vec3, way: Vec3, limit| {
        black_box(mesh.cast_local_ray_and_get_normal(
            &Ray::new(point.into(), way.into()),
            limit,
            false,
        ))
        .is_some()
    };
    compare(
        "ground ray",
        &|point, _| black_box(track.cast(point + UP, -UP, 2.0)).is_some(),
        &|point, _| parry_ray(point + UP, -UP, 2.0),
    );
    compare(
        "50 m ray",
        &|point, way| black_box(track.cast(point + UP, way, 50.0)).is_some(),
        &|point, way| parry_ray(point + UP, way, 50.0),
    );
    compare(
        "wheel sphere",
        &|point, _| black_box(track.nearest(point, 0.077)).is_some(),
        &|point, _| {
            black_box(mesh.project_local_point_with_max_dist(point.into(), false, 0.077)).is_some()
        },
    );
}

fn physics(criterion: &mut Criterion) {
    let course = Course::load();
    ticks(criterion, &course);
    queries(criterion, &course);
}

criterion_group!(benches, physics);
criterion_main!(benches);
