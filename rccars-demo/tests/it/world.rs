//! Props, characters and traffic on whole tracks.

use oorandom::Rand32;
use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_physics::{Placement, Vec3};
use rccars_sim::world::{Kind, Omission};
use rccars_sim::{Command, PlayerSetup, Race, RaceSetup, TICK, TICKS_PER_SECOND, TickInput};

/// A lone player among the objects of each track.
fn races() -> impl Iterator<Item = Race> {
    let install = rccars_demo::test_install();
    install.tracks().into_iter().map(move |track| {
        let setup = RaceSetup::solo(track, PlayerSetup::new(CarModel::Overkill));
        Race::load(&install, &setup, &mut Warnings::new()).unwrap()
    })
}

#[test]
fn every_instance_becomes_an_object_that_comes_to_life_near_a_player() {
    for mut race in races() {
        let assets = race.assets().clone();
        let world = race.world();
        assert!(
            world
                .omitted()
                .iter()
                .all(|omitted| omitted.cause == Omission::NoTraffic),
            "{:?}",
            world.omitted()
        );
        let count = world.characters().len();
        for index in 0..count {
            let home = race.world().characters().nth(index).unwrap().position();
            // On the very spot the car would squash a crab or a spider.
            let at = Placement::new(home + Vec3::x(), 0.0);
            race.step(&TickInput::default().with(Command::Place {
                car: 0,
                at,
                speed: 0.0,
            }));
            let figure = race.world().characters().nth(index).unwrap();
            let name = figure.object().name();
            let kind = figure.object().kind();
            assert!(figure.is_visible(), "{name} on {}", assets.id());
            if kind != Kind::Vulture {
                let ground = assets.track().ground_under(figure.position()).unwrap();
                assert!(
                    (figure.position().y - ground.point.y).abs() < 0.5,
                    "{name} on {}",
                    assets.id()
                );
            }
        }
    }
}

#[test]
fn no_prop_goes_through_the_track_however_it_is_knocked() {
    let mut random = Rand32::new(2);
    for race in races() {
        let assets = race.assets();
        for placed in race.world().props() {
            let mut prop = placed.prop().clone();
            let track = assets.track();
            prop.body_mut()
                .set_velocity(Vec3::from_fn(|_, _| 16.0 * random.rand_float() - 8.0));
            for _ in 0..5 * TICKS_PER_SECOND {
                let before = prop.spheres();
                prop.step(track, Vec3::zeros(), TICK);
                let is_inside = prop
                    .spheres()
                    .iter()
                    .any(|sphere| track.overlaps(sphere.centre, sphere.radius - 0.002));
                // A fast prop may bounce round a corner within one tick.
                let has_crossed = before
                    .iter()
                    .zip(prop.spheres().iter())
                    .all(|(from, to)| track.crosses(from.centre, to.centre));
                assert!(
                    !is_inside && !has_crossed,
                    "{} on {}",
                    placed.figure().object().name(),
                    assets.id()
                );
            }
        }
    }
}

#[test]
fn a_race_rewards_a_hit_on_a_prop_and_a_restart_puts_the_prop_back() {
    let mut race = races().next().unwrap();
    let place_of_prop = |race: &Race| race.world().props()[0].figure().position();
    let home = place_of_prop(&race);
    let at = Placement::new(home - Vec3::z() * 0.6, 0.0);
    race.step(&TickInput::default().with(Command::Place {
        car: 0,
        at,
        speed: 4.0,
    }));

    let mut clone = race.clone();
    for race in [&mut race, &mut clone] {
        for _ in 0..TICKS_PER_SECOND / 4 {
            race.step(&TickInput::default());
        }
    }
    assert_eq!(race.cars()[0].player().unwrap().hits(), 1);
    assert!((place_of_prop(&race) - home).norm() > 0.2);
    assert_eq!(clone.state_hash(), race.state_hash());

    race.step(&TickInput::default().with(Command::Restart));
    assert!((place_of_prop(&race) - home).norm() < 0.01);
}
