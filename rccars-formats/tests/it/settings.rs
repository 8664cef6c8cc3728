//! Sliders, scripts, commands and curves.

use proptest::prelude::*;
use rccars_formats::Warnings;
use rccars_formats::command::Commands;
use rccars_formats::curve::{Curve, Polyline, Spline};
use rccars_formats::document::Format;
use rccars_formats::script::Script;
use rccars_formats::slider::{Slider, Sliders, remap};

use crate::samples::{COMMANDS, SCRIPT, SLIDERS, SPLINE};
use crate::{hex, install_of, seeded};

#[track_caller]
fn assert_samples(sample: impl Fn(f32) -> f32, tolerance: f32, points: &[(f32, f32)]) {
    for &(x, y) in points {
        assert!(
            (sample(x) - y).abs() <= tolerance,
            "{} at {x}, expected {y}",
            sample(x)
        );
    }
}

fn script_with(line: &str) -> rccars_formats::Result<Script> {
    Script::parse(format!("Section Keys \"s\"\n{line}\nEnd").as_bytes())
}

#[test]
fn slider_text_is_read_with_all_its_oddities() {
    let sliders = Sliders::parse_text(
        format!("{SLIDERS}junk 1 2\nKey \"list\"\nValues 0 100 30, -8, 0").as_bytes(),
    )
    .unwrap();
    let raws = [
        "TOPSPEED",
        "gap",
        "rate",
        "DON\"T TOUCH BELOW",
        "list",
        "climb.bspl",
    ]
    .map(|key| sliders.get(key).map(|s| s.raw));
    assert_eq!(
        raws,
        [Some(40), Some(25), Some(151), Some(0), Some(30), None]
    );
    assert_eq!(sliders.get("posX").unwrap().real(), 250.0);
    let noted: Vec<_> = sliders.notes().iter().map(|note| note.line).collect();
    assert_eq!(noted, [22, 24], "the second `gap`, and the junk");
}

#[test]
fn remapping_clamps_to_the_usual_ends() {
    let points = [
        (17.0, 0.032323),
        (1.0, 0.0),
        (0.0, 0.0),
        (100.0, 0.2),
        (151.0, 0.2),
    ];
    assert_samples(|raw| remap(raw as i32, 0.0, 0.2), 1e-6, &points);
    assert_samples(|raw| remap(raw as i32, 0.0, 100.0), 1e-3, &[(30.0, 29.293)]);
}

#[test]
fn compiled_sliders_have_their_known_bytes() {
    let file = hex("10 52 39 00 00 00 00 00 80 3F  20 02 39 00 00 00  21 40 1B 00 00 00 4E 75 4A 56 00
                    23 30 25 00 00 00 01 00 00 00  24 30 2F 00 00 00 64 00 00 00  25 30 39 00 00 00 40 00 00 00");
    assert_eq!(
        Sliders::parse_compiled(&file).unwrap().get("kPos"),
        Some(Slider::new(1, 100, 64))
    );
    assert_eq!(
        Sliders::from_iter([("kPos", 64)]).to_compiled().unwrap(),
        file
    );
    let masked = Sliders::from_iter([("touchPoint", 1)])
        .to_compiled()
        .unwrap();
    assert_eq!(&masked[22..33], b"QJPFMuJLKQ\0");
}

#[test]
fn the_text_form_of_a_group_hides_all_of_the_compiled_one() {
    let install = install_of([
        (
            "Settings/g.ini",
            Sliders::from_iter([("a", 1)]).to_text().unwrap(),
        ),
        (
            "Settings/g.crs",
            Sliders::from_iter([("a", 2), ("b", 3)])
                .to_compiled()
                .unwrap(),
        ),
    ]);
    let raws = |install| {
        let group = Sliders::load(&install, "G").unwrap().unwrap();
        ["a", "b"].map(|key| group.get(key).map(|slider| slider.raw))
    };
    assert_eq!(raws(install.clone()), [Some(1), None]);
    assert_eq!(raws(install.without("Settings/g.ini")), [Some(2), Some(3)]);
}

#[test]
fn a_script_works_out_constants_and_keeps_backslashes() {
    let script = Script::parse(SCRIPT.as_bytes()).unwrap();
    let section = script.section("sample-1").unwrap();
    assert_eq!(
        (section.int("count"), section.int("AI1Races")),
        (Some(3), Some(5))
    );
    assert_eq!(section.text("AI1Path"), Some(r"dunes\over1"));
    assert_eq!(section.floats("Table"), Some([0.80, 0.97, 1.11, 1.24]));
}

#[test]
fn an_unknown_constant_leaves_the_key_out_with_a_note() {
    let script = script_with("a(int) = 1 + UNKNOWN").unwrap();
    assert_eq!((script.int("s", "a"), script.notes()[0].line), (None, 2));
}

#[test]
fn commands_split_into_a_time_a_name_and_arguments() {
    let commands = Commands::parse(COMMANDS.as_bytes()).unwrap();
    let timed: Vec<_> = commands
        .timed()
        .map(|(time, command)| (time, &*command.name, command.arguments.join("|")))
        .collect();
    assert_eq!(
        timed,
        [
            (100.0, "LoadMap", "Country_3|DemoEntry".into()),
            (0.0, "Set", "A|B".into())
        ]
    );
    assert_eq!(commands.number("zerospeed"), Some(20.0));
    assert_eq!(
        (&*commands.music()[0].file, commands.music()[0].style),
        ("Song A.mp3", 1)
    );
}

#[test]
fn a_polyline_is_straight_between_its_points_and_level_beyond() {
    let file = Polyline::new([[0.0, 6.0], [16.0, 3.0], [32.0, 0.0]])
        .to_bytes()
        .unwrap();
    let curve = Curve::load(
        &install_of([("Splines/A.BSPL", file)]),
        "a",
        &mut Warnings::new(),
    )
    .unwrap();
    assert_samples(
        |x| curve.sample(x),
        0.0,
        &[(-5.0, 6.0), (8.0, 4.5), (24.0, 1.5), (40.0, 0.0)],
    );
    assert_eq!(
        Polyline::new([[0.0, 1.0], [0.0, 2.0]])
            .to_bytes()
            .unwrap()
            .len(),
        126
    );
    assert_eq!(Polyline::new([[0.0, 1.0], [0.0, 2.0]]).sample(0.0), 2.0);
}

#[test]
fn a_spline_is_a_cubic_in_x_even_where_its_handles_cross() {
    let curve = Spline::parse(SPLINE.as_bytes()).unwrap();
    assert_eq!(curve.segments.len(), 2);
    let points = [
        (-1.0, 0.0),
        (2.5, 4.375),
        (5.0, 7.5),
        (10.0, 10.0),
        (15.0, 8.25),
        (25.0, 4.0),
    ];
    assert_samples(|x| curve.sample(x), 1e-5, &points);
    let crossed =
        Spline::parse(b"1\n0.514 -0.514\n26.734 8.74\n-2.909 157.276\n69.919 141.381\n0 0")
            .unwrap();
    assert_samples(
        |x| crossed.sample(x),
        0.02,
        &[(10.0, 9.45), (20.0, 31.18), (50.0, 116.68)],
    );
}

#[test]
fn text_gives_the_same_values_however_an_editor_saved_it() {
    for (format, text) in [
        (Format::SliderText, SLIDERS),
        (Format::Script, SCRIPT),
        (Format::Commands, COMMANDS),
        (Format::Spline, SPLINE),
    ] {
        let marked = format!("\u{FEFF}{text}");
        let variants: [(&str, Vec<u8>); 9] = [
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("byte-order mark", marked.clone().into()),
            (
                "UTF-16 LE",
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ),
            (
                "UTF-16 BE",
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ),
            (
                "tabs",
                text.lines()
                    .map(|line| format!("\t{}\n", line.replacen(' ', "\t", 1)))
                    .collect::<String>()
                    .into(),
            ),
            ("trailing spaces", text.replace('\n', "  \n").into()),
            (
                "blank lines",
                format!("\n{}", text.replace('\n', "\n\n")).into(),
            ),
            ("no final newline", text.trim_end().into()),
        ];
        for (change, bytes) in variants {
            assert_eq!(
                format.parse(&bytes),
                format.parse(text.as_bytes()),
                "{format:?}, {change}"
            );
        }
    }
}

#[test]
fn keywords_and_names_take_any_letter_case() {
    for change in [str::to_uppercase, str::to_lowercase] {
        assert_eq!(
            Sliders::parse_text(change(SLIDERS).as_bytes())
                .unwrap()
                .get("posX")
                .unwrap()
                .real(),
            250.0
        );
        assert_eq!(
            Script::parse(change(SCRIPT).as_bytes())
                .unwrap()
                .int("Sample-1", "AI1Races"),
            Some(5)
        );
        assert_eq!(
            Commands::parse(change(COMMANDS).as_bytes())
                .unwrap()
                .music()[0]
                .style,
            1
        );
    }
}

#[test]
fn a_decimal_comma_is_read_as_a_point() {
    assert_eq!(
        script_with("mass(float) = 0,25")
            .unwrap()
            .float("s", "mass"),
        Some(0.25)
    );
    assert_eq!(
        script_with("t(float[2]) = 0,80, 1,5")
            .unwrap()
            .floats("s", "t"),
        Some([0.8, 1.5])
    );
    let sliders = Sliders::parse_text(b"Key \"a\"\nValues 0 10 5\nFValues 0,5 1,5").unwrap();
    assert_eq!(sliders.get("a").unwrap().real(), 1.0);
    assert_eq!(
        Spline::parse(b"1\n0 0,5\n1 1\n2 2\n3 3")
            .unwrap()
            .sample(0.0),
        0.5
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_sliders_read_back_in_both_forms(keys in prop::collection::vec(("[a-zA-Z_.0-9]{1,12}", any::<i32>()), 0..8)) {
        let sliders = Sliders::from_iter(keys);
        prop_assert_eq!(&Sliders::parse_text(&sliders.to_text().unwrap()).unwrap(), &sliders);
        prop_assert_eq!(&Sliders::parse_compiled(&sliders.to_compiled().unwrap()).unwrap(), &sliders);
    }

    #[test]
    fn any_script_reads_back(whole: i32, reals in prop::collection::vec(-1e6..1e6_f32, 1..5), text in r"[a-z\\/ ()]{0,12}") {
        let mut script = Script::default();
        script.section_mut("A-1").set("whole", whole).set("real", reals[0]).set("reals", reals).set("text", text);
        prop_assert_eq!(Script::parse(&script.to_bytes().unwrap()).unwrap(), script);
    }
}
