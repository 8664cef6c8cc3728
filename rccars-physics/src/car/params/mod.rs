//! Everything about a model of car that never changes.

mod added;
mod curves;
mod settings;
mod shape;
mod stats;
mod upgrades;

use rccars_formats::catalog::CarModel;
use rccars_formats::curve::Curve;
use rccars_formats::scene::Scene;
use rccars_formats::{Install, MemorySource, Result, Warnings};
pub use shape::{Shape, antenna_mount, antenna_node, find_part};
pub use stats::CarStats;
pub use upgrades::{Tuning, UpgradeFactors, Upgrades};

use crate::body::{GRAVITY, MotionLimits};
use crate::geometry::{Sphere, UP, Vec3};

/// The most wheels that a car has. They are numbered front left, front right, rear left, rear
/// right, middle left, middle right.
pub const MAX_WHEELS: usize = 6;
/// The spheres that stand for a car's body: three rows of three.
pub(crate) const BODY_SPHERES: usize = 9;

/// The engine and the turbo.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Engine {
    /// The speed at which the engine cuts out, in m/s, before upgrades.
    pub top_speed: f32,
    /// The same while boosting.
    pub boost_top_speed: f32,
    /// From km/h to the net acceleration on the flat, in m/s².
    pub acceleration: Curve,
    /// From km/h to the help uphill, in m/s². It may be negative.
    pub(crate) climb: Curve,
    /// What sets the turbo's refill and capacity, in units/s, before upgrades.
    pub turbo_charge: f32,
    /// The charges that give the smallest tank and the largest.
    pub turbo_charge_range: [f32; 2],
    /// Turbo units used per second of boost.
    pub(crate) turbo_drain: f32,
    /// The acceleration that the tyres pass on however little they grip, in m/s². It lets an added
    /// car keep to its curve, from which it follows.
    #[serde(skip)]
    pub(crate) least_traction: f32,
}

/// The tyres, and what slows the car.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Tyres {
    /// Grip as a share of gravity, before upgrades.
    pub front_grip: f32,
    /// The same for the rear axle.
    pub rear_grip: f32,
    /// The wheel angle beyond which the back pedal starts a drift.
    pub(crate) drift_angle: f32,
    /// The share of the rear grip that is left in a drift.
    pub drift_grip: f32,
    /// Deceleration per wheel on deep sand over the speed squared, in 1/m.
    pub(crate) sand_drag: f32,
    /// The same for a wheel under water.
    pub(crate) water_drag: f32,
    /// The same for the whole car in air.
    pub(crate) air_drag: f32,
    /// Constant deceleration, in m/s².
    pub(crate) bearing_drag: f32,
    /// How much faster than the ground a driven wheel is seen to turn, in rad/s.
    pub(crate) wheelspin: f32,
}

/// The spring of each wheel. Lengths are in metres.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Springs {
    /// Without load.
    pub length: f32,
    /// Fully compressed.
    pub(crate) min_length: f32,
    /// Fully stretched.
    pub(crate) max_length: f32,
    /// How far the car's weight compresses it.
    pub sag: f32,
    /// In N·s/m.
    pub(crate) damping: f32,
    /// From a front left hub to its spring's top. The other wheels mirror it.
    pub(crate) mount: Vec3,
    /// Scales the springs' pitching moment.
    pub(crate) pitch_factor: f32,
    /// Scales their rolling moment.
    pub(crate) roll_factor: f32,
}

/// Where one wheel hangs, in model space.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct WheelMount {
    /// The hub as modelled.
    pub hub: Vec3,
    /// The top of the spring. The wheel's sphere hangs straight under it.
    pub(crate) spring_top: Vec3,
    /// The radius of that sphere, in metres.
    pub radius: f32,
}

/// A model of car at every level of upgrades. All cars weigh 1 kg.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct CarParams {
    /// Which car it is.
    pub model: CarModel,
    /// Its measurements in the scene.
    pub shape: Shape,
    /// Four or six wheels.
    pub wheels: Vec<WheelMount>,
    /// The body, in model space.
    pub body_spheres: [Sphere; BODY_SPHERES],
    /// Of the centre of mass over the model's origin, in metres.
    pub centre_height: f32,
    /// The diagonal in model axes, in kg·m².
    pub inertia: Vec3,
    /// The engine and the turbo.
    pub engine: Engine,
    /// The tyres and drags.
    pub tyres: Tyres,
    /// The suspension.
    pub springs: Springs,
    /// The front wheels' greatest angle.
    pub steering_lock: f32,
    /// From the steering's position to the wheel angle in degrees.
    pub steering: Curve,
    /// What a jump adds, in m/s.
    pub(crate) jump_speed: f32,
    /// The torque with which steering rolls an overturned car, in N·m; 0 for none.
    pub roll_over_torque: f32,
    /// The most that the car may move and turn.
    pub(crate) limits: MotionLimits,
    /// What upgrades do.
    pub upgrades: UpgradeFactors,
}

impl CarParams {
    /// The scene that holds the cars' models.
    pub const SCENE: &str = "RCCarsDB/Car.sb";

    /// Reads a car's settings from `install` and measures its model in `cars`, the parsed
    /// [`Self::SCENE`]. A setting that is missing or makes no sense is replaced, with a warning.
    ///
    /// # Errors
    /// If the model or one of its wheels is missing, or it is not the size of a car.
    pub fn load(
        install: &Install,
        cars: &Scene,
        model: CarModel,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let shape = Shape::measure(cars, model).map_err(|error| error.in_file(Self::SCENE))?;
        let upgrades = UpgradeFactors::load(install, model, warnings);
        Ok(settings::read(install, model, shape, upgrades, warnings))
    }

    /// The car with the original game's settings and a shape close to the original's, for use
    /// without an install.
    pub fn stock(model: CarModel) -> Self {
        // Every setting falls back to the original's value.
        let nothing = Install::from_source(MemorySource::new());
        let mut params = settings::read(
            &nothing,
            model,
            Shape::stock(model),
            UpgradeFactors::stock(model),
            &mut Warnings::new(),
        );
        let [low, high] = &mut params.engine.turbo_charge_range;
        *low *= UpgradeFactors::stock(CarModel::Buggy).turbo[0];
        *high *= UpgradeFactors::stock(CarModel::Hummer).turbo[usize::from(Upgrades::MAX_LEVEL)];
        params
    }

    /// The stiffness of one spring, in N/m.
    pub fn spring_stiffness(&self) -> f32 {
        GRAVITY / (self.wheels.len() as f32 * self.springs.sag)
    }

    /// The centre of mass in model space.
    pub(crate) fn centre_of_mass(&self) -> Vec3 {
        UP * self.centre_height
    }

    /// How far above its modelled place a wheel is when its spring has `length`, in metres.
    pub fn wheel_lift(&self, length: f32) -> f32 {
        self.springs.mount.y - length
    }

    /// The radius about the centre of mass that holds every sphere at every spring length.
    pub(crate) fn reach(&self) -> f32 {
        let extent = |centre: Vec3, radius: f32| (centre - self.centre_of_mass()).norm() + radius;
        let wheels = self.wheels.iter().flat_map(|wheel| {
            [self.springs.min_length, self.springs.max_length]
                .map(|length| extent(wheel.spring_top - UP * length, wheel.radius))
        });
        let body = self
            .body_spheres
            .iter()
            .map(|sphere| extent(sphere.centre, sphere.radius));
        wheels.chain(body).fold(0.0, f32::max)
    }
}
