//! Noticing that a car cannot go on by itself.

use super::step::frame_time;
use super::{Car, Role};
use crate::geometry::{UP, Vec3};
use crate::track::Track;

/// The least time between two uses of the reset key, in seconds.
const RESET_KEY_PAUSE: f32 = 1.0;
/// A car drowns when the point this far above its origin, in metres, is under water ...
pub(crate) const DROWNING_HEIGHT: f32 = 0.2;
/// ... for this many seconds, which pass `DEEP_WATER_RATE` times as fast below `DEEP_WATER` metres.
const DROWNING_TIME: f32 = 2.0;
const DEEP_WATER: f32 = 0.5;
const DEEP_WATER_RATE: f32 = 4.0;
/// The seconds from a bullet's hit to the return.
const SHOT_TIME: f32 = 2.0;
/// The seconds for which a car lies overturned before it is stood up.
const OVERTURNED_TIME: f32 = 2.0;
/// The cosines of the tilts from which a player's and a computer's car count as overturned.
const PLAYER_OVERTURNED: f32 = 0.3;
const COMPUTER_OVERTURNED: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// A car is trapped when each pedal has failed for this many seconds ...
const TRAPPED_TIME: f32 = 2.0;
/// ... to take it this many metres from one spot.
const TRAPPED_RADIUS: f32 = 1.0;
/// A pedal that is at least this far down fails while the car is slower than `CRAWL` m/s.
const TRYING_PEDAL: f32 = 0.5;
const CRAWL: f32 = 0.5;

/// Why a car must be put back on the route.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
pub enum ReturnCause {
    /// The driver asked for it.
    ResetKey,
    /// It was under water for too long.
    Drowned,
    /// It left the track's box.
    OutOfWorld,
    /// It stayed in a reset volume.
    ResetVolume,
    /// It can move neither way, or cannot be stood up.
    Wedged,
    /// A bullet hit it.
    Shot,
}

/// What [`Car::recover`] did or asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// The car was stood up where it lay.
    Righted,
    /// The caller is to [place](Car::place) the car on the route.
    Return(ReturnCause),
}

/// The timers, in seconds, that lead to a recovery. Placing the car clears them.
#[derive(Debug, Clone, Copy, Default, serde::Serialize)]
pub(super) struct Returns {
    requested: Option<ReturnCause>,
    drowning: f32,
    overturned: f32,
    /// The reset volume that the car is in, and for how long.
    volume: Option<(usize, f32)>,
    /// Where the car has been lately, and for how long each pedal has failed there.
    trap: (Vec3, [f32; 2]),
    pub(super) since_shot: Option<f32>,
}

impl Returns {
    pub(super) fn request(&mut self, cause: ReturnCause) {
        self.requested.get_or_insert(cause);
    }
}

impl Car {
    /// Runs the timers of drowning, reset volumes, bullets and lying overturned for `dt` seconds.
    /// Call it once a frame, after all cars have moved and met.
    pub fn recover(&mut self, track: &Track, dt: f32) -> Option<Recovery> {
        let dt = frame_time(dt)?;
        self.since_reset_key += dt;
        if self.input.reset && self.since_reset_key >= RESET_KEY_PAUSE {
            self.since_reset_key = 0.0;
            self.returns.request(ReturnCause::ResetKey);
        }
        let righted = self.has_lain_overturned(track, dt) && self.set_upright(track);
        self.watch_surroundings(track, dt);
        if self.is_trapped(dt) {
            self.returns.request(ReturnCause::Wedged);
        }
        if let Some(time) = &mut self.returns.since_shot {
            *time += dt;
            if *time >= SHOT_TIME {
                self.returns.request(ReturnCause::Shot);
            }
        }
        self.returns
            .requested
            .take()
            .map(Recovery::Return)
            .or(righted.then_some(Recovery::Righted))
    }

    /// Whether the car is in a reset volume, where a player's has no signal.
    pub fn is_in_reset_volume(&self) -> bool {
        self.returns.volume.is_some()
    }

    /// Whether a bullet has hit the car since it was placed.
    pub fn is_shot(&self) -> bool {
        self.returns.since_shot.is_some()
    }

    /// Whether the car ignores its player and locks its wheels: when shot or without signal.
    pub fn is_held(&self) -> bool {
        self.role == Role::Player && (self.is_shot() || self.is_in_reset_volume())
    }

    /// How near the car is to drowning, from 0 to 1.
    pub fn drowning(&self) -> f32 {
        (self.returns.drowning / DROWNING_TIME).min(1.0)
    }

    fn has_lain_overturned(&mut self, track: &Track, dt: f32) -> bool {
        let limit = if self.role == Role::Player {
            PLAYER_OVERTURNED
        } else {
            COMPUTER_OVERTURNED
        };
        let is_simulated = self.role != Role::Replaying && !self.is_carried;
        let is_lying =
            is_simulated && self.body().up().y < limit && (self.is_asleep() || self.touches(track));
        self.returns.overturned = if is_lying {
            self.returns.overturned + dt
        } else {
            0.0
        };
        self.returns.overturned >= OVERTURNED_TIME
    }

    /// The original leaves a car that is beached, or astride a fence, to the reset key.
    fn is_trapped(&mut self, dt: f32) -> bool {
        let origin = self.origin();
        let input = self.input;
        let is_crawling = self.speed() < CRAWL && !input.lock && !self.is_carried;
        let (spot, failed) = &mut self.returns.trap;
        if (origin - *spot).norm() > TRAPPED_RADIUS {
            *spot = origin;
            *failed = [0.0; 2];
        }
        let balance = input.forward - input.back;
        if is_crawling && balance.abs() >= TRYING_PEDAL {
            failed[usize::from(balance < 0.0)] += dt;
        }
        failed.iter().all(|&time| time > TRAPPED_TIME)
    }

    fn watch_surroundings(&mut self, track: &Track, dt: f32) {
        let origin = self.origin();
        let returns = &mut self.returns;
        if track.is_outside(origin) {
            returns.request(ReturnCause::OutOfWorld);
        }

        let probe = origin + UP * DROWNING_HEIGHT;
        returns.drowning = track.water_over(probe).map_or(0.0, |water| {
            returns.drowning
                + dt * if water.level - probe.y > DEEP_WATER {
                    DEEP_WATER_RATE
                } else {
                    1.0
                }
        });
        if returns.drowning > DROWNING_TIME {
            returns.request(ReturnCause::Drowned);
        }

        returns.volume = track
            .reset_volume_at(origin)
            .map(|index| match returns.volume {
                Some((previous, time)) if previous == index => (index, time + dt),
                _ => (index, 0.0),
            });
        if let Some((index, time)) = returns.volume
            && (self.role == Role::Computer || time > track.reset_volumes()[index].delay)
        {
            returns.request(ReturnCause::ResetVolume);
        }
    }
}
