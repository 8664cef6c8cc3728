//! Full-size vehicles that follow a recorded road, whatever is in their way.

mod road;
mod turret;
mod vehicle;

use oorandom::Rand32;
use rccars_formats::recording::RoadPath;
use rccars_formats::scene::Scene;

use rccars_formats::{Install, Result, Warnings};

use road::Road;
pub use road::TrafficSettings;
pub use vehicle::{Spot, Vehicle};

use super::context::Context;
use super::event::WorldEvent;
use super::spawn::{Spawn, check_path};
use crate::clock::TICK;
use crate::clone::clone_in_place;
use crate::digest::Shared;

/// The most road cars on one track.
pub(super) const MAX_VEHICLES: usize = 64;
/// Headlights are on in the track's volumes whose names start so.
const TUNNEL_PREFIX: &str = "roadcar_";

/// The road cars of a track, and their timetable.
#[derive(Debug, Default, serde::Serialize)]
pub struct Traffic {
    road: Shared<Road>,
    pub(super) vehicles: Vec<Vehicle>,
    /// The time until the next departure, s.
    wait: f32,
    next_path: usize,
}

clone_in_place!(Traffic {
    road,
    vehicles,
    wait,
    next_path
});

impl Traffic {
    /// The road of the `track`, with no vehicles yet. `None` if it is meant to have no traffic.
    pub(super) fn load(
        install: &Install,
        track: &str,
        scene: &Scene,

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

        Ok(Some(Self {
            road: Shared::new(Road {
                settings,
                paths,
                tunnels,
            }),
            vehicles: Vec::new(),
            wait: 0.0,
            next_path: 0,
        }))
    }

    pub(super) fn choose_first_path(&mut self, random: &mut Rand32) {
        self.next_path = random.rand_range(0..self.road.paths.len() as u32) as usize;
    }

    pub(super) fn add(&mut self, spawn: Spawn) -> Result<()> {
        self.vehicles.push(Vehicle::load(spawn, self.road.clone())?);
        Ok(())
    }

    pub(super) fn step(&mut self, context: &mut Context) {
        for vehicle in &mut self.vehicles {
            vehicle.step(context);
        }
        self.wait = (self.wait - TICK).max(0.0);
        if self.wait < TICK / 2.0
            && let Some(vehicle) = self
                .vehicles
                .iter()
                .position(|vehicle| !vehicle.figure().is_visible())
        {
            self.vehicles[vehicle].depart(self.next_path);
            context.emit(WorldEvent::Departed { vehicle });
            self.next_path = (self.next_path + 1) % self.road.paths.len();
            let TrafficSettings {
                interval, spread, ..
            } = self.road.settings;
            self.wait = interval * (1.0 + spread * context.random_signed());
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

    /// The track's traffic settings.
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
