//! Whole races, on the install that is under test.

use std::collections::BTreeSet;

use rccars_audio::{Bank, MenuCue, MenuSound, Mixer, RaceSound, SAMPLE_RATE, Volumes};
use rccars_formats::catalog::CarModel;
use rccars_formats::scene::{Node, Scene, Sound, SoundChannel};
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::{Placement, UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::world::Kind;
use rccars_sim::{Command, Pedals, PlayerSetup, Race, RaceSetup, TickInput};

use crate::{loudness, peak, sine, take, wav};

pub(crate) const TICK_FRAMES: usize = SAMPLE_RATE as usize / 60;

pub(crate) struct Ears {
    pub(crate) race: Race,
    pub(crate) sound: RaceSound,
    pub(crate) warnings: Warnings,
}

impl Ears {
    pub(crate) fn new(install: &Install, setup: &RaceSetup) -> Self {
        let race = Race::load(install, setup, &mut Warnings::new()).unwrap();
        let mut warnings = Warnings::new();
        let sound = RaceSound::load(&Bank::open(install, &mut warnings), &race, &mut warnings);
        Self {
            race,
            sound,
            warnings,
        }
    }

    /// The names of what sounds after a tick, in lower case.
    pub(crate) fn tick(&mut self, input: &TickInput) -> BTreeSet<String> {
        self.race.step(input);
        self.sound.tick(&self.race, None);
        self.sound
            .voices()
            .iter()
            .map(|voice| voice.clip.name().to_ascii_lowercase())
            .collect()
    }

    fn put(&mut self, at: Vec3, speed: f32) -> BTreeSet<String> {
        self.tick(&TickInput::default().with(Command::Place {
            car: 0,
            at: Placement::new(at, 0.0),
            speed,
        }))
    }
}

pub(crate) fn solo(track: &str) -> RaceSetup {
    RaceSetup::solo(track, PlayerSetup::new(CarModel::Overkill))
}

fn with_objects(track: &str) -> RaceSetup {
    let mut setup = solo(track);
    setup.objects = true;
    setup
}

#[test]
fn a_driven_race_is_heard_within_full_scale_and_allocates_nothing() {
    let mut ears = Ears::new(&rccars_demo::test_install(), &RaceSetup::new("beach_1"));
    let mut driver = RacingDriver::for_race(&ears.race, Skill::EXPERT).unwrap();
    let (mut mixer, mut remote) = Mixer::new(SAMPLE_RATE);
    let mut names = BTreeSet::new();
    let mut samples = Vec::new();
    for _ in 0..25 * 60 {
        ears.race.step(&TickInput::new(driver.drive(&ears.race, 0)));
        assert_eq!(
            allocation_counter::measure(|| ears.sound.tick(&ears.race, None)).count_total,
            0
        );
        names.extend(
            ears.sound
                .voices()
                .iter()
                .map(|voice| voice.clip.name().to_ascii_lowercase()),
        );
        remote.play(ears.sound.voices(), Volumes::FULL);
        samples.extend(take(&mut mixer, TICK_FRAMES).concat());
    }
    for name in [
        "noise1",
        "cp_start",
        "prestart",
        "motor_accel1",
        "motorai_accel1",
        "cp",
    ] {
        assert!(names.contains(name), "{name} is not among {names:?}");
    }
    assert!(peak(&samples) <= 1.0);
    assert!(loudness(&samples) > 0.02);
}

#[test]
fn the_beeps_begin_with_the_three_and_a_restart_cuts_everything() {
    let mut ears = Ears::new(&rccars_demo::test_install(), &RaceSetup::new("beach_1"));
    let throttle = TickInput::new(Pedals::drive(1.0, 0.0));
    assert_eq!(
        (0..100).position(|_| ears.tick(&throttle).contains("cp_start")),
        Some(60)
    );
    for _ in 0..300 {
        ears.tick(&throttle);
    }
    let before = ears.sound.voices().to_vec();
    let names = ears.tick(&throttle.with(Command::Restart));
    assert!(
        before
            .iter()
            .any(|voice| voice.clip.name().starts_with("motor_"))
    );
    assert!(names.contains("cp_start"), "{names:?}");
    assert!(
        !names.iter().any(|name| name.starts_with("motor")),
        "{names:?}"
    );
    assert!(
        ears.sound
            .voices()
            .iter()
            .all(|voice| before.iter().all(|old| old.id != voice.id))
    );
}

#[test]
fn passing_close_beside_a_checkpoint_is_heard_once_on_leaving_it() {
    for (aside, expected) in [(3.0, vec![43]), (4.5, vec![])] {
        let mut ears = Ears::new(&rccars_demo::test_install(), &solo("beach_1"));
        let route = ears.race.route().unwrap();
        let target = route.checkpoint(1).position;
        let way = route.heading_through(route.index_of(1));
        // In decimetres past the checkpoint; at 40 the car is 5 m from it.
        let starts = (-62..80).step_by(5).filter(|&along| {
            ears.put(
                target + way.cross(&UP) * aside + way * (along as f32 / 10.0),
                0.0,
            );
            ears.sound
                .voices()
                .iter()
                .any(|voice| voice.clip.name() == "cp_beside" && voice.position == 0.0)
        });
        assert_eq!(starts.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_prop_is_heard_when_a_car_hits_it() {
    let mut ears = Ears::new(&rccars_demo::test_install(), &with_objects("beach_1"));
    let prop = ears
        .race
        .world()
        .figures()
        .find(|figure| figure.object().kind() == Kind::Prop)
        .unwrap();
    let place = prop.position();
    let knock = prop
        .object()
        .sound_channel()
        .unwrap()
        .node
        .all::<Sound>()
        .next()
        .unwrap()
        .name()
        .to_ascii_lowercase();
    assert!(!ears.put(place - Vec3::z() * 0.7, 4.0).contains(&knock));
    assert!((0..30).any(|_| ears.tick(&TickInput::default()).contains(&knock)));
}

#[test]
fn two_players_have_an_engine_each_at_half_the_power() {
    let gains = |players: &[CarModel]| {
        let mut setup = solo("beach_1");
        setup.players = players.iter().copied().map(PlayerSetup::new).collect();
        let mut ears = Ears::new(&rccars_demo::test_install(), &setup);
        let mut input = TickInput::default();
        for player in 0..2 {
            input.set_pedals(player, Pedals::drive(1.0, 0.0));
        }
        let mut gains = [None; 2];
        for _ in 0..90 {
            ears.tick(&input);
            for (gain, name) in gains.iter_mut().zip(["motor_accel1", "motor_b_accel1"]) {
                *gain = gain.or(ears
                    .sound
                    .voices()
                    .iter()
                    .find(|voice| voice.clip.name() == name)
                    .map(|voice| voice.gains[0]));
            }
        }
        gains
    };
    let [alone, nobody] = gains(&[CarModel::Overkill]);
    let [first, second] = gains(&[CarModel::Overkill, CarModel::Buggy]);
    assert!(nobody.is_none());
    assert!(second.is_some());
    assert!(((first.unwrap() / alone.unwrap()).powi(2) - 0.5).abs() < 1e-4);
}

#[test]
fn a_source_is_louder_on_its_side_and_20_db_down_at_its_far_distance() {
    // The only sound is a tone with a volume of 86, from a waterfall at the origin.
    let install = rccars_demo::proving_ground();
    let mut track = install.parse("RCCarsDB/beach_1.sb", Scene::parse).unwrap();
    track
        .root
        .children
        .insert(0, Node::marker("WATER_FALL_1", Default::default()));
    let channel = Node::sound_channel("water_fall", SoundChannel::new(10.0, 3.0))
        .with_child(Node::sound("tone", Sound::default()).with_flags(Sound::LOOP));
    let table: rccars_formats::sound_table::SoundTable =
        [rccars_formats::sound_table::Entry::new("tone", 86)]
            .into_iter()
            .collect();
    let files = [
        ("RCCarsDB/beach_1.sb", track.to_bytes()),
        ("RCCars.sb", Scene::new([channel]).to_bytes()),
        ("Sound/tone.wav", wav(sine(441.0, 0.5, 1000))),
        ("Sound/snd.dat", table.to_bytes().unwrap()),
    ];
    let source = files
        .into_iter()
        .fold(MemorySource::new(), |source, (path, file)| {
            source.with(path, file).unwrap()
        });
    let mut ears = Ears::new(
        &install.without("Sound/noise1.wav").with_source(source),
        &solo("beach_1"),
    );
    assert!(
        ears.warnings
            .iter()
            .any(|warning| warning == "RCCars.sb has no sound channel `car_motor`; it is silent")
    );

    // The camera looks along +Z, so +X is on its left.
    for (eye, expected) in [
        ([0.0, 0.0, -2.0], [1.0, 1.0]),
        ([-2.0, 0.0, 0.0], [1.0, 0.0]),
        ([1.2, 0.0, -1.6], [0.4, 1.0]),
        ([0.0, 0.0, -9.999], [0.1, 0.1]),
        ([0.0, 0.0, -10.0], [0.0, 0.0]),
    ] {
        let (mut mixer, mut remote) = Mixer::new(48_000);
        ears.race.step(&TickInput::default());
        ears.sound.tick(
            &ears.race,
            Some(Viewpoint::from_angles(eye.into(), 0.0, 0.0)),
        );
        remote.play(ears.sound.voices(), Volumes::FULL);
        let found = take(&mut mixer, 4000).map(|side| peak(&side) / (0.5 * 0.1995));
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() < 0.002),
            "{eye:?}: {found:?}"
        );
    }
}

#[test]
fn a_menus_sounds_overlap_across_channels_and_end() {
    let warnings = &mut Warnings::new();
    let mut menu = MenuSound::load(
        &Bank::open(&rccars_demo::test_install(), warnings),
        warnings,
    );
    menu.update(
        Default::default(),
        [
            MenuCue::ButtonFocus,
            MenuCue::ButtonPress,
            MenuCue::PreviousScreen,
        ],
    );
    assert_eq!(
        menu.voices()
            .iter()
            .map(|voice| voice.clip.name())
            .collect::<Vec<_>>(),
        ["ButtonPress", "ChangeScreenLeft"]
    );
    menu.update(std::time::Duration::from_secs(60), []);
    assert!(menu.voices().is_empty());
    assert!(warnings.is_empty());
}

/// A race on the first track that has an object of that kind.
fn with_a(kind: Kind) -> Ears {
    let install = rccars_demo::test_install();
    let mut races = install
        .tracks()
        .into_iter()
        .map(|track| Ears::new(&install, &with_objects(track.name())));
    races
        .find(|ears| {
            ears.race
                .world()
                .figures()
                .any(|figure| figure.object().kind() == kind)
        })
        .unwrap()
}

#[test]
fn a_guard_is_heard_firing() {
    let mut ears = with_a(Kind::Guard);
    let guard = ears
        .race
        .world()
        .characters()
        .find(|figure| figure.object().kind() == Kind::Guard)
        .unwrap();
    let target = guard.position() + guard.pose(1.0) * Vec3::z() * 2.0;
    let mut names = ears.put(target, 0.0);
    for _ in 0..300 {
        names.extend(ears.tick(&TickInput::default()));
    }
    assert!(names.contains("burst"), "{names:?}");
    assert!(names.contains("bullet"), "{names:?}");
}

#[test]
fn a_road_car_is_heard_from_the_roadside() {
    let mut ears = with_a(Kind::RoadCar);
    let is_heard = |_| {
        ears.race.step(&TickInput::default());
        let vehicle = ears.race.world().traffic().on_the_road().next();
        let camera = vehicle.map(|vehicle| {
            Viewpoint::from_angles(vehicle.path_point() + Vec3::new(3.0, 1.0, 0.0), 0.0, 0.0)
        });
        ears.sound.tick(&ears.race, camera);
        ears.sound
            .voices()
            .iter()
            .any(|voice| voice.clip.name().starts_with("roadcar"))
    };
    assert!((0..60 * 60).any(is_heard));
}

#[test]
fn the_sea_is_heard_from_the_water_below_and_fades_with_height() {
    let install = rccars_demo::test_install();
    let mut ears = Ears::new(&install, &solo("beach_1"));
    let assets = ears.race.assets().clone();
    let rocks = Vec3::from(
        assets
            .read_scenes(&install)
            .unwrap()
            .track
            .marker("water_splash_1")
            .unwrap()
            .transform
            .matrix()
            .position(),
    );
    let level = assets.track().water_at(rocks, 10.0).unwrap().level;
    let [low, middle, high] = [1.0, 6.5, 30.0].map(|height| {
        ears.race.step(&TickInput::default());
        ears.sound.tick(
            &ears.race,
            Some(Viewpoint::from_angles(
                Vec3::new(rocks.x, level + height, rocks.z),
                0.0,
                0.0,
            )),
        );
        let gain = |name: &str| {
            ears.sound
                .voices()
                .iter()
                .find(|voice| voice.clip.name() == name)
                .map(|voice| voice.gains[0])
        };
        (gain("water"), gain("water_splash"))
    });
    assert!((middle.0.unwrap() / low.0.unwrap() - 0.3162).abs() < 0.001);
    assert!(low.1.is_some());
    assert!(high == (None, None));
}

#[test]
fn a_mirrored_race_is_heard_with_left_and_right_swapped() {
    let install = rccars_demo::proving_ground();
    let [plain, mirrored] = [false, true].map(|is_mirrored| {
        let mut setup = RaceSetup::new("beach_1");
        setup.countdown = false;
        setup.is_mirrored = is_mirrored;
        let mut ears = Ears::new(&install, &setup);
        for _ in 0..60 {
            ears.tick(&TickInput::default());
        }
        Vec::from_iter(ears.sound.voices().iter().map(|voice| voice.gains))
    });
    assert!(plain.iter().any(|[left, right]| left != right));
    assert_eq!(
        Vec::from_iter(plain.iter().map(|&[left, right]| [right, left])),
        mirrored
    );
}

#[test]
fn the_followed_car_of_the_attract_demo_sounds_as_a_driven_one_does() {
    let install = rccars_demo::proving_ground();
    let heard = |setup: &RaceSetup| {
        let mut ears = Ears::new(&install, setup);
        let throttle = TickInput::new(Pedals::drive(1.0, 0.0));
        BTreeSet::from_iter((0..120).flat_map(|_| ears.tick(&throttle)))
    };
    let attract = RaceSetup::attract("beach_1");
    let race = Race::load(&install, &attract, &mut Warnings::new()).unwrap();
    let model = race.cars()[race.attract().unwrap().followed].model();
    let driven = heard(&RaceSetup::solo("beach_1", PlayerSetup::new(model)));
    let engine = BTreeSet::from_iter(driven.into_iter().filter(|name| name.contains("motor")));
    assert!(engine.len() > 1, "{engine:?}");
    let followed = heard(&attract);
    assert!(engine.is_subset(&followed), "{engine:?} {followed:?}");
}
