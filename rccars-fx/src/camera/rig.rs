//! The camera of one seat.

use std::sync::OnceLock;

use rccars_formats::Install;
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Race, RaceCar, TICK};

use super::boom::{self, FULL_REACH, Reach};
use super::smoothing::{ChaseOffset, SmoothedMotion, centre_of};
use super::stations::Stations;
use super::tv::{self, Director};
use super::{CameraMode, SeatCamera, Shot, occluders};
use crate::math::{mix, ramp, smoothstep, toward, unit_or};

/// The camera cuts, instead of following, when its car is teleported further than this, in metres.
const CUT_DISTANCE: f32 = 0.5;
/// How fast a boom extends again, or draws in before an obstacle, in its lengths a second.
const BOOM_RATE: f32 = 1.3;
/// An orbit looks for obstacles this many seconds ahead.
const LOOK_AHEAD_SECONDS: [f32; 3] = [0.2, 0.4, 0.6];
/// How fast the orbit camera circles, in radians a second.
const ORBIT_RATE: f32 = 0.4;
/// The seconds after the finish in which the orbit takes over from the driving camera, and in which
/// it swings an extra [`FINISH_SWING`] radians. The swing shows the car's nose before the results
/// open.
const FINISH_SECONDS: [f32; 2] = [1.0, 2.8];
const FINISH_SWING: f32 = 1.4;
/// The focus of the bumper camera, in metres.
const ON_BOARD_FOCUS: f32 = 4.0;

/// What a rig needs to place its camera.
#[derive(Clone, Copy, Debug)]
pub(super) struct RigContext<'a> {
    pub(super) choice: SeatCamera,
    pub(super) orbits_at_finish: bool,
    pub(super) chase_avoids_walls: bool,
    /// In radians.
    pub(super) vertical_fov: f32,
    pub(super) stations: &'a OnceLock<Stations>,
    pub(super) install: &'a Install,
}

/// How a camera is attached to its car, which decides how it avoids obstacles.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mount {
    /// The original's chase camera, which avoids nothing.
    Unconstrained,
    /// On a boom, and aimed at the car.
    Boom,
    /// In the car.
    OnBoard,
}

/// The state of one seat's camera. Every mode is derived from the same smoothed motion, so a change
/// of mode takes effect without a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rig {
    car: usize,
    /// The race's tick count when the rig last saw it.
    ticks: u32,
    /// The car's smoothed motion at the previous tick and at the latest.
    motion: [SmoothedMotion; 2],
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
            motion: [SmoothedMotion::of(&race.cars()[car]); 2],
            reach: [FULL_REACH; 2],
            choice: None,
            director: None,
        }
    }

    /// Whether the rig follows this car and has seen every tick of the race.
    pub(super) fn is_following(&self, race: &Race, car: usize) -> bool {
        self.car == car && !race.has_jumped_since(self.ticks)
    }

    pub(super) fn tick(&mut self, race: &Race, context: RigContext<'_>) {
        let car = &race.cars()[self.car];
        if car.was_moved() && (centre_of(car, 1.0) - self.motion[1].centre).norm() > CUT_DISTANCE {
            *self = Self::new(race, self.car);
        }
        self.ticks = race.ticks();
        self.motion = [self.motion[1], self.motion[1].after(car)];
        self.director = (context.choice.mode == CameraMode::Tv)
            .then(|| Director::after(self.director, self.wanted_station(race, context)));
        self.move_boom(race, context);
    }

    pub(super) fn shot(&self, race: &Race, context: RigContext<'_>, blend: f32) -> Shot {
        let car = &race.cars()[self.car];
        let motion = self.motion[0].blended(&self.motion[1], blend, car);
        if context.choice.mode == CameraMode::Tv {
            let station = self
                .director
                .map_or_else(|| self.wanted_station(race, context), Director::station);
            if let Some(eye) = station {
                return tv::shot(eye, motion.target());
            }
        }
        let (mut viewpoint, mount) = self.aim(race, context, &motion, blend, (blend - 1.0) * TICK);
        if mount != Mount::Unconstrained {
            let most = if self.choice == Some(context.choice) {
                [0, 1].map(|leg| mix(self.reach[0][leg], self.reach[1][leg], blend))
            } else {
                FULL_REACH
            };
            let (end, _) = boom::extend(race.assets().track(), motion.pivot(), viewpoint.eye, most);
            let eye = boom::keep_clear(race, end);
            // The car keeps its place on the screen when the boom draws in.
            let pitch_from = |eye| Viewpoint::looking_at(eye, motion.centre).pitch();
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
            vertical_fov: context.vertical_fov,
            focus: if is_on_board {
                ON_BOARD_FOCUS
            } else {
                (motion.centre - viewpoint.eye).norm()
            },
            hidden_car: is_on_board.then_some(self.car),
            is_driving: CameraMode::DRIVING.contains(&context.choice.mode),
        }
    }

    fn wanted_station(&self, race: &Race, context: RigContext<'_>) -> tv::Station {
        let stations = context
            .stations
            .get_or_init(|| Stations::place(race, &occluders::load(context.install, race)));
        tv::wanted_station(stations, race, &race.cars()[self.car])
    }

    /// Updates the boom's length. It shortens at once when the track is in its way, and otherwise
    /// changes slowly.
    fn move_boom(&mut self, race: &Race, context: RigContext<'_>) {
        let motion = self.motion[1];
        let room = |later, most| {
            let (view, _) = self.aim(race, context, &motion, 1.0, later);
            boom::extend(race.assets().track(), motion.pivot(), view.eye, most).1
        };
        let is_orbiting = context.choice.mode == CameraMode::Orbit
            || since_finish(race, &race.cars()[self.car], context).is_some();
        let mut goal = FULL_REACH;
        if is_orbiting {
            goal = LOOK_AHEAD_SECONDS
                .iter()
                .fold(goal, |most, &later| room(later, most));
        }
        self.reach = if self.choice == Some(context.choice) {
            let before = self.reach[1];
            let eased = [0, 1].map(|leg| toward(before[leg], goal[leg], BOOM_RATE * TICK));
            [before, room(0.0, eased)]
        } else {
            [room(0.0, goal); 2]
        };
        self.choice = Some(context.choice);
    }

    /// The view that the camera would have if nothing were in its way. An orbit is placed `later`
    /// seconds after the latest tick.
    fn aim(
        &self,
        race: &Race,
        context: RigContext<'_>,
        motion: &SmoothedMotion,
        blend: f32,
        later: f32,
    ) -> (Viewpoint, Mount) {
        let car = &race.cars()[self.car];
        let finished = since_finish(race, car, context).map(|seconds| (seconds + later).max(0.0));
        let looks_back = context.choice.looks_back && finished.is_none();
        let (view, mount) = match context.choice.mode {
            CameraMode::Chase if car.has_camera() && !looks_back => {
                let mount = if context.chase_avoids_walls {
                    Mount::Boom
                } else {
                    Mount::Unconstrained
                };
                (race.camera(self.car, blend), mount)
            }
            CameraMode::Chase => (
                motion.chase_view(ChaseOffset::CLOSE, looks_back),
                Mount::Boom,
            ),
            CameraMode::Far => (motion.chase_view(ChaseOffset::FAR, looks_back), Mount::Boom),
            CameraMode::Bumper if finished.is_none() => {
                (motion.bumper_view(looks_back), Mount::OnBoard)
            }
            CameraMode::Bumper | CameraMode::Tv => {
                (motion.chase_view(ChaseOffset::CLOSE, false), Mount::Boom)
            }
            CameraMode::Orbit => (
                motion.orbit_view(ORBIT_RATE * (race.time() + later)),
                Mount::Boom,
            ),
        };
        match finished {
            Some(seconds) => (finish_orbit(view, motion, seconds), Mount::Boom),
            None => (view, mount),
        }
    }
}

/// For how many seconds a driving camera has been circling the finished `car`.
fn since_finish(race: &Race, car: &RaceCar, context: RigContext<'_>) -> Option<f32> {
    let applies = context.orbits_at_finish && CameraMode::DRIVING.contains(&context.choice.mode);
    let finish = car.course().finish_time().filter(|_| applies)?;
    Some(race.clock() - finish)
}

/// Blends from the `driving` view to an orbit that starts behind the car, `seconds` after the
/// finish.
fn finish_orbit(driving: Viewpoint, motion: &SmoothedMotion, seconds: f32) -> Viewpoint {
    let [taken_over, swung] = FINISH_SECONDS.map(|span| smoothstep(ramp(0.0, span, seconds)));
    let mut view =
        motion.orbit_view(motion.bearing_behind() + ORBIT_RATE * seconds + FINISH_SWING * swung);
    view.eye = driving.eye.lerp(&view.eye, taken_over);
    view.forward = unit_or(
        driving.forward.lerp(&view.forward, taken_over),
        view.forward,
    );
    view
}
