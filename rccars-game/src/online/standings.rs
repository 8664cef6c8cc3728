//! The results of an online race, in the words that the screen and the log have.

use rccars_fx::tr;
use rccars_net::{Lobby, Placing, Results};
use rccars_sim::{Race, RaceTime};

use super::Room;
use crate::content::Content;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Standings {
    /// Who has won the race, or with its last race the series.
    pub(crate) headline: String,
    /// The round and the leader of a series. It is empty for a single race.
    pub(crate) detail: String,
    pub(crate) is_series: bool,
    /// The drivers in the order of their places.
    pub(crate) rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) portrait: Option<String>,
    pub(crate) car: String,
    pub(crate) time: Option<RaceTime>,
    pub(crate) best_lap: Option<RaceTime>,
    /// The points for this race and the total in the series. The computer's drivers get none.
    pub(crate) points: Option<[u16; 2]>,
    pub(crate) is_own: bool,
}

impl Standings {
    /// Words the host's `results`. `race` is the race that has ended, if the player drove or
    /// watched it.
    pub(crate) fn new(
        results: &Results,
        race: Option<&Race>,
        room: &Room,
        content: &Content,
    ) -> Self {
        let lobby = room.client.lobby();
        let row = |placing: &Placing| {
            let member = placing.member.and_then(|id| lobby?.member(id));
            let car = race.and_then(|race| race.cars().get(usize::from(placing.index)));
            let driver = car.map(|car| car.driver());
            let own_face = member.map(|member| room.portrait(&member.entry.portrait).to_owned());

            Row {
                name: driver
                    .map_or(&*placing.name, |driver| content.kit.driver_name(driver))
                    .to_owned(),
                portrait: own_face.or_else(|| driver?.face.clone()),
                car: content.car_name(placing.car),
                time: placing.time.map(RaceTime),
                best_lap: placing.best_lap.map(RaceTime),
                points: placing.member.map(|_| [placing.points, placing.total]),
                is_own: member.is_some() && member == room.client.me(),
            }
        };
        let rows: Vec<_> = results.placings.iter().map(row).collect();
        let winner = rows.first().filter(|row| row.time.is_some());
        let of_race = winner.map_or(tr!(content, "Nobody finished").into(), |row| {
            tr!(content, "{name} wins", name = &row.name).to_string()
        });
        let round = tr!(
            content,
            "Race {round} of {rounds}",
            round = results.round,
            rounds = results.rounds
        )
        .to_string();
        let (headline, detail) = match leaders(results, lobby) {
            _ if results.rounds <= 1 => (of_race, String::new()),
            None => (of_race, round),
            Some((names, points)) => {
                let is_over = results.round >= results.rounds;
                let state = series_state(content, &names, points, is_over);
                if is_over {
                    (state, format!("{round}: {of_race}"))
                } else {
                    (of_race, format!("{round}: {state}"))
                }
            }
        };
        Self {
            headline,
            detail,
            is_series: results.rounds > 1,
            rows,
        }
    }

    pub(crate) fn log(&self) {
        for (place, row) in (1..).zip(&self.rows) {
            let time = row
                .time
                .map_or("did not finish".into(), |time| time.to_string());
            let points = row.points.map_or(String::new(), |[points, total]| {
                format!(", {points} points, {total} in all")
            });
            log::info!("{place}. {} ({}): {time}{points}", row.name, row.car);
        }
        log::info!("result: {}", self.headline);
    }
}

/// Who leads the series with these `points`, or has won it.
fn series_state(content: &Content, names: &[&str], points: u16, is_over: bool) -> String {
    let all = names.join(&format!(" {} ", tr!(content, "and")));
    match (names, is_over) {
        ([name], true) => tr!(
            content,
            "{name} wins the series with {n} point" | "{name} wins the series with {n} points",
            n = points,
            name = name
        )
        .to_string(),
        ([name], false) => tr!(
            content,
            "{name} leads with {n} point" | "{name} leads with {n} points",
            n = points,
            name = name
        )
        .to_string(),
        (_, true) => tr!(
            content,
            "{names} share the series with {n} point" | "{names} share the series with {n} points",
            n = points,
            names = all
        )
        .to_string(),
        (_, false) => tr!(
            content,
            "{names} lead with {n} point" | "{names} lead with {n} points",
            n = points,
            names = all
        )
        .to_string(),
    }
}

/// The names of those with the most points in the series, and that number. `None` if nobody has
/// any.
fn leaders<'a>(results: &'a Results, lobby: Option<&'a Lobby>) -> Option<(Vec<&'a str>, u16)> {
    let placings = results.placings.iter();
    // A member who did not start this race keeps the points of the earlier ones.
    let members = lobby.into_iter().flat_map(|lobby| &lobby.members);
    let others = members.filter(|member| {
        placings
            .clone()
            .all(|placing| placing.member != Some(member.id))
    });
    let totals = placings
        .clone()
        .map(|placing| (&*placing.name, placing.total))
        .chain(others.map(|member| (&*member.entry.name, member.points)));
    let most = totals
        .clone()
        .map(|(_, points)| points)
        .max()
        .filter(|&most| most > 0)?;
    let names = totals
        .filter(|&(_, points)| points == most)
        .map(|(name, _)| name);
    Some((names.collect(), most))
}
