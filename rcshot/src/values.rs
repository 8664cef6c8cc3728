//! The values of arguments that are more than a plain number or word.

use std::fmt;
use std::ops::RangeInclusive;

use rccars_formats::catalog::CarId;
use rccars_fx::camera::CameraMode;
use rccars_physics::{MAX_COORDINATE, Vec3};
use rccars_sim::camera::Viewpoint;

/// The longest that any one step of a shot may run, in seconds.
const MOST_SECONDS: f32 = 3600.0;

pub(crate) type Parsed<T> = Result<T, String>;

/// A parser of one number within `range`.
pub(crate) fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Parsed<f32> + Clone {
    move |text| match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!(
            "expected a number from {} to {}",
            range.start(),
            range.end()
        )),
    }
}

pub(crate) fn seconds(text: &str) -> Parsed<f32> {
    within(0.0..=MOST_SECONDS)(text)
}

/// A coordinate, a distance or an angle.
pub(crate) fn number(text: &str) -> Parsed<f32> {
    within(-MAX_COORDINATE..=MAX_COORDINATE)(text)
}

pub(crate) fn camera_mode(text: &str) -> Parsed<CameraMode> {
    CameraMode::from_name(text.trim())
        .ok_or_else(|| "expected chase, far, bumper, tv or orbit".into())
}

/// Numbers with spaces or commas between them.
fn numbers(text: &str) -> Parsed<Vec<f32>> {
    text.split([' ', ','])
        .filter(|word| !word.is_empty())
        .map(number)
        .collect()
}

/// A car, or none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CarChoice(pub(crate) Option<CarId>);

impl CarChoice {
    pub(crate) const EXPECTED: &str =
        "expected Car1, Car2, Car3 or none, or the name of a car that a --mod adds";

    pub(crate) fn parse(text: &str) -> Parsed<Self> {
        match CarId::new(text) {
            None if !text.eq_ignore_ascii_case("none") => Err(Self::EXPECTED.into()),
            car => Ok(Self(car)),
        }
    }
}

/// Where the car is grounded first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub(crate) x: f32,
    pub(crate) z: f32,
    /// In radians.
    pub(crate) yaw: f32,
    /// The ground is sought from this height down.
    pub(crate) below: Option<f32>,
}

impl Start {
    pub(crate) fn parse(text: &str) -> Parsed<Self> {
        match numbers(text)?[..] {
            [x, z, yaw, ref below @ ..] if below.len() <= 1 => Ok(Self {
                x,
                z,
                yaw: yaw.to_radians(),
                below: below.first().copied(),
            }),
            _ => Err("expected \"x z yaw\" or \"x z yaw y\"".into()),
        }
    }
}

/// A place on a circle round the car.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orbit {
    /// From behind the car towards its left, in degrees.
    angle: f32,
    /// The horizontal distance from the car, in metres.
    distance: f32,
    /// The camera's height divided by its distance.
    rise: f32,
}

impl Orbit {
    /// The point of the car's model that is looked at.
    pub(crate) const TARGET: [f32; 3] = [0.0, 0.1, 0.0];
    pub(crate) const BEHIND: Self = Self {
        angle: 0.0,
        distance: 0.8,
        rise: 0.25,
    };

    pub(crate) fn parse(text: &str) -> Parsed<Self> {
        let orbit = match numbers(text)?[..] {
            [angle] => Self {
                angle,
                ..Self::BEHIND
            },
            [angle, distance] => Self {
                angle,
                distance,
                ..Self::BEHIND
            },
            [angle, distance, rise] => Self {
                angle,
                distance,
                rise,
            },
            _ => return Err("expected angle[,distance[,rise]]".into()),
        };
        if orbit.distance > 0.0 {
            Ok(orbit)
        } else {
            Err("the distance must be above 0".into())
        }
    }

    pub(crate) fn turned(self, degrees: f32) -> Self {
        Self {
            angle: self.angle + degrees,
            ..self
        }
    }

    /// The view of `target` on a car that faces `yaw` radians.
    pub(crate) fn viewpoint(self, target: Vec3, yaw: f32) -> Viewpoint {
        let bearing = yaw + (180.0 - self.angle).to_radians();
        Viewpoint::around(target, bearing, self.distance, self.rise * self.distance)
    }
}

/// A camera as five numbers: x, y, z, then yaw and pitch in degrees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CameraPose(pub(crate) Viewpoint);

impl CameraPose {
    pub(crate) fn new([x, y, z, yaw, pitch]: [f32; 5]) -> Self {
        Self(Viewpoint::from_angles(
            Vec3::new(x, y, z),
            yaw.to_radians(),
            pitch.to_radians(),
        ))
    }

    pub(crate) fn parse(text: &str) -> Parsed<Self> {
        numbers(text)?
            .try_into()
            .map(Self::new)
            .map_err(|_| "expected \"x y z yaw pitch\"".into())
    }
}

impl fmt::Display for CameraPose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let eye = self.0.eye;
        let yaw = self.0.yaw().to_degrees();
        let pitch = self.0.pitch().to_degrees();
        write!(
            f,
            "{:.3} {:.3} {:.3} {yaw:.2} {pitch:.2}",
            eye.x, eye.y, eye.z
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_from_ninety_degrees_stands_on_the_cars_left() {
        let view = Orbit::parse("90,0.6")
            .unwrap()
            .viewpoint(Orbit::TARGET.into(), 0.0);
        assert!(
            (view.eye - Vec3::new(0.6, 0.25, 0.0)).norm() < 1e-5,
            "{view:?}"
        );
    }

    #[test]
    fn a_printed_camera_reads_back_the_same() {
        let text = "-12.000 1.600 -95.200 -90.00 -80.00";
        assert_eq!(CameraPose::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn numbers_that_are_no_place_or_time_are_refused() {
        assert!(
            ["nan", "inf", "-1", "1e9", ""]
                .iter()
                .all(|text| seconds(text).is_err())
        );
        assert!(
            ["1 2", "1 2 3 4 5", "1 2 nan"]
                .iter()
                .all(|text| Start::parse(text).is_err())
        );
        assert!(Orbit::parse("90,0").is_err());
    }
}
