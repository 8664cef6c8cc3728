use std::f32::consts::TAU;
use std::sync::Arc;

use rccars_audio::{Clip, MAX_VOICES, Mixer, SAMPLE_RATE, Voice, Volumes};

use crate::{hertz, largest_step, peak, sine, take};

/// The largest step of [`tone`] at its own pitch.
const TONE_STEP: f32 = 0.5 * TAU / 100.0;
/// The frames that the limiter holds back.
const LIMITER_DELAY: usize = 64;

fn voice(samples: impl IntoIterator<Item = f32>, loops: bool) -> Voice {
    let mut voice = Voice::new(Arc::new(Clip::mono("test", samples)));
    voice.loops = loops;
    voice
}

/// 441 Hz at half of full scale, without end.
fn tone() -> Voice {
    voice(sine(441.0, 0.5, 700), true)
}

/// The left side of 2000 frames of each list of voices in turn.
fn heard(lists: &[&[Voice]]) -> Vec<f32> {
    let (mut mixer, mut remote) = Mixer::new(SAMPLE_RATE);
    let mut hear = |voices: &[Voice]| {
        remote.play(voices, Volumes::FULL);
        take(&mut mixer, 2000)[0].clone()
    };
    lists.iter().flat_map(|voices| hear(voices)).collect()
}

#[test]
fn a_tone_keeps_its_pitch_and_level_at_any_rate() {
    for rate in [8_000, 44_100, 48_000, 192_000] {
        let (mut mixer, mut remote) = Mixer::new(rate);
        let mut voice = tone();
        voice.gains = [1.0, 0.5];
        remote.play([&voice], Volumes::from_sliders(70, 0, false));
        let [left, right] = take(&mut mixer, rate as usize / 4);
        assert!((hertz(&left[500..], rate) - 441.0).abs() < 0.5, "{rate}");
        assert!((peak(&left) - 0.2506).abs() < 0.002, "{rate}");
        assert!((peak(&right) - 0.1253).abs() < 0.001, "{rate}");
    }
}

#[test]
fn one_channel_gets_the_mean_and_further_ones_silence() {
    for (channels, expected) in [
        (1, &[0.375][..]),
        (2, &[0.5, 0.25]),
        (6, &[0.5, 0.25, 0.0, 0.0, 0.0, 0.0]),
    ] {
        let (mut mixer, mut remote) = Mixer::new(SAMPLE_RATE);
        let mut voice = voice([0.5], true);
        voice.gains = [1.0, 0.5];
        remote.play([&voice], Volumes::FULL);
        let mut samples = vec![f32::NAN; 1000 * channels];
        mixer.fill(&mut samples, channels);
        assert_eq!(&samples[999 * channels..], expected);
    }
}

#[test]
fn the_size_of_the_buffers_changes_nothing() {
    let mixed = |size: usize| {
        let (mut mixer, mut remote) = Mixer::new(48_000);
        remote.play([&tone()], Volumes::FULL);
        (0..2100 / size)
            .flat_map(|_| take(&mut mixer, size)[0].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(mixed(7), mixed(2100));
}

#[test]
fn a_loop_has_no_step_at_its_seam_even_if_it_is_badly_cut() {
    let whole = heard(&[&[tone()]]);
    assert!(
        whole[64..]
            .iter()
            .zip(sine(441.0, 0.5, 1936))
            .all(|(found, expected)| (found - expected).abs() < 1e-4)
    );
    assert!(largest_step(&heard(&[&[voice(sine(441.0, 0.5, 725), true)]])) < 1.5 * TONE_STEP);
}

#[test]
fn starting_stopping_and_ending_make_no_click() {
    let level = voice([0.9; 20_000], false);
    let short = voice([0.9; 1000], false);
    let mut midway = voice([0.9; 20_000], false);
    midway.position = 0.1;
    let mut quiet = midway.clone();
    quiet.gains = [0.1; 2];
    let samples = heard(&[&[level], &[], &[short], &[midway], &[quiet], &[]]);
    assert!(largest_step(&samples) < 0.02);
    let levels =
        [1900, 3900, 4900, 5900, 7900, 9900, 11_900].map(|at| (samples[at] * 100.0).round());
    assert_eq!(levels, [90.0, 0.0, 90.0, 0.0, 90.0, 9.0, 0.0]);
}

#[test]
fn pitch_changes_smoothly() {
    let low = tone();
    let mut high = low.clone();
    high.pitch = 1.5;
    let samples = heard(&[&[low], &[high.clone()], &[high]]);
    assert!((hertz(&samples[3000..], SAMPLE_RATE) - 661.5).abs() < 1.0);
    assert!(largest_step(&samples) < 1.51 * TONE_STEP);
}

#[test]
fn a_pitched_loop_follows_the_true_wave_within_the_clip_and_across_its_seam() {
    for pitch in [0.37, 1.3, 4.0] {
        let mut voice = tone();
        voice.pitch = pitch;
        let wanted = sine(441.0 * pitch, 0.5, 2000);
        let errors: Vec<_> = heard(&[&[voice]])[LIMITER_DELAY..]
            .iter()
            .zip(wanted)
            .map(|(a, b)| a - b)
            .collect();
        assert!(peak(&errors) < 1e-3, "{} at {pitch}", peak(&errors));
    }
}

#[test]
fn a_follower_begins_on_the_sample_after_its_leader() {
    let leader = voice([0.5; 1001], false);
    let mut follower = voice([0.5; 3000], false);
    follower.follows = Some(leader.id);
    let samples = heard(&[&[leader, follower]]);
    assert!(
        samples[800..]
            .iter()
            .all(|sample| (sample - 0.5).abs() < 1e-4)
    );
}

#[test]
fn a_voice_that_was_left_out_goes_on_from_its_position() {
    let rising = voice((0..44_100).map(|at| at as f32 / 88_200.0), false);
    let mut later = rising.clone();
    later.position = 0.5;
    let samples = heard(&[&[rising], &[], &[later]]);
    assert_eq!(samples[3900], 0.0);
    assert!((samples[5999] - 0.272).abs() < 0.002);
}

#[test]
fn too_loud_a_mix_is_turned_down_and_not_clipped() {
    let crowd: Vec<_> = (0..2 * MAX_VOICES).map(|_| tone()).collect();
    let samples = heard(&[&crowd]);
    assert!((0.95..=1.0).contains(&peak(&samples)));
    // A clipped sine would be far steeper.
    assert!(largest_step(&samples) < 2.0 * TONE_STEP);

    let (mut mixer, mut remote) = Mixer::new(48_000);
    remote.play(&crowd, Volumes::FULL);
    take(&mut mixer, 1000);
    remote.play(&crowd[..1], Volumes::FULL);
    assert!((peak(&take(&mut mixer, 48_000)[0][47_000..]) - 0.5).abs() < 0.005);
}

#[test]
fn senseless_voices_stay_within_full_scale() {
    let mut random = oorandom::Rand32::new(1);
    let mut odd = || {
        [f32::NAN, f32::INFINITY, -3.0, 0.0, 0.01, 0.7, 1.0, 1e30][random.rand_range(0..8) as usize]
    };
    let mut voices: Vec<_> = (0..12)
        .map(|length| {
            voice(
                (0..length * length).map(|_| odd()).collect::<Vec<_>>(),
                false,
            )
        })
        .collect();
    let (mut mixer, mut remote) = Mixer::new(48_000);
    for round in 0..300 {
        let ids: Vec<_> = voices.iter().map(|voice| voice.id).collect();
        for (index, voice) in voices.iter_mut().enumerate() {
            voice.gains = [odd(), odd()];
            voice.pitch = odd();
            voice.position = (odd() * 1e-3).into();
            voice.loops = odd() > 0.0;
            voice.follows = (odd() == 0.0).then(|| ids[(index + round) % ids.len()]);
        }
        remote.play(&voices, Volumes::FULL);
        assert!(peak(&take(&mut mixer, 100).concat()) <= 1.0);
    }
}

#[test]
fn a_mixer_that_was_not_asked_for_a_while_catches_up() {
    let (mut mixer, mut remote) = Mixer::new(SAMPLE_RATE);
    for _ in 0..3000 {
        remote.play([&tone()], Volumes::FULL);
    }
    take(&mut mixer, 1000);
    remote.play([&voice([0.25], true)], Volumes::FULL);
    assert_eq!(take(&mut mixer, 2000)[0][1999], 0.25);
}

#[test]
fn filling_neither_allocates_nor_frees() {
    let (mut mixer, mut remote) = Mixer::new(48_000);
    let _feed = mixer.connect_music();
    let mut samples = [0.0; 2000];
    for _ in 0..4 {
        remote.play(
            &(0..MAX_VOICES).map(|_| tone()).collect::<Vec<_>>(),
            Volumes::FULL,
        );
        let counted = allocation_counter::measure(|| mixer.fill(&mut samples, 2));
        assert_eq!((counted.count_total, counted.count_current), (0, 0));
    }
}
