//! The signals of a tick: its events, impacts and sounds, which must each be emitted once.

use rccars_physics::car::Impact;

use crate::world::{SoundRequest, WorldEvent};
use crate::{Event, Race};

/// One event of any kind. A number is an index into [`Race::cars`] unless stated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Signal {
    Race(Event),
    World(WorldEvent),
    Jumped(usize),
    Righted(usize),
    Impact(usize, Impact),
    Moved(usize),
    /// With an index into [`World::figures`](crate::world::World::figures).
    Sound(usize, SoundRequest),
}

impl Signal {
    /// Calls `visit` with each signal of the race's latest tick.
    pub(super) fn for_each(race: &Race, mut visit: impl FnMut(Self)) {
        for &event in race.events() {
            visit(Self::Race(event));
        }
        for &event in race.world().events() {
            visit(Self::World(event));
        }
        for (index, car) in race.cars().iter().enumerate() {
            let step = car.step_events();
            if step.jumped {
                visit(Self::Jumped(index));
            }
            if step.righted {
                visit(Self::Righted(index));
            }
            if let Some(impact) = step.impact {
                visit(Self::Impact(index, impact));
            }
            if car.was_moved() {
                visit(Self::Moved(index));
            }
        }
        for (index, figure) in race.world().figures().enumerate() {
            if figure.sound != SoundRequest::None {
                visit(Self::Sound(index, figure.sound));
            }
        }
    }

    /// Whether it must wait until its tick is confirmed.
    pub(super) fn is_result(&self) -> bool {
        matches!(
            self,
            Self::Race(Event::LapCompleted { .. } | Event::Finished { .. } | Event::ResultsOpened)
        )
    }

    /// The car whose lap it ends, if it does.
    pub(super) fn lap_of(&self) -> Option<usize> {
        let Self::Race(Event::LapCompleted { car, .. }) = *self else {
            return None;
        };
        Some(car)
    }

    /// Whether the two are the same signal, apart from the place and strength that a correction may
    /// change.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Impact(a, _), Self::Impact(b, _)) => a == b,
            (Self::Race(a), Self::Race(b)) => events_resemble(a, b),
            (Self::World(a), Self::World(b)) => world_events_resemble(a, b),
            _ => self == other,
        }
    }
}

fn events_resemble(first: &Event, second: &Event) -> bool {
    match (first, second) {
        (Event::CarsTouched { cars: a, .. }, Event::CarsTouched { cars: b, .. }) => a == b,
        (Event::Hit { car: a, .. }, Event::Hit { car: b, .. })
        | (Event::Returned { car: a, .. }, Event::Returned { car: b, .. }) => a == b,
        _ => first == second,
    }
}

fn world_events_resemble(first: &WorldEvent, second: &WorldEvent) -> bool {
    use WorldEvent::{Bullet, Burst, Footprint, PropTouched};
    match (first, second) {
        (
            PropTouched { car, prop, .. },
            PropTouched {
                car: other_car,
                prop: other_prop,
                ..
            },
        ) => car == other_car && prop == other_prop,
        (Footprint(a), Footprint(b)) => a.is_mirrored == b.is_mirrored,
        (Bullet { is_first: a, .. }, Bullet { is_first: b, .. }) => a == b,
        (Burst { .. }, Burst { .. }) => true,
        _ => first == second,
    }
}
