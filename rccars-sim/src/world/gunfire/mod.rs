//! Bursts of bullets, from guards and the armoured car.

mod targeting;

use rccars_formats::catalog::CarModel;
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};
use rccars_physics::{Bounds, Car, Role, Vec3};

pub(super) use targeting::{FirePattern, Targeting};

use super::context::{Context, FireOrder};
use super::event::WorldEvent;
use super::spawn::hundredths;
use crate::clock::{TICK, seconds_in};

/// A bullet flies at least this far, m.
const MIN_RANGE: f32 = 10.0;
/// A bullet flies this many times the distance to the point that it is aimed at.
const OVERSHOOT: f32 = 1.5;

/// How every gun shoots.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct BurstSettings {
    /// The bullets in a burst.
    pub shots: u32,
    /// The time from one to the next, s.
    pub interval: f32,
    /// The aim leads a car by what it covers in half this time, s.
    pub offset: f32,
    /// A burst sweeps across the car from this far to one side, m.
    pub radius: f32,
}

impl Default for BurstSettings {
    fn default() -> Self {
        Self {
            shots: 6,
            interval: 0.1,
            offset: 0.5,
            radius: 2.0,
        }
    }
}

impl BurstSettings {
    /// Where bullet number `shot` is aimed, in a burst that sweeps along the unit vector `sweep`.
    pub(super) fn aim(&self, car: &Car, sweep: Vec3, shot: u32) -> Vec3 {
        let lead = car.body().forward() * (car.forward_speed() * self.offset / 2.0);
        car.origin() + lead + sweep * (self.radius * (1.0 - 2.0 * shot as f32 / self.shots as f32))
    }
}

/// The chance that a bullet which passes close to `car` hits it.
pub fn hit_chance(car: &Car) -> f32 {
    match (car.role(), car.params().model) {
        (Role::Player, CarModel::Buggy) => 0.1,
        (Role::Player, CarModel::Overkill | CarModel::Hummer) => 0.2,
        (Role::Computer | Role::Replaying, _) => 0.15,
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Burst {
    order: FireOrder,
    sweep: Vec3,
    began: u32,
    fired: u32,
}

/// The burst that is being fired. As in the original there is only one, and a new order replaces
/// it.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Gunfire {
    settings: BurstSettings,
    burst: Option<Burst>,
}

impl Gunfire {
    pub(super) fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let sliders = &mut SliderReader::open(install, "burst_mng", warnings);
        let settings = BurstSettings {
            shots: sliders.raw_within("NShoots", 6, [0, 1000]) as u32,
            interval: hundredths(sliders, "TimeShoot", 10),
            offset: hundredths(sliders, "Offset", 50),
            radius: hundredths(sliders, "Radius", 200),
        };
        Self {
            settings,
            burst: None,
        }
    }

    pub(super) fn settings(&self) -> &BurstSettings {
        &self.settings
    }

    pub(super) fn step(&mut self, context: &mut Context) {
        if let Some(order) = context.order.take() {
            context.emit(WorldEvent::Burst {
                gun: order.gun,
                car: order.car,
            });
            self.burst = Some(Burst {
                order,
                sweep: context.random_direction(),
                began: context.ticks,
                fired: 0,
            });
        }
        self.burst
            .take_if(|burst| burst.fired >= self.settings.shots);
        let Some(burst) = &mut self.burst else { return };
        if seconds_in(context.ticks - burst.began) + TICK / 2.0
            >= burst.fired as f32 * self.settings.interval
        {
            fire(burst, &self.settings, context);
            burst.fired += 1;
        }
    }
}

fn fire(burst: &Burst, settings: &BurstSettings, context: &mut Context) {
    let FireOrder { gun, car } = burst.order;
    let Some(target) = context.car(car) else {
        return;
    };
    let way = settings.aim(target, burst.sweep, burst.fired) - gun;
    let Some(ground) = context
        .track
        .cast(gun, way, MIN_RANGE.max(OVERSHOOT * way.norm()))
    else {
        return;
    };
    let is_close = passes_close(target, gun, ground.point);
    let chance = hit_chance(target);
    context.emit(WorldEvent::Bullet {
        point: ground.point,
        normal: ground.normal,
        is_first: burst.fired == 0,
    });
    if is_close
        && context.random_share() < chance
        && let Some(target) = context.car_mut(car)
    {
        let is_first = !target.is_shot();
        target.shoot(gun);
        context.emit(WorldEvent::Shot { car, is_first });
    }
}

/// Whether a segment meets the box of the car's shell, doubled in size.
fn passes_close(car: &Car, from: Vec3, to: Vec3) -> bool {
    let shell = car.params().shape.shell;
    let pose = car.pose();
    let target = Bounds::new(shell.centre() - shell.size(), shell.centre() + shell.size());
    let [from, to] = [from, to].map(|point| pose.inverse_transform_point(&point.into()).coords);
    let mut enters = 0f32;
    let mut leaves = 1f32;
    for axis in 0..3 {
        // A segment parallel to these sides gets infinite shares, which compare as they should.
        let [a, b] = [target.min, target.max]
            .map(|side| (side[axis] - from[axis]) / (to[axis] - from[axis]));
        enters = enters.max(a.min(b));
        leaves = leaves.min(a.max(b));
    }
    enters <= leaves
}
