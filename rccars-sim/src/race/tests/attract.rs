//! The attract demo.

use rccars_formats::catalog::{CarModel, TrackId};
use rccars_formats::scene::{Node, Scene};
use rccars_formats::{Install, MemorySource, Warnings};

use super::*;
use crate::fixture::{LAP, circle_assets, circle_drive, install_with_opponents};
use crate::{Attract, Seats};

fn with_tracks(install: Install, names: &[&str]) -> Install {
    let add = |files: MemorySource, name| files.with(&format!("RCCarsDB/{name}.sb"), "").unwrap();
    install.with_source(names.iter().fold(MemorySource::new(), add))
}

/// The demo on the circle, under the name of `track` and with this script in its scene.
fn demo(install: &Install, track: &TrackId, script: Option<String>) -> Race {
    let scenes = Scenes {
        track: Scene::new(script.map(|text| Node::script("DemoEntry", text))),
        id: track.clone(),
        ..Scenes::default()
    };
    let setup = RaceSetup {
        objects: false,
        ..RaceSetup::attract(track)
    };
    Race::on_track(
        install,
        &scenes,
        circle_assets(ground()),
        &setup,
        &mut Warnings::new(),
    )
    .unwrap()
}

fn retail_script(track: &TrackId) -> String {
    let (car, seconds, next) = match track.name() {
        "beach_1" => (2, 100, "Country_3"),
        "country_3" => (3, 110, "Country_4"),
        _ => (2, 110, "Beach_1"),
    };
    format!(
        "0 Set \"NextDemoRace\" = \"{next}\"\n0 EnterDemo\n0 SetActive '$CAR' {car}\n0 SetFocus '$CAR' {car}\n\
         0 CameraFollow '$CAR' {car}\n0 StartRace\n{seconds} LoadMap \"{next}\" \"DemoEntry\""
    )
}

#[test]
fn the_retail_scripts_go_round_three_tracks_in_320_seconds() {
    let install = install_with_opponents(&[5.0, 4.9, 4.8, 4.7, 4.6]);
    let install = with_tracks(install, &["beach_1", "beach_2", "country_3", "country_4"]);
    let mut track = Attract::first_track(&install).unwrap();
    let mut shown = Vec::new();
    for _ in 0..3 {
        let mut race = demo(&install, &track, Some(retail_script(&track)));
        let attract = race.attract().unwrap().clone();
        while !attract.is_over(&race) {
            race.step(&TickInput::default());
        }
        shown.push(format!(
            "{track} {:?} {}",
            &*Seats::local(&race),
            race.clock()
        ));
        track = attract.next;
    }
    assert_eq!(
        shown,
        ["beach_1 [2] 100", "country_3 [3] 110", "country_4 [2] 110"]
    );
    assert_eq!(track.name(), "beach_1");
}

#[test]
fn the_hint_blinks_five_times() {
    assert_eq!(
        [0.5, 1.5, 2.5, 9.5, 10.0, 11.5].map(Attract::shows_hint),
        [false, true, false, true, false, false]
    );
}

#[test]
fn without_a_script_or_its_next_track_the_demo_goes_through_the_installed_slots() {
    let install = with_tracks(
        install_with_opponents(&[5.0, 4.0]),
        &["attic", "beach_1", "beach_4"],
    );
    let [first, last] = ["beach_1", "beach_4"].map(|name| TrackId::new(name).unwrap());
    for script in [
        None,
        Some(retail_script(&first)),
        Some("0 CameraFollow '$CAR' 99\n-5 LoadMap".into()),
    ] {
        let expected = Attract {
            followed: 1,
            seconds: 100.0,
            next: last.clone(),
        };
        assert_eq!(demo(&install, &first, script).attract(), Some(&expected));
    }
    assert_eq!(demo(&install, &last, None).attract().unwrap().next, first);
}

#[test]
fn demo_recordings_of_several_laps_race_in_their_drivers_cars_with_a_camera_behind() {
    let mut drive = circle_drive(2.0, 8.0);
    let lap = drive.frames.split_off(drive.cycle_start);
    for earlier in 0..3_u8 {
        drive
            .frames
            .extend(lap.iter().map(|frame| rccars_formats::recording::Frame {
                time: frame.time + f32::from(earlier) * LAP / 8.0,
                ..*frame
            }));
    }
    let layout = "Section Keys \"AIPlayer4\"\nCar(int) = 2\nSkin(int) = 3\nEnd\n\
                  Section Keys \"AIRace1\"\nDemo1Ref(int) = 4\nDemo1Path(string) = \"Demo1(Surf)\\a\"\nEnd";
    let files = MemorySource::new()
        .with("Scripts/ailayouts.ini", layout)
        .unwrap();
    let files = files
        .with("CarProfiles/Demo1(Surf)/a.dat", drive.to_bytes().unwrap())
        .unwrap();
    let mut race = demo(
        &Install::from_source(files),
        &TrackId::new("beach_1").unwrap(),
        None,
    );
    hold(&mut race, Pedals::NONE, 2000);
    let [car] = race.cars() else {
        panic!("one car starts")
    };
    assert_eq!(
        (car.model(), car.paint(), car.course().laps_done()),
        (CarModel::Hummer, 3, 2)
    );
    let offset = Seats::local(&race).camera(&race, 0, 1.0).eye - car.car().origin();
    assert!(
        (-1.3..-0.8).contains(&offset.dot(&car.car().body().forward())),
        "{offset}"
    );
}

#[test]
fn the_demos_cars_meet_and_take_their_pace_from_the_followed_one() {
    let band = rccars_formats::curve::Polyline::new([[0.0, 1.0], [10.0, 0.5]]);
    let files = MemorySource::new().with("Splines/FuncWaitAccel1_A.bspl", band.to_bytes().unwrap());
    let track = TrackId::new("beach_1").unwrap();
    let mut race = demo(
        &install_with_opponents(&[8.0, 6.0]).with_source(files.unwrap()),
        &track,
        None,
    );
    hold(&mut race, Pedals::NONE, 1500);
    let lead = race.cars()[0].course().progress() - race.cars()[1].course().progress();
    assert!((lead - 5.0).abs() < 0.5, "{lead}");

    let mut race = demo(&install_with_opponents(&[4.0, 8.0]), &track, None);
    let log = hold(&mut race, Pedals::NONE, 60);
    assert!(
        log.iter()
            .any(|(_, event)| matches!(event, Event::CarsTouched { .. }))
    );
}
