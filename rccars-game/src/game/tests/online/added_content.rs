//! A host's added cars, and the player's own mods while in a room.

use super::*;

fn van_mod(top_speed: u32) -> TempDir {
    let toml = format!("title = 'The Van'\ntop_speed_kmh = {top_speed}");
    testing::folder_with(&[
        ("cars/van.gltf", BOX_CAR),
        ("cars/van.toml", toml.as_bytes()),
    ])
}

fn van() -> CarId {
    CarName::new("van").unwrap().into()
}

#[test]
fn a_hosts_car_is_fetched_only_once_that_is_agreed_and_can_then_be_chosen() {
    let van_mod = van_mod(30);
    let mut play = player("Bob", &[]);
    let (_server, mut owner) = visit(&mut play, &player("Owner", &[&van_mod]));
    play.choose("Download");
    assert!(play.menu().text().contains("Car van: "));
    play.choose("Not now");
    play.tap(&[KeyT]);
    play.type_text("later");
    play.tap(&[Enter]);
    until(&mut play, &mut owner, |play, _| !play.chat().is_empty());
    assert_eq!(play.me().unwrap().data, DataState::Offered);
    assert!(!play.game.state.folders.downloads().exists());

    play.choose("Download");
    play.choose("Download");
    until(&mut play, &mut owner, |play, _| {
        play.room().content().is_some()
    });
    assert!(play.game.state.folders.downloads().exists());
    play.choose("Car");
    play.tap(&[ArrowLeft]);
    assert!(play.menu().text().starts_with("Car: The Van\n"));
    play.tap(&[Escape]);
    until(&mut play, &mut owner, |play, _| {
        play.me().unwrap().entry.car == van()
    });
    start_race(&mut play, &mut owner);
    assert_eq!(
        play.race().cars()[play.room().client.car().unwrap()].id(),
        van()
    );
    assert!(play.game.state.content.rules.added_cars.is_empty());
}

/// Whether a player with `own` gets a record in the van from a lap in the room of a host with
/// `hosts`, first while the line has only been guessed to be crossed and then once that is certain.
fn records_in_van(own: &TempDir, hosts: &TempDir) -> [bool; 2] {
    let mut play = player("Bob", &[own]);
    let online = &mut play.game.state.options.online;
    online.car = "van".into();
    online.parts = Default::default();
    let (_server, mut owner) = visit(&mut play, &player("Owner", &[hosts]));
    play.game
        .state
        .online
        .room
        .as_mut()
        .unwrap()
        .client
        .accept_offers();
    until(&mut play, &mut owner, |play, _| {
        play.room().content().is_some() && play.me().unwrap().entry.car == van()
    });
    start_race(&mut play, &mut owner);

    // From here on the test stands in for the host, so that a lap takes no time.
    let car = play.room().client.car().unwrap();
    // The client lets go of the race, as it does at the end of one.
    let room = play.game.state.online.room.as_mut().unwrap();
    room.client.ask(rccars_net::Request::GiveUp);
    let mut ahead = play.rollback().confirmed().clone();
    let first = ahead.ticks() as usize;
    let mut driver = RacingDriver::for_race(&ahead, Skill::EXPERT).unwrap();
    let mut inputs = Vec::new();
    while !ahead.cars()[car].course().is_finished() {
        assert!(ahead.time() < 300.0, "the driver is stuck");
        let mut input = TickInput::default();
        input.set_pedals(car, driver.drive(&ahead, car));
        ahead.step(&input);
        inputs.push(input);
    }
    let (certain, guessed) = inputs.split_at(inputs.len() - 10);
    [certain, guessed].map(|confirmed| {
        let rollback = play.rollback();
        for input in confirmed {
            rollback.confirm(input);
        }
        rollback.advance_to(ahead.ticks(), |race| {
            inputs[race.ticks() as usize - first].clone()
        });
        assert!(rollback.predicted().cars()[car].course().is_finished());
        let Mode::Racing(_, results) = &mut play.game.mode else {
            unreachable!()
        };
        while results.is_comparing_data() {
            std::thread::sleep(Duration::from_millis(10));
        }
        play.game.run_online_race();
        play.game
            .state
            .profile()
            .tracks
            .values()
            .any(|track| track.all().next().is_some())
    })
}

#[test]
fn a_record_waits_for_confirmed_ticks_and_needs_the_players_own_data() {
    let own = van_mod(30);
    assert_eq!(records_in_van(&own, &own), [false, true]);
    assert_eq!(records_in_van(&own, &van_mod(34)), [false, false]);
}

#[test]
fn mods_stay_as_they_are_until_the_room_is_left() {
    let mut play = player("Bob", &[]);
    let (_server, mut owner) = visit(&mut play, &player("Owner", &[]));
    crate::store::save(
        &play.game.state.folders.mods().join("van/cars/van.gltf"),
        BOX_CAR,
    )
    .unwrap();
    until(&mut play, &mut owner, |play, _| {
        !play.game.state.mods.all().is_empty()
    });
    play.run();
    assert!(!play.game.reloading.is_busy());
    assert!(play.game.state.content.layers.is_empty());
    play.game
        .handle(&Input::Dropped(rccars_demo::DEMO_FOLDER.into()));
    assert!(play.game.state.notices.all().contains("Leave the room"));
    play.choose("Leave");
    play.idle_until(|game| !game.state.content.layers.is_empty());
}
