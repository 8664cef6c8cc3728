//! Following a replay's stored poses and milestones, once its inputs no longer give the same race.

use rccars_physics::car::ReturnCause;
use rccars_physics::{BodyState, Placement, Role};
use serde::{Deserialize, Serialize};

use super::referee::Referee;
use crate::clock::TICK;
use crate::event::Events;
use crate::race_car::competitors;
use crate::route::Route;
use crate::{Assets, Event, Mode, Race, RaceCar};

/// Where a car was at one tick of a replay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordedPose {
    pub(crate) body: BodyState,
    pub(crate) wheel_angle: f32,
    /// Whether the car was teleported there.
    pub(crate) was_moved: bool,
}

/// An event that decides a race. The stored poses are rounded and could miss a checkpoint, so a
/// replay stores these too. The order of the variants is part of that format: add only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Milestone {
    /// A player passed the target, or an opponent the line.
    Passed(usize),
    Finished(usize),
    /// In a ghost race, the player went back to the start.
    WentBack(usize),
}

impl Milestone {
    pub(crate) fn of(race: &Race, event: &Event) -> Option<Self> {
        match *event {
            Event::CheckpointPassed { car, .. } => Some(Self::Passed(car)),
            Event::LapCompleted { car, .. } if race.cars()[car].player().is_none() => {
                Some(Self::Passed(car))
            }
            Event::Finished { car, .. } => Some(Self::Finished(car)),
            Event::Returned {
                car,
                cause: ReturnCause::ResetKey,
            } if matches!(race.setup().mode, Mode::Ghost(_)) => Some(Self::WentBack(car)),
            _ => None,
        }
    }

    pub(crate) fn car(self) -> usize {
        let (Self::Passed(car) | Self::Finished(car) | Self::WentBack(car)) = self;
        car
    }
}

/// The poses and milestones that replace the rules for one tick.
pub(crate) struct RecordedTick<'a> {
    /// Gives a car's pose from a tick number and the car's index.
    pub(crate) pose: &'a dyn Fn(u32, usize) -> RecordedPose,
    pub(crate) milestones: &'a [(u32, Milestone)],
}

impl RecordedTick<'_> {
    pub(super) fn pose_cars(&self, cars: &mut [RaceCar], assets: &Assets, ticks: u32) {
        let track = assets.track();
        for (index, car) in competitors(cars).iter_mut().enumerate() {
            // A player's car is put at its pose of the tick before and then driven for one tick, so
            // that its springs, tyres and engine still move.
            let is_player = car.player().is_some();
            let pose = (self.pose)(ticks - u32::from(is_player), index);
            let racer = &mut car.racer;
            if pose.was_moved {
                let behind =
                    |route: &Route| route.piece_behind(racer.course.piece(), pose.body.position);
                let piece = assets.route().map_or(0, behind);
                racer.lift_to(track, Placement::new(pose.body.position, 0.0), piece);
            }
            if is_player {
                racer.car.set_body_state(pose.body);
            } else {
                let mut snapshot = racer.car.snapshot();
                snapshot.body = pose.body;
                snapshot.wheel_angle = pose.wheel_angle;
                racer.car.set_role(Role::Replaying);
                racer.car.follow(track, &snapshot, TICK);
            }
        }
    }

    /// Puts cars that a person has picked up back on their poses. The world is simulated afresh, so
    /// a person may grab a car that drove on in the recording.
    pub(super) fn free_carried_cars(&self, cars: &mut [RaceCar], ticks: u32) {
        for (index, RaceCar { racer, .. }) in competitors(cars).iter_mut().enumerate() {
            if racer.car.is_carried() {
                let pose = (self.pose)(ticks, index);
                racer.car.release(pose.body.velocity);
                racer.car.set_body_state(pose.body);
            }
        }
    }

    pub(super) fn reach_milestones(
        &self,
        cars: &mut [RaceCar],
        route: Option<&Route>,
        referee: &mut Referee,
        events: &mut Events,
    ) {
        let Some(route) = route else { return };
        for &(_, milestone) in self.milestones {
            if cars[milestone.car()].course().is_finished() {
                continue;
            }
            match milestone {
                Milestone::Passed(car) if cars[car].player().is_some() => {
                    let pass = cars[car].racer.course.pass(route, referee.timeline.clock());
                    referee.player_passes(cars, car, pass, events);
                }
                Milestone::Passed(car) => referee.opponent_crosses_line(cars, car, events),
                Milestone::Finished(car) => referee.finish(cars, car, events),
                Milestone::WentBack(car) => referee.abandon_ghost_lap(&mut cars[car].racer),
            }
        }
    }
}
