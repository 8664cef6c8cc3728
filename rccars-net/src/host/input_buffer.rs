//! One player's car, as the host drives it from the pedals that arrive.

use std::collections::VecDeque;

use rccars_sim::{Pedals, TICKS_PER_SECOND};

/// A silent player's pedals are held for this many ticks, and then the car brakes.
const HOLD_TICKS: u32 = TICKS_PER_SECOND / 2;
/// A player who has been silent for this many ticks is retired.
const SILENCE_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// A player who has been retired for this many ticks can no longer come back.
const RETURN_TICKS: u32 = 60 * TICKS_PER_SECOND;
/// Pedals are kept for at most this many ticks ahead.
const MAX_EARLY_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// Buffers one player's pedals until their tick, and decides what the car does when they are late.
#[derive(Debug)]
pub(super) struct InputBuffer {
    /// Pedals that have come before their tick, in order.
    early: VecDeque<(u32, Pedals)>,
    /// The tick after the last that pedals have come for.
    next: u32,
    /// The latest pedals, which stay in force until others arrive.
    held: Pedals,
    /// The keys of pedals that came too late. They count in the next tick, so no tap is lost.
    missed: Pedals,
    presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Presence {
    /// Pedals last came at this tick.
    Driving(u32),
    /// Retired since this tick.
    Away(u32),
    /// Retired for good.
    Out,
}

impl InputBuffer {
    /// A player who has not been heard from yet.
    pub(super) fn new() -> Self {
        Self {
            early: VecDeque::new(),
            next: 0,
            held: Pedals::NONE,
            missed: Pedals::NONE,
            presence: Presence::Away(0),
        }
    }

    /// Takes pedals for the ticks from `first` on, when `now` is the next to be made.
    pub(super) fn receive(&mut self, now: u32, first: u32, pedals: &[[u8; 4]]) {
        let already_received = self.next.saturating_sub(first) as usize;
        let ticks = first.max(self.next)..now + MAX_EARLY_TICKS;
        for (tick, &packed) in ticks.zip(pedals.iter().skip(already_received)) {
            let pedals = Pedals::unpack(packed);
            self.next = tick + 1;
            if tick >= now {
                self.early.push_back((tick, pedals));
            } else if now - tick <= HOLD_TICKS {
                self.held = pedals;
                self.missed.jump |= pedals.jump;
                self.missed.reset |= pedals.reset;
            } else {
                continue;
            }
            self.arrive(now);
        }
    }

    /// Lets the player drive from tick `now`, unless they are out for good.
    pub(super) fn arrive(&mut self, now: u32) {
        if self.presence != Presence::Out {
            self.presence = Presence::Driving(now);
        }
    }

    /// Retires the player from tick `now`, until pedals come again.
    pub(super) fn leave(&mut self, now: u32) {
        if let Presence::Driving(_) = self.presence {
            self.presence = Presence::Away(now);
        }
        self.early.clear();
        self.next = now;
    }

    /// Restarts the time in which a retired player may come back, unless it has run out.
    pub(super) fn expect(&mut self, now: u32) {
        if let Presence::Away(since) = &mut self.presence {
            *since = now;
        }
    }

    pub(super) fn give_up(&mut self) {
        self.presence = Presence::Out;
    }

    pub(super) fn is_driving(&self) -> bool {
        matches!(self.presence, Presence::Driving(_))
    }

    pub(super) fn is_out(&self) -> bool {
        self.presence == Presence::Out
    }

    /// The pedals of `tick`, unless the player is retired in it.
    pub(super) fn take(&mut self, tick: u32) -> Option<Pedals> {
        while let Some((_, pedals)) = self.early.pop_front_if(|(due, _)| *due <= tick) {
            self.held = pedals;
        }
        let pedals = self.held.or(std::mem::take(&mut self.missed));
        match self.presence {
            Presence::Driving(_) if tick < self.next + HOLD_TICKS => return Some(pedals),
            Presence::Driving(heard) if tick - heard < SILENCE_TICKS => {
                return Some(Pedals::PARKED);
            }
            Presence::Driving(_) => self.presence = Presence::Away(tick),
            Presence::Away(since) if tick - since >= RETURN_TICKS => self.presence = Presence::Out,
            Presence::Away(_) | Presence::Out => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GO: Pedals = Pedals::drive(1.0, 0.0);

    #[test]
    fn a_silent_car_coasts_brakes_retires_and_is_given_up() {
        let mut driver = InputBuffer::new();
        driver.receive(0, 0, &[GO.pack()]);
        let taken: Vec<_> = (0..3900).map(|tick| driver.take(tick)).collect();
        assert_eq!(
            [30, 31, 299, 300].map(|tick| taken[tick]),
            [Some(GO), Some(Pedals::PARKED), Some(Pedals::PARKED), None]
        );
        assert!(!driver.is_out());
        driver.take(3900);
        driver.receive(3901, 3901, &[GO.pack()]);
        assert_eq!(driver.take(3901), None);
    }

    #[test]
    fn a_tap_that_comes_late_counts_once() {
        let mut jump = GO;
        jump.jump = true;
        let batch = [GO.pack(), jump.pack(), GO.pack()];
        let mut driver = InputBuffer::new();
        driver.receive(5, 0, &batch);
        assert_eq!(driver.take(5), Some(jump));
        driver.receive(6, 0, &batch);
        assert_eq!(driver.take(6), Some(GO));
    }

    #[test]
    fn pedals_for_a_far_tick_do_not_shut_out_the_true_ones() {
        let mut driver = InputBuffer::new();
        driver.receive(0, u32::MAX, &[GO.pack(); 3]);
        assert_eq!(driver.take(0), None);
        driver.receive(1, 1, &[GO.pack()]);
        assert_eq!(driver.take(1), Some(GO));
    }
}
