//! `listen`: a driven race, mixed into a WAV file.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};
use std::io::Cursor;
use std::path::PathBuf;

use rccars_audio::{Bank, Jukebox, Mixer, MusicStyle, RaceSound, Volumes};
use rccars_formats::catalog::CarId;
use rccars_formats::{Install, Warnings};
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{Pedals, Race, RaceSetup, TICKS_PER_SECOND, TickInput, ticks_in};
use serde::Serialize;

use crate::cli::seconds_within;
use crate::context::Context;
use crate::driving::parse_car;
use crate::output::{Output, Written, named_as};
use crate::report::{Name, Report, Status};
use crate::scenes::{SceneArg, SceneFile};

/// What most sound devices run at, in Hz.
const RATE: u32 = 48_000;

/// Drive a race from its countdown, and write what the player would hear as a WAV file
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo demo listen beach_1 race.wav\n  rcinfo demo listen beach_2 engine.wav 60 --car 3 --music 0"
)]
pub(crate) struct Args {
    /// A track's name or path
    track: SceneArg,
    /// The file to write: 16-bit stereo at 48 kHz
    #[arg(value_parser = named_as(&["wav"]))]
    out: PathBuf,
    /// How long to listen, up to 600
    #[arg(default_value_t = 30.0, value_parser = seconds_within(0.1..=600.0))]
    seconds: f32,
    /// The player's car: 1 to 3, or its name
    #[arg(long, default_value = "1", value_parser = parse_car)]
    car: CarId,
    /// The volume of the effects, 0 to 100
    #[arg(long, default_value_t = Volumes::DEFAULT_EFFECTS, value_parser = clap::value_parser!(u32).range(..=100))]
    effects: u32,
    /// The volume of the music, 0 to 100
    #[arg(long, default_value_t = Volumes::DEFAULT_MUSIC, value_parser = clap::value_parser!(u32).range(..=100))]
    music: u32,
    #[command(flatten)]
    output: Output,
}

#[derive(Debug, Serialize)]
pub(super) struct Heard {
    #[serde(flatten)]
    written: Written,
    /// Shares of full scale.
    peak: f32,
    root_mean_square: f32,
    most_voices: usize,
    /// How often each sound was heard.
    sounds: BTreeMap<Name, u32>,
}

impl Args {
    pub(super) fn report(&self, context: &Context) -> anyhow::Result<Status> {
        let output = self.output.preview();
        context.write_each(
            &self.track,
            output,
            &[&self.out],
            |file, output, warnings| self.run(&context.install, file, output, warnings),
        )
    }

    fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        output: Output,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Heard> {
        let mut setup = RaceSetup::new(file.path());
        setup.players[0].set_car(self.car);
        let mut race = Race::load(install, &setup, warnings)?;
        let mut driver = RacingDriver::for_race(&race, Skill::EXPERT);
        let mut sound = RaceSound::load(&Bank::open(install, warnings), &race, warnings);
        let mut jukebox =
            (self.music > 0).then(|| Jukebox::open(install, MusicStyle::Both, warnings));
        let (mut mixer, mut remote) = Mixer::new(RATE);
        let mut feed = mixer.connect_music();

        let format = hound::WavSpec {
            channels: 2,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut wav = hound::WavWriter::new(&mut bytes, format)?;
        let mut samples = [0.0; (2 * RATE / TICKS_PER_SECOND) as usize];
        let mut peak = 0.0_f32;
        let mut energy = 0.0;
        let mut most_voices = 0;
        let mut seen = HashSet::new();
        let mut sounds = BTreeMap::new();
        for _ in 0..ticks_in(self.seconds) {
            // Without a route there is only straight ahead.
            let pedals = driver
                .as_mut()
                .map_or(Pedals::drive(1.0, 0.0), |driver| driver.drive(&race, 0));
            race.step(&TickInput::new(pedals));
            sound.tick(&race, None);
            if let Some(jukebox) = &mut jukebox {
                jukebox.top_up(&mut feed, warnings);
            }
            remote.play(
                sound.voices(),
                Volumes::from_sliders(self.effects, self.music, true),
            );
            mixer.fill(&mut samples, 2);

            for sample in samples {
                wav.write_sample((sample * f32::from(i16::MAX)).round() as i16)?;
                peak = peak.max(sample.abs());
                energy += f64::from(sample * sample);
            }
            let sounding = sound
                .voices()
                .iter()
                .filter(|voice| voice.follows.is_none());
            most_voices = most_voices.max(sounding.clone().count());
            for voice in sounding.filter(|voice| seen.insert(voice.id)) {
                *sounds.entry(voice.clip.name().into()).or_default() += 1;
            }
        }
        let root_mean_square = (energy / f64::from(wav.len())).sqrt() as f32;
        wav.finalize()?;
        rccars_formats::mark_as_preview(bytes.get_mut());
        let written = output.save(
            &file.output(&self.out),
            format_args!("{} s of {file}", self.seconds),
            bytes.get_ref(),
        )?;
        Ok(Heard {
            written,
            peak,
            root_mean_square,
            most_voices,
            sounds,
        })
    }
}

impl Display for Heard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [peak, mean] = [self.peak, self.root_mean_square].map(|share| 20.0 * share.log10());
        writeln!(f, "{}", self.written)?;
        writeln!(
            f,
            "Peak {peak:.1} dB, mean {mean:.1} dB of full scale; at most {} sounds at once",
            self.most_voices
        )?;
        for (name, count) in &self.sounds {
            writeln!(f, "  {count:>4} x {name}")?;
        }
        Ok(())
    }
}

impl Report for Heard {}
