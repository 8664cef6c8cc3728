//! The lines on standard output. No line starts with a player's words, so none can pass for
//! `invite:` or `checksum:`.

use std::fmt::Display;

use rccars_net::{RaceCard, Results};
use rccars_sim::RaceTime;

/// Like `println!`, but it escapes control characters and ignores errors: a closed pipe must not
/// end the race.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), "{}", rccars_formats::Printable(format_args!($($text)*)));
    }};
}
pub(crate) use say;

/// Prints `what` after the time of day.
pub(crate) fn timestamped(what: impl Display) {
    say!("[{}] {what}", jiff::Zoned::now().strftime("%T"));
}

pub(crate) fn start(card: &RaceCard) {
    let setup = card.setup();
    timestamped(format_args!(
        "Race {} on {}: {}, {}",
        card.number,
        setup.track,
        counted(setup.laps as usize, "lap"),
        counted(card.starters.len(), "player")
    ));
}

pub(crate) fn results(results: &Results) {
    let Results {
        number,
        round,
        rounds,
        ..
    } = results;
    if *rounds > 1 {
        say!("Results of race {number}, round {round} of {rounds}");
    } else {
        say!("Results of race {number}");
    }
    say!(
        "     {:24} {:12} {:>9} {:>9} {:>6} {:>5}",
        "Driver",
        "Car",
        "Time",
        "Best lap",
        "Points",
        "Total"
    );
    for (place, row) in (1..).zip(&results.placings) {
        say!(
            "{place:3}. {:24} {:12} {:>9} {:>9} {:6} {:5}",
            row.name,
            row.car.to_string(),
            time_or_dash(row.time),
            time_or_dash(row.best_lap),
            row.points,
            row.total
        );
    }
}

pub(crate) fn checksum(checksum: u64) {
    say!("checksum: {checksum:016x}");
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A time as `1:02.35`, or a dash.
fn time_or_dash(seconds: Option<f32>) -> String {
    seconds.map_or("-".into(), |seconds| RaceTime(seconds).to_string())
}
