//! The race's signals and the menus' clicks.

use super::Studio;
use super::wave::{Pass, Wave, hertz};

/// Each chime's name, volume, MIDI notes, the seconds between them, and how long each rings.
const CHIMES: [(&str, u32, &[i32], f32, f32); 9] = [
    ("cp", 94, &[79, 83, 86], 0.06, 0.12),
    ("cp_beside", 93, &[67, 63], 0.14, 0.1),
    ("cp_wrongway", 94, &[69, 63, 69, 63], 0.16, 0.06),
    ("ButtonFocus", 86, &[81], 0.0, 0.02),
    ("ArrowFocus", 86, &[78], 0.0, 0.02),
    ("ArrowPress", 89, &[86], 0.0, 0.03),
    ("ButtonPress", 91, &[74, 81], 0.05, 0.05),
    ("RaceFocus", 88, &[81, 86], 0.03, 0.025),
    ("RacePress", 93, &[62, 69, 74, 78, 81], 0.05, 0.12),
];

pub(super) fn register(studio: &mut Studio<'_>) {
    for (name, volume, notes, gap, ring) in CHIMES {
        studio.once(name, volume, move || {
            let bell = |note: i32| {
                Wave::ring(&[
                    (hertz(note), ring, 1.0),
                    (2.0 * hertz(note), 0.6 * ring, 0.3),
                    (4.0 * hertz(note), 0.25 * ring, 0.12),
                ])
            };
            (0_u8..)
                .zip(notes)
                .fold(Wave::default(), |wave, (index, &note)| {
                    wave.with(gap * f32::from(index), &bell(note), 1.0)
                })
        });
    }
    studio.once("cp_start", 93, || {
        let beep = |note: i32, seconds| {
            Wave::sine(seconds, |_| hertz(note))
                .overdriven(1.5)
                .faded(0.005, 0.5 * seconds)
        };
        [0.0, 1.0, 2.0]
            .iter()
            .fold(Wave::default(), |wave, &at| {
                wave.with(at, &beep(69, 0.3), 0.8)
            })
            .with(3.0, &beep(81, 0.9), 1.0)
    });
    // A small crowd that swells towards the start.
    studio.once("prestart", 86, || {
        let voices =
            Wave::noise(7.0, 1).resonating(&[(520.0, 1.0), (1150.0, 0.7), (2500.0, 0.2)], 3.0);
        voices
            .blend(
                Wave::crackle(7.0, 70.0, 2).filtered(Pass::Band, 1500.0, 1.5),
                0.4,
            )
            .faded(3.2, 3.5)
    });
    studio.once("cp_reset", 91, || {
        Wave::sine(0.4, |time| 220.0 + 4500.0 * time * time)
            .blend(swish(0.4, 600.0, 3500.0), 0.6)
            .faded(0.05, 0.2)
    });
    studio.once("ChangeScreen", 84, || swish(0.22, 700.0, 2600.0));
    studio.once("ChangeScreenLeft", 84, || swish(0.22, 2200.0, 600.0));
}

fn swish(seconds: f32, from: f32, to: f32) -> Wave {
    Wave::noise(seconds, 3)
        .swept(Pass::Band, |time| from + (to - from) * time / seconds, 2.5)
        .faded(0.4 * seconds, 0.6 * seconds)
}
