//! Getting into a room, and its lobby.

use super::*;

#[test]
fn nothing_is_opened_before_it_is_asked_for_and_the_screen_names_the_relays() {
    let mut play = player("Ann", &[]);
    assert_eq!(play.game.state.options.online.reach, Reach::Lan);
    play.choose("Online");
    play.choose("Host a game");
    assert!(play.menu().text().contains("No outside service"));
    play.use_by_keys("Where", &[ArrowLeft]);
    let public = rccars_net::default_relays();
    assert!(!public.is_empty());
    assert!(play.menu().text().contains(&public.join("\n")));

    play.game.state.options.online.relays = vec!["https://relay.example.org".into()];
    play.game.refresh_menus();
    assert!(
        play.menu()
            .text()
            .contains("your options:\n\nhttps://relay.example.org\n\n")
    );
    play.tap(&[Escape]);
    play.choose("Join by invite");
    play.type_text("RC1 and no more");
    play.tap(&[Enter]);
    assert!(play.menu().text().contains("cut short or mistyped"));
    play.tap(&[Escape]);
    assert!(!play.game.is_in_room());
    assert!(play.game.state.online.browser.is_none());

    play.choose("Find a game on the LAN");
    play.run();
    assert!(play.game.state.online.browser.is_some());
    play.tap(&[Escape]);
    play.run();
    assert!(play.game.state.online.browser.is_none());
}

#[test]
fn the_command_line_hosts_with_its_settings_and_names_a_bad_invite() {
    let track = testing::content().tracks.pop().unwrap().id;
    let mut play = Play::start(&format!(
        "--host -l {track} --laps 2 --car 3 --opponents easy"
    ));
    play.idle_until(|game| {
        game.state
            .online
            .room
            .as_ref()
            .unwrap()
            .client
            .me()
            .is_some()
    });
    assert_eq!(play.room().target, RoomTarget::Host(Reach::Lan));
    let settings = &play.lobby().settings;
    assert_eq!(
        (settings.track.name(), settings.laps, settings.opponents),
        (track.name(), 2, Some(Difficulty::Easy))
    );
    assert_eq!(play.me().unwrap().entry.car, CarModel::Hummer.into());

    let cli = Cli {
        join: Some("hello".into()),
        ..Cli::default()
    };
    let error = Game::new(cli, play.saved(), || None).err().unwrap();
    assert!(format!("{error:#}").starts_with("--join: This is not an invite"));
}

#[test]
fn the_hosts_rules_bind_the_guests_choices_and_both_are_remembered() {
    let (mut ann, mut bob) = host_and_guest();
    bob.choose("Car");
    bob.use_by_keys("Car", &[ArrowRight]);
    bob.use_by_keys("Paint", &[ArrowLeft, Escape]);
    ann.choose("Track and rules");
    ann.use_by_keys("Laps", &[ArrowRight, ArrowRight]);

    ann.choose("Cars and parts");
    let buggy = ann.game.state.content.car_name(CarModel::Buggy);
    ann.use_by_keys(&buggy, &[ArrowLeft, ArrowLeft]);
    let entry = |play: &Play| play.lobby().members[1].entry.clone();
    until(&mut ann, &mut bob, |ann, _| {
        entry(ann).upgrades == Upgrades::all(1) && entry(ann).paint == 3
    });
    assert_eq!(entry(&ann).car, CarModel::Buggy.into());

    // Bob gets his parts back with the right to have them, and cannot change the rules.
    ann.tap(&[ArrowRight, ArrowRight]);
    bob.choose("Track and rules");
    bob.use_by_keys("Laps", &[ArrowRight]);
    until(&mut ann, &mut bob, |_, bob| {
        entry(bob).upgrades == Upgrades::all(3) && bob.lobby().settings.laps == 5
    });
    assert_eq!(ann.saved().wanted_settings().laps, 5);
    assert_eq!(bob.saved().wanted_settings().laps, 3);
    assert_eq!(bob.saved().wanted_entry().car, CarModel::Buggy.into());
}

#[test]
fn a_kicked_guest_can_come_back_a_banned_one_cannot_and_a_host_is_asked_before_leaving() {
    let (mut ann, mut bob) = host_and_guest();
    ann.game.ask_to_close();
    assert!(ann.game.requests.exit.is_none());
    ann.tap(&[Enter]);
    ann.choose("Leave");
    assert_eq!(
        *ann.menu().screen(),
        Screen::Room(RoomScreen::Close { quits: false })
    );
    ann.tap(&[Enter]);

    for (removal, sentence) in [
        ("Kick", "You were kicked from the room."),
        ("Ban", "You are banned from this room."),
    ] {
        until(&mut ann, &mut bob, |ann, bob| {
            bob.me().is_some() && ann.lobby().members.len() == 2
        });
        for label in ["Kick or ban", "Bob", removal] {
            ann.choose(label);
        }
        ann.tap(&[Escape]);
        until(&mut ann, &mut bob, |ann, bob| {
            !bob.game.is_in_room() && ann.lobby().members.len() == 1
        });
        assert!(bob.menu().text().ends_with(sentence));
        bob.choose("Join again");
    }
    until(&mut ann, &mut bob, |_, bob| !bob.game.is_in_room());
    assert!(
        bob.menu()
            .text()
            .ends_with("You are banned from this room.")
    );

    let mut cat = player("Cat", &[]);
    cat.paste_and_join(ann.room().invite.as_ref().unwrap());
    until(&mut ann, &mut cat, |ann, _| ann.room().has_guests());
    ann.choose("Leave");
    ann.choose("Close the room");
    until(&mut ann, &mut cat, |_, cat| !cat.game.is_in_room());
    assert!(cat.menu().text().ends_with("The host has closed the room."));
    assert_eq!(*ann.menu().screen(), Screen::Online);
}

#[test]
fn a_gamepad_alone_chats_votes_and_gets_through_the_last_race_of_a_server() {
    let mut play = player("Pad", &[]);
    let server = server(&play, |config| {
        let mut schedule = Schedule::default();
        schedule.rotation = [1, 2]
            .map(|laps| ScheduledRace {
                track: TrackSlot::FIRST.into(),
                laps,
            })
            .into();
        schedule.races = Some(1);
        config.schedule = Some(schedule);
    });
    let mut entry = Entry::new("Fan");
    entry.is_spectator = true;
    let mut fan = Other::new(server.join(credentials(2), entry, play.game.state.library()));
    play.join(&server);
    until(&mut play, &mut fan, |play, _| {
        play.me().is_some() && play.lobby().members.len() == 2
    });

    for label in ["Chat", "Hello!", "Chat", "Spell a line", "Add A"] {
        play.use_by_pad(label, Button::South);
    }
    play.use_by_pad("Letter", Button::DPadLeft);
    for label in [
        "Add )",
        "Send",
        "Back",
        "Back",
        "Vote to kick",
        "Fan",
        "Vote to kick",
        "Back",
        "Vote for a track",
    ] {
        play.use_by_pad(label, Button::South);
    }
    play.use_by_pad("Track", Button::DPadRight);
    play.use_by_pad("Vote", Button::South);
    until(&mut play, &mut fan, |play, fan| {
        play.me().unwrap().vote == Some(1) && fan.heard.iter().any(|line| line.contains("kick"))
    });
    assert!(
        fan.heard
            .ends_with(&["Pad: Hello!", "Pad: A)", "1 of 2 votes to kick Fan"].map(String::from))
    );

    play.press(Button::East);
    play.use_by_pad("Ready", Button::South);
    until(&mut play, &mut fan, |play, _| {
        play.game.mode.session().is_some()
    });
    play.press(Button::Select);
    play.use_by_pad("Sorry!", Button::South);
    assert!(play.game.shows_bare_race());
    play.press(Button::Start);
    play.use_by_pad("Give up", Button::South);

    // The room closes with its race, and the results are still to be read.
    until(&mut play, &mut fan, |play, _| !play.game.is_in_room());
    assert_eq!(play.standings().unwrap().rows[0].name, "Pad");
    play.press(Button::South);
    assert!(
        play.menu()
            .text()
            .ends_with("The host has closed the room.")
    );
    assert!(fan.heard.contains(&"Pad: Sorry!".into()));
}

#[test]
fn a_full_room_of_unruly_names_fits_every_screen_of_a_small_window() {
    let mut play = player("Bob", &[]);
    let (server, mut owner) = visit(&mut play, &player("Owner", &[]));
    let mut entry = Entry::new(&"中%s".repeat(8));
    entry.portrait = Text::new("../Textures.1/secret.tga");
    let mut crowd: Vec<_> = (2..16)
        .map(|number| {
            server.join(
                credentials(number),
                entry.clone(),
                play.game.state.library(),
            )
        })
        .collect();
    for client in &mut crowd {
        client.ask(rccars_net::Request::Say(Text::new(&"W中".repeat(80))));
        client.flush();
    }
    until(&mut play, &mut owner, |play, _| {
        play.lobby().members.len() == 16 && play.chat().len() == 14
    });
    assert_eq!(play.lobby().stage, Stage::Waiting);
    assert_eq!(play.room().portrait(&entry.portrait), "Face1.tga");
    play.tap(&[KeyT]);
    play.type_text(&"W".repeat(200));
    assert_eq!(play.room().chat.draft.len(), 160);
    play.assert_drawn_inside();
    let last = play.lobby().members[15].id;
    use RoomScreen::{Car, Chat, EndRace, Limits, Members, Offers, Rules, Spelling, Vote};
    for screen in [
        Car,
        Chat,
        EndRace,
        Limits,
        Members,
        Offers,
        Rules,
        Spelling,
        Vote,
        RoomScreen::Member(last),
        RoomScreen::Race,
    ] {
        play.game.show_lobby([Screen::Room(screen)]);
        play.assert_drawn_inside();
    }
}
