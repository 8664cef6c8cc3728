//! The three upgrades and what they change.

use rccars_formats::catalog::CarModel;
use rccars_formats::script::Script;
use rccars_formats::{Install, Warnings};

use super::CarParams;

const LEVELS: usize = Upgrades::MAX_LEVEL as usize + 1;
/// A factor outside this range is a mistake.
const FACTOR_RANGE: [f32; 2] = [0.05, 20.0];
/// The smallest tank and the largest, in turbo units.
const TANK_RANGE: [f32; 2] = [50.0, 100.0];
/// The share of the turbo's charge that reaches the tank.
const REFILL_SHARE: f32 = 0.95;

/// A car's upgrade levels, each from 0 (stock) to [`Self::MAX_LEVEL`]. Higher ones count as that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Upgrades {
    /// Enlarges the turbo tank and refills it faster.
    pub booster: u8,
    /// Raises top speed and acceleration.
    pub resonator: u8,
    /// Raises grip.
    pub tyres: u8,
}

impl Upgrades {
    /// The highest level.
    pub const MAX_LEVEL: u8 = 3;

    /// All three at one level.
    pub const fn all(level: u8) -> Self {
        Self {
            booster: level,
            resonator: level,
            tyres: level,
        }
    }

    /// The levels, with none above the highest.
    #[must_use]
    pub fn clamped(self) -> Self {
        let [booster, resonator, tyres] =
            [self.booster, self.resonator, self.tyres].map(|level| level.min(Self::MAX_LEVEL));
        Self {
            booster,
            resonator,
            tyres,
        }
    }
}

/// What each level of the upgrades multiplies by.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct UpgradeFactors {
    /// By tyre level.
    pub grip: [f32; LEVELS],
    /// By resonator level.
    pub(crate) speed: [f32; LEVELS],
    /// By resonator level.
    pub(crate) acceleration: [f32; LEVELS],
    /// By booster level.
    pub(crate) turbo: [f32; LEVELS],
}

impl UpgradeFactors {
    pub(super) fn load(install: &Install, model: CarModel, warnings: &mut Warnings) -> Self {
        let script = Script::load_or_empty(install, "upgrades", warnings);
        let mut row = |section: &str, suffix: &str| {
            let key = format!("{}Upgrades{suffix}", model.key_prefix());
            let mut warn = |problem: &str| {
                warnings.warn(format!(
                    "Scripts/upgrades.ini: key `{key}` of {section} {problem}"
                ))
            };
            let Some(factors) = script.floats::<LEVELS>(section, &key) else {
                if !script.sections.is_empty() {
                    warn("is missing or has under four numbers; using 1");
                }
                return [1.0; LEVELS];
            };
            let [low, high] = FACTOR_RANGE;
            let held = factors.map(|factor| factor.clamp(low, high));
            if held != factors {
                warn(&format!(
                    "has a factor outside {low}..{high}; using the nearest inside"
                ));
            }
            held
        };
        Self {
            grip: row("TIRES", ""),
            speed: row("RESONATORS", ""),
            acceleration: row("RESONATORS", "_SPL_OY"),
            turbo: row("BOOSTERS", ""),
        }
    }

    pub(super) fn stock(model: CarModel) -> Self {
        let hummer = Self {
            grip: [0.97, 1.05, 1.12, 1.25],
            speed: [0.98, 1.05, 1.11, 1.17],
            acceleration: [0.75, 0.85, 0.95, 1.0],
            turbo: [0.85, 1.0, 1.15, 1.3],
        };
        match model {
            CarModel::Overkill => Self {
                grip: [0.9, 1.02, 1.1, 1.2],
                speed: [0.92, 0.97, 1.07, 1.12],
                acceleration: [0.7, 0.8, 0.9, 1.0],
                turbo: [0.8, 0.97, 1.11, 1.24],
            },
            CarModel::Buggy => Self {
                grip: [0.97, 1.12, 1.25, 1.45],
                speed: [0.98, 1.04, 1.1, 1.17],
                ..hummer
            },
            CarModel::Hummer => hummer,
        }
    }
}

/// What one set of [`Upgrades`] makes of a car.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// Multiplies the tyres' grip.
    pub grip: f32,
    /// Multiplies the engine's speeds.
    pub speed: f32,
    /// Multiplies its acceleration.
    pub(crate) acceleration: f32,
    /// The size of the turbo tank, in units.
    pub turbo_capacity: f32,
    /// In units/s.
    pub turbo_refill: f32,
}

impl CarParams {
    /// The effect of `upgrades` on this car.
    pub fn tuning(&self, upgrades: Upgrades) -> Tuning {
        let Upgrades {
            booster,
            resonator,
            tyres,
        } = upgrades.clamped();
        let charge = self.engine.turbo_charge * self.upgrades.turbo[usize::from(booster)];
        let [low, high] = self.engine.turbo_charge_range;
        let share = if high > low {
            ((charge - low) / (high - low)).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let [smallest, largest] = TANK_RANGE;
        Tuning {
            grip: self.upgrades.grip[usize::from(tyres)],
            speed: self.upgrades.speed[usize::from(resonator)],
            acceleration: self.upgrades.acceleration[usize::from(resonator)],
            turbo_capacity: (smallest + (largest - smallest) * share).round(),
            turbo_refill: REFILL_SHARE * charge,
        }
    }
}
