//! `drive`: one car round one lap.

mod follower;
mod parameters;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use rccars_formats::catalog::CarId;
use rccars_formats::{Install, Warnings};
use rccars_physics::car::ReturnCause;
use rccars_physics::{Car, Upgrades, Vec3};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::Recorder;
use rccars_sim::route::Route;
use rccars_sim::{Event, PlayerSetup, Race, RaceSetup, TICKS_PER_SECOND, TickInput, seconds_in};
use serde::Serialize;

use self::follower::PointFollower;
use self::parameters::Parameters;
use super::plot::{Plot, PlotFile};
use super::{describe_return, kmh, parse_car, passed_if};
use crate::context::Context;
use crate::output::{Output, Written, not_misnamed};
use crate::report::{Report, Status, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

const TIME_LIMIT: u32 = 120 * TICKS_PER_SECOND;
/// A car this far under the collision box has fallen through the world, m.
const FALLEN: f32 = 1.0;
/// A prop that ends further than this from where it lay has been moved, m.
const MOVED: f32 = 0.1;

/// Show a car's parameters, then drive it round one lap
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 3 if there is no route, no checkpoint was passed, or the car left the world.

Examples:
  rcinfo demo drive beach_1
  rcinfo demo drive beach_1 2 3 --racing-line --plot lap.svg")]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    scene: SceneArg,
    /// 1 Overkill, 2 Buggy, 3 Hummer, or an added car's name
    #[arg(default_value = "1", value_parser = parse_car)]
    car: CarId,
    /// The level of all three upgrades
    #[arg(default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=3))]
    upgrade: u8,
    /// Follow a racing line, instead of aiming at each point of the route
    #[arg(long)]
    racing_line: bool,
    /// Draw the path from above, coloured by speed, to an .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PlotFile>,
    /// Save the drive as a replay
    #[arg(long, value_name = "FILE", value_parser = not_misnamed("rcreplay"))]
    record: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Drive {
    car: Parameters,
    log: Vec<Entry>,
    /// `None` if the lap was not completed.
    lap_time: Option<f32>,
    checkpoints: usize,
    top_speed_kmh: f32,
    reversals: u32,
    rightings: u32,
    drownings: u32,
    props_moved: usize,
    seconds_on: BTreeMap<String, f32>,
    failure: Option<&'static str>,
    written: Vec<Written>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Entry {
    State {
        time: f32,
        position: [f32; 3],
        speed_kmh: f32,
        grounded_wheels: usize,
        surface: String,
    },
    Checkpoint {
        time: f32,
        name: String,
        position: [f32; 3],
    },
    Return {
        time: f32,
        cause: &'static str,
    },
}

impl Args {
    pub(super) fn report(&self, context: &Context) -> anyhow::Result<Status> {
        let plot = self.plot.as_ref().map(PlotFile::path);
        let outs: Vec<_> = plot.into_iter().chain(self.record.as_deref()).collect();
        context.write_each(&self.scene, self.output, &outs, |file, output, warnings| {
            self.run(&context.install, file, output, warnings)
        })
    }

    fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        output: Output,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Drive> {
        let player = PlayerSetup::of(self.car).with_upgrades(Upgrades::all(self.upgrade));
        let mut setup = RaceSetup::solo(file.path(), player);
        setup.laps = 1;
        let mut race = Race::load(install, &setup, warnings)?;
        let mut report = Drive {
            car: Parameters::of(&race.cars()[0]),
            ..Drive::default()
        };
        let assets = race.assets().clone();
        let Some(route) = assets.route() else {
            return Ok(Drive {
                failure: Some("the track has no route"),
                ..report
            });
        };

        let props = prop_positions(&race);
        let mut follower = PointFollower::default();
        let mut racer = self
            .racing_line
            .then(|| RacingDriver::for_race(&race, Skill::EXPERT))
            .flatten();
        let mut recorder = Recorder::new(&race);
        let mut path = Vec::new();
        let mut ticks_on = BTreeMap::new();
        while race.ticks() < TIME_LIMIT && report.lap_time.is_none() && report.failure.is_none() {
            let pedals = match &mut racer {
                Some(racer) => racer.drive(&race, 0),
                None => follower.drive(&race, route),
            };
            recorder.step(&mut race, &TickInput::new(pedals));
            report.observe(&race, route);
            let car = race.cars()[0].car();
            *ticks_on.entry(surface(car)).or_insert(0) += 1;
            path.push((car.origin(), kmh(car.speed())));
        }
        report.reversals = racer
            .as_ref()
            .map_or(follower.driver.reversals(), RacingDriver::reversals);
        let shifts = props
            .iter()
            .zip(prop_positions(&race))
            .map(|(before, after)| (after - before).norm());
        report.props_moved = shifts.filter(|&shift| shift > MOVED).count();
        report.seconds_on = ticks_on
            .into_iter()
            .map(|(surface, ticks)| (surface, seconds_in(ticks)))
            .collect();
        if report.checkpoints == 0 {
            report.failure.get_or_insert("no checkpoint was passed");
        }

        if let Some(plot) = &self.plot {
            report
                .written
                .push(Plot::new(assets.track(), route, &path).save(output, plot, file)?);
        }
        if let Some(out) = &self.record {
            let bytes = recorder.replay(&race).to_bytes();
            report
                .written
                .push(output.save(&file.output(out), "a replay", &bytes)?);
        }
        Ok(report)
    }
}

fn prop_positions(race: &Race) -> Vec<Vec3> {
    race.world()
        .props()
        .iter()
        .map(|prop| prop.figure().position())
        .collect()
}

fn surface(car: &Car) -> String {
    if car.wheels().iter().any(|wheel| wheel.water_depth > 0.0) {
        return "Water".into();
    }
    match car.wheels().iter().find_map(|wheel| wheel.contact) {
        Some(contact) => contact
            .surface
            .map_or("Plain".into(), |surface| format!("{surface:?}")),
        None => "Air".into(),
    }
}

impl Drive {
    /// Notes what the last tick brought.
    fn observe(&mut self, race: &Race, route: &Route) {
        let racer = &race.cars()[0];
        let time = race.clock();
        let car = racer.car();
        let position = racer.car().origin().into();
        let mut was_returned = false;
        for event in race.events() {
            match *event {
                Event::CheckpointPassed { checkpoint, .. } => {
                    self.checkpoints += 1;
                    self.log.push(Entry::Checkpoint {
                        time,
                        name: route.checkpoint(checkpoint).name.clone(),
                        position,
                    });
                }
                Event::Returned { cause, .. } => {
                    was_returned = true;
                    self.drownings += u32::from(cause == ReturnCause::Drowned);
                    self.log.push(Entry::Return {
                        time,
                        cause: describe_return(cause),
                    });
                }
                Event::LapCompleted { time, .. } => self.lap_time = Some(time),
                _ => {}
            }
        }
        self.rightings += u32::from(racer.was_moved() && !was_returned);
        self.top_speed_kmh = self.top_speed_kmh.max(kmh(car.speed()));
        if race.ticks().is_multiple_of(TICKS_PER_SECOND) {
            let grounded_wheels = car
                .wheels()
                .iter()
                .filter(|wheel| wheel.contact.is_some())
                .count();
            self.log.push(Entry::State {
                time,
                position,
                speed_kmh: kmh(car.speed()),
                grounded_wheels,
                surface: surface(car),
            });
        }
        if !is_in_world(car.origin(), race) {
            self.failure = Some("the car left the world");
        }
    }
}

fn is_in_world(position: Vec3, race: &Race) -> bool {
    position.iter().all(|part| part.is_finite())
        && position.y > race.assets().track().bounds().min.y - FALLEN
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State {
                time,
                position,
                speed_kmh,
                grounded_wheels,
                surface,
            } => {
                let position = Xyz(*position).to_string();
                write!(
                    f,
                    "{time:6.2} s  {position:<28} {speed_kmh:5.1} km/h  {grounded_wheels} wheels  {surface}"
                )
            }
            Self::Checkpoint {
                time,
                name,
                position,
            } => write!(f, "{time:6.2} s  passed {name} at {}", Xyz(*position)),
            Self::Return { time, cause } => write!(f, "{time:6.2} s  put back: {cause}"),
        }
    }
}

impl Display for Drive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.car)?;
        for entry in &self.log {
            writeln!(f, "{entry}")?;
        }
        let lap = self
            .lap_time
            .map_or("No full lap".into(), |time| format!("Lap {time:.2} s"));
        writeln!(
            f,
            "{lap}, {} checkpoints, top speed {:.1} km/h",
            self.checkpoints, self.top_speed_kmh
        )?;
        writeln!(
            f,
            "Reversals {}, rightings {}, drownings {}, props moved {}",
            self.reversals, self.rightings, self.drownings, self.props_moved
        )?;
        let surfaces: Vec<_> = self
            .seconds_on
            .iter()
            .map(|(surface, time)| format!("{surface} {time:.1} s"))
            .collect();
        writeln!(f, "Surfaces: {}", surfaces.join(", "))?;
        for file in &self.written {
            writeln!(f, "{file}")?;
        }
        if let Some(failure) = &self.failure {
            writeln!(f, "FAILED: {failure}")?;
        }
        Ok(())
    }
}

impl Report for Drive {
    fn status(&self) -> Status {
        passed_if(self.failure.is_none(), Status::CheckFailed)
    }
}
