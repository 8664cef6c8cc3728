use rccars_formats::MemorySource;

use super::*;
use crate::{phrase, tr};

const GERMAN: &str = r#"#
#, fuzzy
msgid ""
msgstr ""
"Language: de\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

#: menu.rs
msgid "Back"
msgstr ""
"Zu"
"rück"

#, fuzzy
#~ msgid "Gone"
#~ msgstr "Weg"

msgctxt "key"
msgid "Left"
msgstr "Links"

#, fuzzy, python-brace-format
msgid "Quit"
msgstr "Quitte"

msgid "Map"
msgstr ""

msgid "{n} lap"
msgid_plural "{n} laps"
msgstr[0] "Eine Runde"
msgstr[1] "{n} Runden"

msgid "{name} has {cash}"
msgstr "{cash} hat {name}"
"#;

fn with_file(name: &str, file: impl Into<Vec<u8>>) -> Install {
    let files = MemorySource::new().with(&format!("{FOLDER}/{name}"), file);
    Install::from_source(files.unwrap())
}

fn load(install: &Install, language: &str) -> (Catalogue, Vec<String>) {
    let mut warnings = Warnings::new();
    let catalogue = Catalogue::load(install, language, &mut warnings);
    (catalogue, warnings.iter().map(|w| w.to_string()).collect())
}

#[test]
fn a_file_reads_the_same_from_poedit_and_from_notepad() {
    let utf_16 = format!("\u{feff}{GERMAN}");
    let files: [Vec<u8>; 5] = [
        GERMAN.into(),
        format!("\u{feff}{}", GERMAN.replace('\n', "\r\n")).into(),
        utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        GERMAN.replace("\n\n", "\n").trim_end().into(),
        GERMAN
            .replace('\n', " \n\t")
            .replace("r \"", "r\t \"")
            .into(),
    ];
    for file in files {
        let (words, warnings) = load(&with_file("de_DE.po", file), "german");
        assert_eq!(warnings, [""; 0]);
        assert_eq!(tr!(words, "Back"), "Zurück");
        assert_eq!(tr!(words, "key" => "Left"), "Links");
        for untranslated in ["Left", "Quit", "Map", "Gone"] {
            assert_eq!(words.get(untranslated), untranslated);
        }
        let laps = [1, 2].map(|laps| tr!(words, "{n} lap" | "{n} laps", n = laps).to_string());
        assert_eq!(laps, ["Eine Runde", "2 Runden"]);
        let rich = phrase!("{name} has {cash}", name = "{cash}", cash = 5);
        assert_eq!(rich.translated(&words), "5 hat {cash}");
        assert_eq!(rich.to_string(), "{cash} has 5");
    }
}

#[test]
fn an_entry_with_other_placeholders_stays_english() {
    let file = GERMAN.replace("hat {name}", "hat {Name}");
    let (words, warnings) = load(&with_file("de.po", file), "de");
    assert_eq!(words.get("{name} has {cash}"), "{name} has {cash}");
    assert_eq!(words.get("Back"), "Zurück");
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].contains("\"{name} has {cash}\""));
}

#[test]
fn a_broken_file_is_one_warning_that_names_it_and_the_cause() {
    let nested = format!("{}n{}", "(".repeat(4000), ")".repeat(4000));
    let cases: [(Vec<u8>, _); 7] = [
        (GERMAN.replace("\"Links\"", "„Links“").into(), "line 20"),
        (GERMAN.replace("\"Links\"", "\"").into(), "line 20"),
        (b"\"text\"".into(), "line 1"),
        (b"msgid \"Zur\xFCck\"".into(), "UTF-8"),
        (GERMAN.replace("!= 1", "% 0").into(), "Plural-Forms"),
        (GERMAN.replace("(n != 1)", &nested).into(), "Plural-Forms"),
        (vec![b'#'; 5 << 20], "4 MiB"),
    ];
    for (file, cause) in cases {
        let (words, warnings) = load(&with_file("de.po", file), "de");
        assert_eq!(words.get("Back"), "Back");
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].contains("de.po"), "{warnings:?}");
        assert!(warnings[0].contains(cause), "{warnings:?}");
    }
}

#[test]
fn no_cut_of_a_file_panics() {
    let readable = (0..GERMAN.len())
        .flat_map(|cut| <[&[u8]; 2]>::from(GERMAN.as_bytes().split_at(cut)))
        .filter(|part| po::parse(part).is_ok());
    assert!(readable.count() > 10);
}

#[test]
fn polish_and_russian_numbers_choose_their_forms() {
    let install = Install::from_source(MemorySource::new());
    let forms = |language| {
        let (words, _) = load(&install, language);
        [0, 1, 2, 5, 12, 21, 22, 111, 1001, 1024].map(|count| words.rule.form(count))
    };
    assert_eq!(forms("pl"), [2, 0, 1, 2, 2, 2, 1, 2, 2, 1]);
    assert_eq!(forms("Русский"), [2, 0, 1, 2, 2, 0, 1, 2, 0, 1]);
}

#[test]
fn the_first_locale_that_has_words_is_the_default() {
    let install = with_file("pt_BR.po", GERMAN);
    assert_eq!(
        Catalogue::languages(&install),
        ["english", "polish", "russian", "pt-br"]
    );
    let best =
        |locales: &str| Catalogue::best_language(&install, locales.split(' ').map(str::to_owned));
    assert_eq!(best("de-DE ru-UA en-US").unwrap(), "russian");
    assert_eq!(best("pt-BR").unwrap(), "pt-br");
    assert_eq!(best("C pl-PL").unwrap(), "english");
    assert_eq!(best("ja-JP"), None);
}

#[test]
fn a_phrase_that_is_an_error_is_debugged_as_its_sentence() {
    let error = phrase!("{file} could not be saved", file = "a.toml");
    assert_eq!(format!("{error:?}"), "a.toml could not be saved");
}
