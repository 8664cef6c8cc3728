use proptest::prelude::*;
use rccars_formats::Warnings;
use rccars_formats::text::{CodePage, Language, Table, fill};

use crate::{hex, install_of, seeded};

const KNOWN: &str = "48 53 52 43 0C 00 00 00 00 00 01 00  43 53 52 43 10 00 00 00 78 56 34 12 1D 00 00 00
    4C 53 52 43 0D 00 00 00 2C F0 C1 BB EC  44 53 52 43 2E 00 00 00 03 00 00 00
    02 00 00 00 05 00 5D 43 30 14 7D  17 27 00 00 07 00 CD CE 48 92 67 4C 48  40 9C 00 00 04 00 24 88 DD BC";

fn known() -> Table {
    let mut table = Table::new(b"Test");
    table.key = 0x1234_5678;
    table.step = 0x1D;
    table.texts = [
        (2, b"Test".to_vec()),
        (10007, hex("57 79 9C 63 69 67")),
        (40000, b"A\nB".to_vec()),
    ]
    .into();
    table
}

#[test]
fn the_known_table_reads_and_writes() {
    assert_eq!(Table::parse(&hex(KNOWN)).unwrap(), known());
    assert_eq!(known().to_bytes().unwrap(), hex(KNOWN));
    assert_eq!(
        CodePage::of_language("Polish").decode(&known().texts[&10007]),
        "Wyścig"
    );
}

#[test]
fn the_long_form_has_the_same_texts_and_is_kept() {
    let mut file = hex(KNOWN);
    file[10] = 2;
    file[45] = 0x2E + 12;
    for after_id in [81, 68, 57] {
        file.splice(after_id..after_id, [0; 4]);
    }
    assert_eq!(file.len(), 99);
    let table = Table::parse(&file).unwrap();
    assert_eq!((table.to_bytes().unwrap(), table), (file, known()));
}

#[test]
fn a_wrong_step_a_wrong_size_and_a_cut_are_errors() {
    for (offset, byte) in [
        (24, 0x1E),
        (4, 0),
        (4, 7),
        (45, 0xFF),
        (57, 0x40),
        (52, 0xFF),
    ] {
        let mut file = hex(KNOWN);
        file[offset] = byte;
        assert!(Table::parse(&file).is_err(), "{offset}");
    }
    assert!((0..87).all(|len| Table::parse(&hex(KNOWN)[..len]).is_err()));
}

#[test]
fn an_empty_text_a_missing_nul_and_trailing_bytes_are_borne() {
    let entries = b"\x03\0\0\0\x01\0\0\0\0\0\x02\0\0\0\x02\0Go\x03\0\0\0\x03\0Hi\0";
    let file = [
        b"DSRC",
        &(8 + entries.len() as u32).to_le_bytes(),
        &entries[..],
    ]
    .concat();
    for tail in [&b""[..], b"\0", b"\r\n\x1A", &[0; 12], &[0xCD; 12]] {
        let texts = Table::parse(&[&file, tail].concat()).unwrap().texts;
        assert_eq!(
            texts,
            [(1, vec![]), (2, b"Go".into()), (3, b"Hi".into())].into()
        );
    }
}

#[test]
fn fields_fill_from_the_left_and_a_bare_percent_stays() {
    assert_eq!(fill("Prize %s", &[&50, &7]).to_string(), "Prize 50");
    assert_eq!(
        fill("+20% of %i, 5%% %3.2f%s%", &[&3, &1.0]).to_string(),
        "+20% of 3, 5% 1.00%"
    );
}

#[test]
fn a_code_page_refuses_what_it_cannot_spell() {
    assert_eq!(CodePage::Cyrillic.encode("Яд").unwrap(), [0xDF, 0xE4]);
    assert!(CodePage::Western.encode("Яд").is_err());
}

fn table_naming(folder: &str) -> Vec<u8> {
    let mut table = known();
    table.texts.insert(2, folder.into());
    table.to_bytes().unwrap()
}

#[test]
fn the_wanted_language_goes_before_english_and_english_before_the_rest() {
    let install = install_of([
        ("Language/Game/czech.tbl", table_naming("Nowhere")),
        ("Language/Game/English.tbl", table_naming("English")),
        ("Language/Game/polish.tbl", table_naming("Polski")),
        ("Language/Polski/Smash26.csi", vec![]),
    ]);
    let load = |wanted| {
        let mut warnings = Warnings::new();
        let language = Language::load(&install, wanted, &mut warnings);
        assert_eq!(
            language.folder(),
            Some("Polski"),
            "the only folder with a font"
        );
        (
            language.name().to_owned(),
            language.text(10007).unwrap().to_owned(),
            warnings.len(),
        )
    };
    assert_eq!(load(Some("POLISH")), ("polish".into(), "Wyścig".into(), 0));
    assert_eq!(load(None), ("english".into(), "Wyœcig".into(), 0));
    assert_eq!(
        load(Some("klingon")),
        ("english".into(), "Wyœcig".into(), 1)
    );
}

/// A table that calls its language `name` and has one text.
fn table_of(name: &str, page: CodePage, text: &str) -> Vec<u8> {
    let mut table = Table::new(&page.encode(name).unwrap());
    table.texts.insert(10007, page.encode(text).unwrap());
    table.to_bytes().unwrap()
}

#[test]
fn a_language_is_found_and_decoded_whatever_its_table_is_called() {
    for (stem, name, text) in [
        ("russian", "X", "Гонка"),
        ("rus", "X", "Гонка"),
        ("Русский", "X", "Гонка"),
        ("default", "English", "Гонка"),
        ("local", "Русский", "RC Cars: да"),
    ] {
        let polish = table_of("Polski", CodePage::CentralEuropean, "Wyścig");
        let install = install_of([
            (
                &format!("Language/Game/{stem}.tbl"),
                table_of(name, CodePage::Cyrillic, text),
            ),
            (
                "Language/Game/english.tbl",
                table_of("English", CodePage::Western, "Race"),
            ),
            ("Language/Game/pl.tbl", polish),
        ]);
        for (wanted, text) in [
            ("Русский", text),
            ("russian", text),
            (stem, text),
            ("English", "Race"),
            ("Polski", "Wyścig"),
            ("Polish", "Wyścig"),
        ] {
            let mut warnings = Warnings::new();
            let language = Language::load(&install, Some(wanted), &mut warnings);
            assert_eq!(
                (language.text(10007), warnings.len()),
                (Some(text), 0),
                "{wanted}, {stem}"
            );
        }
    }
}

#[test]
fn a_damaged_table_gives_way_to_the_next_language() {
    let install = install_of([
        ("Language/Game/english.tbl", vec![1]),
        ("Language/Game/polish.tbl", hex(KNOWN)),
    ]);
    let mut warnings = Warnings::new();
    assert_eq!(
        Language::load(&install, None, &mut warnings).name(),
        "polish"
    );
    assert!(
        warnings
            .iter()
            .next()
            .unwrap()
            .starts_with("Language/Game/english.tbl")
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn tables_survive_writing(key: u32, step: u32, texts in prop::collection::btree_map(any::<u32>(), any::<Vec<u8>>(), 1..9)) {
        let mut table = Table::new(b"X");
        table.key = key;
        table.step = step;
        table.texts = texts;
        prop_assert_eq!(Table::parse(&table.to_bytes().unwrap()).unwrap(), table);
    }
}
