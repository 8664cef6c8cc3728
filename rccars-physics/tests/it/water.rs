//! Loading a track: its ground, water, waves and reset volumes.

use rccars_formats::scene::{GridShape, Node, Scene, Texture, Volume};
use rccars_formats::slider::{Slider, Sliders};
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::track::WaterKind;
use rccars_physics::{Surface, Track, Vec3};

use crate::fixture::{assert_near, mesh};

const SAND: u32 = 0;
const SEA: u32 = 1;

/// Level rectangles, each `[x0, z0, x1, z1]`.
fn sheet(name: &str, texture: u32, y: f32, rectangles: &[[f32; 4]]) -> Node {
    let halves = |&[x0, z0, x1, z1]: &[f32; 4]| {
        [
            [[x0, y, z0], [x0, y, z1], [x1, y, z1]],
            [[x0, y, z0], [x1, y, z1], [x1, y, z0]],
        ]
    };
    Node::mesh(
        name,
        mesh(
            &rectangles.iter().flat_map(halves).collect::<Vec<_>>(),
            texture,
        ),
    )
}

fn scene(meshes: Vec<Node>, others: Vec<Node>) -> Scene {
    let ground = sheet("ground", SAND, -2.0, &[[-20.0, -50.0, 20.0, 20.0]]);
    let mut model = Node::model("beach_1")
        .with_child(Node::texture("sand", SAND, Texture::default()).with_surface(Surface::Sand))
        .with_child(Node::texture("sea", SEA, Texture::default()))
        .with_child(Node::group("root").with_child(ground).with_children(meshes))
        .with_children(others)
        .finished();
    model
        .build_collision(GridShape::Fitted([8.0; 3]), |_, _| true)
        .unwrap();
    Scene::new([model])
}

fn load(scene: &Scene) -> (Track, Warnings) {
    let keys = [
        ("offset", 13),
        ("magnetOffset", 50),
        ("magnetRadius", 51),
        ("amp", 16),
        ("angle", 6),
        ("speed", 206),
        ("period", 6),
        ("amp2", 25),
        ("period2", 18),
        ("length2", 161),
        ("posX", 453),
        ("posZ", 503),
    ];
    let sliders: Sliders = keys
        .into_iter()
        .map(|(key, raw)| (key, Slider::new(0, 1000, raw)))
        .collect();
    let files = MemorySource::new()
        .with(
            "Settings/WLOD_beach_1_more1.ini",
            sliders.to_text().unwrap(),
        )
        .unwrap();
    let mut warnings = Warnings::new();
    (
        Track::load(
            &Install::from_source(files),
            "beach_1",
            scene,
            &mut warnings,
        )
        .unwrap(),
        warnings,
    )
}

/// A sea of 10 by 10 m round the origin, in two tiles that meet in a T-junction.
fn sea(name: &str) -> Node {
    let west = [
        sheet("tile_LOD1", SEA, 0.0, &[[-5.0, -5.0, 0.0, 5.0]]),
        sheet("tile_LOD2", SEA, 0.0, &[[-5.0, -5.0, 0.0, 5.0]]),
    ];
    let east = sheet(
        "tile_LOD1",
        SEA,
        0.0,
        &[[0.0, -5.0, 5.0, 1.0], [0.0, 1.0, 5.0, 5.0]],
    );
    Node::group(name)
        .with_child(Node::group("west").with_children(west))
        .with_child(Node::group("east").with_child(east))
}

#[test]
fn the_sea_lies_at_its_offset_and_carries_its_waves() {
    let (track, warnings) = load(&scene(vec![sea("more1")], vec![]));
    assert!(warnings.is_empty());
    let water = track.water_at(Vec3::y() * -0.8, 0.5).unwrap();
    assert_eq!(water.kind, WaterKind::Sea(0));
    assert_near(water.level, -0.37, 1e-6);
    assert_eq!(track.water_at(Vec3::y() * 0.2, 0.5), None);

    assert_near(
        track.wave_level(Vec3::zeros(), 1.0, 0.0).unwrap(),
        -0.5373,
        0.001,
    );
    assert_near(
        track.wave_level(Vec3::zeros(), 1.0, 1.0).unwrap(),
        -0.3057,
        0.001,
    );
    let waves = track.main_sea().unwrap().waves();
    assert_near(waves.rise([-8.0, -41.0], 9.0, 2.5) - 0.37, -0.4922, 0.001);
    assert_near(waves.rise([0.0, 0.0], 1.275, 0.0) - 0.37, -0.4536, 0.001);
    assert_eq!(waves.rise([0.0, 0.0], 0.0, 7.0), 0.0);
}

#[test]
fn seams_are_no_shore_and_neither_is_anything_outside_the_water_box() {
    let (track, _) = load(&scene(vec![sea("more1")], vec![]));
    assert_near(track.seas()[0].shore_distance([0.0, 0.0], 9.0), 5.0, 1e-5);
    assert_near(track.seas()[0].shore_distance([4.0, 1.0], 9.0), 1.0, 1e-5);

    let west = Volume::prism(
        -1.0,
        1.0,
        &[[-9.0, -9.0], [0.0, -9.0], [0.0, 9.0], [-9.0, 9.0]],
    );
    let (track, _) = load(&scene(
        vec![sea("more1")],
        vec![Node::volume("water_box", west)],
    ));
    assert_eq!(
        [[-5.0, 0.0], [5.0, 0.0]].map(|place| track.seas()[0].shore_distance(place, 9.0)),
        [0.0, 9.0]
    );
}

#[test]
fn a_sea_without_settings_lies_still_and_says_so() {
    let (track, warnings) = load(&scene(vec![sea("more2")], vec![]));
    assert_eq!(track.wave_level(Vec3::y() * 0.1, 1.0, 3.0), Some(0.0));
    assert!(warnings.iter().next().unwrap().contains("WaterLOD.ini"));
}

#[test]
fn names_decide_what_is_solid_and_what_is_wet() {
    for (name, texture, is_solid, kind) in [
        ("NOSHDW_LM0_wtr_fall1", SEA, false, None),
        ("pool3", SAND, false, Some(WaterKind::Pool)),
        ("LM0_stream", SEA, false, Some(WaterKind::Stream)),
        ("puddle", SEA, false, Some(WaterKind::Pool)),
        ("coast1", SEA, true, None),
        ("Pool_table", SAND, true, None),
    ] {
        let (track, _) = load(&scene(
            vec![sheet(name, texture, 0.25, &[[-1.0, -1.0, 1.0, 1.0]])],
            vec![],
        ));
        let ground = track.ground_under(Vec3::zeros()).unwrap();
        assert_eq!(ground.point.y, if is_solid { 0.25 } else { -2.0 }, "{name}");
        assert_eq!(
            track
                .water_over(Vec3::zeros())
                .map(|water| (water.kind, water.level)),
            kind.map(|kind| (kind, 0.25)),
            "{name}"
        );
    }
}

#[test]
fn a_hit_knows_its_surface_and_its_face() {
    let (track, _) = load(&scene(vec![], vec![]));
    let hit = track.ground_under(Vec3::new(15.0, 0.0, -40.0)).unwrap();
    assert_eq!(
        (
            hit.surface,
            track
                .source(hit.triangle)
                .map(|source| [source.mesh(), source.face()])
        ),
        (Some(Surface::Sand), Some([1, 1]))
    );
}

#[test]
fn the_first_sixteen_reset_volumes_count_with_their_delays() {
    let volume = |index| Node::volume(format!("car_reset_volume_{index}"), Volume::default());
    let slow = volume(0).with_child(Node::script(
        "s",
        "Section Keys \"Params\"\nFilterTime(int) = 3000\nEnd",
    ));
    let others = [Node::volume("car_shortcut", Volume::default()), slow]
        .into_iter()
        .chain((1..20).map(volume));
    let (track, warnings) = load(&scene(vec![], others.collect()));
    assert!(
        warnings
            .iter()
            .any(|text| text.contains("`car_reset_volume_16`"))
    );
    let volumes = track.reset_volumes();
    assert_eq!(
        (volumes.len(), volumes[0].delay, volumes[1].delay),
        (16, 3.0, 0.01)
    );
}

#[test]
fn a_scene_without_a_grid_is_no_track() {
    let nothing = Install::from_source(MemorySource::new());
    let error =
        Track::load(&nothing, "stone", &Scene::default(), &mut Warnings::new()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "RCCarsDB/stone.sb: not a track: it has no collision grid (COLL)"
    );
}
