//! Mixing one second of sound: 10 ms is 1 % of a core.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use rccars_audio::{Bank, Clip, Mixer, RaceSound, SAMPLE_RATE, Voice, Volumes};
use rccars_formats::Warnings;
use rccars_sim::{Race, RaceSetup, Seats, TICKS_PER_SECOND};

const RATE: u32 = 48_000;

/// Each voice has a clip of its own, and new gains on every tick.
fn mixer(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("mix_one_second");
    let mut random = oorandom::Rand32::new(1);
    for (name, count, pitch) in [
        ("silence", 0, 1.0),
        ("32_voices", 32, 1.0),
        ("128_voices", 128, 1.0),
        ("32_pitched_voices", 32, 1.1),
    ] {
        let looping = |_| {
            let noise = (0..3 * SAMPLE_RATE).map(|_| random.rand_float() - 0.5);
            let mut voice = Voice::new(Arc::new(Clip::mono("noise", noise)));
            voice.loops = true;
            voice.pitch = pitch;
            voice
        };
        let mut voices: Vec<_> = (0..count).map(looping).collect();
        let (mut mixer, mut remote) = Mixer::new(RATE);
        let mut samples = [0.0; (2 * RATE / TICKS_PER_SECOND) as usize];
        group.bench_function(name, |b| {
            b.iter(|| {
                for tick in 0..TICKS_PER_SECOND {
                    let gains = [0.1 + tick as f32 / 600.0, 0.2];
                    for voice in voices.iter_mut() {
                        voice.gains = gains;
                    }
                    remote.play(&voices, Volumes::FULL);
                    mixer.fill(black_box(&mut samples), 2);
                }
            });
        });
    }
}

fn loading(criterion: &mut Criterion) {
    let install = rccars_demo::test_install();
    let warnings = &mut Warnings::new();
    let race = Race::load(&install, &RaceSetup::new("beach_1"), warnings).unwrap();
    let scenes = race.assets().read_scenes(&install).unwrap();
    let seats = Seats::local(&race);
    criterion.bench_function("load_a_races_sounds", |b| {
        b.iter(|| {
            RaceSound::load_with(
                &Bank::open(&install, warnings),
                &scenes,
                &race,
                &seats,
                warnings,
            )
        })
    });
}

criterion_group!(benches, mixer, loading);
criterion_main!(benches);
