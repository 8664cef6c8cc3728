//! Synthesised sounds and music, and the channels that list them.

mod car;
pub(crate) mod channels;
mod engines;
mod music;
mod nature;
mod objects;
mod signals;
mod wave;

use std::io::Cursor;

use rccars_formats::sound_table::{Entry, SoundTable};
use rccars_formats::{Error, Result};

use crate::Registry;
use wave::{RATE, Wave};

/// The largest sample of every file. The table of volumes sets the balance between them.
const PEAK: f32 = 0.9;
/// A loop is made this many seconds too long, and the extra part is faded into its start.
const OVERLAP: f32 = 0.25;

pub(crate) fn register(registry: &mut Registry) {
    let mut studio = Studio {
        registry,
        table: Vec::new(),
    };
    engines::register(&mut studio);
    car::register(&mut studio);
    nature::register(&mut studio);
    objects::register(&mut studio);
    signals::register(&mut studio);
    let table: SoundTable = studio.table.into_iter().collect();
    registry.file("Sound/snd.dat", move |_| table.to_bytes());
    registry.scene("RCCarsDB/Interface.sb", channels::of_menus);
    music::register(registry);
}

/// Registers sounds, each with its volume: its level in dB, plus 100.
struct Studio<'a> {
    registry: &'a mut Registry,
    table: Vec<Entry>,
}

impl Studio<'_> {
    /// A sound that plays once.
    fn once(&mut self, name: &str, volume: u32, make: impl Fn() -> Wave + Send + Sync + 'static) {
        self.add(name, volume, move || make().faded(0.001, 0.01));
    }

    /// A loop of `seconds`. `make` is given the length to make, which is a little more.
    fn looping(
        &mut self,
        name: &str,
        volume: u32,
        seconds: f32,
        make: impl Fn(f32) -> Wave + Send + Sync + 'static,
    ) {
        self.add(name, volume, move || {
            let mut wave = make(seconds + OVERLAP);
            wave.0.truncate(wave::samples_in(seconds + OVERLAP));
            wave.looped(seconds)
        });
    }

    fn add(&mut self, name: &str, volume: u32, make: impl Fn() -> Wave + Send + Sync + 'static) {
        self.table.push(Entry::new(name, volume));
        self.registry
            .file(format!("Sound/{name}.wav"), move |_| wav(&[make()]));
    }
}

/// A 16-bit WAV file of equally long `channels`, scaled to [`PEAK`].
fn wav(channels: &[Wave]) -> Result<Vec<u8>> {
    let spec = hound::WavSpec {
        channels: channels.len() as u16,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let gain = PEAK * f32::from(i16::MAX) / channels.iter().map(Wave::peak).fold(0.0, f32::max);
    let frames = channels[0].0.len();
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).map_err(Error::invalid)?;
    let mut samples = writer.get_i16_writer((frames * channels.len()) as u32);
    for frame in 0..frames {
        for channel in channels {
            samples.write_sample((channel.0[frame] * gain) as i16);
        }
    }
    samples
        .flush()
        .and_then(|()| writer.finalize())
        .map_err(Error::invalid)?;
    Ok(file.into_inner())
}
