//! Each track as the engine loads it: who is there, and the laps that the opponents drive.

use rccars_formats::recording::Drive;
use rccars_formats::{Install, Warnings};
use rccars_physics::Vec3;
use rccars_sim::{Difficulty, Race, RaceSetup};

use super::Figures;

/// A track, its props, characters and road cars, and how far its sea lies above its faces, in metres.
const TRACKS: [(&str, [u64; 3], Option<f32>); 10] = [
    ("beach_1", [15, 6, 0], Some(-0.37)),
    ("beach_2", [15, 5, 6], Some(0.0)),
    ("beach_3", [17, 7, 6], Some(-0.07)),
    ("beach_4", [14, 2, 1], Some(-0.02)),
    ("country_1", [11, 4, 0], None),
    ("country_2", [8, 5, 0], None),
    ("country_3", [12, 7, 0], Some(-0.08)),
    ("country_4", [9, 4, 0], None),
    ("urban_1", [15, 3, 1], None),
    ("urban_2", [13, 2, 0], None),
];

/// Leaves out tracks that cannot be loaded, which the races report.
pub(super) fn compare(install: &Install, figures: &mut Figures) {
    for (name, population, sea) in TRACKS {
        let mut setup = RaceSetup::new(name);
        setup.opponents = Some(Difficulty::Hard);
        let Ok(race) = Race::load(install, &setup, &mut Warnings::new()) else {
            continue;
        };

        let world = race.world();
        let found = [
            ("props", world.props().len()),
            ("characters", world.characters().len()),
            ("road cars", world.traffic().vehicles().len()),
        ];
        for ((what, found), retail) in found.into_iter().zip(population) {
            figures.count(&format!("{what} on {name}"), found, retail);
        }
        let found = race.assets().track().main_sea();
        figures.count(
            &format!("main seas on {name}"),
            found.iter().len(),
            sea.is_some().into(),
        );
        if let Some((found, retail)) = found.zip(sea) {
            figures.near(
                &format!("the sea's offset on {name}, m"),
                found.waves().offset,
                retail,
                0.015,
            );
        }

        let entrants = &race.line_up().entrants;
        figures.count(&format!("opponents on {name}"), entrants.len(), 5);
        for lap in entrants.iter().map(|entrant| &entrant.variants()[0]) {
            figures.within(
                &format!("{}: gap in the loop, m", lap.path()),
                lap.closing_gap(),
                0.0..=0.255,
            );
            compare_lap(
                lap.path(),
                lap.drive(),
                race.assets().start().position,
                figures,
            );
        }
    }
}

fn compare_lap(path: &str, drive: &Drive, player: Vec3, figures: &mut Figures) {
    let mut length = 0.0;
    let mut travelled = 0.0;
    for [from, to] in drive.frames[drive.cycle_start..].array_windows() {
        length += (Vec3::from(to.position) - Vec3::from(from.position)).norm();
        travelled += Vec3::from(to.velocity).norm() * (to.time - from.time);
    }
    let start = (Vec3::from(drive.frames[0].position) - player).norm();
    // Each limit allows for the rounding of the published figure.
    figures.within(&format!("{path}: lap, m"), length, 395.0..=580.0);
    figures.within(
        &format!("{path}: start from the Player, m"),
        start,
        0.0..=12.55,
    );
    figures.near(
        &format!("{path}: speed times time over length"),
        travelled / length,
        1.0,
        0.015,
    );
}

#[cfg(test)]
mod tests {
    use rccars_formats::catalog::{CarModel, TrackSlot};
    use rccars_formats::recording::Frame;

    use super::super::differences;
    use super::*;

    #[test]
    fn a_lap_whose_speeds_are_in_another_unit_is_reported() {
        let reported = |speed: f32| {
            let frame = |time: f32| Frame {
                time,
                position: [10.0 * time, 0.0, 0.0],
                velocity: [speed, 0.0, 0.0],
                ..Frame::default()
            };
            let drive = Drive::new(CarModel::Buggy, [0.0, 25.0, 50.0].map(frame).into());
            differences(|figures| compare_lap("a.dat", &drive, Vec3::x(), figures))
        };
        assert_eq!(reported(10.0), "");
        assert!(reported(36.0).starts_with("a.dat: speed times time over length: 3.600,"));
    }

    #[test]
    fn the_table_has_the_published_totals() {
        assert_eq!(
            TRACKS
                .map(|track| track.0)
                .map(TrackSlot::from_name)
                .iter()
                .flatten()
                .count(),
            10
        );
        let total = |column: usize| TRACKS.iter().map(|track| track.1[column]).sum::<u64>();
        assert_eq!([total(0), total(1) + total(2)], [129, 59]);
    }
}
