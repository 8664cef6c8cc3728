//! Installing mods, choosing among them, and editing one while the game runs.

use std::fs;

use rccars_formats::catalog::TrackId;
use winit::keyboard::KeyCode::{ArrowLeft, ArrowRight};

use super::*;
use crate::session::Freshness;
use crate::store::save;

/// A track as Blender exports it: a square of ground, with eight checkpoints in a ring.
#[derive(Clone, Copy)]
struct Yard {
    /// Of the ground, in metres.
    height: f32,
    /// Of the checkpoints from the middle.
    reach: f32,
    red: f32,
}

const YARD: Yard = Yard {
    height: 0.0,
    reach: 16.0,
    red: 0.5,
};
/// Its checkpoints lie beyond its ground.
const BROKEN: Yard = Yard {
    reach: 60.0,
    ..YARD
};

impl Yard {
    fn glb(self) -> Vec<u8> {
        let Self { height, reach, red } = self;
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0_f32]];
        let points = [0, 1, 2, 0, 2, 3]
            .map(|index| [corners[index][0] * 24.0, height, corners[index][1] * 24.0]);
        let buffer: Vec<u8> = points
            .as_flattened()
            .iter()
            .flat_map(|part| part.to_le_bytes())
            .collect();
        let markers = (1..=8_u8).map(|number| {
            let (x, z) = (f32::from(number) * std::f32::consts::FRAC_PI_4).sin_cos();
            format!(
                r#",{{"name":"cp_{number}","translation":[{},{height},{}]}}"#,
                x * reach,
                z * reach
            )
        });
        let mut json = format!(
            r#"{{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0,1,2,3,4,5,6,7,8]}}],
            "nodes":[{{"name":"Ground","mesh":0}}{}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"material":0}}]}}],
            "materials":[{{"name":"Asphalt","pbrMetallicRoughness":{{"baseColorFactor":[{red},0.5,0.5,1]}}}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"count":6,"type":"VEC3",
                "min":[-24,{height},-24],"max":[24,{height},24]}}],
            "bufferViews":[{{"buffer":0,"byteLength":72}}],"buffers":[{{"byteLength":72}}]}}"#,
            String::from_iter(markers)
        );
        json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        let header = [
            *b"glTF",
            size(2),
            size(28 + json.len() + buffer.len()),
            size(json.len()),
            *b"JSON",
        ];
        [
            header.as_flattened(),
            json.as_bytes(),
            &size(buffer.len()),
            b"BIN\0",
            &buffer,
        ]
        .concat()
    }

    fn save(self, path: &Path) {
        save(path, &self.glb()).unwrap();
    }
}

impl Play {
    /// Makes a `change` to a mod, and waits until the content has it.
    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.game.state.content.revision;
        change(self);
        self.idle_until(|game| game.state.content.revision != before);
    }

    fn idle_until_session_is(&mut self, freshness: Freshness) {
        self.idle_until(|game| {
            game.mode
                .session()
                .is_some_and(|session| session.freshness == freshness)
        });
    }

    /// The best lap that the menus show for the chosen track, once that has been looked at.
    fn shown_lap(&mut self) -> Option<f32> {
        self.idle_until(|game| game.state.records_id(&game.state.track().id).is_some());
        let state = &self.game.state;
        let id = state.records_id(&state.track().id)?;
        Some(state.profile().record(&id, RecordKind::Lap)?.value)
    }

    fn has_track(&self, name: &str) -> bool {
        self.game
            .state
            .content
            .track(&TrackId::new(name).unwrap())
            .is_some()
    }

    fn open_mods(&mut self) {
        self.game.main_menu = Menu::new(Screen::Main, &self.game.state);
        self.tap(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp, Enter]);
        assert_eq!(*self.game.main_menu.screen(), Screen::Mods);
    }
}

/// The game, racing on `yard.glb` that was dropped from the returned folder, with its full light.
fn race_on_dropped_yard() -> (Play, TempDir) {
    let work = testing::folder_with(&[
        ("yard.glb", &YARD.glb()),
        ("yard.toml", b"laps = 2\nmusic = 'tune'"),
    ]);
    let mut play = Play::start("");
    play.game
        .handle(&Input::Dropped(work.path().join("yard.glb")));
    play.idle_until_session_is(Freshness::Current);
    (play, work)
}

#[test]
fn a_dropped_track_is_raced_at_once_and_its_records_go_with_its_course() {
    let (mut play, work) = race_on_dropped_yard();
    let setup = play.race().setup();
    assert_eq!((setup.track.as_str(), setup.laps), ("yard", 2));
    assert_eq!(play.game.sound.piece(), Some("tune"));
    assert!(play.race().cars().len() > 1);
    play.drive_until(|race| race.cars()[0].course().laps_done() == 1);
    let lap = play.race().cars()[0].course().best_lap();
    play.game.leave_race();
    assert_eq!(play.shown_lap(), lap);

    let file = work.path().join("yard.glb");
    play.edit(|_| {
        Yard {
            reach: 17.0,
            ..YARD
        }
        .save(&file)
    });
    assert_eq!(play.shown_lap(), None);
    play.edit(|_| Yard { red: 1.0, ..YARD }.save(&file));
    assert_eq!(play.shown_lap(), lap);

    drop(work);
    let mut play = play.start_again(testing::content(), "");
    assert!(!play.game.state.saves.is_modded);
    assert_eq!(play.game.state.track().laps, Some(2));
    assert!((play.shown_lap().unwrap() - lap.unwrap()).abs() < 0.001);
}

#[test]
fn a_save_rebuilds_the_track_under_the_car_and_a_bad_one_keeps_the_old_track() {
    let (mut play, work) = race_on_dropped_yard();
    let file = work.path().join("yard.glb");
    play.drive_until(|race| race.clock() > 2.0);
    let before = Ending::of(play.race());
    let place = play.race().cars()[0].car().origin();

    play.game.handle(&key_down(KeyCode::KeyC));
    play.edit(|_| Yard { red: 1.0, ..YARD }.save(&file));
    play.idle_until_session_is(Freshness::Draft);
    play.idle_until_session_is(Freshness::Current);
    play.game.read_controls();
    assert_eq!(
        play.game.state.options.cameras.views[0],
        crate::store::View::Far,
        "a camera key that is held through a rebuild counts once"
    );
    assert_eq!(
        Ending::of(play.race()),
        before,
        "a repaint leaves the race alone"
    );
    assert!(play.game.career_car().is_some());

    play.edit(|_| BROKEN.save(&file));
    play.idle_until(|game| game.reloading.fault.is_some());
    play.game.update(Duration::ZERO);
    assert!(play.game.reloading.fault.as_ref().unwrap().contains("cp_1"));
    assert_eq!(Ending::of(play.race()), before);

    play.edit(|_| {
        Yard {
            height: 0.5,
            ..YARD
        }
        .save(&file)
    });
    for freshness in [Freshness::Draft, Freshness::Current] {
        play.idle_until_session_is(freshness);
        let shift = play.race().cars()[0].car().origin() - place;
        assert!(shift.xz().norm() < 0.05, "{shift}");
        assert!((shift.y - 0.5).abs() < 0.15, "{shift}");
        assert!(play.race().cars().len() > 1);
        assert_eq!(play.game.reloading.fault, None);
    }

    play.drive_until(|race| race.phase() == Phase::Results);
    let state = play.saved();
    assert!(state.profile().tracks.is_empty());
    let replay = Replay::from_bytes(&fs::read(state.saves.last_replay()).unwrap()).unwrap();
    assert_eq!(
        *replay.ending(),
        before,
        "the replay ends where the course changed"
    );

    // "Race again" gives a race that counts.
    play.tap(&[Enter]);
    assert_eq!(play.race().ticks(), 0);
    assert!(play.game.career_car().is_some());
}

#[test]
fn a_track_that_does_not_compile_says_why_and_is_raced_once_it_does() {
    let work = testing::folder_with(&[("yard.glb", &BROKEN.glb())]);
    let file = work.path().join("yard.glb");
    let mut play = Play::start("");
    play.game.handle(&Input::Dropped(file.clone()));
    play.idle_until(|game| matches!(game.main_menu.screen(), Screen::Fault { .. }));
    assert!(matches!(play.game.mode, Mode::Menu));
    assert!(play.game.main_menu.text().contains("cp_4"));

    YARD.save(&file);
    play.idle_until(|game| game.mode.session().is_some());
    assert_eq!(play.race().setup().track, "yard");
    assert_eq!(*play.game.main_menu.screen(), Screen::QuickRace);
}

#[test]
fn a_drop_leaves_a_race_with_a_result_at_stake_alone() {
    let work = testing::folder_with(&[("pack/tracks/yard.glb", &YARD.glb())]);
    let mut play = Play::start("");
    play.tap(&[Enter, Enter]);
    play.wait(5);
    let before = Ending::of(play.race());
    play.edit(|play| play.game.handle(&Input::Dropped(work.path().join("pack"))));
    play.idle_until_session_is(Freshness::Current);
    assert_eq!(Ending::of(play.race()), before);
    assert!(play.game.career_car().is_some());
    assert_eq!(play.game.state.track().id.name(), "yard");
}

#[test]
fn a_championship_race_is_never_rebuilt() {
    let grippy = testing::grip_mod(10);
    let mut play = Play::start("");
    play.tap(&[ArrowDown, Enter, Enter, Enter]);
    assert_eq!(play.race().setup().mode, rccars_sim::Mode::Championship);
    play.wait(5);
    let saves = play.game.state.saves.folder.clone();
    play.edit(|play| play.game.handle(&Input::Dropped(grippy.path().into())));
    play.wait(1);
    assert!(!play.game.reloading.is_busy());
    assert_eq!(
        play.game.mode.session().unwrap().freshness,
        Freshness::Stale
    );
    assert_eq!(play.game.state.saves.folder, saves);

    play.game.leave_race();
    play.idle_until(|game| game.state.saves.is_modded);
}

#[test]
fn mods_that_are_put_into_the_folder_are_on_and_can_be_reordered_and_turned_off() {
    let user = testing::folder_with(&[
        ("mods/a/tracks/yard.glb", &YARD.glb()),
        ("mods/a/tracks/yard.toml", b"title = 'First'"),
        ("mods/z.zip", b"not a zip"),
    ]);
    let folder = user.path().join("mods");
    let mut play = Play::start_in(user, testing::content(), "");
    assert!(play.game.state.notices.all().contains("z.zip"));
    let title = |play: &Play| play.game.state.content.tracks.last().unwrap().title.clone();
    assert_eq!(title(&play), "First");
    play.edit(|_| YARD.save(&folder.join("yard.glb")));
    assert_eq!(title(&play), "Yard");

    play.open_mods();
    let text = play.game.main_menu.text();
    assert!(text.contains("a: On\nz.zip: Broken\nyard: On"), "{text}");
    play.edit(|play| play.tap(&[Enter, ArrowDown, ArrowRight, ArrowRight]));
    assert_eq!(title(&play), "First");
    let mut play = play.start_again(testing::content(), "");
    assert_eq!(title(&play), "First");

    play.open_mods();
    play.edit(|play| play.tap(&[ArrowDown, ArrowDown, Enter, ArrowLeft]));
    assert_eq!(title(&play), "Yard");
    play.edit(|_| fs::remove_file(folder.join("yard.glb")).unwrap());
    assert!(!play.has_track("yard"));
    assert!(!play.start_again(testing::content(), "").has_track("yard"));
}

#[test]
fn the_mods_screen_reaches_every_mod_and_shows_those_of_the_command_line_last() {
    let names: Vec<_> = (10..24)
        .map(|number| format!("mods/m{number}/readme.txt"))
        .collect();
    let files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    let named = testing::folder_with(&[
        ("mod.toml", b"name = 'Named'\nauthor = 'Zoe'"),
        ("tracks/yard.glb", &BROKEN.glb()),
    ]);
    let mut play = Play::start_in(testing::folder_with(&files), testing::modded(&[&named]), "");
    play.open_mods();
    play.tap(&[ArrowLeft]);
    play.idle_until(|game| game.main_menu.text().contains("m23: On\nNamed: Broken"));
    play.tap(&[ArrowDown, ArrowDown, ArrowDown, Enter]);
    let text = play.game.main_menu.text();
    assert!(text.contains("cp_1"), "{text}");
}

#[test]
fn a_pad_turns_a_mod_off_and_moves_it() {
    let user = testing::folder_with(&[("mods/a/readme.txt", b""), ("mods/b/readme.txt", b"")]);
    let mut play = Play::start_in(user, testing::content(), "");
    // A pad joins with its first button.
    play.press(Button::North);
    play.open_mods();
    for button in [
        Button::South,
        Button::DPadRight,
        Button::DPadDown,
        Button::DPadRight,
        Button::East,
    ] {
        play.press(button);
    }
    let text = play.game.main_menu.text();
    assert!(text.contains("b: On\na: Off"), "{text}");
}

#[test]
fn a_direct_race_has_the_laps_that_its_track_suggests_unless_told() {
    let work = testing::folder_with(&[
        ("tracks/yard.glb", &YARD.glb()),
        ("tracks/yard.toml", b"laps = 9"),
    ]);
    let state = testing::state_with(testing::modded(&[&work]), &tempfile::tempdir().unwrap());
    for (laps, expected) in [(None, 9), (Some(1), 1)] {
        let cli = Cli {
            track: TrackId::new("yard"),
            laps,
            ..Cli::default()
        };
        assert_eq!(direct_race(&cli, &state).unwrap().laps, expected);
    }
}
