//! `medals`: the lap times that earn bronze, silver and gold.

use std::fmt::{self, Display};
use std::sync::Arc;

use rccars_formats::catalog::{CarId, CarModel};
use rccars_formats::{Install, Warnings};
use rccars_physics::Upgrades;
use rccars_sim::{Assets, Medal, MedalError, Medals, PlayerSetup, RaceTime};
use serde::Serialize;

use super::{parse_car, passed_if};
use crate::report::{Name, Report, Status};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// Show the lap times that earn bronze, silver and gold
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The times come from the model driver's best lap. Exits with 4 if it cannot lap the track in one of
the cars.

Examples:
  rcinfo demo medals
  rcinfo demo medals beach_1 2 --parts 3")]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) scene: SceneArg,
    /// 1 Overkill, 2 Buggy, 3 Hummer, or an added car's name [default: every car]
    #[arg(value_parser = parse_car)]
    car: Option<CarId>,
    /// The level of all three parts
    #[arg(long, value_name = "LEVEL", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=3))]
    parts: u8,
}

#[derive(Debug, Serialize)]
pub(super) struct Table {
    cars: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Row {
    car: String,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Outcome {
    /// In seconds.
    Times {
        bronze: f32,
        silver: f32,
        gold: f32,
        model_lap: f32,
    },
    None {
        reason: Name,
    },
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Table> {
        let assets = Arc::new(Assets::load(install, file.path(), warnings)?);
        let added = install.added_cars().into_iter().map(CarId::from);
        let every_car = CarModel::ALL.map(CarId::from).into_iter().chain(added);
        let mut cars = Vec::new();
        for car in self
            .car
            .map_or_else(|| every_car.collect(), |car| vec![car])
        {
            let player = PlayerSetup::of(car).with_upgrades(Upgrades::all(self.parts));
            let outcome = match Medals::drive(install, &assets, &player) {
                Ok(medals) => {
                    let [bronze, silver, gold] = Medal::ALL.map(|medal| medals.time(medal));
                    Outcome::Times {
                        bronze,
                        silver,
                        gold,
                        model_lap: medals.model_lap(),
                    }
                }
                Err(MedalError::Load(error)) if self.car.is_some() => return Err(error.into()),
                Err(reason) => Outcome::None {
                    reason: reason.to_string().into(),
                },
            };
            cars.push(Row {
                car: car.to_string(),
                outcome,
            });
        }
        Ok(Table { cars })
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:<16} {:>8} {:>8} {:>8} {:>13}",
            "car", "bronze", "silver", "gold", "model driver"
        )?;
        for Row { car, outcome } in &self.cars {
            match outcome {
                &Outcome::Times {
                    bronze,
                    silver,
                    gold,
                    model_lap,
                } => {
                    let [bronze, silver, gold, model_lap] =
                        [bronze, silver, gold, model_lap].map(RaceTime);
                    writeln!(
                        f,
                        "{car:<16} {bronze:>8} {silver:>8} {gold:>8} {model_lap:>13}"
                    )?;
                }
                Outcome::None { reason } => writeln!(f, "{car:<16} no medals: {reason}")?,
            }
        }
        Ok(())
    }
}

impl Report for Table {
    fn status(&self) -> Status {
        passed_if(
            self.cars
                .iter()
                .all(|row| matches!(row.outcome, Outcome::Times { .. })),
            Status::GoalMissed,
        )
    }
}
