//! Tests on files and on mixed samples.

#[cfg(all(feature = "device", target_os = "linux"))]
mod alsa;
mod decoding;
mod demo;
mod mixing;
mod music;
#[cfg(all(feature = "device", target_os = "linux"))]
mod pulseaudio;
mod racing;

use std::f32::consts::TAU;

use rccars_audio::{Mixer, SAMPLE_RATE};

fn sine(hertz: f32, amplitude: f32, frames: usize) -> impl Iterator<Item = f32> {
    (0..frames).map(move |at| {
        amplitude
            * (TAU * (f64::from(hertz) * at as f64 / f64::from(SAMPLE_RATE)).fract() as f32).sin()
    })
}

/// The next frames of a mixer, as left and right.
fn take(mixer: &mut Mixer, frames: usize) -> [Vec<f32>; 2] {
    let mut samples = vec![f32::NAN; 2 * frames];
    mixer.fill(&mut samples, 2);
    [0, 1].map(|side| samples.iter().copied().skip(side).step_by(2).collect())
}

fn peak(samples: &[f32]) -> f32 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    samples
        .iter()
        .fold(0.0, |peak, sample| peak.max(sample.abs()))
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

fn largest_step(samples: &[f32]) -> f32 {
    samples
        .windows(2)
        .fold(0.0, |step, pair| step.max((pair[1] - pair[0]).abs()))
}

/// The frequency of a plain tone, from its rising zero crossings.
fn hertz(samples: &[f32], rate: u32) -> f32 {
    let crossings: Vec<_> = (1..samples.len())
        .filter(|&at| samples[at - 1] < 0.0 && samples[at] >= 0.0)
        .collect();
    (crossings.len() - 1) as f32 * rate as f32
        / (crossings[crossings.len() - 1] - crossings[0]) as f32
}

fn chunk(tag: &str, content: &[u8]) -> Vec<u8> {
    [
        tag.as_bytes(),
        &(content.len() as u32).to_le_bytes(),
        content,
        &[0][..content.len() % 2],
    ]
    .concat()
}

/// The `fmt ` chunk of PCM.
fn format(channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    let block = channels * bits / 8;
    let fields: [&[u8]; 6] = [
        &[1, 0],
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(block)).to_le_bytes(),
        &block.to_le_bytes(),
        &bits.to_le_bytes(),
    ];
    chunk("fmt ", &fields.concat())
}

fn data(samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    chunk(
        "data",
        &samples
            .into_iter()
            .flat_map(|sample| ((sample * 32_768.0) as i16).to_le_bytes())
            .collect::<Vec<_>>(),
    )
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk("RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// A file like the game's.
fn wav(samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    riff(&[&format(1, SAMPLE_RATE, 16), &data(samples)])
}
