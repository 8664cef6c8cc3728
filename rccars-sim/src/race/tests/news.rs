//! Staged news.

use std::sync::Arc;

use rccars_formats::Warnings;
use rccars_formats::scene::Scene;

use super::*;
use crate::fixture::objects::{files, instance};
use crate::fixture::{circle_assets, with_opponents};
use crate::world::WorldEvent;

/// The clocks and texts of the stories in 45 s about an opponent that stays `metres` from a person.
fn stories(chance: i32, metres: f32, has_finished: bool) -> (Vec<(f32, u32)>, u64) {
    let mut assets = Arc::into_inner(circle_assets(ground())).unwrap();
    assets.rules.news_chances.fill(chance);
    let install = rccars_formats::Install::from_source(with_opponents(files(), &[5.0]));
    let scenes = Scenes {
        track: Scene::new([instance("Woman", [-20.0, 0.0, 0.0])]),
        ..Scenes::default()
    };
    let setup = RaceSetup {
        objects: true,
        ..plain_setup()
    };
    let mut race = Race::on_track(
        &install,
        &scenes,
        assets.into(),
        &setup,
        &mut Warnings::new(),
    )
    .unwrap();
    if has_finished {
        race.state.cars[1].racer.course.finish(0);
    }
    let mut told = Vec::new();
    for _ in 0..45 * 60 {
        put(
            &mut race,
            1,
            Placement::new([-20.0, 0.0, metres].into(), 0.0),
            0.0,
        );
        for (text, car) in race
            .world()
            .events()
            .iter()
            .filter_map(WorldEvent::log_text)
        {
            assert_eq!(car, 1);
            told.push((race.clock(), text));
        }
    }
    (told, race.state_hash())
}

#[test]
fn an_opponent_near_a_person_makes_the_news_once_its_pause_is_over() {
    let (told, hash) = stories(100, 3.0, false);
    assert_eq!(told, [(20.3, 20_103), (40.6, 20_103)]);
    assert_eq!(stories(0, 3.0, false), (Vec::new(), hash));
    assert_eq!(stories(100, 3.6, false).0, []);
    assert_eq!(stories(100, 3.0, true).0, []);
}
