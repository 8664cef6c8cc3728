//! Racing in a room, and what a race leaves behind.

use super::*;

#[test]
fn nothing_pauses_a_race_and_both_games_end_it_alike() {
    let (mut ann, mut bob) = host_and_guest();
    bob.game.cli.dev = true;
    bob.game.cli.record = Some(bob.folder.path().join("bob.rcreplay"));
    ann.game.state.options.mirror = true;
    start_hosted_race(&mut ann, &mut bob);
    assert!(!ann.race().setup().is_mirrored);
    let car = bob.room().client.car().unwrap();
    assert_eq!(*bob.game.mode.session().unwrap().seats, [car]);

    // Ann holds the throttle under her menu, and Bob under his line of chat.
    ann.game.handle(&Input::FocusLost);
    ann.game.handle(&Input::Pad(0, PadInput::Disconnected));
    ann.tap(&[KeyCode::KeyP, Escape]);
    ann.game.handle(&key_down(KeyW));
    bob.tap(&[KeyCode::KeyN, KeyT]);
    bob.type_text("50%s, Жук");
    let start = ann.race().ticks().max(bob.race().ticks());
    until(&mut ann, &mut bob, |ann, _| {
        ann.game.mode.session().unwrap().confirmed_race().ticks() > start + 45
    });
    for racer in ann.race().cars() {
        assert!(racer.odometer() < 0.1, "{} has moved", racer.driver().name);
    }
    // With the line sent, the key that is still down is the car's again.
    bob.tap(&[Enter]);
    until(&mut ann, &mut bob, |ann, _| {
        ann.race().cars()[car].odometer() > 0.5 && !ann.chat().is_empty()
    });
    assert_eq!(ann.chat(), ["Bob: 50%s, Жук"]);

    ann.choose("End the race");
    ann.choose("End the race");
    until(&mut ann, &mut bob, |ann, bob| {
        ann.standings().is_some() && bob.standings().is_some()
    });
    assert_eq!(bob.standings().unwrap().headline, "Nobody finished");
    let ending = |play: &Play, path: &Path| {
        play.game.state.saver.flush();
        Replay::from_bytes(&std::fs::read(path).unwrap())
            .unwrap()
            .ending()
            .clone()
    };
    assert_eq!(
        ending(&ann, &ann.game.state.saves.last_replay()),
        ending(&bob, bob.game.cli.record.as_ref().unwrap())
    );
    bob.tap(&[Enter]);
    assert_eq!(*bob.menu().screen(), LOBBY);

    // Its replay is seen from Bob's own car, and not on a split screen.
    bob.choose("Leave");
    bob.tap(&[Escape]);
    bob.choose("Replays");
    bob.choose("Watch last race");
    assert_eq!(*bob.game.mode.session().unwrap().seats, [car]);
}

#[test]
fn one_who_drops_out_gets_the_car_back_and_a_late_comer_watches_either() {
    let (mut ann, mut bob) = host_and_guest();
    start_hosted_race(&mut ann, &mut bob);
    let car = bob.room().client.car().unwrap();
    bob.game
        .disconnect(&crate::words::of_failure(&rccars_net::Failure::Lost));
    until(&mut ann, &mut bob, |ann, _| {
        ann.race().cars()[car].is_retired()
    });
    assert!(
        bob.menu()
            .text()
            .ends_with("The connection to the host was lost.")
    );
    bob.choose("Join again");
    until(&mut ann, &mut bob, |ann, bob| {
        bob.is_driving() && !ann.race().cars()[car].is_retired()
    });
    assert_eq!(*bob.game.mode.session().unwrap().seats, [car]);

    bob.tap(&[Escape]);
    bob.choose("Give up");
    assert_eq!(*bob.menu().screen(), LOBBY);
    until(&mut ann, &mut bob, |ann, _| {
        ann.race().cars()[car].is_retired()
    });

    let mut cat = player("Cat", &[]);
    cat.paste_and_join(ann.room().invite.as_ref().unwrap());
    let watched = |play: &Play| {
        play.game
            .banner()
            .map(|banner| banner.heading)
            .filter(|words| words.starts_with("Watching"))
    };
    until(&mut ann, &mut cat, |_, cat| watched(cat).is_some());
    let first = watched(&cat).unwrap();
    cat.press(Button::DPadRight);
    until(&mut ann, &mut cat, |_, cat| watched(cat).is_some());
    let mut both = [first, watched(&cat).unwrap()];
    both.sort();
    assert_eq!(both, ["Watching Ann", "Watching Bob"]);
}

#[test]
fn a_race_that_parts_from_the_hosts_is_told_with_the_place_of_its_replay() {
    let mut play = player("Bob", &[]);
    let (_server, mut owner) = visit(&mut play, &player("Owner", &[]));
    start_race(&mut play, &mut owner);
    let upgrades = Upgrades::all(1);
    play.rollback()
        .confirm(&TickInput::default().with(Command::SetUpgrades {
            player: 0,
            upgrades,
        }));
    until(&mut play, &mut owner, |play, _| {
        play.game.mode.session().is_none()
    });
    let Screen::Room(RoomScreen::OutOfStep(message)) = play.menu().screen() else {
        panic!("{:?} is showing", play.menu().screen());
    };
    play.game.state.saver.flush();
    let (_, path) = message.split_once("its replay, ").unwrap();
    let replay = Replay::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    assert!(message.contains(&format!("{:016x}", replay.ending().state_hash)));
    assert_ne!(Path::new(path), play.game.state.saves.last_replay());
}

#[test]
fn the_results_name_the_leader_of_a_series_and_then_its_winners() {
    let mut play = player("Bob", &[]);
    let (_server, mut owner) = visit(&mut play, &player("Owner", &[]));
    start_race(&mut play, &mut owner);
    owner.client.ask(rccars_net::Request::EndRace);
    until(&mut play, &mut owner, |play, owner| {
        play.standings().is_some() && owner.results.is_some()
    });
    let mut results = owner.results.unwrap();
    results.rounds = 3;
    results
        .placings
        .sort_by_key(|placing| placing.name.to_string());
    results.placings[0].time = Some(61.0);
    let mut words = |round, totals: [u16; 2]| {
        results.round = round;
        for (placing, total) in results.placings.iter_mut().zip(totals) {
            placing.total = total;
        }
        let standings = Standings::new(&results, None, play.room(), &play.game.state.content);
        format!("{}. {}", standings.headline, standings.detail)
    };
    assert_eq!(
        words(2, [10, 18]),
        "Bob wins. Race 2 of 3: Owner leads with 18 points"
    );
    assert_eq!(
        words(3, [20, 26]),
        "Owner wins the series with 26 points. Race 3 of 3: Bob wins"
    );
    assert_eq!(
        words(3, [20, 20]),
        "Bob and Owner share the series with 20 points. Race 3 of 3: Bob wins"
    );
}
