//! Text files as people save and mistype them: one mistake costs one entry and is named by line.

use rccars_formats::command::Commands;
use rccars_formats::curve::{Curve, Spline};
use rccars_formats::document::Format;
use rccars_formats::scene::Node;
use rccars_formats::script::Script;
use rccars_formats::slider::{SliderReader, Sliders};
use rccars_formats::{Note, Warnings};

use crate::install_of;
use crate::samples::{COMMANDS, SCRIPT, SLIDERS, SPLINE};

const TEXTS: [(Format, &str); 4] = [
    (Format::SliderText, SLIDERS),
    (Format::Script, SCRIPT),
    (Format::Commands, COMMANDS),
    (Format::Spline, SPLINE),
];

fn lines(notes: &[Note]) -> Vec<usize> {
    notes.iter().map(|note| note.line).collect()
}

#[test]
fn bytes_of_a_code_page_are_harmless_in_a_comment() {
    for (format, text) in TEXTS {
        let clean = format.parse(text.as_bytes()).unwrap();
        let comments = b"\n// \xCC\xE8\xF0\n; caf\xE9 = 1\n";
        let commented = [text.trim_end().as_bytes(), b" // \xFF", comments].concat();
        let read = format.parse(&commented).unwrap();
        assert_eq!((&read, read.notes()), (&clean, clean.notes()));
    }
}

#[test]
fn bytes_of_a_code_page_in_a_name_are_noted_and_utf_8_is_read() {
    let commands = Commands::parse(b"Set ZeroSpeed 9\nTrackMP map \"caf\xE9.mp3\"").unwrap();
    assert_eq!(commands.number("ZeroSpeed"), Some(9.0));
    assert_eq!(
        commands.notes()[0].to_string(),
        "line 2: some bytes are not UTF-8; save the file as UTF-8"
    );
    let mixed = [b"// \xE9\n", "TrackMP map \"Мир.mp3\"".as_bytes()].concat();
    let commands = Commands::parse(&mixed).unwrap();
    assert_eq!(commands.music()[0].file, "Мир.mp3");
    assert_eq!(
        commands.to_bytes().unwrap(),
        "TrackMP map \"Мир.mp3\"\r\n".as_bytes()
    );
}

#[test]
fn wide_text_that_no_mark_announces_is_refused_with_advice() {
    for (format, text) in TEXTS {
        for text in [text.to_owned(), format!("\r\n{text}")] {
            let marked = format!("\u{FEFF}{text}");
            let files: [Vec<u8>; 3] = [
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked
                    .chars()
                    .map(u32::from)
                    .flat_map(u32::to_le_bytes)
                    .collect(),
            ];
            for file in files {
                let error = format.parse(&file).unwrap_err().to_string();
                assert!(error.contains("save the file as UTF-8"), "{error}");
            }
        }
    }
}

#[test]
fn a_nul_ends_the_text_with_a_note_if_more_follows() {
    for (tail, noted) in [("\0\0", vec![]), ("\0Key \"b\"", vec![3])] {
        let text = format!("Key \"a\"\nValues 1 9 5\n{tail}");
        let sliders = Sliders::parse_text(text.as_bytes()).unwrap();
        assert_eq!((sliders.keys.len(), lines(sliders.notes())), (1, noted));
    }
}

#[test]
fn a_slip_in_a_slider_costs_at_most_that_slider() {
    // The slip starts on line 3. Each row has the float reading of `b`, and the lines noted.
    let rows: [(&str, Option<f32>, &[usize]); 17] = [
        ("Key \"b\"\nValues 1 100 7.0", Some(7.0), &[]),
        ("Key \"b\"\nValues 1, 100, 7;", Some(7.0), &[]),
        ("Key \"b\"\nValues 1 100 7,-8,0", Some(7.0), &[]),
        ("Key \"b\"\nValues 1 100 7 30, -8", Some(7.0), &[]),
        ("Key \"b\"\nValues 1 100 7,5", Some(7.0), &[4]),
        ("Key \"b\"\nValues 1 100 7 9", Some(7.0), &[4]),
        ("Key \"b\"\nValues 1 100 1O", None, &[4]),
        ("Key \"b\"\nValues 1 2000 1,250", None, &[4]),
        ("Key \"b\"\nValues 1 100", None, &[4]),
        ("Key \"b\"\nValues 1 100 9999999999", None, &[4]),
        ("Key \"b\"\nValeus 1 100 7", None, &[3, 4]),
        ("Key b\nValues 1 100 7", None, &[3]),
        ("Kye \"b\"\nValues 1 9 7\nFValues 0 1", None, &[3, 4, 5]),
        ("Key \"b\"\nValues 1 9 7\nFValues 0 1,250", Some(7.0), &[5]),
        ("b = 7", None, &[3]),
        ("Key \"A\"\nValues 1 100 9", None, &[3]),
        ("Key \"a\"\nValues 1 100 5", None, &[]),
    ];
    for (slip, reading, noted) in rows {
        let text = format!("Key \"a\"\nValues 1 100 5\n{slip}\nKey \"c\"\nValues 1 100 6");
        let sliders = Sliders::parse_text(text.as_bytes()).unwrap();
        let readings = ["a", "b", "c"].map(|key| sliders.get(key).map(|slider| slider.real()));
        assert_eq!(readings, [Some(5.0), reading, Some(6.0)], "{slip}");
        assert_eq!(lines(sliders.notes()), noted, "{slip}");
    }
}

#[test]
fn a_header_and_the_originals_own_repeated_key_leave_no_note() {
    let text = b"Settings 1.0\nKey \"maxLen\"\nValues 0 200 100\nKey \"maxLen\"\nValues 0 1000 90";
    let sliders = Sliders::parse_text(text).unwrap();
    assert_eq!(
        (sliders.get("maxLen").unwrap().raw, sliders.notes()),
        (100, &[][..])
    );
}

#[test]
fn a_slip_in_a_script_costs_at_most_that_key() {
    for (slip, value) in [
        ("b(int) = 1,250", None),
        ("b(float[2]) = 0,80,1,5", None),
        ("b(int) = 1O", None),
        ("b(int) 7", None),
        ("b(int = 7", None),
        ("b = 7", None),
        ("b(int) =", None),
        ("b(int) = \"7\"", None),
        ("b(string) = \"x", None),
        ("#define B 1,250", None),
        ("/* old", None),
        ("b(int) = 7.5", Some(7)),
        ("b(float[4]) = 7, 8", Some(7)),
    ] {
        let text = format!("Section Keys \"s\"\na(int) = 5\n{slip}\nc(int) = 6\nEnd");
        let script = Script::parse(text.as_bytes()).unwrap();
        let values = ["a", "b", "c"].map(|key| script.int("s", key));
        assert_eq!(values, [Some(5), value, Some(6)], "{slip}");
        assert_eq!(lines(script.notes()), [3], "{slip}");
    }
}

#[test]
fn a_slip_in_a_sections_first_line_costs_none_of_its_keys() {
    for start in [
        "Section Keys s",
        "Section Keys \"s",
        "Section Keys 's'",
        "Section \"s\"",
        "Secton Keys \"s\"",
    ] {
        let text = format!("Section Keys \"r\"\na(int) = 1\n{start}\na(int) = 2");
        let script = Script::parse(text.as_bytes()).unwrap();
        let values = ["r", "s"].map(|section| script.int(section, "a"));
        assert_eq!(values, [Some(1), Some(2)], "{start}");
    }
}

#[test]
fn a_line_of_music_is_read_as_meant() {
    for (line, file) in [
        ("TrackMP \"a b.mp3\" cycle 1", "a b.mp3"),
        ("TrackMP map a b.mp3 cycle 1", "a b.mp3"),
        ("TrackMP map \"a b.mp3 cycle 1", "a b.mp3"),
        ("TrackMP cycle 1 map \"a.mp3\" ; mine", "a.mp3"),
    ] {
        let commands = Commands::parse(line.as_bytes()).unwrap();
        let piece = &commands.music()[0];
        assert_eq!(
            (&*piece.file, piece.style, commands.notes()),
            (file, 1, &[][..])
        );
    }
}

#[test]
fn a_slip_in_a_command_costs_only_that_line() {
    for slip in [
        "Set ZeroSpeed 1,250",
        "Set ZeroSpeed 1O",
        "Set ZeroSpeed",
        "ZeroSpeed 20",
        "TrackMP map cycle 1",
        "TrackMP map \"b.mp3\" cycle techno",
        "TrakMP map \"b.mp3\"",
        "1,250 StartRace",
    ] {
        let text = format!("Set ZeroSpeed 15\n{slip}\nTexturePath x\nTrackMP map \"a.mp3\"");
        let commands = Commands::parse(text.as_bytes()).unwrap();
        assert_eq!(commands.number("ZeroSpeed"), Some(15.0), "{slip}");
        assert_eq!(commands.music().len(), 1, "{slip}");
        assert_eq!(lines(commands.notes()), [2], "{slip}");
    }
}

#[test]
fn a_stray_word_after_a_song_is_noted_and_the_song_stays() {
    let commands = Commands::parse(b"TrackMP map my song.mp3 cycle 1 vol 50").unwrap();
    assert_eq!(commands.music()[0].file, "my song.mp3");
    assert_eq!(commands.notes()[0].message, "`vol` is not read");
}

#[test]
fn a_comment_may_follow_a_value_and_a_misspelt_define_is_none() {
    let text = "#defin A 1\nSection Keys \"s\"\na (int) = 5 ; rich\nb (int) = 6 # poor\nEnd";
    let script = Script::parse(text.as_bytes()).unwrap();
    assert_eq!(
        ["a", "b"].map(|key| script.int("s", key)),
        [Some(5), Some(6)]
    );
    assert_eq!(lines(script.notes()), [1]);
}

#[test]
fn no_slip_in_a_spline_moves_its_numbers_unnoticed() {
    let changed = |old, new| Spline::parse(SPLINE.replacen(old, new, 1).as_bytes());
    assert_eq!(changed("2 4", "Z 4").unwrap_err().line(), Some(3));
    assert_eq!(changed("2 4", "2 1,250").unwrap_err().line(), Some(3));
    assert_eq!(lines(changed("2 4\n", "").unwrap().notes()), [9]);
    assert_eq!(lines(changed("2 4", "2").unwrap().notes()), [9, 10]);
    assert_eq!(lines(changed("2\n", "1\n").unwrap().notes()), [6]);
}

#[test]
fn every_loader_passes_its_notes_on_with_file_and_line() {
    let install = install_of([
        ("Settings/a.ini", b"Key \"k\"\nValues 1 100 1O".to_vec()),
        ("Scripts/b.ini", b"k(int) = 1\nSection Keys \"s\"".to_vec()),
        ("Autoexec.gm", b"\nTrackMP".to_vec()),
        ("Splines/c.spl", b"0\n1 2 3".to_vec()),
    ]);
    let mut warnings = Warnings::new();
    SliderReader::open(&install, "a", &mut warnings);
    Script::load_or_empty(&install, "b", &mut warnings);
    Commands::load_startup(&install, &mut warnings);
    Curve::load_or(&install, "c", &[], &mut warnings);
    let volume = Node::folder("v").with_child(Node::script("", "k(int) = 1"));
    Script::of_node(&volume, "d.sb", &mut warnings);
    let places = warnings.iter().map(|text| text.split_once(": ").unwrap().0);
    assert_eq!(
        places.collect::<Vec<_>>(),
        [
            "Settings/a.ini, line 2",
            "Scripts/b.ini, line 1",
            "Autoexec.gm, line 2",
            "Splines/c.spl, line 2",
            "d.sb, the script of `v`, line 1"
        ]
    );
}

#[test]
fn a_list_of_notes_that_is_cut_says_so() {
    let commands = Commands::parse("Set\n".repeat(500).as_bytes()).unwrap();
    assert_eq!(commands.notes().len(), 100);
    assert!(commands.notes()[99].message.contains("only 100 lines"));
}
