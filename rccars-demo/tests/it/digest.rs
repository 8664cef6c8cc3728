//! What a race's digest follows, and what it does not.

use rccars_formats::scene::{Instance, Mesh, Node, Scene};
use rccars_formats::slider::Sliders;
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_sim::{Pedals, Race, RaceSetup, TickInput};

fn race(install: &Install) -> Race {
    let setup = RaceSetup::new(&install.tracks()[0]);
    Race::load(install, &setup, &mut Warnings::new()).unwrap()
}

fn with_file(path: &str, bytes: Vec<u8>) -> Install {
    rccars_demo::test_install().with_source(MemorySource::new().with(path, bytes).unwrap())
}

fn with_slider(group: &str, key: &str, position: i32) -> Install {
    let sliders = Sliders::load(&rccars_demo::test_install(), group);
    let mut sliders = sliders.unwrap().unwrap();
    sliders.set(key, position);
    with_file(&format!("Settings/{group}.ini"), sliders.to_text().unwrap())
}

fn with_nodes(mut change: impl FnMut(&mut Node)) -> Install {
    let install = rccars_demo::test_install();
    let path = install.tracks()[0].scene_path();
    let mut scene = install.parse(&path, Scene::parse).unwrap();
    scene.root.walk_mut(&mut change);
    with_file(&path, scene.to_bytes())
}

fn with_moved(is_chosen: impl Fn(&Node) -> bool) -> Install {
    with_nodes(|node| {
        if is_chosen(node) {
            node.transform.position[0] += 0.01;
        }
    })
}

#[test]
fn the_digest_changes_with_all_that_the_simulation_reads() {
    let plain = rccars_demo::test_install();
    let opponent = race(&plain).line_up().entrants[0].variants()[0]
        .path()
        .to_owned();
    let is_object = |node: &Node| node.get::<Instance>().is_some() && !node.is_named("Player");
    let changes = [
        ("nothing", plain.clone()),
        (
            "the ground",
            with_moved(|node| node.get::<Mesh>().is_some()),
        ),
        ("a checkpoint", with_moved(|node| node.is_named("cp_2"))),
        ("the objects", with_moved(is_object)),
        ("another car", with_slider("tires3", "CoeffRearTires", 50)),
        (
            "the camera",
            with_file(
                "Settings/Camera.ini",
                "Key \"CDT_AngleUp\"\nValues 1 100 90".into(),
            ),
        ),
        ("an opponent", plain.without(&opponent)),
    ];
    let digests = changes
        .each_ref()
        .map(|(_, install)| race(install).digest());
    for (index, (name, _)) in changes.iter().enumerate() {
        assert!(!digests[..index].contains(&digests[index]), "{name}");
    }
}

#[test]
fn the_digest_is_blind_to_looks_and_to_how_far_the_race_has_come() {
    let plain = rccars_demo::test_install();
    let mut driven = race(&plain);
    let digest = driven.digest();
    for _ in 0..400 {
        driven.step(&TickInput::new(Pedals::drive(1.0, 0.0)));
    }
    assert_eq!(driven.digest(), digest);

    let repainted = with_nodes(|node| {
        if let Some(texture) = node.get_mut::<rccars_formats::scene::Texture>() {
            texture.embedded = Some(rccars_formats::csi::Csi::white().to_bytes());
        }
    });
    let lineages = [&plain, &repainted].map(|install| race(install).assets().lineage().clone());
    assert_ne!(lineages[0], lineages[1]);
    assert_eq!(race(&repainted).digest(), digest);
}

#[test]
fn the_traffics_push_is_in_the_digest_and_vultures_and_flight_are_not() {
    let digests = |install: Install| -> Vec<u64> {
        let load = |track| Race::load(&install, &RaceSetup::new(track), &mut Warnings::new());
        install
            .tracks()
            .into_iter()
            .map(|track| load(track).unwrap().digest())
            .collect()
    };
    let [fast, slow] = [0, 1].map(|slow| digests(with_slider("rdc_beach_2", "Slow", slow)));
    assert_ne!(fast, slow);

    let flight = MemorySource::new()
        .with("Autoexec.gm", "Set ZeroSpeed 3")
        .unwrap();
    let looks = with_slider("vulture", "Scale", 77).with_source(flight);
    assert_eq!(digests(looks), digests(rccars_demo::test_install()));
}
