//! The developer's flight: a car moved by hand, through anything.

use nalgebra::UnitQuaternion;
use rccars_formats::command::Commands;
use rccars_formats::{Install, Warnings};
use rccars_physics::{BodyState, Car, Placement, Track, Vec3};

use crate::FlightKeys;
use crate::clock::TICK;
use crate::math::flat;

/// A slower car takes off along its nose and not along its motion, m/s.
const AT_REST: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct FlightRates {
    /// In m/s.
    speed: f32,
    /// In degrees a second.
    turn: f32,
}

impl Default for FlightRates {
    fn default() -> Self {
        Self {
            speed: 15.0,
            turn: 90.0,
        }
    }
}

impl FlightRates {
    pub(crate) fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let mut commands = Commands::load_startup(install, warnings);
        let debug = Commands::load(install, &["debug.gm"], warnings);
        commands.commands.extend(debug.commands);
        let rate = |name| {
            commands
                .number(name)
                .filter(|rate| (0.0..=1000.0).contains(rate))
        };
        // If the start-up file sets no speed, the original uses 100 m/s. The retail file sets the
        // usual speed.
        let unset = if install.contains("Autoexec.gm") {
            100.0
        } else {
            Self::default().speed
        };
        Self {
            speed: rate("ZeroSpeed").unwrap_or(unset),
            turn: rate("ZeroAngle").unwrap_or(Self::default().turn),
        }
    }

    /// Moves a flying car for one tick.
    pub(crate) fn fly(&self, car: &mut Car, track: &Track, keys: FlightKeys) {
        let boost = if keys.fast { 2.0 } else { 1.0 };
        let axis = |key: i8| f32::from(key.signum()) * boost;
        let spin = Vec3::new(-axis(keys.pitch), axis(keys.turn), 0.0) * self.turn.to_radians();

        let mut snapshot = car.snapshot();
        let body = &mut snapshot.body;
        if keys.level {
            body.rotation = Placement::facing(body.position, car.body().forward()).rotation();
        }
        body.rotation *= UnitQuaternion::from_scaled_axis(spin * TICK);
        body.velocity = body.rotation
            * Vec3::new(axis(keys.left), axis(keys.up), axis(keys.forward))
            * self.speed;
        body.position += body.velocity * TICK;
        car.follow(track, &snapshot, TICK);
    }
}

/// Levels a car where it is and stops it.
pub(crate) fn take_off(car: &mut Car) {
    let body = car.body();
    let direction = if flat(body.velocity()).norm() > AT_REST {
        body.velocity()
    } else {
        body.forward()
    };
    let rotation = Placement::facing(body.position(), direction).rotation();
    car.set_body_state(BodyState::at_rest(body.position(), rotation));
    car.release(Vec3::zeros());
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;

    use super::*;

    #[test]
    fn the_debug_file_overrides_the_start_up_file() {
        let rates = |files: &[(&str, &str)]| {
            let source = files
                .iter()
                .fold(MemorySource::new(), |source, &(path, text)| {
                    source.with(path, text).unwrap()
                });
            let rates = FlightRates::load(&Install::from_source(source), &mut Warnings::new());
            [rates.speed, rates.turn]
        };
        assert_eq!(rates(&[]), [15.0, 90.0]);
        assert_eq!(rates(&[("Autoexec.gm", "Set ZeroAngle 45")]), [100.0, 45.0]);
        assert_eq!(
            rates(&[
                ("Autoexec.gm", "Set ZeroSpeed 15"),
                ("debug.gm", "Set ZeroSpeed 4")
            ]),
            [4.0, 90.0]
        );
    }
}
