//! What only the built-in sounds promise.

use rccars_audio::{Bank, Clip, Mixer, SAMPLE_RATE, Volumes};
use rccars_formats::Warnings;
use rccars_formats::scene::{Scene, Sound};
use rccars_physics::KMH;
use rccars_sim::{Command, Pedals, TickInput};

use crate::racing::{Ears, TICK_FRAMES, solo};
use crate::{largest_step, loudness, peak, take};

/// The shortest period at which `samples` nearly repeat, as a frequency from 60 to 400 Hz.
fn pitch(samples: &[f32]) -> f32 {
    let likeness = |lag: usize| {
        samples[..1200]
            .iter()
            .zip(&samples[lag..])
            .map(|(a, b)| a * b)
            .sum::<f32>()
    };
    let best = (110..735).map(likeness).fold(0.0, f32::max);
    SAMPLE_RATE as f32 / (110..735).find(|&lag| likeness(lag) > 0.8 * best).unwrap() as f32
}

#[test]
fn the_engines_pitch_rises_with_speed() {
    let install = rccars_demo::proving_ground();
    let pitches = [5.0, 20.0, 30.0, 40.0].map(|speed| {
        let mut ears = Ears::new(&install, &solo("beach_1"));
        assert!(ears.warnings.is_empty(), "{:?}", ears.warnings);
        let throttle = TickInput::new(Pedals::drive(1.0, 0.0));
        let at = ears.race.assets().start();
        let (mut mixer, mut remote) = Mixer::new(SAMPLE_RATE);
        let mut samples = Vec::new();
        ears.tick(&throttle.clone().with(Command::Place {
            car: 0,
            at,
            speed: speed / KMH,
        }));
        for _ in 0..18 {
            remote.play(ears.sound.voices(), Volumes::FULL);
            samples.extend(&take(&mut mixer, TICK_FRAMES)[0]);
            ears.tick(&throttle);
        }
        pitch(&samples[14 * TICK_FRAMES..])
    });
    assert!(
        pitches.windows(2).all(|pair| pair[1] > 1.08 * pair[0]),
        "{pitches:?}"
    );
}

#[test]
fn every_sound_is_audible_and_every_loop_seamless() {
    let install = rccars_demo::proving_ground();
    let warnings = &mut Warnings::new();
    let bank = Bank::open(&install, warnings);
    let scenes = ["RCCars.sb", "RCCarsDB/Interface.sb"]
        .map(|path| install.parse(path, Scene::parse).unwrap());
    let sounds: Vec<_> = scenes
        .iter()
        .flat_map(|scene| scene.root.all::<Sound>())
        .collect();
    assert!(sounds.len() > 80);
    for sound in sounds {
        let clip = bank
            .clip(sound.name(), warnings)
            .unwrap_or_else(|| panic!("{} is missing", sound.name()));
        let samples: Vec<_> = (0..clip.frames()).map(|at| clip.frame(at)[0]).collect();
        assert!((peak(&samples) - 0.9).abs() < 0.001, "{clip:?}");
        assert!(loudness(&samples) > 0.03, "{clip:?}");
        if sound.node.has_flag(Sound::LOOP) {
            assert!(
                (samples[0] - samples[samples.len() - 1]).abs() <= largest_step(&samples),
                "{clip:?}"
            );
        }
    }
    assert!(warnings.is_empty());
}

#[test]
fn the_music_is_minutes_long_and_evenly_loud() {
    let install = rccars_demo::proving_ground();
    let seconds = install.list("Tracks").map(|path| {
        let (clip, damage) =
            Clip::decode(path.as_str(), install.read(path.as_str()).unwrap()).unwrap();
        let level = loudness(
            &(0..clip.frames())
                .step_by(7)
                .map(|at| clip.frame(at)[0])
                .collect::<Vec<_>>(),
        );
        assert!(damage.is_none(), "{clip:?}: {level}");
        assert!(clip.is_stereo(), "{clip:?}: {level}");
        assert!((0.1..0.25).contains(&level), "{clip:?}: {level}");
        clip.seconds()
    });
    assert!(seconds.sum::<f64>() > 240.0);
}
