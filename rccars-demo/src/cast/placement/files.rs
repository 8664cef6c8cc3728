//! The walks, flights and road paths that a cast keeps beside its track's scene.

use rccars_formats::Result;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::slider::{Slider, Sliders};

use super::{Cast, Ground, Member, Road, Role};
use crate::Registry;
use crate::cast::routes;
use crate::track::Path;

impl Road {
    /// In metres a second.
    fn speed(&self) -> f32 {
        if self.is_military { 2.5 } else { 9.0 }
    }

    /// The drive along the road, and the drive back. The armoured car goes round the same way in both.
    fn drives(&self, ground: Ground) -> Result<Vec<Vec<u8>>> {
        let is_two_way = !self.is_military;
        let path = if is_two_way {
            Path::open(self.nodes)
        } else {
            Path::closed(self.nodes)
        };
        [false, is_two_way]
            .into_iter()
            .map(|is_back| {
                routes::drive(&path, self.speed(), is_two_way, is_back, ground).to_bytes()
            })
            .collect()
    }

    fn settings(&self) -> Sliders {
        let seconds_between_departures = if self.is_military { 1 } else { 5 };
        let wheel_radius = if self.is_military { 0.55 } else { 0.38 };
        let keys = [
            ("Freq", 100 * seconds_between_departures),
            ("Disp", 30),
            ("Accel", 10),
            ("Wheel", f32::to_degrees(self.speed() / wheel_radius) as i32),
            ("Slow", self.is_military.into()),
        ];
        keys.into_iter()
            .map(|(key, raw)| (key, Slider::new(0, 2000, raw)))
            .collect()
    }
}

impl Cast {
    /// Registers the settings of the traffic. They must not be made together with the scene, because
    /// loading a car reads every file in `Settings`, which would generate every track.
    pub(crate) fn register_settings(&self, registry: &mut Registry, slot: TrackSlot) {
        if let Some(road) = &self.road {
            registry.slider_group(format!("rdc_{slot}"), &road.settings());
        }
    }

    /// The files that need the finished ground, in the order of [`Self::files`].
    pub(crate) fn paths(&self, slot: TrackSlot) -> Vec<String> {
        let mut paths: Vec<_> = self
            .walks()
            .map(|(number, ..)| format!("Profiles/{}.dat", walk_name(slot, number)))
            .collect();
        if self.vultures.is_some() {
            paths.extend([1, 2].map(|number| format!("Profiles/vlt_{slot}_{number}.gpf")));
        }
        if self.road.is_some() {
            paths.extend(["forw", "back"].map(|way| format!("Profiles/rdc_{slot}_{way}.gpf")));
        }
        paths
    }

    /// The contents of [`Self::paths`].
    pub(crate) fn files(&self, ground: Ground) -> Result<Vec<Vec<u8>>> {
        let mut files = Vec::new();
        for (_, member, stops) in self.walks() {
            let height = |point| member.height.unwrap_or_else(|| ground(point));
            files.push(routes::walk(stops, &height).to_bytes()?);
        }
        if let Some((centre @ [x, y, z], radius)) = self.vultures {
            files.push(routes::flight(centre.into(), radius).to_bytes()?);
            files.push(routes::flight([x + 2.0, y + 3.0, z].into(), -0.7 * radius).to_bytes()?);
        }
        if let Some(road) = &self.road {
            files.extend(road.drives(ground)?);
        }
        Ok(files)
    }

    fn walks(&self) -> impl Iterator<Item = (usize, &Member, &[[f32; 2]])> {
        self.members
            .iter()
            .enumerate()
            .filter_map(|(number, member)| match &member.role {
                Role::Person { stops, .. } => Some((number, member, &stops[..])),
                _ => None,
            })
    }
}

pub(super) fn walk_name(slot: TrackSlot, number: usize) -> String {
    format!("{slot}_walk{number}")
}
