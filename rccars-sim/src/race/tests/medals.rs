//! Medal times and their ghosts.

use std::sync::Arc;

use rccars_formats::catalog::CarModel;
use rccars_physics::{Bounds, Upgrades, Vec3};

use super::*;
use crate::fixture::{circle_assets, circle_point, install_with_opponents};
use crate::route::{Route, RoutePoint};
use crate::{Assets, Ghost, Medal, MedalError, Medals, PlayerSetup};

fn medals(assets: &Arc<Assets>, player: &PlayerSetup) -> Result<Medals, MedalError> {
    Medals::drive(&install_with_opponents(&[5.0]), assets, player)
}

#[test]
fn medals_are_ordered_tenths_each_with_a_ghost_that_takes_just_that_long() {
    let assets = circle_assets(ground());
    let player = PlayerSetup::new(CarModel::Hummer);
    let medals = medals(&assets, &player).unwrap();
    assert_eq!(self::medals(&assets, &player).unwrap(), medals);
    let [bronze, silver, gold] = Medal::ALL.map(|medal| medals.time(medal));
    assert!([medals.model_lap(), gold, silver, bronze].is_sorted_by(|a, b| a < b));
    assert_eq!(
        [bronze + 0.02, bronze, silver, gold + 0.02, gold].map(|lap| medals.earned(lap)),
        [
            None,
            Some(Medal::Bronze),
            Some(Medal::Silver),
            Some(Medal::Silver),
            Some(Medal::Gold)
        ]
    );
    for medal in Medal::ALL {
        let ghost = Ghost::from_bytes(&medals.ghost(medal).to_bytes()).unwrap();
        assert_eq!(crate::ticks_in(ghost.lap_time()) % 6, 0);
        assert!(ghost.fits(&assets));
        assert_eq!(
            (ghost.model(), Medal::from_name(ghost.name())),
            (CarModel::Hummer, Some(medal))
        );
        assert_eq!(
            ghost.splits(assets.route().unwrap()).unwrap().lap_time(),
            medals.time(medal)
        );
    }
    let tuned = self::medals(&assets, &player.with_upgrades(Upgrades::all(3))).unwrap();
    assert!(tuned.time(Medal::Gold) < gold - 1.0);
}

#[test]
fn a_track_that_cannot_be_lapped_names_the_checkpoint_that_is_out_of_reach() {
    let point = |index: u8| {
        RoutePoint::new(
            format!("cp_{}", index + 1),
            circle_point(f32::from(index) * crate::fixture::LAP / 8.0),
            true,
        )
    };
    let marker = point(3).position;
    let walled = ground().block(Bounds::around(marker, 4.0), None);
    let assets = Assets::from_parts(
        walled.build(),
        Route::new((0..8).map(point).collect()),
        crate::fixture::on_circle(-5.0),
    );
    let error = medals(&assets.into(), &PlayerSetup::default()).unwrap_err();
    assert!(error.to_string().contains("never reaches cp_4"), "{error}");

    let open = Assets::from_parts(ground().build(), None, Placement::new(Vec3::zeros(), 0.0));
    assert!(matches!(
        medals(&open.into(), &PlayerSetup::default()),
        Err(MedalError::NoRoute)
    ));
}
