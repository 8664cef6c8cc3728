//! Whole scenes against the reference pictures in `tests/pictures`.
//!
//! After a change that is meant to alter them, run with `RCCARS_UPDATE_PICTURES=1` and look.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use nalgebra::{Point3, Vector3};
use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_formats::csi::Image;
use rccars_fx::Presenter;
use rccars_fx::draw::{Camera, Effects, Fog, Frame, Pass, Style, Texture, Vertex};
use rccars_render::Picture;
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Pedals, PlayerSetup, Race, RaceSetup, TickInput};

use crate::sea::{beach, tiles};
use crate::studio::{Studio, plain, quad};

/// GPUs filter and place samples a little differently. So a pixel differs only if a channel is
/// more than this far off, and a picture if more than this share of its pixels do.
const CHANNEL_TOLERANCE: u8 = 12;
const OUTLIER_SHARE: f32 = 0.02;

fn studio() -> Studio {
    let mut studio = Studio::new([256, 144]);
    studio.set(|options| options.msaa = 4);
    studio
}

#[track_caller]
fn assert_matches(name: &str, picture: &Picture) {
    let file = format!("{name}.png");
    let reference = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/pictures")
        .join(&file);
    if std::env::var_os("RCCARS_UPDATE_PICTURES").is_some() {
        fs::write(&reference, picture.to_png()).unwrap();
    }
    let mut reader = png::Decoder::new(Cursor::new(fs::read(&reference).unwrap()))
        .read_info()
        .unwrap();
    let mut expected = vec![[0_u8; 3]; picture.pixels().len()];
    let info = reader.next_frame(expected.as_flattened_mut()).unwrap();
    assert_eq!([info.width, info.height], picture.size());

    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| {
        (0..3).any(|channel| a[channel].abs_diff(b[channel]) > CHANNEL_TOLERANCE)
    };
    let share = picture
        .pixels()
        .iter()
        .zip(&expected)
        .filter(differs)
        .count() as f32
        / expected.len() as f32;
    if share > OUTLIER_SHARE {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
        fs::write(&kept, picture.to_png()).unwrap();
        panic!(
            "{:.1}% of {} differs from {}",
            share * 100.0,
            kept.display(),
            reference.display()
        );
    }
}

#[test]
fn the_proving_ground_looks_as_it_did() {
    let install = rccars_demo::proving_ground();
    let mut warnings = Warnings::new();
    let setup = RaceSetup::solo("beach_1", PlayerSetup::new(CarModel::Overkill));
    let mut race = Race::load(&install, &setup, &mut warnings).unwrap();
    let mut presenter = Presenter::load(&install, &race, "", &mut warnings);
    presenter.skip_fades();
    race.step(&TickInput::new(Pedals::PARKED));
    presenter.tick(&race);

    let mut studio = studio();
    let mut check = |name, presenter: &mut Presenter| {
        assert_matches(
            name,
            &studio.shoot_frame(|frame| presenter.draw(&race, 1.0, frame)),
        )
    };
    check("start", &mut presenter);
    let car = race.cars()[0].car().pose();
    let beside = car.transform_point(&Point3::new(0.5, 0.3, 0.45)).coords;
    presenter.options.camera = Some(Viewpoint::looking_at(beside, car.translation.vector));
    presenter.options.style = Style::Enhanced;
    check("enhanced_car", &mut presenter);
    presenter.options.style = Style::Original;
    presenter.options.camera = Some(Viewpoint::looking_at(
        Vector3::new(-26.0, 14.0, 26.0),
        Vector3::new(-4.0, 0.0, 4.0),
    ));
    check("yard", &mut presenter);
    presenter.options.collision_overlay = true;
    check("collision", &mut presenter);
}

#[test]
fn a_shore_looks_as_it_did() {
    let picture = |name, texel: fn(f32, f32) -> [u8; 4]| {
        let image = Image::from_fn(32, 32, |x, y| texel(x as f32 - 15.5, y as f32 - 15.5));
        Texture::with_mips(name, image)
    };
    let water = picture("checks", |x, y| {
        if x * y > 0.0 {
            [60, 120, 150, 255]
        } else {
            [80, 150, 170, 255]
        }
    });
    let glint = picture("a blob", |x, y| [(255.0 - 2.0 * (x * x + y * y)) as u8; 4]);
    let mut sea = beach(1.0);
    sea.rim_radius = 3.0;
    sea.clear_centre = [1.0, -0.37, 2.0];
    sea.greys = [0.6, 1.0];
    sea.reflection = 0.3;
    let sand = [[-20.0, -9.0], [-20.0, 99.0], [20.0, 99.0], [20.0, -9.0]]
        .map(|[x, z]| Vertex::new([x, -0.37 - 0.2 * x, z], [0.0; 2]));

    let fill = |frame: &mut Frame| {
        let camera = Camera::new(Point3::new(0.0, 1.2, 0.0), Vector3::new(0.5, -0.4, 1.0));
        let view = frame.add_view(camera, frame.area());
        view.light_direction = Vector3::new(0.6, 0.4, 0.7).normalize();
        view.fog = Fog::new([0.94, 0.83, 0.58], 0.02);
        quad(view, Pass::Track, sand, plain([199, 169, 122]));
        view.draw_sea(sea, &tiles(|x| x), &water, Some(&glint));
    };
    let mut studio = studio();
    assert_matches("shore", &studio.shoot_frame(fill));
    assert_matches(
        "enhanced_shore",
        &studio.shoot_enhanced(Effects::default(), fill),
    );
}
