//! Runs what the flags ask for before the picture is taken: driving, racing, a replay, and the
//! choice of camera.

use anyhow::Context;
use rccars_fx::camera::CameraMode;
use rccars_physics::{KMH, Placement, UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Pedals, RaceCar, TickInput, seconds_in, ticks_in, yaw_of};

use crate::args::{self, Args};
use crate::session::Session;
use crate::values::{Orbit, Start};
use crate::{actors, report};

/// A placed car's springs and chase camera come to rest within this many seconds.
const SETTLING: f32 = 1.5;

/// Runs the session up to the moment of the picture, and returns the camera.
pub(crate) fn play(session: &mut Session, args: &Args) -> anyhow::Result<Viewpoint> {
    // Effects run only where a camera sees them, so a camera given on the command line is set from
    // the start.
    let given = args.camera().map(|pose| pose.0);
    session.set_camera(given);
    let elapsed = move_cars(session, args)?;

    let orbit = session
        .car()
        .zip(args.car.view)
        .map(|(car, orbit)| orbit_view(car, orbit));
    let actor = actors::watch_character(session, &args.actors)?;
    let vehicle = actors::watch_traffic(session, &args.actors);
    let camera = given.or(vehicle).or(actor).or(orbit);
    session.set_camera(camera);
    // Only the chase camera is frozen while the effects run. Any other would lose its zoom or show
    // the car that it sits in.
    let is_chase = args.lens.modes[0] == CameraMode::Chase;
    let held = camera.or(is_chase.then(|| session.camera()));

    session.set_time(args.scene.time.unwrap_or(elapsed));
    if let Some(seconds) = args.scene.fx {
        session.set_camera(held);
        hold_car(session, seconds);
    }
    Ok(held.unwrap_or_else(|| session.camera()))
}

/// Plays the replay, runs the race or drives the car, and returns how many seconds that took.
fn move_cars(session: &mut Session, args: &Args) -> anyhow::Result<f32> {
    let car = &args.car;
    if session.playback().is_some() {
        return replay(session, car.at.or(args.film.until.map(|_| 0.0)));
    }
    if let Some(seconds) = car.race {
        run_for(session, seconds);
        report_car(session);
        return Ok(seconds);
    }
    if session.car().is_none() {
        return Ok(0.0);
    }
    if let Some(start) = car.start {
        ground_car(session, start)?;
        run_for(session, SETTLING);
    }
    if let Some(seconds) = car.drive {
        session.set_time(0.0);
        drive(session, car, seconds);
        report_car(session);
    }
    Ok(car.drive.unwrap_or(0.0))
}

/// Runs everything else for `seconds` while the car is held on the ground under it.
fn hold_car(session: &mut Session, seconds: f32) {
    /// The ground is sought from this far above the car's origin, in metres.
    const CLEARANCE: f32 = 0.1;
    let spot = session.car().and_then(|car| {
        let pose = car.pose(1.0);
        let ground = session.race().assets().track().cast(
            pose.translation.vector + UP * CLEARANCE,
            -UP,
            f32::MAX,
        )?;
        Some(Placement::facing(ground.point, pose * Vec3::z()))
    });
    match spot {
        Some(spot) => {
            for _ in 0..ticks_in(seconds) {
                session.step_holding(spot);
            }
        }
        None => run_for(session, seconds),
    }
}

pub(crate) fn orbit_view(car: &RaceCar, orbit: Orbit) -> Viewpoint {
    let pose = car.pose(1.0);
    orbit.viewpoint(
        pose.transform_point(&Orbit::TARGET.into()).coords,
        yaw_of(pose * Vec3::z()),
    )
}

fn run_for(session: &mut Session, seconds: f32) {
    for _ in 0..ticks_in(seconds) {
        session.step_unattended();
    }
}

/// Plays the replay up to `at` or to its end, and returns the seconds played.
fn replay(session: &mut Session, at: Option<f32>) -> anyhow::Result<f32> {
    let length = session
        .playback()
        .map_or(0, |playback| playback.replay().ending().ticks);
    let ticks = at.map_or(length, ticks_in);
    session.check_reaches(ticks)?;
    for _ in 0..ticks {
        session.step_unattended();
    }
    if let Some(notice) = session
        .playback()
        .and_then(|playback| playback.fidelity().notice())
    {
        report!("{notice}");
    }
    report_car(session);
    Ok(seconds_in(ticks))
}

fn ground_car(session: &mut Session, Start { x, z, yaw, below }: Start) -> anyhow::Result<()> {
    let track = session.race().assets().track();
    let from = Vec3::new(x, below.unwrap_or(track.bounds().max.y), z);
    let ground = track
        .cast(from, -UP, f32::MAX)
        .with_context(|| format!("there is no ground under x {x}, z {z} to start on"))?;
    session.step_placing(Placement::new(ground.point, yaw));
    Ok(())
}

fn drive(session: &mut Session, car: &args::Car, seconds: f32) {
    let ticks = ticks_in(seconds);
    for tick in 0..ticks {
        let mut pedals = Pedals::drive(1.0, if 2 * tick >= ticks { car.steer } else { 0.0 });
        pedals.boost = car.boost;
        pedals.jump = car.jump.map(ticks_in) == Some(tick);
        session.step(&TickInput::new(pedals));
    }
}

fn report_car(session: &Session) {
    if let Some(car) = session.car().map(RaceCar::car) {
        let at = car.origin();
        let surface = session
            .race()
            .assets()
            .track()
            .surface_under(at)
            .map_or("no known surface", |surface| surface.name());
        report!(
            "car: {:.1} km/h at {:.2} {:.2} {:.2}, over {surface}",
            car.speed() * KMH,
            at.x,
            at.y,
            at.z
        );
    }
}
