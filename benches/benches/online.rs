//! Rooms of eight on a simulated network: what they cost, and whether they agree.
//!
//! Arguments choose among `traffic`, `catch-up` and `soak`. `RACES` shortens the last.

use std::time::{Duration, Instant};

use rccars_formats::Install;
use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_net::simulated::{Conditions, Simulation};
use rccars_net::{Entry, HostConfig, Schedule, Secret, Settings};

const LONGEST_RACE: Duration = Duration::from_secs(3600);

/// Eight players in all three cars, every other one on a keyboard.
fn full_room(install: Install, laps: u32, seed: u64) -> Simulation {
    let mut settings = Settings::new("Bench", TrackSlot::FIRST.into());
    settings.laps = laps;
    settings.finish_wait = 10;
    let mut schedule = Schedule::default();
    schedule.min_players = 8;
    let mut config = HostConfig::new(Secret::default(), settings);
    config.schedule = Some(schedule);
    config.seed = seed;
    let mut room = Simulation::new(config, install);
    for player in 0..8 {
        let mut entry = Entry::new("Bot");
        entry.car = CarModel::ALL[usize::from(player) % 3].into();
        room.join(player, entry).has_keyboard = player % 2 == 1;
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

/// Races on the worst networks, in two rooms that each stay open for half of them.
fn soak() {
    let races: u64 =
        std::env::var("RACES").map_or(200, |races| races.parse().expect("RACES is a number"));
    for seed in 0..2 {
        let mut room = full_room(rccars_demo::proving_ground(), 1, seed);
        for (machine, frame) in room
            .machines
            .iter_mut()
            .zip([17, 33, 50, 50, 66, 100, 100, 100])
        {
            machine.frame = Duration::from_millis(frame);
        }
        let mut held = 0;
        for race in 1..=races / 2 {
            let memory = allocation_counter::measure(|| {
                room.worsen();
                let results = room.run_race(LONGEST_RACE).expect("the race ends");
                room.events = Vec::new();
                for machine in &mut room.machines {
                    assert_eq!(
                        machine.checksum(),
                        Some(results.checksum),
                        "race {race} of room {seed}"
                    );
                    machine.events = Vec::new();
                    machine.corrections = Vec::new();
                }
            });
            held += memory.bytes_current;
            if race == 1 || race % 25 == 0 {
                println!(
                    "room {seed}: {race} races with one checksum each; the host and its guests hold {} kB",
                    held / 1000
                );
            }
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
