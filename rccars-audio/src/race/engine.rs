//! A player's engine. Its pitch is in the recordings: a faster car starts further into one.

use rccars_formats::catalog::CarModel;
use rccars_sim::ticks_in;

use super::car_state::CarState;
use crate::channel::{Channel, ChannelLoader};

// The main channel's sounds.
const ACCELERATE: usize = 0;
const FULL_SPEED: usize = 1;
const IDLE: usize = 2;
const OFF: usize = 3;
const FLIGHT: usize = 4;
const FLIGHT_END: usize = 5;
const REVERSE: usize = 6;
/// The sounds that get a tail when the throttle is released.
const PULLING_SOUNDS: [usize; 3] = [ACCELERATE, REVERSE, FULL_SPEED];

// The deceleration channel's sounds.
const AFTER_A_BURST: usize = 0;
const AFTER_A_RUN: usize = 1;
const AT_A_CRAWL: usize = 2;

// The wheelspin channel's sounds.
const SPIN_UP: usize = 0;
const SPINNING: usize = 1;
const SPIN_DOWN: usize = 2;

/// Up to each speed, the seconds into [`ACCELERATE`] and [`REVERSE`] at which they start.
const OFFSETS: [(f32, [f64; 2]); 4] = [
    (10.0, [0.0, 0.0]),
    (26.0, [1.38, 1.0]),
    (35.0, [3.35, 3.0]),
    (f32::INFINITY, [6.81, 3.0]),
];
// These five are in seconds.
const RELEASE_TAIL: f64 = 1.0;
const BURST_LENGTH: f64 = 1.38;
const RESTART_PAUSE: f32 = 0.33;
const IDLE_BEFORE_OFF: f32 = 4.0;
const SPIN_BEFORE_SOUND: f32 = 0.3;

const SPIN_SLIP: f32 = 0.45;
const CRAWL: f32 = 5.0;
const FLIGHT_SPEED: f32 = 20.0;
/// The engine's level under water, in dB.
const UNDER_WATER: f32 = -5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Idle,
    Start,
    Accelerate,
    Release,
    Coast,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Engine {
    pub(super) main: Channel,
    pub(super) deceleration: Channel,
    pub(super) wheelspin: Channel,
    state: State,
    is_on: bool,
    /// The ticks until the state may be `Start` again.
    pause_ticks: u32,
    idle_ticks: u32,
    spin_ticks: u32,
}

impl Engine {
    pub(super) fn load(loader: &mut ChannelLoader<'_>, model: CarModel) -> Self {
        let name = match model {
            CarModel::Overkill => "car_motor",
            CarModel::Buggy => "car_motor_b",
            CarModel::Hummer => "car_motor_h",
        };
        let last_sounds = [("", REVERSE), ("_2", AT_A_CRAWL), ("_ws", SPIN_DOWN)];
        Self::new(
            last_sounds
                .map(|(suffix, last)| loader.channel_of(&format!("{name}{suffix}"), last + 1)),
        )
    }

    pub(super) fn new([main, deceleration, wheelspin]: [Channel; 3]) -> Self {
        Self {
            main,
            deceleration,
            wheelspin,
            ..Self::default()
        }
    }

    pub(super) fn is_pulling(&self) -> bool {
        matches!(self.state, State::Start | State::Accelerate)
    }

    /// The seconds into the recording of the car gathering speed; 0 if that is not playing.
    pub(super) fn progress(&self) -> f64 {
        self.main.position_of(ACCELERATE).unwrap_or(0.0)
    }

    pub(super) fn update(&mut self, car: &CarState, is_airborne: bool) {
        let progress = self.progress();
        self.pause_ticks = self.pause_ticks.saturating_sub(1);
        self.state = self.next_state(car, is_airborne);
        if self.state == State::Start {
            self.is_on = true;
            self.pause_ticks = ticks_in(RESTART_PAUSE);
        }
        self.idle_ticks = if self.state == State::Idle {
            self.idle_ticks.saturating_add(1)
        } else {
            0
        };
        if self.is_on && self.idle_ticks >= ticks_in(IDLE_BEFORE_OFF) {
            self.is_on = false;
            self.main.request(OFF);
        }
        if self.is_on {
            self.run(car, is_airborne);
        }
        self.decelerate(car, progress);
        self.spin(car);
        let level = if car.is_in_water { UNDER_WATER } else { 0.0 };
        self.main.level = level;
        self.deceleration.level = level;
    }

    fn next_state(&self, car: &CarState, is_airborne: bool) -> State {
        let is_driven = car.has_pedal_down() && !car.is_braking;
        match car.speed {
            ..=0.3 if car.has_pedal_down() => self.state,
            ..1.0 => State::Idle,
            _ if is_driven && self.is_pulling() => State::Accelerate,
            _ if is_driven && !is_airborne && self.pause_ticks == 0 => State::Start,
            _ if is_driven && !is_airborne => self.state,
            ..2.0 => State::Idle,
            _ if self.is_pulling() => State::Release,
            _ => State::Coast,
        }
    }

    /// Picks the sound of the main channel.
    fn run(&mut self, car: &CarState, is_airborne: bool) {
        let sound = match (self.main.playing(), self.state) {
            _ if !car.is_racing => IDLE,
            (Some(FLIGHT), _) if is_airborne => return,
            (Some(FLIGHT), state) => {
                if state == State::Accelerate {
                    self.cue(car.speed);
                }
                FLIGHT_END
            }
            (Some(FLIGHT_END), _) if !is_airborne => return,
            (_, State::Start) => {
                self.cue(car.speed);
                if car.reverse { REVERSE } else { ACCELERATE }
            }
            (_, State::Accelerate) if is_airborne && car.speed > FLIGHT_SPEED => FLIGHT,
            (_, State::Accelerate) => FULL_SPEED,
            (_, State::Release) => {
                self.set_tails(RELEASE_TAIL);
                IDLE
            }
            (_, State::Idle | State::Coast) => IDLE,
        };
        self.main.request(sound);
    }

    /// Makes the next acceleration sound begin at once, at the point in its recording that fits
    /// `speed`.
    fn cue(&mut self, speed: f32) {
        self.set_tails(0.0);
        let [forward, backward] = OFFSETS
            .iter()
            .find(|&&(fastest, _)| speed <= fastest)
            .map_or([0.0; 2], |&(_, offsets)| offsets);
        self.main.set_offset(ACCELERATE, forward);
        self.main.set_offset(REVERSE, backward);
    }

    fn set_tails(&mut self, seconds: f64) {
        for sound in PULLING_SOUNDS {
            self.main.set_tail(sound, seconds);
        }
    }

    fn decelerate(&mut self, car: &CarState, progress: f64) {
        match self.state {
            _ if !car.is_racing || car.speed < 3.0 => self.deceleration.stop(),
            State::Release if car.speed < CRAWL => self.deceleration.request(AT_A_CRAWL),
            State::Release if progress < BURST_LENGTH => self.deceleration.request(AFTER_A_BURST),
            State::Release => self.deceleration.request(AFTER_A_RUN),
            State::Coast => {}
            State::Idle | State::Start | State::Accelerate => self.deceleration.stop(),
        }
    }

    fn spin(&mut self, car: &CarState) {
        let is_slipping = car.rear_slip > SPIN_SLIP
            && car.speed < CRAWL
            && car.has_pedal_down()
            && !car.is_braking;
        self.spin_ticks = if is_slipping {
            self.spin_ticks.saturating_add(1)
        } else {
            0
        };
        let is_spinning = self.spin_ticks >= ticks_in(SPIN_BEFORE_SOUND);
        let is_sounding = matches!(self.wheelspin.playing(), Some(SPIN_UP | SPINNING));
        if is_spinning && !is_sounding {
            // The loop is a queued sound, so it follows when the first has played out.
            self.wheelspin.request(SPIN_UP);
            self.wheelspin.request(SPINNING);
        } else if is_sounding && !is_spinning {
            self.wheelspin.request(SPIN_DOWN);
        }
    }
}
