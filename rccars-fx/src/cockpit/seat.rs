//! What one player's cockpit remembers from tick to tick.

use nalgebra::Vector3;
use rccars_sim::{Event, Medal, Phase, Player, Race, TICK, turn_between};

use super::arrow::{Arrow, Bearing};
use super::message::{Message, MessageSlot};
use super::tags::Tags;

/// A car is stuck when this many seconds on a pedal have not taken it this many metres.
const STUCK_SECONDS: f32 = 2.0;
const STUCK_RADIUS: f32 = 0.75;

#[derive(Clone, Debug)]
pub(super) struct Seat {
    /// An index into the race's cars.
    pub(super) car: usize,
    pub(super) message: MessageSlot,
    pub(super) arrow: Arrow,
    pub(super) tags: Tags,
    /// The next medal and its time, in seconds.
    pub(super) medal: Option<(Medal, f32)>,
    /// Seconds since the last lap ended, and since the last checkpoint was passed.
    pub(super) since_lap: f32,
    pub(super) since_pass: f32,
    /// Where the car was when it last made headway.
    last_moved_at: Vector3<f32>,
    /// The seconds of throttle or reverse since then.
    seconds_stuck: f32,
}

impl Seat {
    pub(super) fn new(car: usize) -> Self {
        Self {
            car,
            message: MessageSlot::default(),
            arrow: Arrow::default(),
            tags: Tags::default(),
            medal: None,
            since_lap: f32::INFINITY,
            since_pass: f32::INFINITY,
            last_moved_at: Vector3::zeros(),
            seconds_stuck: 0.0,
        }
    }

    /// Resets everything but the next medal.
    pub(super) fn reset(&mut self) {
        *self = Self {
            medal: self.medal,
            ..Self::new(self.car)
        };
    }

    pub(super) fn tick(&mut self, race: &Race) {
        let Some(racer) = race.cars().get(self.car) else {
            return;
        };

        let car = racer.car();
        self.message.advance(TICK);
        self.since_lap += TICK;
        self.since_pass += TICK;
        for event in race.events() {
            self.handle(event);
        }

        let Some(guidance) = racer.player().map(Player::guidance) else {
            return;
        };
        if car.is_in_reset_volume() && !racer.is_retired() {
            self.message.offer(Message::LowSignal);
        } else {
            self.message.withdraw(Message::LowSignal);
            if guidance.is_wrong_way() {
                self.message.offer(Message::WrongWay);
            }
        }
        let turn = turn_between(car.pose() * Vector3::z(), guidance.way_on());
        let goal = Bearing {
            angle: if race.setup().is_mirrored {
                -turn
            } else {
                turn
            },
            share_left: guidance.share_left(),
            is_wrong_way: guidance.is_wrong_way(),
            has_been_near: guidance.has_been_near_target(),
        };
        self.arrow.follow(goal, TICK);

        let is_driving = race.phase() == Phase::Racing && !racer.course().is_finished();
        if !is_driving || (car.origin() - self.last_moved_at).norm() > STUCK_RADIUS {
            self.last_moved_at = car.origin();
            self.seconds_stuck = 0.0;
        } else if car.input().forward.max(car.input().back) > 0.5 {
            self.seconds_stuck += TICK;
        }
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.seconds_stuck >= STUCK_SECONDS
    }

    fn handle(&mut self, event: &Event) {
        match *event {
            Event::Countdown(3) => self.message.offer(Message::Three),
            Event::Countdown(2) => self.message.offer(Message::Two),
            Event::Countdown(1) => self.message.offer(Message::One),
            Event::Go => self.message.offer(Message::Go),
            Event::Finished { car, .. } if car == self.car => self.message.offer(Message::Finish),
            Event::Hit { car, great, .. } if car == self.car => self.message.offer(if great {
                Message::GreatHit
            } else {
                Message::Hit
            }),
            Event::CheckpointPassed { car, .. } if car == self.car => {
                self.since_pass = 0.0;
                self.arrow.hurry();
            }
            Event::LapCompleted { car, best, .. } if car == self.car => {
                self.since_lap = 0.0;
                if best {
                    self.message.offer(Message::BestLap);
                }
            }
            _ => {}
        }
    }
}
