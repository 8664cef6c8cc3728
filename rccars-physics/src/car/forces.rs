//! Gravity, drag, springs and engine. The car weighs 1 kg, so a force is also an acceleration.

use super::chassis::{CORNER_WHEELS, Chassis};
use super::{CarParams, Input, Tuning, Wheel, tyres};
use crate::body::{GRAVITY, RigidBody};
use crate::geometry::{KMH, UP, Vec3, limited, tangential, unit};
use crate::track::Surface;

/// Below this speed, in m/s, drag has no direction.
const MIN_DRAG_SPEED: f32 = 1e-4;
/// The share of a wheel's radius by which a spring shortens before it pushes.
pub(super) const SPRING_SLACK: f32 = 0.02;
/// A trial no longer than this, in seconds, has no damping.
const MIN_DAMPED_TIME: f32 = 0.001;
/// The pedal against the gear brakes above this speed, in m/s, and changes gear below it.
const GEAR_CHANGE_SPEED: f32 = 2.0;
pub(super) const BOOST_ACCELERATION_FACTOR: f32 = 1.2;
/// In m/s², without and with boost.
const REVERSE_ACCELERATION: [f32; 2] = [4.0, 6.0];
/// Reverse fades out over `REVERSE_FADE` m/s below `REVERSE_TOP_SPEED`.
const REVERSE_TOP_SPEED: f32 = 3.3333;
const REVERSE_FADE: f32 = 0.5;
/// The most acceleration that a rear grip of 1 allows, in m/s².
pub(super) const TRACTION: f32 = 20.0;
/// Less acceleration than this, in m/s², is none.
pub(super) const MIN_ACCELERATION: f32 = 0.001;
/// The cosine of 46°, the steepest ground that a wheel drives on.
const STEEPEST_DRIVE: f32 = 0.694_658_4;
/// The sine of 10°, the slope from which the climb curve counts.
const CLIMB_START: f32 = 0.173_648_18;
/// Water drag starts and is full at these depths, in wheel radii.
const WADING_DEPTHS: [f32; 2] = [0.3, 0.9];
/// With the wheels within this angle of straight, rotation dies away.
const STRAIGHT: f32 = 0.2_f32.to_radians();

/// A force at the centre of mass and a torque about it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Load {
    pub(super) force: Vec3,
    pub(super) torque: Vec3,
}

impl Load {
    /// Adds `force`, acting `lever` away from the centre of mass.
    #[inline]
    pub(super) fn add(&mut self, force: Vec3, lever: Vec3) {
        self.force += force;
        self.torque += lever.cross(&force);
    }
}

/// The controls as the wheels feel them during one frame.
#[derive(Debug, Clone, Copy)]
pub(super) struct Driver {
    pub(super) input: Input,
    pub(super) tuning: Tuning,
    pub(super) is_boosting: bool,
    pub(super) wheel_angle: f32,
    /// The sine and cosine of `wheel_angle`.
    pub(super) wheel_direction: (f32, f32),
}

impl Driver {
    /// The direction in which the front wheels roll.
    pub(super) fn front_heading(&self, body: &RigidBody) -> Vec3 {
        let (sin, cos) = self.wheel_direction;
        body.forward() * cos + body.left() * sin
    }
}

impl Chassis {
    fn has_traction(&self) -> bool {
        self.wheels
            .iter()
            .take(CORNER_WHEELS)
            .any(|wheel| wheel.contact.is_some())
    }

    /// Decides between driving, braking and drifting.
    pub(super) fn choose_gear(&mut self, params: &CarParams, driver: &Driver) {
        let input = &driver.input;
        self.is_braking = input.lock;
        self.is_drifting = false;
        if !self.has_traction() {
            return;
        }
        let against_gear = if self.in_reverse {
            input.forward
        } else {
            input.back
        };
        if !input.lock && against_gear > 0.0 {
            if self.body.speed() <= GEAR_CHANGE_SPEED {
                self.in_reverse = !self.in_reverse;
            } else {
                self.is_braking = true;
            }
        }
        self.is_drifting = input.back > 0.0 && driver.wheel_angle.abs() > params.tyres.drift_angle;
    }

    /// What acts on a car that is settling: it sinks without sliding or turning.
    pub(super) fn settling_load(&self, params: &CarParams, time: f32) -> Load {
        let Load { force, torque } = self.spring_load(params, time);
        Load {
            force: UP * (force.y - GRAVITY),
            torque: Vec3::new(torque.x, 0.0, torque.z),
        }
    }

    /// What acts on the car during a trial of `time` seconds.
    pub(super) fn load(&self, params: &CarParams, driver: &Driver, time: f32) -> Load {
        let body = &self.body;
        let speed = self.body.speed();
        let mut load = self.spring_load(params, time);
        let support = load.force;
        load.force.y -= GRAVITY;
        let mut resistance = 0.0;
        if speed > MIN_DRAG_SPEED {
            resistance = params.tyres.air_drag * speed * speed + params.tyres.bearing_drag;
            load.force -= body.velocity() * (resistance / speed);
        }
        if !self.has_traction() {
            return load;
        }

        let drift_share = if self.is_drifting {
            params.tyres.drift_grip
        } else {
            1.0
        };
        let grip = [
            params.tyres.front_grip,
            params.tyres.rear_grip * drift_share,
        ]
        .map(|grip| grip * driver.tuning.grip);
        if !self.is_braking {
            let (acceleration, climb) = self.engine(params, driver, resistance);
            self.drive(
                &mut load,
                limited(
                    acceleration,
                    (TRACTION * grip[1]).max(params.engine.least_traction * drift_share),
                ),
                climb,
                support,
            );
        }
        for wheel in &self.wheels {
            let Some(contact) = &wheel.contact else {
                continue;
            };
            let drag = ground_drag(params, wheel, contact.surface);
            if drag > 0.0
                && let Some(direction) = unit(body.point_velocity(contact.point))
            {
                load.add(
                    direction * (-drag * speed * speed),
                    contact.point - body.position(),
                );
            }
        }
        tyres::grip(self, driver, grip, time, &mut load);
        if driver.wheel_angle.abs() < STRAIGHT {
            load.torque -= body.angular_momentum();
        }
        load
    }

    fn spring_load(&self, params: &CarParams, time: f32) -> Load {
        if !self.springs_on {
            return Load::default();
        }
        let springs = &params.springs;
        let stiffness = params.spring_stiffness();
        let damping = if time > MIN_DAMPED_TIME {
            springs.damping / time
        } else {
            0.0
        };
        let mut force = Vec3::zeros();
        let mut pitch = 0.0;
        let mut roll = 0.0;
        for wheel in &self.wheels {
            let compression = springs.length - wheel.length - SPRING_SLACK * wheel.radius;
            if let Some(contact) = &wheel.contact
                && compression >= 0.0
            {
                // The damper may outweigh the spring and pull the car down.
                let push = stiffness * compression - damping * wheel.length_change;
                force += contact.normal * (push * self.body.up().dot(&contact.normal));
                pitch -= wheel.top.z * push;
                roll += wheel.top.x * push;
            }
        }
        let torque = self.body.left() * (pitch * springs.pitch_factor)
            + self.body.forward() * (roll * springs.roll_factor);
        Load { force, torque }
    }

    /// The engine's acceleration and its help uphill.
    fn engine(&self, params: &CarParams, driver: &Driver, resistance: f32) -> (f32, f32) {
        let engine = &params.engine;
        let tuning = &driver.tuning;
        let input = &driver.input;
        if self.in_reverse {
            let fade = ((REVERSE_TOP_SPEED - self.body.speed()) / REVERSE_FADE).clamp(0.0, 1.0);
            return (
                -input.back * REVERSE_ACCELERATION[usize::from(driver.is_boosting)] * fade,
                0.0,
            );
        }
        let (top_speed, factor) = if driver.is_boosting {
            (engine.boost_top_speed, BOOST_ACCELERATION_FACTOR)
        } else {
            (engine.top_speed, 1.0)
        };
        let speed = self.body.velocity().dot(&self.body.forward());
        if input.forward == 0.0 || speed >= top_speed * tuning.speed {
            return (0.0, 0.0);
        }
        // Part throttle squeezes the curve towards low speeds, and boost stretches it.
        let kmh = speed * KMH / (input.forward * tuning.speed);
        let net = engine
            .acceleration
            .sample(kmh * engine.top_speed / top_speed)
            .max(0.0)
            * tuning.acceleration
            * factor;
        let gross = if net > MIN_ACCELERATION {
            net + resistance
        } else {
            net
        };
        (gross, engine.climb.sample(kmh))
    }

    /// Pushes at the rear wheels. `support` is the springs' force, which holds a climbing car back.
    fn drive(&self, load: &mut Load, acceleration: f32, climb: f32, support: Vec3) {
        if acceleration.abs() < MIN_ACCELERATION {
            return;
        }
        let contacts = self
            .wheels
            .iter()
            .take(CORNER_WHEELS)
            .skip(2)
            .filter_map(|wheel| wheel.contact.as_ref());
        for contact in contacts.filter(|contact| contact.normal.y >= STEEPEST_DRIVE) {
            let Some(direction) = unit(tangential(self.body.forward(), contact.normal)) else {
                continue;
            };
            let held_back = -(support.x * direction.x + support.z * direction.z);
            let help = if direction.y > CLIMB_START && held_back > 0.0 {
                (0.5 * climb).min(held_back)
            } else {
                0.0
            };
            load.add(
                direction * (0.5 * acceleration + help),
                contact.point - self.body.position(),
            );
        }
    }
}

/// The deceleration that water or deep sand gives one wheel, over the speed squared.
fn ground_drag(params: &CarParams, wheel: &Wheel, surface: Option<Surface>) -> f32 {
    let [start, full] = WADING_DEPTHS;
    if wheel.water_depth > 0.0 {
        params.tyres.water_drag
            * ((wheel.water_depth / wheel.radius - start) / (full - start)).clamp(0.0, 1.0)
    } else if surface == Some(Surface::DeepSand) {
        params.tyres.sand_drag
    } else {
        0.0
    }
}
