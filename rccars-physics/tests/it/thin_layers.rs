//! Tread strips and paint that a collision grid lists a few millimetres over the ground.

use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{GridShape, Mesh, Node, Scene, Texture};
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::{Car, Input, Placement, Role, Surface, Track, Vec3};

use crate::fixture::{TICK, assert_near, mesh, params};

const SAND: u32 = 0;
const TREAD: u32 = 1;
const PAINT: u32 = 2;
const HEIGHTS: [f32; 3] = [0.005, 0.012, 0.021];

/// A level rectangle at height `y`, from `z0` to `z1` and 46 m to either side.
fn band(name: &str, texture: u32, y: f32, [z0, z1]: [f32; 2]) -> Node {
    let [a, b, c, d] = [[-46.0, z0], [-46.0, z1], [46.0, z1], [46.0, z0]].map(|[x, z]| [x, y, z]);
    Node::mesh(name, mesh(&[[a, b, c], [a, c, d]], texture))
}

fn ground() -> Node {
    band("ground", SAND, 0.0, [-10.0, 90.0])
}

fn load(meshes: impl IntoIterator<Item = Node>) -> Track {
    let mut model = Node::model("beach_1")
        .with_child(Node::texture("sand", SAND, Texture::default()).with_surface(Surface::Sand))
        .with_child(Node::texture("wt_wetsand", TREAD, Texture::default()))
        .with_child(Node::texture("icon_sun", PAINT, Texture::default()))
        .with_child(Node::group("root").with_children(meshes))
        .finished();
    model
        .build_collision(GridShape::Fitted([16.0; 3]), |_, _| true)
        .unwrap();
    let install = Install::from_source(MemorySource::new());
    let scene = Scene::new([model]);
    Track::load(&install, "beach_1", &scene, &mut Warnings::new()).unwrap()
}

/// The greatest difference in velocity, in m/s, from the same run over plain ground. The cars
/// drive for five seconds at full throttle.
fn jolt(layers: &[Node]) -> f32 {
    let tracks = [load([ground()]), load([&[ground()], layers].concat())];
    let mut worst = 0.0_f32;
    for model in CarModel::ALL {
        let mut cars = tracks.each_ref().map(|track| {
            let mut car = Car::new(params(model), Role::Player);
            car.place(track, Placement::default());
            car.settle(track);
            car
        });
        for _ in 0..300 {
            for (car, track) in cars.iter_mut().zip(&tracks) {
                car.step(track, &Input::FORWARD, TICK);
            }
            worst = worst.max((cars[0].body().velocity() - cars[1].body().velocity()).norm());
        }
        assert!(cars[0].origin().z > 16.0, "the run crosses every band");
    }
    worst
}

/// Bands that a car meets slowly, and at speed.
fn bands(name: &str, texture: u32, height: f32, flags: u32) -> [Node; 3] {
    [1.0, 6.0, 14.0].map(|z| band(name, texture, height, [z, z + 1.5]).with_flags(flags))
}

#[test]
fn strips_and_paint_cause_no_jolt_where_a_board_as_thin_does() {
    for height in HEIGHTS {
        assert_eq!(jolt(&bands("treads", TREAD, height, Mesh::MULTIPLY)), 0.0);
        assert_eq!(jolt(&bands("NOSHDW_ACP2", TREAD, height, 0)), 0.0);
        assert_eq!(jolt(&bands("arrow", PAINT, height, 0)), 0.0);
        let board = jolt(&bands("board", SAND, height, 0));
        println!("a board {height} m high: {board:.2} m/s");
        assert!(board > 0.02, "{height} m: {board} m/s");
    }
}

#[test]
fn a_sheet_under_the_ground_causes_no_jolt_and_carries_a_car_beyond_it() {
    for depth in HEIGHTS.into_iter().chain([1.38]) {
        let sheet = band("sheet", SAND, -depth, [-100.0, 124.0]);
        assert_eq!(jolt(std::slice::from_ref(&sheet)), 0.0);
        let track = load([ground(), sheet]);
        for (z, height) in [(0.0, 0.0), (100.0, -depth)] {
            let hit = track.ground_under(Vec3::new(1.0, 0.0, z)).unwrap();
            assert_near(hit.point.y, height, 1e-4);
        }
    }
}

#[test]
fn paint_without_ground_under_it_stays_solid() {
    let track = load([ground(), band("bridge", PAINT, 0.01, [89.0, 99.0])]);
    let hit = track.ground_under(Vec3::new(1.0, 0.0, 95.0)).unwrap();
    assert_near(hit.point.y, 0.01, 1e-4);
    assert_eq!(track.source(hit.triangle).unwrap().mesh(), 2);
}
