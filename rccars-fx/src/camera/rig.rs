//! The camera of one seat.

use std::sync::OnceLock;

use rccars_formats::Install;
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Race, RaceCar, TICK};

use super::boom::{self, FULL_REACH, Reach};
use super::follow::{Follow, Trail, centre_of};
use super::stations::Stations;
use super::tv::{self, Director};
use super::{CameraMode, SeatCamera, Shot, cover};
use crate::math::{mix, ramp, toward, unit_or};

/// A car that is put down further away than this gets a cut, in metres.
const LONGEST_LIFT: f32 = 0.5;
/// How fast a boom extends again, or draws in before an obstacle, in its lengths a second.
const BOOM_RATE: f32 = 1.3;
/// An orbit looks for obstacles this many seconds ahead.
const FORESIGHT: [f32; 3] = [0.2, 0.4, 0.6];
/// In radians a second.
const ORBIT_RATE: f32 = 0.4;
/// At the finish the orbit takes over within the first of these times, in seconds. Within the
/// second it swings further by this many radians, so that the nose is seen before the results open.
const FINISH_SECONDS: [f32; 2] = [1.0, 2.8];
const FINISH_SWING: f32 = 1.4;
/// Where a camera in the car is sharp, in metres.
const ON_BOARD_FOCUS: f32 = 4.0;

/// What a rig is asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Orders<'a> {
    pub(super) choice: SeatCamera,
    pub(super) orbits_at_finish: bool,
    pub(super) guards_chase: bool,
    /// In radians.
    pub(super) vertical_fov: f32,
    pub(super) stations: &'a OnceLock<Stations>,
    pub(super) install: &'a Install,
}

/// How an eye is held.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mount {
    /// The original's chase camera, which is left as it is.
    Loose,
    /// On a boom, and aimed at the car.
    Boom,
    /// In the car.
    OnBoard,
}

/// All modes are made from the same steadied motion, so a change of mode needs no tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rig {
    car: usize,
    /// Those of the race when it was last seen.
    ticks: u32,
    /// At the previous tick and at the latest.
    follow: [Follow; 2],
    reach: [Reach; 2],
    /// The camera that `reach` was measured for.
    choice: Option<SeatCamera>,
    director: Option<Director>,
}

impl Rig {
    pub(super) fn new(race: &Race, car: usize) -> Self {
        Self {
            car,
            ticks: race.ticks(),
            follow: [Follow::of(&race.cars()[car]); 2],
            reach: [FULL_REACH; 2],
            choice: None,
            director: None,
        }
    }

    /// Whether it has kept up with this car.
    pub(super) fn is_following(&self, race: &Race, car: usize) -> bool {
        self.car == car && !race.has_jumped_since(self.ticks)
    }

    pub(super) fn tick(&mut self, race: &Race, orders: Orders<'_>) {
        let car = &race.cars()[self.car];
        if car.was_moved() && (centre_of(car, 1.0) - self.follow[1].centre).norm() > LONGEST_LIFT {
            *self = Self::new(race, self.car);
        }
        self.ticks = race.ticks();
        self.follow = [self.follow[1], self.follow[1].after(car)];
        self.director = (orders.choice.mode == CameraMode::Tv)
            .then(|| Director::after(self.director, self.wanted_station(race, orders)));
        self.move_boom(race, orders);
    }

    pub(super) fn shot(&self, race: &Race, orders: Orders<'_>, blend: f32) -> Shot {
        let car = &race.cars()[self.car];
        let follow = self.follow[0].blended(&self.follow[1], blend, car);
        if orders.choice.mode == CameraMode::Tv {
            let station = self
                .director
                .map_or_else(|| self.wanted_station(race, orders), Director::station);
            if let Some(eye) = station {
                return tv::shot(eye, follow.target());
            }
        }
        let (mut viewpoint, mount) = self.aim(race, orders, &follow, blend, (blend - 1.0) * TICK);
        if mount != Mount::Loose {
            let most = if self.choice == Some(orders.choice) {
                [0, 1].map(|leg| mix(self.reach[0][leg], self.reach[1][leg], blend))
            } else {
                FULL_REACH
            };
            let (end, _) = boom::extend(race.assets().track(), follow.pivot(), viewpoint.eye, most);
            let eye = boom::keep_clear(race, end);
            // The car keeps its place on the screen when the boom draws in.
            let pitch_from = |eye| Viewpoint::looking_at(eye, follow.centre).pitch();
            let dip = if mount == Mount::Boom {
                pitch_from(eye) - pitch_from(viewpoint.eye)
            } else {
                0.0
            };
            viewpoint = Viewpoint::from_angles(eye, viewpoint.yaw(), viewpoint.pitch() + dip);
        }
        let is_on_board = mount == Mount::OnBoard;
        Shot {
            viewpoint,
            vertical_fov: orders.vertical_fov,
            focus: if is_on_board {
                ON_BOARD_FOCUS
            } else {
                (follow.centre - viewpoint.eye).norm()
            },
            hidden_car: is_on_board.then_some(self.car),
            is_driving: CameraMode::DRIVING.contains(&orders.choice.mode),
        }
    }

    fn wanted_station(&self, race: &Race, orders: Orders<'_>) -> tv::Station {
        let stations = orders
            .stations
            .get_or_init(|| Stations::place(race, &cover::load(orders.install, race)));
        tv::wanted_station(stations, race, &race.cars()[self.car])
    }

    /// The boom gives way to the track at once, and otherwise moves slowly.
    fn move_boom(&mut self, race: &Race, orders: Orders<'_>) {
        let follow = self.follow[1];
        let room = |later, most| {
            let (view, _) = self.aim(race, orders, &follow, 1.0, later);
            boom::extend(race.assets().track(), follow.pivot(), view.eye, most).1
        };
        let is_orbiting = orders.choice.mode == CameraMode::Orbit
            || since_finish(race, &race.cars()[self.car], orders).is_some();
        let mut goal = FULL_REACH;
        if is_orbiting {
            goal = FORESIGHT
                .iter()
                .fold(goal, |most, &later| room(later, most));
        }
        self.reach = if self.choice == Some(orders.choice) {
            let before = self.reach[1];
            let eased = [0, 1].map(|leg| toward(before[leg], goal[leg], BOOM_RATE * TICK));
            [before, room(0.0, eased)]
        } else {
            [room(0.0, goal); 2]
        };
        self.choice = Some(orders.choice);
    }

    /// The view if the track were not in the way. An orbit is that of `later` seconds after the
    /// latest tick.
    fn aim(
        &self,
        race: &Race,
        orders: Orders<'_>,
        follow: &Follow,
        blend: f32,
        later: f32,
    ) -> (Viewpoint, Mount) {
        let car = &race.cars()[self.car];
        let finished = since_finish(race, car, orders).map(|seconds| (seconds + later).max(0.0));
        let looks_back = orders.choice.looks_back && finished.is_none();
        let (view, mount) = match orders.choice.mode {
            CameraMode::Chase if car.has_camera() && !looks_back => {
                let mount = if orders.guards_chase {
                    Mount::Boom
                } else {
                    Mount::Loose
                };
                (race.camera(self.car, blend), mount)
            }
            CameraMode::Chase => (follow.trailing(Trail::CLOSE, looks_back), Mount::Boom),
            CameraMode::Far => (follow.trailing(Trail::FAR, looks_back), Mount::Boom),
            CameraMode::Bumper if finished.is_none() => {
                (follow.on_board(looks_back), Mount::OnBoard)
            }
            CameraMode::Bumper | CameraMode::Tv => {
                (follow.trailing(Trail::CLOSE, false), Mount::Boom)
            }
            CameraMode::Orbit => (
                follow.orbiting(ORBIT_RATE * (race.time() + later)),
                Mount::Boom,
            ),
        };
        match finished {
            Some(seconds) => (finish_orbit(view, follow, seconds), Mount::Boom),
            None => (view, mount),
        }
    }
}

/// For how many seconds a driving camera has been circling the finished `car`.
fn since_finish(race: &Race, car: &RaceCar, orders: Orders<'_>) -> Option<f32> {
    let applies = orders.orbits_at_finish && CameraMode::DRIVING.contains(&orders.choice.mode);
    let finish = car.course().finish_time().filter(|_| applies)?;
    Some(race.clock() - finish)
}

/// Leaves the `driving` view for an orbit that starts behind the car.
fn finish_orbit(driving: Viewpoint, follow: &Follow, seconds: f32) -> Viewpoint {
    let [taken_over, swung] = FINISH_SECONDS.map(|span| {
        let share = ramp(0.0, span, seconds);
        share * share * (3.0 - 2.0 * share)
    });
    let mut view = follow.orbiting(follow.astern() + ORBIT_RATE * seconds + FINISH_SWING * swung);
    view.eye = driving.eye.lerp(&view.eye, taken_over);
    view.forward = unit_or(
        driving.forward.lerp(&view.forward, taken_over),
        view.forward,
    );
    view
}
