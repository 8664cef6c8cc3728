//! A tick in which a replay, and not the rules, says where the cars are and what they achieve.

use rccars_physics::{BodyState, Placement, Role};
use serde::{Deserialize, Serialize};

use super::Race;
use crate::clock::TICK;
use crate::{Command, Event, Mode, TickInput};

/// Where a car must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue {
    pub(crate) body: BodyState,
    pub(crate) wheel_angle: f32,
    /// Whether it was lifted there.
    pub(crate) was_moved: bool,
}

/// An event that decides a race. Rounded poses could miss it, so a replay stores it.
/// The order of the variants is part of that format: add only at the end.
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
            Event::LapCompleted { car, .. } if car >= race.players.len() => Some(Self::Passed(car)),
            Event::Finished { car, .. } => Some(Self::Finished(car)),
            Event::Returned { car, cause } if race.starts_over_after(cause) => {
                Some(Self::WentBack(car))
            }
            _ => None,
        }
    }

    pub(crate) fn car(self) -> usize {
        let (Self::Passed(car) | Self::Finished(car) | Self::WentBack(car)) = self;
        car
    }
}

impl Race {
    /// Like [`step`](Self::step). `cue` tells where a car is after a number of ticks.
    pub(crate) fn step_scripted(
        &mut self,
        input: &TickInput,
        cue: impl Fn(u32, usize) -> Cue,
        milestones: impl Iterator<Item = Milestone>,
    ) {
        let still_applies =
            |command: &Command| matches!(command, Command::Restart | Command::SetUpgrades { .. });
        self.begin_tick(input.commands().iter().copied().filter(still_applies));
        for car in 0..self.racer_count() {
            // A player's car drives each tick from its last pose, which keeps its springs, tyres
            // and engine alive.
            let is_player = car < self.players.len();
            self.pose(car, &cue(self.ticks - u32::from(is_player), car), is_player);
        }
        self.move_players(input);
        self.move_objects();
        for car in 0..self.racer_count() {
            if self.cars[car].car.is_carried() {
                let cue = cue(self.ticks, car);
                self.cars[car].car.release(cue.body.velocity);
                self.cars[car].car.set_body_state(cue.body);
            }
        }
        self.record_ghost();
        milestones.for_each(|milestone| self.reach(milestone));
        self.update_progress();
        self.guide_players();
        self.show_outcome();
    }

    fn pose(&mut self, car: usize, cue: &Cue, is_player: bool) {
        let (racer, track) = (&mut self.cars[car], self.assets.track());
        if cue.was_moved {
            let piece = self.assets.route().map_or(0, |route| {
                route.piece_behind(racer.course.piece(), cue.body.position)
            });
            racer.lift_to(track, Placement::new(cue.body.position, 0.0), piece);
        }
        if is_player {
            racer.car.set_body_state(cue.body);
        } else {
            let mut snapshot = racer.car.snapshot();
            snapshot.body = cue.body;
            snapshot.wheel_angle = cue.wheel_angle;
            racer.car.set_role(Role::Replaying);
            racer.car.follow(track, &snapshot, TICK);
        }
    }

    fn reach(&mut self, milestone: Milestone) {
        let Some(route) = self.assets.route() else {
            return;
        };
        let course = &mut self.cars[milestone.car()].course;
        match milestone {
            _ if course.is_finished() => {}
            Milestone::Passed(car) if car < self.players.len() => {
                let pass = course.pass(route, self.timeline.clock());
                self.player_passes(car, pass);
            }
            Milestone::Passed(car) => self.opponent_crosses_line(car),
            Milestone::Finished(car) => self.finish(car),
            Milestone::WentBack(car) if matches!(self.setup.mode, Mode::Ghost(_)) => {
                self.start_over(car)
            }
            Milestone::WentBack(_) => {}
        }
    }
}
