use rccars_formats::scene::{Node, Transform};

use super::breakers::{BreakerSettings, next_crest};
use super::sheets::Tide;
use super::*;
use crate::draw::{Geometry, Level, Pass, Quality, Sea, SeaCorner};
use crate::fixture::{Files, assert_near, drawn, onlooker, square, track_scene};

const SEA: u32 = 1;

/// The sea of the original's first beach.
const BEACH: &[(&str, i32)] = &[
    ("amp", 16),
    ("amp2", 25),
    ("angle", 6),
    ("speed", 206),
    ("period", 6),
    ("period2", 18),
    ("length2", 161),
    ("posX", 453),
    ("posZ", 503),
    ("offset", 13),
    ("magnetRadius", 51),
    ("alphaRadius", 30),
    ("distAlphaClampMax", 8),
    ("alphaEnvMap", 16),
    ("texRadMax", 3),
    ("texSpeedMin", 13),
    ("texSpeedMax", 28),
];

fn load(meshes: impl IntoIterator<Item = Node>, markers: &[(&str, [f32; 3])]) -> (Water, Track) {
    let markers = markers
        .iter()
        .map(|&(name, at)| Node::marker(name, Transform::at(at)));
    let scene = track_scene(
        &["sand", "sea"],
        meshes
            .into_iter()
            .chain([square("ground", 0, [-2.0, -2.0], 4.0)]),
        markers,
    );
    Files::effects()
        .sliders("WLOD_track_more1", BEACH)
        .pictures(&["sand", "sea"])
        .load(|loader| {
            let track = Track::load(loader.install, "track", &scene, loader.warnings).unwrap();
            (
                Water::load("track", &scene, &scene.meshes(), &track, loader),
                track,
            )
        })
}

fn sea(tiles: impl IntoIterator<Item = Node>) -> Node {
    Node::group("more1")
        .with_material_flags(rccars_formats::scene::Mesh::ENVIRONMENT_MAP)
        .with_children(tiles)
}

fn view_of(water: &Water, time: f32, scene: Level) -> View {
    drawn(|view, context| {
        water.draw(
            view,
            &ViewContext {
                time,
                quality: Quality {
                    scene,
                    ..context.quality
                },
                ..*context
            },
            Vec3::x(),
        )
    })
}

fn sea_in(view: &View) -> Sea {
    let Geometry::Sea { sea, .. } = view.draws()[0].geometry else {
        panic!("the sea should be drawn first")
    };
    sea
}

/// The triangles of the first sea that `view` may show.
fn sea_triangles(view: &View) -> Vec<[SeaCorner; 3]> {
    let Geometry::Sea { mesh, sea, .. } = &view.draws()[0].geometry else {
        panic!("the sea should be drawn first")
    };
    let blocks = mesh.blocks_in(&view.frustum(), sea.wave_height());
    blocks
        .flat_map(|(corners, triangles)| {
            triangles
                .iter()
                .map(|triangle| triangle.map(|index| corners[usize::from(index)]))
        })
        .collect()
}

#[test]
fn the_drawn_sea_has_the_waves_that_the_camera_keeps_above() {
    let (water, _) = load([sea([square("tile", SEA, [-5.0, 0.0], 10.0)])], &[]);
    for (place, time, height) in [
        ([0.0, 0.0], 0.0, -0.5373),
        ([0.0, 0.0], 1.0, -0.3057),
        ([-8.0, -41.0], 2.5, -0.4922),
    ] {
        let view = view_of(&water, time, Level::High);
        let sea = sea_in(&view);
        let [x, z] = place;
        let swell = sea.swell_amplitude
            * (0.75 * (sea.swell_vector[0] * x + sea.swell_vector[1] * z + sea.swell_phase).sin()
                + 0.25);
        let rings = sea.ring_amplitude
            * ((x - sea.ring_centre[0]).hypot(z - sea.ring_centre[1]) / sea.ring_length
                + sea.ring_phase)
                .sin();
        assert_near(
            sea_triangles(&view)[0][0].position[1] + swell + rings,
            height,
            0.001,
        );
    }
    let sea = sea_in(&view_of(&water, 0.0, Level::High));
    assert_near(sea.reflection, 0.157, 0.001);
    assert_eq!(
        (sea.rim_radius, sea.clear_range, sea.clear_centre, sea.greys),
        (3.0, [0.0, 8.0], [1.0, 0.0, 0.0], [1.0; 2])
    );
}

#[test]
fn tiles_shimmer_together_and_know_their_distance_from_the_shore() {
    let tiles = [[-2.0, 0.0], [0.0, 0.0], [-2.0, 2.0], [0.0, 2.0]]
        .map(|corner| square("tile", SEA, corner, 2.0));
    let view = view_of(&load([sea(tiles)], &[]).0, 0.7, Level::High);
    let (middle, rim): (Vec<SeaCorner>, Vec<_>) = sea_triangles(&view)
        .into_iter()
        .flatten()
        .partition(|corner| corner.position == [0.0, -0.37, 2.0]);
    assert!(middle.len() >= 4);
    let time = sea_in(&view).time;
    let [u, v] = middle[0].uv_at(time);
    assert_ne!([u, v], middle[0].uv_at(0.0));
    assert!(
        middle
            .iter()
            .all(|corner| corner.uv_at(time) == [u, v] && corner.shore == 2.0)
    );
    let swing = u.hypot(v - 2.0);
    assert!(swing > 0.0, "{swing}");
    assert!(swing < 0.031, "{swing}");
    assert!(rim.iter().all(|corner| corner.shore == 0.0));
}

#[test]
fn a_lower_quality_shows_coarser_tiles_and_leaves_no_holes() {
    let copies = |levels: &[u8]| {
        Node::group("tile").with_children(
            levels
                .iter()
                .map(|&level| square(&format!("s_LOD{level}"), SEA, [0.0; 2], f32::from(level))),
        )
    };
    let (water, _) = load(
        [sea([
            copies(&[1, 2, 3, 4]),
            copies(&[1, 2]),
            copies(&[2, 4]),
        ])],
        &[],
    );
    for (quality, levels) in [
        (Level::High, [4.0, 2.0, 4.0]),
        (Level::Medium, [3.0, 2.0, 2.0]),
        (Level::Low, [1.0, 1.0, 2.0]),
    ] {
        let view = view_of(&water, 0.0, quality);
        let size = |tile: &[[SeaCorner; 3]]| {
            tile[0]
                .iter()
                .map(|corner| corner.position[2])
                .fold(0.0, f32::max)
        };
        assert_eq!(
            sea_triangles(&view).chunks(2).map(size).collect::<Vec<_>>(),
            levels
        );
    }
}

#[test]
fn foam_is_brightest_at_low_water() {
    let tide = Files::effects().load(Tide::load).unwrap();
    for (turns, opacity) in [
        (-0.25, 1.0),
        (-1.0 / 12.0, 0.571),
        (0.125, 0.141),
        (0.5, 0.571),
    ] {
        assert_near(tide.opacity(turns), opacity, 0.002);
    }
}

#[test]
fn streams_and_falls_run_and_pools_waver_each_at_its_own_opacity() {
    for (name, expected) in [
        ("LM0_stream1", (Pass::Water, 0.89, 120)),
        ("NOSHDW_LM0_wtr_fall1", (Pass::Water, 0.89, 140)),
        ("pool3", (Pass::Water, 0.0, 110)),
        ("LM0_NOSHDW_coast1", (Pass::Translucent, 0.0, 255)),
    ] {
        let (water, _) = load([square(name, SEA, [0.0; 2], 1.0)], &[]);
        let view = view_of(&water, 1.0, Level::High);
        let draw = &view.draws()[0];
        let opacity = view.vertices().iter().map(|vertex| vertex.colour[3]).max();
        assert_eq!((draw.pass, draw.uv_offset[1], opacity.unwrap()), expected);
        let wobble =
            view.vertices()[0].uv[0] - view_of(&water, 2.0, Level::High).vertices()[0].uv[0];
        assert_eq!(wobble != 0.0, name == "pool3");
        assert!(wobble.abs() <= 0.02, "{wobble}");
        let is_foam = draw.pass == Pass::Translucent;
        assert_eq!(view.vertices()[0].position[1] == 0.01, is_foam);
        assert_eq!(view_of(&water, 1.0, Level::Low).draws().is_empty(), is_foam);
    }
}

#[test]
fn a_stream_fades_towards_its_outline_but_not_where_two_meshes_join() {
    let halves = [0.0, 1.0].map(|x| square("stream", SEA, [x, 0.0], 1.0));
    let (water, _) = load(halves, &[]);
    let view = view_of(&water, 0.0, Level::High);
    for vertex in view.vertices() {
        let [x, _, z] = vertex.position;
        let inside = x.min(2.0 - x).min(z).min(1.0 - z).min(0.25);
        assert_near(vertex.colour[3].into(), 18.0 + 408.0 * inside, 1.0);
    }
    let area = |corners: [crate::draw::Vertex; 3]| {
        let [a, b, c] = [0, 1, 2].map(|at| Vec3::from(corners[at].position));
        (b - a).cross(&(c - a)).norm() / 2.0
    };
    let triangles = || {
        let triangles = view.indices().as_chunks::<3>().0.iter();
        triangles.map(|triangle| triangle.map(|index| view.vertices()[index as usize]))
    };
    assert_near(triangles().map(area).sum(), 2.0, 1e-4);
    let unfaded =
        triangles().filter(|corners| corners.iter().all(|corner| corner.colour[3] == 120));
    assert_near(unfaded.map(area).sum(), 1.5 * 0.5, 1e-4);
}

#[test]
fn a_waterfalls_marker_has_a_mist_that_moves() {
    let (water, _) = load(
        [],
        &[
            ("WATER_FALL_1", [0.0, 0.0, 8.0]),
            ("WATER_FALL_2", [0.0, 0.0, -80.0]),
        ],
    );
    let [first, later] = [0.0, 0.5].map(|time| view_of(&water, time, Level::High));
    assert_eq!(first.sprites().len(), 16);
    for puff in first.sprites() {
        assert!((Vec3::from(puff.centre) - Vec3::z() * 8.0).norm() < 3.0);
    }
    assert!(first.sprites().iter().any(|puff| puff.colour[3] > 100));
    assert_ne!(first.sprites()[0].centre, later.sprites()[0].centre);
}

#[test]
fn a_pool_is_a_decal_unless_it_is_tagged() {
    let is_decal = |name| {
        let (water, _) = load([square(name, SEA, [0.0; 2], 1.0)], &[]);
        let view = view_of(&water, 1.0, Level::High);
        matches!(&view.draws()[0].geometry, crate::draw::Geometry::Batch { material, .. } if material.decal)
    };
    assert_eq!(["pool3", "pool_NOBIAS_t16"].map(is_decal), [true, false]);
}

#[test]
fn a_long_breaker_starts_on_a_crest_and_rides_it() {
    let markers = [
        ("water_wave_1", [-17.0, 0.0, 3.0]),
        ("water_wave_2", [0.0, 0.0, -90.0]),
        ("water_wave_4", [-17.0, 0.0, 4.0]),
    ];
    let (mut water, track) = load([sea([square("tile", SEA, [-30.0, -10.0], 25.0)])], &markers);
    let waves = *track.main_sea().unwrap().waves();
    assert_near(next_crest(&waves, 30.0, 0.0), 32.877, 0.001);

    let mut random = Random::new(1);
    for tick in 0..=45_u8 {
        water.tick(
            &track,
            f32::from(tick) / 60.0,
            &onlooker(Vec3::new(-17.0, 1.0, -8.0)),
            &mut random,
        );
    }
    let breakers = water.breakers.as_ref().unwrap();
    let at = breakers.live[0].position;
    assert_eq!((breakers.spawners.len(), breakers.live.len()), (2, 3));
    assert_near(
        (at.x + 47.0).hypot(at.z - 3.0),
        32.877 - 0.75 * 2.898,
        0.002,
    );
    assert_near(waves.ring_phase([at.x, at.z], 0.75).sin(), 1.0, 1e-4);
    assert_near(at.y, track.wave_level(at, 1.0, 0.75).unwrap(), 1e-5);
}

#[test]
fn a_breaker_stays_on_the_sea_under_a_pool_on_a_pier() {
    let level = |name, texture, height| {
        square(name, texture, [-30.0, -10.0], 25.0).at(Transform::at([0.0, height, 0.0]))
    };
    let meshes = [
        sea([level("tile", SEA, 0.0)]),
        level("pier", 0, 3.0),
        level("pool", SEA, 3.2),
    ];
    let (mut water, track) = load(meshes, &[("water_wave_1", [-17.0, 0.0, 3.0])]);
    let viewers = onlooker(Vec3::new(-17.0, 1.0, -8.0));
    water.tick(&track, 0.0, &viewers, &mut Random::new(1));
    let live = &water.breakers.as_ref().unwrap().live;
    assert!(!live.is_empty());
    assert!(live.iter().all(|breaker| breaker.position.y < 0.5));
}

#[test]
fn a_breaker_grows_holds_and_sinks() {
    let settings = Files::effects().load(BreakerSettings::load).unwrap();
    for (life_fraction, fade) in [(0.245, 0.5), (0.5, 1.0), (0.775, 0.5)] {
        assert_near(settings.fade(life_fraction), fade, 1e-5);
    }
}

#[test]
fn a_splash_is_a_fan_of_81_drops_and_a_far_rock_stays_dry() {
    let (mut water, track) = load(
        [],
        &[
            ("water_splash_1", [0.0, 0.0, 5.0]),
            ("water_splash_2", [0.0, 0.0, 21.0]),
        ],
    );
    let mut random = Random::new(1);
    for _ in 0..15 {
        water.tick(&track, 0.0, &onlooker(Vec3::y()), &mut random);
    }
    let drops: Vec<_> = water
        .splashes
        .as_ref()
        .unwrap()
        .bursts
        .iter()
        .flat_map(|(burst, _)| burst.emitter.particles())
        .collect();
    assert_near(drops.len() as f32, 81.0, 1.0);
    assert!(
        drops
            .iter()
            .all(|drop| drop.velocity.angle(&Vec3::y()) <= 45.01_f32.to_radians())
    );
}
