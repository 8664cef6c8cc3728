//! `fx`.

use crate::rcinfo;

#[test]
fn fx_finds_dust_on_sand_and_spray_wake_and_foam_in_water() {
    let run = rcinfo("demo", &["fx", "--json"]);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let shown = |terrain: &str| {
        let run = report["runs"]
            .as_array()
            .unwrap()
            .iter()
            .find(|run| run["terrain"] == terrain)
            .unwrap();
        let effects = ["dust", "spray", "exhaust", "marks", "wake", "foam", "dirt"].into_iter();
        effects
            .filter(|effect| run[effect].as_f64().unwrap() > 0.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(shown("default"), ["exhaust"]);
    assert_eq!(shown("sand"), ["dust", "exhaust", "marks", "dirt"]);
    assert_eq!(shown("water"), ["spray", "exhaust", "wake", "foam"]);
}

#[test]
fn fx_exits_with_4_when_a_mod_switches_the_spray_off() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("Splines")).unwrap();
    std::fs::write(folder.path().join("Splines/wspr_int.bspl"), "not a curve").unwrap();
    let run = rcinfo("demo", &["fx", "--mod", folder.path().to_str().unwrap()]);
    assert_eq!(run.status, 4, "{run:?}");
    assert!(run.stdout.contains("shows no spray"), "{run:?}");
    assert!(run.stderr.contains("wspr_int.bspl"), "{run:?}");
}
