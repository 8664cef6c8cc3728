//! The lines on standard output. No line starts with a player's words, so none can pass for
//! `invite:` or `checksum:`.

use std::fmt::Display;

use rccars_net::{RaceCard, Results};

/// Prints a line at once. A reader that has gone away is no reason to end the race.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), "{}", rccars_formats::Printable(format_args!($($text)*)));
    }};
}
pub(crate) use say;

/// Prints `what` after the time of day.
pub(crate) fn happening(what: impl Display) {
    say!("[{}] {what}", jiff::Zoned::now().strftime("%T"));
}

pub(crate) fn start(card: &RaceCard) {
    let setup = card.setup();
    happening(format_args!(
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
            clock(row.time),
            clock(row.best_lap),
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

/// Seconds as `1:02.35`, or a dash.
fn clock(seconds: Option<f32>) -> String {
    let Some(seconds) = seconds else {
        return "-".into();
    };
    let hundredths = (seconds * 100.0).round() as u32;
    format!(
        "{}:{:02}.{:02}",
        hundredths / 6000,
        hundredths / 100 % 60,
        hundredths % 100
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_rounded_before_it_is_split() {
        assert_eq!(clock(Some(62.35)), "1:02.35");
        assert_eq!(clock(Some(59.999)), "1:00.00");
        assert_eq!(clock(None), "-");
    }
}
