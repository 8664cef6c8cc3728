//! What a car can do, as a showroom would put it.

use super::{CarParams, Upgrades};
use crate::car::forces::{BOOST_ACCELERATION_FACTOR, MIN_ACCELERATION, TRACTION};
use crate::geometry::KMH;

/// The speeds between rest and the engine's cut-out at which its pull is read.
const STEPS: u16 = 256;

/// What a car with one set of parts does on level, firm ground.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CarStats {
    /// The speed at which it stops gaining, in km/h.
    pub top_speed_kmh: f32,
    /// The same while it boosts.
    pub boost_speed_kmh: f32,
    /// The time from rest to 20 km/h without boost, unless it never gets there.
    pub seconds_to_20_kmh: Option<f32>,
    /// See [`CarParams::grip_g`].
    pub grip_g: f32,
    /// How long a full tank of boost lasts, unless it refills as fast as it drains.
    pub boost_seconds: Option<f32>,
    /// How long an empty tank takes to fill, unless it never does.
    pub refill_seconds: Option<f32>,
}

impl CarParams {
    /// The car's figures with these parts. They take a few microseconds to work out.
    pub fn stats(&self, upgrades: Upgrades) -> CarStats {
        let tuning = self.tuning(upgrades);
        let time_at = |rate: f32| (rate > 0.0).then(|| tuning.turbo_capacity / rate);
        let (top_speed, seconds_to_20_kmh) = self.run_up(upgrades, self.engine.top_speed, 1.0);
        let (boost_speed, _) = self.run_up(
            upgrades,
            self.engine.boost_top_speed,
            BOOST_ACCELERATION_FACTOR,
        );
        CarStats {
            top_speed_kmh: top_speed * KMH,
            boost_speed_kmh: boost_speed * KMH,
            seconds_to_20_kmh,
            grip_g: self.grip_g(upgrades),
            boost_seconds: time_at(self.engine.turbo_drain - tuning.turbo_refill),
            refill_seconds: time_at(tuning.turbo_refill),
        }
    }

    /// Accelerates from rest with an engine that cuts out at `cut_out` m/s before upgrades and pulls
    /// `factor` times as hard. Returns the speed reached, in m/s, and the time to 20 km/h.
    fn run_up(&self, upgrades: Upgrades, cut_out: f32, factor: f32) -> (f32, Option<f32>) {
        let tuning = self.tuning(upgrades);
        let Self { engine, tyres, .. } = self;
        let traction = (TRACTION * tyres.rear_grip * tuning.grip).max(engine.least_traction);
        let step = cut_out * tuning.speed / f32::from(STEPS);
        let mut reached = 0.0;
        let mut seconds = 0.0;
        for index in 0..STEPS {
            let share = (f32::from(index) + 0.5) / f32::from(STEPS);
            let speed = reached + step / 2.0;
            let pull = engine.acceleration.sample(share * engine.top_speed * KMH)
                * tuning.acceleration
                * factor;
            let pull = pull.min(traction - tyres.air_drag * speed * speed - tyres.bearing_drag);
            if pull <= MIN_ACCELERATION {
                break;
            }
            seconds += (20.0 / KMH - reached).clamp(0.0, step.max(0.0)) / pull;
            reached += step;
        }
        (reached, (reached * KMH >= 20.0).then_some(seconds))
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::catalog::CarModel;

    use super::*;
    use crate::{Car, Input, Placement, Role, TrackBuilder};

    /// The speed in km/h after each sixtieth of a second at full throttle.
    fn speeds(params: &CarParams, upgrades: Upgrades, boost: bool) -> Vec<f32> {
        let track = TrackBuilder::new().plane(400.0, None).build();
        let mut car = Car::new(params.clone(), Role::Player).with_upgrades(upgrades);
        car.place(&track, Placement::default());
        car.settle(&track);
        let mut input = Input::NONE;
        input.forward = 1.0;
        input.boost = boost;
        let tick = |_| {
            car.add_turbo(1.0);
            car.step(&track, &input, 1.0 / 60.0);
            car.speed() * KMH
        };
        (0..1200).map(tick).collect()
    }

    #[test]
    fn the_figures_are_those_of_the_driven_car() {
        for model in CarModel::ALL {
            for upgrades in [0, 3].map(Upgrades::all) {
                let params = CarParams::stock(model);
                let stats = params.stats(upgrades);
                let plain = speeds(&params, upgrades, false);
                let boosted = speeds(&params, upgrades, true);
                let to_20 = (plain.iter().position(|&kmh| kmh >= 20.0).unwrap() + 1) as f32 / 60.0;
                for (stated, driven) in [
                    (stats.top_speed_kmh, plain[1199]),
                    (stats.boost_speed_kmh, boosted[1199]),
                    (stats.seconds_to_20_kmh.unwrap(), to_20),
                ] {
                    let error = (stated / driven - 1.0).abs();
                    assert!(error < 0.03, "{model}: {stated} is not {driven}");
                }
            }
        }
    }

    #[test]
    fn the_tank_lasts_as_long_as_stated() {
        let track = TrackBuilder::new().plane(10.0, None).build();
        let params = CarParams::stock(CarModel::Buggy);
        let stated = params.stats(Upgrades::all(2)).boost_seconds.unwrap();
        let mut car = Car::new(params, Role::Player).with_upgrades(Upgrades::all(2));
        car.place(&track, Placement::default());
        let mut input = Input::NONE;
        input.boost = true;
        let burns = |_: &u32| {
            car.step(&track, &input, 0.01);
            car.is_boosting()
        };
        let driven = (0..10_000).take_while(burns).count() as f32 * 0.01;
        assert!((stated - driven).abs() < 0.05, "{stated} is not {driven}");
    }
}
