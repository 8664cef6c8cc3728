//! What a kind of prop is made of.

use rccars_formats::script::Script;
use rccars_formats::{Install, Warnings};

use super::shape::{Shape, Spheres};
use crate::body::MotionLimits;
use crate::geometry::Vec3;

/// A model's box is held to these sizes, in metres, so that its inertia is usable.
const SIZE_RANGE: [f32; 2] = [0.02, 20.0];

/// The constants of one prop model. Offsets are from the prop's origin, in its own axes.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct PropParams {
    /// The shape that gave the spheres and the inertia.
    pub shape: Shape,
    /// What it collides as.
    pub(crate) spheres: Spheres,
    /// In kg.
    pub mass: f32,
    /// The diagonal, in kg·m².
    pub(crate) inertia: Vec3,
    /// The centre of mass.
    pub(crate) centre_of_mass: Vec3,
    /// The share of its energy that it keeps in a bounce off the track, 0 to 1.
    pub bounce: f32,
    /// The coefficient of friction on the track.
    pub(crate) friction: f32,
    /// Whether the wind moves it. Such a prop never sleeps.
    pub wind_blown: bool,
    /// The most that it may move and turn.
    pub(crate) limits: MotionLimits,
    /// How far the spheres reach from the centre of mass, in metres.
    pub(super) reach: f32,
}

impl PropParams {
    /// Reads the `script` of the model called `name`, whose drawn vertices fill a box of the given
    /// `size`, and the settings of its shape. A value that makes no sense is a warning and its default.
    pub fn load(
        install: &Install,
        name: &str,
        script: &Script,
        size: Vec3,
        warnings: &mut Warnings,
    ) -> Self {
        let shape = Shape::from_type(script.int("Geom", "type").unwrap_or(0));
        let (height, mass, bounce) = match shape {
            Shape::Sphere => (0.0, 0.5, 0.7),
            Shape::Cylinder | Shape::Balloon => (0.0, 0.1, 0.3),
            Shape::Cone => (0.03, 1.0, 0.3),
            Shape::Bottle | Shape::Shell | Shape::Kettle => (0.02, 0.4, 0.3),
            Shape::Bucket => (0.1, 0.3, 0.3),
        };
        let mut read = |section, key, default, low: f32, high: f32| match script.float(section, key)
        {
            Some(value) if (low..=high).contains(&value) => value,
            Some(value) => {
                warnings.warn(format_args!(
                    "prop `{name}`: `{key}` is {value}, outside {low} to {high}; using {default}"
                ));
                default
            }
            None => default,
        };
        let height = read("Geom", "shiftCenterMassOY", height, -10.0, 10.0);
        let mass = read("Params", "mass", mass, 0.001, 1000.0);
        let bounce = read("Params", "coeffHookNorm", bounce, 0.0, 1.0);
        let friction = read("Params", "coeffFrict", 1.0, 0.0, 100.0);
        let size = size.map(|length| {
            if length >= SIZE_RANGE[0] {
                length.min(SIZE_RANGE[1])
            } else {
                SIZE_RANGE[0]
            }
        });
        let spheres = shape.spheres(size, install, warnings);
        let centre_of_mass = Vec3::y() * height;
        let reaches = spheres
            .iter()
            .map(|sphere| (sphere.centre - centre_of_mass).norm() + sphere.radius);
        Self {
            shape,
            reach: reaches.fold(0.0, f32::max),
            spheres,
            mass,
            inertia: shape.inertia(size) * mass,
            centre_of_mass,
            bounce,
            friction,
            wind_blown: script
                .float("ExtForces", "fWindBlow")
                .is_some_and(|flag| flag != 0.0),
            limits: MotionLimits::load(install, warnings),
        }
    }
}
