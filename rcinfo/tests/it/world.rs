//! `objects`, `traffic` and `shots`.

use serde_json::Value;

use crate::rcinfo;

fn report(arguments: &[&str]) -> Value {
    let run = rcinfo("demo", &[arguments, &["--json"]].concat());
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (run.status, &report["warnings"]),
        (0, &Value::Array(Vec::new())),
        "{run:?}"
    );
    report
}

fn list<'a>(report: &'a Value, key: &str) -> &'a [Value] {
    report[key].as_array().unwrap()
}

#[test]
fn objects_lists_every_kind_among_the_four_tracks() {
    let reports =
        ["beach_1", "beach_2", "beach_4", "country_2"].map(|track| report(&["objects", track]));
    let objects = || reports.iter().flat_map(|report| list(report, "objects"));
    for kind in [
        "prop", "person", "guard", "seagull", "crab", "spider", "dog", "vulture", "road car",
    ] {
        assert!(objects().any(|object| object["kind"] == kind), "{kind}");
    }
    for shape in [
        "sphere", "cylinder", "cone", "bottle", "bucket", "shell", "kettle", "balloon",
    ] {
        assert!(
            objects().any(|object| object["prop"]["shape"] == shape),
            "{shape}"
        );
    }
}

#[test]
fn objects_exits_with_3_when_a_mod_breaks_the_models() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("RCCarsDB")).unwrap();
    std::fs::write(folder.path().join("RCCarsDB/stone.sb"), "not a scene").unwrap();
    let run = rcinfo(
        "demo",
        &[
            "objects",
            "beach_1",
            "--mod",
            folder.path().to_str().unwrap(),
        ],
    );
    assert_eq!(run.status, 3, "{run:?}");
    assert!(run.stdout.contains("Props 0,"), "{run:?}");
    assert!(run.stderr.contains("stone.sb"), "{run:?}");
}

#[test]
fn traffic_runs_on_the_road_lights_up_in_tunnels_and_pushes_a_parked_car() {
    let traffic = report(&["traffic", "beach_2", "30"]);
    assert!(list(&traffic, "departures").len() >= 4);
    assert!(!list(&traffic, "headlights").is_empty());
    let heights = list(&traffic["watched"][0], "lowest_point_over_road");
    assert!(
        heights
            .iter()
            .all(|height| height.as_f64().unwrap().abs() < 0.15),
        "{heights:?}"
    );
    assert_eq!(traffic["push"]["pushed"], true);
    assert_eq!(report(&["traffic", "beach_1"])["vehicles"], 0);
}

#[test]
fn shots_draws_fire_from_every_gun_and_a_hit_leads_to_a_reset() {
    let shots = report(&["shots", "beach_4", "1", "60"]);
    let shooters = list(&shots, "shooters");
    assert!(shooters.len() >= 2, "{shots:#}");
    for shooter in shooters {
        assert_ne!(shooter["bursts"], 0, "{shooter:#}");
        assert_ne!(shooter["resets"], 0, "{shooter:#}");
    }
    assert!(list(&report(&["shots", "beach_1"]), "shooters").is_empty());
    assert_eq!(rcinfo("demo", &["shots", "beach_4", "1", "nan"]).status, 1);
}

#[test]
fn shots_measures_from_where_the_car_is_held_even_outside_the_track() {
    // The armoured car drives out of the track's box, where the race puts the car back in each tick.
    let shots = report(&["shots", "beach_4", "3", "20"]);
    let events = list(list(&shots, "shooters").last().unwrap(), "events");
    assert!(
        events
            .iter()
            .any(|event| event[1]["reset"]["cause"] == "out of the world")
    );
    for range in events
        .iter()
        .filter_map(|event| event[1]["burst"]["range"].as_f64())
    {
        assert!(range < 25.0, "{events:?}");
    }
}
