//! The walks, flights and road paths that a cast keeps beside its track's scene.

use rccars_formats::Result;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::slider::{Slider, Sliders};

use super::{Cast, Ground, Member, Road, Role};
use crate::cast::routes;
use crate::track::Path;

impl Cast {
    /// The files that go with the scene, in the order of [`Self::files`].
    pub(crate) fn paths(&self, slot: TrackSlot) -> Vec<String> {
        let walks = self
            .walks()
            .map(|(number, ..)| format!("Profiles/{}.dat", walk_name(slot, number)));
        let flights = self
            .vultures
            .iter()
            .flat_map(|_| [1, 2].map(|number| format!("Profiles/vlt_{slot}_{number}.gpf")));
        let road = [
            format!("Profiles/rdc_{slot}_forw.gpf"),
            format!("Profiles/rdc_{slot}_back.gpf"),
            format!("Settings/rdc_{slot}.ini"),
        ];
        walks
            .chain(flights)
            .chain(road.into_iter().filter(|_| self.road.is_some()))
            .collect()
    }

    /// The contents of [`Self::paths`].
    pub(crate) fn files(&self, ground: Ground) -> Result<Vec<Vec<u8>>> {
        let mut files = Vec::new();
        for (_, member, stops) in self.walks() {
            files.push(
                routes::walk(stops, &|point| {
                    member.height.unwrap_or_else(|| ground(point))
                })
                .to_bytes()?,
            );
        }
        if let Some((centre, radius)) = self.vultures {
            files.push(routes::flight(centre.into(), radius).to_bytes()?);
            files.push(
                routes::flight(
                    [centre[0] + 2.0, centre[1] + 3.0, centre[2]].into(),
                    -0.7 * radius,
                )
                .to_bytes()?,
            );
        }
        if let Some(Road { nodes, is_military }) = self.road {
            // In m/s, seconds between departures, and the wheels' radius.
            let (speed, interval, radius) = if is_military {
                (2.5, 1, 0.55)
            } else {
                (9.0, 5, 0.38)
            };
            let path = if is_military {
                Path::closed(nodes)
            } else {
                Path::open(nodes)
            };
            for is_back in [false, true] {
                files.push(
                    routes::drive(&path, speed, !is_military, is_back && !is_military, ground)
                        .to_bytes()?,
                );
            }
            let wheel = f32::to_degrees(speed / radius) as i32;
            let keys = [
                ("Freq", 100 * interval),
                ("Disp", 30),
                ("Accel", 10),
                ("Wheel", wheel),
                ("Slow", is_military.into()),
            ];
            files.push(
                keys.map(|(key, raw)| (key, Slider::new(0, 2000, raw)))
                    .into_iter()
                    .collect::<Sliders>()
                    .to_text()?,
            );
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
