//! A mixer on the system's default output, through cpal.

use std::sync::Arc;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::supervisor::{Connection, Health};
use crate::Mixer;

/// The buffers that a device is asked to take each second. Left alone, some take very few.
const BUFFERS_PER_SECOND: u32 = 90;
/// The frames that are mixed before they are converted to the device's format.
const SCRATCH_FRAMES: usize = 1024;

pub(super) fn connect() -> Result<Connection<Stream>, String> {
    // ALSA would print several lines on the terminal for each try that fails.
    #[cfg(target_os = "linux")]
    let complaints = alsa::Output::local_error_handler();
    let connection = open_default_output();
    #[cfg(target_os = "linux")]
    if let Ok(complaints) = complaints
        && connection.is_err()
    {
        log::debug!("ALSA: {}", complaints.borrow());
    }
    connection
}

fn open_default_output() -> Result<Connection<Stream>, String> {
    let device = cpal::default_host()
        .default_output_device()
        .ok_or("there is none")?;
    let supported = device
        .default_output_config()
        .map_err(|error| error.to_string())?;
    let start = match supported.sample_format() {
        SampleFormat::F32 => start::<f32>,
        SampleFormat::F64 => start::<f64>,
        SampleFormat::I8 => start::<i8>,
        SampleFormat::I16 => start::<i16>,
        SampleFormat::I24 => start::<cpal::I24>,
        SampleFormat::I32 => start::<i32>,
        SampleFormat::U8 => start::<u8>,
        SampleFormat::U16 => start::<u16>,
        SampleFormat::U32 => start::<u32>,
        other => return Err(format!("its samples are {other}, which is not supported")),
    };
    let config = StreamConfig::from(supported);
    let low_latency = StreamConfig {
        buffer_size: BufferSize::Fixed(
            (config.sample_rate / BUFFERS_PER_SECOND).next_power_of_two(),
        ),
        ..config
    };
    let connection = start(&device, low_latency)
        .or_else(|_| start(&device, config))
        .map_err(|error| error.to_string())?;
    log::info!(
        "sound: {} channels at {} Hz",
        config.channels,
        config.sample_rate
    );
    Ok(connection)
}

fn start<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
) -> Result<Connection<Stream>, cpal::Error> {
    let (mut mixer, remote) = Mixer::new(config.sample_rate);
    let feed = mixer.connect_music();
    let health = Arc::new(Health::default());
    let fill_health = Arc::clone(&health);
    let error_health = Arc::clone(&health);
    let channels = usize::from(config.channels).max(1);
    let mut scratch = vec![0.0; SCRATCH_FRAMES * channels];
    let fill = move |buffer: &mut [T], _: &_| {
        for part in buffer.chunks_mut(scratch.len()) {
            mixer.fill(&mut scratch[..part.len()], channels);
            for (out, &sample) in part.iter_mut().zip(&scratch) {
                *out = T::from_sample(sample);
            }
        }
        fill_health.mark_alive();
    };
    let fail = move |error: cpal::Error| error_health.report(error.kind());
    let stream = device.build_output_stream(config, fill, fail, None)?;
    stream.play()?;
    Ok(Connection {
        _stream: stream,
        health,
        feed,
        remote: Some(remote),
    })
}
