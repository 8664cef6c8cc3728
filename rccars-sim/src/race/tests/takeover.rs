use rccars_physics::{TrackBuilder, Vec3};

use super::*;
use crate::career::Date;

/// A race against one opponent of this speed, 12 s after its start.
fn under_way(speed: f32) -> Race {
    let mut race = circle_race(ground(), &plain_setup(), &[speed]);
    drive(&mut race, 720);
    race
}

#[test]
fn a_race_that_is_taken_over_goes_on_from_the_same_place_and_sets_no_record() {
    let earlier = under_way(6.0);
    let mut race = circle_race(ground(), &plain_setup(), &[3.0]);

    race.take_over(&earlier);

    assert_eq!(race.clock(), earlier.clock());
    let [car, old] = [&race, &earlier].map(|race| &race.cars()[0]);
    assert!((car.car().origin() - old.car().origin()).norm() < 1e-4);
    assert_eq!(car.car().velocity(), old.car().velocity());
    assert_eq!(car.course().target(), old.course().target());
    // At half the speed, the same share of the lap is the same place.
    let [rival, old_rival] = [&race, &earlier].map(|race| race.cars()[1].car().origin());
    assert!((rival - old_rival).norm() < 1.0, "{rival} {old_rival}");

    drive(&mut race, 1200);
    assert!(race.cars()[0].course().laps_done() > 0);
    assert_eq!(race.record(0, 1.0, Date::default()), None);
}

#[test]
fn a_car_is_lifted_onto_ground_that_has_risen_over_it() {
    let earlier = under_way(6.0);
    let corner = |x, z| Vec3::new(x, 3.0, z);
    let raised = TrackBuilder::new().triangle(
        [
            corner(-200.0, -100.0),
            corner(0.0, 300.0),
            corner(200.0, -100.0),
        ],
        None,
    );
    let mut race = circle_race(raised, &plain_setup(), &[6.0]);
    race.take_over(&earlier);
    let shift = race.cars()[0].car().origin() - earlier.cars()[0].car().origin();
    assert!((shift - Vec3::y() * 3.0).norm() < 0.2, "{shift}");
}
