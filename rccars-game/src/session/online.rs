//! The part of a session that only an online race has, and switching between the cars that it
//! follows.

use std::time::{Duration, Instant};

use rccars_net::Client;
use rccars_sim::replay::RaceSource;
use rccars_sim::{Pedals, Race, Seats};

use super::Session;

/// A race that has made no tick for this long is said to stand still.
const STANDSTILL: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct OnlineRace {
    /// The car that the player drives, unless they only watch.
    pub(super) car: Option<usize>,
    /// What the player is holding now.
    held: Pedals,
    /// What the player has pressed since the last tick, so that a short tap is not lost.
    tapped: Pedals,
    /// The blend between the last two ticks. It comes from the client, which is the clock of an
    /// online race.
    pub(super) blend: f32,
    last_tick: Instant,
}

impl OnlineRace {
    pub(super) fn new(car: Option<usize>) -> Self {
        Self {
            car,
            held: Pedals::NONE,
            tapped: Pedals::NONE,
            blend: 1.0,
            last_tick: Instant::now(),
        }
    }

    pub(super) fn set_pedals(&mut self, pedals: Pedals) {
        self.held = pedals;
        self.tapped = pedals.or(self.tapped);
    }
}

impl Session {
    pub(crate) fn is_online(&self) -> bool {
        self.online.is_some()
    }

    /// The race at its last confirmed tick. Only an online race is predicted beyond that.
    pub(crate) fn confirmed_race(&self) -> &Race {
        match &self.source {
            RaceSource::Online(rollback) => rollback.confirmed(),
            RaceSource::Live { .. } | RaceSource::Replay(_) => self.race(),
        }
    }

    /// The player's car in an online race.
    pub(crate) fn entered_car(&self) -> Option<usize> {
        self.online.as_ref()?.car
    }

    /// The player's car in an online race, unless it has retired.
    pub(crate) fn online_car(&self) -> Option<usize> {
        let car = self.entered_car()?;
        (!self.race().cars()[car].is_retired()).then_some(car)
    }

    /// Whether the player only watches an online race, and may choose whose car.
    pub(crate) fn is_spectating(&self) -> bool {
        self.is_online() && self.online_car().is_none()
    }

    /// Whether an online race has made no tick for a while. A spectator's race is not predicted, so
    /// this is its only sign of a stall.
    pub(crate) fn is_stalled(&self) -> bool {
        self.online
            .as_ref()
            .is_some_and(|online| online.last_tick.elapsed() > STANDSTILL)
    }

    /// Makes the next tick of an online race if one is due, and returns whether it did.
    pub(crate) fn tick_online(&mut self, client: &mut Client) -> bool {
        let (RaceSource::Online(rollback), Some(online)) = (&mut self.source, &mut self.online)
        else {
            return false;
        };
        online.blend = client.blend();
        if !client.step(rollback, |_| {
            online.held.or(std::mem::take(&mut online.tapped))
        }) {
            return false;
        }
        online.last_tick = Instant::now();
        if let Some(car) = self.online_car() {
            self.follow(car);
        }
        self.update_presentation();
        true
    }

    /// Follows the player who is `step` places further in the set-up, wrapping around.
    pub(crate) fn follow_next(&mut self, step: isize) {
        let players = self.race().setup().players.len() as isize;
        self.follow((self.seats[0] as isize + step).rem_euclid(players) as usize);
    }

    fn follow(&mut self, car: usize) {
        if let Ok(seats) = Seats::new(self.race(), &[car]) {
            self.set_seats(seats);
        }
    }

    pub(super) fn set_seats(&mut self, seats: Seats) {
        if seats == self.seats {
            return;
        }
        let race = self.source.race();
        self.presenter.set_seats(race, &seats);
        self.cockpit.set_seats(&seats);
        if let Some(sound) = &mut self.sound {
            sound.set_seats(&seats);
        }
        self.seats = seats;
    }
}
