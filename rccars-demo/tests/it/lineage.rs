//! Which scene files a replay plays on.

use rccars_formats::scene::Scene;
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_sim::replay::{Ending, Fidelity, Playback, Recorder, Replay};
use rccars_sim::{Assets, Lineage, Pedals, Race, RaceSetup, TickInput};

#[test]
fn a_replay_plays_on_a_changed_course_only_if_that_names_the_old_one() {
    const PATH: &str = "RCCarsDB/beach_1.sb";
    let old = rccars_demo::proving_ground();
    let mut race = Race::load(&old, &RaceSetup::new("beach_1"), &mut Warnings::new()).unwrap();
    let mut recorder = Recorder::new(&race);
    for _ in 0..400 {
        recorder.step(&mut race, &TickInput::new(Pedals::drive(1.0, 0.1)));
    }
    let replay = Replay::from_bytes(&recorder.replay(&race).to_bytes()).unwrap();

    let replacing = |fingerprint| -> Install {
        let mut scene = old.parse(PATH, Scene::parse).unwrap();
        // The car never comes near this marker.
        scene.root.walk_mut(&mut |node| {
            if node.is_named("cp_4_1") {
                node.transform.position[1] += 0.01;
            }
        });
        scene.root.children.push(Lineage::replacing(&[fingerprint]));
        let files = MemorySource::new().with(PATH, scene.to_bytes()).unwrap();
        old.clone().with_source(files)
    };
    let play = |install| Playback::load(&install, replay.clone(), &mut Warnings::new());
    let fingerprint = race.assets().lineage().fingerprint();

    let refusal = play(replacing(!fingerprint)).unwrap_err().to_string();
    assert!(
        refusal.contains(&format!("{fingerprint:016x}")),
        "{refusal}"
    );
    let mut playback = play(replacing(fingerprint)).unwrap();
    playback.seek(u32::MAX);
    assert_eq!(
        (playback.fidelity(), Ending::of(playback.race())),
        (Fidelity::Simulated, Ending::of(&race))
    );
}

#[test]
fn a_track_accepts_the_hash_of_its_scene_file() {
    let install = rccars_demo::test_install();
    let track = &install.tracks()[0];
    let assets = Assets::load(&install, track.name(), &mut Warnings::new()).unwrap();
    let file = install.read(&track.scene_path()).unwrap();
    assert_eq!(
        assets.lineage().accepted().nth(1),
        Some(xxhash_rust::xxh3::xxh3_64(&file))
    );
}
