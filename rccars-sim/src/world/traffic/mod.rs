//! Full-size vehicles that follow a recorded road, whatever is in their way.

mod rig;
mod turret;
mod vehicle;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use oorandom::Rand32;
use rccars_formats::recording::RoadPath;
use rccars_formats::scene::{Scene, Volume};
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Result, Warnings};

pub(super) use rig::Running;
pub use vehicle::{Spot, Vehicle};

use super::WorldEvent;
use super::load::{Casting, check_path, hundredths};
use super::stage::Stage;
use crate::clock::TICK;

/// Headlights are on in the track's volumes whose names start so.
const TUNNEL_PREFIX: &str = "roadcar_";

/// How the traffic of one track runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct TrafficSettings {
    /// The mean time between departures, s.
    pub(crate) interval: f32,
    /// Its random spread, as a share of it.
    pub(crate) spread: f32,
    /// Seconds of the path that are played in one second.
    pub(crate) rate: f32,
    /// How fast wheels spin, rad/s.
    #[serde(skip)]
    pub(crate) wheel_speed: f32,
    /// Slow vehicles push softly, have wheel shadows, and sound their engines instead of horns.
    pub is_slow: bool,
    #[serde(skip)]
    shadow_drop: f32,
    #[serde(skip)]
    shadow_radius: f32,
    /// In rad/s.
    turret_speed: f32,
    /// The difference from the ground's brightness at which a vehicle's own begins to follow.
    #[serde(skip)]
    pub shade_tolerance: f32,
}

impl TrafficSettings {
    fn load(install: &Install, track: &str, warnings: &mut Warnings) -> Option<Self> {
        let own = &mut SliderReader::open_optional(install, &format!("rdc_{track}"), warnings);
        if !own.is_present() {
            return None;
        }
        let (interval, spread) = (hundredths(own, "Freq", 100), hundredths(own, "Disp", 10));
        let rate = own.raw_within("Accel", 10, [1, 1000]) as f32 / 10.0;
        let wheel_speed = (own.raw_within("Wheel", 0, [-100_000, 100_000]) as f32).to_radians();
        let is_slow = own.get("Slow").is_some_and(|slider| slider.raw != 0);
        let shared = &mut SliderReader::open(install, "roadcar", warnings);
        Some(Self {
            interval,
            spread,
            rate,
            wheel_speed,
            is_slow,
            shadow_drop: hundredths(shared, "ShadowY", 48),
            shadow_radius: hundredths(shared, "ShadowR", 46),
            turret_speed: hundredths(shared, "TowerVel", 1362).to_radians(),
            shade_tolerance: hundredths(shared, "DeltaAlpha", 14),
        })
    }

    /// What a wheel adds to a car in each tick, m/s: away and up.
    pub(super) fn push(&self) -> [f32; 2] {
        if self.is_slow { [2.0, 0.5] } else { [6.0, 1.5] }
    }
}

/// What the vehicles of a track share.
#[derive(Debug, Default, serde::Serialize)]
struct Road {
    settings: TrafficSettings,
    /// One or two, none of them empty.
    paths: Vec<RoadPath>,
    #[serde(skip)]
    tunnels: Vec<Volume>,
}

/// The road cars of a track, and their timetable.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Traffic {
    road: Arc<Road>,
    vehicles: Vec<Vehicle>,
    /// Until the next departure, s.
    wait: f32,
    next_path: usize,
}

impl Traffic {
    /// The road of the `track`, with no vehicles yet. `None` if it is meant to have no traffic.
    pub(super) fn load(
        install: &Install,
        track: &str,
        scene: &Scene,
        random: &mut Rand32,
        warnings: &mut Warnings,
    ) -> Result<Option<Self>> {
        let Some(settings) = TrafficSettings::load(install, track, warnings) else {
            return Ok(None);
        };
        let paths = match ["forw", "back"]
            .map(|way| load_path(install, &format!("Profiles/rdc_{track}_{way}.gpf")))
        {
            [Err(error), Err(_)] => return Err(error),
            paths => paths
                .into_iter()
                .filter_map(|path| warnings.or_warn(path, "traffic runs one way")),
        };
        let paths: Vec<_> = paths.collect();
        let tunnels = scene.volumes().filter(|volume| {
            volume
                .name()
                .to_ascii_lowercase()
                .starts_with(TUNNEL_PREFIX)
        });
        let tunnels = tunnels.map(|volume| volume.data.clone()).collect();
        let next_path = random.rand_range(0..paths.len() as u32) as usize;
        Ok(Some(Self {
            road: Arc::new(Road {
                settings,
                paths,
                tunnels,
            }),
            vehicles: Vec::new(),
            wait: 0.0,
            next_path,
        }))
    }

    pub(super) fn add(&mut self, casting: Casting) -> Result<()> {
        self.vehicles
            .push(Vehicle::load(casting, self.road.clone())?);
        Ok(())
    }

    pub(super) fn step(&mut self, stage: &mut Stage) {
        for vehicle in &mut self.vehicles {
            vehicle.step(stage);
        }
        self.wait = (self.wait - TICK).max(0.0);
        if self.wait < TICK / 2.0
            && let Some(vehicle) = self
                .vehicles
                .iter()
                .position(|vehicle| !vehicle.figure().is_visible())
        {
            self.vehicles[vehicle].depart(self.next_path);
            stage.tell(WorldEvent::Departed { vehicle });
            self.next_path = (self.next_path + 1) % self.road.paths.len();
            let TrafficSettings {
                interval, spread, ..
            } = self.road.settings;
            self.wait = interval * (1.0 + spread * stage.random_signed());
        }
    }

    /// The vehicles, parked or not, in the scene's order. None on a track without traffic.
    pub fn vehicles(&self) -> &[Vehicle] {
        &self.vehicles
    }

    /// The vehicles that are not parked.
    pub fn on_the_road(&self) -> impl Iterator<Item = &Vehicle> {
        self.vehicles
            .iter()
            .filter(|vehicle| vehicle.figure().is_visible())
    }

    /// How it runs.
    pub fn settings(&self) -> &TrafficSettings {
        &self.road.settings
    }
}

fn load_path(install: &Install, file: &str) -> Result<RoadPath> {
    let path = install.parse(file, RoadPath::parse)?.forward_only();
    check_path(file, path.keys.iter().map(|key| key.position))?;
    check_path(file, path.keys.iter().map(|key| key.direction))?;
    check_path(
        file,
        path.keys.iter().map(|key| [key.steering, key.tilt, 0.0]),
    )?;
    Ok(path)
}

impl Hash for Traffic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.vehicles, self.wait.to_bits(), self.next_path).hash(state);
    }
}
