//! What happens before the picture is taken, in order. A later choice of camera wins.

use anyhow::Context;
use rccars_physics::{KMH, Placement, UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Pedals, RaceCar, TickInput, seconds_in, ticks_in, yaw_of};

use crate::args::{self, Args};
use crate::stage::Stage;
use crate::values::{Orbit, Start};
use crate::{actors, report};

/// A placed car's springs and chase camera come to rest within this many seconds.
const SETTLING: f32 = 1.5;

/// Runs the stage up to the moment of the picture, and returns the camera.
pub(crate) fn play(stage: &mut Stage, args: &Args) -> anyhow::Result<Viewpoint> {
    // A picture given by its camera shows the effects that this camera sees, all along.
    let given = args.camera().map(|look| look.0);
    stage.set_camera(given);
    let elapsed = move_cars(stage, &args.car)?;

    let orbit = stage
        .car()
        .zip(args.car.view)
        .map(|(car, orbit)| orbit_view(car, orbit));
    let actor = actors::watch_character(stage, &args.actors)?;
    let vehicle = actors::watch_traffic(stage, &args.actors);
    let camera = given.or(vehicle).or(actor).or(orbit);
    stage.set_camera(camera);
    let camera = camera.unwrap_or_else(|| stage.race().camera(0, 1.0));

    stage.set_time(args.scene.time.unwrap_or(elapsed));
    if let Some(seconds) = args.scene.fx {
        stage.set_camera(Some(camera));
        hold_car(stage, seconds);
    }
    Ok(camera)
}

/// Returns the seconds of driving.
fn move_cars(stage: &mut Stage, car: &args::Car) -> anyhow::Result<f32> {
    if stage.playback().is_some() {
        return replay(stage, car.at);
    }
    if let Some(seconds) = car.race {
        run_for(stage, seconds);
        report_car(stage);
        return Ok(seconds);
    }
    if stage.car().is_none() {
        return Ok(0.0);
    }
    if let Some(start) = car.start {
        ground_car(stage, start)?;
        run_for(stage, SETTLING);
    }
    if let Some(seconds) = car.drive {
        stage.set_time(0.0);
        drive(stage, car, seconds);
        report_car(stage);
    }
    Ok(car.drive.unwrap_or(0.0))
}

/// Lets all else go on while the car stands on the ground under it.
fn hold_car(stage: &mut Stage, seconds: f32) {
    /// The ground is sought from this far above the car's origin, in metres.
    const CLEARANCE: f32 = 0.1;
    let spot = stage.car().and_then(|car| {
        let pose = car.pose(1.0);
        let ground = stage.race().assets().track().cast(
            pose.translation.vector + UP * CLEARANCE,
            -UP,
            f32::MAX,
        )?;
        Some(Placement::facing(ground.point, pose * Vec3::z()))
    });
    match spot {
        Some(spot) => (0..ticks_in(seconds)).for_each(|_| stage.step_holding(spot)),
        None => run_for(stage, seconds),
    }
}

pub(crate) fn orbit_view(car: &RaceCar, orbit: Orbit) -> Viewpoint {
    let pose = car.pose(1.0);
    orbit.viewpoint(
        pose.transform_point(&Orbit::TARGET.into()).coords,
        yaw_of(pose * Vec3::z()),
    )
}

fn run_for(stage: &mut Stage, seconds: f32) {
    (0..ticks_in(seconds)).for_each(|_| stage.step_unattended());
}

/// Returns the seconds played.
fn replay(stage: &mut Stage, at: Option<f32>) -> anyhow::Result<f32> {
    let length = stage
        .playback()
        .map_or(0, |playback| playback.replay().ending().ticks);
    let ticks = at.map_or(length, ticks_in);
    anyhow::ensure!(
        ticks <= length,
        "the replay ends at {:.2} s",
        seconds_in(length)
    );
    (0..ticks).for_each(|_| stage.step_unattended());
    if let Some(notice) = stage
        .playback()
        .and_then(|playback| playback.fidelity().notice())
    {
        report!("{notice}");
    }
    report_car(stage);
    Ok(seconds_in(ticks))
}

fn ground_car(stage: &mut Stage, Start { x, z, yaw, below }: Start) -> anyhow::Result<()> {
    let track = stage.race().assets().track();
    let from = Vec3::new(x, below.unwrap_or(track.bounds().max.y), z);
    let ground = track
        .cast(from, -UP, f32::MAX)
        .with_context(|| format!("there is no ground under x {x}, z {z} to start on"))?;
    stage.step_placing(Placement::new(ground.point, yaw));
    Ok(())
}

fn drive(stage: &mut Stage, car: &args::Car, seconds: f32) {
    let ticks = ticks_in(seconds);
    for tick in 0..ticks {
        let mut pedals = Pedals::drive(1.0, if 2 * tick >= ticks { car.steer } else { 0.0 });
        pedals.boost = car.boost;
        pedals.jump = car.jump.map(ticks_in) == Some(tick);
        stage.step(&TickInput::new(pedals));
    }
}

fn report_car(stage: &Stage) {
    if let Some(car) = stage.car().map(RaceCar::car) {
        let at = car.origin();
        let surface = stage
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
