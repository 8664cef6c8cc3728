//! A round track and recordings of it, for tests.

use std::f32::consts::TAU;
use std::sync::Arc;

use rccars_formats::catalog::CarModel;
use rccars_formats::recording::{Drive, Frame};
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::{Car, CarParams, Placement, Role, TrackBuilder, Vec3};

use crate::opponent::Variant;
use crate::recorded::frame_of;
use crate::route::{Route, RoutePoint};
use crate::{Assets, Race, RaceSetup};

const RADIUS: f32 = 20.0;
pub(crate) const LAP: f32 = TAU * RADIUS;

/// The point this far round the circle, which leaves the origin along +Z and turns left.
pub(crate) fn circle_point(metres: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(metres / RADIUS);
    Vec3::new(1.0 - cos, 0.0, sin) * RADIUS
}

pub(crate) fn on_circle(metres: f32) -> Placement {
    Placement::new(circle_point(metres), metres / RADIUS)
}

/// An Overkill at an even `speed`, from `run_up` metres before the line and once round.
pub(crate) fn circle_drive(run_up: f32, speed: f32) -> Drive {
    let track = ground().build();
    let mut car = Car::new(CarParams::stock(CarModel::Overkill), Role::Player);
    car.place(&track, Placement::default());
    car.settle(&track);
    let standing = frame_of(&car, 0.0);

    let frames = (0..=((run_up + LAP) / speed * 20.0) as u32).map(|index| {
        let time = index as f32 / 20.0;
        let at = on_circle(time * speed - run_up);
        let turn = at.rotation();
        Frame {
            time,
            position: (at.position + Vec3::y() * standing.position[1]).into(),
            rotation: [turn.w, turn.i, turn.j, turn.k],
            velocity: (turn * Vec3::z() * speed).into(),
            ..standing
        }
    });
    let mut drive = Drive::new(CarModel::Overkill, frames.collect());
    drive.cycle_start = (run_up / speed * 20.0).round() as usize;
    drive
}

pub(crate) fn circle_variant(run_up: f32, speed: f32) -> Variant {
    Variant::new(
        String::new(),
        circle_drive(run_up, speed),
        circle_point(0.0),
        &mut Warnings::new(),
    )
    .unwrap()
}

/// Level ground that reaches well past the circle.
pub(crate) fn ground() -> TrackBuilder {
    TrackBuilder::new().plane(80.0, None)
}

/// Four checkpoints on the circle, with three points after each.
pub(crate) fn circle_route() -> Route {
    let point = |index: u32| {
        RoutePoint::new(
            "",
            circle_point(LAP * index as f32 / 16.0),
            index.is_multiple_of(4),
        )
    };
    Route::new((0..16).map(point).collect()).unwrap()
}

/// The circle on `ground`, with a start 10 m before the line.
pub(crate) fn circle_assets(ground: TrackBuilder) -> Arc<Assets> {
    Arc::new(Assets::from_parts(
        ground.build(),
        Some(circle_route()),
        on_circle(-10.0),
    ))
}

/// Opponents that start at every level, at these speeds, from 2, 4, ... m before the line. The
/// player's slot is 12 m before it.
pub(crate) fn install_with_opponents(speeds: &[f32]) -> Install {
    let mut files = MemorySource::new();
    let mut layout = String::from("Section Keys \"AIRace1\"\nPlayerPath(string) = \"start\"\n");
    files
        .insert(
            "CarProfiles/start.dat",
            circle_drive(12.0, 50.0).to_bytes().unwrap(),
        )
        .unwrap();
    for (slot, &speed) in (1..).zip(speeds) {
        layout += &format!(
            "AI{slot}Races(int) = 7\nAI{slot}Path(string) = \"{slot}\"\nAI{slot}Reson(int) = 2\n"
        );
        let drive = circle_drive(2.0 * slot as f32, speed);
        files
            .insert(
                &format!("CarProfiles/{slot}.dat"),
                drive.to_bytes().unwrap(),
            )
            .unwrap();
    }
    Install::from_source(files.with("Scripts/ailayouts.ini", layout).unwrap())
}

/// One player, no countdown and no objects.
pub(crate) fn plain_setup() -> RaceSetup {
    RaceSetup {
        countdown: false,
        objects: false,
        ..RaceSetup::new("beach_1")
    }
}

/// A race round the circle against opponents of these speeds.
pub(crate) fn circle_race(ground: TrackBuilder, setup: &RaceSetup, speeds: &[f32]) -> Race {
    Race::on_track(
        &install_with_opponents(speeds),
        circle_assets(ground),
        setup,
        &mut Warnings::new(),
    )
    .unwrap()
}
