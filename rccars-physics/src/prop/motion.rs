//! Moving a prop up to its next contact with the track.

use arrayvec::ArrayVec;

use super::{MAX_SPHERES, Prop, contact};
use crate::body::{GRAVITY, RigidBody};
use crate::geometry::{UP, Vec3, limited};
use crate::impulse::Contact;
use crate::simd::Region;
use crate::track::{MAX_TOUCHES, Track};

/// A step is cut at its first contacts, into at most this many parts. The rest is dropped.
const MAX_PARTS: usize = 4;
/// Time left that is not worth another part, in seconds.
const MIN_TIME: f32 = 1e-5;
const BISECTIONS: usize = 5;
const MAX_SHORTENINGS: usize = 10;
/// Attempts at moving a prop that starts inside the track out of it.
const MAX_NUDGES: usize = 8;
/// A sphere this near to the track, in metres, is in contact with it.
pub(super) const CONTACT_GAP: f32 = 0.001;
/// A sphere this near to the track, in metres, counts as touching it.
pub(super) const TOUCH_GAP: f32 = 0.01;
/// A sphere that moves less than this share of its radius cannot pass through a face.
const SAFE_TRAVEL: f32 = 0.99;
/// The share of its spin that a prop keeps when it can neither move nor bounce.
const STALLED_SPIN: f32 = 0.5;
/// There is no drag below this speed, in m/s.
const DRAG_THRESHOLD: f32 = 0.01;
/// In N per second of the part's length, as the original has it.
const CONSTANT_DRAG: f32 = 0.1;
/// In N per (m/s)².
const AIR_DRAG: f32 = 0.003;
/// The most rolling resistance, in N·m per second of the part's length.
const MAX_ROLLING_TORQUE: f32 = 100.0;

impl Prop {
    /// Moves the prop for `dt` seconds, bouncing it off the track on the way.
    pub(super) fn travel(&mut self, track: &Track, wind: Vec3, dt: f32) {
        let reach = self.params.reach + TOUCH_GAP + self.body.speed() * dt;
        let region = Region::around(self.body.position(), reach);
        track.remember(&region, self.body.velocity(), &mut self.nearby);
        if self.gap < 0.0 {
            self.nudge_clear(track);
        }
        let mut left = dt;
        for _ in 0..MAX_PARTS {
            self.body.limit(&self.params.limits);
            left -= self.move_to_contact(track, wind, left);
            if left < MIN_TIME {
                break;
            }
        }
    }

    /// The narrowest gap between the spheres of `body` and the track: negative when one is inside,
    /// infinite when none touches.
    pub(super) fn gap_of(&self, body: &RigidBody, track: &Track) -> f32 {
        let search = track.search(&self.nearby);
        let gaps = self.spheres_of(body).filter_map(|sphere| {
            let distance = search.distance(sphere.centre, sphere.radius + TOUCH_GAP)?;
            Some(distance - sphere.radius)
        });
        gaps.fold(f32::INFINITY, f32::min)
    }

    /// Moves for at most `time` seconds and returns the time taken.
    fn move_to_contact(&mut self, track: &Track, wind: Vec3, time: f32) -> f32 {
        let Some((end, time)) = self.longest_safe_move(track, wind, time) else {
            self.body.stop();
            return time;
        };
        let gap = self.gap_of(&end, track);
        // A prop that is wedged may move as long as it goes no deeper.
        let floor = self.gap.min(0.0);
        if gap >= floor {
            self.body = end;
            self.gap = gap;
            return time;
        }

        let mut free = 0.0;
        let mut blocked = time;
        let mut reached = (self.body, self.gap);
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (free + blocked);
            let body = self.integrated(wind, middle);
            let gap = self.gap_of(&body, track);
            if gap < floor {
                blocked = middle;
                continue;
            }
            free = middle;
            reached = (body, gap);
            if gap <= CONTACT_GAP {
                break;
            }
        }
        (self.body, self.gap) = reached;
        if !self.bounce(track, CONTACT_GAP, free) {
            // What stopped a fast prop may lie as far off as it moves in the interval left.
            let uncertainty = self.body.speed() * (blocked - free);
            let reach = if free == 0.0 {
                TOUCH_GAP.max(uncertainty)
            } else {
                TOUCH_GAP
            };
            if !self.bounce(track, reach, free) && free == 0.0 {
                // It spins too fast for the bisection to see what is in the way, and would hang.
                self.body
                    .set_angular_momentum(self.body.angular_momentum() * STALLED_SPIN);
            }
        }
        free
    }

    /// The body after `time`, or after less if a sphere would pass through a face, with that time.
    fn longest_safe_move(
        &self,
        track: &Track,
        wind: Vec3,
        mut time: f32,
    ) -> Option<(RigidBody, f32)> {
        let mut end = self.integrated(wind, time);
        let crosses = |end: &RigidBody| {
            self.spheres_of(&self.body)
                .zip(self.spheres_of(end))
                .any(|(from, to)| {
                    let clearance = SAFE_TRAVEL * from.radius + self.gap.min(0.0);
                    (to.centre - from.centre).norm() > clearance
                        && track.crosses(from.centre, to.centre)
                })
        };
        if !crosses(&end) {
            return Some((end, time));
        }
        for _ in 0..MAX_SHORTENINGS {
            time *= (0.9 / self.travel_in_radii(&end)).min(0.5);
            end = self.integrated(wind, time);
            if self.travel_in_radii(&end) <= SAFE_TRAVEL && !crosses(&end) {
                return Some((end, time));
            }
        }
        None
    }

    /// The farthest that a sphere moves on the way to `end`, measured in its own radius.
    fn travel_in_radii(&self, end: &RigidBody) -> f32 {
        let moves = self.spheres_of(&self.body).zip(self.spheres_of(end));
        moves
            .map(|(from, to)| (to.centre - from.centre).norm() / from.radius)
            .fold(0.0, f32::max)
    }

    /// The body after `time` seconds of free flight, by the midpoint rule.
    fn integrated(&self, wind: Vec3, time: f32) -> RigidBody {
        let steady = (wind - UP * GRAVITY) * self.params.mass;
        let loads = |body: &RigidBody| {
            let speed = body.speed();
            let mut force = steady;
            if speed > DRAG_THRESHOLD {
                force -=
                    body.velocity() * ((CONSTANT_DRAG * time + AIR_DRAG * speed * speed) / speed);
            }
            let most = if self.is_touching() {
                MAX_ROLLING_TORQUE * time
            } else {
                0.0
            };
            (
                force,
                body.angular_momentum()
                    .map(|momentum| -limited(momentum, most)),
            )
        };
        let (force, torque) = loads(&self.body);
        let middle = self.body.advanced(force, torque, 0.5 * time);
        let (force, torque) = loads(&middle);
        let mut end = self.body.advanced_like(&middle, force, torque, time);
        // A long prop that tumbles fast gains spin from the rule's error, though no torque adds any.
        let energy = |body: &RigidBody| body.angular_momentum().dot(&body.angular_velocity());
        let before = energy(&self.body);
        let after = energy(&end);
        if after > before {
            end.set_angular_momentum(end.angular_momentum() * (before / after).max(0.0).sqrt());
        }
        end
    }

    /// Answers the contacts within `reach` metres, and says whether any needed an impulse.
    fn bounce(&mut self, track: &Track, reach: f32, time: f32) -> bool {
        let mut contacts = ArrayVec::<Contact, { MAX_SPHERES * MAX_TOUCHES }>::new();
        for sphere in self.spheres_of(&self.body) {
            for touch in track
                .search(&self.nearby)
                .near(sphere.centre, sphere.radius + reach)
            {
                contacts.push(Contact {
                    point: sphere.centre - touch.normal * sphere.radius,
                    normal: touch.normal,
                });
            }
        }
        contact::respond(&mut self.body, &contacts, &self.params, time)
    }

    /// Moves a prop that was placed inside the track out of it, by the shortest way.
    fn nudge_clear(&mut self, track: &Track) {
        let mut body = self.body;
        for _ in 0..MAX_NUDGES {
            let way_out = self.spheres_of(&body).find_map(|sphere| {
                let touch = track.nearest(sphere.centre, sphere.radius)?;
                Some(touch.normal * (sphere.radius - touch.distance + 0.5 * CONTACT_GAP))
            });
            let Some(way_out) = way_out else {
                self.body = body;
                self.gap = self.gap_of(&body, track);
                return;
            };
            body.set_position(body.position() + way_out);
        }
    }
}
