//! What is shown of a race whose inputs arrive late.

use std::ops::RangeInclusive;

use rccars_physics::Vec3;

use super::pinned::crowded_race;
use super::*;
use crate::fixture::on_circle;
use crate::world::{SoundRequest, WorldEvent};
use crate::{MAX_PLAYERS, Phase, PlayerSetup, RaceCar, Rollback};

const LAG: u32 = 12;

fn setup(players: usize) -> RaceSetup {
    RaceSetup {
        players: vec![PlayerSetup::default(); players],
        opponents: None,
        laps: 1,
        ..plain_setup()
    }
}

fn pair() -> Race {
    circle_race(ground(), &setup(2), &[])
}

/// Among every kind of object.
fn crowd(players: usize) -> Race {
    crowded_race(&RaceSetup {
        objects: true,
        laps: 2,
        ..setup(players)
    })
}

/// The inputs with which every player races for this many ticks.
fn driven(race: &Race, ticks: u32) -> Vec<TickInput> {
    let mut race = race.clone();
    let driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
    let mut drivers = vec![driver; race.setup().players.len()];
    let tick = |_| {
        let mut input = TickInput::default();
        for (player, driver) in drivers.iter_mut().enumerate() {
            input.set_pedals(player, driver.drive(&race, player));
        }
        race.step(&input);
        input
    };
    (0..ticks).map(tick).collect()
}

/// Shows each of `ticks`, learning each input from the `truth` when it is [`LAG`] ticks old and
/// taking it from `guess` until then. Both get the number of the tick, from 1.
fn play(
    rollback: &mut Rollback,
    ticks: RangeInclusive<u32>,
    truth: impl Fn(u32) -> TickInput,
    guess: impl Fn(u32) -> TickInput,
    mut watch: impl FnMut(&Rollback),
) {
    for tick in ticks {
        while rollback.confirmed().ticks() + LAG < tick {
            rollback.confirm(&truth(rollback.confirmed().ticks() + 1));
        }
        rollback.advance_to(tick, |race| guess(race.ticks() + 1));
        watch(rollback);
    }
}

fn idle(_: u32) -> TickInput {
    TickInput::default()
}

/// The second player presses `pedals` in these ticks.
fn pressing(pedals: Pedals, ticks: &[u32]) -> impl Fn(u32) -> TickInput {
    move |tick| {
        let mut input = TickInput::default();
        if ticks.contains(&tick) {
            input.set_pedals(1, pedals);
        }
        input
    }
}

/// The same inputs, with a difference that changes nothing but makes every guess wrong.
fn always_wrong(inputs: impl Fn(u32) -> TickInput) -> impl Fn(u32) -> TickInput {
    move |tick| {
        inputs(tick).with(Command::SetRetired {
            player: 0,
            is_retired: false,
        })
    }
}

/// The ticks of the first 200 in which the second car is shown with something that `happens`.
fn shown_ticks(
    truth: impl Fn(u32) -> TickInput,
    guess: impl Fn(u32) -> TickInput,
    happens: impl Fn(&RaceCar) -> bool,
) -> Vec<u32> {
    let mut ticks = Vec::new();
    play(
        &mut Rollback::new(pair()),
        1..=200,
        truth,
        guess,
        |rollback| {
            if happens(&rollback.race().cars()[1]) {
                ticks.push(rollback.race().ticks());
            }
        },
    );
    ticks
}

const HOP: Pedals = Pedals {
    jump: true,
    ..Pedals::NONE
};

fn hops(car: &RaceCar) -> bool {
    car.step_events().jumped
}

#[test]
fn a_hop_that_is_learnt_late_is_told_once_when_it_is_learnt() {
    assert_eq!(shown_ticks(pressing(HOP, &[20]), idle, hops), [20 + LAG]);
    let twice = pressing(HOP, &[20, 120]);
    assert_eq!(
        shown_ticks(twice, always_wrong(idle), hops),
        [20 + LAG, 120 + LAG]
    );
}

#[test]
fn a_hop_that_was_told_is_not_told_again_when_a_correction_moves_it() {
    for truly in [14, 20, 21, 29, 45] {
        let ticks = shown_ticks(pressing(HOP, &[truly]), pressing(HOP, &[20]), hops);
        assert_eq!(ticks, [20], "at {truly}");
    }
    // A second later it is another hop.
    let ticks = shown_ticks(pressing(HOP, &[80]), pressing(HOP, &[20]), hops);
    assert_eq!(ticks, [20, 80 + LAG]);
}

/// All that a listener sees of a race's latest tick, apart from its results.
fn appearance(race: &Race) -> String {
    let cars = race.cars().iter().enumerate().map(|(index, car)| {
        let views = [0.0, 1.0].map(|blend| (car.pose(blend), race.camera(index, blend)));
        (views, *car.step_events(), car.was_moved())
    });
    let figures = race.world().figures().filter(|figure| figure.is_visible());
    let figures = figures.map(|figure| (figure.pose(0.0), figure.pose(1.0), figure.sound()));
    format!(
        "{:?}",
        (
            Vec::from_iter(cars),
            Vec::from_iter(figures),
            race.events(),
            race.world().events()
        )
    )
}

#[test]
fn with_right_guesses_or_none_the_shown_race_is_the_plain_one() {
    let mut plain = crowd(2);
    let inputs = driven(&plain, 600);
    let input = |tick: u32| inputs[tick as usize - 1].clone();
    let mut player = Rollback::new(plain.clone());
    let mut spectator = Rollback::new(plain.clone());
    for tick in 1..=600 {
        plain.step(&input(tick));
        play(&mut player, tick..=tick, input, input, |_| {});
        spectator.confirm(&input(tick));
        spectator.advance_to(tick, |_| unreachable!());
        for rollback in [&player, &spectator] {
            assert_eq!(rollback.race().state_hash(), plain.state_hash());
            assert_eq!(appearance(rollback.race()), appearance(&plain));
        }
    }
}

#[test]
fn running_every_tick_thirteen_times_doubles_and_drops_no_event_or_sound() {
    let mut plain = crowd(4);
    let inputs = driven(&plain, 600);
    let input = |tick: u32| inputs[tick as usize - 1].clone();
    let sounds = |race: &Race| Vec::from_iter(race.world().figures().map(|figure| figure.sound()));
    let mut seen = [false; 4];
    let mut rollback = Rollback::new(plain.clone());
    play(
        &mut rollback,
        1..=600,
        input,
        always_wrong(input),
        |rollback| {
            let shown = rollback.race();
            plain.step(&input(shown.ticks()));
            assert_eq!(shown.events(), plain.events());
            assert_eq!(shown.world().events(), plain.world().events());
            assert_eq!(sounds(shown), sounds(&plain));
            for (car, plain_car) in shown.cars().iter().zip(plain.cars()) {
                assert_eq!(car.step_events(), plain_car.step_events());
                assert_eq!(car.pose(0.5), plain_car.pose(0.5));
            }
            for event in shown.world().events() {
                seen[0] |= matches!(event, WorldEvent::Bullet { .. });
                seen[1] |= matches!(event, WorldEvent::PropTouched { .. });
            }
            seen[2] |= sounds(shown).contains(&SoundRequest::First);
            seen[3] |= sounds(shown).contains(&SoundRequest::Stop);
        },
    );
    assert_eq!(seen, [true; 4]);
}

/// The second car stands 10 m round the circle, and is put `metres` beside that from tick 100 on.
fn moved_aside(metres: f32) -> impl Fn(u32) -> TickInput {
    move |tick| {
        let mut at = on_circle(10.0);
        if tick == 100 {
            at.position.x += metres;
        }
        match tick {
            1 | 100 => TickInput::default().with(Command::Place {
                car: 1,
                at,
                speed: 0.0,
            }),
            _ => TickInput::default(),
        }
    }
}

#[test]
fn a_correction_fades_by_a_quarter_in_each_tick_and_nothing_jumps() {
    let mut rollback = Rollback::new(pair());
    let truth = moved_aside(0.4);
    let guess = moved_aside(0.0);
    play(&mut rollback, 1..=99 + LAG, &truth, &guess, |_| {});
    let standing = rollback.race().cars()[1].car().origin().x;
    let mut before = rollback.race().clone();
    let mut left = 0.4;
    play(&mut rollback, 100 + LAG..=150, &truth, &guess, |rollback| {
        let shown = rollback.race();
        let car = &shown.cars()[1];
        left *= 0.75;
        let expected = standing + 0.4 - left;
        assert!((car.car().origin().x - expected).abs() < 2e-3, "{left}");
        assert!(!car.was_moved());
        let step = car.pose(0.0).translation.vector - before.cars()[1].car().origin();
        assert!(step.norm() < 1e-5);
        assert!((shown.camera(1, 0.0).eye - before.camera(1, 1.0).eye).norm() < 1e-5);
        let behind = |race: &Race| race.camera(1, 1.0).eye.x - race.cars()[1].car().origin().x;
        assert!((behind(shown) - behind(rollback.predicted())).abs() < 2e-3);
        // Tyre tracks are laid where the wheels are seen.
        for wheel in car.car().wheels() {
            let hub = wheel.centre(car.car().body());
            assert!(
                wheel
                    .contact
                    .is_none_or(|at| (at.point.x - hub.x).abs() < 2e-3)
            );
        }
        before.clone_from(shown);
    });
    assert_eq!(
        rollback.race().cars()[1].car().snapshot(),
        rollback.predicted().cars()[1].car().snapshot()
    );
}

#[test]
fn a_large_correction_and_a_lift_that_is_learnt_late_are_cuts() {
    let was_moved = RaceCar::was_moved;
    let far = shown_ticks(moved_aside(3.0), moved_aside(0.0), was_moved);
    assert_eq!(far, [1, 100, 100 + LAG]);
    let unforeseen = |tick| moved_aside(0.0)(if tick == 1 { 1 } else { 2 });
    assert_eq!(
        shown_ticks(moved_aside(0.4), unforeseen, was_moved),
        [1, 100 + LAG]
    );
}

#[test]
fn a_prop_that_was_knocked_unseen_glides_to_its_place_and_is_heard() {
    let truth = |tick| match tick {
        20 => TickInput::default().with(Command::Place {
            car: 1,
            at: on_circle(7.6),
            speed: 4.0,
        }),
        _ => TickInput::default(),
    };
    let mut rollback = Rollback::new(crowd(2));
    let place = |race: &Race| race.world().props()[0].figure().position();
    play(&mut rollback, 1..=19 + LAG, truth, idle, |_| {});
    let resting = place(rollback.race());
    play(&mut rollback, 20 + LAG..=20 + LAG, truth, idle, |_| {});
    let figure = rollback.race().world().props()[0].figure();
    assert_eq!(figure.sound(), SoundRequest::First);
    assert!((figure.pose(0.0).translation.vector - resting).norm() < 1e-5);
    let truly = rollback.predicted().world().props()[0].figure();
    let error = resting - truly.pose(0.0).translation.vector;
    assert!(error.norm() > 0.2, "{error}");
    assert!((figure.position() - truly.position() - error * 0.75).norm() < 1e-4);
}

/// Both players skip a checkpoint in every tenth tick, and so finish at tick 40 if they `go_on`.
fn skipping(go_on: bool) -> impl Fn(u32) -> TickInput {
    move |tick| {
        let mut input = TickInput::default();
        if tick.is_multiple_of(10) && (tick < 40 || go_on) {
            input.push(Command::SkipToCheckpoint { player: 0 });
            input.push(Command::SkipToCheckpoint { player: 1 });
        }
        input
    }
}

/// The names of the events that are results.
fn results(race: &Race) -> impl Iterator<Item = &'static str> {
    race.events().iter().filter_map(|event| match event {
        Event::LapCompleted { .. } => Some("lap"),
        Event::Finished { .. } => Some("finish"),
        Event::ResultsOpened => Some("table"),
        _ => None,
    })
}

#[test]
fn a_finish_is_shown_and_told_only_once_it_is_confirmed() {
    let mut told = Vec::new();
    let mut rollback = Rollback::new(pair());
    let guess = always_wrong(skipping(true));
    play(&mut rollback, 1..=300, skipping(true), guess, |rollback| {
        let shown = rollback.race();
        told.extend(results(shown).map(|name| (shown.ticks() - LAG, name)));
        let is_certain = shown.ticks() >= 40 + LAG;
        let course = shown.cars()[0].course();
        assert_eq!(course.finish_time(), is_certain.then_some(40.0 / 60.0));
        assert_eq!(course.lap_times().len(), usize::from(is_certain));
        assert_eq!(shown.phase(), rollback.confirmed().phase());
    });
    let finish = [(40, "lap"), (40, "finish")];
    assert_eq!(told, [&finish[..], &finish, &[(220, "table")]].concat());
}

#[test]
fn a_finish_that_was_only_guessed_is_never_shown() {
    let mut was_guessed = false;
    let mut rollback = Rollback::new(pair());
    play(
        &mut rollback,
        1..=100,
        skipping(false),
        skipping(true),
        |rollback| {
            was_guessed |= rollback.predicted().phase() == Phase::Finished;
            let shown = rollback.race();
            assert_eq!(results(shown).count(), 0);
            assert_eq!(shown.phase(), Phase::Racing);
            assert!(shown.standings().all(|standing| !standing.finished));
        },
    );
    assert!(was_guessed);
}

#[test]
fn catching_up_tells_only_the_results_and_cuts_to_the_present() {
    let mut rollback = Rollback::new(pair());
    play(&mut rollback, 300..=300, skipping(true), idle, |_| {});
    let shown = rollback.race();
    let told = Vec::from_iter(results(shown));
    assert_eq!(told, ["lap", "finish", "lap", "finish", "table"]);
    assert_eq!(shown.events().len(), told.len());
    assert!(shown.cars().iter().all(RaceCar::was_moved));
    assert_eq!(shown.camera(0, 0.0).eye, shown.camera(0, 1.0).eye);
    play(&mut rollback, 301..=301, skipping(true), idle, |_| {});
    assert_eq!(rollback.race().events(), []);
}

#[test]
fn a_race_that_stands_repeats_nothing() {
    let mut rollback = Rollback::new(pair());
    let hop = pressing(HOP, &[20]);
    play(&mut rollback, 1..=20, &hop, &hop, |_| {});
    assert!(hops(&rollback.race().cars()[1]));
    play(&mut rollback, 20..=20, &hop, &hop, |_| {});
    let car = &rollback.race().cars()[1];
    assert!(!hops(car));
    let step = car.pose(1.0).translation.vector - car.pose(0.0).translation.vector;
    assert_eq!(step, Vec3::zeros());
}

#[test]
fn rolling_eight_cars_back_allocates_nothing() {
    let race = crowd(MAX_PLAYERS);
    let inputs = driven(&race, 400);
    let input = |tick: u32| inputs[tick as usize - 1].clone();
    let stale = always_wrong(|tick| input(tick.saturating_sub(LAG).max(1)));
    let mut rollback = Rollback::new(race);
    let mut smoothed_ticks = 0;
    let allocations = allocation_counter::measure(|| {
        play(&mut rollback, 1..=400, input, &stale, |rollback| {
            let [shown, predicted] =
                [rollback.race(), rollback.predicted()].map(|race| race.cars()[3].pose(1.0));
            smoothed_ticks += u32::from(shown != predicted);
        });
    });
    assert!(smoothed_ticks > 100, "{smoothed_ticks}");
    assert_eq!(allocations.count_total, 0);
}
