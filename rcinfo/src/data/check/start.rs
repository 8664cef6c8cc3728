//! Whether a car can stand on its start, drive off and steer.
//!
//! Where a car ends up at full throttle with nobody steering proves nothing, since a sound track
//! may have a wall or the sea ahead. So only the first metres count.

use anyhow::{bail, ensure};
use rccars_physics::car::ReturnCause;
use rccars_sim::{Event, Pedals, Race, TickInput, ticks_in, turn_between};

use crate::driving::describe_return;
use crate::report::Xyz;

/// How long a car stands, drives straight and steers, in seconds. Drowning takes 2 s.
const STANDING: f32 = 2.5;
const DRIVING: f32 = 5.0;
const STEERING: f32 = 2.0;
/// A car that stays nearer to its start than this gets nowhere, in metres. A stock car covers this
/// distance in about a second.
const LEAST_DISTANCE: f32 = 3.0;
/// A car that turns less than this at full lock cannot steer, in degrees.
const LEAST_TURN: f32 = 10.0;

/// What the player's car did while its pedals were held.
#[derive(Default)]
pub(super) struct Run {
    /// The farthest that it got from its start on the level, in metres.
    pub(super) distance: f32,
    /// The most that it turned from its first heading, in degrees.
    turn: f32,
    first_return: Option<ReturnCause>,
    is_finite: bool,
}

impl Run {
    pub(super) fn straight(race: &Race) -> Self {
        Self::of(race, Pedals::drive(1.0, 0.0), DRIVING)
    }

    fn of(race: &Race, pedals: Pedals, seconds: f32) -> Self {
        let mut race = race.clone();
        let start = race.cars()[0].car().origin();
        let heading = race.cars()[0].car().body().forward();
        let mut run = Self::default();
        for _ in 0..ticks_in(seconds) {
            race.step(&TickInput::new(pedals));
            let car = race.cars()[0].car();
            run.distance = run.distance.max((car.origin() - start).xz().norm());
            let turn = turn_between(heading, car.body().forward());
            run.turn = run.turn.max(turn.abs().to_degrees());
            for event in race.events() {
                if let Event::Returned { car: 0, cause, .. } = *event {
                    run.first_return.get_or_insert(cause);
                }
            }
        }
        let mut origins = race.cars().iter().map(|racer| racer.car().origin());
        run.is_finite = origins.all(|origin| origin.iter().all(|value| value.is_finite()));
        run
    }
}

/// Checks the player's car on the start of `race`, from which it made the `straight` run. The
/// error's message continues a sentence that begins with the car's name.
pub(super) fn check(race: &Race, straight: &Run) -> anyhow::Result<()> {
    let start = race.cars()[0].start().position;
    let place = Xyz(start.into());
    let ground = race.assets().track().ground_under(start);
    ensure!(ground.is_some(), "has no ground under its start at {place}");
    ensure!(
        straight.is_finite,
        "or an opponent has a position that is not finite after {DRIVING} s"
    );
    // A guard may shoot at a car that stands on a sound track.
    let standing = Run::of(race, Pedals::PARKED, STANDING);
    if let Some(cause) = standing.first_return
        && cause != ReturnCause::Shot
    {
        bail!(
            "cannot stand on its start at {place}: {}",
            describe_return(cause)
        );
    }
    if straight.distance < LEAST_DISTANCE {
        let cause = straight.first_return.map(describe_return);
        bail!(
            "gets only {:.1} m from its start at {place} in {DRIVING} s of full throttle{}",
            straight.distance,
            cause.map_or(String::new(), |cause| format!(": {cause}"))
        );
    }
    let turns = [1.0, -1.0].map(|lock| Run::of(race, Pedals::drive(1.0, lock), STEERING).turn);
    let turn = turns[0].max(turns[1]);
    ensure!(
        turn >= LEAST_TURN,
        "cannot steer: it turns {turn:.0} degrees in {STEERING} s at full lock"
    );
    Ok(())
}
