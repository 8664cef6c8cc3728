//! Water, wind, birds and insects.

use super::Studio;
use super::wave::{Pass, Wave, sine};
use crate::kit::Random;
use crate::kit::math::power;

/// The length of a track's ambient loop, in seconds. Whatever swells in it does so a whole number
/// of times.
const BED: f32 = 12.0;

pub(super) fn register(studio: &mut Studio<'_>) {
    // The cove, the pine wood, the desert and the army's shore.
    studio.looping("noise1", 82, BED, |seconds| {
        surf(seconds, 700.0, 1).blend(wind(seconds, 350.0, 0.8, 2), 0.5)
    });
    studio.looping("noise2", 82, BED, |seconds| {
        wind(seconds, 900.0, 0.6, 3).blend(birds(seconds), 0.45)
    });
    studio.looping("noise3", 82, BED, |seconds| {
        wind(seconds, 420.0, 4.0, 4)
            .blend(wind(seconds, 200.0, 0.7, 5), 0.8)
            .blend(crickets(seconds), 0.1)
    });
    studio.looping("noise4", 82, BED, |seconds| {
        surf(seconds, 450.0, 6)
            .blend(wind(seconds, 300.0, 2.0, 7), 0.7)
            .blend(crickets(seconds), 0.15)
    });
    studio.looping("water", 90, BED, |seconds| surf(seconds, 2000.0, 8));
    studio.looping("water_splash", 91, 3.0, |seconds| {
        Wave::noise(seconds, 9)
            .filtered(Pass::Band, 1500.0, 0.6)
            .shaped(|time| 0.15 + power(swell(time / 1.5), 3))
            .blend(bubbles(seconds, 25.0), 0.4)
    });
    studio.looping("water_stream", 89, 3.0, |seconds| {
        Wave::noise(seconds, 10)
            .filtered(Pass::Low, 2400.0, 0.6)
            .blend(bubbles(seconds, 90.0), 0.6)
    });
}

/// From 0 to 1 and back in each turn.
fn swell(turns: f32) -> f32 {
    0.5 + 0.5 * sine(turns)
}

/// Two waves for each ambient loop. Their filter opens up to `hertz` as they break.
fn surf(seconds: f32, hertz: f32, seed: u32) -> Wave {
    let wash =
        |time: f32| 0.2 + 0.8 * power(swell(2.0 * time / BED), 2) * (0.7 + 0.3 * swell(time / BED));
    Wave::noise(seconds, seed)
        .swept(Pass::Low, |time| hertz * (0.3 + wash(time)), 0.6)
        .shaped(wash)
}

fn wind(seconds: f32, hertz: f32, q: f32, seed: u32) -> Wave {
    let gust =
        |time: f32| 0.6 * swell(time / BED + 0.37 * seed as f32) + 0.4 * swell(3.0 * time / BED);
    Wave::noise(seconds, seed)
        .swept(Pass::Band, |time| hertz * (0.7 + 0.7 * gust(time)), q)
        .filtered(Pass::Low, 3.0 * hertz, 0.7)
        .shaped(|time| 0.4 + gust(time))
}

fn birds(seconds: f32) -> Wave {
    let mut wave = Wave::silence(seconds);
    let mut random = Random::new(11);
    for call in 0..6 {
        let start = 1.8 * call as f32 + random.range(0.3, 1.2);
        let hertz = random.range(2400.0, 3800.0);
        let glide = random.spread(5.0);
        let chirp = Wave::sine(0.07, |time| hertz * (1.0 + glide * time)).faded(0.015, 0.04);
        for repeat in 0..random.pick(&[2, 3, 5]) {
            wave.add(start + 0.11 * repeat as f32, &chirp, random.range(0.4, 1.0));
        }
    }
    wave
}

fn crickets(seconds: f32) -> Wave {
    Wave::sine(seconds, |_| 4300.0)
        .shaped(|time| sine(30.0 * time).max(0.0) * (2.0 * sine(1.5 * time) - 0.6).clamp(0.0, 1.0))
}

fn bubbles(seconds: f32, rate: f32) -> Wave {
    let mut wave = Wave::silence(seconds);
    let mut random = Random::new(12);
    for _ in 0..(seconds * rate) as usize {
        let hertz = random.range(450.0, 1800.0);
        let bubble = Wave::sine(0.05, |time| hertz * (1.0 + 12.0 * time)).decaying(0.01);
        wave.add(
            random.range(0.0, seconds),
            &bubble,
            random.mostly_small(0.2, 1.0),
        );
    }
    wave
}
