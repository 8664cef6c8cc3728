//! The damage sweep: whole sessions in which two guests' packets are spoilt in both directions.
//!
//! Nothing may panic, hang or take much memory, and the three honest members must end every race
//! with the host's checksum. A session depends only on its seed. For a long sweep, name more seeds:
//!
//! `SWEEP_SEEDS=0..200 cargo test -p rccars-net --lib sweep -- --nocapture`

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use rccars_build::Mod;
use rccars_build::generate::Generation;
use rccars_formats::catalog::{CarId, TrackId};
use rccars_sim::Difficulty;
use tempfile::TempDir;

use super::damage::{Damage, Direction, Target};
use super::*;

/// The machines whose packets are left alone: two players and a spectator. Even while one of them
/// rejoins, the others are too many for a vote to kick them.
const HONEST: Range<usize> = 0..3;
const SPECTATOR: usize = 2;
/// The machines whose packets are damaged.
const FAULTY: Range<usize> = 3..5;
/// The most bytes that a host and its five guests may hold at once.
const MEMORY_LIMIT: u64 = 64 << 20;

/// The host's mod, and a folder for all that the machines write.
struct Files {
    folder: TempDir,
    generation: Generation,
    host: Library,
}

impl Files {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // The comment does not compress, so that the car takes several chunks.
        let mut random = oorandom::Rand64::new(1);
        let padding: String = (0..12_000)
            .map(|_| format!("{:016x}", random.rand_u64()))
            .collect();
        let path = folder.path().join("mod");
        for (name, content) in [
            ("tracks/yard.glb", models::yard(6.0)),
            ("cars/van.glb", models::van()),
            ("cars/van.toml", format!("# {padding}").into_bytes()),
        ] {
            fs::create_dir_all(path.join(name).parent().unwrap()).unwrap();
            fs::write(path.join(name), content).unwrap();
        }
        let generation = Generation::cached_in(folder.path().join("compiled"));
        let added = Mod::open(&path).unwrap();
        let install = added.lay_over(YARD.clone(), &generation).unwrap();
        let host = Library::new(
            install,
            vec![added],
            generation.clone(),
            folder.path().join("host"),
        );
        Self {
            folder,
            generation,
            host,
        }
    }

    /// A game without mods. It has what earlier libraries of this `name` have downloaded.
    fn guest_library(&self, name: &str) -> Library {
        let downloads = self.folder.path().join("downloads").join(name);
        Library::new(YARD.clone(), Vec::new(), self.generation.clone(), downloads)
    }
}

struct Session<'a> {
    files: &'a Files,
    room: Simulation,
    damage: Damage,
    /// What is damaged on the connection of each machine.
    targets: [Target; FAULTY.end],
}

impl<'a> Session<'a> {
    /// A dedicated server that goes back and forth between an added track and a built-in one.
    fn new(files: &'a Files, seed: u64) -> Self {
        let mut rotation = ["yard", "beach_1"].map(|name| ScheduledRace {
            track: TrackId::new(name).unwrap(),
            laps: 1,
        });
        rotation.rotate_left(seed as usize % 2);
        let mut config = config();
        config.seed = seed;
        config.settings.finish_wait = 5;
        config.settings.opponents = (seed % 4 == 3).then_some(Difficulty::Easy);
        config.schedule = Some(Schedule {
            rotation: rotation.into(),
            min_players: 2,
            ready_wait: Duration::from_secs(4),
            ..Schedule::default()
        });
        let mut room = Simulation::with_library(config, files.host.clone());
        for index in HONEST.start..FAULTY.end {
            let machine = room.join(index as u8, entry_of(index));
            machine.library = Some(files.guest_library(&index.to_string()));
            machine.conditions.round_trip = Duration::from_millis(20);
            machine.frame = Duration::from_millis(50);
        }
        Self {
            files,
            room,
            damage: Damage::new(seed),
            targets: [Target::Any; FAULTY.end],
        }
    }

    /// Runs one race, in which the honest machine `rejoiner` is restarted, and checks its outcome.
    fn run_race(&mut self, number: u32, rejoiner: usize) {
        let deadline = self.room.now() + 2 * LONGEST_RACE;
        let mut has_rejoined = false;
        while !HONEST
            .clone()
            .all(|index| has_results(&self.room.machines[index], number))
        {
            assert!(self.room.now() < deadline, "race {number} never ends");
            self.step();
            let machine = &self.room.machines[rejoiner];
            if !has_rejoined && machine.guest.is_in_race() && confirmed(machine).ticks() > 60 {
                has_rejoined = true;
                // The spectator comes back with nothing, and downloads during the race.
                let name = if rejoiner == SPECTATOR {
                    "late".into()
                } else {
                    rejoiner.to_string()
                };
                let machine = self
                    .room
                    .restart(rejoiner, rejoiner as u8, entry_of(rejoiner));
                machine.library = Some(self.files.guest_library(&name));
            }
        }
        assert!(has_rejoined);
        let results = self.room.results().last().unwrap();
        for index in HONEST {
            let machine = &self.room.machines[index];
            assert_eq!(failure(machine), None);
            assert!(!is_out_of_step(machine));
            assert_eq!(
                machine.checksum(),
                Some(results.checksum),
                "machine {index}"
            );
            let member = Some(id(&self.room, index));
            let has_raced = results
                .placings
                .iter()
                .any(|placing| placing.member == member);
            assert_eq!(has_raced, index != SPECTATOR, "{results:?}");
        }
        assert!(results.placings[0].time.is_some(), "{results:?}");
    }

    /// Lets a millisecond pass.
    fn step(&mut self) {
        self.room.step_host();
        for index in FAULTY {
            let pipe = &mut self.room.machines[index].down;
            pipe.tamper(|packet| {
                self.damage
                    .apply(self.targets[index], Direction::ToGuest, packet)
            });
        }
        self.room.step_guests();
        for index in FAULTY {
            let machine = &mut self.room.machines[index];
            machine.up.tamper(|packet| {
                self.damage
                    .apply(self.targets[index], Direction::ToHost, packet)
            });
            // Damage may also leave a guest out of the race or waiting for good, so each restarts now and then.
            let mean_wait_ms = if machine.guest.has_left() { 200 } else { 4000 };
            if self.damage.pick(mean_wait_ms) == 0 {
                self.restart_faulty(index);
            } else if self.damage.pick(700) == 0 {
                let request = self.random_request();
                self.room.machines[index].guest.ask(request);
            }
        }
    }

    /// Brings a faulty machine back, usually as the same player, and sometimes without its downloads.
    fn restart_faulty(&mut self, index: usize) {
        let player = if self.damage.pick(4) == 0 {
            10 + self.damage.pick(200)
        } else {
            index
        };
        let name = if self.damage.pick(3) == 0 {
            format!("at {}", self.room.now().as_millis())
        } else {
            index.to_string()
        };
        self.targets[index] = self.damage.pick_target();
        let machine = self.room.restart(index, player as u8, entry_of(index));
        machine.library = Some(self.files.guest_library(&name));
    }

    fn random_request(&mut self) -> Request {
        let member = MemberId(self.damage.pick(8) as u32);
        match self.damage.pick(16) {
            0..=2 => Request::Enter(entry_of(self.damage.pick(5))),
            3 | 4 => Request::Ready(false),
            5..=7 => Request::Say(Line::new("Cześć")),
            8 => Request::VoteTrack(Some(self.damage.pick(3) as u8)),
            9 => Request::VoteKick(member),
            10 => Request::GiveUp,
            11 => Request::Configure(self.room.lobby().settings.clone()),
            12 => Request::Start,
            13 => Request::EndRace,
            14 => Request::Kick(member),
            _ => Request::Ban(member),
        }
    }
}

/// Every third machine drives the added car.
fn entry_of(index: usize) -> Entry {
    let mut entry = entry(index as u8);
    entry.is_spectator = index == SPECTATOR;
    if index.is_multiple_of(3) {
        entry.car = CarId::new("van").unwrap();
    }
    entry
}

fn has_results(machine: &Machine, number: u32) -> bool {
    let is_it =
        |event: &Event| matches!(event, Event::RaceOver(results) if results.number == number);
    machine.events.iter().any(is_it)
}

fn seeds() -> Range<u64> {
    let text = std::env::var("SWEEP_SEEDS").unwrap_or("0..2".into());
    let (first, end) = text.split_once("..").expect("SWEEP_SEEDS is like 0..200");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn damaged_packets_harm_nobody_but_their_own_guest() {
    let files = Files::new();
    let mut totals = BTreeMap::<&str, u32>::new();
    for seed in seeds() {
        println!("seed {seed}");
        let memory = allocation_counter::measure(|| {
            let mut session = Session::new(&files, seed);
            session.run_race(1, 1);
            session.run_race(2, SPECTATOR);
            for (name, count) in session.damage.counts {
                *totals.entry(name).or_default() += count;
            }
        });
        assert!(memory.bytes_max < MEMORY_LIMIT, "{memory:?}");
        fs::remove_dir_all(files.folder.path().join("downloads")).unwrap();
    }
    println!("damaged messages: {totals:?}");
    for name in [Direction::ToHost, Direction::ToGuest]
        .map(Direction::messages)
        .concat()
    {
        assert!(totals.contains_key(name), "no {name} was damaged");
    }
}
