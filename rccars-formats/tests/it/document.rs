use proptest::prelude::*;
use proptest::sample::Index;
use rccars_formats::AssetPath;
use rccars_formats::document::Format;

use crate::exercise::exercise;
use crate::{samples, seeded};

#[test]
fn the_folder_tells_formats_with_one_extension_apart() {
    for (path, format) in [
        ("CarProfiles/surf/over1.dat", Some(Format::Drive)),
        ("PROFILES/man.DAT", Some(Format::Walk)),
        ("Sound/snd.dat", Some(Format::SoundTable)),
        ("Language/English/Smash20.dat", Some(Format::FontCodes)),
        ("Tracks/Intro.dat", None),
        ("Settings/a.ini", Some(Format::SliderText)),
        ("Scripts/a.ini", Some(Format::Script)),
        ("Settings/a.crs", Some(Format::CompiledSliders)),
        ("RCCars.crs", Some(Format::Options)),
    ] {
        assert_eq!(Format::of(&AssetPath::new(path).unwrap()), format, "{path}");
    }
}

#[test]
fn every_format_reads_what_its_writer_wrote() {
    let files = samples::files();
    for format in Format::ALL {
        assert!(
            files.iter().any(|(sampled, _)| sampled == format),
            "no sample of {format:?}"
        );
    }
    for (format, bytes) in files {
        assert_eq!(format.parse(&bytes).err(), None, "{format:?}");
        exercise(format, &bytes);
    }
}

#[test]
fn a_file_cut_at_any_byte_is_read_or_refused() {
    for (format, bytes) in samples::files() {
        for len in 0..bytes.len() {
            exercise(format, &bytes[..len]);
        }
    }
}

#[test]
fn a_file_with_any_word_made_extreme_is_read_or_refused() {
    /// The rest of a long file repeats what came before.
    const TRIED_BYTES: usize = 3000;
    for (format, bytes) in samples::files() {
        for at in 0..(bytes.len() - 3).min(TRIED_BYTES) {
            for word in [0, u32::MAX, f32::MAX.to_bits()] {
                let mut damaged = bytes.clone();
                damaged[at..][..4].copy_from_slice(&word.to_le_bytes());
                exercise(format, &damaged);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_file_with_scattered_damage_is_read_or_refused(damage in prop::collection::vec(any::<(Index, u8)>(), 1..6)) {
        for (format, mut bytes) in samples::files() {
            for (at, byte) in &damage {
                *at.get_mut(&mut bytes) = *byte;
            }
            exercise(format, &bytes);
        }
    }
}
