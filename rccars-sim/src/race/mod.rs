//! The race: its fixed data, its state, and the systems that a tick runs in order.

mod collisions;
mod commands;
mod display;
mod driving;
mod entries;
mod ghosts;
mod grid;
mod news;
mod ranking;
mod recorded_tick;
mod recovery;
mod referee;
mod start;
mod state;
mod stopwatch;
mod stored_opponents;
mod takeover;
mod timeline;
mod times;

pub(crate) use ghosts::{MAX_FRAMES, TICKS_PER_FRAME};
pub(crate) use recorded_tick::{Milestone, RecordedPose, RecordedTick};
pub(crate) use stored_opponents::StoredOpponent;
pub use timeline::Phase;
pub use times::{Gap, Split, Times};

use std::sync::Arc;

use crate::camera::{ChaseCamera, Subject, Viewpoint};
use crate::clock::{TICKS_PER_SECOND, seconds_in};
use crate::clone::clone_in_place;
use crate::digest::digest;
use crate::opponent::LineUp;

use crate::route::Route;
use crate::world::World;
use crate::{Assets, Attract, CarKind, Event, Ghost, Mode, RaceCar, RaceSetup, TickInput};
use state::{Fixed, State};

/// A race. It advances by [`step`](Self::step) from its inputs alone, and the same set-up and
/// inputs always give the same bits.
///
/// A clone is a saved state, and shares all that never changes. [`clone_from`](Clone::clone_from)
/// saves or restores one without allocating.
#[derive(Debug)]
pub struct Race {
    fixed: Arc<Fixed>,
    state: State,
}

clone_in_place!(Race { fixed, state });

impl Race {
    /// Advances by one tick of 1/60 s. It allocates only to keep a ghost's lap.
    pub fn step(&mut self, input: &TickInput) {
        self.tick(input, None);
    }

    /// Advances by one tick. If the tick is `recorded`, the recording decides where the cars go and
    /// which checkpoints they pass.
    pub(crate) fn tick(&mut self, input: &TickInput, recorded: Option<&RecordedTick>) {
        self.state.tick(&self.fixed, input, recorded);
    }

    /// A checksum of the whole state, which tells whether two runs of a race have diverged. The
    /// same race gives the same hash on any machine.
    pub fn state_hash(&self) -> u64 {
        digest(&self.state)
    }

    /// A hash of everything that the simulation has read from the install: the ground, water and
    /// route, all three cars and any added one that races, the camera, the opponents' laps, and the
    /// props, characters and traffic. Pictures, sounds, names and the formatting of files do not
    /// affect it.
    ///
    /// Two races with the same set-up and digest give the same result for the same inputs, on any
    /// machine. Another version of the engine may give another digest for the same files.
    pub fn digest(&self) -> u64 {
        digest(&self.fixed)
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    /// The players' cars, then the opponents', then the ghosts. The list never changes, and player
    /// `n` of the set-up drives car `n`.
    pub fn cars(&self) -> &[RaceCar] {
        &self.state.cars
    }

    /// The props, characters and traffic, with their own events. It is empty if the set-up has no
    /// objects.
    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// The laps that the player's own ghosts drive now. Save these when the player leaves a ghost
    /// race.
    pub fn ghosts(&self) -> impl Iterator<Item = &Ghost> {
        self.cars()
            .iter()
            .filter(|car| !car.is_challenger())
            .filter_map(RaceCar::ghost)
    }

    /// The players and opponents as indices into [`cars`](Self::cars), first place first.
    pub fn order(&self) -> &[usize] {
        self.state.referee.ranking.order()
    }

    /// A car's chase camera between the previous tick (`blend` 0) and the latest (1). It does not
    /// blend across a cut. If the car [has none](RaceCar::has_camera), it is the track's overview.
    pub fn camera(&self, car: usize, blend: f32) -> Viewpoint {
        self.cars()
            .get(car)
            .and_then(RaceCar::camera)
            .map_or_else(|| self.fixed.assets.overview(), |camera| camera.view(blend))
    }

    /// Gives each opponent a chase camera from now on, as a replay and the attract demo do by
    /// themselves. That makes a tick slower, and changes nothing in the race.
    pub fn film_opponents(&mut self) {
        for car in &mut self.state.cars {
            if car.kind() == CarKind::Opponent && car.camera.is_none() {
                car.camera = Some(ChaseCamera::new(
                    self.fixed.assets.camera,
                    &Subject::of(car.car().body()),
                ));
            }
        }
    }

    /// The script of the attract demo, if this is one.
    pub fn attract(&self) -> Option<&Attract> {
        self.fixed.attract.as_ref()
    }

    /// The seconds that the unfinished players have left. It is `None` unless the
    /// [wait](RaceSetup::finish_wait) after the first player's finish is running.
    pub fn time_left(&self) -> Option<f32> {
        self.state
            .referee
            .ticks_left(self.cars(), self.setup().finish_wait)
            .map(seconds_in)
    }

    /// Whether the race is counting down, running or over.
    pub fn phase(&self) -> Phase {
        self.state.referee.timeline.phase()
    }

    /// The race clock, s: 0 until "GO", and it runs on after the finish.
    pub fn clock(&self) -> f32 {
        seconds_in(self.state.referee.timeline.clock())
    }

    /// The time that a player's cockpit shows, s: the clock until the finish, or in a ghost race
    /// the time of the lap in progress.
    pub fn shown_time(&self, player: usize) -> f32 {
        let Some(course) = self.state.cars.get(player).map(RaceCar::course) else {
            return self.clock();
        };
        if let Mode::Ghost(_) = self.setup().mode {
            return course.lap_began().map_or(0.0, |began| self.clock() - began);
        }
        course.finish_time().unwrap_or(self.clock())
    }

    /// The number of ticks since loading. A restart does not clear it.
    pub fn ticks(&self) -> u32 {
        self.state.ticks
    }

    /// Whether a clone would take megabytes, because it is recording a very long lap for a ghost.
    pub(crate) fn is_large(&self) -> bool {
        let recorder = self.state.referee.lap_recorder.as_ref();
        recorder.is_some_and(ghosts::LapRecorder::is_lap_unusually_long)
    }

    /// Whether the race has been rewound to before the tick `ticks`, or has advanced from it by
    /// more than a fifth of a second. Effects and sounds should then end, as they do on a restart.
    pub fn has_jumped_since(&self, ticks: u32) -> bool {
        self.ticks().wrapping_sub(ticks) > TICKS_PER_SECOND / 5
    }

    /// The seconds since loading. Draw the waves for this time, because the camera keeps above
    /// them.
    pub fn time(&self) -> f32 {
        seconds_in(self.state.ticks)
    }

    /// The set-up that the race was loaded with.
    pub fn setup(&self) -> &RaceSetup {
        &self.fixed.setup
    }

    /// The track and the models of car.
    pub fn assets(&self) -> &Arc<Assets> {
        &self.fixed.assets
    }

    /// The track's route. A track without checkpoints has none.
    pub fn route(&self) -> Option<&Route> {
        self.fixed.assets.route()
    }

    /// The opponents and their recordings, in the order of their cars. It is empty in a replay
    /// that brings its own opponents.
    pub fn line_up(&self) -> &LineUp {
        &self.fixed.line_up
    }
}

#[cfg(test)]
mod tests;
