//! A guest's computer: its connection, its clock, its frame rate and its driver.

use std::time::Duration;

use rccars_formats::{Install, Warnings};
use rccars_physics::Vec3;
use rccars_sim::driver::Skill;
use rccars_sim::{Pedals, Race, RaceSetup};

use super::pipe::{Conditions, Pipe};
use crate::host::PeerId;
use crate::{Bot, DataState, Event, Failure, Guest, Library};

/// A guest with a [`Bot`] at the wheel.
#[derive(Debug)]
pub struct Machine {
    /// What it knows of the room.
    pub guest: Guest,
    /// Its driver, who holds its race.
    pub bot: Bot,
    /// Its own game and mods. Without one, it has exactly the host's.
    pub library: Option<Library>,
    /// Its connection to the host.
    pub conditions: Conditions,
    /// The time between its updates.
    pub frame: Duration,
    /// By what share its clock runs fast. It is negative for a slow one.
    pub drift: f64,
    /// Whether its controls are only ever on or off, which is the hardest to guess.
    pub has_keyboard: bool,
    /// Whether it accepts the host's offers and gets ready by itself.
    pub is_eager: bool,
    /// Whether the program hangs.
    pub is_frozen: bool,
    /// Every event of its guest so far.
    pub events: Vec<Event>,
    /// How far each rollback has moved each other car that it moved at all, m.
    pub corrections: Vec<f32>,
    pub(crate) peer: PeerId,
    /// The packets to the host.
    pub(crate) up: Pipe,
    /// The packets from the host.
    pub(crate) down: Pipe,
    /// Whether the host has closed the connection.
    pub(super) is_cut_off: bool,
    /// What its latest check has compared, with the host's added tracks and cars.
    install: Option<Install>,
    pub(super) next_frame: Duration,
    /// The simulation's time at the last update, and this machine's.
    clock: (Duration, Duration),
}

impl Machine {
    pub(super) fn new(now: Duration, peer: PeerId, guest: Guest, skill: Skill) -> Self {
        Self {
            guest,
            bot: Bot::new(skill),
            library: None,
            conditions: Conditions::default(),
            frame: Duration::from_micros(16_667),
            drift: 0.0,
            has_keyboard: false,
            is_eager: true,
            is_frozen: false,
            events: Vec::new(),
            corrections: Vec::new(),
            peer,
            up: Pipe::default(),
            down: Pipe::default(),
            is_cut_off: false,
            install: None,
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

    /// What this machine's clock shows at the simulation's `time`.
    fn own_time(&self, time: Duration) -> Duration {
        let (then, own) = self.clock;
        own + time.saturating_sub(then).mul_f64(1.0 + self.drift)
    }

    /// Runs one frame of the program. `hosts_library` and `load_hosts_race` serve a machine that has
    /// no library of its own.
    pub(super) fn update(
        &mut self,
        now: Duration,
        hosts_library: &Library,
        load_hosts_race: impl Fn(&RaceSetup) -> Option<Race>,
    ) {
        while let Some((arrival, packet)) = self.down.receive(now) {
            self.guest.receive(self.own_time(arrival), &packet);
        }
        if self.is_cut_off && self.down.is_empty() {
            self.guest.fail(Failure::Lost);
        }
        self.clock = (now, self.own_time(now));
        if let Some(check) = self.guest.next_check() {
            let library = self.library.as_ref().unwrap_or(hosts_library);
            let (verdict, install) = library.check(&check);
            self.guest.checked(check.serial, verdict);
            self.install = Some(install);
        }
        if self.is_eager && self.guest.data() == DataState::Offered {
            self.guest.accept_offers();
        }
        self.guest.update(self.clock.1);

        while let Some(event) = self.guest.next_event() {
            if let Event::Load(card) = &event {
                let race = if self.library.is_some() {
                    self.load(&card.setup())
                } else {
                    load_hosts_race(&card.setup())
                };
                if let Some(race) = race {
                    self.bot.begin(&mut self.guest, race);
                }
            }
            self.events.push(event);
        }
        if self.is_eager {
            self.bot.get_ready(&mut self.guest);
        }
        while self.step() {}
    }

    fn load(&self, setup: &RaceSetup) -> Option<Race> {
        Race::load(self.install.as_ref()?, setup, &mut Warnings::new()).ok()
    }

    /// Runs the next tick if it is due, and measures how far it has corrected the other cars.
    fn step(&mut self) -> bool {
        let before = self.positions(1.0);
        let filter = if self.has_keyboard {
            as_keys
        } else {
            |pedals| pedals
        };
        let has_ticked = self.bot.step(&mut self.guest, filter);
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
