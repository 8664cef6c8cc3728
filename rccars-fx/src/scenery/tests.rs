use nalgebra::{Point3, Vector3};
use rccars_formats::MemorySource;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::{self, GridShape, Node, Role, Transform};
use rccars_formats::slider::Sliders;

use super::*;
use crate::draw::{Blend, Draw, FogMode, Geometry, Level, Material, Pass, Rect, Rgba, Shading};

const SAND: u32 = 0;
const GLASS: u32 = 1;
const FENCE: u32 = 2;
const ICON: u32 = 3;
const SKY: u32 = 4;
const LIGHTMAP: u32 = 5;
const ABSENT: u32 = 6;

fn csi(pixel: impl FnMut(u32, u32) -> Rgba) -> Csi {
    Csi::encode(
        &Image::from_fn(2, 2, pixel),
        PixelFormat::ARGB8888,
        Mips::None,
    )
}

/// A level triangle with sides of 1 m, its right angle at `(x, 0, z)`.
fn triangle(name: &str, [x, z]: [f32; 2], layers: &[(Role, u32)]) -> Node {
    let mut mesh = scene::Mesh::new(
        vec![[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]],
        Vec::new(),
        Vec::new(),
    );
    let layers: Vec<_> = layers
        .iter()
        .map(|&(role, id)| (role, id, [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]))
        .collect();
    mesh.add_triangle([0, 1, 2], &layers);
    Node::mesh(name, mesh).at(Transform::at([x, 0.0, z]))
}

fn plain(name: &str, at: [f32; 2], base: u32) -> Node {
    triangle(name, at, &[(Role::BASE, base)])
}

struct Loaded {
    scenery: Scenery,
    overlay: Overlay,
    track: Track,
    warnings: Warnings,
}

fn load(meshes: impl IntoIterator<Item = Node>) -> Loaded {
    let mut files = MemorySource::new();
    let alphas = [
        ("sand", [255; 2]),
        ("glass", [128; 2]),
        ("fence", [0, 255]),
        ("icon_sun", [128; 2]),
        ("sky_up", [255; 2]),
        ("detailer2", [255; 2]),
        ("cubemap_racer", [255; 2]),
    ];
    for (name, alphas) in alphas {
        let picture = csi(|x, _| [9, 9, 9, alphas[x as usize]]);
        files
            .insert(&format!("Textures.1/{name}.csi"), picture.to_bytes())
            .unwrap();
    }
    let settings = [
        (
            "Detail",
            &[
                ("Density2", 128),
                ("Scale2", 40),
                ("LODBias2", 25),
                ("DistObj", 30),
            ][..],
        ),
        (
            "fog_t",
            &[
                ("Density", 6),
                ("ColorR", 255),
                ("ColorG", 0),
                ("ColorB", 51),
            ],
        ),
        ("submarine", &[("Y0", 96), ("DY", 144), ("T", 17)]),
    ];
    for (group, keys) in settings {
        let text = keys.iter().copied().collect::<Sliders>().to_text().unwrap();
        files
            .insert(&format!("Settings/{group}.ini"), text)
            .unwrap();
    }
    let install = Install::from_source(files);

    let named = |name, id| Node::texture(name, id, scene::Texture::default());
    let lightmap =
        scene::Texture::embedding(&csi(
            |x, _| if x == 0 { [30, 60, 90, 255] } else { [200; 4] },
        ));
    let mut model = Node::model("t").with_children([
        named("sand", SAND).with_flags(scene::Texture::detail_flag(2) | scene::Texture::CLAMP_V),
        named("glass", GLASS),
        named("fence", FENCE),
        named("icon_sun", ICON),
        named("sky_up", SKY),
        Node::texture("lightmap___rds_00", LIGHTMAP, lightmap),
        named("absent", ABSENT),
        Node::group("t").with_children(meshes),
    ]);
    model.finish();
    model
        .build_collision(GridShape::Fitted([8.0; 3]), |_, _| true)
        .unwrap();
    let scene = Scene::new([model]);
    let mut warnings = Warnings::new();
    let track = Track::load(&install, "t", &scene, &mut Warnings::new()).unwrap();
    let scenery = Scenery::load(
        &install,
        "t",
        &scene,
        &track,
        &mut Textures::new(&install, ""),
        &mut warnings,
    );
    Loaded {
        scenery,
        overlay: Overlay::new(&install, "t", &scene, &track),
        track,
        warnings,
    }
}

/// From just over the origin, along +Z.
fn view() -> View {
    View::new(
        Camera::new(Point3::new(0.0, 0.5, 0.0), Vector3::z()),
        Rect::new(0.0, 0.0, 4.0, 3.0),
    )
}

impl Loaded {
    fn draws_at(&self, params: SceneryParams) -> Vec<Draw> {
        let mut view = view();
        self.scenery.draw(&mut view, &params);
        view.draws().to_vec()
    }

    fn draws(&self) -> Vec<Draw> {
        self.draws_at(SceneryParams::default())
    }
}

fn material(draw: &Draw) -> &Material {
    match &draw.geometry {
        Geometry::Mesh { material, .. } => material,
        other => panic!("{other:?}"),
    }
}

/// The first corner of each triangle that is drawn, in the world.
fn corners(draw: &Draw) -> Vec<Point3<f32>> {
    let Geometry::Mesh { mesh, indices, .. } = &draw.geometry else {
        panic!("{draw:?}");
    };
    let mesh = mesh.data().unwrap();
    let first_corners = indices
        .clone()
        .step_by(3)
        .map(|at| mesh.vertices[mesh.indices[at as usize] as usize]);
    first_corners
        .map(|vertex| draw.transform.transform_point(&vertex.position.into()))
        .collect()
}

fn depths(draws: &[Draw]) -> Vec<f32> {
    draws
        .iter()
        .flat_map(corners)
        .map(|corner| corner.z)
        .collect()
}

/// Whether it has a lightmap, a second texture and detail.
fn layers(draw: &Draw) -> [bool; 3] {
    match &material(draw).shading {
        Shading::Track {
            lightmap,
            blend,
            detail,
        } => [lightmap.is_some(), blend.is_some(), detail.is_some()],
        other => panic!("{other:?}"),
    }
}

#[test]
fn only_the_finest_level_of_detail_is_drawn() {
    let family = |z: f32, names: &[&str]| {
        let members = (0..)
            .zip(names)
            .map(|(step, name)| plain(name, [0.0, z + step as f32], SAND));
        Node::group("family").with_children(members.collect::<Vec<_>>())
    };
    let loaded = load([
        family(10.0, &["a", "a_LOD1", "a_LOD2"]),
        family(20.0, &["s_LOD1", "s_LOD2", "s_LOD3"]),
        family(30.0, &["s_LOD1", "s_LOD2"]),
    ]);
    assert_eq!(depths(&loaded.draws()), [10.0, 22.0, 31.0]);
}

#[test]
fn barriers_collision_meshes_and_water_are_left_out() {
    let loaded = load([
        triangle("barrier", [0.0, 5.0], &[]),
        plain("hull", [0.0, 6.0], SAND).with_flags(scene::Mesh::COLLISION_ONLY),
        plain("pool1", [0.0, 7.0], SAND),
        plain("ground", [0.0, 8.0], SAND),
    ]);
    assert_eq!(depths(&loaded.draws()), [8.0]);
}

#[test]
fn like_meshes_share_a_draw_and_those_behind_the_eye_are_culled() {
    let loaded = load([20.0, -9.0, 10.0, 30.0].map(|z| plain("ground", [0.0, z], SAND)));
    let draws = loaded.draws();
    assert_eq!((draws.len(), depths(&draws)), (1, vec![10.0, 20.0, 30.0]));
    assert_eq!(material(&draws[0]).base.clamp, [false, true]);
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
}

#[test]
fn a_face_is_drawn_as_its_flags_layers_and_alpha_say() {
    let lit = [(Role::BASE, GLASS), (Role::LIGHTMAP, LIGHTMAP)];
    let blended = [
        (Role::BASE, GLASS),
        (Role::SECOND_BASE, FENCE),
        (Role::MASK, SKY),
    ];
    let draws = load([
        plain("paint", [0.0, 10.0], ICON),
        triangle("pane", [0.0, 11.0], &lit),
        triangle("strip", [0.0, 12.0], &lit).with_flags(scene::Mesh::MULTIPLY),
        plain("fence", [0.0, 13.0], FENCE),
        triangle("band", [0.0, 14.0], &blended),
    ])
    .draws();
    let facts = |draw: &Draw| {
        let key = material(draw);
        (
            draw.pass,
            key.blend,
            key.alpha_cutoff,
            [key.two_sided, key.decal],
            layers(draw),
        )
    };
    let expected = [
        (
            Pass::Track,
            Blend::Opaque,
            0.0,
            [false, false],
            [false, true, false],
        ),
        (Pass::Track, Blend::Opaque, 0.5, [true, false], [false; 3]),
        (Pass::Paint, Blend::Double, 0.0, [false, true], [false; 3]),
        (
            Pass::Paint,
            Blend::Alpha,
            Material::CUT_CLEAR,
            [true, true],
            [false; 3],
        ),
        (
            Pass::Translucent,
            Blend::Alpha,
            Material::CUT_CLEAR,
            [true, true],
            [true, false, false],
        ),
    ];
    assert_eq!(draws.iter().map(facts).collect::<Vec<_>>(), expected);
    assert_eq!(material(&draws[2]).fog, FogMode::Grey);
}

#[test]
fn near_translucent_meshes_are_sorted_singly() {
    let draws = load([5.0, 9.0, 40.0, 50.0].map(|z| plain("pane", [0.0, z], GLASS))).draws();
    assert_eq!(
        draws
            .iter()
            .map(|draw| corners(draw).len())
            .collect::<Vec<_>>(),
        [1, 1, 2]
    );
    assert!(draws.is_sorted_by(|near, far| near.distance < far.distance));
}

#[test]
fn a_missing_texture_is_one_warning_and_white_and_a_missing_layer_is_dropped() {
    let broken = [
        (Role::BASE, ABSENT),
        (Role::SECOND_BASE, SAND),
        (Role::MASK, ABSENT),
        (Role::LIGHTMAP, 99),
    ];
    let loaded = load([triangle("ground", [0.0, 10.0], &broken)]);
    let draws = loaded.draws();
    assert_eq!(material(&draws[0]).base.texture.first_texel(), [255; 4]);
    assert_eq!((layers(&draws[0]), loaded.warnings.len()), ([false; 3], 1));
}

#[test]
fn a_face_whose_id_names_no_texture_is_not_drawn() {
    let drawn = |id| load([plain("box", [0.0, 10.0], id)]).draws().len();
    assert_eq!([SAND, 99, u32::MAX].map(drawn), [1, 0, 0]);
}

#[test]
fn detail_is_for_near_meshes_and_quality_takes_it_and_then_lightmaps_away() {
    let loaded = load([2.9, 3.1].map(|z| {
        triangle(
            "ground",
            [0.0, z],
            &[(Role::BASE, SAND), (Role::LIGHTMAP, LIGHTMAP)],
        )
    }));
    let at = |scene| {
        let quality = Quality {
            scene,
            ..Quality::default()
        };
        loaded
            .draws_at(SceneryParams {
                quality,
                ..Default::default()
            })
            .iter()
            .map(layers)
            .collect::<Vec<_>>()
    };
    assert_eq!(at(Level::High), [[true, false, true], [true, false, false]]);
    assert_eq!(at(Level::Medium), [[true, false, false]]);
    assert_eq!(at(Level::Low), [[false; 3]]);
    let Shading::Track {
        detail: Some(detail),
        ..
    } = material(&loaded.draws()[0]).shading.clone()
    else {
        panic!("no detail");
    };
    assert_eq!(
        [detail.scale, detail.strength, detail.mip_bias],
        [4.0, 0.5, -1.0]
    );
}

#[test]
fn graffiti_pulses_only_while_its_checkpoint_is_next() {
    let loaded = load([plain("LM0_ACP2_x", [0.0, 10.0], ICON)]);
    let alpha = |next, time| {
        let draws = loaded.draws_at(SceneryParams {
            time,
            next_checkpoint: Some(next),
            ..Default::default()
        });
        (draws[0].tint[3] * 255.0).round()
    };
    assert_eq!(
        [0.0, 0.2, 0.4, 0.6, 0.8].map(|time| alpha(1, time)),
        [50.0, 150.0, 220.0, 150.0, 50.0]
    );
    assert_eq!(alpha(0, 0.4), 50.0);
}

#[test]
fn the_sky_is_known_by_its_texture_and_can_be_hidden() {
    let loaded = load([plain("pCylinder6", [0.0, 10.0], SKY)]);
    assert_eq!(loaded.draws().len(), 1);
    assert!(
        loaded
            .draws_at(SceneryParams {
                sky: false,
                ..Default::default()
            })
            .is_empty()
    );
    let hit = loaded
        .track
        .cast(Vec3::new(0.2, 1.0, 10.2), -Vec3::y(), 2.0)
        .unwrap();
    assert_eq!(loaded.scenery.lightmap_at(hit.triangle, hit.point), None);
}

#[test]
fn a_flagged_mesh_gets_its_reflection_added() {
    let draws = load([
        plain("lamp_GRE1", [0.0, 10.0], SAND),
        plain("lamp_GER1", [0.0, 12.0], SAND),
    ])
    .draws();
    assert_eq!(
        (material(&draws[1]).blend, depths(&draws[1..])),
        (Blend::Add, vec![10.0])
    );
}

#[test]
fn fog_thickens_over_half_a_second() {
    let scenery = load([plain("ground", [0.0, 10.0], SAND)]).scenery;
    assert_eq!(
        [0.0, 0.25, 9.0].map(|time| scenery.fog(time).density),
        [0.0, 0.003, 0.006]
    );
    assert_eq!(scenery.fog(0.0).colour, [1.0, 0.0, 0.2]);
}

#[test]
fn the_far_plane_takes_in_a_large_track() {
    let far = |z| {
        load([0.0, z].map(|z| plain("ground", [0.0, z], SAND)))
            .scenery
            .far_plane()
            .round()
    };
    assert_eq!([far(100.0), far(899.0)], [600.0, 900.0]);
}

#[test]
fn the_submarine_bobs_in_place_of_its_own_transform() {
    let loaded = load([Node::group("x_SUBMARINE")
        .at(Transform::at([5.0, 5.0, 5.0]))
        .with_child(plain("hull", [0.0, 10.0], SAND))]);
    for (time, height) in [(0.0, 0.48), (std::f32::consts::PI / 0.17, -2.4)] {
        let corner = corners(
            &loaded.draws_at(SceneryParams {
                time,
                ..Default::default()
            })[0],
        )[0];
        assert!(
            (corner - Point3::new(0.0, height, 10.0)).norm() < 1e-4,
            "{corner}"
        );
    }
}

#[test]
fn the_radar_turns_its_dish_about_the_centre_box() {
    let parts = [
        plain("mast", [0.0, 20.0], SAND),
        plain("dish", [0.5, 12.5], SAND),
        plain("center", [0.0, 10.0], SAND),
    ];
    let draws = load([Node::group("radar_ZRK1").with_children(parts)]).draws_at(SceneryParams {
        time: 1.5,
        ..Default::default()
    });
    assert_eq!(depths(&draws[..1]), [10.0, 20.0]);
    assert!((corners(&draws[1])[0] - Point3::new(2.5, 0.0, 10.5)).norm() < 1e-4);
}

#[test]
fn the_lightmap_is_probed_at_the_nearest_texel() {
    let loaded = load([
        triangle(
            "lit",
            [0.0, 0.0],
            &[(Role::BASE, SAND), (Role::LIGHTMAP, LIGHTMAP)],
        ),
        plain("unlit", [2.0, 0.0], SAND),
    ]);
    let probe = |x| {
        let hit = loaded
            .track
            .cast(Vec3::new(x, 1.0, 0.1), -Vec3::y(), 2.0)
            .unwrap();
        loaded.scenery.lightmap_at(hit.triangle, hit.point)
    };
    assert_eq!([0.4, 0.6, 2.4].map(probe), [Some(60.0), Some(200.0), None]);
}

#[test]
fn the_overlay_colours_faces_by_what_they_are_to_a_car() {
    let tilted = |degrees| {
        plain("rock", [0.0; 2], SAND).at(Transform::IDENTITY.rotated([degrees, 0.0, 0.0]))
    };
    let meshes = [
        tilted(30.0),
        tilted(45.0),
        tilted(70.0),
        triangle("barrier", [0.0; 2], &[]),
        plain("pool1", [0.0; 2], SAND),
    ];
    let mut view = view();
    load(meshes).overlay.draw(&mut view);
    let Geometry::Mesh { mesh, .. } = &view.draws()[0].geometry else {
        panic!("no mesh");
    };
    let colours: Vec<_> = mesh
        .data()
        .unwrap()
        .vertices
        .iter()
        .step_by(3)
        .map(|vertex| vertex.colour)
        .collect();
    let green = [51, 230, 77, 77];
    let yellow = [255, 217, 51, 89];
    let red = [255, 64, 51, 102];
    assert_eq!(
        colours,
        [green, yellow, red, [51, 115, 255, 115], [26, 242, 255, 102]]
    );
}

#[test]
fn the_vertex_colours_of_a_file_reach_the_corners() {
    let mut node = plain("a", [0.0, 2.0], SAND);
    // The third position has none.
    node.get_mut::<scene::Mesh>().unwrap().colours = vec![0xFF10_2030, 0x8040_5060];
    let file = Scene::new([node]).to_bytes();
    let chunk = b"\x02\0\0\0\x30\x20\x10\xFF\x60\x50\x40\x80";
    let at = file
        .windows(chunk.len())
        .position(|bytes| bytes == chunk)
        .unwrap();
    assert_eq!(file[at - 6..at - 4], [0xF0, 0x34]);

    let draws = load(Scene::parse(&file).unwrap().root.children).draws();
    let Geometry::Mesh { mesh, .. } = &draws[0].geometry else {
        panic!("{draws:?}");
    };
    let colours: Vec<_> = mesh
        .data()
        .unwrap()
        .vertices
        .iter()
        .map(|vertex| vertex.colour)
        .collect();
    assert_eq!(
        colours,
        [
            [0x10, 0x20, 0x30, 0xFF],
            [0x40, 0x50, 0x60, 0x80],
            [0xFF; 4]
        ]
    );
}
