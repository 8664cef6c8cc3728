//! Moving a car against the track for one short step.

use arrayvec::ArrayVec;

use super::CarParams;
use super::chassis::{Chassis, Spheres, TOUCH_MARGIN, material};
use super::forces::Driver;
use super::suspension::{Fit, Fitting};
use crate::body::RigidBody;
use crate::geometry::{Sphere, UP, Vec3, tangential, unit};
use crate::impulse::{Contact, separate};
use crate::track::{Search, Surface};

/// A step is cut at each hit, into at most this many parts. Any time left after them is lost.
const MAX_PARTS: usize = 3;
/// Less time than this, in seconds, is not worth a part.
const MIN_PART: f32 = 1e-4;
/// A part that would tunnel is cut so that spheres move about this many radii ...
const CAUTIOUS_TRAVEL: f32 = 0.9;
/// ... and then halved until none moves more than this many.
const MAX_TRAVEL: f32 = 0.99;
const MAX_HALVINGS: usize = 10;
/// The tries at finding the moment of a hit.
const IMPACT_TRIES: usize = 5;
/// How far between the last free moment and the first blocked one the next try is made.
const SHARE_AFTER_BLOCKED: f32 = 0.2;
const SHARE_AFTER_FREE: f32 = 0.5;
const MAX_CONTACTS: usize = 50;
/// How fast scraping slows the body, in m/s².
const SCRAPE_DECELERATION: f32 = 10.0;
/// The cosine of 145°. A contact whose velocity is further than that from the normal is head-on.
const HEAD_ON: f32 = -0.819_152;
/// A step that leaves more than this share of its time unused got nowhere.
const STUCK_SHARE: f32 = 0.95;
/// The first try at freeing a stuck car raises it by this many metres; each later one by twice as much.
const STUCK_RAISE: f32 = 0.003;
/// If that fails, it is lowered by this many.
const STUCK_DROP: f32 = 0.015;
/// A car that got nowhere in this many steps in a row is wedged.
pub(super) const WEDGED_STEPS: u8 = 5;

/// A collision, for sound and sparks.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// Where it was.
    pub point: Vec3,
    /// What was hit.
    pub surface: Option<Surface>,
    /// The speed into the obstacle before the response, in m/s.
    pub speed: f32,
    /// False for a graze.
    pub is_head_on: bool,
}

impl Impact {
    /// The impact of a point that moves at `velocity` on an obstacle that faces along `normal`.
    pub(super) fn new(point: Vec3, velocity: Vec3, normal: Vec3, surface: Option<Surface>) -> Self {
        let opening = velocity.dot(&normal);
        Self {
            point,
            surface,
            speed: opening.abs(),
            is_head_on: opening < HEAD_ON * velocity.norm(),
        }
    }

    /// Whether this is the one to hear: head-on beats grazing, and then the faster wins.
    pub fn outranks(&self, other: &Self) -> bool {
        (self.is_head_on, self.speed) > (other.is_head_on, other.speed)
    }
}

/// Which of a car's spheres, by number, are in a set.
#[derive(Clone, Copy)]
struct SphereSet(u16);

impl SphereSet {
    fn any(self, spheres: &Spheres, test: impl Fn(usize, &Sphere) -> bool) -> bool {
        spheres
            .iter()
            .enumerate()
            .any(|(index, sphere)| self.0 & (1 << index) != 0 && test(index, sphere))
    }
}

/// A car on its way through one step.
pub(super) struct Motion<'a> {
    pub(super) chassis: &'a mut Chassis,
    pub(super) params: &'a CarParams,
    pub(super) search: Search<'a>,
    /// `None` while the car settles.
    pub(super) driver: Option<&'a Driver>,
    /// The strongest so far.
    pub(super) impact: &'a mut Option<Impact>,
}

/// Where an Euler step would take the car.
struct Trial {
    time: f32,
    body: RigidBody,
    spheres: Spheres,
    /// Whether the track reaches into a body sphere there.
    hull_inside: bool,
}

impl Motion<'_> {
    pub(super) fn run(&mut self, step: f32) {
        let mut rest = step;
        for _ in 0..MAX_PARTS {
            if rest > MIN_PART {
                rest -= self.part(rest);
            }
        }
        if rest > MIN_PART && rest > STUCK_SHARE * step {
            self.work_loose();
        } else {
            self.chassis.stuck_steps = 0;
        }
    }

    /// Moves for up to `time` seconds, or to the first hit, and says for how long.
    fn part(&mut self, time: f32) -> f32 {
        self.chassis.body.limit(&self.params.limits);
        self.chassis.find_contacts(self.search);
        if let Some(driver) = self.driver {
            self.chassis.choose_gear(self.params, driver);
        }
        let spheres = self.chassis.spheres(&self.chassis.body);
        let trial = self.advance(self.chassis, &spheres, time);
        let start_body = std::mem::replace(&mut self.chassis.body, trial.body);
        let start_springs = self.chassis.spring_states();

        // Spheres that began inside cannot hit, or the car would never get out. Few parts need to know.
        let mut known = None;
        let search = self.search;
        let wheels = self.chassis.wheels.len();
        let mut solid = |chassis: &Chassis| {
            *known.get_or_insert_with(|| clear_spheres(chassis, search, &spheres))
        };
        let mut hit = trial.hull_inside
            && solid(self.chassis).any(&trial.spheres, |index, sphere| {
                index >= wheels && self.chassis.is_inside(search, index, sphere)
            });
        let mut is_cramped = false;
        if !hit {
            let fit = self.fit(trial.time, false);
            is_cramped = fit.is_cramped;
            hit = fit.is_blocked
                && solid(self.chassis).any(&self.chassis.spheres(&trial.body), |index, sphere| {
                    index < wheels && self.chassis.is_inside(search, index, sphere)
                });
        }
        if !hit {
            self.chassis.springs_on = !is_cramped;
            return trial.time;
        }

        // The fit may have moved some wheels to suit a place that the car does not reach.
        let mut start = self.chassis.clone();
        start.body = start_body;
        for (index, &[length, change]) in start_springs[..wheels].iter().enumerate() {
            start.wheels[index].length = length;
            start.wheels[index].length_change = change;
            self.chassis.wheels[index].length = length;
        }
        let (time, body) = self.find_impact(&start, &spheres, solid(&start), trial.time);
        self.chassis.body = body;
        self.chassis.springs_on = false;
        self.chassis.since_contact = 0.0;
        self.respond(time);
        self.fit(time, true);
        time
    }

    fn fit(&mut self, time: f32, after_hit: bool) -> Fit {
        let fitting = Fitting {
            time,
            after_hit,
            is_settling: self.driver.is_none(),
        };
        self.chassis
            .fit_springs(self.search, &self.params.springs, fitting)
    }

    fn euler(&self, start: &Chassis, time: f32) -> RigidBody {
        let load = match self.driver {
            Some(driver) => start.load(self.params, driver, time),
            None => start.settling_load(self.params, time),
        };
        start.body.advanced(load.force, load.torque, time)
    }

    fn trial(&self, start: &Chassis, body: RigidBody, time: f32) -> Trial {
        let spheres = start.spheres(&body);
        let hull_inside = self.search.is_within(&spheres[start.wheels.len()..], 0.0);
        Trial {
            time,
            body,
            spheres,
            hull_inside,
        }
    }

    /// The longest move, up to `time`, in which no sphere's centre passes through the track.
    fn advance(&self, start: &Chassis, spheres: &Spheres, time: f32) -> Trial {
        let whole = self.trial(start, self.euler(start, time), time);
        if !self.tunnels(start, spheres, &whole) {
            return whole;
        }
        let cautious = |sphere: &Sphere| {
            CAUTIOUS_TRAVEL * sphere.radius / start.body.point_velocity(sphere.centre).norm()
        };
        let mut time = spheres.iter().map(cautious).fold(time, f32::min);
        for _ in 0..MAX_HALVINGS {
            let trial = self.trial(start, self.euler(start, time), time);
            let is_short = (spheres.iter().zip(&trial.spheres))
                .all(|(from, to)| (to.centre - from.centre).norm() <= MAX_TRAVEL * from.radius);
            // Even a short move takes a sphere through if it is deep inside already.
            if is_short && !self.tunnels(start, spheres, &trial) {
                return trial;
            }
            time *= 0.5;
        }
        self.trial(start, start.body, 0.0)
    }

    fn tunnels(&self, start: &Chassis, spheres: &Spheres, trial: &Trial) -> bool {
        spheres
            .iter()
            .zip(&trial.spheres)
            .enumerate()
            .any(|(index, (from, to))| {
                // A path cannot meet a face if it is shorter than the room known around one of its ends.
                let room = match start.wheels.get(index) {
                    Some(wheel) => wheel
                        .contact
                        .map_or(wheel.radius, |contact| contact.distance),
                    None if trial.hull_inside => 0.0,
                    None => to.radius,
                } * MAX_TRAVEL;
                (to.centre - from.centre).norm_squared() >= room * room
                    && self.search.crosses(from.centre, to.centre)
            })
    }

    /// A moment before `limit` at which the `solid` spheres are still clear, and the car then.
    fn find_impact(
        &self,
        start: &Chassis,
        spheres: &Spheres,
        solid: SphereSet,
        limit: f32,
    ) -> (f32, RigidBody) {
        let mut free = (0.0, start.body);
        let mut blocked = limit;
        let mut share = SHARE_AFTER_BLOCKED;
        for _ in 0..IMPACT_TRIES {
            let time = free.0 + share * (blocked - free.0);
            let trial = self.trial(start, self.euler(start, time), time);
            let is_inside = solid.any(&trial.spheres, |index, sphere| {
                (trial.hull_inside || index < start.wheels.len())
                    && start.is_inside(self.search, index, sphere)
            });
            if is_inside || self.tunnels(start, spheres, &trial) {
                blocked = time;
                share = SHARE_AFTER_BLOCKED;
                continue;
            }
            free = (time, trial.body);
            share = SHARE_AFTER_FREE;
            if solid.any(&trial.spheres, |_, sphere| {
                self.search
                    .overlaps(sphere.centre, sphere.radius + TOUCH_MARGIN)
            }) {
                break;
            }
        }
        free
    }

    /// Scrapes for `time` seconds and stops every touching sphere from going further in.
    fn respond(&mut self, time: f32) {
        let spheres = self.chassis.spheres(&self.chassis.body);
        let body = &mut self.chassis.body;
        let mut contacts = ArrayVec::<Contact, MAX_CONTACTS>::new();
        let mut scrape = None;
        for (index, sphere) in spheres.iter().enumerate() {
            let touches = self
                .search
                .near(sphere.centre, sphere.radius + TOUCH_MARGIN);
            for touch in touches.iter().take(contacts.remaining_capacity()) {
                let point = sphere.centre - touch.normal * sphere.radius;
                let velocity = body.point_velocity(point);
                contacts.push(Contact {
                    point,
                    normal: touch.normal,
                });
                let impact = Impact::new(point, velocity, touch.normal, None);
                if velocity.dot(&touch.normal) < 0.0
                    && self
                        .impact
                        .is_none_or(|strongest| impact.outranks(&strongest))
                {
                    *self.impact = Some(Impact {
                        surface: material(self.search, touch),
                        ..impact
                    });
                }
                let slide = tangential(velocity, touch.normal);
                if scrape.is_none() && index >= self.chassis.wheels.len() && unit(slide).is_some() {
                    scrape = Some((-slide.cap_magnitude(SCRAPE_DECELERATION * time), point));
                }
            }
        }
        if let Some((impulse, point)) = scrape {
            body.apply_impulse(impulse, point);
        }
        separate(body, &contacts);
    }

    /// Shifts a car that got nowhere up or down a little.
    fn work_loose(&mut self) {
        let raise = STUCK_RAISE * f32::from(1_u8 << self.chassis.stuck_steps);
        self.chassis.stuck_steps = (self.chassis.stuck_steps + 1).min(WEDGED_STEPS);
        for shift in [raise, -STUCK_DROP] {
            let mut body = self.chassis.body;
            body.set_position(body.position() + UP * shift);
            if self.chassis.try_move(self.search, body) {
                break;
            }
        }
    }
}

/// The spheres that the track does not reach into.
fn clear_spheres(chassis: &Chassis, search: Search<'_>, spheres: &Spheres) -> SphereSet {
    let clear = spheres
        .iter()
        .enumerate()
        .filter(|(index, sphere)| !chassis.is_inside(search, *index, sphere));
    SphereSet(clear.fold(0, |set, (index, _)| set | 1 << index))
}
