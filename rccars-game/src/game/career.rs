//! What a race does to the career of the player who drives it.

use rccars_sim::career::{Date, Finish, RecordKind};
use rccars_sim::{Event, Mode, Race, RaceCar};

use crate::menu::{Screen, Starter};
use crate::session::Session;
use crate::state::State;

/// Keeps a lap record as soon as it is set, and tells of records.
pub(super) fn follow(session: &mut Session, state: &mut State) {
    let race = session.race();
    let lap_time = race.events().iter().find_map(|event| match *event {
        Event::LapCompleted { car: 0, time, .. } => Some(time),
        _ => None,
    });
    let (Some(time), Some(track)) = (lap_time, race.assets().slot()) else {
        return;
    };
    let lap = race.record(0, time, today());
    let finish = Finish::of(race, 0, today());

    if lap.is_some_and(|lap| {
        state
            .profile_mut()
            .offer_record(track, RecordKind::Lap, lap)
    }) {
        session.cockpit.announce_record(0, RecordKind::Lap, time);
        state.save();
    }
    // The race's own record is kept on leaving the results.
    if let Some(Finish { laps, time, .. }) = finish
        && state
            .profile()
            .record(track, RecordKind::Race(laps))
            .is_none_or(|best| time.value < best.value)
    {
        session
            .cockpit
            .announce_record(0, RecordKind::Race(laps), time.value);
    }
}

/// Counts a race that is being left, if it was finished. Returns the screen of its prize.
pub(super) fn settle(race: &Race, state: &mut State) -> Option<Screen> {
    let finish = Finish::of(race, 0, today())?;
    let profile = &mut state.players.current_mut().profile;
    profile.count_race(&finish);
    let prize = (race.setup().mode == Mode::Championship)
        .then(|| state.content.rules.championship.award(profile, &finish));
    state.save();
    Some(Screen::Prize {
        track: finish.track,
        place: finish.place,
        prize: prize?,
    })
}

pub(super) fn starters(race: &Race, state: &State) -> Vec<Starter> {
    let starter = |racer: &RaceCar| {
        let driver = racer.driver();
        Starter {
            name: driver.name_in(state.content.kit.language()).into(),
            portrait: driver
                .face
                .as_ref()
                .unwrap_or(&state.players.current().portrait)
                .clone(),
            car: racer.model(),
        }
    };
    race.cars().iter().map(starter).collect()
}

fn today() -> Date {
    let now = jiff::Zoned::now();
    Date {
        year: now.year().unsigned_abs(),
        month: now.month().unsigned_abs(),
        day: now.day().unsigned_abs(),
    }
}
