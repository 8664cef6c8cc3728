use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::{Install, player};
use tempfile::TempDir;

use super::*;
use crate::{store, testing};

const SAMPLE: &str = include_str!("../../../tests/samples/player-1.toml");
const SAMPLE_3: &str = include_str!("../../../tests/samples/player-3.toml");
const SAMPLE_2: &str = include_str!("../../../tests/samples/player-2.toml");
const ROSTER_1: &str = include_str!("../../../tests/samples/roster-1.toml");
const ROSTER_2: &str = include_str!("../../../tests/samples/roster-2.toml");

struct Visit {
    folder: TempDir,
    notices: Notices,
}

impl Visit {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            store::save(&folder.path().join("players").join(name), text.as_bytes()).unwrap();
        }
        Self {
            folder,
            notices: Notices::default(),
        }
    }

    fn open(&mut self) -> Players {
        self.open_on(&testing::content(), Path::new(""))
    }

    fn open_on(&mut self, content: &Content, last_played: &Path) -> Players {
        let saves = Saves::at(self.folder.path());
        Players::open(&saves, content, last_played, &mut self.notices)
    }

    /// Starts the game on an install, and returns each player's name and cash.
    fn play(&mut self, install: &TempDir, last_played: &Path) -> Vec<(String, u32)> {
        let mut content = testing::content();
        content.install = Install::open(install).unwrap();
        let mut players = self.open_on(&content, last_played);
        players.save(&Saver::start());
        let row = |player: &Player| (player.profile.name.clone(), player.profile.cash);
        players.all().map(row).collect()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join("players").join(name)).unwrap()
    }
}

fn install_with(careers: &[(&str, i32)]) -> TempDir {
    let install = tempfile::tempdir().unwrap();
    store::save(&install.path().join("RCCarsDB/stone.sb"), &[]).unwrap();
    write_careers(&install, careers);
    install
}

fn write_careers(install: &TempDir, careers: &[(&str, i32)]) {
    for (number, &(name, cash)) in careers.iter().enumerate() {
        let mut career = player::Player::new(name.as_bytes());
        career.cash = cash;
        let path = install.path().join(format!("Players/{number}.scp"));
        store::save(&path, &career.to_bytes().unwrap()).unwrap();
    }
}

fn rows<const N: usize>(rows: [(&str, u32); N]) -> [(String, u32); N] {
    rows.map(|(name, cash)| (name.to_owned(), cash))
}

#[test]
fn the_files_of_every_version_load_whole() {
    for (player, roster) in [
        (SAMPLE, ROSTER_1),
        (SAMPLE, ROSTER_2),
        (SAMPLE_2, ROSTER_2),
        (SAMPLE_3, ROSTER_2),
    ] {
        let other = SAMPLE.replace("Zoë", "Al");
        let mut visit = Visit::with(&[
            ("1.toml", &other),
            ("7.toml", player),
            ("roster.toml", roster),
        ]);
        let mut players = visit.open();
        let Player {
            profile, portrait, ..
        } = players.current();
        assert_eq!(visit.notices.all(), "");
        assert_eq!([&profile.name, portrait], ["Zoë", "Face3.tga"]);
        assert_eq!((profile.cash, profile.score), (415, 980));
        assert_eq!(profile.choice.car, CarModel::Buggy);
        assert_eq!(profile.chosen_car().unwrap().paint, 2);
        let race = profile.record(&TrackSlot::FIRST.into(), RecordKind::Race(5));
        assert_eq!(race.unwrap().value, 301.25);

        players.current_mut().profile.cash = 7;
        players.save(&Saver::start());
        assert_eq!(
            visit.read("7.toml"),
            player
                .replace("cash = 415", "cash = 7")
                .replace("version = 1", "version = 3")
                .replace("version = 2", "version = 3")
        );
    }
}

#[test]
fn the_records_of_a_track_that_is_not_installed_are_kept() {
    let players = Visit::with(&[("1.toml", SAMPLE_2)]).open();
    let profile = &players.current().profile;
    let attic = TrackId::new("Strych łódź").unwrap();
    assert_eq!(profile.choice.track, attic);
    let course = records_id(&attic, 0x579d_913c_0fbd_db32);
    assert_eq!(
        profile.record(&course, RecordKind::Lap).unwrap().value,
        31.5
    );
}

#[test]
fn the_choice_paint_and_records_of_a_car_that_is_not_installed_are_kept() {
    let players = Visit::with(&[("1.toml", SAMPLE_2)]).open();
    let profile = &players.current().profile;
    let van = rccars_formats::catalog::CarName::new("My Van").unwrap();
    assert_eq!(
        (profile.choice.added_car, profile.added_paints[&van]),
        (Some(van), 1)
    );
    let lap = |car| {
        profile
            .record_in(car, &TrackSlot::FIRST.into(), RecordKind::Lap)
            .unwrap()
            .value
    };
    let records = records_name(&CarInfo::new(van));
    assert_eq!(records.as_str(), "my van@44b583f0");
    assert_eq!([Some(records), None].map(lap), [40.25, 58.117]);
}

#[test]
fn a_typo_or_an_unknown_car_costs_only_that_entry_which_stays_in_the_file() {
    let moon = "\n[cars.moon]\npaint = 1\n";
    let text = SAMPLE
        .replace("cash = 415", "cash = 12,500")
        .replace("58117", "58.117")
        + moon;
    let mut visit = Visit::with(&[("1.toml", &text)]);
    let mut players = visit.open();
    let told = visit.notices.all();
    let lines: Vec<_> = told
        .lines()
        .map(|line| {
            line.split([',', ':'])
                .rfind(|part| part.starts_with(" line"))
        })
        .collect();
    assert_eq!(lines, [" line 4", " line 26", " line 48"].map(Some));

    let mut expected = Visit::with(&[("1.toml", SAMPLE)]).open().current().clone();
    expected.profile.cash = 0;
    let records = expected
        .profile
        .tracks
        .get_mut(&TrackSlot::FIRST.into())
        .unwrap();
    records.best.remove(&RecordKind::Lap);
    assert_eq!(*players.current(), expected);

    for cash in [50, 60] {
        players.current_mut().profile.cash = cash;
        players.save(&Saver::start());
        players = visit.open();
        assert_eq!(players.current().profile.cash, cash);
    }
    for kept in ["cash = 12,500", "thousandths = 58.117", moon] {
        assert!(visit.read("1.toml").contains(kept), "{kept}");
    }
}

#[test]
fn new_and_removed_tables_reach_an_existing_file() {
    let mut visit = Visit::with(&[("1.toml", SAMPLE)]);
    let mut players = visit.open();
    let profile = &mut players.current_mut().profile;
    let lap = *profile
        .record(&TrackSlot::FIRST.into(), RecordKind::Lap)
        .unwrap();
    profile.cars.remove(&CarModel::Overkill);
    for track in TrackSlot::ALL {
        profile.offer_record(&track.into(), RecordKind::Race(3), lap);
    }
    players.save(&Saver::start());
    assert_eq!(visit.open().current(), players.current());
    assert_eq!(visit.notices.all(), "");
}

#[test]
fn junk_and_newer_players_survive_a_new_one_being_saved() {
    let newer = SAMPLE.replace("version = 1", "version = 9");
    let mut visit = Visit::with(&[("1.toml", "junk"), ("2.toml", &newer)]);
    visit.open().save(&Saver::start());
    assert_eq!(
        [visit.read("1.toml"), visit.read("2.toml")],
        ["junk", &newer]
    );
    assert!(visit.read("3.toml").contains("name = \"Player\""));
    assert!(visit.notices.all().contains("1.toml holds no player"));
    assert_eq!(visit.notices.all().lines().count(), 3);
}

#[test]
fn a_name_is_never_a_path() {
    let mut visit = Visit::with(&[]);
    let mut players = visit.open();
    players.add(Profile::new("../../\"x\n"), &mut visit.notices);
    players.save(&Saver::start());
    assert_eq!(fs::read_dir(visit.folder.path()).unwrap().count(), 1);
    assert_eq!(visit.open().current(), players.current());
}

#[test]
fn the_roster_waits_for_a_player_who_could_not_be_saved() {
    let mut visit = Visit::with(&[]);
    let mut players = visit.open();
    fs::create_dir_all(visit.folder.path().join("players/1.toml")).unwrap();
    players.save(&Saver::start());
    assert!(!visit.folder.path().join("players/roster.toml").exists());
}

#[test]
fn a_career_of_the_original_is_carried_over_once_though_it_is_played_on_or_moved() {
    let mut visit = Visit::with(&[]);
    let install = install_with(&[("Ann", 1), ("Bo", 2)]);
    assert_eq!(
        visit.play(&install, Path::new("")),
        rows([("Ann", 1), ("Bo", 2)])
    );
    visit.open().remove(&Saver::start());

    write_careers(&install, &[("Ann", 3), ("Bo", 4)]);
    assert_eq!(visit.play(&install, install.path()), rows([("Bo", 2)]));
    let moved = install_with(&[("Ann", 3), ("Bo", 4)]);
    assert_eq!(visit.play(&moved, install.path()), rows([("Bo", 2)]));

    fs::write(
        visit.folder.path().join("players/roster.toml"),
        "version = 9",
    )
    .unwrap();
    assert_eq!(visit.play(&moved, moved.path()), rows([("Bo", 2)]));
}

#[test]
fn careers_of_one_name_are_all_carried_over() {
    let mut visit = Visit::with(&[]);
    let first = install_with(&[("Ann", 1), ("Ann", 2)]);
    visit.play(&first, Path::new(""));
    assert_eq!(
        visit.play(&install_with(&[("Ann", 3)]), first.path()),
        rows([("Ann", 1), ("Ann+", 2), ("Ann++", 3)])
    );
}

#[test]
fn a_name_in_a_version_1_roster_stands_for_the_career_of_the_install_last_played() {
    let [last, other] = [1, 2].map(|cash| install_with(&[("Ann", cash)]));
    let mut visit = Visit::with(&[("1.toml", SAMPLE), ("roster.toml", ROSTER_1)]);
    let expected = rows([("Zoë", 415), ("Ann", 2)]);
    assert_eq!(visit.play(&other, last.path()), expected);
    assert_eq!(visit.play(&last, other.path()), expected);

    let mut visit = Visit::with(&[("1.toml", SAMPLE), ("roster.toml", ROSTER_1)]);
    assert_eq!(visit.play(&last, Path::new("")), rows([("Zoë", 415)]));
}

#[test]
fn medals_and_splits_are_kept_apart_by_car_and_mirror() {
    use rccars_sim::Medal;
    let players = Visit::with(&[("1.toml", SAMPLE_3)]).open();
    let track = TrackSlot::FIRST.into();
    let van = rccars_formats::catalog::CarName::new("My Van").unwrap();
    let best = |course: &TrackId, car| {
        let best = players.current().bests.of(course, car);
        (best.medal, best.splits.unwrap().lap_time())
    };
    assert_eq!(
        best(&track, CarModel::Buggy.into()),
        (Some(Medal::Silver), 58.125)
    );
    assert_eq!(best(&track, van.into()), (Some(Medal::Gold), 52.0));
    let mirror = store::mirrored_id(&track);
    assert_eq!(best(&mirror, CarModel::Buggy.into()), (None, 61.0));
    // A mod that changes the track changes its mirror image too.
    assert!(!is_shared(&mirror, &[TrackId::new("*").unwrap()]));
    assert!(is_shared(&mirror, &[track]));
    store::mirrored_id(&records_id(&TrackId::new(&"x".repeat(200)).unwrap(), 0));
}
