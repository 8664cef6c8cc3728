//! Whole races on a round track.

mod attract;
mod challengers;
mod determinism;
mod medals;
mod modes;
mod nearby;
mod news;
mod opponents;
mod pinned;
mod retiring;
mod rollback;
mod rules;
mod seats;
mod takeover;
mod times;

use rccars_physics::Placement;

use crate::driver::{RacingDriver, Skill};
use crate::fixture::{circle_race, ground, plain_setup};
use crate::{Command, Event, Pedals, Race, RaceSetup, Scenes, TickInput};

fn solo() -> Race {
    circle_race(
        ground(),
        &RaceSetup {
            opponents: None,
            ..plain_setup()
        },
        &[],
    )
}

/// Each event, with the number of ticks that came before its own.
type Log = Vec<(u32, Event)>;

fn run(race: &mut Race, ticks: u32, mut input: impl FnMut(&Race) -> TickInput) -> Log {
    let mut log = Log::new();
    for tick in 0..ticks {
        race.step(&input(race));
        log.extend(race.events().iter().map(|&event| (tick, event)));
    }
    log
}

fn hold(race: &mut Race, pedals: Pedals, ticks: u32) -> Log {
    run(race, ticks, |_| TickInput::new(pedals))
}

fn apply(race: &mut Race, command: Command) -> Log {
    run(race, 1, |_| TickInput::new(Pedals::PARKED).with(command))
}

fn put(race: &mut Race, car: usize, at: Placement, speed: f32) -> Log {
    apply(race, Command::Place { car, at, speed })
}

/// The first player races for this many ticks.
fn drive(race: &mut Race, ticks: u32) -> Log {
    let mut driver = RacingDriver::for_race(race, Skill::EXPERT).unwrap();
    run(race, ticks, |race| TickInput::new(driver.drive(race, 0)))
}

fn ticks_of(log: &Log, wanted: impl Fn(&Event) -> bool) -> Vec<u32> {
    log.iter()
        .filter(|(_, event)| wanted(event))
        .map(|&(tick, _)| tick)
        .collect()
}

fn returns(log: &Log) -> Vec<u32> {
    ticks_of(log, |event| matches!(event, Event::Returned { .. }))
}
