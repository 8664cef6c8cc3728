//! Rollback for a race whose inputs arrive late. The race runs ahead on guessed inputs, and is run
//! again when a guess proves wrong.

mod signal;
mod signal_log;
pub(crate) mod smoothing;

use std::collections::VecDeque;

use crate::clock::TICKS_PER_SECOND;
use crate::replay::{Recorder, Replay};
use crate::{Race, TickInput};
pub(crate) use signal::Signal;
use signal_log::SignalLog;

/// The replay has room for a race of ten minutes, so that an ordinary one never has to grow it.
const USUAL_TICKS: u32 = 600 * TICKS_PER_SECOND;

/// Keeps three copies of a race: the confirmed one, whose inputs are certain; the predicted one,
/// which is some ticks ahead on guesses; and the one that is displayed. It does not allocate,
/// except for the replay of a long race.
#[derive(Clone, Debug)]
pub struct Rollback {
    confirmed: Race,
    recorder: Recorder,
    predicted: Race,
    /// The inputs that led from the confirmed race to the predicted one, unless one proved wrong.
    guesses: VecDeque<TickInput>,
    /// Whether the confirmed race has had an input that the predicted one did not have.
    has_diverged: bool,
    shown: Box<Race>,
    /// The race that was displayed before `shown`.
    earlier: Box<Race>,
    /// For how many more advances a correction may still be fading.
    fading_ticks: u32,
    signals: SignalLog,
}

impl Rollback {
    /// The most ticks by which the prediction may lead the confirmed race.
    pub const LONGEST_LEAD: u32 = 45;

    /// Starts from a `race` that has just been loaded.
    pub fn new(race: Race) -> Self {
        let mut recorder = Recorder::new(&race);
        recorder.reserve(USUAL_TICKS);
        Self {
            recorder,
            predicted: race.clone(),
            guesses: VecDeque::with_capacity(Self::LONGEST_LEAD as usize),
            has_diverged: false,
            shown: Box::new(race.clone()),
            earlier: Box::new(race.clone()),
            fading_ticks: 0,
            signals: SignalLog::new(),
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
            self.has_diverged = true;
            self.guesses.clear();
            self.signals.roll_back_to(self.confirmed.ticks());
        }
        self.recorder.step(&mut self.confirmed, input);
        if self.has_diverged {
            self.signals.record(&self.confirmed, &self.shown, |_| true);
        } else {
            self.signals
                .record(&self.confirmed, &self.shown, Signal::is_result);
        }
        self.signals.forget_confirmed(self.confirmed.ticks());
    }

    /// Advances [`race`](Self::race) to `ticks`, after running again the ticks that were guessed
    /// wrong.
    ///
    /// `ticks` is usually one more than in the last call, and more after a stall. Passing the same
    /// value again shows what has been confirmed since. The race never goes back, and stays between
    /// the confirmed tick and [`LONGEST_LEAD`](Self::LONGEST_LEAD) ticks later. `guess` is given
    /// the predicted race, and returns the input of its next tick.
    pub fn advance_to(&mut self, ticks: u32, mut guess: impl FnMut(&Race) -> TickInput) {
        if std::mem::take(&mut self.has_diverged) {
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
            self.signals
                .record(&self.predicted, &self.shown, |signal| !signal.is_result());
        }
        self.show();
    }

    fn show(&mut self) {
        std::mem::swap(&mut self.shown, &mut self.earlier);
        let shown = &mut *self.shown;
        shown.clone_from(&self.predicted);
        shown.keep_results_of(&self.confirmed);
        shown.replace_signals(self.signals.take_pending());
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
