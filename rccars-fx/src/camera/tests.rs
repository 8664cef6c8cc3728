//! The cameras on a square of 40 m a side, round a rock and beside a lake.

use std::sync::LazyLock;

use rccars_formats::MemorySource;
use rccars_physics::{Bounds, Placement, TrackBuilder, Vec3};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::route::{Route, RoutePoint};
use rccars_sim::{Assets, Command, PlayerSetup, RaceSetup, Scenes, TickInput};

use super::*;
use crate::draw::Camera;
use crate::fixture::Files;

/// The z of the face of a wall that stands off the route, around x = -50.
const WALL: f32 = 20.0;
/// The height of a roof around x = -70.
const ROOF: f32 = 0.6;

/// A race of one lap, as one seat sees it.
struct Studio {
    race: Race,
    driver: RacingDriver,
    seats: Seats,
    cameras: Cameras,
    options: CameraOptions,
}

impl Studio {
    fn new(mode: CameraMode) -> Self {
        Self::with(mode, |_| {})
    }

    fn with(mode: CameraMode, change: impl FnOnce(&mut RaceSetup)) -> Self {
        let block = |min: [f32; 3], max: [f32; 3]| Bounds {
            min: min.into(),
            max: max.into(),
        };
        let track = TrackBuilder::new()
            .plane(200.0, None)
            .block(block([5.0, -1.0, 5.0], [35.0, 6.0, 35.0]), None)
            .block(block([-60.0, -1.0, WALL - 1.0], [-40.0, 9.0, WALL]), None)
            .block(block([-75.0, ROOF, -5.0], [-65.0, 2.0, 5.0]), None)
            .pool([-30.0, -10.0], [-3.5, 50.0], 3.0)
            .build();
        let corner = |[x, z]: [f32; 2]| RoutePoint::new("", Vec3::new(x, 0.0, z), true);
        let corners = [
            [0.0, 20.0],
            [0.0, 40.0],
            [40.0, 40.0],
            [40.0, 0.0],
            [0.0, 0.0],
        ];
        let start = Placement::new(Vec3::new(0.0, 0.0, 18.0), 0.0);
        let assets = Assets::from_parts(track, Route::new(corners.map(corner).into()), start);
        let mut setup = RaceSetup::solo("beach_1", PlayerSetup::default());
        setup.laps = 1;
        change(&mut setup);
        let race = Files::new().load(|loader| {
            let scenes = Scenes::default();
            Race::on_track(
                loader.install,
                &scenes,
                assets.into(),
                &setup,
                loader.warnings,
            )
            .unwrap()
        });
        let mut options = CameraOptions::default();
        options.seats[0].mode = mode;
        Self {
            driver: RacingDriver::for_race(&race, Skill::EXPERT).unwrap(),
            seats: Seats::local(&race),
            cameras: Cameras::default(),
            options,
            race,
        }
    }

    fn step(&mut self, input: &TickInput) {
        self.race.step(input);
        let context = context(&self.seats, &self.options);
        self.cameras.tick(&self.race, context);
    }

    fn drive(&mut self) {
        let pedals = self.driver.drive(&self.race, 0);
        self.step(&TickInput::new(pedals));
        assert!(self.race.clock() < 60.0, "the lap does not end");
    }

    /// Stands the car at (x, z) with its nose along +Z.
    fn park(&mut self, [x, z]: [f32; 2]) {
        // The ground is sought from 1 m higher, which has to be under the roof.
        let at = Placement::new(Vec3::new(x, -0.9, z), 0.0);
        self.step(&TickInput::default().with(Command::Place {
            car: 0,
            at,
            speed: 0.0,
        }));
        for _ in 0..30 {
            self.step(&TickInput::default());
        }
    }

    fn shot(&self, blend: f32) -> Shot {
        let context = context(&self.seats, &self.options);
        self.cameras.shot(&self.race, context, 0, blend)
    }

    fn car(&self) -> Vec3 {
        smoothing::centre_of(&self.race.cars()[0], 1.0)
    }

    fn is_finished(&self) -> bool {
        self.race.cars()[0].course().is_finished()
    }
}

fn context<'a>(seats: &'a Seats, options: &'a CameraOptions) -> CameraContext<'a> {
    static EMPTY: LazyLock<Install> = LazyLock::new(|| Install::from_source(MemorySource::new()));
    CameraContext {
        install: &EMPTY,
        seats,
        options,
        usual_fov: Camera::VERTICAL_FOV,
        chase_avoids_walls: true,
    }
}

#[test]
fn each_driving_camera_has_its_place_and_turns_round_without_a_tick() {
    let mut studio = Studio::new(CameraMode::Chase);
    studio.park([-100.0, 0.0]);
    for (mode, behind, above) in [
        (CameraMode::Chase, 0.7..0.95, 0.2..0.4),
        (CameraMode::Far, 1.65..1.75, 0.7..0.85),
        (CameraMode::Bumper, -0.15..-0.05, 0.0..0.05),
    ] {
        for (looks_back, way) in [(false, 1.0), (true, -1.0)] {
            studio.options.seats[0] = SeatCamera { mode, looks_back };
            let shot = studio.shot(1.0);
            let offset = shot.viewpoint.eye - studio.car();
            assert!(behind.contains(&(-offset.z * way)), "{mode:?} {offset}");
            assert!(above.contains(&offset.y), "{mode:?} {offset}");
            assert!(shot.viewpoint.forward.z * way > 0.95, "{mode:?}");
            assert_eq!(shot.hidden_car.is_some(), mode == CameraMode::Bumper);
        }
    }
}

#[test]
fn the_field_of_view_is_the_chosen_one_within_its_limits() {
    let mut studio = Studio::new(CameraMode::Far);
    assert_eq!(studio.shot(1.0).vertical_fov, Camera::VERTICAL_FOV);
    for (chosen, shown) in [(90.0, 90.0), (500.0, 110.0), (-1.0, 10.0), (f32::NAN, 64.0)] {
        studio.options.field_of_view = chosen;
        assert_eq!(studio.shot(1.0).vertical_fov.to_degrees().round(), shown);
    }
}

#[test]
fn the_camera_key_goes_round_the_driving_cameras() {
    let next = |mode: CameraMode| mode.next_in(CameraMode::DRIVING).name();
    let names = ["chase", "FAR", "bumper", "tv"];
    assert_eq!(
        names.map(|name| next(CameraMode::from_name(name).unwrap())),
        ["far", "bumper", "chase", "chase"]
    );
}

#[test]
fn no_camera_goes_into_a_wall_or_a_roof() {
    for mode in [
        CameraMode::Chase,
        CameraMode::Far,
        CameraMode::Bumper,
        CameraMode::Orbit,
    ] {
        let mut studio = Studio::new(mode);
        // An orbit takes 16 s.
        let ticks = if mode == CameraMode::Orbit { 960 } else { 1 };
        for place in [[-50.0, WALL + 0.5], [-70.0, 0.0]] {
            studio.park(place);
            for _ in 0..ticks {
                studio.step(&TickInput::default());
                let eye = studio.shot(0.5).viewpoint.eye;
                let track = studio.race.assets().track();
                assert!(!track.crosses(eye, studio.car()), "{mode:?} {eye}");
                assert!(!track.overlaps(eye, 0.1), "{mode:?} {eye}");
            }
        }
    }
}

#[test]
fn the_original_chase_camera_is_left_as_it_is() {
    let mut studio = Studio::new(CameraMode::Chase);
    studio.park([-50.0, WALL + 0.4]);
    let faithful = CameraContext {
        chase_avoids_walls: false,
        ..context(&studio.seats, &studio.options)
    };
    let shot = studio.cameras.shot(&studio.race, faithful, 0, 0.3);
    assert_eq!(shot.viewpoint, studio.race.camera(0, 0.3));
    assert!(shot.viewpoint.eye.z < WALL);
}

#[test]
fn each_tick_goes_on_from_where_the_last_ended_and_no_camera_changes_the_race() {
    let mut hashes = Vec::new();
    for &mode in CameraMode::ALL {
        let mut studio = Studio::new(mode);
        studio.options.orbits_at_finish = true;
        studio.drive();
        let mut cuts = 0;
        while studio.race.phase() != rccars_sim::Phase::Results {
            let before = studio.shot(1.0).viewpoint;
            studio.drive();
            let [start, middle, end] = [0.0, 0.5, 1.0].map(|blend| studio.shot(blend).viewpoint);
            let jump = (start.eye - before.eye).norm() + (start.forward - before.forward).norm();
            cuts += usize::from(jump > 0.002);
            let off_line = (middle.eye - start.eye.lerp(&end.eye, 0.5)).norm();
            assert!(off_line < 0.01, "{mode:?} {off_line}");
        }
        let expected = match mode {
            CameraMode::Chase | CameraMode::Far | CameraMode::Orbit => 0..=0,
            // It leaves the car at the finish.
            CameraMode::Bumper => 1..=1,
            CameraMode::Tv => 4..=8,
        };
        assert!(expected.contains(&cuts), "{mode:?} cuts {cuts} times");
        hashes.push(studio.race.state_hash());
    }
    hashes.dedup();
    assert_eq!(hashes.len(), 1);
}

#[test]
fn tv_cameras_stand_in_the_open_keep_the_car_large_and_are_the_same_after_a_seek() {
    let mut studio = Studio::new(CameraMode::Tv);
    let mut last_cut: Option<(Vec3, u32)> = None;
    let mut sought = Cameras::default();
    while !studio.is_finished() {
        studio.drive();
        let shot = studio.shot(1.0);
        let eye = shot.viewpoint.eye;
        let track = studio.race.assets().track();
        assert!(!track.crosses(eye, studio.car()), "{eye}");
        assert!(!track.overlaps(eye, 0.3), "{eye}");
        assert!(track.water_over(eye).is_none(), "{eye}");

        let offset = studio.car() - eye;
        assert!((shot.focus - offset.norm()).abs() < 0.1);
        assert!(offset.angle(&shot.viewpoint.forward) < shot.vertical_fov / 4.0);
        let picture_height = 2.0 * shot.focus * (shot.vertical_fov / 2.0).tan();
        assert!(picture_height < 3.5, "{picture_height}");

        let ticks = studio.race.ticks();
        if last_cut.is_none_or(|(station, _)| station != eye) {
            let length = last_cut.map_or(u32::MAX, |(_, since)| ticks - since);
            assert!(length >= tv::SHORTEST_SHOT, "a shot of {length} ticks");
            last_cut = Some((eye, ticks));
        }
        sought.rigs = Default::default();
        let context = context(&studio.seats, &studio.options);
        assert_eq!(
            sought.shot(&studio.race, context, 0, 1.0).viewpoint.eye,
            eye
        );
    }
}

#[test]
fn a_tv_camera_keeps_out_of_a_bush_that_is_not_solid() {
    let race = Studio::new(CameraMode::Tv).race;
    let station =
        |occluders: TrackBuilder| Stations::place(&race, &occluders.build()).at(0.0).unwrap();
    let open = station(TrackBuilder::new());
    let bush = Bounds {
        min: open.add_scalar(-0.8),
        max: open.add_scalar(0.8),
    };
    assert!((station(TrackBuilder::new().block(bush, None)) - open).amax() > 0.8);
}

#[test]
fn a_car_that_has_left_the_tv_cameras_behind_is_followed() {
    let mut studio = Studio::new(CameraMode::Tv);
    studio.park([-100.0, 0.0]);
    assert!((studio.shot(1.0).viewpoint.eye - studio.car()).norm() < 1.2);
}

#[test]
fn after_the_finish_the_camera_comes_round_to_the_nose_if_asked() {
    let mut studio = Studio::new(CameraMode::Chase);
    while studio.race.phase() != rccars_sim::Phase::Results {
        studio.drive();
    }
    let nose = studio.race.cars()[0].pose(1.0) * Vec3::z();
    assert!(studio.shot(1.0).viewpoint.forward.dot(&nose) > 0.5);
    studio.options.orbits_at_finish = true;
    assert!(studio.shot(1.0).viewpoint.forward.dot(&nose) < -0.5);
}

#[test]
fn the_photo_camera_slides_over_the_ground_stops_at_a_wall_and_focuses_on_the_car() {
    let mut studio = Studio::new(CameraMode::Far);
    studio.park([-50.0, WALL + 5.0]);
    let race = &studio.race;
    let start = studio.shot(1.0);
    let mut photo = PhotoCamera::new(race, start);
    assert!((photo.shot(race, 1.0).focus - start.focus).abs() < 0.01);
    let eye = |photo: &PhotoCamera| photo.shot(race, 1.0).viewpoint.eye;

    photo.travel(race, [f32::NAN, 0.0, 0.0]);
    photo.turn([f32::INFINITY, 0.0]);
    photo.zoom(f32::NAN);
    assert_eq!(photo, PhotoCamera::new(race, start));
    photo.travel(race, [-10.0, 0.0, 0.0]);
    assert!((eye(&photo).z - WALL - 0.11).abs() < 0.01);
    for _ in 0..100 {
        photo.travel(race, [0.1, 0.0, -0.1]);
    }
    assert!((eye(&photo).y - 0.11).abs() < 0.01);
    assert!(eye(&photo).z > WALL + 2.0);
    photo.travel(race, [0.0, 0.0, 1e9]);
    assert!(((eye(&photo) - start.viewpoint.eye).norm() - 40.0).abs() < 0.01);

    photo.zoom(2.0);
    photo.set_focus(Some(3.0));
    let shot = photo.shot(race, 1.0);
    assert_eq!(
        [shot.vertical_fov, shot.focus],
        [start.vertical_fov / 2.0, 3.0]
    );
}

#[test]
fn the_photo_camera_goes_to_the_right_of_the_screen_in_a_mirrored_race_too() {
    // Looking along +Z, the right is -X.
    for (is_mirrored, way) in [(false, -1.0), (true, 1.0)] {
        let studio = Studio::with(CameraMode::Far, |setup| setup.is_mirrored = is_mirrored);
        let mut photo = PhotoCamera::new(&studio.race, studio.shot(1.0));
        photo.travel(&studio.race, [0.0, 1.0, 0.0]);
        photo.turn([0.5, 0.0]);
        let view = photo.shot(&studio.race, 1.0).viewpoint;
        assert!((view.eye.x - way).abs() < 0.01);
        assert!(view.forward.x * way > 0.4);
    }
}
