//! The race: its state, and the systems that a tick runs in order.

mod commands;
mod field;
mod ghosts;
mod grid;
mod hash;
mod laps;
mod motion;
mod objects;
mod ranking;
mod scripted;
mod start;
mod timeline;

pub(crate) use field::Rival;
pub(crate) use scripted::{Cue, Milestone};
pub use timeline::Phase;

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::camera::Viewpoint;
use crate::clock::seconds_in;
use crate::opponent::{LineUp, MAX_OPPONENTS, Opponent};
use crate::route::Route;
use crate::world::World;
use crate::{Assets, Event, MAX_PLAYERS, Player, RaceCar, RaceSetup, TickInput};
use ghosts::Ghosts;
use ranking::Ranking;
use timeline::Timeline;

/// The most cars in one race.
pub(crate) const MAX_CARS: usize = MAX_PLAYERS + MAX_OPPONENTS;

/// A race. It advances by [`step`](Self::step) from its inputs alone, and the same set-up and
/// inputs always give the same bits. A clone is a saved state, and shares all that never changes.
#[derive(Clone, Debug)]
pub struct Race {
    assets: Arc<Assets>,
    setup: Arc<RaceSetup>,
    line_up: Arc<LineUp>,
    /// Since loading, over all restarts.
    ticks: u32,
    timeline: Timeline,
    cars: Vec<RaceCar>,
    players: Vec<Player>,
    /// Empty where a replay has [replaced](Self::replace_rivals) them.
    opponents: Vec<Opponent>,
    world: World,
    /// The world as every start finds it.
    first_world: Arc<World>,
    ghosts: Ghosts,
    ranking: Ranking,
    events: Events,
}

impl Race {
    /// Advances by one tick of 1/60 s. It allocates only on a restart and to keep a ghost's lap.
    pub fn step(&mut self, input: &TickInput) {
        self.begin_tick(input.commands().iter().copied());
        self.move_players(input);
        self.move_opponents();
        self.meet();
        self.move_objects();
        self.record_ghost();
        self.pass_checkpoints();
        self.recover();
        self.notice_knocks();
        self.update_progress();
        self.judge_gap();
        self.guide_players();
        self.show_outcome();
    }

    fn begin_tick(&mut self, commands: impl Iterator<Item = crate::Command>) {
        self.ticks = self.ticks.saturating_add(1);
        self.events.clear();
        self.cars.iter_mut().for_each(RaceCar::begin_tick);
        commands.for_each(|command| self.obey(command));
        if let Some(event) = self.timeline.advance() {
            self.events.tell(event);
        }
    }

    fn record_ghost(&mut self) {
        if let Some(racer) = self.cars.first() {
            self.ghosts.record(racer.car());
        }
    }

    /// Moves what only follows the race: the ghosts and the cameras.
    fn show_outcome(&mut self) {
        self.ghosts.show(&mut self.cars, &self.assets);
        let time = self.time();
        for (player, racer) in self.players.iter_mut().zip(&self.cars) {
            player.watch(racer, &self.assets, time);
        }
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[Event] {
        &self.events.0
    }

    /// The players' cars, then the opponents', then the ghosts. The list never changes.
    pub fn cars(&self) -> &[RaceCar] {
        &self.cars
    }

    /// The props, characters and traffic, with their own events. It is empty if the set-up has no
    /// objects.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Player `n` drives car `n`.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The players and opponents as indices into [`cars`](Self::cars), first place first.
    pub fn order(&self) -> &[usize] {
        self.ranking.order()
    }

    /// A player's chase camera between the previous tick (`blend` 0) and the latest (1). It does
    /// not blend across a cut. Without that player it is the track's overview.
    pub fn camera(&self, player: usize, blend: f32) -> Viewpoint {
        self.players.get(player).map_or_else(
            || self.assets.overview(),
            |player| player.camera.view(blend),
        )
    }

    /// How far the race has come.
    pub fn phase(&self) -> Phase {
        self.timeline.phase()
    }

    /// The race clock, s: 0 until "GO", and it runs on after the finish.
    pub fn clock(&self) -> f32 {
        seconds_in(self.timeline.clock())
    }

    /// The time that a player's cockpit shows, s: the clock until the finish, or in a ghost race
    /// the time of the lap in progress.
    pub fn shown_time(&self, player: usize) -> f32 {
        let Some(course) = self.cars.get(player).map(RaceCar::course) else {
            return self.clock();
        };
        match self.setup.mode {
            crate::Mode::Ghost(_) => course.lap_began().map_or(0.0, |began| self.clock() - began),
            _ => course.finish_time().unwrap_or(self.clock()),
        }
    }

    /// The number of ticks since loading. A restart does not clear it.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The same in seconds. The waves that the camera keeps above are those of this time.
    pub fn time(&self) -> f32 {
        seconds_in(self.ticks)
    }

    /// What the race was set up as.
    pub fn setup(&self) -> &RaceSetup {
        &self.setup
    }

    /// The track and the models of car.
    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }

    /// The way round, unless the track has no checkpoints.
    pub fn route(&self) -> Option<&Route> {
        self.assets.route()
    }

    /// The opponents and their recordings, in the order of their cars. It is empty in a replay
    /// that brings its own opponents.
    pub fn line_up(&self) -> &LineUp {
        &self.line_up
    }

    /// The number of cars that are not ghosts.
    fn racer_count(&self) -> usize {
        self.cars
            .partition_point(|racer| racer.kind != crate::CarKind::Ghost)
    }
}

/// The events of one tick. There is room for every pair of cars to meet while each finishes.
#[derive(Clone, Debug, Default)]
struct Events(ArrayVec<Event, { MAX_CARS * 12 }>);

impl Events {
    fn tell(&mut self, event: Event) {
        let _ = self.0.try_push(event);
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

#[cfg(test)]
mod tests;
