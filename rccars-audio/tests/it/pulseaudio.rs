//! The real output, on a PulseAudio server of the test's own.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rccars_audio::{Clip, Speakers, Voice, Volumes};

use crate::alsa::{wait_until, with_alsa};
use crate::sine;

/// Half a second of the recording, which is 16-bit mono at 8 kHz.
const HALF_SECOND: usize = 8000;

/// A server with a null sink, which is paced like a sound card, and a recorder of that sink.
struct Server(Vec<Child>);

impl Server {
    fn start(folder: &Path) -> Self {
        let socket = folder.join("pulse.sock");
        let command = |program: &str| {
            let mut command = Command::new(program);
            command
                .env("HOME", folder)
                .env("XDG_CONFIG_HOME", folder)
                .env("XDG_RUNTIME_DIR", folder)
                .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
                .env("PULSE_SERVER", format!("unix:{}", socket.display()))
                .stderr(Stdio::null());
            command
        };
        let daemon = command("pulseaudio")
            .args("-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no".split(' '))
            .args("--disable-shm=yes --realtime=no --high-priority=no".split(' '))
            .args(["-L", "module-null-sink sink_name=out norewinds=1", "-L"])
            .arg(format!(
                "module-native-protocol-unix auth-anonymous=1 socket={}",
                socket.display()
            ))
            .spawn()
            .expect("pulseaudio is needed; `./dev test` installs it");
        let mut server = Self(vec![daemon]);
        wait_until(|| {
            command("pactl")
                .arg("info")
                .output()
                .unwrap()
                .status
                .success()
        });
        let recorder = command("parec")
            .args(
                "-d out.monitor --latency-msec=20 --format=s16le --rate=8000 --channels=1"
                    .split(' '),
            )
            .stdout(File::create(folder.join("out.raw")).unwrap())
            .spawn();
        server.0.push(recorder.unwrap());
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for process in &mut self.0 {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

/// Plays until another half second of the tone has been recorded, with the device open throughout.
fn play_on(speakers: &mut Speakers, tone: &Voice, folder: &Path) {
    let recording = || fs::read(folder.join("out.raw")).unwrap();
    let start = recording().len() / 2;
    wait_until(|| {
        speakers.play([tone], Volumes::FULL);
        assert!(speakers.has_device(), "the device was given up");
        let bytes = recording();
        let samples = &bytes.as_chunks().0[start..];
        let is_loud = |sample: &&[u8; 2]| i16::from_le_bytes(**sample).unsigned_abs() > 1000;
        samples.iter().filter(is_loud).count() > HALF_SECOND / 2
    });
}

#[test]
fn a_server_is_used_from_its_start_through_underruns_and_after_its_restart() {
    with_alsa(
        "pulseaudio::a_server_is_used_from_its_start_through_underruns_and_after_its_restart",
        |folder| {
            format!(
                "pcm.!default {{ type pulse; server \"unix:{}/pulse.sock\" }}",
                folder.display()
            )
        },
        |folder| {
            let mut tone = Voice::new(Arc::new(Clip::mono("tone", sine(441.0, 0.5, 1000))));
            tone.loops = true;
            let mut speakers = Speakers::open();
            wait_until(|| {
                speakers.play([&tone], Volumes::FULL);
                !speakers.take_warnings().is_empty()
            });

            for _ in 0..2 {
                let server = Server::start(folder);
                wait_until(|| {
                    speakers.play([&tone], Volumes::FULL);
                    speakers.has_device()
                });
                play_on(&mut speakers, &tone, folder);
                // The device's buffer holds a fraction of each stall.
                let stall = "kill -STOP $PPID; sleep 0.1; kill -CONT $PPID";
                for _ in 0..5 {
                    assert!(
                        Command::new("sh")
                            .args(["-c", stall])
                            .status()
                            .unwrap()
                            .success()
                    );
                    play_on(&mut speakers, &tone, folder);
                }
                drop(server);
                wait_until(|| {
                    speakers.play([&tone], Volumes::FULL);
                    !speakers.has_device()
                });
            }
            assert_eq!(speakers.take_warnings(), [""; 0]);
        },
    );
}
