//! Chooses the trackside camera to show, and frames the car.

use rccars_physics::{UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Race, RaceCar, TICKS_PER_SECOND};

use super::Shot;
use super::smoothing::centre_of;
use super::stations::{RANGE, Stations};

/// The shortest time between two cuts, in ticks. A car that keeps to the route needs longer than
/// this for a stretch, so its cuts depend on its progress alone and are the same after a seek.
pub(super) const SHORTEST_SHOT: u32 = 3 * TICKS_PER_SECOND / 2;
/// A camera has lost a car when three points are hidden: the first distance before and behind the
/// car and the car itself, all at the second height, in metres. A post or a trunk never hides all
/// three.
const HIDDEN: [f32; 2] = [1.2, 0.25];
/// Half the height of the picture at the car, in metres, and how much it grows with each metre of
/// distance. The growth lets the car be seen to come and go.
const FRAME: [f32; 2] = [0.55, 0.035];
/// In radians.
const WIDEST: f32 = 55_f32.to_radians();

/// The position of a trackside camera, or `None` where a chase camera stands in.
pub(super) type Station = Option<Vec3>;

/// Decides when to cut, so that no shot is shorter than [`SHORTEST_SHOT`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Director {
    station: Station,
    /// The ticks until it may cut again.
    wait: u32,
}

impl Director {
    /// The director one tick after `earlier`.
    pub(super) fn after(earlier: Option<Self>, wanted: Station) -> Self {
        match earlier {
            None => Self {
                station: wanted,
                wait: 0,
            },
            Some(Self { station, wait: 0 }) if station != wanted => Self {
                station: wanted,
                wait: SHORTEST_SHOT,
            },
            Some(Self { station, wait }) => Self {
                station,
                wait: wait.saturating_sub(1),
            },
        }
    }

    pub(super) fn station(self) -> Station {
        self.station
    }
}

/// The camera for the stretch that `car` has reached, unless the car is out of its sight.
pub(super) fn wanted_station(stations: &Stations, race: &Race, car: &RaceCar) -> Station {
    let eye = stations.at(car.course().progress())?;
    let top = centre_of(car, 1.0) + UP * HIDDEN[1];
    let along = car.pose(1.0) * Vec3::z() * HIDDEN[0];
    let is_seen = [top, top + along, top - along]
        .into_iter()
        .any(|point| !race.assets().track().crosses(eye, point));
    (is_seen && (top - eye).norm() < 1.5 * RANGE).then_some(eye)
}

/// The picture of `target` from the camera at `eye`.
pub(super) fn shot(eye: Vec3, target: Vec3) -> Shot {
    let distance = (target - eye).norm();
    let half_height = FRAME[0] + FRAME[1] * distance;
    Shot {
        // With the car a little below the middle, more of the scenery is seen than of the ground.
        viewpoint: Viewpoint::looking_at(eye, target + UP * 0.25 * half_height),
        vertical_fov: (2.0 * half_height.atan2(distance)).min(WIDEST),
        focus: distance,
        hidden_car: None,
        is_driving: false,
    }
}
