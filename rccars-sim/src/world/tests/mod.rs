//! Small installs with one or two objects, and a car that the test moves by hand.

mod animals;
mod gunfire;
mod loading;
mod people;
mod props;
mod traffic;

use rccars_formats::catalog::CarModel;
use rccars_formats::recording::{FlightKey, FlightPath, RoadKey, RoadPath, Step, Walk};
use rccars_formats::scene::{
    Instance, Mesh, Node, Role as Layer, Scene, Sequence, Texture, Transform, Volume,
};
use rccars_formats::slider::Sliders;
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::{Car, CarParams, Placement, Role, Track, TrackBuilder, Vec3};

use super::*;
use crate::clock::{seconds_in, ticks_in};

/// A box of `size` around the node's origin, of which one triangle is drawn.
fn part(name: &str, size: [f32; 3], at: [f32; 3]) -> Node {
    let [x, y, z] = size.map(|side| side / 2.0);
    let mut mesh = Mesh::new(
        vec![[-x, -y, -z], [x, -y, z], [x, y, -z]],
        Vec::new(),
        Vec::new(),
    );
    mesh.add_triangle([0, 1, 2], &[(Layer::BASE, 0, [[0.0; 2]; 3])]);
    Node::mesh(name, mesh).at(Transform::at(at))
}

fn script(section: &str, keys: &str) -> Node {
    Node::script("", format!("Section Keys \"{section}\"\n{keys}\nEnd\n"))
}

fn model(name: &str, textures: &[&str], root: Node) -> Node {
    let textures = (0..)
        .zip(textures)
        .map(|(id, name)| Node::texture(*name, id, Texture::default()));
    Node::model(name)
        .with_children(textures)
        .with_child(root)
        .finished()
}

fn character(name: &str, texture: &str, bones: &[&str], sequences: &[(&str, u32)]) -> Node {
    let bones = bones.iter().map(|bone| {
        Node::group(*bone).at(Transform::at([
            0.0,
            if *bone == "LHANDeff" { 1.0 } else { 0.1 },
            0.2,
        ]))
    });
    let sequences = (0..)
        .zip(sequences)
        .map(|(id, &(name, frames))| Node::sequence(name, id, Sequence::new(frames, 30)));
    model(
        name,
        &[texture],
        part("body", [0.3; 3], [0.0; 3]).with_children(bones),
    )
    .with_children(sequences)
}

fn prop(name: &str, size: f32, keys: &str) -> Node {
    let root =
        part(name, [size; 3], [3.88, 0.1, -3.84]).with_child(part("copy_LOD1", [9.0; 3], [0.0; 3]));
    model(name, &["paint"], root).with_child(script("Geom", keys))
}

/// With wheels 0.97 m high at x = ±1 and z = ±1.6, and a root that is moved and turned.
fn vehicle(name: &str, proxy: &str, wheels: &[&str], parts: &[&str]) -> Node {
    let wheels = wheels.iter().enumerate().map(|(index, wheel)| {
        let at = [[1.0, -1.0][index % 2], 0.485, [1.6, -1.6][index / 2 % 2]];
        Node::group(*wheel).at(Transform::at(at)).with_children(
            ["body", "tyre"].map(|end| part(&format!("{wheel}_{end}"), [0.97; 3], [0.0; 3])),
        )
    });
    let parts = parts.iter().map(|name| {
        Node::group(*name)
            .at(Transform::at([0.0, 2.0, 0.0]))
            .with_child(part("tip", [0.2; 3], [0.0, 0.0, 2.0]))
    });
    let proxy =
        part(proxy, [2.0; 3], [0.0; 3]).with_child(part("inside_proxy", [1.0; 3], [0.0; 3]));
    let root = Node::group("root").at(Transform::at([7.0, 1.0, 0.0]).facing(-90.0));
    model(
        name,
        &["trailer_txt", "trailer_txt_01", "treiler_box"],
        root.with_child(proxy)
            .with_children(wheels)
            .with_children(parts),
    )
}

/// The four scenes of models. There are no settings, so all have the retail values.
fn files() -> MemorySource {
    let person = |name| {
        character(
            name,
            "man_1new",
            &["LHANDeff"],
            &[
                ("Stand", 30),
                ("Walk", 30),
                ("Pendal", 90),
                ("Brosok", 141),
                ("Hurt", 135),
            ],
        )
    };
    let lamps = ["fara01_body", "fara02_body"];
    let scenes = [
        ("Car", vec![]),
        (
            "stone",
            vec![
                prop("Ball", 0.24, "type(int) = 1"),
                prop("Conus", 0.3, "type(int) = 3 // cone"),
                prop(
                    "Can",
                    0.24,
                    "End\nSection Keys \"Params\"\nmass(float) = 0.1",
                ),
                prop(
                    "Klubok",
                    0.9,
                    "End\nSection Keys \"ExtForces\"\nfWindBlow(int) = 1",
                ),
            ],
        ),
        (
            "people",
            vec![
                person("Man"),
                person("RepairMan"),
                character("Woman", "woman", &[], &[("Stand", 30)]),
                character(
                    "Guard",
                    "military_man_1",
                    &[],
                    &[("stand", 30), ("kick", 90), ("shoot", 45)],
                ),
            ],
        ),
        (
            "AIChars",
            vec![
                character(
                    "Seagull",
                    "gull",
                    &[],
                    &[
                        ("look_around", 30),
                        ("walk", 30),
                        ("flight", 30),
                        ("start_flight", 9),
                    ],
                ),
                character("Crab", "crab", &[], &[("WALK", 30), ("HIT", 30)]),
                character(
                    "Spider",
                    "spider",
                    &[],
                    &[("run", 30), ("runQuick", 30), ("hide", 15)],
                ),
                character(
                    "Dog",
                    "dog",
                    &["LHAND1", "RHAND1", "LFOOT2", "RFOOT2", "HEAD"],
                    &[("stand", 30), ("run", 30), ("attack", 30)],
                ),
                character("Vulture", "vulture", &[], &[]),
                character("Unicorn", "horn", &[], &[]),
            ],
        ),
        (
            "Roadcar",
            vec![
                vehicle(
                    "Truck",
                    "cube1",
                    &["cube2", "cube5", "cube3", "cube4"],
                    &lamps,
                ),
                vehicle("Trailer", "cube1", &["cube2", "cube5", "cube3"], &lamps),
                vehicle(
                    "Hammer",
                    "Box00",
                    &["Box01", "Box02", "Box03", "Box04"],
                    &lamps,
                ),
                vehicle(
                    "Btr",
                    "cube1",
                    &[
                        "cyl1_3", "cyl1_1", "cyl1_2", "cyl1", "cyl2", "cyl3", "cyl4", "cyl5",
                    ],
                    &["Cylinder02_1"],
                ),
            ],
        ),
    ];
    let mut files = MemorySource::new();
    for (name, models) in scenes {
        files
            .insert(
                &format!("RCCarsDB/{name}.sb"),
                Scene::new(models).to_bytes(),
            )
            .unwrap();
    }
    files
}

/// With a walk called `name` along +Z at 1 m/s, in one `state`.
fn with_walk(files: MemorySource, name: &str, state: f32) -> MemorySource {
    let steps = (0..100u8).map(f32::from).map(|time| Step {
        time,
        position: [0.0, 0.0, time],
        facing: [0.0, 0.0, 1.0],
        state,
    });
    files
        .with(
            &format!("Profiles/{name}.dat"),
            Walk::new(steps.collect()).to_bytes().unwrap(),
        )
        .unwrap()
}

/// With two flights of 10 s along +X, 20 and 30 m up.
fn with_flights(files: MemorySource) -> MemorySource {
    (1..=2u8).fold(files, |files, number| {
        let key = |time: f32| FlightKey {
            time,
            position: [time, 10.0 + 10.0 * f32::from(number), 0.0],
            forward: [1.0, 0.0, 0.0],
            up: [0.0, 1.0, 0.0],
        };
        files
            .with(
                &format!("Profiles/vlt_beach_1_{number}.gpf"),
                FlightPath::new(vec![key(0.0), key(10.0)])
                    .to_bytes()
                    .unwrap(),
            )
            .unwrap()
    })
}

/// A road car at the origin, facing +Z.
const STANDING: RoadKey = RoadKey {
    time: 0.0,
    position: [0.0, 0.75, 0.0],
    direction: [0.0, 0.0, 1.0],
    steering: 0.0,
    tilt: 0.0,
};

/// With traffic that goes from `first` for 60 s at `speed` along +Z, whichever path it takes.
fn with_road(
    files: MemorySource,
    settings: &[(&str, i32)],
    first: RoadKey,
    speed: f32,
) -> MemorySource {
    let last = RoadKey {
        time: 60.0,
        position: (Vec3::from(first.position) + Vec3::z() * 60.0 * speed).into(),
        ..first
    };
    let path = RoadPath::new(vec![first, RoadKey { time: -3.7, ..last }, last])
        .to_bytes()
        .unwrap();
    let settings = settings
        .iter()
        .copied()
        .collect::<Sliders>()
        .to_text()
        .unwrap();
    let files = files.with("Settings/rdc_beach_1.ini", settings).unwrap();
    ["forw", "back"].iter().fold(files, |files, way| {
        files
            .with(&format!("Profiles/rdc_beach_1_{way}.gpf"), path.clone())
            .unwrap()
    })
}

fn instance(model: &str, at: [f32; 3]) -> Node {
    Node::instance(model, Instance::new(model, ""), Transform::at(at))
}

/// A cube that reaches this far from the origin.
fn volume(name: &str, reach: f32) -> Node {
    Node::volume(
        name,
        Volume::prism(
            -reach,
            reach,
            &[
                [-reach, -reach],
                [reach, -reach],
                [reach, reach],
                [-reach, reach],
            ],
        ),
    )
}

fn marker(name: &str, at: [f32; 3]) -> Node {
    Node::marker(name, Transform::at(at))
}

fn guard() -> Node {
    instance("Guard", [0.0; 3]).with_children([
        volume("visibilityVolume", 30.0),
        volume("guardVolume", 10.0),
    ])
}

fn floor() -> TrackBuilder {
    TrackBuilder::new().plane(300.0, None)
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[track_caller]
fn assert_at(point: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(
        (point - Vec3::from(expected)).amax() <= tolerance,
        "{point:?} is not {expected:?}"
    );
}

/// A world whose cars have no physics: they stay where they are put, whatever their velocity.
#[derive(Clone)]
struct Yard {
    track: Arc<Track>,
    world: World,
    /// A player, far off at first, and any others.
    cars: Vec<Car>,
    warnings: Vec<String>,
}

impl Yard {
    fn new(nodes: impl IntoIterator<Item = Node>) -> Self {
        Self::of(files(), floor(), nodes)
    }

    fn of(files: MemorySource, track: TrackBuilder, nodes: impl IntoIterator<Item = Node>) -> Self {
        let (track, mut warnings) = (Arc::new(track.build()), Warnings::new());
        let world = World::load(
            &Install::from_source(files),
            "beach_1",
            &Scene::new(nodes),
            &track,
            1,
            &mut warnings,
        );
        let warnings = warnings
            .iter()
            .filter(|warning| !warning.contains("Settings/"))
            .map(String::from)
            .collect();
        let mut yard = Self {
            track,
            world,
            cars: Vec::new(),
            warnings,
        };
        yard.add_car(CarModel::Overkill, Role::Player, [200.0, 0.0, 0.0]);
        yard
    }

    fn add_car(&mut self, model: CarModel, role: Role, at: [f32; 3]) {
        self.cars.push(Car::new(CarParams::stock(model), role));
        self.put_car(self.cars.len() - 1, at, [0.0; 3]);
    }

    /// Puts the player's origin `at` a point, facing +Z.
    fn put(&mut self, at: impl Into<Vec3>, velocity: [f32; 3]) -> &mut Self {
        self.put_car(0, at, velocity)
    }

    fn put_car(&mut self, car: usize, at: impl Into<Vec3>, velocity: [f32; 3]) -> &mut Self {
        let car = &mut self.cars[car];
        car.place(&self.track, Placement::default());
        let mut state = *car.body().state();
        state.position += at.into() - car.origin();
        state.velocity = velocity.into();
        car.set_body_state(state);
        self
    }

    fn step(&mut self) -> &[WorldEvent] {
        let mut visitors: arrayvec::ArrayVec<_, 4> =
            self.cars.iter_mut().map(Visitor::new).collect();
        self.world.step(&self.track, &mut visitors, true);
        self.world.events()
    }

    /// The events of so many seconds, each with its time from the first tick.
    fn run(&mut self, seconds: f32) -> Vec<(f32, WorldEvent)> {
        let tick = |tick| {
            self.step()
                .iter()
                .map(|&event| (seconds_in(tick), event))
                .collect::<Vec<_>>()
        };
        (0..ticks_in(seconds)).flat_map(tick).collect()
    }

    fn times_of(&mut self, seconds: f32, is_wanted: impl Fn(&WorldEvent) -> bool) -> Vec<f32> {
        self.run(seconds)
            .into_iter()
            .filter(|(_, event)| is_wanted(event))
            .map(|(time, _)| time)
            .collect()
    }

    /// The first object.
    fn figure(&self) -> &Figure {
        self.world.figures().next().unwrap()
    }

    fn sequence(&self) -> &str {
        self.figure().sequence().unwrap().0
    }

    /// The velocity of the first object during the next tick.
    fn velocity(&mut self) -> Vec3 {
        let before = self.figure().position();
        self.step();
        (self.figure().position() - before) / crate::TICK
    }
}
