//! The settings that decide how cars look.

use rccars_formats::catalog::CarModel;
use rccars_physics::Vec3;

use crate::draw::Light;
use crate::loader::Loader;

/// The first reduced model never shows nearer than this, in metres.
const NEAREST_REDUCTION: f32 = 2.0;

/// The strength of the environment picture on each kind of part.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reflections {
    pub(super) body: f32,
    pub(super) glass: f32,
    pub(super) lamps: f32,
    pub(super) upgrades: f32,
}

/// What all cars share.
#[derive(Debug, Clone)]
pub(crate) struct CarSettings {
    ambient: f32,
    direct: f32,
    /// Towards the light.
    pub(crate) light_direction: Vec3,
    pub(super) reflections: Reflections,
    /// The distances from which the two reduced models show, in metres.
    reductions: [f32; 2],
}

impl CarSettings {
    pub(crate) fn load(loader: &mut Loader<'_>) -> Self {
        let mut light = loader.sliders("carLight");
        let [ambient, direct] = [("AmbientI", 138), ("DirectI", 128)]
            .map(|(key, usual)| light.number(key, usual) / 255.0);
        let [azimuth, elevation] = [("AngleAzimuth", 0), ("AngleElevation", 75)]
            .map(|(key, usual)| light.number(key, usual).to_radians());

        let mut shine = loader.sliders("carEnvMap");
        let [body, glass, lamps, upgrades] = [
            ("EnvMapBody", 112),
            ("EnvMapGRE1", 255),
            ("EnvMapGRE2", 137),
            ("EnvMapUpgrades", 156),
        ]
        .map(|(key, usual)| shine.number(key, usual) / 255.0);

        let mut detail = loader.sliders("LOD");
        let [start, first, second] = [("DistLOD1SwitchOn", 1), ("Delta12", 60), ("Delta23", 10)]
            .map(|(key, usual)| detail.remap(key, usual, 0.0, 10.0));
        let first = NEAREST_REDUCTION + start + first;
        Self {
            ambient,
            direct,
            light_direction: rccars_sim::heading(azimuth) * elevation.cos()
                + Vec3::y() * elevation.sin(),
            reflections: Reflections {
                body,
                glass,
                lamps,
                upgrades,
            },
            reductions: [first, first + second],
        }
    }

    /// The light on a car that stands on ground of this `brightness`.
    pub(crate) fn light(&self, brightness: f32) -> Light {
        Light {
            ambient: (self.ambient * brightness).min(1.0),
            direct: (self.direct * brightness).min(1.0),
        }
    }

    /// The model for a car this many metres from the eye: 0 is the full one, 2 the plainest.
    pub(crate) fn detail_at(&self, distance: f32) -> usize {
        self.reductions
            .iter()
            .filter(|&&start| distance >= start)
            .count()
    }
}

/// The measures of a car's suspension that only drawing needs.
#[derive(Debug, Clone, Copy)]
pub(super) struct Linkage {
    /// From the Overkill's axle to its pivot, in metres.
    pub(super) axle_arm: f32,
    /// How far the Buggy's arms turn down and up, in radians.
    pub(super) arm_limits: [f32; 2],
    /// Of the Overkill's shock absorbers, in metres.
    pub(super) strut_length: f32,
}

impl Linkage {
    pub(super) fn load(car: CarModel, loader: &mut Loader<'_>) -> Self {
        let strut_length = loader
            .sliders("WheelsVisual")
            .remap("SpringLength", 77, 0.01, 0.1);
        let mut springs = loader.sliders(&format!("springs{}", car.number()));
        Self {
            axle_arm: springs.remap("lenAxe", 27, 0.05, 0.2),
            arm_limits: [("angleProcDownMax", 30), ("angleProcUpMax", 40)]
                .map(|(key, usual)| springs.remap(key, usual, 0.0, 90.0).to_radians()),
            strut_length,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near};

    #[test]
    fn the_reduced_models_take_over_at_eight_and_nine_metres() {
        let files = Files::new().sliders(
            "LOD",
            &[("DistLOD1SwitchOn", 1), ("Delta12", 60), ("Delta23", 10)],
        );
        let settings = files.load(CarSettings::load);
        assert_eq!(
            [7.95, 7.97, 8.86, 8.88].map(|distance| settings.detail_at(distance)),
            [0, 1, 1, 2]
        );
    }

    #[test]
    fn a_car_is_lit_from_above_and_darker_on_dark_ground() {
        let settings = Files::new().load(CarSettings::load);
        let lit = |brightness, normal: Vec3| {
            let Light { ambient, direct } = settings.light(brightness);
            (ambient + direct * normal.dot(&settings.light_direction).max(0.0)).min(1.0)
        };
        assert_near(lit(1.0, Vec3::y()), 1.0, 0.0);
        assert_near(lit(1.0, -Vec3::y()), 0.541, 0.001);
        assert_near(lit(0.623, Vec3::y()), 0.639, 0.001);
    }
}
