//! Choosing whom to shoot at, and when.

use rccars_physics::Vec3;

use crate::clock::TICKS_PER_SECOND;
use crate::world::context::Context;

/// The ticks from one burst to the next.
const BURST_TICKS: u32 = TICKS_PER_SECOND * 5 / 4;
/// The car last fired at counts as this many times as far, so that the fire is shared.
const LAST_VICTIM_DISTANCE: f32 = 2.0;

/// How one kind of gun fires once it has locked on a car.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(in crate::world) struct FirePattern {
    /// The ticks from the lock to the first burst.
    aiming_ticks: u32,
    bursts: u32,
}

impl FirePattern {
    pub(in crate::world) const GUARD: Self = Self {
        aiming_ticks: 9,
        bursts: 3,
    };
    pub(in crate::world) const TURRET: Self = Self {
        aiming_ticks: 20,
        bursts: 4,
    };
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Lock {
    car: usize,
    next_burst: u32,
    bursts_left: u32,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(in crate::world) struct Targeting {
    pattern: FirePattern,
    lock: Option<Lock>,
    last_victim: Option<usize>,
}

impl Targeting {
    pub(in crate::world) fn new(pattern: FirePattern) -> Self {
        Self {
            pattern,
            lock: None,
            last_victim: None,
        }
    }

    /// Where the car that it is locked on is.
    pub(in crate::world) fn target(&self, context: &Context) -> Option<Vec3> {
        Some(context.car(self.lock?.car)?.origin())
    }

    pub(in crate::world) fn drop_lock(&mut self) {
        self.lock = None;
    }

    /// Looks for a target from `eye` for one tick, and returns the car to fire a burst at now, if
    /// any. It locks on a car whose origin passes `acquires`, and keeps the lock while the origin
    /// passes `holds`.
    pub(in crate::world) fn step(
        &mut self,
        context: &Context,
        eye: Vec3,
        acquires: impl Fn(Vec3) -> bool,
        holds: impl Fn(Vec3) -> bool,
    ) -> Option<usize> {
        let Some(lock) = self.lock else {
            let FirePattern {
                aiming_ticks,
                bursts,
            } = self.pattern;
            let next_burst = context.ticks.saturating_add(aiming_ticks);
            self.lock = self.choose(context, eye, acquires).map(|car| Lock {
                car,
                next_burst,
                bursts_left: bursts,
            });
            return None;
        };
        if !self.target(context).is_some_and(holds) {
            self.lock = None;
            return None;
        }
        if context.ticks < lock.next_burst {
            return None;
        }
        let next = Lock {
            next_burst: context.ticks.saturating_add(BURST_TICKS),
            bursts_left: lock.bursts_left - 1,
            ..lock
        };
        self.lock = (next.bursts_left > 0).then_some(next);
        self.last_victim = Some(lock.car);
        self.last_victim
    }

    fn choose(
        &self,
        context: &Context,
        eye: Vec3,
        acquires: impl Fn(Vec3) -> bool,
    ) -> Option<usize> {
        let candidates = context
            .cars()
            .filter(|(_, car)| acquires(car.origin()))
            .map(|(index, car)| {
                let factor = if self.last_victim == Some(index) {
                    LAST_VICTIM_DISTANCE
                } else {
                    1.0
                };
                (index, (car.origin() - eye).norm() * factor)
            });
        candidates
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }
}
