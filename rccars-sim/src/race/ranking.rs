//! The order of the cars.

use arrayvec::ArrayVec;

use crate::RaceCar;
use crate::clock::TICKS_PER_SECOND;
use crate::setup::MAX_CARS;

/// For how long in all a lead must be held to win a race by gap: 7.5 s.
const GAP_TICKS: u32 = 15 * TICKS_PER_SECOND / 2;

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Ranking {
    /// Indices of players and opponents, first place first.
    order: ArrayVec<usize, MAX_CARS>,
    /// The number of cars at the front whose places are final, because they have finished or the
    /// time is up.
    finishers: usize,
    /// In a race by gap, the total number of ticks for which the lead has been large enough.
    gap_ticks: u32,
}

impl Ranking {
    /// Ranks the first `count` cars of a race.
    pub(super) fn new(count: usize) -> Self {
        Self {
            order: (0..count).collect(),
            finishers: 0,
            gap_ticks: 0,
        }
    }

    pub(super) fn order(&self) -> &[usize] {
        &self.order
    }

    /// Gives `car` the next finishing place, unless it has one, and returns its place.
    pub(super) fn finish(&mut self, car: usize) -> usize {
        let racing = &mut self.order[self.finishers..];
        if let Some(index) = racing.iter().position(|&other| other == car) {
            racing[..=index].rotate_right(1);
            self.finishers += 1;
        }
        self.order
            .iter()
            .position(|&other| other == car)
            .map_or(self.finishers, |index| index + 1)
    }

    /// Makes the present place of every player final, and with it that of every car ahead of a
    /// player.
    pub(super) fn freeze_player_places(&mut self, cars: &[RaceCar]) {
        let last = self
            .order
            .iter()
            .rposition(|&car| cars[car].player().is_some());
        self.finishers = self.finishers.max(last.map_or(0, |index| index + 1));
    }

    /// Orders the cars that are still racing by their progress, with retired players last. Players
    /// come first in `cars`, so they win ties.
    pub(super) fn update(&mut self, cars: &mut [RaceCar]) {
        let progress = |car: usize| cars[car].course().progress();
        self.order[self.finishers..].sort_unstable_by(|&a, &b| {
            let by_presence = cars[a].is_retired().cmp(&cars[b].is_retired());
            by_presence
                .then(progress(b).total_cmp(&progress(a)))
                .then(a.cmp(&b))
        });
        for (index, &car) in self.order.iter().enumerate() {
            cars[car].racer.place = Some(index + 1);
        }
    }

    /// Counts one tick of a race by gap in which the first player is `lead` metres ahead of the
    /// second. Returns whether the race is now decided.
    pub(super) fn count_lead(&mut self, lead: f32, gap: u16) -> bool {
        self.gap_ticks += u32::from(lead >= f32::from(gap));
        self.gap_ticks >= GAP_TICKS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_for_which_a_gap_was_held_adds_up() {
        let mut ranking = Ranking::new(2);
        let mut hold = |lead, ticks| (0..ticks).fold(false, |_, _| ranking.count_lead(lead, 200));
        assert!(!hold(200.0, 300));
        assert!(!hold(199.0, 1000));
        assert!(!hold(250.0, 149));
        assert!(hold(250.0, 1));
    }

    #[test]
    fn finishers_keep_the_order_of_their_arrival() {
        let mut ranking = Ranking::new(4);
        assert_eq!([ranking.finish(2), ranking.finish(3)], [1, 2]);
        assert_eq!(ranking.order(), [2, 3, 0, 1]);
    }
}
