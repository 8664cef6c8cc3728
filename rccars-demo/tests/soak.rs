//! An hour of random play, with restarts and changes of track and mode.
//!
//! Loading allocates on several threads, so the heap of the whole process is counted. That is why this
//! test is a program of its own.

use std::alloc::System;
use std::fs;
use std::path::Path;

use cap::Cap;
use oorandom::Rand32;
use rccars_demo::Generation;
use rccars_formats::catalog::{CarId, CarModel, TrackId};
use rccars_formats::{Install, Warnings};
use rccars_physics::Upgrades;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::{
    Command, Difficulty, GhostKind, Mode, Pedals, PlayerSetup, Race, RaceSetup, TICKS_PER_SECOND,
    TickInput,
};

const STINTS: u32 = 12;
const STINT_SECONDS: u32 = 300;
/// The stints on the starter mod's track and in its car: a split screen, and a race for one.
const MODDED_STINTS: [u32; 2] = [9, 11];

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// How many more bytes are allocated after `work` than before it.
fn heap_growth(work: impl FnOnce()) -> usize {
    let before = HEAP.allocated();
    work();
    HEAP.allocated().saturating_sub(before)
}

fn setup(track: &TrackId, stint: u32) -> RaceSetup {
    let mut setup = RaceSetup::new(track);
    setup.seed = stint.into();
    setup.opponents = Some(Difficulty::ALL[stint as usize % 3]);
    setup.players[0].model = CarModel::ALL[stint as usize % 3];
    match stint % 5 {
        3 => setup.mode = Mode::Ghost(GhostKind::PerModel),
        4 => setup.players.push(PlayerSetup::new(CarModel::Hummer)),
        _ => {}
    }
    setup
}

fn random_pedals(random: &mut Rand32) -> Pedals {
    let mut pedals = Pedals::drive(random.rand_float() * 2.0, random.rand_float() * 2.0 - 1.0);
    let mut one_in = |count| random.rand_range(0..count) == 0;
    pedals.boost = one_in(2);
    pedals.jump = one_in(6);
    pedals.lock = one_in(12);
    pedals.reset = one_in(40);
    pedals.brake = f32::from(one_in(6));
    pedals
}

fn random_command(random: &mut Rand32) -> Option<Command> {
    Some(match random.rand_range(0..150) {
        0 => Command::Restart,
        1..=3 => Command::SkipToCheckpoint { player: 0 },
        4 => Command::StandUp { player: 0 },
        level @ 5..=8 => Command::SetUpgrades {
            player: 0,
            upgrades: Upgrades::all(level as u8 - 5),
        },
        _ => return None,
    })
}

fn play_stint(install: &Install, setup: &RaceSetup, random: &mut Rand32) {
    let mut race = Race::load(install, setup, &mut Warnings::new()).unwrap();
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
    let growth = heap_growth(|| {
        for _ in 0..STINT_SECONDS {
            // Real driving between the random spells carries the car to every part of the track.
            let is_random = random.rand_range(0..3) == 0;
            let wild = [(); 2].map(|()| random_pedals(random));
            let mut command = random_command(random);
            for _ in 0..TICKS_PER_SECOND {
                let sound = driver.drive(&race, 0);
                let mut input = TickInput::new(if is_random { wild[0] } else { sound });
                input.set_pedals(1, wild[1]);
                if let Some(command) = command.take() {
                    input.push(command);
                }
                race.step(&input);
            }
            let positions = race
                .cars()
                .iter()
                .map(|racer| racer.car().origin())
                .chain([race.camera(0, 1.0).eye]);
            assert!(
                positions
                    .map(|position| position.norm())
                    .all(|distance| distance < 1e4),
                "{setup:?}"
            );
        }
    });
    let ghost_laps: usize = race
        .ghosts()
        .map(|ghost| size_of_val(&ghost.drive().frames[..]) + 256)
        .sum();
    assert!(growth <= ghost_laps, "{growth} bytes in {setup:?}");
}

/// `game` with the starter mod, which is written into `folder`.
fn with_starter_mod(game: Install, folder: &Path) -> Install {
    for (path, content) in rccars_demo::starter_mod().unwrap() {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    rccars_build::with_mods(game, &[folder.to_owned()], &Generation::default().draft()).unwrap()
}

#[test]
fn an_hour_of_random_play_breaks_nothing_and_keeps_no_memory() {
    let game = rccars_demo::test_install();
    let tracks = game.tracks();
    let folder = tempfile::tempdir().unwrap();
    let install = with_starter_mod(game, folder.path());
    let added_track = TrackId::new("my_track").unwrap();
    let mut random = Rand32::new(11);
    for stint in 0..STINTS {
        let is_modded = MODDED_STINTS.contains(&stint);
        let track = if is_modded {
            &added_track
        } else {
            &tracks[stint as usize % tracks.len()]
        };
        let mut setup = setup(track, stint);
        if is_modded {
            setup.players[0].set_car(CarId::new("my_car").unwrap());
        }
        // The install keeps the files that it generates, so the first load does not count.
        Race::load(&install, &setup, &mut Warnings::new()).unwrap();
        let kept = heap_growth(|| play_stint(&install, &setup, &mut random));
        assert_eq!(kept, 0, "{setup:?}");
    }
}
