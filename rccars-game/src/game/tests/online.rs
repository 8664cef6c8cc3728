//! Online play, with rooms in memory or on loopback. A room has a real clock, so these tests wait
//! for what they expect and never for a time.

use std::sync::LazyLock;
use std::time::Instant;

use rccars_formats::catalog::{CarId, CarName, TrackSlot};
use rccars_formats::{Install, Warnings};
use rccars_net::{
    Bot, Client, Credentials, DataState, Entry, Fixture, HostConfig, Lobby, Member, Schedule,
    Secret, Server, Settings, Stage, Text,
};
use rccars_physics::Upgrades;
use rccars_sim::replay::RaceSource;
use rccars_sim::{Command, Rollback, TickInput};
use winit::keyboard::KeyCode::{ArrowLeft, ArrowRight, ControlLeft, KeyT, KeyV, KeyW};

use super::*;
use crate::input::ClipboardReply;
use crate::menu::RoomScreen;
use crate::online::{Room, Standings, WayIn};
use crate::store::Reach;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const LOBBY: Screen = Screen::Room(RoomScreen::Lobby);
const BOX_CAR: &[u8] = include_bytes!("../../../../rccars-build/samples/box_car.gltf");

/// A player called `name`, on the proving ground with these mods.
fn player(name: &str, mods: &[&TempDir]) -> Play {
    static YARD: LazyLock<Install> = LazyLock::new(rccars_demo::proving_ground);
    let folders: Vec<_> = mods.iter().map(|folder| folder.path().to_owned()).collect();
    let content = Content::with_mods(YARD.clone(), &folders, Default::default(), None).unwrap();
    let mut play = Play::start_in(tempfile::tempdir().unwrap(), content, "");
    play.game.state.profile_mut().name = name.into();
    play
}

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

/// Something that has to be kept running while a test waits.
trait Party {
    fn run(&mut self);
}

impl Party for Play {
    fn run(&mut self) {
        self.game.update(FRAME);
    }
}

/// A member of a room who has no game, and drives by itself.
struct Other {
    client: Client,
    bot: Bot,
    heard: Vec<String>,
    results: Option<Box<rccars_net::Results>>,
}

impl Other {
    fn new(client: Client) -> Self {
        Self {
            client,
            bot: Bot::new(Skill::EXPERT),
            heard: Vec::new(),
            results: None,
        }
    }
}

impl Party for Other {
    fn run(&mut self) {
        self.client.update();
        while let Some(event) = self.client.next_event() {
            match event {
                rccars_net::Event::Load(card) => {
                    let race =
                        Race::load(self.client.install(), &card.setup(), &mut Warnings::new());
                    self.bot.begin(&mut self.client, race.unwrap());
                }
                rccars_net::Event::Notice(notice) => self.heard.push(notice.to_string()),
                rccars_net::Event::RaceOver(results) => self.results = Some(results),
                _ => {}
            }
        }
        self.bot.play(&mut self.client);
        self.client.flush();
    }
}

/// Runs both until `is_done`.
#[track_caller]
fn until<A: Party, B: Party>(one: &mut A, other: &mut B, is_done: impl Fn(&A, &B) -> bool) {
    let began = Instant::now();
    while !is_done(one, other) {
        assert!(began.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
        one.run();
        other.run();
    }
}

/// A room in memory on the game of `host`, without a socket.
fn server(host: &Play, change: impl FnOnce(&mut HostConfig)) -> Server {
    let mut config = HostConfig::new(
        Secret::default(),
        Settings::new("Test", TrackSlot::FIRST.into()),
    );
    config.settings.laps = 1;
    change(&mut config);
    Server::start(config, host.game.state.library())
}

fn credentials(player: u8) -> Credentials {
    Credentials {
        room: Secret::default(),
        player: Secret([player; 16]),
    }
}

/// `play` as the only guest of a room in memory, and that room with its owner.
fn visit(play: &mut Play, host: &Play) -> (Server, Other) {
    let server = server(host, |_| {});
    let mut owner = Other::new(server.join_as_owner(Entry::new("Owner")));
    play.join(&server);
    until(play, &mut owner, |play, _| {
        play.me().is_some_and(|me| me.data != DataState::Checking)
    });
    (server, owner)
}

/// Gets `play` ready, and has `owner` start. Returns as soon as the game has loaded the race.
fn start_race(play: &mut Play, owner: &mut Other) {
    play.choose("Ready");
    until(play, owner, |_, owner| {
        owner
            .client
            .lobby()
            .unwrap()
            .members
            .iter()
            .all(Member::would_start)
    });
    owner.client.ask(rccars_net::Request::Start);
    until(play, owner, |play, _| play.game.mode.session().is_some());
}

/// Ann hosts on loopback by keys, and Bob pastes her invite.
fn host_and_guest() -> (Play, Play) {
    let mut ann = player("Ann", &[]);
    let mut bob = player("Bob", &[]);
    for label in ["Online", "Host a game", "Open the room"] {
        ann.choose(label);
    }
    until(&mut ann, &mut bob, |ann, _| {
        ann.room().invite.is_some() && ann.me().is_some()
    });
    ann.choose("Copy the invite");
    let Some(ClipboardRequest::Copy(invite)) = ann.game.requests.clipboard.take() else {
        panic!("nothing was copied");
    };
    bob.paste_and_join(&invite);
    until(&mut ann, &mut bob, |ann, bob| {
        bob.me().is_some() && ann.lobby().members.len() == 2
    });
    (ann, bob)
}

fn start_hosted_race(host: &mut Play, guest: &mut Play) {
    guest.choose("Ready");
    until(host, guest, |host, _| {
        host.menu().text().contains("Start: 2 of 2 ready")
    });
    host.choose("Start");
    until(host, guest, |host, guest| {
        host.is_driving() && guest.is_driving()
    });
}

impl Play {
    fn room(&self) -> &Room {
        self.game.state.online.room.as_ref().unwrap()
    }

    fn lobby(&self) -> &Lobby {
        self.room().client.lobby().unwrap()
    }

    fn me(&self) -> Option<&Member> {
        self.game.state.online.room.as_ref()?.client.me()
    }

    fn chat(&self) -> Vec<String> {
        let said = self.room().chat.lines.iter();
        said.filter_map(|line| Some(format!("{}: {}", line.speaker.as_ref()?, line.text)))
            .collect()
    }

    fn is_driving(&self) -> bool {
        let session = self.game.mode.session();
        session.is_some_and(|session| {
            session.race().phase() == Phase::Racing && session.online_car().is_some()
        })
    }

    fn standings(&self) -> Option<&Standings> {
        match self.menu().screen() {
            Screen::Standings(standings) => Some(standings),
            _ => None,
        }
    }

    fn rollback(&mut self) -> &mut Rollback {
        match &mut self.game.mode.session_mut().unwrap().source {
            RaceSource::Online(rollback) => rollback,
            other => panic!("{other:?} is not online"),
        }
    }

    fn join(&mut self, server: &Server) {
        let state = &self.game.state;
        let client = server.join(credentials(1), state.wanted_entry(), state.library());
        let room = Room::new(client, WayIn::Invite(String::new()), state);
        self.game.settle_in(room);
    }

    fn paste_and_join(&mut self, invite: &str) {
        self.choose("Online");
        self.game.handle(&key_down(ControlLeft));
        self.tap(&[KeyV, ControlLeft]);
        assert_eq!(
            self.game.requests.clipboard.take(),
            Some(ClipboardRequest::Paste)
        );
        let text = format!("invite: {invite}\r\n");
        self.game
            .handle(&Input::Clipboard(ClipboardReply::Pasted(text)));
        self.tap(&[Enter]);
    }

    #[track_caller]
    fn use_by_pad(&mut self, label: &str, button: Button) {
        self.focus(label, |play| play.press(Button::DPadDown));
        self.press(button);
    }

    /// Presses the W key for every letter, and leaves it down.
    fn type_text(&mut self, text: &str) {
        for letter in text.chars() {
            self.game.handle(&Input::KeyDown {
                key: KeyW,
                text: Some(letter),
                is_repeat: false,
            });
        }
    }

    fn assert_drawn_inside(&mut self) {
        let mut frame = Frame::default();
        frame.begin([400, 300]);
        self.game.draw(&mut frame);
        let corners = frame.canvas.quads().iter().flat_map(|quad| quad.corners);
        let outside =
            corners.filter(|[x, y]| !(-0.1..=400.1).contains(x) || !(-0.1..=300.1).contains(y));
        assert_eq!(outside.count(), 0, "{:?}", self.menu().screen());
    }
}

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
    assert_eq!(play.room().way_in, WayIn::Host(Reach::Lan));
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
fn nothing_pauses_a_race_and_both_games_end_it_alike() {
    let (mut ann, mut bob) = host_and_guest();
    bob.game.cli.dev = true;
    bob.game.cli.record = Some(bob.folder.path().join("bob.rcreplay"));
    ann.game.state.plans.is_mirrored = true;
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
        .part(&crate::words::of_failure(&rccars_net::Failure::Lost));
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
            .map(|laps| Fixture {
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
