use rccars_sim::Difficulty;

use super::*;

const EXAMPLE: &str = include_str!("../../example.toml");

fn track(name: &str) -> TrackId {
    TrackId::new(name).unwrap()
}

fn plan(text: &str, flags: &Hosting) -> anyhow::Result<Plan> {
    Config::parse(text.as_bytes())?.plan(flags, &["beach_1", "beach_2", "attic"].map(track))
}

fn rotation(plan: &Plan) -> Vec<(&str, u32)> {
    let races = plan.schedule.rotation.iter();
    races.map(|race| (race.track.name(), race.laps)).collect()
}

#[test]
fn the_example_holds_the_defaults_however_it_is_saved() {
    let windows = EXAMPLE.replace('\n', "\r\n");
    let units = format!("\u{FEFF}{windows}");
    let utf16: Vec<_> = units.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [EXAMPLE.as_bytes(), units.as_bytes(), &utf16] {
        assert_eq!(Config::parse(bytes).unwrap(), Config::default());
    }
    let plan = plan(EXAMPLE, &Hosting::default()).unwrap();
    assert_eq!(
        rotation(&plan),
        [("beach_1", 3), ("beach_2", 3), ("attic", 3)]
    );
    assert_eq!(plan.settings, Settings::new("rcserver", track("beach_1")));
    assert_eq!(
        plan.reach,
        Reach::Internet {
            relays: default_relays()
        }
    );
}

#[test]
fn the_examples_lines_work_once_they_are_uncommented() {
    let text = EXAMPLE
        .replace("\n# ", "\n## ")
        .replace("\n#b", "\nb")
        .replace("\n#r", "\nr");
    let plan = plan(&text, &Hosting::default()).unwrap();
    assert_eq!(rotation(&plan), [("beach_1", 3), ("beach_2", 5)]);
    assert_eq!(plan.bind, "0.0.0.0:4433".parse().ok());
    let relays = vec!["https://relay.example.org".into()];
    assert_eq!(plan.reach, Reach::Internet { relays });
}

#[test]
fn every_key_reaches_the_room_and_flags_override_them() {
    // This committed sample must keep its meaning in every later version.
    let text = include_str!("../../samples/settings-1.toml");
    let room = plan(text, &Hosting::default()).unwrap();
    assert_eq!(rotation(&room), [("attic", 2), ("beach_1", 7)]);
    assert_eq!(room.reach, Reach::Lan { is_listed: false });
    assert_eq!(room.bind, "0.0.0.0:9".parse().ok());
    let mut settings = Settings::new("Żółw", track("attic"));
    settings.laps = 2;
    settings.opponents = Some(Difficulty::Hard);
    settings.limits.retail = [None, Some(1), Some(3)];
    settings.limits.added = Some(0);
    settings.max_players = 5;
    settings.series = 4;
    settings.finish_wait = 20;
    assert_eq!(room.settings, settings);
    assert_eq!(room.schedule.min_players, 2);
    assert_eq!(room.schedule.ready_wait.as_secs(), 9);
    assert!(!room.schedule.has_track_votes);
    assert!(room.schedule.has_kick_votes);
    let on_the_internet = plan(
        &text.replace("lan = true", "lan = false"),
        &Hosting::default(),
    )
    .unwrap();
    let relays = vec!["https://relay.example".into()];
    assert_eq!(on_the_internet.reach, Reach::Internet { relays });

    let flags = Hosting {
        tracks: vec!["beach_2".into()],
        laps: Some(1),
        min_players: Some(3),
        ..Hosting::default()
    };
    let room = plan(text, &flags).unwrap();
    assert_eq!(rotation(&room), [("beach_2", 1)]);
    assert_eq!(room.schedule.min_players, 3);
}

#[test]
fn a_mistake_is_named_with_its_line_and_what_is_expected() {
    for (text, expected) in [
        (
            "\nlap = 3",
            "line 2, `lap = 3`: unknown field `lap`, expected one of `name`",
        ),
        (
            "laps = 0",
            "line 1, `laps = 0`: expected a whole number from 1 to",
        ),
        ("max_players = '4'", "expected a whole number from 1 to 8"),
        (
            "[limits]\ncar2 = 4",
            "line 2, `car2 = 4`: expected a whole number from 0 to 3, or false",
        ),
        ("opponents = 'many'", r#"expected "none", "easy""#),
        (
            "relays = ['relay.example']",
            "is not the address of a relay",
        ),
        (
            "rotation = [{ track = 'attic', lap = 1 }]",
            "unknown field `lap`",
        ),
        ("rotation = [1]", "expected a track's name"),
        (
            "rotation = ['moon']",
            "no track `moon`. The tracks are beach_1, beach_2, attic",
        ),
        ("min_players = 4\nmax_players = 3", "wait for 4 players"),
        (
            "limits = { car1 = false, car2 = false, car3 = false, added = false }",
            "bars every car",
        ),
    ] {
        let error = plan(text, &Hosting::default()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
