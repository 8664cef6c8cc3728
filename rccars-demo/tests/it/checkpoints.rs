//! An added track with more checkpoints than the original's eight.

use rccars_build::gltf::write_parts;
use rccars_build::math::{Vec3, direction};
use rccars_build::shapes::cuboid;
use rccars_build::{Part, with_mods};
use rccars_demo::Generation;
use rccars_formats::Warnings;
use rccars_sim::driver::TestDriver;
use rccars_sim::{Event, PlayerSetup, Race, RaceSetup, TickInput};

fn checkpoint(number: u8) -> Vec3 {
    direction(30.0 * f32::from(number), 0.0) * 25.0
}

/// The laps that a car completes by driving to each of `points` in turn.
fn laps_through(mut race: Race, points: impl Iterator<Item = Vec3>) -> usize {
    let mut driver = TestDriver::default();
    let mut laps = 0;
    for point in points {
        while (race.cars()[0].car().body().position() - point).xz().norm() > 1.0 {
            assert!(race.time() < 300.0, "the car does not get to {point}");
            race.step(&TickInput::new(driver.drive(race.cars()[0].car(), point)));
            laps += race
                .events()
                .iter()
                .filter(|event| matches!(event, Event::LapCompleted { .. }))
                .count();
        }
    }
    laps
}

#[test]
fn a_lap_needs_all_twelve_checkpoints() {
    let markers = (1..=12).map(|number| Part::group(format!("cp_{number}")).at(checkpoint(number)));
    let ground = Part::new("ground", cuboid(80.0, 0.1, 80.0).textured("asphalt"));
    let parts: Vec<_> = markers.chain([ground]).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clock.glb");
    std::fs::write(&path, write_parts("Clock", &parts, &|_| Ok(None)).unwrap()).unwrap();
    let install = with_mods(
        rccars_demo::proving_ground(),
        &[path],
        &Generation::default().draft(),
    )
    .unwrap();
    let setup = RaceSetup::solo("clock", PlayerSetup::default());
    let race = Race::load(&install, &setup, &mut Warnings::new()).unwrap();

    assert_eq!(laps_through(race.clone(), (1..=14).map(checkpoint)), 1);
    for missed in [9, 12] {
        let by_the_middle = |number| {
            if number == missed {
                Vec3::zeros()
            } else {
                checkpoint(number)
            }
        };
        assert_eq!(
            laps_through(race.clone(), (1..=14).map(by_the_middle)),
            0,
            "{missed}"
        );
    }
}
