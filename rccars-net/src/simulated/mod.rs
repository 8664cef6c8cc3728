//! A whole room on a simulated network. It has no socket, thread or clock, and the same seed
//! always gives the same races.

mod fuzz;
mod machine;
mod pipe;

pub use fuzz::Fuzzer;
pub use machine::Machine;
pub use pipe::Conditions;

use std::time::Duration;

use oorandom::Rand32;
use rccars_build::generate::Generation;
use rccars_formats::Install;
use rccars_sim::driver::Skill;
use rccars_sim::{Race, RaceSetup};

use crate::host::{Host, Job, Output, PeerId};
use crate::{
    Credentials, Entry, Event, Guest, HostConfig, HostEvent, Library, Lobby, Results, Secret,
};

/// The step in which simulated time passes.
const STEP: Duration = Duration::from_millis(1);

/// A host and its guests.
#[derive(Debug)]
pub struct Simulation {
    /// The guests, in the order in which they joined.
    pub machines: Vec<Machine>,
    /// Every event of the host so far.
    pub events: Vec<HostEvent>,
    pub(crate) host: Host,
    secret: Secret,
    library: Library,
    /// The host's latest race as it was loaded. Guests without a library of their own clone it,
    /// which is quicker than loading.
    loaded: Option<Race>,
    /// The number of connections so far.
    connections: u64,
    now: Duration,
    next_update: Duration,
    random: Rand32,
}

impl Simulation {
    /// An empty room on `install`. The network's randomness comes from the config's seed.
    pub fn new(config: HostConfig, install: Install) -> Self {
        let library = Library::new(
            install,
            Vec::new(),
            Generation::default(),
            Default::default(),
        );
        Self::with_library(config, library)
    }

    /// An empty room whose host may have mods, and offers their tracks and cars.
    pub fn with_library(config: HostConfig, library: Library) -> Self {
        Self {
            machines: Vec::new(),
            events: Vec::new(),
            secret: config.secret,
            random: Rand32::new(config.seed),
            host: Host::new(config, library.is_built_in_game()),
            library,
            loaded: None,
            connections: 0,
            now: Duration::ZERO,
            next_update: Duration::ZERO,
        }
    }

    /// The time since the room opened.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The room as the host has it.
    pub fn lobby(&self) -> &Lobby {
        self.host.lobby()
    }

    /// Connects a new machine. The host recognises the player by the number `player`.
    pub fn join(&mut self, player: u8, entry: Entry) -> &mut Machine {
        let guest = self.new_guest(player, entry);
        self.connect(guest, skill_of(player), false)
    }

    /// Ends the program of the machine at `index`. The host notices that at once.
    pub fn quit(&mut self, index: usize) {
        let machine = &mut self.machines[index];
        machine.is_frozen = true;
        self.host.disconnect(self.now, machine.peer);
    }

    /// Starts the program of the machine at `index` afresh, and joins as `player`. The machine keeps
    /// its conditions, its clock's drift, its frame rate and its keyboard, but not its library.
    pub fn restart(&mut self, index: usize, player: u8, entry: Entry) -> &mut Machine {
        self.quit(index);
        let guest = self.new_guest(player, entry);
        let fresh = self.new_machine(guest, skill_of(player), false);
        let machine = &mut self.machines[index];
        let old = std::mem::replace(machine, fresh);
        machine.conditions = old.conditions;
        machine.drift = old.drift;
        machine.frame = old.frame;
        machine.has_keyboard = old.has_keyboard;
        machine
    }

    fn new_guest(&self, player: u8, entry: Entry) -> Guest {
        let credentials = Credentials {
            room: self.secret,
            player: Secret([player; 16]),
        };
        Guest::new(credentials, entry, self.library.is_built_in_game())
    }

    fn new_machine(&mut self, guest: Guest, skill: Skill, is_owner: bool) -> Machine {
        let peer = PeerId(self.connections);
        self.connections += 1;
        self.host.connect(self.now, peer, is_owner);
        Machine::new(self.now, peer, guest, skill)
    }

    pub(crate) fn connect(&mut self, guest: Guest, skill: Skill, is_owner: bool) -> &mut Machine {
        let machine = self.new_machine(guest, skill, is_owner);
        self.machines.push_mut(machine)
    }

    /// Gives each machine a random connection and clock. The worst, which the first machine gets,
    /// is a round trip of 250 ms, 40 ms of jitter, 10 % loss, an outage of 3 s in the next half
    /// minute, and 1 % of drift.
    pub fn worsen(&mut self) {
        for (index, machine) in self.machines.iter_mut().enumerate() {
            let outage = self.now + Duration::from_secs(30).mul_f32(self.random.rand_float());
            let sign = if self.random.rand_float() < 0.5 {
                1.0
            } else {
                -1.0
            };
            let mut share = || {
                if index == 0 {
                    1.0
                } else {
                    self.random.rand_float()
                }
            };
            machine.conditions = Conditions {
                round_trip: Duration::from_millis(250).mul_f32(share()),
                jitter: Duration::from_millis(40).mul_f32(share()),
                loss: 0.1 * share(),

                outage: outage..outage + Duration::from_secs(3).mul_f32(share()),
            };
            machine.drift = sign * 0.01 * f64::from(share());
        }
    }

    /// Lets `time` pass.
    pub fn run(&mut self, time: Duration) {
        self.run_until(time, |_| false);
    }

    /// Runs until `is_done` or for the `longest` time, and tells whether it is done.
    pub fn run_until(&mut self, longest: Duration, is_done: impl Fn(&Self) -> bool) -> bool {
        let end = self.now + longest;
        while !is_done(self) {
            if self.now >= end {
                return false;
            }
            self.step_host();
            self.step_guests();
        }
        true
    }

    /// Runs until the host has ended a race and every machine that follows it has too. Returns the
    /// host's results, unless that takes more than the `longest` time.
    pub fn run_race(&mut self, longest: Duration) -> Option<Results> {
        let earlier = self.results().count();
        let has_heard = |machine: &Machine, results: &Results| {
            let is_it = |event: &Event| matches!(event, Event::RaceOver(own) if **own == *results);
            machine.is_frozen || machine.guest.has_left() || machine.events.iter().any(is_it)
        };
        self.run_until(longest, |room| {
            let results = room.results().nth(earlier);
            results.is_some_and(|results| {
                room.machines
                    .iter()
                    .all(|machine| has_heard(machine, results))
            })
        });
        self.results().nth(earlier).cloned()
    }

    pub(crate) fn results(&self) -> impl Iterator<Item = &Results> {
        self.events.iter().filter_map(|event| match event {
            HostEvent::RaceOver(results, _) => Some(&**results),
            _ => None,
        })
    }

    /// Moves the time on by a millisecond, and gives the host its turn.
    pub fn step_host(&mut self) {
        self.now += STEP;
        let now = self.now;
        for machine in &mut self.machines {
            while let Some((_, packet)) = machine.up.receive(now) {
                self.host.receive(now, machine.peer, &packet);
            }
            if machine.guest.has_left() && machine.up.is_empty() {
                self.host.disconnect(now, machine.peer);
            }
        }
        if now >= self.next_update {
            self.next_update = self.host.update(now);
        }
        while let Some(output) = self.host.next_output() {
            match output {
                Output::Send(peer, packet) => {
                    if let Some(machine) = machine_of(&mut self.machines, peer) {
                        machine
                            .down
                            .send(now, packet, &machine.conditions, &mut self.random);
                    }
                }
                Output::Close(peer) => {
                    if let Some(machine) = machine_of(&mut self.machines, peer) {
                        machine.is_cut_off = true;
                    }
                }
                Output::Job(Job::Inventory(serial, settings)) => {
                    let content = self.library.inventory(&settings);
                    self.host.inventory_made(
                        now,
                        serial,
                        content.map_err(|error| error.to_string()),
                    );
                }
                Output::Job(Job::Load(number, setup)) => {
                    let race = self.library.load(&setup).map_err(|error| error.to_string());
                    self.loaded = race.clone().ok();
                    self.host.loaded(now, number, race);
                }
                Output::Event(event) => self.events.push(event),
            }
        }
    }

    /// Gives each machine whose frame is due its turn.
    pub fn step_guests(&mut self) {
        let now = self.now;
        let load = |setup: &RaceSetup| {
            let latest = self.loaded.clone().filter(|race| race.setup() == setup);
            latest.or_else(|| self.library.load(setup).ok())
        };
        for machine in self
            .machines
            .iter_mut()
            .filter(|machine| !machine.is_frozen && now >= machine.next_frame)
        {
            machine.next_frame = (machine.next_frame + machine.frame).max(now);
            machine.update(now, &self.library, load);
            while let Some(packet) = machine.guest.next_packet() {
                machine
                    .up
                    .send(now, packet, &machine.conditions, &mut self.random);
            }
        }
    }
}

/// The machine that has this connection, unless it has been restarted since.
fn machine_of(machines: &mut [Machine], peer: PeerId) -> Option<&mut Machine> {
    machines.iter_mut().find(|machine| machine.peer == peer)
}

/// Each player corners a little differently, so that the cars do not drive as one.
fn skill_of(player: u8) -> Skill {
    Skill::new(0.85 - 0.02 * f32::from(player % 8), true)
}
