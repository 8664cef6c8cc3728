//! The sun's shadows and the light on models, in the enhanced style.

use nalgebra::{Point3, Vector3};
use rccars_formats::Warnings;
use rccars_fx::Presenter;
use rccars_fx::draw::{Camera, Effects, Frame, Light, Pass, Preset, Purpose, Rect, Shading, Style};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Difficulty, Race, RaceSetup};

use crate::studio::*;

const SAND: [u8; 3] = [200; 3];
/// 0.55 of the sand, tinted by (0.94, 1, 1.12).
const SHADED_SAND: [u8; 3] = [103, 110, 123];

fn shadows(quality: Preset) -> Effects {
    only(|effects| effects.shadows = Some(quality))
}

/// Sand seen from `height` above the origin, and an unseen post at z = 0.5 with the sun 45° up
/// behind it. So its shadow is as long as it is high, and runs towards -Z.
fn post(
    frame: &mut Frame,
    viewport: Rect,
    height: f32,
    [width, tall]: [f32; 2],
    lightmap: Option<u8>,
) {
    let camera = Camera::new(Point3::new(0.0, height, 0.0), Vector3::new(0.0, -1.0, 1e-3));
    let view = frame.add_view(camera, viewport);
    view.light_direction = Vector3::new(0.0, 1.0, 1.0).normalize();
    quad(
        view,
        Pass::Track,
        level([-90.0, 90.0], 0.0, [-90.0, 90.0]),
        track_face(SAND, lightmap),
    );
    let corners = upright([-width / 2.0, width / 2.0], [0.0, tall], 0.5);
    let sphere = (Vector3::new(0.0, tall / 2.0, 0.5), width.hypot(tall) / 2.0);
    quad(
        frame.add_side_view(Purpose::Shadow),
        Pass::Objects,
        corners,
        plain([0; 3]),
    )
    .sphere = Some(sphere);
}

#[test]
fn a_posts_shadow_is_as_long_as_the_sun_makes_it_in_every_cascade() {
    let mut studio = Studio::new([128, 128]);
    for quality in Preset::ALL {
        // Each height puts the post in another cascade.
        for scale in [1.0, 3.0, 12.0] {
            let picture = studio.shoot_enhanced(shadows(quality), |frame| {
                post(frame, frame.area(), 2.5 * scale, [0.4 * scale, scale], None)
            });
            let at = |x: f32, length: f32| {
                studio.colour_at(&picture, [x * scale, 0.0, 0.5 - length * scale])
            };
            for [x, length] in [[0.0, 0.1], [0.12, 0.5], [-0.12, 0.9]] {
                assert_near(at(x, length), SHADED_SAND);
            }
            for [x, length] in [[0.0, -0.1], [0.3, 0.5], [-0.3, 0.5], [0.0, 1.1]] {
                assert_near(at(x, length), SAND);
            }
        }
    }
    let picture = studio.shoot_enhanced(Effects::NONE, |frame| {
        post(frame, frame.area(), 2.5, [0.4, 1.0], None)
    });
    assert_near(middle(&picture), SAND);
}

#[test]
fn three_centimetres_cast_a_full_shadow_with_a_soft_edge() {
    let mut studio = Studio::new([512, 32]);
    for quality in Preset::ALL {
        let picture = studio.shoot_enhanced(shadows(quality), |frame| {
            post(
                frame,
                Rect::new(0.0, -240.0, 512.0, 512.0),
                0.5,
                [0.03, 0.6],
                None,
            )
        });
        assert_near(studio.colour_at(&picture, [0.0; 3]), SHADED_SAND);
        assert_near(studio.colour_at(&picture, [0.03, 0.0, 0.0]), SAND);
        let between = (0..512)
            .filter(|&x| (115..195).contains(&picture.pixel(x, 16)[1]))
            .count();
        assert!(between >= 4, "{quality:?} has {between} pixels of penumbra");
    }
}

#[test]
fn a_shadow_takes_a_lightmap_down_to_the_baked_shade_and_no_further() {
    let mut studio = Studio::new(SIZE);
    let mut green = |lightmap| {
        let picture = studio.shoot_enhanced(shadows(Preset::Low), |frame| {
            post(frame, frame.area(), 2.5, [0.4, 1.0], Some(lightmap))
        });
        [middle(&picture)[1], picture.pixel(2, 2)[1]]
    };
    assert_eq!(
        [255, 200, 140, 100].map(&mut green),
        [[110, 200], [110, 157], [110, 110], [78, 78]]
    );
}

#[test]
fn a_shadow_stays_put_while_its_cascades_move() {
    let mut studio = Studio::new([96, 96]);
    let [first, second] = [0.0, 0.0037].map(|shift| {
        studio.shoot_enhanced(shadows(Preset::Low), |frame| {
            let camera = Camera::new(Point3::new(0.0, 0.3, 0.0), Vector3::new(0.3, -1.0, 0.1));
            let view = frame.add_view(camera, frame.area());
            view.light_direction = Vector3::new(0.4, 1.0, 1.0).normalize();
            view.subject = 1.3 + shift;
            quad(
                view,
                Pass::Track,
                level([-9.0, 9.0], 0.0, [-9.0, 9.0]),
                track_face(SAND, None),
            );
            quad(
                frame.add_side_view(Purpose::Shadow),
                Pass::Objects,
                upright([0.2, 0.3], [0.0, 0.3], 0.3),
                plain([0; 3]),
            );
        })
    });
    let penumbra = first
        .pixels()
        .iter()
        .filter(|pixel| (115..195).contains(&pixel[1]))
        .count();
    let pixels = first.pixels().iter().zip(second.pixels());
    let changed = pixels.filter(|(a, b)| a[1].abs_diff(b[1]) > 2).count();
    // A crawling edge changes all of its pixels. Rounding may still flip a texel that lies right on it.
    assert!(penumbra > 150, "{penumbra}");
    assert!(changed < penumbra / 10, "{changed} of {penumbra}");
}

#[test]
fn each_view_of_a_split_screen_has_its_own_shadows() {
    let mut studio = Studio::new([128, 128]);
    let picture = studio.shoot_enhanced(shadows(Preset::Low), |frame| {
        for (index, tall) in [1.0, 0.2, 0.2, 1.0].into_iter().enumerate() {
            let [x, y] = [index % 2, index / 2].map(|place| 64.0 * place as f32);
            post(frame, Rect::new(x, y, 64.0, 64.0), 2.5, [0.4, tall], None);
        }
    });
    for ([x, y], colour) in [
        ([32, 32], SHADED_SAND),
        ([96, 32], SAND),
        ([32, 96], SAND),
        ([96, 96], SHADED_SAND),
    ] {
        assert_near(picture.pixel(x, y), colour);
    }
}

#[test]
fn a_model_has_a_highlight_where_it_mirrors_the_sun_unless_it_is_shadowed() {
    let mut studio = Studio::new([65, 65]);
    let mut shoot = |is_shadowed: bool| {
        studio.shoot_enhanced(shadows(Preset::High), |frame| {
            let mut paint = plain([100, 0, 0]);
            paint.shading = Shading::model(None, Some(solid([0; 3])));
            let view = frame.add_view(ahead(), frame.area());
            view.light_direction = -Vector3::z();
            let draw = wall(view, 1.0, paint.clone());
            draw.light = Light::new(0.0, 0.5);
            draw.reflection = 0.2;
            let casters = frame.add_side_view(Purpose::Shadow);
            wall(casters, 1.0, paint.clone());
            if is_shadowed {
                wall(casters, 0.9, paint);
            }
        })
    };
    let sunlit = shoot(false);
    // The sun is 0.5 x (1, 0.95, 0.86). The highlight is 0.8 + 0.24 of that at a gloss of 0.4.
    assert_near(middle(&sunlit), [183, 126, 114]);
    assert!(sunlit.pixel(1, 1)[1] < 15, "{:?}", sunlit.pixel(1, 1));
    assert_near(middle(&shoot(true)), [0; 3]);
}

#[test]
fn an_opponent_has_a_shadow_only_in_the_enhanced_style_and_while_shadows_are_on() {
    let install = rccars_demo::proving_ground();
    let mut setup = RaceSetup::new("beach_1");
    setup.opponents = Some(Difficulty::Hard);
    let race = Race::load(&install, &setup, &mut Warnings::new()).unwrap();
    let mut presenter = Presenter::load(&install, &race, "", &mut Warnings::new());
    presenter.skip_fades();
    let car = race.cars()[1].car().origin();
    presenter.options.camera = Some(Viewpoint::looking_at(
        car + Vector3::new(0.0, 0.9, 0.01),
        car,
    ));
    presenter.options.effects = Preset::Low.into();

    let mut studio = Studio::new([64, 64]);
    let darkened = [Style::Original, Style::Enhanced].map(|style| {
        presenter.options.style = style;
        let [without, with] = [false, true].map(|shadows| {
            presenter.options.shadows = shadows;
            studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame))
        });
        let pixels = without.pixels().iter().zip(with.pixels());
        pixels
            .filter(|(without, with)| f32::from(with[1]) < 0.7 * f32::from(without[1]))
            .count()
    });
    assert_eq!(darkened[0], 0);
    assert!(darkened[1] > 100, "{darkened:?}");
}
