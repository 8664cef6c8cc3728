//! Props, voices, road cars and guns.

use super::Studio;
use super::car::knock;
use super::engines::diesel;
use super::wave::{Pass, Wave, sine};
use crate::kit::math::profile;

/// Each prop's sound, the frequency at which it rings, for how many seconds, and how often it bounces.
const PROPS: [(&str, f32, f32, u8); 7] = [
    ("ball", 150.0, 0.06, 1),
    ("ball2", 260.0, 0.04, 1),
    ("klubok", 900.0, 0.004, 4),
    ("pepsi", 1150.0, 0.035, 3),
    ("conus", 310.0, 0.025, 2),
    ("whiskey", 1900.0, 0.07, 2),
    ("vedro", 380.0, 0.11, 3),
];

pub(super) fn register(studio: &mut Studio<'_>) {
    for (name, hertz, ring, bounces) in PROPS {
        studio.once(name, 92, move || {
            (0..bounces).fold(Wave::default(), |wave, bounce| {
                let later = f32::from(bounce);
                wave.with(
                    0.11 * later.sqrt(),
                    &knock(hertz * (1.0 + 0.03 * later), ring, 0.006, bounce.into()),
                    1.0 / (1.0 + later),
                )
            })
        });
    }

    let hey = [[600.0, 1750.0], [330.0, 2250.0]];
    studio.once("man_voice", 95, move || {
        call(&[(0.0, 150.0), (0.12, 205.0), (0.5, 125.0)], hey, 0.15)
    });
    studio.once("woman_voice", 94, || {
        call(
            &[(0.0, 320.0), (0.1, 480.0), (0.5, 290.0)],
            [[900.0, 1400.0], [450.0, 900.0]],
            0.12,
        )
    });
    studio.once("dog_attack", 94, || {
        let bark = call(
            &[(0.0, 260.0), (0.04, 420.0), (0.16, 210.0)],
            [[800.0, 1500.0], [450.0, 950.0]],
            0.6,
        )
        .overdriven(3.0);
        Wave::silence(0.9)
            .with(0.0, &bark, 1.0)
            .with(0.27, &bark, 0.85)
    });
    studio.once("dog_pain", 92, || {
        call(
            &[(0.0, 800.0), (0.06, 1250.0), (0.4, 620.0)],
            [[1300.0, 2600.0], [800.0, 1900.0]],
            0.05,
        )
    });
    let mew = || {
        call(
            &[(0.0, 900.0), (0.06, 1350.0), (0.32, 850.0)],
            [[1500.0, 2900.0], [1700.0, 2600.0]],
            0.2,
        )
    };
    studio.once("seagull_vzliot", 88, move || {
        [0.0, 0.26, 0.5]
            .iter()
            .fold(Wave::default(), |wave, &at| wave.with(at, &mew(), 1.0 - at))
    });
    studio.add("seagull", 80, move || {
        Wave::silence(7.0)
            .with(2.6, &mew(), 1.0)
            .with(3.1, &mew(), 0.6)
    });

    studio.once("roadcar", 93, || {
        let horn = |seconds| {
            Wave::saw(seconds, |_| 349.0)
                .with(0.0, &Wave::saw(seconds, |_| 440.0), 1.0)
                .resonating(&[(900.0, 1.0), (2100.0, 0.6)], 2.0)
                .faded(0.015, 0.04)
        };
        Wave::silence(2.5)
            .with(0.0, &horn(0.18), 1.0)
            .with(0.28, &horn(0.6), 1.0)
    });
    studio.once("roadcar_siren", 90, || {
        Wave::saw(2.4, |time| 760.0 + 190.0 * sine(time / 0.8 - 0.25))
            .filtered(Pass::Low, 1600.0, 1.0)
            .faded(0.1, 0.5)
    });
    studio.looping("roadcar_slow", 93, 2.0, diesel);
    studio.once("burst", 97, || {
        (0..6).fold(Wave::default(), |wave, shot: u8| {
            wave.with(
                0.1 * f32::from(shot),
                &knock(105.0, 0.03, 0.035, shot.into()).overdriven(4.0),
                1.0,
            )
        })
    });
    studio.once("bullet", 92, || {
        knock(700.0, 0.01, 0.01, 1).with(
            0.01,
            &Wave::sine(0.35, |time| 3300.0 - 5200.0 * time).decaying(0.1),
            0.6,
        )
    });
}

/// A cry along a `pitch` of times and frequencies, from one vowel's two formants to another's.
fn call(pitch: &[(f32, f32)], [from, to]: [[f32; 2]; 2], breath: f32) -> Wave {
    let seconds = pitch[pitch.len() - 1].0;
    let throat = Wave::saw(seconds, |time| {
        profile(pitch, time) * (1.0 + 0.015 * sine(23.0 * time))
    })
    .blend(Wave::noise(seconds, 1), breath);
    let [low, high] = [0, 1].map(|formant| {
        throat.clone().swept(
            Pass::Band,
            |time| {
                profile(
                    &[(0.3 * seconds, from[formant]), (seconds, to[formant])],
                    time,
                )
            },
            5.0,
        )
    });
    low.blend(high, 0.6).faded(0.1 * seconds, 0.5 * seconds)
}
