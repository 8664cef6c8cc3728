use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rccars_formats::AssetPath;
use rccars_formats::pack::{self, Cipher, Pack};
use sha2::{Digest, Sha256};

const PERIOD: usize = 1976;

/// A whole pack that holds `A\b.txt` = "MISC".
const EXAMPLE: &[u8; 155] = b"\
    \x10\x52\x83\0\0\0\0\0\x80\x3F\
    \x11\x40\x26\0\0\0CREAT Studio Pack 1.0\0\
    \x14\x40\x3D\0\0\0CREATSTUDIOGames\0\
    \x12\x30\x47\0\0\0\x08\0\0\0\
    \x13\x06\x83\0\0\0\x01\0\0\0\
    \x20\x02\x83\0\0\0\
    \x21\x40\x65\0\0\0A\\b.txt\0\
    \x22\x30\x6F\0\0\0\x04\0\0\0\
    \x23\x30\x79\0\0\0\x8D\0\0\0\
    \x24\x30\x83\0\0\0\x20\0\0\0\
    \x30\x06\x9B\0\0\0\x01\0\0\0\
    \x31\x14\x9B\0\0\0\x04\0\0\0\x0E\x1B\x16\x02";

fn path(name: &str) -> AssetPath {
    AssetPath::new(name).unwrap()
}

pub(crate) fn pack_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let sizes: Vec<_> = files
        .iter()
        .map(|(name, content)| (path(name), content.len() as u64))
        .collect();
    let mut contents = files.iter().map(|(_, content)| content.to_vec());
    let mut bytes = Vec::new();
    pack::write(&mut bytes, &sizes, |_| Ok(contents.next().unwrap())).unwrap();
    bytes
}

fn example_with(offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut pack = EXAMPLE.to_vec();
    pack[offset..][..bytes.len()].copy_from_slice(bytes);
    pack
}

fn applied(cipher: &Cipher, file: &[u8]) -> Vec<u8> {
    let mut result = file.to_vec();
    cipher.apply(&mut result);
    result
}

#[test]
fn the_key_stream_has_its_known_bytes() {
    let stream = applied(&Cipher::default(), &[0; 2 * PERIOD]);
    assert_eq!(&stream[..16], b"CREATSTUDIOGames");
    assert_eq!(&stream[16..23], b"\xCA\xF7\xD0\xC4\xFD\xFA\xFD");
    assert_eq!(
        &stream[23..39],
        b"\x5F\xE6\x71\x4D\xF8\xEF\xF8\x01\x68\x95\xCB\x83\x6D\xD9\x91\x0F"
    );
    assert_eq!(&stream[1968..1977], b"\xC1\x18\x1A\xC2\x20\x24\xCC\x26\x43");

    let period = &stream[..PERIOD];
    assert_eq!(period.iter().map(|&b| u32::from(b)).sum::<u32>(), 252_933);
    assert_eq!(crc32fast::hash(period), 0x0E45_D390);
    let digest: String = Sha256::digest(period)
        .iter()
        .map(|b| format!("{b:02x}"))
        .collect();
    assert_eq!(
        digest,
        "21708b7ea29c40c248ee8a6fcd77abf095afc90e122223973e5ae12404264013"
    );
    let shortest = (1..=PERIOD).find(|&shift| &stream[shift..][..PERIOD] == period);
    assert_eq!(shortest, Some(PERIOD));
}

#[test]
fn enciphering_twice_returns_the_input() {
    let cipher = Cipher::default();
    assert_eq!(applied(&cipher, b"RIFF"), [0x11, 0x1B, 0x03, 0x07]);
    for len in [0, 1, 23, 24, 1976, 1977, 5000] {
        let plain: Vec<u8> = (0..len).map(|i| (i * 7) as u8).collect();
        let mut twice = applied(&cipher, &plain);
        cipher.apply(&mut twice);
        assert_eq!(twice, plain);
    }
}

#[test]
fn the_writer_gives_the_example_byte_for_byte() {
    assert_eq!(crc32fast::hash(EXAMPLE), 0x29D8_7ED1);
    assert_eq!(pack_of(&[("A/b.txt", b"MISC")]), EXAMPLE);
}

#[test]
fn names_ignore_case_and_slashes() {
    let pack = Pack::parse(EXAMPLE).unwrap();
    for name in ["a/B.TXT", r".\A\b.txt"] {
        assert_eq!(pack.read(&path(name)).unwrap(), b"MISC");
    }
}

#[test]
fn a_file_without_the_flag_is_not_deciphered() {
    let pack = Pack::parse(example_with(0x7F, &[0])).unwrap();
    assert_eq!(pack.read(&path("a/b.txt")).unwrap(), b"\x0E\x1B\x16\x02");
}

#[test]
fn the_stored_key_is_used_and_an_empty_one_means_the_standard() {
    let read = |key: &[u8]| {
        Pack::parse(example_with(0x2C, key))
            .unwrap()
            .read(&path("a/b.txt"))
            .unwrap()
    };
    assert_eq!(read(b"\x0E\x1B\x16\x03"), [0, 0, 0, 1]);
    assert_eq!(read(b"\0"), b"MISC");
}

#[test]
fn the_files_may_be_the_last_child_of_the_root() {
    let pack = Pack::parse(example_with(2, &[0x9B])).unwrap();
    assert_eq!(pack.read(&path("a/b.txt")).unwrap(), b"MISC");
}

#[test]
fn of_two_entries_with_one_name_the_later_wins() {
    let pack = Pack::parse(pack_of(&[("a", b"old"), ("A", b"new")])).unwrap();
    assert_eq!(pack.read(&path("a")).unwrap(), b"new");
}

#[test]
fn a_pack_cut_at_any_byte_is_refused() {
    for len in 0..EXAMPLE.len() {
        assert!(Pack::parse(&EXAMPLE[..len]).is_err(), "cut at {len}");
    }
}

#[test]
fn a_size_that_differs_from_the_directory_names_file_and_offset() {
    let pack = Pack::parse(example_with(0x93, &[3])).unwrap();
    let error = pack.read(&path("A/b.txt")).unwrap_err();
    assert_eq!(error.file(), Some("A/b.txt in RCCars.pack"));
    assert_eq!(error.offset(), Some(0x8D));
}

#[test]
fn a_file_is_read_by_its_tag_and_count_whatever_its_end_says() {
    let read = |pack| Pack::parse(pack).unwrap().read(&path("a/b.txt"));
    for end in [0, 4, 0x99, u32::MAX] {
        assert_eq!(
            read(example_with(0x8F, &end.to_le_bytes())).unwrap(),
            b"MISC"
        );
    }
    assert_eq!(
        read(example_with(0x8D, &[0x32])).unwrap_err().offset(),
        Some(0x8D)
    );
}

#[test]
fn a_name_that_climbs_out_of_the_folder_is_refused() {
    let error = Pack::parse(example_with(0x5D, br"..\")).unwrap_err();
    assert!(
        error.message().contains("inside the game folder"),
        "{error}"
    );
}

#[test]
fn other_files_are_told_from_packs() {
    for other in [
        &b"PK\x03\x04 an archive"[..],
        b"\x10\x52\x0A\0\0\0\0\0\x80\x3F",
    ] {
        let error = Pack::parse(other).unwrap_err();
        assert!(error.message().contains("not an RC Cars pack"), "{error}");
    }
}

#[test]
fn more_than_four_gibibytes_are_refused_before_any_read() {
    let files = [(path("a"), 1 << 31), (path("b"), 1 << 31)];
    let error = pack::write(Vec::new(), &files, |_| unreachable!()).unwrap_err();
    assert!(error.message().contains("4 GiB"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn packed_files_read_back(
        files in prop::collection::btree_map("[a-zé]{1,6}/[a-z]{1,6}", prop::collection::vec(any::<u8>(), 0..2500), 0..5)
    ) {
        let listed: Vec<_> = files.iter().map(|(name, content)| (name.as_str(), &content[..])).collect();
        let pack = Pack::parse(pack_of(&listed)).unwrap();
        for (name, content) in listed {
            prop_assert_eq!(pack.read(&path(name)).unwrap(), content);
        }
    }
}

#[test]
fn a_pack_that_is_cut_short_while_open_gives_an_error() {
    const SIZE: usize = 100_000;
    let name = AssetPath::new("Textures.1/a.csi").unwrap();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    pack::write(&mut file, &[(name.clone(), SIZE as _)], |_| {
        Ok(vec![7; SIZE])
    })
    .unwrap();
    let pack = Pack::open(file.path()).unwrap();
    assert_eq!(pack.read(&name).unwrap(), [7; SIZE]);

    file.as_file().set_len(1000).unwrap();
    let error = pack.read(&name).unwrap_err().to_string();
    assert!(error.contains("a.csi"), "{error}");
    assert!(error.contains("cut short"), "{error}");
}
