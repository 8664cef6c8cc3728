//! The measures and limits of the car that is driven.

use std::fmt::{self, Display};

use rccars_sim::RaceCar;
use serde::Serialize;

use crate::driving::kmh;
use crate::report::Xyz;

#[derive(Debug, Default, Serialize)]
pub(super) struct Parameters {
    model: String,
    upgrade: u8,
    size: [f32; 3],
    inertia: [f32; 3],
    wheels: Vec<Wheel>,
    spring_stiffness: f32,
    top_speed_kmh: f32,
    boost_top_speed_kmh: f32,
    front_grip: f32,
    rear_grip: f32,
    /// The sideways acceleration at full lock.
    grip_g: f32,
    steering_lock_degrees: f32,
    turbo_capacity: f32,
}

#[derive(Debug, Serialize)]
struct Wheel {
    hub: [f32; 3],
    radius: f32,
}

impl Parameters {
    pub(super) fn of(racer: &RaceCar) -> Self {
        let car = racer.car();
        let params = car.params();
        let tuning = car.tuning();
        Self {
            model: racer.id().to_string(),
            upgrade: car.upgrades().resonator,
            size: params.shape.size.into(),
            inertia: params.inertia.into(),
            wheels: params
                .wheels
                .iter()
                .map(|wheel| Wheel {
                    hub: wheel.hub.into(),
                    radius: wheel.radius,
                })
                .collect(),
            spring_stiffness: params.spring_stiffness(),
            top_speed_kmh: kmh(params.engine.top_speed * tuning.speed),
            boost_top_speed_kmh: kmh(params.engine.boost_top_speed * tuning.speed),
            front_grip: params.tyres.front_grip * tuning.grip,
            rear_grip: params.tyres.rear_grip * tuning.grip,
            grip_g: params.grip_g(car.upgrades()),
            steering_lock_degrees: params.steering_lock.to_degrees(),
            turbo_capacity: tuning.turbo_capacity,
        }
    }
}

impl Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}, upgrade level {}: size {} m, inertia {}",
            self.model,
            self.upgrade,
            Xyz(self.size),
            Xyz(self.inertia)
        )?;
        for (index, wheel) in self.wheels.iter().enumerate() {
            writeln!(
                f,
                "  wheel {index} at {}, radius {:.3} m",
                Xyz(wheel.hub),
                wheel.radius
            )?;
        }
        writeln!(
            f,
            "  engine limit {:.1} km/h, boosting {:.1}; turbo tank {:.0}",
            self.top_speed_kmh, self.boost_top_speed_kmh, self.turbo_capacity
        )?;
        writeln!(
            f,
            "  springs {:.2} N/m, grip {:.2} front and {:.2} rear ({:.2} g in a turn), steering lock {:.1}°",
            self.spring_stiffness,
            self.front_grip,
            self.rear_grip,
            self.grip_g,
            self.steering_lock_degrees
        )
    }
}
