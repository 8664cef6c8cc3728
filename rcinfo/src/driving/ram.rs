//! `ram`: driving into an opponent.

use std::fmt::{self, Display};

use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_physics::{Placement, Role, UP};
use rccars_sim::driver::TestDriver;
use rccars_sim::{Command, Event, Pedals, Race, RaceSetup, TickInput, ticks_in};
use serde::Serialize;

use super::{describe_return, kmh, passed_if};
use crate::context::Context;
use crate::report::{Name, Report, Status, UsageError};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

const SIDE: &str = "side";
const LONGEST_RUN: f32 = 3600.0;
/// The time at which the attack from the side starts, s.
const ATTACK_TIME: f32 = 8.0;
/// The car starts this far to the left of the target's path, m.
const ATTACK_DISTANCE: f32 = 3.0;
/// It is aimed at where the target will be after this time, s.
const ATTACK_LEAD: f32 = 0.45;
/// It starts at this speed, m/s.
const ATTACK_SPEED: f32 = 7.0;

/// Drive into an opponent, and watch it leave and rejoin its recording
#[derive(Debug, clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Exits with 3 if there are no opponents, and with 4 if nobody was knocked off.

Examples:
  rcinfo demo ram beach_1
  rcinfo demo ram beach_1 2 20 side"
)]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    scene: SceneArg,
    /// The opponent to steer at, from 0; negative to drive straight [default: 0]
    opponent: Option<String>,
    /// How long to drive [default: 30]
    seconds: Option<String>,
    /// The word `side`: at 8 s, put the car beside the opponent's path, aimed across it
    side: Option<String>,
}

struct Plan {
    opponent: Option<usize>,
    seconds: f32,
    from_the_side: bool,
}

#[derive(Debug, Default, Serialize)]
struct Ramming {
    /// When the attack from the side began, s.
    attacked_at: Option<f32>,
    log: Vec<Entry>,
    opponents: Vec<FinalState>,
    knock_offs: u32,
    rejoins: u32,
    hits: u32,
    resets: u32,
}

#[derive(Debug, Serialize)]
struct Entry {
    time: f32,
    text: Name,
}

#[derive(Debug, Serialize)]
struct FinalState {
    name: Name,
    replaying: bool,
    lap: u32,
    progress: f32,
    speed_kmh: f32,
}

impl Args {
    pub(super) fn report(self, context: &Context) -> anyhow::Result<Status> {
        // `side` may follow any number of the arguments before it.
        let (scene, first) = match self.scene {
            SceneArg::Named(word) if word == SIDE => (SceneArg::EveryTrack, Some(word)),
            scene => (scene, None),
        };
        let words: Vec<_> = [first, self.opponent, self.seconds, self.side]
            .into_iter()
            .flatten()
            .collect();
        let plan = Plan::parse(&words).map_err(UsageError)?;
        context.report_each(&scene, |file, warnings| {
            plan.run(&context.install, file, warnings)
        })
    }
}

impl Plan {
    fn parse(words: &[String]) -> Result<Self, String> {
        let from_the_side = words.last().is_some_and(|word| word == SIDE);
        let numbers = &words[..words.len() - usize::from(from_the_side)];
        if let Some(word) = numbers.get(2) {
            return Err(format!("expected the word `{SIDE}`, found `{word}`"));
        }
        let [opponent, seconds] = [(0, "0"), (1, "30")]
            .map(|(index, default)| numbers.get(index).map_or(default, String::as_str));
        let index: i64 = opponent
            .parse()
            .map_err(|_| format!("the opponent is a whole number, not `{opponent}`"))?;
        let time = seconds
            .parse()
            .ok()
            .filter(|time| (0.0..=LONGEST_RUN).contains(time));
        let seconds =
            time.ok_or_else(|| format!("the time is 0 to {LONGEST_RUN} seconds, not `{seconds}`"))?;
        Ok(Self {
            opponent: index.try_into().ok(),
            seconds,
            from_the_side,
        })
    }

    fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Ramming> {
        let mut setup = RaceSetup::new(file.path());
        setup.countdown = false;
        let mut race = Race::load(install, &setup, warnings)?;
        let language = Language::load(install, None, warnings);
        let mut report = Ramming::default();
        let Some(last) = race.line_up().entrants.len().checked_sub(1) else {
            return Ok(report);
        };
        let target = 1 + self.opponent.unwrap_or(0).min(last);

        let mut driver = TestDriver::default();
        let mut attack_is_due = self.from_the_side;
        for _ in 0..ticks_in(self.seconds) {
            let player = race.cars()[0].car();
            let victim = race.cars()[target].car();
            // An attack from the side is already aimed ahead of its target, so the car drives
            // straight until it hits.
            let holds_course = self.opponent.is_none() || report.is_attacking(&race);
            let mut pedals = if holds_course {
                Pedals::drive(1.0, 0.0)
            } else {
                driver.drive(player, victim.origin())
            };
            pedals.boost = true;
            let mut input = TickInput::new(pedals);
            if attack_is_due && race.clock() >= ATTACK_TIME && victim.role() == Role::Replaying {
                attack_is_due = false;
                let left = UP.cross(&victim.body().forward());
                let place =
                    victim.origin() + victim.velocity() * ATTACK_LEAD + left * ATTACK_DISTANCE;
                input = TickInput::new(Pedals::drive(1.0, 0.0));
                input.push(Command::Place {
                    car: 0,
                    at: Placement::facing(place, -left),
                    speed: ATTACK_SPEED,
                });
                report.attacked_at = Some(race.clock());
            }
            let turbo = player.turbo();
            race.step(&input);
            report.observe(&race, &language, turbo);
        }

        let states = race.cars()[1..].iter().map(|racer| FinalState {
            name: racer.driver().name_in(&language).into(),
            replaying: racer.car().role() == Role::Replaying,
            lap: racer.course().lap(),
            progress: racer.course().progress(),
            speed_kmh: kmh(racer.car().speed()),
        });
        Ok(Ramming {
            opponents: states.collect(),
            ..report
        })
    }
}

impl Ramming {
    fn is_attacking(&self, race: &Race) -> bool {
        self.attacked_at
            .is_some_and(|time| race.clock() < time + 2.0 * ATTACK_LEAD)
    }

    /// Notes what the last tick brought. `turbo` is what the player had before it.
    fn observe(&mut self, race: &Race, language: &Language, turbo: f32) {
        let name = |car: usize| race.cars()[car].driver().name_in(language);
        for event in race.events() {
            let (count, text) = match *event {
                Event::KnockedOff { car, .. } => (
                    &mut self.knock_offs,
                    format!("{} is knocked off", name(car)),
                ),
                Event::Rejoined { car, .. } => {
                    (&mut self.rejoins, format!("{} rejoins", name(car)))
                }
                Event::Returned { car, cause, .. } => (
                    &mut self.resets,
                    format!("{} is put back: {}", name(car), describe_return(cause)),
                ),
                Event::Hit { great, .. } => {
                    let kind = if great { "great hit" } else { "hit" };
                    let after = race.cars()[0].car().turbo();
                    (
                        &mut self.hits,
                        format!("{kind}, turbo {turbo:.1} to {after:.1}"),
                    )
                }
                _ => continue,
            };
            *count += 1;
            self.log.push(Entry {
                time: race.clock(),
                text: text.into(),
            });
        }
    }
}

impl Display for Ramming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.opponents.is_empty() {
            return writeln!(f, "FAILED: the track has no opponents");
        }
        if let Some(time) = &self.attacked_at {
            writeln!(f, "Attack from the side at {time:.2} s")?;
        }
        for Entry { time, text } in &self.log {
            writeln!(f, "{time:6.2} s  {text}")?;
        }
        for FinalState {
            name,
            replaying,
            lap,
            progress,
            speed_kmh,
        } in &self.opponents
        {
            let state = if *replaying { "replaying" } else { "simulated" };
            writeln!(
                f,
                "{name}: {state}, lap {lap}, {progress:.1} m, {speed_kmh:.1} km/h"
            )?;
        }
        let Self {
            knock_offs,
            rejoins,
            hits,
            resets,
            ..
        } = self;
        writeln!(
            f,
            "Knock-offs {knock_offs}, rejoins {rejoins}, hits {hits}, resets {resets}"
        )?;
        if self.knock_offs == 0 {
            writeln!(f, "FAILED: nobody was knocked off")?;
        }
        Ok(())
    }
}

impl Report for Ramming {
    fn status(&self) -> Status {
        if self.opponents.is_empty() {
            Status::CheckFailed
        } else {
            passed_if(self.knock_offs > 0, Status::GoalMissed)
        }
    }
}
