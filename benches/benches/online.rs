//! Rooms of eight on a simulated network: what they cost, and whether they agree.
//!
//! Arguments choose among `traffic`, `catch-up` and `soak`. `RACES` sets the length of the soak.

use std::alloc::System;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use cap::Cap;
use rccars_build::Mod;
use rccars_build::generate::Generation;
use rccars_formats::Install;
use rccars_formats::catalog::{CarId, CarModel, TrackId, TrackSlot};
use rccars_net::simulated::{Conditions, Simulation};
use rccars_net::{Entry, HostConfig, Library, Schedule, ScheduledRace, Secret, Settings, Stage};
use tempfile::TempDir;

const PLAYERS: usize = 8;
const LONGEST_RACE: Duration = Duration::from_secs(3600);

/// It counts the whole process, since mods are compiled and tracks loaded on several threads.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// A dedicated server that waits for all eight players.
fn config(rotation: Vec<ScheduledRace>, seed: u64) -> HostConfig {
    let mut settings = Settings::new("Bench", TrackSlot::FIRST.into());
    settings.finish_wait = 10;
    let mut schedule = Schedule::default();
    schedule.rotation = rotation;
    schedule.min_players = PLAYERS as u8;
    let mut config = HostConfig::new(Secret::default(), settings);
    config.schedule = Some(schedule);
    config.seed = seed;
    config
}

/// Eight players in all three cars, every other one on a keyboard.
fn full_room(install: Install, laps: u32, seed: u64) -> Simulation {
    let track = TrackSlot::FIRST.into();
    let mut room = Simulation::new(config(vec![ScheduledRace { track, laps }], seed), install);
    for player in 0..PLAYERS {
        let mut entry = Entry::new("Bot");
        entry.car = CarModel::ALL[player % 3].into();
        room.join(player as u8, entry).has_keyboard = player % 2 == 1;
    }
    room
}

fn clock(room: &Simulation, machine: usize) -> f32 {
    room.machines[machine]
        .bot
        .race()
        .map_or(0.0, |race| race.confirmed().clock())
}

/// The first minute of a race among props and people, in which the cars are closest.
fn traffic(name: &str, conditions: &Conditions) {
    let mut room = full_room(rccars_demo::test_install(), 9, 1);
    for machine in &mut room.machines {
        machine.conditions = conditions.clone();
    }
    room.run_until(LONGEST_RACE, |room| clock(room, 0) > 0.0);
    let before: Vec<_> = room
        .machines
        .iter()
        .map(|machine| machine.traffic())
        .collect();
    let minute = Duration::from_secs(60);
    let end = room.now() + minute;
    let mut hosting = Duration::ZERO;
    while room.now() < end {
        let began = Instant::now();
        room.step_host();
        hosting += began.elapsed();
        room.step_guests();
    }

    let [up, down] = [0, 1].map(|way| {
        let used = room
            .machines
            .iter()
            .zip(&before)
            .map(|(machine, before)| machine.traffic()[way] - before[way]);
        used.max().unwrap_or(0) as f32 / 1000.0 / minute.as_secs_f32()
    });
    let mut corrections: Vec<_> = room
        .machines
        .iter()
        .flat_map(|machine| &machine.corrections)
        .collect();
    corrections.sort_by(|a, b| a.total_cmp(b));
    let [median, high, highest] =
        [50, 95, 99].map(|percent| 100.0 * corrections[corrections.len() * percent / 100]);
    let load = 100.0 * hosting.as_secs_f32() / minute.as_secs_f32();
    println!(
        "{name}: a guest sends {up:.1} kB/s and gets {down:.1} kB/s; the host takes {load:.1} % of a core"
    );
    println!(
        "  of {} corrections, half are under {median:.2} cm, 95 % under {high:.2} cm and 99 % under {highest:.2} cm",
        corrections.len()
    );
}

/// A spectator joins after five minutes, and the room stands still whenever it is computing.
fn catch_up() {
    let mut room = full_room(rccars_demo::test_install(), 99, 2);
    for machine in &mut room.machines {
        machine.frame = Duration::from_millis(100);
    }
    room.run_until(LONGEST_RACE, |room| clock(room, 0) > 300.0);
    for machine in &mut room.machines {
        machine.is_frozen = true;
    }
    room.join(8, Entry::new("Late")).conditions.round_trip = Duration::from_millis(100);
    room.run_until(LONGEST_RACE, |room| room.machines[8].guest.is_in_race());
    let loaded_at = room.now();
    let began = Instant::now();
    assert!(room.run_until(LONGEST_RACE, |room| clock(room, 8) > 300.0));
    let computing = began.elapsed();
    println!(
        "catching up five minutes: {computing:.2?} of computing, and {:.2?} of frames and round trips",
        room.now() - loaded_at
    );
}

/// A room that stays open for many races on the worst networks. It alternates between a built-in
/// track and the starter mod's, and its guests have to download that mod's track and car.
struct Soak {
    room: Simulation,
    game: Install,
    generation: Generation,
    folder: TempDir,
    /// The number of the player at each machine.
    players: [u8; PLAYERS],
}

impl Soak {
    /// The races after which the tracks and the machines that take a turn at leaving repeat.
    const CYCLE: usize = PLAYERS;
    /// By how many bytes the heap may differ between cycles. Races differ in length, and the
    /// host and the guests each keep their latest.
    const TOLERANCE: i64 = 256 << 10;

    fn open() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let starter = folder.path().join("starter");
        write_starter_mod(&starter);
        let starter = Mod::open(&starter).unwrap();
        let game = rccars_demo::proving_ground();
        let generation = Generation::cached_beside_program();
        let install = starter.lay_over(game.clone(), &generation).unwrap();
        let library = Library::new(
            install,
            vec![starter],
            generation.clone(),
            folder.path().join("host"),
        );
        let rotation = ["beach_1", "my_track"].map(|name| ScheduledRace {
            track: TrackId::new(name).unwrap(),
            laps: 1,
        });
        let mut soak = Self {
            room: Simulation::with_library(config(rotation.into(), 0), library),
            game,
            generation,
            folder,
            players: std::array::from_fn(|index| index as u8),
        };
        for (index, frame) in [17, 33, 50, 50, 66, 100, 100, 100].into_iter().enumerate() {
            let library = soak.library(index);
            let machine = soak.room.join(soak.players[index], Self::entry(index));
            machine.library = Some(library);
            machine.frame = Duration::from_millis(frame);
            machine.has_keyboard = index % 2 == 1;
        }
        soak
    }

    /// Every other player drives the added car.
    fn entry(index: usize) -> Entry {
        let mut entry = Entry::new("Bot");
        entry.car = if index.is_multiple_of(2) {
            CarId::new("my_car").unwrap()
        } else {
            CarModel::ALL[index % 3].into()
        };
        entry
    }

    /// The game of a machine, which has no mods but keeps its downloads.
    fn library(&self, index: usize) -> Library {
        let downloads = self.folder.path().join(index.to_string());
        Library::new(
            self.game.clone(),
            Vec::new(),
            self.generation.clone(),
            downloads,
        )
    }

    fn restart(&mut self, index: usize) {
        let library = self.library(index);
        let machine = self
            .room
            .restart(index, self.players[index], Self::entry(index));
        machine.library = Some(library);
    }

    /// Runs a race. One player quits during it and rejoins, and after it another makes way for a
    /// newcomer who has downloaded nothing.
    fn run_race(&mut self, number: usize) {
        self.room.worsen();
        let rejoiner = number % PLAYERS;
        let is_under_way = |room: &Simulation| {
            room.machines[rejoiner].guest.is_in_race() && clock(room, rejoiner) > 0.0
        };
        assert!(
            self.room.run_until(LONGEST_RACE, is_under_way),
            "race {number} never starts"
        );
        self.room.quit(rejoiner);
        self.room.run(Duration::from_secs(2));
        self.restart(rejoiner);

        let results = self.room.run_race(LONGEST_RACE).expect("the race ends");
        let added_cars = results
            .placings
            .iter()
            .filter(|placing| placing.car.added().is_some());
        assert_eq!(added_cars.count(), PLAYERS / 2, "race {number}");
        self.room.events = Vec::new();
        for machine in &mut self.room.machines {
            assert_eq!(machine.checksum(), Some(results.checksum), "race {number}");
            machine.events = Vec::new();
            machine.corrections = Vec::new();
        }

        let newcomer = (number + 3) % PLAYERS;
        self.players[newcomer] = self.players[newcomer].wrapping_add(PLAYERS as u8);
        fs::remove_dir_all(self.folder.path().join(newcomer.to_string())).unwrap();
        self.restart(newcomer);
        // The heap is comparable only once every guest has fetched and checked the next track.
        let is_settled = |room: &Simulation| matches!(room.lobby().stage, Stage::StartsIn(_));
        assert!(self.room.run_until(LONGEST_RACE, is_settled));
    }
}

fn write_starter_mod(folder: &Path) {
    for (name, content) in rccars_demo::starter_mod().unwrap() {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

/// Checks that every race ends with one checksum, and that the heap does not grow after the first cycle.
fn soak() {
    let races: usize =
        std::env::var("RACES").map_or(200, |races| races.parse().expect("RACES is a number"));
    let mut soak = Soak::open();

    let mut held_at_first = None;
    for number in 1..=races {
        soak.run_race(number);
        if number.is_multiple_of(Soak::CYCLE) {
            let held = HEAP.allocated() as i64;
            let growth = held - *held_at_first.get_or_insert(held);
            println!(
                "{number} races with one checksum each; the heap has {} kB ({:+} kB)",
                held / 1000,
                growth / 1000
            );
            assert!(growth < Soak::TOLERANCE, "the heap has grown");
        }
    }
}

fn main() {
    let names: Vec<_> = std::env::args()
        .skip(1)
        .filter(|name| !name.starts_with('-'))
        .collect();
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    if is_wanted("traffic") {
        let milliseconds = Duration::from_millis;
        traffic(
            "100 ms",
            &Conditions {
                round_trip: milliseconds(100),
                jitter: milliseconds(5),
                loss: 0.01,
                ..Conditions::default()
            },
        );
        traffic(
            "250 ms, 10 % loss",
            &Conditions {
                round_trip: milliseconds(250),
                jitter: milliseconds(40),
                loss: 0.1,
                ..Conditions::default()
            },
        );
    }
    if is_wanted("catch-up") {
        catch_up();
    }
    if is_wanted("soak") {
        soak();
    }
}
