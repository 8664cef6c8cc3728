//! Small two-stroke engines. The game never changes a pitch, so each change of revs is a recording.

use super::Studio;
use super::wave::{Pass, Wave, saw, sine};
use crate::kit::Random;
use crate::kit::math::{mix, power, profile};

/// Revs are shares of the top speed's.
const IDLE: f32 = 0.2;
const SPINNING: f32 = 0.8;
const IN_THE_AIR: f32 = 1.15;

/// The recordings that play once: name, volume, and the revs at each time.
type Take = (&'static str, u32, &'static [(f32, f32)]);
const TAKES: [Take; 3] = [
    // The game starts this at 1.38, 3.35 or 6.81 s for a car that is already fast.
    (
        "accel1",
        91,
        &[
            (0.0, 0.26),
            (0.4, 0.44),
            (1.38, 0.65),
            (3.35, 0.85),
            (6.81, 0.97),
            (8.0, 1.0),
        ],
    ),
    (
        "reverse",
        90,
        &[
            (0.0, 0.24),
            (1.0, 0.5),
            (3.0, 0.66),
            (6.0, 0.72),
            (7.0, 1.0),
        ],
    ),
    ("accel1_ws", 88, &[(0.0, 0.3), (0.2, 0.65), (0.5, SPINNING)]),
];
/// Like the recordings that play once, for those that die away.
const RUN_DOWNS: [Take; 5] = [
    ("decel1", 89, &[(0.0, 0.55), (0.4, 0.34), (1.2, IDLE)]),
    ("decel2", 90, &[(0.0, 0.88), (0.6, 0.5), (2.0, IDLE)]),
    ("decel3", 87, &[(0.0, 0.34), (0.7, IDLE)]),
    ("decel1_ws", 87, &[(0.0, SPINNING), (0.5, 0.3)]),
    ("off", 85, &[(0.0, IDLE), (0.4, 0.1), (0.9, 0.03)]),
];

#[derive(Clone, Copy)]
pub(super) struct Engine {
    /// What follows `motor` in its names.
    pub(super) suffix: &'static str,
    /// Firings a second at top speed. A multiple of 10, so that loops hold whole cycles.
    top: f32,
    /// The resonances of its pipe, and their gains.
    pipe: [(f32, f32); 2],
    /// How much weaker every other firing is.
    lope: f32,
}

pub(super) const ENGINES: [Engine; 3] = [
    Engine {
        suffix: "",
        top: 210.0,
        pipe: [(520.0, 1.4), (1450.0, 1.0)],
        lope: 0.25,
    },
    Engine {
        suffix: "_b",
        top: 290.0,
        pipe: [(780.0, 1.2), (2100.0, 1.1)],
        lope: 0.1,
    },
    Engine {
        suffix: "_h",
        top: 150.0,
        pipe: [(340.0, 1.6), (980.0, 1.0)],
        lope: 0.45,
    },
];
const OPPONENT: Engine = Engine {
    suffix: "AI",
    top: 250.0,
    pipe: [(700.0, 1.4), (1800.0, 1.0)],
    lope: 0.15,
};

pub(super) fn register(studio: &mut Studio<'_>) {
    for engine in ENGINES {
        let name = |part: &str| format!("motor{}_{part}", engine.suffix);
        let take = move |revs: &'static [(f32, f32)]| {
            engine.running(revs[revs.len() - 1].0, |time| profile(revs, time))
        };
        for (part, volume, revs) in TAKES {
            studio.add(&name(part), volume, move || take(revs));
        }
        for (part, volume, revs) in RUN_DOWNS {
            studio.once(&name(part), volume, move || {
                take(revs).faded(0.03, 0.7 * revs[revs.len() - 1].0)
            });
        }
        studio.add(&name("landed"), 91, move || {
            take(&[(0.0, IN_THE_AIR), (0.15, 0.78), (0.9, 1.0)])
        });
        for (part, volume, revs) in [
            ("idle", 85, IDLE),
            ("engine_ws", 88, SPINNING),
            ("engine", 91, 1.0),
            ("flying2", 90, IN_THE_AIR),
        ] {
            studio.looping(&name(part), volume, 4.0, move |seconds| {
                engine.running(seconds, |time| {
                    revs * (1.0 + 0.012 * sine(0.75 * time) + 0.006 * sine(2.25 * time))
                })
            });
        }
    }
    studio.looping("motorAI_accel1", 88, 6.0, |seconds| {
        OPPONENT.running(seconds, |time| {
            0.8 + 0.1 * sine(time / 6.0) + 0.05 * sine(time / 2.0)
        })
    });
}

/// A lorry's engine.
pub(super) fn diesel(seconds: f32) -> Wave {
    Engine {
        suffix: "",
        top: 48.0,
        pipe: [(110.0, 2.0), (420.0, 2.0)],
        lope: 0.4,
    }
    .running(seconds, |_| 1.0)
}

impl Engine {
    fn running(self, seconds: f32, revs: impl Fn(f32) -> f32) -> Wave {
        let mut random = Random::new(self.top as u32);
        let mut strength = 1.0;
        let mut is_odd = false;
        let firings = Wave::oscillator(
            seconds,
            |time| self.top * revs(time),
            |phase, step| {
                if phase < step {
                    is_odd = !is_odd;
                    strength = random.range(0.85, 1.0) - if is_odd { self.lope } else { 0.0 };
                }
                // Each bang has a puff of noise, and the strength changes where the wave is cut anyway.
                strength * (saw(phase, step) + random.spread(0.5) * power(1.0 - phase, 4))
            },
        );
        let piped = firings.resonating(&self.pipe, 3.0).with(0.0, &firings, 0.6);
        piped
            .overdriven(2.0)
            .swept(Pass::Low, |time| mix(900.0, 3600.0, revs(time)), 0.7)
            .filtered(Pass::High, 45.0, 0.7)
            .shaped(|time| mix(0.6, 1.0, revs(time)))
    }
}
