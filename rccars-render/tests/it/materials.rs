//! The colour formulas, against known values.

use nalgebra::Vector3;
use rccars_formats::csi::Image;
use rccars_fx::draw::{
    Blend, Detail, Fog, FogMode, GroundBlend, Light, Material, Pass, Shading, Texture,
};

use crate::studio::{SIZE, Studio, assert_near, plain, quad, solid, square, wall};

const BASE: [u8; 3] = [200, 100, 50];
const SAND: [u8; 3] = [200, 160, 120];
const HAZE: Fog = Fog::new([100.0 / 255.0, 150.0 / 255.0, 250.0 / 255.0], 0.006);

fn shaded(base: [u8; 3], shading: Shading) -> Material {
    let mut material = plain(base);
    material.shading = shading;
    material
}

impl Studio {
    /// A material that lies on sand.
    fn over_sand(&mut self, mut material: Material, alpha: f32) -> [u8; 3] {
        material.decal = true;
        self.colour(|view| {
            wall(view, 2.0, material).tint[3] = alpha;
            wall(view, 2.0, plain(SAND));
        })
    }
}

#[test]
fn a_lightmap_multiplies_at_scale_one_and_detail_at_scale_two() {
    let mut studio = Studio::new(SIZE);
    let mut track = |lightmap: Option<u8>, grain: Option<u8>| {
        let lightmap = lightmap.map(|grey| solid([grey; 3]).into());
        let detail = grain.map(|grey| {
            let mut detail = Detail::new(solid([grey; 3]), 4.0, 0.5);
            detail.mip_bias = -1.0;
            detail
        });
        studio.colour(|view| {
            _ = wall(
                view,
                2.0,
                shaded(BASE, Shading::track(lightmap, None, detail)),
            )
        })
    };
    assert_near(track(None, None), BASE);
    assert_near(track(Some(128), None), [100, 50, 25]);
    assert_near(track(None, Some(0)), [100, 50, 25]);
    assert_near(track(Some(128), Some(255)), [151, 75, 38]);
}

#[test]
fn ground_blends_by_the_masks_alpha_or_else_its_red() {
    let mut studio = Studio::new(SIZE);
    let mut blended = |mask| {
        let blend = Some(GroundBlend::new(
            solid([0, 0, 255]).into(),
            Texture::solid(mask).into(),
        ));
        studio.colour(|view| {
            _ = wall(
                view,
                2.0,
                shaded([255, 0, 0], Shading::track(None, blend, None)),
            )
        })
    };
    assert_near(blended([255; 4]), [255, 0, 0]);
    assert_near(blended([0, 0, 0, 255]), [0, 0, 255]);
    assert_near(blended([128, 128, 128, 255]), [128, 0, 127]);
    assert_near(blended([255, 255, 255, 64]), [64, 0, 191]);
}

#[test]
fn each_blend_mode_meets_the_ground_by_its_formula() {
    let mut studio = Studio::new(SIZE);
    let mut over =
        |grey, blend, alpha| studio.over_sand(Material::blended(solid([grey; 3]), blend), alpha);
    assert_near(over(128, Blend::Double, 1.0), SAND);
    assert_near(over(96, Blend::Double, 1.0), [151, 120, 90]);
    assert_near(over(40, Blend::Alpha, 0.25), [160, 130, 100]);
    assert_near(over(200, Blend::Add, 0.5), [255, 255, 220]);
    assert_near(over(64, Blend::Darken, 1.0), [150, 120, 90]);
}

#[test]
fn a_mark_fades_to_neutral_and_a_mask_thins_foam() {
    let mut studio = Studio::new(SIZE);
    let mut mark = shaded([64; 3], Shading::Mark);
    mark.blend = Blend::Double;
    assert_near(studio.over_sand(mark.clone(), 0.5), [151, 120, 90]);
    assert_near(studio.over_sand(mark, 0.0), SAND);
    let mut foam = shaded([40; 3], Shading::Masked(solid([128, 0, 0]).into()));
    foam.blend = Blend::Alpha;
    assert_near(studio.over_sand(foam, 0.5), [160, 130, 100]);
}

#[test]
fn a_cutoff_drops_texels_and_leaves_the_rest_fully_opaque() {
    let mut studio = Studio::new(SIZE);
    let mut cut = |alpha, cutoff| {
        let mut material = Material::new(Texture::solid([10, 20, 30, alpha]));
        material.alpha_cutoff = cutoff;
        studio.over_sand(material, 1.0)
    };
    assert_eq!(
        [cut(127, Material::CUT_HALF), cut(128, Material::CUT_HALF)],
        [SAND, [10, 20, 30]]
    );
    assert_eq!(
        [cut(0, Material::CUT_CLEAR), cut(119, Material::CUT_CLEAR)],
        [SAND, [10, 20, 30]]
    );
}

#[test]
fn fog_goes_by_depth_not_distance_towards_the_colour_of_its_mode() {
    let mut studio = Studio::new(SIZE);
    let modes = [
        (FogMode::Normal, [155, 123, 113]),
        (FogMode::Off, [200, 100, 0]),
        (FogMode::Grey, [167, 112, 58]),
        (FogMode::Half, [132, 89, 56]),
        (FogMode::Black, [110, 55, 0]),
    ];
    for (mode, expected) in modes {
        let mut material = plain([200, 100, 0]);
        material.fog = mode;
        let picture = studio.shoot(|view| {
            view.fog = HAZE;
            wall(view, 100.0, material);
        });
        for &pixel in picture.pixels().iter() {
            assert_near(pixel, expected);
        }
    }
    assert_near(studio.colour(|view| view.fog = HAZE), [100, 150, 250]);
}

#[test]
fn light_is_ambient_plus_direct_by_the_normal_up_to_one() {
    let mut studio = Studio::new(SIZE);
    let mut lit = |brightness: f32, up: f32| {
        let corners = square(2.0, 2.0).map(|mut corner| {
            corner.normal = [0.0, up, 0.0];
            corner
        });
        studio.colour(|view| {
            let elevation = 75_f32.to_radians();
            view.light_direction = Vector3::new(0.0, elevation.sin(), elevation.cos());
            let light = Light::new(138.0 / 255.0 * brightness, 128.0 / 255.0 * brightness);
            quad(view, Pass::Cars, corners, plain([200; 3])).light = light;
        })
    };
    assert_near(lit(1.0, 1.0), [200; 3]);
    assert_near(lit(1.0, -1.0), [108; 3]);
    assert_near(lit(0.623, 1.0), [128; 3]);
}

#[test]
fn dirt_fades_in_and_then_turns_heavy() {
    let mut studio = Studio::new(SIZE);
    let dirt = Some([
        Texture::solid([0, 0, 0, 128]),
        Texture::solid([100, 0, 200, 255]),
    ]);
    let paint = shaded([200; 3], Shading::model(dirt, None));
    for (level, expected) in [
        (0.0, [200; 3]),
        (0.5, [150; 3]),
        (1.0, [100; 3]),
        (1.5, [87, 50, 125]),
        (2.0, [100, 0, 200]),
    ] {
        assert_near(
            studio.colour(|view| wall(view, 2.0, paint.clone()).dirt = level),
            expected,
        );
    }
}

#[test]
fn a_reflection_is_added_after_fog_from_the_cube_face_that_the_ray_meets() {
    const SIDE: u32 = 64;
    let ramp = Image::from_fn(SIDE, SIDE, |x, y| {
        [(x * 4 + 2) as u8, (y * 4 + 2) as u8, 0, 255]
    });
    let environment = Some(Texture::new("u in red, v in green", ramp));
    let chrome = shaded([0; 3], Shading::model(None, environment));
    // An odd size has a pixel exactly on the axis.
    let mut studio = Studio::new([33, 33]);
    let mut seen_towards = |[right, up, forward]: [f32; 3]| {
        let normal = Vector3::new(-right, up, forward).normalize() - Vector3::z();
        let corners = square(2.0, 2.0).map(|mut corner| {
            corner.normal = normal.normalize().into();
            corner
        });
        studio.colour(|view| {
            view.fog = Fog::new([0.0, 0.0, 1.0], 100.0);
            quad(view, Pass::Cars, corners, chrome.clone()).reflection = 0.5;
        })
    };
    assert_near(seen_towards([1.0, 0.25, 0.5]), [32, 48, 255]);
    assert_near(seen_towards([-1.0, 0.25, 0.5]), [96, 48, 255]);
    assert_near(seen_towards([0.5, 1.0, 0.25]), [96, 80, 255]);
    assert_near(seen_towards([0.5, -1.0, 0.25]), [96, 48, 255]);
    assert_near(seen_towards([0.5, 0.25, 1.0]), [96, 48, 255]);
    assert_near(seen_towards([0.5, 0.25, -1.0]), [32, 48, 255]);
}

#[test]
fn with_msaa_the_edge_of_a_triangle_takes_no_colour_from_beyond_it() {
    let mut studio = Studio::new([64, 48]);
    studio.set(|options| options.msaa = 4);
    // Over its width, which is less than a pixel, each slanting sliver goes from black to a dim
    // red. At the centre of a pixel beside it that ramp would be far brighter.
    let picture = studio.shoot(|view| {
        let mut corners = square(1.0, 1.0);
        for corner in &mut corners {
            let [x, y, _] = corner.position;
            corner.position[0] = 0.0005 * x + 0.1 * y;
            corner.colour = if x > 0.0 {
                [40, 0, 0, 255]
            } else {
                [0, 0, 0, 255]
            };
        }
        for index in -20..20 {
            let sliver = corners.map(|mut corner| {
                corner.position[0] += 0.0313 * index as f32;
                corner
            });
            quad(view, Pass::Track, sliver, plain([255; 3]));
        }
    });
    let reddest = picture.pixels().iter().map(|pixel| pixel[0]).max().unwrap();
    assert!((1..=40).contains(&reddest), "{reddest}");
}
