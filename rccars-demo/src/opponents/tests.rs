//! The balance of the races, judged by driving them.

use std::sync::{Arc, LazyLock};

use rccars_build::track::REFERENCE_SKILL;
use rccars_formats::{Install, Warnings};
use rccars_sim::driver::{RacingDriver, RacingLine, Skill};
use rccars_sim::route::{Route, RoutePoint};
use rccars_sim::{
    Assets, Difficulty, Event, Mode, PlayerSetup, Race, RaceSetup, Scenes, TickInput, ticks_in,
};

use super::*;
use crate::Generation;
use crate::places::DESIGNS;
use crate::track::{Design, Path};

static INSTALL: LazyLock<Install> =
    LazyLock::new(|| crate::install_with(&Generation::cached_beside_program()));
static SCENES: LazyLock<[Scenes; 4]> =
    LazyLock::new(|| DESIGNS.map(|design| Scenes::load(&INSTALL, design.scene).unwrap()));
static TRACKS: LazyLock<[Arc<Assets>; 4]> = LazyLock::new(|| {
    SCENES.each_ref().map(|scenes| {
        Arc::new(Assets::from_scenes(&INSTALL, scenes, &mut Warnings::new()).unwrap())
    })
});

/// A way to drive.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    /// In a stock car, it weaves from edge to edge, brakes early, keeps a tenth under the top
    /// speed and stamps on the brake every 15 s.
    Sloppy,
    Clean {
        turbo: bool,
        shortcut: bool,
    },
}

const fn clean(turbo: bool, shortcut: bool) -> Style {
    Style::Clean { turbo, shortcut }
}

/// Who should win a quick race, and who should not.
const BALANCE: [(Difficulty, Style, bool); 6] = [
    (Difficulty::Easy, Style::Sloppy, true),
    (Difficulty::Normal, clean(false, false), true),
    (Difficulty::Hard, clean(false, false), false),
    (Difficulty::Hard, clean(true, false), false),
    (Difficulty::Hard, clean(false, true), false),
    (Difficulty::Hard, clean(true, true), true),
];

impl Style {
    fn driver(self, track_index: usize) -> RacingDriver {
        let track = TRACKS[track_index].track();
        let route = TRACKS[track_index].route().unwrap();
        let Self::Clean { turbo, shortcut } = self else {
            let line = RacingLine::plan(track, route, Lane::new(0.0, 0.8, 9.0));
            return RacingDriver::new(line, Skill::new(0.5, false).no_faster_than(7.3));
        };
        let detour = shortcut.then(|| by_shortcut(DESIGNS[track_index], route));
        let line = RacingLine::plan(track, detour.as_ref().unwrap_or(route), Lane::FREE);
        RacingDriver::new(
            line,
            if turbo {
                Skill::EXPERT
            } else {
                REFERENCE_SKILL
            },
        )
    }

    /// Three laps in an Overkill. Each track pays for about one more level of parts.
    fn setup(self, track_index: usize, level: Difficulty) -> RaceSetup {
        let parts = if self == Self::Sloppy {
            0
        } else {
            track_index as u8
        };
        let mut setup = RaceSetup::new(DESIGNS[track_index].scene);
        setup.players[0].upgrades = Upgrades::all(parts);
        setup.opponents = Some(level);
        setup.countdown = false;
        setup
    }
}

/// `route` with the shortcut in place of the stretch that it cuts off.
fn by_shortcut(design: &Design, route: &Route) -> Route {
    const STEP: f32 = 4.0;
    let lap = design.path();
    let shortcut = Path::open(design.shortcut);
    let [leaves, joins] = [0.0, shortcut.length()].map(|end| lap.along(shortcut.at(end).plan()));
    let is_cut_off = |point: &RoutePoint| {
        let along = lap.along([point.position.x, point.position.z]);
        !point.is_checkpoint && (leaves - STEP..joins + STEP).contains(&along)
    };
    let mut points = route.points().to_vec();
    let first = points.iter().position(is_cut_off).unwrap();
    points.retain(|point| !is_cut_off(point));
    let detour = shortcut.stations(STEP);
    let detour = detour.iter().map(|station| {
        let mut point = RoutePoint::new("shortcut", station.position, false);
        point.guide_width = 2.0 * station.half_width;
        point
    });
    points.splice(first..first, detour);
    Route::new(points).unwrap()
}

struct Outcome {
    /// The player's time, s.
    time: f32,
    /// By how much the player beat the best opponent, s.
    lead: f32,
    /// The player's resets and wrong-way warnings.
    mishaps: Vec<Event>,
}

fn run(track_index: usize, style: Style, setup: &RaceSetup) -> Outcome {
    let mut warnings = Warnings::new();
    let mut race = Race::on_track(
        &INSTALL,
        &SCENES[track_index],
        TRACKS[track_index].clone(),
        setup,
        &mut warnings,
    )
    .unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    let field = setup.opponents.map_or(0, |level| 3 + level as usize);
    assert_eq!(race.line_up().entrants.len(), field);

    let mut driver = style.driver(track_index);
    let mut mishaps = Vec::new();
    for _ in 0..ticks_in(300.0) {
        let mut pedals = driver.drive(&race, 0);
        pedals.lock |= style == Style::Sloppy && race.clock() % 15.0 > 14.5;
        race.step(&TickInput::new(pedals));
        mishaps.extend(race.events().iter().filter(|event| {
            matches!(
                event,
                Event::Returned { car: 0, .. } | Event::WrongWay { .. }
            )
        }));
        let mut times = race.cars().iter().map(|car| car.course().finish_time());
        let player = times.next().flatten();
        let best = times.flatten().reduce(f32::min);
        if let Some(time) = player
            && (best.is_some() || field == 0)
        {
            let lead = best.map_or(0.0, |best| best - time);
            return Outcome {
                time,
                lead,
                mishaps,
            };
        }
    }
    panic!("{style:?} does not finish on {}", setup.track);
}

#[test]
fn every_car_gains_by_every_shortcut_and_breaks_no_rule() {
    /// As a share of the lap: a faster car saves the same metres in fewer seconds.
    const LEAST_GAIN: f32 = 0.05;
    for (track_index, design) in DESIGNS.iter().enumerate() {
        for model in CarModel::ALL {
            let mut setup = RaceSetup::solo(design.scene, PlayerSetup::new(model));
            setup.laps = 1;
            setup.objects = false;
            let [long, short] = [false, true].map(|cut| run(track_index, clean(true, cut), &setup));
            let gain = long.time - short.time;
            let facts = format!("{} {model}: gains {gain:.1} s", design.scene);
            println!("{facts}");
            assert_eq!(short.mishaps, [], "{facts}");
            assert!(gain > LEAST_GAIN * long.time, "{facts}");
        }
    }
}

/// Checks [`BALANCE`] against the median lead over some seeds, and prints it.
fn check_balance(objects: bool, seeds: u64) {
    let mut upsets = Vec::new();
    for (track_index, design) in DESIGNS.iter().enumerate() {
        for (level, style, should_win) in BALANCE {
            let lead = |seed| {
                let mut setup = style.setup(track_index, level);
                setup.objects = objects;
                setup.seed = seed;
                run(track_index, style, &setup).lead
            };
            let mut leads: Vec<f32> = (0..seeds).map(lead).collect();
            leads.sort_by(f32::total_cmp);
            let median = leads[leads.len() / 2];
            let wins = leads.iter().filter(|&&lead| lead > 0.0).count();
            let facts = format!(
                "{} {level:?} {style:?}: {median:+.1} s, won {wins}",
                design.scene
            );
            println!("{facts}");
            upsets.extend(((median > 0.0) != should_win).then_some(facts));
        }
    }
    assert!(upsets.is_empty(), "{upsets:#?}");
}

#[test]
fn a_sloppy_driver_wins_on_easy_and_hard_takes_the_turbo_and_the_shortcut() {
    check_balance(false, 1);
}

#[test]
#[ignore = "168 races: run it after changing a pace, a car or a cast"]
fn the_balance_holds_among_people_and_traffic() {
    check_balance(true, 7);
}

#[test]
fn a_clean_lap_without_the_turbo_outpaces_the_championship() {
    for (track_index, design) in DESIGNS.iter().enumerate() {
        let mut setup = clean(false, false).setup(track_index, Difficulty::Hard);
        setup.mode = Mode::Championship;
        let assets = TRACKS[track_index].clone();
        let race = Race::on_track(
            &INSTALL,
            &SCENES[track_index],
            assets,
            &setup,
            &mut Warnings::new(),
        )
        .unwrap();
        let recorder = super::open_recorder(&INSTALL, design.scene).unwrap();
        let lap = recorder
            .flying_lap(setup.players[0].clone(), REFERENCE_SKILL)
            .unwrap();
        for entrant in &race.line_up().entrants {
            for drive in entrant.variants().iter().map(|variant| variant.drive()) {
                let theirs = (drive.end_time() - drive.cycle_time()) / entrant.rate(Some(0.0));
                assert!(lap < theirs, "{}: {lap} s against {theirs} s", design.scene);
            }
        }
    }
}
