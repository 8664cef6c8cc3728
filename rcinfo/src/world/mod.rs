//! The commands that report on props, characters, traffic and gunfire.

mod objects;
mod shots;
mod traffic;

use clap::Subcommand;
use rccars_physics::{Placement, Track, UP, Vec3};
use rccars_sim::{Pedals, TickInput};

use crate::context::Context;
use crate::report::Status;

/// The longest that a command simulates, in seconds.
const SECONDS: std::ops::RangeInclusive<f32> = 0.0..=3600.0;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Objects(objects::Args),
    Traffic(traffic::Args),
    Shots(shots::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> anyhow::Result<Status> {
        let install = &context.install;
        match self {
            Self::Objects(args) => context.report_each(&args.scene, |file, warnings| {
                objects::run(install, file, warnings)
            }),
            Self::Traffic(args) => context.report_each(&args.track, |file, warnings| {
                args.run(install, file, warnings)
            }),
            Self::Shots(args) => context.report_each(&args.track, |file, warnings| {
                args.run(install, file, warnings)
            }),
        }
    }
}

/// The ground within `reach` metres above or below `point`.
fn ground_near(track: &Track, point: Vec3, reach: f32) -> Option<Vec3> {
    let ground = track.cast(point + UP * reach, -UP, 2.0 * reach)?;
    Some(ground.point)
}

/// The input of a tick that puts the player's car at `point` with its wheels locked.
fn park_at(point: Vec3) -> TickInput {
    TickInput::new(Pedals::PARKED).with(rccars_sim::Command::Place {
        car: 0,
        at: Placement::new(point, 0.0),
        speed: 0.0,
    })
}
