//! The small binary files: sound tables, the antenna table and the original's options.

use rccars_formats::antenna::{self, AntennaTable};
use rccars_formats::options::{Options, Record, Value};
use rccars_formats::sound_table::{Entry, SoundTable};

use crate::hex;

#[test]
fn a_sound_table_is_the_known_bytes() {
    let file = hex(
        "50 52 2C 00 00 00 00 00 80 3F  60 02 2C 00 00 00  61 40 18 00 00 00 61 00
        63 30 22 00 00 00 56 00 00 00  64 30 2C 00 00 00 01 00 00 00",
    );
    assert_eq!(
        SoundTable::from_iter([Entry::new("a", 86)])
            .to_bytes()
            .unwrap(),
        file
    );
    assert_eq!(SoundTable::parse(&file).unwrap().volume("A"), Some(86));
}

#[test]
fn a_sound_without_a_volume_is_at_full_volume_and_stays_as_stored() {
    let file = hex("50 52 18 00 00 00 00 00 80 3F  60 02 18 00 00 00  61 40 18 00 00 00 61 00");
    let table = SoundTable::parse(&file).unwrap();
    assert_eq!(
        (table.volume("a"), table.to_bytes().unwrap()),
        (Some(100), file)
    );
}

#[test]
fn an_antenna_height_is_found_in_either_place() {
    let file = |values: [f32; 3]| {
        [
            b"ARAC   1   0ARAC\x01\0\0\0",
            values.map(f32::to_le_bytes).as_flattened(),
            b"ARAC",
        ]
        .concat()
    };
    let table = AntennaTable::new(vec![antenna::Entry {
        angle: 1.57,
        height: 0.091,
    }]);
    assert_eq!(table.to_bytes().unwrap(), file([1.57, 1.57, 0.091]));
    for values in [[1.57, 1.57, 0.091], [1.57, 0.091, 1.57]] {
        assert_eq!(AntennaTable::parse(&file(values)).unwrap(), table);
    }
    assert!((0..36).all(|len| AntennaTable::parse(&file([1.0; 3])[..len]).is_err()));
}

const OPTIONS: &[u8] = b"CSRC\0\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\
    CSRC\x02\0\0\0S\0\x02\0\0\0\0\0\0\0\
    CSRC\x02\0\0\0V\0\x01\0\x04\0\0\0\0\0\x46\0\0\0\0\0\0\0\
    CSRC\x02\0\0\0N\0\x02\0\x03\0\x10\0\0\0Al\0\0\0\0\0";

#[test]
fn options_are_the_known_bytes() {
    let values = vec![
        Record::new("V", Value::Int(70)),
        Record::new(
            "N",
            Value::Text {
                bytes: b"Al".to_vec(),
                capacity: 16,
            },
        ),
    ];
    let mut options = Options::default();
    options
        .sections
        .push(Record::new("S", Value::Section(values)));
    assert_eq!(options.to_bytes().unwrap(), OPTIONS);

    let read = Options::parse(OPTIONS).unwrap();
    assert_eq!(
        (read.int("s", "v"), read.text("S", "N")),
        (Some(70), Some(&b"Al"[..]))
    );
    assert!((0..OPTIONS.len()).all(|len| Options::parse(&OPTIONS[..len]).is_err()));
}

#[test]
fn endless_sections_are_refused() {
    let file = [&OPTIONS[..24], &OPTIONS[24..42].repeat(10_000)].concat();
    assert!(
        Options::parse(&file)
            .unwrap_err()
            .message()
            .contains("nest")
    );
}
