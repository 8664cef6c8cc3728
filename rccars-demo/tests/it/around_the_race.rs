//! Medals, friends' ghosts, returns and the attract demo, on whole tracks.

use rccars_formats::catalog::{CarModel, TrackId};
use rccars_formats::scene::Scene;
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_sim::driver::{Lane, RacingDriver, RacingLine, Skill};
use rccars_sim::replay::RaceSource;
use rccars_sim::{
    Assets, Attract, Ghost, GhostError, GhostKind, Medal, Medals, Mode, Pedals, PlayerSetup, Race,
    RaceSetup, Seats, TickInput, ticks_in,
};

fn bare_race(install: &Install, track: &TrackId, mode: Mode) -> Race {
    let mut setup = RaceSetup::solo(track, PlayerSetup::default());
    setup.objects = false;
    setup.laps = 1;
    setup.mode = mode;
    Race::load(install, &setup, &mut Warnings::new()).unwrap()
}

fn driver(race: &Race, lane: Lane, skill: Skill) -> RacingDriver {
    RacingDriver::new(
        RacingLine::plan(race.assets().track(), race.route().unwrap(), lane),
        skill,
    )
}

/// Drives one lap, with each tick's pedals changed by `meddle`.
fn drive_lap(
    race: &Race,
    mut driver: RacingDriver,
    mut meddle: impl FnMut(&Race, &mut Pedals),
) -> RaceSource {
    let mut source = RaceSource::from(race.clone());
    while source.race().cars()[0].course().laps_done() == 0 {
        assert!(source.race().clock() < 600.0, "the driver is stuck");
        let mut pedals = driver.drive(source.race(), 0);
        meddle(source.race(), &mut pedals);
        source.step(&TickInput::new(pedals));
    }
    source
}

#[test]
fn a_sloppy_lap_earns_bronze_a_clean_one_silver_and_only_boost_earns_gold() {
    let install = rccars_demo::test_install();
    for track in install.tracks() {
        let race = bare_race(&install, &track, Mode::Ghost(GhostKind::Single));
        let medals = Medals::drive(&install, race.assets(), &PlayerSetup::default()).unwrap();
        let swings = (race.route().unwrap().length() / 48.0).round();
        // It weaves every 48 m, brakes early, keeps a tenth under the top speed and stamps on the brake every 15 s.
        let weaving = driver(
            &race,
            Lane::new(0.0, 0.8, swings),
            Skill::new(0.5, false).no_faster_than(7.3),
        );
        let sloppy = drive_lap(&race, weaving, |race, pedals| {
            pedals.lock |= race.clock() % 15.0 > 14.5
        });
        let clean = drive_lap(
            &race,
            driver(&race, Lane::FREE, Skill::new(0.85, false)),
            |_, _| {},
        );
        // One expert keeps to the route's width, and the other learns from an opponent where to leave it.
        let field =
            Race::load(&install, &RaceSetup::attract(&track), &mut Warnings::new()).unwrap();
        let experts = [
            driver(&race, Lane::FREE, Skill::EXPERT),
            RacingDriver::for_race(&field, Skill::EXPERT).unwrap(),
        ];
        let lap_time = |source: RaceSource| source.race().times(0).best_lap.unwrap();
        let [own, learnt] = experts.map(|expert| lap_time(drive_lap(&race, expert, |_, _| {})));
        let laps = [lap_time(sloppy), lap_time(clean), own.min(learnt)];
        let times = Medal::ALL.map(|medal| medals.time(medal));
        println!("{track}: {laps:?} against {times:?}");
        assert_eq!(
            laps.map(|lap| medals.earned(lap)),
            Medal::ALL.map(Some),
            "{track}: {laps:?} against {times:?}"
        );
    }
}

#[test]
fn a_reset_goes_back_a_little_where_a_setting_asks_for_it() {
    let setting =
        MemorySource::new().with("Settings/rccars.ini", "Key \"ResetNearby\"\nValues 0 1 1");
    let install = rccars_demo::test_install().with_source(setting.unwrap());
    for track in install.tracks() {
        let mut losses = Vec::new();
        let race = bare_race(&install, &track, Mode::Quick);
        drive_lap(
            &race,
            driver(&race, Lane::FREE, Skill::EXPERT),
            |race, _| {
                if race.ticks() % 30 == 0 && race.cars()[0].course().progress() > 5.0 {
                    let mut pedals = Pedals::PARKED;
                    pedals.reset = true;
                    let [mut kept, mut reset] = [race.clone(), race.clone()];
                    kept.step(&TickInput::new(Pedals::PARKED));
                    reset.step(&TickInput::new(pedals));
                    let [kept, reset] =
                        [kept, reset].map(|race| race.cars()[0].course().progress());
                    losses.push(kept - reset);
                }
            },
        );
        losses.sort_by(f32::total_cmp);
        let [least, usual, most] =
            [0, losses.len() / 2, losses.len() - 1].map(|index| losses[index]);

        assert!(least > 0.0, "{track}: {least} m");
        assert!(usual < 3.0, "{track}: {usual} m");
        assert!(most < 30.0, "{track}: {most} m");
    }
}

#[test]
fn the_attract_demo_follows_one_of_five_cars_round_the_track() {
    let install = rccars_demo::test_install();
    let track = Attract::first_track(&install).unwrap();
    let mut warnings = Warnings::new();
    let mut race = Race::load(&install, &RaceSetup::attract(&track), &mut warnings).unwrap();
    let attract = race.attract().unwrap().clone();
    assert_ne!(attract.next, track);
    assert!(
        warnings.iter().all(|warning| !warning.contains("demo")),
        "{warnings:?}"
    );
    assert_eq!(
        (race.cars().len(), &*Seats::local(&race)),
        (5, &[attract.followed][..])
    );
    while !attract.is_over(&race) {
        race.step(&TickInput::default());
    }
    assert_eq!(race.ticks(), ticks_in(attract.seconds));
    assert!(race.cars().iter().all(|car| car.course().laps_done() > 0));
}

#[test]
fn a_dropped_file_gives_a_ghost_or_says_why_not() {
    let install = rccars_demo::proving_ground();
    let track = &install.tracks()[0];
    let race = bare_race(&install, track, Mode::Quick);
    let too_short = RaceSource::from(race.clone())
        .recording()
        .unwrap()
        .to_bytes();
    let source = drive_lap(&race, driver(&race, Lane::FREE, Skill::EXPERT), |_, _| {});
    let replay = source.recording().unwrap().to_bytes();
    let read =
        |install: &Install, bytes: &[u8]| Ghost::from_file(install, bytes, &mut Warnings::new());

    let ghost = read(&install, &replay).unwrap();
    assert_eq!(
        (ghost.track(), Some(ghost.lap_time())),
        (Some(track), source.race().times(0).best_lap)
    );
    let ghost = ghost.to_bytes();
    assert_eq!(read(&install, &ghost).unwrap().to_bytes(), ghost);

    let mut scene = install.parse(&track.scene_path(), Scene::parse).unwrap();
    scene
        .root
        .walk_mut(&mut |node| node.transform.position[0] += f32::from(node.is_named("cp_2")));
    let edited = install.clone().with_source(
        MemorySource::new()
            .with(&track.scene_path(), scene.to_bytes())
            .unwrap(),
    );
    let without = install.clone().without(&track.scene_path());
    for file in [&replay, &ghost] {
        assert!(
            matches!(read(&edited, file), Err(GhostError::OtherCourse(named)) if named == *track)
        );
        assert!(
            read(&without, file)
                .unwrap_err()
                .to_string()
                .contains("beach_1, which is not installed")
        );
        assert!(matches!(
            read(&install, &file[..99]),
            Err(GhostError::File(_))
        ));
    }
    assert!(matches!(read(&install, &too_short), Err(GhostError::NoLap)));
    assert!(matches!(
        read(&install, b"a letter"),
        Err(GhostError::WrongKind)
    ));
}

#[test]
fn a_garage_has_the_parameters_that_a_race_has() {
    let install = rccars_demo::proving_ground();
    let warnings = &mut Warnings::new();
    let assets = Assets::load(&install, "beach_1", warnings).unwrap();
    for model in CarModel::ALL {
        let params = rccars_sim::load_car_params(&install, model.into(), warnings);
        assert_eq!(params.unwrap(), assets.car_params(model).unwrap());
    }
}
