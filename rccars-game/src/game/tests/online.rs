//! Online play, with rooms in memory or on loopback. A room has a real clock, so these tests wait
//! for what they expect and never for a time.

mod added_content;
mod lobby;
mod races;

use std::sync::LazyLock;
use std::time::Instant;

use rccars_formats::catalog::{CarId, CarName, TrackSlot};
use rccars_formats::{Install, Warnings};
use rccars_net::{
    Bot, Client, Credentials, DataState, Entry, HostConfig, Lobby, Member, Schedule, ScheduledRace,
    Secret, Server, Settings, Stage, Text,
};
use rccars_physics::Upgrades;
use rccars_sim::replay::RaceSource;
use rccars_sim::{Command, Rollback, TickInput};
use winit::keyboard::KeyCode::{ArrowLeft, ArrowRight, ControlLeft, KeyT, KeyV, KeyW};

use super::*;
use crate::input::ClipboardReply;
use crate::menu::RoomScreen;
use crate::online::{Room, RoomTarget, Standings};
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
        let room = Room::new(client, RoomTarget::Invite(String::new()), state);
        self.game.adopt_room(room);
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
