use std::fs;

use winit::keyboard::KeyCode;

use super::*;
use crate::input::Control;
use crate::store::{Bounded, Options};

const SAMPLE: &str = include_str!("../../../tests/samples/options-1.toml");

/// What came of opening a file and saving another language in it.
struct Visit {
    read: Options,
    notices: String,
    saved: String,
    copies: Vec<Vec<u8>>,
}

fn open_and_change(bytes: impl AsRef<[u8]>) -> Visit {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("o.toml");
    let mut notices = Notices::default();
    fs::write(&path, bytes).unwrap();
    let mut document = Document::<Options>::open(path.clone(), &mut notices);
    let read = document.value().cloned().unwrap_or_default();
    document.save(&speaking("changed", &read), &Saver::start());
    let files = fs::read_dir(folder.path())
        .unwrap()
        .map(|file| file.unwrap().path());
    let copies = files.filter(|file| *file != path);
    Visit {
        read,
        notices: notices.all(),
        saved: fs::read_to_string(&path).unwrap(),
        copies: copies.map(|copy| fs::read(copy).unwrap()).collect(),
    }
}

fn speaking(language: &str, options: &Options) -> Options {
    Options {
        language: language.into(),
        ..options.clone()
    }
}

fn line_of(text: &str, start: &str) -> usize {
    1 + text
        .lines()
        .position(|line| line.starts_with(start))
        .unwrap()
}

#[test]
fn utf_8_and_text_with_a_byte_order_mark_read_the_same() {
    let text = "version = 1\r\nlanguage = \"français\"  \r\n\r\n[sound]\r\n\tmusic = 5";
    let marked = format!("\u{FEFF}{text}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let files: [Vec<u8>; 4] = [
        text.into(),
        marked.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in files {
        let visit = open_and_change(bytes);
        assert_eq!(visit.notices, "");
        assert_eq!(visit.read.language, "français");
        assert_eq!(visit.read.sound.music, Bounded(5));
    }
}

#[test]
fn bytes_of_a_code_page_are_harmless_in_a_comment_and_named_in_a_value() {
    let comment = b"# \xC8\xE3\xF0\xE0\n[sound]\nmusic = 5 # \xE7\xE2\xF3\xEA\n";
    let visit = open_and_change(comment);
    assert_eq!((visit.notices.as_str(), visit.read.sound.music.0), ("", 5));
    assert_eq!(visit.copies, [comment]);

    let visit = open_and_change(b"game_folder = 'C:\\\xC8\xE3\xF0\xFB'\n[sound]\nmusic = 5\n");
    assert!(
        visit
            .notices
            .ends_with("line 1: the text is not UTF-8; save the file as UTF-8")
    );
    assert_eq!(visit.read.game_folder, Path::new(""));
    assert_eq!(visit.read.sound.music.0, 5);
}

#[test]
fn one_slip_is_named_by_its_line_costs_only_its_entry_and_stays_in_the_file() {
    let mut expected = open_and_change(SAMPLE).read;
    expected.controls.keyboard.remove(&Control::Throttle);
    let right = r#"throttle = ["KeyW", "ArrowUp"]"#;
    for slip in [
        r#"throttle = ["KeyW", "ArrowUp""#,
        r#"throttle = "KeyW", "ArrowUp"]"#,
        r#"throttle = ["KeyW, "ArrowUp"]"#,
        r#"throttle = ["W"]"#,
        r#"throttle ["KeyW"] please"#,
        r#"throttle ["KeyW"]"#,
        r#"throttle: "KeyW""#,
        r#"throttle = """KeyW"#,
        "throttle = {",
        "throttle =",
        "throtle = []",
    ] {
        let visit = open_and_change(SAMPLE.replace(right, slip));
        assert_eq!(visit.read, expected, "{slip}");
        assert_eq!(visit.notices.lines().count(), 1, "{}", visit.notices);
        let place = format!("o.toml, line {}: ", line_of(SAMPLE, right));
        assert!(visit.notices.contains(&place), "{}", visit.notices);
        assert!(visit.notices.len() < 500, "{}", visit.notices);
        assert!(visit.saved.contains(&format!("# Not understood: {slip}\n")));
        assert_eq!(open_and_change(visit.saved).notices, "");
    }
}

#[test]
fn a_header_with_a_capital_or_one_bracket_is_named_and_read_as_meant() {
    for slip in ["[Sound]", "[sound", "sound]", "[[sound]"] {
        let visit = open_and_change(SAMPLE.replace("[sound]", slip));
        assert_eq!(visit.read, open_and_change(SAMPLE).read, "{slip}");
        assert_eq!(visit.notices.lines().count(), 1, "{}", visit.notices);
        let place = format!("line {}: ", line_of(SAMPLE, "[sound]"));
        assert!(visit.notices.contains(&place), "{}", visit.notices);
    }
}

#[test]
fn an_unknown_table_is_named_once_and_kept() {
    let visit = open_and_change("[sonud]\nmusic = 5\neffects = 6\n[display]\nvsync = false\n");
    assert_eq!(visit.notices.lines().count(), 1);
    assert!(visit.notices.contains("line 1: unknown field `sonud`"));
    assert!(!visit.read.display.vsync);
    assert!(visit.saved.contains("[sonud]\nmusic = 5\neffects = 6\n"));
    let corrected = open_and_change(visit.saved.replace("sonud", "sound"));
    assert_eq!(
        (corrected.notices.as_str(), corrected.read.sound.music.0),
        ("", 5)
    );
}

#[test]
fn a_list_over_several_lines_survives_a_mistake_elsewhere() {
    let text = "[controls.keyboard]\njump = [\n  'KeyJ', # thumb\n  'KeyK',\n]\nlock = 7\n";
    let visit = open_and_change(text);
    assert_eq!(
        visit.read.controls.keyboard[&Control::Jump],
        [KeyCode::KeyJ, KeyCode::KeyK]
    );
    assert!(visit.notices.contains("line 6: "), "{}", visit.notices);
}

#[test]
fn of_two_values_for_one_key_the_first_counts_and_the_second_becomes_a_comment() {
    let text = "[sound]\nmusic = 5\nmusic = 6\neffects = 7\n";
    let visit = open_and_change(text);
    assert!(
        visit.notices.ends_with("line 3: duplicate key"),
        "{}",
        visit.notices
    );
    assert_eq!(
        [visit.read.sound.music.0, visit.read.sound.effects.0],
        [5, 7]
    );
    assert!(
        visit
            .saved
            .contains("music = 5\n# Not understood: music = 6\n")
    );
}

#[test]
fn a_save_keeps_the_players_comments_and_raises_the_version() {
    let mine = SAMPLE.replace(
        "language = \"polish\"",
        "# Mine\nlanguage = 'polish' # for Dad",
    );
    let visit = open_and_change(mine);
    assert!(
        visit
            .saved
            .contains("# Mine\nlanguage = \"changed\" # for Dad\n")
    );
    assert_eq!(recovery::version(&visit.saved), Some(Options::VERSION));
    assert!(visit.copies.is_empty());
    assert_eq!(
        open_and_change(visit.saved).read,
        speaking("changed", &visit.read)
    );
}

#[test]
fn junk_is_kept_beside_the_new_file_and_a_newer_file_is_not_touched() {
    let junk = b"\x01\xFF junk\n".repeat(99);
    let visit = open_and_change(&junk);
    assert_eq!(visit.notices.lines().count(), MAX_MISTAKES_SHOWN);
    assert_eq!(visit.copies, [junk]);

    let newer = "version = 99\n{ a later syntax";
    let visit = open_and_change(newer);
    assert!(visit.notices.contains("newer version"));
    assert_eq!(visit.saved, newer);
}

#[test]
fn the_old_file_stays_while_its_copy_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    // The name is as long as a file's may be, so that the copy's is too long.
    let path = folder.path().join("o".repeat(255));
    let text = "[sound]\nmusic = 5\n[sound]\n";
    fs::write(&path, text).unwrap();
    let saver = Saver::start();
    Document::open(path.clone(), &mut Notices::default()).save(&Options::default(), &saver);
    assert_eq!(saver.flush(), std::slice::from_ref(&path));
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn what_another_copy_of_the_game_saved_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Document::open(folder.path().join("o.toml"), &mut Notices::default());
    let [mut first, mut second] = [open(), open()];
    let saver = Saver::start();
    first.save(&speaking("one", &Options::default()), &saver);
    first.save(&speaking("two", &Options::default()), &saver);
    second.save(&speaking("three", &Options::default()), &saver);
    saver.flush();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("o.toml").contains("\"three\""));
    assert!(read("o.toml.replaced-1").contains("\"two\""));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
