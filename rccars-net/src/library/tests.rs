use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use rccars_build::encode_png;
use rccars_formats::catalog::{CarId, TrackSlot};
use rccars_formats::csi::Image;
use rccars_formats::scene::Node;
use rccars_formats::{MemorySource, Textures};
use rccars_sim::Difficulty;
use tempfile::TempDir;

use super::*;
use crate::tests::models::{van, yard};
use crate::{
    Client, Credentials, DataState, Entry, Event, Failure, HostConfig, Request, Secret, Server,
};

type Files<'a> = [(&'a str, &'a [u8])];

const ROOM: Secret = Secret([7; 16]);
const UPGRADES: &str = "Scripts/upgrades.ini";
const FAST: (&str, &[u8]) = (
    UPGRADES,
    b"Section Keys \"TIRES\"\n OverkillUpgrades (float[4]) = 1.5, 1.5, 1.5, 1.5\nEnd\n",
);
const SLOW: (&str, &[u8]) = (
    UPGRADES,
    b"Section Keys \"TIRES\"\n OverkillUpgrades (float[4]) = 0.5, 0.5, 0.5, 0.5\nEnd\n",
);
const RED: [u8; 4] = [255, 0, 0, 255];

static GAME: LazyLock<Install> = LazyLock::new(rccars_demo::proving_ground);

/// A player's folders.
struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn cache(&self) -> PathBuf {
        self.0.path().join("received")
    }

    /// Starts its game afresh with these mods, which are called `mod0` and so on.
    fn library(&self, mods: &[&Files]) -> Library {
        self.library_on(
            &GAME,
            mods,
            &Generation::cached_in(self.0.path().join("compiled")),
        )
    }

    fn library_on(&self, game: &Install, mods: &[&Files], generation: &Generation) -> Library {
        let folders = tempfile::tempdir_in(&self.0).unwrap().keep();
        let mut install = game.clone();
        let mut opened = Vec::new();
        for (number, files) in mods.iter().enumerate() {
            let folder = folders.join(format!("mod{number}"));
            for (path, content) in *files {
                fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
                fs::write(folder.join(path), content).unwrap();
            }
            opened.push(Mod::open(&folder).unwrap());
            install = opened[number].lay_over(install, generation).unwrap();
        }
        Library::new(install, opened, generation.clone(), self.cache())
    }
}

/// The first track with a node that changes its file and not its race.
fn repainted() -> Vec<u8> {
    let mut scene = GAME.parse("RCCarsDB/beach_1.sb", Scene::parse).unwrap();
    scene.root.children.push(Node::folder("repainted"));
    scene.to_bytes()
}

fn settings(track: &str) -> Settings {
    Settings::new("Room", TrackId::new(track).unwrap())
}

fn host(library: Library, settings: Settings) -> Server {
    Server::start(HostConfig::new(ROOM, settings), library)
}

fn join(server: &Server, library: Library) -> Client {
    static PLAYERS: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(1);
    let player = Secret([PLAYERS.fetch_add(1, std::sync::atomic::Ordering::Relaxed); 16]);
    server.join(
        Credentials { room: ROOM, player },
        Entry::new("Guest"),
        library,
    )
}

/// Updates the `clients` until `outcome` has one for the first.
fn wait<T>(clients: &mut [&mut Client], mut outcome: impl FnMut(&mut Client) -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        for client in &mut *clients {
            client.update();
        }
        if let Some(outcome) = outcome(clients[0]) {
            return outcome;
        }
        assert!(
            began.elapsed() < Duration::from_secs(600),
            "{:?}",
            clients[0].data()
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Where a guest stands once it has compared and fetched all that it may, or why it has left.
fn settle(client: &mut Client) -> Result<DataState, Failure> {
    wait(&mut [client], |client| {
        if let Some(Event::Left(failure)) = client.next_event() {
            return Some(Err(failure));
        }
        matches!(client.data(), DataState::Offered | DataState::Same).then(|| Ok(client.data()))
    })
}

fn offered(client: &Client) -> Vec<&str> {
    client.offers().iter().map(|offer| &*offer.name).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    files
}

/// What a guest finds who fetches all that the host has in `content`.
fn fetch_all(guest: &Library, content: HostContent) -> (Verdict, Install) {
    let offers = content.inventory.offers.iter().cloned();
    let fetched = offers
        .zip(content.parcels.iter().map(|zip| zip.to_vec()))
        .collect();
    guest.check(&Check {
        serial: 1,
        inventory: Box::new(content.inventory),
        fetched,
    })
}

#[test]
fn a_guest_is_offered_agrees_fetches_once_and_loads_the_hosts_race() {
    let machines = [Machine::new(), Machine::new()];
    let added: &Files = &[
        ("tracks/yard.glb", &yard(6.0)),
        ("cars/van.glb", &van()),
        ("cars/van.toml", b"top_speed_kmh = 40"),
        ("cars/broken.glb", b"glTF"),
    ];
    // The host's opponents have driven without its second mod, and its game is showing a draft.
    let drafts = Generation::cached_in(machines[0].0.path().join("compiled")).draft();
    let mut settings = settings("yard");
    settings.opponents = Some(Difficulty::Easy);
    let server = host(
        machines[0].library_on(&GAME, &[added, &[FAST]], &drafts),
        settings,
    );
    let skin = encode_png(&Image::filled(2, 2, RED)).unwrap();
    let own: &[&Files] = &[
        &[FAST],
        &[
            ("tracks/yard.glb", &yard(7.0)),
            ("textures/sand.png", &skin),
        ],
    ];
    let mut guest = join(&server, machines[1].library(own));
    assert_eq!(settle(&mut guest), Ok(DataState::Offered));
    assert_eq!(offered(&guest), ["yard", "van"]);
    let sizes: u32 = guest.offers().iter().map(|offer| offer.size).sum();

    // The guest stays in touch all this while, and fetches nothing.
    let mut owner = server.join_as_owner(Entry::new("Host"));
    wait(&mut [&mut owner, &mut guest], |owner| {
        (owner.data() == DataState::Same).then_some(())
    });
    assert_eq!(guest.data(), DataState::Offered);
    assert!(!machines[1].cache().exists());
    guest.accept_offers();
    assert_eq!(settle(&mut guest), Ok(DataState::Same));
    let kept = files_in(&machines[1].cache());
    assert_eq!(
        kept.iter()
            .map(|path| path.metadata().unwrap().len())
            .sum::<u64>(),
        u64::from(sizes)
    );
    assert!(!machines[0].cache().exists());

    let mut entry = Entry::new("Guest");
    entry.car = CarId::new("van").unwrap();
    guest.ask(Request::Enter(entry));
    guest.ask(Request::Ready(true));
    wait(&mut [&mut owner, &mut guest], |owner| {
        owner
            .lobby()?
            .members
            .iter()
            .all(crate::Member::would_start)
            .then_some(())
    });
    owner.ask(Request::Start);
    let card = wait(&mut [&mut guest, &mut owner], |guest| {
        match guest.next_event()? {
            Event::Load(card) => Some(card),
            _ => None,
        }
    });
    let race = Race::load(guest.install(), &card.setup(), &mut Warnings::new()).unwrap();
    assert!(guest.begin(&race), "the digest is the host's");
    assert_eq!(race.cars().len(), 5);
    assert_eq!(race.cars()[guest.car().unwrap()].id().to_string(), "van");
    assert!((race.route().unwrap().checkpoint(0).position.x - 6.0).abs() < 0.01);
    assert_eq!(
        Textures::new(guest.install(), "")
            .load("sand")
            .unwrap()
            .decode()
            .pixel(0, 0),
        RED
    );
    let scene = |client: &Client| client.install().read("RCCarsDB/yard.sb").unwrap();
    assert!(scene(&guest) == scene(&owner), "neither has a draft");

    assert_eq!(
        settle(&mut join(&server, machines[1].library(own))),
        Ok(DataState::Same)
    );
    let van = kept
        .iter()
        .find(|path| {
            fs::read(path)
                .unwrap()
                .windows(7)
                .any(|name| name == b"van.glb")
        })
        .unwrap();
    let whole = fs::read(van).unwrap();
    fs::write(van, &whole[..whole.len() - 1]).unwrap();
    let mut again = join(&server, machines[1].library(own));
    assert_eq!(settle(&mut again), Ok(DataState::Offered));
    assert_eq!(offered(&again), ["van"]);
    again.accept_offers();
    assert_eq!(settle(&mut again), Ok(DataState::Same));
    assert_eq!(fs::read(van).unwrap(), whole);
}

#[test]
fn only_allowed_cars_are_offered_and_one_that_the_guest_has_is_not() {
    let machine = Machine::new();
    let van = van();
    let library = machine.library(&[&[("cars/van.glb", &van), ("cars/bus.glb", &van)]]);
    let mut barred = settings("beach_1");
    barred.limits.added = None;
    assert!(
        library
            .inventory(&barred)
            .unwrap()
            .inventory
            .offers
            .is_empty()
    );

    let server = host(library, settings("beach_1"));
    let own: &Files = &[
        ("cars/van.glb", &van),
        ("cars/bus.glb", &van),
        ("cars/bus.toml", b"grip_g = 2"),
        ("readme.txt", b""),
    ];
    let mut guest = join(&server, machine.library(&[own]));
    assert_eq!(settle(&mut guest), Ok(DataState::Offered));
    assert_eq!(offered(&guest), ["bus"]);
}

#[test]
fn the_file_that_differs_is_named_with_its_side_and_a_harmless_one_is_not() {
    let machine = Machine::new();
    let outcome = |hosts: Library, guests: Library| {
        let server = host(hosts, settings("beach_1"));
        settle(&mut join(&server, guests)).map_err(|failure| failure.to_string())
    };
    let modded = |hosts: &[&Files], guests: &[&Files]| {
        outcome(machine.library(hosts), machine.library(guests))
    };
    let looks: &Files = &[
        ("RCCarsDB/beach_1.sb", &repainted()),
        ("Autoexec.gm", b"// mine"),
    ];
    assert_eq!(modded(&[looks], &[]), Ok(DataState::Same));
    assert_eq!(
        modded(&[looks], &[&[FAST]]).unwrap_err(),
        "Your game differs from the host's in Scripts/upgrades.ini because of your mod \"mod0\", so turn that off to race here."
    );
    assert_eq!(
        modded(&[looks, &[FAST]], &[]).unwrap_err(),
        "Your game differs from the host's in Scripts/upgrades.ini because of a mod of the host's, so install that mod too or ask the host to turn it off."
    );
    let both = modded(&[&[FAST]], &[looks, &[SLOW]]).unwrap_err();
    assert!(
        both.contains("in Scripts/upgrades.ini, where your mod \"mod1\" and a mod of the host's"),
        "{both}"
    );

    let on = |game: &Install| machine.library_on(game, &[], &Generation::default());
    let lacking = GAME.clone().without(UPGRADES);
    let mut files = MemorySource::new().with(FAST.0, FAST.1).unwrap();
    for folder in ["RCCarsDB", "Settings", "Splines", "Profiles"] {
        for path in GAME.list(folder) {
            files
                .insert(path.as_str(), GAME.read(path.as_str()).unwrap())
                .unwrap();
        }
    }
    let edited = Install::from_source(files);
    for (hosts, guests, start) in [
        (
            &*GAME,
            &lacking,
            "Your game lacks Scripts/upgrades.ini, which the host's has",
        ),
        (
            &lacking,
            &*GAME,
            "The host's game lacks Scripts/upgrades.ini, which yours has",
        ),
        (
            &*GAME,
            &edited,
            "Your game differs from the host's in Scripts/upgrades.ini, so",
        ),
        (
            &*GAME,
            &GAME.clone().without("RCCarsDB/beach_1.sb"),
            "Your game lacks RCCarsDB/beach_1.sb and",
        ),
    ] {
        let sentence = outcome(on(hosts), on(guests)).unwrap_err();
        assert!(sentence.starts_with(start), "{sentence}");
    }
}

#[test]
fn a_track_in_the_games_formats_races_the_same_over_a_namesake() {
    let machine = Machine::new();
    let scene = repainted();
    let line_up = GAME.read("Scripts/ailayouts.ini").unwrap();
    let mut settings = settings("attic");
    settings.opponents = Some(Difficulty::Easy);
    let content = machine
        .library(&[&[("RCCarsDB/attic.sb", &scene)]])
        .inventory(&settings)
        .unwrap();
    let guest = machine.library(&[&[
        ("RCCarsDB/attic.sb", b"another"),
        ("Scripts/attic_ai.ini", &line_up),
    ]]);
    let (verdict, install) = fetch_all(&guest, content);
    assert_eq!(verdict, Verdict::Same);
    assert!(!install.contains("Scripts/attic_ai.ini"));
}

fn zipped(files: &Files) -> Arc<[u8]> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(path, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner().into()
}

#[test]
fn a_bad_parcel_changes_nothing() {
    let machine = Machine::new();
    let guest = machine.library_on(&GAME, &[], &Generation::default());
    let before = files_in(machine.0.path());
    let honest = guest.inventory(&settings(TrackSlot::FIRST.name())).unwrap();
    let content = |kind, name: &str, zip: Arc<[u8]>| {
        let mut content = honest.clone();
        content.inventory.offers.push(Offer {
            kind,
            name: Text::new(name),
            size: zip.len() as u32,
            hash: hash(&zip),
        });
        content.parcels.push(zip);
        content
    };
    let model = van();
    let van = ("cars/van.glb", model.as_slice());
    let car = |files: &Files| content(OfferKind::Car, "van", zipped(files));
    let mut forged = car(&[van]);
    forged.inventory.offers[0].hash[0] ^= 1;
    for (content, cause) in [
        (
            car(&[van, ("../../escaped.txt", b"")]),
            "leads out of the mod",
        ),
        (car(&[van, ("C:/escaped.txt", b"")]), "leads out of the mod"),
        (forged, "not what was offered"),
        (
            car(&[("cars/van.glb", &vec![0; 65 << 20])]),
            "100 times its size",
        ),
        (car(&[("cars/bus.glb", &model)]), "it has no car `van`"),
        (car(&[("cars/van.glb", b"glTF")]), "cut short"),
        (
            content(OfferKind::Car, "van", b"no zip".as_slice().into()),
            "damaged",
        ),
        (
            content(OfferKind::Car, "Car1", zipped(&[van])),
            "which no car can be",
        ),
        (
            content(
                OfferKind::Track,
                "beach_1",
                zipped(&[("RCCarsDB/beach_1.sb", &repainted())]),
            ),
            "it has no track `beach_1`",
        ),
    ] {
        let (verdict, install) = fetch_all(&guest, content);
        assert!(
            matches!(&verdict, Verdict::Differs(sentence) if sentence.contains(cause)),
            "{cause}: {verdict:?}"
        );
        assert!(install.files().eq(GAME.files()), "{cause}");
        assert_eq!(files_in(machine.0.path()), before, "{cause}");
    }

    let grasping = car(&[
        van,
        FAST,
        ("Settings/tires1.ini", b""),
        ("cars/bus.glb", &model),
        ("/received.txt", b""),
    ]);
    let kept = downloads::path(&machine.cache(), &grasping.inventory.offers[0]);
    let (verdict, install) = fetch_all(&guest, grasping);
    assert_eq!(verdict, Verdict::Same);
    let added: Vec<_> = install
        .files()
        .map(|path| path.key())
        .filter(|path| install.is_modded(path))
        .collect();
    assert_eq!(
        added,
        [
            "addedcars/van.ini",
            "addedcars/van.sb",
            "notes/cars/van.txt",
            "textures.1/added_car_shadow_van.csi"
        ]
    );
    assert_eq!(files_in(&machine.cache()), [kept]);
    assert_eq!(files_in(machine.0.path()).len(), before.len() + 1);
}

#[test]
fn the_cache_makes_room_from_its_least_used_zips_alone() {
    let machine = Machine::new();
    let folder = machine.cache();
    let offers = [1, 2, 3].map(|byte| {
        let zip = [byte; 10];
        let offer = Offer {
            kind: OfferKind::Car,
            name: Text::new("van"),
            size: 10,
            hash: hash(&zip),
        };
        downloads::store(&folder, &offer, &zip).unwrap();
        let file = fs::File::options()
            .write(true)
            .open(downloads::path(&folder, &offer))
            .unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(u64::from(byte) << 28))
            .unwrap();
        offer
    });
    fs::write(folder.join("abcd.zip"), [0; 100]).unwrap();
    assert!(downloads::load(&folder, &offers[0]).is_some());
    downloads::trim(&folder, 25);
    assert_eq!(
        offers.map(|offer| downloads::path(&folder, &offer).exists()),
        [true, false, true]
    );
    assert!(folder.join("abcd.zip").exists());
}
