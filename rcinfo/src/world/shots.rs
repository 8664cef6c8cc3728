//! `shots`: standing before each of a track's guns.

use std::fmt::{self, Display};

use rccars_formats::catalog::CarId;
use rccars_formats::{Install, Warnings};
use rccars_physics::Vec3;
use rccars_sim::world::{Figure, Kind, World, WorldEvent, hit_chance};
use rccars_sim::{
    Event, Pedals, PlayerSetup, Race, RaceSetup, TICKS_PER_SECOND, TickInput, heading, ticks_in,
};
use serde::Serialize;

use super::{SECONDS, ground_near, park_at};
use crate::cli::seconds_within;
use crate::driving::{describe_return, parse_car};
use crate::report::{Name, Report};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// The distance from the gun at which the car is held, and how far above and below the ground is
/// sought there, m.
const BEFORE_GUARD: [f32; 2] = [4.0, 1.5];
const BEFORE_TURRET: [f32; 2] = [10.0, 4.0];
/// Until a turret fires, the car is moved round it by this angle after this many ticks, for at most
/// one full circle.
const CIRCLING_STEP: f32 = 30f32.to_radians();
const CIRCLING_TICKS: u32 = 2 * TICKS_PER_SECOND;
const CIRCLING_STEPS: u32 = 12;

/// Hold a car before each guard and armoured car, and report the bursts and hits
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo shots beach_4\n  rcinfo demo shots beach_4 2 30")]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) track: SceneArg,
    /// 1 Overkill, 2 Buggy, 3 Hummer, or an added car's name
    #[arg(default_value = "1", value_parser = parse_car)]
    car: CarId,
    /// How long to stay under each gun's fire
    #[arg(default_value_t = 10.0, value_parser = seconds_within(SECONDS))]
    seconds: f32,
}

/// Seconds and metres.
#[derive(Debug, Serialize)]
pub(super) struct Shots {
    shots_per_burst: u32,
    shot_interval: f32,
    offset: f32,
    radius: f32,
    car: String,
    hit_chance: f32,
    shooters: Vec<Log>,
}

#[derive(Debug, Default, Serialize)]
struct Log {
    name: Name,
    events: Vec<(f32, LogEvent)>,
    bursts: u32,
    bullets: u32,
    hits: u32,
    resets: u32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum LogEvent {
    Burst {
        range: f32,
    },
    /// The recoil is unknown if the car was put back in the same tick.
    Hit {
        recoil: Option<f32>,
    },
    Reset {
        after: f32,
        cause: &'static str,
    },
}

/// A guard by its index among the characters, or a turret by its index among the vehicles.
#[derive(Clone, Copy)]
enum Shooter {
    Guard(usize),
    Turret(usize),
}

impl Shooter {
    fn figure(self, world: &World) -> &Figure {
        match self {
            Self::Guard(index) => world
                .characters()
                .nth(index)
                .expect("a world keeps its characters"),
            Self::Turret(index) => world.traffic().vehicles()[index].figure(),
        }
    }
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Shots> {
        let setup = RaceSetup::solo(file.path(), PlayerSetup::of(self.car));
        let race = Race::load(install, &setup, warnings)?;
        let world = race.world();
        let guards = world
            .characters()
            .enumerate()
            .filter(|(_, figure)| figure.object().kind() == Kind::Guard);
        let turrets = world
            .traffic()
            .vehicles()
            .iter()
            .enumerate()
            .filter(|(_, vehicle)| vehicle.gun().is_some());
        let shooters = guards
            .map(|(index, _)| Shooter::Guard(index))
            .chain(turrets.map(|(index, _)| Shooter::Turret(index)));
        let settings = world.burst_settings();
        Ok(Shots {
            shots_per_burst: settings.shots,
            shot_interval: settings.interval,
            offset: settings.offset,
            radius: settings.radius,
            car: self.car.to_string(),
            hit_chance: hit_chance(race.cars()[0].car()),
            shooters: shooters
                .map(|shooter| self.face(shooter, race.clone()))
                .collect(),
        })
    }

    /// Holds the player's car before `shooter`, except from a hit until the race has put it back.
    fn face(&self, shooter: Shooter, mut race: Race) -> Log {
        let first = shooter.figure(race.world());
        let post_yaw = first.yaw();
        let mut log = Log {
            name: first.object().name().into(),
            ..Log::default()
        };
        let mut circled = 0;
        let mut first_hit = None;
        while race.ticks() < ticks_in(self.seconds) + circled {
            let figure = shooter.figure(race.world());
            let (yaw, [distance, reach]) = match shooter {
                Shooter::Guard(_) => (post_yaw, BEFORE_GUARD),
                Shooter::Turret(_) => {
                    circled +=
                        u32::from(log.bursts == 0 && circled < CIRCLING_STEPS * CIRCLING_TICKS);
                    (
                        figure.yaw() + CIRCLING_STEP * (circled / CIRCLING_TICKS) as f32,
                        BEFORE_TURRET,
                    )
                }
            };
            let place = figure.position() + heading(yaw) * distance;
            let car = race.cars()[0].car();
            let (from, input) = if car.is_shot() {
                (car.origin(), TickInput::new(Pedals::PARKED))
            } else {
                let spot = ground_near(race.assets().track(), place, reach).unwrap_or(place);
                (spot, park_at(spot))
            };
            race.step(&input);

            let time = race.clock();
            let returned = race.events().iter().find_map(|event| match *event {
                Event::Returned { cause, .. } => Some(cause),
                _ => None,
            });
            // A car that has just been put back is no longer where the bullets flew.
            let car = race.cars()[0].car();
            let origin = if returned.is_some() {
                from
            } else {
                car.origin()
            };
            let speed = returned.is_none().then(|| car.speed());
            for event in race.world().events() {
                log.note(time, event, origin, speed);
                if let WorldEvent::Shot { is_first: true, .. } = event {
                    first_hit = Some(time);
                }
            }
            if let Some(cause) = returned
                && let Some(hit_time) = first_hit.take()
            {
                log.resets += 1;
                log.events.push((
                    time,
                    LogEvent::Reset {
                        after: time - hit_time,
                        cause: describe_return(cause),
                    },
                ));
            }
        }
        log
    }
}

impl Log {
    fn note(&mut self, time: f32, event: &WorldEvent, car: Vec3, speed: Option<f32>) {
        match event {
            WorldEvent::Bullet { .. } => self.bullets += 1,
            WorldEvent::Burst { gun, .. } => {
                self.bursts += 1;
                self.events.push((
                    time,
                    LogEvent::Burst {
                        range: (gun - car).norm(),
                    },
                ));
            }
            WorldEvent::Shot { .. } => {
                self.hits += 1;
                self.events.push((time, LogEvent::Hit { recoil: speed }));
            }
            _ => {}
        }
    }
}

impl Display for Shots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.shooters.is_empty() {
            return writeln!(f, "The track has no guards and no armoured car");
        }
        let Self {
            shots_per_burst,
            shot_interval,
            offset,
            radius,
            car,
            hit_chance,
            ..
        } = self;
        writeln!(
            f,
            "A burst is {shots_per_burst} shots {shot_interval} s apart, with offset {offset} and radius {radius} m"
        )?;
        writeln!(
            f,
            "A bullet that passes close hits the {car} with a chance of {:.0} %",
            hit_chance * 100.0
        )?;
        for Log {
            name,
            events,
            bursts,
            bullets,
            hits,
            resets,
        } in &self.shooters
        {
            writeln!(f, "{name}:")?;
            for (time, event) in events {
                match event {
                    LogEvent::Burst { range } => {
                        writeln!(f, "{time:7.2} s  burst from {range:.1} m")?
                    }
                    LogEvent::Hit { recoil: None } => writeln!(f, "{time:7.2} s  hit")?,
                    LogEvent::Hit {
                        recoil: Some(recoil),
                    } => writeln!(f, "{time:7.2} s  hit, recoil to {recoil:.1} m/s")?,
                    LogEvent::Reset { after, cause } => writeln!(
                        f,
                        "{time:7.2} s  reset ({cause}), {after:.2} s after the first hit"
                    )?,
                }
            }
            writeln!(
                f,
                "  bursts {bursts}, bullets in the ground {bullets}, hits {hits}, resets {resets}"
            )?;
        }
        Ok(())
    }
}

impl Report for Shots {}
