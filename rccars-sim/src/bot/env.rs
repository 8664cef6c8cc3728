//! Episodes: resetting, stepping and ending.

use std::sync::Arc;

use oorandom::Rand32;
use rccars_formats::{Error, Install, Result, Warnings};

use super::observation::{Observation, lap_distance};
use super::{CAR, Config};
use crate::clock::{TICKS_PER_SECOND, ticks_in};
use crate::driver::StallTimer;
use crate::replay::MAX_TICKS;
use crate::route::Route;
use crate::world::WorldEvent;
use crate::{Command, Event, Mode, Pedals, Race, RaceSetup, TickInput};

/// A random start drives for up to this long, with up to this share of full lock.
const ROLL_TICKS: u32 = 3 * TICKS_PER_SECOND / 4;
const ROLL_STEER: f32 = 0.3;
/// A car is stuck once it has been put back this often without getting any further.
const MOST_RETURNS: u32 = 3;
/// Keeps the start's random numbers apart from the world's, which come from the same seed.
const START_STREAM: u64 = 1;

/// Where an episode begins. With each, the seed also decides what people, animals and traffic do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// At rest on the grid, as a player starts.
    Grid,
    /// From the grid, after up to 0.75 s at full throttle with random steering. The seed thus varies the
    /// car's place, heading and speed by ordinary driving, and its laps still count.
    Rolling,
    /// Like [`Rolling`](Self::Rolling), from a random checkpoint. The car is lifted there, so the
    /// episode gives no ghost.
    AnyCheckpoint,
}

/// Whether an episode goes on, or why it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It goes on.
    Running,
    /// The car has completed its laps.
    Finished,
    /// The car has not gained a metre in [`Config::stuck_after`] seconds, or has been put back on the
    /// track three times without getting any further.
    Stuck,
    /// The [`Config::time_limit`] has passed.
    OutOfTime,
}

/// The result of one [step](Env::step).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What the bot sees now.
    pub observation: Observation,
    /// The [progress](Env::progress) that the step gained, m. It is the usual reward, and is negative
    /// if the car lost ground.
    pub progress: f32,
    /// Whether the episode goes on.
    pub status: Status,
    /// Whether the car ran into the track, another car or an object. A hard landing counts too.
    pub has_collided: bool,
    /// Whether the car was put back on the track, as it is after drowning or by [`Pedals::reset`].
    pub was_returned: bool,
}

/// One bot's race, as a series of episodes.
///
/// A clone shares the track and continues independently from the same moment. Give each thread its
/// own, or keep one to search from. The same seed and pedals give the same bits on any machine.
#[derive(Clone, Debug)]
pub struct Env {
    config: Arc<Config>,
    /// The race as it was loaded, from which every episode is made.
    loaded: Arc<Race>,
    race: Race,
    /// The input of the episode's first tick, which alone may have commands.
    first_input: TickInput,
    /// The packed pedals of every later tick. A replay is made from these only when it is wanted, which
    /// keeps steps and clones cheap.
    later_pedals: Vec<[u8; 4]>,
    stall: StallTimer,
    /// The greatest progress at which the car has been put back, m, and how often that has happened
    /// since it last got a metre further.
    furthest_return: f32,
    returns: u32,
}

impl Env {
    /// Loads the set-up's track, and begins the episode of its seed.
    ///
    /// # Errors
    /// If the race cannot be loaded, and as for [`new`](Self::new).
    pub fn load(
        install: &Install,
        setup: &RaceSetup,
        config: Config,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        Self::new(Race::load(install, setup, warnings)?, config)
    }

    /// Like [`load`](Self::load), for a race that has been loaded and not yet stepped.
    ///
    /// # Errors
    /// If a setting is out of range, the track has no checkpoints, or the race is a ghost race, has
    /// begun, or has not exactly one player.
    pub fn new(race: Race, config: Config) -> Result<Self> {
        config.check()?;
        check_race(&race)?;
        let mut env = Self::before_start(Arc::new(config), Arc::new(race.clone()), race);
        env.reset(env.race.setup().seed);
        Ok(env)
    }

    fn before_start(config: Arc<Config>, loaded: Arc<Race>, race: Race) -> Self {
        Self {
            config,
            loaded,
            race,
            first_input: TickInput::default(),
            later_pedals: Vec::new(),
            stall: StallTimer::default(),
            furthest_return: f32::MIN,
            returns: 0,
        }
    }

    /// Begins a new episode with a [rolling start](Start::Rolling). It reads no files.
    pub fn reset(&mut self, seed: u64) -> Observation {
        self.reset_at(seed, Start::Rolling)
    }

    /// Begins a new episode at `start`. A countdown has passed by the time that this returns.
    pub fn reset_at(&mut self, seed: u64, start: Start) -> Observation {
        *self = Self::before_start(
            Arc::clone(&self.config),
            Arc::clone(&self.loaded),
            self.loaded.with_seed(seed),
        );
        let mut random = Rand32::new_inc(seed, START_STREAM);
        if start == Start::AnyCheckpoint {
            self.first_input = lift_to_random_checkpoint(self.route(), &mut random);
        }
        self.race.step(&self.first_input);
        while self.race.clock() == 0.0 {
            self.tick(Pedals::NONE);
        }
        if start != Start::Grid {
            let steer = ROLL_STEER * (2.0 * random.rand_float() - 1.0);
            for _ in 0..random.rand_range(ROLL_TICKS / 3..ROLL_TICKS + 1) {
                self.tick(Pedals::drive(1.0, steer));
            }
        }
        self.stall.restart(self.progress());
        self.observe()
    }

    /// Holds `pedals` for [`Config::ticks_per_step`] ticks, or until the episode ends. Values out of
    /// range are clamped, and NaN counts as 0. Once the episode has ended, nothing moves.
    pub fn step(&mut self, pedals: Pedals) -> Step {
        let before = self.progress();
        let mut has_collided = false;
        let mut was_returned = false;
        for _ in 0..self.config.ticks_per_step {
            if self.status() != Status::Running {
                break;
            }
            let progress = self.progress();
            self.tick(pedals);
            has_collided |= is_colliding(&self.race);
            if is_returned(&self.race) {
                was_returned = true;
                self.count_return(progress);
            } else {
                self.stall.tick(self.progress());
            }
        }
        Step {
            observation: self.observe(),
            progress: self.progress() - before,
            status: self.status(),
            has_collided,
            was_returned,
        }
    }

    fn tick(&mut self, pedals: Pedals) {
        self.later_pedals.push(pedals.pack());
        self.race.step(&TickInput::new(pedals));
    }

    /// Notes that the car was put back when it had made this much `progress`.
    fn count_return(&mut self, progress: f32) {
        if progress > self.furthest_return + StallTimer::LEAST_GAIN {
            self.furthest_return = progress;
            self.returns = 0;
        }
        self.returns += 1;
        // The last checkpoint may be far behind, and driving back from there is not being stuck.
        self.stall.restart(self.progress());
    }

    /// What the bot sees now.
    pub fn observe(&self) -> Observation {
        Observation::of(&self.race, self.route(), &self.config)
    }

    /// Whether the episode goes on.
    pub fn status(&self) -> Status {
        if self.race.cars()[CAR].course().is_finished() {
            Status::Finished
        } else if self.stall.ticks() >= ticks_in(self.config.stuck_after)
            || self.returns >= MOST_RETURNS
        {
            Status::Stuck
        } else if self.race.clock() >= self.config.time_limit || self.race.ticks() >= MAX_TICKS {
            Status::OutOfTime
        } else {
            Status::Running
        }
    }

    /// How far the car has come along the route from the finish line, over all laps, m. It is
    /// negative on the grid, and stops at a checkpoint until the car has passed that.
    pub fn progress(&self) -> f32 {
        let course = self.race.cars()[CAR].course();
        course.laps_done() as f32 * self.route().flat_length() + lap_distance(course, self.route())
    }

    /// The whole race, for all that an observation leaves out. The bot drives car 0.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// The race before the episode's first tick.
    pub(super) fn opening(&self) -> Race {
        self.loaded.with_seed(self.race.setup().seed)
    }

    /// The input of each tick of the episode so far.
    pub(super) fn inputs(&self) -> impl Iterator<Item = TickInput> {
        let later = self
            .later_pedals
            .iter()
            .map(|&packed| TickInput::new(Pedals::unpack(packed)));
        std::iter::once(self.first_input.clone()).chain(later)
    }

    fn route(&self) -> &Route {
        self.race
            .route()
            .expect("`new` refuses a track without a route")
    }
}

fn check_race(race: &Race) -> Result<()> {
    let players = race.setup().players.len();
    let fault = if players != 1 {
        format!("a bot's race needs exactly one player, not {players}")
    } else if matches!(race.setup().mode, Mode::Ghost(_)) {
        "a bot's race needs a number of laps, which a ghost race does not have".into()
    } else if race.route().is_none() {
        format!(
            "the track {} has no checkpoints, so a bot has no route to follow",
            race.assets().id()
        )
    } else if race.ticks() > 0 {
        "a bot needs a race that has not been stepped yet".into()
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault))
}

fn lift_to_random_checkpoint(route: &Route, random: &mut Rand32) -> TickInput {
    let count = route.checkpoint_count();
    let checkpoint = random.rand_range(0..count as u32) as usize;
    TickInput::default()
        .with(Command::SetTarget {
            player: CAR,
            checkpoint: (checkpoint + 1) % count,
        })
        .with(Command::Place {
            car: CAR,
            at: route.placement(checkpoint),
            speed: 0.0,
        })
}

fn is_colliding(race: &Race) -> bool {
    let car = &race.cars()[CAR];
    let is_bump = |event: &WorldEvent| matches!(event, WorldEvent::Bumped { car: CAR });
    car.step_events().impact.is_some()
        || car.racer.is_jostled
        || race.world().events().iter().any(is_bump)
}

fn is_returned(race: &Race) -> bool {
    race.events()
        .iter()
        .any(|event| matches!(event, Event::Returned { car: CAR, .. }))
}
