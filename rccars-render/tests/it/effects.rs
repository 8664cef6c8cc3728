//! The enhanced style's effects apart from shadows, each by itself and all together.

use nalgebra::{Point3, Vector3};
use rccars_formats::csi::Image;
use rccars_fx::draw::{
    Blend, Camera, Effects, FogMode, Frame, Material, Pass, Preset, Purpose, Rect, Sprite, Texture,
    View,
};
use rccars_render::{Picture, Section};

use crate::studio::*;

const GREY: [u8; 3] = [160; 3];

fn eye_at(height: f32) -> Camera {
    Camera::new(Point3::new(0.0, height, 0.0), Vector3::z())
}

fn white_sprite(view: &mut View, sprite: Sprite) {
    view.draw_sprites(
        Pass::Particles,
        [&solid([255; 3]); 2],
        FogMode::Off,
        [sprite],
    );
}

/// Black water at y = 0. Behind it stands a wall that is red on the left, green on the right,
/// white from 1 m up, and blue under the water.
fn pond(frame: &mut Frame, viewport: Rect) {
    let walls = |view: &mut View| {
        quad(
            view,
            Pass::Track,
            upright([0.0, 9.0], [0.0, 1.0], 6.0),
            track_face([255, 0, 0], None),
        );
        quad(
            view,
            Pass::Track,
            upright([-9.0, 0.0], [0.0, 1.0], 6.0),
            track_face([0, 255, 0], None),
        );
        quad(
            view,
            Pass::Track,
            upright([-9.0, 9.0], [1.0, 9.0], 6.0),
            track_face([255; 3], None),
        );
        quad(
            view,
            Pass::Track,
            upright([-9.0, 9.0], [-9.0, -0.01], 5.9),
            track_face([0, 0, 255], None),
        );
    };
    let view = frame.add_view(eye_at(0.5), viewport);
    view.light_direction = Vector3::new(0.0, 0.6, -0.8);
    walls(view);
    quad(
        view,
        Pass::Water,
        level([-9.0, 9.0], 0.0, [0.1, 6.0]),
        Material::blended(solid([0; 3]), Blend::Alpha),
    );
    walls(frame.add_side_view(Purpose::Mirror { level: 0.0 }));
}

#[test]
fn water_mirrors_what_stands_above_it_and_nothing_below() {
    let mut studio = Studio::new([128, 96]);
    let picture = studio.shoot_enhanced(only(|effects| effects.reflections = true), |frame| {
        pond(frame, frame.area())
    });
    // A point's image lies as far below the water as the point is above it.
    let has = |point| {
        studio
            .colour_at(&picture, point)
            .map(|channel| channel > 30)
    };
    assert_eq!(has([2.0, -0.4, 6.0]), [true, false, false]);
    assert_eq!(has([-2.0, -0.4, 6.0]), [false, true, false]);
    assert_eq!(has([2.0, -2.0, 6.0]), [true; 3]);

    let picture = studio.shoot_enhanced(Effects::NONE, |frame| pond(frame, frame.area()));
    assert_near(studio.colour_at(&picture, [2.0, -0.4, 6.0]), [0; 3]);
}

#[test]
fn water_glints_towards_the_sun_and_fades_out_at_its_shore() {
    let mut studio = Studio::new([128, 96]);
    let mut shoot = |soft_edges, sun: [f32; 3]| {
        let picture =
            studio.shoot_enhanced(only(|effects| effects.soft_edges = soft_edges), |frame| {
                let view = frame.add_view(
                    Camera::new(Point3::new(0.0, 0.5, 0.0), Vector3::new(0.0, -1.0, 0.3)),
                    frame.area(),
                );
                view.light_direction = Vector3::from(sun).normalize();
                // The bed comes up through the surface at x = 0.
                let mut bed = level([-2.0, 2.0], 0.0, [-2.0, 2.0]);
                for corner in &mut bed {
                    corner.position[1] = 0.1 * corner.position[0];
                }
                quad(view, Pass::Track, bed, track_face([200, 0, 0], None));
                quad(
                    view,
                    Pass::Water,
                    level([-2.0, 2.0], 0.0, [-2.0, 2.0]),
                    Material::blended(solid([0; 3]), Blend::Alpha),
                );
            });
        let brightest = picture.pixels().iter().map(|pixel| pixel[2]).max().unwrap();
        (
            brightest,
            [-0.008, -0.4].map(|x| studio.colour_at(&picture, [x, 0.0, 0.15])[0]),
        )
    };
    assert_eq!(shoot(false, [0.0, 0.3, -1.0]), (0, [0, 0]));
    assert_eq!(shoot(false, [-0.3, 1.0, 0.3]).0, 255);
    let (_, [shore, deep]) = shoot(true, [0.0, 0.3, -1.0]);
    assert!(shore > 185, "{shore}");
    assert!((40..110).contains(&deep), "{deep}");
}

#[test]
fn occlusion_darkens_a_crease_and_leaves_open_ground_alone() {
    let mut studio = Studio::new([160, 120]);
    for msaa in [1, 4] {
        studio.set(|options| options.msaa = msaa);
        let picture =
            studio.shoot_enhanced(only(|effects| effects.ambient_occlusion = true), |frame| {
                let view = frame.add_view(eye_at(0.3), frame.area());
                quad(
                    view,
                    Pass::Track,
                    level([-9.0, 9.0], 0.0, [0.0, 9.0]),
                    track_face(GREY, None),
                );
                quad(
                    view,
                    Pass::Track,
                    upright([-9.0, 9.0], [0.0, 9.0], 1.0),
                    track_face(GREY, None),
                );
            });
        assert_near(studio.colour_at(&picture, [0.0, 0.0, 0.6]), GREY);
        assert_near(studio.colour_at(&picture, [0.0, 0.4, 1.0]), GREY);
        let [crease, ..] = studio.colour_at(&picture, [0.0, 0.01, 1.0]);
        assert!((64..145).contains(&crease), "{crease}");
    }
}

#[test]
fn a_soft_particle_shows_as_much_as_is_before_the_wall() {
    let mut studio = Studio::new(SIZE);
    for (soft_edges, depth, grey) in [
        (true, 1.0, 255),
        (true, 2.0, 128),
        (true, 2.25, 40),
        (false, 2.0, 255),
    ] {
        let picture =
            studio.shoot_enhanced(only(|effects| effects.soft_edges = soft_edges), |frame| {
                let view = frame.add_view(ahead(), frame.area());
                wall(view, 2.0, plain([0; 3]));
                let mut sprite = Sprite::new([0.0, 0.0, depth], [0.5; 2]);
                sprite.depth_pull = 0.5;
                white_sprite(view, sprite);
            });
        assert_near(middle(&picture), [grey; 3]);
    }
}

#[test]
fn only_light_brighter_than_white_blooms_and_tone_mapping_keeps_it_apart_from_white() {
    let mut studio = Studio::new([128, 128]);
    let [grey, white, glowing] = [(200, 0.0), (255, 0.0), (255, 1.0)].map(|(grey, glow)| {
        let picture = studio.shoot_enhanced(only(|effects| effects.bloom = true), |frame| {
            let mut sprite = Sprite::new([0.0, 0.0, 1.0], [0.1; 2]);
            sprite.colour = [grey, grey, grey, 255];
            sprite.glow = glow;
            white_sprite(frame.add_view(ahead(), frame.area()), sprite);
        });
        [middle(&picture)[1], picture.pixel(80, 64)[1]]
    });
    // 200 x 1.04 is 208, which the contrast curve takes to 213.
    assert_near([grey[0], grey[1], 0], [213, 0, 0]);
    assert!((240..250).contains(&white[0]), "{white:?}");
    assert!(white[1] <= 2, "{white:?}");
    assert!(glowing[0] >= 254, "{glowing:?}");
    assert!((10..60).contains(&glowing[1]), "{glowing:?}");
}

#[test]
fn an_edge_is_sharp_at_the_focus_and_blurred_far_behind_it() {
    let mut studio = Studio::new([32, 600]);
    let mut blurred_pixels = |focus| {
        let picture =
            studio.shoot_enhanced(only(|effects| effects.depth_of_field = true), |frame| {
                let view = frame.add_view(ahead(), frame.area());
                view.focus = focus;
                wall(view, 20.1, plain([0; 3]));
                quad(
                    view,
                    Pass::Track,
                    upright([0.0, 9.0], [-20.0, 20.0], 20.0),
                    track_face([255; 3], None),
                );
            });
        (0..32)
            .filter(|&x| (8..248).contains(&picture.pixel(x, 300)[0]))
            .count()
    };
    assert_eq!([None, Some(20.0)].map(&mut blurred_pixels), [0, 0]);
    // The widest blur has a radius of 6.6 of these pixels.
    let far = blurred_pixels(Some(0.5));
    assert!((10..=14).contains(&far), "{far}");
}

#[test]
fn foliage_at_the_eye_and_a_faded_model_let_what_is_behind_them_through() {
    let mut studio = Studio::new(SIZE);
    let mut share_shown = |depth: f32, opacity: f32| {
        let picture = studio.shoot_enhanced(Effects::NONE, |frame| {
            let mut bush = track_face([0; 3], None);
            bush.base = Texture::new("leaves", Image::filled(1, 1, [255; 4])).into();
            bush.alpha_cutoff = Material::CUT_HALF;
            wall(frame.add_view(ahead(), frame.area()), depth, bush).tint[3] = opacity;
        });
        picture.pixels().iter().filter(|pixel| pixel[0] > 0).count() as f32
            / picture.pixels().len() as f32
    };
    assert_eq!([share_shown(0.2, 1.0), share_shown(1.0, 1.0)], [0.0, 1.0]);
    assert!((share_shown(1.0, 0.3) - 0.3).abs() < 0.02);
}

#[test]
fn a_mirrored_camera_flips_the_picture_and_still_sees_front_faces() {
    let mut studio = Studio::new(SIZE);
    let picture = studio.shoot(|view| {
        view.camera.is_mirrored = true;
        let mut corners = square(0.2, 1.0);
        for corner in &mut corners {
            corner.position[0] += 0.4;
            corner.position[1] += 0.3;
        }
        quad(view, Pass::Track, corners, plain(GREY));
    });
    // +X is usually on the left.
    assert_eq!(
        [
            picture.pixel(47, 12),
            picture.pixel(17, 12),
            picture.pixel(47, 36)
        ],
        [GREY, [0; 3], [0; 3]]
    );
}

/// The greatest mean difference in any channel between a picture and the part of another from this row on.
fn difference(whole: &Picture, split: &Picture, first_row: u32) -> f32 {
    let part = &split.pixels()[(first_row * split.size()[0]) as usize..];
    let sum = |channel: usize| {
        whole
            .pixels()
            .iter()
            .zip(part)
            .map(|(a, b)| f32::from(a[channel].abs_diff(b[channel])))
            .sum::<f32>()
    };
    (0..3).map(sum).fold(0.0, f32::max) / whole.pixels().len() as f32
}

#[test]
fn with_every_preset_a_view_of_a_split_screen_looks_as_it_does_alone() {
    let mut studio = Studio::new([64, 64]);
    for (preset, msaa, render_scale) in [
        (Preset::Low, 1, 0.5),
        (Preset::Medium, 4, 1.0),
        (Preset::High, 1, 2.0),
        (Preset::Ultra, 4, 1.0),
    ] {
        studio.set(|options| {
            options.msaa = msaa;
            options.render_scale = render_scale;
        });
        studio.renderer.resize([64, 64]);
        let alone = studio.shoot_enhanced(preset.into(), |frame| pond(frame, frame.area()));
        studio.renderer.resize([64, 136]);
        let split = studio.shoot_enhanced(preset.into(), |frame| {
            let mut glare = Sprite::new([0.0, 0.0, 1.0], [9.0; 2]);
            glare.glow = 1.0;
            white_sprite(
                frame.add_view(ahead(), Rect::new(0.0, 0.0, 64.0, 64.0)),
                glare,
            );
            pond(frame, Rect::new(0.0, 72.0, 64.0, 64.0));
        });
        let difference = difference(&alone, &split, 72);
        assert!(difference < 1.5, "{preset:?} differs by {difference}");
        assert_eq!(split.pixel(32, 68), [0; 3], "{preset:?}");
    }
    let costs = studio.renderer.profile(&studio.frame).unwrap();
    let draws = [
        Section::Mirror,
        Section::Depth,
        Section::Occlusion,
        Section::Bloom,
        Section::ToneMap,
    ]
    .map(|section| costs[&section].draw_calls);
    assert_eq!(draws, [4, 2, 6, 10, 2]);
}

#[test]
fn anti_aliased_water_reaches_right_up_to_what_stands_before_it() {
    let mut studio = Studio::new([64, 64]);
    studio.set(|options| options.msaa = 4);
    let picture = studio.shoot_enhanced(only(|effects| effects.soft_edges = true), |frame| {
        let view = frame.add_view(
            Camera::new(Point3::new(0.0, 1.0, 0.0), Vector3::new(0.3, -1.0, 0.4)),
            frame.area(),
        );
        view.light_direction = Vector3::new(0.0, 0.1, -1.0).normalize();
        quad(
            view,
            Pass::Track,
            level([-90.0, 90.0], -5.0, [-90.0, 90.0]),
            track_face([255, 0, 0], None),
        );
        quad(
            view,
            Pass::Cars,
            level([0.0, 0.3], 0.5, [0.1, 0.3]),
            track_face([0; 3], None),
        );
        quad(
            view,
            Pass::Water,
            level([-90.0, 90.0], 0.0, [-90.0, 90.0]),
            Material::blended(solid([0; 3]), Blend::Alpha),
        );
    });
    // One sample of the red bed would give 64.
    let reddest = picture.pixels().iter().map(|pixel| pixel[0]).max().unwrap();
    assert!(reddest < 8, "{reddest}");
}

#[test]
fn a_thin_thing_in_focus_stays_sharp_before_a_blurred_background() {
    let mut studio = Studio::new([32, 600]);
    studio.set(|options| options.msaa = 4);
    let picture = studio.shoot_enhanced(only(|effects| effects.depth_of_field = true), |frame| {
        let view = frame.add_view(ahead(), frame.area());
        view.focus = Some(1.0);
        wall(view, 20.0, plain([0; 3]));
        // It covers half of one column of pixels.
        quad(
            view,
            Pass::Cars,
            upright([-0.00105, 0.0], [-1.0, 1.0], 1.0),
            track_face([255; 3], None),
        );
    });
    assert_near(picture.pixel(16, 300), [128; 3]);
}
