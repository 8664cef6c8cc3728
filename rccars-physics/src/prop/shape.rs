//! The eight shapes of props, each a handful of spheres.

use arrayvec::ArrayVec;
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use crate::geometry::{Sphere, Vec3};

/// The most spheres that a shape has.
pub(crate) const MAX_SPHERES: usize = 6;

/// The spheres of one prop.
pub(crate) type Spheres = ArrayVec<Sphere, MAX_SPHERES>;

/// The sphere shape fills this share of its model's box.
const SPHERE_FILL: f32 = 0.9;
/// No sphere is smaller than this, in metres: a point would slip through the track.
const MIN_RADIUS: f32 = 0.01;
/// The bucket's settings carry their own ranges, so they are held to this many metres.
const MAX_BUCKET_LENGTH: f32 = 1.0;

/// What a prop collides as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub enum Shape {
    /// One sphere, sized by the model.
    #[default]
    Sphere,
    /// A can.
    Cylinder,
    /// A traffic cone on four feet.
    Cone,
    /// A bottle.
    Bottle,
    /// A bucket.
    Bucket,
    /// The casing of an artillery shell.
    Shell,
    /// A kettle.
    Kettle,
    /// A gas canister.
    Balloon,
}

impl Shape {
    /// Every shape, in the order in which scripts number them from 1.
    pub(crate) const ALL: [Self; 8] = [
        Self::Sphere,
        Self::Cylinder,
        Self::Cone,
        Self::Bottle,
        Self::Bucket,
        Self::Shell,
        Self::Kettle,
        Self::Balloon,
    ];

    /// The shape that a script's `type` names. An unknown number is a sphere.
    pub(crate) fn from_type(number: i32) -> Self {
        let mut numbered = (1..).zip(Self::ALL);
        numbered
            .find(|&(own, _)| own == number)
            .map_or(Self::Sphere, |(_, shape)| shape)
    }

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Cylinder => "cylinder",
            Self::Cone => "cone",
            Self::Bottle => "bottle",
            Self::Bucket => "bucket",
            Self::Shell => "shell",
            Self::Kettle => "kettle",
            Self::Balloon => "balloon",
        }
    }

    /// The spheres about the prop's origin, for a model whose box has the given `size`.
    pub(super) fn spheres(self, size: Vec3, install: &Install, warnings: &mut Warnings) -> Spheres {
        let (group, read): (_, fn(&mut SliderReader) -> Spheres) = match self {
            Self::Sphere => return ball(size),
            Self::Cone => return cone(),
            Self::Cylinder => ("CYLINDER", cylinder),
            Self::Bottle => ("BOTTLE", |sliders| stack(sliders, -0.2, 0.4)),
            Self::Bucket => ("BUCKET", bucket),
            Self::Shell => ("SHELL", |sliders| stack(sliders, -0.3, 0.3)),
            Self::Kettle => ("kettle", kettle),
            Self::Balloon => ("BALLON", |sliders| stack(sliders, -0.2, 0.2)),
        };
        read(&mut SliderReader::open(install, group, warnings))
    }

    /// The diagonal of the inertia of one kilogram, for a model whose box has the given `size`.
    pub(super) fn inertia(self, size: Vec3) -> Vec3 {
        let radius_squared = (size.x * size.x + size.z * size.z) / 8.0;
        let height_squared = size.y * size.y;
        match self {
            Self::Sphere => Vec3::repeat(0.4 * radius_squared),
            Self::Cone => {
                // The original takes a cone's axis to be Z, though the model stands along Y.
                let across = 0.15 * radius_squared + 0.1 * height_squared;
                Vec3::new(across, across, 0.3 * radius_squared)
            }
            _ => {
                let across = (3.0 * radius_squared + height_squared) / 12.0;
                Vec3::new(across, radius_squared / 2.0, across)
            }
        }
    }
}

fn at(x: f32, y: f32, z: f32, radius: f32) -> Sphere {
    Sphere::new(Vec3::new(x, y, z), radius.max(MIN_RADIUS))
}

/// A key that is absent stands at the low end of its range.
fn length(sliders: &mut SliderReader, key: &str, low: f32, high: f32) -> f32 {
    sliders.remap(key, 1, low, high)
}

fn radius(sliders: &mut SliderReader) -> f32 {
    length(sliders, "radius", MIN_RADIUS, 0.1)
}

fn ball(size: Vec3) -> Spheres {
    let half_edge = size.norm() / (2.0 * 3f32.sqrt());
    Spheres::from_iter([at(0.0, 0.0, 0.0, SPHERE_FILL * half_edge)])
}

fn cone() -> Spheres {
    let foot = |x, z| at(x, -0.0571, z, 0.04018);
    Spheres::from([
        at(0.0, 0.0275, 0.0, 0.123),
        at(0.0, 0.2228, 0.0, 0.0517),
        foot(0.0, 0.104),
        foot(0.0, -0.104),
        foot(0.104, 0.0),
        foot(-0.104, 0.0),
    ])
}

fn cylinder(sliders: &mut SliderReader) -> Spheres {
    let radius = radius(sliders);
    let [first, second] = ["shift1", "shift2"].map(|key| length(sliders, key, -0.1, 0.1));
    [0.0, first, second]
        .into_iter()
        .map(|y| at(0.0, y, 0.0, radius))
        .collect()
}

/// Three equal spheres on the Y axis.
fn stack(sliders: &mut SliderReader, low: f32, high: f32) -> Spheres {
    let radius = radius(sliders);
    let heights = ["shift0", "shift1", "shift2"].map(|key| length(sliders, key, low, high));
    heights
        .into_iter()
        .map(|y| at(0.0, y, 0.0, radius))
        .collect()
}

fn bucket(sliders: &mut SliderReader) -> Spheres {
    let mut read = |key, default| {
        sliders
            .real(key, default)
            .clamp(-MAX_BUCKET_LENGTH, MAX_BUCKET_LENGTH)
    };
    let x = read("dxSmall", 0.07);
    let y = read("dySmall", 0.05);
    let z = read("dzSmall", 0.07);
    let small = read("radiusSmall", 0.04);
    Spheres::from([
        at(x, y, z, small),
        at(x, y, -z, small),
        at(-x, y, z, small),
        at(-x, y, -z, small),
        at(0.0, read("dyMiddle", 0.14), 0.0, read("radiusMiddle", 0.13)),
        at(0.0, read("dyUp", 0.2), 0.0, read("radiusUp", 0.12)),
    ])
}

fn kettle(sliders: &mut SliderReader) -> Spheres {
    let radius = radius(sliders);
    let [x, first, second, z] =
        ["shiftX1", "shiftY1", "shiftY2", "shiftZ1"].map(|key| length(sliders, key, -0.3, 0.3));
    let corners = [(x, first), (-x, first), (x, second), (-x, second)];
    corners
        .into_iter()
        .map(|(x, y)| at(x, y, z, radius))
        .collect()
}
