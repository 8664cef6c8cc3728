use rccars_audio::{Bank, Clip, SAMPLE_RATE, Summary};
use rccars_formats::sound_table::{Entry, SoundTable};
use rccars_formats::{Install, MemorySource, Warnings};

use crate::{chunk, data, format, hertz, riff, sine, wav};

const SAMPLES: [f32; 4] = [0.0, 0.5, -0.25, -1.0];
const ID3: &[u8] = b"ID3\x03\0\0\0\0\0\x0ETIT2\0\0\0\x04\0\0\0abc";

fn left(clip: &Clip) -> Vec<f32> {
    (0..clip.frames()).map(|at| clip.frame(at)[0]).collect()
}

fn patched(mut file: Vec<u8>, at: usize, word: u32) -> Vec<u8> {
    file[at..at + 4].copy_from_slice(&word.to_le_bytes());
    file
}

/// Mono frames of 128 kbit/s with a single spectral line, the fourth of 576.
fn mp3(frames: usize) -> Vec<u8> {
    // 5 bits of data, no large values, a gain of 200, and the plain code for small values.
    let granule = format!("{:012b}{:09b}{:08b}{}1", 5, 0, 200, "0".repeat(29));
    // The code of 0, 0, 0, 1, and a sign.
    let bits = format!("{}{granule}{granule}1110011100000000", "0".repeat(18));
    let mut frame = vec![0xFF, 0xFB, 0x90, 0xC0];
    frame.extend(
        (0..bits.len())
            .step_by(8)
            .map(|at| u8::from_str_radix(&bits[at..at + 8], 2).unwrap()),
    );
    frame.resize(417, 0);
    frame.repeat(frames)
}

#[test]
fn oddly_headed_files_decode_exactly() {
    let format = format(1, SAMPLE_RATE, 16);
    let data = data(SAMPLES);
    let list = chunk("LIST", b"INFOdata!");
    let files = [
        ("plain", wav(SAMPLES)),
        ("extra chunks", riff(&[&list, &format, &list, &data, &list])),
        (
            "no pad byte",
            riff(&[&format, &chunk("junk", b"odd")[..11], &data]),
        ),
        ("format last", riff(&[&data, &format])),
        (
            "long format",
            riff(&[&chunk("fmt ", &[&format[8..], &[9; 6]].concat()), &data]),
        ),
        ("short RIFF length", patched(wav(SAMPLES), 4, 36)),
        ("huge RIFF length", patched(wav(SAMPLES), 4, u32::MAX)),
        ("wrong byte rate", patched(wav(SAMPLES), 28, 0)),
        ("unset data length", patched(wav(SAMPLES), 40, 0)),
        ("ID3 tag", [ID3, &wav(SAMPLES)].concat()),
    ];
    for (oddity, file) in files {
        let (clip, damage) =
            Clip::decode("a", file).unwrap_or_else(|error| panic!("{oddity}: {error}"));
        assert_eq!(
            (left(&clip), damage.map(|damage| damage.to_string())),
            (SAMPLES.to_vec(), None),
            "{oddity}"
        );
    }
}

#[test]
fn long_files_decode_whole_wherever_their_headers_lie() {
    let samples = SAMPLES.repeat(20_000);
    let format = format(1, SAMPLE_RATE, 16);
    let data = data(samples.clone());
    let list = chunk("LIST", &[0; 100_000]);
    // Its length of 2 to the 17th is written in sevens of bits.
    let long_tag = [&b"ID3\x03\0\0\0\x08\0\0"[..], &[0; 1 << 17]].concat();
    for (name, file) in [
        ("more after", riff(&[&format, &data, &list])),
        ("late samples", riff(&[&format, &list, &data])),
        ("late format", riff(&[&data, &format])),
        ("long tag", [long_tag, riff(&[&format, &data])].concat()),
    ] {
        let (clip, damage) = Clip::decode(name, file).unwrap();
        assert!(left(&clip) == samples, "{name}");
        assert!(damage.is_none(), "{name}");
    }

    let cut = Summary::of(riff(&[&format, &data])[..44 + 100_001].to_vec()).unwrap();
    assert_eq!(cut.frames, 50_000);
    assert!(cut.damage.unwrap().to_string().contains("after 100001 of"));
    let long = Summary::of([ID3, &mp3(400), b"TAG", &[b' '; 125]].concat()).unwrap();
    assert_eq!((long.frames, long.damage.is_none()), (400 * 1152, true));
}

#[test]
fn stereo_keeps_its_sides_and_other_rates_their_pitch() {
    let (stereo, _) =
        Clip::decode("a", riff(&[&format(2, SAMPLE_RATE, 16), &data(SAMPLES)])).unwrap();
    assert_eq!(
        (stereo.frames(), stereo.frame(0), stereo.frame(1)),
        (2, [0.0, 0.5], [-0.25, -1.0])
    );

    let bytes: Vec<_> = sine(2000.0, 100.0, 5000)
        .map(|sample| (sample + 128.0) as u8)
        .collect();
    let (slow, _) =
        Clip::decode("a", riff(&[&format(1, 11_025, 8), &chunk("data", &bytes)])).unwrap();
    assert_eq!(slow.frames(), 20_000);
    assert!((hertz(&left(&slow)[100..], SAMPLE_RATE) - 500.0).abs() < 1.0);
}

#[test]
fn an_mp3_decodes_between_tags_and_up_to_a_cut() {
    let (clip, damage) =
        Clip::decode("a", [ID3, &mp3(20), b"TAG", &[b' '; 124], &[0xFF]].concat()).unwrap();
    assert_eq!((clip.frames(), damage.is_none()), (20 * 1152, true));
    let line = hertz(&left(&clip)[2304..], SAMPLE_RATE) / (22_050.0 / 576.0);
    assert!((2.9..=4.1).contains(&line), "{line}");
    assert_eq!(
        Summary::of(mp3(20)[..417 * 10 + 100].to_vec())
            .unwrap()
            .frames,
        10 * 1152
    );
}

/// [`mp3`] behind the frame in which an encoder states the count of frames.
fn counted_mp3(frames: usize) -> Vec<u8> {
    let count = (frames as u32).to_be_bytes();
    let mut header = [&mp3(1)[..4], &[0; 17], b"Info\0\0\0\x01", &count].concat();
    header.resize(417, 0);
    [ID3, &header, &mp3(frames)].concat()
}

#[test]
fn joined_mp3_files_play_whole_and_a_cut_one_is_reported() {
    let joined = Summary::of([counted_mp3(20), counted_mp3(30)].concat()).unwrap();
    assert_eq!((joined.frames, joined.damage), (50 * 1152, None));

    let file = counted_mp3(100);
    let cut = Summary::of(file[..file.len() - 60 * 417].to_vec()).unwrap();
    assert_eq!(cut.frames, 40 * 1152);
    assert!(cut.damage.unwrap().to_string().contains("ends before"));
}

/// A WAV file at 44.1 kHz with four bits to the sample, in blocks of 36 bytes.
fn adpcm(encoding: u16, channels: u16, extra: &[u8], blocks: &[u8]) -> Vec<u8> {
    let length = extra.len() as u16;
    let fields = [encoding, channels, 44_100, 0, 0, 0, 36, 4, length].map(u16::to_le_bytes);
    riff(&[
        &chunk("fmt ", &[&fields.concat(), extra].concat()),
        &chunk("data", blocks),
    ])
}

fn microsoft_adpcm(channels: u16, blocks: &[u8]) -> Vec<u8> {
    let frames = if channels == 1 { 60 } else { 24 };
    let coefficients = [
        256_i16, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232,
    ]
    .map(i16::to_le_bytes)
    .concat();
    let extra = [&[frames, 0, 7, 0], &coefficients[..]].concat();
    adpcm(2, channels, &extra, blocks)
}

#[test]
fn adpcm_whose_step_size_runs_away_is_damage() {
    // A sample of 8 triples its channel's step size, which starts at 257. The tenth overflows.
    for (channels, byte, too_many) in [(1, 0x88, 5), (2, 0x80, 10), (2, 0x08, 10)] {
        let starting_with = |count: usize| {
            let mut block = [1; 36];
            block[7 * usize::from(channels)..].fill(0);
            block[7 * usize::from(channels)..][..count].fill(byte);
            Summary::of(microsoft_adpcm(channels, &block))
        };
        assert!(starting_with(too_many - 2).unwrap().damage.is_none());
        let error = starting_with(too_many).unwrap_err().to_string();
        assert!(error.contains("step size runs away"), "{error}");
    }
}

#[test]
fn no_damaged_byte_or_cut_causes_a_panic() {
    for file in [
        wav(SAMPLES),
        adpcm(0x11, 1, &[65, 0], &[1; 72]),
        microsoft_adpcm(1, &[1; 72]),
        microsoft_adpcm(2, &[1; 72]),
        mp3(4),
    ] {
        assert!(Summary::of(file.clone()).is_ok());
        for at in 0..file.len().min(90) {
            let changed = [0, 1, 2, 3, 0x80, 0xFF]
                .map(|byte| [&file[..at], &[byte], &file[at + 1..]].concat());
            for damaged in changed.into_iter().chain([file[..at].to_vec()]) {
                assert!(
                    Summary::of(damaged)
                        .ok()
                        .is_none_or(|summary| summary.frames > 0)
                );
            }
        }
    }
}

#[test]
fn a_bank_finds_what_it_can_and_warns_once_about_each_other_file() {
    let table: SoundTable = [Entry::new("Loud", 900), Entry::new("arrowfocus", 86)]
        .into_iter()
        .collect();
    let files = [
        ("Sound/snd.dat", table.to_bytes().unwrap()),
        ("Sound/arrowfocus.wav", wav(SAMPLES)),
        ("Sound/loose.au", wav(SAMPLES)),
        ("Sound/cut.wav", wav(SAMPLES)[..49].to_vec()),
        ("Sound/empty.wav", wav([])),
        ("Sound/still.wav", patched(wav(SAMPLES), 24, 0)),
        ("Sound/text.wav", b"no sound".to_vec()),
    ];
    let source = files
        .into_iter()
        .fold(MemorySource::new(), |source, (path, file)| {
            source.with(path, file).unwrap()
        });
    let mut warnings = Warnings::new();
    let bank = Bank::open(&Install::from_source(source), &mut warnings);
    let names = [
        "ArrowFocus",
        "loose",
        "cut",
        "empty",
        "still",
        "text",
        "absent",
        "carAI_surf_water",
        "cut",
        "absent",
    ];
    let frames = names.map(|name| {
        bank.clip(name, &mut warnings)
            .map_or(0, |clip| clip.frames())
    });
    assert_eq!(frames, [4, 4, 2, 0, 0, 0, 0, 0, 2, 0]);

    let causes = [
        "cut.wav, offset 0x31: the file ends after 5 of its 8 bytes",
        "empty.wav: the file holds no samples",
        "found 1 at 0 Hz",
        "text.wav: not a WAV, MP3",
        "absent.wav is missing",
    ];
    assert_eq!(warnings.len(), causes.len(), "{warnings:?}");
    for (warning, cause) in warnings.iter().zip(causes) {
        assert!(warning.contains(cause), "{warning}");
    }
    assert_eq!(
        ["ArrowFocus", "Loud", "unlisted"].map(|name| bank.level(name)),
        [-14.0, 0.0, 0.0]
    );
}

#[test]
fn a_table_of_volumes_may_be_called_snd_ini() {
    let table: SoundTable = [Entry::new("cp", 86)].into_iter().collect();
    let source = MemorySource::new().with("Sound/snd.ini", table.to_bytes().unwrap());
    let bank = Bank::open(&Install::from_source(source.unwrap()), &mut Warnings::new());
    assert_eq!(bank.level("cp"), -14.0);
}

#[test]
fn a_wild_header_behind_rubbish_is_refused() {
    let mut file = wav(SAMPLES);
    // The upper byte of the number of channels.
    file[23] = 0xA2;
    assert!(Summary::of([b"RIF", &file[..]].concat()).is_err());
}

/// The samples are a fifth of a second of 441 Hz at half of full scale, as libsndfile encodes it.
#[test]
fn ogg_vorbis_and_flac_are_decoded_and_bear_being_cut() {
    let files: [(&[u8], f32); 2] = [
        (include_bytes!("../samples/tone.ogg"), 0.05),
        (include_bytes!("../samples/tone.flac"), 0.001),
    ];
    for (file, tolerance) in files {
        let (clip, damage) = Clip::decode("tone", file.to_vec()).unwrap();
        assert_eq!((clip.frames(), damage), (8820, None));
        for (frame, level) in [(4000, 0.0), (4025, 0.5), (4075, -0.5)] {
            assert!(
                (clip.frame(frame)[0] - level).abs() < tolerance,
                "{:?}",
                clip.frame(frame)
            );
        }
        for length in (0..file.len() - 100).step_by(97) {
            let frames = Summary::of(file[..length].to_vec()).map_or(0, |summary| summary.frames);
            assert!(frames < 8820);
        }
    }
}

/// symphonia's sums overflow on this file, which is a panic where they are checked.
#[test]
#[cfg(debug_assertions)]
fn a_damaged_vorbis_codebook_is_an_error() {
    let file = include_bytes!("../samples/damaged-codebook.ogg");
    let error = Summary::of(file.to_vec()).unwrap_err();
    assert!(error.message().contains("the decoder gave up"), "{error}");
}
