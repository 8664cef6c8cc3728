//! A race whose inputs arrive late: it runs ahead on guesses, and again once they prove wrong.

mod ledger;
mod signal;
pub(crate) mod smoothing;

use std::collections::VecDeque;

use crate::clock::TICKS_PER_SECOND;
use crate::replay::{Recorder, Replay};
use crate::{Race, TickInput};
use ledger::Ledger;
pub(crate) use signal::Signal;

/// The replay has room for a race of ten minutes, so that an ordinary one never has to grow it.
const USUAL_TICKS: u32 = 600 * TICKS_PER_SECOND;

/// Keeps a race three times: as far as its inputs are certain, some ticks further on guesses, and
/// as it is shown. Nothing here allocates, except the replay of a long race.
#[derive(Clone, Debug)]
pub struct Rollback {
    confirmed: Race,
    recorder: Recorder,
    predicted: Race,
    /// The inputs that led from the confirmed race to the predicted one, unless one proved wrong.
    guesses: VecDeque<TickInput>,
    /// Whether the confirmed race has gone where the predicted one has not been.
    has_parted: bool,
    shown: Box<Race>,
    /// What was shown before that.
    earlier: Box<Race>,
    /// For how many more advances a correction may still be fading.
    fading_ticks: u32,
    ledger: Ledger,
}

impl Rollback {
    /// The most ticks by which the prediction may lead the confirmed race.
    pub const LONGEST_LEAD: u32 = 45;

    /// For a `race` that has just been loaded.
    pub fn new(race: Race) -> Self {
        let mut recorder = Recorder::new(&race);
        recorder.reserve(USUAL_TICKS);
        Self {
            recorder,
            predicted: race.clone(),
            guesses: VecDeque::with_capacity(Self::LONGEST_LEAD as usize),
            has_parted: false,
            shown: Box::new(race.clone()),
            earlier: Box::new(race.clone()),
            fading_ticks: 0,
            ledger: Ledger::new(),
            confirmed: race,
        }
    }

    /// Gives the confirmed race the true input of its next tick.
    pub fn confirm(&mut self, input: &TickInput) {
        let guess = self.guesses.pop_front();
        if guess.as_ref() != Some(input) {
            if guess.is_some() {
                self.fading_ticks = smoothing::FADING_TICKS;
            }
            self.has_parted = true;
            self.guesses.clear();
            self.ledger.undo_after(self.confirmed.ticks());
        }
        self.recorder.step(&mut self.confirmed, input);
        if self.has_parted {
            self.ledger.enter(&self.confirmed, &self.shown, |_| true);
        } else {
            self.ledger
                .enter(&self.confirmed, &self.shown, Signal::is_result);
        }
        self.ledger.settle(self.confirmed.ticks());
    }

    /// Brings [`race`](Self::race) to `ticks`, after running again whatever was guessed wrong.
    ///
    /// `ticks` is usually one more than before, and more after a stall. The same as before shows
    /// what has been confirmed since. It never goes back, and is kept between those of the confirmed
    /// race and [`LONGEST_LEAD`](Self::LONGEST_LEAD) later. `guess` gives the input of the next tick
    /// of the race that it is shown.
    pub fn advance_to(&mut self, ticks: u32, mut guess: impl FnMut(&Race) -> TickInput) {
        if std::mem::take(&mut self.has_parted) {
            self.predicted.clone_from(&self.confirmed);
        }
        let ticks = ticks.clamp(
            self.shown.ticks(),
            self.confirmed.ticks() + Self::LONGEST_LEAD,
        );
        while self.predicted.ticks() < ticks {
            let input = guess(&self.predicted);
            self.predicted.step(&input);
            self.guesses.push_back(input);
            self.ledger
                .enter(&self.predicted, &self.shown, |signal| !signal.is_result());
        }
        self.show();
    }

    fn show(&mut self) {
        std::mem::swap(&mut self.shown, &mut self.earlier);
        let shown = &mut *self.shown;
        shown.clone_from(&self.predicted);
        shown.keep_results_of(&self.confirmed);
        shown.replace_signals(self.ledger.take_untold());
        if shown.ticks() != self.earlier.ticks() + 1 {
            self.fading_ticks = smoothing::FADING_TICKS;
        }
        if self.fading_ticks > 0 {
            self.fading_ticks -= 1;
            shown.smooth_from(&self.earlier, &self.predicted);
        }
    }

    /// The race to see and hear. Give it to the listeners after each [`advance_to`](Self::advance_to).
    ///
    /// It is the [predicted](Self::predicted) race, except in these ways:
    /// - A correction to a car, a chase camera or an object fades over about a fifth of a second.
    ///   One of more than 2 m is a cut.
    /// - An event that only a correction has brought is told at once. One that has been told is not
    ///   told again, even if a correction moves it by half a second.
    /// - Laps, finishes and the phase are those of the confirmed race, and so are their events.
    /// - After a [jump](Race::has_jumped_since), the only events of the skipped ticks are the
    ///   finishes, the opening of the results and each car's latest lap.
    pub fn race(&self) -> &Race {
        &self.shown
    }

    /// The race as the last [`advance_to`](Self::advance_to) has guessed it, with nothing smoothed.
    pub fn predicted(&self) -> &Race {
        &self.predicted
    }

    /// The race as far as it is certain. Results and records come from this one.
    pub fn confirmed(&self) -> &Race {
        &self.confirmed
    }

    /// The replay of the confirmed race.
    pub fn replay(&self) -> Replay {
        self.recorder.replay(&self.confirmed)
    }
}
