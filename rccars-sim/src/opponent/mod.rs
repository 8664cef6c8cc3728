//! The computer's cars. Each replays recorded laps until something touches it; then it is a
//! simulated car, which an autopilot drives back to the recording.

mod autopilot;
mod line_up;
mod playhead;
mod variant;

pub use line_up::{Entrant, LineUp};
pub(crate) use variant::LINE_RADIUS;
pub use variant::Variant;

use std::sync::Arc;

use nalgebra::UnitQuaternion;
use rccars_physics::{Car, Input, Role, Steering, Track, Vec3};

use crate::clock::{TICK, TICKS_PER_SECOND};
use crate::math::toward;
use crate::racer::Racer;
use crate::recorded::snapshot_of;
use crate::route::Route;
use crate::rules::Rules;
use autopilot::{Autopilot, Rejoin, aim_frame, nearest_frame};
use playhead::Playhead;

/// A car further than this from its recording jumps there rather than glide, m.
const LONGEST_GLIDE: f32 = 2.0;
const GLIDE_TICKS: u32 = TICKS_PER_SECOND;
/// How fast the front wheels straighten after the finish, rad/s.
const STRAIGHTENING_RATE: f32 = 120_f32.to_radians();

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Opponent {
    #[serde(skip)]
    entrant: Arc<Entrant>,
    playhead: Playhead,
    state: State,
}

#[derive(Clone, Debug, serde::Serialize)]
enum State {
    Replaying(Offsets),
    Knocked(Autopilot),
    Finished,
}

/// How a replaying car's pose differs from its recording. The differences fade out, so that the car
/// never jumps.
#[derive(Clone, Debug, Default, serde::Serialize)]
struct Offsets {
    /// What is left of the gap between the end of one recording and the start of the next.
    seam: Vec3,
    /// The differences in position and rotation at the moment of rejoining. They are gone after
    /// `ticks_left`.
    shift: Vec3,
    turn: UnitQuaternion<f32>,
    ticks_left: u32,
}

/// What happened to an opponent in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) crossed_line: bool,
    pub(crate) rejoined: bool,
}

impl Opponent {
    pub(crate) fn new(entrant: Arc<Entrant>) -> Self {
        Self {
            playhead: Playhead::on_grid(&entrant.variants),
            state: State::Replaying(Offsets::default()),
            entrant,
        }
    }

    /// Puts `car` on the first frame of its recording.
    pub(crate) fn restart(&mut self, car: &mut Car, track: &Track) {
        *self = Self::new(Arc::clone(&self.entrant));
        self.replay(car, track, 0.0);
    }

    /// Puts `car` as far through its recording as `earlier` is through its own.
    pub(crate) fn take_over(&mut self, earlier: &Self, car: &mut Car, track: &Track) {
        let old = &earlier.entrant.variants[earlier.playhead.variant];
        let variant = earlier.playhead.variant % self.entrant.variants.len();
        let new = &self.entrant.variants[variant];
        let clock = earlier.playhead.clock * new.lap_end() / old.lap_end();
        self.playhead = Playhead {
            variant,
            clock: clock.min(new.drive().end_time()),
            ..earlier.playhead
        };
        self.replay(car, track, 0.0);
        if matches!(earlier.state, State::Finished) {
            self.finish(car);
        }
    }

    /// Drives for one tick. `lead` is the distance ahead of the leading player, m, if the rubber
    /// band applies. `is_seen` tells whether a player's camera sees a point.
    pub(crate) fn race(
        &mut self,
        racer: &mut Racer,
        track: &Track,
        lead: Option<f32>,
        rules: &Rules,
        is_seen: impl Fn(Vec3) -> bool,
    ) -> Outcome {
        match self.state {
            State::Replaying(_) => {
                let crossed_line = self.replay(&mut racer.car, track, self.entrant.rate(lead));
                Outcome {
                    crossed_line,
                    rejoined: false,
                }
            }
            State::Knocked(_) => self.recover(racer, track, rules, is_seen),
            State::Finished => {
                let wheel = toward(racer.car.wheel_angle(), 0.0, STRAIGHTENING_RATE * TICK);
                racer.drive(track, &Input::LOCKED.steered(Steering::Angle(wheel)));
                Outcome::default()
            }
        }
    }

    /// Plays the recording for one tick at `rate`, and returns whether the car crossed the line.
    fn replay(&mut self, car: &mut Car, track: &Track, rate: f32) -> bool {
        let State::Replaying(offsets) = &mut self.state else {
            return false;
        };
        let variants = &self.entrant.variants;
        let advance = self
            .playhead
            .run_to(variants, self.playhead.clock + TICK * rate);
        offsets.seam = offsets.seam * (1.0 - TICK) + advance.seam.unwrap_or_default();
        // Without the lower bound the fading offset would become denormal, which is slow to compute
        // with.
        if !(1e-6..LONGEST_GLIDE).contains(&offsets.seam.norm()) {
            offsets.seam = Vec3::zeros();
        }

        let mut snapshot = snapshot_of(&self.playhead.sample(variants), rate);
        snapshot.body.position += offsets.seam;
        if offsets.ticks_left > 0 {
            offsets.ticks_left -= 1;
            let share = offsets.ticks_left as f32 / GLIDE_TICKS as f32;
            snapshot.body.position += offsets.shift * share;
            snapshot.body.rotation = offsets.turn.powf(share) * snapshot.body.rotation;
        }
        car.follow(track, &snapshot, TICK);
        advance.crossed_line
    }

    /// Drives by the autopilot for one tick, and rejoins the recording if possible.
    fn recover(
        &mut self,
        racer: &mut Racer,
        track: &Track,
        rules: &Rules,
        is_seen: impl Fn(Vec3) -> bool,
    ) -> Outcome {
        let State::Knocked(autopilot) = &mut self.state else {
            return Outcome::default();
        };
        let variants = &self.entrant.variants;
        let nearest = nearest_frame(variants, &self.playhead, racer.car.body().position());
        let mut crossed_line = self.playhead.run_to(variants, nearest.time).crossed_line;
        let (aim, aim_time) = aim_frame(variants, &self.playhead);

        let touching = racer.is_jostled || racer.car.body_touches(track);
        let controls = autopilot.drive(racer.car.body(), aim.position.into(), touching);
        let mut input = Input::NONE;
        input.forward = controls.throttle;
        input.back = if controls.reverse { 1.0 } else { 0.0 };
        input.steer = Steering::Angle(controls.wheel.to_radians());
        racer.drive(track, &input);

        let is_free = !racer.car.is_carried() && !racer.car.is_shot();
        let rejoin = autopilot
            .rejoin(racer.car.body(), nearest, aim, rules, is_seen)
            .filter(|_| is_free);
        if rejoin == Some(Rejoin::AtAim) {
            crossed_line |= self.playhead.run_to(variants, aim_time).crossed_line;
        }
        if rejoin.is_some() {
            self.rejoin(racer, track);
        }
        Outcome {
            crossed_line,
            rejoined: rejoin.is_some(),
        }
    }

    fn rejoin(&mut self, racer: &mut Racer, track: &Track) {
        let recorded = snapshot_of(
            &self.playhead.sample(&self.entrant.variants),
            self.entrant.rate(None),
        );
        let body = racer.car.body();
        let mut offsets = Offsets::default();
        let shift = body.position() - recorded.body.position;
        if shift.norm() <= LONGEST_GLIDE {
            offsets.shift = shift;
            offsets.turn = body.rotation() * recorded.body.rotation.inverse();
            offsets.ticks_left = GLIDE_TICKS;
        } else {
            racer.car.follow(track, &recorded, TICK);
            racer.was_moved = true;
        }
        racer.car.set_role(Role::Replaying);
        self.state = State::Replaying(offsets);
    }

    /// Hands the car to the autopilot if something has just knocked it off its recording, and
    /// returns whether it did.
    pub(crate) fn notice_knock(&mut self, car: &Car) -> bool {
        let is_new = matches!(self.state, State::Replaying(_)) && car.role() != Role::Replaying;
        if is_new {
            self.state = State::Knocked(Autopilot::new(car.wheel_angle().to_degrees()));
        }
        is_new
    }

    /// Leaves the recording for good, and rolls to a stop.
    pub(crate) fn finish(&mut self, car: &mut Car) {
        car.knock_off();
        self.state = State::Finished;
    }

    /// Puts the car back on the last checkpoint that it has reached.
    pub(crate) fn put_back(&mut self, racer: &mut Racer, track: &Track, route: &Route) {
        let checkpoint = route.checkpoint_behind(racer.course.piece());
        let is_at_start = checkpoint == 0 && racer.course.laps_done() == 0;
        let at = if is_at_start {
            racer.start
        } else {
            route.placement(checkpoint)
        };
        racer.car.knock_off();
        racer.lift_to(track, at, route.index_of(checkpoint));
        self.playhead
            .rewind_to(&self.entrant.variants, racer.car.body().position());
        if let State::Knocked(autopilot) = &mut self.state {
            *autopilot = Autopilot::new(0.0);
        }
    }
}
