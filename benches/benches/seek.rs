//! Seeking in the replay of a ten-minute race, and working out a track's medals.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use rccars_demo::Generation;
use rccars_formats::{Install, Warnings};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::replay::{Fidelity, Playback, RaceSource, Replay};
use rccars_sim::{
    MAX_LAPS, MAX_PLAYERS, Medals, PlayerSetup, Race, RaceSetup, TICKS_PER_SECOND, TickInput,
};

const TICKS: u32 = 600 * TICKS_PER_SECOND;
/// The last ticks before two snapshots, one early and one late: the furthest that a seek has to play.
const WORST_TICKS: [u32; 2] = [10 * TICKS.div_ceil(128) - 1, 120 * TICKS.div_ceil(128) - 1];

/// Ten minutes of this many players among the opponents that still fit, props and people.
fn record(install: &Install, players: usize) -> Replay {
    let mut setup = RaceSetup::new("beach_1");
    setup.players = vec![PlayerSetup::default(); players];
    setup.laps = MAX_LAPS;
    let race = Race::load(install, &setup, &mut Warnings::new()).expect("the built-in track loads");
    let driver = RacingDriver::for_race(&race, Skill::EXPERT).expect("it has a route");
    let mut drivers = vec![driver; players];
    let mut source = RaceSource::from(race);
    for _ in 0..TICKS {
        let mut input = TickInput::default();
        for (player, driver) in drivers.iter_mut().enumerate() {
            input.set_pedals(player, driver.drive(source.race(), player));
        }
        source.step(&input);
    }
    source.recording().expect("a live race is recorded")
}

fn seek(criterion: &mut Criterion) {
    let install = rccars_demo::install_with(&Generation::cached_for_user());
    let without_opponents = install.clone().without("Scripts/ailayouts.ini");
    let cases = [
        ("one player", 1, &install, Fidelity::Simulated),
        ("eight players", MAX_PLAYERS, &install, Fidelity::Simulated),
        (
            "from poses",
            1,
            &without_opponents,
            Fidelity::OtherOpponents,
        ),
    ];
    for (name, players, played_on, fidelity) in cases {
        let replay = record(&install, players);
        let opening =
            Playback::load(played_on, replay, &mut Warnings::new()).expect("the replay fits");
        let mut group = criterion.benchmark_group(format!("seek/{name}"));
        group
            .sample_size(10)
            .warm_up_time(Duration::from_millis(500));
        group.bench_function("prepare", |bencher| {
            bencher.iter(|| opening.clone().prepare())
        });
        let mut playback = opening.clone();
        playback.prepare();
        assert_eq!(playback.fidelity(), fidelity);
        let mut targets = WORST_TICKS.into_iter().cycle();
        group.bench_function("the longest seek", |bencher| {
            bencher.iter(|| playback.seek(targets.next().expect("a cycle has no end")));
        });
        group.finish();
    }

    let race = Race::load(&install, &RaceSetup::new("beach_1"), &mut Warnings::new())
        .expect("the built-in track loads");
    let mut group = criterion.benchmark_group("medals");
    group.sample_size(10).bench_function("one car", |bencher| {
        bencher.iter(|| Medals::drive(&install, race.assets(), &PlayerSetup::default()));
    });
    group.finish();
}

criterion_group!(benches, seek);
criterion_main!(benches);
