use rccars_sim::TICK;

use super::*;
use crate::SAMPLE_RATE;
use crate::level::decibels;

pub(crate) const ONCE: u32 = Sound::NO_RESTART;
pub(crate) const LOOP: u32 = Sound::LOOP | Sound::NO_RESTART;
pub(crate) const QUEUED_LOOP: u32 = LOOP | Sound::QUEUE;

impl Channel {
    /// From each sound's name, flags and seconds.
    pub(crate) fn of(sounds: &[(&str, u32, f64)]) -> Self {
        let entry = |&(name, flags, seconds): &(&str, u32, f64)| ChannelSound {
            name: name.into(),
            clip: Some(Arc::new(Clip::mono(
                name,
                vec![0.0; (seconds * f64::from(SAMPLE_RATE)) as usize],
            ))),
            flags,
            table_level: 0.0,
            fade_in: 0.0,
            tail: 0.0,
            level: 0.0,
            offset: 0.0,
        };
        Self {
            entries: sounds.iter().map(entry).collect(),
            ..Self::default()
        }
    }

    /// The current sound's name, or nothing, and its level in dB.
    pub(crate) fn heard(&self) -> (&str, f32) {
        self.current.map_or(("", 0.0), |playback| {
            (
                &self.entries[playback.index].name,
                decibels(self.voices()[0].gains[0]),
            )
        })
    }

    pub(crate) fn voices(&self) -> Vec<Voice> {
        let mut voices = Vec::new();
        self.add_voices(&[], &mut voices);
        voices
    }

    fn pass(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.advance(TICK.into());
        }
    }
}

#[test]
fn a_loop_that_is_requested_every_tick_starts_once() {
    let mut channel = Channel::of(&[("a", 0x420, 0.4)]);
    let mut ids = Vec::new();
    for _ in 0..180 {
        channel.request(0);
        ids.extend(channel.voices().iter().map(|voice| voice.id));
        channel.pass(1);
    }
    assert_eq!(ids, [ids[0]; 180]);
}

#[test]
fn a_sound_without_flags_starts_over_and_ends_by_itself() {
    let mut channel = Channel::of(&[("a", 0, 0.5)]);
    channel.request(0);
    channel.pass(20);
    channel.request(0);
    assert_eq!(channel.position_of(0), Some(0.0));
    channel.pass(29);
    assert_eq!(channel.playing(), Some(0));
    channel.pass(1);
    assert_eq!(channel.playing(), None);
}

#[test]
fn a_sound_for_silent_channels_is_dropped_in_a_busy_one() {
    let mut channel = Channel::of(&[("a", 0, 0.1), ("b", 0x100, 1.0)]);
    channel.request(0);
    channel.request(1);
    channel.pass(10);
    assert_eq!(channel.playing(), None);
    channel.request(1);
    assert_eq!(channel.playing(), Some(1));
}

#[test]
fn a_waiting_sound_starts_when_the_pass_of_the_loop_ends() {
    let mut channel = Channel::of(&[("a", LOOP, 1.0), ("b", 0x800, 1.0), ("c", 0x800, 1.0)]);
    channel.request(0);
    channel.pass(75);
    channel.request(2);
    channel.request(1);
    channel.pass(44);
    let [current, next] = &channel.voices()[..] else {
        panic!("expected two voices")
    };
    assert_eq!(
        (
            current.clip.name(),
            current.loops,
            next.clip.name(),
            next.follows
        ),
        ("a", false, "b", Some(current.id))
    );
    channel.pass(2);
    assert_eq!(channel.voices()[0].id, next.id);
    assert!((channel.position_of(1).unwrap() - 1.0 / 60.0).abs() < 1e-4);
}

#[test]
fn a_tail_falls_to_minus_20_db_and_holds_the_next_sound_back() {
    let mut channel = Channel::of(&[("a", LOOP, 0.3), ("b", ONCE, 2.0)]);
    channel.set_tail(0, 1.0);
    channel.request(0);
    for _ in 0..30 {
        channel.request(1);
        channel.pass(1);
    }
    assert_eq!(channel.heard(), ("a", -10.0));
    channel.pass(45);
    assert!((channel.position_of(1).unwrap() - 0.25).abs() < 0.005);
}

#[test]
fn stopping_runs_the_tail_and_forgets_the_pending_sound() {
    let mut channel = Channel::of(&[("a", LOOP, 1.0), ("b", ONCE, 1.0)]);
    channel.set_tail(0, 0.5);
    channel.request(0);
    channel.request(1);
    channel.stop();
    channel.pass(15);
    assert_eq!(channel.heard(), ("a", -10.0));
    channel.pass(15);
    assert_eq!(channel.playing(), None);
}

#[test]
fn a_fade_rises_from_minus_20_db_and_levels_add_up() {
    let mut channel = Channel::of(&[("a", LOOP, 0.2)]);
    channel.entries[0].fade_in = 1.0;
    channel.entries[0].table_level = -1.0;
    channel.level = -2.0;
    channel.set_level(0, -4.0);
    channel.request(0);
    for expected in [-27.0, -17.0, -7.0, -7.0] {
        assert_eq!(channel.heard().1, expected);
        channel.pass(30);
    }
}

#[test]
fn an_offset_past_the_end_a_missing_file_and_a_missing_index_are_silence() {
    let mut channel = Channel::of(&[("a", LOOP, 1.0), ("b", LOOP, 1.0)]);
    channel.set_offset(0, 1.0);
    channel.entries[1].clip = None;
    for index in 0..3 {
        channel.request(index);
        assert_eq!(channel.playing(), None);
    }
}

#[test]
fn a_sound_out_of_range_keeps_running() {
    let mut channel = Channel {
        range: SoundChannel::new(10.0, 3.0),
        source: Some(Vec3::z() * 50.0),
        ..Channel::of(&[("a", ONCE, 1.0)])
    };
    let heard_from = |channel: &Channel, z: f32| {
        let mut voices = Vec::new();
        channel.add_voices(
            &[Viewpoint::from_angles(Vec3::z() * z, 0.0, 0.0)],
            &mut voices,
        );
        voices.first().map(|voice| (voice.position * 100.0).round())
    };
    channel.request(0);
    channel.pass(30);
    assert_eq!(
        [heard_from(&channel, 0.0), heard_from(&channel, 45.0)],
        [None, Some(50.0)]
    );
}
