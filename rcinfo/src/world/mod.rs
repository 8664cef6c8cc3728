//! The commands that report on props, characters, traffic and gunfire.

mod objects;
mod shots;
mod traffic;

use clap::Subcommand;
use rccars_formats::catalog::CarModel;
use rccars_formats::{Install, Warnings};
use rccars_physics::car::Recovery;
use rccars_physics::{Car, Input, Placement, Role, Track, UP, Vec3};
use rccars_sim::world::{Visitor, World};
use rccars_sim::{Assets, TICK};

use crate::context::Context;
use crate::report::Status;
use crate::scenes::SceneFile;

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
        let load = |file: &SceneFile, warnings: &mut Warnings| {
            Setting::load(&context.install, file, warnings)
        };
        match self {
            Self::Objects(args) => context.report_each(&args.scene, |file, warnings| {
                objects::run(&context.install, file, warnings)
            }),
            Self::Traffic(args) => context.report_each(&args.track, |file, warnings| {
                args.run(&load(file, warnings)?)
            }),
            Self::Shots(args) => context.report_each(&args.track, |file, warnings| {
                args.run(&load(file, warnings)?)
            }),
        }
    }
}

/// A track with its objects as a race finds them.
struct Setting {
    assets: Assets,
    world: World,
}

impl Setting {
    fn load(install: &Install, file: &SceneFile, warnings: &mut Warnings) -> anyhow::Result<Self> {
        let assets = Assets::load(install, file.path(), warnings)?;
        let world = World::load(
            install,
            assets.name(),
            &*assets.scene()?,
            assets.track(),
            0,
            warnings,
        );
        Ok(Self { assets, world })
    }

    fn trial(&self, model: CarModel) -> anyhow::Result<Trial<'_>> {
        let car = Car::new(self.assets.car_params(model)?, Role::Player);
        Ok(Trial {
            track: self.assets.track(),
            world: self.world.clone(),
            car,
        })
    }
}

/// A fresh world with one player, whose wheels are locked.
struct Trial<'a> {
    track: &'a Track,
    world: World,
    car: Car,
}

impl Trial<'_> {
    /// Puts the car on the ground within `reach` metres above or below `point`, if there is any.
    fn park(&mut self, point: Vec3, reach: f32) -> bool {
        let ground = self.track.cast(point + UP * reach, -UP, 2.0 * reach);
        self.car.place(
            self.track,
            Placement::new(ground.map_or(point, |ground| ground.point), 0.0),
        );
        ground.is_some()
    }

    fn step(&mut self) -> Option<Recovery> {
        self.car.step(self.track, &Input::LOCKED, TICK);
        self.world
            .step(self.track, &mut [Visitor::new(&mut self.car)], true);
        self.car.recover(self.track, TICK)
    }
}
