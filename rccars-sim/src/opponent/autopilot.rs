//! Driving a knocked-off car back to its recording.

use rccars_formats::recording::Frame;
use rccars_physics::{RigidBody, Vec3};

use super::Variant;
use super::playhead::Playhead;
use crate::clock::{TICK, TICKS_PER_SECOND};
use crate::math::{flat_distance, toward, turn_between};
use crate::recorded::position;
use crate::rules::Rules;

/// The nearest frame is sought this far along the recording, m.
const SEARCH_REACH: f32 = 6.0;
/// The car aims at the first frame this far from the nearest, m.
const AIM_REACH: f32 = 2.7;
/// Neither search looks at more frames than this, which matters in a recording that stands still.
const MOST_FRAMES_SEARCHED: usize = 2000;
/// How fast the front wheels turn, degrees a second.
const WHEEL_RATE: f32 = 90.0;
/// For its first second a knocked car swerves by at least this many degrees.
const SWERVE: f32 = 30.0;
/// A slower car counts as stuck, m/s.
const STUCK_SPEED: f32 = 2.0 / 3.6;
/// While backing up the wheels go to this angle at this rate, in degrees and degrees a second.
const BACKING_WHEEL: f32 = 5.0;
const BACKING_WHEEL_RATE: f32 = 30.0;
/// A car rejoins its recording within this distance of a frame, m, if its direction as seen from
/// above is within this angle of the frame's, radians.
const REJOIN_DISTANCE: f32 = 0.1;
const REJOIN_ANGLE: f32 = 10_f32.to_radians();

const HALF_SECOND: u32 = TICKS_PER_SECOND / 2;
const STUCK_TICKS: u32 = 2 * TICKS_PER_SECOND;
const BACKING_TICKS: u32 = 3 * HALF_SECOND;
const EARLIEST_REJOIN: u32 = 2 * TICKS_PER_SECOND;
const EARLIEST_UNSEEN_REJOIN: u32 = 5 * TICKS_PER_SECOND;

/// What the autopilot asks of its car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Controls {
    pub(super) throttle: f32,
    pub(super) reverse: bool,
    /// Degrees, positive to the left.
    pub(super) wheel: f32,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Autopilot {
    /// The ticks since the knock, or since the car was last put back on the track.
    ticks: u32,
    wheel: f32,
    stuck_ticks: u32,
    ticks_since_touch: u32,
    /// The ticks for which the car has been reversing, if it is.
    backing: Option<u32>,
}

impl Autopilot {
    /// Takes over a car whose front wheels are at `wheel` degrees.
    pub(super) fn new(wheel: f32) -> Self {
        Self {
            ticks: 0,
            wheel,
            stuck_ticks: 0,
            ticks_since_touch: u32::MAX,
            backing: None,
        }
    }

    /// Drives towards `aim` for one tick. `touching` tells whether the car's body touches anything.
    pub(super) fn drive(&mut self, body: &RigidBody, aim: Vec3, touching: bool) -> Controls {
        self.ticks += 1;
        self.detect_stall(body.speed(), touching);
        if let Some(ticks) = self.backing {
            if ticks >= HALF_SECOND {
                self.wheel = toward(self.wheel, BACKING_WHEEL, BACKING_WHEEL_RATE * TICK);
            }
            return Controls {
                throttle: 0.0,
                reverse: true,
                wheel: self.wheel,
            };
        }

        let to_aim = aim - body.position();
        let angle = turn_between(body.forward(), to_aim).to_degrees();
        let (throttle, mut wheel) = pursue(to_aim.norm(), angle, body.speed());
        if self.ticks < TICKS_PER_SECOND {
            wheel = if wheel < 0.0 {
                wheel.min(-SWERVE)
            } else {
                wheel.max(SWERVE)
            };
        }
        self.wheel = toward(self.wheel, wheel, WHEEL_RATE * TICK);
        Controls {
            throttle,
            reverse: false,
            wheel: self.wheel,
        }
    }

    fn detect_stall(&mut self, speed: f32, touching: bool) {
        self.ticks_since_touch = if touching {
            0
        } else {
            self.ticks_since_touch.saturating_add(1)
        };
        self.backing = self
            .backing
            .map(|ticks| ticks + 1)
            .filter(|&ticks| ticks < BACKING_TICKS);
        let stalled = self.backing.is_none() && (touching || speed < STUCK_SPEED);
        self.stuck_ticks = if stalled { self.stuck_ticks + 1 } else { 0 };
        let patience = if self.ticks_since_touch < HALF_SECOND {
            HALF_SECOND
        } else {
            STUCK_TICKS
        };
        if self.stuck_ticks > patience {
            self.backing = Some(0);
        }
    }

    /// Where the car may go back on its recording now, if anywhere.
    pub(super) fn rejoin(
        &self,
        body: &RigidBody,
        nearest: &Frame,
        aim: &Frame,
        rules: &Rules,
        is_seen: impl Fn(Vec3) -> bool,
    ) -> Option<Rejoin> {
        if self.backing.is_some() || self.ticks <= EARLIEST_REJOIN {
            return None;
        }
        let is_at = |frame| flat_distance(body.position(), position(frame)) <= REJOIN_DISTANCE;
        let is_unseen = || !is_seen(body.position()) && !is_seen(position(nearest));
        let recorded = Vec3::from(nearest.velocity);
        let angle = if rules.has_early_opponents {
            body.velocity().angle(&recorded)
        } else {
            turn_between(body.velocity(), recorded).abs()
        };
        if is_at(nearest) && angle <= REJOIN_ANGLE {
            Some(Rejoin::AtNearest)
        } else if is_at(aim) {
            Some(Rejoin::AtAim)
        } else {
            (self.ticks > EARLIEST_UNSEEN_REJOIN && is_unseen()).then_some(Rejoin::AtNearest)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rejoin {
    AtNearest,
    AtAim,
}

/// The throttle and wheel angle for a point `distance` away and `angle` degrees to the left.
fn pursue(distance: f32, angle: f32, speed: f32) -> (f32, f32) {
    // The car aims at 4 m/s within a metre of the point and at 10 m/s from 10 m. In a turn it slows to half of that.
    let straight_speed = (4.0 + (distance - 1.0) * 2.0 / 3.0).clamp(4.0, 10.0);
    let wanted_speed = straight_speed * (1.0 - angle.abs() / 40.0).max(0.5);
    let throttle = (2.0 - 2.0 * speed / wanted_speed).clamp(0.0, 1.0);
    // The wheels stay straight within half a degree of the point, and reach their 35° lock at 30°.
    let wheel = ((angle.abs() - 0.5) * 35.0 / 29.5).clamp(0.0, 35.0);
    (throttle, wheel.copysign(angle))
}

/// The frame from the playhead on that is nearest to `point`.
pub(super) fn nearest_frame<'a>(
    variants: &'a [Variant],
    playhead: &Playhead,
    point: Vec3,
) -> &'a Frame {
    let variant = &variants[playhead.variant];
    let ahead = &variant.drive().frames[variant.frame_at(playhead.clock)..];
    let in_reach = |frame: &&Frame| (position(frame) - position(&ahead[0])).norm() <= SEARCH_REACH;
    let candidates = ahead.iter().take(MOST_FRAMES_SEARCHED).take_while(in_reach);
    let gaps = candidates.map(|frame| (flat_distance(position(frame), point), frame));
    // Of equally near frames the latest wins, so that a recorded wait is not driven again.
    let nearest = gaps.reduce(|best, next| if next.0 <= best.0 { next } else { best });
    nearest.map_or(&ahead[0], |(_, frame)| frame)
}

/// The frame to steer at, and its time counted on from the playhead's variant.
pub(super) fn aim_frame<'a>(variants: &'a [Variant], playhead: &Playhead) -> (&'a Frame, f32) {
    let variant = &variants[playhead.variant];
    let ahead = &variant.drive().frames[variant.frame_at(playhead.clock)..];
    let next_lap = variants[(playhead.variant + 1) % variants.len()].lap();
    let lap_offset = variant.drive().end_time() - next_lap[0].time;
    let frames = (ahead.iter().map(|frame| (frame, frame.time))).chain(
        next_lap
            .iter()
            .map(|frame| (frame, frame.time + lap_offset)),
    );
    let mut aim = (&ahead[0], ahead[0].time);
    for later in frames.take(MOST_FRAMES_SEARCHED) {
        aim = later;
        if (position(aim.0) - position(&ahead[0])).norm() > AIM_REACH {
            break;
        }
    }
    aim
}

#[cfg(test)]
mod tests {
    use nalgebra::UnitQuaternion;
    use rccars_physics::BodyState;

    use super::*;
    use crate::fixture::{circle_point, circle_variant};

    fn standing() -> RigidBody {
        RigidBody::immovable(BodyState::at_rest(
            Vec3::zeros(),
            UnitQuaternion::identity(),
        ))
    }

    #[test]
    fn throttle_and_wheel_follow_distance_and_angle() {
        let (throttle, wheel) = pursue(4.0, 10.0, 3.0);
        assert!((throttle - 0.667).abs() < 1e-3);
        assert!((wheel - 11.27).abs() < 0.01);
        assert_eq!(pursue(12.0, -40.0, 3.75), (0.5, -35.0));
    }

    #[test]
    fn a_knocked_car_swerves_left_for_a_second_even_when_on_course() {
        let mut autopilot = Autopilot::new(0.0);
        let wheels: Vec<f32> = (0..90)
            .map(|_| autopilot.drive(&standing(), Vec3::z(), false).wheel)
            .collect();
        assert_eq!(
            [wheels[9], wheels[50], wheels[89]].map(f32::round),
            [15.0, 30.0, 0.0]
        );
    }

    #[test]
    fn a_stalled_car_backs_up_after_two_seconds_or_half_of_one_against_a_wall() {
        for (touching, first) in [(false, 120), (true, 30)] {
            let mut autopilot = Autopilot::new(0.0);
            let backing = (0..first + 100)
                .filter(|_| autopilot.drive(&standing(), Vec3::z(), touching).reverse);
            assert_eq!(
                backing.collect::<Vec<_>>(),
                (first..first + 90).collect::<Vec<_>>()
            );
        }
    }

    #[test]
    fn a_rejoining_cars_direction_is_judged_from_above() {
        let autopilot = Autopilot {
            ticks: EARLIEST_REJOIN + 1,
            ..Autopilot::new(0.0)
        };
        let nearest = Frame {
            velocity: [0.0, 0.0, 5.0],
            ..Frame::default()
        };
        let aim = Frame {
            position: [0.0, 0.0, 3.0],
            ..nearest
        };
        let rejoins = |velocity: [f32; 3]| {
            let mut body = standing();
            body.set_velocity(velocity.into());
            autopilot
                .rejoin(&body, &nearest, &aim, &Rules::RETAIL, |_| true)
                .is_some()
        };
        assert_eq!(
            [[0.0, 3.0, 5.0], [0.85, 0.0, 5.0], [0.9, 0.0, 5.0]].map(rejoins),
            [true, true, false]
        );
    }

    #[test]
    fn the_nearest_frame_never_goes_back_and_the_aim_reaches_into_the_next_lap() {
        let variants = [circle_variant(5.0, 5.0)];
        let mut playhead = Playhead::on_grid(&variants);
        playhead.clock = 3.0;
        let nearest = |metres| nearest_frame(&variants, &playhead, circle_point(metres)).time;
        for (metres, time) in [(0.0, 3.0), (12.0, 3.4), (30.0, 4.2)] {
            assert!(
                (nearest(metres) - time).abs() < 0.06,
                "{metres} m: {}",
                nearest(metres)
            );
        }
        playhead.clock = variants[0].drive().end_time() - 0.1;
        let (_, time) = aim_frame(&variants, &playhead);
        assert!((time - playhead.clock - 2.7 / 5.0).abs() < 0.11);
    }
}
