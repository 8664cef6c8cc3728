//! Runs a race without a window and prints the results.
//!
//! `cargo run -p rccars-demo --example headless_race [game folder] [track]`

use std::error::Error;

use rccars_demo::Generation;
use rccars_formats::Warnings;
use rccars_formats::text::Language;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Race, RaceSetup, RaceTime, TickInput};

/// In seconds.
const TIME_LIMIT: f32 = 600.0;

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index, default: &str| std::env::args().nth(index).unwrap_or(default.into());
    let install = rccars_demo::open_game(
        argument(1, "demo").as_ref(),
        &[],
        &Generation::cached_for_user(),
    )?;

    let mut warnings = Warnings::new();
    let mut race = Race::load(
        &install,
        &RaceSetup::new(argument(2, "beach_1")),
        &mut warnings,
    )?;
    let language = Language::load(&install, None, &mut warnings);
    for warning in warnings.iter() {
        eprintln!("warning: {warning}");
    }

    let mut driver =
        RacingDriver::for_race(&race, Skill::EXPERT).ok_or("the track has no route")?;
    while race.clock() < TIME_LIMIT && !race.standings().all(|row| row.finished) {
        let pedals = driver.drive(&race, 0);
        race.step(&TickInput::new(pedals));
    }

    for row in race.standings() {
        let car = &race.cars()[row.car];
        let name = car.driver().name_in(&language);
        println!(
            "{}. {name:<12} {:<8} {}",
            row.place,
            car.model(),
            RaceTime(row.time)
        );
    }
    Ok(())
}
