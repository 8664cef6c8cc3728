//! The real output, on ALSA devices that need no hardware.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rccars_audio::{Clip, Speakers, Voice, Volumes};
use rccars_formats::{Install, MemorySource};

use crate::{hertz, peak, sine, wav};

/// Tells the second process where its folder is.
const FOLDER_VARIABLE: &str = "RCCARS_ALSA_TEST_FOLDER";
/// What cpal chooses on a device that takes anything.
const RATE: u32 = 48_000;

/// ALSA is configured through the environment, so the test `name` starts itself again to do `body`.
pub(crate) fn with_alsa(name: &str, configuration: fn(&Path) -> String, body: fn(&Path)) {
    if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
        return body(&PathBuf::from(folder));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("alsa.conf");
    fs::write(&path, configuration(folder.path())).unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command
        .args(["--exact", name])
        .env("ALSA_CONFIG_PATH", path)
        .env(FOLDER_VARIABLE, folder.path())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}");
    assert!(report.contains("1 passed"), "{report}");
    let terminal = String::from_utf8_lossy(&output.stderr);
    assert!(!terminal.contains("ALSA"), "{terminal}");
}

pub(crate) fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn voices_and_music_reach_the_device() {
    let configuration = |folder: &Path| {
        format!(
            "pcm.!default {{ type file; slave.pcm {{ type null }}; format raw; file \"{}/out.raw\" }}",
            folder.display()
        )
    };
    with_alsa(
        "alsa::voices_and_music_reach_the_device",
        configuration,
        |folder| {
            // The tone is on the left alone, so all that is on the right is music.
            let mut tone = Voice::new(Arc::new(Clip::mono("tone", sine(441.0, 0.5, 1000))));
            tone.loops = true;
            tone.gains = [1.0, 0.0];
            let music = MemorySource::new()
                .with("Autoexec.gm", "TrackMP map \"a.wav\"")
                .unwrap()
                .with("Tracks/a.wav", wav([0.25; 9000]))
                .unwrap();
            let mut speakers = Speakers::open();
            speakers.play_music(&Install::from_source(music));

            // The device is not paced by any clock, so only what has come out tells how far it is.
            wait_until(|| {
                speakers.play([&tone], Volumes::FULL);
                let bytes = fs::read(folder.join("out.raw")).unwrap_or_default();
                let frames: Vec<_> = bytes
                    .as_chunks::<4>()
                    .0
                    .as_chunks::<2>()
                    .0
                    .iter()
                    .map(|frame| frame.map(f32::from_ne_bytes))
                    .collect();
                let tone: Vec<_> = frames
                    .iter()
                    .map(|[left, right]| left - right)
                    .skip_while(|sample| *sample == 0.0)
                    .collect();
                let has_both = tone.len() > RATE as usize
                    && frames.iter().any(|[_, right]| (right - 0.25).abs() < 0.001);
                if has_both {
                    assert!((hertz(&tone[1000..48_000], RATE) - 441.0).abs() < 0.1);
                    assert!((peak(&tone) - 0.5).abs() < 0.005);
                }
                has_both
            });
            assert!(speakers.has_device());
            assert!(speakers.take_warnings().is_empty());
        },
    );
}

#[test]
fn no_device_is_a_warning_and_silence() {
    with_alsa(
        "alsa::no_device_is_a_warning_and_silence",
        |_| String::new(),
        |_| {
            let mut speakers = Speakers::open();
            let mut warnings = Vec::new();
            wait_until(|| {
                speakers.play([], Volumes::FULL);
                warnings = speakers.take_warnings();
                !warnings.is_empty()
            });
            assert!(matches!(&warnings[..], [only] if only.starts_with("No sound device")));
            assert!(!speakers.has_device());
        },
    );
}
