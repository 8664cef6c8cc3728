//! What a race does to the career of the player who drives it.

use rccars_sim::career::{Date, Finish, RecordKind};
use rccars_sim::{Event, Mode, Race, RaceCar};

use crate::menu::Starter;
use crate::session::Session;
use crate::state::State;

/// Saves what the last tick has earned: a lap record at once, and the rest at the finish line.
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
    let mode = race.setup().mode;
    let profile = &mut state.players.current_mut().profile;

    if lap.is_some_and(|lap| profile.offer_record(track, RecordKind::Lap, lap)) {
        session.cockpit.announce_record(0, RecordKind::Lap, time);
    }
    if let Some(finish) = finish {
        let kind = RecordKind::Race(finish.laps);
        if profile.offer_record(track, kind, finish.time) {
            session.cockpit.announce_record(0, kind, finish.time.value);
        }
        profile.count_race(&finish);
        if mode == Mode::Championship {
            let prize = state.content.rules.championship.award(profile, &finish);
            session.prize = Some((finish, prize));
        }
    }
    state.save();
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
