//! The commands that drive cars and run races.

pub(crate) mod ai;
mod drive;
pub(crate) mod drown;
pub(crate) mod gates;
mod medals;
mod plot;
mod race;
mod ram;
mod replay;

use std::fmt::{self, Display};

use clap::Subcommand;
use rccars_formats::catalog::CarId;
use rccars_formats::text::Language;
use rccars_physics::car::ReturnCause;
use rccars_physics::{KMH, Track, Vec3};
use rccars_sim::{PlayerSetup, Race, RaceSetup, RaceTime};
use serde::Serialize;

use crate::context::Context;
use crate::report::{Name, Status};

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Drive(drive::Args),
    Gates(gates::Args),
    Race(race::Args),
    Ai(ai::Args),
    Ram(ram::Args),
    Drown(drown::Args),
    Replay(replay::Args),
    Medals(medals::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> anyhow::Result<Status> {
        let install = &context.install;
        match self {
            Self::Drive(args) => args.report(context),
            Self::Gates(args) => context.report_each(&args.scene, |file, warnings| {
                args.run(install, file, warnings)
            }),
            Self::Race(args) => context.report_each(&args.scene, |file, warnings| {
                args.run(install, file, warnings)
            }),
            Self::Ai(args) => context.report_each(&args.scene, |file, warnings| {
                args.run(install, file, warnings)
            }),
            Self::Medals(args) => context.report_each(&args.scene, |file, warnings| {
                args.run(install, file, warnings)
            }),
            Self::Ram(args) => args.report(context),
            Self::Drown(args) => context.report_each(&args.scene, |file, warnings| {
                args.run(install, file, warnings)
            }),
            Self::Replay(args) => context.report(|warnings| args.run(install, warnings)),
        }
    }
}

pub(crate) fn parse_car(word: &str) -> Result<CarId, &'static str> {
    CarId::new(word)
        .ok_or("the cars are 1 (Overkill), 2 (Buggy), 3 (Hummer) and the added ones, by name")
}

/// A race of one stock car, without opponents or objects.
pub(crate) fn solo_setup(track: &str, car: impl Into<CarId>) -> RaceSetup {
    let mut setup = RaceSetup::solo(track, PlayerSetup::of(car.into()));
    setup.objects = false;
    setup
}

fn passed_if(passed: bool, failure: Status) -> Status {
    if passed { Status::Success } else { failure }
}

fn kmh(metres_a_second: f32) -> f32 {
    metres_a_second * KMH
}

fn height_over_ground(track: &Track, point: Vec3) -> Option<f32> {
    track
        .ground_under(point)
        .map(|ground| point.y - ground.point.y)
}

pub(crate) fn describe_return(cause: ReturnCause) -> &'static str {
    match cause {
        ReturnCause::ResetKey => "reset key",
        ReturnCause::Drowned => "drowned",
        ReturnCause::OutOfWorld => "out of the world",
        ReturnCause::ResetVolume => "reset volume",
        ReturnCause::Wedged => "wedged",
        ReturnCause::Shot => "shot",
    }
}

/// A number to two decimals, or a dash.
struct OrDash(Option<f32>);

impl Display for OrDash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.map_or("-".into(), |number| format!("{number:.2}")))
    }
}

/// The order of a race as it stands.
#[derive(Debug, Serialize)]
struct Results(Vec<Row>);

#[derive(Debug, Serialize)]
struct Row {
    name: Name,
    car: String,
    /// In seconds; `None` until it has finished.
    time: Option<f32>,
    laps: Vec<f32>,
}

impl Results {
    fn of(race: &Race, language: &Language) -> Self {
        let rows = race
            .order()
            .iter()
            .map(|&car| &race.cars()[car])
            .map(|racer| Row {
                name: racer.driver().name_in(language).into(),
                car: racer.id().to_string(),
                time: racer.course().finish_time(),
                laps: racer.course().lap_times().to_vec(),
            });
        Self(rows.collect())
    }
}

impl Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (
            place,
            Row {
                name,
                car,
                time,
                laps,
            },
        ) in (1..).zip(&self.0)
        {
            let time = time.map_or("unfinished".into(), |time| RaceTime(time).to_string());
            let laps: Vec<_> = laps.iter().map(|lap| format!("{lap:.2}")).collect();
            writeln!(
                f,
                "  {place}. {name:<12} {car:<8} {time:>10}  laps [{}]",
                laps.join(", ")
            )?;
        }
        Ok(())
    }
}
