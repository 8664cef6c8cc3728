//! Props, characters and traffic on whole tracks.

use oorandom::Rand32;
use rccars_formats::Warnings;
use rccars_formats::catalog::CarModel;
use rccars_physics::{Car, CarParams, Placement, Role, Vec3};
use rccars_sim::world::{Kind, Omission, Visitor, World};
use rccars_sim::{
    Assets, Command, PlayerSetup, Race, RaceSetup, TICK, TICKS_PER_SECOND, TickInput,
};

fn worlds() -> impl Iterator<Item = (Assets, World)> {
    let install = rccars_demo::test_install();
    install.tracks().into_iter().map(move |slot| {
        let warnings = &mut Warnings::new();
        let assets = Assets::load(&install, slot.name(), warnings).unwrap();
        let world = World::load(
            &install,
            assets.name(),
            &assets.scene().unwrap(),
            assets.track(),
            0,
            warnings,
        );
        (assets, world)
    })
}

#[test]
fn every_instance_becomes_an_object_that_comes_to_life_near_a_player() {
    for (assets, mut world) in worlds() {
        assert!(
            world
                .omitted()
                .iter()
                .all(|omitted| omitted.cause == Omission::NoTraffic),
            "{:?}",
            world.omitted()
        );
        let mut car = Car::new(CarParams::stock(CarModel::Overkill), Role::Player);
        let count = world.characters().len();
        for index in 0..count {
            let home = world.characters().nth(index).unwrap().position();
            car.place(assets.track(), Placement::new(home, 0.0));
            world.step(assets.track(), &mut [Visitor::onlooker(&mut car)], true);
            let figure = world.characters().nth(index).unwrap();
            let (name, kind) = (figure.object().name(), figure.object().kind());
            assert!(figure.is_visible(), "{name} on {}", assets.name());
            if kind != Kind::Vulture {
                let ground = assets.track().ground_under(figure.position()).unwrap();
                assert!(
                    (figure.position().y - ground.point.y).abs() < 0.5,
                    "{name} on {}",
                    assets.name()
                );
            }
        }
    }
}

#[test]
fn no_prop_goes_through_the_track_however_it_is_knocked() {
    let mut random = Rand32::new(2);
    for (assets, world) in worlds() {
        for placed in world.props() {
            let (mut prop, track) = (placed.prop().clone(), assets.track());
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
                    assets.name()
                );
            }
        }
    }
}

#[test]
fn a_race_rewards_a_hit_on_a_prop_and_a_restart_puts_the_prop_back() {
    let install = rccars_demo::test_install();
    let setup = RaceSetup::solo(install.tracks()[0], PlayerSetup::new(CarModel::Overkill));
    let mut race = Race::load(&install, &setup, &mut Warnings::new()).unwrap();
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
        (0..TICKS_PER_SECOND / 4).for_each(|_| race.step(&TickInput::default()));
    }
    assert_eq!(race.players()[0].hits(), 1);
    assert!((place_of_prop(&race) - home).norm() > 0.2);
    assert_eq!(clone.state_hash(), race.state_hash());

    race.step(&TickInput::default().with(Command::Restart));
    assert!((place_of_prop(&race) - home).norm() < 0.01);
}
