//! `fx`: what a car's effects are set to, and what they make.

use std::fmt::{self, Display};

use rccars_formats::{Install, Warnings};
use rccars_fx::effects::{CarMotion, Probe};
use rccars_physics::{KMH, Surface};
use rccars_sim::{seconds_in, ticks_in};
use serde::Serialize;

use crate::context::Context;
use crate::report::{Name, Report, Status};

/// The speeds at which rates are reported, in km/h.
const SPEEDS: [f32; 5] = [5.0, 10.0, 20.0, 30.0, 45.0];
const RUN_SPEED: f32 = 30.0;
const RUN_SECONDS: f32 = 2.0;
const WATER: (&str, Terrain) = ("water", Terrain::Shallows);
const GROUNDS: [(&str, Terrain); 5] = [
    ("default", Terrain::Ground(None)),
    ("wet sand", Terrain::Ground(Some(Surface::WetSand))),
    ("sand", Terrain::Ground(Some(Surface::Sand))),
    ("deep sand", Terrain::Ground(Some(Surface::DeepSand))),
    ("gravel", Terrain::Ground(Some(Surface::Gravel))),
];
const SETTINGS_PER_LINE: usize = 5;
/// The depth of water that reaches the test car's hubs, m.
const SHALLOWS_DEPTH: f32 = 0.05;

/// What the test car drives over.
#[derive(Clone, Copy, Debug)]
enum Terrain {
    /// Dry, level ground of a surface, or of none.
    Ground(Option<Surface>),
    /// Sand under shallow water.
    Shallows,
}

/// The test car after `seconds` at a speed in km/h.
fn cruising(terrain: Terrain, kmh: f32, seconds: f32) -> CarMotion {
    let distance = kmh / KMH * seconds;
    match terrain {
        Terrain::Ground(surface) => CarMotion::cruising(distance, kmh, surface, None),
        Terrain::Shallows => {
            CarMotion::cruising(distance, kmh, Some(Surface::Sand), Some(SHALLOWS_DEPTH))
        }
    }
}

/// Show the settings of dust, spray, exhaust, tyre marks, wake and foam, and try them out
///
/// A car with four wheels of 5 cm radius drives straight at 30 km/h for 2 s on each kind of
/// ground, then with its wheels half in water. Exits with 4 if that last run lacks spray, a wake
/// or foam.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo fx\n  rcinfo demo fx --mod my-mod --json")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> anyhow::Result<Status> {
        context.report(|warnings| Ok(Effects::survey(&context.install, warnings)))
    }
}

#[derive(Debug, Serialize)]
struct Effects {
    settings: Vec<Group>,
    speeds_kmh: [f32; SPEEDS.len()],
    rates: Vec<Rate>,
    /// The last is in water.
    runs: Vec<Run>,
}

#[derive(Debug, Serialize)]
struct Group {
    name: Name,
    values: Vec<(Name, f32)>,
}

#[derive(Debug, Serialize)]
struct Rate {
    source: String,
    /// At each of the speeds.
    per_second: [f32; SPEEDS.len()],
}

#[derive(Debug, Serialize)]
struct Run {
    terrain: &'static str,
    dust: usize,
    spray: usize,
    exhaust: usize,
    marks: usize,
    wake: usize,
    foam: usize,
    dirt: f32,
}

impl Effects {
    fn survey(install: &Install, warnings: &mut Warnings) -> Self {
        let probe = Probe::load(install, warnings);
        let settings = probe
            .settings()
            .chunk_by(|a, b| a.group == b.group)
            .map(|group| Group {
                name: group[0].group.as_str().into(),
                values: group
                    .iter()
                    .map(|setting| (setting.key.as_str().into(), setting.value))
                    .collect(),
            });
        let rates_on = |terrain| SPEEDS.map(|kmh| probe.rates(&cruising(terrain, kmh, 0.0)));
        let dust = GROUNDS.map(|(name, terrain)| Rate {
            source: format!("dust, {name}"),
            per_second: rates_on(terrain).map(|rates| rates.dust),
        });
        let others = [
            Rate {
                source: "spray".to_owned(),
                per_second: rates_on(WATER.1).map(|rates| rates.spray),
            },
            Rate {
                source: "exhaust".to_owned(),
                per_second: rates_on(WATER.1).map(|rates| rates.exhaust),
            },
        ];
        let run = |(name, terrain)| {
            let times = (0..ticks_in(RUN_SECONDS)).map(seconds_in);
            let tally = probe.run(times.map(|time| cruising(terrain, RUN_SPEED, time)));
            Run {
                terrain: name,
                dust: tally.dust,
                spray: tally.spray,
                exhaust: tally.exhaust,
                marks: tally.marks,
                wake: tally.wake,
                foam: tally.foam,
                dirt: tally.dirt,
            }
        };
        Self {
            settings: settings.collect(),
            speeds_kmh: SPEEDS,
            rates: dust.into_iter().chain(others).collect(),
            runs: GROUNDS.into_iter().chain([WATER]).map(run).collect(),
        }
    }

    /// What the run in water should have shown and did not.
    fn lacking(&self) -> Vec<&'static str> {
        let Some(run) = self.runs.last() else {
            return Vec::new();
        };
        let counts = [("spray", run.spray), ("wake", run.wake), ("foam", run.foam)];
        counts
            .into_iter()
            .filter(|&(_, count)| count == 0)
            .map(|(name, _)| name)
            .collect()
    }
}

impl Display for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for group in &self.settings {
            writeln!(f, "{}", group.name)?;
            for line in group.values.chunks(SETTINGS_PER_LINE) {
                let values: Vec<_> = line
                    .iter()
                    .map(|(key, value)| format!("{key} {value}"))
                    .collect();
                writeln!(f, "  {}", values.join(", "))?;
            }
        }
        let columns =
            |values: [f32; SPEEDS.len()]| values.map(|value| format!("{value:>7.0}")).concat();
        writeln!(
            f,
            "\nParticles a second from one wheel or pipe\n  {:<16}{}",
            "km/h",
            columns(SPEEDS)
        )?;
        for rate in &self.rates {
            writeln!(f, "  {:<16}{}", rate.source, columns(rate.per_second))?;
        }
        writeln!(
            f,
            "\nParticles, quads and dirt (0 to 2) after {RUN_SECONDS} s at {RUN_SPEED} km/h"
        )?;
        writeln!(
            f,
            "                dust   spray exhaust   marks    wake    foam    dirt"
        )?;
        for run in &self.runs {
            let counts = [
                run.dust,
                run.spray,
                run.exhaust,
                run.marks,
                run.wake,
                run.foam,
            ]
            .map(|count| format!("{count:>8}"));
            writeln!(
                f,
                "  {:<10}{}{:>8.3}",
                run.terrain,
                counts.concat(),
                run.dirt
            )?;
        }
        match &self.lacking()[..] {
            [] => Ok(()),
            lacking => writeln!(
                f,
                "\nFAILED: the run in water shows no {}",
                lacking.join(", no ")
            ),
        }
    }
}

impl Report for Effects {
    fn status(&self) -> Status {
        if self.lacking().is_empty() {
            Status::Success
        } else {
            Status::GoalMissed
        }
    }
}
