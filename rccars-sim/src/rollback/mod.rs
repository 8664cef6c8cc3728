//! A race whose inputs arrive late: it runs ahead on guesses, and again once they prove wrong.

use std::collections::VecDeque;

use crate::replay::{Recorder, Replay};
use crate::{Race, TickInput};

/// Keeps a race twice: as far as its inputs are certain, and some ticks further on guesses.
#[derive(Clone, Debug)]
pub struct Rollback {
    confirmed: Race,
    recorder: Recorder,
    predicted: Race,
    /// The inputs that led from the confirmed race to the predicted one, unless one proved wrong.
    guesses: VecDeque<TickInput>,
    has_guessed_wrong: bool,
}

impl Rollback {
    /// The most ticks by which the prediction may lead the confirmed race.
    pub const LONGEST_LEAD: u32 = 45;

    /// For a `race` that has just been loaded.
    pub fn new(race: Race) -> Self {
        Self {
            recorder: Recorder::new(&race),
            predicted: race.clone(),
            confirmed: race,
            guesses: VecDeque::with_capacity(Self::LONGEST_LEAD as usize),
            has_guessed_wrong: false,
        }
    }

    /// Gives the confirmed race the true input of its next tick.
    pub fn confirm(&mut self, input: &TickInput) {
        self.has_guessed_wrong |= self.guesses.pop_front().as_ref() != Some(input);
        self.recorder.step(&mut self.confirmed, input);
    }

    /// Brings [`race`](Self::race) to `ticks`, after running again whatever was guessed wrong.
    ///
    /// `ticks` is usually one more than before, and more after a stall. It is kept between those of
    /// the confirmed race and [`LONGEST_LEAD`](Self::LONGEST_LEAD) later. `guess` gives the input of
    /// the next tick of the race that it is shown.
    pub fn advance_to(&mut self, ticks: u32, mut guess: impl FnMut(&Race) -> TickInput) {
        if std::mem::take(&mut self.has_guessed_wrong) {
            self.predicted.clone_from(&self.confirmed);
            self.guesses.clear();
        }
        let ticks = ticks.min(self.confirmed.ticks() + Self::LONGEST_LEAD);
        while self.predicted.ticks() < ticks {
            let input = guess(&self.predicted);
            self.predicted.step(&input);
            self.guesses.push_back(input);
        }
    }

    /// The race to see and hear. Give it to the listeners after each [`advance_to`](Self::advance_to).
    pub fn race(&self) -> &Race {
        &self.predicted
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
