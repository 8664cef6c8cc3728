//! A guest's computer: its connection, its clock, its frame rate and its driver.

use std::time::Duration;

use rccars_physics::Vec3;
use rccars_sim::driver::Skill;
use rccars_sim::{Pedals, Race, RaceSetup};

use super::line::{Conditions, Line};
use crate::host::PeerId;
use crate::{Bot, Event, Guest, Library};

/// A guest with a [`Bot`] at the wheel.
#[derive(Debug)]
pub struct Machine {
    /// What it knows of the room.
    pub guest: Guest,
    /// Its driver, who holds its race.
    pub bot: Bot,
    /// Its connection to the host.
    pub conditions: Conditions,
    /// The time between its updates.
    pub frame: Duration,
    /// By what share its clock runs fast, or below 0 slow.
    pub drift: f64,
    /// Whether its controls are only ever on or off, which is the hardest to guess.
    pub has_keyboard: bool,
    /// Whether it gets ready by itself.
    pub is_eager: bool,
    /// Whether the program hangs.
    pub is_frozen: bool,
    /// All that its guest has told.
    pub events: Vec<Event>,
    /// How far each rollback has moved each other car that it moved at all, m.
    pub corrections: Vec<f32>,
    pub(crate) peer: PeerId,
    pub(super) up: Line,
    pub(super) down: Line,
    pub(super) next_frame: Duration,
    /// The simulation's time at the last update, and this machine's.
    clock: (Duration, Duration),
}

impl Machine {
    pub(super) fn new(now: Duration, peer: PeerId, guest: Guest, skill: Skill) -> Self {
        Self {
            guest,
            bot: Bot::new(skill),
            conditions: Conditions::default(),
            frame: Duration::from_micros(16_667),
            drift: 0.0,
            has_keyboard: false,
            is_eager: true,
            is_frozen: false,
            events: Vec::new(),
            corrections: Vec::new(),
            peer,
            up: Line::default(),
            down: Line::default(),
            next_frame: now,
            clock: (now, Duration::ZERO),
        }
    }

    /// The bytes that it has sent, and those that it was sent, with the headers of each packet.
    pub fn traffic(&self) -> [u64; 2] {
        [self.up.bytes, self.down.bytes]
    }

    /// The checksum of its latest race, as far as that is confirmed.
    pub fn checksum(&self) -> Option<u64> {
        Some(self.bot.race()?.confirmed().state_hash())
    }

    fn own_time(&self, time: Duration) -> Duration {
        let (then, own) = self.clock;
        own + time.saturating_sub(then).mul_f64(1.0 + self.drift)
    }

    /// One frame of the program.
    pub(super) fn update(
        &mut self,
        now: Duration,
        library: &Library,
        load: impl Fn(&RaceSetup) -> Option<Race>,
    ) {
        while let Some((arrival, packet)) = self.down.receive(now) {
            self.guest.receive(self.own_time(arrival), &packet);
        }
        self.clock = (now, self.own_time(now));
        if let Some(check) = self.guest.next_check() {
            self.guest.checked(check.serial, library.check(&check).0);
        }
        self.guest.update(self.clock.1);
        while let Some(event) = self.guest.next_event() {
            if let Event::Load(card) = &event
                && let Some(race) = load(&card.setup())
            {
                self.bot.begin(&mut self.guest, race);
            }
            self.events.push(event);
        }
        if self.is_eager {
            self.bot.get_ready(&mut self.guest);
        }
        while self.step() {}
    }

    fn step(&mut self) -> bool {
        let before = self.positions(1.0);
        let hands = if self.has_keyboard {
            as_keys
        } else {
            |pedals| pedals
        };
        let has_ticked = self.bot.step(&mut self.guest, hands);
        // The pose that the new tick began from is the corrected one of the tick before.
        let after = self.positions(0.0);
        if let (Some((earlier, before)), Some((later, after))) = (before, after)
            && later == earlier + 1
        {
            let distances = before
                .iter()
                .zip(after)
                .map(|(before, after)| (after - before).norm());
            self.corrections
                .extend(distances.filter(|&distance| distance > 1e-4));
        }
        has_ticked
    }

    /// The predicted tick, and where the other cars are at `blend` of it.
    fn positions(&self, blend: f32) -> Option<(u32, Vec<Vec3>)> {
        let race = self.bot.race()?.predicted();
        let others = race
            .cars()
            .iter()
            .enumerate()
            .filter(|&(index, _)| Some(index) != self.guest.car());
        Some((
            race.ticks(),
            others
                .map(|(_, car)| car.pose(blend).translation.vector)
                .collect(),
        ))
    }
}

fn as_keys(mut pedals: Pedals) -> Pedals {
    pedals.throttle = pedals.throttle.round();
    pedals.steer = (2.0 * pedals.steer).clamp(-1.0, 1.0).round();
    pedals
}
