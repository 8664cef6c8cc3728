//! Rooms on the simulated network.

mod damage;
mod hostile;
mod lobby;
mod membership;
pub(crate) mod models;
mod racing;
mod sweep;

use std::sync::LazyLock;
use std::time::Duration;

use rccars_formats::Install;
use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_sim::Race;
use rccars_sim::driver::Skill;

use crate::protocol::{Channel, Packet};
use crate::simulated::{Conditions, Machine, Simulation};
use crate::*;

const SECRET: Secret = Secret([7; 16]);
const MOMENT: Duration = Duration::from_millis(300);
const LONGEST_RACE: Duration = Duration::from_secs(200);

static YARD: LazyLock<Install> = LazyLock::new(rccars_demo::proving_ground);

fn seconds(seconds: f32) -> Duration {
    Duration::from_secs_f32(seconds)
}

/// One lap of the proving ground.
fn config() -> HostConfig {
    let mut settings = Settings::new("Yard", TrackSlot::FIRST.into());
    settings.laps = 1;
    HostConfig::new(SECRET, settings)
}

fn entry(player: u8) -> Entry {
    Entry {
        car: CarModel::ALL[usize::from(player) % 3].into(),
        ..Entry::new(&format!("P{player}"))
    }
}

fn credentials(player: u8) -> Credentials {
    Credentials {
        room: SECRET,
        player: Secret([player; 16]),
    }
}

/// A room that starts by itself once these many players, who have joined, are ready.
fn server(players: u8, change: impl FnOnce(&mut HostConfig)) -> Simulation {
    let mut config = config();
    config.schedule = Some(Schedule {
        min_players: players,
        ..Schedule::default()
    });
    change(&mut config);
    let mut room = Simulation::new(config, YARD.clone());
    for player in 0..players {
        room.join(player, entry(player));
    }
    room
}

/// A room whose first player is its owner, after all have settled in.
fn party(players: u8) -> Simulation {
    let mut room = Simulation::new(config(), YARD.clone());
    room.connect(
        Guest::new(credentials(0), entry(0), true),
        Skill::EXPERT,
        true,
    );
    for player in 1..players {
        room.join(player, entry(player));
    }
    room.run(MOMENT);
    room
}

fn ask(room: &mut Simulation, machine: usize, request: Request) {
    room.machines[machine].guest.ask(request);
    room.run(MOMENT);
}

fn id(room: &Simulation, machine: usize) -> MemberId {
    room.machines[machine].guest.me().unwrap().id
}

fn names(lobby: &Lobby) -> Vec<&str> {
    lobby
        .members
        .iter()
        .map(|member| &*member.entry.name)
        .collect()
}

fn failure(machine: &Machine) -> Option<&Failure> {
    machine.events.iter().find_map(|event| match event {
        Event::Left(failure) => Some(failure),
        _ => None,
    })
}

fn chat(machine: &Machine) -> Vec<String> {
    let line = |event: &Event| match event {
        Event::Notice(notice) => Some(notice.to_string()),
        _ => None,
    };
    machine.events.iter().filter_map(line).collect()
}

fn confirmed(machine: &Machine) -> &Race {
    machine.bot.race().unwrap().confirmed()
}

/// Runs until the first machine's race shows this time.
fn run_to_clock(room: &mut Simulation, clock: f32) {
    let is_there = |room: &Simulation| {
        room.machines[0]
            .bot
            .race()
            .is_some_and(|race| race.confirmed().clock() >= clock)
    };
    assert!(room.run_until(LONGEST_RACE, is_there));
}

fn is_out_of_step(machine: &Machine) -> bool {
    machine
        .events
        .iter()
        .any(|event| matches!(event, Event::OutOfStep { .. }))
}

/// Gives the host a message as if a machine had sent it.
fn send_as(
    room: &mut Simulation,
    machine: usize,
    channel: Channel,
    message: &impl serde::Serialize,
) {
    let peer = room.machines[machine].peer;
    room.host
        .receive(room.now(), peer, &Packet::new(channel, message));
}
