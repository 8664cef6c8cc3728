//! The results of a race, and the points of a series.

use arrayvec::ArrayVec;
use rccars_sim::MAX_PLAYERS;

use super::race::HostedRace;
use super::{Host, HostEvent};
use crate::protocol::ToGuest;
use crate::{Name, Placing, Results};

/// The points for each place. A car that does not finish gets none, and nor does an opponent.
const POINTS: [u16; MAX_PLAYERS] = [10, 8, 6, 5, 4, 3, 2, 1];

impl Host {
    /// Clears the points.
    pub(super) fn start_series(&mut self) {
        self.lobby.races_run = 0;
        for member in &mut self.lobby.members {
            member.points = 0;
        }
    }

    /// Awards the points of a race that is over, and sends everyone its results.
    pub(super) fn score(&mut self, hosted: &HostedRace) {
        self.lobby.races_run += 1;
        let results = Box::new(Results {
            number: hosted.card.number,
            ticks: hosted.ticks(),
            checksum: hosted.race.state_hash(),
            placings: self.award_points(hosted),
            round: self.lobby.races_run,
            rounds: self.lobby.settings.series,
        });
        self.flush_lobby();
        self.broadcast(&ToGuest::Results(results.clone()));
        self.out
            .emit(HostEvent::RaceOver(results, Box::new(hosted.replay())));
        self.go_to_next_race();
    }

    /// Adds each member's points to their total, and returns the rows of the results.
    fn award_points(&mut self, hosted: &HostedRace) -> ArrayVec<Placing, MAX_PLAYERS> {
        let mut placings = ArrayVec::new();
        for (standing, points) in hosted.race.standings().zip(POINTS) {
            let car = &hosted.race.cars()[standing.car];
            let id = hosted.card.starters.get(standing.car).map(|&(id, _)| id);
            let points = if standing.finished && id.is_some() {
                points
            } else {
                0
            };
            let mut total = points;
            let mut members = self.lobby.members.iter_mut();
            if let Some(member) = members.find(|member| Some(member.id) == id) {
                member.points += points;
                total = member.points;
            }
            placings.push(Placing {
                index: standing.car as u8,
                member: id,
                name: Name::new(&car.driver().name),
                car: car.id(),
                time: standing.finished.then_some(standing.time),
                best_lap: standing.best_lap,
                points,
                total,
            });
        }
        placings
    }
}
