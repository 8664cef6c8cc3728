//! Runs `rcshot` as its users do.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{Instance, Node, Scene, Transform, Volume};
use rccars_sim::replay::{Recorder, Replay};
use rccars_sim::{Pedals, PlayerSetup, Race, RaceSetup, TickInput};

struct Shot {
    status: i32,
    report: String,
    errors: String,
    /// Its size and bytes.
    picture: Option<([u32; 2], Vec<u8>)>,
}

fn game() -> PathBuf {
    let named =
        std::env::var_os(rccars_demo::GAME_DIR_VARIABLE).filter(|folder| !folder.is_empty());
    named.map_or(rccars_demo::DEMO_FOLDER.into(), PathBuf::from)
}

fn run(game: PathBuf, track: &str, arguments: &[&str], variables: &[(&str, &str)]) -> Shot {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("new/shot.png");
    run_into(&out, game, track, arguments, variables)
}

fn run_into(
    out: &Path,
    game: PathBuf,
    track: &str,
    arguments: &[&str],
    variables: &[(&str, &str)],
) -> Shot {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rcshot"));
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("RCSHOT_"))
    {
        command.env_remove(name);
    }
    command
        .env("RCSHOT_VALIDATION", "1")
        .env("RCSHOT_MSAA", "1")
        .envs(variables.iter().copied());
    let output = command
        .arg(game)
        .arg(track)
        .arg(out)
        .args(arguments)
        .output()
        .unwrap();
    let picture = fs::read(out).ok().map(|file| {
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        ([info.width, info.height], bytes)
    });
    Shot {
        status: output.status.code().expect("it exits by itself"),
        report: String::from_utf8(output.stdout).unwrap(),
        errors: String::from_utf8(output.stderr).unwrap(),
        picture,
    }
}

/// A small shot of the first beach that must succeed.
fn shoot(arguments: &[&str], variables: &[(&str, &str)]) -> Shot {
    let shot = run(
        game(),
        "beach_1",
        &[&["96", "54"], arguments].concat(),
        variables,
    );
    assert_eq!(shot.status, 0, "{}", shot.errors);
    shot
}

impl Shot {
    /// The numbers in the line that starts with `label`.
    fn numbers(&self, label: &str) -> Vec<f32> {
        let line = self
            .report
            .lines()
            .find_map(|line| line.strip_prefix(label));
        let words = line
            .unwrap_or_else(|| panic!("no {label:?} in {}", self.report))
            .split([' ', ',']);
        words.filter_map(|word| word.parse().ok()).collect()
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, words: &str) {
        assert_eq!(self.status, status, "{}", self.errors);
        assert!(self.errors.contains(words), "{}", self.errors);
        assert!(self.picture.is_none(), "{}", self.errors);
    }
}

#[test]
fn an_added_car_is_drawn_in_each_of_its_paints_with_a_shadow() {
    let folder = tempfile::tempdir().unwrap();
    let cars = folder.path().join("cars");
    fs::create_dir(&cars).unwrap();
    fs::write(
        cars.join("van.gltf"),
        include_str!("../../../rccars-build/samples/box_car.gltf"),
    )
    .unwrap();
    fs::write(cars.join("van.toml"), "paints = ['original', '#0000ff']").unwrap();
    let pixels = |extra: &[&str]| {
        let car = [
            "--mod",
            folder.path().to_str().unwrap(),
            "--car",
            "Van",
            "--view",
            "90,0.6",
        ];
        let shot = shoot(&[&car, extra].concat(), &[]);
        assert!(!shot.errors.contains("van"), "{}", shot.errors);
        shot.picture.unwrap().1
    };
    let strongest_in_the_middle = |bytes: &[u8]| {
        let middle = &bytes[(27 * 96 + 48) * (bytes.len() / (96 * 54))..];
        (0..3).max_by_key(|&channel| middle[channel])
    };
    let red = pixels(&[]);
    assert_eq!(strongest_in_the_middle(&red), Some(0));
    assert_eq!(strongest_in_the_middle(&pixels(&["--paint", "1"])), Some(2));
    let light = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    assert!(light(&red) < light(&pixels(&["--noshadow"])));
}

#[test]
fn a_mods_picture_that_is_cut_short_gets_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, 64, 64).write_header().unwrap();
    writer
        .write_image_data(&Vec::from_iter(
            (0..4096_u32).map(|index| (index * index / 7) as u8),
        ))
        .unwrap();
    writer.finish().unwrap();
    fs::create_dir(folder.path().join("textures")).unwrap();
    fs::write(
        folder.path().join("textures/car_askin11.png"),
        &file[..file.len() / 2],
    )
    .unwrap();

    let shot = run(
        game(),
        "beach_1",
        &["16", "9", "--mod", folder.path().to_str().unwrap()],
        &[],
    );
    assert_eq!(shot.status, 0, "{}", shot.errors);
    assert!(shot.errors.contains("car_askin11.png"), "{}", shot.errors);
}

#[test]
fn the_picture_is_1280_by_720_unless_a_size_is_given() {
    let shot = run(game(), "beach_1", &["--render-scale", "0.25", "--hud"], &[]);
    assert_eq!(
        shot.picture.map(|(size, _)| size),
        Some([1280, 720]),
        "{}",
        shot.errors
    );
}

#[test]
fn the_camera_numbers_override_other_choices_and_are_printed_back() {
    let shot = shoot(
        &["0", "50", "0", "0", "-89"],
        &[("RCSHOT_CAR", "none"), ("RCSHOT_VIEW", "90")],
    );
    assert_eq!(shot.numbers("camera:"), [0.0, 50.0, 0.0, 0.0, -89.0]);
    assert_eq!(shot.picture.unwrap().0, [96, 54]);
}

#[test]
fn a_drive_gives_the_same_picture_by_flags_as_by_variables() {
    let by_flags = shoot(
        &[
            "--drive", "1.5", "--steer", "-0.5", "--boost", "--view", "-90,1", "--fog", "0",
        ],
        &[],
    );
    let variables = [
        ("RCSHOT_DRIVE", "1.5"),
        ("RCSHOT_STEER", "-0.5"),
        ("RCSHOT_BOOST", "1"),
        ("RCSHOT_VIEW", "-90,1"),
        ("RCSHOT_FOG", "0"),
    ];
    assert!(by_flags.picture == shoot(&[], &variables).picture);
    assert!(
        (8.0..45.0).contains(&by_flags.numbers("car:")[0]),
        "{}",
        by_flags.report
    );
}

#[test]
fn the_car_starts_where_it_is_told() {
    let race = Race::load(
        &rccars_demo::test_install(),
        &RaceSetup::new("beach_1"),
        &mut Warnings::new(),
    )
    .unwrap();
    let line = race.route().unwrap().checkpoint(0).position;
    let start = format!("{} {} 90 {}", line.x, line.z, line.y + 0.5);
    let camera =
        shoot(&["--start", &start, "--view", "0,2", "--fx", "0.5"], &[]).numbers("camera:");
    let off = [
        camera[0] - (line.x - 2.0),
        camera[2] - line.z,
        (camera[3] - 90.0) / 10.0,
    ];
    assert!(
        off.iter().all(|off| off.abs() < 0.2),
        "{camera:?} for {start}"
    );
}

#[test]
fn an_actor_is_looked_at_from_the_distance_asked() {
    let race = Race::load(
        &rccars_demo::test_install(),
        &RaceSetup::new("beach_1"),
        &mut Warnings::new(),
    )
    .unwrap();
    let name = race
        .world()
        .characters()
        .next()
        .expect("the first beach has characters")
        .object()
        .name();
    let shot = shoot(
        &[
            "--actor",
            name,
            "--actor-dist",
            "4",
            "--traffic",
            "1",
            "--traffic-car",
            "99",
        ],
        &[],
    );
    let actor = shot.numbers("actor:");
    let camera = shot.numbers("camera:");
    let distance = (camera[0] - actor[0]).hypot(camera[2] - actor[2]);
    assert!((distance - 4.0).abs() < 0.02, "{}", shot.report);
    assert!((camera[1] - actor[1] - 1.4).abs() < 0.02, "{}", shot.report);
}

#[test]
fn a_sheet_prints_each_tiles_camera_and_a_bench_each_passs_cost() {
    let sheet = shoot(
        &["--sheet", "route", "--tiles", "3", "--look", "-1 2 3 40 -5"],
        &[],
    );
    assert_eq!(sheet.numbers("camera 4:"), [-1.0, 2.0, 3.0, 40.0, -5.0]);
    assert_ne!(sheet.numbers("camera 1:"), sheet.numbers("camera 2:"));
    let bench = shoot(&["--race", "0", "--bench", "2"], &[]);
    let track = bench.numbers("track");
    let total = bench.numbers("total");
    assert!(track.len() == 4, "{}", bench.report);
    assert!(track[0] >= 1.0, "{}", bench.report);
    assert!(total[0] > track[0], "{}", bench.report);
    let [median, slowest] = bench.numbers("a frame's")[..] else {
        panic!("{}", bench.report)
    };
    assert!(median > 0.0, "{}", bench.report);
    assert!(slowest >= median, "{}", bench.report);
}

#[test]
fn a_replay_is_drawn_at_the_moment_asked_and_not_beyond_its_end() {
    let setup = RaceSetup::solo("beach_1", PlayerSetup::new(CarModel::Buggy));
    let mut race = Race::load(&rccars_demo::test_install(), &setup, &mut Warnings::new()).unwrap();
    let mut recorder = Recorder::new(&race);
    let places: Vec<_> = (0..120)
        .map(|_| {
            recorder.step(&mut race, &TickInput::new(Pedals::drive(1.0, 0.0)));
            race.cars()[0].car().origin()
        })
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lap.rcreplay");
    fs::write(&file, recorder.replay(&race).to_bytes()).unwrap();
    let file = file.to_str().unwrap();

    let car = shoot(&["--replay", file, "--at", "1"], &[]).numbers("car:");
    assert!(
        (0..3).all(|axis| (car[axis + 1] - places[59][axis]).abs() < 0.006),
        "{car:?}"
    );
    run(game(), "beach_1", &["--replay", file, "--at", "3"], &[]).assert_fails(2, "ends at 2.00 s");
    let film = shoot(
        &[
            "--replay", file, "--at", "1.5", "--until", "2", "--fps", "4",
        ],
        &[],
    );
    assert!(film.report.contains("wrote 2 frames"), "{}", film.report);
    run(game(), "beach_1", &["--replay", file, "--until", "3"], &[])
        .assert_fails(2, "ends at 2.00 s");
    run(game(), "beach_2", &["--replay", file], &[]).assert_fails(2, "recorded on beach_1");
    fs::write(file, "no replay").unwrap();
    run(game(), "beach_1", &["--replay", file], &[]).assert_fails(2, "lap.rcreplay");
}

#[test]
fn bad_usage_exits_with_one() {
    let fails = |arguments: &[&str], variables: &[(&str, &str)], words| {
        run(game(), "beach_1", arguments, variables).assert_fails(1, words)
    };
    fails(&["640"], &[], "width height");
    fails(&["0", "480"], &[], "whole numbers");
    fails(
        &["64", "48", "0", "nan", "0", "0", "0"],
        &[],
        "expected a number",
    );
    fails(&[], &[("RCSHOT_CAR", "Car9")], "Car1, Car2, Car3 or none");
    fails(&["--drive", "1e30"], &[], "from 0 to 3600");
}

#[test]
fn other_errors_name_their_cause_and_exit_with_two() {
    run("no such folder".into(), "beach_1", &[], &[]).assert_fails(2, "no such folder");
    run(game(), "moon_1", &[], &[]).assert_fails(2, "moon_1");
    run(game(), "beach_1", &["--actor", "Nobody"], &[])
        .assert_fails(2, "no actor called \"Nobody\"");
    run(game(), "beach_1", &["--start", "9000 9000 0"], &[]).assert_fails(2, "no ground");
}

/// Under Wine these variables do not reach the loader that finds the drivers.
#[cfg(unix)]
#[test]
fn a_missing_vulkan_driver_is_named() {
    let no_driver = [
        ("VK_ICD_FILENAMES", "missing.json"),
        ("VK_DRIVER_FILES", "missing.json"),
    ];
    run(game(), "beach_1", &[], &no_driver).assert_fails(2, "no Vulkan driver");
}

#[test]
fn no_picture_goes_into_an_install_unless_forced_or_under_another_formats_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("RCCarsDB")).unwrap();
    fs::write(folder.path().join("RCCarsDB/stone.sb"), "").unwrap();
    fs::write(folder.path().join("RCCars.pack"), "").unwrap();
    let shoot = |name: &str, arguments: &[&str]| {
        run_into(&folder.path().join(name), game(), "beach_1", arguments, &[])
    };
    shoot("new/a.png", &[]).assert_fails(2, "belongs to the install");
    shoot("new/a.jpg", &["--force"]).assert_fails(1, "must end in .png");
    assert!(!folder.path().join("new").exists());
    let forced = shoot("new/a.png", &["16", "9", "--force"]);
    assert_eq!(forced.picture.unwrap().0, [16, 9]);
}

#[test]
fn a_replay_over_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Replay::MAX_BYTES + 1).unwrap();
    let arguments = ["--replay", file.path().to_str().unwrap()];
    run(game(), "beach_1", &arguments, &[]).assert_fails(2, "over the limit of 64 MiB");
}

#[test]
fn a_track_is_read_from_the_disk_and_its_names_stay_text_on_one_line() {
    let yard = rccars_demo::proving_ground();
    let mut scene = yard.parse("RCCarsDB/beach_1.sb", Scene::parse).unwrap();
    for (name, model) in [("Crab", "Crab"), ("Lost", "Lost")] {
        let instance = Instance::new(model, "");
        let name = format!("{name}\nforged\x1b[2J");
        let node = Node::instance(name, instance, Transform::IDENTITY);
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
        scene.root.children.push(node.with_children([
            Node::volume("visibilityVolume", Volume::prism(0.0, 1.0, &corners)),
            Node::marker("landhole1", Transform::IDENTITY),
            Node::marker("seahole1", Transform::IDENTITY),
        ]));
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("beach_1.sb");
    fs::write(&file, scene.to_bytes()).unwrap();
    let look_at = |name| {
        run(
            game(),
            file.to_str().unwrap(),
            &["16", "9", "--actor", name],
            &[],
        )
    };

    let shot = look_at("Crab\nforged\x1b[2J");
    assert!(
        shot.report.contains(r"actor: Crab\u000aforged\u001b[2J"),
        "{}{}",
        shot.report,
        shot.errors
    );
    assert!(
        shot.errors.contains(r"`Lost\u000aforged\u001b[2J`"),
        "{}",
        shot.errors
    );
    look_at("Nobody").assert_fails(2, r"has Crab\u000aforged\u001b[2J");
}

#[test]
fn a_shot_replaces_an_earlier_shot_and_no_other_picture() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("sea.png");
    let shoot = |arguments: &[&str]| run_into(&out, game(), "beach_1", arguments, &[]);
    let mut painted = Vec::new();
    let mut writer = png::Encoder::new(&mut painted, 1, 1)
        .write_header()
        .unwrap();
    writer.write_image_data(&[7]).unwrap();
    writer.finish().unwrap();
    fs::write(&out, &painted).unwrap();
    assert_eq!(shoot(&["16", "9"]).status, 2);
    assert_eq!(fs::read(&out).unwrap(), painted);
    assert_eq!(shoot(&["16", "9", "--force"]).picture.unwrap().0, [16, 9]);
    assert_eq!(shoot(&["8", "8"]).picture.unwrap().0, [8, 8]);
}

#[test]
fn tags_name_the_other_players_from_the_car_that_is_watched() {
    let race = [
        "--race",
        "0.5",
        "--players",
        "Ann,Łukasz,Олег,Di,Ed,Flo,Gus,Hal",
    ];
    let from_last = [&race[..], &["--watch", "8"]].concat();
    let plain = shoot(&from_last, &[("RCSHOT_HUD", "1")]);
    let tagged = shoot(&from_last, &[("RCSHOT_TAGS", "1")]);
    assert_eq!(tagged.numbers("camera: "), plain.numbers("camera: "));
    assert!(tagged.picture != plain.picture);
    assert_ne!(shoot(&race, &[]).numbers("car: "), plain.numbers("car: "));
    run(game(), "beach_1", &["--race", "0", "--watch", "2"], &[])
        .assert_fails(2, "there is no player 2 to watch; the race has 1");
}

#[test]
fn cameras_change_the_view_and_never_the_drive() {
    let drive = |more: &[&str]| shoot(&[&["--drive", "1"], more].concat(), &[]);
    let distance = |shot: &Shot| {
        let [car, eye] = [&shot.numbers("car: ")[1..], &shot.numbers("camera: ")];
        (car[0] - eye[0]).hypot(car[2] - eye[2])
    };
    let chase = drive(&[]);
    for (flags, metres) in [
        (&["--camera", "far"][..], 1.6..2.2),
        (&["--camera", "bumper", "--look-back"], 0.0..0.2),
        (&["--camera", "tv", "--style", "enhanced"], 1.0..45.0),
        (&["--fov", "90"], 0.7..1.3),
    ] {
        let shot = drive(flags);
        assert_eq!(shot.numbers("car: "), chase.numbers("car: "));
        assert!(metres.contains(&distance(&shot)), "{}", shot.report);
        assert!(shot.picture != chase.picture, "{flags:?}");
    }
    run(game(), "beach_1", &["--camera", "roof"], &[]).assert_fails(1, "expected chase, far");
}

#[test]
fn a_mirrored_picture_is_the_plain_one_flipped() {
    let [plain, mirrored] = ["0", "1"].map(|flag| {
        shoot(&["--nosun"], &[("RCSHOT_MIRROR", flag)])
            .picture
            .unwrap()
            .1
    });
    let flipped = plain
        .chunks(96 * 3)
        .flat_map(|row| row.chunks(3).rev().flatten());
    let unlike = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 16;
    assert!(flipped.zip(&mirrored).filter(unlike).count() < plain.len() / 50);
    assert!(plain.iter().zip(&mirrored).filter(unlike).count() > plain.len() / 10);
}

#[test]
fn a_stretch_of_a_race_is_written_as_numbered_frames_that_replace_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("film.png");
    let film = |until: &str| {
        let arguments = [
            "96", "54", "--race", "5", "--until", until, "--fps", "120", "--split", "2",
        ];
        run_into(&out, game(), "beach_1", &arguments, &[])
    };
    let frame = |number: u32| folder.path().join(format!("film-{number:05}.png"));
    fs::write(frame(6), "a drawing").unwrap();
    film("5.05").assert_fails(2, "rcshot did not make it");
    assert!(!frame(1).exists());
    fs::remove_file(frame(6)).unwrap();

    let shot = film("5.05");
    assert!(shot.report.contains("wrote 6 frames"), "{}", shot.errors);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 6);
    // Every other frame lies between two ticks.
    let mut frames = Vec::from_iter((1..=6).map(|number| fs::read(frame(number)).unwrap()));
    frames.dedup();
    assert_eq!(frames.len(), 6);
    film("4").assert_fails(1, "must be later");
    film("3000").assert_fails(2, "the most is 99999");
}
