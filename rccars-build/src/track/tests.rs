//! Small tracks far from the origin, judged on their files as the engine loads them.

use rccars_formats::csi::Csi;
use rccars_formats::scene::{GridShape, Scene};
use rccars_formats::{Install, MemorySource, Textures, Warnings};
use rccars_physics::Track;

use super::*;
use crate::math::{Vec3, direction, vec3};
use crate::shapes::block;
use crate::{Color, Mesh};

/// The middle of every track here.
const CENTRE: Vec3 = vec3(1000.0, 50.0, -2000.0);

fn install() -> Install {
    Install::from_source(MemorySource::new())
}

fn empty_track<'a>(side: f32, tiles: usize) -> TrackModel<'a> {
    TrackModel::new(Grid::around([CENTRE.x, CENTRE.z], side, tiles))
}

/// A square slab whose top is `[x, y, z]` from the centre.
fn slab(texture: &str, side: f32, [x, y, z]: [f32; 3]) -> Mesh<'_> {
    block(side, 0.1, side)
        .at(x, y - 0.1, z)
        .moved(CENTRE)
        .textured(texture)
}

fn compile(track: &TrackModel, lightmap: &Lightmap, texture: &str) -> Scene {
    let settings = SceneSettings {
        name: "yard",
        collision: GridShape::default(),
        embedded: &[(texture, Csi::white())],
        texture_flags: &|_| 0,
    };
    Scene::parse(&assemble(track, lightmap, &settings).unwrap().to_bytes()).unwrap()
}

/// Collision once went by the part of a name before `_t`, which is how tiles are named.
#[test]
fn a_batch_collides_by_its_flag_whatever_its_name() {
    let texture = String::from("tarmac");
    let mut track = empty_track(30.0, 3);
    let at = |x| slab(&texture, 2.0, [x, 0.0, 0.0]);
    track.batch("empty").colliding().untiled();
    track
        .batch("road_top")
        .colliding()
        .add(at(-12.0), Lighting::Unlit);
    track
        .batch("kerb")
        .colliding()
        .untiled()
        .add(at(-6.0), Lighting::Unlit);
    track.batch("kerb_trim").add(at(0.0), Lighting::Unlit);
    let mut parts = vec![
        Batch {
            name: "kerb".into(),
            ..Batch::default()
        };
        2
    ];
    parts[0].add(at(6.0), Lighting::Unlit);
    parts[1].colliding().add(at(12.0), Lighting::Unlit);
    track.rigs.push(("gate".into(), parts));

    let scene = compile(&track, &Lightmap::default(), &texture);
    let solid = Track::load(&install(), "yard", &scene, &mut Warnings::new()).unwrap();
    let is_solid = |x| {
        solid
            .cast(CENTRE + vec3(x, 1.0, 0.3), -Vec3::y(), 2.0)
            .is_some()
    };
    assert_eq!(
        [-12.0, -6.0, 0.0, 6.0, 12.0].map(is_solid),
        [true, true, false, false, true]
    );
}

#[test]
fn sparse_batches_share_a_mesh_between_four_tiles_of_any_grid() {
    let mut track = empty_track(30.0, 3);
    for z in [-10.0, 0.0, 10.0] {
        for x in [-10.0, 0.0, 10.0] {
            track.barrier(slab("", 1.0, [x, 0.0, z]));
        }
    }
    let scene = compile(&track, &Lightmap::default(), "unused");
    let meshes = scene.meshes();
    let slabs: Vec<_> = meshes[2..]
        .iter()
        .map(|mesh| (mesh.name(), mesh.mesh.faces.len() / 12))
        .collect();
    assert_eq!(
        slabs,
        [
            ("barrier_t0", 4),
            ("barrier_t2", 2),
            ("barrier_t6", 2),
            ("barrier_t8", 1)
        ]
    );
}

struct Level;

impl Terrain for Level {
    fn height(&self, _: [f32; 2]) -> f32 {
        CENTRE.y
    }

    fn normal(&self, _: [f32; 2]) -> Vec3 {
        Vec3::y()
    }
}

/// The brightness of a white floor at 6 m to the -X of the centre, under the centre, and at 6 m to
/// the +X. A roof that is 6 m above the centre casts a shadow, but is not drawn.
fn floor_light(mut track: TrackModel, ground: Option<&dyn Terrain>, towards_sun: Vec3) -> [u8; 3] {
    track
        .batch("floor")
        .colliding()
        .add(slab("white", 18.0, [0.0; 3]), Lighting::Ground);
    track
        .batch("roof")
        .casting_shadows()
        .add(slab("", 4.0, [0.0, 6.0, 0.0]), Lighting::Unlit);
    let settings = BakeSettings {
        daylight: Daylight {
            towards_sun,
            sun: Color::WHITE,
            sky: Color::BLACK,
            bounce: Color::BLACK,
        },
        shadows: Some(ShadowVolume {
            base: CENTRE,
            radius: 16.0,
            height: 8.0,
            resolution: 256,
        }),
        holes: &|_| unreachable!("nothing has holes"),
        detail: 1.0,
        most_texels: usize::MAX,
        ground,
        route_distance: &|_| 0.0,
        route_top: CENTRE.y,
        stain: None,
        openness: &|_| 1.0,
    };
    let textures = Textures::new(&install(), "");
    let lightmap = bake(&track, &settings, &|_| {}).unwrap();
    let photographer = Photographer::new(&compile(&track, &lightmap, "white"), &textures).unwrap();
    let place = |[x, z]: [f32; 2]| [x - CENTRE.x + 10.0, z - CENTRE.z + 10.0];
    let plan = photographer.plan([20, 20], &place, Color::BLACK);
    [4, 10, 16].map(|x| plan.pixel(x, 10).to_bytes()[0])
}

#[test]
fn a_shadow_falls_away_from_the_sun_with_or_without_a_terrain() {
    // The sine of 45 degrees is 180 of 255.
    for ground in [Some(&Level as &dyn Terrain), None] {
        let light = floor_light(empty_track(20.0, 1), ground, direction(90.0, 45.0));
        assert_eq!(light, [0, 180, 180]);
    }
}

#[test]
fn the_sun_may_stand_straight_overhead() {
    assert_eq!(
        floor_light(empty_track(20.0, 1), None, Vec3::y()),
        [255, 0, 255]
    );
}

#[test]
fn a_tile_may_be_too_large_for_a_page_at_full_detail() {
    let light = floor_light(empty_track(200.0, 1), Some(&Level), direction(270.0, 45.0));
    assert_eq!(light, [180, 180, 0]);
}

#[test]
fn a_lap_error_prints_readably_when_it_is_unwrapped() {
    let error = super::LapError::Stuck(crate::math::vec3(1.0, 2.0, -3.25));
    assert_eq!(
        format!("{error:?}"),
        "the racing driver got no further than (1.0, 2.0, -3.2)"
    );
    let missing = super::LapError::Load(rccars_formats::Error::not_found("RCCarsDB/attic.sb"));
    assert_eq!(format!("{missing:?}"), missing.to_string());
}
