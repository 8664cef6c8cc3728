//! `gates`: whether a car can drive through each checkpoint.

use std::fmt::{self, Display};

use rccars_formats::catalog::CarId;
use rccars_formats::{Install, Warnings};
use rccars_physics::{Placement, Track, UP, Vec3};
use rccars_sim::driver::TestDriver;
use rccars_sim::route::Route;
use rccars_sim::{Command, Pedals, Race, TICKS_PER_SECOND, TickInput, seconds_in};
use serde::Serialize;

use super::{parse_car, passed_if, solo_setup};
use crate::report::{Report, Status};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// The distances before a checkpoint from which to start, m: on the line from the previous point,
/// and along the route's direction.
const ON_THE_LINE: [f32; 4] = [12.0, 8.0, 5.0, 3.0];
const ALONG_THE_ROUTE: [f32; 3] = [8.0, 5.0, 3.0];
/// A start's ground is at most this far above or below the checkpoint's, m.
const LARGEST_CLIMB: f32 = 4.0;
const SETTLING_TICKS: u32 = TICKS_PER_SECOND / 2;
const TIME_LIMIT: u32 = 12 * TICKS_PER_SECOND;

/// Drive a car through each checkpoint from a standing start just before it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exits with 3 unless every checkpoint is passed.\n\nExamples:\n  rcinfo demo gates\n  rcinfo demo gates beach_1 3"
)]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) scene: SceneArg,
    /// 1 Overkill, 2 Buggy, 3 Hummer, or an added car's name
    #[arg(default_value = "1", value_parser = parse_car)]
    car: CarId,
}

#[derive(Debug, Serialize)]
pub(super) struct Gates {
    gates: Vec<Gate>,
}

#[derive(Debug, Serialize)]
struct Gate {
    name: String,
    /// In seconds; `None` if it was not passed.
    time: Option<f32>,
    /// The start that worked.
    start: Option<String>,
    /// In metres, over all starts; `None` if there was ground for none.
    closest_approach: Option<f32>,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Gates> {
        let race = Race::load(install, &solo_setup(file.path(), self.car), warnings)?;
        Ok(Gates::of(&race))
    }
}

/// A line for each checkpoint that the player's car of `race` cannot drive through.
pub(crate) fn faults(race: &Race) -> Vec<String> {
    let gates = Gates::of(race).gates.into_iter();
    gates
        .filter(|gate| gate.time.is_none())
        .map(|gate| {
            format!(
                "a car cannot drive through {}: {}",
                gate.name,
                gate.why_missed()
            )
        })
        .collect()
}

fn try_gate(race: &Race, route: &Route, checkpoint: usize) -> Gate {
    let marker = route.checkpoint(checkpoint);
    let mut gate = Gate {
        name: marker.name.clone(),
        time: None,
        start: None,
        closest_approach: None,
    };
    for (start, description) in starts(race.assets().track(), route, checkpoint) {
        let mut race = race.clone();
        let at = Placement::facing(start, marker.position - start);
        let parked = TickInput::new(Pedals::PARKED);
        race.step(
            &parked
                .clone()
                .with(Command::Place {
                    car: 0,
                    at,
                    speed: 0.0,
                })
                .with(Command::SetTarget {
                    player: 0,
                    checkpoint,
                }),
        );
        for _ in 1..SETTLING_TICKS {
            race.step(&parked);
        }

        let mut driver = TestDriver::default();
        for tick in 1..=TIME_LIMIT {
            race.step(&TickInput::new(
                driver.drive(race.cars()[0].car(), marker.position),
            ));
            let distance = (race.cars()[0].car().origin() - marker.position).norm();
            gate.closest_approach = Some(
                gate.closest_approach
                    .map_or(distance, |closest| closest.min(distance)),
            );
            if race.cars()[0].course().target() != checkpoint {
                return Gate {
                    time: Some(seconds_in(tick)),
                    start: Some(description),
                    ..gate
                };
            }
        }
    }
    gate
}

/// The points on the ground to start from, best first, each with the words for it.
fn starts(track: &Track, route: &Route, checkpoint: usize) -> Vec<(Vec3, String)> {
    let index = route.index_of(checkpoint);
    let marker = route.checkpoint(checkpoint);
    let previous = route.point(index + route.points().len() - 1);
    let leg = (previous.position - marker.position).norm().max(1e-3);
    let mut starts = Vec::from(ON_THE_LINE.map(|back| {
        let back = back.min(leg);
        (
            marker.position.lerp(&previous.position, back / leg),
            format!("{back:.1} m towards {}", previous.name),
        )
    }));
    starts.dedup();

    let along = route.heading_through(index);
    for back in ALONG_THE_ROUTE {
        for (side, words) in [(0.0, "centre"), (1.0, "left"), (-1.0, "right")] {
            let point =
                marker.position - along * back + UP.cross(&along) * side * marker.guide_width / 4.0;
            starts.push((point, format!("{back:.1} m back along the route, {words}")));
        }
    }

    let ground = |point| track.ground_under(point).map(|hit| hit.point);
    let level = ground(marker.position).unwrap_or(marker.position).y;
    let grounded = starts
        .into_iter()
        .filter_map(|(point, words)| Some((ground(point)?, words)));
    grounded
        .filter(|(point, _)| (point.y - level).abs() <= LARGEST_CLIMB)
        .collect()
}

impl Gate {
    fn why_missed(&self) -> String {
        match self.closest_approach {
            Some(metres) => format!("closest approach {metres:.2} m"),
            None => "no ground to start from".to_owned(),
        }
    }
}

impl Gates {
    fn of(race: &Race) -> Self {
        let Some(route) = race.route() else {
            return Self { gates: Vec::new() };
        };
        let gates =
            (0..route.checkpoint_count()).map(|checkpoint| try_gate(race, route, checkpoint));
        Self {
            gates: gates.collect(),
        }
    }

    fn passed(&self) -> usize {
        self.gates.iter().filter(|gate| gate.time.is_some()).count()
    }
}

impl Display for Gates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for gate in &self.gates {
            let name = &gate.name;
            match (gate.time, &gate.start) {
                (Some(time), Some(start)) => {
                    writeln!(f, "{name}: passed in {time:.2} s from {start}")?
                }
                _ => writeln!(f, "{name}: FAILED, {}", gate.why_missed())?,
            }
        }
        match self.gates.len() {
            0 => writeln!(f, "FAILED: the track has no route"),
            count => writeln!(f, "{} of {count} checkpoints passed", self.passed()),
        }
    }
}

impl Report for Gates {
    fn status(&self) -> Status {
        passed_if(
            !self.gates.is_empty() && self.passed() == self.gates.len(),
            Status::CheckFailed,
        )
    }
}
