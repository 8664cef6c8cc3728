//! `traffic`: a track's road cars.

use std::fmt::{self, Display};

use rccars_formats::scene::Scene;
use rccars_formats::{Install, Warnings};
use rccars_physics::{Track, UP, Vec3};
use rccars_sim::world::{Spot, Vehicle, WorldEvent};
use rccars_sim::{
    Pedals, PlayerSetup, Race, RaceSetup, TICKS_PER_SECOND, TickInput, seconds_in, ticks_in,
};
use serde::Serialize;

use super::{SECONDS, ground_near, park_at};
use crate::cli::seconds_within;
use crate::loaded_track::LoadedTrack;
use crate::report::{Name, Report, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// The car is parked this far to a vehicle's left and ahead of it, m.
const IN_THE_WAY: Vec3 = Vec3::new(1.0, 0.0, 6.0);
/// The car stays parked for this many seconds.
const PARKING_TIME: u32 = 2;
/// It counts as pushed if it reaches this speed, m/s.
const PUSHED_SPEED: f32 = 1.0;
/// The seconds for which a place to park is sought.
const PARKING_SEARCH: u32 = 60;

/// Run a track's traffic, then park a car in its way
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo demo traffic beach_2\n  rcinfo demo traffic beach_4 120"
)]
pub(crate) struct Args {
    /// A track's name or path
    #[arg(default_value = EVERY_TRACK)]
    pub(super) track: SceneArg,
    /// How long to run it
    #[arg(default_value_t = 60.0, value_parser = seconds_within(SECONDS))]
    seconds: f32,
}

/// Seconds and metres.
#[derive(Debug, Default, Serialize)]
pub(super) struct Traffic {
    vehicles: usize,
    slow: bool,
    departures: Vec<Departure>,
    headlights: Vec<LightsOn>,
    watched: Vec<Watched>,
    /// `None` if there was nowhere to park.
    push: Option<Push>,
}

#[derive(Debug, Serialize)]
struct Departure {
    time: f32,
    interval: Option<f32>,
    vehicle: Name,
    way_back: bool,
}

#[derive(Debug, Serialize)]
struct LightsOn {
    time: f32,
    vehicle: Name,
    position: [f32; 3],
}

/// The measurements of a vehicle, taken while it was the first on the road.
#[derive(Debug, Serialize)]
struct Watched {
    #[serde(skip)]
    index: usize,
    vehicle: Name,
    /// The least and the most; `None` if it was never over ground.
    lowest_point_over_road: Option<[f32; 2]>,
    shadows: Spots,
    glows: Spots,
}

#[derive(Debug, Default, Serialize)]
struct Spots {
    count: usize,
    mean_faces: f32,
    #[serde(skip)]
    samples: u32,
}

#[derive(Debug, Serialize)]
struct Push {
    vehicle: Name,
    speed: f32,
    pushed: bool,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Traffic> {
        let track = LoadedTrack::load(install, file.path(), warnings)?;
        let with_player = RaceSetup::solo(track.name(), PlayerSetup::default());
        let mut without_cars = with_player.clone();
        without_cars.players.clear();
        let mut race = track.race(&without_cars, warnings)?;
        let vehicles = race.world().traffic().vehicles().len();
        let mut report = Traffic {
            vehicles,
            slow: race.world().traffic().settings().is_slow,
            ..Traffic::default()
        };
        if vehicles == 0 {
            return Ok(report);
        }
        let undersides = race
            .world()
            .traffic()
            .vehicles()
            .iter()
            .map(|vehicle| underside(vehicle, install));
        let undersides = undersides.collect::<anyhow::Result<Vec<_>>>()?;
        let mut were_lit = vec![false; vehicles];
        for time in (0..ticks_in(self.seconds)).map(seconds_in) {
            race.step(&TickInput::default());
            report.observe(&race, time, &mut were_lit);
            let vehicles = race.world().traffic().vehicles();
            if let Some(index) = vehicles
                .iter()
                .position(|vehicle| vehicle.figure().is_visible())
            {
                report.watch(
                    index,
                    &vehicles[index],
                    undersides[index],
                    race.assets().track(),
                );
            }
        }
        report.push = park_in_the_way(track.race(&with_player, warnings)?);
        Ok(report)
    }
}

/// The height of a vehicle's lowest point above its origin, in metres.
fn underside(vehicle: &Vehicle, install: &Install) -> anyhow::Result<f32> {
    let object = vehicle.figure().object();
    let scene = install.parse(&object.scene_path(), Scene::parse)?;
    Ok(object.bounds(&object.model_in(&scene)?).min.y)
}

fn name(vehicle: &Vehicle) -> Name {
    vehicle.figure().object().name().into()
}

impl Traffic {
    /// Records the tick that began at `time`. `were_lit` tells which vehicles had their lights on before it.
    fn observe(&mut self, race: &Race, time: f32, were_lit: &mut [bool]) {
        let world = race.world();
        let vehicles = world.traffic().vehicles();
        for event in world.events() {
            if let WorldEvent::Departed { vehicle, .. } = *event {
                let vehicle = &vehicles[vehicle];
                let interval = self.departures.last().map(|last| time - last.time);
                self.departures.push(Departure {
                    time,
                    interval,
                    vehicle: name(vehicle),
                    way_back: vehicle.is_on_way_back(),
                });
            }
        }
        for (vehicle, was_lit) in vehicles.iter().zip(were_lit) {
            if vehicle.has_lights_on() && !*was_lit {
                self.headlights.push(LightsOn {
                    time,
                    vehicle: name(vehicle),
                    position: vehicle.figure().position().into(),
                });
            }
            *was_lit = vehicle.has_lights_on();
        }
    }

    fn watch(&mut self, index: usize, vehicle: &Vehicle, underside: f32, track: &Track) {
        let place = self
            .watched
            .iter()
            .position(|watched| watched.index == index)
            .unwrap_or_else(|| {
                self.watched.push(Watched {
                    index,
                    vehicle: name(vehicle),
                    lowest_point_over_road: None,
                    shadows: Spots::default(),
                    glows: Spots::default(),
                });
                self.watched.len() - 1
            });
        let watched = &mut self.watched[place];
        let lowest = vehicle.figure().position() + UP * underside;
        if let Some(height) = track
            .ground_under(lowest)
            .map(|ground| lowest.y - ground.point.y)
        {
            let [least, most] = watched.lowest_point_over_road.unwrap_or([height; 2]);
            watched.lowest_point_over_road = Some([least.min(height), most.max(height)]);
        }
        watched.shadows.sample(vehicle.shadows(1.0), track);
        watched.glows.sample(vehicle.glows(1.0), track);
    }
}

impl Spots {
    fn sample(&mut self, spots: impl Iterator<Item = Spot>, track: &Track) {
        let mut faces = 0.0;
        self.count = 0;
        for spot in spots {
            self.count += 1;
            track.visit_within(spot.centre, spot.radius, |_| faces += 1.0);
        }
        self.samples += 1;
        self.mean_faces += (faces - self.mean_faces) / self.samples as f32;
    }
}

/// Parks the car in front of the first vehicle. On a bend the vehicle may miss the car, so this
/// tries again each second until it is pushed.
fn park_in_the_way(mut race: Race) -> Option<Push> {
    let parked = TickInput::new(Pedals::PARKED);
    let mut push = None;
    for _ in 0..PARKING_SEARCH {
        for _ in 0..TICKS_PER_SECOND {
            race.step(&parked);
        }
        let Some(first) = race.world().traffic().on_the_road().next() else {
            continue;
        };
        let ahead = first.figure().pose(1.0).transform_point(&IN_THE_WAY.into());
        let Some(spot) = ground_near(race.assets().track(), ahead.coords, 1.0) else {
            continue;
        };
        let mut trial = race.clone();
        let mut input = park_at(spot);
        let mut speed = 0f32;
        for _ in 0..PARKING_TIME * TICKS_PER_SECOND {
            trial.step(&input);
            input.clone_from(&parked);
            let mut events = trial.world().events().iter();
            if events.any(|event| matches!(event, WorldEvent::Bumped { .. })) {
                speed = speed.max(trial.cars()[0].car().speed());
            }
        }
        let pushed = speed > PUSHED_SPEED;
        push = Some(Push {
            vehicle: name(first),
            speed,
            pushed,
        });
        if pushed {
            break;
        }
    }
    push
}

impl Display for Traffic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.vehicles == 0 {
            return writeln!(f, "The track has no traffic");
        }
        writeln!(
            f,
            "Vehicles: {}, {}",
            self.vehicles,
            if self.slow { "slow" } else { "not slow" }
        )?;
        for Departure {
            time,
            interval,
            vehicle,
            way_back,
        } in &self.departures
        {
            let after = interval.map_or(String::new(), |interval| {
                format!(", {interval:.2} s after the last")
            });
            writeln!(
                f,
                "{time:7.2} s  {vehicle} sets off {}{after}",
                if *way_back { "back" } else { "forward" }
            )?;
        }
        for LightsOn {
            time,
            vehicle,
            position,
        } in &self.headlights
        {
            writeln!(
                f,
                "{time:7.2} s  {vehicle} switches its headlights on at {}",
                Xyz(*position)
            )?;
        }
        for Watched {
            vehicle,
            lowest_point_over_road,
            shadows,
            glows,
            ..
        } in &self.watched
        {
            let height = lowest_point_over_road.map_or("never".into(), |[least, most]| {
                format!("{least:.2} to {most:.2} m")
            });
            writeln!(
                f,
                "{vehicle}: lowest point {height} over the road; shadows {shadows}; glows {glows}"
            )?;
        }
        match &self.push {
            Some(Push {
                vehicle,
                speed,
                pushed: true,
            }) => writeln!(
                f,
                "A car parked before {vehicle} is pushed to {speed:.1} m/s"
            ),
            Some(Push { vehicle, .. }) => {
                writeln!(f, "A car parked before {vehicle} is not pushed")
            }
            None => writeln!(f, "There is no ground to park on before any vehicle"),
        }
    }
}

impl Display for Spots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {:.0} faces", self.count, self.mean_faces)
    }
}

impl Report for Traffic {}
