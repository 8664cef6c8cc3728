//! An added car: a chassis fitted to another shape, and tuned to figures in real units.

use rccars_formats::catalog::Performance;
use rccars_formats::curve::Curve;

use super::{BODY_SPHERES, CarParams, Shape, Upgrades, WheelMount};
use crate::body::GRAVITY;
use crate::car::forces::SPRING_SLACK;
use crate::geometry::{Bounds, KMH, Sphere, UP, Vec3};

/// A smaller wheel would catch on every crack, so it rolls as one of this radius, in metres.
const SMALLEST_WHEEL: f32 = 0.03;
/// The most by which the springs' moments are raised to make up for wheels that are close together.
const MOST_LEVERAGE: f32 = 6.0;
/// The radii of the body's spheres, and the least room under them, in metres.
const SPHERE_RADII: [f32; 2] = [0.04, 0.07];
const CLEARANCE: f32 = 0.08;
/// The share of its first acceleration that the engine has lost at the top speed.
const FADE: f32 = 0.8;
const CURVE_STEPS: u8 = 16;
/// A faster car also pulls harder than its chassis, up to this many m/s².
const MOST_UNSTATED_PULL: f32 = 12.0;
/// The sideways acceleration that tyres with a grip of 1 would hold at full lock without roll, in m/s², as measured.
const CORNERING: f32 = 15.3;

impl CarParams {
    /// This chassis under a model of another `shape`, whose wheels stand on the height 0.
    ///
    /// The wheels are where the model has them, and as large. The centre of mass, the inertia and
    /// the resistance to pitch and roll stay those of the chassis, so that any shape handles alike.
    #[must_use]
    pub fn reshaped(mut self, shape: Shape) -> Self {
        self.centre_height = self.centre_over_ground();
        let mount = UP * self.length_at_rest(shape.hubs[0].y);
        let wheel = |&hub: &Vec3| {
            let radius = hub.y.max(SMALLEST_WHEEL);
            WheelMount {
                hub,
                spring_top: Vec3::new(hub.x, radius, hub.z) + mount,
                radius,
            }
        };
        let wheels: Vec<_> = shape.hubs.iter().map(wheel).collect();
        let spread = |wheels: &[WheelMount], axis: usize| {
            let squares = wheels
                .iter()
                .map(|wheel| wheel.spring_top[axis] * wheel.spring_top[axis]);
            squares.sum::<f32>() / wheels.len() as f32
        };
        let leverage =
            |axis| (spread(&self.wheels, axis) / spread(&wheels, axis)).min(MOST_LEVERAGE);
        let springs = &mut self.springs;
        springs.mount = mount;
        springs.roll_factor *= leverage(0);
        springs.pitch_factor *= leverage(2);
        springs.damping *= self.wheels.len() as f32 / wheels.len() as f32;
        Self {
            wheels,
            body_spheres: body_spheres(&shape.shell),
            shape,
            ..self
        }
    }

    /// This car with the `performance` that is stated. Upgrades add as much to it as they did before.
    #[must_use]
    pub fn tuned(mut self, performance: Performance) -> Self {
        if let Some(grip_g) = performance.grip_g {
            let grip = grip_g / self.cornering() / self.upgrades.grip[0];
            self.tyres.front_grip = grip;
            self.tyres.rear_grip = grip;
        }
        if performance.top_speed_kmh.is_some() || performance.seconds_to_20_kmh.is_some() {
            self.replace_engine(performance);
        }
        // Less grip must not make the car slower in a straight line.
        if performance != Performance::default() {
            let stock = self.tuning(Upgrades::default());
            let top_speed = self.engine.top_speed * stock.speed;
            self.engine.least_traction = self.engine.acceleration.sample(0.0) * stock.acceleration
                + self.tyres.air_drag * top_speed * top_speed
                + self.tyres.bearing_drag;
        }
        self
    }

    /// The sideways acceleration that the car holds in a turn at full lock, as a multiple of gravity.
    pub fn grip_g(&self, upgrades: Upgrades) -> f32 {
        self.tyres.front_grip * self.tuning(upgrades).grip * self.cornering()
    }

    /// The same for tyres with a grip of 1. They act under the centre of mass, so a share of what
    /// they do goes into roll.
    fn cornering(&self) -> f32 {
        let lever = self.centre_over_ground();
        CORNERING / GRAVITY / (1.0 + lever * lever / self.inertia.z)
    }

    /// Of the spring of a wheel with this `radius`, in metres.
    fn length_at_rest(&self, radius: f32) -> f32 {
        self.springs.length - self.springs.sag - SPRING_SLACK * radius
    }

    /// Of the centre of mass of a car at rest, in metres.
    fn centre_over_ground(&self) -> f32 {
        let front = &self.wheels[0];
        self.centre_height - (front.spring_top.y - self.length_at_rest(front.radius) - front.radius)
    }

    /// The engine gives `pull * (1 - FADE * (speed / top)²)`, so the car reaches its top speed
    /// instead of creeping up to it.
    fn replace_engine(&mut self, performance: Performance) {
        let stock = self.tuning(Upgrades::default());
        let engine = &mut self.engine;
        let own_top = engine.top_speed * stock.speed;
        let top = performance.top_speed_kmh.map_or(own_top, |kmh| kmh / KMH);
        let gain = (top / own_top).max(1.0);
        let pull = match performance.seconds_to_20_kmh {
            Some(seconds) => {
                let share = (20.0 / KMH / top).min(1.0);
                top * libm::atanhf(FADE.sqrt() * share) / (FADE.sqrt() * seconds)
            }
            None => (engine.acceleration.sample(0.0) * stock.acceleration * gain)
                .min(MOST_UNSTATED_PULL),
        };
        engine.top_speed *= top / own_top;
        engine.boost_top_speed *= top / own_top;
        let last_kmh = engine.top_speed * KMH;
        let point = |step: u8| {
            let share = f32::from(step) / f32::from(CURVE_STEPS);
            [
                share * last_kmh,
                pull / stock.acceleration * (1.0 - FADE * share * share),
            ]
        };
        // Part throttle reads the curve beyond the top speed, where it must give nothing.
        let points = (0..=CURVE_STEPS).map(point).chain([[1.05 * last_kmh, 0.0]]);
        engine.acceleration = Curve::through(Vec::from_iter(points));
        // The air slows a faster car at its top speed only as much as it slows the chassis at its own.
        self.tyres.air_drag /= gain * gain;
        self.limits.speed *= gain;
    }
}

/// Three rows of three, which fill the top of `shell` as far as the ground leaves room.
fn body_spheres(shell: &Bounds) -> [Sphere; BODY_SPHERES] {
    let [smallest, largest] = SPHERE_RADII;
    let half = shell.size() / 2.0;
    let radius = half
        .x
        .min((shell.max.y - CLEARANCE) / 2.0)
        .clamp(smallest, largest);
    let height = (shell.max.y - radius).max(CLEARANCE + radius);
    let reach = half.map(|side| (side - radius).max(0.0));
    std::array::from_fn(|index| {
        let x = shell.centre().x + reach.x * [0.0, 1.0, -1.0][index / 3];
        let z = shell.centre().z + reach.z * [1.0, 0.0, -1.0][index % 3];
        Sphere::new(Vec3::new(x, height, z), radius)
    })
}
