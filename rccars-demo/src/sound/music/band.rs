//! The instruments, and the tape that they play onto.

use std::collections::HashMap;

use crate::kit::math::ramp;
use crate::sound::wave::{Pass, Wave, hertz, samples_in, sine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Instrument {
    Kick,
    Snare,
    Hat,
    OpenHat,
    Crash,
    Bass,
    /// A power chord, on one side (-1) or the other (1).
    Guitar(i8),
    LeadGuitar,
    /// A held note, on one side or the other.
    Pad(i8),
    Pluck,
    LeadSynth,
}

impl Instrument {
    /// Its gain, its place from left (-1) to right (1), and the share of it that echoes.
    fn seat(self) -> (f32, f32, f32) {
        match self {
            Self::Kick => (0.75, 0.0, 0.0),
            Self::Snare => (0.5, 0.0, 0.06),
            Self::Hat => (0.13, 0.3, 0.0),
            Self::OpenHat => (0.13, -0.2, 0.0),
            Self::Crash => (0.2, -0.3, 0.0),
            Self::Bass => (0.4, 0.0, 0.0),
            Self::Guitar(side) => (0.22, 0.8 * f32::from(side), 0.0),
            Self::LeadGuitar => (0.25, 0.1, 0.3),
            Self::Pad(side) => (0.1, 0.6 * f32::from(side), 0.0),
            Self::Pluck => (0.17, -0.3, 0.45),
            Self::LeadSynth => (0.3, 0.1, 0.35),
        }
    }

    /// Drums ignore the pitch and the length.
    fn note(self, pitch: f32, seconds: f32) -> Wave {
        let saw = |ratio: f32| Wave::saw(seconds, |_| pitch * ratio);
        let cymbal = |ring: f32, lowest: f32| {
            Wave::noise(5.0 * ring, 1)
                .filtered(Pass::High, lowest, 0.9)
                .filtered(Pass::Low, 12_000.0, 0.7)
                .decaying(ring)
        };
        let vibrato = |time: f32| pitch * (1.0 + 0.008 * ramp(0.15, 0.4, time) * sine(5.5 * time));
        let falling = |time: f32, constant: f32| libm::expf(-time / constant);
        let wave = match self {
            Self::Kick => Wave::sine(0.3, |time| 50.0 + 130.0 * falling(time, 0.022))
                .decaying(0.09)
                .overdriven(1.8),
            Self::Snare => Wave::noise(0.3, 2)
                .filtered(Pass::Band, 2600.0, 0.5)
                .decaying(0.06)
                .with(
                    0.0,
                    &Wave::ring(&[(185.0, 0.04, 1.0), (330.0, 0.025, 0.5)]),
                    0.5,
                ),
            Self::Hat => cymbal(0.018, 7000.0),
            Self::OpenHat => cymbal(0.06, 6000.0),
            Self::Crash => cymbal(0.5, 3500.0),
            Self::Bass => saw(1.0)
                .swept(Pass::Low, |time| 260.0 + 900.0 * falling(time, 0.06), 1.3)
                .decaying(0.9),
            Self::Guitar(side) => {
                let detuned = 1.0 + 0.003 * f32::from(side);
                let strings =
                    saw(detuned)
                        .with(0.0, &saw(1.498), 0.8)
                        .with(0.0, &saw(2.0 / detuned), 0.5);
                let picked = strings
                    .swept(
                        Pass::Low,
                        |time| 500.0 + 2200.0 * falling(time, 0.5 * seconds),
                        0.7,
                    )
                    .decaying(0.6 * seconds);
                picked
                    .overdriven(7.0)
                    .filtered(Pass::Low, 3000.0, 0.9)
                    .filtered(Pass::High, 110.0, 0.7)
            }
            Self::LeadGuitar => Wave::saw(seconds, vibrato)
                .filtered(Pass::Low, 2.5 * pitch, 1.0)
                .decaying(0.5)
                .overdriven(4.0)
                .filtered(Pass::Low, 3000.0, 0.8),
            Self::Pad(side) => saw(1.0 + 0.004 * f32::from(side))
                .with(0.0, &saw(1.0), 1.0)
                .filtered(Pass::Low, 1300.0, 0.6)
                .faded(0.25 * seconds, 0.2 * seconds),
            Self::Pluck => saw(1.0)
                .swept(Pass::Low, |time| pitch + 3000.0 * falling(time, 0.035), 2.0)
                .decaying(0.12),
            Self::LeadSynth => Wave::saw(seconds, vibrato)
                .with(0.0, &saw(1.005), 0.5)
                .swept(Pass::Low, |time| 1500.0 + 2600.0 * falling(time, 0.12), 1.2)
                .decaying(0.7),
        };
        wave.faded(0.002, 0.02).peaking_at(1.0)
    }
}

/// Records notes. Each different one is synthesised once.
pub(super) struct Tape {
    /// A semiquaver, in seconds.
    step: f32,
    sides: [Wave; 2],
    to_echo: Wave,
    notes: HashMap<(Instrument, i32, usize), Wave>,
}

impl Tape {
    /// An empty tape of that many semiquavers.
    pub(super) fn new(beats_a_minute: f32, steps: usize) -> Self {
        let step = 15.0 / beats_a_minute;
        let blank = || Wave::silence(step * steps as f32);
        Self {
            step,
            sides: [blank(), blank()],
            to_echo: blank(),
            notes: HashMap::new(),
        }
    }

    /// Plays a MIDI `note` for `length` semiquavers from the semiquaver `at`.
    pub(super) fn play(
        &mut self,
        instrument: Instrument,
        at: usize,
        note: i32,
        length: usize,
        force: f32,
    ) {
        let wave = self
            .notes
            .entry((instrument, note, length))
            .or_insert_with(|| instrument.note(hertz(note), self.step * length as f32));
        let (gain, pan, echo) = instrument.seat();
        let time = self.step * at as f32;
        for (side, share) in self.sides.iter_mut().zip([1.0 - pan, 1.0 + pan]) {
            side.add(time, wave, force * gain * share.sqrt());
        }
        if echo > 0.0 {
            self.to_echo.add(time, wave, force * gain * echo);
        }
    }

    /// Left and right, with an echo that goes from side to side and the peaks rounded off.
    pub(super) fn finish(self) -> [Wave; 2] {
        let length = self.to_echo.0.len();
        let delay = samples_in(3.0 * self.step);
        let echo = self.to_echo.filtered(Pass::Low, 2500.0, 0.6).0;
        let mut sides = self.sides;
        for (repeat, gain) in [(1, 1.0), (2, 0.6), (3, 0.3)] {
            let delayed = &mut sides[repeat % 2].0[repeat * delay..];
            for (sum, sample) in delayed.iter_mut().zip(&echo) {
                *sum += sample * gain;
            }
        }
        sides.map(|mut side| {
            side.0.resize(length, 0.0);
            side.overdriven(1.1)
        })
    }
}
