//! The cameras and the attract demo's cockpit on an install's own tracks.

use std::sync::Arc;

use rccars_formats::Warnings;
use rccars_fx::Presenter;
use rccars_fx::camera::{CameraMode, PhotoCamera};
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::{Frame, Textures};
use rccars_fx::ui::Kit;
use rccars_physics::UP;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{PlayerSetup, Race, RaceSetup, Scenes, Seats, TICKS_PER_SECOND, TickInput};

/// A presenter with no models, which is quick to load.
fn bare_presenter(race: &Race) -> Presenter {
    let install = rccars_demo::test_install();
    let textures = Textures::new(&install, "");
    let seats = Seats::local(race);
    Presenter::load_with(
        &install,
        &Scenes::default(),
        race,
        &seats,
        textures,
        &mut Warnings::new(),
    )
}

#[test]
fn on_every_track_tv_cameras_see_nearly_all_of_a_lap_and_the_far_camera_is_steady() {
    let install = rccars_demo::test_install();
    for slot in install.slots() {
        let mut setup = RaceSetup::solo(slot, PlayerSetup::default());
        setup.objects = false;
        let mut race = Race::load(&install, &setup, &mut Warnings::new()).unwrap();
        let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
        let mut presenter = bare_presenter(&race);
        presenter.options.cameras.seats[0].mode = CameraMode::Tv;
        let mut far = bare_presenter(&race);
        far.options.cameras.seats[0].mode = CameraMode::Far;
        let mut jolts = 0;
        let mut boom = None;
        let mut seen = 0;
        let mut cuts = 0;
        let mut station = None;
        while race.cars()[0].course().laps_done() == 0 && race.clock() < 120.0 {
            race.step(&TickInput::new(driver.drive(&race, 0)));
            presenter.tick(&race);
            let eye = presenter.shot(&race, 0, 1.0).viewpoint.eye;
            let track = race.assets().track();
            let car = race.cars()[0].car().body().position() + UP * 0.05;
            assert!(track.water_over(eye).is_none(), "{slot:?} {eye}");
            assert!(!track.overlaps(eye, 0.05), "{slot:?} {eye}");
            // A camera that stands still is one beside the track.
            let earlier = station.replace(eye).unwrap_or(eye);
            seen += u32::from(earlier == eye && !track.crosses(eye, car));
            cuts += u32::from((earlier - eye).norm() > 1.0);

            far.tick(&race);
            let shot = far.shot(&race, 0, 1.0);
            assert!(!track.overlaps(shot.viewpoint.eye, 0.05), "{slot:?}");
            let length = boom.replace(shot.focus).unwrap_or(shot.focus);
            jolts += u32::from((length - shot.focus).abs() > 0.2);
        }
        let figures = format!(
            "{slot:?}: seen in {seen} of {} ticks, {cuts} cuts, {jolts} jolts",
            race.ticks()
        );
        println!("{figures}");
        assert!(seen * 100 >= race.ticks() * 90, "{figures}");
        assert!(jolts <= 5, "{figures}");
        assert!(cuts * 2 * TICKS_PER_SECOND <= race.ticks(), "{figures}");
    }
}

#[test]
fn each_seat_has_its_own_camera_and_a_photograph_fills_the_screen() {
    let install = rccars_demo::test_install();
    let warnings = &mut Warnings::new();
    let mut setup = RaceSetup::solo(install.slots()[0], PlayerSetup::default());
    setup.players.push(PlayerSetup::default());
    setup.objects = false;
    let race = Race::load(&install, &setup, warnings).unwrap();
    let mut presenter = Presenter::load(&install, &race, "", warnings);
    let draw = |presenter: &mut Presenter| {
        let mut frame = Frame::default();
        frame.begin([640, 480]);
        presenter.draw(&race, 1.0, &mut frame);
        frame
    };
    let cars = |frame: &Frame, view: usize| {
        let own = race.cars()[view].pose(1.0).to_homogeneous();
        let draws = frame.views()[view].draws().iter();
        draws.filter(|draw| draw.transform == own).count()
    };

    presenter.options.cameras.seats[1].mode = CameraMode::Bumper;
    let frame = draw(&mut presenter);
    assert_eq!(frame.views()[0].camera.eye.coords, race.camera(0, 1.0).eye);
    assert!(cars(&frame, 0) > 0);
    assert_eq!(cars(&frame, 1), 0);

    let photo = PhotoCamera::new(&race, presenter.shot(&race, 0, 1.0));
    presenter.options.cameras.photo = Some(photo);
    let frame = draw(&mut presenter);
    assert_eq!(frame.views().len(), 1);
    assert_eq!(frame.views()[0].viewport, frame.area());
}

#[test]
fn the_attract_demo_has_a_cockpit_whose_hint_blinks_for_ten_seconds() {
    let install = rccars_demo::test_install();
    let warnings = &mut Warnings::new();
    let mut setup = RaceSetup::attract(install.slots()[0]);
    setup.objects = false;
    let mut race = Race::load(&install, &setup, warnings).unwrap();
    let kit = Arc::new(Kit::in_language(&install, None, warnings));
    let cockpit = Cockpit::load(&install, &kit, &race, &Seats::local(&race), warnings);
    let mut presenter = bare_presenter(&race);
    let shown = [0.5, 1.5, 2.5, 9.5, 11.5].map(|seconds| {
        while race.time() < seconds {
            race.step(&TickInput::default());
        }
        let mut frame = Frame::default();
        frame.begin([800, 600]);
        presenter.options.sun = false;
        presenter.draw(&race, 1.0, &mut frame);
        cockpit.draw(&race, 1.0, &mut frame);
        let corners = || frame.canvas.quads().iter().map(|quad| quad.corners[0]);
        assert!(
            corners().any(|[x, y]| x > 600.0 && y > 400.0),
            "no speedometer"
        );
        corners().any(|[x, y]| (230.0..560.0).contains(&x) && (65.0..110.0).contains(&y))
    });
    assert_eq!(shown, [false, true, false, true, false]);
}
