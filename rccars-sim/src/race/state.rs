//! What a race starts from, what changes in it, and the order of a tick.

use std::sync::Arc;

use rccars_physics::Role;
use serde::Serialize;

use super::ghosts::{self, LapRecorder};
use super::news::StagedNews;
use super::ranking::Ranking;
use super::recorded_tick::RecordedTick;
use super::referee::{self, Referee};
use super::stopwatch::Stopwatch;
use super::timeline::{RESTART_COUNTDOWN, Timeline};
use super::{collisions, commands, driving, recovery};
use crate::camera::Subject;
use crate::clock::seconds_in;
use crate::clone::clone_in_place;
use crate::course::Course;
use crate::event::Events;
use crate::ghost::Venue;
use crate::opponent::LineUp;
use crate::race_car::{Controller, competitors, players};
use crate::rules::Rules;
use crate::world::World;
use crate::{
    AddedCar, Assets, Attract, Command, Event, Mode, Player, RaceCar, RaceSetup, Splits, TickInput,
};

/// The data that never changes during a race. Its serialised form, which the digest hashes, holds
/// only what was read from the install.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Fixed {
    pub(super) assets: Arc<Assets>,
    #[serde(skip)]
    pub(super) setup: RaceSetup,
    #[serde(skip)]
    pub(super) rules: Rules,
    /// The lap that splits are compared with at first.
    #[serde(skip)]
    pub(super) record: Option<Splits>,
    #[serde(skip)]
    pub(super) attract: Option<Attract>,
    pub(super) line_up: LineUp,
    /// The world before the first tick. A restart copies it.
    pub(super) world: World,
    /// The players' added cars. An empty list is not serialised, so that it does not change the
    /// digest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) added_cars: Vec<Arc<AddedCar>>,
}

/// All that changes in a race.
#[derive(Debug, Serialize)]
pub(super) struct State {
    /// The ticks since loading, over all restarts.
    pub(super) ticks: u32,
    pub(super) cars: Vec<RaceCar>,
    pub(super) world: World,
    pub(super) referee: Referee,
    #[serde(skip)]
    pub(super) events: Events,
    #[serde(skip)]
    pub(super) stopwatch: Stopwatch,
    #[serde(skip)]
    news: StagedNews,
}

clone_in_place!(State {
    ticks,
    cars,
    world,
    referee,
    events,
    stopwatch,
    news
});

impl State {
    /// Puts `cars` on the grid, `countdown` ticks before the start.
    pub(super) fn new(fixed: &Fixed, cars: Vec<RaceCar>, countdown: u32) -> Self {
        let is_ghost_race = matches!(fixed.setup.mode, Mode::Ghost(_));
        let mut state = Self {
            ticks: 0,
            cars,
            world: fixed.world.clone(),
            referee: Referee {
                timeline: Timeline::default(),
                ranking: Ranking::default(),
                lap_recorder: is_ghost_race
                    .then(|| LapRecorder::new(Venue::of(&fixed.assets, &fixed.setup))),
            },
            events: Events::default(),
            stopwatch: Stopwatch::default(),
            news: StagedNews::default(),
        };
        state.restart(fixed, countdown);
        state
    }

    /// Runs one tick. If it is `recorded`, the recording replaces the systems that move the
    /// opponents and judge the race.
    pub(super) fn tick(
        &mut self,
        fixed: &Fixed,
        input: &TickInput,
        recorded: Option<&RecordedTick>,
    ) {
        self.begin_tick(fixed, input, recorded.is_some());
        let Self {
            ticks,
            cars,
            world,
            referee,
            events,
            stopwatch,
            news,
        } = self;
        let assets = &*fixed.assets;
        let has_started = referee.timeline.has_started();

        if let Some(recorded) = recorded {
            recorded.pose_cars(cars, assets, *ticks);
        }
        driving::drive_players(cars, assets, input, referee.timeline.is_under_way());
        if recorded.is_none() {
            driving::drive_opponents(cars, fixed, referee, events);
            collisions::collide_cars(cars, fixed.attract.is_some(), events);
        }
        collisions::step_world(
            world,
            cars,
            assets.track(),
            &fixed.rules,
            has_started,
            events,
        );
        if let Some(recorded) = recorded {
            recorded.free_carried_cars(cars, *ticks);
        }
        if let Some(recorder) = &mut referee.lap_recorder {
            recorder.record(cars[0].car());
        }

        if let Some(recorded) = recorded {
            recorded.reach_milestones(cars, assets.route(), referee, events);
        } else {
            referee.pass_checkpoints(cars, assets.route(), events);
            recovery::recover_cars(cars, fixed, world, referee, events);
            driving::hand_over_knocked_cars(cars, events);
        }
        referee.rank(cars, assets.route());
        if let Mode::Gap { metres } = fixed.setup.mode
            && recorded.is_none()
        {
            referee.judge_gap(cars, metres, events);
        }
        referee.end_when_time_is_up(cars, fixed.setup.finish_wait);
        let clock = referee.timeline.clock();
        news.stage(fixed, cars, world, clock);
        if let Some(route) = assets.route().filter(|_| has_started) {
            stopwatch.follow(cars, route, fixed.record.as_ref(), events, clock);
        }
        self.follow_cars(assets);
    }

    fn begin_tick(&mut self, fixed: &Fixed, input: &TickInput, follows_poses: bool) {
        self.ticks = self.ticks.saturating_add(1);
        self.events.clear();
        for car in &mut self.cars {
            car.racer.begin_tick();
        }
        for &command in input.commands() {
            if command == Command::Restart {
                self.restart(fixed, RESTART_COUNTDOWN);
                self.events.clear();
                self.events.emit(Event::Restarted);
            } else if command == Command::EndRace {
                self.referee.timeline.finish();
            } else if !follows_poses
                || matches!(
                    command,
                    Command::SetUpgrades { .. } | Command::SetRetired { .. }
                )
            {
                // The stored poses and milestones already show what the other commands did.
                let has_started = self.referee.timeline.has_started();
                commands::apply(
                    command,
                    &mut self.cars,
                    &fixed.assets,
                    has_started,
                    &mut self.events,
                );
            }
        }
        if !input.commands().is_empty() {
            self.referee.end_if_all_finished(&mut self.cars);
        }
        if let Some(event) = self.referee.timeline.advance() {
            self.events.emit(event);
        }
    }

    /// Runs the systems that only follow the cars: guidance, ghosts and cameras.
    fn follow_cars(&mut self, assets: &Assets) {
        if let Some(route) = assets.route() {
            let is_under_way = self.referee.timeline.is_under_way();
            referee::guide_players(&mut self.cars, route, is_under_way, &mut self.events);
        }
        if let Some(recorder) = &self.referee.lap_recorder {
            ghosts::pose_ghosts(&mut self.cars, assets.track(), recorder.lap_time());
        }
        for (_, player, racer) in players(&mut self.cars) {
            player.move_camera(racer, assets, seconds_in(self.ticks));
        }
        for RaceCar { camera, racer, .. } in &mut self.cars {
            let Some(camera) = camera else { continue };
            let subject = Subject::of(racer.car.body());
            if racer.was_moved {
                camera.snap(&subject, assets.track(), seconds_in(self.ticks));
            } else {
                camera.follow(&subject, assets.track(), seconds_in(self.ticks));
            }
        }
    }

    /// Puts every car on the grid and resets the world. The cars keep their upgrades, and the
    /// ghosts their laps.
    fn restart(&mut self, fixed: &Fixed, countdown: u32) {
        let assets = &*fixed.assets;
        let track = assets.track();
        let course = if self.referee.lap_recorder.is_some() {
            Course::flying_start()
        } else {
            Course::new(fixed.setup.lap_limit())
        };
        for RaceCar {
            controller, racer, ..
        } in &mut self.cars
        {
            match controller {
                Controller::Player(player) => {
                    racer.renew(Role::Player, course.clone());
                    racer.car.place(track, racer.start);
                    racer.car.settle(track);
                    *player = Player::new(assets, &racer.car);
                }
                Controller::Opponent(opponent) => {
                    racer.renew(Role::Replaying, course.clone());
                    opponent.restart(&mut racer.car, track);
                }
                Controller::Nobody => {
                    racer.renew(Role::Replaying, course.clone());
                    racer.car.place(track, racer.start);
                }
                Controller::Ghost(_) => {}
            }
        }
        self.world.clone_from(&fixed.world);

        let referee = &mut self.referee;
        referee.timeline = Timeline::new(if fixed.setup.countdown { countdown } else { 0 });
        referee.ranking = Ranking::new(competitors(&mut self.cars).len());
        if let Some(recorder) = &mut referee.lap_recorder {
            recorder.stop();
        }
        referee.rank(&mut self.cars, assets.route());
        self.stopwatch.restart(&self.cars, assets.route());
        self.news = StagedNews::default();
        self.follow_cars(assets);
    }
}
