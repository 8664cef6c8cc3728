use std::fs;

use rccars_demo::Generation;
use rccars_formats::scene::{Node, Scene};
use rccars_physics::Upgrades;
use rccars_sim::career::{Date, Record, RecordKind};
use tempfile::TempDir;

use super::*;
use crate::state::State;
use crate::store;
use crate::testing::{content, folder_with, grip_mod, modded, scene_mod, state_with};

const PLAYER_1: &[u8] = include_bytes!("../../../tests/samples/player-1.toml");

/// The first two tracks, whose lap records the tests follow.
fn tracks() -> [TrackId; 2] {
    [0, 1].map(|index| content().tracks[index].id.clone())
}

/// Starts the game, wins 1000 and sets this lap time on both tracks.
fn play(content: Content, user: &TempDir, seconds: f32) {
    let mut state = state_with(content, user);
    let lap = Record::new(
        seconds,
        Default::default(),
        Upgrades::default(),
        Date::default(),
    );
    for track in tracks() {
        state
            .profile_mut()
            .offer_record(&track, RecordKind::Lap, lap);
    }
    state.profile_mut().score += 1000;
    state.save();
}

/// The score and the two lap records that a start finds.
fn found(content: Content, user: &TempDir) -> (u32, [Option<f32>; 2]) {
    let state = state_with(content, user);
    let lap = |track| Some(state.profile().record(&track, RecordKind::Lap)?.value);
    (state.profile().score, tracks().map(lap))
}

fn move_start(scene: &mut Scene) {
    scene.root.walk_mut(&mut |node| {
        if node.is_named("Player") {
            node.transform.position[0] += 0.1;
        }
    });
}

fn add_ornament(scene: &mut Scene) {
    scene.root.children.push(Node::folder("ornament"));
}

/// The rule files of the tests' install in a folder, with only the first two tracks.
fn unpacked() -> TempDir {
    let Content {
        install, tracks, ..
    } = content();
    let folder = tempfile::tempdir().unwrap();
    for path in survey::rule_files(&install) {
        if !tracks[2..]
            .iter()
            .any(|track| track.id.name().eq_ignore_ascii_case(path.stem()))
        {
            store::save(
                &path.below(folder.path()),
                &install.read(path.as_str()).unwrap(),
            )
            .unwrap();
        }
    }
    folder
}

fn open(install: &TempDir) -> Content {
    Content::with_mods(
        Install::open(install).unwrap(),
        &[],
        Generation::default(),
        None,
    )
    .unwrap()
}

/// Copies a mod's files into an install.
fn patch(install: &TempDir, patch: &TempDir) {
    let files = modded(&[patch]).rule_mods();
    for path in files.files() {
        store::save(
            &path.below(install.path()),
            &files.read(path.as_str()).unwrap(),
        )
        .unwrap();
    }
}

#[test]
fn a_mod_that_changes_a_car_starts_from_the_plain_career_and_keeps_its_results_apart() {
    let user = tempfile::tempdir().unwrap();
    let [grippy, other] = [10, 9].map(grip_mod);
    play(content(), &user, 50.0);
    assert_eq!(found(modded(&[&grippy]), &user), (1000, [None; 2]));

    play(modded(&[&grippy]), &user, 40.0);
    assert_eq!(found(content(), &user), (1000, [Some(50.0); 2]));
    assert_eq!(found(modded(&[&other]), &user), (1000, [None; 2]));
    // The same rules are recognised in another folder, and under a mod that changes only looks.
    let mods = [&grip_mod(10), &scene_mod(add_ornament)];
    assert_eq!(found(modded(&mods), &user), (2000, [Some(40.0); 2]));
}

#[test]
fn a_mod_that_changes_looks_sound_or_spelling_shares_the_plain_game() {
    let user = tempfile::tempdir().unwrap();
    let sliders = content().install.read("Settings/tires1.ini").unwrap();
    let respelt = [b"// My notes\r\n", &sliders[..]].concat();
    let art = folder_with(&[
        ("Textures.1/sand.csi", b"new"),
        ("Sound/cp.wav", b"new"),
        ("Settings/fog_beach_1.ini", b"Key \"Start\"\nValues 0 9 1\n"),
        (
            "Settings/peop_sole.ini",
            b"Key \"TimeDelay\"\nValues 0 99 5\n",
        ),
        ("Settings/tires1.ini", &respelt),
    ]);
    let ornament = scene_mod(add_ornament);
    play(modded(&[&art, &ornament]), &user, 40.0);
    assert_eq!(found(content(), &user), (1000, [Some(40.0); 2]));

    let scene = fs::read(ornament.path().join(tracks()[0].scene_path())).unwrap();
    let fingerprint = xxhash_rust::xxh3::xxh3_64(&scene);
    assert!(
        state_with(content(), &user)
            .saves
            .scenes
            .contains(&fingerprint)
    );
}

#[test]
fn a_mod_of_one_track_shares_the_times_of_the_others_but_no_prize() {
    let user = tempfile::tempdir().unwrap();
    let moved = scene_mod(move_start);
    play(content(), &user, 50.0);
    assert_eq!(found(modded(&[&moved]), &user), (1000, [None, Some(50.0)]));
    play(modded(&[&moved]), &user, 40.0);
    assert_eq!(found(content(), &user), (1000, [Some(50.0), Some(40.0)]));

    let saves = state_with(modded(&[&moved]), &user).saves;
    assert_eq!(
        tracks().map(|track| saves.of_track(&track).is_modded),
        [true, false]
    );
}

#[test]
fn the_times_on_an_added_track_are_shared_unless_a_mod_changes_the_cars() {
    let user = tempfile::tempdir().unwrap();
    let attic = TrackId::new("attic").unwrap();
    let course = store::records_id(&attic, 7);
    let best_after = |mods: &[&TempDir], seconds| {
        let folders: Vec<_> = mods.iter().map(|folder| folder.path().to_owned()).collect();
        let content = Content::with_mods(
            rccars_demo::proving_ground(),
            &folders,
            Generation::default(),
            None,
        );
        let mut state = state_with(content.unwrap(), &user);
        let lap = Record::new(
            seconds,
            Default::default(),
            Upgrades::default(),
            Date::default(),
        );
        state
            .profile_mut()
            .offer_record(&course, RecordKind::Lap, lap);
        state.save();
        (
            state
                .profile()
                .record(&course, RecordKind::Lap)
                .unwrap()
                .value,
            state.saves.of_track(&attic).is_modded,
        )
    };
    let mut scene = rccars_demo::proving_ground()
        .parse("RCCarsDB/beach_1.sb", Scene::parse)
        .unwrap();
    move_start(&mut scene);
    let moved = folder_with(&[("RCCarsDB/beach_1.sb", &scene.to_bytes())]);
    assert_eq!(best_after(&[], 50.0), (50.0, false));
    assert_eq!(best_after(&[&moved], 60.0), (50.0, false));
    assert_eq!(best_after(&[&moved], 45.0), (45.0, false));
    assert_eq!(best_after(&[&moved, &grip_mod(10)], 55.0), (55.0, true));
    assert_eq!(best_after(&[&grip_mod(10)], 20.0), (20.0, true));
    assert_eq!(best_after(&[], 70.0), (45.0, false));
}

#[test]
fn a_mod_of_the_prizes_has_its_own_career() {
    let user = tempfile::tempdir().unwrap();
    let free = folder_with(&[("Scripts/championship.ini", &crate::testing::no_prizes())]);
    play(modded(&[&free]), &user, 40.0);
    assert_eq!(found(content(), &user), (0, [Some(40.0); 2]));
}

#[test]
fn installs_share_their_results_only_if_they_race_alike() {
    let user = tempfile::tempdir().unwrap();
    let [first, repainted, tuned] = [(); 3].map(|()| unpacked());
    patch(&repainted, &scene_mod(add_ornament));
    patch(&tuned, &grip_mod(10));
    play(open(&first), &user, 50.0);
    play(open(&tuned), &user, 40.0);
    assert_eq!(found(open(&repainted), &user), (1000, [Some(50.0); 2]));
    assert_eq!(found(open(&tuned), &user), (2000, [Some(40.0); 2]));
}

#[test]
fn an_install_that_is_patched_in_place_keeps_its_careers_and_finds_its_records_again() {
    let user = tempfile::tempdir().unwrap();
    let install = unpacked();
    patch(&install, &grip_mod(9));
    play(open(&install), &user, 50.0);
    patch(&install, &grip_mod(10));
    play(open(&install), &user, 40.0);
    assert_eq!(found(open(&install), &user), (2000, [Some(40.0); 2]));
    patch(&install, &grip_mod(9));
    assert_eq!(found(open(&install), &user), (1000, [Some(50.0); 2]));
}

#[test]
fn an_engine_with_other_stamps_and_digests_finds_the_same_saves() {
    let user = tempfile::tempdir().unwrap();
    let grippy = grip_mod(10);
    play(modded(&[&grippy]), &user, 40.0);
    let folder = state_with(modded(&[&grippy]), &user).saves.folder;
    let mut rule_set = RuleSet::open(folder.clone(), &mut Notices::default());
    let contents = hexadecimal(survey::contents(&modded(&[&grippy]).rule_mods()).unwrap());
    rule_set.rules.hashes.retain(|hash| *hash == contents);
    rule_set.save();
    fs::rename(&folder, folder.with_file_name("an earlier digest")).unwrap();
    assert_eq!(found(modded(&[&grippy]), &user), (1000, [Some(40.0); 2]));
}

#[test]
fn saves_from_before_there_were_rules_files_stay_with_the_install_last_played() {
    let [last, tuned] = [(); 2].map(|()| unpacked());
    patch(&tuned, &grip_mod(10));
    let options = format!("version = 1\ngame_folder = '{}'", last.path().display());
    let user = folder_with(&[
        ("options.toml", options.as_bytes()),
        ("retail/players/1.toml", PLAYER_1),
    ]);
    let records = |state: State| {
        assert_eq!(state.profile().name, "Zoë");
        state
            .profile()
            .tracks
            .values()
            .map(|track| track.best.len())
            .sum::<usize>()
    };
    assert_eq!(records(state_with(open(&tuned), &user)), 0);
    assert!(records(state_with(open(&last), &user)) > 0);
}

#[test]
fn a_patch_of_one_track_leaves_the_records_of_the_others() {
    let user = tempfile::tempdir().unwrap();
    let [install, untouched] = [(); 2].map(|()| unpacked());
    play(open(&install), &user, 50.0);
    patch(&install, &scene_mod(move_start));
    assert_eq!(found(open(&install), &user), (1000, [None, Some(50.0)]));
    play(open(&install), &user, 40.0);
    assert_eq!(
        found(open(&untouched), &user),
        (1000, [Some(50.0), Some(40.0)])
    );
}

#[test]
fn a_file_that_cannot_be_read_for_a_while_misfiles_nothing() {
    let user = tempfile::tempdir().unwrap();
    let install = unpacked();
    play(open(&install), &user, 50.0);
    let listed = open(&install);
    let scene = install.path().join(tracks()[1].scene_path());
    let aside = install.path().join("aside");
    fs::rename(&scene, &aside).unwrap();
    assert_eq!(found(listed, &user), (1000, [Some(50.0); 2]));
    fs::rename(aside, scene).unwrap();
    assert_eq!(found(open(&install), &user), (1000, [Some(50.0); 2]));
}

#[test]
fn the_replay_of_a_direct_race_with_a_mod_is_not_the_plain_games() {
    let user = tempfile::tempdir().unwrap();
    let plain = state_with(content(), &user).saves;
    let replay = |mods| {
        plain
            .clone()
            .with_unsurveyed_mods(&modded(mods))
            .last_replay()
    };
    let grippy = grip_mod(10);
    assert_eq!(replay(&[]), plain.folder.join("last.rcreplay"));
    assert_eq!(replay(&[&grippy]), plain.folder.join("mods/last.rcreplay"));
}

#[test]
fn a_ghost_that_was_driven_on_a_modded_scene_follows_it_into_its_own_folder() {
    let user = tempfile::tempdir().unwrap();
    let moved = scene_mod(move_start);
    let scene = fs::read(moved.path().join(tracks()[0].scene_path())).unwrap();
    let name = format!(
        "ghosts/a-Car1-{:016x}.rcghost",
        xxhash_rust::xxh3::xxh3_64(&scene)
    );
    let plain = state_with(content(), &user).saves.folder;
    store::save(&plain.join(&name), b"lap").unwrap();
    let own = state_with(modded(&[&moved]), &user).saves.folder;
    assert_ne!(own, plain);
    assert_eq!(fs::read(own.join(name)).unwrap(), b"lap");
}

#[test]
fn a_version_1_rules_file_loads_whole() {
    let sample = include_bytes!("../../../tests/samples/rules-1.toml");
    let folder = folder_with(&[("rules.toml", sample)]);
    let rule_sets = [RuleSet::open(folder.path().into(), &mut Notices::default())];
    assert_eq!(position(&rule_sets, &[1, 0xe4a1_7b60_c93d_528f]), Some(0));
    assert_eq!(rule_sets[0].saves().scenes[1], 0x3fe7_fea1_1cc1_f5be);
    assert_eq!(rule_sets[0].saves().shared_tracks[0].name(), "country_2");
}
