//! What happens before the picture is taken, in order. A later choice of camera wins.

use anyhow::Context;
use rccars_physics::{KMH, Placement, UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Command, Pedals, RaceCar, TickInput, seconds_in, ticks_in, yaw_of};

use crate::args::{self, Args};
use crate::report;
use crate::stage::Stage;
use crate::values::{Orbit, Start};

/// Springs and the chase camera come to rest within this many seconds.
const SETTLING: f32 = 2.0;

/// Runs the stage up to the moment of the picture, and returns the camera.
pub(crate) fn play(stage: &mut Stage, args: &Args) -> anyhow::Result<Viewpoint> {
    let has_car = stage.car().is_some();
    let mut elapsed = 0.0;
    if stage.playback().is_some() {
        elapsed = replay(stage, args.car.at)?;
    } else if let Some(seconds) = args.car.race {
        elapsed = seconds;
        run_for(stage, seconds);
        report_car(stage);
    } else {
        if let Some(start) = args.car.start.filter(|_| has_car) {
            ground_car(stage, start)?;
        }
        run_for(stage, SETTLING);
        if let Some(seconds) = args.car.drive.filter(|_| has_car) {
            elapsed = seconds;
            drive(stage, &args.car, seconds);
            report_car(stage);
        }
    }

    let mut camera = stage
        .car()
        .zip(args.car.view)
        .map(|(car, orbit)| orbit_view(car, orbit));
    camera = args.camera().map(|look| look.0).or(camera);
    stage.set_camera(camera);
    stage.set_time(args.scene.time.unwrap_or(elapsed));
    Ok(camera.unwrap_or_else(|| stage.race().camera(0, 1.0)))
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
    place_car(stage, Placement::new(ground.point, yaw));
    Ok(())
}

/// One tick that ends with the car on `at`, which must be on the ground.
fn place_car(stage: &mut Stage, at: Placement) {
    /// Placing seeks the ground from 1 m up, which in a low tunnel would be its roof.
    const SINK: f32 = 0.95;
    let at = Placement::new(at.position - UP * SINK, at.yaw);
    stage.step(&TickInput::new(Pedals::PARKED).with(Command::Place {
        car: 0,
        at,
        speed: 0.0,
    }));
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
            car.speed() / KMH,
            at.x,
            at.y,
            at.z
        );
    }
}
